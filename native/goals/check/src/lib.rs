//! The `check` goal: judges tests that anyone wrote, and changes nothing. `source` reads them, `runs` runs them, and
//! `verdict` puts the two together.

mod mocks;
mod problem;
mod report;
mod runs;
mod select;
mod source;
mod test;
mod verdict;

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use mockless_module::Module;
use mockless_project::{EngineError, Events, Settings};

use runs::Jvms;
use select::Selection;

/// Judges the tests that `globs` name, writes `check.json` and `check.sarif`, and prints a summary.
pub fn run(
    settings: Settings,
    globs: &[String],
    start: Instant,
    events: Events,
    cancel: &AtomicBool,
) -> Result<(), EngineError> {
    let selection = Selection::new(&settings, globs)?;
    let jvms = Jvms::new(&settings, cancel);
    let read = || {
        let module = Module::open(&settings, cancel)?;
        let found = source::find(&module, &selection)?;
        Ok::<_, EngineError>((module, found))
    };
    let (read, started) =
        mockless_threads::both(read, || if selection.is_empty() { Ok(()) } else { jvms.start_first() });
    let (module, found) = read?;
    started?;
    tracing::debug!(tests = found.tests.len(), elapsed = ?start.elapsed(), "read the tests");

    let (seen, examples) = mockless_threads::both(
        || runs::observe(&module, &found.tests, &jvms, start),
        || mocks::examples(&module, &found.tests),
    );
    let mut seen = seen?;
    seen.notes.extend(found.notes);
    report::publish(&settings, &verdict::report(&module.index, &found.tests, seen, &examples?), events)
}
