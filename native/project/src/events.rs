//! The progress events that a plugin receives during a run.

use mockless_model::SkipCode;
use serde::{Deserialize, Serialize};

/// One message to the plugin. Java reads it as its own `Event`, and both are tested against `wire/events.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Event {
    Planned {
        classes: usize,
        workers: usize,
        seconds_left: u64,
    },
    ClassStarted {
        class: String,
    },
    /// The search of a class has ended. Its tests still have to pass the gate.
    ClassFinished {
        class: String,
        candidates: usize,
        skipped: Option<SkipCode>,
        done: usize,
        total: usize,
        seconds_left: u64,
    },
    /// A step that is not about one class, or a line of `inspect`'s output.
    Info {
        message: String,
    },
    Warning {
        message: String,
    },
    /// The run has ended well. The last event of every run is either this one or `Failed`.
    Finished,
    Failed {
        message: String,
    },
}

/// Receives events, from any of the run's threads.
pub type Events<'a> = &'a (dyn Fn(Event) + Sync);
