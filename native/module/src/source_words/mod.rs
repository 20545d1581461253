//! Says in the words of the source what is left to test, for `gaps` and for a model's prompts.

mod conditions;
pub mod mutants;
pub mod paths;
mod pieces;

pub use pieces::is_lambda;
