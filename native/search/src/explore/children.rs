//! Makes children, which are changed copies of a program (their parent) that the search has kept.

use mockless_model::Program;

use super::locate::Located;
use super::{Explorer, KeptProgram};
use crate::executor::{Detail, LoaderScope, Operands, RunOptions, Stopped};
use crate::mutate::Aim;
use crate::sample_files::has_absurd_cut;
use crate::tuning::*;
use crate::values;

impl Explorer<'_, '_> {
    /// Adds changed copies of the parent to the batch. `decision` is an `if` or `switch` that should go another way.
    pub(super) fn children(
        &mut self,
        parent: &KeptProgram,
        decision: Option<usize>,
        aim: Aim,
        batch: &mut Vec<Program>,
    ) -> Result<(), Stopped> {
        parent.picks.set(parent.picks.get() + 1);
        if parent.comparisons.get().is_none() {
            let options = RunOptions { scope: LoaderScope::Search, detail: Detail::Operands, steps: MOST_STEPS };
            let comparisons = self.meter.run_one(parent.program.clone().into(), options)?.comparisons;
            parent.comparisons.get_or_init(|| comparisons);
        }
        let all = parent.comparisons.get().map_or(&[][..], Vec::as_slice);
        let own: Vec<_> =
            all.iter().filter(|comparison| decision.is_some() && comparison.decision == decision).collect();
        for comparison in own.iter().rev().cycle().take(COMPARED_BYTE_CHILDREN) {
            if let Some(child) = self.composer.patch_compared_byte(&parent.program, &comparison.operands) {
                self.enqueue(child, parent.steps, batch);
            }
        }
        let is_slow = parent.steps > SLOW_PROGRAM_STEPS;
        for _ in 0..CHILDREN {
            let chance = &mut self.composer.chance;
            let comparison = match chance.below(100) {
                0..25 if !own.is_empty() => chance.pick(&own).copied(),
                25..45 => chance.pick(all),
                _ => None,
            };
            let child = match comparison.and_then(|it| self.patched(&parent.program, &it.operands)) {
                Some(patched) => patched,
                None if is_slow && self.composer.chance.odds(CHEAP_CHANGE_OF_SLOW_PARENT_ODDS) => {
                    self.composer.mutate_cheaply(&parent.program)
                }
                None => self.composer.mutate(&parent.program, aim),
            };
            self.enqueue(child, parent.steps, batch);
        }
        Ok(())
    }

    /// A copy of the program whose input is changed so that a comparison of these operands may go the other way.
    fn patched(&mut self, parent: &Program, operands: &Operands) -> Option<Program> {
        let (mut child, composer) = (parent.clone(), &mut *self.composer);
        let is_damaged =
            composer.chance.odds(PATCH_FILE_FIRST_ODDS) && composer.damage(&mut child, Some(operands)).is_some();
        let is_patched = is_damaged || values::patch(&mut child, operands, &mut composer.chance);
        (is_patched && !has_absurd_cut(&child)).then_some(child)
    }

    /// Adds children for a branch that may test a flag, so that no distance shows what would come nearer. They change
    /// the likely sources of a flag: the last bytes read of an input file, its header, and the constructor. The
    /// progress is kept with the branch, because a shorter parent may take over at any time.
    pub(super) fn children_for_flag(&mut self, branch: usize, batch: &mut Vec<Program>) -> Result<(), Stopped> {
        let Some(parent) = self.archive.branches[branch].best.clone() else { return Ok(()) };
        let goal = &mut self.archive.branches[branch];
        goal.visits += 1;
        if goal.visits % VISITS_BETWEEN_LOCATING == 2 && !self.layout.branches[branch].is_boundary {
            self.archive.branches[branch].located = self.locate(branch, &parent)?;
        }
        let mut located = Vec::new();
        if let Some(Located { parent, file, damage }) = &mut self.archive.branches[branch].located {
            let children = damage.take(CHILDREN).filter_map(|it| self.composer.with_damage(&parent.program, *file, it));
            located.extend(children.map(|child| (child, parent.steps)));
        }
        let room = CHILDREN - located.len();
        located.into_iter().for_each(|(child, steps)| self.enqueue(child, steps, batch));
        for _ in 0..room {
            let next = &mut self.archive.branches[branch].next_damage;
            let Some(child) = self.composer.next_listed_damage(&parent.program, next) else { break };
            self.enqueue(child, parent.steps, batch);
        }
        if self.archive.distances[branch] == 1.0 && self.composer.chance.odds(OTHER_CONSTRUCTOR_ODDS) {
            let mut child = parent.program.clone();
            if self.composer.swap_maker(&mut child).is_some() {
                let child = self.composer.tidy(child);
                self.enqueue(child, parent.steps, batch);
            }
        }
        Ok(())
    }

    pub(super) fn enqueue(&mut self, child: Program, parent_steps: u32, batch: &mut Vec<Program>) {
        if parent_steps > FEW_STEPS * 3 / 4 {
            self.slow_programs.push((child, parent_steps))
        } else {
            batch.push(child)
        }
    }
}
