//! What a project's tests are like: their habits of style, and the measures of the Hamster model.
//!
//! Nothing here does IO, and no source can make it fail: a file that does not parse costs only itself.

mod conventions;
mod imports;

pub use conventions::conventions;
