//! Decides what becomes of each name in copied code: kept, qualified, turned into a variable, or out of reach.

use std::sync::Arc;

use mockless_java::frameworks::{is_framework, is_mock_library};
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassInfo, ClassName, Flags, Member, Nesting, Origin, Type};

use super::copier::{Copied, Copier, CopyError, Mode, Writer};
use super::draft::{Chunk, Key, Var, text};
use crate::library::FileNode;
use crate::protocol::is_on_this;
use crate::resolve::{Meaning, MethodRef};

impl<'k> Copier<'k> {
    /// Sets the class that the next code is taken from. Private members are copied only from a test class.
    pub fn move_to(&mut self, class: &ClassName, is_test: bool) {
        let index = &self.library.index;
        let lineage = |class: Arc<ClassInfo>| {
            let is_test_class = |name: &ClassName| super::origin(index, name) == Some(Origin::Test);
            index.supertypes(&class.name).into_iter().filter(is_test_class).rev().chain([class.name.clone()]).collect()
        };
        let mut test_classes: Vec<Vec<ClassName>> = match index.class(class) {
            Some(class) if is_test => self.enclosing(class).map(lineage).collect(),
            _ => Vec::new(),
        };
        test_classes.reverse();
        if test_classes != self.test_classes {
            self.test_classes = test_classes;
            self.helpers.clear();
        }
    }

    /// The class and those around it, innermost first. The limit ends a cycle in broken class files.
    pub fn enclosing(&self, class: Arc<ClassInfo>) -> impl Iterator<Item = Arc<ClassInfo>> {
        std::iter::successors(Some(class), |inner| self.outer(inner)).take(8)
    }

    pub fn outer(&self, class: &ClassInfo) -> Option<Arc<ClassInfo>> {
        match &class.nesting {
            Nesting::Member { outer, .. } => self.library.index.class(outer),
            _ => None,
        }
    }

    pub fn is_in_test(&self, class: &ClassName) -> bool {
        self.test_classes.iter().flatten().any(|known| known == class)
    }

    pub fn can_see(&self, class: &ClassName, flags: Flags) -> bool {
        flags.is_visible(class, self.target.package())
    }

    /// Whether the generated test can write the name of a static member with these flags.
    fn can_name(&self, owner: &ClassName, flags: Flags) -> bool {
        self.can_see(owner, flags) && self.library.index.is_accessible(owner, self.target.package())
    }

    /// The variable that a name stands for: a local, a field of `this`, or a static field that the copy cannot share.
    pub fn variable(&self, name: FileNode<'k>) -> Option<Var<'k>> {
        let Meaning::Field(field) = name.unit.facts.meaning(name.node) else { return Var::local(name) };
        let (owner, flags) = (&field.class.name, field.info().flags);
        let is_variable = if flags.is_static() {
            !flags.is_enum() && (self.is_in_test(owner) || !self.can_name(owner, flags))
        } else {
            is_on_this(name.node)
        };
        is_variable.then(|| Var::field(field))
    }

    /// The source of the test's own method that a call runs, or of a static test helper that is out of reach.
    pub fn own_helper(&self, call: FileNode<'k>) -> Option<FileNode<'k>> {
        let method = call.unit.facts.method(call.node)?;
        if !call.node.is(Kind::Call) || method.class.origin != Origin::Test {
            return None;
        }
        let (owner, flags) = (&method.class.name, method.info().flags);
        let object = call.node.child(Role::Object).map(Node::kind);
        if flags.is_static() {
            let is_out_of_reach = !self.can_name(owner, flags) && method.class.nesting == Nesting::TopLevel;
            if !self.is_in_test(owner) && !is_out_of_reach {
                return None;
            }
            return self.library.member(&method.member());
        }
        let lineage = self.test_classes.iter().rfind(|lineage| lineage.contains(owner))?;
        let is_virtual = match object {
            None | Some(Kind::This) => !flags.is_private(),
            Some(Kind::Super) => false,
            _ => return None,
        };
        let on_test_class = Member { owner: lineage.last()?.clone(), ..method.member() };
        match self.library.index.resolve_method(&on_test_class) {
            Some(found) if is_virtual => self.library.member(&found.info.member_of(&found.declarer)),
            _ => self.library.member(&method.member()),
        }
    }

    /// The type of a parameter that stands in for a value, if the search could supply one.
    pub fn input_type(&self, ty: Option<&Type>) -> Option<Type> {
        let ty = ty.filter(|ty| **ty != Type::Void)?;
        let nameable = self.library.index.nameable(ty, self.target.package());
        let is_same_class = nameable.erased() == ty.erased();
        (is_same_class && !nameable.any(&mut |part| part.class_name().is_some_and(|class| !self.is_shared(class))))
            .then_some(nameable)
    }

    /// Whether a generated test can refer to this class itself, and so needs no copy of it.
    pub fn is_shared(&self, class: &ClassName) -> bool {
        !is_framework(class)
            && !is_mock_library(class)
            && self.library.index.is_accessible(class, self.target.package())
            && !self.belongs_to_a_test(class)
    }

    /// The return type of a block whose `result` is a `ty`. If that is only a supertype of `wanted`, a cast is added.
    pub fn result_type(&self, ty: &Type, wanted: &ClassName, result: &mut Vec<Chunk<'k>>) -> Option<Type> {
        let index = &self.library.index;
        if index.is_subclass(ty.class_name()?, wanted) {
            let viewed = index.as_super(ty, wanted)?;
            let with_wildcards = Type::Class(wanted.clone(), vec![Type::Wildcard; viewed.arguments().len()]);
            return [ty, &viewed, &with_wildcards].into_iter().find_map(|ty| self.input_type(Some(ty)));
        }
        let wildcards = vec![Type::Wildcard; index.class(wanted)?.type_params.len()];
        let cast = self.input_type(Some(&Type::Class(wanted.clone(), wildcards)))?;
        result.splice(0..0, cast_to(&cast));
        Some(cast)
    }

    pub fn declared_type(&mut self, var: Var<'k>, value: Option<FileNode<'k>>) -> Result<Vec<Chunk<'k>>, CopyError> {
        let ty = var.ty.ok_or(CopyError::Unusable)?;
        let anywhere = value.or_else(|| self.library.class(&self.target)).ok_or(CopyError::Unusable)?;
        let nameable = self.library.index.nameable(ty, self.target.package());
        let mut writer = self.writer(anywhere, Mode::Body);
        match writer.ty(ty) {
            Err(CopyError::Unusable) if nameable.erased() == ty.erased() => {
                writer.out.clear();
                writer.ty(&nameable)?;
            }
            written => written?,
        }
        Ok(writer.out)
    }
}

/// Writes a cast such as `(Foo<?>) `, for a type whose arguments are all wildcards.
pub(super) fn cast_to<'k>(ty: &Type) -> Vec<Chunk<'k>> {
    let wildcards = vec!["?"; ty.arguments().len()].join(", ");
    let end = if wildcards.is_empty() { ") ".to_owned() } else { format!("<{wildcards}>) ") };
    [text("(")].into_iter().chain(ty.class_name().cloned().map(Chunk::Class)).chain([text(&end)]).collect()
}

impl<'k> Writer<'_, 'k> {
    pub fn name(&mut self, node: Node<'k>) -> Copied {
        let facts = &self.root.unit.facts;
        if matches!(node.kind(), Kind::This | Kind::Super) {
            return self.this(node);
        }
        let is_label =
            node.parent().is_some_and(|it| matches!(it.kind(), Kind::Labeled | Kind::Break | Kind::Continue));
        let is_length = node.is(Kind::FieldAccess) && node.child(Role::Field).is_some_and(|it| it.text() == "length");
        match facts.meaning(node) {
            Meaning::Class(class) => self.class(class),
            Meaning::Field(field) if self.is_inner(&field.class.name) => self.member_access(node),
            Meaning::Local(_) if self.mode == Mode::Class => self.member_access(node),
            Meaning::Local(_) | Meaning::Field(_) if self.copier.variable(self.root.at(node)).is_some() => {
                let var = self.copier.variable(self.root.at(node)).ok_or(CopyError::Unusable)?;
                if self.mode == Mode::Class {
                    return self.shared_constant(var);
                }
                self.text(if node.is(Kind::FieldAccess) && var.member().is_none() { "this." } else { "" });
                self.out.push(Chunk::Var(var));
                Ok(())
            }
            Meaning::Field(field) => {
                self.check_access(&field.class, field.info().flags)?;
                self.out.extend(field.info().deprecated.then_some(Chunk::Deprecated));
                if node.is(Kind::Name) {
                    self.class(&field.class.name)?;
                    self.text(".");
                }
                self.member_access(node)
            }
            Meaning::Declared(declaration) if self.root.node.contains(*declaration) => self.member_access(node),
            _ if is_length => self.member_access(node),
            // A label, an annotation's key and the name in a declaration refer to nothing, so they can be copied.
            _ if matches!(node.role(), Role::Name | Role::Key) || is_label => self.declared_name(node),
            _ => Err(CopyError::Unusable),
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
        if self.mode != Mode::Body || node.is(Kind::Super) {
            return Err(CopyError::Unusable);
        }
        let class = node.ancestors().find(|outer| outer.is(Kind::ClassDecl)).ok_or(CopyError::Unusable)?;
        let ty = self.root.unit.facts.ty(class);
        self.copier.input_type(ty).ok_or(CopyError::Unusable)?;
        self.out.push(Chunk::Var(Var { key: Key::This, name: class.name(), ty }));
        Ok(())
    }

    pub fn type_name(&mut self, node: Node<'k>) -> Copied {
        match self.root.unit.facts.meaning(node) {
            Meaning::Class(class) => self.class(class),
            Meaning::Declared(declaration) if self.root.node.contains(*declaration) => self.member_access(node),
            _ if node.text() == "var" => self.member_access(node),
            _ => Err(CopyError::Unusable),
        }
    }

    pub fn class(&mut self, class: &ClassName) -> Copied {
        if is_mock_library(class) {
            return Err(CopyError::Mock);
        }
        if !self.copier.is_shared(class) {
            return self.copied_class(class);
        }
        if self.copier.library.index.class(class).is_some_and(|info| info.deprecated) {
            self.out.push(Chunk::Deprecated);
        }
        self.out.push(Chunk::Class(class.clone()));
        Ok(())
    }

    pub fn call(&mut self, node: Node<'k>) -> Copied {
        let (facts, object) = (&self.root.unit.facts, node.child(Role::Object));
        let arguments = node.child(Role::Arguments).ok_or(CopyError::Unusable)?;
        let is_on_this = is_on_this(node);
        let method = match facts.meaning(node) {
            Meaning::Method(method) => method,
            Meaning::Declared(declaration) if self.root.node.contains(*declaration) => return self.invocation(node),
            // Recognise a mock by the method's name too, since the call is unresolved if its library is missing.
            _ if matches!(node.name(), "mock" | "spy" | "createMock" | "createNiceMock") => {
                return Err(CopyError::Mock);
            }
            // Copy an unresolved call on an object anyway. It may only need full inference, and javac will judge it.
            _ if object.is_some_and(|object| facts.class(object).is_none()) && !is_on_this => {
                return self.invocation(node);
            }
            _ => return Err(CopyError::Unusable),
        };
        if is_on_this && self.is_inner(&method.class.name) {
            return self.invocation(node);
        }
        if let Some(helper) = self.copier.own_helper(self.root.at(node))
            && !self.is_inner(&method.class.name)
        {
            return self.helper_call(helper, arguments);
        }
        if is_on_this && node.name() == "getClass" && !self.copier.test_classes.is_empty() {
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
            // Refuse an inner class that is not copied, because its outer instance would be the original `this`.
            Some(constructor)
                if constructor.class.is_inner()
                    && self.copier.is_shared(&constructor.class.name)
                    && self.inner.is_empty() =>
            {
                return Err(CopyError::Unusable);
            }
            Some(constructor) => self.check_call(constructor)?,
            None => {}
        }
        self.verbatim(node)
    }

    /// Copies `Foo.class`. A test class, named to find resources, is replaced by the target, which has the same loader.
    pub fn class_literal(&mut self, node: Node<'k>) -> Copied {
        let class = node.first().and_then(|ty| self.root.unit.facts.class(ty));
        let is_test = class.is_some_and(|class| self.copier.is_test_case(class));
        if is_test { self.own_class_literal() } else { self.verbatim(node) }
    }

    fn own_class_literal(&mut self) -> Copied {
        self.class(&self.copier.target.clone())?;
        self.text(".class");
        Ok(())
    }

    pub fn method_reference(&mut self, node: Node<'k>) -> Copied {
        let qualifier = node.first().ok_or(CopyError::Unusable)?;
        self.node(qualifier)?;
        self.text(&node.tree().code(qualifier.bytes().end..node.bytes().end));
        Ok(())
    }

    pub fn annotation(&mut self, node: Node<'k>) -> Copied {
        self.text("@");
        self.class(self.root.unit.facts.class(node).ok_or(CopyError::Unusable)?)?;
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
        self.out.extend(method.info().throws.iter().any(is_checked).then_some(Chunk::Throws));
        self.out.extend(method.info().deprecated.then_some(Chunk::Deprecated));
        self.out.push(Chunk::Calls(method.member()));
    }

    fn check_access(&self, owner: &ClassInfo, flags: Flags) -> Copied {
        if is_mock_library(&owner.name) {
            return Err(CopyError::Mock);
        }
        let is_copied = self.copier.belongs_to_a_test(&owner.name) && !self.copier.is_test_case(&owner.name);
        let is_visible = is_copied || (self.copier.can_see(&owner.name, flags) && !is_framework(&owner.name));
        if is_visible { Ok(()) } else { Err(CopyError::Unusable) }
    }

    /// Whether a class inside the copied code declares or inherits the members of `owner`.
    pub fn is_inner(&self, owner: &ClassName) -> bool {
        let inherits =
            |class: &Option<&ClassName>| class.is_some_and(|class| self.copier.library.index.is_subclass(class, owner));
        self.inner.iter().any(inherits) || (!self.inner.is_empty() && owner.is("java/lang/Object"))
    }
}
