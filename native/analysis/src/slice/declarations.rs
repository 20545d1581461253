//! Copies what a slice needs from a test class: helper methods, nested classes and the constants that those use.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use mockless_java::frameworks::is_framework;
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Nesting, Origin};
use rustc_hash::FxHasher;

use super::copier::{Copied, Copier, CopyError, Mode, Writer};
use super::draft::{Chunk, CopyName, Var};
use crate::library::FileNode;

/// How deep copied declarations may pull in further ones, and the most syntax nodes that one may have.
const MAX_NESTING: usize = 6;
const MAX_PARTS: usize = 2500;

#[derive(Clone)]
pub(super) struct Helper<'k> {
    name: CopyName<'k>,
    /// The fields of the test class that the helper reads. Its copy is static, and takes them as its first parameters.
    fields: Vec<Var<'k>>,
}

impl<'k> Copier<'k> {
    /// Whether a test class has tests of its own, extends a framework's class, or is named like a test.
    pub fn is_test_case(&self, class: &ClassName) -> bool {
        let Some(info) = self.library.index.class(class).filter(|info| info.origin == Origin::Test) else {
            return false;
        };
        let is_runner = self.library.index.supertypes(class).iter().any(is_framework);
        let has_tests = info.methods.iter().flat_map(|method| &method.annotations).any(|it| is_framework(&it.name));
        let is_named_so = ["Test", "Tests", "TestCase"].iter().any(|suffix| class.local().ends_with(suffix));
        has_tests || is_runner || (info.nesting == Nesting::TopLevel && is_named_so)
    }

    /// Whether a generated test must not depend on a class, as it is a test, lies in one, or is test code out of reach.
    pub fn belongs_to_a_test(&self, class: &ClassName) -> bool {
        let index = &self.library.index;
        let Some(info) = index.class(class).filter(|info| info.origin == Origin::Test) else { return false };
        !index.is_accessible(class, self.target.package()) || self.enclosing(info).any(|it| self.is_test_case(&it.name))
    }

    fn helper(&mut self, method: FileNode<'k>) -> Result<Helper<'k>, CopyError> {
        let key = (method.unit.path.as_str(), method.node.id);
        if let Some(known) = self.helpers.get(&key) {
            return known.clone();
        }
        // Store a failure first, so that a recursive helper is refused. Its call to itself would have to pass the
        // fields that it reads, which are not known yet.
        self.helpers.insert(key, Err(CopyError::Unusable));
        let helper = self.copy_helper(method);
        self.helpers.insert(key, helper.clone());
        helper
    }

    fn copy_helper(&mut self, method: FileNode<'k>) -> Result<Helper<'k>, CopyError> {
        let node = method.node;
        let part = |role| node.child(role).ok_or(CopyError::Unusable);
        let body = self.declare(method, Mode::Helper, |writer| writer.node(part(Role::Body)?))?;
        let read = body.iter().filter_map(|part| if let Chunk::Var(var) = part { Some(*var) } else { None });
        let fields = Vec::from_iter(read.filter(|var| var.member().is_some()).collect::<BTreeSet<_>>());
        let name = CopyName { name: node.name(), digest: digest(&(&method.unit.path, node.id, &body)) };
        let header = self.declare(method, Mode::Helper, |writer| {
            if node.is_annotated(&["SafeVarargs"]) {
                writer.text("@SafeVarargs");
                writer.out.push(Chunk::Line);
            }
            writer.text("private static ");
            for before in node.child_of(Kind::TypeParams).into_iter().chain([part(Role::Type)?]) {
                writer.node(before)?;
                writer.text(" ");
            }
            writer.out.push(Chunk::Copy(name));
            writer.text("(");
            let mut separator = "";
            for field in &fields {
                writer.text(std::mem::replace(&mut separator, ", "));
                writer.ty(field.ty.ok_or(CopyError::Unusable)?)?;
                writer.text(" ");
                writer.out.push(Chunk::Var(*field));
            }
            for parameter in part(Role::Parameters)?.children() {
                writer.text(std::mem::replace(&mut separator, ", "));
                writer.node(parameter)?;
            }
            writer.text(") ");
            if let Some(throws) = node.child_of(Kind::Throws) {
                // Narrow `Throwable` to `Exception`, which is all that a block may throw. Tests seldom mean more by it.
                if throws.text().contains("Throwable") {
                    writer.text("throws Exception")
                } else {
                    writer.node(throws)?
                }
                writer.text(" ");
            }
            Ok(())
        })?;
        self.copies.insert(name, [header, body].concat());
        Ok(Helper { name, fields })
    }

    fn copy_class(&mut self, class: &ClassName) -> Result<CopyName<'k>, CopyError> {
        if let Some(known) = self.types.get(class) {
            return *known;
        }
        let source = self.library.class(class).filter(|source| !source.node.is_broken()).ok_or(CopyError::Unusable)?;
        let name = CopyName { name: source.node.name(), digest: digest(class) };
        self.types.insert(class.clone(), Ok(name));
        let copied = self.declare(source, Mode::Class, |writer| {
            let node = source.node;
            let modifiers = node.child_of(Kind::Modifiers);
            for (_, annotation) in node.annotations() {
                writer.node(annotation)?;
                writer.out.push(Chunk::Line);
            }
            let keywords = ["public", "private", "abstract", "static", "final"];
            let kept = keywords.into_iter().filter(|&word| word == "static" || node.has_modifier(word));
            writer.text(&kept.collect::<Vec<_>>().join(" "));
            writer.text(if modifiers.is_none() { " " } else { "" });
            let mut from = modifiers.map_or(node.bytes().start, |modifiers| modifiers.bytes().end);
            for child in node.children().filter(|child| Some(*child) != modifiers) {
                writer.gap(node, from..child.bytes().start);
                writer.node(child)?;
                from = child.bytes().end;
            }
            Ok(())
        });
        let result = copied.map(|parts| {
            self.copies.insert(name, parts);
            name
        });
        self.types.insert(class.clone(), result);
        result
    }

    fn declare(
        &mut self,
        root: FileNode<'k>,
        mode: Mode,
        write: impl FnOnce(&mut Writer<'_, 'k>) -> Copied,
    ) -> Result<Vec<Chunk<'k>>, CopyError> {
        if self.nesting == MAX_NESTING || root.node.subtree().count() > MAX_PARTS {
            return Err(CopyError::Unusable);
        }
        self.nesting += 1;
        let mut writer = self.writer(root, mode);
        let parts = write(&mut writer).map(|()| writer.out);
        self.nesting -= 1;
        parts
    }
}

impl<'k> Writer<'_, 'k> {
    pub fn helper_call(&mut self, method: FileNode<'k>, arguments: Node<'k>) -> Copied {
        let helper = self.copier.helper(method)?;
        if self.mode == Mode::Class && !helper.fields.is_empty() {
            return Err(CopyError::Unusable);
        }
        self.out.extend(method.node.child_of(Kind::Throws).map(|_| Chunk::Throws));
        self.out.extend(method.unit.facts.method(method.node).map(|method| Chunk::Calls(method.member())));
        self.out.push(Chunk::Copy(helper.name));
        self.arguments(arguments, &helper.fields)
    }

    /// Writes the name of a test's own class, after copying that class or the one around it.
    pub fn copied_class(&mut self, class: &ClassName) -> Copied {
        let copier = &*self.copier;
        let info =
            copier.library.index.class(class).filter(|info| info.origin == Origin::Test && !copier.is_test_case(class));
        let info = info.ok_or(CopyError::Unusable)?;
        match copier.outer(&info).filter(|outer| !copier.is_test_case(&outer.name) && !copier.is_shared(&outer.name)) {
            Some(outer) if outer.name.as_str().len() < class.as_str().len() => {
                self.copied_class(&outer.name)?;
                self.text(&format!(".{}", info.simple_name()));
            }
            _ => {
                let name = self.copier.copy_class(class)?;
                self.out.push(Chunk::Copy(name));
            }
        }
        Ok(())
    }

    /// Copies a static final field that a copied class reads, and puts it beside that class.
    pub fn shared_constant(&mut self, var: Var<'k>) -> Copied {
        let declarator =
            var.member().and_then(|field| self.copier.library.member(&field)).ok_or(CopyError::Unusable)?;
        let is_constant =
            declarator.node.parent().is_some_and(|field| field.has_modifier("static") && field.has_modifier("final"));
        let value = declarator.node.child(Role::Value).filter(|_| is_constant).ok_or(CopyError::Unusable)?;
        let name = CopyName { name: var.name, digest: digest(&var) };
        if !self.copier.copies.contains_key(&name) {
            let parts = self.copier.declare(declarator, Mode::Class, |writer| {
                writer.text("private static final ");
                writer.ty(var.ty.ok_or(CopyError::Unusable)?)?;
                writer.text(" ");
                writer.out.push(Chunk::Copy(name));
                writer.text(" = ");
                writer.node(value)?;
                writer.text(";");
                Ok(())
            })?;
            self.copier.copies.insert(name, parts);
        }
        self.out.push(Chunk::Copy(name));
        Ok(())
    }

    /// Writes the name in a declaration. A copied class and its constructors take the copy's name.
    pub fn declared_name(&mut self, name: Node<'k>) -> Copied {
        let declaration = name.parent().filter(|parent| matches!(parent.kind(), Kind::ClassDecl | Kind::Constructor));
        let class = declaration.and_then(|_| name.ancestors().find(|outer| outer.is(Kind::ClassDecl)));
        match class.filter(|class| *class == self.root.node).and_then(|class| self.root.unit.facts.class(class)) {
            Some(class) => self.copied_class(class),
            None => {
                self.text(name.text());
                Ok(())
            }
        }
    }

    pub fn class_body(&mut self, body: Node<'k>) -> Copied {
        let owner = body.parent().and_then(|declaration| self.root.unit.facts.ty(declaration));
        self.inner.push(owner.and_then(|ty| ty.class_name()));
        let copied = self.members(body);
        self.inner.pop();
        copied
    }

    fn members(&mut self, body: Node<'k>) -> Copied {
        self.text("{");
        self.out.push(Chunk::Indent);
        let mut previous: Option<Node> = None;
        for member in body.children() {
            let follows_constant = previous.is_some_and(|previous| previous.is(Kind::EnumConstant));
            if member.is(Kind::EnumMembers) {
                self.text(";");
                self.lines(member.children())?;
                continue;
            }
            self.text(if follows_constant { "," } else { "" });
            let is_set_apart = previous.is_some() && !follows_constant && !member.is(Kind::FieldDecl);
            self.out.extend(is_set_apart.then_some(Chunk::Line).into_iter().chain([Chunk::Line]));
            self.node(member)?;
            previous = Some(member);
        }
        self.out.extend([Chunk::Dedent, Chunk::Line]);
        self.text("}");
        Ok(())
    }
}

fn digest(value: &impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}
