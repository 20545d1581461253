//! Makes a crashing program small and its values ordinary, so that what stays odd is what the crash needs.

use fixedbitset::FixedBitSet;
use mockless_model::Program;

use super::{Crash, CrashKind, Judge, fair_use, numbers};
use crate::budget::Meter;
use crate::catalog::Catalog;
use crate::compose::{Composer, shape_of};
use crate::executor::{Ending, LoaderScope, Stopped};
use crate::suite::SuiteBuilder;
use crate::tuning::*;
use crate::{edit, values};

const ORDINARY_NUMBERS: [i64; 4] = [2, 1, 3, 10];

impl Judge<'_, '_> {
    pub(super) fn shrink(&mut self, program: &Program, crash: &Crash) -> Result<Program, Stopped> {
        let program = self.with_shorter_texts(program.clone(), crash)?;
        let judge =
            |composer: &mut Composer, meter: &mut Meter, other: &Program| shows(&composer.catalog, meter, other, crash);
        let program =
            SuiteBuilder::new(self.composer, self.meter, &FixedBitSet::new()).shrink_while(&program, &judge)?;
        self.with_ordinary_numbers(program, crash)
    }

    fn with_ordinary_numbers(&mut self, mut program: Program, crash: &Crash) -> Result<Program, Stopped> {
        for place in numbers::odd_places(&program) {
            for number in ORDINARY_NUMBERS {
                let other = numbers::with_number(&program, place, number);
                if shows(&self.composer.catalog, self.meter, &other, crash)? {
                    program = other;
                    break;
                }
            }
        }
        Ok(program)
    }

    /// Cuts ever smaller pieces out of each text and byte array. None is emptied, since an empty one would look like the cause.
    fn with_shorter_texts(&mut self, mut program: Program, crash: &Crash) -> Result<Program, Stopped> {
        let spelt = |(place, literal)| Some((place, shape_of(literal)?, values::units(literal)?));
        let texts: Vec<_> = edit::literals(&program).filter_map(spelt).collect();
        let mut tries = 0;
        for (place, shape, mut units) in texts {
            let mut width = units.len() / 2;
            while width > 0 {
                let mut start = 0;
                while start + width <= units.len() && width < units.len() && tries < MOST_TEXT_CUTS {
                    tries += 1;
                    let shorter = [&units[..start], &units[start + width..]].concat();
                    let mut other = program.clone();
                    edit::set_literal(&mut other, place, values::text(shape, &shorter));
                    if shows(&self.composer.catalog, self.meter, &other, crash)? {
                        (program, units) = (other, shorter);
                    } else {
                        start += width;
                    }
                }
                width /= 2;
            }
        }
        Ok(program)
    }
}

/// Whether the program is fair, and its last statement crashes in the same way at the same place.
fn shows(catalog: &Catalog, meter: &mut Meter, program: &Program, crash: &Crash) -> Result<bool, Stopped> {
    let is_loop = crash.kind == CrashKind::EndlessLoop;
    let run =
        meter.coverage_of(program, LoaderScope::Search, if is_loop { SHRINKING_LOOP_STEPS } else { MANY_STEPS })?;
    let is_the_same = match &run.crash {
        Some(other) => {
            (other.kind, &other.wrapper, other.fault(catalog.index))
                == (crash.kind, &crash.wrapper, crash.fault(catalog.index))
        }
        None => is_loop && run.ending == Ending::OverBudget,
    };
    Ok(is_the_same && run.at + 1 == program.len() && fair_use::is_fair(catalog, program, &run))
}
