//! Finds the lines of a method whose compiled code differs from the old version's. So comments, layout and the names
//! of variables are no changes, and a constant from another class is one wherever it is used.

use std::collections::BTreeSet;

use mockless_jvm::worker::Piece;
use mockless_model::Literal;
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// Changed lines count as one change if no more than so many others lie between them.
const MOST_LINES_BETWEEN: u32 = 1;

/// Some changed lines of the new version. For code that was only taken out, they are its neighbours.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Hunk {
    pub lines: BTreeSet<u32>,
    /// The constants of the changed code in either version, which make promising inputs.
    pub constants: Vec<Literal>,
}

pub(crate) fn changed(old: &[Piece], new: &[Piece]) -> Vec<Hunk> {
    fn codes(pieces: &[Piece]) -> String {
        pieces.iter().map(|piece| piece.code.as_str()).collect()
    }
    if new.is_empty() || codes(old) == codes(new) {
        return Vec::new();
    }
    let mut hunks = differing_by(old, new, |piece| &piece.words);
    // If all lines are as they were, a brace has moved, and with it the target of a jump.
    if hunks.is_empty() {
        hunks = differing_by(old, new, |piece| &piece.code);
    }
    hunks.sort_by_key(|hunk| hunk.lines.first().copied());
    let mut joined: Vec<Hunk> = Vec::new();
    for hunk in hunks {
        match joined.last_mut() {
            Some(last) if hunk.lines.first().copied() <= last.lines.last().map(|it| it + MOST_LINES_BETWEEN + 1) => {
                last.lines.extend(hunk.lines);
                last.constants.extend(hunk.constants);
            }
            _ => joined.push(hunk),
        }
    }
    joined
}

fn differing_by(old: &[Piece], new: &[Piece], text: fn(&Piece) -> &String) -> Vec<Hunk> {
    let (old_texts, new_texts): (Vec<_>, Vec<_>) = (old.iter().map(text).collect(), new.iter().map(text).collect());
    let mut hunks = Vec::new();
    for edit in capture_diff_slices(Algorithm::Myers, &old_texts, &new_texts) {
        let (tag, removed, added) = edit.as_tag_tuple();
        let lines = match tag {
            DiffTag::Equal => continue,
            // What was taken out may have been the end of a branch, after which the next line is not run.
            DiffTag::Delete => &new[added.start.saturating_sub(1)..new.len().min(added.start + 1)],
            DiffTag::Insert | DiffTag::Replace => &new[added.clone()],
        };
        let constants = old[removed].iter().chain(&new[added]).flat_map(|piece| piece.constants.clone()).collect();
        hunks.push(Hunk { lines: lines.iter().map(|piece| piece.line).collect(), constants });
    }
    hunks
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each word is a line, as `words/code` or as one text for both.
    fn changed_lines(old: &str, new: &str) -> Vec<Vec<u32>> {
        let pieces = |text: &str| -> Vec<Piece> {
            let piece = |(line, word): (u32, &str)| {
                let (words, code) = word.split_once('/').unwrap_or((word, word));
                Piece { line, words: words.to_owned(), code: code.to_owned(), constants: Vec::new() }
            };
            (1..).zip(text.split(' ')).map(piece).collect()
        };
        changed(&pieces(old), &pieces(new)).into_iter().map(|hunk| Vec::from_iter(hunk.lines)).collect()
    }

    #[test]
    fn a_renamed_variable_and_a_wrapped_line_are_no_change() {
        assert!(changed_lines("total/v1 ab", "sum/v1 a b").is_empty());
    }

    #[test]
    fn a_new_line_is_the_only_change_though_it_moves_slots_and_jumps() {
        assert_eq!(changed_lines("if/>2 a/v1 b c", "if/>3 new a/v2 b c"), [[2]]);
    }

    #[test]
    fn a_moved_brace_is_found_by_its_jump() {
        assert_eq!(changed_lines("a if/>2 b c", "a if/>3 b c"), [[2]]);
    }

    #[test]
    fn a_removed_line_is_placed_between_its_neighbours_and_far_changes_stay_apart() {
        assert_eq!(changed_lines("a gone b c d e f", "a b c d e other"), [vec![1, 2], vec![6]]);
    }
}
