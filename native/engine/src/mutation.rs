//! A class's mutation score, from the kills of the tests that came through the gate.

use mockless_emit::Suite;
use mockless_model::{TestCase, WrittenTest};
use mockless_search::executor::Mutant;

use crate::generation::{Mutation, Survivor};

#[derive(Clone, Default)]
pub(crate) struct Kills {
    pub mutants: Vec<Mutant>,
    /// Each candidate test, and the mutants that it is there to kill.
    pub by_test: Vec<(TestCase, Vec<usize>)>,
    pub by_written: Vec<(WrittenTest, Vec<usize>)>,
    /// Existing tests reach the class, or only some of its methods were selected.
    pub is_partial: bool,
}

impl Kills {
    /// Nothing for a class with no mutants, whose score is not measured rather than perfect.
    /// A test that lost an assertion at the gate counts for nothing, since that may have been the one that killed.
    pub fn score(&self, accepted: &Suite) -> Option<Mutation> {
        let mut alive = vec![true; self.mutants.len()];
        let whole = self.by_test.iter().filter(|(test, _)| accepted.tests.contains(test));
        whole.flat_map(|(_, kills)| kills).for_each(|&mutant| alive[mutant] = false);
        let written = self.by_written.iter().filter(|(test, _)| accepted.written.contains(test));
        written.flat_map(|(_, kills)| kills).for_each(|&mutant| alive[mutant] = false);
        let survivors: Vec<Survivor> = (self.mutants.iter().zip(alive).filter(|(_, alive)| *alive))
            .map(|(mutant, _)| Survivor {
                class: mutant.method.owner.binary(),
                method: mutant.method.name.to_string(),
                line: mutant.line,
                change: mutant.description.clone(),
            })
            .collect();
        let total = self.mutants.len();
        (total > 0).then(|| Mutation {
            total,
            killed: total - survivors.len(),
            is_lower_bound: self.is_partial,
            survivors,
        })
    }
}
