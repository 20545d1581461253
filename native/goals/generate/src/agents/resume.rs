//! Resumes the search from the model's tests. The analysis reads them as if they were the project's only tests, so the
//! search can reuse their set-up code, their literals and their order of calls.

use std::time::Duration;

use mockless_emit::Suite;
use mockless_jvm::source;
use mockless_model::{ClassName, Test};
use mockless_module::targets::Target;
use mockless_mutants::{ExistingKills, Kills};
use mockless_project::EngineError;

use super::shared::SharedByAgents;
use crate::class_search::{self, Resumption};

/// The share of a class's time or executions that a resumed search gets.
const SHARE: f64 = 0.25;

const SHORTEST_SEARCH: Duration = Duration::from_secs(3);

/// Returns the tests that the search finds beyond `tests`, which are the model's. `class_name` is a name for their
/// class that no other class has. `covered` and `existing_kills` are as in [`Resumption`].
pub(super) fn search(
    shared: &SharedByAgents,
    target: &Target,
    tests: Vec<Test>,
    class_name: &ClassName,
    covered: Vec<u8>,
    existing_kills: ExistingKills,
) -> Result<Kills, EngineError> {
    let (module, budget) = (shared.module, &shared.module.settings.search);
    let suite = Suite::new(&target.class, class_name, tests);
    let Some(draft) = source::draft(module.settings, &module.index, &suite) else { return Ok(Kills::default()) };
    let Ok(compiled) = module.compiler.compile_test(class_name, &draft.source, module.cancel)? else {
        return Ok(Kills::default());
    };
    let knowledge = module.knowledge.with_only_test(draft.source, compiled.into_block()?.files);
    let executions = budget.executions_per_class.map(|all| (all as f64 * SHARE).ceil() as u64);
    let time = Duration::from_secs_f64(budget.seconds_per_class * SHARE).max(SHORTEST_SEARCH);

    let mut worker = shared.search_workers.borrow();
    if shared.deadline.time_left() < 2 * time {
        return Ok(Kills::default());
    }
    worker.warm_up()?;
    let resumption = Resumption { knowledge, covered, existing_kills, executions };
    Ok(class_search::search(shared.context, &mut worker, target, time, Some(&resumption))?.kills)
}
