//! Runs the project's own tests against a target's mutants, so that the search neither repeats their kills nor
//! overlooks what they miss.

mod cache;
mod candidates;
mod existing_kills;
mod runner;
mod score;
mod suite;
mod suite_kills;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use mockless_index::ClassIndex;
use mockless_jvm::worker::{Failure, Session, first_line};
use mockless_model::{ClassName, Skip};
use mockless_project::{EngineError, SearchSettings, Settings, lock};
use mockless_search::Subject;
use mockless_search::executor::{Executor, Layout, Stopped};
use mockless_store::hash;
use serde::Serialize;

use cache::{FailedSearch, StoredKills};
pub use existing_kills::{ExistingKills, MutantStatus};
use runner::{Budget, MutantRunner};
pub use score::{Kills, Spare};
pub use suite::needs;
use suite::needs::Need;
use suite_kills::SuiteKills;

/// The part of a class's time or executions that the existing tests may use.
pub const SHARE_OF_BUDGET: f64 = 0.25;

/// The existing tests get at least this many runs, so that a usual suite finishes under a small budget of executions.
const FEWEST_RUNS: u64 = 3_000;

/// A class's time varies a little from run to run. Stored work is redone only for this many times as much.
const TIME_TOLERANCE: f64 = 1.4;

/// The module's existing test classes. One value serves all classes under test.
pub struct ExistingTests {
    classes: Vec<ClassName>,
    /// The tests that failed in the build, or that it did not run.
    left_out: BTreeSet<String>,
    inputs_hash: OnceLock<u64>,
    /// The classes that this run may ask about.
    targets: Vec<ClassName>,
    /// The entries of `neverCall` that are there only to keep generated code from starting a container.
    container_starts: Vec<String>,
    needs: OnceLock<BTreeMap<ClassName, Need>>,
    suite: Mutex<Option<Arc<SuiteKills>>>,
}

impl ExistingTests {
    pub fn new(
        settings: &Settings,
        index: &ClassIndex,
        targets: Vec<ClassName>,
        container_starts: Vec<String>,
    ) -> Self {
        let left_out =
            settings.baseline.failing_tests.iter().chain(&settings.baseline.tests_not_run).cloned().collect();
        let (classes, (inputs_hash, needs, suite)) = (candidates::test_classes(settings, index), Default::default());
        ExistingTests { classes, left_out, inputs_hash, targets, container_starts, needs, suite }
    }

    /// The test classes that a worker cannot run.
    fn needs(&self, index: &ClassIndex) -> &BTreeMap<ClassName, Need> {
        self.needs.get_or_init(|| suite::needs::of(&self.classes, index))
    }

    /// Runs those test classes for all targets when the first one asks. Any other that asks meanwhile has to wait.
    fn suite(
        &self,
        settings: &Settings,
        index: &ClassIndex,
        session: &mut Session,
    ) -> Result<Arc<SuiteKills>, Stopped> {
        let mut slot = lock(&self.suite);
        if let Some(kills) = &*slot {
            return Ok(kills.clone());
        }
        match suite::run(settings, index, self, session.cancel()) {
            Ok(kills) => Ok(slot.insert(Arc::new(kills)).clone()),
            Err(error) => {
                session.failure = Some(Failure::Fatal(error));
                Err(Stopped)
            }
        }
    }

    /// Hashes the inputs of the tests, together with whatever else a stored result depends on.
    fn hash_inputs(&self, settings: &Settings, more: impl Serialize) -> u64 {
        hash((self.inputs_hash.get_or_init(|| cache::hash_test_inputs(settings, &self.classes)), more))
    }
}

/// Loads the class, and returns its layout and all of its mutants with what the existing tests do to them, or else the
/// reason why no test of it can run. `time` is as for [`run_existing_tests`].
pub fn load_with_kills(
    settings: &Settings,
    existing: &ExistingTests,
    session: &mut Session,
    subject: &Subject,
    time: Duration,
) -> Result<Result<(Layout, ExistingKills), Skip>, EngineError> {
    let loaded = match session.load() {
        Ok(loaded) => loaded,
        Err(Failure::Refused(trace)) => return Ok(Err(Skip::not_instrumented(first_line(&trace)))),
        Err(Failure::Lost(problem)) => return Ok(Err(Skip::worker_lost(first_line(&problem)))),
        Err(Failure::Fatal(error)) => return Err(error),
    };
    if let Some(skip) = loaded.skip() {
        return Ok(Err(skip));
    }
    let layout = loaded.layout;
    let kills = match run_existing_tests(settings, subject.index, existing, session, subject, &layout, time) {
        Ok(Some(kills)) if !kills.mutants.is_empty() => kills,
        _ => ExistingKills::untried(session.find_mutants().unwrap_or_default(), !layout.baseline.is_clear()),
    };
    match session.failure.take() {
        Some(Failure::Fatal(error)) => Err(error),
        _ => Ok(Ok((layout, kills))),
    }
}

/// Finds out which mutants the existing tests kill. Returns `None` if they cover nothing of the class under test.
/// `time` is the class's whole budget, of which this uses a share.
pub fn run_existing_tests(
    settings: &Settings,
    index: &ClassIndex,
    existing: &ExistingTests,
    session: &mut Session,
    subject: &Subject,
    layout: &Layout,
    time: Duration,
) -> Result<Option<ExistingKills>, Stopped> {
    if layout.baseline.is_clear() {
        return Ok(None);
    }
    if existing.classes.is_empty() {
        return Ok(Some(ExistingKills::default()));
    }
    let (executions, seconds) = (settings.search.executions_per_class, seconds(settings, time));
    let inputs = existing.hash_inputs(settings, (executions, layout.baseline.to_string()));
    let path = settings.class_state::<StoredKills>(cache::FOLDER, &subject.target);
    let mut notes = Vec::new();
    // The time of tests with Mockito or Spring depends on the whole run's limit, which may have been raised.
    let has_same_time = executions.is_some() || existing.needs(index).is_empty();
    if let Some(stored) = mockless_store::load::<StoredKills>(&path, |warning| notes.push(warning))
        && stored.inputs == inputs
        && (!stored.kills.was_cut_short || (has_same_time && is_as_good(stored.seconds, seconds)))
    {
        return Ok(Some(stored.kills));
    }

    let mutants = session.find_mutants()?;
    if mutants.is_empty() {
        return Ok(Some(ExistingKills::default()));
    }
    let mut order = candidates::nearest_first(&existing.classes, &subject.target_classes, index);
    let (needs, linked) = (existing.needs(index), BTreeSet::from_iter(order.linked.clone()));
    let may_reach = |class: &ClassName| linked.contains(class) || needs[class] != Need::Library;
    let start = Instant::now();
    let suite = if needs.keys().any(may_reach) { Some(existing.suite(settings, index, session)?) } else { None };
    let waited = start.elapsed();
    order.linked.retain(|class| !needs.contains_key(class));
    order.others.retain(|class| !needs.contains_key(class));

    let budget = match runs_per_class(settings) {
        Some(runs) => Budget::Runs(runs),
        None => Budget::Until(Instant::now() + time.mul_f64(SHARE_OF_BUDGET)),
    };
    let mut runner = MutantRunner::new(session, mutants, layout, &existing.left_out, budget);
    if let Some(suite) = &suite {
        runner.add(suite, &subject.target_classes, may_reach);
    }
    let (mut kills, lost_a_worker) = runner.run_all(&order)?;
    kills.notes.append(&mut session.notes);
    // A worker may be lost to a busy machine, so the test that it ran gets another chance next time.
    if !lost_a_worker {
        notes.extend(mockless_store::save(&path, &StoredKills { inputs, seconds, kills: kills.clone() }).err());
    }
    notes.dedup();
    kills.notes.extend(notes);
    Ok(Some(ExistingKills { waited, ..kills }))
}

/// Returns how often the existing tests may run for one class, if the budget is one of executions.
fn runs_per_class(settings: &Settings) -> Option<u64> {
    settings.search.executions_per_class.map(|executions| FEWEST_RUNS.max((executions as f64 * SHARE_OF_BUDGET) as u64))
}

/// A search of a class that is fully covered already, only for tests that kill its surviving mutants. A search that
/// finds none is recorded, because some mutants cannot be killed, and each run would otherwise try again.
pub struct SurvivorSearch<'a> {
    settings: &'a Settings,
    existing: &'a ExistingTests,
    path: PathBuf,
    goals_hash: u64,
    seconds: f64,
}

impl<'a> SurvivorSearch<'a> {
    pub fn new(settings: &'a Settings, existing: &'a ExistingTests, subject: &Subject, time: Duration) -> Self {
        let survivors: Vec<usize> = subject.survivors.iter().flatten().map(|(id, _)| *id).collect();
        let goals_hash = hash((&subject.only_methods, &subject.except_methods, survivors));
        let path = settings.class_state::<FailedSearch>(cache::FOLDER, &subject.target);
        SurvivorSearch { settings, existing, path, goals_hash, seconds: seconds(settings, time) }
    }

    pub fn has_failed_before(&self, notes: &mut Vec<String>) -> bool {
        let earlier = mockless_store::load::<FailedSearch>(&self.path, |warning| notes.push(warning));
        earlier.is_some_and(|earlier| earlier.inputs == self.inputs() && is_as_good(earlier.seconds, self.seconds))
    }

    /// Returns a note for the user if the record could not be written.
    pub fn record_failure(&self) -> Option<String> {
        mockless_store::save(&self.path, &FailedSearch { inputs: self.inputs(), seconds: self.seconds }).err()
    }

    fn inputs(&self) -> u64 {
        // Leave the time out of the hash, so that a run with less time than before does not search again.
        let search = SearchSettings { seconds_per_class: 0.0, ..self.settings.search.clone() };
        self.existing.hash_inputs(self.settings, (search, self.goals_hash))
    }
}

/// Returns the seconds that a stored result is compared by. Spare time from other classes does not count, and under a
/// budget of executions no time does.
fn seconds(settings: &Settings, time: Duration) -> f64 {
    settings.search.executions_per_class.map_or(time.as_secs_f64().min(settings.search.seconds_per_class), |_| 0.0)
}

/// Whether a stored result that was given `had_seconds` can be reused by a run that would give it `seconds`.
pub fn is_as_good(had_seconds: f64, seconds: f64) -> bool {
    seconds <= TIME_TOLERANCE * had_seconds
}
