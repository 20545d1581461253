//! A change to static state, and a blocked effect that user code caught, show only once the whole program has run.
//! The call to name to the user is the last of the shortest start of the program that ends the same way.

use std::mem::discriminant;

use mockless_model::Program;

use super::{Explorer, MANY_STEPS};
use crate::catalog::OpId;
use crate::edit;
use crate::executor::{Detail, Ending, How, Realm, Run, Stopped};

/// Each costs a few runs, and perhaps a new class loader.
const MOST_TRACED: usize = 32;

pub(super) fn hides_its_cause(program: &Program, run: &Run) -> bool {
    run.at >= program.len() && matches!(run.ending, Ending::Blocked(_) | Ending::ChangedStaticState(_))
}

impl Explorer<'_, '_> {
    /// Once for each call that has never been part of a clean run.
    pub(super) fn name_culprit(&mut self, program: &Program, run: &Run) -> Result<(), Stopped> {
        if !hides_its_cause(program, run) || self.traced.len() >= MOST_TRACED {
            return Ok(());
        }
        if !self.composer.unproven(program).last().is_some_and(|&op| self.traced.insert(op)) {
            return Ok(());
        }
        let (mut too_short, mut enough, mut ending) = (0, program.len(), run.ending.clone());
        while too_short + 1 < enough {
            let length = too_short.midpoint(enough);
            let how = How { realm: Realm::Search, detail: Detail::Coverage, steps: MANY_STEPS };
            let start = self.meter.run_one(edit::keep(program, edit::first(length)).into(), how)?;
            if discriminant(&start.ending) == discriminant(&ending) {
                (enough, ending) = (length, start.ending);
            } else {
                too_short = length;
            }
        }
        let (list, what) = match &ending {
            Ending::Blocked(what) => (&mut self.obstacles.blocked, what),
            Ending::ChangedStaticState(what) => (&mut self.obstacles.static_state, what),
            _ => return Ok(()),
        };
        self.composer.report(OpId::of(&program.statements[enough - 1].op), what, list);
        Ok(())
    }
}
