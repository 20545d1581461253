//! Turns the chosen drafts into finished tests, and puts them in the order in which a person would read them.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use mockless_model::{Expected, Strength, TestCase};

use tracing::debug;

use super::cover::Open;
use super::draft::Draft;
use super::shrink::Job;
use super::{Suite, SuiteBuilder};
use crate::executor::{LoaderScope, Stopped};
use crate::explore::Archive;
use crate::tuning::*;

/// A finished test.
pub(super) struct Written {
    pub test: TestCase,
    /// All that it hits, with its set-up and its getter calls.
    pub probes: FixedBitSet,
    /// What its call under test hits.
    pub own: FixedBitSet,
    pub kills: Vec<usize>,
    pub oddness: u32,
    /// Its oddness among the class's other tests: less what they all have, and more if many are like it.
    pub excess: u32,
    /// Whether it is there to show what its method is for, even if other tests cover and kill all that it does.
    is_ordinary_case: bool,
}

impl Written {
    /// Whether both tests call the same method, and both are ordinary cases, or boundaries, or refusals.
    pub fn is_like(&self, other: &Written) -> bool {
        let call = |test: &TestCase| test.program.statements[test.focus].op.member().cloned();
        call(&self.test) == call(&other.test) && Kind::of(&self.test) == Kind::of(&other.test)
    }
}

impl SuiteBuilder<'_, '_> {
    /// Finishes few drafts that together keep the coverage and kills. One that gives no good test makes way for others.
    pub(super) fn write(&mut self, archive: &Archive, mut drafts: Vec<Draft>) -> Result<Suite, Stopped> {
        let mut mutants = FixedBitSet::with_capacity(self.mutants.len());
        mutants.extend(drafts.iter().flat_map(Draft::killed));
        let mut open = Open::new(&drafts, self.wanted.clone(), mutants);
        let mut written = self.write_ordinary_cases(&mut drafts, &mut open)?;
        written.extend(self.write_refusals(&mut drafts, &mut open)?);
        loop {
            let mut chosen = self.cover(&drafts, &open);
            if chosen.is_empty() {
                break;
            }
            for &position in &chosen {
                let job = open.job(&drafts[position]);
                if job.is_empty() {
                    continue;
                }
                written.extend(self.write_one(&drafts[position], &job, &mut open)?);
            }
            chosen.sort_unstable_by_key(|&position| Reverse(position));
            chosen.into_iter().for_each(|position| _ = drafts.remove(position));
            open = Open::new(&drafts, open.probes, open.mutants);
        }
        self.drop_odd(&mut written);
        self.drop_read_backs(&mut written);
        self.drop_uncounted(&mut written)?;
        self.covered = self.covered_by(&written, usize::MAX);
        written.sort_by_cached_key(|it| {
            (!it.is_ordinary_case, Kind::of(&it.test), it.excess > PLAIN_ODDNESS, Reverse(it.own.count_ones(..)))
        });
        let spares = self.spares(archive, &written)?;
        self.credit_other_kills(&mut written)?;
        let (tests, kills) = written.into_iter().map(|it| (it.test, it.kills)).unzip();
        Ok(Suite { tests, kills, spares })
    }

    /// Finishes the best ordinary case of each method that no existing test calls, and takes it out of `drafts`.
    fn write_ordinary_cases(&mut self, drafts: &mut Vec<Draft>, open: &mut Open) -> Result<Vec<Written>, Stopped> {
        let mut written: Vec<Written> = Vec::new();
        for op in self.composer.catalog.entries.clone() {
            let Some(method) = self.untested_method(op) else { continue };
            if written.iter().any(|it| it.test.program.statements[it.test.focus].op.member() == Some(&method)) {
                continue;
            }
            let fits = |at: &usize| self.method_of(&drafts[*at]) == Some(&method) && self.is_ordinary(&drafts[*at]);
            let merit = |at: &usize| (drafts[*at].own.count_ones(..), Reverse(self.composer.score(&drafts[*at].base)));
            let Some(best) = (0..drafts.len()).filter(fits).max_by_key(merit) else { continue };
            let draft = drafts.remove(best);
            let job = Job { probes: &draft.own & self.wanted, mutants: open.job(&draft).mutants };
            written.extend(self.write_one(&draft, &job, open)?.map(|test| Written { is_ordinary_case: true, ..test }));
        }
        Ok(written)
    }

    /// Finishes the most natural draft of each refusal, so that an odder one cannot replace it by killing more.
    fn write_refusals(&mut self, drafts: &mut Vec<Draft>, open: &mut Open) -> Result<Vec<Written>, Stopped> {
        let (mut refusals, others): (Vec<Draft>, Vec<Draft>) =
            std::mem::take(drafts).into_iter().partition(Draft::throws);
        *drafts = others;
        refusals.sort_by_cached_key(|draft| self.composer.score(&draft.base));
        let mut written = Vec::new();
        for draft in refusals {
            let job = open.job(&draft);
            if job.probes.is_disjoint(&draft.own) {
                drafts.push(draft);
            } else {
                written.extend(self.write_one(&draft, &job, open)?);
            }
        }
        Ok(written)
    }

    /// Finishes the draft and closes what it does of its job, or else counts it as left out.
    fn write_one(&mut self, draft: &Draft, job: &Job, open: &mut Open) -> Result<Option<Written>, Stopped> {
        let written = self.finish_test(draft, job)?;
        match &written {
            Some(test) => open.close(&Job { probes: &job.probes & &test.probes, mutants: test.kills.clone() }),
            None => self.left_out += 1,
        }
        Ok(written)
    }

    /// Gives the draft its assertions. `None` if it is no test that a maintainer would take.
    pub(super) fn finish_test(&mut self, draft: &Draft, job: &Job) -> Result<Option<Written>, Stopped> {
        if self.finished >= FEWEST_DRAFTS && self.meter.is_past(WRITING_ENDS) {
            return Ok(None);
        }
        self.finished += 1;
        let Some(test) = self.assert(draft, &job.mutants)? else { return Ok(None) };
        let kills = self.confirmed(&test, draft, job.mutants.clone())?;
        // A call is not worth its line just because a mutant makes it crash.
        let crashes = |mutant: &usize| draft.kills.iter().any(|kill| kill.mutant == *mutant && kill.crashed);
        let noticed: Vec<usize> = kills.iter().copied().filter(|mutant| !crashes(mutant)).collect();
        let length = test.program.len();
        let test = self.without_needless_calls(test, &(&job.probes & &draft.own), &noticed)?;
        let mut kills = if test.program.len() < length { self.kills_of(&test, &kills)? } else { kills };
        kills.sort_unstable();
        let Some(oddness) = self.oddness(&test) else { return Ok(None) };
        let oddness = oddness + self.needless_oddness(draft);
        if !self.is_proven(&test)? {
            debug!(program = crate::edit::brief(&test.program), "refused a test that passes without its method");
            return Ok(None);
        }
        let probes = self.meter.coverage_of(&test.program, LoaderScope::Confirm, CONFIRM_STEPS)?.probes;
        if kills.is_empty() && probes.is_disjoint(&job.probes) {
            return Ok(None);
        }
        Ok(Some(Written {
            test,
            own: &probes & &draft.own,
            probes,
            kills,
            oddness,
            excess: oddness,
            is_ordinary_case: false,
        }))
    }

    /// Credits the tests with the kills that none was chosen for, such as those in the getters that they assert through.
    fn credit_other_kills(&mut self, written: &mut [Written]) -> Result<(), Stopped> {
        let mut alive: Vec<usize> = match &self.composer.catalog.subject.survivors {
            Some(survivors) => survivors.iter().map(|(id, _)| *id).filter(|&id| id < self.mutants.len()).collect(),
            None => (0..self.mutants.len()).collect(),
        };
        alive.retain(|mutant| written.iter().all(|it| !it.kills.contains(mutant)));
        for it in written {
            if self.meter.is_late(SHRINKING_ENDS) {
                self.is_cut_short = true;
                break;
            }
            let killed = self.kills_of(&it.test, &self.mutants_in(&it.probes, &alive))?;
            alive.retain(|mutant| !killed.contains(mutant));
            it.kills.extend(killed);
            it.kills.sort_unstable();
        }
        Ok(())
    }

    /// Returns the mutants that the finished test still kills, since a dropped getter call may have killed one.
    fn confirmed(&mut self, test: &TestCase, draft: &Draft, mutants: Vec<usize>) -> Result<Vec<usize>, Stopped> {
        // What crashed may have been a call after the one under test, which is gone now.
        let has_lost_calls = draft.observed.first_observer > test.focus + 1;
        let crashes =
            |mutant: &usize| !has_lost_calls && draft.kills.iter().any(|kill| kill.mutant == *mutant && kill.crashed);
        let (mut kills, by_assertion): (Vec<usize>, Vec<usize>) = mutants.into_iter().partition(crashes);
        kills.extend(self.kills_of(test, &by_assertion)?);
        kills.sort_unstable();
        Ok(kills)
    }

    /// Drops each test that kills nothing, if the others now cover all that JaCoCo counts of it. A method keeps its
    /// only test, even if other tests call it in their set-up.
    fn drop_uncounted(&mut self, written: &mut Vec<Written>) -> Result<(), Stopped> {
        let score = self.meter.executor.score(&self.covered_by(written, usize::MAX))?;
        for position in (0..written.len()).rev() {
            let (it, rest) = (&written[position], self.covered_by(written, position));
            let has_company = written.iter().filter(|other| other.is_like(it)).count() > 1;
            if it.is_ordinary_case
                || !it.kills.is_empty()
                || (!has_company && !it.own.is_disjoint(self.wanted) && written.len() > 1)
            {
                continue;
            }
            let few = it.probes.difference_count(&rest) <= FEW_OWN_PROBES || written.len() == 1;
            if it.probes.is_subset(&rest) || (few && self.meter.executor.score(&rest)? == score) {
                written.remove(position);
            }
        }
        Ok(())
    }

    /// The probes that the existing tests and these hit, leaving out the test at `without`.
    pub(super) fn covered_by(&self, written: &[Written], without: usize) -> FixedBitSet {
        let others = written.iter().enumerate().filter(|(position, _)| *position != without);
        others.fold(self.composer.catalog.layout.baseline.clone(), |all, (_, it)| &all | &it.probes)
    }
}

/// The kinds of test, in the order in which they stand among the tests of one method.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Ordinary,
    /// The call gives null, zero, `false` or something empty.
    Boundary,
    Refusal,
}

impl Kind {
    fn of(test: &TestCase) -> Kind {
        let outcome = || test.expected.range(test.focus..).map(|(_, expected)| expected);
        if outcome().any(|expected| expected.strength() == Strength::Exception) {
            Kind::Refusal
        } else if outcome().all(Expected::is_default) {
            Kind::Boundary
        } else {
            Kind::Ordinary
        }
    }
}
