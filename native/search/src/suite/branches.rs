//! Finds the branches that only one test takes, from which that test gets its name.

use fixedbitset::FixedBitSet;
use mockless_model::{Decision, TestCase};

use super::SuiteBuilder;
use crate::edit;
use crate::executor::{Layout, LoaderScope, Run, Stopped};
use crate::tuning::*;

/// The branches and probes that a test's main call reaches, and neither its own set-up nor another test's call does.
#[derive(Clone, Debug, Default)]
pub struct OwnBranches {
    /// Indexes into [`Layout::branches`]. Those of a condition that the call takes both ways come first.
    pub branches: Vec<usize>,
    pub probes: Vec<usize>,
    /// Every branch that the call takes, even if another test takes it too. The test's `TestId` is made from these.
    pub decisions: Vec<Decision>,
}

impl SuiteBuilder<'_, '_> {
    pub fn own_branches(&mut self, tests: &[TestCase]) -> Result<Vec<OwnBranches>, Stopped> {
        let layout = self.composer.catalog.layout;
        if tests.is_empty() {
            return Ok(Vec::new());
        }
        (0..layout.branches.len()).for_each(|branch| self.meter.executor.set_threshold(branch, 0.0));
        let taken = |run: &Run| -> FixedBitSet {
            let reached = run.distances.iter().filter(|(_, distance)| *distance == 0.0);
            reached.map(|(branch, _)| *branch).filter(|&branch| !layout.branches[branch].is_boundary).collect()
        };
        let (mut branches, mut probes): (Vec<FixedBitSet>, Vec<FixedBitSet>) = Default::default();
        for test in tests {
            let lengths = [test.focus + 1, test.focus].into_iter().filter(|&length| length > 0);
            let programs: Vec<_> = lengths.map(|length| edit::prefix(&test.program, length)).collect();
            let mut runs = self.meter.coverage(&programs, LoaderScope::Confirm, CONFIRM_STEPS)?.into_iter();
            let (whole, set_up) = (runs.next().unwrap_or_default(), runs.next().unwrap_or_default());
            branches.push(taken(&whole).difference(&taken(&set_up)).collect());
            probes.push(whole.probes.difference(&set_up.probes).collect());
        }
        let own = |test: usize, reached: &[FixedBitSet]| -> Vec<usize> {
            reached[test].ones().filter(|&goal| reached.iter().filter(|it| it.contains(goal)).count() == 1).collect()
        };
        let of = |test: usize| {
            let mut own_branches = own(test, &branches);
            let decision = |branch: usize| layout.branches[branch].decision;
            own_branches.sort_by_key(|&branch| {
                branches[test].ones().filter(|&it| decision(it) == decision(branch)).count() == 1
            });
            let decisions = branches[test].ones().map(|branch| decision_of(layout, branch)).collect();
            OwnBranches { branches: own_branches, probes: own(test, &probes), decisions }
        };
        Ok((0..tests.len()).map(of).collect())
    }
}

fn decision_of(layout: &Layout, branch: usize) -> Decision {
    let (first, method) = (layout.branches[branch].decision, layout.branches[branch].place.method);
    let starts_a_decision =
        |at: &usize| layout.branches[*at].decision == *at && layout.branches[*at].place.method == method;
    let position = (0..first).filter(starts_a_decision).count();
    Decision {
        method: layout.methods[method].clone(),
        position,
        count: (0..layout.branches.len()).filter(starts_a_decision).count(),
        way: branch - first,
    }
}
