//! The files that a run writes: where they go, and how they are written.

use std::path::{Path, PathBuf};

use mockless_model::ClassName;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::EngineError;

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), EngineError> {
    mockless_store::write_atomically(path, bytes).map_err(EngineError::io("write", path))
}

/// Deletes a folder with all that is in it, if it exists.
pub fn clear(folder: &Path) -> Result<(), EngineError> {
    if folder.exists() { std::fs::remove_dir_all(folder).map_err(EngineError::io("clear", folder)) } else { Ok(()) }
}

/// Lists the Java files below some folders, following links, each folder's in the order of their names.
pub fn java_files<'a>(roots: impl IntoIterator<Item = &'a PathBuf>) -> impl Iterator<Item = PathBuf> {
    let entries =
        roots.into_iter().flat_map(|root| WalkDir::new(root).follow_links(true).sort_by_file_name()).flatten();
    let files = entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    files.filter(|path| path.extension().is_some_and(|it| it == "java"))
}

pub fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<(), EngineError> {
    let json = serde_json::to_vec_pretty(value).map_err(std::io::Error::from);
    write(path, &json.map_err(EngineError::io("write", path))?)
}

/// Returns the path of a top-level class's source, below a source root.
pub fn path_of(class: &ClassName) -> PathBuf {
    format!("{}.java", class.as_str()).split('/').collect()
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
