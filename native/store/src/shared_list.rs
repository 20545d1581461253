//! A list in the state folder to which several modules of a build may add at once.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Stored;

pub trait ListEntry: Serialize + DeserializeOwned {
    const KIND: &str;

    /// Adds this entry to a list that has the oldest first, and drops those that it outdates or crowds out.
    fn add_to(&self, list: &mut Vec<Self>);
}

/// A list that is shared by threads and saved to a file. The default value has no file, and lasts only for the run.
pub struct SharedList<E> {
    path: Option<PathBuf>,
    contents: Mutex<Contents<E>>,
}

struct Contents<E> {
    entries: Vec<E>,
    /// The entries added since the last save. Saving merges them into the file, to keep other modules' entries.
    unsaved: Vec<E>,
    notes: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
struct ListFile<E>(Vec<E>);

impl<E: ListEntry> Stored for ListFile<E> {
    const KIND: &str = E::KIND;
    const VERSION: u32 = 1;
    const IS_CACHE: bool = false;
}

impl<E: ListEntry> SharedList<E> {
    pub fn open(path: PathBuf) -> Self {
        let mut notes = BTreeSet::new();
        let entries = load(&path, &mut notes);
        SharedList { path: Some(path), contents: Mutex::new(Contents { entries, unsaved: Vec::new(), notes }) }
    }

    pub fn read<T>(&self, look: impl FnOnce(&[E]) -> T) -> T {
        look(&self.lock().entries)
    }

    pub fn add(&self, entry: E) {
        let mut contents = self.lock();
        entry.add_to(&mut contents.entries);
        contents.unsaved.push(entry);
    }

    /// Adds the entries of a list file that a shard wrote on another machine.
    pub fn add_file(&self, bytes: &[u8]) {
        match crate::decode(bytes) {
            Ok(ListFile(entries)) => entries.into_iter().for_each(|entry| self.add(entry)),
            Err(problem) => {
                self.lock().notes.insert(format!("A shard's {} file {problem}, and was not taken in.", E::KIND));
            }
        }
    }

    pub fn save(&self) {
        let contents = &mut *self.lock();
        let Some(path) = &self.path else { return };
        if contents.unsaved.is_empty() {
            return;
        }
        let mut stored = load(path, &mut contents.notes);
        contents.unsaved.iter().for_each(|entry| entry.add_to(&mut stored));
        match crate::save(path, &ListFile(stored)) {
            Ok(()) => contents.unsaved.clear(),
            Err(problem) => contents.notes.extend([problem]),
        }
    }

    pub fn notes(&self) -> Vec<String> {
        self.lock().notes.iter().cloned().collect()
    }

    fn lock(&self) -> MutexGuard<'_, Contents<E>> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<E> Default for SharedList<E> {
    fn default() -> Self {
        let contents = Contents { entries: Vec::new(), unsaved: Vec::new(), notes: BTreeSet::new() };
        SharedList { path: None, contents: Mutex::new(contents) }
    }
}

fn load<E: ListEntry>(path: &Path, notes: &mut BTreeSet<String>) -> Vec<E> {
    crate::load(path, |warning| notes.extend([warning])).map_or_else(Vec::new, |ListFile(entries)| entries)
}

/// Of the entries for which `counts` holds, removes all but the last `most`.
pub fn forget_oldest<T>(entries: &mut Vec<T>, counts: impl Fn(&T) -> bool, most: usize) {
    let mut excess = entries.iter().filter(|entry| counts(entry)).count().saturating_sub(most);
    entries.retain(|entry| {
        let goes = excess > 0 && counts(entry);
        excess -= usize::from(goes);
        !goes
    });
}
