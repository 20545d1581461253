//! Checks a class for broken contracts and crashes, and reports them. The goals `generate` and `contracts` share it.

mod check;
mod contracts;
mod crash_check;
mod crashes;
mod finding;
pub mod oracles;
mod publish;
mod sarif;
mod suppressions;

pub use check::{Checked, Specification};
pub use contracts::Contracts;
pub use crash_check::check_for_crashes;
pub use crashes::report_crashes;
pub use oracles::CachedOracles;
pub use publish::{OracleCounts, Summary, publish, write};
