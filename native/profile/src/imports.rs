//! The package and the imports of a file.

use mockless_analysis::syntax::{Kind, Node, Tree};

pub(crate) struct Import {
    /// The imported name with dots, without a final `.*`.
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

    /// What it brings into scope, and from where; `None` for a wildcard.
    pub fn single(&self) -> Option<(&str, &str)> {
        self.path.rsplit_once('.').filter(|_| !self.is_wildcard).map(|(from, name)| (name, from))
    }

    pub fn is_from(&self, package: &str) -> bool {
        is_within(&self.path, package)
    }
}

/// The file's package with dots. It is empty for the default package.
pub(crate) fn package_of(tree: &Tree) -> String {
    tree.root().child_of(Kind::Package).and_then(dotted_name).unwrap_or_default()
}

/// Whether a name, with dots or slashes, is a dotted package or class, or lies below it.
pub(crate) fn is_within(name: &str, outer: &str) -> bool {
    let is_separator = |byte: u8| matches!(byte, b'.' | b'/' | b'$');
    name.len() >= outer.len()
        && name.bytes().zip(outer.bytes()).all(|(own, other)| own == other || (other == b'.' && is_separator(own)))
        && name.as_bytes().get(outer.len()).is_none_or(|&next| is_separator(next))
}

fn dotted_name(declaration: Node) -> Option<String> {
    let name = declaration.children().find(|child| matches!(child.kind(), Kind::Name | Kind::ScopedName))?;
    Some(name.one_line().replace(' ', ""))
}
