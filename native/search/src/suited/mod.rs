//! Finds the values that suit a parameter: those that the project passes to it, those that its name calls for, and the
//! well-formed texts that it has accepted.

mod bounds;
mod constraints;
mod names;

use std::cell::RefCell;
use std::rc::Rc;

use mockless_model::{Arg, BlockKind, Literal, OpKind, Origin, Primitive, Program, Text, Type};
use rustc_hash::FxHashMap;

use crate::catalog::{OpId, Shape};
use crate::compose::{Composer, shape_of};
use crate::sample_files::is_block;
use crate::tuning::*;
use crate::values::{self, kinds};

/// A statement's position, and the index of one of its arguments.
pub(crate) type Place = (usize, usize);

/// An operation, and the index of one of its parameters.
pub(crate) type Param = (OpId, usize);

/// Where a literal goes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Slot {
    pub own: Param,
    /// The parameter that gets it in the end, inside a list, a reader or the like. Otherwise this is `own`.
    pub last: Param,
}

#[derive(Default)]
pub(crate) struct Suited {
    /// The best first.
    pub values: Vec<Literal>,
    /// Whether they are texts in a format, so that any other text should at least resemble one.
    pub is_format: bool,
    /// Whether the parameter's name says little, as `text` does.
    pub is_vague: bool,
}

#[derive(Default)]
pub(crate) struct SuitedValues {
    found: RefCell<FxHashMap<(Slot, Shape), Rc<Suited>>>,
    /// For each parameter that takes a format, natural texts with which the call returned, the best first.
    accepted: FxHashMap<Param, Vec<Text>>,
    ranges: RefCell<FxHashMap<OpId, Rc<[bounds::Range]>>>,
}

impl SuitedValues {
    pub fn accept(&mut self, param: Param, texts: Vec<Text>) {
        self.accepted.insert(param, texts);
        self.found.borrow_mut().retain(|(slot, _), _| slot.last != param);
    }
}

impl Composer<'_> {
    pub fn slot(&self, program: &Program, (position, arg_index): Place) -> Slot {
        let param = |(position, arg_index): Place| {
            let op = &program.statements[position].op;
            (OpId::of(op), if op.takes_any_number() { 0 } else { arg_index })
        };
        let mut last = (position, arg_index);
        while let Some(next) = self.carried_to(program, last.0) {
            last = next;
        }
        Slot { own: param((position, arg_index)), last: param(last) }
    }

    /// The later argument that gets what this statement was given, if the statement only wraps it or collects it.
    fn carried_to(&self, program: &Program, position: usize) -> Option<Place> {
        let statement = &program.statements[position];
        let carrier = match &statement.op.kind {
            OpKind::Block(_) | OpKind::SetField(_) => return None,
            _ if statement.op.member().is_some_and(|member| !self.is_jdk(&member.owner)) => return None,
            OpKind::Call(method) if ["add", "push", "offer", "append"].contains(&&*method.name) => {
                statement.receiver()?
            }
            OpKind::Call(_) => return None,
            _ => position,
        };
        program.statements.iter().enumerate().skip(position + 1).find_map(|(later, user)| {
            let mut args = user.args.iter().enumerate().skip(user.op.has_receiver().into());
            args.find(|(_, arg)| **arg == Arg::Var(carrier)).map(|(arg_index, _)| (later, arg_index))
        })
    }

    fn is_jdk(&self, class: &mockless_model::ClassName) -> bool {
        self.catalog.index.class(class).is_some_and(|class| class.origin == Origin::Jdk)
    }

    /// The literals of this shape that suit the slot.
    pub fn suited(&self, slot: Slot, shape: Shape) -> Rc<Suited> {
        if let Some(known) = self.suited_values.found.borrow().get(&(slot, shape)) {
            return known.clone();
        }
        let mut suited =
            Suited { values: self.known_values(slot, shape), is_format: false, is_vague: self.is_vague(slot) };
        match shape {
            Shape::Number(Primitive::Boolean) | Shape::Class => {}
            Shape::Number(Primitive::Char) => {
                let marks = self.kinds_of(slot, kinds::numbers_for).into_iter().find(|kind| kind.is_format);
                suited.values.extend(marks.into_iter().flat_map(|it| values::numbers_of(Primitive::Char, &it.values)));
            }
            Shape::Number(kind) => suited.values.extend(self.numbers(slot, kind)),
            Shape::Bytes | Shape::Chars if self.is_filled_by_call(slot.last) => {
                (suited.values, suited.is_format) = (vec![values::text(shape, &[0; BLANK_BUFFER_LENGTH])], true);
            }
            _ => self.add_texts(slot, shape, &mut suited),
        }
        self.constrain(slot.last, shape, &mut suited.values);
        let mut seen = rustc_hash::FxHashSet::default();
        suited.values.retain(|value| seen.insert(value.clone()));
        let suited = Rc::new(suited);
        self.suited_values.found.borrow_mut().insert((slot, shape), suited.clone());
        suited
    }

    /// What the project's code and tests pass, or the JDK's table lists, as far as it is natural.
    fn known_values(&self, slot: Slot, shape: Shape) -> Vec<Literal> {
        let mut known: Vec<Literal> = Vec::new();
        for (op, arg_index) in [slot.own, slot.last] {
            let entry = self.catalog.op(op);
            known.extend(
                entry.examples.get(arg_index).into_iter().chain(entry.passed.get(arg_index)).flatten().cloned(),
            );
        }
        let is_ambient = is_block(&self.catalog.op(slot.own.0).op.kind, &BlockKind::Ambient);
        known.retain(|value| {
            shape_of(value) == Some(shape) && (is_ambient || self.dictionary.flaws(value).total <= OWN_TEXT_MOST_FLAWS)
        });
        known.retain(|value| !values::is_number(value) || self.dictionary.flaws(value).total == 0);
        known.truncate(MOST_KNOWN_VALUES);
        known
    }

    fn numbers(&self, slot: Slot, kind: Primitive) -> Vec<Literal> {
        let named = self.kinds_of(slot, kinds::numbers_for).first().copied();
        let of_kind = |numbers: &kinds::Kind| values::numbers_of(kind, &numbers.values);
        named.map(of_kind).filter(|found| !found.is_empty()).unwrap_or_else(|| of_kind(kinds::plain_numbers()))
    }

    /// Whether the slot is named for something that is counted or paid.
    pub fn is_quantity(&self, slot: Slot) -> bool {
        let of = |name: &str| kinds::numbers_for(&[name.to_owned()]);
        let counted = ["quantity", "stock", "amount", "cent", "age", "weight"].into_iter().filter_map(of);
        let named = self.kinds_of(slot, kinds::numbers_for);
        counted.into_iter().any(|kind| named.first().is_some_and(|own| std::ptr::eq(*own, kind)))
    }

    fn add_texts(&self, slot: Slot, shape: Shape, suited: &mut Suited) {
        let literal = |text: &String| values::text(shape, &values::utf16(text));
        let entry = self.catalog.op(slot.own.0);
        if entry.op.returns == Type::class("java/math/BigDecimal") {
            let amounts = self.kinds_of(Slot { own: slot.last, ..slot }, kinds::numbers_for);
            let amounts = amounts.into_iter().chain(kinds::numbers_for(&["amount".to_owned()]));
            suited.values = amounts.flat_map(|it| &it.values).filter(|it| it.contains('.')).map(literal).collect();
            return;
        }
        // The JDK's table has all that its row is known to take.
        if !suited.values.is_empty() && entry.op.member().is_some_and(|member| self.is_jdk(&member.owner)) {
            return;
        }
        let all_named = self.kinds_of(slot, kinds::texts_for);
        let named = all_named.first().copied();
        let accepted = self.suited_values.accepted.get(&slot.last).map_or(&[][..], Vec::as_slice);
        let of_class = if self.is_vague(slot) { self.format_of_class(slot.last.0) } else { None };
        let kind = if named.is_some_and(|it| it.is_format) { named } else { of_class.or(named) };
        suited.is_format = kind.is_some_and(|it| it.is_format) || !accepted.is_empty();
        let by_name = kind.into_iter().flat_map(|it| &it.values).map(literal);
        let accepted = accepted.iter().map(|text| values::text(shape, text.units()));
        if accepted.len() == 0 || !suited.is_vague {
            suited.values.extend(by_name.chain(accepted));
        } else if kind.is_some_and(|it| it.is_format) {
            suited.values.extend(accepted.chain(by_name));
        } else {
            suited.values.extend(accepted);
        }
        suited.values.extend(all_named.iter().skip(1).flat_map(|it| &it.values).map(literal));
        if suited.values.len() < FEWEST_SUITED_TEXTS && !suited.is_format && kind.is_none() {
            // A name that is not known still tells the reader more than an everyday word does.
            let name = values::words_of(&self.param_name(slot.last).unwrap_or_default()).join("-");
            if !suited.is_vague && slot.own == slot.last && *entry.op.param(slot.own.1) == Type::string() {
                suited.values.extend([&name, &format!("other-{name}")].map(literal));
            }
            let is_stream =
                slot.own != slot.last && entry.op.member().is_some_and(|it| it.owner.package() == "java/io");
            let prose = kinds::texts_for(&["text".to_owned()]).filter(|_| is_stream || shape != Shape::String);
            suited.values.extend(prose.map_or(kinds::plain_words(), |it| &it.values).iter().map(literal));
        }
        suited.values.extend(self.texts_for_patterns(slot.last).iter().map(literal));
    }

    /// Sometimes picks a value that suits the parameter, so that the search starts from natural programs.
    pub fn suited_literal(&mut self, param: Param, shape: Shape) -> Option<Literal> {
        let odds = if matches!(shape, Shape::Number(_)) { SUITED_NUMBER_ODDS } else { SUITED_TEXT_ODDS };
        if !self.chance.odds(odds) {
            return None;
        }
        let suited = self.suited(Slot { own: param, last: param }, shape);
        self.chance.pick(&suited.values).cloned()
    }
}
