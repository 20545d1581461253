//! The files that a run writes: where they go, and how they are written.

use std::path::{Path, PathBuf};

use mockless_model::ClassName;
use sha2::{Digest, Sha256};

use crate::EngineError;

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), EngineError> {
    mockless_store::write_atomically(path, bytes).map_err(EngineError::io("write", path))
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
