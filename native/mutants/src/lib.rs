//! The project's own tests against a target's mutants, so that the search neither repeats their kills nor overlooks
//! what they miss.

mod candidates;
mod contest;
mod mutation;
mod standing;
mod store;

use std::collections::BTreeSet;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use mockless_index::ClassIndex;
use mockless_jvm::worker::Session;
use mockless_model::ClassName;
use mockless_project::Settings;
use mockless_search::Subject;
use mockless_search::executor::{Executor, Layout, Stopped};

use contest::{Allowance, Contest};
pub use mutation::Kills;
pub use standing::{Fate, Standing};
use store::Entry;

/// Of a class's time or executions.
const SHARE: f64 = 0.25;

/// A budget of executions that is too small for any suite still lets one of a usual size through.
const FEWEST_RUNS: u64 = 3_000;

/// What all targets share.
pub struct ExistingTests {
    classes: Vec<ClassName>,
    /// The tests that failed in the build, or that it did not run.
    left_out: BTreeSet<String>,
    content: OnceLock<u128>,
}

impl ExistingTests {
    pub fn new(settings: &Settings, index: &ClassIndex) -> Self {
        let left_out =
            settings.baseline.failing_tests.iter().chain(&settings.baseline.tests_not_run).cloned().collect();
        ExistingTests { classes: candidates::test_classes(settings, index), left_out, content: OnceLock::new() }
    }

    fn entry(&self, settings: &Settings, kind: &str, target: &ClassName, key: &str) -> Entry {
        let content = *self.content.get_or_init(|| store::content(settings, &self.classes));
        Entry::new(settings, kind, target, content, key)
    }
}

/// None if the existing tests do not reach the target. `time` is the whole of the class's.
pub fn meet_mutants(
    settings: &Settings,
    index: &ClassIndex,
    existing: &ExistingTests,
    session: &mut Session,
    subject: &Subject,
    layout: &Layout,
    time: Duration,
) -> Result<Option<Standing>, Stopped> {
    if layout.baseline.is_clear() || existing.classes.is_empty() {
        return Ok((!layout.baseline.is_clear()).then(Standing::default));
    }
    let (executions, seconds) = (settings.search.executions_per_class, seconds(settings, time));
    let entry = existing.entry(settings, "kills", &subject.target, &format!("{executions:?} {}", layout.baseline));
    let is_enough = |(had, standing): &(f64, Standing)| !standing.was_cut_short || is_as_good(*had, seconds);
    let mut notes = Vec::new();
    if let Some((_, standing)) = entry.load(&mut notes).filter(is_enough) {
        return Ok(Some(standing));
    }

    let mutants = session.find_mutants()?;
    if mutants.is_empty() {
        return Ok(Some(Standing::default()));
    }
    let allowance = match executions {
        Some(executions) => Allowance::Runs(FEWEST_RUNS.max((executions as f64 * SHARE) as u64)),
        None => Allowance::Until(Instant::now() + time.mul_f64(SHARE)),
    };
    let order = candidates::nearest_first(&existing.classes, &subject.target_classes, index);
    let contest = Contest::new(session, mutants, layout, &existing.left_out, allowance);
    let (mut standing, lost_a_worker) = contest.hold(&order)?;
    standing.notes.append(&mut session.notes);
    // A worker may be lost to a busy machine, so the test that it ran gets another chance next time.
    let problem = if lost_a_worker { None } else { entry.store(&(seconds, &standing)) };
    standing.notes.extend(notes.into_iter().chain(problem));
    Ok(Some(standing))
}

/// A search of a class that is covered already, for its survivors alone. Some mutants change nothing that a test could
/// see, and without a record each run would look for their killers again.
pub struct Hunt<'a> {
    settings: &'a Settings,
    existing: &'a ExistingTests,
    target: ClassName,
    key: String,
    seconds: f64,
}

impl<'a> Hunt<'a> {
    pub fn new(settings: &'a Settings, existing: &'a ExistingTests, subject: &Subject, time: Duration) -> Self {
        let survivors: Vec<usize> = subject.survivors.iter().flatten().map(|(id, _)| *id).collect();
        let methods = (&subject.only_methods, &subject.except_methods);
        let key = (
            settings.search.seed,
            settings.search.executions_per_class,
            settings.search.fakes,
            &settings.search.without,
            methods,
            survivors,
        );
        let seconds = seconds(settings, time);
        Hunt { settings, existing, target: subject.target.clone(), key: format!("{key:?}"), seconds }
    }

    pub fn was_in_vain(&self, notes: &mut Vec<String>) -> bool {
        self.entry().load(notes).is_some_and(|had| is_as_good(had, self.seconds))
    }

    /// Gives a note if that fails.
    pub fn remember_in_vain(&self) -> Option<String> {
        self.entry().store(&self.seconds)
    }

    fn entry(&self) -> Entry {
        self.existing.entry(self.settings, "hunts", &self.target, &self.key)
    }
}

/// A class's time, without what others happened to leave it. None counts under a budget of executions.
fn seconds(settings: &Settings, time: Duration) -> f64 {
    settings.search.executions_per_class.map_or(time.as_secs_f64().min(settings.search.seconds_per_class), |_| 0.0)
}

/// Turns vary a little from run to run, which is no reason to start again.
pub fn is_as_good(had_seconds: f64, seconds: f64) -> bool {
    seconds <= 1.4 * had_seconds
}
