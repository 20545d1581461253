//! The generate step: search each class in a pool of workers, put what was found through the gate, and stage it.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use mockless_emit::Suite;
use mockless_model::ClassName;

use crate::agents::{self, HandOver};
use crate::class_search::{self, Searched};
use crate::events::{Event, Events};
use crate::generation::{ClassResult, Generation, Skip, StagedFile};
use crate::module::Module;
use crate::mutation::Kills;
use crate::schedule::Schedule;
use crate::targets::{Selection, Target};
use crate::worker::Worker;
use crate::{EngineError, destination, gate, lock, skips};

/// Programs are shallow, but the analysis of generic types recurses.
const STACK_BYTES: usize = 32 << 20;

pub(crate) fn generate(
    module: &Module,
    selection: Selection,
    start: Instant,
    events: Events,
) -> Result<(), EngineError> {
    let request = module.request;
    let staged = request.work_dir.join("staged");
    if staged.exists() {
        fs::remove_dir_all(&staged).map_err(EngineError::io("clear", &staged))?;
    }
    let search = |hand_over: HandOver| Pool::new(module, &selection.targets, start, events).run(hand_over);
    let ((searched, guard_layers), model) = agents::beside(module, &selection.targets, start, events, search)?;

    let mut classes = Vec::new();
    let mut all_kills = Vec::new();
    let mut suites = Vec::new();
    let mut records = Vec::new();
    for (target, searched) in selection.targets.iter().zip(searched) {
        let Searched { mut result, kills, record } = searched.unwrap_or_else(|| Searched {
            result: skipped(&target.class, skips::out_of_time()),
            kills: Kills::default(),
            record: None,
        });
        let tests: Vec<_> = kills.by_test.iter().map(|(test, _)| test.clone()).collect();
        let written: Vec<_> = kills.by_written.iter().map(|(test, _)| test.clone()).collect();
        if !tests.is_empty() || !written.is_empty() {
            let test_class = destination::choose(request, &target.class, &mut result.notes);
            let better_names = record.as_ref().map(agents::Record::better_names).unwrap_or_default();
            suites.push(Suite { better_names, ..Suite::new(&target.class, &test_class, tests, written) });
        }
        result.call_order = crate::call_order::of(module, &target.class);
        classes.push(result);
        all_kills.push(kills);
        records.push(record);
    }
    if !suites.is_empty() {
        let tests: usize = suites.iter().map(|suite| suite.tests.len() + suite.written.len()).sum();
        events(Event::Info { message: format!("Checking {tests} candidate tests in fresh JVMs") });
    }
    let mut kept = BTreeMap::new();
    for verdict in destination::judge(module, suites)? {
        let name = verdict.target.binary();
        let Some((result, kills)) = classes.iter_mut().zip(&all_kills).find(|(result, _)| result.class == name) else {
            continue;
        };
        result.notes.extend(verdict.notes);
        match verdict.outcome {
            Ok(accepted) => {
                result.mutation = kills.score(accepted.suite());
                kept.insert(name, accepted.suite().written.clone());
                let shared = module.fakes.stage_for(request, accepted.source())?;
                let staged = gate::stage(&accepted, request)?;
                result.staged = Some(StagedFile { fakes: staged.fakes + shared.len(), shared, ..staged });
            }
            Err(skip) => result.skipped = Some(skip),
        }
    }
    for (result, record) in classes.iter_mut().zip(records) {
        record.into_iter().for_each(|record| record.report(&kept.remove(&result.class).unwrap_or_default(), result));
    }
    classes.extend(selection.passed_over.into_iter().map(|(class, skip)| skipped(&class, skip)));

    let notes = [module.index.notes(), module.classpath_notes.clone(), module.knowledge.notes(), model.notes].concat();
    let index_millis = module.indexing.as_millis() as u64;
    let generation = Generation { guard_layers, classes, notes, index_millis, llm: model.totals };
    let path = request.work_dir.join("generation.json");
    let json = serde_json::to_vec_pretty(&generation).map_err(std::io::Error::from);
    json.and_then(|json| fs::write(&path, json)).map_err(EngineError::io("write", &path))
}

fn skipped(class: &ClassName, skip: Skip) -> ClassResult {
    ClassResult { class: class.binary(), skipped: Some(skip), ..ClassResult::default() }
}

struct Pool<'a> {
    module: &'a Module<'a>,
    targets: &'a [Target],
    events: Events<'a>,
    workers: usize,
    schedule: Mutex<Schedule>,
    has_failed: AtomicBool,
}

type Finished = Vec<(usize, Searched)>;

impl<'a> Pool<'a> {
    fn new(module: &'a Module<'a>, targets: &'a [Target], start: Instant, events: Events<'a>) -> Self {
        let options = &module.request.options;
        let workers = options.workers.min(targets.len()).max(1);
        let schedule = Schedule::new(start, options, targets.len(), workers);
        events(Event::Planned { classes: targets.len(), workers, seconds_left: schedule.seconds_left() });
        Pool { module, targets, events, workers, schedule: Mutex::new(schedule), has_failed: AtomicBool::new(false) }
    }

    /// By target, what was found if it had a turn; and the layers of the guard.
    fn run(&self, hand_over: HandOver) -> Result<(Vec<Option<Searched>>, Vec<String>), EngineError> {
        let work =
            |number| self.work(number, hand_over).inspect_err(|_| self.has_failed.store(true, Ordering::Relaxed));
        let outcomes: Vec<_> = std::thread::scope(|scope| {
            let spawn = |number| {
                std::thread::Builder::new()
                    .name(format!("mockless-{number}"))
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, move || work(number))
            };
            let threads: Vec<_> = (1..=self.workers).map(spawn).collect();
            let join = |thread: std::io::Result<std::thread::ScopedJoinHandle<_>>| match thread {
                Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                Err(error) => {
                    Err(EngineError::Input(format!("Could not start a thread: {error}. Lower {{option:workers}}.")))
                }
            };
            threads.into_iter().map(join).collect()
        });
        let mut searched: Vec<Option<Searched>> = self.targets.iter().map(|_| None).collect();
        let mut layers = Vec::new();
        for outcome in outcomes {
            let (finished, own_layers) = outcome?;
            finished.into_iter().for_each(|(position, result)| searched[position] = Some(result));
            layers = layers.max(own_layers);
        }
        Ok((searched, layers))
    }

    fn work(&self, number: usize, hand_over: HandOver) -> Result<(Finished, Vec<String>), EngineError> {
        let schedule = || lock(&self.schedule);
        let mut worker = Worker::new(self.module.request, self.module.cancel, number);
        let mut finished = Vec::new();
        while !self.has_failed.load(Ordering::Relaxed) {
            let Some(turn) = schedule().next() else { break };
            let target = &self.targets[turn.position];
            (self.events)(Event::ClassStarted { class: target.class.binary() });
            worker.warm_up()?;
            let start = Instant::now();
            let searched = class_search::search(self.module, &mut worker, target, turn.time, None)?;
            let mut schedule = schedule();
            schedule.finish(&turn, start.elapsed());
            (self.events)(Event::ClassFinished {
                class: searched.result.class.clone(),
                candidates: searched.kills.by_test.len(),
                skipped: searched.result.skipped.as_ref().map(|skip| skip.code),
                done: schedule.done,
                total: self.targets.len(),
                seconds_left: schedule.seconds_left(),
            });
            hand_over(turn.position, &searched);
            finished.push((turn.position, searched));
        }
        Ok((finished, worker.layers))
    }
}
