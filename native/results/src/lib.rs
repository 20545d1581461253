//! What `generate` says about each class: its staged file and figures, or why it was skipped.

pub mod generation;
pub mod last_result;
