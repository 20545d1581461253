//! A class's mutation score, from the kills of the existing tests and of those that came through the gate.

use mockless_emit::Suite;
use mockless_model::{TestCase, WrittenTest};
use mockless_results::generation::{Kill, Mutation, Share, Survivor, SurvivorStatus};
use serde::{Deserialize, Serialize};

use crate::{Fate, Standing};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Kills {
    pub before: Standing,
    /// Each candidate test, and the mutants that it is there to kill.
    pub by_test: Vec<(TestCase, Vec<usize>)>,
    pub by_written: Vec<(WrittenTest, Vec<usize>)>,
    /// The new tests have not met all the mutants: only some of the class's methods were selected, or time ran out.
    pub is_partial: bool,
    /// Those that they have met all the same, in order.
    #[serde(default)]
    pub met: Vec<usize>,
}

impl Kills {
    pub fn score_before(&self) -> Option<Mutation> {
        self.score_of(&[], &[])
    }

    /// Nothing for a class with no mutants, whose score is not measured rather than perfect.
    /// A test that lost an assertion at the gate counts for nothing, since that may have been the one that killed.
    pub fn score(&self, accepted: &Suite) -> Option<Mutation> {
        self.score_of(&accepted.tests, &accepted.written)
    }

    /// Of one test method, which runs these `rows`.
    pub fn share(&self, test: &str, rows: &Suite) -> Share {
        let mut kills = Vec::new();
        for id in self.killed_by(&rows.tests, &rows.written).filter(|&id| self.before.fates[id] != Fate::Killed) {
            // The other new tests have not all met it.
            kills.push(Kill { mutant: id, survivor: self.survivor(id, SurvivorStatus::Untried) });
        }
        Share { test: test.to_owned(), cases: rows.tests.len() + rows.written.len(), kills }
    }

    fn killed_by(&self, tests: &[TestCase], written: &[WrittenTest]) -> impl Iterator<Item = usize> {
        let by_search = self.by_test.iter().filter(|(test, _)| tests.contains(test)).map(|(_, kills)| kills);
        let by_model = self.by_written.iter().filter(|(test, _)| written.contains(test)).map(|(_, kills)| kills);
        by_search.chain(by_model).flatten().copied()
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

    fn score_of(&self, tests: &[TestCase], written: &[WrittenTest]) -> Option<Mutation> {
        let mut alive = self.before.fates.iter().map(|fate| *fate != Fate::Killed).collect::<Vec<_>>();
        self.killed_by(tests, written).for_each(|mutant| alive[mutant] = false);
        let is_partial = self.is_partial && !(tests.is_empty() && written.is_empty());
        let mut survivors = Vec::new();
        for id in (0..alive.len()).filter(|&id| alive[id]) {
            let is_in_doubt =
                self.before.fates[id].is_in_doubt() || (is_partial && self.met.binary_search(&id).is_err());
            let status = if is_in_doubt { SurvivorStatus::Untried } else { SurvivorStatus::Alive };
            survivors.push(self.survivor(id, status));
        }
        let total = self.before.mutants.len();
        let is_lower_bound = survivors.iter().any(|survivor| survivor.status == SurvivorStatus::Untried);
        (total > 0).then(|| Mutation { total, killed: total - survivors.len(), is_lower_bound, survivors })
    }
}
