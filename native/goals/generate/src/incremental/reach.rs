//! For each of the module's classes, one hash of all the code and resources that it reaches. Classes in a cycle share a
//! hash, which is made from their own content and the hashes of what they use. So the cost is linear in the graph.

use std::collections::BTreeMap;
use std::fs;

use mockless_index::ClassIndex;
use mockless_model::{ClassName, Literal, Nesting, Origin};
use mockless_project::Settings;
use mockless_store::hash;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64;

use super::hand_written::HandWritten;

pub(super) struct Reach {
    by_class: BTreeMap<ClassName, u64>,
    /// For each simple name, the sum of the hashes of the classes with that name.
    by_name: BTreeMap<String, u64>,
}

/// The graph of which class mentions which. Each node holds the hash of its own content.
#[derive(Default)]
struct Graph {
    graph: DiGraph<u64, ()>,
    classes: BTreeMap<ClassName, NodeIndex>,
    /// For each interface or abstract class, a node that leads to all of its implementations. It is separate from the
    /// node of the type itself, or else every implementation would reach all the others.
    implementations: BTreeMap<ClassName, NodeIndex>,
    unread: Vec<ClassName>,
}

impl Reach {
    pub fn trace(settings: &Settings, index: &ClassIndex, tests: &HandWritten) -> Reach {
        let own = index.names(Origin::Project);
        let mut graph = Graph::default();
        graph.link_implementations(index, &own, tests);
        graph.link_mentions(index, &Resources::read(settings));
        let digests = graph.digests();
        let mut reach = Reach { by_class: BTreeMap::new(), by_name: BTreeMap::new() };
        for class in own {
            let nodes = [graph.classes.get(&class), graph.implementations.get(&class)];
            let digest = hash(nodes.map(|node| node.map(|node| digests[node.index()])));
            let sum = reach.by_name.entry(class.local().to_owned()).or_default();
            *sum = sum.wrapping_add(digest);
            reach.by_class.insert(class, digest);
        }
        reach
    }

    pub fn of(&self, class: &ClassName) -> Option<u64> {
        self.by_class.get(class).copied()
    }

    pub fn of_named(&self, simple_name: &str) -> Option<u64> {
        self.by_name.get(simple_name).copied()
    }

    pub fn of_all(&self) -> u64 {
        hash(&self.by_class)
    }
}

impl Graph {
    fn class(&mut self, name: &ClassName) -> NodeIndex {
        *self.classes.entry(name.clone()).or_insert_with(|| {
            self.unread.push(name.clone());
            self.graph.add_node(0)
        })
    }

    fn link_implementations(&mut self, index: &ClassIndex, own: &[ClassName], tests: &HandWritten) {
        for class in own {
            let node = self.class(class);
            for implementations in self.implemented_types(index, class) {
                self.graph.add_edge(implementations, node, ());
            }
        }
        for class in index.names(Origin::Test) {
            let Some(source) = tests.of_named(class.local().split('$').next().unwrap_or_default()) else { continue };
            if index.class(&class).is_some_and(|it| !matches!(it.nesting, Nesting::Local { .. })) {
                for implementations in self.implemented_types(index, &class) {
                    self.graph[implementations] = self.graph[implementations].wrapping_add(source);
                }
            }
        }
    }

    fn implemented_types(&mut self, index: &ClassIndex, class: &ClassName) -> Vec<NodeIndex> {
        let supertypes = index.supertypes(class).into_iter().filter_map(|name| index.class(&name));
        let open = supertypes.filter(|it| it.origin != Origin::Jdk && it.flags.is_abstract());
        open.map(|it| *self.implementations.entry(it.name.clone()).or_insert_with(|| self.graph.add_node(0))).collect()
    }

    fn link_mentions(&mut self, index: &ClassIndex, resources: &Resources) {
        while !self.unread.is_empty() {
            let round = std::mem::take(&mut self.unread);
            for (class, trace) in round.iter().zip(index.traces(&round)) {
                let (Some((content, mentioned)), node) = (trace, self.classes[class]) else { continue };
                let is_own = index.class(class).is_some_and(|it| it.origin == Origin::Project);
                self.graph[node] = hash((content, is_own.then(|| resources.named_by(index, class))));
                for other in mentioned {
                    let implementations = self.implementations.get(&other).copied();
                    let implementations = implementations.filter(|_| is_own && !index.is_subclass(class, &other));
                    for reached in implementations.into_iter().chain([self.class(&other)]) {
                        self.graph.add_edge(node, reached, ());
                    }
                }
            }
        }
    }

    /// Returns the hash of all that each node reaches, by the index of the node.
    fn digests(&self) -> Vec<u64> {
        let mut digests = vec![0; self.graph.node_count()];
        // Each cycle comes after those that it reaches, so their hashes are known. Its own are still 0, and left out.
        for group in kosaraju_scc(&self.graph) {
            let below = group.iter().flat_map(|node| self.graph.neighbors(*node)).map(|node| digests[node.index()]);
            let mut parts: Vec<u64> = group.iter().map(|node| self.graph[*node]).chain(below).collect();
            parts.retain(|part| *part != 0);
            parts.sort_unstable();
            parts.dedup();
            let digest = if parts.is_empty() { 0 } else { hash(parts) };
            group.iter().for_each(|node| digests[node.index()] = digest);
        }
        digests
    }
}

/// Hashes of the resources, by file name and by bundle name. A class's hash includes only those that it names, because
/// builds also write resources with the time or the commit in them.
struct Resources(BTreeMap<String, u64>);

impl Resources {
    fn read(settings: &Settings) -> Resources {
        let mut sums = BTreeMap::<String, u64>::new();
        let files = settings.project.test_runtime_classpath.iter().filter(|it| it.is_dir()).flat_map(WalkDir::new);
        for file in files.flatten().filter(|file| !file.file_type().is_dir()) {
            let name = file.file_name().to_string_lossy();
            if name.ends_with(".class") {
                continue;
            }
            let Ok(bytes) = fs::read(file.path()) else { continue };
            for key in [&*name, name.split(['.', '_']).next().unwrap_or_default()] {
                let sum = sums.entry(key.to_owned()).or_default();
                *sum = sum.wrapping_add(xxh3_64(&bytes));
            }
        }
        sums.remove("");
        Resources(sums)
    }

    fn named_by(&self, index: &ClassIndex, class: &ClassName) -> Vec<u64> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let Some(code) = index.code(class) else { return Vec::new() };
        let named = code.methods.iter().flat_map(|method| &method.constants).filter_map(|constant| {
            let Literal::String(text) = constant else { return None };
            let text = text.to_string();
            let file = text.rsplit(['/', ':']).next()?;
            self.0.get(file).or_else(|| self.0.get(file.rsplit('.').next()?)).copied()
        });
        named.collect()
    }
}
