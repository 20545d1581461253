//! Platforms without a control channel. A port gives `Channel.open` three paths: requests, replies and a lifeline.

use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use crate::EngineError;

#[expect(dead_code, reason = "only a working channel can break")]
pub(super) enum Broken {
    TimedOut,
    Cancelled,
    Closed,
}

pub(super) enum Pipes {}

impl Pipes {
    pub(super) fn attach(_: &mut Command) -> Result<Pipes, EngineError> {
        Err(EngineError::Input(format!(
            "MocklessTester cannot start its worker JVMs on {}. Run the build on Linux, for example under WSL.",
            std::env::consts::OS
        )))
    }

    pub(super) fn send(&mut self, _: &[u8], _: Option<Instant>, _: &AtomicBool) -> Result<(), Broken> {
        match *self {}
    }

    pub(super) fn receive(&mut self, _: Option<Instant>, _: &AtomicBool) -> Result<Vec<u8>, Broken> {
        match *self {}
    }
}
