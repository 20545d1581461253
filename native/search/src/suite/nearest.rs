//! Makes the programs that differ from a test in one thing: an argument, a part of a text, or a call of the set-up.

use mockless_model::{Arg, Cause, Literal, OpKind, Primitive, Program, TestCase};

use crate::catalog::{Shape, Source};
use crate::compose::Composer;
use crate::executor::MOST_STATEMENTS;
use crate::tuning::*;
use crate::{edit, values};

/// A test's program without one possible cause. Only its statements up to the call under test differ.
pub(super) struct Near {
    pub cause: Cause,
    pub program: Program,
}

/// A call of the same method that returned in some test: its program, and its position there.
pub(super) type Lender<'t> = (&'t Program, usize);

type Place = (usize, usize);

impl Composer<'_> {
    /// The programs near the test, the likeliest causes first.
    pub(super) fn nearest(&mut self, test: &TestCase, lenders: &[Lender]) -> Vec<Near> {
        let program = &test.program;
        let places = |at: usize| {
            let statement = &program.statements[at];
            (usize::from(statement.op.has_receiver())..statement.args.len()).map(move |index| (at, index))
        };
        let mut found = Vec::new();
        for place in places(test.focus) {
            found.extend(lenders.iter().filter_map(|&lender| with_lent_argument(program, place, lender)));
            found.extend(self.with_ordinary_argument(program, place, true));
        }
        found.extend((0..test.focus).rev().filter_map(|at| without_call(program, at)));
        let all_places = || (0..=test.focus).rev().flat_map(places);
        found.extend(all_places().flat_map(|place| without_parts(program, place)).take(MOST_CHANGED_PARTS));
        for place in all_places().filter(|place| place.0 < test.focus) {
            found.extend(self.with_ordinary_argument(program, place, false));
        }
        found.retain(|near| near.program != *program && near.program.len() <= MOST_STATEMENTS);
        found
    }

    /// Of the set-up's arguments only the notable ones are changed, since no name would mention another.
    fn with_ordinary_argument(&mut self, program: &Program, place: Place, is_of_call: bool) -> Vec<Near> {
        let near = |program: Program, instead| Near { cause: Cause::Argument { place, instead }, program };
        let literal = match &program.statements[place.0].args[place.1] {
            Arg::Literal(literal) => literal,
            Arg::Var(var) => {
                let others = self.with_other_constant(program, *var).into_iter();
                return others.map(|other| near(other, None)).collect();
            }
        };
        let ty = program.statements[place.0].op.param(place.1);
        let mut others = match (literal, literal.bits()) {
            (Literal::Null, _) if self.catalog.index.is_assignable(&mockless_model::Type::string(), ty) => {
                vec![Literal::string(ORDINARY_TEXT)]
            }
            (Literal::Null, _) => match ty.unboxed() {
                Some(kind) => vec![values::number(kind, 1)],
                None => {
                    return self.catalog.without_null(program, place).into_iter().map(|it| near(it, None)).collect();
                }
            },
            (Literal::Boolean(value), _) => vec![Literal::Boolean(!value)],
            (Literal::Char(_), _) if is_of_call => vec![Literal::Char(b'a'.into()), Literal::Char(b'1'.into())],
            (Literal::String(text), _) if is_of_call || text.to_string().trim().is_empty() => {
                vec![Literal::string(ORDINARY_TEXT), Literal::string("1")]
            }
            (Literal::Bytes(bytes), _) if bytes.is_empty() => vec![Literal::Bytes([1, 2, 3, 4].into())],
            (Literal::Chars(text), _) if text.units().is_empty() => vec![Literal::Chars(ORDINARY_TEXT.into())],
            (Literal::Char(_), _) | (_, None) => Vec::new(),
            (_, Some((kind, bits))) => ordinary_numbers(literal, kind, bits, is_of_call),
        };
        if matches!(others.first(), Some(Literal::String(_))) {
            others.extend(self.suited(self.slot(program, place), Shape::String).values.first().cloned());
        }
        others.retain(|other| other != literal);
        let with = |other: Literal| {
            let mut changed = program.clone();
            edit::set_literal(&mut changed, place, other.clone());
            near(changed, Some(other))
        };
        others.into_iter().map(with).collect()
    }

    /// Copies of the program in which a variable that holds a constant holds another of its type.
    fn with_other_constant(&mut self, program: &Program, var: usize) -> Vec<Program> {
        let old = &program.statements[var].op;
        if !matches!(old.kind, OpKind::GetStatic(_)) {
            return Vec::new();
        }
        let mut found = Vec::new();
        let ty = self.catalog.type_of(program, var);
        for producer in self.catalog.producers(ty).iter() {
            let Source::Op(op) = producer.source else { continue };
            let op = &self.catalog.op(op).op;
            if matches!(op.kind, OpKind::GetStatic(_)) && op != old && op.returns == old.returns && found.len() < 2 {
                let mut other = program.clone();
                other.statements[var].op = op.clone();
                found.push(other);
            }
        }
        found
    }
}

const ORDINARY_TEXT: &str = "abc";

/// The neighbours come first, so that a value on a boundary is known as one.
fn ordinary_numbers(literal: &Literal, kind: Primitive, bits: i64, is_of_call: bool) -> Vec<Literal> {
    let value = match *literal {
        Literal::Float(value) => value as i64,
        Literal::Double(value) => value as i64,
        _ => bits,
    };
    let numbers = match value {
        ..=0 => vec![1, 10],
        _ if is_of_call => vec![value - 1, value.saturating_add(1), 1, value.saturating_mul(100)],
        _ => Vec::new(),
    };
    numbers.into_iter().filter(|&number| number > 0).map(|number| values::number(kind, number)).collect()
}

/// The program with the argument that another test passes to the same method.
fn with_lent_argument(program: &Program, place: Place, (lender, call): Lender) -> Option<Near> {
    let mut changed = program.clone();
    let instead = match lender.statements[call].args.get(place.1)? {
        Arg::Literal(Literal::Null) => return None,
        Arg::Literal(literal) => {
            edit::set_literal(&mut changed, place, literal.clone());
            Some(literal.clone())
        }
        Arg::Var(var) => {
            let needed = edit::recipe(lender, *var, call);
            let recipe = edit::keep(lender, needed);
            let lent = edit::insert(&mut changed, place.0, |head| head.append(&recipe) + edit::rank(needed, *var));
            changed.statements[place.0 + recipe.len()].args[place.1] = Arg::Var(lent);
            None
        }
    };
    Some(Near { cause: Cause::Argument { place, instead }, program: changed })
}

/// The program without a call whose result is not used, or is the builder that it was called on.
fn without_call(program: &Program, at: usize) -> Option<Near> {
    let statement = &program.statements[at];
    let is_call = matches!(statement.op.kind, OpKind::Call(_) | OpKind::CallStatic(_) | OpKind::SetField(_));
    if !is_call && statement.op.returns != mockless_model::Type::Void {
        return None;
    }
    let mut changed = program.clone();
    if program.is_used(at) {
        let receiver = statement.receiver().filter(|&it| program.type_of(it) == program.type_of(at))?;
        edit::replace_uses(&mut changed, at, &Arg::Var(receiver));
    }
    Some(Near { cause: Cause::Call(at), program: edit::remove(&changed, 1 << at) })
}

/// For each word, number and sign of a text, the program in which it is an ordinary word or number, or is left out.
fn without_parts(program: &Program, place: Place) -> Vec<Near> {
    let Arg::Literal(Literal::String(text)) = &program.statements[place.0].args[place.1] else { return Vec::new() };
    let text = text.to_string();
    let parts = mockless_model::parts_of(&text);
    let mut distinct: Vec<&str> = Vec::new();
    for &part in &parts {
        if !distinct.contains(&part) {
            distinct.push(part);
        }
    }
    distinct.sort_by_key(|part| part.starts_with(|first: char| first.is_ascii_alphanumeric()));
    let without = |part: &str| {
        let stand_in = match part.chars().next() {
            Some('0'..='9') => "1",
            Some(first) if first.is_ascii_alphabetic() => ORDINARY_TEXT,
            _ if parts.iter().all(|other| *other == part) => ORDINARY_TEXT,
            _ => "",
        };
        let other: String = parts.iter().map(|&other| if other == part { stand_in } else { other }).collect();
        let mut changed = program.clone();
        edit::set_literal(&mut changed, place, Literal::string(&other));
        Near { cause: Cause::Part { place, text: part.to_owned() }, program: changed }
    };
    distinct.into_iter().map(without).collect()
}
