//! Outcomes in the state folder. A target has one entry of each kind, valid for one content, so the folder does not
//! grow with edits.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use mockless_model::ClassName;
use mockless_project::Settings;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use walkdir::WalkDir;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

/// Raise the number when what is stored, or how it is decided, changes.
const VERSION: u32 = 1;
const FORMAT: &str = "mocklesstester kills";

pub(super) struct Entry {
    path: PathBuf,
    key: String,
}

impl Entry {
    pub fn new(settings: &Settings, kind: &str, target: &ClassName, content: u128, key: &str) -> Entry {
        let name = xxh3_128(format!("{} {target}", settings.project.name).as_bytes());
        let path = settings.state_dir.join("mutants").join(format!("{name:032x}.{kind}"));
        Entry { path, key: format!("{content} {key}") }
    }

    /// An entry that is stale or in another format is simply absent. One that is not even JSON is set aside, with a note.
    pub fn load<T: DeserializeOwned>(&self, notes: &mut Vec<String>) -> Option<T> {
        let bytes = fs::read(&self.path).ok().filter(|bytes| !is_newer(bytes))?;
        let text = String::from_utf8_lossy(&bytes);
        let (head, json) = text.split_once('\n').unwrap_or_default();
        if serde_json::from_str::<IgnoredAny>(json).is_err() {
            notes.push(mockless_disk::set_aside(&self.path));
        }
        (head == self.head(json)).then(|| serde_json::from_str(json).ok())?
    }

    /// Gives a note if that fails, since the run loses nothing by it.
    pub fn store(&self, value: &impl Serialize) -> Option<String> {
        if fs::read(&self.path).is_ok_and(|bytes| is_newer(&bytes)) {
            let path = self.path.display();
            return Some(format!("{path} is from a newer MocklessTester, and was left alone. Upgrade to use it."));
        }
        let write = || -> io::Result<()> {
            let json = serde_json::to_string(value)?;
            mockless_disk::write_atomically(&self.path, format!("{}\n{json}", self.head(&json)).as_bytes())
        };
        write().err().map(|error| {
            let path = self.path.display();
            format!("Could not write {path} ({error}), so the next run repeats this work. Check {{option:stateDir}}.")
        })
    }

    /// Covers both the key and the entry's own bytes.
    fn head(&self, json: &str) -> String {
        format!("{FORMAT} {VERSION} {:032x}", xxh3_128(format!("{}\n{json}", self.key).as_bytes()))
    }
}

fn is_newer(entry: &[u8]) -> bool {
    let version = || String::from_utf8_lossy(entry).strip_prefix(FORMAT)?.split_whitespace().next()?.parse().ok();
    version() > Some(VERSION)
}

/// A hash of all that decides how a test fares, and not of time stamps or of where the checkout is.
pub(super) fn content(settings: &Settings, test_classes: &[ClassName]) -> u128 {
    let project = &settings.project;
    let left_out = (&settings.baseline.failing_tests, &settings.baseline.tests_not_run);
    let inputs = (&project.java_home, &project.test_jvm, &settings.guard.never_call, left_out);
    let base_dir = format!("{:?}", project.base_dir);
    let mut hash = Hash(Xxh3::new());
    hash.0.update(format!("{inputs:?} {test_classes:?}").replace(base_dir.trim_matches('"'), "").as_bytes());
    let ours = ["guard.jar", "worker.jar"].map(|jar| settings.tools_dir.join(jar));
    let jdk = project.java_home.join("release");
    for root in project.test_runtime_classpath.iter().chain(&project.runner_classpath).chain(&ours).chain([&jdk]) {
        let files = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().flatten();
        for file in files.filter(|file| file.file_type().is_file()) {
            // The tests cannot read an unreadable file either.
            let length = File::open(file.path()).and_then(|mut file| io::copy(&mut file, &mut hash)).ok();
            hash.0.update(format!("{:?} {length:?}", file.path().strip_prefix(root)).as_bytes());
        }
    }
    hash.0.digest128()
}

struct Hash(Xxh3);

impl Write for Hash {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
