//! Gives classes to the agents, on threads of their own, so that no worker waits for the model.

mod class_run;
mod identity;
mod missed_ways;
mod mutants;
mod nearest;
mod resume;
mod set_up;
mod shared;
mod tests_so_far;
mod try_test;
mod values;

use std::iter;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use mockless_llm::Totals;
use mockless_module::llm_client;
use mockless_module::targets::Target;
use mockless_project::deadline::Deadline;
use mockless_project::{Engine, EngineError, Event, Events, lock};

use crate::context::Context;
use crate::incremental::ResultCache;
use crate::searched::Searched;
use shared::SharedByAgents;

/// The agents stop early, to leave this share of the time limit for the gate's checks, but at most `GATE_SECONDS`.
const GATE_SHARE: f64 = 0.1;
const GATE_SECONDS: f64 = 60.0;

/// What was found for each target, or None if no time was left for it.
pub(crate) type Found = Vec<Option<Searched>>;

/// Passes a class to the agents as soon as its search has ended. The number is its index among the targets.
pub(crate) type HandOver<'a> = &'a (dyn Fn(usize, &Searched) + Sync);

#[derive(Default)]
pub(crate) struct Summary {
    pub totals: Option<Totals>,
    pub notes: Vec<String>,
}

/// Runs the search, the agents or both, as the engine option says.
pub(crate) fn run_with_search(
    context: &Context,
    cache: &ResultCache,
    targets: &[Target],
    start: Instant,
    events: Events,
    search: impl FnOnce(HandOver) -> Result<Found, EngineError> + Send,
) -> Result<(Found, Summary), EngineError> {
    let module = context.module;
    let settings = module.settings;
    let seconds = settings.limits.max_seconds.map(|limit| limit - (limit * GATE_SHARE).min(GATE_SECONDS));
    let deadline = Deadline::after(start, seconds);
    let client = llm_client::open(settings, deadline.0, events, module.cancel)?;
    let (Some(client), Some(llm)) = (client, &settings.llm) else {
        return Ok((search(&|_, _| {})?, Summary::default()));
    };
    let shared = SharedByAgents::open(context, llm, deadline)?;
    let (sender, receiver) = mpsc::channel();
    let (waiting, done, has_failed) = (Mutex::new(receiver), Mutex::new(0), AtomicBool::new(false));
    let queue = Queue { shared: &shared, cache, client: &client, targets, events, waiting, done, has_failed };
    let agent_threads = llm.concurrency.min(targets.len()).max(1);

    // The first job runs the search and fills the queue; the others are agents, which end once that job drops `sender`.
    let jobs = iter::once(Some((search, sender))).chain((0..agent_threads).map(|_| None));
    let results = mockless_threads::map_at_once(jobs, |job| {
        let result = match job {
            None => queue.work(),
            Some((_, sender)) if settings.search.engine == Engine::Llm => {
                let seconds_left = settings.limits.max_seconds.unwrap_or(0.0) as u64;
                events(Event::Planned { classes: targets.len(), workers: agent_threads, seconds_left });
                (0..targets.len()).for_each(|position| drop(sender.send((position, None))));
                Ok(Vec::new())
            }
            Some((search, sender)) => {
                search(&|position, searched| drop(sender.send((position, Some(searched.clone())))))
            }
        };
        result.inspect_err(|_| queue.has_failed.store(true, Ordering::Relaxed))
    });
    // What the agents made of a class replaces what the search found.
    let mut found: Found = vec![None; targets.len()];
    for result in results {
        for (slot, searched) in found.iter_mut().zip(result?) {
            *slot = searched.or(slot.take());
        }
    }
    cache.note_layers(&shared.layers());
    let mut notes = shared.save();
    notes.extend(client.stopped().map(|stop| stop.to_string()));
    Ok((found, Summary { totals: Some(client.totals()), notes }))
}

/// The classes that wait for the agents, each by its position and with what the search found, if there was one.
struct Queue<'a, 'm> {
    shared: &'a SharedByAgents<'m>,
    cache: &'a ResultCache<'a>,
    client: &'a mockless_llm::Client<'m>,
    targets: &'a [Target],
    events: Events<'a>,
    waiting: Mutex<Receiver<(usize, Option<Searched>)>>,
    done: Mutex<usize>,
    has_failed: AtomicBool,
}

impl Queue<'_, '_> {
    /// Takes classes until the queue is closed and empty, and returns the results of those that it took.
    fn work(&self) -> Result<Found, EngineError> {
        let mut found: Found = vec![None; self.targets.len()];
        let next = || lock(&self.waiting).recv().ok();
        while let Some((position, searched)) = next() {
            if self.has_failed.load(Ordering::Relaxed) || self.shared.deadline.has_passed() {
                continue;
            }
            // The `llm` engine has no search to report the class's progress or count its attempt, so do that here.
            let (target, has_no_search) = (&self.targets[position], searched.is_none());
            if has_no_search {
                (self.events)(Event::ClassStarted { class: target.class.binary() });
            }
            let searched = class_run::run(self.shared, self.client, target, searched)?;
            // Unfinished work is not stored. The next run repeats it, and gets the earlier replies from the cache.
            if !searched.awaits_model {
                if has_no_search {
                    self.cache.count_turn(&target.class, Duration::MAX, &searched, &self.shared.layers());
                }
                self.cache.store_searched(&target.class, &searched);
            }
            let (mut done, total) = (lock(&self.done), self.targets.len());
            *done += 1;
            if has_no_search {
                (self.events)(searched.finished_event(*done, total, self.shared.seconds_left(*done, total)));
            }
            if let Some(message) = searched.model_headline(&target.class) {
                (self.events)(Event::Info { message });
            }
            found[position] = Some(searched);
        }
        Ok(found)
    }
}
