//! Finds the values that a reader needs in order to follow a test. No helper may hide them.

use mockless_model::{Arg, Datum, Expected, Literal, Primitive, TestCase};

/// Whether this argument of the test's set-up comes up again: in another call, in what is expected, or as a number
/// from which an expected number may have been worked out.
pub fn is_telling(test: &TestCase, value: &Literal) -> bool {
    let mut expected: Vec<Literal> = test.expected.values().flat_map(Expected::literals).collect();
    let sent = test.program.statements.iter().filter_map(|it| it.op.request()).flat_map(|it| &it.items);
    expected
        .extend(sent.flat_map(|(.., value)| value.leaves()).filter_map(Datum::plain).map(|it| Literal::string(&it)));
    let arguments = test.program.statements.iter().flat_map(|statement| &statement.args);
    let is_repeated = arguments.filter(|arg| matches!(arg, Arg::Literal(other) if other == value)).count() > 1;
    match value {
        Literal::String(text) if !text.units().is_empty() => {
            let holds_it = |other: &Literal| other.text().is_some_and(|it| it.to_string().contains(&text.to_string()));
            is_repeated || expected.iter().any(holds_it)
        }
        _ if is_number(value) => expected.iter().any(|other| is_number(other) || is_numeral(other)),
        _ => false,
    }
}

/// Whether this is a number other than zero.
fn is_number(value: &Literal) -> bool {
    value.bits().is_some_and(|(kind, bits)| bits != 0 && !matches!(kind, Primitive::Boolean | Primitive::Char))
}

fn is_numeral(value: &Literal) -> bool {
    value.text().is_some_and(|text| text.to_string().contains(|digit| ('1'..='9').contains(&digit)))
}
