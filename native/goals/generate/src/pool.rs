//! The workers that search, each on one class at a time.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use mockless_jvm::worker::Worker;
use mockless_model::Skip;
use mockless_module::targets::Target;
use mockless_project::deadline::Deadline;
use mockless_project::schedule::Schedule;
use mockless_project::{EngineError, Event, Events, lock};
use mockless_results::generation::ClassResult;

use crate::agents::HandOver;
use crate::class_search;
use crate::context::Context;
use crate::incremental::Ledger;
use crate::searched::Searched;

/// Programs are shallow, but the analysis of generic types recurses.
const STACK_BYTES: usize = 32 << 20;

pub(crate) struct Pool<'a> {
    context: &'a Context<'a>,
    ledger: &'a Ledger<'a>,
    targets: &'a [Target],
    events: Events<'a>,
    workers: usize,
    schedule: Mutex<Schedule>,
    deadline: Deadline,
    has_failed: AtomicBool,
}

impl<'a> Pool<'a> {
    pub fn new(
        context: &'a Context<'a>,
        ledger: &'a Ledger<'a>,
        targets: &'a [Target],
        start: Instant,
        events: Events<'a>,
    ) -> Self {
        let settings = context.module.settings;
        let workers = settings.limits.workers.min(targets.len()).max(1);
        let schedule = Schedule::new(
            start,
            settings.limits.max_seconds,
            settings.search.seconds_per_class,
            targets.len(),
            workers,
        );
        events(Event::Planned { classes: targets.len(), workers, seconds_left: schedule.seconds_left() });
        Pool {
            context,
            ledger,
            targets,
            events,
            workers,
            schedule: Mutex::new(schedule),
            deadline: Deadline::of_search(&settings.limits, start),
            has_failed: AtomicBool::new(false),
        }
    }

    /// Keeps time back for the tests of earlier runs that wait for the gate.
    pub fn reserve_for(&self, tests: usize) {
        lock(&self.schedule).tests += tests;
    }

    /// By target, what was found if it had a turn.
    pub fn run(&self, hand_over: HandOver) -> Result<Vec<Option<Searched>>, EngineError> {
        let work = |number| {
            let finished = self.deadline.cut_off(self.context.module.cancel, |halt| self.work(number, halt, hand_over));
            finished.map(Option::unwrap_or_default).inspect_err(|_| self.has_failed.store(true, Ordering::Relaxed))
        };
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
        for finished in outcomes {
            finished?.into_iter().for_each(|(position, result)| searched[position] = Some(result));
        }
        Ok(searched)
    }

    fn work(
        &self,
        number: usize,
        halt: &AtomicBool,
        hand_over: HandOver,
    ) -> Result<Vec<(usize, Searched)>, EngineError> {
        let schedule = || lock(&self.schedule);
        let mut worker = Worker::new(self.context.module.settings, halt, number);
        let mut finished = Vec::new();
        while !self.has_failed.load(Ordering::Relaxed) && !self.deadline.has_passed() {
            let Some(turn) = schedule().next() else { break };
            let target = &self.targets[turn.position];
            (self.events)(Event::ClassStarted { class: target.class.binary() });
            let ready = worker.warm_up();
            let start = Instant::now();
            let searched = match ready
                .and_then(|()| class_search::search(self.context, &mut worker, target, turn.time, None))
            {
                // The turn counts, or the same class would use up the time of every run.
                Err(EngineError::Cancelled) if !self.context.module.cancel.load(Ordering::SeqCst) => {
                    let (class, skipped) = (target.class.binary(), Some(Skip::cut_off()));
                    Searched { result: ClassResult { class, skipped, ..ClassResult::default() }, ..Searched::default() }
                }
                searched => searched?,
            };
            self.ledger.count_turn(&target.class, turn.time, &searched, &worker.layers);
            self.ledger.store_searched(&target.class, &searched);
            let mut schedule = schedule();
            schedule.finish(&turn, start.elapsed());
            schedule.tests += searched.candidates();
            (self.events)(Event::ClassFinished {
                class: searched.result.class.clone(),
                candidates: searched.candidates(),
                skipped: searched.result.skip_code(),
                done: schedule.done,
                total: self.targets.len(),
                seconds_left: schedule.seconds_left(),
            });
            hand_over(turn.position, &searched);
            finished.push((turn.position, searched));
        }
        Ok(finished)
    }
}
