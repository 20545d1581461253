//! The agents in the whole engine, with real JVMs, against a scripted server.

mod engines;
mod logging;
mod repairs;
mod script;
mod standard;
#[path = "../support/mod.rs"]
mod support;
