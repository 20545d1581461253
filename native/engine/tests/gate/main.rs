//! The gate against real JVMs, with tests built by hand.

mod bench;
mod compiling;
mod files;
mod running;
#[path = "../support/mod.rs"]
mod support;
