//! Names for tests and their variables.

mod conditions;
pub mod conventions;
mod outcome;
pub mod retitling;
pub mod title;
pub mod values;
pub mod variables;
pub mod words;
