//! Names for tests and their variables.

mod conditions;
pub mod conventions;
pub mod retitling;
mod outcome;
pub mod title;
pub mod values;
pub mod variables;
pub mod words;
