//! What the agents of all classes share: templates, memory, and a few JVMs.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use mockless_agents::Prompts;
use mockless_agents::memory::Memory;
use mockless_analysis::Protocols;
use mockless_gate::Tester;
use mockless_jvm::worker::Worker;
use mockless_module::{Module, llm_client};
use mockless_project::deadline::Deadline;
use mockless_project::{Engine, EngineError, Feature, LlmOptions, lock};

use crate::context::Context;

/// The agents get one set of JVMs for every so many workers, since they mostly wait for the model.
const WORKERS_PER_SET: usize = 4;

pub(super) struct SharedByAgents<'a> {
    pub module: &'a Module<'a>,
    pub context: &'a Context<'a>,
    pub agent_settings: mockless_agents::Settings,
    pub prompts: Prompts,
    pub memory: Option<Memory>,
    pub protocols: Option<&'a Protocols>,
    pub testers: JvmPool<Tester<'a>>,
    pub workers: JvmPool<Worker<'a>>,
    /// Separate workers for resumed searches, which run long and would hold up the short jobs of `workers`.
    pub search_workers: JvmPool<Worker<'a>>,
    start: Instant,
    pub deadline: Deadline,
}

/// A few JVMs of one kind, each of which serves one thread at a time.
pub(super) struct JvmPool<T> {
    jvms: Vec<Mutex<T>>,
    next: AtomicUsize,
}

impl<'a> SharedByAgents<'a> {
    pub fn open(context: &'a Context<'a>, llm: &LlmOptions, deadline: Deadline) -> Result<Self, EngineError> {
        let (module, settings) = (context.module, context.module.settings);
        let sets = settings.limits.workers.div_ceil(WORKERS_PER_SET).max(1);
        let limit = Duration::try_from_secs_f64(llm.test_seconds).unwrap_or(Duration::MAX);
        let worker = |at| Worker::new(settings, module.cancel, settings.limits.workers + 1 + at);
        Ok(SharedByAgents {
            module,
            context,
            agent_settings: agent_settings(module, llm),
            prompts: llm_client::prompts(llm)?,
            memory: module.uses(Feature::Memory).then(|| Memory::open(&settings.state_dir)),
            protocols: module.uses(Feature::Protocols).then(|| module.knowledge.protocols()),
            testers: JvmPool::new(sets, |at| {
                Tester::new(&module.compiler, &format!("model-{at}"), Some(limit), module.cancel)
            }),
            workers: JvmPool::new(sets, worker),
            search_workers: JvmPool::new(sets, |at| worker(sets + at)),
            start: Instant::now(),
            deadline,
        })
    }

    /// Estimates the time left, supposing that the other classes take as long as those that are done.
    pub fn seconds_left(&self, done: usize, total: usize) -> u64 {
        self.start.elapsed().mul_f64((total - done) as f64 / done as f64).min(self.deadline.time_left()).as_secs()
    }

    pub fn layers(&self) -> Vec<String> {
        self.workers.jvms.iter().map(|worker| lock(worker).layers.clone()).max().unwrap_or_default()
    }

    /// Saves the agents' memory and the typestate, and returns warnings about the memory's file.
    pub fn save(&self) -> Vec<String> {
        self.memory.iter().for_each(Memory::save);
        self.protocols.into_iter().for_each(Protocols::save);
        self.memory.iter().flat_map(Memory::notes).collect()
    }
}

impl<T> JvmPool<T> {
    fn new(count: usize, make: impl Fn(usize) -> T) -> Self {
        JvmPool { jvms: (0..count).map(make).map(Mutex::new).collect(), next: AtomicUsize::new(0) }
    }

    /// Returns the first free JVM, so that another starts only when it is needed. If all are busy, it waits for one.
    pub fn borrow(&self) -> MutexGuard<'_, T> {
        let wait = || lock(&self.jvms[self.next.fetch_add(1, Ordering::Relaxed) % self.jvms.len()]);
        self.jvms.iter().find_map(|jvm| jvm.try_lock().ok()).unwrap_or_else(wait)
    }
}

fn agent_settings(module: &Module, llm: &LlmOptions) -> mockless_agents::Settings {
    let (project, settings) = (&module.settings.project, module.settings);
    mockless_agents::Settings {
        framework: project.framework,
        release: project.release,
        fakes: settings.search.fakes,
        inject_fields: settings.search.inject_fields,
        never_call: settings.guard.never_call.clone(),
        seed: settings.search.seed as u64,
        temperature: llm.temperature,
        prompt_tokens: llm.context_tokens.saturating_sub(llm.output_tokens) as usize,
        class_tokens: llm.tokens_per_class,
        target_coverage: llm.target_coverage,
        iterations: llm.iterations as usize,
        repairs: llm.repairs as usize,
        patience: llm.patience as usize,
        paths: llm.paths,
        min_plans: llm.min_plans,
        max_plans: llm.max_plans,
        usages: llm.usages,
        slice_complexity: module.uses(Feature::Slices).then_some(llm.slice_complexity),
        follows_search: settings.search.engine == Engine::Hybrid,
    }
}
