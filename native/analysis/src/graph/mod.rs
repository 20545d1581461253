//! The code property graph. A [`Unit`] holds a file's syntax with its names and calls resolved; a [`MethodGraph`]
//! lays control flow and def-use edges over one method of it.

mod def_use;
mod flow;
mod paths;

use mockless_index::ClassIndex;
use mockless_java::syntax::{Node, NodeId, Tree};
use mockless_model::{ClassName, Member, Origin};
use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use crate::resolve::Facts;
pub use paths::{MethodPaths, Path};

/// The most steps in one method's graph. The JVM's own limit of 64 KB of code is of the same order.
pub const MAX_STEPS: usize = 50_000;

/// One analysed source file.
pub struct Unit {
    /// The file's path relative to the project, or `name-sources.jar!/path/File.java` for a dependency.
    pub path: String,
    pub origin: Origin,
    pub tree: Tree,
    pub facts: Facts,
    /// The byte ranges that a person wrote, as opposed to the tests that we generated.
    pub(crate) hand_written: Vec<std::ops::Range<usize>>,
}

pub struct MethodGraph {
    pub graph: DiGraph<Step, Edge>,
    pub entry: NodeIndex,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Entry,
    /// The normal end of the method or of a lambda.
    Exit,
    /// An exception leaves the method.
    Raise,
    /// A point where paths meet. It runs no code.
    Join,
    /// A call or a `new`, after its arguments.
    Call(NodeId),
    /// A variable gets a value. The node is its name in a declaration, or the target of an assignment.
    Define(NodeId),
    /// A local variable is read.
    Use(NodeId),
    /// A condition, a switch's selector, or the header of a for-each loop.
    Branch(NodeId),
    /// A `return` or `throw`.
    Leave(NodeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Next,
    True,
    False,
    /// Leads to a switch label or a catch clause.
    Case(NodeId),
    NoCase,
    /// Leads from a call that throws to the handlers around it.
    Exception,
    /// Leads from where a lambda is made to its body, which may run later or never.
    Lambda,
    /// Links a definition to a read that it reaches. This is data flow, not control flow.
    Reaches,
}

impl Unit {
    pub fn new(path: String, origin: Origin, tree: Tree, index: &ClassIndex) -> Unit {
        let hand_written = std::iter::once(0..tree.text().len()).collect();
        Unit { path, origin, facts: Facts::of(&tree, index), tree, hand_written }
    }

    /// Analyses an uncompiled test. Its own classes hide any of the same names in the index.
    pub fn draft(tree: Tree, index: &ClassIndex) -> Unit {
        let facts = Facts::resolve(&tree, index, false);
        Unit { path: String::new(), origin: Origin::Test, facts, tree, hand_written: Vec::new() }
    }

    pub fn class(&self, name: &ClassName) -> Option<Node<'_>> {
        self.facts.classes.get(name).map(|&id| self.tree.node(id))
    }

    /// A method's declaration or a field's declarator.
    pub fn member(&self, member: &Member) -> Option<Node<'_>> {
        self.facts.members.get(member).map(|&id| self.tree.node(id))
    }

    /// The methods and constructors that parsed, those of nested and anonymous classes included.
    pub fn methods(&self) -> impl Iterator<Item = Node<'_>> {
        self.tree.root().subtree().filter(|node| node.kind().is_callable() && !node.is_broken())
    }

    pub(crate) fn is_in_package(&self, package: &str) -> bool {
        self.facts.classes.keys().any(|class| class.package() == package)
    }

    /// The place of a node, as `path/File.java:line`.
    pub fn place(&self, node: Node) -> String {
        format!("{}:{}", self.path, node.line())
    }
}

impl MethodGraph {
    /// Builds the graph. `None` for a method with no body, with a syntax error, or with more than [`MAX_STEPS`].
    pub fn of(unit: &Unit, method: Node) -> Option<MethodGraph> {
        let mut graph = flow::build(&unit.facts, method)?;
        def_use::connect(unit, &mut graph)?;
        Some(graph)
    }

    /// The steps that control can pass to, in source order.
    pub fn successors(&self, step: NodeIndex) -> Vec<(Edge, NodeIndex)> {
        let edges = self.graph.edges(step).filter(|edge| *edge.weight() != Edge::Reaches);
        let mut successors: Vec<_> = edges.map(|edge| (*edge.weight(), edge.target())).collect();
        successors.reverse();
        successors
    }

    /// The definitions that reach the read of a local variable.
    pub fn definitions(&self, read: NodeId) -> Vec<NodeId> {
        let uses = self.graph.node_indices().filter(|&step| self.graph[step] == Step::Use(read));
        let edges = uses.flat_map(|step| self.graph.edges_directed(step, Direction::Incoming));
        let mut definitions: Vec<NodeId> = edges
            .filter_map(|edge| match (edge.weight(), self.graph[edge.source()]) {
                (Edge::Reaches, Step::Define(node)) => Some(node),
                _ => None,
            })
            .collect();
        definitions.sort_unstable();
        definitions.dedup();
        definitions
    }
}
