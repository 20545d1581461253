//! Writes calls so that javac selects the overload that ran, with as few casts and type witnesses as possible.

use mockless_model::{Arg, Member, OpKind, Type};

use super::Body;
use super::expression::Context;
use super::plan::Placement;
use crate::callee::{Callee, receiver_type};
use crate::layout::Expr;
use crate::typed::{TypedExpr, is_reifiable};

struct Arguments {
    exprs: Vec<Expr>,
    /// The static type of each argument. Varargs count as one array, even if they are listed one by one.
    types: Vec<Option<Type>>,
    /// Whether an argument had to be cast to a raw type, which makes javac erase the type of the result too.
    is_erased: bool,
}

impl Body<'_, '_> {
    pub(super) fn call(&mut self, at: usize, member: &Member, context: Context) -> Expr {
        let statement = &self.test.program.statements[at];
        let (op, callee) = (&statement.op, self.callees[at].as_ref());
        let leading = callee.map_or(usize::from(op.has_receiver()), |callee| callee.leading);
        let receiver = (leading > 0).then(|| self.receiver(at).expr);

        let (mut type_arguments, mut result_is_erased) = (None, false);
        let arguments = match callee {
            Some(callee) => {
                let arguments = self.arguments(at, callee);
                self.note_warnings_and_exceptions(at, callee, &arguments.types);
                result_is_erased = arguments.is_erased && callee.method.returns.has_variables();
                let chosen: Vec<Type> = callee.variables.iter().map(|(_, ty)| ty.clone()).collect();
                let is_inferred =
                    context == Context::Typed || callee.is_inferred_from(self.scope.index, &arguments.types);
                if !is_inferred && !arguments.is_erased && !chosen.iter().any(Type::is_wildcard) {
                    type_arguments = Some(self.scope.type_arguments(&chosen));
                }
                arguments.exprs
            }
            None => statement.args[leading..].iter().map(|arg| self.argument(arg, Context::Open).expr).collect(),
        };

        let head = match &op.kind {
            OpKind::Construct(_) => {
                let info = self.scope.index.class(&member.owner).filter(|_| receiver.is_some());
                let class = info.map_or_else(|| self.scope.class(&member.owner), |info| info.simple_name().to_owned());
                let is_generic = self.scope.index.class(&member.owner).is_some_and(|info| !info.type_params.is_empty());
                format!("new {class}{}", type_arguments.as_deref().unwrap_or(if is_generic { "<>" } else { "" }))
            }
            _ => {
                let owner = if receiver.is_some() { String::new() } else { self.scope.class(&member.owner) + "." };
                // Style checks such as Modernizer refuse `get` where its better name exists.
                let unwraps = member.owner.is("java/util/Optional") && &*member.name == "get";
                let name = if unwraps && self.scope.style.release >= 10 { "orElseThrow" } else { &member.name };
                format!("{owner}{}{name}", type_arguments.unwrap_or_default())
            }
        };
        let call = Expr::call(head, arguments);
        let expr = if let Some(receiver) = receiver { receiver.dot(call) } else { call };
        if result_is_erased && (self.places[at] != Placement::Line || context == Context::Open) {
            let untyped =
                if op.returns.arguments().is_empty() { expr } else { expr.cast(&self.scope.ty(&Type::object())) };
            return TypedExpr { expr: untyped, ty: Some(Type::object()) }.convert(self.scope, &op.returns).expr;
        }
        expr
    }

    fn arguments(&mut self, at: usize, callee: &Callee) -> Arguments {
        let statement = &self.test.program.statements[at];
        let (args, params) = (&statement.args[callee.leading..], &statement.op.params[callee.leading..]);
        let is_open = callee.has_competing_overload() || !callee.variables.is_empty();
        let context = if is_open { Context::Open } else { Context::Typed };
        let listed = args.last().and_then(Arg::var).filter(|&var| {
            let is_listed = self.test.program.statements[var].op.kind == OpKind::ArrayOf;
            callee.method.flags.is_varargs() && is_listed && self.places[var] == Placement::Inline
        });
        let fixed = &args[..args.len() - usize::from(listed.is_some())];
        let mut values: Vec<TypedExpr> = fixed.iter().map(|arg| self.argument(arg, context)).collect();
        if let Some(array) = listed {
            let elements = self.elements(array);
            if self.may_spread(callee, &values, array, &elements) {
                let types = [types_of(&values), vec![Some(self.test.program.type_of(array).clone())]].concat();
                let exprs = values.into_iter().chain(elements).map(|value| value.expr).collect();
                return Arguments { exprs, types, is_erased: false };
            }
            values.push(self.array(array, elements));
        }

        let (casts, is_erased) = self.casts(callee, &types_of(&values), params);
        let cast = |(value, to): (TypedExpr, Option<Type>)| {
            if let Some(to) = to { value.convert(self.scope, &to) } else { value }
        };
        let values: Vec<TypedExpr> = values.into_iter().zip(casts).map(cast).collect();
        Arguments { types: types_of(&values), exprs: values.into_iter().map(|value| value.expr).collect(), is_erased }
    }

    /// Whether an array's elements may be listed as varargs. That must select the same overload, and make javac build
    /// an array of the same class.
    fn may_spread(&self, callee: &Callee, fixed: &[TypedExpr], array: usize, elements: &[TypedExpr]) -> bool {
        let Type::Array(element) = self.test.program.type_of(array) else { return false };
        let Some(Type::Array(declared)) = callee.method.params.last().map(|param| &param.ty) else { return false };
        let is_safe = callee.method.annotations.iter().any(|annotation| annotation.is("java/lang/SafeVarargs"));
        let builds_the_same = match declared.has_variables() {
            true => {
                !elements.is_empty()
                    && declared.substitute(&callee.bindings()) == **element
                    && elements.iter().all(|value| value.ty.as_ref().map(Type::boxed).as_ref() == Some(&**element))
                    && (is_safe || (is_reifiable(element) && matches!(**declared, Type::Variable(_))))
            }
            false => declared.erased() == element.erased() && (is_safe || is_reifiable(declared)),
        };
        builds_the_same
            && callee.is_selected_when_spread(self.scope.index, &[types_of(fixed), types_of(elements)].concat())
    }

    /// Returns the cast that each argument needs to select the overload, and whether those had to be raw types.
    fn casts(&self, callee: &Callee, types: &[Option<Type>], params: &[Type]) -> (Vec<Option<Type>>, bool) {
        let index = self.scope.index;
        let selects = |casts: &[Option<Type>]| {
            let types: Vec<_> =
                casts.iter().zip(types).map(|(cast, own)| cast.clone().or_else(|| own.clone())).collect();
            // Require the exact varargs type, since javac warns if the last argument could be the array or an element.
            let is_inexact = callee.method.flags.is_varargs()
                && types.last().is_some_and(|last| last.as_ref().map(Type::erased) != params.last().map(Type::erased));
            !is_inexact && callee.is_selected_by(index, &types)
        };
        let mut casts = vec![None; types.len()];
        if selects(&casts) {
            return (casts, false);
        }
        casts = params.iter().cloned().map(Some).collect();
        let is_erased = !selects(&casts) && callee.formals.len() == casts.len();
        if is_erased {
            casts = callee.formals.iter().cloned().map(Some).collect();
        }
        // Drop each cast that the others make needless, or else weaken it to plain boxing if that is enough.
        for position in (0..casts.len()).rev() {
            let boxed = types[position].as_ref().filter(|ty| !ty.is_reference()).map(Type::boxed);
            let needed = casts[position].take();
            for milder in [None, boxed.filter(|_| params[position].is_reference()), needed] {
                casts[position] = milder;
                if selects(&casts) {
                    break;
                }
            }
        }
        (casts, is_erased)
    }

    fn note_warnings_and_exceptions(&mut self, at: usize, callee: &Callee, types: &[Option<Type>]) {
        let op = &self.test.program.statements[at].op;
        if callee.method.deprecated {
            self.scope.warn_deprecated();
        }
        let declared = op.member().and_then(|member| self.scope.index.resolve_method(member));
        let has_generic_params = declared.is_some_and(|found| found.info.params.iter().any(|p| p.ty != p.ty.erased()));
        let is_raw_call = op.has_receiver() && self.scope.is_raw(receiver_type(&self.test.program, at));
        let mut passed = callee.method.params.iter().zip(types);
        let passes_raw =
            passed.any(|(param, ty)| !is_reifiable(&param.ty) && ty.as_ref().is_some_and(|ty| self.scope.is_raw(ty)));
        if (is_raw_call && has_generic_params) || passes_raw {
            self.scope.warn("unchecked");
        }
        for exception in &callee.method.throws {
            // For `throws E`, declare the bound of `E`, since javac may infer another type than the program chose.
            let bound =
                callee.method.type_params.iter().find(|variable| *exception == Type::Variable(variable.name.clone()));
            let exception =
                bound.map_or_else(|| exception.substitute(&callee.bindings()), |variable| variable.bounds[0].clone());
            self.may_throw(&exception.erased());
        }
    }
}

fn types_of(values: &[TypedExpr]) -> Vec<Option<Type>> {
    values.iter().map(|value| value.ty.clone()).collect()
}
