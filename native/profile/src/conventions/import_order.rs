//! The order of a file's imports.

use mockless_java::syntax::Node;
use mockless_java::{Import, imports};
use mockless_model::JavaImports;

use super::TestSource;

pub(super) fn static_first(file: &TestSource) -> Option<bool> {
    let first = file.imports.first()?;
    file.imports.iter().any(|import| import.is_static != first.is_static).then_some(first.is_static)
}

pub(super) fn java_packages(file: &TestSource) -> Option<JavaImports> {
    let is_java = |import: &Import| import.is_from("java") || import.is_from("javax");
    let plain: Vec<(Import, Node)> = imports::of(file.tree).filter(|(import, _)| !import.is_static).collect();
    let runs: Vec<&[(Import, Node)]> = plain.chunk_by(|(a, _), (b, _)| is_java(a) == is_java(b)).collect();
    let [before, after] = runs[..] else { return (runs.len() > 2).then_some(JavaImports::Sorted) };
    let ((last, last_node), (next, next_node)) = (before.last()?, after.first()?);
    Some(if next_node.line() <= last_node.line() + 1 && last.path < next.path {
        JavaImports::Sorted
    } else if is_java(last) {
        JavaImports::First
    } else {
        JavaImports::Last
    })
}
