//! Offers rounder numbers and plainer characters, in the place of those that the search happened to find.

use mockless_model::Literal;

use super::numbers::{real, real_of};
use super::{integer_of, number, units};

/// Other values of the same type, for when none that suits the parameter takes the same path. Not for texts.
pub(crate) fn rounder(literal: &Literal) -> Vec<Literal> {
    match (literal, literal.bits(), integer_of(literal), real_of(literal)) {
        (Literal::Char(_), ..) => "axA7 ,\né€".encode_utf16().map(Literal::Char).collect(),
        (_, Some((kind, _)), Some(value), _) => integers(value).into_iter().map(|it| number(kind, it)).collect(),
        (_, Some((kind, _)), _, Some(value)) => reals(value).into_iter().map(|it| real(kind, it)).collect(),
        (Literal::Bytes(bytes), ..) => data(bytes).into_iter().map(|it| Literal::Bytes(it.into())).collect(),
        _ => Vec::new(),
    }
}

/// The number plus an amount. `None` for any other literal.
pub(crate) fn shifted(literal: &Literal, by: i64) -> Option<Literal> {
    let (kind, _) = literal.bits().filter(|_| super::is_number(literal))?;
    match integer_of(literal) {
        Some(value) => Some(number(kind, value.saturating_add(by))),
        None => Some(real(kind, real_of(literal)? + by as f64)),
    }
}

fn integers(value: i64) -> Vec<i64> {
    let mut found = vec![3, 5, 2, 1, 4, 10, 0, -1, -5, 20, 50, 100, -100, 1000, 10_000, 1_000_000];
    let magnitude = 10i64.pow(value.unsigned_abs().checked_ilog10().unwrap_or(0));
    for unit in [magnitude, (magnitude / 10).max(1)] {
        let down = value / unit * unit;
        found.extend([down, down.saturating_add(value.signum() * unit)]);
    }
    found.extend([value / 2, value.saturating_neg(), i64::from(i32::MAX)]);
    found
}

fn reals(value: f64) -> Vec<f64> {
    let rounded = (0..4).filter_map(|digits| format!("{value:.digits$e}").parse().ok());
    [2.5, 0.5, 2.0, 1.0, 10.0, 100.0, 0.0, -1.5, -0.5, 1000.0, 0.01, -value].into_iter().chain(rounded).collect()
}

/// Raw bytes that count up, are blank, or have one byte made small.
fn data(bytes: &[u8]) -> Vec<Vec<u8>> {
    let counting = |length: usize| (1..=length).map(|at| at as u8).collect::<Vec<u8>>();
    let mut found = vec![counting(3), counting(4), counting(bytes.len()), vec![0; bytes.len()]];
    for at in (0..bytes.len()).filter(|&at| bytes[at] > 16).take(crate::tuning::MOST_MENDED_PLACES) {
        found.push([&bytes[..at], &[at as u8 % 16 + 1], &bytes[at + 1..]].concat());
    }
    found
}

/// Whether the literal looks unremarkable: a number, words, an address or a path.
pub(crate) fn is_ordinary(literal: &Literal) -> bool {
    let is_plain = |unit: u16| u8::try_from(unit).is_ok_and(|it| it.is_ascii_alphanumeric() || b" @./:-".contains(&it));
    units(literal).is_none_or(|text| text.into_iter().all(is_plain))
}
