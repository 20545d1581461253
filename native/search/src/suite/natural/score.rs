//! Ranks programs that do the same job. Beyond strangeness, it asks whether each value suits its parameter and differs
//! from the others.

use mockless_model::{Arg, Literal, Primitive, Program};

use crate::catalog::Shape;
use crate::compose::{Composer, shape_of};
use crate::suited::Place;
use crate::tuning::*;
use crate::{edit, values};

impl Composer<'_> {
    /// The lower, the more natural.
    pub(in crate::suite) fn score(&self, program: &Program) -> u32 {
        let oddities = self.flaws(program).total + self.catalog.unreality(program);
        let lengths = edit::literals(program).filter_map(|(_, literal)| values::length(literal));
        let free: usize = lengths.map(|length| length.min(LONGEST_USUAL_TEXT)).sum();
        let mut score = SCORE_PER_FLAW * oddities + (edit::size(program) - free as u32) / SIZE_PER_SCORE;
        score += GAP_SCORE * self.gaps(program).len() as u32;
        let strays = edit::literals(program).filter(|(place, _)| is_stray_boolean(program, *place));
        score += UNLIKE_FORMAT_SCORE * strays.count() as u32;
        for (position, statement) in program.statements.iter().enumerate() {
            let last = (position, statement.args.len().saturating_sub(1));
            score += SAME_OBJECT_SCORE * u32::from(self.is_stored_again(program, last));
            let vars: Vec<usize> = statement.vars().collect();
            score += SAME_OBJECT_SCORE * u32::from((1..vars.len()).any(|at| vars[..at].contains(&vars[at])));
        }
        // For each value, its misfit at the place that it suits best. It cannot suit all, if it must be equal in all.
        let mut misfits: Vec<(&Literal, u32)> = Vec::new();
        for (place, literal) in edit::literals(program).filter(|(_, literal)| is_value(literal)) {
            let misfit = self.misfit(program, place, literal);
            match misfits.iter_mut().find(|(other, _)| *other == literal) {
                Some((_, least)) => {
                    *least = misfit.min(*least);
                    score += EQUAL_VALUE_SCORE;
                }
                None => misfits.push((literal, misfit)),
            }
        }
        score + misfits.iter().map(|(_, misfit)| misfit).sum::<u32>()
    }

    /// 0 for the most usual value, so that tests agree on their set-up. A text that does not suit its parameter is the
    /// better the more it resembles one that does.
    pub(super) fn misfit(&self, program: &Program, place: Place, literal: &Literal) -> u32 {
        let Some(shape) = shape_of(literal) else { return 0 };
        let is_usual =
            matches!(shape, Shape::String | Shape::Number(Primitive::Int | Primitive::Long | Primitive::Double));
        let takes_anything = program.statements[place.0].op.param(place.1).is_class("java/lang/Object");
        if takes_anything && !is_usual {
            return UNLIKE_FORMAT_SCORE;
        }
        let suited = self.suited(self.slot(program, place), shape);
        let extra = if takes_anything && shape != Shape::String { NUMBER_FOR_OBJECT_SCORE } else { 0 };
        // Code that takes any object may cut a fraction off, which a reader would not expect.
        let is_fraction = matches!(literal, Literal::Double(value) if value.fract() != 0.0);
        let extra = extra + if takes_anything && is_fraction { FRACTION_FOR_OBJECT_SCORE } else { 0 };
        if let Some(rank) = suited.values.iter().position(|value| value == literal) {
            return LEAST_USUAL_SCORE.min(rank as u32) + extra + if suited.is_vague { VAGUE_NAME_SCORE } else { 0 };
        }
        if suited.values.is_empty() {
            return 0;
        }
        let Some(text) = values::units(literal) else {
            // Of two numbers that do not suit, the smaller reads better: -1 is the negative number that people write.
            let size = values::integer_of(literal).map_or(0, |value| value.unsigned_abs().checked_ilog2().unwrap_or(0));
            return UNSUITED_SCORE + extra + size.min(LEAST_USUAL_SCORE);
        };
        let hosts = suited.values.iter().filter_map(values::units);
        let likeness = hosts.map(|host| likeness(&text, &host)).fold(0.0, f32::max);
        let most = if suited.is_format { UNLIKE_FORMAT_SCORE } else { UNLIKE_TEXT_SCORE };
        UNSUITED_SCORE + text.len() as u32 + ((1.0 - likeness) * most as f32) as u32
    }
}

/// Whether the literal is a number, a character or a text, for which there is a choice of better and worse.
pub(super) fn is_value(literal: &Literal) -> bool {
    !matches!(literal, Literal::Null | Literal::Boolean(_) | Literal::Class(_))
}

/// Whether a boolean is passed to an `Object` parameter outside the JDK, such as an id.
pub(super) fn is_stray_boolean(program: &Program, (position, arg_index): Place) -> bool {
    let statement = &program.statements[position];
    matches!(statement.args[arg_index], Arg::Literal(Literal::Boolean(_)))
        && statement.op.param(arg_index).is_class("java/lang/Object")
        && statement.op.member().is_some_and(|member| !member.owner.package().starts_with("java/"))
}

/// From 0 to 1: how much of the longer text is a start or an end that the two share.
fn likeness(one: &[u16], other: &[u16]) -> f32 {
    let start = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let end = one[start..].iter().rev().zip(other[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    (start + end) as f32 / one.len().max(other.len()).max(1) as f32
}
