//! The files that cannot be read as Java, but may name a generated class.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use mockless_project::Settings;
use walkdir::WalkDir;

/// The extensions of the files to search. Kotlin can extend a generated class, and a TestNG suite or a POM can list it.
const OTHER_LANGUAGES: [&str; 4] = ["kt", "groovy", "scala", "xml"];

/// A file that cannot be read as Java, with the words that it holds.
pub(super) struct ForeignFile {
    pub name: String,
    pub words: BTreeSet<String>,
}

impl ForeignFile {
    /// Takes each run of bytes that could be a name for a word, since the file's encoding is not known.
    pub fn of(path: &Path, bytes: &[u8]) -> ForeignFile {
        let runs = bytes.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric() && *byte != b'_');
        let words = runs.filter_map(|run| String::from_utf8(run.to_vec()).ok()).collect();
        ForeignFile { name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(), words }
    }
}

/// Finds the non-Java files that name one of `ours`. It looks beside the test roots and at the top of the module.
pub(super) fn foreign_files(settings: &Settings, ours: &[&str]) -> Vec<ForeignFile> {
    let project = &settings.project;
    let beside = |root| Path::parent(root).filter(|it| it.starts_with(&project.base_dir) && *it != project.base_dir);
    let folders: BTreeSet<&Path> = project.test_source_roots.iter().map(|root| beside(root).unwrap_or(root)).collect();
    let walks = folders.into_iter().map(WalkDir::new).chain([WalkDir::new(&project.base_dir).max_depth(1)]);
    let entries = walks.flatten().flatten().filter(|it| has_extension(it.path(), &OTHER_LANGUAGES));
    let files = entries.map(|entry| ForeignFile::of(entry.path(), &fs::read(entry.path()).unwrap_or_default()));
    files.filter(|file| ours.iter().any(|class| file.words.contains(*class))).collect()
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|it| extensions.iter().any(|wanted| it == *wanted))
}
