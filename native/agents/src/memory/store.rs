//! One JSON file in the state folder, which several modules of a build may change at once.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

pub(crate) trait State: Default + Serialize + DeserializeOwned {
    const FILE: &str;
    type Change;

    fn apply(&mut self, change: &Self::Change);
}

/// The default has no file.
#[derive(Default)]
pub(crate) struct Store<S: State> {
    path: Option<PathBuf>,
    inner: Mutex<Inner<S>>,
}

struct Inner<S: State> {
    state: S,
    /// They are replayed on what the file holds when it is next written.
    unsaved: Vec<S::Change>,
    notes: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
struct File<T> {
    format: u32,
    data: T,
}

impl<S: State> Store<S> {
    pub fn open(state_dir: &Path) -> Self {
        let (path, mut inner) = (state_dir.join(S::FILE), Inner::default());
        inner.state = load(&path, &mut inner.notes).unwrap_or_default();
        Store { path: Some(path), inner: Mutex::new(inner) }
    }

    pub fn read<T>(&self, look: impl FnOnce(&S) -> T) -> T {
        look(&self.lock().state)
    }

    pub fn change(&self, change: S::Change) {
        let mut inner = self.lock();
        inner.state.apply(&change);
        inner.unsaved.push(change);
    }

    pub fn save(&self) {
        let inner = &mut *self.lock();
        let Some(path) = self.path.as_ref().filter(|_| !inner.unsaved.is_empty()) else { return };
        let Some(mut stored) = load::<S>(path, &mut inner.notes) else { return };
        inner.unsaved.iter().for_each(|change| stored.apply(change));
        match write(path, &stored) {
            Ok(()) => inner.unsaved.clear(),
            Err(error) => {
                let path = path.display();
                inner.notes.insert(format!("Could not write {path}: {error}. Check {{option:stateDir}} and the disk."));
            }
        }
    }

    /// Takes in, and saves, what another state folder holds.
    pub fn join(&self, other_dir: &Path)
    where
        S: IntoIterator<Item = S::Change>,
    {
        let other = load::<S>(&other_dir.join(S::FILE), &mut self.lock().notes);
        other.into_iter().flatten().for_each(|change| self.change(change));
        self.save();
    }

    pub fn notes(&self) -> Vec<String> {
        self.lock().notes.iter().cloned().collect()
    }

    fn lock(&self) -> MutexGuard<'_, Inner<S>> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<S: State> Default for Inner<S> {
    fn default() -> Self {
        Inner { state: S::default(), unsaved: Vec::new(), notes: BTreeSet::new() }
    }
}

/// `None` if the file must not be overwritten.
fn load<S: State>(path: &Path, notes: &mut BTreeSet<String>) -> Option<S> {
    let shown = path.display();
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Some(S::default()),
        Err(error) => {
            notes.insert(format!("Could not read {shown}: {error}. It was left alone; check its permissions."));
            return None;
        }
    };
    if serde_json::from_slice::<serde_json::Value>(&bytes)
        .is_ok_and(|file| file["format"].as_u64() > Some(FORMAT.into()))
    {
        notes.insert(format!("{shown} is from a newer MocklessTester, and was left alone. Upgrade to use it."));
        return None;
    }
    if let Ok(file) = serde_json::from_slice::<File<S>>(&bytes) {
        return Some(file.data);
    }
    let aside = path.with_extension("json.damaged");
    notes.insert(format!("{shown} is damaged, and was started afresh. Delete {} if it is of no use.", aside.display()));
    fs::rename(path, aside).ok().map(|()| S::default())
}

fn write<S: State>(path: &Path, state: &S) -> io::Result<()> {
    mockless_disk::write_atomically(path, &serde_json::to_vec(&File { format: FORMAT, data: state })?)
}
