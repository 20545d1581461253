//! Runs test methods in a guarded JVM, and starts another when a test hangs or kills it.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use mockless_project::{EngineError, Settings};

use super::session::{Heard, Session};
use super::wire::{self, ClassFiles, Command, Mode, Outcome, Reply};
use crate::launch::Surroundings;

/// The time limit for one test, once its classes have been loaded.
const TEST_TIMEOUT: Duration = Duration::from_secs(10);

/// The time limit for the first test, which loads most of the classes, and for JUnit's start and a class's fixtures.
const PAUSE_TIMEOUT: Duration = Duration::from_secs(60);

/// What [`Run::lost`] says of a test whose time was up.
pub const TIMED_OUT: &str = "did not finish in time";

/// Keeps the JIT off the iterators of `Set.of` and `Map.of`. `SetOrder.java` changes their order to expose tests that
/// depend on it, and compiled code would miss that change.
const JVM_ARGS: [&str; 4] = [
    "-XX:CompileCommand=quiet",
    "-XX:CompileCommand=exclude,java.util.ImmutableCollections$MapN$*::*",
    "-XX:CompileCommand=exclude,java.util.ImmutableCollections$SetN$*::*",
    "-XX:CompileCommand=exclude,java.util.ImmutableCollections$Set12$*::*",
];

pub struct Runner<'a> {
    settings: &'a Settings,
    cancel: &'a AtomicBool,
    name: String,
    surroundings: Surroundings,
    session: Option<Session>,
    /// A time limit for every test, which replaces [`TEST_TIMEOUT`] and [`PAUSE_TIMEOUT`].
    limit: Option<Duration>,
}

/// What one run showed. A method may have no outcome, and then `lost` or `problem` says why.
#[derive(Default)]
pub struct Run {
    pub outcomes: Vec<Outcome>,
    /// The tests that hung or killed the JVM, each with a description of how.
    pub lost: Vec<(String, String)>,
    /// What went wrong outside any test.
    pub problem: Option<String>,
    /// What our own code threw, such as a driver that does not fit the project's version of its test framework.
    pub own_fault: Option<String>,
    pub exec: Vec<u8>,
}

impl<'a> Runner<'a> {
    pub fn new(
        settings: &'a Settings,
        name: String,
        surroundings: Surroundings,
        limit: Option<Duration>,
        cancel: &'a AtomicBool,
    ) -> Self {
        Runner { settings, cancel, name, surroundings, session: None, limit }
    }

    pub fn start(&mut self) -> Result<(), EngineError> {
        self.session = Some(self.take_session()?);
        Ok(())
    }

    /// Runs the methods. If one takes the JVM down, the rest go on in a new JVM, except in [`Mode::Junit`].
    pub fn run(
        &mut self,
        test_class: &str,
        classes: &ClassFiles,
        methods: &[&str],
        mode: Mode,
    ) -> Result<Run, EngineError> {
        if mode == Mode::Scenarios {
            return self.run_in_scenarios(test_class, classes, methods);
        }
        let mut run = Run::default();
        let mut left = methods.to_vec();
        while !left.is_empty() {
            self.follow(&Command::Run { test_class, classes, methods: &left, mode }, &mut run)?;
            let before = left.len();
            left.retain(|method| !run.mentions(method));
            if self.session.is_some() || mode == Mode::Junit || left.len() == before {
                break;
            }
        }
        Ok(run)
    }

    /// Returns only the outcomes of tests that failed or misbehaved. If one takes the JVM down, the others start over.
    fn run_in_scenarios(
        &mut self,
        test_class: &str,
        classes: &ClassFiles,
        methods: &[&str],
    ) -> Result<Run, EngineError> {
        let mut run = Run::default();
        let mut left = methods.to_vec();
        while !left.is_empty() && run.problem.is_none() {
            let lost_before = run.lost.len();
            self.follow(&Command::Run { test_class, classes, methods: &left, mode: Mode::Scenarios }, &mut run)?;
            if run.lost.len() == lost_before {
                break;
            }
            left.retain(|method| run.lost.iter().all(|(lost, _)| lost != method));
        }
        let checkout = self.settings.checkout();
        for outcome in &mut run.outcomes {
            let mut missing = outcome.missing_files.iter();
            if let Some(file) = missing.find(|file| checkout.may_be_private(file, &self.settings.project)) {
                let name = file.file_name().unwrap_or_default().display();
                outcome.depends_on = Some(format!("a file that git ignores ({name})"));
            }
        }
        run.outcomes.retain(|it| it.blocked.is_some() || it.depends_on.is_some() || !it.failures.is_empty());
        Ok(run)
    }

    /// Sends a command and adds its replies to `run`. The JVM is kept only if it is fit for another command.
    fn follow(&mut self, command: &Command<'_>, run: &mut Run) -> Result<(), EngineError> {
        let mut session = self.take_session()?;
        let mut running = None;
        let known = run.outcomes.len();
        let mut heard = session.ask(command, PAUSE_TIMEOUT, self.cancel)?;
        let how = loop {
            match heard {
                Heard::Reply(Reply::Started(method)) => running = Some(method),
                Heard::Reply(Reply::Finished(outcome)) => {
                    running = None;
                    run.outcomes.push(outcome);
                }
                Heard::Reply(Reply::Ended(end)) => {
                    run.problem = run.problem.take().or(end.problem);
                    run.exec = wire::from_base64(end.exec.as_deref().unwrap_or_default())?;
                    self.session = if end.spoiled { None } else { Some(session) };
                    return Ok(());
                }
                Heard::Reply(Reply::Refused(why)) => {
                    let how = format!("could not be run ({why})");
                    run.own_fault = Some(why);
                    break how;
                }
                Heard::Reply(other) => return Err(other.unexpected()),
                Heard::TimedOut => break TIMED_OUT.to_owned(),
                Heard::Died(why) => break format!("killed the JVM ({why})"),
            }
            let timeout = match (&running, self.limit) {
                (Some(_), Some(limit)) => limit,
                (Some(_), None) if run.outcomes.len() > known => TEST_TIMEOUT,
                _ => PAUSE_TIMEOUT,
            };
            heard = session.listen(timeout, self.cancel)?;
        };
        match running {
            Some(method) => run.lost.push((method, how)),
            None => run.problem = Some(format!("the class {how}")),
        }
        Ok(())
    }

    fn take_session(&mut self) -> Result<Session, EngineError> {
        if let Some(session) = self.session.take() {
            return Ok(session);
        }
        let project = &self.settings.project;
        let role = Command::OpenRunner {
            classpath: project.test_runtime_classpath.iter().chain(&project.runner_classpath).collect(),
            class_dirs: &project.class_dirs,
            framework: project.framework,
        };
        Session::open(self.settings, &self.name, self.jvm_args(), self.surroundings, &role, self.cancel)
    }

    fn jvm_args(&self) -> Vec<String> {
        let mut args = JVM_ARGS.map(String::from).to_vec();
        if self.surroundings != Surroundings::default() {
            // The user, home and spelling of the working folder change, as they will in another checkout.
            args.push("-Duser.name=someone-else".to_owned());
            args.push(format!("-Duser.home={}", self.settings.work_dir.join("no-home").display()));
            args.push(format!("-Duser.dir={}", self.settings.project.test_jvm.working_dir.join(".").display()));
        }
        args
    }
}

impl Run {
    fn mentions(&self, method: &str) -> bool {
        self.outcomes.iter().any(|outcome| outcome.method == method) || self.lost.iter().any(|(lost, _)| lost == method)
    }
}
