//! The whole engine on small projects: search, gate and staging, with real JVMs.

mod ambient;
mod effects;
mod exceptions;
mod existing;
mod generated;
mod kills;
mod learning;
mod limits;
mod mistakes;
mod nightly;
mod reaching;
mod reading;
mod real_use;
mod skipping;
mod steadiness;
#[path = "../support/mod.rs"]
mod support;
mod typestate;
mod validity;
mod values;
mod wiring;
mod worth;
