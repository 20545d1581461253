//! Checks a class against its contracts, and reports the breaches. The goals `generate` and `contracts` share it.

mod check;
mod contracts;
mod finding;
mod publish;
mod sarif;
mod suppressions;

pub use check::{Checked, Specification};
pub use contracts::Contracts;
pub use publish::{OracleCounts, Summary, publish, write};
