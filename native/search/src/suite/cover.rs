//! Chooses, among many drafts, a few plain ones that together cover and kill all that the many do.

use fixedbitset::FixedBitSet;

use super::SuiteBuilder;
use super::draft::Draft;
use super::shrink::Job;
use crate::tuning::*;

/// The probes and mutants that no chosen test is there for yet.
#[derive(Clone)]
pub(super) struct Open {
    pub probes: FixedBitSet,
    pub mutants: FixedBitSet,
    /// The probes that some draft's call under test hits. No other draft gets credit for hitting one in its set-up.
    checked: FixedBitSet,
}

impl Open {
    pub fn new(drafts: &[Draft], probes: FixedBitSet, mutants: FixedBitSet) -> Open {
        let mut checked = FixedBitSet::with_capacity(probes.len());
        drafts.iter().for_each(|draft| checked.union_with(&draft.own));
        Open { probes, mutants, checked }
    }

    /// Those of the open probes and mutants that the draft would be there for.
    pub fn job(&self, draft: &Draft) -> Job {
        let mut mutants: Vec<usize> = draft.killed().filter(|&mutant| self.mutants.contains(mutant)).collect();
        mutants.sort_unstable();
        mutants.dedup();
        let mut probes = draft.probes.clone();
        probes.difference_with(&self.checked);
        probes.union_with(&draft.own);
        probes.intersect_with(&self.probes);
        Job { probes, mutants }
    }

    pub fn close(&mut self, job: &Job) {
        self.probes.difference_with(&job.probes);
        job.mutants.iter().for_each(|&mutant| self.mutants.remove(mutant));
    }
}

impl Job {
    pub(super) fn is_empty(&self) -> bool {
        self.probes.is_clear() && self.mutants.is_empty()
    }
}

impl SuiteBuilder<'_, '_> {
    /// The indexes of the drafts to keep, the most useful first. This is a greedy set cover that favours short and
    /// plain programs, and then drops the picks that later ones made needless.
    pub(super) fn cover(&self, drafts: &[Draft], open: &Open) -> Vec<usize> {
        let (offset, end) = (open.probes.len(), open.probes.len() + open.mutants.len());
        let goals = |draft: &Draft| {
            let job = open.job(draft);
            let mut goals = job.probes;
            goals.grow(end);
            goals.extend(job.mutants.iter().map(|mutant| offset + mutant));
            goals
        };
        let goals: Vec<FixedBitSet> = drafts.iter().map(goals).collect();
        // A reader minds one text with many oddities more than several texts with one each.
        let excess = |draft: &Draft| self.composer.strangeness(&draft.base).saturating_sub(FINE_STRANGENESS);
        let excesses: Vec<u32> = drafts.iter().map(excess).collect();
        let weight = |(draft, excess): (&Draft, &u32)| {
            (self.composer.burden(&draft.base) + SIZE_PER_SQUARED_FLAW * excess * excess) as f32 + TEST_OVERHEAD_SIZE
        };
        let weights: Vec<f32> = drafts.iter().zip(&excesses).map(weight).collect();
        let mut reached = FixedBitSet::with_capacity(end);
        let mut chosen: Vec<usize> = Vec::new();
        loop {
            let gains = (0..drafts.len())
                .map(|position| (position, goals[position].difference_count(&reached) as f32 / weights[position]));
            let Some((best, _)) = gains.filter(|(_, gain)| *gain > 0.0).max_by(|a, b| a.1.total_cmp(&b.1)) else {
                break;
            };
            reached.union_with(&goals[best]);
            chosen.push(best);
        }
        let mut heaviest_first = chosen.clone();
        heaviest_first.sort_by(|a, b| weights[*b].total_cmp(&weights[*a]));
        for position in heaviest_first {
            // An odder draft does not take over, since with less to do it can be made plainer.
            let can_take_over = |other: &&usize| **other != position && excesses[**other] <= excesses[position];
            let mut left = goals[position].clone();
            chosen.iter().filter(can_take_over).for_each(|&other| left.difference_with(&goals[other]));
            if left.is_clear() {
                chosen.retain(|other| *other != position);
            }
        }
        chosen
    }
}
