//! Gives a finished test other input values, which a model chose, if it then still tests all that it did.

use std::collections::BTreeMap;
use std::mem::discriminant;

use fixedbitset::FixedBitSet;
use mockless_model::{Evidence, Expected, Literal, Program, TestCase};
use tracing::debug;

use super::SuiteBuilder;
use crate::budget::{Budget, Meter};
use crate::compose::Composer;
use crate::executor::{Executor, Layout, LoaderScope, MistakeKind, Observed, Stopped};
use crate::tuning::*;
use crate::{Seed, Subject, edit};

pub struct Rewrite<'a> {
    pub test: &'a TestCase,
    /// The mutants that the test is there to kill.
    pub kills: &'a [usize],
    /// The test's program with other literals.
    pub program: Program,
}

/// Returns each rewritten test, with its expected values observed anew. `None` if it takes another path, misses a
/// mutant or a mistake that the test notices, or would pass with its method emptied.
pub fn confirm_rewrites(
    subject: &Subject,
    layout: &Layout,
    executor: &mut dyn Executor,
    rewrites: &[Rewrite],
) -> Result<Vec<Option<TestCase>>, Stopped> {
    let mut composer = Composer::new(subject, layout, Seed(0));
    let mut meter = Meter::new(executor, Budget::Executions(u64::MAX));
    let wanted = FixedBitSet::new();
    let mut builder = SuiteBuilder::new(&mut composer, &mut meter, &wanted);
    builder.find_mutants()?;
    (0..layout.branches.len()).for_each(|branch| builder.meter.executor.set_threshold(branch, 0.0));
    rewrites.iter().map(|rewrite| builder.confirm_rewrite(rewrite)).collect()
}

impl SuiteBuilder<'_, '_> {
    fn confirm_rewrite(&mut self, rewrite: &Rewrite) -> Result<Option<TestCase>, Stopped> {
        let refuse = |why: &str| {
            debug!(program = edit::brief(&rewrite.program), "refused a rewrite: {why}");
            Ok(None)
        };
        crate::ambient::restore_as(&mut self.composer.catalog, self.meter.executor, &rewrite.test.restoration);
        let mut revive =
            |program: &Program| self.composer.catalog.revive(program).filter(|it| it.len() == program.len());
        let (Some(old), Some(new)) = (revive(&rewrite.test.program), revive(&rewrite.program)) else {
            return refuse("its calls are not known here");
        };
        let old = TestCase { program: old, ..rewrite.test.clone() };
        if self.path_of(&old.program, old.focus)? != self.path_of(&new, old.focus)? {
            return refuse("it takes another path");
        }
        let Some(expected) = self.expected_anew(&old, &new)? else { return refuse("its assertions no longer fit") };
        let new = TestCase { program: new, expected, ..old.clone() };

        let slips = self.mistakes.list.iter().filter(|it| it.kind != MistakeKind::EmptiedBody);
        let slips: Vec<usize> = slips.map(|it| it.id).collect();
        let mut kills = self.kills_of(&old, &slips)?;
        kills.extend(rewrite.kills);
        if self.kills_of(&new, &kills)?.len() < kills.len() || !self.is_proven(&new)? {
            return refuse("it notices less");
        }
        if self.oddness(&new).is_none() {
            return refuse("it breaks a rule");
        }
        // What a name says of the values is proved again. The conditions stay, as the path has.
        let mut tests = [TestCase { evidence: Default::default(), ..new }];
        let paths = self.paths(&tests)?;
        self.prove_causes(&mut tests, &paths)?;
        let [new] = tests;
        let evidence = Evidence { proofs: new.evidence.proofs, changes: new.evidence.changes, ..old.evidence };
        Ok(Some(TestCase { program: rewrite.program.clone(), evidence, ..new }))
    }

    /// The probes and branches of the set-up alone, and of the set-up with the call under test.
    fn path_of(&mut self, program: &Program, focus: usize) -> Result<Vec<(FixedBitSet, Vec<usize>)>, Stopped> {
        let lengths = [focus, focus + 1].into_iter().filter(|&length| length > 0);
        let programs: Vec<Program> = lengths.map(|length| edit::prefix(program, length)).collect();
        let mut path = Vec::new();
        for run in self.meter.coverage(&programs, LoaderScope::Confirm, CONFIRM_STEPS)? {
            let mut taken: Vec<usize> = run.distances.iter().filter(|it| it.1 == 0.0).map(|it| it.0).collect();
            taken.retain(|&branch| !self.composer.catalog.layout.branches[branch].is_boundary);
            taken.sort_unstable();
            path.push((run.probes, taken));
        }
        Ok(path)
    }

    /// The test's assertions, with the values that the other program gives. `None` if one would be of another kind.
    fn expected_anew(
        &mut self,
        test: &TestCase,
        other: &Program,
    ) -> Result<Option<BTreeMap<usize, Expected>>, Stopped> {
        let Some(before) = self.expectations(&Observed::from(test.program.clone()))? else { return Ok(None) };
        let Some(now) = self.expectations(&Observed::from(other.clone()))? else { return Ok(None) };
        let anew = |(&position, old): (&usize, &Expected)| {
            let (before, now) = (before[position].as_ref(), now[position].as_ref());
            if before == now {
                return Some((position, old.clone()));
            }
            now.filter(|now| before == Some(old) && is_same_outcome(old, now)).map(|now| (position, now.clone()))
        };
        Ok(test.expected.iter().map(anew).collect())
    }
}

/// Whether a test may expect the one in place of the other and keep its identity, which includes the outcome.
fn is_same_outcome(old: &Expected, new: &Expected) -> bool {
    let is_verdict = |it: &Expected| matches!(it, Expected::Equals(Literal::Null | Literal::Boolean(_)));
    match (old, new) {
        (Expected::Throws { class, .. }, Expected::Throws { class: other, .. }) => class == other,
        _ => discriminant(old) == discriminant(new) && !is_verdict(old) && !is_verdict(new),
    }
}
