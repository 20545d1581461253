//! Links each definition of a local variable to the reads that it reaches.

use std::collections::BTreeMap;

use mockless_java::syntax::NodeId;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::{Edge, MAX_STEPS, MethodGraph, Step, Unit};

/// Adds the edges from definitions to reads. `None` if the method is so tangled that this would take too long.
pub(super) fn connect(unit: &Unit, method: &mut MethodGraph) -> Option<()> {
    let graph = &mut method.graph;
    let variable = |node: NodeId| unit.facts.local(unit.tree.node(node));
    let mut variables: BTreeMap<NodeId, (Vec<NodeIndex>, Vec<NodeIndex>)> = BTreeMap::new();
    for step in graph.node_indices() {
        let (Step::Define(node) | Step::Use(node)) = graph[step] else { continue };
        if let Some(declaration) = variable(node) {
            let (definitions, uses) = variables.entry(declaration).or_default();
            (if graph[step] == Step::Use(node) { uses } else { definitions }).push(step);
        }
    }

    let mut reaching = Vec::new();
    let mut work_left = 100 * MAX_STEPS;
    let mut visited_from = vec![NodeIndex::end(); graph.node_count()];
    for (declaration, (definitions, uses)) in variables {
        // Java's definite assignment makes a lone definition reach every read.
        if let [only] = definitions[..] {
            reaching.extend(uses.into_iter().map(|read| (only, read)));
            continue;
        }
        for definition in definitions {
            let mut pending = vec![definition];
            while let Some(step) = pending.pop() {
                for next in graph.edges(step).map(|edge| edge.target()) {
                    work_left = work_left.checked_sub(1)?;
                    if std::mem::replace(&mut visited_from[next.index()], definition) == definition {
                        continue;
                    }
                    match graph[next] {
                        Step::Define(node) if variable(node) == Some(declaration) => continue,
                        Step::Use(node) if variable(node) == Some(declaration) => reaching.push((definition, next)),
                        _ => {}
                    }
                    pending.push(next);
                }
            }
        }
    }
    for (definition, read) in reaching {
        graph.add_edge(definition, read, Edge::Reaches);
    }
    Some(())
}
