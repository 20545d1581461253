//! Finds out which format a parameter takes, by running samples of each and seeing how much of the code they reach.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use mockless_model::{Literal, Program, Text};

use super::literals::{literal_at, twins};
use crate::catalog::Shape;
use crate::edit;
use crate::executor::{Ending, Stopped};
use crate::explore::Archive;
use crate::suite::SuiteBuilder;
use crate::suited::{Param, Place};
use crate::tuning::*;
use crate::values::{self, kinds};

/// A text with which a program returned, and the probes that it hit.
type Accepted = (Text, FixedBitSet);

impl SuiteBuilder<'_, '_> {
    /// Tries samples of all formats on the parameters that take text, and notes which of them each understands.
    pub(super) fn learn_formats(&mut self, archive: &mut Archive, deadline: f64) -> Result<(), Stopped> {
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
        let as_texts = |texts: &[String]| texts.iter().map(|text| Text::from(text.as_str())).collect::<Vec<Text>>();
        let plain = self.accepted_of(archive, program, place, as_texts(&kinds::plain_words()[..1]))?;
        let least = plain.first().map_or(0, |(_, probes)| probes.count_ones(..) + PROBES_THAT_SHOW_A_FORMAT);
        let firsts = kinds::formats().flat_map(|format| as_texts(&format.values[..FEWEST_SUITED_TEXTS])).collect();
        let firsts = self.accepted_of(archive, program, place, firsts)?;
        let mut accepted = self.accepted_of(archive, program, place, self.composer.dictionary.own_inputs())?;
        if reach(&firsts).max(reach(&accepted)) < least {
            return Ok(Vec::new());
        }
        // A lenient parser accepts many formats. Its own is the one whose samples together reach most of it.
        let samples = kinds::formats().flat_map(|format| as_texts(&format.values[FEWEST_SUITED_TEXTS..])).collect();
        let samples = [firsts, self.accepted_of(archive, program, place, samples)?].concat();
        let of_format = |format: &kinds::Kind| -> Vec<Accepted> {
            samples.iter().filter(|(text, _)| format.values.contains(&text.to_string())).cloned().collect()
        };
        let mut formats: Vec<Vec<Accepted>> = kinds::formats().map(of_format).collect();
        formats.sort_by_cached_key(|samples| Reverse((reach(samples), samples.len())));
        let is_clear = reach(&formats[0]) > reach(&formats[MOST_RIVAL_FORMATS]) && reach(&formats[0]) >= least;
        if is_clear && !plain.is_empty() {
            // Such a parser also accepts the project's texts of other kinds, which show nothing more of it.
            let known = formats[0].iter().fold(FixedBitSet::new(), |all, (_, probes)| &all | probes);
            accepted.retain(|(_, probes)| probes.difference_count(&known) >= PROBES_THAT_SHOW_A_FORMAT);
        }
        if is_clear {
            accepted.splice(0..0, formats.swap_remove(0));
        } else if accepted.is_empty() && plain.is_empty() {
            accepted = self.accepted_of(archive, program, place, self.composer.dictionary.found_inputs())?;
        }
        let most = accepted.iter().map(|(_, probes)| probes.count_ones(..)).max().unwrap_or(0);
        accepted.retain(|(_, probes)| probes.count_ones(..) >= least.min(most).max(most / 3));
        let flaws = |text: &Text| self.composer.dictionary.flaws(&Literal::String(text.clone())).total;
        // Keep first the texts that reach something new, since they show the rarer constructs.
        let mut seen = FixedBitSet::new();
        accepted.sort_by_cached_key(|(text, _)| (flaws(text), text.units().len().abs_diff(USUAL_SAMPLE_LENGTH)));
        let mut is_new = |probes: &FixedBitSet| {
            let is_new = !probes.is_subset(&seen);
            seen.union_with(probes);
            is_new
        };
        let (new, known): (Vec<Accepted>, Vec<Accepted>) = accepted.into_iter().partition(|it| is_new(&it.1));
        Ok(new.into_iter().chain(known).map(|(text, _)| text).take(MOST_ACCEPTED_TEXTS).collect())
    }

    /// Those of the texts with which the program returns, when it has them at the place.
    fn accepted_of(
        &mut self,
        archive: &mut Archive,
        program: &Program,
        place: Place,
        texts: Vec<Text>,
    ) -> Result<Vec<Accepted>, Stopped> {
        let (old, shape) = literal_at(program, place).unwrap_or((&Literal::Null, Shape::String));
        let places = self.composer.free_places(program);
        let with_text = |text: &Text| {
            let mut other = program.clone();
            let new = values::text(shape, text.units());
            twins(program, &places, old).for_each(|twin| edit::set_literal(&mut other, twin, new.clone()));
            other
        };
        let runs = self.offer_all(archive, texts.iter().map(with_text).collect())?;
        let returned = texts.into_iter().zip(runs).filter(|(_, run)| run.ending == Ending::Returned);
        Ok(returned.map(|(text, run)| (text, run.probes)).collect())
    }
}

/// How many probes the texts hit together.
fn reach(accepted: &[Accepted]) -> usize {
    accepted.iter().fold(FixedBitSet::new(), |all, (_, probes)| &all | probes).count_ones(..)
}
