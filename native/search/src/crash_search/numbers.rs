//! Finds the numbers of a program, and those among them that an ordinary caller would not pass.

use mockless_model::{Literal, Primitive, Program};

use crate::tuning::*;
use crate::{edit, values};

/// A statement, and one of its arguments.
pub(super) type Place = (usize, usize);

pub(super) fn all(program: &Program) -> Vec<(Place, f64)> {
    edit::literals(program).filter_map(|(place, literal)| Some((place, values::amount_of(literal)?))).collect()
}

/// The places of the numbers that are zero, negative or extreme.
pub(super) fn odd_places(program: &Program) -> Vec<Place> {
    all(program).into_iter().filter(|(_, it)| *it <= 0.0 || is_extreme(*it)).map(|(place, _)| place).collect()
}

pub(super) fn is_extreme(number: f64) -> bool {
    number != 0.0 && !(SMALLEST_FAIR_FRACTION..=LARGEST_FAIR_NUMBER).contains(&number.abs())
}

/// The `int`, `long` and `short` numbers that are arguments of a call, and no elements of an array or a list.
pub(super) fn whole_arguments(program: &Program) -> Vec<(Place, f64)> {
    let is_whole = |&((at, arg_index), _): &(Place, f64)| {
        !program.statements[at].op.takes_any_number()
            && matches!(kind_at(program, (at, arg_index)), Some(Primitive::Int | Primitive::Long | Primitive::Short))
    };
    all(program).into_iter().filter(is_whole).collect()
}

/// A copy of the program with another number, of the same type, at this place.
pub(super) fn with_number(program: &Program, place: Place, number: i64) -> Program {
    let mut changed = program.clone();
    if let Some(kind) = kind_at(program, place) {
        edit::set_literal(&mut changed, place, values::number(kind, number));
    }
    changed
}

/// Whether some text holds a number that is large enough to make a loop long, such as `99999` or `1e99`.
pub(super) fn has_large_number_in_text(program: &Program) -> bool {
    let has_one = |text: String| {
        let digits = |part: &str| part.chars().take_while(char::is_ascii_digit).count();
        let exponents = text.split(['e', 'E']).zip(text.split(['e', 'E']).skip(1));
        let mut exponents = exponents.filter(|(before, _)| before.ends_with(|it: char| it.is_ascii_digit()));
        exponents.any(|(_, after)| digits(after.trim_start_matches(['+', '-'])) > 0)
            || text.split(|it: char| !it.is_ascii_digit()).any(|run| run.len() > MOST_FAIR_DIGITS)
    };
    edit::literals(program).filter_map(|(_, literal)| literal.text()).any(|text| has_one(text.to_string()))
}

fn kind_at(program: &Program, place: Place) -> Option<Primitive> {
    let literal = edit::literals(program).find(|(own, _)| *own == place).map(|(_, literal)| literal);
    literal.and_then(Literal::bits).map(|(kind, _)| kind)
}
