//! Finds the expressions in a file that give an object of a wanted class.

use std::collections::BTreeMap;

use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Origin, Type};
use once_cell::unsync::OnceCell;

use super::Wanted;
use super::draft::{FoundIn, Var};
use crate::graph::{MethodGraph, Unit};
use crate::library::{FileNode, Library};
use crate::test_code;

const MAX_SITES_FOR_TARGET: usize = 120;
const MAX_SITES_FOR_DEPENDENCY: usize = 20;

pub(super) struct Site<'k> {
    /// The expression that gives the object. The name in a field's declaration stands for that field's value once the
    /// test's set-up has run.
    pub value: FileNode<'k>,
    pub wanted: usize,
    pub found_in: FoundIn,
}

struct Finder<'f, 'k> {
    library: &'k Library,
    unit: &'k Unit,
    wanted: &'f [Wanted],
    member: Node<'k>,
    flow: OnceCell<Option<MethodGraph>>,
}

pub(super) fn find<'k>(library: &'k Library, unit: &'k Unit, wanted: &[Wanted]) -> Vec<Site<'k>> {
    let mut counts = vec![0; wanted.len()];
    let mut sites = Vec::new();
    for member in test_code::hand_written(unit) {
        let finder = Finder { library, unit, wanted, member, flow: OnceCell::new() };
        for (node, wanted) in finder.values() {
            counts[wanted] += 1;
            if counts[wanted] <= if wanted == 0 { MAX_SITES_FOR_TARGET } else { MAX_SITES_FOR_DEPENDENCY } {
                let value = FileNode { unit, node };
                sites.push(Site { value, wanted, found_in: found_in(library, value.at(member)) });
            }
        }
    }
    sites
}

pub(super) fn found_in(library: &Library, member: FileNode) -> FoundIn {
    match member.unit.origin {
        Origin::Test if test_code::is_passing(member.unit, member.node, &library.sources.failing_tests) => {
            FoundIn::PassingTest
        }
        Origin::Test => FoundIn::FailingTest,
        Origin::Project => FoundIn::Production,
        Origin::Dependency | Origin::Jdk => FoundIn::Dependency,
    }
}

impl<'k> Finder<'_, 'k> {
    fn values(&self) -> Vec<(Node<'k>, usize)> {
        let mut values = Vec::new();
        let mut reads: BTreeMap<(Var, usize), Vec<Node>> = BTreeMap::new();
        for node in self.member.subtree() {
            let is_value = matches!(node.kind(), Kind::Name | Kind::FieldAccess | Kind::Call | Kind::New | Kind::Cast);
            if !is_value {
                continue;
            }
            let Some(wanted) = self.wanted_at(node) else { continue };
            if !self.is_reachable(node) {
                continue;
            }
            let facts = &self.unit.facts;
            let field = || facts.field(node).filter(|_| self.unit.origin == Origin::Test).map(Var::field);
            match Var::local(FileNode { unit: self.unit, node }).or_else(field) {
                Some(var) if node.role() == Role::Name && var.member().is_some() => values.push((node, wanted)),
                Some(_) if matches!(node.role(), Role::Name | Role::Left) => {}
                Some(var) => reads.entry((var, wanted)).or_default().push(node),
                None if matches!(node.kind(), Kind::Name | Kind::FieldAccess) => {}
                None => values.extend(self.is_finished(node, wanted).then_some((node, wanted))),
            }
        }
        // Slice a variable at its first read, and again where it is passed on, asserted or last used.
        for ((_, wanted), reads) in reads {
            let is_passed_on = |parent: Node| matches!(parent.kind(), Kind::Arguments | Kind::Return);
            let asserts = |outer: Node| outer.is(Kind::ExprStmt) && test_code::is_assertion(self.unit, outer);
            let is_ready = |read: &&Node| read.parent().is_some_and(is_passed_on) || read.ancestors().any(asserts);
            let ready = reads.iter().find(is_ready).or(reads.last()).filter(|ready| **ready != reads[0]);
            values.extend(std::iter::once(&reads[0]).chain(ready).map(|read| (*read, wanted)));
        }
        values
    }

    fn wanted_at(&self, node: Node<'k>) -> Option<usize> {
        let index = &self.library.index;
        let class = self.unit.facts.ty(node)?.class_name().filter(|_| self.unit.facts.class(node).is_none())?;
        if class.is("java/lang/String") {
            return None;
        }
        self.wanted.iter().position(|wanted| match wanted.is_jdk {
            true => self.is_passed_to_target(node, &wanted.class),
            false => {
                index.is_subclass(class, &wanted.class)
                    || (index.is_subclass(&wanted.class, class) && self.hides(node, wanted))
            }
        })
    }

    fn is_passed_to_target(&self, argument: Node, class: &ClassName) -> bool {
        let call = argument.parent().filter(|list| list.is(Kind::Arguments)).and_then(Node::parent);
        let Some((call, method)) = call.and_then(|call| Some((call, self.unit.facts.method(call)?))) else {
            return false;
        };
        let target = &self.wanted[0];
        let param = method.written_params().iter().zip(call.arguments()).find(|(_, other)| *other == argument);
        param.is_some_and(|(param, _)| param.ty.class_name() == Some(class))
            && (method.class.name == target.class || self.hides_directly(call, target))
    }

    /// Whether an expression of a supertype is known to hold the wanted class.
    fn hides(&self, node: Node<'k>, wanted: &Wanted) -> bool {
        if self.unit.facts.local(node).is_none() || node.role() == Role::Name {
            return self.hides_directly(node, wanted);
        }
        let Some(flow) = self.flow.get_or_init(|| MethodGraph::of(self.unit, self.member)) else { return false };
        let definitions = flow.definitions(node.id);
        let value = |&definition| {
            self.unit.tree.node(definition).parent()?.children().last().filter(|value| value.id != definition)
        };
        let is_wanted = |value: Node| {
            let class = self.unit.facts.ty(value).and_then(Type::class_name);
            class.is_some_and(|class| self.library.index.is_subclass(class, &wanted.class))
                || self.hides_directly(value, wanted)
        };
        !definitions.is_empty() && definitions.iter().all(|definition| value(definition).is_some_and(is_wanted))
    }

    fn hides_directly(&self, call: Node, wanted: &Wanted) -> bool {
        let Some(method) = self.unit.facts.method(call) else { return false };
        let qualifier = call.child(Role::Object).and_then(|object| self.unit.facts.ty(object)?.class_name());
        let receiver = qualifier.unwrap_or(&method.class.name);
        wanted.factories.iter().any(|factory| {
            !factory.is_ambiguous
                && factory.method.name == method.info().name
                && factory.method.descriptor == method.info().descriptor
                && self.library.index.is_subclass(receiver, &factory.receiver)
        })
    }

    /// Whether the node is neither in a local or anonymous class, nor in code that a test expects to throw.
    fn is_reachable(&self, node: Node) -> bool {
        !node.ancestors().take_while(|outer| *outer != self.member).any(|outer| outer.is(Kind::ClassBody))
            && test_code::expected_exception(self.unit, node).is_none()
    }

    /// Whether the object is complete here: not in the middle of a fluent chain, discarded, or under a cast.
    fn is_finished(&self, node: Node<'k>, wanted: usize) -> bool {
        let Some(parent) = node.ancestors().find(|outer| !outer.is(Kind::Parens)) else { return false };
        match parent.kind() {
            Kind::Call | Kind::Cast => self.wanted_at(parent) != Some(wanted),
            Kind::ExprStmt => node.is(Kind::New),
            _ => true,
        }
    }
}
