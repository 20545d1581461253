//! Runs the set-up code and a short search for each class whose gaps are described, so that all Java shown has run.

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use mockless_jvm::worker::{Failure, Session, Worker};
use mockless_model::{Block, ClassName};
use mockless_module::corpus::Corpus;
use mockless_module::targets::Target;
use mockless_module::{Module, pool};
use mockless_project::deadline::Deadline;
use mockless_project::schedule::{Schedule, TimeSlice};
use mockless_project::{EngineError, Feature};
use mockless_search::endpoints::Controller;
use mockless_search::examples::Examples;
use mockless_search::executor::Layout;
use mockless_search::{Budget, Subject};
use mockless_supply::{Fakes, Supply};

use crate::causes::without_placeholders;
use crate::class_gaps::Found;

/// The search only looks for a way in, and starts from the programs of the last `generate`, so it can be short.
const SECONDS: f64 = 1.5;
const SECONDS_WITH_DATABASE: f64 = 3.0;
const EXECUTIONS: u64 = 2_000;

#[derive(Default)]
pub(crate) struct ClassExamples {
    pub layout: Layout,
    pub found: Examples,
    pub notes: Vec<String>,
}

/// Returns the examples of each target.
pub(crate) fn all(
    module: &Module,
    fakes: &Fakes,
    targets: &[Target],
    gaps: &[Found],
    start: Instant,
) -> Result<Vec<ClassExamples>, EngineError> {
    if targets.is_empty() {
        return Ok(Vec::new());
    }
    let (supply, limits) = (Supply::new(module).with_database_of(fakes), &module.settings.limits);
    let work = |worker: &mut Worker, slice: &TimeSlice| of(module, &supply, worker, &targets[slice.position], gaps);
    let schedule = Schedule::new(start, None, SECONDS, targets.len(), limits.workers.min(targets.len()));
    let all = pool::run(module, schedule, Deadline::after(start, limits.stop_seconds), work, |_, _, _| {})?;
    let late = || without("the time was up. Raise mockless.maxMinutes, or name fewer classes");
    Ok(all.into_iter().map(|examples| examples.unwrap_or_else(late)).collect())
}

fn of(
    module: &Module,
    supply: &Supply,
    worker: &mut Worker,
    target: &Target,
    gaps: &[Found],
) -> Result<ClassExamples, EngineError> {
    let (settings, knowledge, mut notes) = (module.settings, &module.knowledge, Vec::new());
    let mut subject = Subject::new(&module.index, &target.class);
    let mut session = Session::new(worker, subject.target_classes.clone());
    let layout = match session.load() {
        Ok(loaded) if loaded.skip().is_none() => loaded.layout,
        Err(Failure::Fatal(error)) => return Err(error),
        _ => return Ok(without("the class cannot be loaded under the guard")),
    };
    let own = gaps.iter().filter(|it| it.gap.class == target.class.binary());
    subject.survivors = Some(own.flat_map(|it| it.survivors.clone()).collect());
    (subject.only_methods, subject.except_methods) = (target.only_methods.clone(), target.except_methods.clone());
    let mut blocks = supply.blocks(knowledge, &mut subject);
    // The search sends its requests in another way, so a test's own `MockMvc` has to be added to be tried.
    let mock_mvc = |it: &Controller| Block { clean_up: it.clean_up.clean_up.clone(), ..(*it.helper).clone() };
    blocks.extend(subject.controllers.iter().map(mock_mvc));
    session.add_blocks(supply.add_blocks(&mut subject, blocks)?);
    supply.warm_up_database(&mut session, &subject);
    subject.documented = knowledge.documented_exceptions(&target.class);
    subject.corpus = Corpus::load(settings, &target.class, &mut notes).0;
    subject.resources = &supply.resources.seeds;
    let protocols = |class: &ClassName| knowledge.protocol_for_search(class);
    if module.uses(Feature::Protocols) {
        subject.protocols = Some(&protocols);
        subject.forks = knowledge.forks(&target.class);
    }

    let seconds = if subject.database.is_some() { SECONDS_WITH_DATABASE } else { SECONDS };
    let start = OnceCell::new();
    let elapsed = || start.get_or_init(Instant::now).elapsed();
    let budget = match settings.search.executions_per_class {
        Some(executions) => Budget::Executions(executions.min(EXECUTIONS)),
        None => Budget::Time { limit: Duration::from_secs_f64(seconds), elapsed: &elapsed },
    };
    let found = mockless_search::examples::find(&subject, &layout, &mut session, module.seed(&target.class), budget);
    tracing::debug!(class = %target.class, "looked for examples");
    match (found, session.failure) {
        (Err(_), Some(Failure::Fatal(error))) => Err(error),
        (Err(_), _) => Ok(without("its code is too slow, or takes the JVM down")),
        (Ok(found), _) => {
            Ok(ClassExamples { layout, found, notes: notes.iter().map(|note| without_placeholders(note)).collect() })
        }
    }
}

fn without(why: &str) -> ClassExamples {
    ClassExamples { notes: vec![format!("No set-up code was tried, as {why}.")], ..ClassExamples::default() }
}
