//! What a plugin hears while a run goes on.

use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Event {
    Planned {
        classes: usize,
        workers: usize,
        seconds_left: u64,
    },
    ClassStarted {
        class: String,
    },
    /// Its tests have still to pass the gate.
    ClassFinished {
        class: String,
        candidates: usize,
        skipped: Option<&'static str>,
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
}

/// Receives events, from any of the run's threads.
pub type Events<'a> = &'a (dyn Fn(Event) + Sync);
