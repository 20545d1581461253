//! Fits source that is indented in fours to the project's indentation and line length.

use mockless_model::Conventions;

use super::tokens::{self, Kind};

const STEP: usize = 4;

pub fn fitted(text: &str, conventions: &Conventions) -> String {
    let spanning: Vec<_> = tokens::all(text).into_iter().filter(|token| token.text.contains('\n')).collect();
    let (mut result, mut start) = (String::new(), 0);
    for line in text.split_inclusive('\n') {
        let range = start..start + line.len();
        let touched = spanning.iter().find(|token| token.start < range.end && range.start < token.range().end);
        start = range.end;
        match touched {
            // What lies beyond a text block's margin is its content.
            Some(block) if block.kind == Kind::Quoted && block.start < range.start => {
                let margins = block.text.lines().skip(1).filter(|line| !line.is_empty()).map(margin);
                result += &reindented(line, margins.min().unwrap_or(0).min(margin(line)), conventions);
            }
            Some(_) => result += &reindented(line, margin(line), conventions),
            None => {
                let saved = margin(line) / STEP * (STEP - conventions.indent.replace('\t', "    ").len().min(STEP));
                let parts = wrapped(line, margin(line) + 2 * STEP, conventions.line_length + saved);
                result.extend(parts.split_inclusive('\n').map(|part| reindented(part, margin(part), conventions)));
            }
        }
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
pub fn wrapped(line: &str, continuation: usize, limit: usize) -> String {
    let width = |text: &str| text.chars().count();
    if width(line.trim_end()) <= limit {
        return line.to_owned();
    }
    let tokens = tokens::code(line);
    let (mut depth, mut breaks) = (0, Vec::new());
    for pair in tokens.windows(2) {
        depth += i32::from(["(", "<"].contains(&pair[0].text)) - i32::from([")", ">"].contains(&pair[0].text));
        let is_break = matches!([pair[0].text, pair[1].text], ["," | "(", _] | [")", "."]) && pair[1].text != ")";
        if is_break && (continuation + 1..=limit).contains(&width(&line[..pair[1].start])) {
            breaks.push((-depth, pair[1].start));
        }
    }
    let Some((_, at)) = breaks.into_iter().max() else { return line.to_owned() };
    format!(
        "{}\n{}",
        line[..at].trim_end(),
        wrapped(&format!("{:continuation$}{}", "", &line[at..]), continuation, limit)
    )
}
