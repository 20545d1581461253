//! Who wrote which member of a test source. Whatever is not as we recorded it is a person's.

use std::ops::Range;

use crate::syntax::Tree;
use crate::{FileKind, Member, Record, TestFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    Generator,
    /// A person has changed a generated member: its name or its code is still as recorded, but something else is not.
    Editor,
    Person,
}

/// Reads a file with the author of each member. The `Err` is that of [`TestFile::parse`].
pub fn read(source: &str, class: &str, record: &Record) -> Result<TestFile, String> {
    let mut file = TestFile::parse(source, class)?;
    for member in &mut file.members {
        if member.hashes.iter().all(|hash| record.lists(*hash)) {
            member.author = Author::Generator;
        } else if record.members.iter().any(|recorded| recorded.hash.resembles(member.hash)) {
            member.author = Author::Editor;
        }
    }
    file.record = record.clone();
    Ok(file)
}

/// Where the code that a person wrote stands in any test source, in ascending order. The bare class of a file that we
/// made does not count; [`crate::additions`] finds what was added to that.
pub fn hand_written(source: &str, record: &Record) -> Vec<Range<usize>> {
    let whole = || std::iter::once(0..source.len()).collect();
    if record.kind == FileKind::HandWritten {
        return whole();
    }
    let Ok(tree) = Tree::parse(source.to_owned()) else { return whole() };
    let files: Vec<TestFile> = tree.classes().filter_map(|class| read(source, class.name(), record).ok()).collect();
    let generated = |file: &TestFile| file.members.iter().filter(|it| it.author == Author::Generator).count();
    // Take the class with most generated members. `rev` makes the first one win a tie.
    let Some(file) = files.into_iter().rev().max_by_key(generated) else { return whole() };
    let (ours, theirs): (Vec<&Member>, Vec<&Member>) =
        file.members.iter().partition(|it| it.author == Author::Generator);
    if record.kind == FileKind::Appended {
        let starts = std::iter::once(0).chain(ours.iter().map(|member| member.extent.end));
        let ends = ours.iter().map(|member| member.extent.start).chain([source.len()]);
        return starts.zip(ends).map(|(start, end)| start..end).collect();
    }
    let mut ranges: Vec<Range<usize>> = theirs.iter().map(|it| &it.extent).chain(&file.others).cloned().collect();
    ranges.sort_by_key(|range| range.start);
    ranges
}

#[cfg(test)]
mod tests {
    use super::*;

    const OURS: &str = "@Test void ours() { run(1); }";

    fn record(kind: FileKind) -> Record {
        Record::of_all(kind, &format!("class T {{ {OURS} }}"), "T")
    }

    fn check(kind: FileKind, source: &str, expected: &[&str]) {
        let ranges = hand_written(source, &record(kind));
        assert_eq!(ranges.into_iter().map(|range| &source[range]).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn in_a_generated_file_added_members_edited_ones_and_other_classes_are_a_persons() {
        let edited = OURS.replace('1', "2");

        check(FileKind::Tests, &format!("class T {{ {OURS} }}"), &[]);
        check(FileKind::Tests, &format!("class T {{ {edited} }}"), &[&edited]);
        check(FileKind::Tests, &format!("class A {{}} class T {{ {OURS} int n; }}"), &["class A {}", "int n;"]);
    }

    #[test]
    fn in_a_persons_file_only_the_listed_members_are_ours() {
        let source = format!("class T {{ {OURS} @Test void mine() {{}} }}");

        check(FileKind::Appended, &source, &["class T { ", " @Test void mine() {} }"]);
        check(FileKind::HandWritten, &source, &[&source]);
    }

    #[test]
    fn a_renamed_test_counts_as_edited() {
        let source = format!("class T {{ {} }}", OURS.replace("ours", "renamed"));

        assert_eq!(read(&source, "T", &record(FileKind::Tests)).unwrap().members[0].author, Author::Editor);
    }
}
