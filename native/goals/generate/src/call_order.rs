//! The typestate graph of a class, for the report.

use std::collections::BTreeMap;

use mockless_analysis::Protocol;
use mockless_model::ClassName;
use mockless_module::Module;
use mockless_project::Feature;
use mockless_results::generation::{CallOrder, Edge, EdgeKind};

/// The most methods in the graph, since more cannot be read in one picture. `inspect` draws them all.
const MOST_METHODS: usize = 10;
/// The search sees nearly every pair of calls, so only the likeliest few that follow each call are drawn.
const MOST_SEEN_AFTER_A_CALL: usize = 3;

pub(crate) fn of(module: &Module, class: &ClassName) -> Option<CallOrder> {
    if !module.settings.search.uses(Feature::Protocols) {
        return None;
    }
    let graph = graph(&module.knowledge.protocol(class));
    if graph.edges.is_empty() { None } else { Some(graph) }
}

/// Builds the graph from the methods that have the most ordering rules, and then from those that are called most.
fn graph(protocol: &Protocol) -> CallOrder {
    let mut edges = edges(protocol);
    let mut weights: BTreeMap<String, (usize, usize)> = BTreeMap::new();
    for edge in &edges {
        for method in edge.from.iter().chain([&edge.to]) {
            let (rules, calls) = weights.entry(method.clone()).or_default();
            *(if edge.kind == EdgeKind::Seen { calls } else { rules }) += 1;
        }
    }
    let mut ranked: Vec<&String> = weights.keys().collect();
    ranked.sort_by_key(|method| std::cmp::Reverse(weights[*method]));
    let left_out = ranked.split_off(ranked.len().min(MOST_METHODS));
    edges.retain(|edge| edge.from.iter().chain([&edge.to]).all(|method| ranked.contains(&method)));
    CallOrder { edges, methods_left_out: left_out.len() }
}

fn edges(protocol: &Protocol) -> Vec<Edge> {
    let mut edges = Vec::new();
    let openers: Vec<_> = protocol.methods().filter_map(|it| protocol.required_before(it).into_iter().next()).collect();
    // A method that only reads leaves the state where it was, so no edge starts there.
    let states = protocol.methods().filter(|method| !protocol.is_read_only(method));
    for last in std::iter::once(None).chain(states.map(|method| Some(&**method))) {
        let edge = |to: &str, kind, probability: f64| Edge {
            from: last.map(str::to_owned),
            to: to.to_owned(),
            kind,
            probability: (probability * 100.0).round() / 100.0,
        };
        let mut seen = 0;
        for (next, probability) in protocol.successors(last) {
            if protocol.required_before(&next).first().is_some_and(|first| Some(&**first) == last) {
                edges.push(edge(&next, EdgeKind::Required, probability));
            } else if protocol.count(last, &next) > 0 && seen < MOST_SEEN_AFTER_A_CALL {
                seen += 1;
                edges.push(edge(&next, EdgeKind::Seen, probability));
            } else if last.is_none() && openers.contains(&next) {
                edges.push(edge(&next, EdgeKind::Allowed, probability));
            }
        }
        let blocked = protocol.methods().filter(|next| protocol.is_blocked(last, next));
        edges.extend(blocked.map(|next| edge(next, EdgeKind::Blocked, 0.0)));
    }
    edges
}

#[cfg(test)]
mod tests {
    use mockless_analysis::{Knowledge, Sources};
    use mockless_index::fixtures::Fixture;

    use super::*;

    fn graph_of(members: &str) -> CallOrder {
        let fixture = Fixture::compile(&[&format!("public class Pen {{ {members} }}")]);
        let sources = Sources { main_roots: vec![fixture.source_root.clone()], ..Sources::default() };
        graph(&Knowledge::new(fixture.index.clone(), sources).protocol(&ClassName::new("Pen")))
    }

    #[test]
    fn a_guard_gives_a_blocked_and_a_required_edge_and_a_large_class_is_cut() {
        let guarded =
            |n| format!("public void write{n:02}() {{ if (name == null) throw new IllegalStateException(); }}");
        let writers: String = (0..MOST_METHODS + 1).map(guarded).collect();

        let graph = graph_of(&format!("private String name; public void name(String n) {{ name = n; }} {writers}"));

        let into_first = graph.edges.iter().filter(|edge| edge.to == "write00");
        let into_first: Vec<_> = into_first.map(|edge| (edge.from.as_deref(), edge.kind)).collect();
        assert_eq!(into_first, [(None, EdgeKind::Blocked), (Some("name"), EdgeKind::Required)]);
        assert_eq!(graph.methods_left_out, 2);
    }
}
