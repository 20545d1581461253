//! Names for tests, helpers and variables.

mod ambient;
mod causes;
mod changes;
mod comparisons;
pub mod conventions;
mod differences;
mod effects;
mod english;
mod former;
pub mod helpers;
mod messages;
mod outcome;
mod readings;
mod requests;
pub mod retitling;
mod rows;
mod summary;
mod texts;
pub mod title;
pub mod unique;
pub mod values;
pub mod variables;
mod view;
pub mod words;
