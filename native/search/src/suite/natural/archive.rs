//! Looks for natural programs for the probes whose best is strange, before any test is chosen. One such program
//! often takes over only a part of another's probes, which the work on a single test could not use.

use std::rc::Rc;

use mockless_model::Program;

use crate::executor::{LoaderScope, Run, Stopped};
use crate::explore::Archive;
use crate::suite::SuiteBuilder;
use crate::tuning::*;

impl SuiteBuilder<'_, '_> {
    pub(crate) fn make_archive_natural(&mut self, archive: &mut Archive) -> Result<(), Stopped> {
        let start = self.meter.gross();
        let deadline = start + NATURAL_ARCHIVE_SHARE;
        self.learn_formats(archive, start + LEARN_FORMATS_SHARE)?;
        // Each entry is a best program that was worked on, and how often in vain.
        let mut visited: Vec<(Program, usize)> = Vec::new();
        while self.meter.gross() < deadline {
            let visits = |program: &Program| visited.iter().find(|it| it.0 == *program).map_or(0, |it| it.1);
            let mut strange = archive.best_programs(self.wanted, false);
            strange.retain(|best| self.composer.flaws(&best.program).total > FINE_STRANGENESS);
            let mut strange: Vec<(usize, Rc<_>)> = strange.into_iter().map(|it| (visits(&it.program), it)).collect();
            strange.retain(|(visits, _)| *visits < MOST_ARCHIVE_VISITS);
            if strange.is_empty() {
                break;
            }
            for (visits, best) in strange {
                if self.meter.gross() >= deadline {
                    break;
                }
                let candidates = self.less_strange(&best.program, visits);
                self.offer_all(archive, candidates)?;
                visited.retain(|(program, _)| *program != best.program);
                visited.push((best.program.clone(), visits + 1));
            }
        }
        self.meter.set_aside += self.meter.gross() - start;
        Ok(())
    }

    /// Some copies of the program that are less strange. Later visits leave more to chance.
    fn less_strange(&mut self, program: &Program, visits: usize) -> Vec<Program> {
        let composer = &mut *self.composer;
        let mut found = if visits == 0 { composer.with_suited_values(program) } else { Vec::new() };
        let mut drawn = Vec::new();
        for place in composer.free_places(program) {
            if !composer.is_odd_text(program, place) {
                continue;
            }
            if visits.is_multiple_of(2) {
                drawn.extend(composer.with_mended_text(program, place));
            } else {
                drawn.extend(composer.with_crossed_text(program, place, ARCHIVE_CANDIDATES));
            }
        }
        let burden = composer.burden(program);
        while found.len() < ARCHIVE_CANDIDATES && !drawn.is_empty() {
            let candidate = drawn.swap_remove(composer.chance.below(drawn.len()));
            if composer.burden(&candidate) < burden {
                found.push(candidate);
            }
        }
        found
    }

    /// Runs the programs, and gives the archive those that could be tests.
    pub(super) fn offer_all(&mut self, archive: &mut Archive, programs: Vec<Program>) -> Result<Vec<Run>, Stopped> {
        if programs.is_empty() {
            return Ok(Vec::new());
        }
        let runs = self.meter.coverage(&programs, LoaderScope::Search, MUTANT_SEARCH_STEPS)?;
        for (mut program, run) in programs.into_iter().zip(&runs) {
            if self.composer.catalog.is_expectable(&program, &run.ending, run.at) && !run.probes.is_clear() {
                program.statements.truncate(run.at + 1);
                let worth = (true, self.composer.catalog.unreality(&program));
                archive.offer(program, run, worth, self.meter.cost(run), false, |it| self.composer.flaws(it).total);
            }
        }
        Ok(runs)
    }
}
