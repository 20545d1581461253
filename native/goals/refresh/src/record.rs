//! `refresh/result.json`, which `Refreshed.java` reads.

use std::path::PathBuf;

use mockless_project::files;
use serde::Serialize;

use super::mending::plain;
use super::revision::Revision;
use super::sources::TestSource;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Record {
    pub format_version: u32,
    pub files: Vec<FileRecord>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FileRecord {
    pub test_class: String,
    pub file: PathBuf,
    /// The SHA-256 of the file as it was read.
    pub replaces: String,
    pub action: Action,
    pub staged: Option<PathBuf>,
    /// What the build is to compile and run in its place: the text without what does not compile or trips the guard.
    pub checked: Option<PathBuf>,
    /// Its new path and class, if it follows a class that was renamed.
    pub moves_to: Option<PathBuf>,
    pub new_class: Option<String>,
    /// The other test sources that it takes to compile it, each with its path below its root.
    pub needs: Vec<(PathBuf, PathBuf)>,
    /// The generated tests that it had.
    pub tests: usize,
    pub compiles: bool,
    /// Every generated test that compiles could be tried under the guard.
    pub is_safe_to_run: bool,
    /// The generated tests of the staged file that passed under the guard.
    pub passing: Vec<String>,
    /// Each piece of the file that is a person's.
    pub hand_written: Vec<String>,
    pub repaired: Vec<Remark>,
    pub removed: Vec<Remark>,
    /// What `accept` would remove, as it no longer compiles.
    pub to_remove: Vec<Remark>,
    pub changes: Vec<Change>,
    /// What only a person can mend.
    pub left: Vec<Remark>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Action {
    #[default]
    Keep,
    Write,
    Delete,
}

#[derive(Clone, Serialize)]
pub(super) struct Remark {
    /// `None` if it is about the whole file.
    pub member: Option<String>,
    pub text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Change {
    pub test: String,
    pub expression: Option<String>,
    /// The row of a table, as it is written.
    pub row: Option<String>,
    pub before: String,
    pub after: String,
    /// Otherwise `accept` removes the test, or its row.
    pub can_be_updated: bool,
}

impl FileRecord {
    pub fn new(source: &TestSource, needs: Vec<&TestSource>) -> FileRecord {
        FileRecord {
            test_class: source.class.binary(),
            file: source.path.clone(),
            replaces: source.sha256.clone(),
            needs: needs.iter().map(|it| (it.path.clone(), files::path_of(&it.class))).collect(),
            ..FileRecord::default()
        }
    }

    pub fn describe(&mut self, revision: &Revision, source: &TestSource) {
        let stays = |member: &str| !revision.is_removed(member) && !revision.is_hidden(member);
        for (member, repair) in revision.repairs.iter().filter(|(member, _)| stays(member)) {
            if !self.repaired.iter().any(|it| it.member.as_ref() == Some(member) && it.text == repair.description) {
                self.repaired.push(Remark::new(member, &repair.description));
            }
        }
        // A helper goes without saying with the tests that used it.
        let has_tests = revision.removed.iter().any(|it| it.is_test);
        let tests = revision.removed.iter().filter(|it| it.is_test || !has_tests);
        let mut lost: Vec<Remark> = tests.filter_map(|it| Some(Remark::new(&it.name, it.why.as_ref()?))).collect();
        for cut in revision.cuts.iter().filter(|cut| stays(&cut.member)) {
            lost.push(Remark::new(&cut.member, format!("The statement `{}`: {}", plain(&cut.statement), cut.why)));
        }
        *(if revision.is_pruned { &mut self.removed } else { &mut self.to_remove }) = lost;
        let members = revision.members().iter().filter(|member| !revision.ours.contains(&member.name));
        let members = members.map(|member| revision.text()[member.extent.clone()].to_owned());
        self.hand_written =
            members.chain(source.additions().into_iter().map(|it| source.text[it].to_owned())).collect();
    }

    /// `why` completes "The file was left as it is, since".
    pub fn leave(&mut self, why: String) {
        (self.repaired, self.removed, self.moves_to) = Default::default();
        self.left.push(Remark { member: None, text: format!("The file was left as it is, since {why}.") });
    }
}

impl Remark {
    pub fn new(member: &str, text: impl Into<String>) -> Remark {
        Remark { member: Some(member.to_owned()), text: text.into() }
    }
}
