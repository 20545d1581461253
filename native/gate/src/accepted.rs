//! Accepted changes, which hold the exact bytes that passed the gate.

use std::collections::BTreeSet;
use std::fs;

use mockless_model::ClassName;
use mockless_project::Settings;
use mockless_project::files::sha256;
use serde::{Deserialize, Serialize};

use crate::{Action, FileEdit, Need, Original, SharedFake};

/// A change whose tests have run under the guard. Only the gate can make one, but it can be stored for a later run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Accepted {
    pub(crate) action: Action,
    pub(crate) class: ClassName,
    pub(crate) edit: FileEdit,
    pub(crate) fakes: Vec<FileEdit>,
    /// This field and those below go to the build as they are. [`crate::StagedChange`] describes them.
    pub(crate) tests: Vec<String>,
    pub(crate) exec: Option<Vec<u8>>,
    pub(crate) runnable: Option<Vec<u8>>,
    pub(crate) kept_lines: Vec<String>,
    pub(crate) needs: Vec<Need>,
}

impl Accepted {
    pub(crate) fn new(action: Action, class: &ClassName, edit: FileEdit) -> Accepted {
        let (fakes, tests, kept_lines, needs) = Default::default();
        Accepted { action, class: class.clone(), edit, fakes, tests, exec: None, runnable: None, kept_lines, needs }
    }

    pub(crate) fn deletion(settings: &Settings, original: &Original) -> Accepted {
        let edit = FileEdit::of_class(&original.class, Some(original.sha256.clone()), Vec::new());
        let edit = FileEdit { file: original.file.clone(), bytes: None, ..edit };
        Accepted::new(Action::Delete, &original.class, edit.with_record(settings, None))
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
