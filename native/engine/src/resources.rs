//! The small files among the test resources, which are often samples of what the project parses.

use std::fs;
use std::path::PathBuf;

use mockless_model::Literal;
use walkdir::WalkDir;

/// A seed may end up as a literal in a test, so it has to be short.
const LARGEST_BYTES: u64 = 1024;
const MOST_FILES: usize = 100;

/// Settings may hold secrets, which must not be copied into a test.
const SETTINGS: [&str; 9] = ["class", "properties", "yml", "yaml", "env", "pem", "key", "jks", "p12"];

pub(crate) fn seeds(test_class_dirs: &[PathBuf]) -> Vec<Literal> {
    let entries = test_class_dirs.iter().flat_map(|dir| WalkDir::new(dir).sort_by_file_name()).filter_map(Result::ok);
    entries
        .filter(|entry| {
            entry.path().extension().is_some_and(|extension| SETTINGS.iter().all(|other| extension != *other))
        })
        .filter(|entry| entry.metadata().is_ok_and(|file| file.is_file() && (1..=LARGEST_BYTES).contains(&file.len())))
        .filter_map(|entry| fs::read(entry.path()).ok())
        .map(|bytes| Literal::Bytes(bytes.into()))
        .take(MOST_FILES)
        .collect()
}
