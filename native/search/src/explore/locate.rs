//! Finds the place in a sample file that a decision depends on. It lies just before the shortest cut that still lets
//! the program come as near.

use std::rc::Rc;

use super::{Entry, Explorer, MOST_STEPS};
use crate::executor::{Detail, How, Realm, Stopped};
use crate::sample_files::Damage;

/// The damage that is still to be tried on a parent's file, the likeliest first.
#[derive(Clone)]
pub(crate) struct Located {
    pub parent: Rc<Entry>,
    pub file: usize,
    pub damage: std::vec::IntoIter<Damage>,
}

impl Explorer<'_, '_> {
    /// Nothing if the parent reads no sample file.
    pub(super) fn locate(&mut self, slot: usize, parent: &Rc<Entry>) -> Result<Option<Located>, Stopped> {
        let Some((var, content)) = self.composer.file_in(&parent.program) else { return Ok(None) };
        let nearest = self.archive.distances[slot];
        let (mut too_short, mut enough) = (0, content.len());
        while too_short + 1 < enough && self.archive.distances[slot] == nearest {
            let (length, mut cut) = (too_short.midpoint(enough), parent.program.clone());
            if self.composer.cut(&mut cut, var, length).is_none() {
                return Ok(None);
            }
            let how = How { realm: Realm::Search, detail: Detail::Coverage, steps: MOST_STEPS };
            let run = self.meter.run_one(cut.clone().into(), how)?;
            let is_as_near = run.distances.iter().any(|&(other, distance)| other == slot && distance <= nearest);
            *(if is_as_near { &mut enough } else { &mut too_short }) = length;
            self.absorb(cut, &run);
        }
        Ok(Some(Located { parent: parent.clone(), file: var, damage: Damage::around(enough, &content).into_iter() }))
    }
}
