//! A class's mutation score, from the kills of the existing tests and of those that came through the gate.

use mockless_model::Test;
use mockless_results::generation::{Kill, Mutation, Share, Survivor, SurvivorStatus};
use serde::{Deserialize, Serialize};

use crate::{ExistingKills, MutantStatus};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Kills {
    pub before: ExistingKills,
    /// Each candidate test, and the mutants that it is there to kill.
    pub tests: Vec<(Test, Vec<usize>)>,
    /// Whether the new tests have been run against only some of the mutants, because only some methods were selected or
    /// time ran out.
    pub is_partial: bool,
    /// The sorted numbers of the mutants that the new tests have been run against, even if `is_partial`.
    pub tried: Vec<usize>,
}

impl Kills {
    /// Adds a candidate. If another has its identity, it gets the next free one, so that no two tests share one.
    pub fn add(&mut self, mut test: Test, mutants: Vec<usize>) {
        while self.candidates().any(|other| other.id == test.id) {
            test.id.variant = test.id.variant.wrapping_add(1);
        }
        self.tests.push((test, mutants));
    }

    pub fn candidates(&self) -> impl Iterator<Item = &Test> {
        self.tests.iter().map(|(test, _)| test)
    }

    /// Describes mutants for a test's identity: by method and change, since their lines move.
    pub fn describe(&self, mutants: &[usize]) -> Vec<String> {
        let known = mutants.iter().filter_map(|&id| self.before.mutants.get(id));
        known.map(|mutant| format!("{} {}", mutant.method.name, mutant.description)).collect()
    }

    pub fn score_before(&self) -> Option<Mutation> {
        self.score(&[])
    }

    /// Returns what one test method adds to the score. `rows` are the cases that it runs.
    pub fn share(&self, test: &str, rows: &[Test]) -> Share {
        let mut kills = Vec::new();
        for id in self.killed_by(rows).filter(|&id| self.before.statuses[id] != MutantStatus::Killed) {
            // If this test is dropped the mutant is untried, since the other new tests have not all been run against
            // it.
            kills.push(Kill { mutant: id, survivor: self.survivor(id, SurvivorStatus::Untried) });
        }
        Share { test: test.to_owned(), cases: rows.len(), kills }
    }

    fn killed_by(&self, tests: &[Test]) -> impl Iterator<Item = usize> {
        self.tests.iter().filter(|(test, _)| tests.contains(test)).flat_map(|(_, kills)| kills).copied()
    }

    fn survivor(&self, id: usize, status: SurvivorStatus) -> Survivor {
        let mutant = &self.before.mutants[id];
        Survivor {
            class: mutant.method.owner.binary(),
            method: mutant.method.name.to_string(),
            line: mutant.line,
            change: mutant.description.clone(),
            status,
        }
    }

    /// Returns the score with the tests that the gate accepted. A class with no mutants has none, since that would read
    /// as perfect. A test that lost an assertion at the gate is credited with no kill, as that one may have made it.
    pub fn score(&self, tests: &[Test]) -> Option<Mutation> {
        if self.before.mutants.is_empty() {
            return None;
        }
        let mut alive = self.before.statuses.iter().map(|status| *status != MutantStatus::Killed).collect::<Vec<_>>();
        self.killed_by(tests).for_each(|mutant| alive[mutant] = false);
        let is_partial = self.is_partial && !tests.is_empty();
        let mut survivors = Vec::new();
        for id in (0..alive.len()).filter(|&id| alive[id]) {
            let is_in_doubt =
                self.before.statuses[id].is_in_doubt() || (is_partial && self.tried.binary_search(&id).is_err());
            let status = if is_in_doubt { SurvivorStatus::Untried } else { SurvivorStatus::Alive };
            survivors.push(self.survivor(id, status));
        }
        let total = self.before.mutants.len();
        let is_lower_bound = survivors.iter().any(|survivor| survivor.status == SurvivorStatus::Untried);
        Some(Mutation { total, killed: total - survivors.len(), is_lower_bound, survivors })
    }
}
