//! Works out a class's mutation score from the kills of the existing tests and of the new tests that were accepted.

use mockless_model::{Test, TestId};
use mockless_results::generation::{Kill, Mutation, Share, Survivor, SurvivorStatus};
use serde::{Deserialize, Serialize};

use crate::{ExistingKills, MutantStatus};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Kills {
    pub before: ExistingKills,
    /// Each new test, with the mutants that it was chosen to kill, as indexes into `before.mutants`.
    pub tests: Vec<(Test, Vec<usize>)>,
    /// The tests to fall back on if the gate drops one of `tests`.
    #[serde(default)]
    pub spares: Vec<Spare>,
    /// Whether the new tests met only some of the mutants, because only some methods were selected or time ran out.
    pub is_partial: bool,
    /// The sorted indexes of the mutants that the new tests are known to have met. It matters only if `is_partial`.
    pub tried: Vec<usize>,
}

/// A test that may take another's place, with the mutants that it kills.
#[derive(Clone, Serialize, Deserialize)]
pub struct Spare {
    pub replaces: TestId,
    pub test: Test,
    pub kills: Vec<usize>,
}

impl Kills {
    /// Adds a new test. If another test has the same id, its `variant` is raised until the id is unique.
    pub fn add(&mut self, mut test: Test, mutants: Vec<usize>) {
        while self.candidates().any(|other| other.id == test.id) {
            test.id.variant = test.id.variant.wrapping_add(1);
        }
        self.tests.push((test, mutants));
    }

    /// Adds a spare for the test at this position. It may have that test's id, but no other's.
    pub fn add_spare(&mut self, position: usize, mut test: Test, kills: Vec<usize>) {
        let replaces = self.tests[position].0.id.clone();
        let others = || self.candidates().chain(self.spares.iter().map(|spare| &spare.test));
        while test.id != replaces && others().any(|other| other.id == test.id) {
            test.id.variant = test.id.variant.wrapping_add(1);
        }
        self.spares.push(Spare { replaces, test, kills });
    }

    /// Drops the tests and spares that are not wanted.
    pub fn retain(&mut self, is_wanted: impl Fn(&Test) -> bool) {
        self.tests.retain(|(test, _)| is_wanted(test));
        self.spares.retain(|spare| is_wanted(&spare.test));
    }

    pub fn candidates(&self) -> impl Iterator<Item = &Test> {
        self.tests.iter().map(|(test, _)| test)
    }

    /// Describes mutants for a `TestId` by their method and change. Line numbers are left out, since edits move them.
    pub fn describe(&self, mutants: &[usize]) -> Vec<String> {
        let known = mutants.iter().filter_map(|&id| self.before.mutants.get(id));
        known.map(|mutant| format!("{} {}", mutant.method.name, mutant.description)).collect()
    }

    pub fn score_before(&self) -> Option<Mutation> {
        self.score(&[])
    }

    /// Returns what one test method adds to the score. It runs the tests `rows`, which a runner counts as `cases`.
    pub fn share(&self, test: &str, rows: &[Test], cases: usize) -> Share {
        let mut kills = Vec::new();
        for id in self.killed_by(rows).filter(|&id| self.before.statuses[id] != MutantStatus::Killed) {
            // Without this test the mutant counts as untried, since not all the other new tests were run against it.
            kills.push(Kill { mutant: id, survivor: self.survivor(id, SurvivorStatus::Untried) });
        }
        Share { test: test.to_owned(), cases, kills }
    }

    fn killed_by(&self, tests: &[Test]) -> impl Iterator<Item = usize> {
        let spares = self.spares.iter().map(|spare| (&spare.test, &spare.kills));
        let all = self.tests.iter().map(|(test, kills)| (test, kills)).chain(spares);
        all.filter(|(test, _)| tests.contains(test)).flat_map(|(_, kills)| kills).copied()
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

    /// Returns the score with these accepted tests, or `None` without mutants, since that would read as perfect. A test
    /// that lost an assertion when it was checked is credited with no kill, as that assertion may have made the kill.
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
