//! The programs that got furthest in a class's last search. The next one, and `diff`, start from them.

use mockless_index::ClassIndex;
use mockless_model::{ClassName, Program};
use mockless_project::Settings;
use mockless_search::Subject;
use mockless_store::{Stored, hash};
use serde::{Deserialize, Serialize};

/// The part of the state folder that holds the results and corpora.
pub const FOLDER: &str = "classes";

#[derive(Default, Serialize, Deserialize)]
pub struct Corpus(pub Vec<Program>);

impl Stored for Corpus {
    const KIND: &str = "corpus";
    const VERSION: u32 = 2;
}

impl Corpus {
    pub fn load(settings: &Settings, class: &ClassName, notes: &mut Vec<String>) -> Corpus {
        let stored =
            mockless_store::load(&settings.class_state::<Corpus>(FOLDER, class), |warning| notes.push(warning));
        // A repeatable run may not depend on what earlier ones found.
        if settings.search.executions_per_class.is_some() { Corpus::default() } else { stored.unwrap_or_default() }
    }

    /// Returns a note for the user if the file could not be written.
    pub fn store(&self, settings: &Settings, class: &ClassName) -> Option<String> {
        if self.0.is_empty() {
            return None;
        }
        mockless_store::save(&settings.class_state::<Corpus>(FOLDER, class), self).err()
    }
}

/// Hashes the class files of a class and of those nested in it. What is stored of a class holds for one such hash.
pub fn own_code(index: &ClassIndex, class: &ClassName) -> u64 {
    let target_classes = Subject::with_nested(index, class);
    // Ask for one class at a time, because a larger batch would start threads.
    hash(target_classes.chunks(1).flat_map(|one| index.traces(one)).map(|trace| Some(trace?.0)).collect::<Vec<_>>())
}
