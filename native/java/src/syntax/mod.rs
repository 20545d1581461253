//! A Java file as a flat tree. Nodes lie in source order, so a subtree is a range and walking it needs no stack.

mod kind;
mod literal;
mod parse;

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

pub use kind::{Kind, Role};
pub use literal::{parse_number, quote, unescape};
pub(crate) use parse::comments_and_quotes;
pub use parse::{MAX_BYTES, MAX_DEPTH, Refusal};

/// A node's position in its tree.
pub type NodeId = u32;

#[derive(Clone, Debug)]
pub struct Tree {
    text: String,
    shape: Shape,
    line_starts: Vec<u32>,
}

/// A tree without its text. The cache of parsed files stores this.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shape {
    nodes: Vec<FlatNode>,
    comments: Vec<Range<u32>>,
    /// Where the parser gave up, as ascending byte offsets.
    errors: Vec<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct FlatNode {
    kind: Kind,
    role: Role,
    start: u32,
    end: u32,
    parent: NodeId,
    /// The first later node that is not a descendant of this one.
    after: NodeId,
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree,
    pub id: NodeId,
}

impl Tree {
    pub fn parse(text: String) -> Result<Tree, Refusal> {
        let shape = parse::shape_of(&text)?;
        Ok(Tree::assemble(text, shape))
    }

    pub fn assemble(text: String, shape: Shape) -> Tree {
        let breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        Tree { line_starts: std::iter::once(0).chain(breaks).collect(), text, shape }
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    /// The file's package, with dots. It is empty for the default package.
    pub fn package(&self) -> String {
        let name = self.root().child_of(Kind::Package).and_then(|it| it.children().last());
        name.map(Node::dotted).unwrap_or_default()
    }

    /// The top-level classes, interfaces, enums and records.
    pub fn classes(&self) -> impl Iterator<Item = Node<'_>> {
        self.root().children_of(Kind::ClassDecl)
    }

    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { tree: self, id }
    }

    pub fn node_count(&self) -> usize {
        self.shape.nodes.len()
    }

    pub fn line_count(&self) -> usize {
        self.line_starts.len()
    }

    /// The line of the first syntax error.
    pub fn first_error(&self) -> Option<u32> {
        self.shape.errors.first().map(|&at| self.line_at(at))
    }

    /// The comments that start in a range of bytes.
    pub fn comments(&self, within: Range<u32>) -> impl DoubleEndedIterator<Item = &str> {
        self.comment_ranges(within).iter().map(|range| self.slice(range.clone()))
    }

    /// The text of a range, with a space for each comment.
    pub fn code(&self, within: Range<u32>) -> String {
        let mut code = String::new();
        let mut from = within.start;
        for comment in self.comment_ranges(within.clone()) {
            code.push_str(self.slice(from..comment.start));
            code.push(' ');
            from = comment.end;
        }
        code + self.slice(from..within.end)
    }

    pub fn comment_ranges(&self, within: Range<u32>) -> &[Range<u32>] {
        let comments = &self.shape.comments;
        let rest = &comments[comments.partition_point(|comment| comment.start < within.start)..];
        &rest[..rest.partition_point(|comment| comment.start < within.end)]
    }

    fn slice(&self, range: Range<u32>) -> &str {
        self.text.get(range.start as usize..range.end as usize).unwrap_or("")
    }

    pub fn line_at(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }
}

impl<'t> Node<'t> {
    fn entry(self) -> &'t FlatNode {
        &self.tree.shape.nodes[self.id as usize]
    }

    pub fn tree(self) -> &'t Tree {
        self.tree
    }

    pub fn kind(self) -> Kind {
        self.entry().kind
    }

    pub fn is(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    /// What this node is to its parent.
    pub fn role(self) -> Role {
        self.entry().role
    }

    pub fn bytes(self) -> Range<u32> {
        self.entry().start..self.entry().end
    }

    /// Like [`Self::bytes`], for slicing the text.
    pub fn range(self) -> Range<usize> {
        self.entry().start as usize..self.entry().end as usize
    }

    pub fn text(self) -> &'t str {
        self.tree.slice(self.bytes())
    }

    /// The text on one line, without comments.
    pub fn one_line(self) -> String {
        self.tree.code(self.bytes()).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// A qualified name, without spaces or comments.
    pub fn dotted(self) -> String {
        self.one_line().replace(' ', "")
    }

    /// A written type without its package, outer classes and type arguments.
    pub fn simple_name(self) -> &'t str {
        let raw = self.text().split('<').next().unwrap_or_default();
        raw.rsplit('.').next().unwrap_or_default().trim()
    }

    /// The white space at the start of the line on which this node starts.
    pub fn margin(self) -> &'t str {
        let line = self.tree.text[..self.range().start].rsplit('\n').next().unwrap_or_default();
        &line[..line.len() - line.trim_start().len()]
    }

    pub fn line(self) -> u32 {
        self.tree.line_at(self.entry().start)
    }

    pub fn lines(self) -> RangeInclusive<u32> {
        self.line()..=self.tree.line_at(self.entry().end.saturating_sub(1).max(self.entry().start))
    }

    pub fn parent(self) -> Option<Node<'t>> {
        (self.id != 0).then(|| self.tree.node(self.entry().parent))
    }

    /// The nodes around this one, nearest first.
    pub fn ancestors(self) -> impl Iterator<Item = Node<'t>> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    pub fn children(self) -> impl Iterator<Item = Node<'t>> {
        let within = move |id: NodeId| (id < self.entry().after).then(|| self.tree.node(id));
        std::iter::successors(within(self.id + 1), move |child| within(child.entry().after))
    }

    /// This node and all below it, in source order.
    pub fn subtree(self) -> impl Iterator<Item = Node<'t>> {
        (self.id..self.entry().after).map(move |id| self.tree.node(id))
    }

    pub fn contains(self, id: NodeId) -> bool {
        (self.id..self.entry().after).contains(&id)
    }

    pub fn child(self, role: Role) -> Option<Node<'t>> {
        self.children().find(|child| child.role() == role)
    }

    pub fn children_of(self, kind: Kind) -> impl Iterator<Item = Node<'t>> {
        self.children().filter(move |child| child.is(kind))
    }

    pub fn child_of(self, kind: Kind) -> Option<Node<'t>> {
        self.children_of(kind).next()
    }

    pub fn first(self) -> Option<Node<'t>> {
        self.children().next()
    }

    /// The text of the child that names this declaration or call; empty if there is none.
    pub fn name(self) -> &'t str {
        self.child(Role::Name).map_or("", Node::text)
    }

    pub fn operator(self) -> &'t str {
        self.child(Role::Operator).map_or("", Node::text)
    }

    pub fn arguments(self) -> impl Iterator<Item = Node<'t>> {
        self.child(Role::Arguments).into_iter().flat_map(Node::children)
    }

    /// The nodes that name the parameters of a method, constructor or lambda.
    pub fn parameter_names(self) -> impl Iterator<Item = Node<'t>> {
        let list = self.child(Role::Parameters);
        let listed = list.into_iter().flat_map(Node::children).filter_map(|parameter| match parameter.kind() {
            Kind::Name => Some(parameter),
            Kind::Spread => parameter.child_of(Kind::Declarator)?.child(Role::Name),
            _ => parameter.child(Role::Name),
        });
        list.filter(|single| single.is(Kind::Name)).into_iter().chain(listed)
    }

    /// The member declarations of a class.
    pub fn members(self) -> impl Iterator<Item = Node<'t>> {
        self.child_of(Kind::ClassBody)
            .into_iter()
            .flat_map(Node::children)
            .flat_map(|member| if member.is(Kind::EnumMembers) { member.children().collect() } else { vec![member] })
    }

    /// The types that a class declaration extends and implements, the superclass first.
    pub fn supertypes(self) -> impl Iterator<Item = Node<'t>> {
        let clauses = self.children().filter(|child| child.is(Kind::Other) && !child.text().starts_with("permits"));
        let parts = clauses.flat_map(Node::children);
        parts.flat_map(|part| if part.kind().is_type() { vec![part] } else { part.children().collect() })
    }

    /// The keyword of a class declaration: `class`, `interface`, `enum` or `record`.
    pub fn keyword(self) -> String {
        let from = self.child_of(Kind::Modifiers).map_or(self.bytes().start, |list| list.bytes().end);
        let to = self.child(Role::Name).map_or(from, |name| name.bytes().start);
        self.tree.code(from..to.max(from)).trim().to_owned()
    }

    pub fn without_parens(self) -> Node<'t> {
        let inner = |node: &Node<'t>| node.first().filter(|_| node.is(Kind::Parens));
        std::iter::successors(Some(self), inner).last().unwrap_or(self)
    }

    /// The annotations of a declaration, each with its simple name.
    pub fn annotations(self) -> impl Iterator<Item = (&'t str, Node<'t>)> {
        let all = self.child_of(Kind::Modifiers).into_iter().flat_map(|list| list.children_of(Kind::Annotation));
        all.map(|annotation| (annotation.name().rsplit('.').next().unwrap_or(""), annotation))
    }

    pub fn is_annotated(self, names: &[&str]) -> bool {
        self.annotations().any(|(name, _)| names.contains(&name))
    }

    pub fn has_modifier(self, keyword: &str) -> bool {
        self.child_of(Kind::Modifiers).is_some_and(|list| list.children().any(|word| word.text() == keyword))
    }

    /// Whether a syntax error lies inside this node.
    pub fn is_broken(self) -> bool {
        let errors = &self.tree.shape.errors;
        let next = errors.partition_point(|&at| at < self.entry().start);
        errors.get(next).is_some_and(|&at| at <= self.entry().end)
    }

    /// The last Javadoc comment between the previous node and this one.
    pub fn javadoc(self) -> Option<&'t str> {
        let mut previous = self.tree.node(self.id.saturating_sub(1));
        let parent = self.entry().parent;
        while previous.id != parent && previous.entry().parent != parent {
            previous = self.tree.node(previous.entry().parent);
        }
        let from = if previous.id == parent { previous.entry().start } else { previous.entry().end };
        self.tree.comments(from..self.entry().start).rfind(|comment| comment.starts_with("/**"))
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.tree, other.tree)
    }
}

/// The `roots`, and then those of `members` that they mention, however indirectly.
pub fn with_members_needed<'t>(roots: &[Node<'t>], members: &[Node<'t>]) -> Vec<Node<'t>> {
    let (mut needed, mut next) = (roots.to_vec(), 0);
    while let Some(&user) = needed.get(next) {
        let is_use =
            |node: &Node| matches!(node.kind(), Kind::Name | Kind::TypeName) && Some(*node) != user.child(Role::Name);
        let used: Vec<&str> = user.subtree().filter(is_use).map(Node::text).collect();
        for &member in members {
            let mut declarations = member.children_of(Kind::Declarator).chain([member]);
            if !needed.contains(&member) && declarations.any(|it| used.contains(&it.name())) {
                needed.push(member);
            }
        }
        next += 1;
    }
    needed
}
