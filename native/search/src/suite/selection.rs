//! Cuts each chosen draft down to the one thing that it is there for.

use fixedbitset::FixedBitSet;
use mockless_model::Program;

use super::SuiteBuilder;
use super::cover::Open;
use super::draft::Draft;
use super::shrink::Job;
use crate::executor::{LoaderScope, Stopped};
use crate::tuning::*;

impl SuiteBuilder<'_, '_> {
    /// Picks few drafts that together hit these probes and kill these mutants, and shrinks each as far as it can.
    pub(super) fn select_and_shrink(
        &mut self,
        mut drafts: Vec<Draft>,
        probes: FixedBitSet,
        mutants: FixedBitSet,
    ) -> Result<Vec<Draft>, Stopped> {
        let mut open = Open::new(&drafts, probes, mutants);
        let mut chosen = Vec::new();
        let picks = self.cover(&drafts, &open);
        for (done, &position) in picks.iter().enumerate() {
            let draft = &mut drafts[position];
            let job = open.job(draft);
            if job.is_empty() {
                continue;
            }
            self.shrink_draft(draft, &job)?;
            for mut part in self.split_draft(draft, &job)? {
                let own_job = open.job(&part);
                self.make_natural(&mut part, &own_job, picks.len() - done)?;
                open.probes.difference_with(&part.own);
                chosen.push(part);
            }
            open.close(&job);
        }
        Ok(chosen)
    }

    /// Shrinks the draft. If that leaves nothing to assert, it is shrunk again, and keeps its call under test.
    pub(super) fn shrink_draft(&mut self, draft: &mut Draft, job: &Job) -> Result<(), Stopped> {
        if self.meter.is_late(SHRINKING_ENDS) {
            return Ok(());
        }
        let hurry = self.meter.is_late(SHRINKING_HURRIES);
        let shrunk = self.shrink(&draft.base, job, hurry)?;
        if self.adopt(draft, shrunk, job)? || hurry {
            return Ok(());
        }
        let mut wider = Job { probes: job.probes.clone(), mutants: job.mutants.clone() };
        wider.probes.union_with(&draft.own);
        let shrunk = if wider.probes == job.probes { None } else { Some(self.shrink(&draft.base, &wider, hurry)?) };
        if let Some(shrunk) = shrunk
            && self.adopt(draft, shrunk, job)?
        {
            return Ok(());
        }
        let plain = self.with_plain_values(&draft.base, job)?;
        self.adopt(draft, plain, job)?;
        Ok(())
    }

    /// Replaces the draft with the program if that can be a test and still does the [`Job`]. Returns whether it did.
    pub(super) fn adopt(&mut self, draft: &mut Draft, program: Program, job: &Job) -> Result<bool, Stopped> {
        if program == draft.base {
            return Ok(true);
        }
        let Some(mut other) = self.drafts(&[program])?.pop().flatten() else { return Ok(false) };
        self.run_mutants(&mut other, &job.mutants)?;
        let does_job = job.probes.is_subset(&other.probes)
            && other.killed().count() == job.mutants.len()
            && (other.shows_effect() || !draft.shows_effect());
        if does_job {
            *draft = other;
        }
        Ok(does_job)
    }

    /// Splits the draft into one for each unrelated thing that it tests, if together they still do its job.
    fn split_draft(&mut self, draft: &Draft, job: &Job) -> Result<Vec<Draft>, Stopped> {
        let programs = self.composer.catalog.split(&draft.base);
        if programs.is_empty() || self.meter.is_late(SHRINKING_ENDS) {
            return Ok(vec![draft.clone()]);
        }
        let mut parts: Vec<Draft> = self.drafts(&programs)?.into_iter().flatten().collect();
        let (mut probes, mut mutants) = (job.probes.clone(), job.mutants.clone());
        for part in &mut parts {
            self.run_mutants(part, &mutants)?;
            probes.difference_with(&part.probes);
            part.remove_killed(&mut mutants);
        }
        if parts.len() < programs.len() {
            // Give up what a part with nothing to assert covers. It must not hide behind an unrelated assertion.
            let runs = self.meter.coverage(&programs, LoaderScope::Confirm, CONFIRM_STEPS)?;
            runs.iter().for_each(|run| probes.difference_with(&run.probes));
            mutants.clear();
        }
        Ok(if probes.is_clear() && mutants.is_empty() { parts } else { vec![draft.clone()] })
    }
}
