//! A maintainer's view of a run: with `MOCKLESS_LOG` set, the schedule, the search and the gate log their decisions.

use std::fs::{self, File};
use std::path::Path;
use std::sync::Mutex;

use mockless_project::EngineError;
use tracing::Dispatch;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

/// The environment variable with a log level such as `debug`, or levels by crate, such as `mockless_search=trace`.
const VARIABLE: &str = "MOCKLESS_LOG";

/// Returns the log of one run, which appends to `logs/engine.log` in the work folder if the variable is set.
pub(crate) fn open(work_dir: &Path) -> Result<Dispatch, EngineError> {
    let levels = std::env::var(VARIABLE).unwrap_or_default();
    if levels.is_empty() {
        return Ok(Dispatch::none());
    }
    let filter: Targets = levels.parse().map_err(|error| {
        EngineError::Input(format!(
            "The variable {VARIABLE} is not understood: {error}. Set it to debug or to mockless_search=trace, or unset it."
        ))
    })?;
    let folder = work_dir.join("logs");
    fs::create_dir_all(&folder).map_err(EngineError::io("create", &folder))?;
    let path = folder.join("engine.log");
    let file = File::options().create(true).append(true).open(&path).map_err(EngineError::io("write", &path))?;
    let lines = tracing_subscriber::fmt::layer().with_writer(Mutex::new(file));
    Ok(Dispatch::new(tracing_subscriber::registry().with(filter).with(lines)))
}
