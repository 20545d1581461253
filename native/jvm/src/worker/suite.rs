//! A guarded JVM for the project's own tests that need a mocking agent or a container. It holds the mutants of many
//! classes at once. `Suite.java` is the other side.

use std::sync::atomic::AtomicBool;

use mockless_model::ClassName;
use mockless_project::{EngineError, ProjectModel, Settings};

use super::codes::Command;
use super::test_methods::{Limits, Run, TestClass, TestMethod, read_run};
use super::wire::{Frame, Reader};
use super::{Failure, exchange};
use crate::launch::{Jvm, Launch, Surroundings};

/// Finding the mutants runs no user code, so this limit only ends a hang.
const OPEN_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(600);

/// Spring Boot would insist on the real Logback, and set up the project's log files.
const NO_BOOT_LOGGING: &str = "-Dorg.springframework.boot.logging.LoggingSystem=none";

/// Mockito's inline mock maker cannot attach this agent by itself under the guard, so the JVM starts with it.
const MOCKING_AGENT: &str = "byte-buddy-agent";

pub struct SuiteJvm<'a> {
    settings: &'a Settings,
    cancel: &'a AtomicBool,
    jvm: Option<Jvm>,
}

pub struct SuiteMutant {
    pub class: ClassName,
    /// Whether the build's own run of the tests entered the mutant's method.
    pub is_covered: bool,
}

impl<'a> SuiteJvm<'a> {
    pub fn new(settings: &'a Settings, cancel: &'a AtomicBool) -> Self {
        SuiteJvm { settings, cancel, jvm: None }
    }

    pub fn is_running(&self) -> bool {
        self.jvm.is_some()
    }

    pub fn stop(&mut self) {
        self.jvm = None;
    }

    /// Starts the JVM, and returns the mutants of these classes. Those of one class are in the order that a worker gives.
    pub fn start(&mut self, classes: &[ClassName]) -> Result<Vec<SuiteMutant>, Failure> {
        let project = &self.settings.project;
        let launch = Launch {
            settings: self.settings,
            jar: "fork.jar",
            main_class: "dev.mocklesstester.fork.suite.Suite",
            name: "suite",
            jvm_args: suite_arguments(project),
            surroundings: Surroundings::default(),
        };
        self.jvm = Some(Jvm::start(&launch).map_err(|error| Failure::Lost(error.to_string()))?);

        let mut frame = Frame::new(Command::Open);
        let classpath: Vec<_> = project.test_runtime_classpath.iter().chain(&project.runner_classpath).collect();
        frame.texts(classpath.iter().map(|entry| entry.to_string_lossy()));
        frame.text(&self.settings.baseline.exec.as_ref().map(|path| path.to_string_lossy()).unwrap_or_default());
        frame.texts(classes.iter().map(ClassName::as_str));
        let mutant = |reader: &mut Reader| Some(SuiteMutant { class: reader.class()?, is_covered: reader.flag()? });
        exchange(&mut self.jvm, &frame, OPEN_TIMEOUT, self.cancel, |reader| reader.list(mutant))
    }

    pub fn list_tests(&mut self, class: &ClassName, limits: Limits) -> Result<(Run, Vec<TestMethod>), EngineError> {
        let class = TestClass::new(class, &[]);
        self.ask(&class.list_command(limits), limits, |reader| class.read_tests(reader))
    }

    pub fn run_test(&mut self, test: &TestMethod, mutant: Option<usize>, limits: Limits) -> Result<Run, EngineError> {
        self.ask(&test.run_command(mutant, limits), limits, |_| Some(())).map(|(run, ())| run)
    }

    /// Sends a command that runs test code. A lost JVM is reported as that test's ending.
    fn ask<T: Default>(
        &mut self,
        frame: &Frame,
        limits: Limits,
        read_rest: impl FnOnce(&mut Reader) -> Option<T>,
    ) -> Result<(Run, T), EngineError> {
        let read = |reader: &mut Reader| Some((read_run(reader)?, read_rest(reader)?));
        match exchange(&mut self.jvm, frame, limits.time, self.cancel, read) {
            Ok(answer) => Ok(answer),
            Err(Failure::Lost(problem) | Failure::Refused(problem)) => Ok((Run::lost(&problem, limits), T::default())),
            Err(Failure::Fatal(error)) => Err(error),
        }
    }
}

/// The arguments that a JVM needs to run tests with Mockito or Spring under the guard.
pub(crate) fn suite_arguments(project: &ProjectModel) -> Vec<String> {
    let is_agent = |name: &str| name.starts_with(MOCKING_AGENT) && name.ends_with(".jar");
    let mut jars = project.test_runtime_classpath.iter().filter(|entry| entry.is_file());
    let agent = jars.find(|jar| jar.file_name().is_some_and(|name| is_agent(&name.to_string_lossy())));
    let mut arguments = vec![NO_BOOT_LOGGING.to_owned()];
    arguments.extend(agent.map(|jar| format!("-javaagent:{}", jar.display())));
    arguments
}
