//! Searches the classes on the pool of workers, and stores each result as soon as it is there.

use std::sync::atomic::Ordering;
use std::time::Instant;

use mockless_jvm::worker::Worker;
use mockless_model::Skip;
use mockless_module::pool;
use mockless_module::targets::Target;
use mockless_project::deadline::Deadline;
use mockless_project::schedule::{Schedule, TimeSlice};
use mockless_project::{EngineError, Event, Events};

use crate::agents::HandOver;
use crate::class_search;
use crate::context::Context;
use crate::incremental::ResultCache;
use crate::searched::Searched;

/// Returns what was found for each target, or None if no time was left for it. `waiting_tests` is how many tests of
/// earlier runs wait for the gate, which needs time for those too.
pub(crate) fn run(
    context: &Context,
    cache: &ResultCache,
    targets: &[Target],
    waiting_tests: usize,
    start: Instant,
    events: Events,
    hand_over: HandOver,
) -> Result<Vec<Option<Searched>>, EngineError> {
    let module = context.module;
    let search = |worker: &mut Worker, slice: &TimeSlice| {
        let target = &targets[slice.position];
        events(Event::ClassStarted { class: target.class.binary() });
        let searched = match class_search::search(context, worker, target, slice.time, None) {
            // Store a search that the deadline stopped too, or the same class would use up the time of every run.
            Err(EngineError::Cancelled) if !module.cancel.load(Ordering::SeqCst) => {
                Searched::empty(&target.class, Some(Skip::cut_off()))
            }
            searched => searched?,
        };
        cache.count_turn(&target.class, slice.time, &searched, &worker.layers);
        cache.store_searched(&target.class, &searched);
        Ok(searched)
    };
    let finished = |schedule: &mut Schedule, position: usize, searched: &Searched| {
        schedule.tests += searched.candidates();
        events(searched.finished_event(schedule.done, targets.len(), schedule.seconds_left()));
        hand_over(position, searched);
    };
    let mut schedule = pool::plan(module, targets.len(), start, events);
    schedule.tests = waiting_tests;
    pool::run(module, schedule, Deadline::of_search(&module.settings.limits, start), search, finished)
}
