//! Java files as text: reading what one holds, adding to it without touching a byte of it, and revising what is ours.

pub mod fixtures;
pub mod imports;
pub mod insertion;
pub mod margins;
pub mod marker;
pub mod outline;
pub mod restatement;
pub mod retitling;
pub mod revision;
pub mod seal;
pub mod tokens;
