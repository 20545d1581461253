//! Finds one side of a comparison among a program's literals, and writes the other side in its place.

use mockless_model::{Arg, Literal, Program};

use super::numbers::{real, real_of};
use super::{integer_of, length, number, patterns, units, utf16, with_units};
use crate::chance::Chance;
use crate::edit;
use crate::executor::Operands;
use crate::tuning::*;

type Place = (usize, usize);

/// Changes a literal so that the comparison may go the other way. Returns whether it found one to change.
pub(crate) fn patch(program: &mut Program, operands: &Operands, chance: &mut Chance) -> bool {
    let swap = chance.odds(PATCH_RIGHT_OPERAND_ODDS);
    let patched = match operands {
        Operands::Integers(left, right) => {
            let (seen, wanted) = if swap { (*right, *left) } else { (*left, *right) };
            let nudge = if seen == wanted { chance.of([-1, 1]) } else { chance.of([0, 0, 0, 1, -1]) };
            integers(program, seen, wanted.saturating_add(nudge), chance)
        }
        Operands::Reals(left, right) if swap => reals(program, *right, *left, chance),
        Operands::Reals(left, right) => reals(program, *left, *right, chance),
        Operands::Texts(left, right) => {
            let (seen, wanted) = if swap { (right.units(), left.units()) } else { (left.units(), right.units()) };
            replace(program, seen, wanted, chance)
                .or_else(|| replace(program, wanted, seen, chance))
                .or_else(|| insert(program, wanted, chance))
        }
        Operands::Part { whole, part } => {
            let mut joined = whole.units().to_vec();
            let middle = chance.below(joined.len());
            let at = chance.of([0, middle, joined.len()]);
            joined.splice(at..at, part.units().iter().copied());
            replace(program, whole.units(), &joined, chance).or_else(|| insert(program, part.units(), chance))
        }
        Operands::Pattern { input, regex } => {
            patterns::sample(regex, chance).and_then(|sample| replace(program, input.units(), &utf16(&sample), chance))
        }
    };
    let Some((place, literal)) = patched else { return false };
    // Sometimes change every equal string too, because a key or a name must match its other uses.
    if let Arg::Literal(old) = program.statements[place.0].args[place.1].clone()
        && matches!(old, Literal::String(_))
        && chance.odds(PATCH_EQUAL_STRINGS_ODDS)
    {
        let twins: Vec<Place> =
            edit::literals(program).filter(|(_, other)| **other == old).map(|(place, _)| place).collect();
        twins.into_iter().for_each(|twin| edit::set_literal(program, twin, literal.clone()));
    }
    edit::set_literal(program, place, literal);
    true
}

fn integers(program: &Program, seen: i64, wanted: i64, chance: &mut Chance) -> Option<(Place, Literal)> {
    let first = chance.below(8);
    let exact = (0..4).find_map(|step| match (first + step) % 8 {
        0 | 1 | 4 => {
            let (place, literal) =
                chance.among(edit::literals(program).filter(|(_, literal)| integer_of(literal) == Some(seen)))?;
            Some((place, number(literal.bits()?.0, wanted)))
        }
        2 | 5 => character(program, seen, wanted, chance),
        3 | 7 => resize(program, seen, wanted, chance),
        _ => replace(program, &utf16(&seen.to_string()), &utf16(&wanted.to_string()), chance)
            .or_else(|| packed(program, seen, wanted, chance)),
    });
    if exact.is_some() && chance.odds(EXACT_PATCH_ODDS) {
        return exact;
    }
    // The operand may have been computed. Shift a number or a length by the difference, in case that is linear.
    let shift = wanted.wrapping_sub(seen).wrapping_mul(chance.of([1, 1, -1]));
    let can_shift = |literal: &Literal| integer_of(literal).is_some() || length(literal).is_some();
    let (place, literal) = chance.among(edit::literals(program).filter(|(_, literal)| can_shift(literal)))?;
    match integer_of(literal) {
        Some(value) => Some((place, number(literal.bits()?.0, value.wrapping_add(shift)))),
        None => Some((place, resized(literal, (length(literal)? as i64).checked_add(shift)?)?)),
    }
}

fn character(program: &Program, seen: i64, wanted: i64, chance: &mut Chance) -> Option<(Place, Literal)> {
    let (place, literal) = chance.among(edit::literals(program).filter(|(_, literal)| length(literal).is_some()))?;
    let mut text = units(literal)?;
    let mask = if matches!(literal, Literal::Bytes(_)) && (-128..256).contains(&wanted) { 0xff } else { 0xffff };
    let unit = ((-128..=0xffff).contains(&wanted)).then_some((wanted & mask) as u16)?;
    let folded = |unit: u16| u8::try_from(unit).map_or(unit, |byte| byte.to_ascii_lowercase().into());
    let seen_unit = (seen & mask) as u16;
    let found = chance.among((0..text.len()).filter(|&at| text[at] == seen_unit));
    match found.or_else(|| chance.among((0..text.len()).filter(|&at| folded(text[at]) == folded(seen_unit)))) {
        Some(at) if wanted == -1 && chance.odds(END_OF_INPUT_ODDS) => text.truncate(at),
        Some(at) if chance.odds(INSERT_CHARACTER_ODDS) => text.insert(at, unit),
        Some(at) => text[at] = unit,
        // The code saw the end of its input, which readers report as one of these values. So append the character.
        None if matches!(seen, -1 | 0 | 0xffff) => text.push(unit),
        None => return None,
    }
    Some((place, with_units(literal, text)))
}

/// Patches a number that was read from two or four bytes, in either byte order.
fn packed(program: &Program, seen: i64, wanted: i64, chance: &mut Chance) -> Option<(Place, Literal)> {
    let width = if (0..=0xffff).contains(&wanted) && chance.odds(TWO_BYTE_NUMBER_ODDS) { 2 } else { 4 };
    let big_endian = chance.odds(0.5);
    let bytes = |value: i64| -> Vec<u16> {
        let shifts = (0..width).map(|at| if big_endian { width - 1 - at } else { at });
        shifts.map(|shift| (value >> (8 * shift) & 0xff) as u16).collect()
    };
    replace(program, &bytes(seen), &bytes(wanted), chance).filter(|(_, literal)| matches!(literal, Literal::Bytes(_)))
}

fn resize(program: &Program, seen: i64, wanted: i64, chance: &mut Chance) -> Option<(Place, Literal)> {
    let fits = |literal: &Literal| length(literal).is_some_and(|length| length as i64 == seen);
    let (place, literal) = chance.among(edit::literals(program).filter(|(_, literal)| fits(literal)))?;
    Some((place, resized(literal, wanted)?))
}

fn resized(literal: &Literal, length: i64) -> Option<Literal> {
    let mut text = units(literal)?;
    let filler = text.last().copied().unwrap_or(u16::from(b'a'));
    text.resize(usize::try_from(length).ok().filter(|&length| length <= LONGEST_TEXT)?, filler);
    Some(with_units(literal, text))
}

fn reals(program: &Program, seen: f64, wanted: f64, chance: &mut Chance) -> Option<(Place, Literal)> {
    let wanted = wanted + chance.of([0.0, 0.0, 0.0, 1.0, -1.0, wanted / 2.0, -wanted / 2.0]);
    let exact = chance.among(edit::literals(program).filter(|(_, literal)| real_of(literal) == Some(seen)));
    let (place, literal) =
        exact.or_else(|| chance.among(edit::literals(program).filter(|(_, literal)| real_of(literal).is_some())))?;
    let value = real_of(literal)?;
    let moved = match chance.below(3) {
        _ if value == seen => wanted,
        0 => value + (wanted - seen),
        1 => value - (wanted - seen),
        _ => value * (wanted / seen),
    };
    Some((place, real(literal.bits()?.0, moved)))
}

fn replace(program: &Program, seen: &[u16], wanted: &[u16], chance: &mut Chance) -> Option<(Place, Literal)> {
    let alike = |a: &u16, b: &u16| a == b || (a ^ b == 0x20 && (0x61..=0x7a).contains(&(a | b)));
    let holds = |text: &[u16], at: usize| {
        text[at..].len() >= seen.len() && text[at..].iter().zip(seen).all(|(a, b)| alike(a, b))
    };
    let mut found = Vec::new();
    for (place, literal) in edit::literals(program) {
        let Some(text) = units(literal).filter(|text| !seen.is_empty() || text.is_empty()) else { continue };
        found.extend(chance.among((0..=text.len()).filter(|&at| holds(&text, at))).map(|at| (place, literal, at)));
    }
    let &(place, literal, at) = chance.pick(&found)?;
    let mut text = units(literal)?;
    text.splice(at..at + seen.len(), wanted.iter().copied());
    Some((place, with_units(literal, text)))
}

fn insert(program: &Program, wanted: &[u16], chance: &mut Chance) -> Option<(Place, Literal)> {
    let (place, literal) = chance.among(edit::literals(program).filter(|(_, literal)| length(literal).is_some()))?;
    let mut text = if chance.odds(REPLACE_WHOLE_TEXT_ODDS) { Vec::new() } else { units(literal)? };
    let at = chance.below(text.len() + 1);
    text.splice(at..at, wanted.iter().copied());
    Some((place, with_units(literal, text)))
}
