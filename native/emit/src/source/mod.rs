//! Java files as text: reading what one holds, and adding to it without touching a byte of it.

pub mod fixtures;
pub mod imports;
pub mod insertion;
pub mod margins;
pub mod marker;
pub mod outline;
pub mod tokens;
