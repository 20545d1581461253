//! The one comment line of a file that we made. It only says that the file is generated; the [`crate::Record`] beside
//! the file says which members are.

use std::ops::Range;

use crate::tokens::{self, Token, TokenKind};
use crate::{LineEnding, edit, migration};

/// The format of both the comment and the record. A release refuses a file that has a higher number.
pub const FORMAT: u32 = 2;
pub const COMMENT: &str = "// mocklesstester format 2. Later runs keep your edits and deletions.";

#[derive(Clone, Debug)]
pub struct Marker {
    pub format: u32,
    pub range: Range<usize>,
}

impl Marker {
    pub fn of(source: &str) -> Option<Marker> {
        if source.contains("mocklesstester") { Marker::find(&tokens::all(source)) } else { None }
    }

    /// Finds the marker by its words alone, so a formatter may wrap it or turn it into another kind of comment.
    pub(crate) fn find(tokens: &[Token]) -> Option<Marker> {
        let is_line_comment = |token: &Token| token.kind == TokenKind::Comment && token.text.starts_with("//");
        let runs = tokens.chunk_by(|a, b| is_line_comment(a) && is_line_comment(b));
        runs.filter(|run| run[0].kind == TokenKind::Comment).find_map(|run| {
            let words: Vec<&str> = run.iter().flat_map(|comment| tokens::prose(comment.text)).collect();
            let format = words.windows(3).find_map(|three| match three {
                ["mocklesstester", "format", number] => number.parse().ok(),
                other => migration::format_of_fake(other),
            })?;
            // Line comments above ours are a person's. An empty one may be left from the first line of a block comment.
            let is_ours_or_empty =
                |it: &&Token| tokens::prose(it.text).next().is_none() || it.text.contains("mocklesstester");
            let start = run.iter().find(is_ours_or_empty)?.start;
            Some(Marker { format, range: start..run[run.len() - 1].range().end })
        })
    }

    /// Whether the comment has just our words, so that nothing of a person's is in it.
    pub(crate) fn is_stock(&self, source: &str) -> bool {
        let comment = &source[self.range.clone()];
        tokens::prose(comment).eq(tokens::prose(COMMENT)) || migration::is_stock(comment)
    }
}

/// Puts other comments in the place of the marker, or removes it if `comments` is empty.
pub fn replaced(source: &str, comments: &str) -> String {
    let Some(Marker { range, .. }) = Marker::of(source) else { return source.to_owned() };
    // Move any code that follows the marker to a new line, or a line comment would swallow it.
    let needs_break = !comments.is_empty() && edit::next_line(source, range.end).is_none();
    let text = format!("{comments}{}", if needs_break { "\n" } else { "" });
    edit::apply(source, [(range, LineEnding::of(source).apply(&text))])
}
