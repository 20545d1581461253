//! Lets the search for differences take turns with the search for coverage, which gets it to the changed lines.

use mockless_model::Program;

use super::{Explorer, KeptProgram, blocks};
use crate::budget::Meter;
use crate::compose::Composer;
use crate::executor::{Run, Stopped};
use crate::mutate::Aim;
use crate::tuning::*;

impl<'a> Explorer<'a, '_> {
    pub(crate) fn tools(&mut self) -> (&mut Composer<'a>, &mut Meter<'a>) {
        (self.composer, self.meter)
    }

    /// Returns the programs to run first: the stored ones, and those that use objects as the project does.
    pub(crate) fn begin_turns(&mut self, mut stored: Vec<Program>) -> Vec<Program> {
        self.composer.catalog.tolerance = PLAIN_USE;
        self.list_open_goals(true);
        stored.extend(blocks::seed_programs(self.composer));
        stored
    }

    /// Runs one round of the search for coverage. If it `is_stuck`, it also allows less real use and sample files.
    pub(crate) fn take_turn(&mut self, round: u64, is_stuck: bool) -> Result<bool, Stopped> {
        let is_wider = self.tolerate_more(self.meter.spent(), is_stuck, false);
        if is_stuck {
            self.sweeps.enable_file_readers(self.composer);
        }
        if is_wider || round < GOAL_LISTING_PERIOD || round.is_multiple_of(TURNS_PER_GOAL_LISTING) {
            let changes_first = self.composer.chance.odds(CHANGED_LINES_FIRST_ODDS);
            self.list_open_goals(changes_first);
        }
        self.run_round(round)
    }

    /// Adds changed copies of the parent to the batch, aimed at one of the layout's methods and a decision in it.
    pub(crate) fn add_children(
        &mut self,
        parent: &KeptProgram,
        (method, decision): (Option<usize>, Option<usize>),
        batch: &mut Vec<Program>,
    ) -> Result<(), Stopped> {
        let fields = self.fields;
        self.children(parent, decision, Aim { method, fields: method.map_or(&[], |at| &fields[at]) }, batch)
    }

    pub(crate) fn run_batch(&mut self, batch: Vec<Program>, steps: u32) -> Result<(), Stopped> {
        self.try_out(batch, steps)
    }

    /// Hands over the runs since the last call that have a [`Run::trace`].
    pub(crate) fn take_traced(&mut self) -> Vec<(Program, Run)> {
        std::mem::take(&mut self.traced)
    }

    /// How many programs have run since one last did something new.
    pub(crate) fn idle_runs(&self) -> u64 {
        self.meter.executions - self.last_novelty
    }
}
