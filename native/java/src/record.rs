//! The record of what was generated for one Java file. It is committed beside that file, as `Name.mockless`:
//!
//! ```text
//! mocklesstester format 2 tests
//! 5d1c03b86dcb
//! 0c6071e4ee36 withdraw:1aed14b1:9518:94c2
//! ```
//!
//! Each line has the hash of one member, and the identities of the tests that it runs. A line stays when a person
//! deletes its member, which is how later runs know. The lines are in the order of the members, so that the record
//! merges whenever the Java file does.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mockless_model::TestId;

use crate::marker::{FORMAT, Marker};
use crate::member_hash::MemberHash;
use crate::syntax::Tree;
use crate::{Author, LineEnding, Member, TestFile, additions, migration};

const EXPLANATION: &str = "# Says what was generated in the Java file of this name. Commit and move the two together.";
const KINDS: [(FileKind, &str); 3] =
    [(FileKind::Tests, "tests"), (FileKind::Appended, "appended"), (FileKind::Fake, "fake")];
const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

/// The default record is that of a file in which nothing was generated.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    pub kind: FileKind,
    pub members: Vec<Recorded>,
    /// The lines of the record's file that start with `#`.
    pub(crate) comments: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FileKind {
    #[default]
    HandWritten,
    /// A person's test class, to which generated members were added.
    Appended,
    /// A test class that we made.
    Tests,
    /// A fake that we made, and whose members nobody has edited.
    Fake,
}

/// One generated member. If it was generated with comments, a second line has their hash.
#[derive(Clone, Debug, PartialEq)]
pub struct Recorded {
    pub hash: MemberHash,
    /// The tests that the member runs, one for each row if it is parameterised. It is empty for a helper or if unknown.
    pub tests: Vec<TestId>,
}

impl Record {
    pub fn path_beside(java_file: &Path) -> PathBuf {
        java_file.with_extension("mockless")
    }

    /// Works out the record of a source, given the text of the file beside it if there is one.
    /// The `Err` is a clause that says why the source must be left alone.
    pub fn read(text: Option<&str>, source: &str) -> Result<Record, String> {
        let marker = Marker::of(source);
        let mut record = text.map(Record::parse).transpose()?.unwrap_or_default();
        match &marker {
            Some(marker) if marker.format > FORMAT => return Err(newer(marker.format)),
            // Format 1 kept the hashes in a comment. A merge can leave both that and a record file, so read both.
            Some(marker) if marker.format < FORMAT => {
                let old = migration::record(source, marker);
                record.kind = old.kind;
                for member in old.members {
                    if !record.lists(member.hash) {
                        record.members.push(member);
                    }
                }
            }
            _ => {}
        }
        let is_a_persons_now = match record.kind {
            FileKind::Tests => marker.is_none(),
            FileKind::Fake => marker.is_none() || !record.lists_exactly(source),
            FileKind::Appended | FileKind::HandWritten => false,
        };
        Ok(if is_a_persons_now { Record::default() } else { record })
    }

    /// The record of a class whose members were all generated.
    pub fn of_all(kind: FileKind, source: &str, class: &str) -> Record {
        let members = TestFile::parse(source, class).map(|file| file.members).unwrap_or_default();
        let members = members.into_iter().flat_map(|member| member.hashes).map(Recorded::from).collect();
        Record { kind, members, comments: Vec::new() }
    }

    pub fn lists(&self, hash: MemberHash) -> bool {
        self.members.iter().any(|member| member.hash == hash)
    }

    /// Whether we made the file, rather than only added to a person's class.
    pub fn is_our_file(&self) -> bool {
        matches!(self.kind, FileKind::Tests | FileKind::Fake)
    }

    /// The record after our own edits have turned `before` into `now`. A member that we removed is forgotten, so that a
    /// later run may write it anew. Those that a person has edited or deleted stay listed.
    pub fn after_edits(before: &TestFile, now: &TestFile, new_names: &BTreeMap<String, String>) -> Record {
        let mut record = before.record.clone();
        for old in before.members.iter().filter(|member| member.author == Author::Generator) {
            let name = new_names.get(&old.name).unwrap_or(&old.name);
            let namesakes: Vec<&Member> = now.members.iter().filter(|member| member.name == *name).collect();
            if namesakes.iter().any(|member| member.hashes == old.hashes) {
                continue;
            }
            // Among members of one name, the edited one is the one that the file did not have before.
            let edited = namesakes.iter().find(|member| before.members.iter().all(|it| it.hashes != member.hashes));
            for (position, hash) in old.hashes.iter().enumerate() {
                let Some(line) = record.members.iter().position(|member| member.hash == *hash) else { continue };
                match edited.and_then(|member| member.hashes.get(position)) {
                    Some(new) => record.members[line].hash = *new,
                    None => drop(record.members.remove(line)),
                }
            }
        }
        record
    }

    /// The text of the record's file. A new one repeats the licence header of the source, for checks such as RAT's.
    pub fn print(&self, source: &str) -> String {
        let mut lines = self.comments.clone();
        if lines.is_empty() {
            let header = source[additions::header(source)].lines();
            let header = header.map(|line| line.trim().trim_start_matches(['/', '*']).trim_end_matches("*/").trim());
            lines.extend(header.filter(|line| !line.is_empty()).map(|line| format!("# {line}")));
            lines.push(EXPLANATION.to_owned());
        }
        let kind = KINDS.iter().find(|(kind, _)| *kind == self.kind).map_or("tests", |(_, name)| name);
        lines.push(format!("mocklesstester format {FORMAT} {kind}"));
        for Recorded { hash, tests } in &self.members {
            lines.push(tests.iter().fold(hash.to_string(), |line, id| format!("{line} {id}")));
        }
        LineEnding::of(source).apply(&(lines.join("\n") + "\n"))
    }

    /// Parses a record's file. It reads both sides of an unresolved merge conflict, since each line is true by itself.
    fn parse(text: &str) -> Result<Record, String> {
        let mut record = Record::default();
        for (line, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                [] => {}
                [first, ..] if first.starts_with('#') => record.comments.push(line.to_owned()),
                [first, ..] if CONFLICT_MARKERS.iter().any(|marker| first.starts_with(marker)) => {}
                ["mocklesstester", "format", format, ref rest @ ..] => {
                    if let Some(format) = format.parse().ok().filter(|format| *format > FORMAT) {
                        return Err(newer(format));
                    }
                    record.kind = KINDS.iter().find(|(_, name)| rest == [*name]).ok_or(damaged(number))?.0;
                }
                [hash, ref tests @ ..] => {
                    let tests: Option<Vec<TestId>> = tests.iter().map(|id| TestId::parse(id)).collect();
                    let (hash, tests) = MemberHash::parse(hash).zip(tests).ok_or_else(|| damaged(number))?;
                    record.members.push(Recorded { hash, tests });
                }
            }
        }
        if record.kind == FileKind::HandWritten { Err(damaged(1)) } else { Ok(record) }
    }

    /// Whether some class of the source has the recorded members, and no others.
    fn lists_exactly(&self, source: &str) -> bool {
        let Ok(tree) = Tree::parse(source.to_owned()) else { return false };
        tree.classes().map(|class| Record::of_all(self.kind, source, class.name())).any(|present| {
            present.members.iter().all(|it| self.lists(it.hash)) && self.members.iter().all(|it| present.lists(it.hash))
        })
    }
}

impl From<MemberHash> for Recorded {
    fn from(hash: MemberHash) -> Recorded {
        Recorded { hash, tests: Vec::new() }
    }
}

fn newer(format: u32) -> String {
    format!("a newer MocklessTester wrote it, in format {format}. Upgrade the plugin")
}

fn damaged(line: u32) -> String {
    format!(
        "line {line} of the .mockless file beside it is damaged. Restore that from version control, or delete it to \
         have the tests count as yours"
    )
}
