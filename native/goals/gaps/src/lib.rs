//! The `gaps` goal: lists what is left to test, most valuable first.

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use mockless_project::{EngineError, Events, Settings};

pub fn run(_settings: Settings, _start: Instant, _events: Events, _cancel: &AtomicBool) -> Result<(), EngineError> {
    Err(EngineError::Input("This build of the engine lacks the goal gaps.".to_owned()))
}
