//! All that the gate and the goals ask of the JVMs that compile and run test source. Our own tests fake it.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use mockless_jvm::launch::Surroundings;
use mockless_jvm::source::Compiler;
use mockless_jvm::source::runner::{Run, Runner};
use mockless_jvm::source::wire::{Mode, Source, Unit};
use mockless_project::EngineError;

use crate::Tests;

pub trait TestJvms: Sync {
    /// Compiles the sources together, and returns the classes or the errors of each, in their order.
    fn compile(&self, sources: &[Source<'_>], cancel: &AtomicBool) -> Result<Vec<Unit>, EngineError>;

    /// Returns a guarded JVM, which starts with its first use. `limit` replaces the usual time limit for one test.
    fn runner<'a>(
        &'a self,
        name: String,
        surroundings: Surroundings,
        limit: Option<Duration>,
        cancel: &'a AtomicBool,
    ) -> Box<dyn TestJvm + 'a>;
}

pub trait TestJvm: Send {
    /// Starts the JVM ahead of its first run.
    fn start(&mut self) -> Result<(), EngineError>;

    fn run(&mut self, tests: &Tests, mode: Mode) -> Result<Run, EngineError>;
}

impl TestJvms for Compiler {
    fn compile(&self, sources: &[Source<'_>], cancel: &AtomicBool) -> Result<Vec<Unit>, EngineError> {
        Compiler::compile(self, sources, cancel)
    }

    fn runner<'a>(
        &'a self,
        name: String,
        surroundings: Surroundings,
        limit: Option<Duration>,
        cancel: &'a AtomicBool,
    ) -> Box<dyn TestJvm + 'a> {
        Box::new(Runner::new(self.settings(), name, surroundings, limit, cancel))
    }
}

impl TestJvm for Runner<'_> {
    fn start(&mut self) -> Result<(), EngineError> {
        Runner::start(self)
    }

    fn run(&mut self, tests: &Tests, mode: Mode) -> Result<Run, EngineError> {
        Runner::run(self, &tests.class.binary(), tests.classes, &tests.methods, mode)
    }
}
