//! Counts the lines and the decisions of one method.

use mockless_java::syntax::{Kind, Node, Role};

#[derive(Clone, Copy)]
pub(crate) struct Size {
    /// Lines with code on them, from the method's name to its closing brace.
    pub ncloc: u32,
    /// Cyclomatic complexity, less one.
    pub decisions: u32,
}

impl Size {
    pub fn of(method: Node) -> Size {
        let start = method.child(Role::Name).unwrap_or(method).bytes().start;
        let code = method.tree().code(start..method.bytes().end);
        Size {
            ncloc: code.lines().filter(|line| !line.trim().is_empty()).count() as u32,
            decisions: method.subtree().filter(|&node| is_decision(node)).count() as u32,
        }
    }
}

fn is_decision(node: Node) -> bool {
    match node.kind() {
        Kind::If | Kind::Ternary | Kind::Catch => true,
        Kind::SwitchLabel => node.text() != "default",
        Kind::Binary => matches!(node.operator(), "&&" | "||"),
        kind => kind.is_loop(),
    }
}
