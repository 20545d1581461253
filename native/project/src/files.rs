//! The files that a run writes: where they go, and how they are written.

use std::path::{Path, PathBuf};

use mockless_model::ClassName;
use sha2::{Digest, Sha256};

use crate::{EngineError, Settings};

pub fn exec_path(settings: &Settings, test_class: &str) -> PathBuf {
    settings.work_dir.join("exec").join(format!("{test_class}.exec"))
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), EngineError> {
    mockless_store::write_atomically(path, bytes).map_err(EngineError::io("write", path))
}

/// Of a top-level class's source, below a source root.
pub fn path_of(class: &ClassName) -> PathBuf {
    format!("{}.java", class.as_str()).split('/').collect()
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
