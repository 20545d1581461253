//! Rewrites source so that it means the same in a static method of another class, and lays it out afresh.

use std::collections::BTreeMap;

use mockless_java::syntax::{Kind, Node, NodeId, Role, quote};
use mockless_model::{ClassName, Literal, Type};

use super::declarations::Helper;
use super::draft::{Chunk, CopyName, Var, name_for, text, variable_name};
use crate::library::{FileNode, Library};
use crate::test_code;

/// Why code cannot be copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CopyError {
    /// The code names something that is inaccessible, unresolved or part of the test framework.
    Unusable,
    /// The code uses a mock, which rules out the whole slice.
    Mock,
}

pub(super) type Copied = Result<(), CopyError>;

pub(super) struct Copier<'k> {
    pub library: &'k Library,
    pub target: ClassName,
    /// The test class that code is taken from comes last, after the classes around it. Each inner list holds the test
    /// superclasses of one such class, and then the class itself.
    pub test_classes: Vec<Vec<ClassName>>,
    /// The code of each helper method, class and constant that has been copied so far.
    pub copies: BTreeMap<CopyName<'k>, Vec<Chunk<'k>>>,
    /// The helper methods copied for the current test class, by file and declaration.
    pub helpers: BTreeMap<(&'k str, NodeId), Result<Helper<'k>, CopyError>>,
    pub types: BTreeMap<ClassName, Result<CopyName<'k>, CopyError>>,
    pub nesting: usize,
}

/// Where a piece of source is being copied to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// The block's own statements, where literals and expressions that cannot be copied become parameters.
    Body,
    /// A helper method, which gets the fields that it reads as parameters.
    Helper,
    /// A nested class, which sees no variable outside itself.
    Class,
}

pub(super) struct Writer<'w, 'k> {
    pub copier: &'w mut Copier<'k>,
    pub root: FileNode<'k>,
    pub mode: Mode,
    pub out: Vec<Chunk<'k>>,
    /// The types of the classes inside `root` that surround the current node.
    pub inner: Vec<Option<&'k ClassName>>,
    lambdas: usize,
}

impl<'k> Copier<'k> {
    pub fn new(library: &'k Library, target: &ClassName) -> Self {
        let (test_classes, copies, helpers, types, nesting) = Default::default();
        Copier { library, target: target.clone(), test_classes, copies, helpers, types, nesting }
    }

    /// Copies an expression or statement for the block's body.
    pub fn code(&mut self, code: FileNode<'k>) -> Result<Vec<Chunk<'k>>, CopyError> {
        let mut writer = self.writer(code, Mode::Body);
        writer.node(code.node).map(|()| writer.out)
    }

    /// Copies the value that a variable is given.
    pub fn value(&mut self, var: Var<'k>, value: FileNode<'k>) -> Result<Vec<Chunk<'k>>, CopyError> {
        let is_counter = value.node.ancestors().nth(2).is_some_and(|outer| outer.is(Kind::For));
        let mut writer = self.writer(value, Mode::Body);
        let literal = writer.constant(value.node).or_else(|| writer.bytes(value.node));
        match literal.filter(|literal| literal.ty().as_ref() == var.ty && !is_counter) {
            Some(literal) => writer.literal(literal, Some(variable_name(var.name)))?,
            None if value.node.is(Kind::ArrayInit) => {
                writer.text("new ");
                writer.ty(var.ty.ok_or(CopyError::Unusable)?)?;
                writer.text(" ");
                writer.node(value.node)?;
            }
            None => writer.node(value.node)?,
        }
        Ok(writer.out)
    }

    pub fn writer(&mut self, root: FileNode<'k>, mode: Mode) -> Writer<'_, 'k> {
        Writer { copier: self, root, mode, out: Vec::new(), inner: Vec::new(), lambdas: 0 }
    }
}

impl<'k> Writer<'_, 'k> {
    pub fn node(&mut self, node: Node<'k>) -> Copied {
        if let Some(literal) = self.constant(node) {
            return self.literal(literal, self.lifted_name(node));
        }
        if let Some(bytes) = self.bytes(node).filter(|_| !node.is(Kind::ArrayInit))
            && let Some(name) = self.lifted_name(node)
        {
            return self.literal(bytes, Some(name));
        }
        match node.kind() {
            Kind::Name | Kind::FieldAccess | Kind::This | Kind::Super => self.name(node),
            Kind::TypeName | Kind::ScopedType => self.type_name(node),
            Kind::Call => self.call(node),
            Kind::New => self.creation(node),
            Kind::ClassLiteral => self.class_literal(node),
            Kind::MethodRef => self.method_reference(node),
            Kind::Annotation => self.annotation(node),
            Kind::Arguments if node.parent().is_some_and(|call| call.is(Kind::Call) || call.is(Kind::New)) => {
                self.arguments(node, &[])
            }
            Kind::Block | Kind::SwitchBlock => self.braces(node),
            Kind::ClassBody => self.class_body(node),
            Kind::Opaque => Err(CopyError::Unusable),
            Kind::SwitchGroup => self.switch_group(node),
            Kind::SwitchLabel
                if node.children().all(|label| {
                    label.is(Kind::Name)
                        && self.root.unit.facts.field(label).is_none_or(|field| field.info().flags.is_enum())
                }) =>
            {
                self.text(&node.one_line());
                Ok(())
            }
            Kind::Lambda => {
                self.lambdas += 1;
                let copied = self.verbatim(node);
                self.lambdas -= 1;
                copied
            }
            Kind::Return | Kind::Break | Kind::Continue if self.leaves_root(node) => Err(CopyError::Unusable),
            Kind::ExprStmt | Kind::Assert if test_code::is_assertion(self.root.unit, node) => {
                self.text("{ }");
                Ok(())
            }
            Kind::Assign | Kind::Update if !self.takes_parameters() && self.assigns_outer_field(node) => {
                Err(CopyError::Unusable)
            }

            Kind::Throw | Kind::Resources => {
                self.out.push(Chunk::Throws);
                self.verbatim(node)
            }
            _ => self.verbatim(node),
        }
    }

    /// Copies the text between the children, and each child by its own rule.
    pub fn verbatim(&mut self, node: Node<'k>) -> Copied {
        let mut from = node.bytes().start;
        for child in node.children() {
            self.gap(node, from..child.bytes().start);
            self.node(child)?;
            from = child.bytes().end;
        }
        self.gap(node, from..node.bytes().end);
        Ok(())
    }

    /// Copies the text between two nodes. White space becomes one space, but line breaks inside an expression stay.
    pub fn gap(&mut self, parent: Node, bytes: std::ops::Range<u32>) {
        let source = parent.tree().code(bytes);
        let wraps =
            matches!(parent.kind(), Kind::Call | Kind::Arguments | Kind::Binary | Kind::ArrayInit | Kind::Ternary);
        let mut rest = source.as_str();
        while !rest.is_empty() {
            let (word, after) = rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
            rest = after.trim_start();
            self.text(word);
            match &after[..after.len() - rest.len()] {
                "" => {}
                space if wraps && space.contains('\n') && !rest.starts_with([')', '}']) => self.out.push(Chunk::Wrap),
                _ if word.ends_with('(') || rest.starts_with(')') => {}
                _ => self.text(" "),
            }
        }
    }

    /// Copies an argument list, with the `leading` variables passed before the arguments of the source.
    pub fn arguments(&mut self, list: Node<'k>, leading: &[Var<'k>]) -> Copied {
        self.text("(");
        let mut from = list.bytes().start;
        for (position, var) in leading.iter().enumerate() {
            self.text(if position > 0 { ", " } else { "" });
            self.out.push(Chunk::Var(*var));
        }
        for (position, argument) in list.children().enumerate() {
            let is_wrapped = list.tree().code(from..argument.bytes().start).contains('\n');
            let is_first = position + leading.len() == 0;
            self.text(match (is_first, is_wrapped) {
                (true, _) => "",
                (false, true) => ",",
                (false, false) => ", ",
            });
            self.out.extend(is_wrapped.then_some(Chunk::Wrap));
            self.operand(argument)?;
            from = argument.bytes().end;
        }
        self.text(")");
        Ok(())
    }

    /// Copies an argument or receiver. If that fails, a parameter of the block stands in for it.
    pub fn operand(&mut self, node: Node<'k>) -> Copied {
        let mark = self.out.len();
        let copied = self.node(node);
        let may_be_open =
            copied == Err(CopyError::Unusable) && self.takes_parameters() && self.root.unit.facts.class(node).is_none();
        if may_be_open && let Some(ty) = self.copier.input_type(self.root.unit.facts.ty(node)) {
            self.out.truncate(mark);
            let name = self.parameter_name(node).unwrap_or_else(|| name_for(&ty));
            self.out.push(Chunk::Hole(ty, name));
            return Ok(());
        }
        copied
    }

    fn takes_parameters(&self) -> bool {
        self.mode == Mode::Body && self.inner.is_empty() && self.lambdas == 0
    }

    /// The value of a literal, or of a named constant that the copy could not name.
    pub fn constant(&self, node: Node<'k>) -> Option<Literal> {
        let named = || {
            let field = self.root.unit.facts.field(node).filter(|field| field.info().flags.is_static())?;
            let is_out_of_reach =
                self.copier.variable(self.root.at(node)).is_some() && !self.is_inner(&field.class.name);
            let value = field.info().constant.clone().filter(|_| is_out_of_reach && node.role() != Role::Name)?;
            (value.ty().as_ref() == Some(&field.info().ty)).then_some(value)
        };
        node.literal().or_else(named).filter(|literal| quote(literal).is_some())
    }

    /// The value of a `byte[]` that is written out, if a parameter could stand in for it.
    fn bytes(&self, node: Node<'k>) -> Option<Literal> {
        let elements = if node.is(Kind::NewArray) { node.child_of(Kind::ArrayInit)? } else { node };
        crate::seeds::bytes(self.root.unit, elements).filter(|_| self.takes_parameters())
    }

    pub fn literal(&mut self, literal: Literal, name: Option<String>) -> Copied {
        let source = quote(&literal).ok_or(CopyError::Unusable)?;
        let letters = source.to_uppercase().replace(|c: char| !c.is_ascii_alphabetic(), "");
        let is_charset = matches!(&*letters, "UTF" | "UTFBE" | "UTFLE" | "ISO" | "USASCII");
        match name.filter(|_| self.takes_parameters() && !is_charset) {
            Some(name) => self.out.push(Chunk::Literal(literal, name)),
            // Put a negative constant in parentheses after a minus, or `a - LIMIT` would become `a --1`.
            None if source.starts_with('-')
                && matches!(self.out.last(), Some(Chunk::Text(before)) if before.ends_with('-')) =>
            {
                self.text(&format!("({source})"))
            }
            None => self.text(&source),
        }
        Ok(())
    }

    /// The name of the block parameter that could replace a literal argument or receiver. `None` for any other literal,
    /// since Java may need a constant there, as in a `case` label.
    fn lifted_name(&self, node: Node<'k>) -> Option<String> {
        let is_operand = node.role() == Role::Object || node.parent()?.is(Kind::Arguments);
        let own = || self.root.unit.facts.field(node).map(|field| variable_name(&field.info().name));
        let by_type = || self.root.unit.facts.ty(node).map(name_for);
        if is_operand { self.parameter_name(node).or_else(own).or_else(by_type) } else { None }
    }

    /// The name of the called method's parameter that receives this argument, if it is known.
    fn parameter_name(&self, argument: Node<'k>) -> Option<String> {
        let list = argument.parent().filter(|list| list.is(Kind::Arguments))?;
        let method = self.root.unit.facts.method(list.parent()?)?;
        let position =
            list.children().position(|other| other == argument)?.min(method.written_params().len().checked_sub(1)?);
        let from_source =
            || Some(self.copier.library.member(&method.member())?.node.parameter_names().nth(position)?.text());
        let from_setter = || method.info().name.strip_prefix("set").filter(|property| !property.is_empty());
        method.written_params()[position].name.as_deref().or_else(from_source).or_else(from_setter).map(variable_name)
    }

    pub fn braces(&mut self, node: Node<'k>) -> Copied {
        self.text("{");
        self.out.push(Chunk::Indent);
        self.lines(node.children())?;
        self.out.extend([Chunk::Dedent, Chunk::Line, text("}")]);
        Ok(())
    }

    pub fn lines(&mut self, nodes: impl Iterator<Item = Node<'k>>) -> Copied {
        let unit = self.root.unit;
        for node in nodes.filter(|node| !test_code::is_assertion(unit, *node)) {
            self.out.push(Chunk::Line);
            self.node(node)?;
        }
        Ok(())
    }

    fn switch_group(&mut self, group: Node<'k>) -> Copied {
        for (position, label) in group.children_of(Kind::SwitchLabel).enumerate() {
            self.out.extend((position > 0).then_some(Chunk::Line));
            self.node(label)?;
            self.text(":");
        }
        self.out.push(Chunk::Indent);
        self.lines(group.children().filter(|child| !child.is(Kind::SwitchLabel)))?;
        self.out.push(Chunk::Dedent);
        Ok(())
    }

    /// Whether a jump aims at something outside the code that is being copied.
    fn leaves_root(&self, jump: Node<'k>) -> bool {
        let mut inside = jump.ancestors().take_while(|outer| self.root.node.contains(outer.id));
        !inside.any(|outer| match outer.kind() {
            Kind::Lambda | Kind::Method | Kind::Constructor => true,
            Kind::Labeled => !jump.is(Kind::Return) && jump.first().map(Node::text) == outer.first().map(Node::text),
            Kind::While | Kind::Do | Kind::For | Kind::ForEach => !jump.is(Kind::Return) && jump.first().is_none(),
            Kind::Switch => jump.is(Kind::Break) && jump.first().is_none(),
            _ => false,
        })
    }

    fn assigns_outer_field(&self, assignment: Node<'k>) -> bool {
        let field = assignment.first().and_then(|target| self.copier.variable(self.root.at(target))?.member());
        field.is_some_and(|field| !self.is_inner(&field.owner))
    }

    pub fn ty(&mut self, ty: &Type) -> Copied {
        match ty {
            Type::Class(class, arguments) => {
                self.class(class)?;
                for (position, argument) in arguments.iter().enumerate() {
                    self.text(if position == 0 { "<" } else { ", " });
                    self.ty(argument)?;
                }
                self.text(if arguments.is_empty() { "" } else { ">" });
            }
            Type::Array(element) => {
                self.ty(element)?;
                self.text("[]");
            }
            Type::Extends(bound) | Type::Super(bound) => {
                self.text(if matches!(ty, Type::Extends(_)) { "? extends " } else { "? super " });
                self.ty(bound)?;
            }
            Type::Variable(_) => return Err(CopyError::Unusable),
            Type::Void | Type::Primitive(_) | Type::Wildcard => self.text(&ty.to_string()),
        }
        Ok(())
    }

    /// Appends text. Chunks are never merged, so that a failed operand can be undone by truncating the list.
    pub fn text(&mut self, words: &str) {
        self.out.extend((!words.is_empty()).then(|| text(words)));
    }
}
