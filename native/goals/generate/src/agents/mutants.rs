//! Runs a model's tests against a class's mutants, under the project's test framework as its own tests are.

use std::time::Duration;

use mockless_jvm::CompiledBlock;
use mockless_jvm::worker::test_methods::{Ending, Limits};
use mockless_jvm::worker::{Failure, Session};
use mockless_model::{ClassName, Skip, SourceTest};
use mockless_mutants::ExistingKills;
use mockless_project::EngineError;
use mockless_search::Subject;
use mockless_search::executor::{Executor, Stopped};

use super::shared::SharedByAgents;

/// A test that has passed alone may spend this much on one run. A mutant that needs more is taken to loop for ever.
const LIMITS: Limits = Limits { steps: 5_000_000, time: Duration::from_secs(20) };

/// Returns the class's mutants and which of them the existing tests kill, or the reason why no test of it can run.
pub(super) fn list(shared: &SharedByAgents, class: &ClassName) -> Result<Result<ExistingKills, Skip>, EngineError> {
    let subject = Subject::new(&shared.module.index, class);
    let mut worker = shared.workers.borrow();
    worker.warm_up()?;
    let mut session = Session::new(&mut worker, subject.target_classes.clone());
    let (settings, existing) = (shared.module.settings, &shared.context.existing);
    let time = Duration::from_secs_f64(settings.search.seconds_per_class).min(shared.deadline.time_left());
    Ok(mockless_mutants::load_with_kills(settings, existing, &mut session, &subject, time)?.map(|(_, kills)| kills))
}

/// What one test makes of the mutants.
#[derive(Clone, Default)]
pub(super) struct Noticed {
    /// The live mutants that it kills.
    pub kills: Vec<usize>,
    /// Whether mutants change values in the test, and it passes with every one of them, live or not.
    pub is_blind: bool,
}

/// Returns for each test the `live` mutants that it kills. `count` is how many mutants the class has in all.
pub(super) fn kills(
    shared: &SharedByAgents,
    (class, test_class): (&ClassName, &ClassName),
    tests: &[&SourceTest],
    live: &[usize],
    count: usize,
) -> Result<Vec<Noticed>, EngineError> {
    let mut kills = vec![Noticed::default(); tests.len()];
    if count == 0 || tests.is_empty() {
        return Ok(kills);
    }
    let mut worker = shared.workers.borrow();
    worker.warm_up()?;
    let mut session = Session::new(&mut worker, Subject::with_nested(&shared.module.index, class));
    if session.find_mutants().is_ok_and(|mutants| mutants.len() == count) {
        let mut live = live.to_vec();
        for (test, killed) in tests.iter().zip(&mut kills) {
            let compiled =
                shared.module.compiler.compile_classes(&[(test_class, &test.source)], shared.module.cancel)?;
            if let [Ok(compiled)] = &compiled[..] {
                *killed = killed_by(&mut session, compiled, &live).unwrap_or_default();
                live.retain(|mutant| !killed.kills.contains(mutant));
            }
        }
    }
    unless_fatal(session.failure, kills)
}

/// Runs a one-test class against each `live` mutant that changes a value in the test. If it kills none of those, it
/// meets the others until it kills one.
fn killed_by(session: &mut Session, compiled: &CompiledBlock, live: &[usize]) -> Result<Noticed, Stopped> {
    let mut killed = Noticed::default();
    for test in session.list_tests(&compiled.class, &compiled.files, LIMITS)?.1 {
        let plain = session.run_test(&test, None, LIMITS)?;
        if plain.ending != Ending::Passed {
            continue;
        }
        let (wanted, others): (Vec<usize>, Vec<usize>) = plain.infected.iter().partition(|it| live.contains(it));
        killed.is_blind = !plain.infected.is_empty();
        for mutant in wanted.iter().chain(&others).copied() {
            let is_live = live.contains(&mutant);
            if !is_live && !killed.is_blind {
                break;
            }
            // A test that the guard stopped has not killed the mutant: without the guard, it might well pass.
            if !matches!(session.run_test(&test, Some(mutant), LIMITS)?.ending, Ending::Passed | Ending::Blocked(_)) {
                killed.is_blind = false;
                killed.kills.extend(is_live.then_some(mutant));
            }
        }
    }
    session.discard_tests()?;
    Ok(killed)
}

pub(super) fn unless_fatal<T>(failure: Option<Failure>, result: T) -> Result<T, EngineError> {
    match failure {
        Some(Failure::Fatal(error)) => Err(error),
        _ => Ok(result),
    }
}
