//! The existing tests that use Mockito, Spring or the like. They meet the mutants of all targets in one JVM and one go,
//! because their frameworks take longer to start than a class's whole turn.

pub mod needs;
mod runner;

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use mockless_index::ClassIndex;
use mockless_model::ClassName;
use mockless_project::{EngineError, Settings};
use mockless_search::Subject;

use crate::runner::Budget;
use crate::suite_kills::{SuiteKills, SuiteResult};
use crate::{ExistingTests, SHARE_OF_BUDGET, candidates, runs_per_class};
use needs::Need;
use runner::SuiteRunner;

/// The tests get this long on top of the classes' shares, for their frameworks to start.
const SECONDS_TO_START: f64 = 120.0;

pub(crate) fn run(
    settings: &Settings,
    index: &ClassIndex,
    existing: &ExistingTests,
    cancel: &AtomicBool,
) -> Result<SuiteKills, EngineError> {
    let is_covered = |class: &ClassName| {
        let probes = &settings.baseline.probes;
        probes.is_empty() || probes.get(class).is_some_and(|count| count.covered > 0)
    };
    let mut targets: Vec<Vec<ClassName>> = existing.targets.iter().map(|it| Subject::with_nested(index, it)).collect();
    targets.retain(|family| family.iter().any(is_covered));
    let classes = targets.concat();

    let needs = existing.needs(index);
    let order = candidates::nearest_first(&Vec::from_iter(needs.keys().cloned()), &classes, index);
    let unlinked = order.others.into_iter().filter(|class| needs[class] != Need::Library);
    let mut test_classes: Vec<(ClassName, Need)> =
        order.linked.into_iter().chain(unlinked).map(|class| (class.clone(), needs[&class])).collect();
    test_classes.retain(|(class, _)| !is_left_out(index, class, &existing.left_out));
    // What is quick to start goes first, and leaves fewer mutants for the rest.
    test_classes.sort_by_key(|(_, need)| *need);

    let budget = match runs_per_class(settings) {
        Some(runs) => Budget::Runs(runs * targets.len() as u64),
        None => {
            let shares = SHARE_OF_BUDGET * settings.search.seconds_per_class * targets.len() as f64;
            let most = settings.limits.max_seconds.map_or(f64::INFINITY, |limit| SHARE_OF_BUDGET * limit);
            Budget::Until(Instant::now() + Duration::from_secs_f64((SECONDS_TO_START + shares).min(most)))
        }
    };
    // These tests are the project's own, so they may start the container that generated code may not.
    let mut settings = settings.clone();
    settings.guard.never_call.retain(|method| !existing.container_starts.contains(method));
    SuiteRunner::new(&settings, cancel, classes, &existing.left_out, budget).run_all(&test_classes)
}

/// Whether the build has skipped or failed every test of the class, as it does with those that find no Docker.
fn is_left_out(index: &ClassIndex, class: &ClassName, left_out: &BTreeSet<String>) -> bool {
    let Some(info) = index.class(class) else { return false };
    let tests = info.methods.iter().filter(|method| method.annotations.iter().any(|it| it.local().contains("Test")));
    let names: Vec<String> = tests.map(|method| format!("{}#{}", class.binary(), method.name)).collect();
    let has_others = Subject::with_nested(index, class).len() > 1
        || index.supertypes(class).iter().any(|other| other != class && !other.is("java/lang/Object"));
    !names.is_empty() && !has_others && names.iter().all(|name| left_out.contains(name))
}
