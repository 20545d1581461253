//! Writes one statement of a program as a Java expression.

use mockless_model::{Arg, ClassName, LambdaBody, Literal, Member, OpKind, Statement, Type};

use super::Body;
use super::plan::{self, Placement};
use crate::Refactoring;
use crate::block_text;
use crate::layout::Expr;
use crate::literal;
use crate::typed::{self, TypedExpr, with_wildcards};

/// What the place of an expression tells javac about its type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    /// The place has one target type, or the result is not used, so javac cannot infer a wrong type.
    Typed,
    /// The place gives no target type, so the expression must state its own. That is so for a receiver, an operand, and
    /// an argument of an overloaded or generic method.
    Open,
}

impl<'t> Body<'t, '_> {
    pub(super) fn expression(&mut self, at: usize, context: Context) -> TypedExpr {
        let statement = &self.test.program.statements[at];
        let (op, args) = (&statement.op, &statement.args);
        let expr = match &op.kind {
            kind if kind.is_element() => {
                let index = self.argument(&args[1], Context::Typed).expr.flat();
                self.receiver(at).expr.element(&index)
            }
            OpKind::Construct(member) | OpKind::CallStatic(member) | OpKind::Call(member) => {
                self.call(at, member, context)
            }
            OpKind::GetStatic(member) | OpKind::GetField(member) => self.field(at, member),
            OpKind::SetField(member) => self.field(at, member).assign(self.argument(&args[1], Context::Typed).expr),
            OpKind::Value => return self.argument(&args[0], context),
            OpKind::Cast => {
                let operand = self.argument(&args[0], Context::Open);
                return operand.convert(self.scope, &op.returns);
            }
            OpKind::ArrayOf => {
                let elements = self.elements(at);
                return self.array(at, elements);
            }
            OpKind::ArrayOfLength => {
                let length = self.argument(&args[0], Context::Typed).expr.flat();
                return self.new_array(&op.returns, |ty| Expr::Text(sized(ty, &length)));
            }
            OpKind::ListOf => return self.collection(at, "java/util/ArrayList", context),
            OpKind::SetOf => return self.collection(at, "java/util/LinkedHashSet", context),
            OpKind::Each(getter) => self.each(at, getter),
            OpKind::Lambda { method, body } => return TypedExpr { expr: self.lambda(method, *body, args), ty: None },
            OpKind::Name(name) => Expr::text(&**name),
            OpKind::Exchange(_) => unreachable!("a request and its checks are statements, whose results nothing takes"),
            OpKind::Block(block) => {
                if block.throws {
                    self.may_throw(&Type::class("java/lang/Exception"));
                }
                if block_text::is_inlined(block) {
                    let args: Vec<String> =
                        args.iter().map(|arg| self.argument(arg, Context::Typed).expr.flat()).collect();
                    let expr = Expr::Text(block_text::inlined(self.scope, block, &args));
                    return TypedExpr { expr, ty: Some(op.returns.clone()) };
                }
                let helper = self.scope.helper(block).clone();
                let passed =
                    helper.parameters.iter().map(|&position| self.argument(&args[position], Context::Typed).expr);
                Expr::call(&helper.name, passed.collect())
            }
        };
        TypedExpr { expr, ty: Some(op.returns.clone()) }
    }

    pub(super) fn argument(&mut self, arg: &Arg, context: Context) -> TypedExpr {
        match arg {
            Arg::Var(var) => self.variable(*var, context),
            Arg::Literal(literal) => TypedExpr::literal(self.scope, literal),
        }
    }

    pub(super) fn variable(&mut self, var: usize, context: Context) -> TypedExpr {
        if self.places[var] == Placement::Inline {
            return self.expression(var, context);
        }
        TypedExpr { expr: Expr::text(self.variables.name(var)), ty: Some(self.test.program.type_of(var).clone()) }
    }

    /// Writes the first argument of a statement as a receiver, with a cast or boxing if it is no reference.
    pub(super) fn receiver(&mut self, at: usize) -> TypedExpr {
        let statement = &self.test.program.statements[at];
        let value = self.argument(self.uncopied(at).unwrap_or(&statement.args[0]), Context::Open);
        match &value.ty {
            Some(ty) if ty.is_reference() => value,
            _ => value.convert(self.scope, &statement.op.params[0]),
        }
    }

    /// The collection itself, if the statement only counts or streams a list that was copied from it for this read.
    fn uncopied(&self, at: usize) -> Option<&'t Arg> {
        let statements = &self.test.program.statements;
        let copy =
            statements[at].args[0].var().filter(|&it| it > self.test.focus && self.places[it] == Placement::Inline)?;
        let needs_no_list = match &statements[at].op.kind {
            OpKind::Call(method) => &*method.name == "size",
            kind => matches!(kind, OpKind::Each(_)),
        };
        let is_copy = matches!(&statements[copy].op.kind, OpKind::Construct(it) if it.owner.is("java/util/ArrayList"));
        statements[copy].args.first().filter(|_| needs_no_list && is_copy)
    }

    fn field(&mut self, at: usize, member: &Member) -> Expr {
        let op = &self.test.program.statements[at].op;
        if plan::field(self.scope.index, self.test, at).is_some_and(|field| field.deprecated) {
            self.scope.warn_deprecated();
        }
        if !op.has_receiver() {
            return Expr::Text(format!("{}.{}", self.scope.class(&member.owner), member.name));
        }
        if matches!(op.kind, OpKind::SetField(_)) && self.scope.is_raw(&op.params[0]) {
            self.scope.warn("unchecked");
        }
        self.receiver(at).expr.dot(Expr::text(&*member.name))
    }

    pub(super) fn elements(&mut self, at: usize) -> Vec<TypedExpr> {
        self.test.program.statements[at].args.iter().map(|arg| self.argument(arg, Context::Open)).collect()
    }

    pub(super) fn array(&mut self, at: usize, elements: Vec<TypedExpr>) -> TypedExpr {
        let statement = &self.test.program.statements[at];
        let mut items = Vec::new();
        for (arg, element) in statement.args.iter().zip(elements) {
            items.push(match arg {
                Arg::Literal(literal) if !statement.op.param(0).is_reference() => {
                    literal::write_uncast(self.scope, literal)
                }
                _ => element.expr,
            });
        }
        self.new_array(&statement.op.returns, |ty| match items.is_empty() {
            true => Expr::Text(sized(ty, "0")),
            false => Expr::array(ty, items),
        })
    }

    /// Java cannot create an array of a parameterised type, so such an array is created with wildcards and then cast.
    fn new_array(&mut self, ty: &Type, create: impl FnOnce(&str) -> Expr) -> TypedExpr {
        let created = with_wildcards(ty);
        let expr = create(&self.scope.ty(&created));
        TypedExpr { expr, ty: Some(created) }.convert(self.scope, ty)
    }

    fn collection(&mut self, at: usize, class: &str, context: Context) -> TypedExpr {
        let element = self.test.program.statements[at].op.param(0).boxed();
        let args = &self.test.program.statements[at].args;
        let has_no_null = args.iter().all(|arg| matches!(arg, Arg::Literal(literal) if *literal != Literal::Null));
        let elements = self.elements(at);
        let is_evident = !elements.is_empty()
            && elements.iter().all(|value| value.ty.as_ref().map(Type::boxed).as_ref() == Some(&element))
            && !element.arguments().iter().any(Type::is_wildcard);
        let arguments = match is_evident || context == Context::Typed {
            true => "<>".to_owned(),
            false => self.scope.type_arguments(std::slice::from_ref(&element)),
        };
        let items: Vec<Expr> = elements.into_iter().map(|element| element.expr).collect();
        let list = Type::Class(ClassName::new("java/util/List"), vec![element.clone()]);
        if class == "java/util/ArrayList" && !items.is_empty() && self.takes_fixed_list(at, &list) {
            return TypedExpr { expr: typed::list(self.scope, items, has_no_null), ty: Some(list) };
        }
        let content = if items.is_empty() { vec![] } else { vec![typed::list(self.scope, items, has_no_null)] };
        let expr = Expr::call(format!("new {}{arguments}", self.scope.named(class)), content);
        TypedExpr { expr, ty: Some(Type::Class(ClassName::new(class), vec![element])) }
    }

    /// Whether a list may be written without a copy that can grow. If the call does change it, the test fails in its
    /// final form, and the gate has it written more plainly.
    fn takes_fixed_list(&self, at: usize, list: &Type) -> bool {
        let accepts = |(user, statement): (usize, &Statement)| {
            let slot = statement.args.iter().position(|arg| *arg == Arg::Var(at));
            slot.is_some_and(|slot| {
                self.callees[user].is_some() && self.scope.index.is_assignable(list, statement.op.param(slot))
            })
        };
        self.options.level >= Refactoring::Shared
            && self.places[at] == Placement::Inline
            && self.test.program.statements.iter().enumerate().any(accepts)
    }

    fn each(&mut self, at: usize, getter: &Member) -> Expr {
        let items = self.receiver(at);
        let stream = match items.ty {
            Some(Type::Array(_)) => Expr::call(self.scope.named("java/util/Arrays") + ".stream", vec![items.expr]),
            _ => items.expr.invoke("stream", Vec::new()),
        };
        let reference = Expr::Text(format!("{}::{}", self.scope.class(&getter.owner), getter.name));
        let values = stream.invoke("map", vec![reference]);
        if self.scope.style.release >= 16 {
            return values.invoke("toList", Vec::new());
        }
        let to_list = Expr::call(self.scope.named("java/util/stream/Collectors") + ".toList", Vec::new());
        values.invoke("collect", vec![to_list])
    }

    fn lambda(&mut self, method: &Member, body: LambdaBody, args: &[Arg]) -> Expr {
        let params = self.scope.index.resolve_method(method).map(|found| found.info.params).unwrap_or_default();
        let names = self.variables.parameters(&params);
        let result = match body {
            LambdaBody::Nothing => Expr::text("{}"),
            LambdaBody::Constant => self.argument(&args[0], Context::Typed).expr,
            LambdaBody::FirstParameter => Expr::text(names.first().map_or("null", String::as_str)),
        };
        let head = if let [only] = names.as_slice() { only.clone() } else { format!("({})", names.join(", ")) };
        Expr::Prefixed(head + " -> ", Box::new(result))
    }
}

/// Writes the creation of an array of some length: `new int[3][]` for `int[][]`.
fn sized(array: &str, length: &str) -> String {
    let element = array.trim_end_matches("[]");
    format!("new {element}[{length}]{}", array.get(element.len() + 2..).unwrap_or_default())
}
