//! The pipeline from a project model to staged test files. It has never heard of Maven or Gradle.

pub mod error;
pub mod events;
pub mod gate;
pub mod generation;
pub mod launch;
pub mod request;

use std::sync::atomic::AtomicBool;

pub use error::EngineError;

/// Runs one goal. `generate` ends with `generation.json` and `staged/` in the work folder.
pub fn run(_request: &request::Request, _events: events::Events<'_>, _cancel: &AtomicBool) -> Result<(), EngineError> {
    Err(EngineError::Cancelled)
}
