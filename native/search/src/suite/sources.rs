//! Draws from the archive the drafts that tests for coverage are chosen among.

use fixedbitset::FixedBitSet;
use mockless_model::Program;

use super::SuiteBuilder;
use super::draft::Draft;
use crate::edit;
use crate::executor::{LoaderScope, Stopped};
use crate::explore::Archive;
use crate::mutate::Aim;
use crate::tuning::*;

impl SuiteBuilder<'_, '_> {
    pub(super) fn coverage_drafts(&mut self, archive: &Archive) -> Result<Vec<Draft>, Stopped> {
        let best: Vec<Program> =
            archive.best_programs(self.wanted, false).iter().map(|entry| entry.program.clone()).collect();
        let mut drafts: Vec<Draft> = self.drafts(&best)?.into_iter().flatten().collect();
        drafts.extend(self.drafts_of_earlier_calls(&best, &drafts)?);
        drafts.extend(self.spare_drafts(archive, &drafts)?);
        Ok(drafts)
    }

    /// The probes that the program's call under test hits and its set-up does not. `all` are those of the whole program.
    pub(super) fn own_probes(&mut self, program: &Program, all: &FixedBitSet) -> Result<FixedBitSet, Stopped> {
        let focus = self.composer.catalog.focus(program, program.len());
        let mut own = all.clone();
        if focus > 0 {
            let set_up = edit::prefix(program, focus);
            own.difference_with(&self.meter.coverage_of(&set_up, LoaderScope::Confirm, CONFIRM_STEPS)?.probes);
        }
        Ok(own)
    }

    /// Cuts programs short after a call that hits probes which are so far only hit in set-up, where nothing checks them.
    fn drafts_of_earlier_calls(&mut self, programs: &[Program], drafts: &[Draft]) -> Result<Vec<Draft>, Stopped> {
        let mut unchecked = self.wanted.clone();
        drafts.iter().for_each(|draft| unchecked.difference_with(&draft.own));
        let deadline = self.meter.spent() + EARLIER_CALLS_SHARE;
        let mut found = Vec::new();
        for program in programs {
            if unchecked.is_clear() || self.meter.is_late(deadline) {
                break;
            }
            let catalog = &self.composer.catalog;
            let ends = (1..program.len()).filter(|&end| catalog.entry_at(program, end - 1).reaches_target());
            let starts: Vec<Program> = ends.map(|end| edit::prefix(program, end)).collect();
            let runs = self.meter.coverage(&starts, LoaderScope::Search, MANY_STEPS)?;
            let mut before = FixedBitSet::new();
            for (start, run) in starts.into_iter().zip(runs) {
                if run.probes.difference(&before).any(|probe| unchecked.contains(probe))
                    && let Some(draft) = self.drafts(&[start])?.pop().flatten()
                {
                    unchecked.difference_with(&draft.own);
                    found.push(draft);
                }
                before = run.probes;
            }
        }
        Ok(found)
    }

    /// Finds other drafts for the probes whose shortest program cannot be a test, say because it has nothing to assert.
    fn spare_drafts(&mut self, archive: &Archive, drafts: &[Draft]) -> Result<Vec<Draft>, Stopped> {
        let mut missing = &archive.covered & self.wanted;
        drafts.iter().for_each(|draft| missing.difference_with(&draft.probes));
        let mut found = Vec::new();
        let deadline = self.meter.spent() + SPARE_PROGRAMS_SHARE;
        let mut pool: Vec<Program> =
            archive.corpus.iter().filter(|entry| entry.is_usable).map(|entry| entry.program.clone()).collect();
        for _ in 0..SPARE_PROGRAM_ROUNDS {
            let parents =
                missing.ones().filter_map(|probe| archive.probes[probe].best.as_ref()).take(SPARE_PROGRAM_PARENTS);
            for parent in parents {
                pool.push(self.composer.mutate(&parent.program, Aim::default()));
                pool.extend(self.composer.extend(&parent.program, Aim::default()));
            }
        }
        let steady = missing.ones().filter_map(|probe| archive.probes[probe].steady.as_ref());
        pool.extend(steady.map(|entry| entry.program.clone()));
        for chunk in pool.rchunks(SPARE_PROGRAM_BATCH) {
            if missing.is_clear() || self.meter.is_late(deadline) {
                break;
            }
            let runs = self.meter.coverage(chunk, LoaderScope::Search, MANY_STEPS)?;
            for (program, run) in chunk.iter().zip(runs) {
                if !run.probes.is_disjoint(&missing)
                    && let Some(draft) = self.drafts(std::slice::from_ref(program))?.pop().flatten()
                    && !draft.probes.is_disjoint(&missing)
                {
                    missing.difference_with(&draft.probes);
                    found.push(draft);
                }
            }
        }
        Ok(found)
    }
}
