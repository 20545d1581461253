//! The JVMs of one run of `check`, which take jobs from a queue.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use mockless_jvm::check::CheckJvm;
use mockless_project::{EngineError, Settings, lock};

/// This many JVMs start while the sources are read. One test class keeps no more busy.
const EARLY: usize = 2;

pub struct Jvms<'a> {
    all: Vec<Mutex<CheckJvm<'a>>>,
}

impl<'a> Jvms<'a> {
    pub fn new(settings: &'a Settings, cancel: &'a AtomicBool) -> Self {
        let numbers = 1..=settings.limits.workers.max(1);
        Jvms { all: numbers.map(|number| Mutex::new(CheckJvm::new(settings, cancel, number))).collect() }
    }

    pub fn start_first(&self) -> Result<(), EngineError> {
        mockless_threads::map_at_once(self.all.iter().take(EARLY), |jvm| lock(jvm).start()).into_iter().collect()
    }

    /// How many JVMs are worth having for this many test classes.
    pub fn count_for(&self, classes: usize) -> usize {
        self.all.len().min(classes + EARLY - 1)
    }

    pub fn set_subjects(&self, subjects: &BTreeSet<String>) {
        self.all.iter().for_each(|jvm| lock(jvm).subjects.clone_from(subjects));
    }

    /// Does the jobs in their order on `count` JVMs. After an error, no further job starts.
    pub fn run<J: Send>(
        &self,
        count: usize,
        jobs: Vec<J>,
        work: impl Fn(&mut CheckJvm<'a>, J) -> Result<(), EngineError> + Sync,
    ) -> Result<(), EngineError> {
        let (queue, has_failed) = (Mutex::new(jobs.into_iter()), AtomicBool::new(false));
        let next = || lock(&queue).next().filter(|_| !has_failed.load(Ordering::SeqCst));
        let results = mockless_threads::map_at_once(self.all.iter().take(count), |jvm| {
            let mut jvm = lock(jvm);
            let result = std::iter::from_fn(next).try_for_each(|job| work(&mut jvm, job));
            result.inspect_err(|_| has_failed.store(true, Ordering::SeqCst))
        });
        results.into_iter().collect()
    }
}
