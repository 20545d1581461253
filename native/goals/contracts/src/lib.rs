//! The `contracts` goal: looks for breaches of contracts in the selected classes.

mod oracles;
mod vetting;

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Instant;

use mockless_findings::{Checked, Contracts, Dossier, Summary};
use mockless_jvm::worker::Worker;
use mockless_module::Module;
use mockless_module::targets::Target;
use mockless_project::schedule::Schedule;
use mockless_project::{EngineError, Event, Events, lock};
use mockless_supply::Supply;

pub use oracles::survey;

/// Programs are shallow, but the analysis of generic types recurses.
const STACK_BYTES: usize = 32 << 20;

pub fn run(module: &Module, start: Instant, events: Events) -> Result<(), EngineError> {
    let selection = module.select()?;
    let contracts = &Contracts::new(module);
    let mut summary = Summary::default();
    let written = oracles::write_for(contracts, &selection.targets, start, events, &mut summary)?;
    let dossier = |target: &Target| Dossier::of(contracts, target, &written);
    let dossiers: Vec<Dossier> = selection.targets.iter().map(dossier).filter(|it| !it.is_empty()).collect();
    let mut checked = check_all(contracts, &dossiers, start, events)?;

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
    mockless_findings::write(module.settings, findings, &summary).map(drop)
}

/// By position, the classes that had a turn.
fn check_all(
    contracts: &Contracts,
    dossiers: &[Dossier],
    start: Instant,
    events: Events,
) -> Result<BTreeMap<usize, Checked>, EngineError> {
    let (module, total) = (contracts.module, dossiers.len());
    let (settings, supply) = (module.settings, Supply::new(module));
    let workers = settings.limits.workers.min(total).max(1);
    let schedule = Mutex::new(Schedule::new(
        start,
        settings.limits.max_seconds,
        settings.search.seconds_per_class,
        total,
        workers,
    ));
    events(Event::Planned { classes: total, workers, seconds_left: lock(&schedule).seconds_left() });
    let (checked, failure) = (Mutex::new(BTreeMap::new()), Mutex::new(None));
    let work = |number| -> Result<(), EngineError> {
        let mut worker = Worker::new(module.settings, module.cancel, number);
        while let Some(turn) = Some(&schedule).filter(|_| lock(&failure).is_none()).and_then(|it| lock(it).next()) {
            worker.warm_up()?;
            let begun = Instant::now();
            let class = dossiers[turn.position].check(
                contracts,
                &supply,
                &mut worker,
                turn.time,
                settings.search.executions_per_class,
            )?;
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
