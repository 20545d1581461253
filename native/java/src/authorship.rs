//! Who wrote which member of a test source. Whatever is not as we recorded it is a person's.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::marker::{self, Entry, Marker};
use crate::syntax::Tree;
use crate::{Member, TestFile, seal, tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    Generator,
    /// The member has the name or the code of a generated one, but not all of it.
    Editor,
    Person,
}

/// Reads a file that has a marker, with the author of each member. The error says why the file must be left alone.
pub fn read(source: &str, class: &str) -> Result<TestFile, String> {
    let mut file = TestFile::parse(source, class)?;
    let marker = file.marker.clone().ok_or("it has no mocklesstester comment")?;
    if marker.format > marker::FORMAT {
        return Err(format!("a newer version of MocklessTester wrote it, in format {}", marker.format));
    }
    attribute(&mut file, &marker.entries);
    Ok(file)
}

/// Sets the author of each member, from the record of what was generated for the file.
pub fn attribute(file: &mut TestFile, record: &[Entry]) {
    for member in &mut file.members {
        member.author = if member.entries.iter().all(|entry| record.contains(entry)) {
            Author::Generator
        } else if record.iter().any(|it| it.name == member.entry.name || it.code == member.entry.code) {
            Author::Editor
        } else {
            Author::Person
        };
    }
}

/// Whether the class is a person's, to which generated members were only added.
pub fn is_appended(file: &TestFile) -> bool {
    file.marker.as_ref().is_some_and(|marker| marker.start >= file.body().start)
}

pub fn has_marker(source: &str) -> bool {
    source.contains("mocklesstester") && Marker::find(source, &tokens::all(source)).is_some()
}

/// Whether we made the file, as a test class or as a fake whose members nobody has edited.
pub fn is_made_by_us(source: &str, class: &str) -> bool {
    source.contains("mocklesstester")
        && (seal::has_its_members(source, class) || read(source, class).is_ok_and(|file| !is_appended(&file)))
}

/// Returns the text of `now`, with a marker that lists the generated members of `before` as they now stand. One that is
/// gone is forgotten, so that a later run may write it anew; those that a person deleted stay listed.
pub fn with_edits_recorded(now: &TestFile, before: &TestFile, new_names: &BTreeMap<String, String>) -> String {
    let Some(marker) = &now.marker else { return now.text().to_owned() };
    let mut comment = now.text()[marker.range()].to_owned();
    for old in before.members.iter().filter(|member| member.author == Author::Generator) {
        let name = new_names.get(&old.name).unwrap_or(&old.name);
        let namesakes: Vec<&Member> = now.members.iter().filter(|member| member.name == *name).collect();
        if namesakes.iter().any(|member| member.entries == old.entries) {
            continue;
        }
        let new = namesakes.first().map_or(&[][..], |member| &member.entries);
        for (at, entry) in old.entries.iter().enumerate() {
            comment = match new.get(at) {
                Some(new) => comment.replacen(&entry.to_string(), &new.to_string(), 1),
                None => without_word(&comment, &entry.to_string()),
            };
        }
    }
    crate::edit::apply(now.text(), [(marker.range(), comment)])
}

fn without_word(comment: &str, word: &str) -> String {
    let lines = comment.split_inclusive('\n').filter_map(|line| {
        let shorter = line.replacen(&format!(" {word}"), "", 1).replacen(word, "", 1);
        let is_emptied = shorter != line && ["*", "//"].contains(&shorter.trim()) && line.ends_with('\n');
        (!is_emptied).then_some(shorter)
    });
    lines.collect()
}

/// Where the code that a person wrote stands in any test source, in ascending order. The bare class of a file that we
/// made does not count; [`crate::additions`] finds what was added to that.
pub fn hand_written(source: &str) -> Vec<Range<usize>> {
    let whole = || std::iter::once(0..source.len()).collect();
    if !source.contains("mocklesstester") {
        return whole();
    }
    let Ok(tree) = Tree::parse(source.to_owned()) else { return whole() };
    if let Some(fake) = tree.classes().find(|class| seal::has_its_members(source, class.name())) {
        return TestFile::parse(source, fake.name()).map_or_else(|_| whole(), |file| file.others);
    }
    let files: Vec<TestFile> = tree.classes().filter_map(|class| read(source, class.name()).ok()).collect();
    let generated = |file: &TestFile| file.members.iter().filter(|it| it.author == Author::Generator).count();
    // `max_by_key` gives the last of equals, and the first is wanted.
    let Some(file) = files.into_iter().rev().max_by_key(generated) else { return whole() };
    let (ours, theirs): (Vec<&Member>, Vec<&Member>) =
        file.members.iter().partition(|it| it.author == Author::Generator);
    if is_appended(&file) {
        let starts = std::iter::once(0).chain(ours.iter().map(|member| member.extent.end));
        let ends = ours.iter().map(|member| member.extent.start).chain([source.len()]);
        return starts.zip(ends).map(|(start, end)| start..end).collect();
    }
    let mut ranges: Vec<Range<usize>> = theirs.iter().map(|it| &it.extent).chain(&file.others).cloned().collect();
    ranges.sort_by_key(|range| range.start);
    ranges
}

/// The words that a marker would hold if every member of the class were generated.
pub fn hashes(source: &str, class: &str) -> Vec<String> {
    let members = TestFile::parse(source, class).map(|file| file.members).unwrap_or_default();
    members.iter().flat_map(|member| &member.entries).map(Entry::to_string).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const OURS: &str = "@Test void ours() { run(1); }";

    fn marker(kind: &str) -> String {
        format!("/* mocklesstester format 1{kind}. {} */", hashes(&format!("class T {{ {OURS} }}"), "T").join(" "))
    }

    fn check(source: &str, expected: &[&str]) {
        assert_eq!(hand_written(source).into_iter().map(|range| &source[range]).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn in_a_generated_file_added_members_edited_ones_and_other_classes_are_a_persons() {
        let (marker, edited) = (marker(""), OURS.replace('1', "2"));

        check(&format!("{marker} class T {{ {OURS} }}"), &[]);
        check(&format!("{marker} class T {{ {edited} }}"), &[&edited]);
        check(&format!("class A {{}} {marker} class T {{ {OURS} int n; }}"), &["class A {}", "int n;"]);
    }

    #[test]
    fn in_a_persons_file_only_the_listed_members_are_ours() {
        let start = format!("class T {{ {} ", marker(", appended"));

        check(&format!("{start}{OURS} @Test void mine() {{}} }}"), &[&start, " @Test void mine() {} }"]);
        check("class T { String s = \"mocklesstester\"; }", &["class T { String s = \"mocklesstester\"; }"]);
    }

    #[test]
    fn a_renamed_test_counts_as_edited() {
        let source = format!("{} class T {{ {} }}", marker(""), OURS.replace("ours", "renamed"));

        assert_eq!(read(&source, "T").unwrap().members[0].author, Author::Editor);
    }
}
