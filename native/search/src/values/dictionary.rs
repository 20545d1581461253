use std::collections::VecDeque;

use mockless_model::{ClassName, Literal, Origin, Program, Text};
use rustc_hash::FxHashSet;

use super::language::Language;
use super::{kinds, words_of};
use crate::Subject;
use crate::chance::{Chance, odds_for_few};
use crate::tuning::*;

/// The constants of the target and its callees, and the inputs that have proved interesting.
#[derive(Default)]
pub(crate) struct Dictionary {
    pub(super) integers: Tiers<i64>,
    pub(super) reals: Tiers<f64>,
    pub(super) texts: Tiers<Text>,
    pub(super) characters: Tiers<u16>,
    /// Whole inputs: from existing tests and documentation, and from programs that found something.
    pub(super) inputs: Tiers<Text>,
    pub(crate) language: Language,
    known: FxHashSet<Literal>,
}

/// Values in two groups. Those from the target itself are drawn more often than those from elsewhere.
#[derive(Default)]
pub(super) struct Tiers<T> {
    near: Vec<T>,
    far: Vec<T>,
}

impl<T> Tiers<T> {
    pub fn pick(&self, chance: &mut Chance) -> Option<&T> {
        let near = self.far.is_empty() || chance.odds(odds_for_few(OWN_CONSTANT_ODDS, self.near.len()));
        chance.pick(if near { &self.near } else { &self.far })
    }

    pub fn contains(&self, item: &T) -> bool
    where
        T: PartialEq,
    {
        self.near.contains(item) || self.far.contains(item)
    }

    fn add(&mut self, near: bool, item: T) {
        if near { self.near.push(item) } else { self.far.push(item) }
    }
}

impl Dictionary {
    pub fn new(subject: &Subject) -> Self {
        let mut dictionary = Dictionary::default();
        let mut seen: Vec<ClassName> = subject.target_classes.clone();
        let mut queue: VecDeque<ClassName> = seen.iter().cloned().collect();
        while let Some(name) = queue.pop_front() {
            let (Some(class), Some(code)) = (subject.index.class(&name), subject.index.code(&name)) else { continue };
            let near = subject.target_classes.contains(&name);
            let params = class.methods.iter().flat_map(|method| &method.params);
            params.filter_map(|param| param.name.as_ref()).for_each(|name| dictionary.language.learn_words(name));
            let fields = class.fields.iter().filter(|field| &*field.name != "serialVersionUID");
            let constants = fields.filter_map(|field| field.constant.as_ref());
            for constant in constants.chain(code.methods.iter().flat_map(|method| &method.constants)) {
                dictionary.add(constant, near);
            }
            let members = code.methods.iter().flat_map(|method| method.calls.iter().chain(&method.reads));
            let used = members.map(|member| &member.owner);
            for owner in class.superclass.iter().filter_map(|ty| ty.class_name()).chain(used) {
                let room = seen.len() < subject.target_classes.len() + MOST_DICTIONARY_CLASSES;
                if room
                    && !seen.contains(owner)
                    && subject.index.class(owner).is_some_and(|class| class.origin != Origin::Jdk)
                {
                    seen.push(owner.clone());
                    queue.push_back(owner.clone());
                }
            }
        }
        let repeats =
            (dictionary.texts.near.len() + dictionary.integers.near.len()) / (1 + subject.changed_constants.len());
        for _ in 0..(repeats / OWN_CONSTANTS_PER_CHANGED_ONE).clamp(1, MOST_REPEATS_OF_CHANGED_CONSTANT) {
            subject.changed_constants.iter().for_each(|constant| dictionary.add_again(constant, true));
        }
        for example in crate::catalog::jdk_examples().filter_map(super::units) {
            dictionary.language.learn(&example);
        }
        for seed in &subject.seeds {
            dictionary.add(seed, false);
            if let Some(units) = super::units(seed) {
                dictionary.language.learn(&units);
                dictionary.inputs.add(true, units.into());
            }
        }
        for sample in kinds::formats_in(&words_of(subject.target.as_str())).flat_map(|format| &format.values) {
            dictionary.inputs.add(true, super::utf16(sample).into());
        }
        for units in subject.resources.iter().filter_map(super::units) {
            dictionary.language.learn(&units);
            dictionary.inputs.add(true, units.into());
        }
        dictionary
    }

    /// Remembers the texts of a program that reached something new, for splicing into others.
    pub fn learn(&mut self, program: &Program, file_names: &FxHashSet<Literal>, chance: &mut Chance) {
        let literals = crate::edit::literals(program).map(|(_, literal)| literal);
        let texts = literals.filter(|literal| !file_names.contains(literal)).filter_map(super::units);
        let Some(longest) = texts.max_by_key(Vec::len).filter(|units| units.len() > 1) else { return };
        let learned = &mut self.inputs.far;
        if learned.len() >= MOST_LEARNED_INPUTS {
            learned.swap_remove(chance.below(MOST_LEARNED_INPUTS));
        }
        learned.push(longest.into());
    }

    /// The project's own examples of input, as far as they read well in a test.
    pub fn own_inputs(&self) -> Vec<Text> {
        self.inputs.near.iter().filter(|text| self.reads_well(text)).take(MOST_NATURAL_INPUTS).cloned().collect()
    }

    /// The most natural of the inputs that the search has found.
    pub fn found_inputs(&self) -> Vec<Text> {
        let mut found: Vec<Text> = self.inputs.far.iter().filter(|text| self.reads_well(text)).cloned().collect();
        found.sort_by_cached_key(|text| (self.language.flaws(text).total, text.clone()));
        found.dedup();
        found.truncate(MOST_NATURAL_INPUTS);
        found
    }

    fn reads_well(&self, text: &Text) -> bool {
        text.units().len() > 1 && self.language.flaws(text).total <= FINE_STRANGENESS
    }

    fn add(&mut self, constant: &Literal, near: bool) {
        if self.known.insert(constant.clone()) {
            self.add_again(constant, near);
        }
    }

    /// Each time that a constant is added, it becomes likelier to be drawn.
    fn add_again(&mut self, constant: &Literal, near: bool) {
        if let Literal::String(text) = constant {
            self.language.learn_words(&text.to_string());
        }
        match constant {
            Literal::Float(value) => self.reals.add(near, f64::from(*value)),
            Literal::Double(value) => self.reals.add(near, *value),
            Literal::String(text) if !is_message(text) => {
                self.texts.add(near, text.clone());
                if let [only] = text.units() {
                    self.characters.add(near, *only);
                }
            }
            other => {
                let Some(value) = super::integer_of(other) else { return };
                self.integers.add(near, value);
                if matches!(value, 9 | 10 | 13 | 32..=0xffff) {
                    self.characters.add(near, value as u16);
                }
            }
        }
    }
}

/// Whether the text looks like a message. Code writes those and does not compare them, so they make poor inputs.
fn is_message(text: &Text) -> bool {
    let units = text.units();
    let spaces = units.iter().filter(|&&unit| unit == u16::from(b' ')).count();
    units.is_empty() || units.len() > 100 || (spaces >= 2 && units.len() > 14)
}
