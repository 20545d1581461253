//! Resolves declarations, statements and written types.

use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Primitive, Type};

use super::scope::{Enclosing, LocalType};
use super::{Meaning, Resolver};
use crate::javadoc;

impl<'a> Resolver<'a> {
    pub(super) fn file(&mut self, root: Node<'a>, is_compiled: bool) {
        if !is_compiled {
            root.children_of(Kind::ClassDecl).for_each(|class| self.declare_class(class));
        }
        for class in root.children_of(Kind::ClassDecl) {
            let name = ClassName::new(&format!("{}{}", self.scope.package, class.name()));
            self.class(class, is_compiled.then_some(name));
        }
    }

    fn declare_class(&mut self, class: Node<'a>) {
        let local = LocalType { name: class.name(), declaration: class.id, bound: Type::object(), is_variable: false };
        self.scope.types.push(local);
    }

    /// Resolves a class. `name` is `None` for a local class, which the index does not know.
    fn class(&mut self, class: Node<'a>, name: Option<ClassName>) {
        let info = name.and_then(|name| self.index.class(&name));
        if let Some(info) = &info {
            self.facts.classes.insert(info.name.clone(), class.id);
            self.facts.record(class, Meaning::Class(info.name.clone()), Some(info.generic_type()));
        } else {
            self.declare_class(class);
        }
        let mark = self.scope.mark();
        self.type_parameters(class);
        let header = class.children().filter(|child| !matches!(child.kind(), Kind::ClassBody | Kind::TypeParams));
        header.for_each(|child| self.statement(child));
        self.scope.restore(mark);

        let mark = self.scope.mark();
        self.type_parameters(class);
        let superclass = class.child(Role::Superclass).and_then(Node::first).and_then(|ty| self.facts.ty(ty)).cloned();
        let ty = info.as_ref().map(|info| info.generic_type()).or(superclass).unwrap_or_else(Type::object);
        self.class_body(class, ty, info.map(|info| info.name.clone()));
        self.scope.restore(mark);
    }

    pub(super) fn class_body(&mut self, declaration: Node<'a>, ty: Type, name: Option<ClassName>) {
        let mark = self.scope.mark();
        let unindexed = declaration.members().filter(|member| name.is_none() && member.is(Kind::Method));
        let own_methods = unindexed.map(|method| (method.name(), method.id)).collect();
        self.scope.classes.push(Enclosing { declaration, ty, own_methods });
        // Declare the member classes first, since a member may use one that stands further down.
        let nested = declaration.members().filter(|member| name.is_none() && member.is(Kind::ClassDecl));
        nested.for_each(|class| self.declare_class(class));
        let (fields, others): (Vec<_>, Vec<_>) = declaration.members().partition(|member| member.is(Kind::FieldDecl));
        for member in fields.into_iter().chain(others) {
            match (member.kind(), &name) {
                (Kind::ClassDecl, _) => {
                    let nested = name.as_ref().map(|outer| format!("{}${}", outer.as_str(), member.name()));
                    self.class(member, nested.as_deref().map(ClassName::new));
                }
                (Kind::Method | Kind::Constructor, _) => self.method(member, name.as_ref()),
                (Kind::FieldDecl, Some(class)) => self.fields(member, class),
                (Kind::EnumConstant, Some(class)) => {
                    member.arguments().for_each(|argument| self.statement(argument));
                    self.class_body(member, Type::Class(class.clone(), Vec::new()), None);
                }
                _ => self.statement(member),
            }
        }
        self.scope.classes.pop();
        self.scope.restore(mark);
    }

    fn fields(&mut self, declaration: Node<'a>, class: &ClassName) {
        declaration.child(Role::Type).and_then(|ty| self.written_type(ty));
        for declarator in declaration.children_of(Kind::Declarator) {
            let field = self.scope.field(class, declarator.name()).filter(|field| field.class.name == *class);
            let ty = field.as_ref().map(|field| field.info().ty.clone());
            if let (Some(field), Some(name)) = (field, declarator.child(Role::Name)) {
                self.facts.members.insert(field.member(), declarator.id);
                self.facts.record(name, Meaning::Field(field), ty.clone());
            }
            declarator.child(Role::Value).and_then(|value| self.expression(value, ty.as_ref()));
        }
    }

    fn method(&mut self, method: Node<'a>, class: Option<&ClassName>) {
        let mark = self.scope.mark();
        self.type_parameters(method);
        let header = method.children().filter(|child| !matches!(child.kind(), Kind::Block | Kind::TypeParams));
        header.for_each(|child| self.statement(child));
        if let Some(class) = class {
            self.link_method(method, class);
        }
        if let Some(body) = method.child(Role::Body).filter(|body| !body.is_broken()) {
            self.statement(body);
        }
        self.scope.restore(mark);
    }

    /// Finds the compiled method that a declaration became.
    fn link_method(&mut self, method: Node<'a>, class: &ClassName) {
        let name = if method.is(Kind::Constructor) { "<init>" } else { method.name() };
        let written: Vec<_> = method.parameter_names().map(|name| self.facts.ty(name).map(Type::erased)).collect();
        let is_compact = method.child(Role::Parameters).is_none();
        let found = self.scope.methods(class, name).into_iter().find(|candidate| {
            let params = candidate.written_params();
            let fits = |(param, written): (&mockless_model::Param, &Option<Type>)| {
                written.as_ref().is_none_or(|written| param.ty.erased() == *written)
            };
            let components = candidate.class.record_components.as_ref().filter(|_| is_compact);
            candidate.class.name == *class
                && params.len() == components.map_or(written.len(), Vec::len)
                && params.iter().zip(&written).all(fits)
        });
        let Some(found) = found else { return };
        let thrown = method.javadoc().into_iter().flat_map(javadoc::thrown_names);
        let documented: Vec<_> = thrown.filter_map(|name| self.dotted_class(name)).collect();
        if !documented.is_empty() {
            self.facts.documented.insert(method.id, documented);
        }
        self.facts.members.insert(found.member(), method.id);
        self.facts.record(method, Meaning::Method(found), None);
    }

    fn type_parameters(&mut self, declaration: Node<'a>) {
        let Some(list) = declaration.child_of(Kind::TypeParams) else { return };
        let first = self.scope.types.len();
        let parameters =
            || list.children().filter_map(|parameter| Some((parameter, parameter.child_of(Kind::TypeName)?)));
        for (parameter, name) in parameters() {
            let (declaration, bound) = (parameter.id, Type::object());
            self.scope.types.push(LocalType { name: name.text(), declaration, bound, is_variable: true });
            self.written_type(name);
        }
        for (position, (parameter, _)) in parameters().enumerate() {
            let bounds = parameter.child_of(Kind::TypeBound).into_iter().flat_map(Node::children);
            let bounds: Vec<_> = bounds.filter_map(|bound| self.written_type(bound)).collect();
            if let Some(bound) = bounds.into_iter().next() {
                self.scope.types[first + position].bound = bound;
            }
        }
    }

    pub(super) fn statement(&mut self, node: Node<'a>) {
        match node.kind() {
            Kind::Modifiers => node.children_of(Kind::Annotation).for_each(|annotation| self.annotation(annotation)),
            Kind::ClassDecl => self.class(node, None),
            Kind::LocalDecl | Kind::FieldDecl | Kind::Spread => {
                node.child_of(Kind::Modifiers).into_iter().for_each(|modifiers| self.statement(modifiers));
                let ty = node.children().find(|child| child.kind().is_type()).and_then(|ty| self.written_type(ty));
                let ty = if node.is(Kind::Spread) { ty.map(Type::array) } else { ty };
                node.children_of(Kind::Declarator).for_each(|declarator| self.variable(declarator, ty.clone()));
            }
            Kind::Param | Kind::Resource if node.child(Role::Name).is_some() => {
                node.child_of(Kind::Modifiers).into_iter().for_each(|modifiers| self.statement(modifiers));
                let ty = node.child(Role::Type).and_then(|ty| self.written_type(ty));
                self.variable(node, ty);
            }
            Kind::CatchParam => {
                let types = node.child_of(Kind::CatchType).into_iter().flat_map(Node::children);
                let mut types: Vec<_> = types.filter_map(|ty| self.written_type(ty)).collect();
                let ty = if types.len() == 1 { types.pop() } else { Some(Type::class("java/lang/Throwable")) };
                self.variable(node, ty);
            }
            Kind::TypePattern => {
                let ty = node.first().and_then(|ty| self.written_type(ty));
                node.child_of(Kind::Name).into_iter().for_each(|name| self.declare(name, ty.clone()));
            }
            Kind::ForEach => {
                let mark = self.scope.mark();
                let iterated = node.child(Role::Value).and_then(|value| self.expression(value, None));
                let written = node.child(Role::Type).and_then(|ty| self.written_type(ty));
                let ty = written.or_else(|| self.element_type(&iterated?));
                node.child(Role::Name).into_iter().for_each(|name| self.declare(name, ty.clone()));
                node.child(Role::Body).into_iter().for_each(|body| self.statement(body));
                self.scope.restore(mark);
            }
            Kind::Block | Kind::For | Kind::Try | Kind::Catch | Kind::SwitchRule => {
                let mark = self.scope.mark();
                node.children().for_each(|child| self.statement(child));
                self.scope.restore(mark);
            }
            Kind::Break | Kind::Continue => {}
            Kind::Labeled => node.children().skip(1).for_each(|child| self.statement(child)),
            Kind::Name if node.role() == Role::Name => {}
            kind if kind.is_type() => drop(self.written_type(node)),
            _ => drop(self.expression(node, None)),
        }
    }

    fn annotation(&mut self, annotation: Node<'a>) {
        let class = self.dotted_class(annotation.name());
        if let Some(class) = self.facts.found(annotation, class) {
            self.facts.record(annotation, Meaning::Class(class), None);
        }
        for argument in annotation.arguments() {
            self.statement(argument.child(Role::Value).filter(|_| argument.is(Kind::Pair)).unwrap_or(argument));
        }
    }

    fn variable(&mut self, declarator: Node<'a>, written: Option<Type>) {
        let written = written.map(|ty| with_dimensions(ty, declarator.child(Role::Dimensions)));
        let value = declarator.child(Role::Value).and_then(|value| self.expression(value, written.as_ref()));
        if let Some(name) = declarator.child(Role::Name) {
            self.declare(name, written.or(value));
        }
    }

    pub(super) fn declare(&mut self, name: Node<'a>, ty: Option<Type>) {
        self.scope.declare(name);
        self.facts.record(name, Meaning::Local(name.id), ty);
    }

    fn element_type(&self, iterated: &Type) -> Option<Type> {
        match self.scope.upper_bound(iterated) {
            Type::Array(element) => Some(*element),
            other => self.index.as_super(&other, &ClassName::new("java/lang/Iterable"))?.arguments().first().cloned(),
        }
    }

    /// Resolves a class name as it is written: `Entry`, `Map.Entry` or `java.util.Map.Entry`.
    pub(super) fn dotted_class(&mut self, dotted: &'a str) -> Option<ClassName> {
        let mut names = dotted.split('.').map(str::trim);
        match self.scope.class(names.next()?) {
            Some(first) => names.try_fold(first, |outer, name| self.scope.member_class(&outer, name)),
            None if dotted.contains('.') => self.scope.qualified_class(dotted),
            None => None,
        }
    }

    pub(super) fn written_type(&mut self, node: Node<'a>) -> Option<Type> {
        let ty = match node.kind() {
            Kind::PrimitiveType => {
                let primitive = Primitive::ALL.into_iter().find(|primitive| primitive.keyword() == node.text());
                return Some(primitive.map_or(Type::Void, Type::Primitive));
            }
            Kind::TypeName | Kind::ScopedType => {
                if let Some(local) = self.scope.local_type(node.text()) {
                    let ty = local.is_variable.then(|| Type::Variable(local.name.into()));
                    return self.facts.record(node, Meaning::Declared(local.declaration), ty);
                }
                let class = self.dotted_class(node.text());
                let class = self.facts.found(node, class)?;
                return self.record_class(node, class);
            }
            Kind::GenericType => {
                let base = self.written_type(node.first()?);
                let arguments = node.child_of(Kind::TypeArgs)?.children();
                let arguments =
                    arguments.map(|argument| self.written_type(argument).unwrap_or(Type::Wildcard)).collect();
                Type::Class(base?.class_name()?.clone(), arguments)
            }
            Kind::ArrayType => with_dimensions(self.written_type(node.first()?)?, node.child(Role::Dimensions)),
            Kind::AnnotatedType => self.written_type(node.children().last()?)?,
            Kind::Wildcard => match node.children().find(|child| child.kind().is_type()) {
                Some(bound) if node.child_of(Kind::Super).is_some() => Type::Super(Box::new(self.written_type(bound)?)),
                Some(bound) => Type::Extends(Box::new(self.written_type(bound)?)),
                None => Type::Wildcard,
            },
            _ => return None,
        };
        self.facts.record(node, Meaning::None, Some(ty))
    }
}

/// Adds the array dimensions, up to the 255 that the JVM allows.
pub(super) fn with_dimensions(element: Type, dimensions: Option<Node>) -> Type {
    dimensions.map_or("", Node::text).matches('[').take(255).fold(element, |ty, _| Type::array(ty))
}
