//! Looks for natural programs for the probes whose best is strange, before any test is chosen. One such program
//! often takes over only a part of another's probes, which the work on a single test could not use.

use std::cmp::Reverse;
use std::rc::Rc;

use mockless_model::{Literal, Program, Text};

use super::literals::{literal_at, twins};
use crate::catalog::Shape;
use crate::edit;
use crate::executor::{Ending, LoaderScope, Run, Stopped};
use crate::explore::Archive;
use crate::suite::SuiteBuilder;
use crate::suited::{Param, Place};
use crate::tuning::*;
use crate::values::{self, kinds};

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
            if visits % 2 == 0 {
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
    fn offer_all(&mut self, archive: &mut Archive, programs: Vec<Program>) -> Result<Vec<Run>, Stopped> {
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

    /// Tries samples of all formats on the parameters that take text, and notes which of them each understands.
    fn learn_formats(&mut self, archive: &mut Archive, deadline: f64) -> Result<(), Stopped> {
        // For each parameter: how many best programs pass a text to it, and the one in which that text is longest.
        let mut params: Vec<(Param, usize, Program, Place)> = Vec::new();
        let length_at = |program: &Program, place| literal_at(program, place).and_then(|it| values::length(it.0));
        for best in archive.best_programs(self.wanted, true) {
            let program = &best.program;
            for place in self.composer.free_places(program) {
                if !self.composer.is_odd_text(program, place) {
                    continue;
                }
                let param = self.composer.slot(program, place).last;
                match params.iter_mut().find(|known| known.0 == param) {
                    Some(known) if length_at(program, place) <= length_at(&known.2, known.3) => known.1 += 1,
                    Some(known) => *known = (param, known.1 + 1, program.clone(), place),
                    None => params.push((param, 1, program.clone(), place)),
                }
            }
        }
        params.sort_by_key(|(_, uses, ..)| Reverse(*uses));
        for (param, _, program, place) in params.into_iter().take(MOST_FORMAT_PARAMETERS) {
            if self.meter.is_timed() && self.meter.gross() > deadline {
                break;
            }
            let accepted = self.accepted_texts(archive, &program, place)?;
            if !accepted.is_empty() {
                self.composer.suited_values.accept(param, accepted);
            }
        }
        Ok(())
    }

    /// The natural texts that the program accepts at the place, or none if a plain word does just as well there.
    fn accepted_texts(&mut self, archive: &mut Archive, program: &Program, place: Place) -> Result<Vec<Text>, Stopped> {
        let plain = Text::from(kinds::plain_words()[0].as_str());
        let firsts = kinds::formats().map(|format| Text::from(format.values[0].as_str()));
        let mut texts: Vec<Text> = std::iter::once(plain).chain(firsts).collect();
        texts.extend(self.composer.dictionary.natural_inputs());
        let mut reach = self.reach_of(archive, program, place, &texts)?;
        let least = reach[0].map_or(0, |plain| plain + PROBES_THAT_SHOW_A_FORMAT);
        let best = reach.iter().flatten().copied().max().unwrap_or(0);
        // Try the other samples of the formats that got furthest, or of all if none got anywhere.
        let is_promising = |at: usize| reach[at + 1].map_or(best == 0, |probes| probes >= least.max(best * 2 / 3));
        let more = kinds::formats().enumerate().filter(|(at, _)| is_promising(*at));
        let more: Vec<Text> = more.flat_map(|(_, it)| &it.values[1..]).map(|it| Text::from(it.as_str())).collect();
        reach.extend(self.reach_of(archive, program, place, &more)?);
        texts.extend(more);
        let least = least.max(reach.iter().flatten().copied().max().unwrap_or(0) / 2);
        let mut accepted: Vec<(usize, Text)> =
            reach.into_iter().zip(texts).filter_map(|it| Some((it.0?, it.1))).collect();
        accepted.retain(|(probes, _)| *probes >= least);
        accepted.sort_by_key(|(probes, _)| Reverse(*probes));
        accepted.truncate(MOST_ACCEPTED_TEXTS);
        let flaws = |text: &Text| self.composer.dictionary.flaws(&Literal::String(text.clone())).total;
        accepted.sort_by_cached_key(|(_, text)| (flaws(text), text.units().len().abs_diff(USUAL_SAMPLE_LENGTH)));
        Ok(accepted.into_iter().map(|(_, text)| text).collect())
    }

    /// For each text, how many probes the program hits with it at the place, or `None` if it does not return then.
    fn reach_of(
        &mut self,
        archive: &mut Archive,
        program: &Program,
        place: Place,
        texts: &[Text],
    ) -> Result<Vec<Option<usize>>, Stopped> {
        let (old, shape) = literal_at(program, place).unwrap_or((&Literal::Null, Shape::String));
        let places = self.composer.free_places(program);
        let with_text = |text: &Text| {
            let mut other = program.clone();
            let new = values::text(shape, text.units());
            twins(program, &places, old).for_each(|twin| edit::set_literal(&mut other, twin, new.clone()));
            other
        };
        let runs = self.offer_all(archive, texts.iter().map(with_text).collect())?;
        Ok(runs.iter().map(|run| (run.ending == Ending::Returned).then(|| run.probes.count_ones(..))).collect())
    }
}
