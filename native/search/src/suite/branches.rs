//! Finds the way that each test's call goes, and those of its decisions that settle what the test asserts.

use fixedbitset::FixedBitSet;
use mockless_model::{Decision, Expected, TestCase};

use super::SuiteBuilder;
use crate::edit;
use crate::executor::{Layout, LoaderScope, Run, Stopped};
use crate::tuning::*;

/// What a test's main call reaches, and its set-up does not.
#[derive(Clone, Debug, Default)]
pub struct TakenPath {
    /// Indexes into [`Layout::branches`]. A condition that the call takes both ways is left out.
    pub branches: Vec<usize>,
    /// Those of `branches` for which the test fails if the decision is flipped.
    pub deciding: Vec<usize>,
    pub probes: FixedBitSet,
    /// Every branch that the call takes. The test's `TestId` is made from these.
    pub decisions: Vec<Decision>,
}

impl SuiteBuilder<'_, '_> {
    pub fn paths(&mut self, tests: &[TestCase]) -> Result<Vec<TakenPath>, Stopped> {
        let layout = self.composer.catalog.layout;
        if tests.is_empty() {
            return Ok(Vec::new());
        }
        (0..layout.branches.len()).for_each(|branch| self.meter.executor.set_threshold(branch, 0.0));
        let taken = |run: &Run| -> FixedBitSet {
            let reached = run.distances.iter().filter(|(_, distance)| *distance == 0.0);
            reached.map(|(branch, _)| *branch).filter(|&branch| !layout.branches[branch].is_boundary).collect()
        };
        let mut paths = Vec::new();
        for test in tests {
            let lengths = [test.focus + 1, test.focus].into_iter().filter(|&length| length > 0);
            let programs: Vec<_> = lengths.map(|length| edit::prefix(&test.program, length)).collect();
            let mut runs = self.meter.coverage(&programs, LoaderScope::Confirm, CONFIRM_STEPS)?.into_iter();
            let (whole, set_up) = (runs.next().unwrap_or_default(), runs.next().unwrap_or_default());
            let all: Vec<usize> = taken(&whole).difference(&taken(&set_up)).collect();
            let decision = |branch: usize| layout.branches[branch].decision;
            let goes_one_way =
                |&branch: &usize| all.iter().filter(|&&it| decision(it) == decision(branch)).count() == 1;
            let branches: Vec<usize> = all.iter().copied().filter(goes_one_way).collect();
            let throws = matches!(test.expected.get(&test.focus), Some(Expected::Throws { .. }));
            let is_affordable = whole.steps <= SLOW_PROGRAM_STEPS && !self.meter.is_past(PROOFS_END);
            let deciding = if is_affordable && !throws { self.deciding(test, &branches)? } else { Vec::new() };
            let decisions = all.iter().map(|&branch| decision_of(layout, branch)).collect();
            let mut probes = whole.probes;
            probes.difference_with(&set_up.probes);
            paths.push(TakenPath { branches, deciding, probes, decisions });
        }
        Ok(paths)
    }

    /// Flips each of these branches in the called method and its direct callees, and returns those that fail the test.
    fn deciding(&mut self, test: &TestCase, branches: &[usize]) -> Result<Vec<usize>, Stopped> {
        let catalog = &self.composer.catalog;
        let reach = &catalog.entry_at(&test.program, test.focus).reach;
        let nearness = |branch: usize| reach.nearness(catalog.layout.branches[branch].place.method);
        let mut flips: Vec<(usize, usize)> =
            branches.iter().filter_map(|&branch| Some((branch, self.negation_of(branch)?))).collect();
        flips.sort_by(|a, b| nearness(b.0).total_cmp(&nearness(a.0)));
        flips.truncate(MOST_FLIPPED_DECISIONS);
        let mut mutants: Vec<usize> = flips.iter().map(|(_, mutant)| *mutant).collect();
        mutants.sort_unstable();
        let killed = self.kills_of(test, &mutants)?;
        Ok(flips.into_iter().filter(|(_, mutant)| killed.contains(mutant)).map(|(branch, _)| branch).collect())
    }

    /// The mutant that negates the branch's decision. It is found by its order on the line, if each decision has one.
    fn negation_of(&self, branch: usize) -> Option<usize> {
        let layout = self.composer.catalog.layout;
        let (place, first) = (layout.branches[branch].place, layout.branches[branch].decision);
        let is_on_line = |&at: &usize| {
            let other = &layout.branches[at];
            other.decision == at && other.place.method == place.method && other.place.line == place.line
        };
        let negates = |&at: &usize| {
            self.mutants[at].line == place.line
                && self.mutant_methods[at] == Some(place.method)
                && self.mutants[at].description == "negated conditional"
        };
        let decisions: Vec<usize> = (0..layout.branches.len()).filter(is_on_line).collect();
        let mutants: Vec<usize> = (0..self.mutants.len()).filter(negates).collect();
        let position = decisions.iter().position(|&at| at == first)?;
        (decisions.len() == mutants.len()).then(|| mutants[position])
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
