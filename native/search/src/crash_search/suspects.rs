//! Keeps the best few programs for each place at which the search has seen a crash. It runs nothing itself.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use mockless_model::Program;

use super::{Frame, fair_use, numbers};
use crate::catalog::Catalog;
use crate::edit;
use crate::executor::{Ending, Run};
use crate::tuning::*;

#[derive(Default)]
pub(crate) struct Suspects(BTreeMap<Place, Vec<Suspect>>);

/// Exceptions come first, because they are quicker to judge.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Line(Frame),
    /// A call, by the id of its operation, used up the steps. Those that had many are kept apart, or the programs
    /// that are merely slow would crowd them out.
    OutOfSteps {
        had_few: bool,
        op: u32,
    },
}

struct Suspect {
    program: Program,
    probes: FixedBitSet,
    /// The number of odd values, and the size.
    rank: (usize, u32),
}

impl Suspects {
    pub fn offer(&mut self, catalog: &Catalog, program: &Program, run: &Run) {
        let Some(call) = program.statements.get(run.at).filter(|_| catalog.subject.crash_excuses.is_some()) else {
            return;
        };
        let place = match run.crash.as_ref().map(|crash| crash.fault(catalog.index)) {
            Some(Some(frame)) => Place::Line(frame.clone()),
            None if run.ending == Ending::OverBudget => {
                Place::OutOfSteps { had_few: run.steps < MANY_STEPS, op: call.op.id }
            }
            _ => return,
        };
        if self.0.len() >= MOST_CRASH_PLACES && !self.0.contains_key(&place) {
            return;
        }
        let program = edit::prefix(program, run.at + 1);
        let rank = (numbers::odd_places(&program).len(), edit::size(&program));
        // Programs that take the same path compete for one seat, so that those which are kept differ.
        let known = self.0.get(&place).map_or(&[][..], Vec::as_slice);
        let is_full = known.len() == PROGRAMS_PER_CRASH;
        let rival = known.iter().position(|it| it.probes == run.probes).or(is_full.then(|| known.len() - 1));
        if rival.is_some_and(|rival| known[rival].rank <= rank) || !fair_use::is_fair(catalog, &program, run) {
            return;
        }
        let known = self.0.entry(place).or_default();
        if let Some(rival) = rival {
            known.remove(rival);
        }
        known.push(Suspect { program, probes: run.probes.clone(), rank });
        known.sort_by_key(|it| it.rank);
    }

    /// The programs to judge. Each place's best comes before any place's second, in case the time runs out.
    pub(super) fn into_programs(self) -> Vec<Program> {
        let mut all: Vec<(usize, Suspect)> = self.0.into_values().flat_map(|it| it.into_iter().enumerate()).collect();
        all.sort_by_key(|(seat, _)| *seat);
        all.into_iter().map(|(_, suspect)| suspect.program).collect()
    }
}
