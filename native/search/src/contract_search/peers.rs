//! Makes objects to compare with a given one: a near copy, or one of a related class built from the same values.

use mockless_model::{Arg, Literal, Primitive, Program};

use crate::compose::{Composer, shape_of};
use crate::tuning::*;
use crate::{edit, values};

impl Composer<'_> {
    /// Copies the program that makes `var` with one difference: a changed literal, two swapped ones, or another call.
    pub(super) fn near_copy(&mut self, recipe: &Program, var: usize) -> Program {
        let mut program = recipe.clone();
        let chosen = self.chance.among(edit::literals(recipe));
        match chosen {
            Some((place, literal)) if self.chance.odds(CHANGE_LITERAL_OF_COPY_ODDS) => {
                let alike =
                    edit::literals(recipe).filter(|(_, it)| *it != literal && shape_of(it) == shape_of(literal));
                match self.chance.among(alike) {
                    Some((other_place, other)) if self.chance.odds(SWAP_LITERALS_OF_COPY_ODDS) => {
                        edit::set_literal(&mut program, place, other.clone());
                        edit::set_literal(&mut program, other_place, literal.clone());
                    }
                    _ => edit::set_literal(&mut program, place, self.near(literal)),
                }
            }
            _ => drop(self.act_on(&mut program, var, 2)),
        }
        program
    }

    /// A value that careless code may treat as equal, such as the same text in upper case.
    pub(super) fn near(&mut self, literal: &Literal) -> Literal {
        match (literal, self.chance.below(6)) {
            (Literal::String(own), 0) => Literal::string(&own.to_string().to_uppercase()),
            (Literal::String(own), 1) => Literal::string(&own.to_string().to_lowercase()),
            (Literal::String(own), 2) => Literal::string(&format!("{own} ")),
            (Literal::Double(own), 0) => Literal::Double(-own),
            (Literal::Float(own), 0) => Literal::Float(-own),
            (Literal::Null | Literal::Class(_), _) => literal.clone(),
            (_, way) => match (literal.bits(), way) {
                (Some((kind @ (Primitive::Int | Primitive::Long), own)), 0 | 1) => {
                    values::number(kind, own.wrapping_add(self.chance.of([1, -1])))
                }
                // Pick a value whose difference from this one overflows, which breaks a `compareTo` that subtracts.
                (Some((Primitive::Int, own)), 2) => {
                    Literal::Int(self.chance.of([i32::MIN, i32::MAX, (own as i32).wrapping_add(i32::MIN)]))
                }
                (Some((Primitive::Long, own)), 2) => {
                    Literal::Long(self.chance.of([i64::MIN, i64::MAX, own.wrapping_add(1 << 31)]))
                }
                _ => self.dictionary.vary(&mut self.chance, literal),
            },
        }
    }

    /// Replaces the program's literals with those of `model`, in their order, wherever their types agree.
    pub(super) fn borrow_values(&self, program: &mut Program, model: &Program) {
        let mut values: Vec<&Literal> = edit::literals(model).map(|(_, literal)| literal).collect();
        for arg in program.statements.iter_mut().flat_map(|statement| &mut statement.args) {
            if let Arg::Literal(own) = arg
                && !matches!(own, Literal::Class(_))
                && let Some(at) = values.iter().position(|value| shape_of(value) == shape_of(own))
            {
                *own = values.remove(at).clone();
            }
        }
    }
}
