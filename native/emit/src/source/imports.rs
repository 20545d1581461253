//! Where new imports go.

use std::collections::BTreeSet;

use mockless_model::{ImportHabits, JavaImports};

use super::insertion::next_line;
use super::outline::{Import, Outline};

/// Each insertion with its place. An import goes to its sorted place among those of its kind, or else starts a block.
/// `top` is where the imports of a file with no package line go.
pub fn insertions(
    source: &str,
    outline: &Outline,
    top: usize,
    imports: &BTreeSet<Import>,
    habits: ImportHabits,
) -> Vec<(usize, String)> {
    let after = |end: usize| next_line(source, end).unwrap_or(end);
    let Some(((_, first), (_, last))) = outline.imports.first().zip(outline.imports.last()) else {
        let block = block(imports.iter(), habits);
        return match outline.package_end {
            _ if block.is_empty() => Vec::new(),
            Some(end) => vec![(after(end), format!("\n{block}"))],
            None => vec![(top, block + "\n")],
        };
    };
    let mut insertions = Vec::new();
    for is_static in [true, false] {
        let new = imports.iter().filter(|import| import.is_static == is_static);
        let peers: Vec<_> = outline.imports.iter().filter(|(import, _)| import.is_static == is_static).collect();
        if peers.is_empty() {
            let block = block(new, habits);
            match is_static == habits.static_first {
                _ if block.is_empty() => {}
                true => insertions.push((first.start, block + "\n")),
                false => insertions.push((after(last.end), format!("\n{block}"))),
            }
            continue;
        }
        for import in new {
            let previous = peers.iter().rfind(|(peer, _)| rank(peer, habits) < rank(import, habits));
            let next = peers.iter().find(|(peer, _)| group(peer, habits) == group(import, habits));
            let at = match previous.filter(|(peer, _)| next.is_none() || group(peer, habits) == group(import, habits)) {
                Some((_, range)) => after(range.end),
                None => next.unwrap_or(&peers[0]).1.start,
            };
            insertions.push((at, line(import)));
        }
    }
    insertions
}

/// The package declaration with the blank line after it, or nothing for the default package.
pub fn package_line(package: &str) -> String {
    if package.is_empty() { String::new() } else { format!("package {};\n\n", package.replace('/', ".")) }
}

/// Sorted, with a blank line between groups.
pub fn block<'a>(imports: impl Iterator<Item = &'a Import>, habits: ImportHabits) -> String {
    let mut imports: Vec<&Import> = imports.collect();
    imports.sort_by_key(|import| rank(import, habits));
    let groups = imports.chunk_by(|a, b| group(a, habits) == group(b, habits));
    groups.map(|group| group.iter().copied().map(line).collect()).collect::<Vec<String>>().join("\n")
}

fn rank(import: &Import, habits: ImportHabits) -> ((bool, bool), &str) {
    (group(import, habits), &import.path)
}

fn group(import: &Import, habits: ImportHabits) -> (bool, bool) {
    let is_java = ["java.", "javax."].iter().any(|root| import.path.starts_with(root));
    let comes_later = match habits.java_packages {
        JavaImports::Sorted => false,
        JavaImports::First => !is_java,
        JavaImports::Last => is_java,
    };
    (import.is_static != habits.static_first, comes_later && !import.is_static)
}

fn line(import: &Import) -> String {
    format!("import {}{};\n", if import.is_static { "static " } else { "" }, import.path)
}
