//! Finds the line length that the files keep to. They are taken together, as one file has few lines near the limit.

use mockless_java::syntax::{Kind, Node, Tree};

use super::margin;

const LIMITS: [usize; 5] = [80, 100, 120, 140, 160];
const USUAL: usize = 120;
const TAB_WIDTH: usize = 4;
/// The fewest lines that count as evidence for or against a limit.
const ENOUGH: usize = 3;
/// A limit still counts as kept if only one line in this many exceeds it.
const STRAY_LINES: usize = 200;
const NEAR: usize = 12;
/// A line with a string literal longer than this is ignored, since a formatter cannot wrap it.
const LONG_LITERAL: usize = 60;

/// The lowest limit that nearly all lines keep. One below the usual limit counts only if the authors have wrapped
/// statements that the usual limit had room for.
pub(super) fn of(trees: &[Tree]) -> Option<usize> {
    let widths: Vec<usize> = trees.iter().flat_map(widths_of_code).collect();
    let wrapped: Vec<usize> = trees.iter().flat_map(|tree| tree.root().subtree()).filter_map(unwrapped_width).collect();
    let between = |widths: &[usize], low, high| widths.iter().filter(|&&width| low < width && width <= high).count();
    let is_kept = |limit| between(&widths, limit, usize::MAX) < ENOUGH.max(widths.len() / STRAY_LINES);
    let is_felt = |limit| between(&widths, limit - NEAR, limit) >= ENOUGH && between(&wrapped, limit, USUAL) >= ENOUGH;
    let fitting = LIMITS.into_iter().find(|&limit| is_kept(limit) && (limit >= USUAL || is_felt(limit)));
    (!widths.is_empty()).then(|| fitting.unwrap_or(LIMITS[LIMITS.len() - 1]))
}

/// The widths of the lines that their author could have wrapped.
fn widths_of_code(tree: &Tree) -> Vec<usize> {
    let mut lines: Vec<&str> = tree.text().lines().collect();
    let is_unbreakable = |node: &Node| match node.kind() {
        Kind::Package | Kind::Import => true,
        Kind::Str => node.text().len() > LONG_LITERAL,
        _ => false,
    };
    for number in tree.root().subtree().filter(is_unbreakable).flat_map(Node::lines) {
        lines.get_mut(number as usize - 1).into_iter().for_each(|line| *line = "");
    }
    let is_code = |line: &&str| !(line.trim().is_empty() || line.trim_start().starts_with(['/', '*']));
    lines.into_iter().filter(is_code).map(|line| width(line.trim_end())).collect()
}

/// How wide a wrapped statement would be on one line.
fn unwrapped_width(statement: Node) -> Option<usize> {
    let is_simple = matches!(statement.kind(), Kind::ExprStmt | Kind::LocalDecl | Kind::Return);
    let is_wrapped = is_simple && statement.text().len() < 4 * USUAL && statement.text().contains('\n');
    let has_lines_of_its_own = |part: Node| matches!(part.kind(), Kind::Block | Kind::ClassBody | Kind::SwitchBlock);
    if !is_wrapped || statement.subtree().any(has_lines_of_its_own) {
        return None;
    }
    Some(width(margin(statement)) + width(&statement.one_line()))
}

fn width(text: &str) -> usize {
    text.chars().map(|next| if next == '\t' { TAB_WIDTH } else { 1 }).sum()
}
