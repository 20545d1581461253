//! Measures what the existing tests cover and kill in each class.

use std::cmp::Reverse;
use std::fs;
use std::time::Instant;

use mockless_agents::Coverage;
use mockless_jvm::worker::{Failure, Session, Worker};
use mockless_model::Skip;
use mockless_module::coverage::CoverageScope;
use mockless_module::targets::Target;
use mockless_module::{Module, pool};
use mockless_mutants::{ExistingKills, ExistingTests};
use mockless_project::EngineError;
use mockless_project::deadline::Deadline;
use mockless_project::schedule::{Schedule, TimeSlice};
use mockless_search::Subject;
use mockless_search::executor::Layout;

/// Measuring may take this share of the time limit. The rest is for the examples.
const SHARE_OF_TIME: f64 = 0.8;

pub(crate) struct Measured {
    pub scope: CoverageScope,
    pub coverage: Coverage,
    /// The next three are empty if there is a `skip`.
    pub layout: Layout,
    /// For each of the layout's branches, whether a test takes it.
    pub taken: Vec<bool>,
    pub kills: ExistingKills,
    /// Why the class could not be loaded under the guard.
    pub skip: Option<Skip>,
}

/// Puts the classes with the most uncovered logic first, in case the time does not do for all.
pub(crate) fn order(module: &Module, targets: &mut [Target]) {
    targets.sort_by_cached_key(|target| {
        let probes = module.settings.baseline.probes.get(&target.class);
        let (missed, total) = probes.map_or((1, 1), |it| (it.total.saturating_sub(it.covered), it.total.max(1)));
        Reverse((target.complexity as usize * missed).div_ceil(total))
    });
}

/// Returns the measures of each target, or None for one that got no time.
pub(crate) fn all(module: &Module, targets: &[Target], start: Instant) -> Result<Vec<Option<Measured>>, EngineError> {
    let (settings, limits) = (module.settings, &module.settings.limits);
    let read = |path| fs::read(path).map_err(EngineError::io("read", path));
    let exec = settings.baseline.exec.as_deref().map(read).transpose()?.unwrap_or_default();
    let classes = targets.iter().map(|target| target.class.clone()).collect();
    let existing = ExistingTests::new(settings, &module.index, classes, mockless_supply::container_starts(settings));
    let measure = |worker: &mut Worker, slice: &TimeSlice| {
        let target = &targets[slice.position];
        let (scope, subject) = (CoverageScope::of(module, target), Subject::new(&module.index, &target.class));
        let coverage = scope.measure(module, &[&exec])?.coverage;
        let mut session = Session::new(worker, subject.target_classes.clone());
        // There is no search to share the class's time with.
        let time = slice.time.div_f64(mockless_mutants::SHARE_OF_BUDGET);
        let (layout, kills) =
            match mockless_mutants::load_with_kills(settings, &existing, &mut session, &subject, time)? {
                Ok(loaded) => loaded,
                Err(skip) => {
                    let (layout, taken, kills) = Default::default();
                    return Ok(Measured { scope, coverage, layout, taken, kills, skip: Some(skip) });
                }
            };
        let taken = session.branches_taken(&layout);
        if let Some(Failure::Fatal(error)) = session.failure {
            return Err(error);
        }
        tracing::debug!(class = %target.class, mutants = kills.mutants.len(), "measured the class");
        Ok(Measured { scope, coverage, layout, taken, kills, skip: None })
    };
    let (seconds, workers) = (limits.max_seconds.map(|it| it * SHARE_OF_TIME), limits.workers.min(targets.len()));
    let schedule = Schedule::new(start, seconds, settings.search.seconds_per_class, targets.len(), workers);
    let forgive = |schedule: &mut Schedule, _: &TimeSlice, measured: &Measured| schedule.forgive(measured.kills.waited);
    if targets.is_empty() {
        return Ok(Vec::new());
    }
    pool::run(module, schedule, Deadline::of_search(limits, start), measure, forgive)
}
