//! Finds the place in a sample file that a decision depends on. It lies just before the shortest cut that still lets
//! the program come as near.

use mockless_model::Program;

use super::{Entry, Explorer, MOST_STEPS};
use crate::executor::{Detail, How, Realm, Stopped};

impl Explorer<'_, '_> {
    /// The parent with its file damaged around that place, the likeliest last. Nothing if it reads no sample file.
    pub(super) fn damage_where_decided(&mut self, slot: usize, parent: &Entry) -> Result<Vec<Program>, Stopped> {
        let Some((var, content)) = self.composer.file_in(&parent.program) else { return Ok(Vec::new()) };
        let nearest = self.archive.distances[slot];
        let (mut too_short, mut enough) = (0, content.len());
        while too_short + 1 < enough && self.archive.distances[slot] == nearest {
            let (length, mut cut) = (too_short.midpoint(enough), parent.program.clone());
            if self.composer.cut(&mut cut, var, length).is_none() {
                return Ok(Vec::new());
            }
            let how = How { realm: Realm::Search, detail: Detail::Coverage, steps: MOST_STEPS };
            let run = self.meter.run_one(cut.clone().into(), how)?;
            let is_as_near = run.distances.iter().any(|&(other, distance)| other == slot && distance <= nearest);
            *(if is_as_near { &mut enough } else { &mut too_short }) = length;
            self.absorb(cut, &run);
        }
        Ok(self.composer.damage_around(&parent.program, var, enough))
    }
}
