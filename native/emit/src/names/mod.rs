//! Names for tests and their variables.

mod conditions;
mod outcome;
pub mod title;
mod values;
pub mod variables;
pub mod words;
