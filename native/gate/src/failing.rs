//! Checks that a test which is meant to show a defect fails on its assertion, in a fresh JVM.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use mockless_model::{Skip, SkipCode};
use mockless_project::EngineError;

use crate::{Accepted, Action, FailingTest, FileEdit, Gate, Tester, Tests};

const TEST_LIMIT: Duration = Duration::from_secs(60);

/// Numbers the JVMs, since several threads may check findings at once.
static STARTED: AtomicUsize = AtomicUsize::new(0);

pub(crate) fn check(gate: &Gate, test: &FailingTest) -> Result<Result<Accepted, Skip>, EngineError> {
    let name = format!("finding-{}", STARTED.fetch_add(1, Ordering::Relaxed));
    let mut tester = Tester::new(gate.jvms, &name, Some(TEST_LIMIT), gate.cancel);
    let refuse = |code, reason| Ok(Err(Skip { code, reason, next_step: String::new() }));
    let unit = tester.compile(&test.class, &test.text)?;
    if let Some(error) = unit.errors.first() {
        return refuse(SkipCode::NotCompiled, format!("its test does not compile ({})", error.message));
    }
    let results = tester.run(&Tests::new(&test.class, &unit.classes, &[&test.method]))?;
    if !results.by_test[&test.method].failure().is_some_and(|failure| failure.assertion) {
        return refuse(SkipCode::NoStableTest, "its test does not fail that way in a fresh JVM".to_owned());
    }
    let edit = FileEdit::of_class(&test.class, None, test.text.clone().into_bytes());
    Ok(Ok(Accepted::new(Action::Add, &test.class, FileEdit { file: test.file.clone(), ..edit })))
}
