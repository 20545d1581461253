//! Reads the imports of a file, and finds the places for new ones.

use std::collections::BTreeSet;
use std::fmt;

use mockless_model::{ImportHabits, JavaImports};

use crate::edit::next_line;
use crate::frameworks;
use crate::syntax::{Kind, Node, Tree};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    pub is_static: bool,
    /// `java.util.List` or `java.util.*`.
    pub path: String,
}

impl Import {
    pub fn of_class(path: String) -> Import {
        Import { is_static: false, path }
    }

    /// The simple name that it brings into scope, or `*`.
    pub fn name(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or_default()
    }

    /// The package or class before [`Self::name`].
    pub fn owner(&self) -> &str {
        self.path.rsplit_once('.').map_or("", |(owner, _)| owner)
    }

    /// Whether it imports from this package or class, or from one below it.
    pub fn is_from(&self, outer: &str) -> bool {
        frameworks::is_within(&self.path, outer)
    }

    pub fn is_wildcard(&self) -> bool {
        self.name() == "*"
    }
}

/// Writes what follows the keyword `import`.
impl fmt::Display for Import {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_static { "static " } else { "" }, self.path)
    }
}

/// The imports of a file, each with its declaration.
pub fn of(tree: &Tree) -> impl Iterator<Item = (Import, Node<'_>)> {
    tree.root().children_of(Kind::Import).filter_map(|node| {
        let wildcard = if node.child_of(Kind::Asterisk).is_some() { ".*" } else { "" };
        let is_static = node.one_line().split(' ').nth(1) == Some("static");
        Some((Import { is_static, path: node.first()?.dotted() + wildcard }, node))
    })
}

/// Returns the lines that add the `new` imports, each with its offset. An import goes to its sorted place among the
/// static or the ordinary ones, or starts a block if the file has none of those.
pub fn insertions(tree: &Tree, new: &BTreeSet<Import>, habits: ImportHabits) -> Vec<(usize, String)> {
    let after = |end: usize| next_line(tree.text(), end).unwrap_or(end);
    let present: Vec<(Import, Node)> = of(tree).collect();
    let Some(((_, first), (_, last))) = present.first().zip(present.last()) else {
        let block = block(new.iter(), habits);
        return match tree.root().child_of(Kind::Package) {
            _ if block.is_empty() => Vec::new(),
            Some(package) => vec![(after(package.range().end), format!("\n{block}"))],
            None => vec![(top(tree), block + "\n")],
        };
    };
    let mut insertions = Vec::new();
    for is_static in [true, false] {
        let new = new.iter().filter(|import| import.is_static == is_static);
        let peers: Vec<_> = present.iter().filter(|(import, _)| import.is_static == is_static).collect();
        if peers.is_empty() {
            let block = block(new, habits);
            match is_static == habits.static_first {
                _ if block.is_empty() => {}
                true => insertions.push((first.range().start, block + "\n")),
                false => insertions.push((after(last.range().end), format!("\n{block}"))),
            }
            continue;
        }
        for import in new {
            let previous = peers.iter().rfind(|(peer, _)| rank(peer, habits) < rank(import, habits));
            let next = peers.iter().find(|(peer, _)| group(peer, habits) == group(import, habits));
            let at = match previous.filter(|(peer, _)| next.is_none() || group(peer, habits) == group(import, habits)) {
                Some((_, peer)) => after(peer.range().end),
                None => next.unwrap_or(&peers[0]).1.range().start,
            };
            insertions.push((at, line(import)));
        }
    }
    insertions
}

/// Where the imports of a file without a package go: below its licence, and above our own comment or else its class.
fn top(tree: &Tree) -> usize {
    let code = tree.root().first().map_or(0, |first| first.bytes().start);
    let mut comments = tree.comment_ranges(0..code).iter().zip(tree.comments(0..code));
    let ours = comments.find(|(_, text)| text.contains("mocklesstester"));
    ours.map_or(code, |(range, _)| range.start) as usize
}

/// The import declarations in sorted order, with a blank line between groups.
pub fn block<'a>(imports: impl Iterator<Item = &'a Import>, habits: ImportHabits) -> String {
    let mut imports: Vec<&Import> = imports.collect();
    imports.sort_by_key(|import| rank(import, habits));
    let groups = imports.chunk_by(|a, b| group(a, habits) == group(b, habits));
    groups.map(|group| group.iter().copied().map(line).collect()).collect::<Vec<String>>().join("\n")
}

fn rank(import: &Import, habits: ImportHabits) -> ((bool, bool), &str) {
    (group(import, habits), &import.path)
}

/// Imports with the same key stand in one block, and the blocks are in the order of their keys.
fn group(import: &Import, habits: ImportHabits) -> (bool, bool) {
    let is_java = import.is_from("java") || import.is_from("javax");
    let comes_later = match habits.java_packages {
        JavaImports::Sorted => false,
        JavaImports::First => !is_java,
        JavaImports::Last => is_java,
    };
    (import.is_static != habits.static_first, comes_later && !import.is_static)
}

fn line(import: &Import) -> String {
    format!("import {import};\n")
}

/// Writes `package a.b;` and a blank line for `a/b`, and nothing for the default package.
pub fn package_line(package: &str) -> String {
    if package.is_empty() { String::new() } else { format!("package {};\n\n", package.replace('/', ".")) }
}
