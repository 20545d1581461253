//! `refresh/result.json`, which says what refresh found in each file. `Refreshed.java` reads it for the plugins.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::plain;
use super::revision::{Remark, Revision};
use super::sources::TestSource;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub format_version: u32,
    pub files: Vec<FileRecord>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FileRecord {
    pub test_class: String,
    pub file: PathBuf,
    pub action: Action,
    /// The file's new path, if the class that it tests was renamed.
    pub moves_to: Option<PathBuf>,
    /// How many generated tests the file had.
    pub tests: usize,
    pub repaired: Vec<Remark>,
    pub removed: Vec<Remark>,
    /// What a run with the `accept` option would remove, as it no longer compiles.
    pub to_remove: Vec<Remark>,
    pub changes: Vec<Change>,
    /// The problems that are left for a person to fix.
    pub left: Vec<Remark>,
}

#[derive(PartialEq, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    #[default]
    Keep,
    Write,
    Delete,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub test: String,
    pub expression: Option<String>,
    /// The source of the row that changed, if the test is parameterised.
    pub row: Option<String>,
    pub before: String,
    pub after: String,
    /// Whether the test can be made to expect the new behaviour. If not, the `accept` option removes it or its row.
    pub can_be_updated: bool,
}

impl FileRecord {
    pub(super) fn new(source: &TestSource) -> FileRecord {
        FileRecord { test_class: source.class.binary(), file: source.path.clone(), ..FileRecord::default() }
    }

    /// Lists what the revision has repaired and removed.
    pub(super) fn describe(&mut self, revision: &Revision) {
        let stays = |member: &str| !revision.is_removed(member) && !revision.is_hidden(member);
        for (member, repair) in revision.repairs.iter().filter(|(member, _)| stays(member)) {
            if !self.repaired.iter().any(|it| it.member.as_ref() == Some(member) && it.text == repair.description) {
                self.repaired.push(Remark::new(member, &repair.description));
            }
        }
        // Do not list a removed helper if tests were removed too, since it only went with them.
        let has_tests = revision.removed.iter().any(|it| it.is_test);
        let tests = revision.removed.iter().filter(|it| it.is_test || !has_tests);
        let mut lost: Vec<Remark> = tests.filter_map(|it| Some(Remark::new(&it.name, it.why.as_ref()?))).collect();
        for cut in revision.cuts.iter().filter(|cut| stays(&cut.member)) {
            lost.push(Remark::new(&cut.member, format!("The statement `{}`: {}", plain(&cut.statement), cut.why)));
        }
        if revision.is_pruned { self.removed = lost } else { self.to_remove = lost }
    }

    /// Notes that the file is not changed. `why` completes "The file was left as it is, since".
    pub fn leave(&mut self, why: String) {
        (self.action, self.repaired, self.removed, self.moves_to) = Default::default();
        let text = format!("The file was left as it is, since {}.", why.trim_end_matches([' ', '.']));
        self.left.push(Remark { member: None, text });
    }
}
