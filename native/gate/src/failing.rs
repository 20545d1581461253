//! Checks that a test which is meant to show a defect fails in the way that it should, in a fresh JVM.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use mockless_jvm::source::runner::TIMED_OUT;
use mockless_model::{Skip, SkipCode};
use mockless_project::EngineError;

use crate::{Accepted, Action, FailingTest, FailsBy, FileEdit, Gate, Misconduct, TestResult, Tester, Tests};

const TEST_LIMIT: Duration = Duration::from_secs(60);

/// A test that is still running after this long is taken not to end.
const LOOP_LIMIT: Duration = Duration::from_secs(5);

const OUT_OF_MEMORY: &str = "java.lang.OutOfMemoryError";

/// Numbers the JVMs, since several threads may check findings at once.
static STARTED: AtomicUsize = AtomicUsize::new(0);

pub(crate) fn check(gate: &Gate, test: &FailingTest) -> Result<Result<Accepted, Skip>, EngineError> {
    let name = format!("finding-{}", STARTED.fetch_add(1, Ordering::Relaxed));
    let limit = if matches!(test.fails_by, FailsBy::Timeout { .. }) { LOOP_LIMIT } else { TEST_LIMIT };
    let mut tester = Tester::new(gate.jvms, &name, Some(limit), gate.cancel);
    let refuse = |code, reason| Ok(Err(Skip { code, reason, next_step: String::new() }));
    let mut unit = tester.compile(&test.class, &test.text)?;
    if let Some(error) = unit.errors.first() {
        return refuse(SkipCode::NotCompiled, format!("its test does not compile ({})", error.message));
    }
    if let FailsBy::Timeout { unlimited } = &test.fails_by {
        unit = tester.compile(&test.class, unlimited)?;
    }
    let results = tester.run(&Tests::new(&test.class, &unit.classes, &[&test.method]))?;
    if !fails_by(&results.by_test[&test.method], &test.fails_by) {
        return refuse(SkipCode::NoStableTest, "its test does not fail that way in a fresh JVM".to_owned());
    }
    let edit = FileEdit::of_class(&test.class, None, test.text.clone().into_bytes());
    Ok(Ok(Accepted::new(Action::Add, &test.class, FileEdit { file: test.file.clone(), ..edit })))
}

fn fails_by(result: &TestResult, expected: &FailsBy) -> bool {
    let throws = |class: &str| result.failure().is_some_and(|failure| failure.message.starts_with(class));
    match (expected, result) {
        (FailsBy::Assertion, _) => result.failure().is_some_and(|failure| failure.assertion),
        (FailsBy::Exception(class), _) => throws(&class.binary()),
        // A loop that allocates fills the heap before its time is up, and JUnit 5 does not survive that.
        (FailsBy::Timeout { .. }, TestResult::Misbehaved(Misconduct::LostJvm(how)) | TestResult::NotRun(how)) => {
            how == TIMED_OUT || how.contains(OUT_OF_MEMORY)
        }
        (FailsBy::Timeout { .. }, _) => throws(OUT_OF_MEMORY),
    }
}
