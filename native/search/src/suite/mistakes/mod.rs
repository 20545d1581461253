//! Makes the chosen drafts notice the mistakes that people make and PIT does not, such as swapped arguments.
//!
//! A mistake that a draft notices joins its kills, so the later stages keep the values and assertions that show it.

mod proof;
mod variants;

use fixedbitset::FixedBitSet;
use mockless_model::{Program, Strength};
use tracing::debug;

use super::SuiteBuilder;
use super::cover::Open;
use super::draft::Draft;
use super::shrink::Job;
use crate::executor::{Infection, Mistake, MistakeKind, Observed, Stopped};
use crate::explore::Archive;
use crate::tuning::*;
use crate::{edit, is_accessor};

impl SuiteBuilder<'_, '_> {
    /// Changes the inputs of the drafts that would become tests, and adds a few plain ones for what those still miss.
    pub(super) fn steer_by_mistakes(&mut self, archive: &Archive, drafts: &mut Vec<Draft>) -> Result<(), Stopped> {
        let end = (self.meter.spent() + MISTAKES_SHARE).min(MISTAKES_END);
        let kept = self.kept_drafts(drafts);
        for (position, job) in &kept {
            self.make_provable(archive, &mut drafts[*position], job, end)?;
        }
        let is_slip = |it: &&Mistake| {
            it.kind != MistakeKind::EmptiedBody && !is_accessor(self.composer.catalog.subject, &it.method)
        };
        let mut live: Vec<usize> = self.mistakes.list.iter().filter(is_slip).map(|it| it.id).collect();
        let mut missed = Vec::new();
        for (position, job) in &kept {
            if self.meter.is_late(MISTAKES_END) || drafts[*position].steps > SLOW_PROGRAM_STEPS {
                continue;
            }
            // Only a mistake in uncovered code may keep alive a test that kills no mutant.
            let mut reached = self.reached_mutants(&drafts[*position], &live);
            reached.retain(|&mistake| !job.mutants.is_empty() || self.is_in_uncovered_code(mistake));
            missed.push((*position, self.meet_mistakes(&mut drafts[*position], &reached, &mut live)?));
        }
        for (position, mistakes) in &mut missed {
            mistakes.retain(|mistake| live.contains(mistake));
            self.change_inputs(&mut drafts[*position], mistakes.clone(), &mut live, end)?;
        }
        live.retain(|mistake| missed.iter().any(|(_, mistakes)| mistakes.contains(mistake)));
        debug!(all = self.mistakes.list.len(), missed = ?self.describe(&live), "changed inputs for mistakes");
        let most = LEAST_TESTS_FOR_MISTAKES.max(kept.len() / TESTS_PER_TEST_FOR_MISTAKES);
        drafts.extend(self.drafts_for_mistakes(archive, live)?.into_iter().take(most));
        Ok(())
    }

    /// `None` if the id is that of one of PIT's mutants.
    pub(super) fn mistake(&self, id: usize) -> Option<&Mistake> {
        self.mistakes.list.get(id.checked_sub(self.mutants.len())?)
    }

    /// The drafts that coverage and PIT's mutants call for, each with its job. The shortest comes first.
    fn kept_drafts(&self, drafts: &[Draft]) -> Vec<(usize, Job)> {
        let mut open = Open::new(drafts, self.wanted.clone(), drafts.iter().flat_map(Draft::killed).collect());
        let mut kept = Vec::new();
        for position in self.cover(drafts, &open) {
            let job = open.job(&drafts[position]);
            open.close(&job);
            kept.push((position, job));
        }
        kept.sort_by_key(|(position, _)| edit::size(&drafts[*position].base));
        kept
    }

    /// Moves the mistakes that the draft notices from `live` to its kills. Returns those that it runs but misses.
    fn meet_mistakes(
        &mut self,
        draft: &mut Draft,
        tried: &[usize],
        live: &mut Vec<usize>,
    ) -> Result<Vec<usize>, Stopped> {
        if tried.is_empty() {
            return Ok(Vec::new());
        }
        let runs = self.meter.try_mutants(std::slice::from_ref(&draft.observed), tried, CONFIRM_STEPS)?;
        let mut missed = Vec::new();
        for infection in runs.into_iter().flat_map(|run| run.infected) {
            let kill = self.as_seen_by_test(draft, infection);
            let assertions = draft.expected.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_ref()?)));
            if kill.crashed {
                // Any such test would fail, so the later stages need not spend runs on keeping this.
                live.retain(|other| *other != kill.mutant);
            } else if kill.noticed_by(assertions) != 0 {
                live.retain(|other| *other != kill.mutant);
                draft.kills.push(kill);
            } else {
                missed.push(kill.mutant);
            }
        }
        missed.sort_by_key(|&mistake| !self.is_in_call_under_test(draft, mistake));
        Ok(missed)
    }

    /// Keeps the changes that the test has reason to assert. A mistake in its set-up counts only through the result of
    /// the call under test, or the test would check getters that have nothing to do with that call.
    fn as_seen_by_test(&self, draft: &Draft, infection: Infection) -> Infection {
        let program = &draft.observed.program;
        let focus = self.composer.catalog.focus(program, draft.observed.first_observer);
        let is_own = self.is_in_call_under_test(draft, infection.mutant);
        let seen = if is_own { !edit::first(focus) } else { edit::with_users(program, 1 << focus) };
        Infection { changed: infection.changed & seen, broken: infection.broken & seen, ..infection }
    }

    fn is_in_call_under_test(&self, draft: &Draft, mistake: usize) -> bool {
        let probes = &self.composer.catalog.layout.probes;
        draft.own.ones().any(|probe| Some(probes[probe].method) == self.mutant_methods[mistake])
    }

    fn is_in_uncovered_code(&self, mistake: usize) -> bool {
        self.nearest_probe(mistake).is_some_and(|probe| !self.composer.catalog.layout.baseline.contains(probe))
    }

    /// Gives the draft other inputs wherever it then runs and kills all that it did, and notices a missed mistake too.
    fn change_inputs(
        &mut self,
        draft: &mut Draft,
        mut missed: Vec<usize>,
        live: &mut Vec<usize>,
        end: f64,
    ) -> Result<(), Stopped> {
        missed.truncate(MOST_MISSED_MISTAKES);
        for is_random in [false, true] {
            for _ in 0..MOST_CHANGES_FOR_MISTAKES {
                if missed.is_empty() || self.meter.is_late(end) {
                    return Ok(());
                }
                let programs = if is_random { self.random_variants(draft) } else { self.plain_variants(draft) };
                let Some(mut better) = self.noticing_variant(draft, programs, &missed, end)? else { break };
                if is_random {
                    let job = whole_job(&better, &draft.probes);
                    self.tidy_draft(&mut better, &job)?;
                    if !self.is_about_as_plain(&better.base, &draft.base) {
                        break;
                    }
                }
                debug!(from = edit::brief(&draft.base), to = edit::brief(&better.base), "changed inputs for a mistake");
                *draft = better;
                draft.remove_killed(&mut missed);
                draft.remove_killed(live);
            }
            // Random changes seldom bring out a mistake of the set-up, which mostly has no bearing on the call.
            missed.retain(|&mistake| self.is_in_call_under_test(draft, mistake));
        }
        Ok(())
    }

    /// The first of the programs that can take the draft's place, and notices one of the missed mistakes.
    fn noticing_variant(
        &mut self,
        draft: &Draft,
        programs: Vec<Program>,
        missed: &[usize],
        end: f64,
    ) -> Result<Option<Draft>, Stopped> {
        let (job, mut tries) = (whole_job(draft, &draft.probes), 0);
        for batch in self.hitting(draft, programs, &job.probes)?.chunks(SHRINK_BATCH) {
            if self.meter.is_late(end) {
                break;
            }
            let observed: Vec<Observed> = batch.iter().map(|it| self.composer.catalog.observed(it)).collect();
            let runs = self.meter.try_mutants(&observed, missed, MANY_STEPS)?;
            for ((program, observed), run) in batch.iter().zip(&observed).zip(runs) {
                let result = edit::with_users(&observed.program, 1 << (observed.first_observer - 1));
                let shows = |it: &Infection| {
                    it.changed & result != 0 || (it.is_kill() && self.is_in_call_under_test(draft, it.mutant))
                };
                if !run.infected.iter().any(shows) {
                    continue;
                }
                if let Some(mut other) = self.in_place_of(draft, program, &job)? {
                    let before = other.kills.len();
                    self.meet_mistakes(&mut other, missed, &mut Vec::new())?;
                    if other.kills.len() > before && self.is_provable(&other)? {
                        return Ok(Some(other));
                    }
                }
                tries += 1;
                if tries == MOST_DRAFTS_OF_VARIANTS {
                    return Ok(None);
                }
            }
        }
        Ok(None)
    }

    /// Shrinks a draft that chance has made, and gives it natural values.
    fn tidy_draft(&mut self, draft: &mut Draft, job: &Job) -> Result<(), Stopped> {
        self.shrink_draft(draft, job)?;
        self.make_natural(draft, job, 1)
    }

    /// A draft of the program, if it does the job of this one.
    fn in_place_of(&mut self, draft: &Draft, program: &Program, job: &Job) -> Result<Option<Draft>, Stopped> {
        let mut other = draft.clone();
        Ok(self.adopt(&mut other, program.clone(), job)?.then_some(other))
    }

    /// Searches for plain tests of these mistakes. A method that the existing tests run gets none, since those never
    /// meet the mistakes and may well notice them.
    fn drafts_for_mistakes(&mut self, archive: &Archive, mut live: Vec<usize>) -> Result<Vec<Draft>, Stopped> {
        let layout = self.composer.catalog.layout;
        let has = |probes: &FixedBitSet, method| probes.ones().any(|probe| Some(layout.probes[probe].method) == method);
        live.retain(|&mistake| {
            has(self.wanted, self.mutant_methods[mistake]) && !has(&layout.baseline, self.mutant_methods[mistake])
        });
        if live.is_empty() || self.meter.is_late(SHRINKING_HURRIES) {
            return Ok(Vec::new());
        }
        let killers = self.find_killers(archive, live.clone(), self.meter.spent() + TESTS_FOR_MISTAKES_SHARE)?;
        let mut drafts: Vec<Draft> = self.drafts(&killers)?.into_iter().flatten().collect();
        for draft in &mut drafts {
            let own: Vec<usize> = live.iter().copied().filter(|&it| self.is_in_call_under_test(draft, it)).collect();
            self.meet_mistakes(draft, &own, &mut Vec::new())?;
        }
        let no_probes = FixedBitSet::with_capacity(layout.probes.len());
        let mut drafts = self.select_and_shrink(drafts, no_probes, live.into_iter().collect())?;
        drafts.retain(|draft| self.is_plain(draft) && draft.killed().any(|it| self.is_in_call_under_test(draft, it)));
        drafts.sort_by_cached_key(|draft| self.composer.burden(&draft.base));
        drafts.iter().for_each(|draft| debug!(program = edit::brief(&draft.base), "added a test for a mistake"));
        Ok(drafts)
    }

    /// Whether the draft is short, has natural values and real objects, and expects no exception.
    fn is_plain(&self, draft: &Draft) -> bool {
        let oddness = self.composer.strangeness(&draft.base) + self.composer.catalog.unreality(&draft.base);
        draft.base.len() <= MOST_STATEMENTS_FOR_MISTAKE && oddness <= MOST_ODDNESS_FOR_MISTAKE && !throws(draft)
    }

    fn describe(&self, ids: &[usize]) -> Vec<String> {
        let mistakes = ids.iter().filter_map(|&id| self.mistake(id));
        mistakes.map(|it| format!("{:?} in {}:{}", it.kind, it.method.name, it.line)).collect()
    }
}

/// The job of hitting these probes, and killing all that the draft kills.
fn whole_job(draft: &Draft, probes: &FixedBitSet) -> Job {
    let mut mutants: Vec<usize> = draft.killed().collect();
    mutants.sort_unstable();
    mutants.dedup();
    Job { probes: probes.clone(), mutants }
}

fn throws(draft: &Draft) -> bool {
    draft.expected.iter().flatten().any(|it| it.strength() == Strength::Exception)
}
