//! Reports the reads of the clock, chance or the machine that kept some code from getting a test.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::SuiteBuilder;
use crate::catalog::OpId;

/// A run of `call` whose path or result depended on `read`, such as the clock, with the probes that it hit.
pub(super) struct FlakyRead {
    pub call: OpId,
    pub read: String,
    pub probes: FixedBitSet,
}

impl SuiteBuilder<'_, '_> {
    /// Maps each called method to what it read. It is left out if tests cover all that it ran, since the read was
    /// then made by another call of its program, or cost nothing.
    pub fn costly_reads(&self) -> BTreeMap<String, String> {
        let mut uncovered = self.wanted.clone();
        uncovered.difference_with(&self.covered);
        let mut reads = BTreeMap::new();
        let catalog = &self.composer.catalog;
        for flaky in &self.flaky_reads {
            let reached = &catalog.op(flaky.call).reach.methods;
            let mut lost = flaky.probes.intersection(&uncovered).map(|probe| catalog.layout.probes[probe].method);
            if lost.any(|method| reached.iter().any(|(other, _)| *other == method)) {
                self.composer.report(flaky.call, &flaky.read, &mut reads);
            }
        }
        reads
    }
}
