//! Counts consecutive calls on one receiver, along the control flow of the code that uses a class.

use std::collections::BTreeSet;

use mockless_java::syntax::{Kind, Node, NodeId, Role};
use mockless_model::{ClassName, Member, Origin};
use petgraph::graph::NodeIndex;

use super::Protocol;
use crate::graph::{Edge, MethodGraph, Step, Unit};
use crate::library::Library;
use crate::test_code;

const MAX_FILES: usize = 30;
const MAX_SUPERTYPES: usize = 3;
const FILES_FOR_A_SUPERTYPE: usize = 10;
/// The most steps of control flow that are searched for the next call.
const MAX_DISTANCE: usize = 2000;

#[derive(PartialEq)]
enum Receiver {
    Local(NodeId),
    Field(Member),
    /// The result of a `new` on which a method is called at once, as in `new Cart().add(x)`.
    Fresh(NodeId),
}

struct Usage<'k> {
    library: &'k Library,
    class: &'k ClassName,
    unit: &'k Unit,
    /// Whether `class` is only a supertype of the class whose protocol is learned. The objects may then be of other
    /// subclasses, so a pair of calls is counted, but does not prove that it works or fails.
    is_supertype: bool,
}

pub(super) fn learn(library: &Library, class: &ClassName, protocol: &mut Protocol) {
    for unit in library.units(library.users(class).into_iter().chain([class.clone()])).take(MAX_FILES) {
        Usage { library, class, unit, is_supertype: false }.learn_file(protocol);
    }
    let mut supertypes = library.index.supertypes(class);
    supertypes.retain(|name| library.index.class(name).is_some_and(|info| info.origin != Origin::Jdk));
    for class in supertypes.iter().take(MAX_SUPERTYPES) {
        let mut callers = library.users(class);
        callers.retain(|user| !library.index.is_subclass(user, class));
        for unit in library.units(callers).take(FILES_FOR_A_SUPERTYPE) {
            Usage { library, class, unit, is_supertype: true }.learn_file(protocol);
        }
    }
}

impl Usage<'_> {
    fn learn_file(&self, protocol: &mut Protocol) {
        let unit = self.unit;
        for method in test_code::hand_written(unit).filter(|member| member.kind().is_callable()) {
            let is_trusted =
                unit.origin != Origin::Test || test_code::is_passing(unit, method, &self.library.sources.failing_tests);
            if is_trusted
                && method.subtree().any(|node| self.receiver_of(node).is_some())
                && let Some(flow) = MethodGraph::of(unit, method)
            {
                self.learn(&flow, unit.origin == Origin::Test && test_code::is_test(method), protocol);
            }
        }
    }

    fn learn(&self, flow: &MethodGraph, is_test: bool, protocol: &mut Protocol) {
        for step in flow.graph.node_indices() {
            let Some((receiver, last)) = self.state_at(flow.graph[step], protocol) else { continue };
            for (next, is_sure) in self.next_calls(flow, step, &receiver, protocol) {
                let calls: Vec<&str> = last.into_iter().chain([next.name()]).collect();
                match test_code::expected_exception(self.unit, next) {
                    None => protocol.observe(last.is_none(), &calls, is_test && is_sure),
                    Some("IllegalStateException") if is_sure && is_last_call(next) => {
                        protocol.block_last(last.is_none(), &calls)
                    }
                    Some(_) => {}
                }
            }
        }
    }

    /// The object whose state a step sets, and the method that it calls. The method is `None` for a new object.
    fn state_at(&self, step: Step, protocol: &Protocol) -> Option<(Receiver, Option<&str>)> {
        match step {
            Step::Define(target) => {
                let target = self.unit.tree.node(target);
                let value = target.parent()?.children().last().filter(|value| self.is_creation(*value))?;
                Some((self.variable(target).filter(|_| value != target)?, None))
            }
            Step::Call(call) => match self.unit.tree.node(call) {
                creation if self.is_creation(creation) => Some((Receiver::Fresh(call), None)),
                call => {
                    let has_state = protocol.methods.get(call.name()).is_some_and(|method| !method.is_read_only);
                    let returns = || test_code::expected_exception(self.unit, call).is_none() || !is_last_call(call);
                    Some((self.receiver_of(call).filter(|_| has_state && returns())?, Some(call.name())))
                }
            },
            _ => None,
        }
    }

    /// The calls that can come next on a receiver, looking past read-only ones. Each comes with whether it is sure to
    /// be next, which it is if no branch comes first and the object is not handed to other code.
    fn next_calls(
        &self,
        flow: &MethodGraph,
        from: NodeIndex,
        receiver: &Receiver,
        protocol: &Protocol,
    ) -> Vec<(Node<'_>, bool)> {
        let mut found = Vec::new();
        let mut seen = BTreeSet::new();
        let mut pending = vec![(from, !self.is_supertype)];
        while let Some((step, was_sure)) = pending.pop() {
            for (edge, next) in flow.successors(step) {
                if edge == Edge::Exception || seen.len() > MAX_DISTANCE || !seen.insert(next) {
                    continue;
                }
                let mut is_sure = was_sure && matches!(edge, Edge::Next | Edge::Lambda);
                match flow.graph[next] {
                    Step::Define(target) if self.variable(self.unit.tree.node(target)).as_ref() == Some(receiver) => {
                        continue;
                    }
                    Step::Call(call) => {
                        let call = self.unit.tree.node(call);
                        if self.receiver_of(call).as_ref() == Some(receiver) {
                            found.push((call, is_sure));
                            if !protocol.is_read_only(call.name()) {
                                continue;
                            }
                        }
                        is_sure &= !call.arguments().any(|argument| self.variable(argument).as_ref() == Some(receiver));
                        is_sure &= !matches!(receiver, Receiver::Field(_))
                            || call.child(Role::Object).is_some()
                            || test_code::is_assertion(self.unit, call);
                    }
                    _ => {}
                }
                pending.push((next, is_sure));
            }
        }
        found
    }

    /// The object that a call is made on. A chain of calls that each return the class is taken to stay on one object.
    fn receiver_of(&self, call: Node) -> Option<Receiver> {
        let mut object = call.child(Role::Object).filter(|_| call.is(Kind::Call))?.without_parens();
        while object.is(Kind::Call) && self.is_instance(object) {
            object = object.child(Role::Object)?.without_parens();
        }
        let fresh = || self.is_creation(object).then_some(Receiver::Fresh(object.id));
        if self.is_instance(object) { self.variable(object).or_else(fresh) } else { None }
    }

    fn variable(&self, node: Node) -> Option<Receiver> {
        let facts = &self.unit.facts;
        if let Some(local) = facts.local(node) {
            return Some(Receiver::Local(local));
        }
        let is_own = node.child(Role::Object).is_none_or(|object| object.is(Kind::This));
        if is_own { Some(Receiver::Field(facts.field(node)?.member())) } else { None }
    }

    fn is_creation(&self, node: Node) -> bool {
        node.is(Kind::New) && self.unit.facts.ty(node).and_then(|ty| ty.class_name()) == Some(self.class)
    }

    fn is_instance(&self, node: Node) -> bool {
        let class = self.unit.facts.ty(node).and_then(|ty| ty.class_name());
        class.is_some_and(|class| {
            class == self.class || (!self.is_supertype && self.library.index.is_subclass(class, self.class))
        })
    }
}

/// Whether a call ends the lambda or block that it is in, a closing `fail()` aside.
fn is_last_call(call: Node) -> bool {
    let Some(statement) = call.parent().filter(|parent| !parent.is(Kind::Lambda)) else { return true };
    let mut later = statement.parent().into_iter().flat_map(Node::children).filter(|other| other.id > statement.id);
    statement.is(Kind::ExprStmt) && later.all(|other| other.first().is_some_and(|call| call.name() == "fail"))
}
