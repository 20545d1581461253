//! The JVMs that compile test source with the project's javac, and run it under its test framework.

mod actual;
mod audition;
mod compiler;
pub mod runner;
mod session;
pub mod wire;

pub use actual::{Probed, Question};
pub use audition::{Audition, Compiled, Measured, draft};
pub use compiler::{CompiledBlock, Compiler};
