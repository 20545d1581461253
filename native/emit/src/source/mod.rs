//! Java files as text: reading what one holds, and adding to it without touching a byte of it.

pub mod insertion;
pub mod marker;
pub mod outline;
pub mod tokens;
