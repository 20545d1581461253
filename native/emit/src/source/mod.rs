//! Java files as text: reading what one holds, adding to it without touching a byte of it, and revising what is ours.

pub mod finals;
pub mod fixtures;
pub mod imports;
pub mod insertion;
pub mod margins;
pub mod revision;

pub use mockless_java::{marker, outline, seal, tokens};
