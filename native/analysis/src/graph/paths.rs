//! Chooses paths through a method that together take each of its branches.

use std::collections::{BTreeSet, VecDeque};

use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::Member;
use petgraph::graph::NodeIndex;

use super::{Edge, MethodGraph, Step, Unit};

const MAX_PATHS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MethodPaths {
    pub member: Member,
    pub line: u32,
    /// The chosen paths. There are none if the method could not be analysed.
    pub paths: Vec<Path>,
    /// Whether some branches were left out to keep the list short.
    pub is_cut_short: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    /// Each decision with its line: `(12, "amount > 0 is false")`.
    pub decisions: Vec<(u32, String)>,
    /// The `return` or `throw` statement that ends the path, or `end` if it runs off the end of the method.
    pub outcome: String,
    /// The source lines that the path runs through, in that order.
    pub lines: Vec<u32>,
}

type Hop = (NodeIndex, Edge, NodeIndex);

impl MethodPaths {
    pub(crate) fn of(unit: &Unit, method: Node, member: Member) -> MethodPaths {
        let line = method.child(Role::Name).unwrap_or(method).line();
        let mut found = MethodPaths { member, line, paths: Vec::new(), is_cut_short: false };
        let Some(flow) = MethodGraph::of(unit, method) else { return found };
        let is_end = |hop: &Hop| matches!(flow.graph[hop.2], Step::Exit | Step::Raise);
        let mut taken = BTreeSet::new();
        let key = |hop: &Hop| (hop.0, hop.2, hop.1 == Edge::True);
        loop {
            let is_new = |hop: &Hop| is_decision(hop.1) && !taken.contains(&key(hop));
            let mut hops = match shortest(&flow, flow.entry, is_new) {
                Some(hops) => hops,
                None if found.paths.is_empty() => Vec::new(),
                None => return found,
            };
            if found.paths.len() == MAX_PATHS {
                found.is_cut_short = true;
                return found;
            }
            if !hops.last().is_some_and(is_end) {
                hops.extend(shortest(&flow, hops.last().map_or(flow.entry, |hop| hop.2), is_end).unwrap_or_default());
            }
            taken.extend(hops.iter().map(key));
            found.paths.push(describe(unit, &flow, &hops));
        }
    }
}

fn is_decision(edge: Edge) -> bool {
    matches!(edge, Edge::True | Edge::False | Edge::Case(_) | Edge::NoCase)
}

/// The shortest path that ends in a wanted edge. It assumes that calls throw only if there is no other way.
fn shortest(flow: &MethodGraph, from: NodeIndex, is_wanted: impl Fn(&Hop) -> bool) -> Option<Vec<Hop>> {
    [false, true].into_iter().find_map(|may_fail| {
        let mut reached_by: Vec<Option<Hop>> = vec![None; flow.graph.node_count()];
        let mut pending = VecDeque::from([from]);
        while let Some(step) = pending.pop_front() {
            for (edge, next) in flow.successors(step) {
                let hop = (step, edge, next);
                if edge == Edge::Lambda || (edge == Edge::Exception && !may_fail) {
                    continue;
                }
                if is_wanted(&hop) {
                    let mut hops: Vec<Hop> =
                        std::iter::successors(Some(hop), |hop| reached_by[hop.0.index()]).collect();
                    hops.reverse();
                    return Some(hops);
                }
                if next != from && reached_by[next.index()].is_none() {
                    reached_by[next.index()] = Some(hop);
                    pending.push_back(next);
                }
            }
        }
        None
    })
}

fn describe(unit: &Unit, flow: &MethodGraph, hops: &[Hop]) -> Path {
    let mut path = Path { decisions: Vec::new(), outcome: "end".to_owned(), lines: Vec::new() };
    let part = |node: Node, role| node.child(role).map_or_else(String::new, |part| part.without_parens().one_line());
    for &(from, edge, _) in hops {
        if let Step::Call(id) | Step::Define(id) | Step::Use(id) | Step::Branch(id) | Step::Leave(id) = flow.graph[from]
        {
            let node = unit.tree.node(id);
            // Use the line of the method's name, as javac does. A chain of calls starts on an earlier line.
            path.lines.push(node.child(Role::Name).filter(|_| node.is(Kind::Call)).unwrap_or(node).line());
        }
        match (flow.graph[from], edge) {
            (Step::Leave(statement), _) => {
                path.outcome = unit.tree.node(statement).one_line().trim_end_matches(';').to_owned();
            }
            (_, Edge::Case(label)) => {
                let label = unit.tree.node(label);
                let text = match label.first().and_then(|parameter| parameter.child_of(Kind::CatchType)) {
                    Some(caught) => {
                        "end".clone_into(&mut path.outcome);
                        format!("catch {}", caught.one_line())
                    }
                    None => label.one_line(),
                };
                path.decisions.push((label.line(), text));
            }
            (Step::Branch(condition), _) => {
                let condition = unit.tree.node(condition);
                let text = match (condition.kind(), edge) {
                    (_, Edge::NoCase) => format!("no case matches {}", part(condition, Role::Condition)),
                    (Kind::ForEach, Edge::True) => format!("{} has more", part(condition, Role::Value)),
                    (Kind::ForEach, _) => format!("{} has no more", part(condition, Role::Value)),
                    _ => format!("{} is {}", condition.one_line(), edge == Edge::True),
                };
                path.decisions.push((condition.line(), text));
            }
            _ => {}
        }
    }
    path.lines.dedup();
    path
}
