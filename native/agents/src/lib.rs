//! A language model plans, writes and repairs tests, and programs check each step. This crate sees the model and the
//! JVM only through [`Model`] and [`Jvm`].

mod assignment;
mod briefing;
pub mod check;
pub mod context;
mod conversation;
mod coverage;
mod fixer;
mod generator;
mod initializer;
mod justification;
pub mod jvm;
pub mod measures;
pub mod memory;
pub mod model;
mod namer;
mod planner;
mod prompts;
pub mod repair;
mod reply;
mod reviewer;
mod rounds;
mod siblings;
mod slicer;
mod team;
mod validator;
mod values;

pub use assignment::{Assignment, Settings, Usage};
pub use coverage::{Coverage, Line, MissedWays};
pub use jvm::Jvm;
pub use model::Model;
pub use namer::polish_names;
pub use prompts::{PromptError, Prompts};
pub use rounds::{Outcome, run};
pub use values::propose_values;
