//! A warm, guarded JVM in which the search's programs run. It is replaced whenever user code takes it down.

mod codes;
mod crash;
mod database;
mod replies;
mod session;
mod suite;
mod versions;
pub(crate) mod wire;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use mockless_model::ClassName;
use mockless_project::{EngineError, Settings};

use crate::launch::{Jvm, Launch, Lost, Surroundings};
use codes::{Command, Status};
pub use database::{DatabaseCall, DatabaseTrial};
pub use session::{Loaded, Session, test_methods};
pub(crate) use suite::suite_arguments;
pub use suite::{SuiteJvm, SuiteMutant};
pub use versions::{ClassOutline, Mark, MarkPlace, Marks, MethodOutline, Piece};
use wire::{Frame, Reader};

/// A JVM that is silent for this long is given up. Its own watchdog reports a stuck program much sooner.
const CALL_TIMEOUT: Duration = Duration::from_secs(45);

/// After so many classes under test, a JVM is asked whether what they have left behind has worn it out. A new one
/// costs seconds, since it has to load the project's frameworks again.
const TARGETS_PER_CHECK: u32 = 25;

const JVM_ARGS: [&str; 4] = [
    // Coverage probes make big methods bigger, past the size at which the JVM stops compiling them.
    "-XX:-DontCompileHugeMethods",
    // Programs throw very often, and filling in a deep stack trace would cost more than the rest of a run.
    "-XX:MaxJavaStackTraceDepth=32",
    // Without this, optimised code throws exceptions with no stack trace, so a crash would have no place.
    "-XX:-OmitStackTraceInFastThrow",
    // Without this, the JVM writes and compiles a class for each operation in each loader.
    "-Djava.lang.invoke.MethodHandle.CUSTOMIZE_THRESHOLD=-1",
];

pub struct Worker<'a> {
    settings: &'a Settings,
    cancel: &'a AtomicBool,
    name: String,
    jvm: Option<Jvm>,
    targets: u32,
    /// What `diff` has each of this worker's JVMs weave into the changed classes.
    marks: Option<Arc<Marks>>,
    /// The guard's layers, such as `agent` and `seccomp`, that were active in this worker's latest JVM.
    pub layers: Vec<String>,
}

pub enum Failure {
    /// The JVM died or hung, and is gone.
    Lost(String),
    /// The command threw; this is its stack trace.
    Refused(String),
    /// No JVM can be started, or the user cancelled, so the whole run must end.
    Fatal(EngineError),
}

impl<'a> Worker<'a> {
    pub fn new(settings: &'a Settings, cancel: &'a AtomicBool, number: usize) -> Self {
        Worker::named(settings, cancel, format!("worker-{number}"))
    }

    pub fn named(settings: &'a Settings, cancel: &'a AtomicBool, name: String) -> Self {
        Worker { settings, cancel, name, jvm: None, targets: 0, marks: None, layers: Vec::new() }
    }

    /// Starts the JVM ahead of its first use, so that a class's budget does not pay for it.
    pub fn warm_up(&mut self) -> Result<(), EngineError> {
        self.targets += 1;
        if self.targets.is_multiple_of(TARGETS_PER_CHECK)
            && self.call(&Frame::new(Command::IsWorn), |reader| reader.flag()).unwrap_or(true)
        {
            self.kill();
        }
        match self.start() {
            Ok(()) => Ok(()),
            Err(Failure::Fatal(error)) => Err(error),
            Err(Failure::Lost(problem) | Failure::Refused(problem)) => Err(EngineError::Jvm(format!(
                "A worker could not read the test classpath or the coverage of the existing tests: {}. If {{option:baselineExec}} is set, check that it names a JaCoCo execution file.",
                first_line(&problem)
            ))),
        }
    }

    /// Counts the mutants that the PIT library finds in these classes, without running any of their code.
    pub fn count_mutants(&mut self, classes: &[ClassName]) -> Result<usize, Failure> {
        self.start()?;
        let mut frame = Frame::new(Command::CountMutants);
        frame.texts(classes.iter().map(ClassName::as_str));
        self.call(&frame, |reader| reader.count())
    }

    fn start(&mut self) -> Result<(), Failure> {
        if self.jvm.is_some() {
            return Ok(());
        }
        let launch = Launch {
            settings: self.settings,
            jar: "fork.jar",
            main_class: "dev.mocklesstester.fork.worker.Worker",
            name: &self.name,
            jvm_args: JVM_ARGS.map(str::to_owned).into(),
            surroundings: Surroundings::default(),
        };
        let jvm = Jvm::start(&launch).map_err(Failure::Fatal)?;
        self.layers = jvm.layers();
        self.jvm = Some(jvm);
        let mut frame = Frame::new(Command::Open);
        let project = &self.settings.project;
        let classpath: Vec<_> = project.test_runtime_classpath.iter().chain(&project.runner_classpath).collect();
        frame.texts(classpath.iter().map(|entry| entry.to_string_lossy()));
        frame.text(&self.settings.baseline.exec.as_ref().map(|path| path.to_string_lossy()).unwrap_or_default());
        self.call(&frame, |_| Some(()))?;
        self.send_marks()
    }

    fn kill(&mut self) {
        self.jvm = None;
    }

    fn call<T>(&mut self, frame: &Frame, read: impl FnOnce(&mut Reader) -> Option<T>) -> Result<T, Failure> {
        self.call_within(CALL_TIMEOUT, frame, read)
    }

    fn call_within<T>(
        &mut self,
        timeout: Duration,
        frame: &Frame,
        read: impl FnOnce(&mut Reader) -> Option<T>,
    ) -> Result<T, Failure> {
        exchange(&mut self.jvm, frame, timeout, self.cancel, read)
    }
}

/// Sends a command and reads its reply. After any failure the JVM is gone.
fn exchange<T>(
    slot: &mut Option<Jvm>,
    frame: &Frame,
    timeout: Duration,
    cancel: &AtomicBool,
    read: impl FnOnce(&mut Reader) -> Option<T>,
) -> Result<T, Failure> {
    let jvm = slot.as_mut().ok_or_else(|| Failure::Lost("it is not running".to_owned()))?;
    let failure = match jvm.call(&frame.0, timeout, cancel) {
        Ok(reply) => {
            let mut reader = Reader(&reply);
            match reader.code() {
                Some(Status::Done) => match read(&mut reader) {
                    Some(answer) => return Ok(answer),
                    None => Failure::Lost("its reply was garbled".to_owned()),
                },
                _ => Failure::Refused(reader.string().unwrap_or_default()),
            }
        }
        Err(Lost::Cancelled) => Failure::Fatal(EngineError::Cancelled),
        Err(lost) => Failure::Lost(lost.to_string()),
    };
    *slot = None;
    Err(failure)
}

pub fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}
