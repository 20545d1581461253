//! Types expressions and resolves the variables in them.

use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Primitive, Type};

use super::declarations::with_dimensions;
use super::scope::Variable;
use super::{FieldRef, Meaning, Resolver};

impl<'a> Resolver<'a> {
    /// Returns the expression's type. Lambdas, diamonds and array initialisers take theirs from `expected`.
    pub(super) fn expression(&mut self, node: Node<'a>, expected: Option<&Type>) -> Option<Type> {
        let ty = match node.kind() {
            Kind::Name => return self.name(node),
            Kind::FieldAccess => return self.field_access(node),
            Kind::Call => return self.call(node),
            Kind::New => return self.creation(node, expected),
            Kind::ConstructorCall => return self.constructor_call(node),
            Kind::Null => None,
            Kind::Str => Some(Type::string()),
            kind if kind.is_literal() => {
                node.literal().map_or(Some(Type::Primitive(Primitive::Double)), |value| value.ty())
            }
            Kind::This => self.scope.classes.last().map(|class| class.ty.clone()),
            Kind::Super => self.superclass(),
            Kind::Parens => self.expression(node.first()?, expected),
            Kind::Update => self.expression(node.first()?, None),
            Kind::Cast => {
                let ty = self.written_type(node.first()?);
                self.expression(node.child(Role::Value)?, ty.as_ref());
                ty
            }
            Kind::Assign => {
                let ty = self.operand(node, Role::Left);
                self.expression(node.child(Role::Right)?, ty.as_ref());
                ty
            }
            Kind::Binary => {
                let (left, right) = (self.operand(node, Role::Left), self.operand(node, Role::Right));
                binary_type(node.operator(), left, right)
            }
            Kind::Unary => {
                let operand = self.operand(node, Role::Operand);
                if node.operator() == "!" { Some(Type::BOOLEAN) } else { promoted(&operand?, &Type::INT) }
            }
            Kind::Ternary => {
                self.operand(node, Role::Condition);
                let first = self.expression(node.child(Role::Consequence)?, expected);
                match (first, self.expression(node.child(Role::Alternative)?, expected)) {
                    (Some(first), Some(second)) if first == second => Some(first),
                    (Some(first), Some(second)) => promoted(&first, &second)
                        .or_else(|| Some(if self.index.is_assignable(&first, &second) { second } else { first })),
                    (first, second) => first.or(second),
                }
            }
            Kind::InstanceOf => {
                node.children().for_each(|child| self.statement(child));
                if let Some(name) = node.child(Role::Name) {
                    self.declare(name, node.child(Role::Right).and_then(|ty| self.facts.ty(ty)).cloned());
                }
                Some(Type::BOOLEAN)
            }
            Kind::ClassLiteral => {
                let ty = self.written_type(node.first()?).map_or(Type::Wildcard, |ty| ty.boxed());
                Some(Type::Class(ClassName::new("java/lang/Class"), vec![ty]))
            }
            Kind::ArrayAccess => {
                node.children().for_each(|child| self.statement(child));
                element_of(self.facts.ty(node.first()?)).cloned()
            }
            Kind::NewArray => self.array_creation(node),
            Kind::ArrayInit => {
                node.children().for_each(|value| drop(self.expression(value, element_of(expected))));
                expected.cloned()
            }
            Kind::Lambda => self.lambda(node, expected),
            Kind::MethodRef => {
                self.statement(node.first()?);
                expected.cloned()
            }
            Kind::Switch => {
                let mark = self.scope.mark();
                node.children().for_each(|child| self.statement(child));
                self.scope.restore(mark);
                expected.cloned()
            }
            _ => {
                node.children().for_each(|child| self.statement(child));
                None
            }
        };
        self.facts.record(node, Meaning::None, ty)
    }

    fn operand(&mut self, node: Node<'a>, role: Role) -> Option<Type> {
        self.expression(node.child(role)?, None)
    }

    pub(super) fn superclass(&self) -> Option<Type> {
        let class = self.scope.classes.last()?;
        match self.facts.class(class.declaration) {
            Some(name) => self.index.class(name)?.superclass.clone(),
            None => Some(class.ty.clone()),
        }
    }

    fn name(&mut self, node: Node<'a>) -> Option<Type> {
        match self.scope.variable(node.text()) {
            Some(Variable::Local(declaration)) => {
                let ty = self.facts.ty(node.tree().node(declaration)).cloned();
                self.facts.record(node, Meaning::Local(declaration), ty)
            }
            Some(Variable::Field(field, owner)) => self.record_field(node, field, &owner),
            None => {
                if let Some(local) = self.scope.local_type(node.text()) {
                    return self.facts.record(node, Meaning::Declared(local.declaration), None);
                }
                let class = self.scope.class(node.text());
                let class = self.facts.found(node, class)?;
                self.record_class(node, class)
            }
        }
    }

    fn field_access(&mut self, node: Node<'a>) -> Option<Type> {
        let (object, name) = (node.child(Role::Object)?, node.child(Role::Field)?);
        let Some(owner) = self.expression(object, None) else {
            let is_dotted = object.subtree().take(32).all(|part| matches!(part.kind(), Kind::Name | Kind::FieldAccess));
            let is_class = is_dotted && node.text().len() < 256 && name.text().starts_with(char::is_uppercase);
            let class = if is_class { self.scope.qualified_class(node.text())? } else { return None };
            return self.record_class(node, class);
        };
        if name.is(Kind::This) {
            return self.facts.record(node, Meaning::None, Some(owner));
        }
        let is_in_local_class =
            self.scope.classes.last().is_some_and(|class| self.facts.class(class.declaration).is_none());
        if object.is(Kind::This)
            && is_in_local_class
            && let Some(own) = self.own_field(name.text())
        {
            return self.facts.record(node, Meaning::Local(own.id), self.facts.ty(own).cloned());
        }
        let owner = self.scope.upper_bound(&owner);
        let Some(class) = owner.class_name() else {
            return self.facts.record(node, Meaning::None, Some(Type::INT));
        };
        match self.scope.field(class, name.text()) {
            Some(field) => self.record_field(node, field, &owner),
            None => {
                let nested = self.scope.member_class(class, name.text())?;
                self.record_class(node, nested)
            }
        }
    }

    fn own_field(&self, name: &str) -> Option<Node<'a>> {
        let members = self.scope.classes.last()?.declaration.members();
        let mut declarators = members.flat_map(|member| member.children_of(Kind::Declarator));
        declarators.find(|declarator| declarator.name() == name)?.child(Role::Name)
    }

    pub(super) fn record_class(&mut self, node: Node, class: ClassName) -> Option<Type> {
        self.facts.record(node, Meaning::Class(class.clone()), Some(Type::Class(class, Vec::new())))
    }

    fn record_field(&mut self, node: Node, field: FieldRef, owner: &Type) -> Option<Type> {
        let declared = &field.info().ty;
        let ty = if declared.has_variables() {
            declared.substitute(&self.class_bindings(owner, &field.class))
        } else {
            declared.clone()
        };
        self.facts.record(node, Meaning::Field(field), Some(ty))
    }

    fn array_creation(&mut self, node: Node<'a>) -> Option<Type> {
        let mut ty = self.written_type(node.child(Role::Type)?);
        for part in node.children() {
            match part.kind() {
                Kind::DimensionExpr => {
                    self.statement(part);
                    ty = self.facts.record(part, Meaning::None, ty.map(Type::array));
                }
                Kind::Dimensions => ty = ty.map(|ty| with_dimensions(ty, Some(part))),
                Kind::ArrayInit => drop(self.expression(part, ty.as_ref())),
                _ => {}
            }
        }
        ty
    }

    fn lambda(&mut self, node: Node<'a>, expected: Option<&Type>) -> Option<Type> {
        let function = expected.filter(|ty| ty.class_name().is_some()).and_then(|ty| self.index.functional_method(ty));
        let mark = self.scope.mark();
        let list = node.child(Role::Parameters)?;
        if list.first().is_some_and(|first| !first.is(Kind::Name)) {
            self.statement(list);
        } else {
            for (position, name) in node.parameter_names().enumerate() {
                let param = function.as_ref().and_then(|function| function.info.params.get(position));
                let ty = param.map(|param| match &param.ty {
                    Type::Extends(bound) | Type::Super(bound) => (**bound).clone(),
                    plain => plain.clone(),
                });
                self.declare(name, ty);
            }
        }
        node.child(Role::Body).into_iter().for_each(|body| self.statement(body));
        self.scope.restore(mark);
        expected.cloned()
    }
}

fn element_of(array: Option<&Type>) -> Option<&Type> {
    match array? {
        Type::Array(element) => Some(element),
        _ => None,
    }
}

fn binary_type(operator: &str, left: Option<Type>, right: Option<Type>) -> Option<Type> {
    let is_string = |ty: &Option<Type>| ty.as_ref().is_some_and(|ty| ty.is_class("java/lang/String"));
    match operator {
        "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => Some(Type::BOOLEAN),
        "+" if is_string(&left) || is_string(&right) => Some(Type::string()),
        "<<" | ">>" | ">>>" => promoted(&left?, &Type::INT),
        _ => promoted(&left?, &right?),
    }
}

/// Binary numeric promotion (JLS 5.6).
fn promoted(left: &Type, right: &Type) -> Option<Type> {
    let widest = left.unboxed()?.max(right.unboxed()?);
    Some(Type::Primitive(if widest == Primitive::Boolean { widest } else { widest.max(Primitive::Int) }))
}
