//! Starts and ends JVMs under the guard, and exchanges frames (messages of bytes) with them without reading those.

mod command;
mod environment;
#[cfg_attr(not(target_os = "linux"), path = "no_kernel.rs")]
mod kernel;
mod logging;
mod output;
#[cfg_attr(windows, path = "named_pipes.rs")]
mod pipes;
mod process;
mod surroundings;

use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use mockless_project::{EngineError, Settings};
use tempfile::TempDir;

use pipes::Pipes;
use process::Process;
pub use surroundings::Surroundings;

/// The first message from a JVM, which `Channel.open` in `jvm/guard` sends once the guard's agent is in place.
const GREETING: &[u8] = b"mockless-guard 1";
const START_TIMEOUT: Duration = Duration::from_secs(120);
const SEND_TIMEOUT: Duration = Duration::from_secs(60);

const CANCEL_CHECK: Duration = Duration::from_millis(50);
/// The most bytes in a frame. A greater length means that the stream is corrupt.
const MAX_FRAME: usize = 1 << 30;

/// Why the pipes to a JVM could not send or receive a frame.
enum Broken {
    TimedOut,
    Cancelled,
    Closed,
}

pub struct Launch<'a> {
    pub settings: &'a Settings,
    /// The name of the only jar on the JVM's class path, such as `fork.jar`. It lies in `Settings::tools_dir`.
    pub jar: &'a str,
    pub main_class: &'a str,
    /// The name of the JVM's scratch folder and log file.
    pub name: &'a str,
    /// These arguments come last, so they override our defaults and the test JVM's arguments.
    pub jvm_args: Vec<String>,
    pub surroundings: Surroundings,
}

/// Why a JVM gave no answer. It is dead in every case.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Lost {
    #[error("it did not answer in time")]
    TimedOut,
    /// The process ended. The text gives its exit status and its last output.
    #[error("{0}")]
    Died(String),
    #[error("the run was cancelled")]
    Cancelled,
}

/// A running JVM. Dropping it kills the process, and then removes its scratch folder.
pub struct Jvm {
    process: Process,
    pipes: Pipes,
    layers: Vec<String>,
    scratch: TempDir,
}

impl Jvm {
    /// Returns once the JVM has confirmed that its agent is in place.
    pub fn start(launch: &Launch<'_>) -> Result<Jvm, EngineError> {
        let work_dir = &launch.settings.work_dir;
        let scratch = scratch_for(launch)?;
        // Put the `@` argument files in a folder that user code does not see, and that is deleted once the JVM is up.
        let private = new_folder(&work_dir.join("scratch"), "arguments-")?;
        let mut command = command::build(launch, scratch.path(), private.path())?;
        let pipes = Pipes::attach(&mut command)
            .map_err(|source| EngineError::Io { action: "open pipes to a JVM".to_owned(), source })?;
        let mut layers = vec!["agent".to_owned()];
        layers.extend(kernel::confine(&mut command, scratch.path()));
        let log = work_dir.join("logs").join(format!("{}.log", launch.name));
        let process = Process::spawn(command, &log, pipes.release())?;

        let mut jvm = Jvm { process, pipes, layers, scratch };
        let problem = match jvm.receive(START_TIMEOUT, &AtomicBool::new(false)) {
            Ok(greeting) if greeting == GREETING => return Ok(jvm),
            Ok(_) => "its guard.jar is from another version of the plugin".to_owned(),
            Err(lost) => lost.to_string(),
        };
        Err(EngineError::Jvm(format!(
            "The JVM at {} did not start: {problem}\nCheck the JVM arguments of the build's tests, and workerHeap.",
            launch.settings.project.java_home.display()
        )))
    }

    /// Sends a frame and waits for the reply, both within `timeout`.
    pub fn call(&mut self, frame: &[u8], timeout: Duration, cancel: &AtomicBool) -> Result<Vec<u8>, Lost> {
        let deadline = Instant::now().checked_add(timeout);
        let reply = self.pipes.send(frame, deadline, cancel).and_then(|()| self.pipes.receive(deadline, cancel));
        reply.map_err(|broken| self.lose(broken))
    }

    pub fn send(&mut self, frame: &[u8]) -> Result<(), Lost> {
        let deadline = Instant::now().checked_add(SEND_TIMEOUT);
        self.pipes.send(frame, deadline, &AtomicBool::new(false)).map_err(|broken| self.lose(broken))
    }

    pub fn receive(&mut self, timeout: Duration, cancel: &AtomicBool) -> Result<Vec<u8>, Lost> {
        self.pipes.receive(Instant::now().checked_add(timeout), cancel).map_err(|broken| self.lose(broken))
    }

    /// Returns the guard's active layers: `agent`, then `landlock` and `seccomp` if this kernel enforces them.
    pub fn layers(&self) -> Vec<String> {
        self.layers.clone()
    }

    /// The JVM's `java.io.tmpdir`, and the only place where it can write.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub fn process_id(&self) -> u32 {
        self.process.id()
    }

    fn lose(&mut self, broken: Broken) -> Lost {
        let lost = match broken {
            Broken::TimedOut => Lost::TimedOut,
            Broken::Cancelled => Lost::Cancelled,
            Broken::Closed => Lost::Died(self.process.last_words()),
        };
        self.process.kill();
        lost
    }
}

/// Makes the JVM's scratch folder in the work folder, or in the system's temporary folder if [`Surroundings`] says so.
fn scratch_for(launch: &Launch<'_>) -> Result<TempDir, EngineError> {
    let prefix = format!("{}-{}", launch.name, launch.surroundings.scratch_infix());
    if launch.surroundings.uses_the_system_temp()
        && let Ok(folder) = new_folder(&std::env::temp_dir(), &format!("mockless-{prefix}"))
    {
        return Ok(folder);
    }
    new_folder(&launch.settings.work_dir.join("scratch"), &prefix)
}

fn new_folder(parent: &Path, prefix: &str) -> Result<TempDir, EngineError> {
    fs::create_dir_all(parent)
        .and_then(|()| tempfile::Builder::new().prefix(prefix).tempdir_in(parent))
        .map_err(EngineError::io("create a folder in", parent))
}
