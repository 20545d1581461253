//! Accepted changes, which hold the exact bytes that passed the gate.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use mockless_java::Record;
use mockless_model::ClassName;
use mockless_project::Settings;
use mockless_project::files::{path_of, sha256};
use serde::{Deserialize, Serialize};

use crate::{Action, Need, Original, SharedFake};

/// A change whose tests have run under the guard. Only the gate can make one, but it can be stored for a later run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Accepted {
    pub(crate) action: Action,
    pub(crate) class: ClassName,
    pub(crate) edit: FileEdit,
    pub(crate) fakes: Vec<FileEdit>,
    /// The remaining fields go to the build as they are. `StagedChange` describes them.
    pub(crate) tests: Vec<String>,
    pub(crate) exec: Option<Vec<u8>>,
    pub(crate) runnable: Option<Vec<u8>>,
    pub(crate) kept_lines: Vec<String>,
    pub(crate) needs: Vec<Need>,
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
    /// The files beside it that are applied or withheld together with it, and that are not Java.
    pub companions: Vec<FileEdit>,
}

impl FileEdit {
    /// An edit that writes the source of a class below the output folder.
    pub fn of_class(class: &ClassName, replaces: Option<String>, bytes: Vec<u8>) -> FileEdit {
        FileEdit { file: path_of(class), path: path_of(class), replaces, bytes: Some(bytes), companions: Vec::new() }
    }

    /// Adds the edits that give the file this record beside it, or none. If the file moves, so does its record.
    pub fn with_record(mut self, settings: &Settings, record: Option<String>) -> FileEdit {
        let old_place = Record::path_beside(&self.file);
        let path = Record::path_beside(&self.path);
        let new_place = old_place.with_file_name(path.file_name().unwrap_or_default());
        let edit = |file: PathBuf, bytes| {
            let replaces = fs::read(settings.output.dir.join(&file)).ok().as_deref().map(sha256);
            FileEdit { file, path: path.clone(), replaces, bytes, companions: Vec::new() }
        };
        if record.is_none() || old_place != new_place {
            self.companions.extend(Some(edit(old_place, None)).filter(|deletion| deletion.replaces.is_some()));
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

impl Accepted {
    pub(crate) fn new(action: Action, class: &ClassName, edit: FileEdit) -> Accepted {
        let (fakes, tests, kept_lines, needs) = Default::default();
        Accepted { action, class: class.clone(), edit, fakes, tests, exec: None, runnable: None, kept_lines, needs }
    }

    pub(crate) fn deletion(settings: &Settings, original: &Original) -> Accepted {
        let edit = FileEdit::of_class(&original.class, Some(original.sha256.clone()), Vec::new());
        Accepted::new(
            Action::Delete,
            &original.class,
            FileEdit { file: original.file.clone(), bytes: None, ..edit }.with_record(settings, None),
        )
    }

    pub fn class(&self) -> &ClassName {
        &self.class
    }

    pub fn edit(&self) -> &FileEdit {
        &self.edit
    }

    pub fn fakes(&self) -> &[FileEdit] {
        &self.fakes
    }

    /// Fits a stored change to this checkout. A fake that has reached the source tree meanwhile is the user's, and stays.
    pub fn keep_present_fakes(&mut self, settings: &Settings) {
        for fake in &mut self.fakes {
            let present = fs::read(settings.output.dir.join(&fake.file)).ok();
            fake.replaces = present.as_deref().map(sha256);
            if present.is_some() {
                (fake.bytes, fake.companions) = (present, Vec::new());
            }
        }
    }
}

/// Returns the fakes that a source names, directly or through another fake.
pub(crate) fn fakes_named_by(source: &str, fakes: &[SharedFake]) -> Vec<FileEdit> {
    let (mut pending, mut needed) = (vec![source], BTreeSet::new());
    while let Some(source) = pending.pop() {
        let words = mockless_java::tokens::words(source);
        for (at, fake) in fakes.iter().enumerate() {
            if words.contains(fake.class.local()) && needed.insert(at) {
                pending.push(&fake.source);
            }
        }
    }
    needed.into_iter().map(|at| fakes[at].edit.clone()).collect()
}
