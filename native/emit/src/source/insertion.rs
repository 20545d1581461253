//! Adds imports, members and marker entries to a file. It only ever inserts.

use std::collections::BTreeSet;

use mockless_java::Import;
use mockless_java::LineEnding;
use mockless_java::TestFile;
use mockless_java::edit::next_line;
use mockless_java::imports;
use mockless_java::marker::Marker;
use mockless_model::Conventions;

use super::margins;

/// Whole lines, indented and ending in `\n`.
pub struct Addition {
    pub place: Place,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Fields,
    SetUp,
    /// After the last test.
    Tests,
    Helpers,
}

/// The new text, and the first line of each addition. A file without a marker gets one.
pub fn insert(
    file: &TestFile,
    (imports, additions): (&BTreeSet<Import>, &[Addition]),
    conventions: &Conventions,
    ending: LineEnding,
) -> (String, Vec<u32>) {
    let (source, marker, body) = (file.text(), file.marker.as_ref(), file.body());
    let entries: Vec<_> =
        additions.iter().flat_map(|it| mockless_java::members(&it.text)).flat_map(|it| it.entries).collect();
    let plain = |(at, text)| Edit { at, text, addition: None };
    let mut edits: Vec<Edit> =
        imports::insertions(&file.tree, imports, conventions.imports).into_iter().map(plain).collect();
    edits.extend(marker.map(|marker| plain(marker.addition(&entries, conventions.line_length))));

    let before_brace = source[..body.end].trim_end_matches([' ', '\t']);
    let class_end = if before_brace.ends_with('\n') { before_brace.len() } else { body.end };
    let class_start = next_line(source, body.start).unwrap_or(class_end);
    let last_test = file.members.iter().rfind(|member| member.is_test());
    let tests_end = last_test.and_then(|test| next_line(source, test.range.end)).unwrap_or(class_end);
    let mut order: Vec<usize> = (0..additions.len()).collect();
    order.sort_by_key(|&position| additions[position].place);
    let mut lacks_marker = marker.is_none();
    for position in order {
        let Addition { place, text } = &additions[position];
        let at = match place {
            Place::Fields | Place::SetUp => class_start,
            Place::Tests => tests_end,
            Place::Helpers => class_end,
        };
        if *place == Place::Tests && std::mem::take(&mut lacks_marker) {
            let comment = Marker::for_appending(&entries, conventions.line_length);
            edits.push(plain((at, format!("\n{}", margins::fitted(&comment, conventions)))));
        }
        edits.extend([plain((at, "\n".to_owned())), Edit { at, text: text.clone(), addition: Some(position) }]);
    }

    edits.sort_by_key(|edit| edit.at);
    let (mut result, mut copied, mut line) = (String::new(), 0, 1);
    let mut first_lines = vec![0; additions.len()];
    for edit in edits {
        result.push_str(&source[copied..edit.at]);
        line += line_count(&source[copied..edit.at]);
        copied = edit.at;
        if let Some(addition) = edit.addition {
            first_lines[addition] = line;
        }
        line += line_count(&edit.text);
        result.push_str(&ending.apply(&edit.text));
    }
    (result + &source[copied..], first_lines)
}

pub fn line_count(text: &str) -> u32 {
    text.matches('\n').count() as u32
}

struct Edit {
    at: usize,
    text: String,
    addition: Option<usize>,
}
