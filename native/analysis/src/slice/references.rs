//! Decides what becomes of each name in copied code: kept, qualified, turned into a variable, or out of reach.

use mockless_java::frameworks::{is_framework, is_mock_library};
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassInfo, ClassName, Flags, Member, Nesting, Origin, Type};

use super::copier::{Copied, Copier, Mode, Stop, Writer};
use super::draft::{Key, Part, Var, text};
use crate::library::Spot;
use crate::resolve::{Meaning, MethodRef};

impl<'k> Copier<'k> {
    /// Sets the class that the next code is taken from. Private members are copied only from a test class.
    pub fn move_to(&mut self, class: &ClassName, is_test: bool) {
        let index = &self.library.index;
        let enclosing = std::iter::successors(index.class(class).filter(|_| is_test), |inner| self.outer(inner));
        let lineage = |class: std::sync::Arc<ClassInfo>| {
            let supers = index
                .supertypes(&class.name)
                .into_iter()
                .filter(|name| super::origin(index, name) == Some(Origin::Test));
            supers.rev().chain([class.name.clone()]).collect()
        };
        let mut home: Vec<Vec<ClassName>> = enclosing.take(8).map(lineage).collect();
        home.reverse();
        if home != self.home {
            self.home = home;
            self.helpers.clear();
        }
    }

    pub fn outer(&self, class: &ClassInfo) -> Option<std::sync::Arc<ClassInfo>> {
        match &class.nesting {
            Nesting::Member { outer, .. } => self.library.index.class(outer),
            _ => None,
        }
    }

    pub fn is_home(&self, class: &ClassName) -> bool {
        self.home.iter().flatten().any(|home| home == class)
    }

    pub fn can_see(&self, class: &ClassName, flags: Flags) -> bool {
        flags.is_visible(class, self.target.package())
    }

    /// The variable that a name stands for: a local, a field of `this`, or a static field that the copy cannot share.
    pub fn variable(&self, name: Spot<'k>) -> Option<Var<'k>> {
        let Meaning::Field(field) = name.unit.facts.meaning(name.node) else { return Var::local(name) };
        let (owner, flags) = (&field.class.name, field.info().flags);
        let is_variable = if flags.is_static() {
            let is_reachable =
                self.can_see(owner, flags) && self.library.index.is_accessible(owner, self.target.package());
            !flags.is_enum() && (self.is_home(owner) || !is_reachable)
        } else {
            name.node.child(Role::Object).is_none_or(|object| matches!(object.kind(), Kind::This | Kind::Super))
        };
        is_variable.then(|| Var::field(field))
    }

    /// The source of the test's own method that a call runs, or of a static test helper that is out of reach.
    pub fn own_helper(&self, call: Spot<'k>) -> Option<Spot<'k>> {
        let method = call
            .unit
            .facts
            .method(call.node)
            .filter(|method| call.node.is(Kind::Call) && method.class.origin == Origin::Test)?;
        let (owner, flags) = (&method.class.name, method.info().flags);
        let object = call.node.child(Role::Object).map(Node::kind);
        if flags.is_static() {
            let is_reachable =
                self.can_see(owner, flags) && self.library.index.is_accessible(owner, self.target.package());
            let is_nested = method.class.nesting != Nesting::TopLevel;
            return (self.is_home(owner) || (!is_reachable && !is_nested))
                .then(|| self.library.member(&method.member()))?;
        }
        let lineage = self.home.iter().rfind(|lineage| lineage.contains(owner))?;
        let is_virtual = match object {
            None | Some(Kind::This) => !flags.is_private(),
            Some(Kind::Super) => false,
            _ => return None,
        };
        let overriding =
            self.library.index.resolve_method(&Member { owner: lineage.last()?.clone(), ..method.member() });
        self.library.member(
            &overriding
                .filter(|_| is_virtual)
                .map_or_else(|| method.member(), |found| found.info.member_of(&found.declarer)),
        )
    }

    /// The type of a parameter that stands in for a value, if the search could supply one.
    pub fn input_type(&self, ty: Option<&Type>) -> Option<Type> {
        let ty = ty.filter(|ty| **ty != Type::Void)?;
        let nameable = self.library.index.nameable(ty, self.target.package());
        let is_same_class = nameable.erased() == ty.erased();
        (is_same_class && !nameable.any(&mut |part| part.class_name().is_some_and(|class| !self.is_shared(class))))
            .then_some(nameable)
    }

    /// Whether generated code can name a class as it is.
    pub fn is_shared(&self, class: &ClassName) -> bool {
        !is_framework(class)
            && !is_mock_library(class)
            && self.library.index.is_accessible(class, self.target.package())
            && !self.belongs_to_a_test(class)
    }

    /// The block's return type. If the result has only a supertype of the wanted class, a cast is added.
    pub fn result_type(&self, ty: &Type, wanted: &ClassName, result: &mut Vec<Part<'k>>) -> Option<Type> {
        let index = &self.library.index;
        if index.is_subclass(ty.class_name()?, wanted) {
            let without_arguments = |ty: Type| Type::Class(wanted.clone(), vec![Type::Wildcard; ty.arguments().len()]);
            let viewed = index.as_super(ty, wanted)?;
            return self
                .input_type(Some(ty))
                .or_else(|| self.input_type(Some(&viewed)))
                .or_else(|| self.input_type(Some(&without_arguments(viewed))));
        }
        let cast = self.input_type(Some(&Type::Class(
            wanted.clone(),
            vec![Type::Wildcard; index.class(wanted)?.type_params.len()],
        )))?;
        result.splice(0..0, cast_to(&cast));
        Some(cast)
    }

    pub fn declared_type(&mut self, var: Var<'k>, value: Option<Spot<'k>>) -> Result<Vec<Part<'k>>, Stop> {
        let ty = var.ty.ok_or(Stop::Unusable)?;
        let anywhere = value.or_else(|| self.library.class(&self.target)).ok_or(Stop::Unusable)?;
        let nameable = self.library.index.nameable(ty, self.target.package());
        let mut writer = self.writer(anywhere, Mode::Body);
        match writer.ty(ty) {
            Err(Stop::Unusable) if nameable.erased() == ty.erased() => {
                writer.out.clear();
                writer.ty(&nameable)?;
            }
            written => written?,
        }
        Ok(writer.out)
    }
}

/// Writes a cast such as `(Foo<?>) `, for a type whose arguments are all wildcards.
pub(super) fn cast_to<'k>(ty: &Type) -> Vec<Part<'k>> {
    let arguments = if ty.arguments().is_empty() {
        String::new()
    } else {
        format!("<{}>", vec!["?"; ty.arguments().len()].join(", "))
    };
    [text("(")]
        .into_iter()
        .chain(ty.class_name().cloned().map(Part::Class))
        .chain([text(&format!("{arguments}) "))])
        .collect()
}

impl<'k> Writer<'_, 'k> {
    pub fn name(&mut self, node: Node<'k>) -> Copied {
        let facts = &self.root.unit.facts;
        if matches!(node.kind(), Kind::This | Kind::Super) {
            return self.this(node);
        }
        match facts.meaning(node) {
            Meaning::Class(class) => self.class(class),
            Meaning::Field(field) if self.is_inner(&field.class.name) => self.member_access(node),
            Meaning::Local(_) if self.mode == Mode::Class => self.member_access(node),
            Meaning::Local(_) | Meaning::Field(_) if self.copier.variable(self.root.at(node)).is_some() => {
                let var = self.copier.variable(self.root.at(node)).ok_or(Stop::Unusable)?;
                if self.mode == Mode::Class {
                    return self.shared_constant(var);
                }
                self.text(if node.is(Kind::FieldAccess) && var.member().is_none() { "this." } else { "" });
                self.out.push(Part::Var(var));
                Ok(())
            }
            Meaning::Field(field) => {
                self.check_access(&field.class, field.info().flags)?;
                self.out.extend(field.info().deprecated.then_some(Part::Deprecated));
                if node.is(Kind::Name) {
                    self.class(&field.class.name)?;
                    self.text(".");
                }
                self.member_access(node)
            }
            Meaning::Declared(declaration) if self.root.node.contains(*declaration) => self.member_access(node),
            _ if node.is(Kind::FieldAccess)
                && node.child(Role::Field).is_some_and(|field| field.text() == "length") =>
            {
                self.member_access(node)
            }
            // A label, the key of an annotation's value, or the name in a declaration.
            _ if matches!(node.role(), Role::Name | Role::Key)
                || node
                    .parent()
                    .is_some_and(|parent| matches!(parent.kind(), Kind::Labeled | Kind::Break | Kind::Continue)) =>
            {
                self.declared_name(node)
            }
            _ => Err(Stop::Unusable),
        }
    }

    /// Copies the name unchanged, after its qualifier if it has one.
    fn member_access(&mut self, node: Node<'k>) -> Copied {
        if let Some(object) = node.child(Role::Object) {
            self.operand(object)?;
            self.text(".");
        }
        self.text(node.child(Role::Field).unwrap_or(node).text());
        Ok(())
    }

    fn this(&mut self, node: Node<'k>) -> Copied {
        if !self.inner.is_empty() {
            self.text(node.text());
            return Ok(());
        }
        let class = node
            .ancestors()
            .find(|outer| outer.is(Kind::ClassDecl))
            .filter(|_| self.mode == Mode::Body && !node.is(Kind::Super));
        let ty = class
            .and_then(|class| self.root.unit.facts.ty(class))
            .filter(|ty| self.copier.input_type(Some(ty)).is_some());
        let name = class.ok_or(Stop::Unusable)?.name();
        self.out.push(Part::Var(Var { key: Key::This, name, ty: Some(ty.ok_or(Stop::Unusable)?) }));
        Ok(())
    }

    pub fn type_name(&mut self, node: Node<'k>) -> Copied {
        match self.root.unit.facts.meaning(node) {
            Meaning::Class(class) => self.class(class),
            Meaning::Declared(declaration) if self.root.node.contains(*declaration) => self.member_access(node),
            _ if node.text() == "var" => self.member_access(node),
            _ => Err(Stop::Unusable),
        }
    }

    pub fn class(&mut self, class: &ClassName) -> Copied {
        if is_mock_library(class) {
            return Err(Stop::Mock);
        }
        if !self.copier.is_shared(class) {
            return self.copied_class(class);
        }
        self.out
            .extend(self.copier.library.index.class(class).filter(|info| info.deprecated).map(|_| Part::Deprecated));
        self.out.push(Part::Class(class.clone()));
        Ok(())
    }

    pub fn call(&mut self, node: Node<'k>) -> Copied {
        let (facts, object) = (&self.root.unit.facts, node.child(Role::Object));
        let arguments = node.child(Role::Arguments).ok_or(Stop::Unusable)?;
        let is_on_this = object.is_none_or(|object| matches!(object.kind(), Kind::This | Kind::Super));
        let method = match facts.meaning(node) {
            Meaning::Method(method) => method,
            Meaning::Declared(declaration) if self.root.node.contains(*declaration) => return self.invocation(node),
            // Recognise a mock by the method's name too, because it is unresolved if its library is not on the
            // classpath.
            _ if matches!(node.name(), "mock" | "spy" | "createMock" | "createNiceMock") => return Err(Stop::Mock),
            // Copy an unresolved call on an object anyway. Its type may need full inference, and javac will judge the
            // result.
            _ if object.is_some_and(|object| facts.class(object).is_none()) && !is_on_this => {
                return self.invocation(node);
            }
            _ => return Err(Stop::Unusable),
        };
        if is_on_this && self.is_inner(&method.class.name) {
            return self.invocation(node);
        }
        if let Some(helper) = self.copier.own_helper(self.root.at(node)).filter(|_| !self.is_inner(&method.class.name))
        {
            return self.helper_call(helper, arguments);
        }
        if is_on_this && node.name() == "getClass" && !self.copier.home.is_empty() {
            return self.own_class_literal();
        }
        self.check_call(method)?;
        match object {
            None if method.info().flags.is_static() => self.class(&method.class.name)?,
            None => self.this(node)?,
            Some(_) => return self.invocation(node),
        }
        self.text(".");
        self.invocation(node)
    }

    fn invocation(&mut self, call: Node<'k>) -> Copied {
        let mut from = call.bytes().start;
        for child in call.children() {
            self.gap(call, from..child.bytes().start);
            match child.role() {
                Role::Object => self.operand(child)?,
                Role::Name => self.text(child.text()),
                _ => self.node(child)?,
            }
            from = child.bytes().end;
        }
        Ok(())
    }

    pub fn creation(&mut self, node: Node<'k>) -> Copied {
        let facts = &self.root.unit.facts;
        let is_anonymous = node.child_of(Kind::ClassBody).is_some();
        match facts.method(node) {
            Some(constructor) if is_anonymous && constructor.info().flags.is_protected() => self.note_call(constructor),
            // Refuse to create an inner class that is not copied, because its outer instance would be the original
            // `this`.
            Some(constructor)
                if constructor.class.is_inner()
                    && self.copier.is_shared(&constructor.class.name)
                    && self.inner.is_empty() =>
            {
                return Err(Stop::Unusable);
            }
            Some(constructor) => self.check_call(constructor)?,
            None => {}
        }
        self.verbatim(node)
    }

    /// Copies `Foo.class`. A test class, mostly named to find resources, is replaced by the target, which has the same
    /// loader.
    pub fn class_literal(&mut self, node: Node<'k>) -> Copied {
        let class = node.first().and_then(|ty| self.root.unit.facts.class(ty));
        if class.is_some_and(|class| self.copier.is_test_case(class)) {
            self.own_class_literal()
        } else {
            self.verbatim(node)
        }
    }

    fn own_class_literal(&mut self) -> Copied {
        self.class(&self.copier.target.clone())?;
        self.text(".class");
        Ok(())
    }

    pub fn method_reference(&mut self, node: Node<'k>) -> Copied {
        let qualifier = node.first().ok_or(Stop::Unusable)?;
        self.node(qualifier)?;
        self.text(&node.tree().code(qualifier.bytes().end..node.bytes().end));
        Ok(())
    }

    pub fn annotation(&mut self, node: Node<'k>) -> Copied {
        self.text("@");
        self.class(self.root.unit.facts.class(node).ok_or(Stop::Unusable)?)?;
        node.child(Role::Arguments).map_or(Ok(()), |values| self.verbatim(values))
    }

    fn check_call(&mut self, method: &MethodRef) -> Copied {
        self.check_access(&method.class, method.info().flags)?;
        self.note_call(method);
        Ok(())
    }

    fn note_call(&mut self, method: &MethodRef) {
        let index = &self.copier.library.index;
        let unchecked = ["java/lang/RuntimeException", "java/lang/Error"].map(ClassName::new);
        let is_checked = |ty: &Type| {
            !ty.class_name().is_some_and(|class| unchecked.iter().any(|root| index.is_subclass(class, root)))
        };
        self.out.extend(method.info().throws.iter().any(is_checked).then_some(Part::Throws));
        self.out.extend(method.info().deprecated.then_some(Part::Deprecated));
        self.out.push(Part::Calls(method.member()));
    }

    fn check_access(&self, owner: &ClassInfo, flags: Flags) -> Copied {
        if is_mock_library(&owner.name) {
            return Err(Stop::Mock);
        }
        let is_copied = self.copier.belongs_to_a_test(&owner.name) && !self.copier.is_test_case(&owner.name);
        let is_visible = is_copied || (self.copier.can_see(&owner.name, flags) && !is_framework(&owner.name));
        if is_visible { Ok(()) } else { Err(Stop::Unusable) }
    }

    /// Whether a class inside the copied code declares or inherits the members of `owner`.
    pub fn is_inner(&self, owner: &ClassName) -> bool {
        let inherits =
            |class: &Option<&ClassName>| class.is_some_and(|class| self.copier.library.index.is_subclass(class, owner));
        self.inner.iter().any(inherits) || (!self.inner.is_empty() && owner.is("java/lang/Object"))
    }
}
