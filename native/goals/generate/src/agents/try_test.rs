//! Runs one test that the model wrote, and describes any failure in words that the model can act on.

use mockless_agents::jvm::{Diagnostic, Fault};
use mockless_gate::{Misconduct, TestResult, Tester, Tests};
use mockless_jvm::source::Compiled;
use mockless_project::EngineError;

/// Returns the test's JaCoCo execution data if it passes, and passes again under another locale, zone and date.
pub(super) fn try_test(
    tester: &mut Tester,
    test: &Compiled,
    method: &str,
) -> Result<Result<Vec<u8>, Fault>, EngineError> {
    let tests = Tests { class: &test.class, classes: &test.files, methods: vec![method] };
    let results = tester.run(&tests)?;
    if let Some(fault) = fault(&results.by_test[method]).or(results.problem.as_deref().map(not_run)) {
        return Ok(Err(fault));
    }
    Ok(match tester.find_flaky(tests)?.get(method).and_then(fault) {
        Some(Fault::Assertion(failure) | Fault::Exception(failure)) => Err(Fault::Unsteady(failure)),
        Some(other) => Err(other),
        None => Ok(results.exec),
    })
}

fn fault(result: &TestResult) -> Option<Fault> {
    Some(match result {
        TestResult::NotRun(why) => not_run(why),
        TestResult::Misbehaved(Misconduct::Blocked(effect)) => {
            Fault::Conduct(format!("was stopped for an effect that tests may not have: {effect}"))
        }
        TestResult::Misbehaved(other) => Fault::Conduct(other.to_string()),
        TestResult::Passed | TestResult::Failed(_) => {
            let failure = result.failure()?;
            let (lines, message, trace) = (failure.lines.clone(), failure.full_message.clone(), failure.trace.clone());
            match &failure.moves_with {
                Some(read) => Fault::Conduct(Misconduct::DependsOn(read.clone()).to_string()),
                None if failure.assertion => Fault::Assertion(Diagnostic { lines, message, trace }),
                None => Fault::Exception(Diagnostic { lines, message, trace }),
            }
        }
    })
}

fn not_run(why: &str) -> Fault {
    Fault::Conduct(format!("could not be run: {why}"))
}
