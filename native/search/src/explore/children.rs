//! The programs that are bred from one parent.

use mockless_model::Program;

use super::locate::Located;
use super::{Entry, Explorer, FEW_STEPS, MANY_STEPS, MOST_STEPS};
use crate::executor::{Detail, How, Realm, Stopped};
use crate::mutate::Aim;
use crate::sample_files::has_wild_cut;
use crate::values;

pub(super) const CHILDREN: usize = 8;
/// The further children of a program with a sample file, in which a compared byte is replaced.
const ANSWERS: usize = 2;
/// By then the decision may have another parent, with another file.
const VISITS_TO_LOCATE: u32 = 40;

impl Explorer<'_, '_> {
    /// `site` is the decision that should go another way.
    pub(super) fn children(
        &mut self,
        parent: &Entry,
        site: Option<usize>,
        aim: Aim,
        batch: &mut Vec<Program>,
    ) -> Result<(), Stopped> {
        parent.picks.set(parent.picks.get() + 1);
        if parent.comparisons.get().is_none() {
            let how = How { realm: Realm::Search, detail: Detail::Operands, steps: MOST_STEPS };
            let comparisons = self.meter.run_one(parent.program.clone().into(), how)?.comparisons;
            parent.comparisons.get_or_init(|| comparisons);
        }
        let all = parent.comparisons.get().map_or(&[][..], Vec::as_slice);
        let own: Vec<_> = all.iter().filter(|comparison| site.is_some() && comparison.site == site).collect();
        for comparison in own.iter().rev().cycle().take(ANSWERS) {
            if let Some(child) = self.composer.answer(&parent.program, &comparison.operands) {
                self.enlist(child, parent.steps, batch);
            }
        }
        let is_slow = parent.steps > MANY_STEPS / 4;
        for _ in 0..CHILDREN {
            let chance = &mut self.composer.chance;
            let comparison = match chance.below(100) {
                0..25 if !own.is_empty() => chance.pick(&own).copied(),
                25..45 => chance.pick(all),
                _ => None,
            };
            let patched = comparison.and_then(|comparison| {
                let mut child = parent.program.clone();
                let composer = &mut *self.composer;
                let is_patched = (composer.chance.odds(0.7)
                    && composer.damage(&mut child, Some(&comparison.operands)).is_some())
                    || values::patch(&mut child, &comparison.operands, &mut composer.chance);
                (is_patched && !has_wild_cut(&child)).then_some(child)
            });
            let child = patched.unwrap_or_else(|| match is_slow && self.composer.chance.odds(0.5) {
                true => self.composer.retouch(&parent.program),
                false => self.composer.mutate(&parent.program, aim),
            });
            self.enlist(child, parent.steps, batch);
        }
        Ok(())
    }

    /// A test of a flag does not show where the flag comes from. So the likely places are tried in turn: what was
    /// last read of a sample file, its header, and the constructor. The turn is the slot's, since a shorter parent may
    /// take over at any time.
    pub(super) fn children_in_turn(&mut self, slot: usize, batch: &mut Vec<Program>) -> Result<(), Stopped> {
        let Some(parent) = self.archive.slots[slot].best.clone() else { return Ok(()) };
        let goal = &mut self.archive.slots[slot];
        goal.visits += 1;
        if goal.visits % VISITS_TO_LOCATE == 2 && !self.layout.slots[slot].is_boundary {
            self.archive.slots[slot].located = self.locate(slot, &parent)?;
        }
        let mut located = Vec::new();
        if let Some(Located { parent, file, damage }) = &mut self.archive.slots[slot].located {
            let children = damage.take(CHILDREN).filter_map(|it| self.composer.with_damage(&parent.program, *file, it));
            located.extend(children.map(|child| (child, parent.steps)));
        }
        let room = CHILDREN - located.len();
        located.into_iter().for_each(|(child, steps)| self.enlist(child, steps, batch));
        for _ in 0..room {
            let Some(child) = self.composer.damage_in_turn(&parent.program, &mut self.archive.slots[slot].turn) else {
                break;
            };
            self.enlist(child, parent.steps, batch);
        }
        if self.archive.distances[slot] == 1.0 && self.composer.chance.odds(0.5) {
            let mut child = parent.program.clone();
            if self.composer.swap_maker(&mut child).is_some() {
                let child = self.composer.tidy(child);
                self.enlist(child, parent.steps, batch);
            }
        }
        Ok(())
    }

    pub(super) fn enlist(&mut self, child: Program, parent_steps: u32, batch: &mut Vec<Program>) {
        if parent_steps > FEW_STEPS * 3 / 4 { self.heavy.push((child, parent_steps)) } else { batch.push(child) }
    }
}
