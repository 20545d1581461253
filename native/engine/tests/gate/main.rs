//! The gate against real JVMs, with tests built by hand.

mod bench;
mod compiling;
mod decisions;
mod files;
mod running;
#[path = "../support/scripted.rs"]
mod scripted;
#[path = "../support/mod.rs"]
mod support;
