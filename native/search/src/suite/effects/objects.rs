//! Chooses among the properties of one object those that a person would assert.

use std::rc::Rc;

use mockless_model::{Expected, Literal, OpKind, Origin};

use super::Change;
use super::describe::{Describer, Fact, Weight};
use crate::catalog::{Footprint, is_copy, starts_with_word};
use crate::tuning::*;

const SIZES: [&str; 7] = ["size", "length", "count", "getSize", "getLength", "isEmpty", "isPresent"];

/// One read of an object, with the facts that lie behind it.
pub(super) struct Property<'r> {
    pub position: usize,
    name: &'r str,
    role: Role,
    is_public: bool,
    pub footprint: Rc<Footprint>,
    pub facts: Vec<Fact>,
}

/// The kinds of read, in the order in which they are preferred.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    /// It gives all the elements: a second look at a variable, a copy, an iterator.
    Content,
    Element,
    /// It gives the value of one field.
    Field,
    Derived,
    Size,
    /// It takes a key.
    Lookup,
    Text,
}

impl<'r> Describer<'r, '_> {
    /// The facts about the parts of an object.
    pub(super) fn object(&self, position: usize) -> Vec<Fact> {
        if let Some(columns) = self.columns(position) {
            return columns;
        }
        let mut properties = self.properties(position);
        properties
            .sort_by_key(|it| (!it.is_public, it.role, it.footprint.shows_field.then_some(it.footprint.instructions)));
        let ty = self.reading.program.type_of(position);
        let cast = self.reading.children(position).find(|&child| self.is_cast(child));
        let origin = self.catalog.origin_of_type(cast.map_or(ty, |cast| self.reading.program.type_of(cast)));

        let mut chosen = self.without_repeats(&properties, origin);
        // Assert the properties in the order in which the class has them.
        chosen.sort_by_key(|property| property.position);
        let mut facts = self.with_size_of_elements(&chosen);
        let all = facts.len();
        if origin != Origin::Jdk {
            facts = self.without_defaults(facts, &chosen, origin);
        }
        let text = properties.iter().find(|it| it.role == Role::Text && !it.facts.is_empty());
        text.and_then(|text| self.with_text(text, &facts, all, origin)).unwrap_or(facts)
    }

    fn is_cast(&self, position: usize) -> bool {
        self.reading.program.statements[position].op.kind == OpKind::Cast
    }

    fn properties(&self, object: usize) -> Vec<Property<'r>> {
        let reading = self.reading;
        let mut properties: Vec<Property> = Vec::new();
        for position in reading.children(object).filter(|&position| reading.column_getter(position).is_none()) {
            let (statement, name) = (&reading.program.statements[position], reading.name(position));
            if self.is_cast(position) {
                let is_open = self.catalog.is_public(&statement.op);
                let narrower = self.properties(position).into_iter();
                properties.extend(narrower.map(|it| Property { is_public: it.is_public && is_open, ..it }));
                continue;
            }
            let is_step = ["next", "hasNext"].contains(&name);
            // The program may end with a call of the same getter.
            if !is_step && properties.iter().any(|other| reading.program.statements[other.position] == *statement) {
                continue;
            }
            let (op, footprint) = (&statement.op, self.catalog.footprint(&statement.op));
            let is_jdks = op.member().is_some_and(|member| self.catalog.origin(&member.owner) == Origin::Jdk);
            let role = match name {
                "toString" => Role::Text,
                "iterator" | "toArray" | "toByteArray" => Role::Content,
                _ if op.kind == OpKind::Value || is_copy(op) => Role::Content,
                "next" => Role::Element,
                "get" | "copyOf" if is_jdks => Role::Element,
                _ if name == "hasNext" || (SIZES.contains(&name) && !footprint.shows_field) => Role::Size,
                _ if statement.args.len() > 1 => Role::Lookup,
                _ if footprint.shows_field => Role::Field,
                _ => Role::Derived,
            };
            let facts = self.value(position);
            properties.push(Property { position, name, role, is_public: self.catalog.is_public(op), footprint, facts });
        }
        properties
    }

    /// Leaves out each property that says again what an earlier one has said.
    fn without_repeats<'p>(&self, properties: &'p [Property<'r>], origin: Origin) -> Vec<&'p Property<'r>> {
        let expected = |property: &Property| self.reading.expected[property.position].as_ref();
        let is_shown = |name: &str| {
            properties.iter().any(|it| it.role == Role::Field && it.is_public && *it.footprint.reads[0].name == *name)
        };
        // `asInt`, `asLong` and `asDate` give one value in several forms, so one of them is enough.
        let converts = |it: &Property| it.role == Role::Derived && starts_with_word(it.name, &["as"]);
        let merit = |it: &&Property| {
            let is_default = expected(it).is_some_and(Expected::is_default);
            (is_default, it.facts.iter().map(|fact| fact.weight).min(), it.name != "asString")
        };
        let conversions = properties.iter().filter(|it| converts(it) && !it.facts.is_empty());
        let best_conversion = conversions.min_by_key(merit).map(|it| it.position);
        let mut chosen: Vec<&Property> = Vec::new();
        for property in properties.iter().filter(|it| it.role != Role::Text && !it.facts.is_empty()) {
            let telling = || chosen.iter().filter(|other| other.facts.iter().any(|it| it.weight != Weight::Outline));
            let has = |role: Role| telling().any(|other| other.role == role);
            let reads = &property.footprint.reads;
            let shares_field = |other: &&&Property| {
                other.footprint.reads.iter().any(|field| reads.iter().any(|own| own.name == field.name))
            };
            let overlaps = telling().any(|other| shares_field(&other));
            let is_flag = matches!(expected(property), Some(Expected::Equals(Literal::Boolean(_))));
            let is_equal =
                |other: &&Property| self.reading.is_whole(property.position) && expected(other) == expected(property);
            let is_repeat = match property.role {
                _ if !property.is_public && telling().any(|other| other.is_public) => true,
                _ if origin == Origin::Test && telling().any(|other| other.name == "getSaved") => true,
                _ if converts(property) && Some(property.position) != best_conversion => true,
                Role::Content => has(Role::Content),
                Role::Element => false,
                // An object that is worked out from a new one, such as its position in the source, is no part of it.
                Role::Derived
                    if has(Role::Field)
                        && self.reading.change(property.position) == Change::New
                        && !self.reading.is_whole(property.position)
                        && property.facts.iter().all(|fact| fact.weight != Weight::Telling) =>
                {
                    true
                }
                // A fake's rows follow from what it saved, and a call without plain arguments from the objects given.
                _ if origin == Origin::Test && telling().next().is_some() && self.adds_nothing_to_fake(property) => {
                    true
                }
                Role::Size if property.name == "hasNext" && has(Role::Element) => {
                    expected(property) != Some(&Expected::Equals(Literal::Boolean(false)))
                }
                Role::Size if has(Role::Element) => is_flag || has(Role::Size),
                Role::Size => has(Role::Content) || overlaps || (is_flag && telling().next().is_some()),
                Role::Lookup => {
                    let others = || telling().filter(|other| other.role != Role::Size);
                    let is_new = self.reading.change(property.position) == Change::New;
                    let is_guess = is_new && (is_flag || property.facts.iter().all(|it| it.weight > Weight::Other));
                    has(Role::Content)
                        || others()
                            .any(|other| is_equal(other) || (shares_field(&other) && other.name != property.name))
                        || (is_guess && telling().next().is_some())
                }
                // Whatever else a collection tells, such as its first element, follows from its content.
                Role::Derived if has(Role::Content) && origin != Origin::Dependency => true,
                _ if is_flag && reads.is_empty() => telling().next().is_some() && origin != Origin::Project,
                _ if reads.is_empty() => origin == Origin::Dependency && telling().any(is_equal),
                Role::Field => overlaps || (has(Role::Content) && SIZES.contains(&property.name)),
                _ => {
                    let is_copy = telling().filter(shares_field).any(is_equal);
                    overlaps && (is_flag || is_copy || reads.iter().all(|field| is_shown(&field.name)))
                }
            };
            if !is_repeat {
                chosen.push(property);
            }
        }
        // A lookup says more than a size, and with one the size is a second assertion of the same change.
        if chosen.iter().any(|it| it.role == Role::Lookup) {
            chosen.retain(|it| it.role != Role::Size || SIZES[..5].contains(&it.name));
        }
        chosen
    }

    fn adds_nothing_to_fake(&self, property: &Property) -> bool {
        let has_arguments = |call: &Literal| call.text().is_some_and(|text| text.to_string().contains('('));
        match &self.reading.expected[property.position] {
            Some(Expected::Elements(calls)) if property.name == "getCalls" => {
                calls.len() == 1 && !has_arguments(&calls[0])
            }
            _ => property.name == "getRows",
        }
    }

    /// The facts of these properties. The size of a container stands before its elements, and says little without them.
    fn with_size_of_elements(&self, chosen: &[&Property]) -> Vec<Fact> {
        let elements = chosen.iter().filter(|it| it.role == Role::Element).flat_map(|it| &it.facts);
        let weight_of_elements = elements.map(|fact| fact.weight).min();
        let mut facts = Vec::new();
        for property in chosen {
            let op = &self.reading.program.statements[property.position].op;
            let is_jdks = op.member().is_some_and(|member| member.owner.package() == "java/util");
            let weight = match property.role {
                Role::Size if weight_of_elements.is_some() => weight_of_elements,
                Role::Size if is_jdks && property.name != "hasNext" => Some(Weight::Outline),
                // That an iterator is empty is all of its content.
                Role::Size if is_jdks && property.facts[0].weight != Weight::Default => Some(Weight::Outline),
                _ => None,
            };
            let own = self.share_of(property, chosen);
            facts.extend(own.into_iter().map(|fact| Fact { weight: weight.unwrap_or(fact.weight), ..fact }));
        }
        facts
    }

    /// The facts of a property. One of several elements gets only its share of the assertions, so that the first
    /// does not use them up, and spends it on what tells it from the others.
    fn share_of(&self, property: &Property, chosen: &[&Property]) -> Vec<Fact> {
        let elements = || chosen.iter().filter(|it| it.role == Role::Element);
        let mut facts = property.facts.clone();
        if property.role != Role::Element || elements().count() < 2 {
            return facts;
        }
        let reading = self.reading;
        let is_alike = |one: usize, other: usize| {
            reading.expected[one] == reading.expected[other] && reading.chain(one) == reading.chain(other)
        };
        let is_common =
            |fact: &Fact| elements().all(|it| it.facts.iter().any(|other| is_alike(fact.position, other.position)));
        let telling = facts.iter().filter(|fact| fact.weight == Weight::Telling).count();
        let share = |assertions: usize| ((assertions - 1) / elements().count()).max(1);
        facts.sort_by_cached_key(|fact| (fact.weight, is_common(fact)));
        facts.truncate(telling.clamp(share(USUAL_ASSERTIONS), share(MOST_ASSERTIONS)));
        facts
    }

    /// Leaves out what a new object has by default, unless the object is small or has nothing else.
    fn without_defaults(&self, mut facts: Vec<Fact>, chosen: &[&Property], origin: Origin) -> Vec<Fact> {
        let best = facts.iter().map(|fact| fact.weight).min().unwrap_or(Weight::Outline);
        if origin == Origin::Dependency {
            // Another library's defaults are unknown, so keep what can be traced to the test or to the project.
            let expected = |fact: &Fact| &self.reading.expected[fact.position];
            let is_constant = |fact: &Fact| matches!(expected(fact), Some(Expected::EnumConstant(..)));
            let is_flag = |fact: &Fact| matches!(expected(fact), Some(Expected::Equals(Literal::Boolean(_))));
            let mut guesses =
                usize::from(self.reading.root_of(chosen.first().map_or(0, |it| it.position)) == self.reading.focus);
            facts.retain(|fact| {
                let is_guess =
                    fact.weight == Weight::Other && !is_flag(fact) && (best == Weight::Other || is_constant(fact));
                let is_kept = fact.weight == Weight::Telling || (is_guess && guesses > 0);
                guesses -= usize::from(is_kept && is_guess);
                is_kept
            });
            // A flag such as `hasErrors` follows from the content that stands beside it.
            if !facts.iter().all(is_flag) {
                facts.retain(|fact| !is_flag(fact));
            }
            facts.truncate(MOST_FACTS_OF_DEPENDENCY);
        } else if chosen.len() > PROPERTIES_OF_SMALL_OBJECT {
            let mut room = if best >= Weight::Default { MOST_LONE_DEFAULTS } else { 0 };
            facts.retain(|fact| {
                let is_kept = fact.weight != Weight::Default || room > 0;
                room -= usize::from(is_kept && fact.weight == Weight::Default);
                is_kept
            });
        }
        facts
    }
}
