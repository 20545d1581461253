//! The agents in the whole engine, with real JVMs, against a scripted server.

mod engines;
mod logging;
mod repairs;
mod script;
#[path = "../support/mod.rs"]
mod support;
