//! The work folder at the start and at the end of `generate` and `aggregate`.

use std::fs;

use mockless_module::Module;
use mockless_project::{EngineError, Settings, files};
use mockless_results::generation::Generation;

pub(crate) fn clear_staged(settings: &Settings) -> Result<(), EngineError> {
    let staged = settings.work_dir.join("staged");
    if staged.exists() { fs::remove_dir_all(&staged).map_err(EngineError::io("clear", &staged)) } else { Ok(()) }
}

/// The end of `generate` and of `aggregate`.
pub(crate) fn conclude(module: &Module, mut generation: Generation) -> Result<(), EngineError> {
    mockless_findings::publish(module.settings, &mut generation.classes)?;
    let path = module.settings.work_dir.join("generation.json");
    let json = serde_json::to_vec_pretty(&generation).map_err(std::io::Error::from);
    files::write(&path, &json.map_err(EngineError::io("write", &path))?)
}
