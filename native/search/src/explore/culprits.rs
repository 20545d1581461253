//! Finds the call to report for a change to static state, or for a blocked effect that user code caught. Both show only
//! once the program has ended, so this bisects for the shortest prefix that ends the same way.

use std::mem::discriminant;

use mockless_model::Program;

use super::Explorer;
use crate::catalog::OpId;
use crate::edit;
use crate::executor::{Ending, LoaderScope, Run, Stopped};
use crate::tuning::*;

/// How the guard's message starts when it blocks the read of a file that is not part of the checkout.
const BLOCKED_READ: &str = "reads: ";

impl Explorer<'_, '_> {
    /// If the run was blocked or changed static state, finds the call that did so for the report, unless that is known.
    pub(super) fn name_culprit(&mut self, program: &Program, run: &Run) -> Result<(), Stopped> {
        let is_obstacle = matches!(run.ending, Ending::Blocked(_) | Ending::ChangedStaticState(_));
        if !is_obstacle || self.bisections >= MOST_BISECTED_OBSTACLES {
            return Ok(());
        }
        if self.composer.suspects(program, run).iter().all(|op| self.culprits.contains(op)) {
            return Ok(());
        }
        if run.at >= program.len() && program.statements.iter().any(|it| self.culprits.contains(&OpId::of(&it.op))) {
            return Ok(());
        }
        self.bisections += 1;
        let (mut too_short, mut enough, mut ending) = (0, program.len().min(run.at + 1), run.ending.clone());
        while too_short + 1 < enough {
            let length = too_short.midpoint(enough);
            let start = self.meter.coverage_of(&edit::prefix(program, length), LoaderScope::Search, MANY_STEPS)?;
            if discriminant(&start.ending) == discriminant(&ending) {
                (enough, ending) = (length, start.ending);
            } else {
                too_short = length;
            }
        }
        let (list, what) = match &ending {
            Ending::Blocked(what) => match what.strip_prefix(BLOCKED_READ) {
                Some(read) => (&mut self.obstacles.reads, read),
                None => (&mut self.obstacles.blocked, what.as_str()),
            },
            Ending::ChangedStaticState(what) => (&mut self.obstacles.static_state, what.as_str()),
            _ => return Ok(()),
        };
        let culprit = OpId::of(&program.statements[enough - 1].op);
        self.culprits.insert(culprit);
        self.composer.report(culprit, what, list);
        Ok(())
    }
}
