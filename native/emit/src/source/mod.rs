//! Fits new members into the text of a test file.

pub mod fixtures;
pub mod insertion;
pub mod margins;
