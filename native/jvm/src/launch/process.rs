//! A child process that is killed when its handle is dropped, and that can say why it ended by itself.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{io, thread};

use mockless_project::EngineError;

use super::output::Log;

/// How long a process that has closed its channel gets to exit before it is killed.
const GRACE: Duration = Duration::from_secs(2);

pub(super) struct Process {
    child: Child,
    log_path: PathBuf,
    last_output: Receiver<String>,
    _keeps_parent_thread: Sender<()>,
}

impl Process {
    pub(super) fn spawn(
        mut command: Command,
        log_path: &Path,
        on_end: impl FnOnce() + Send + 'static,
    ) -> Result<Process, EngineError> {
        let log = Log::open(log_path).map_err(EngineError::io("write", log_path))?;
        let program = PathBuf::from(command.get_program());
        let (spawned, child) = mpsc::channel();
        let (ended, last_output) = mpsc::channel();
        let (keeps_parent_thread, dropped) = mpsc::channel();
        let start = || {
            let (output, far_output) = io::pipe()?;
            command.stdin(Stdio::null()).stdout(far_output.try_clone()?).stderr(far_output);
            // Put the JVM in a process group of its own. Otherwise Ctrl-C would kill it, and its class would be stored
            // as having crashed.
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
            // Linux kills the child when the thread that forked it ends, so that thread lives as long as the handle.
            thread::Builder::new().name("mockless-jvm-output".to_owned()).spawn(move || {
                let _ = spawned.send(command.spawn());
                // Drop our copies of the child's pipe ends, or the pipes would stay open after the child ends.
                drop(command);
                let _ = ended.send(log.drain(output));
                on_end();
                let _ = dropped.recv();
            })?;
            child.recv().map_err(io::Error::other)?
        };
        let child = start().map_err(EngineError::io("start", &program))?;
        Ok(Process { child, log_path: log_path.to_owned(), last_output, _keeps_parent_thread: keeps_parent_thread })
    }

    pub(super) fn id(&self) -> u32 {
        self.child.id()
    }

    pub(super) fn kill(&mut self) {
        // Errors are ignored, since both calls fail only if the process is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    /// Returns the exit status and the last output of a process that has closed its channel.
    pub(super) fn last_words(&mut self) -> String {
        let deadline = Instant::now() + GRACE;
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(2));
        }
        self.kill();
        let status = self.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        let output = self.last_output.recv_timeout(GRACE).unwrap_or_default();
        format!("it ended with {status} (log: {})\n{output}", self.log_path.display()).trim_end().to_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
