//! The changes that a goal may ask for. None of them has been checked yet.

use std::fs;
use std::path::PathBuf;

use mockless_emit::Suite;
use mockless_java::{Encoding, EncodingError, Record};
use mockless_model::ClassName;
use mockless_project::Settings;
use mockless_project::files::{path_of, sha256};
use serde::{Deserialize, Serialize};

/// All that one goal wants to change.
pub struct ChangeSet<'a> {
    pub changes: Vec<Change>,
    /// The fakes that new tests may use. Each goes into the source tree with the first test that names it.
    pub fakes: &'a [SharedFake],
}

pub enum Change {
    /// Adds tests to a class, which need not exist yet. A test that fails is dropped, and costs only itself.
    Add(Suite),
    /// Gives a file a new text, which is accepted or refused whole.
    Rewrite(Rewrite),
    Delete(Original),
    /// Hands the user a test that fails on a defect. Its place is the work folder, never the source tree.
    Demonstrate(FailingTest),
}

/// A source file as the goal read it.
#[derive(Clone)]
pub struct Original {
    pub file: PathBuf,
    pub class: ClassName,
    /// The encoding that reproduces the file's bytes, byte order mark included, or else why none does.
    pub encoding: Result<Encoding, EncodingError>,
    pub sha256: String,
}

impl Original {
    /// The bytes of a new text for this file.
    pub fn encode(&self, text: &str) -> Result<Vec<u8>, EncodingError> {
        self.encoding.clone()?.encode(text)
    }
}

pub struct Rewrite {
    pub original: Original,
    /// The class that the new text declares. If it has another name than before, the file moves.
    pub class: ClassName,
    pub text: String,
    /// The record of what is generated in the new text.
    pub record: mockless_java::Record,
    /// The new text without the parts that are known not to compile, which the user has yet to fix or to give up.
    pub compilable: String,
    /// The generated tests in the compilable text. They may fail, but must be safe to run without the guard.
    pub tests: Vec<String>,
    /// The pieces of the new text that a person wrote.
    pub hand_written: Vec<String>,
    /// Whether a person wrote one of the class's set-up or tear-down methods.
    pub has_hand_written_fixture: bool,
    pub needs: Vec<Need>,
}

/// Another test source that a rewritten file cannot be compiled without.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Need {
    /// Its place in the source tree.
    pub file: PathBuf,
    /// Its path below its source root.
    pub path: PathBuf,
    /// The file with the text to compile. If this run changes that source too, [`crate::stage()`] points this at the
    /// new version, or sets it to `None` for a deletion.
    pub text: Option<PathBuf>,
}

/// A class with one test method, which is meant to fail.
pub struct FailingTest {
    pub class: ClassName,
    pub method: String,
    /// The source, which is in ASCII so that it is right under any encoding.
    pub text: String,
    pub file: PathBuf,
    pub fails_by: FailsBy,
}

pub enum FailsBy {
    Assertion,
    /// An exception of this class comes out of the test.
    Exception(ClassName),
    /// The test's own time limit is reached. The guard lets no test wait that long for a thread, so the gate runs this
    /// source of the test without the limit, and times it itself.
    Timeout {
        unlimited: String,
    },
}

/// A fake that has a file of its own, since several test classes may use it.
pub struct SharedFake {
    pub class: ClassName,
    pub source: String,
    pub edit: FileEdit,
}

/// The kind of [`Change`] that an accepted or staged change came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Add,
    Rewrite,
    Delete,
}

/// One file to create, replace or delete.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileEdit {
    /// Its place in the source tree. A path below the output folder is relative to that, so it holds in any checkout.
    pub file: PathBuf,
    /// The path of its new text below a source root.
    pub path: PathBuf,
    /// The SHA-256 of the file as it was read, in hex, or `None` if there was no file.
    pub replaces: Option<String>,
    /// Its new content, or `None` if it is to be deleted.
    pub bytes: Option<Vec<u8>>,
    /// The edits of its `.mockless` record, which are applied or withheld together with it.
    pub companions: Vec<FileEdit>,
}

impl FileEdit {
    /// An edit that writes the source of a class below the output folder.
    pub fn of_class(class: &ClassName, replaces: Option<String>, bytes: Vec<u8>) -> FileEdit {
        FileEdit { file: path_of(class), path: path_of(class), replaces, bytes: Some(bytes), companions: Vec::new() }
    }

    /// Adds the edits that write `record` beside the file, or delete its record for `None`. It moves if the file does.
    pub fn with_record(mut self, settings: &Settings, record: Option<String>) -> FileEdit {
        let old_place = Record::path_beside(&self.file);
        let path = Record::path_beside(&self.path);
        let new_place = old_place.with_file_name(path.file_name().unwrap_or_default());
        let edit = |file: PathBuf, bytes| {
            let replaces = fs::read(settings.output.dir.join(&file)).ok().as_deref().map(sha256);
            FileEdit { file, path: path.clone(), replaces, bytes, companions: Vec::new() }
        };
        if record.is_none() || old_place != new_place {
            let deletion = edit(old_place, None);
            if deletion.replaces.is_some() {
                self.companions.push(deletion);
            }
        }
        self.companions.extend(record.map(|text| edit(new_place, Some(text.into_bytes()))));
        self
    }

    /// Whether the file and its companions are still as they were read.
    pub fn fits_source_tree(&self, settings: &Settings) -> bool {
        let present = fs::read(settings.output.dir.join(&self.file)).ok();
        present.as_deref().map(sha256) == self.replaces
            && self.companions.iter().all(|it| it.fits_source_tree(settings))
    }
}
