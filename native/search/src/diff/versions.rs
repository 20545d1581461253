//! Runs one program on both versions.

use std::cell::{RefCell, RefMut};

use mockless_model::Program;

use super::outcome::Outcome;
use crate::budget::Meter;
use crate::catalog::Catalog;
use crate::executor::{Detail, LoaderScope, Observed, Run, RunOptions, Stopped};

/// Holds the old version's meter. The new version's is the search's own, and is handed to each call.
pub(super) struct Versions<'a>(RefCell<Meter<'a>>);

/// How the last statement of a program ended in each version.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Outcomes {
    pub was: Outcome,
    pub now: Outcome,
}

impl<'a> Versions<'a> {
    pub fn new(old: Meter<'a>) -> Self {
        Versions(RefCell::new(old))
    }

    pub fn old(&self) -> RefMut<'_, Meter<'a>> {
        self.0.borrow_mut()
    }

    /// Returns the old and the new run of each program, with their values.
    pub fn values(
        &self,
        new: &mut Meter,
        programs: &[Observed],
        scope: LoaderScope,
        steps: u32,
    ) -> Result<Vec<(Run, Run)>, Stopped> {
        if programs.is_empty() {
            return Ok(Vec::new());
        }
        let options = RunOptions { scope, detail: Detail::Values, steps };
        Ok(self.old().run(programs, options)?.into_iter().zip(new.run(programs, options)?).collect())
    }

    /// Returns the outcomes and the new version's run, if a caller could tell the two apart.
    pub fn difference(
        &self,
        (catalog, new): (&Catalog, &mut Meter),
        program: &Program,
        scope: LoaderScope,
        steps: u32,
    ) -> Result<Option<(Outcomes, Run)>, Stopped> {
        let runs = self.values(new, &[program.clone().into()], scope, steps)?.pop();
        Ok(runs.and_then(|(was, now)| Some((Outcomes::at(catalog, program, program.len() - 1, (&was, &now))?, now))))
    }
}
