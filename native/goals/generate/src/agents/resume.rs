//! Lets the search go on from the model's tests. They are shown to it as if they were the project's only tests, so
//! their set-ups become blocks, their literals seeds and their calls known orders, as any test's do.

use std::time::Duration;

use mockless_emit::Suite;
use mockless_jvm::source;
use mockless_jvm::worker::Worker;
use mockless_model::{ClassName, Test};
use mockless_module::Module;
use mockless_module::targets::Target;
use mockless_mutants::{Kills, Standing};
use mockless_project::{EngineError, files};

use super::lab::Lab;
use super::nearest::without_marker;
use crate::class_search;
use crate::context::Context;

/// Of a class's budget.
const SHARE: f64 = 0.25;

const SHORTEST_TURN: Duration = Duration::from_secs(3);

/// `covered` is the execution data of all tests so far. The search aims only at what that leaves, and at
/// the mutants that `standing` has alive.
pub(super) fn search(
    lab: &Lab,
    target: &Target,
    tests: Vec<Test>,
    test_class: &ClassName,
    covered: &[u8],
    standing: Standing,
) -> Result<Kills, EngineError> {
    let (module, work_dir) = (lab.module, &lab.module.settings.work_dir);
    let suite = Suite::new(&target.class, test_class, tests);
    let Some(draft) = source::draft(module.settings, &module.index, &suite) else { return Ok(Kills::default()) };
    // With its marker it would count as ours, and nothing is learned from those.
    let source = without_marker(&draft.source);
    let Ok(compiled) = module.compiler.compile_test(test_class, &source, module.cancel)? else {
        return Ok(Kills::default());
    };
    let folder = tempfile::tempdir_in(work_dir).map_err(EngineError::io("write in", work_dir))?;
    let (sources, classes) = (folder.path().join("sources"), folder.path().join("classes"));
    files::write(&sources.join(format!("{}.java", test_class.as_str())), source.as_bytes())?;
    for (class, bytes) in compiled.into_block()?.files {
        files::write(&classes.join(format!("{}.class", class.as_str())), &bytes)?;
    }
    let baseline = folder.path().join("covered.exec");
    files::write(&baseline, covered)?;

    let mut settings = module.settings.clone();
    settings.baseline.exec = Some(baseline);
    settings.project.test_source_roots = vec![sources];
    settings.project.test_class_dirs.insert(0, classes);
    settings.output.append = false;
    settings.search.executions_per_class =
        settings.search.executions_per_class.map(|all| (all as f64 * SHARE).ceil() as u64);
    let time = Duration::from_secs_f64(settings.search.seconds_per_class * SHARE).max(SHORTEST_TURN);

    let number = lab.searches.borrow();
    if lab.time_left() < 2 * time {
        return Ok(Kills::default());
    }
    let module = Module::open(&settings, module.cancel)?;
    let mut worker = Worker::new(&settings, module.cancel, *number);
    worker.warm_up()?;
    Ok(class_search::search(&Context::new(&module), &mut worker, target, time, Some(standing))?.kills)
}
