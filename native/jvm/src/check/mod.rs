//! A guarded JVM in which `check` runs the project's own tests. It is started again whenever a test takes it down.

pub mod wire;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use mockless_project::{EngineError, Settings};

use crate::launch::{Jvm, Launch, Lost, Surroundings};
use crate::source::wire::broken;
use crate::worker::suite_arguments;
use wire::{Command, Lines, Mutated, Probes, Ran, Reply, Run, TestClass};

/// The time limit for commands that run no test. It only ends a hang.
const PATIENCE: Duration = Duration::from_secs(600);

/// Finding a class's tests may run the source of their parameters.
const LIST_TIMEOUT: Duration = Duration::from_secs(60);

pub struct CheckJvm<'a> {
    settings: &'a Settings,
    cancel: &'a AtomicBool,
    name: String,
    jvm: Option<Jvm>,
    /// Whether the running JVM has been told the classpath.
    is_open: bool,
    /// The names of the methods that runs may empty or watch. They must be set before the first command.
    pub subjects: BTreeSet<String>,
    /// The classes that hold mutants, which a new JVM has to be told again.
    mutated: Vec<String>,
}

/// Why a command has no answer, where user code may be the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoAnswer {
    #[error("it did not finish in time")]
    TimedOut,
    #[error("its JVM died")]
    Died,
    #[error("its framework could not start it ({0})")]
    Refused(String),
}

pub type Answer<T> = Result<Result<T, NoAnswer>, EngineError>;

impl<'a> CheckJvm<'a> {
    pub fn new(settings: &'a Settings, cancel: &'a AtomicBool, number: usize) -> Self {
        let (name, subjects) = (format!("check-{number}"), BTreeSet::new());
        CheckJvm { settings, cancel, name, jvm: None, is_open: false, subjects, mutated: Vec::new() }
    }

    /// Starts the JVM ahead of its first command, unless it is running.
    pub fn start(&mut self) -> Result<(), EngineError> {
        if self.jvm.is_none() {
            let launch = Launch {
                settings: self.settings,
                jar: "fork.jar",
                main_class: "dev.mocklesstester.fork.check.Check",
                name: &self.name,
                jvm_args: suite_arguments(&self.settings.project),
                surroundings: Surroundings::default(),
            };
            (self.jvm, self.is_open) = (Some(Jvm::start(&launch)?), false);
        }
        Ok(())
    }

    /// Maps the id of each test in the class to its name, `Class#method`.
    pub fn list(&mut self, class: &TestClass) -> Answer<BTreeMap<String, String>> {
        self.ask(
            &Command::List(class),
            LIST_TIMEOUT,
            |reply| if let Reply::Listed(it) = reply { Some(it) } else { None },
        )
    }

    /// Builds PIT's mutants into the classes with these internal names. Every JVM gives them the same ids.
    pub fn mutate(&mut self, classes: &[String]) -> Answer<Mutated> {
        self.mutated.clear();
        let read = |reply| if let Reply::Mutated(it) = reply { Some(it) } else { None };
        let mutated = self.ask(&Command::Mutate(classes), PATIENCE, read)?;
        if mutated.is_ok() {
            self.mutated = classes.to_vec();
        }
        Ok(mutated)
    }

    pub fn lines(&mut self, probes: &[Probes]) -> Answer<Vec<Lines>> {
        self.ask(&Command::Lines(probes), PATIENCE, |reply| if let Reply::Lines(it) = reply { Some(it) } else { None })
    }

    pub fn run(&mut self, run: &Run, timeout: Duration) -> Answer<Ran> {
        let is_whole = |ran: &Ran| ran.outcomes.len() == run.tests.len();
        let read = |reply| if let Reply::Ran(it) = reply { Some(*it).filter(is_whole) } else { None };
        self.ask(&Command::Run(run), timeout, read)
    }

    fn ask<T>(&mut self, command: &Command, timeout: Duration, read: impl FnOnce(Reply) -> Option<T>) -> Answer<T> {
        self.start()?;
        if !self.is_open {
            self.open()?;
        }
        match self.call(command, timeout)? {
            Ok(reply) => read(reply).map(Ok).ok_or_else(|| broken("it answers another command")),
            Err(no_answer) => Ok(Err(no_answer)),
        }
    }

    fn open(&mut self) -> Result<(), EngineError> {
        let (project, subjects, mutated) = (&self.settings.project, self.subjects.clone(), self.mutated.clone());
        let classpath = project.test_runtime_classpath.iter().chain(&project.runner_classpath).collect();
        let open = Command::Open { classpath, class_dirs: &project.class_dirs, subjects: &subjects };
        let mut reply = self.call(&open, PATIENCE)?;
        if matches!(reply, Ok(Reply::Opened(true))) && !mutated.is_empty() {
            reply = self.call(&Command::Mutate(&mutated), PATIENCE)?;
        }
        self.is_open = reply.is_ok();
        reply.map(drop).map_err(|why| {
            let log = self.settings.work_dir.join("logs").join(format!("{}.log", self.name));
            EngineError::Jvm(format!(
                "The JVM of check could not read the test classpath: {why}. See {}.",
                log.display()
            ))
        })
    }

    fn call(&mut self, command: &Command, timeout: Duration) -> Answer<Reply> {
        let frame = serde_json::to_vec(command).map_err(|error| {
            EngineError::Input(format!("A path of the project is not valid Unicode ({error}). Rename it."))
        })?;
        let Some(jvm) = &mut self.jvm else { return Ok(Err(NoAnswer::Died)) };
        let no_answer = match jvm.call(&frame, timeout, self.cancel) {
            Ok(frame) => {
                return match serde_json::from_slice(&frame).map_err(|error| broken(&error.to_string()))? {
                    Reply::Refused(thrown) => Ok(Err(NoAnswer::Refused(thrown))),
                    reply => Ok(Ok(reply)),
                };
            }
            Err(Lost::Cancelled) => return Err(EngineError::Cancelled),
            Err(Lost::TimedOut) => NoAnswer::TimedOut,
            Err(Lost::Died(_)) => NoAnswer::Died,
        };
        self.jvm = None;
        Ok(Err(no_answer))
    }
}
