//! The package and the imports of a file.

use mockless_analysis::syntax::{Kind, Node, Tree};

pub(crate) struct Import {
    /// Dotted, without a final `.*`.
    pub path: String,
    pub is_static: bool,
    pub is_wildcard: bool,
    pub line: u32,
}

impl Import {
    pub fn all(tree: &Tree) -> Vec<Import> {
        let read = |import: Node| {
            Some(Import {
                path: dotted_name(import)?,
                is_static: import.text().split_whitespace().nth(1) == Some("static"),
                is_wildcard: import.child_of(Kind::Asterisk).is_some(),
                line: import.line(),
            })
        };
        tree.root().children_of(Kind::Import).filter_map(read).collect()
    }

    pub fn is_from(&self, package: &str) -> bool {
        is_within(&self.path, package)
    }
}

/// Whether a dotted name is a package or class, or lies below it.
pub(crate) fn is_within(name: &str, outer: &str) -> bool {
    name.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '$']))
}

fn dotted_name(declaration: Node) -> Option<String> {
    let name = declaration.children().find(|child| matches!(child.kind(), Kind::Name | Kind::ScopedName))?;
    Some(name.one_line().replace(' ', ""))
}
