//! Which of a target's mutants the existing tests kill, before any test is generated.

use std::collections::BTreeMap;
use std::time::Duration;

use mockless_search::executor::Mutant;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ExistingKills {
    /// The list is empty if the existing tests have not been run against the mutants.
    pub mutants: Vec<Mutant>,
    /// The status of each of `mutants`, in the same order.
    pub statuses: Vec<MutantStatus>,
    /// For each mutant that changes a value or a branch in a test that passes, one such test.
    #[serde(default)]
    pub infected_tests: BTreeMap<usize, String>,
    /// Whether the budget ran out, so that more time could decide more mutants.
    pub was_cut_short: bool,
    pub notes: Vec<String>,
    /// How long the class waited for the tests that run once for the whole module. That is not part of its turn.
    #[serde(skip)]
    pub waited: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MutantStatus {
    Killed,
    Alive,
    /// No test that could be run against the mutant kills it, but one that could not be run might.
    Unproven,
    /// Some existing tests have not been run against the mutant. It gets no new test, which might repeat their kill.
    Untried,
}

impl MutantStatus {
    pub fn is_in_doubt(self) -> bool {
        matches!(self, MutantStatus::Unproven | MutantStatus::Untried)
    }
}

impl ExistingKills {
    /// Describes mutants that no existing test has met. They are alive for certain if no test reaches the class.
    pub fn untried(mutants: Vec<Mutant>, is_reached: bool) -> Self {
        let statuses = vec![if is_reached { MutantStatus::Untried } else { MutantStatus::Alive }; mutants.len()];
        ExistingKills { mutants, statuses, ..ExistingKills::default() }
    }

    /// Returns the mutants that need new tests, each with its index in `mutants`. `None` if the mutants are not known.
    pub fn survivors(&self) -> Option<Vec<(usize, Mutant)>> {
        if self.mutants.is_empty() {
            return None;
        }
        let is_alive = |id: usize| matches!(self.statuses[id], MutantStatus::Alive | MutantStatus::Unproven);
        Some(self.mutants.iter().cloned().enumerate().filter(|(id, _)| is_alive(*id)).collect())
    }
}
