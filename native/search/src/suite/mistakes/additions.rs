//! Finds plain tests for the mistakes that no kept test can notice on its own path, such as a dropped check of an
//! argument, or a field that `equals` forgets. Near copies of the kept tests are tried first, and then a search.

use fixedbitset::FixedBitSet;
use mockless_model::{Arg, Literal, Program};
use tracing::debug;

use super::{Missed, throws, whole_job};
use crate::edit;
use crate::executor::{Ending, Observed, Stopped};
use crate::explore::Archive;
use crate::suite::SuiteBuilder;
use crate::suite::draft::Draft;
use crate::tuning::*;

impl SuiteBuilder<'_, '_> {
    /// `parents` holds the positions of the kept drafts, each with the mistakes that it runs but misses.
    pub(super) fn drafts_for_mistakes(
        &mut self,
        drafts: &[Draft],
        parents: &[(usize, Vec<usize>)],
        missed: &mut Missed,
    ) -> Result<Vec<Draft>, Stopped> {
        let end = (self.meter.spent() + TESTS_FOR_MISTAKES_SHARE).min(MISTAKES_END);
        let most = LEAST_TESTS_FOR_MISTAKES.max(parents.len() / TESTS_PER_TEST_FOR_MISTAKES);
        let mut added = Vec::new();
        // Refusals come last, since a wrong result is worse than a missing check.
        for is_refusal in [false, true] {
            missed.tries.clear();
            for (position, mistakes) in parents {
                let parent = &drafts[*position];
                // A copy of a refusal would have two things wrong.
                if throws(parent) {
                    continue;
                }
                let own = mistakes.iter().copied().filter(|&it| self.may_earn_a_test(&parent.own, it));
                let mut aims = missed.take_turn(own);
                if aims.is_empty() || added.len() >= most || self.meter.is_late(end) {
                    continue;
                }
                for program in self.noticing_neighbours(parent, &aims, is_refusal)? {
                    if added.len() < most
                        && !self.meter.is_late(end)
                        && let Some(draft) = self.plain_draft(program, &aims, PLAIN_ODDNESS)?
                    {
                        debug!(program = edit::brief(&draft.base), "added a test for a mistake");
                        draft.remove_killed(&mut aims);
                        draft.remove_killed(&mut missed.live);
                        added.push(draft);
                    }
                }
            }
        }
        Ok(added)
    }

    /// Gives some of the time that is left to the `live` mistakes, as the search for mutant killers does to PIT's.
    /// `kept` is the number of tests so far.
    pub(super) fn search_for_mistakes(
        &mut self,
        archive: &Archive,
        drafts: &[Draft],
        kept: usize,
        live: &mut Vec<usize>,
    ) -> Result<Vec<Draft>, Stopped> {
        let end = (self.meter.spent() + MISTAKE_SEARCH_SHARE).min(MUTANT_SEARCH_ENDS);
        let mut aims: Vec<usize> = live.iter().copied().filter(|&it| self.may_earn_a_test(self.wanted, it)).collect();
        if aims.is_empty() || self.meter.spent() >= end {
            return Ok(Vec::new());
        }
        let kills_more = self.kills_more;
        let mut killers = self.find_killers(archive, drafts, aims.clone(), end)?;
        self.kills_more = kills_more;
        killers.sort_by_cached_key(|program| self.composer.burden(program));
        let (mut added, most) = (Vec::new(), LEAST_SEARCHED_TESTS.max(kept / TESTS_PER_SEARCHED_TEST));
        for program in killers {
            // One call with plain values will be a line in a list of examples, and costs a reader less than a test.
            let lines = added.iter().filter(|it: &&Draft| it.base.len() <= STATEMENTS_OF_ONE_LINE).count();
            if added.len() - lines + lines / LINES_PER_TEST >= most || self.meter.is_late(MISTAKES_END) {
                break;
            }
            if let Some(draft) = self.plain_draft(program, &aims, SEARCHED_TEST_ODDNESS)? {
                debug!(program = edit::brief(&draft.base), "found a test for a mistake");
                draft.remove_killed(&mut aims);
                draft.remove_killed(live);
                added.push(draft);
            }
        }
        Ok(added)
    }

    /// Whether a test that hits these probes may be added for the mistake. A method that the existing tests run earns
    /// none, since those never meet the mistakes and may well notice them.
    fn may_earn_a_test(&self, hit: &FixedBitSet, mistake: usize) -> bool {
        let (layout, method) = (self.composer.catalog.layout, self.mutant_methods[mistake]);
        let has = |probes: &FixedBitSet| probes.ones().any(|probe| Some(layout.probes[probe].method) == method);
        has(hit) && has(self.wanted) && !has(&layout.baseline)
    }

    /// For each of the mistakes, the plainest few variants of the parent in which it changes something.
    fn noticing_neighbours(
        &mut self,
        parent: &Draft,
        aims: &[usize],
        is_refusal: bool,
    ) -> Result<Vec<Program>, Stopped> {
        let mut programs = self.plain_variants(parent);
        programs.extend(if is_refusal { with_one_null(&parent.base) } else { self.random_variants(parent) });
        let programs = self.ending_in_same_call(parent, programs);
        let observed: Vec<Observed> = programs.iter().map(|it| self.composer.catalog.observed(it)).collect();
        let runs = self.meter.try_mutants(&observed, aims, MANY_STEPS)?;
        let mut found: Vec<(Program, Vec<usize>)> = Vec::new();
        for ((program, observed), run) in programs.into_iter().zip(&observed).zip(runs) {
            let is_refused = run.ending != Ending::Returned && run.at + 1 == observed.first_observer;
            if (if is_refusal { is_refused } else { run.ending == Ending::Returned })
                && self.composer.catalog.is_expectable(&observed.program, &run.ending, run.at)
            {
                found.push((program, run.infected.iter().filter(|it| it.is_kill()).map(|it| it.mutant).collect()));
            }
        }
        found.sort_by_cached_key(|(program, _)| self.composer.burden(program));
        let mut plainest: Vec<Program> = Vec::new();
        for aim in aims {
            for (program, _) in found.iter().filter(|(_, kills)| kills.contains(aim)).take(NEIGHBOURS_PER_MISTAKE) {
                if !plainest.contains(program) {
                    plainest.push(program.clone());
                }
            }
        }
        Ok(plainest)
    }

    /// A tidy draft of the program, if it notices one of the mistakes and has natural values and real objects.
    fn plain_draft(&mut self, program: Program, aims: &[usize], most_oddness: u32) -> Result<Option<Draft>, Stopped> {
        if aims.is_empty() {
            return Ok(None);
        }
        let Some(mut draft) = self.drafts(&[program])?.pop().flatten() else { return Ok(None) };
        self.meet_mistakes(&mut draft, aims, &mut Vec::new())?;
        if draft.kills.is_empty() {
            return Ok(None);
        }
        let job = whole_job(&draft, &draft.own);
        self.tidy_draft(&mut draft, &job)?;
        let oddness = self.composer.strangeness(&draft.base) + self.composer.catalog.unreality(&draft.base);
        Ok((oddness <= most_oddness && self.is_provable(&draft)?).then_some(draft))
    }
}

/// Copies in which one argument of the last call is null.
fn with_one_null(base: &Program) -> Vec<Program> {
    let last = base.len() - 1;
    let op = &base.statements[last].op;
    let with_null = |index: usize| {
        let mut program = base.clone();
        program.statements[last].args[index] = Arg::Literal(Literal::Null);
        program
    };
    let arguments = usize::from(op.has_receiver())..base.statements[last].args.len();
    arguments.filter(|&index| op.param(index).is_reference()).map(with_null).collect()
}
