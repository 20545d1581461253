//! The JVMs that a run forks: how they are started under the guard, and what can be asked of them.

pub mod launch;
pub mod source;
pub mod worker;
