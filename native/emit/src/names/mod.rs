//! Names for tests and their variables.

mod conditions;
pub mod house;
mod outcome;
pub mod title;
pub mod values;
pub mod variables;
pub mod words;
