//! Checks a class against its contracts, and reports the breaches. The goals `generate` and `contracts` share it.

mod check;
mod contracts;
mod finding;
mod publish;
mod sarif;
mod suppressions;

use mockless_model::ClassName;
use mockless_model::contract::Oracle;
use mockless_module::Module;
use mockless_search::Subject;

pub use check::{Checked, Specification};
pub use contracts::Contracts;
pub use publish::{OracleCounts, Summary, publish, write};

/// The oracles that some class in the target's file could break.
fn applying(module: &Module, target: &ClassName, oracles: &[Oracle]) -> Vec<Oracle> {
    let target_classes = Subject::with_nested(&module.index, target);
    let applies = |oracle: &&Oracle| {
        target_classes.iter().any(|class| mockless_search::contract_search::applies(&module.index, oracle, class))
    };
    oracles.iter().filter(applies).cloned().collect()
}
