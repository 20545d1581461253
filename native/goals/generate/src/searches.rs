//! Searches the classes on the pool of workers, and stores each result as soon as it is there.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::time::Instant;

use mockless_jvm::worker::Worker;
use mockless_model::{ClassName, Skip};
use mockless_module::pool;
use mockless_module::targets::Target;
use mockless_project::deadline::Deadline;
use mockless_project::schedule::{Schedule, TimeSlice};
use mockless_project::{Engine, EngineError, Event, Events, lock};

use crate::agents::HandOver;
use crate::class_search;
use crate::context::Context;
use crate::incremental::ResultCache;
use crate::searched::Searched;

/// A module is an application if it has one of these classes.
const FRAMEWORKS: [&str; 3] =
    ["org/springframework/context/ApplicationContext", "org/hibernate/Session", "org/apache/ibatis/session/SqlSession"];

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
    let (module, settings) = (context.module, context.module.settings);
    // The results of the first turns of the classes that wait for a second one, by position.
    let first_turns: Mutex<BTreeMap<usize, Searched>> = Mutex::default();
    let search = |worker: &mut Worker, slice: &TimeSlice| {
        let target = &targets[slice.position];
        events(Event::ClassStarted { class: target.class.binary() });
        let mut searched = match class_search::search(context, worker, target, slice.time, None) {
            // Store a search that the deadline stopped too, or the same class would use up the time of every run.
            Err(EngineError::Cancelled) if !module.cancel.load(Ordering::SeqCst) => {
                Searched::empty(&target.class, Some(Skip::cut_off()))
            }
            searched => searched?,
        };
        cache.count_turn(&target.class, slice.time, &searched, &worker.layers);
        if let Some(first) = lock(&first_turns).get(&slice.position) {
            searched = first.clone().followed_by(searched);
        }
        cache.store_searched(&target.class, &searched);
        Ok(searched)
    };
    let finished = |schedule: &mut Schedule, slice: &TimeSlice, searched: &Searched| {
        if !slice.is_second_turn {
            schedule.forgive(searched.waited);
        }
        let first = lock(&first_turns).remove(&slice.position);
        schedule.tests = schedule.tests + searched.candidates() - first.map_or(0, |first| first.candidates());
        if searched.goals_left > 0 && schedule.ask_for_more(slice, searched.goals_left) {
            lock(&first_turns).insert(slice.position, searched.clone());
        }
        let (done, total) = if slice.is_second_turn {
            (schedule.done_again, schedule.total_again())
        } else {
            (schedule.done, targets.len())
        };
        if slice.is_second_turn && done == 1 {
            events(Event::Info { message: format!("Going on with the classes that have more to find: {total}") });
        }
        events(searched.finished_event(done, total, schedule.seconds_left()));
        hand_over(slice.position, searched);
    };
    let mut schedule = pool::plan(module, targets.len(), start, events);
    schedule.tests = waiting_tests;
    schedule.is_application = FRAMEWORKS.iter().any(|&name| module.index.class(&ClassName::new(name)).is_some());
    schedule.weigh_by(targets.iter().map(|target| target.complexity));
    // A model takes over each class after its first turn, and a count of executions is never cut short.
    if settings.search.engine == Engine::Search && settings.search.executions_per_class.is_none() {
        schedule.allow_second_turns();
    }
    pool::run(module, schedule, Deadline::of_search(&settings.limits, start), search, finished)
}
