//! Draws a protocol for Graphviz.

use super::{INIT, Protocol};

impl Protocol {
    /// Draws the edges that were seen or are required, with their probabilities, and the blocked ones dashed in red.
    /// All other edges are allowed, and are left out.
    pub fn to_dot(&self) -> String {
        let mut lines = vec![format!("digraph {:?} {{", self.class), "  rankdir=LR;".to_owned()];
        lines.push("  node [shape=box, style=rounded];".to_owned());
        lines.push(format!("  {INIT:?} [shape=ellipse];"));
        for last in std::iter::once(None).chain(self.methods().map(|name| Some(&**name))) {
            let from = last.unwrap_or(INIT);
            for (next, probability) in self.successors(last) {
                let is_required = self.methods[&next].required_before.first().is_some_and(|first| &**first == from);
                if is_required || self.count(last, &next) > 0 {
                    let style = if is_required { ", style=bold" } else { "" };
                    lines.push(format!("  {from:?} -> {next:?} [label=\"{probability:.2}\"{style}];"));
                }
            }
            for next in self.methods().filter(|next| self.is_blocked(last, next)) {
                lines.push(format!("  {from:?} -> {next:?} [label=\"blocked\", style=dashed, color=red];"));
            }
        }
        lines.join("\n") + "\n}\n"
    }
}
