//! Looks for breaches of contracts, as a goal of its own and beside the search for tests.

mod beside;
mod finding;
mod oracles;
mod probes;
mod publish;
mod sarif;
mod suppressions;
mod turn;
mod vetting;

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Instant;

use mockless_model::ClassName;
use mockless_model::contract::Oracle;
use mockless_search::Subject;
use serde::Serialize;

use crate::events::{Event, Events};
use crate::module::Module;
use crate::schedule::Schedule;
use crate::targets::{self, Target};
use crate::worker::Worker;
use crate::{EngineError, lock};
pub(crate) use beside::{beside, unpin};
pub use oracles::survey;
pub(crate) use probes::Contracts;
pub(crate) use publish::publish;
use turn::{Checked, Dossier};

/// Programs are shallow, but the analysis of generic types recurses.
const STACK_BYTES: usize = 32 << 20;

/// `findings/findings.json`, beside its findings.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary {
    classes: Vec<Checked>,
    /// The classes that the time did not reach.
    left: Vec<String>,
    notes: Vec<String>,
    oracles: Option<oracles::Tally>,
    llm: Option<mockless_llm::Totals>,
}

pub(crate) fn run(module: &Module, start: Instant, events: Events) -> Result<(), EngineError> {
    let selection = targets::select(module.request, &module.index)?;
    let mut summary = Summary::default();
    let written = oracles::write_for(module, &selection.targets, start, events, &mut summary)?;
    let dossier = |target: &Target| Dossier::of(module, target, &written);
    let dossiers: Vec<Dossier> = selection.targets.iter().map(dossier).filter(|it| !it.is_empty()).collect();
    let mut checked = check_all(module, &dossiers, start, events)?;

    let mut findings = Vec::new();
    for (position, dossier) in dossiers.iter().enumerate() {
        match checked.remove(&position) {
            Some(mut class) => {
                findings.append(&mut class.findings);
                summary.classes.push(class);
            }
            None => summary.left.push(dossier.target.binary()),
        }
    }
    summary.notes.extend([module.index.notes(), module.knowledge.notes()].concat());
    publish::write(module.request, findings, &summary).map(drop)
}

/// By position, the classes that had a turn.
fn check_all(
    module: &Module,
    dossiers: &[Dossier],
    start: Instant,
    events: Events,
) -> Result<BTreeMap<usize, Checked>, EngineError> {
    let (options, total) = (&module.request.options, dossiers.len());
    let workers = options.workers.min(total).max(1);
    let schedule = Mutex::new(Schedule::new(start, options, total, workers));
    events(Event::Planned { classes: total, workers, seconds_left: lock(&schedule).seconds_left() });
    let (checked, failure) = (Mutex::new(BTreeMap::new()), Mutex::new(None));
    let work = |number| -> Result<(), EngineError> {
        let mut worker = Worker::new(module.request, module.cancel, number);
        while let Some(turn) = Some(&schedule).filter(|_| lock(&failure).is_none()).and_then(|it| lock(it).next()) {
            worker.warm_up()?;
            let begun = Instant::now();
            let class = dossiers[turn.position].check(module, &mut worker, turn.time, options.executions_per_class)?;
            let mut schedule = lock(&schedule);
            schedule.finish(&turn, begun.elapsed());
            events(Event::Info { message: format!("[{}/{total}] {}", schedule.done, class.in_words()) });
            lock(&checked).insert(turn.position, class);
        }
        Ok(())
    };
    in_threads(workers, |number| work(number).unwrap_or_else(|error| _ = lock(&failure).get_or_insert(error)))?;
    let checked = std::mem::take(&mut *lock(&checked));
    lock(&failure).take().map_or(Ok(checked), Err)
}

/// Runs `work` for each number from 1 to `count`, all at once.
fn in_threads(count: usize, work: impl Fn(usize) + Sync) -> Result<(), EngineError> {
    std::thread::scope(|scope| {
        let work = &work;
        (1..=count).try_for_each(|number| {
            let spawned = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || work(number));
            spawned.map(drop).map_err(|error| {
                EngineError::Input(format!("Could not start a thread: {error}. Lower {{option:workers}}."))
            })
        })
    })
}

/// The oracles that some class in the target's file could break.
fn applying(module: &Module, target: &ClassName, oracles: &[Oracle]) -> Vec<Oracle> {
    let nest = Subject::nest_of(&module.index, target);
    let applies =
        |oracle: &&Oracle| nest.iter().any(|class| mockless_search::attack::applies(&module.index, oracle, class));
    oracles.iter().filter(applies).cloned().collect()
}
