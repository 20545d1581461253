//! Fits source that is indented in fours to the project's indentation and line length.

use std::ops::Range;

use mockless_java::tokens::{self, Token, TokenKind};
use mockless_model::Conventions;

/// This crate first indents code by this many spaces a level, whatever the project's own indentation is.
const STEP: usize = 4;

/// Indents each line anew, and breaks those that are then too long.
pub fn fitted(text: &str, conventions: &Conventions) -> String {
    let all = tokens::all(text);
    let spanning: Vec<_> = all.iter().filter(|token| token.text.contains('\n')).collect();
    let (mut result, mut start) = (String::new(), 0);
    for line in text.split_inclusive('\n') {
        let range = start..start + line.len();
        let touched = spanning.iter().find(|token| token.start < range.end && range.start < token.range().end);
        start = range.end;
        match touched {
            // Only the common margin of a text block may change, since any white space beyond it is content.
            Some(block) if block.kind == TokenKind::Quoted && block.start < range.start => {
                let margins = block.text.lines().skip(1).filter(|line| !line.is_empty()).map(margin);
                result += &reindented(line, margins.min().unwrap_or(0).min(margin(line)), conventions);
            }
            Some(_) => result += &reindented(line, margin(line), conventions),
            None => {
                let saved = margin(line) / STEP * (STEP - conventions.indent.replace('\t', "    ").len().min(STEP));
                let parts =
                    wrapped(line, &code_in(&all, range, 0), margin(line) + 2 * STEP, conventions.line_length + saved);
                result.extend(parts.split_inclusive('\n').map(|part| reindented(part, margin(part), conventions)));
            }
        }
    }
    result
}

/// Breaks the lines that are longer than `limit`. A text with a text block or a multi-line comment stays as it is.
pub fn with_long_lines_broken(text: &str, limit: usize) -> String {
    let all = tokens::all(text);
    if all.iter().any(|token| token.text.contains('\n')) {
        return text.to_owned();
    }
    let (mut result, mut start) = (String::new(), 0);
    for line in text.split_inclusive('\n') {
        let continuation = line.len() - line.trim_start().len() + 2 * STEP;
        result += &wrapped(line, &code_in(&all, start..start + line.len(), 0), continuation, limit);
        start += line.len();
    }
    result
}

fn margin(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn reindented(line: &str, margin: usize, conventions: &Conventions) -> String {
    conventions.indent.repeat(margin / STEP) + &line[margin / STEP * STEP..]
}

/// Breaks a long line at the outermost place that fits: after a parenthesis or comma, or before a chained call.
fn wrapped(line: &str, tokens: &[Token], continuation: usize, limit: usize) -> String {
    let width = |text: &str| text.chars().count();
    if width(line.trim_end()) <= limit {
        return line.to_owned();
    }
    let (mut depth, mut breaks) = (0, Vec::new());
    for pair in tokens.windows(2) {
        depth += i32::from(["(", "<"].contains(&pair[0].text)) - i32::from([")", ">"].contains(&pair[0].text));
        let is_break = matches!([pair[0].text, pair[1].text], ["," | "(", _] | [")", "."]) && pair[1].text != ")";
        if is_break && (continuation + 1..=limit).contains(&width(&line[..pair[1].start])) {
            breaks.push((-depth, pair[1].start));
        }
    }
    let Some((_, at)) = breaks.into_iter().max() else { return line.to_owned() };
    let rest = format!("{:continuation$}{}", "", &line[at..]);
    let rest = wrapped(&rest, &code_in(tokens, at..line.len(), continuation), continuation, limit);
    format!("{}\n{rest}", line[..at].trim_end())
}

/// The tokens of code that start in a range, with the offsets that they have if the range is moved to `to`.
fn code_in<'a>(tokens: &[Token<'a>], range: Range<usize>, to: usize) -> Vec<Token<'a>> {
    let within = tokens.iter().filter(|token| range.contains(&token.start) && token.kind != TokenKind::Comment);
    within.map(|token| Token { start: token.start - range.start + to, ..*token }).collect()
}
