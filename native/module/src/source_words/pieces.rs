//! Finds the pieces of source that a compiled method was made of, and quotes them.

use std::ops::RangeInclusive;

use mockless_analysis::graph::Unit;
use mockless_java::syntax::{Kind, Node, Tree};
use mockless_model::Member;

const LONGEST_QUOTE: usize = 140;
const MOST_SOURCE_LINES: usize = 8;

/// A node, and the lines to which javac may attribute its instruction.
pub(super) type Piece<'t> = (Node<'t>, RangeInclusive<u32>);

pub fn is_lambda(method: &Member) -> bool {
    method.name.starts_with("lambda$")
}

/// Returns those of the pieces that `find` gives for a node which were compiled into this method, at or around `line`.
/// They are in the order in which they are evaluated.
pub(super) fn of_method<'u>(
    unit: &'u Unit,
    (method, line): (&Member, u32),
    find: impl FnOnce(Node<'u>) -> Vec<Piece<'u>>,
) -> Vec<Piece<'u>> {
    let holds_line = |node: &Node| node.lines().contains(&line);
    // The methods of an anonymous class are not resolved, so they are found by their names.
    let by_name = || unit.methods().filter(|node| node.name() == &*method.name && holds_line(node)).last();
    let declaration = unit.member(method).or_else(by_name).filter(holds_line);
    // There is none for a lambda, nor for a field's initialiser, which is compiled into the constructors.
    let mut pieces = find(declaration.unwrap_or(unit.tree.root()));
    pieces.retain(|(node, _)| {
        let home = node.ancestors().find(|outer| outer.is(Kind::Lambda) || outer.kind().is_callable());
        if is_lambda(method) { home.is_some_and(|it| it.is(Kind::Lambda)) } else { home == declaration }
    });
    pieces.sort_by_key(|(node, _)| (node.bytes().end, std::cmp::Reverse(node.id)));
    pieces
}

/// The node's code on one line, between backticks.
pub(super) fn quoted(node: Node) -> String {
    let code = node.without_parens().one_line();
    let is_broken_chain = node.text().lines().any(|line| line.trim_start().starts_with('.'));
    quote(&if is_broken_chain { code.replace(" .", ".") } else { code })
}

pub(super) fn quote(code: &str) -> String {
    format!("`{}`", shortened(code.trim_end_matches(';')))
}

/// The text of some lines without their common margin, or its start if it is long.
pub(super) fn source(tree: &Tree, lines: RangeInclusive<u32>) -> String {
    let all = tree.text().lines().take(*lines.end() as usize).skip(*lines.start() as usize - 1);
    let all: Vec<&str> = all.filter(|line| !line.trim().is_empty()).collect();
    let margin = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let least = all.iter().map(|line| margin(line)).min().unwrap_or(0);
    let mut shown: Vec<String> =
        all.iter().take(MOST_SOURCE_LINES).map(|it| shortened(it[least..].trim_end())).collect();
    if all.len() > MOST_SOURCE_LINES {
        shown.push("...".to_owned());
    }
    shown.join("\n")
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
