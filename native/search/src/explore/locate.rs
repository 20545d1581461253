//! Finds the place in an input file that a branch depends on. It bisects for the shortest prefix of the file with which
//! the program still comes as near to the branch; the place is at the end of that prefix.

use std::rc::Rc;

use super::{Explorer, KeptProgram};
use crate::executor::{LoaderScope, Stopped};
use crate::sample_files::Damage;
use crate::tuning::*;

/// The edits still to try, likeliest first, on the file that `parent` holds in its variable `file`.
#[derive(Clone)]
pub(crate) struct Located {
    pub parent: Rc<KeptProgram>,
    pub file: usize,
    pub damage: std::vec::IntoIter<Damage>,
}

impl Explorer<'_, '_> {
    /// Lists edits around the bytes that the branch depends on. `None` if the parent reads no sample file.
    pub(super) fn locate(&mut self, branch: usize, parent: &Rc<KeptProgram>) -> Result<Option<Located>, Stopped> {
        let Some((var, content)) = self.composer.file_in(&parent.program) else { return Ok(None) };
        let nearest = self.archive.distances[branch];
        let (mut too_short, mut enough) = (0, content.len());
        while too_short + 1 < enough && self.archive.distances[branch] == nearest {
            let (length, mut cut) = (too_short.midpoint(enough), parent.program.clone());
            if self.composer.cut(&mut cut, var, length).is_none() {
                return Ok(None);
            }
            let run = self.meter.coverage_of(&cut, LoaderScope::Search, MOST_STEPS)?;
            let is_as_near = run.distances.iter().any(|&(other, distance)| other == branch && distance <= nearest);
            if is_as_near {
                enough = length;
            } else {
                too_short = length;
            }
            self.learn_from(cut, &run);
        }
        Ok(Some(Located { parent: parent.clone(), file: var, damage: Damage::around(enough, &content).into_iter() }))
    }
}
