//! Checks that a test which is meant to show a defect fails in the way that it should, in a fresh JVM.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use mockless_model::{Skip, SkipCode};
use mockless_project::EngineError;

use crate::{Accepted, Action, FailingTest, FailsBy, FileEdit, Gate, Misconduct, TestResult, Tester, Tests};

const TEST_LIMIT: Duration = Duration::from_secs(60);

/// How JUnit and TestNG say that a test's time is up. A loop that allocates may fill the heap before that.
const TIMEOUT_WORDS: [&str; 3] = ["timed out after", "ThreadTimeoutException", "OutOfMemoryError"];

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
    if !fails_by(&results.by_test[&test.method], &test.fails_by) {
        return refuse(SkipCode::NoStableTest, "its test does not fail that way in a fresh JVM".to_owned());
    }
    let edit = FileEdit::of_class(&test.class, None, test.text.clone().into_bytes());
    Ok(Ok(Accepted::new(Action::Add, &test.class, FileEdit { file: test.file.clone(), ..edit })))
}

fn fails_by(result: &TestResult, expected: &FailsBy) -> bool {
    // A framework leaves the test's thread behind when its time is up, and the guard reports that before any failure.
    if let (TestResult::Misbehaved(Misconduct::Blocked(effect)), FailsBy::Timeout) = (result, expected) {
        return effect.starts_with("thread: leaves the thread");
    }
    let Some(failure) = result.failure() else { return false };
    match expected {
        FailsBy::Assertion => failure.assertion,
        FailsBy::Exception(class) => failure.message.starts_with(&class.binary()),
        FailsBy::Timeout => TIMEOUT_WORDS.iter().any(|words| failure.message.contains(words)),
    }
}
