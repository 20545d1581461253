//! The JVMs that compile test source with the project's javac, and run it under its test framework.

mod compiler;
mod drafts;
pub mod runner;
mod session;
pub mod wire;

pub use compiler::Compiler;
pub use drafts::{Compiled, Measured, draft};
