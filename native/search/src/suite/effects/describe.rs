//! Picks the reads that say all that a call did, each fact once.

use mockless_model::{Expected, Literal, OpKind, Origin, Snapshot, Strength, is_question};

use super::{Change, Reading};
use crate::catalog::Catalog;
use crate::tuning::*;

/// A statement that is worth an assertion.
#[derive(Clone, Copy)]
pub(super) struct Fact {
    pub position: usize,
    pub weight: Weight,
}

/// How much a fact says about the call, the most first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    /// The value has changed, or comes from the test's input or from the code under test.
    Telling,
    Other,
    /// A property of a new object is null, zero, `false` or empty.
    Default,
    /// Only a size or a class can be read.
    Outline,
}

pub(super) struct Describer<'r, 'a> {
    pub catalog: &'r Catalog<'a>,
    pub reading: &'r Reading,
    /// The test's literals and the constants of the code under test.
    known: Vec<Literal>,
}

impl Catalog<'_> {
    /// The statements to assert: the result, and what has changed. It is empty if the call has no visible effect.
    pub(in crate::suite) fn describe(&self, reading: &Reading) -> Vec<usize> {
        let passed = crate::edit::literals(&reading.program).filter(|((at, _), _)| *at <= reading.focus);
        let mut known: Vec<Literal> = passed.map(|(_, literal)| literal.clone()).collect();
        // Almost any code holds a 0, 1 or -1, so those prove nothing.
        let is_rare = |constant: &Literal| constant.bits().is_none_or(|(_, number)| !(-1..=1).contains(&number));
        known.extend(self.constants_of_call(reading).into_iter().filter(is_rare));
        let describer = Describer { catalog: self, reading, known };

        let mut facts = describer.result();
        facts.extend(reading.roots.iter().flat_map(|&root| describer.object(root)));
        // A way to ambient state may end early, as it does at a null once nobody is signed in.
        let ends =
            |reads: &std::ops::Range<usize>| reads.clone().find(|&at| reading.is_whole(at) || at + 1 == reads.end);
        facts.extend(reading.of_state.iter().filter_map(ends).flat_map(|position| describer.value(position)));
        let is_bookkeeping = |fact: &Fact| self.is_bookkeeping(reading, fact.position);
        if facts.iter().any(|fact| !is_bookkeeping(fact) && fact.weight != Weight::Outline) {
            facts.retain(|fact| !is_bookkeeping(fact));
        }
        let is_public = |fact: &Fact| self.is_read_publicly(reading, fact.position);
        if facts.iter().any(|fact| is_public(fact) && fact.weight != Weight::Outline) {
            facts.retain(is_public);
        }
        if facts.iter().any(|fact| fact.weight != Weight::Outline) {
            facts.retain(|fact| fact.weight != Weight::Outline || fact.position == reading.focus);
        }
        // What lies deep in a new object, and cannot be traced to the input, is some other method's work.
        let depth = |fact: &Fact| {
            reading.lineage(fact.position).filter(|&at| at > reading.focus && reading.is_property(at)).count()
        };
        let telling = || facts.iter().filter(|fact| fact.weight == Weight::Telling);
        if let Some(deepest) = telling().map(depth).max() {
            facts.retain(|fact| fact.weight == Weight::Telling || depth(fact) <= deepest.max(1));
        }
        facts.sort_by_key(|fact| (fact.position != reading.focus, fact.weight));
        let mut effects: Vec<usize> = Vec::new();
        for Fact { position, weight } in facts {
            // Two ways may lead to one container, as when a method fills a list and also returns it.
            let expected = &reading.expected[position];
            let is_content =
                matches!(expected, Some(it @ (Expected::Elements(_) | Expected::Value(_))) if !it.is_default());
            let is_repeat = |&other: &usize| {
                is_content
                    && reading.expected[other] == *expected
                    && reading.root_of(other) != reading.root_of(position)
            };
            let most = if weight == Weight::Telling { MOST_ASSERTIONS } else { USUAL_ASSERTIONS };
            if effects.len() < most && !effects.iter().any(is_repeat) {
                effects.push(position);
            }
        }
        effects.sort_unstable();
        effects
    }
}

impl Describer<'_, '_> {
    fn result(&self) -> Vec<Fact> {
        let (reading, focus) = (self.reading, self.reading.focus);
        let call = &reading.program.statements[focus];
        // That a builder's method returns the builder says nothing of what it did. A pure method has no more to say.
        let first_holder = |var: usize| reading.expected[var].as_ref().and_then(Expected::other).unwrap_or(var);
        let returns_receiver = call.receiver().is_some_and(|receiver| first_holder(receiver) == first_holder(focus));
        if returns_receiver && !self.catalog.footprint(&call.op).is_pure {
            return self.object(focus);
        }
        let mut facts = self.value(focus);
        if let Some(original) = reading.copied_receiver() {
            // A changed copy is described by how it differs, and by what the test has given to the original.
            let is_given =
                |position: usize| reading.parent(position) == Some(focus) && self.weight(position) == Weight::Telling;
            let is_carried_over = |fact: &Fact| reading.is_as_in(original, fact.position) && !is_given(fact.position);
            let are_all = facts.iter().all(is_carried_over);
            let is_deep = |fact: &Fact| reading.parent(fact.position) != Some(focus);
            facts.retain(|fact| !is_carried_over(fact) || (are_all && !is_deep(fact)));
        }
        facts
    }

    /// The facts about one statement's value: the value itself if it can be written, and else its parts.
    pub(super) fn value(&self, position: usize) -> Vec<Fact> {
        let reading = self.reading;
        let position = reading.children(position).find(|&it| reading.is_plain_text(it)).unwrap_or(position);
        if reading.is_whole(position) {
            // A way back to the object that is being read, such as `getRoot`, says nothing about it.
            let is_circular = |var: usize| var == reading.focus && reading.lineage(position).any(|at| at == var);
            if reading.expected[position].as_ref().and_then(Expected::other).is_some_and(is_circular) {
                return Vec::new();
            }
            let is_text_cut = matches!(reading.expected[position], Some(Expected::StartsWith(_)));
            let weight = if is_text_cut && position != reading.focus { Weight::Outline } else { self.weight(position) };
            // That a fake was asked something shows in what became of its answer.
            let weight = if reading.lists_only_questions(position) { Weight::Outline } else { weight };
            let lists_fields = position != reading.focus && reading.shows_class_name(position);
            let weight = if lists_fields { Weight::Outline } else { weight };
            return Vec::from_iter(reading.is_news(position).then_some(Fact { position, weight }));
        }
        let mut facts = self.object(position);
        let outline = match &reading.expected[position] {
            Some(Expected::Length(_)) => {
                reading.is_news(position) && facts.iter().all(|fact| reading.column_getter(fact.position).is_none())
            }
            Some(Expected::InstanceOf(class)) => {
                let is_cast = |at: usize| reading.program.statements[at].op.kind == OpKind::Cast;
                let is_public = self.catalog.index.class(class).is_some_and(|it| it.flags.is_public());
                self.catalog.origin(class) == Origin::Project
                    && (position == reading.focus || reading.change(position) == Change::Changed)
                    && (is_public || facts.is_empty())
                    && !facts.iter().any(|fact| reading.lineage(fact.position).any(is_cast))
            }
            _ => false,
        };
        if outline {
            let weight = facts.iter().map(|fact| fact.weight).min().unwrap_or(Weight::Outline);
            facts.insert(0, Fact { position, weight });
        }
        facts
    }

    pub(super) fn weight(&self, position: usize) -> Weight {
        let Some(expected) = &self.reading.expected[position] else { return Weight::Outline };
        if position == self.reading.focus || self.reading.change(position) == Change::Changed {
            return Weight::Telling;
        }
        if expected.is_default() {
            return Weight::Default;
        }
        let names_variable = expected.strength() == Strength::Identity || !expected.others().is_empty();
        let is_known = expected.literals().iter().any(|literal| self.is_known(literal));
        let is_passed = self.reading.expected[..self.reading.focus].iter().flatten().any(|input| input == expected);
        if names_variable || is_known || (is_passed && matches!(expected, Expected::Value(_))) {
            Weight::Telling
        } else {
            Weight::Other
        }
    }

    /// Whether the test or the code under test holds this value, or a part of this text. Booleans match by chance.
    fn is_known(&self, value: &Literal) -> bool {
        let text = value.text().map(|text| text.to_string()).unwrap_or_default();
        let is_part = |known: &Literal| {
            known
                .text()
                .is_some_and(|part| part.units().len() >= SHORTEST_KNOWN_PART && text.contains(&part.to_string()))
        };
        let number = |literal: &Literal| Some(literal.bits()?.1);
        let is_same = |known: &Literal| known == value || (number(known).is_some() && number(known) == number(value));
        !matches!(value, Literal::Boolean(_)) && self.known.iter().any(|known| is_same(known) || is_part(known))
    }
}

impl Reading {
    /// The receiver of a call that returns another object of its class, as `withName` does.
    pub(super) fn copied_receiver(&self) -> Option<usize> {
        let call = &self.program.statements[self.focus];
        call.receiver().filter(|&receiver| *self.program.type_of(receiver) == call.op.returns && call.args.len() > 1)
    }

    /// Whether a read of the result gives the same value on the original, or goes through an object that both hold.
    fn is_as_in(&self, original: usize, position: usize) -> bool {
        let mut path = self.lineage(position).filter(|&at| at > self.focus);
        path.any(|read| {
            self.parent(read) == Some(self.focus)
                && self.children(original).any(|twin| {
                    let is_same_object =
                        matches!(self.after[twin], Snapshot::Object { same_as: Some(other), .. } if other == read);
                    self.op_id(twin) == self.op_id(read)
                        && self.program.statements[twin].args.len() == 1
                        && (is_same_object || (self.is_whole(read) && self.expected[twin] == self.expected[read]))
                })
        })
    }

    /// Whether the statement lists a fake's calls, and those only ask for something without a plain argument.
    fn lists_only_questions(&self, position: usize) -> bool {
        let is_bare_question = |call: &Literal| {
            call.text().map(|text| text.to_string()).is_some_and(|call| !call.contains('(') && is_question(&call))
        };
        let is_list = |calls: &[Literal]| self.name(position) == "getCalls" && calls.iter().all(is_bare_question);
        matches!(&self.expected[position], Some(Expected::Elements(calls)) if is_list(calls))
    }

    /// Whether a getter gives a text such as `[Item(price=3, count=1)]`, which some `toString` has written.
    fn shows_class_name(&self, position: usize) -> bool {
        let Some(Expected::Equals(Literal::String(text)) | Expected::StartsWith(text)) = &self.expected[position]
        else {
            return false;
        };
        let text = text.to_string();
        let Some((name, fields)) = text.trim_start_matches('[').split_once(['(', '{', '[']) else { return false };
        let is_word = |word: &str| !word.is_empty() && word.chars().all(char::is_alphanumeric);
        self.name(position) != "toString"
            && name.starts_with(char::is_uppercase)
            && is_word(name)
            && fields.split_once('=').is_some_and(|(field, _)| is_word(field))
    }

    /// Whether the statement is the `replace` that gives a text the same line ends on every platform.
    fn is_plain_text(&self, position: usize) -> bool {
        position >= self.start && self.name(position) == "replace" && self.program.statements[position].args.len() == 3
    }
}
