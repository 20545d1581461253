//! What the agents of all classes share: templates, memory, and a few JVMs.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use mockless_agents::check::Protocols;
use mockless_agents::memory::Memory;
use mockless_agents::{Prompts, Settings};

use crate::gate::Audition;
use crate::module::Module;
use crate::request::{Engine, LlmOptions};
use crate::worker::Worker;
use crate::{EngineError, lock};

/// The agents mostly wait, so one set of their JVMs serves as many workers.
const WORKERS_PER_SET: usize = 4;

pub(super) struct Lab<'a> {
    pub module: &'a Module<'a>,
    pub settings: Settings,
    pub prompts: Prompts,
    pub memory: Option<Memory>,
    pub protocols: Option<Protocols>,
    pub auditions: Shelf<Audition<'a>>,
    pub workers: Shelf<Worker<'a>>,
    /// Its slot is held while a search is resumed, which takes JVMs of its own.
    pub searches: Shelf<usize>,
    start: Instant,
    deadline: Option<Instant>,
}

/// Things that serve one thread at a time.
pub(super) struct Shelf<T> {
    things: Vec<Mutex<T>>,
    turn: AtomicUsize,
}

impl<'a> Lab<'a> {
    pub fn open(module: &'a Module<'a>, llm: &LlmOptions, deadline: Option<Instant>) -> Result<Self, EngineError> {
        let (request, options) = (module.request, &module.request.options);
        let prompts = Prompts::load(llm.prompt_dir.as_deref()).map_err(|error| {
            EngineError::Input(format!("{error} Mend it, or leave {{option:llm.promptDir}} unset."))
        })?;
        let sets = options.workers.div_ceil(WORKERS_PER_SET).max(1);
        let limit = Duration::try_from_secs_f64(llm.test_seconds).unwrap_or(Duration::MAX);
        Ok(Lab {
            module,
            settings: settings(module, llm),
            prompts,
            memory: module.uses("memory").then(|| Memory::open(&options.state_dir)),
            protocols: module.uses("protocols").then(|| Protocols::open(&options.state_dir)),
            auditions: Shelf::new(sets, |at| Audition::new(request, at, limit, module.cancel)),
            workers: Shelf::new(sets, |at| Worker::new(request, module.cancel, options.workers + 1 + at)),
            searches: Shelf::new(sets, |at| options.workers + sets + 1 + at),
            start: Instant::now(),
            deadline,
        })
    }

    pub fn is_late(&self) -> bool {
        self.time_left().is_zero()
    }

    pub fn time_left(&self) -> Duration {
        self.deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// If the other classes take as long as those that are done.
    pub fn seconds_left(&self, done: usize, total: usize) -> u64 {
        self.start.elapsed().mul_f64((total - done) as f64 / done as f64).min(self.time_left()).as_secs()
    }

    pub fn layers(&self) -> Vec<String> {
        self.workers.things.iter().map(|worker| lock(worker).layers.clone()).max().unwrap_or_default()
    }

    /// Stores what was learned, and says what went wrong with that.
    pub fn save(&self) -> Vec<String> {
        self.memory.iter().for_each(Memory::save);
        self.protocols.iter().for_each(Protocols::save);
        self.memory.iter().flat_map(Memory::notes).chain(self.protocols.iter().flat_map(Protocols::notes)).collect()
    }
}

impl<T> Shelf<T> {
    fn new(count: usize, make: impl Fn(usize) -> T) -> Self {
        Shelf { things: (0..count).map(make).map(Mutex::new).collect(), turn: AtomicUsize::new(0) }
    }

    /// The first that is free, so that a JVM is started only when it is needed; or else a wait for one.
    pub fn borrow(&self) -> MutexGuard<'_, T> {
        let wait = || lock(&self.things[self.turn.fetch_add(1, Ordering::Relaxed) % self.things.len()]);
        self.things.iter().find_map(|thing| thing.try_lock().ok()).unwrap_or_else(wait)
    }
}

fn settings(module: &Module, llm: &LlmOptions) -> Settings {
    let (project, options) = (&module.request.project, &module.request.options);
    Settings {
        framework: project.framework,
        release: project.release,
        fakes: options.fakes,
        never_call: options.never_call.clone(),
        seed: options.seed as u64,
        temperature: llm.temperature,
        prompt_tokens: llm.context_tokens.saturating_sub(llm.output_tokens) as usize,
        target_coverage: llm.target_coverage,
        iterations: llm.iterations as usize,
        repairs: llm.repairs as usize,
        patience: llm.patience as usize,
        paths: llm.paths,
        min_plans: llm.min_plans,
        max_plans: llm.max_plans,
        usages: llm.usages,
        slice_complexity: module.uses("slices").then_some(llm.slice_complexity),
        hunts_mutants: options.engine == Engine::Hybrid,
    }
}
