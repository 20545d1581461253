//! Gives classes to the agents, on threads of their own, so that no worker waits for the model.

mod identity;
mod lab;
mod mutants;
mod nearest;
mod resume;
mod scope;
mod tally;
mod try_test;
mod turn;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{panic, thread};

use mockless_llm::Totals;
use mockless_module::llm_client;
use mockless_module::targets::Target;
use mockless_project::{Engine, EngineError, Event, Events};

use crate::context::Context;
use crate::incremental::Ledger;
use crate::searched::Searched;
use lab::Lab;

const STACK_BYTES: usize = 32 << 20;

/// The share of the time limit, and the most seconds, that are left for the gate.
const GATE_SHARE: f64 = 0.1;
const GATE_SECONDS: f64 = 60.0;

/// By target, what was found if it had a turn.
pub(crate) type Found = Vec<Option<Searched>>;

/// Takes a target, by its position, as soon as the search is done with it.
pub(crate) type HandOver<'a> = &'a (dyn Fn(usize, &Searched) + Sync);

#[derive(Default)]
pub(crate) struct Summary {
    pub totals: Option<Totals>,
    pub notes: Vec<String>,
}

/// Runs the search, the agents or both, as the engine option says.
pub(crate) fn beside(
    context: &Context,
    ledger: &Ledger,
    targets: &[Target],
    start: Instant,
    events: Events,
    search: impl FnOnce(HandOver) -> Result<Found, EngineError>,
) -> Result<(Found, Summary), EngineError> {
    let module = context.module;
    let settings = module.settings;
    let deadline = settings.limits.max_seconds.and_then(|limit| {
        start.checked_add(Duration::try_from_secs_f64(limit - (limit * GATE_SHARE).min(GATE_SECONDS)).ok()?)
    });
    let client = llm_client::open(module.settings, deadline, events, module.cancel)?;
    let (Some(client), Some(llm)) = (client, &settings.llm) else {
        return Ok((search(&|_, _| {})?, Summary::default()));
    };
    let lab = Lab::open(context, llm, deadline)?;
    let (sender, receiver) = mpsc::channel();
    let desk = Desk {
        lab: &lab,
        ledger,
        client: &client,
        targets,
        events,
        waiting: Mutex::new(receiver),
        finished: Mutex::default(),
        has_failed: AtomicBool::new(false),
    };
    let mut found: Found = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || desk.work());
        let threads: Vec<_> = (0..llm.concurrency.min(targets.len()).max(1)).map(spawn).collect();
        // The threads end when this goes, so it must go if the search fails or panics too.
        let sender = sender;
        let hand_over = |position, searched| drop(sender.send((position, searched)));
        let found = if settings.search.engine == Engine::Llm {
            let seconds_left = settings.limits.max_seconds.unwrap_or(0.0) as u64;
            events(Event::Planned { classes: targets.len(), workers: threads.len(), seconds_left });
            (0..targets.len()).for_each(|position| hand_over(position, None));
            Ok(targets.iter().map(|_| None).collect())
        } else {
            search(&|position, searched| hand_over(position, Some(searched.clone())))
        };
        desk.has_failed.fetch_or(found.is_err(), Ordering::Relaxed);
        drop(sender);
        let join = |thread: std::io::Result<thread::ScopedJoinHandle<_>>| match thread {
            Ok(thread) => thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload)),
            Err(error) => {
                Err(EngineError::Input(format!("Could not start a thread: {error}. Lower {{option:llm.concurrency}}.")))
            }
        };
        let ends: Vec<Result<(), EngineError>> = threads.into_iter().map(join).collect();
        ends.into_iter().collect::<Result<(), _>>().and(found)
    })?;
    for (position, searched) in desk.finished.into_inner().unwrap_or_else(PoisonError::into_inner) {
        found[position] = Some(searched);
    }
    ledger.note_layers(&lab.layers());
    let mut notes = lab.save();
    notes.extend(client.stopped().map(|stop| stop.to_string()));
    Ok((found, Summary { totals: Some(client.totals()), notes }))
}

struct Desk<'a, 'm> {
    lab: &'a Lab<'m>,
    ledger: &'a Ledger<'a>,
    client: &'a mockless_llm::Client<'m>,
    targets: &'a [Target],
    events: Events<'a>,
    waiting: Mutex<Receiver<(usize, Option<Searched>)>>,
    finished: Mutex<Vec<(usize, Searched)>>,
    has_failed: AtomicBool,
}

impl Desk<'_, '_> {
    fn work(&self) -> Result<(), EngineError> {
        let next = || self.waiting.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
        while let Some((position, searched)) = next() {
            if self.has_failed.load(Ordering::Relaxed) || self.lab.is_late() {
                continue;
            }
            let (target, is_alone) = (&self.targets[position], searched.is_none());
            if is_alone {
                (self.events)(Event::ClassStarted { class: target.class.binary() });
            }
            let searched = turn::take(self.lab, self.client, target, searched)
                .inspect_err(|_| self.has_failed.store(true, Ordering::Relaxed))?;
            // A turn that was cut short is taken again, and the replies that it got come from the cache.
            if !searched.awaits_model {
                if is_alone {
                    self.ledger.count_turn(&target.class, Duration::MAX, &searched, &self.lab.layers());
                }
                self.ledger.store_searched(&target.class, &searched);
            }
            let mut finished = self.finished.lock().unwrap_or_else(PoisonError::into_inner);
            if is_alone {
                (self.events)(Event::ClassFinished {
                    class: target.class.binary(),
                    candidates: searched.kills.candidates().filter_map(mockless_model::Test::source).count(),
                    skipped: searched.result.skip_code(),
                    done: finished.len() + 1,
                    total: self.targets.len(),
                    seconds_left: self.lab.seconds_left(finished.len() + 1, self.targets.len()),
                });
            }
            if let Some(message) = searched.record.as_ref().and_then(|record| record.headline(&target.class)) {
                (self.events)(Event::Info { message });
            }
            finished.push((position, searched));
        }
        Ok(())
    }
}
