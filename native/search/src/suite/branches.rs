//! Which branches each test alone takes, for its name.

use fixedbitset::FixedBitSet;
use mockless_model::TestCase;

use super::Finisher;
use super::draft::CONFIRM_STEPS;
use crate::executor::{Detail, How, Observed, Realm, Run, Stopped};
use crate::verdict;

/// What a test's focus reaches, and neither its own set-up nor another test's focus.
#[derive(Clone, Debug, Default)]
pub struct OwnBranches {
    /// Those whose decision it takes one way only come last.
    pub slots: Vec<usize>,
    pub probes: Vec<usize>,
}

impl Finisher<'_, '_> {
    pub fn own_branches(&mut self, tests: &[TestCase]) -> Result<Vec<OwnBranches>, Stopped> {
        let layout = self.composer.catalog.layout;
        if tests.is_empty() {
            return Ok(Vec::new());
        }
        (0..layout.slots.len()).for_each(|slot| self.meter.executor.set_bar(slot, 0.0));
        let mut reached: Vec<[FixedBitSet; 2]> = Vec::new();
        for test in tests {
            let ends = [test.focus].into_iter().chain(test.focus.checked_sub(1));
            let programs: Vec<Observed> = ends.map(|end| verdict::as_run(test.program.clone(), end).into()).collect();
            let runs = self
                .meter
                .run(&programs, How { realm: Realm::Confirm, detail: Detail::Coverage, steps: CONFIRM_STEPS })?;
            let taken = |run: &Run| -> FixedBitSet {
                run.distances
                    .iter()
                    .filter(|(slot, distance)| *distance == 0.0 && !layout.slots[*slot].is_boundary)
                    .map(|(slot, _)| *slot)
                    .collect()
            };
            let (whole, set_up) = (runs.first().cloned().unwrap_or_default(), runs.get(1).cloned().unwrap_or_default());
            reached.push([
                taken(&whole).difference(&taken(&set_up)).collect(),
                whole.probes.difference(&set_up.probes).collect(),
            ]);
        }
        let own = |test: usize, kind: usize| -> Vec<usize> {
            let is_shared =
                |goal: usize| reached.iter().enumerate().any(|(other, it)| other != test && it[kind].contains(goal));
            reached[test][kind].ones().filter(|&goal| !is_shared(goal)).collect()
        };
        let of = |test: usize| {
            let mut slots = own(test, 0);
            let ways = |slot: usize| {
                reached[test][0].ones().filter(|&it| layout.slots[it].site == layout.slots[slot].site).count()
            };
            slots.sort_by_key(|&slot| ways(slot) == 1);
            OwnBranches { slots, probes: own(test, 1) }
        };
        Ok((0..tests.len()).map(of).collect())
    }
}
