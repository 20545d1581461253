//! What every part of a run shares: the project, the settings, errors, events and time limits. It starts no JVM.

pub mod checkout;
pub mod deadline;
mod error;
mod events;
pub mod files;
pub mod git;
mod llm_options;
mod project_model;
pub mod sarif;
pub mod schedule;
mod settings;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use error::EngineError;
pub use events::{Event, Events};
pub use llm_options::LlmOptions;
pub use project_model::{ProjectModel, TestJvm};
pub use settings::{
    Baseline, Engine, Feature, GuardSettings, Limits, OutputSettings, ProbeCount, SearchSettings, Selectors, Settings,
    Shard,
};

/// Locks a mutex even if another thread has panicked with it. What our locks guard stays consistent in that case.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
