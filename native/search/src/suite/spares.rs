//! Writes spare tests. The gate, which has no search, puts one in the place of a test that it has to drop.

use std::collections::BTreeSet;

use mockless_model::{Program, TestCase};

use super::SuiteBuilder;
use super::shrink::Job;
use super::writing::Written;
use crate::edit;
use crate::executor::{LoaderScope, Stopped};
use crate::explore::Archive;
use crate::tuning::*;

#[derive(Debug)]
pub struct Spare {
    /// The position of the test that it may replace.
    pub replaces: usize,
    pub test: TestCase,
    pub kills: Vec<usize>,
}

impl SuiteBuilder<'_, '_> {
    /// Finds spares for the tests whose loss would be greatest, which are first those that are alone on their method.
    pub(super) fn spares(&mut self, archive: &Archive, written: &[Written]) -> Result<Vec<Spare>, Stopped> {
        let company = |it: &Written| written.iter().filter(|other| call(&other.test) == call(&it.test)).count();
        let mut at_risk: Vec<usize> = (0..written.len()).filter(|&at| written[at].test.focus > 0).collect();
        at_risk.sort_by_key(|&at| company(&written[at]));
        let deadline = (self.meter.spent() + SPARE_TESTS_SHARE).min(SHRINKING_ENDS);
        let mut spares = Vec::new();
        for replaces in at_risk.into_iter().take(MOST_SPARE_TESTS) {
            if self.meter.is_late(deadline) {
                break;
            }
            if let Some(Written { test, mut kills, .. }) = self.spare(archive, &written[replaces])?
                && written.iter().all(|it| it.test != test)
            {
                kills.retain(|&id| id < self.mutants.len());
                spares.push(Spare { replaces, test, kills });
            }
        }
        Ok(spares)
    }

    /// A test of the same call that does without some operation of this one's set-up, which may be what the gate minds.
    fn spare(&mut self, archive: &Archive, it: &Written) -> Result<Option<Written>, Stopped> {
        let base = edit::prefix(&it.test.program, it.test.focus + 1);
        let idle = (0..it.test.focus).filter(|&position| !base.is_used(position));
        let mut others: Vec<Program> = idle.map(|position| edit::remove(&base, 1 << position)).collect();
        let known = archive.corpus.iter().filter(|entry| entry.is_usable).map(|entry| &entry.program);
        let mut known: Vec<&Program> = known.filter(|program| last_call(program) == last_call(&base)).collect();
        known.sort_by_key(|program| edit::size(program));
        others.extend(known.into_iter().take(MOST_SPARE_CANDIDATES).cloned());
        let differs = |program: &Program| !operations(&base).is_subset(&operations(program));
        others.retain(differs);

        let probes = &it.own & self.wanted;
        let runs = self.meter.coverage(&others, LoaderScope::Search, MANY_STEPS)?;
        let shared = runs.iter().map(|run| run.probes.intersection_count(&probes));
        let best = others.into_iter().zip(shared).rev().max_by_key(|(_, shared)| *shared);
        let Some((program, 1..)) = best else { return Ok(None) };
        let Some(mut draft) = self.drafts(&[program])?.pop().flatten() else { return Ok(None) };
        self.run_mutants(&mut draft, &it.kills)?;
        let job = Job { probes: &probes & &draft.own, mutants: draft.killed().collect() };
        self.shrink_draft(&mut draft, &job)?;
        self.make_natural(&mut draft, &job, MOST_SPARE_TESTS)?;
        let spare = if differs(&draft.base) { self.finish_test(&draft, &job)? } else { None };
        Ok(spare.filter(|spare| spare.oddness <= it.oddness.max(PLAIN_ODDNESS)))
    }
}

fn call(test: &TestCase) -> u32 {
    test.program.statements[test.focus].op.id
}

fn last_call(program: &Program) -> Option<u32> {
    program.statements.last().map(|statement| statement.op.id)
}

fn operations(program: &Program) -> BTreeSet<u32> {
    program.statements.iter().map(|statement| statement.op.id).collect()
}
