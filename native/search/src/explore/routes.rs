//! Decides by which route to enter the class under test: first as its users would, and only then through its internals.

use mockless_model::Program;
use tracing::debug;

use super::Explorer;
use super::blocks::seed_programs;
use crate::catalog::OpId;
use crate::edit;
use crate::executor::{LoaderScope, Run, Stopped};
use crate::tuning::*;

/// How many probes were first hit by programs that call the target themselves, and by those that go through a caller.
#[derive(Default)]
pub(super) struct Gains {
    direct: f32,
    indirect: f32,
}

impl Explorer<'_, '_> {
    /// Allows the next less real kind of use, once the present one has had its time. `part` is the spent part of the
    /// search for coverage. Returns whether there is now more to try.
    pub(super) fn tolerate_more(&mut self, part: f64, is_idle: bool, is_gaining: bool) -> bool {
        let catalog = &mut self.composer.catalog;
        let has_nothing = self.archive.covered.is_disjoint(self.wanted);
        let due_at = if has_nothing {
            FRUITLESS_REAL_USE_PART
        } else if is_gaining && self.gains.indirect > self.gains.direct {
            GAINING_REAL_USE_PART
        } else {
            REAL_USE_PART
        };
        if catalog.tolerance == PLAIN_USE && (is_idle || part >= due_at) {
            // If public callers cover most of the class, a test has no excuse for driving its machinery by hand.
            let is_well_reached = self.gains.indirect > self.gains.direct
                && self.archive.covered.intersection_count(self.wanted) as f32
                    > WELL_REACHED_PART * self.wanted.count_ones(..) as f32;
            catalog.tolerance = if is_well_reached { INTERNAL_CALL_COST } else { LAST_RESORT - 1 };
        } else if catalog.tolerance == LAST_RESORT - 1 && has_nothing && (is_idle || part >= BEFORE_LAST_RESORT_PART) {
            catalog.tolerance = ABSURD - 1;
        } else {
            return false;
        }
        debug!(tolerance = catalog.tolerance, part, "allowed less real use");
        self.waiting.extend(seed_programs(self.composer));
        true
    }

    /// Sets the odds of entering through another class. They are high if no call that is allowed leads to the open
    /// code directly, or if that route has found the most.
    pub(super) fn weigh_routes(&mut self, open: &[f32]) {
        let catalog = &mut self.composer.catalog;
        let mut is_direct = vec![true; open.len()];
        self.wanted.ones().for_each(|probe| is_direct[self.layout.probes[probe].method] = false);
        for entry in catalog.entries.iter().map(|op| catalog.op(*op)) {
            let may_work = entry.stats.has_worked() || entry.stats.failures < FAILURES_OF_UNUSABLE_ENTRY;
            if may_work && entry.costs.access <= PLAIN_USE {
                entry.reach.methods.iter().for_each(|&(method, _)| is_direct[method] = true);
            }
        }
        let hidden: f32 = open.iter().zip(&is_direct).filter(|(_, is_direct)| !**is_direct).map(|(left, _)| left).sum();
        let Gains { direct, indirect } = self.gains;
        let by_need = HIDDEN_CODE_INDIRECT_ODDS * hidden / self.wanted.count_ones(..).max(1) as f32;
        catalog.indirect_odds = by_need.max(indirect / (direct + indirect + 1.0)).min(MOST_INDIRECT_ODDS);
        catalog.set_direct(is_direct);
    }

    /// Finds out which of the program's calls of other classes ran the target's code, and credits its route.
    pub(super) fn confirm_callers(&mut self, program: &Program, run: &Run) -> Result<(), Stopped> {
        if run.probes.is_clear() {
            return Ok(());
        }
        let catalog = &self.composer.catalog;
        let ran = 0..program.len().min(run.at + 1);
        let entry = |position: usize| catalog.entry_at(program, position);
        let gain = run.probes.ones().filter(|&probe| self.archive.probes[probe].best.is_none()).count();
        let is_explained = ran.clone().any(|position| entry(position).reaches_target());
        if ran.clone().any(|position| !entry(position).reach.methods.is_empty()) {
            self.gains.direct += gain as f32;
        } else {
            self.gains.indirect += gain as f32;
        }
        let most_checks = if is_explained { CHECKS_OF_CALLER } else { CHECKS_OF_ONLY_CALLERS };
        let is_suspect = |&position: &usize| {
            let entry = entry(position);
            !entry.reach.indirect.is_empty()
                && !entry.reaches_target()
                && (gain > 0 || entry.stats.checks < most_checks)
        };
        for position in ran.filter(is_suspect).collect::<Vec<_>>() {
            let parts = [edit::prefix(program, position), edit::prefix(program, position + 1)];
            let runs = self.meter.coverage(&parts[usize::from(position == 0)..], LoaderScope::Search, MANY_STEPS)?;
            let hits = match &runs[..] {
                [before, after] => !after.probes.is_subset(&before.probes),
                runs => runs.iter().any(|run| !run.probes.is_clear()),
            };
            let stats = self.composer.catalog.stats(OpId::of(&program.statements[position].op));
            stats.checks += 1;
            stats.hits_target |= hits;
        }
        Ok(())
    }

    /// Whether much of the target is still out of reach, though other classes lead to it. Programs that do something new
    /// in those classes are then worth changing further, even if they do not get to the target.
    pub(super) fn is_approaching(&self) -> bool {
        let catalog = &self.composer.catalog;
        catalog.indirect_odds >= APPROACHING_INDIRECT_ODDS
            && !catalog.indirect_entries.is_empty()
            && 2 * self.archive.covered.intersection_count(self.wanted) < self.wanted.count_ones(..)
    }
}
