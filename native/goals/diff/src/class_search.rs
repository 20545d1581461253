//! Searches one class for differences, in a worker for each version.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use mockless_jvm::worker::{Failure, Loaded, Marks, Session, Worker, first_line};
use mockless_model::ClassName;
use mockless_module::Module;
use mockless_module::corpus::Corpus;
use mockless_module::targets::Target;
use mockless_project::{EngineError, Feature, Settings, lock};
use mockless_search::diff::{self, Executors, Tally};
use mockless_search::executor::{Layout, Stopped};
use mockless_search::{Budget, Subject};
use mockless_supply::Supply;

use crate::changes::Changes;
use crate::examples::Examples;

/// The search gets at least this share of a class's time, however long loading and compiling took.
const LEAST_SEARCH: f64 = 0.7;

/// What the searches of all classes share.
pub(crate) struct Context<'a> {
    pub module: &'a Module<'a>,
    pub supply: Supply<'a>,
    pub changes: &'a Changes,
    /// The old version's and the new one's.
    pub marks: [Arc<Marks>; 2],
    pub old_settings: &'a Settings,
    /// The old version's idle workers, and how many there are in all.
    pub old_workers: Mutex<(Vec<Worker<'a>>, usize)>,
    pub examples: Examples<'a>,
    pub tallies: Mutex<Vec<Tally>>,
}

/// Returns notes for the user. The examples and the tallies go to the context.
pub(crate) fn run(
    context: &Context,
    worker: &mut Worker,
    target: &Target,
    time: Duration,
) -> Result<Vec<String>, EngineError> {
    let _span = tracing::info_span!("class", name = %target.class).entered();
    let mut old_worker = {
        let (idle, count) = &mut *lock(&context.old_workers);
        idle.pop().unwrap_or_else(|| {
            *count += 1;
            Worker::named(context.old_settings, context.module.cancel, format!("old-worker-{count}"))
        })
    };
    let mut notes = Vec::new();
    match search(context, (&mut old_worker, worker), target, time, &mut notes) {
        Ok(()) => {}
        Err(Failure::Fatal(error)) => return Err(error),
        Err(Failure::Lost(problem) | Failure::Refused(problem)) => {
            notes.push(format!("The search of {} had to stop: {}", target.class, first_line(&problem)));
        }
    }
    lock(&context.old_workers).0.push(old_worker);
    Ok(notes)
}

fn search(
    context: &Context,
    (old_worker, new_worker): (&mut Worker, &mut Worker),
    target: &Target,
    time: Duration,
    notes: &mut Vec<String>,
) -> Result<(), Failure> {
    let (module, changes, deadline) = (context.module, context.changes, Instant::now() + time);
    let mut subject = Subject::new(&module.index, &target.class);
    let (mut old, _) = load(old_worker, &context.marks[0], vec![target.class.clone()], "before", notes)?;
    let (mut new, layout) = load(new_worker, &context.marks[1], subject.target_classes.clone(), "now", notes)?;
    let blocks = context.supply.blocks(&module.knowledge, &mut subject);
    let blocks = context.supply.add_blocks(&mut subject, blocks).map_err(Failure::Fatal)?;
    old.add_blocks(blocks.clone());
    new.add_blocks(blocks);
    let warming_up =
        context.supply.warm_up_database(&mut old, &subject) + context.supply.warm_up_database(&mut new, &subject);
    subject.changed_lines = target.changed_lines.clone();
    subject.changed_constants =
        changes.searched_in(&module.index, &target.class).flat_map(|change| change.constants.clone()).collect();
    subject.documented = module.knowledge.documented_exceptions(&target.class);
    subject.corpus = Corpus::load(module.settings, &target.class, notes).0;
    subject.resources = &context.supply.resources.seeds;
    let protocols = |class: &_| module.knowledge.protocol_for_search(class);
    if module.uses(Feature::Protocols) {
        subject.protocols = Some(&protocols);
        subject.forks = module.knowledge.forks(&target.class);
    }

    let start = Instant::now();
    let limit = (deadline + warming_up).saturating_duration_since(start).max(time.mul_f64(LEAST_SEARCH));
    let elapsed = || start.elapsed();
    let executions = module.settings.search.executions_per_class;
    let budget = executions.map_or(Budget::Time { limit, elapsed: &elapsed }, Budget::Executions);
    let list: Vec<diff::Change> = changes.list.iter().map(|change| change.for_search.clone()).collect();
    let (mut tallies, mut error) = (vec![Tally::default(); list.len()], None);
    let mut confirm = |difference| {
        context.examples.offer(&target.class, difference).map_err(|failure| {
            error = Some(Failure::Fatal(failure));
            Stopped
        })
    };
    let (executors, chance) = (Executors { new: &mut new, old: &mut old }, (module.seed(&target.class), budget));
    let outcome = diff::run((&subject, &layout), executors, (&list, &mut tallies), chance, &mut confirm);
    for (sum, tally) in lock(&context.tallies).iter_mut().zip(tallies) {
        sum.is_reached |= tally.is_reached;
        sum.compared += tally.compared;
    }
    let too_slow = || Failure::Lost("its calls are too slow".to_owned());
    outcome.map_err(|Stopped| error.or(new.failure).or(old.failure).unwrap_or_else(too_slow))
}

/// A class whose initialiser fails is searched all the same, since that may be the very difference.
fn load<'w, 'a>(
    worker: &'w mut Worker<'a>,
    marks: &Arc<Marks>,
    classes: Vec<ClassName>,
    when: &str,
    notes: &mut Vec<String>,
) -> Result<(Session<'w, 'a>, Layout), Failure> {
    worker.weave_marks(marks)?;
    let class = classes[0].clone();
    let mut session = Session::new(worker, classes);
    let Loaded { layout, initializer_problem, initializer_hangs } = session.load()?;
    let problem =
        initializer_problem.map(|problem| format!("The static initialiser of {class} fails {when}: {problem}"));
    if initializer_hangs {
        return Err(Failure::Lost(problem.unwrap_or_default()));
    }
    notes.extend(problem);
    Ok((session, layout))
}
