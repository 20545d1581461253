//! The worker JVMs of a goal, each of which takes one class at a time from the schedule.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use mockless_jvm::worker::Worker;
use mockless_project::deadline::Deadline;
use mockless_project::schedule::{Schedule, TimeSlice};
use mockless_project::{EngineError, Event, Events, lock};

use crate::Module;

/// Makes the schedule for this many classes, with time counted from `start`, and announces it to the plugin.
pub fn plan(module: &Module, classes: usize, start: Instant, events: Events) -> Schedule {
    let (limits, search) = (&module.settings.limits, &module.settings.search);
    let workers = limits.workers.min(classes).max(1);
    let schedule = Schedule::new(start, limits.max_seconds, search.seconds_per_class, classes, workers);
    events(Event::Planned { classes, workers, seconds_left: schedule.seconds_left() });
    schedule
}

/// Does `work` for each class that the time allows, and then calls `finished` with the turn and its result.
/// Returns the last result of each class by position, with None for a class that got no time.
pub fn run<R: Send>(
    module: &Module,
    schedule: Schedule,
    deadline: Deadline,
    work: impl Fn(&mut Worker, &TimeSlice) -> Result<R, EngineError> + Sync,
    finished: impl Fn(&mut Schedule, &TimeSlice, &R) + Sync,
) -> Result<Vec<Option<R>>, EngineError> {
    let results = Mutex::new(Vec::from_iter((0..schedule.total).map(|_| None)));
    let (workers, schedule) = (schedule.workers, Mutex::new(schedule));
    let serve = |number: usize, halt: &AtomicBool| {
        let mut worker = Worker::new(module.settings, halt, number);
        while !deadline.has_passed() {
            let Some(slice) = lock(&schedule).next() else { break };
            worker.warm_up()?;
            let start = Instant::now();
            let result = work(&mut worker, &slice)?;
            let mut schedule = lock(&schedule);
            schedule.finish(&slice, start.elapsed());
            finished(&mut schedule, &slice, &result);
            lock(&results)[slice.position] = Some(result);
        }
        Ok(())
    };
    let outcomes = mockless_threads::map_at_once(1..=workers, |number| {
        deadline.cut_off(module.cancel, |halt| serve(number, halt)).inspect_err(|_| lock(&schedule).abandon())
    });
    outcomes.into_iter().try_for_each(|outcome| outcome.map(drop))?;
    Ok(std::mem::take(&mut lock(&results)))
}
