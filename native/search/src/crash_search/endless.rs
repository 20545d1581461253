//! Tells a loop that does not end from one that is merely long.

use mockless_model::Program;

use super::{Judge, numbers};
use crate::executor::{Ending, LoaderScope, Stopped};
use crate::tuning::*;

impl Judge<'_, '_> {
    /// Returns the program with the smallest numbers that keep it running, or `None` if it is only long.
    pub(super) fn endless(&mut self, program: &Program) -> Result<Option<Program>, Stopped> {
        let mut program = program.clone();
        for (place, number) in numbers::all(&program) {
            if numbers::is_extreme(number) && number.abs() < 1.0 {
                return Ok(None);
            }
            let powers = (0..i64::BITS - 1).map(|exponent| 1i64 << exponent);
            for power in powers.take_while(|power| (*power as f64) < number.abs()) {
                let smaller = numbers::with_number(&program, place, power * number.signum() as i64);
                let run = self.meter.coverage_of(&smaller, LoaderScope::Search, MANY_STEPS)?;
                if run.ending == Ending::OverBudget {
                    program = smaller;
                    break;
                }
                if run.steps > STEPS_OF_GROWING_WORK {
                    return Ok(None);
                }
            }
        }
        if numbers::all(&program).iter().any(|(_, number)| numbers::is_extreme(*number)) {
            return Ok(None);
        }
        let run = self.meter.coverage_of(&program, LoaderScope::Search, ENDLESS_STEPS)?;
        Ok((run.ending == Ending::OverBudget && run.at + 1 == program.len()).then_some(program))
    }
}
