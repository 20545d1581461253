//! What the search for differences needs of the suite's tools, for one program at a time.

use mockless_model::{Expected, Program, Snapshot, TestCase};

use super::SuiteBuilder;
use crate::catalog::Catalog;
use crate::executor::{Observed, Stopped};
use crate::tuning::*;

impl SuiteBuilder<'_, '_> {
    /// Copies of the program that together have every read of what its call under test can reach.
    pub(crate) fn with_all_reads(&mut self, program: &Program) -> Result<Vec<Observed>, Stopped> {
        let reading = self.read_effects(program)?;
        let reads: Vec<usize> = (reading.end..reading.program.len()).collect();
        Ok(reads.chunks(READS_PER_RUN).map(|reads| reading.pick(reads.iter().copied(), usize::MAX).0).collect())
    }

    /// The program with the assertions that `generate` would give it. `None` if it would get no test.
    pub(crate) fn test_of(&mut self, program: &Program) -> Result<Option<TestCase>, Stopped> {
        match self.drafts(std::slice::from_ref(program))?.pop().flatten() {
            Some(draft) => self.assert(&draft, &[]),
            None => Ok(None),
        }
    }
}

impl Catalog<'_> {
    /// What a test could assert of the value that a statement gave.
    pub(crate) fn assertable(&self, program: &Program, position: usize, value: &Snapshot) -> Option<Expected> {
        self.expectation(program, position, value)
    }
}
