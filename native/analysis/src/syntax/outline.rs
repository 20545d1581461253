//! Finds method bodies by their braces alone, which works on code that the grammar rejects.

use std::ops::Range;

use super::{MAX_DEPTH, Refusal};

/// What lies between the braces of each outermost method. Brackets nested past the limit are refused here, before
/// the parser spends time on them.
pub(super) fn method_bodies(text: &[u8]) -> Result<Vec<Range<usize>>, Refusal> {
    let mut bodies = Vec::new();
    let (mut braces, mut brackets) = (0usize, 0usize);
    let mut open_body: Option<(usize, usize)> = None;
    let (mut saw_parameters, mut saw_type_keyword) = (false, false);
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        let length = token_length(&text[at..]);
        match byte {
            b'(' | b'[' | b'<' => brackets += 1,
            b')' | b']' | b'>' => {
                brackets = brackets.saturating_sub(1);
                saw_parameters |= byte == b')';
            }
            b'{' => {
                if open_body.is_none() && saw_parameters && !saw_type_keyword && brackets == 0 {
                    open_body = Some((at + 1, braces));
                }
                braces += 1;
            }
            b'}' => {
                braces = braces.saturating_sub(1);
                bodies.extend(open_body.take_if(|(_, depth)| *depth == braces).map(|(start, _)| start..at));
            }
            _ if at > 0 && text[at - 1] == b'.' => {}
            _ => {
                let is_named = text.get(at + length).is_some_and(u8::is_ascii_whitespace);
                saw_type_keyword |=
                    is_named && matches!(&text[at..at + length], b"class" | b"interface" | b"enum" | b"record");
            }
        }
        if braces + brackets > MAX_DEPTH {
            return Err(Refusal::TooDeep);
        }
        // `<` is also an operator, so brackets are counted only within a statement.
        if matches!(byte, b';' | b'{' | b'}') {
            (saw_parameters, saw_type_keyword, brackets) = (false, false, 0);
        }
        at += length;
    }
    Ok(bodies)
}

/// The words, quoted texts and single symbols of any text, each with its offset. Comments are left out.
pub fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    let all = std::iter::from_fn(move || {
        let start = at;
        let rest = text.as_bytes().get(start..).filter(|rest| !rest.is_empty())?;
        at = (start + token_length(rest)..=text.len()).find(|&end| text.is_char_boundary(end))?;
        Some((start, &text[start..at]))
    });
    all.filter(|(_, token)| !(token.trim().is_empty() || token.starts_with("//") || token.starts_with("/*")))
}

/// The length of the comment, quoted text, word or single byte at the start. Never zero.
fn token_length(text: &[u8]) -> usize {
    let until = |from: usize, close: &[u8], is_quoted: bool| {
        let mut at = from;
        while at < text.len() && !text[at..].starts_with(close) && (close.len() > 1 || text[at] != b'\n') {
            at += if is_quoted && text[at] == b'\\' { 2 } else { 1 };
        }
        text.len().min(at + close.len())
    };
    match text {
        [b'/', b'/', ..] => until(2, b"\n", false),
        [b'/', b'*', ..] => until(2, b"*/", false),
        [b'"', b'"', b'"', ..] => until(3, b"\"\"\"", true),
        [b'"' | b'\'', ..] => until(1, &text[..1], true),
        _ => text.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count().max(1),
    }
}
