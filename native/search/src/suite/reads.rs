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
    /// Maps each called method to what it read. It is left out if finished tests cover all that its run did.
    pub fn costly_reads(&self) -> BTreeMap<String, String> {
        let mut uncovered = self.wanted.clone();
        uncovered.difference_with(&self.covered);
        let mut reads = BTreeMap::new();
        for flaky in self.flaky_reads.iter().filter(|flaky| !flaky.probes.is_disjoint(&uncovered)) {
            self.composer.report(flaky.call, &flaky.read, &mut reads);
        }
        reads
    }
}
