//! Expressions with their static types, and the casts and boxing that change those types.

use mockless_index::ClassIndex;
use mockless_model::{Literal, Type};

use crate::layout::Expr;
use crate::literal;
use crate::scope::Scope;

#[derive(Clone)]
pub struct TypedExpr {
    pub expr: Expr,
    /// `None` for `null`, for a lambda, and for source text whose type is not known.
    pub ty: Option<Type>,
}

impl TypedExpr {
    pub fn literal(scope: &mut Scope, literal: &Literal) -> TypedExpr {
        TypedExpr { expr: literal::write(scope, literal), ty: literal.ty() }
    }

    /// Gives the expression exactly this static type, with no cast that javac would call redundant.
    pub fn convert(self, scope: &mut Scope, to: &Type) -> TypedExpr {
        let expr = match &self.ty {
            Some(from) if from == to => self.expr,
            Some(from @ Type::Primitive(_)) if from.boxed() == *to => {
                Expr::call(scope.ty(to) + ".valueOf", vec![self.expr])
            }
            from => {
                if from.as_ref().is_some_and(|from| is_unchecked_cast(scope, from, to)) {
                    scope.warn("unchecked");
                }
                // Unlike a declaration, a cast to a raw type raises no warning.
                let ty = if scope.is_raw(to) { scope.erasure(to) } else { scope.ty(to) };
                self.expr.cast(&ty)
            }
        };
        TypedExpr { expr, ty: Some(to.clone()) }
    }
}

/// A list of these elements. One element gets `singletonList`, because `Arrays.asList` would take a lone `null` or
/// array for the array of its elements.
pub fn list(scope: &mut Scope, elements: Vec<Expr>, has_no_null: bool) -> Expr {
    let factory = match elements.len() {
        _ if has_no_null && scope.style.release >= 9 => scope.named("java/util/List") + ".of",
        0 => scope.named("java/util/Collections") + ".emptyList",
        1 => scope.named("java/util/Collections") + ".singletonList",
        _ => scope.named("java/util/Arrays") + ".asList",
    };
    Expr::call(factory, elements)
}

/// Whether the type is fully known at run time (JLS 4.7), as `String` and `List<?>` are.
pub fn is_reifiable(ty: &Type) -> bool {
    with_wildcards(ty) == *ty
}

/// Whether code in `package` can name every class in the type, its type arguments included.
pub fn is_accessible(index: &ClassIndex, ty: &Type, package: &str) -> bool {
    !ty.any(&mut |part| part.class_name().is_some_and(|name| !index.is_accessible(name, package)))
}

pub fn with_wildcards(ty: &Type) -> Type {
    match ty {
        Type::Array(element) => Type::array(with_wildcards(element)),
        Type::Class(name, arguments) => Type::Class(name.clone(), vec![Type::Wildcard; arguments.len()]),
        other => other.clone(),
    }
}

fn is_unchecked_cast(scope: &Scope, from: &Type, to: &Type) -> bool {
    let keeps_arguments = !from.arguments().is_empty() && from.arguments() == to.arguments();
    !is_reifiable(to) && !scope.index.is_assignable(from, to) && !keeps_arguments
}
