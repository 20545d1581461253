//! The type of an expression, where it is certain. The resolver's own types are guesses that suit code which
//! compiles, and a wrong guess here would reject a valid test.

use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{Bindings, Primitive, Type};

use crate::ResolvedFile;
use crate::members::Callable;

impl ResolvedFile<'_> {
    /// The type of an expression, if its erasure is certain. A type argument that is not certain is a wildcard or
    /// missing.
    pub fn type_of(&self, node: Node) -> Option<Type> {
        if let Some(known) = self.types.borrow().get(&node.id) {
            return known.clone();
        }
        let ty = self.work_out(node).filter(is_definite);
        self.types.borrow_mut().insert(node.id, ty.clone());
        ty
    }

    /// The type whose members `object.` reaches, and whether `object` is the name of that type.
    pub fn receiver(&self, object: Node) -> Option<(Type, bool)> {
        match self.unit.facts.class(object) {
            Some(class) => Some((Type::Class(class.clone(), Vec::new()), true)),
            None => Some((self.type_of(object)?, false)),
        }
    }

    fn work_out(&self, node: Node) -> Option<Type> {
        let facts = &self.unit.facts;
        let operand = |role| self.type_of(node.child(role)?);
        match node.kind() {
            Kind::Parens => self.type_of(node.first()?),
            kind if kind.is_literal() => facts.ty(node).cloned(),
            Kind::NewArray | Kind::ClassLiteral | Kind::InstanceOf => {
                let is_sure = node.child(Role::Type).is_none_or(|element| self.written(element).is_some());
                if is_sure { facts.ty(node).map(Type::erased) } else { None }
            }
            Kind::Cast if node.children().count() == 2 => self.written(node.first()?),
            Kind::New if node.child_of(Kind::ClassBody).is_none() => self.written(node.child(Role::Type)?),
            Kind::Name | Kind::FieldAccess => match (facts.local(node), facts.field(node)) {
                (Some(declaration), _) => self.variable(node.tree().node(declaration)),
                (_, Some(field)) if !field.info().ty.has_variables() => {
                    let is_sure = node.child(Role::Object).is_none_or(|object| self.receiver(object).is_some());
                    is_sure.then(|| field.info().ty.clone())
                }
                _ => None,
            },
            Kind::ArrayAccess => match self.type_of(node.first()?)? {
                Type::Array(element) => Some(*element),
                _ => None,
            },
            Kind::Call => self.result(node),
            Kind::Unary => operand(Role::Operand).and(facts.ty(node).cloned()),
            Kind::Binary => {
                let (left, right) = (operand(Role::Left), operand(Role::Right));
                match node.operator() {
                    "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => Some(Type::BOOLEAN),
                    "+" if [&left, &right].contains(&&Some(Type::string())) => Some(Type::string()),
                    "+" | "-" | "*" | "/" | "%" => {
                        Some(Type::Primitive(left?.unboxed()?.max(right?.unboxed()?).max(Primitive::Int)))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn written(&self, ty: Node) -> Option<Type> {
        match ty.kind() {
            Kind::PrimitiveType => {
                Primitive::ALL.into_iter().find(|primitive| primitive.keyword() == ty.text()).map(Type::Primitive)
            }
            _ => self.unit.facts.ty(ty).cloned().filter(is_definite),
        }
    }

    /// The type of a variable, given the node that names it in its declaration.
    fn variable(&self, name: Node) -> Option<Type> {
        let declarator = name.parent()?;
        let declaration = match declarator.kind() {
            Kind::Declarator => declarator.parent()?,
            Kind::Param | Kind::Resource => declarator,
            Kind::ForEach if declarator.child_of(Kind::Dimensions).is_none() => declarator,
            Kind::CatchParam => declarator.child_of(Kind::CatchType).filter(|types| types.children().count() == 1)?,
            _ => return None,
        };
        let written = declaration.children().find(|child| child.kind().is_type())?;
        match written.text() {
            "var" if declarator.is(Kind::ForEach) => None,
            "var" => self.type_of(declarator.child(Role::Value)?),
            _ => self.written(written).and(self.unit.facts.ty(name).cloned()),
        }
    }

    /// The type that a call returns, if all overloads that might apply agree on it.
    fn result(&self, call: Node) -> Option<Type> {
        let (receiver, _) = self.receiver(call.child(Role::Object)?)?;
        let class = receiver.class_name().filter(|class| self.is_complete(class))?;
        let arguments = self.arguments_of(call);
        let candidates = self.methods_named(class, call.name());
        let applicable = candidates.iter().filter(|method| self.accepts(method, &arguments));
        let mut results = applicable.map(|method| self.returned(method, &receiver));
        let first = results.next()?;
        results.all(|other| other == first).then_some(first)
    }

    fn returned(&self, method: &Callable, receiver: &Type) -> Type {
        let seen_as = self.index.as_super(receiver, &method.declarer);
        let arguments = seen_as.as_ref().map_or(&[][..], Type::arguments);
        let mut bindings = Bindings::new();
        let declarer = self.index.class(&method.declarer);
        for (position, param) in declarer.iter().flat_map(|info| &info.type_params).enumerate() {
            let argument = arguments.get(position).filter(|argument| is_definite(argument));
            bindings.insert(param.name.clone(), argument.cloned().unwrap_or(Type::Wildcard));
        }
        bindings.extend(method.info.type_params.iter().map(|own| (own.name.clone(), Type::Wildcard)));
        method.info.returns.substitute(&bindings)
    }
}

fn is_definite(ty: &Type) -> bool {
    match ty {
        Type::Array(element) => is_definite(element),
        other => matches!(other, Type::Class(..) | Type::Primitive(_)),
    }
}
