//! Copies of a program with more natural literals.

use mockless_model::{Arg, BlockKind, Literal, OpKind, Program, Type};

use super::score::is_value;
use crate::catalog::Shape;
use crate::compose::{Composer, shape_of};
use crate::sample_files::is_block;
use crate::suited::Place;
use crate::tuning::*;
use crate::{edit, values};

impl Composer<'_> {
    /// The places of the literals that may change, the last first, since those of the call under test matter most.
    pub(in crate::suite) fn free_places(&self, program: &Program) -> Vec<Place> {
        let is_free = |(place, literal): &(Place, &Literal)| {
            let kind = &program.statements[place.0].op.kind;
            is_value(literal)
                && !is_block(kind, &BlockKind::Overwrite)
                && *kind != OpKind::ArrayOfLength
                && !self.is_given(program, *place, literal)
        };
        let mut places: Vec<Place> = edit::literals(program).filter(is_free).map(|(place, _)| place).collect();
        places.sort_by_key(|&(position, arg_index)| (std::cmp::Reverse(position), arg_index));
        places
    }

    /// Copies in which every value suits its parameter, and values differ unless they were equal.
    pub(in crate::suite) fn with_suited_values(&self, program: &Program) -> Vec<Program> {
        let mut places = self.free_places(program);
        places.sort_unstable();
        let with_suited = |changes: &dyn Fn(&Literal) -> bool| {
            let mut other = program.clone();
            let mut given: Vec<(&Literal, Literal)> = Vec::new();
            for &place in &places {
                let Some((old, shape)) = literal_at(program, place).filter(|(old, _)| changes(old)) else { continue };
                if given.iter().any(|(known, _)| *known == old) {
                    continue;
                }
                let suited = self.suited(self.slot(program, place), shape);
                if let Some(new) = suited.values.iter().find(|new| given.iter().all(|(_, used)| used != *new)) {
                    twins(program, &places, old).for_each(|twin| edit::set_literal(&mut other, twin, new.clone()));
                    given.push((old, new.clone()));
                }
            }
            other
        };
        vec![with_suited(&|_| true), with_suited(&|old| !values::is_number(old)), with_suited(&values::is_number)]
    }

    /// A copy in which the values of the set-up suit and all differ. Those that the last call is given stay as they are.
    pub(super) fn with_distinct_set_up(&self, program: &Program) -> Program {
        let mut places = self.free_places(program);
        places.sort_unstable();
        let is_of_call = |place: &&Place| place.0 + 1 == program.len();
        let kept: Vec<&Literal> =
            places.iter().filter(is_of_call).filter_map(|&place| Some(literal_at(program, place)?.0)).collect();
        let (mut other, mut given) = (program.clone(), Vec::new());
        for &place in &places {
            let Some((old, shape)) = literal_at(program, place).filter(|(old, _)| !kept.contains(old)) else {
                continue;
            };
            let suited = self.suited(self.slot(program, place), shape);
            let is_free = |value: &&Literal| !given.contains(*value) && !kept.contains(value);
            // Keep a value that is fine, since the path may depend on it.
            let fine = Some(old).filter(|old| suited.values.contains(old) || self.is_own_text(old)).filter(is_free);
            if let Some(new) = fine.or_else(|| suited.values.iter().find(is_free)).cloned() {
                edit::set_literal(&mut other, place, new.clone());
                given.push(new);
            }
        }
        other
    }

    fn is_own_text(&self, literal: &Literal) -> bool {
        let code = self.catalog.index.code(&self.catalog.subject.target).unwrap_or_default();
        literal.text().is_some() && code.methods.iter().any(|method| method.constants.contains(literal))
    }

    /// Copies with another whole value at the place, and at those whose values are equal to it.
    pub(super) fn with_other_value(&self, program: &Program, place: Place) -> Vec<Program> {
        let Some((old, shape)) = literal_at(program, place) else { return Vec::new() };
        let slot = self.slot(program, place);
        let mut others = self.suited(slot, shape).values.clone();
        if shape != Shape::String && *program.statements[place.0].op.param(place.1) == Type::object() {
            others.extend(self.suited(slot, Shape::String).values.iter().cloned());
        }
        others.extend(values::rounder(old));
        if shape == Shape::String {
            others.extend(values::kinds::plain_words().iter().take(FEWEST_SUITED_TEXTS).map(|it| Literal::string(it)));
        }
        self.with_each(program, place, others, true)
    }

    /// Copies in which several numbers change, since one may have to stay above, or just below, another.
    pub(super) fn with_other_numbers(&mut self, program: &Program) -> Vec<Program> {
        let mut numbers: Vec<(Place, &Literal, Shape)> = Vec::new();
        for place in self.free_places(program) {
            numbers.extend(literal_at(program, place).map(|(literal, shape)| (place, literal, shape)));
        }
        numbers.retain(|(_, literal, _)| values::is_number(literal));
        let mut found = Vec::new();
        for draw in 0..if numbers.len() > 1 { NUMBER_DRAWS } else { 0 } {
            let mut other = program.clone();
            let shift = NUMBER_SHIFTS.get(draw).copied();
            let keeps_twins = self.chance.odds(KEEP_EQUAL_NUMBERS_ODDS);
            for (position, &(place, old, shape)) in numbers.iter().enumerate() {
                let twin = numbers[..position].iter().find(|(_, earlier, _)| *earlier == old && keeps_twins);
                let suited = self.suited(self.slot(program, place), shape);
                let new = match (shift, twin) {
                    (Some(by), _) => values::shifted(old, by),
                    (None, Some((twin, ..))) => literal_at(&other, *twin).map(|(new, _)| new.clone()),
                    (None, None) => self.chance.sometimes_pick(&suited.values, REDRAW_NUMBER_ODDS).cloned(),
                };
                edit::set_literal(&mut other, place, new.unwrap_or_else(|| old.clone()));
            }
            found.push(other);
        }
        found
    }

    /// Copies in which a range that ends before it starts has its ends swapped, or one of them moved past the other.
    pub(super) fn with_ranges_in_order(&self, program: &Program) -> Vec<Program> {
        let mut found = Vec::new();
        for (position, statement) in program.statements.iter().enumerate() {
            for (lower, upper) in self.reversed_ranges(statement) {
                let places = [(position, lower), (position, upper)];
                let [Some((from, shape)), Some((to, other_shape))] = places.map(|it| literal_at(program, it)) else {
                    continue;
                };
                let mut ends = vec![[Some(to.clone()), Some(from.clone())]];
                for by in RANGE_LENGTHS {
                    ends.push([Some(from.clone()), values::shifted(from, by)]);
                    ends.push([values::shifted(to, -by), Some(to.clone())]);
                }
                for pair in ends.into_iter().filter(|_| shape == other_shape) {
                    let mut other = program.clone();
                    for (place, end) in places.into_iter().zip(pair.into_iter().flatten()) {
                        edit::set_literal(&mut other, place, end);
                    }
                    found.push(other);
                }
            }
        }
        found
    }

    /// Whether the place holds a text that has a flaw, or is unlike all that suit it.
    pub(super) fn is_odd_text(&self, program: &Program, place: Place) -> bool {
        let Some((literal, _)) = literal_at(program, place) else { return false };
        values::length(literal).is_some()
            && SCORE_PER_FLAW * self.dictionary.flaws(literal).total + self.misfit(program, place, literal)
                > FINE_TEXT_SCORE
    }

    pub(super) fn with_mended_text(&self, program: &Program, place: Place) -> Vec<Program> {
        let Some((old, shape)) = literal_at(program, place) else { return Vec::new() };
        let text = values::units(old).unwrap_or_default();
        let mut mended = self.dictionary.mended(&text);
        let suited = self.suited(self.slot(program, place), shape);
        for host in suited.values.iter().take(NEAR_MISS_HOSTS).filter_map(values::units) {
            mended.extend(values::near_misses(&host, &text));
        }
        // What surrounds the part that matters may steer nothing, and is then best a plain word.
        mended.extend(values::near_misses(&values::utf16(PLAIN_TEXT), &text));
        let mut others: Vec<Literal> = mended.iter().map(|text| values::text(shape, text)).collect();
        others.extend(values::rounder(old));
        self.with_each(program, place, others, false)
    }

    /// Copies in which the text is crossed with well-formed ones that suit its parameter.
    pub(super) fn with_crossed_text(&mut self, program: &Program, place: Place, count: usize) -> Vec<Program> {
        let Some((old, shape)) = literal_at(program, place) else { return Vec::new() };
        let text = values::units(old).unwrap_or_default();
        let suited = self.suited(self.slot(program, place), shape);
        let mut others = Vec::new();
        for _ in 0..count {
            // Favour the first hosts, which are the most usual.
            let among = 1 + self.chance.below(suited.values.len());
            let Some(host) = suited.values.get(self.chance.below(among)).and_then(values::units) else { break };
            others.push(values::text(shape, &self.dictionary.crossed(&text, &host, &mut self.chance)));
        }
        self.with_each(program, place, others, false)
    }

    /// For each value, a copy that has it at the place and at its twins. If they `may_part`, also at the place alone.
    fn with_each(&self, program: &Program, place: Place, values: Vec<Literal>, may_part: bool) -> Vec<Program> {
        let Some((old, _)) = literal_at(program, place) else { return Vec::new() };
        let places = self.free_places(program);
        let all: Vec<Place> = twins(program, &places, old).collect();
        let mut groups = vec![all.clone()];
        if may_part {
            // A key that is put and got may be equal to its value by chance, and has the same index in both calls.
            groups.extend([all.into_iter().filter(|twin| twin.1 == place.1).collect(), vec![place]]);
            groups.dedup();
        }
        let mut found = Vec::new();
        for value in values {
            let fits = |&(position, arg_index): &Place| {
                shape_of(&value) == shape_of(old) || *program.statements[position].op.param(arg_index) == Type::object()
            };
            for group in groups.iter().filter(|group| group.iter().all(fits)) {
                let mut other = program.clone();
                group.iter().for_each(|&place| edit::set_literal(&mut other, place, value.clone()));
                found.push(other);
            }
        }
        found
    }
}

pub(super) fn literal_at(program: &Program, (position, arg_index): Place) -> Option<(&Literal, Shape)> {
    let Arg::Literal(literal) = &program.statements[position].args[arg_index] else { return None };
    Some((literal, shape_of(literal)?))
}

/// Those of the places that hold this value.
pub(super) fn twins(program: &Program, places: &[Place], value: &Literal) -> impl Iterator<Item = Place> {
    places.iter().copied().filter(move |&place| literal_at(program, place).is_some_and(|(other, _)| other == value))
}
