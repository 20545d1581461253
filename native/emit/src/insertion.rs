//! Inserts imports and members into a file, and lists the members in its record. The existing text stays as it is.

use std::collections::BTreeSet;

use mockless_java::edit::next_line;
use mockless_java::{Import, LineEnding, Record, Recorded, TestFile, imports};
use mockless_model::{ImportHabits, TestId};

/// One or more members, as whole lines that are indented and end in `\n`.
pub struct Addition {
    pub place: Place,
    pub text: String,
    /// The tests that the addition runs, if it is a test method.
    pub tests: Vec<TestId>,
}

/// Where in the class a member goes. Members at the same offset are put in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Fields,
    SetUp,
    /// Before the existing member at this position, or at the end of the class if there is none.
    Before(usize),
    End,
}

pub struct Insertion {
    pub source: String,
    pub record: Record,
    /// The line on which each addition starts.
    pub first_lines: Vec<u32>,
}

impl Addition {
    pub fn new(place: Place, text: String) -> Addition {
        Addition { place, text, tests: Vec::new() }
    }
}

pub fn insert(
    file: &TestFile,
    imports: &BTreeSet<Import>,
    additions: &[Addition],
    habits: ImportHabits,
    ending: LineEnding,
) -> Insertion {
    let mut order: Vec<(usize, usize)> = additions.iter().map(|it| offset(file, it.place)).zip(0..).collect();
    order.sort_by_key(|&(offset, position)| (offset, additions[position].place));
    let mut imports = imports::insertions(&file.tree, imports, habits);
    imports.sort_by_key(|(offset, _)| *offset);

    let (mut source, mut copied) = (String::new(), 0);
    let mut insert_at = |offset: usize, text: &str| {
        source += &file.text()[copied..offset];
        copied = offset;
        let line = 1 + line_count(&source);
        source += &ending.apply(text);
        line
    };
    for (offset, lines) in imports {
        insert_at(offset, &lines);
    }
    let mut first_lines = vec![0; additions.len()];
    for &(offset, position) in &order {
        first_lines[position] = insert_at(offset, &format!("\n{}", additions[position].text)) + 1;
    }
    insert_at(file.text().len(), "");

    let mut record = file.record.clone();
    // Inserting from the last to the first keeps the earlier positions in the record true.
    let mut places: Vec<_> = order.iter().map(|&(offset, at)| (line_in_record(file, offset), &additions[at])).collect();
    places.sort_by_key(|(line, _)| *line);
    for (line, addition) in places.into_iter().rev() {
        let hashes = mockless_java::members(&addition.text).into_iter().flat_map(|member| member.hashes);
        let mut lines: Vec<Recorded> = hashes.map(Recorded::from).collect();
        if let Some(first) = lines.first_mut() {
            first.tests.clone_from(&addition.tests);
        }
        record.members.splice(line..line, lines);
    }
    Insertion { source, record, first_lines }
}

pub fn line_count(text: &str) -> u32 {
    text.matches('\n').count() as u32
}

/// The offset of the line at which to insert for `place`. If other code shares that line, it is the end of the class.
fn offset(file: &TestFile, place: Place) -> usize {
    let (source, body) = (file.text(), file.body());
    let before_brace = source[..body.end].trim_end_matches([' ', '\t']);
    let class_end = if before_brace.ends_with('\n') { before_brace.len() } else { body.end };
    let previous_end = match place {
        Place::Fields | Place::SetUp | Place::Before(0) => body.start,
        Place::Before(member) => file.members[member - 1].extent.end,
        Place::End => return class_end,
    };
    next_line(source, previous_end).unwrap_or(class_end)
}

/// The position in the record after the line of the last recorded member that ends before `offset`.
fn line_in_record(file: &TestFile, offset: usize) -> usize {
    let earlier = file.members.iter().rev().filter(|member| member.extent.end <= offset);
    let mut lines =
        earlier.filter_map(|member| file.record.members.iter().rposition(|it| it.hash.name == member.hash.name));
    lines.next().map_or(0, |line| line + 1)
}
