//! Makes the chosen drafts notice the mistakes that people make and PIT does not, such as swapped arguments.
//!
//! A mistake that a draft notices joins its kills, so the later stages keep the values and assertions that show it.

mod additions;
mod proof;
mod variants;

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use mockless_model::{Program, Strength};
use mockless_rules::{Trivial, triviality};
use tracing::debug;

use super::SuiteBuilder;
use super::cover::Open;
use super::draft::Draft;
use super::shrink::Job;
use crate::edit;
use crate::executor::{Infection, Mistake, MistakeKind, Observed, Stopped};
use crate::explore::Archive;
use crate::tuning::*;

/// The mistakes that no draft notices yet.
struct Missed {
    live: Vec<usize>,
    /// How many drafts have been varied for each, in the present step.
    tries: BTreeMap<usize, usize>,
}

impl Missed {
    /// Those of the mistakes that are worth the runs with one more draft. Some change nothing, whatever the inputs.
    fn take_turn(&mut self, mistakes: impl Iterator<Item = usize>) -> Vec<usize> {
        let is_open =
            |it: &usize| self.live.contains(it) && self.tries.get(it).is_none_or(|it| *it < DRAFTS_PER_MISTAKE);
        let aims: Vec<usize> = mistakes.filter(is_open).take(MOST_MISSED_MISTAKES).collect();
        aims.iter().for_each(|&aim| *self.tries.entry(aim).or_default() += 1);
        aims
    }
}

impl SuiteBuilder<'_, '_> {
    /// Changes the inputs of the drafts that would become tests, and adds a few plain ones for what those still miss.
    pub(super) fn steer_by_mistakes(&mut self, archive: &Archive, drafts: &mut Vec<Draft>) -> Result<(), Stopped> {
        let end = (self.meter.spent() + MISTAKES_SHARE).min(MISTAKES_END);
        let kept = self.kept_drafts(drafts);
        for (position, job) in &kept {
            self.make_provable(archive, &mut drafts[*position], job, end)?;
        }
        let is_generated =
            |it: &Mistake| triviality(self.composer.catalog.index, &it.method) == Some(Trivial::Generated);
        let slips = self.mistakes.list.iter().filter(|it| it.kind != MistakeKind::EmptiedBody && !is_generated(it));
        let mut missed = Missed { live: slips.map(|it| it.id).collect(), tries: BTreeMap::new() };
        let mut parents = Vec::new();
        for (position, job) in &kept {
            if self.meter.is_late(MISTAKES_END) || drafts[*position].steps > SLOW_PROGRAM_STEPS {
                continue;
            }
            // Only a mistake in uncovered code may keep alive a test that kills no mutant.
            let mut reached = self.reached_mutants(&drafts[*position], &missed.live);
            reached.retain(|&mistake| !job.mutants.is_empty() || self.is_in_uncovered_code(mistake));
            parents.push((*position, self.meet_mistakes(&mut drafts[*position], &reached, &mut missed.live)?));
        }
        // A mistake is likeliest to show in a test of its own method, and else in one that has it in its set-up.
        for is_own in [true, false] {
            missed.tries.clear();
            for (position, mistakes) in &parents {
                let draft = &mut drafts[*position];
                let aims = mistakes.iter().copied().filter(|&it| self.is_in_call_under_test(draft, it) == is_own);
                let aims = missed.take_turn(aims);
                self.change_inputs(draft, aims, is_own.then_some(archive), &mut missed.live, end)?;
            }
        }
        let added = self.drafts_for_mistakes(drafts, &parents, &mut missed)?;
        drafts.extend(added);
        let searched = self.search_for_mistakes(archive, drafts, parents.len(), &mut missed.live)?;
        drafts.extend(searched);
        missed.live.retain(|mistake| parents.iter().any(|(_, mistakes)| mistakes.contains(mistake)));
        debug!(all = self.mistakes.list.len(), missed = ?self.describe(&missed.live), "steered by mistakes");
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
        let infected: Vec<Infection> = runs.into_iter().flat_map(|run| run.infected).collect();
        // A mistake that crashes fails any such test, so the later stages need not spend runs on keeping it.
        live.retain(|mistake| !infected.iter().any(|it| it.crashed && it.mutant == *mistake));
        let mut missed: Vec<usize> = infected.iter().filter(|it| !it.crashed).map(|it| it.mutant).collect();
        draft.kills.extend(infected.into_iter().filter(|it| !it.crashed && it.is_kill()));
        self.keep_own_kills(draft);
        draft.remove_killed(&mut missed);
        draft.remove_killed(live);
        draft.kills.retain(|kill| !missed.contains(&kill.mutant));
        Ok(missed)
    }

    fn is_in_call_under_test(&self, draft: &Draft, mistake: usize) -> bool {
        let probes = &self.composer.catalog.layout.probes;
        draft.own.ones().any(|probe| Some(probes[probe].method) == self.mutant_methods[mistake])
    }

    fn is_in_uncovered_code(&self, mistake: usize) -> bool {
        self.nearest_probe(mistake).is_some_and(|probe| !self.composer.catalog.layout.baseline.contains(probe))
    }

    /// Gives the draft other inputs wherever it then runs and kills all that it did, and notices a missed mistake too.
    /// With an `archive` it also tries that one's programs, and random changes.
    fn change_inputs(
        &mut self,
        draft: &mut Draft,
        mut missed: Vec<usize>,
        archive: Option<&Archive>,
        live: &mut Vec<usize>,
        end: f64,
    ) -> Result<(), Stopped> {
        for archive in std::iter::once(None).chain(archive.map(Some)) {
            for _ in 0..MOST_CHANGES_FOR_MISTAKES {
                if missed.is_empty() || self.meter.is_late(end) {
                    return Ok(());
                }
                let programs = match archive {
                    Some(archive) => self.distant_variants(archive, draft),
                    None => self.plain_variants(draft),
                };
                let Some(mut better) = self.noticing_variant(draft, programs, &missed, end)? else { break };
                if archive.is_some() {
                    let job = whole_job(&better, &draft.probes);
                    self.tidy_draft(&mut better, &job)?;
                    if !self.is_about_as_plain(&better.base, &draft.base)
                        || self.loses_own_text(&better.base, &draft.base)
                    {
                        break;
                    }
                }
                debug!(from = edit::brief(&draft.base), to = edit::brief(&better.base), "changed inputs for a mistake");
                *draft = better;
                draft.remove_killed(&mut missed);
                draft.remove_killed(live);
            }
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
        let (job, mut tries, mut seen_in_vain) = (whole_job(draft, &draft.probes), 0, Vec::new());
        for batch in self.hitting(draft, programs, &job.probes)?.chunks(SHRINK_BATCH) {
            if self.meter.is_late(end) {
                break;
            }
            let observed: Vec<Observed> = batch.iter().map(|it| self.composer.catalog.observed(it)).collect();
            let runs = self.meter.try_mutants(&observed, missed, MANY_STEPS)?;
            for (program, run) in batch.iter().zip(runs) {
                if !run.infected.iter().any(|it| !it.crashed && it.is_kill() && !seen_in_vain.contains(&it.mutant)) {
                    continue;
                }
                if let Some(mut other) = self.in_place_of(draft, program, &job)? {
                    let before = other.kills.len();
                    self.meet_mistakes(&mut other, missed, &mut Vec::new())?;
                    if other.kills.len() > before && self.is_provable(&other)? {
                        return Ok(Some(other));
                    }
                    // These show only where the test has no reason to look, and would in the other variants too.
                    seen_in_vain.extend(run.infected.iter().filter(|it| it.is_kill()).map(|it| it.mutant));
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
