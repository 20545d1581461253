//! The `check` goal: judges tests that anyone wrote, and changes nothing.

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use mockless_project::{EngineError, Events, Settings};

pub fn run(
    _settings: Settings,
    _tests: &[String],
    _start: Instant,
    _events: Events,
    _cancel: &AtomicBool,
) -> Result<(), EngineError> {
    Err(EngineError::Input("This build of the engine lacks the goal check.".to_owned()))
}
