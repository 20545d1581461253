//! Starts a JVM that compiles or runs test source, sends it commands and reads its replies.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use mockless_project::{EngineError, Settings};

use super::wire::{self, Command, Reply};
use crate::launch::{Jvm, Launch, Lost, Surroundings};

/// The time limit for steps that run no user code. It only ends a hang, so it is long enough for a slow machine.
pub const PATIENCE: Duration = Duration::from_secs(600);

pub struct Session {
    jvm: Jvm,
}

/// Either a reply, or the way in which the JVM was lost. A lost JVM cannot be asked again.
pub enum Heard {
    Reply(Reply),
    TimedOut,
    Died(String),
}

impl Session {
    /// Starts the JVM and gives it its role, as a compiler or a runner.
    pub fn open(
        settings: &Settings,
        name: &str,
        jvm_args: Vec<String>,
        surroundings: Surroundings,
        role: &Command<'_>,
        cancel: &AtomicBool,
    ) -> Result<Session, EngineError> {
        let main_class = "dev.mocklesstester.fork.gate.Gate";
        let launch = Launch { settings, jar: "fork.jar", main_class, name, jvm_args, surroundings };
        let mut session = Session { jvm: Jvm::start(&launch)? };
        let why = match session.ask(role, PATIENCE, cancel)? {
            Heard::Reply(Reply::Opened(true)) => return Ok(session),
            Heard::Reply(Reply::Refused(why)) | Heard::Died(why) => why,
            Heard::Reply(other) => return Err(other.unexpected()),
            Heard::TimedOut => "it gave no answer".to_owned(),
        };
        Err(EngineError::Jvm(format!(
            "The JVM that checks new tests could not start its work: {why}. \
             Check that {} is a full JDK that knows the encoding {}.",
            settings.project.java_home.display(),
            settings.project.encoding
        )))
    }

    pub fn ask(&mut self, command: &Command<'_>, timeout: Duration, cancel: &AtomicBool) -> Result<Heard, EngineError> {
        let frame = serde_json::to_vec(command).map_err(|error| {
            EngineError::Input(format!("A path of the project is not valid Unicode ({error}). Rename it."))
        })?;
        heard(self.jvm.call(&frame, timeout, cancel))
    }

    pub fn listen(&mut self, timeout: Duration, cancel: &AtomicBool) -> Result<Heard, EngineError> {
        heard(self.jvm.receive(timeout, cancel))
    }
}

fn heard(frame: Result<Vec<u8>, Lost>) -> Result<Heard, EngineError> {
    match frame {
        Ok(frame) => serde_json::from_slice(&frame).map(Heard::Reply).map_err(|error| wire::broken(&error.to_string())),
        Err(Lost::TimedOut) => Ok(Heard::TimedOut),
        Err(Lost::Died(why)) => Ok(Heard::Died(why)),
        Err(Lost::Cancelled) => Err(EngineError::Cancelled),
    }
}
