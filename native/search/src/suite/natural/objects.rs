//! Copies of a program with a value for a null, elements in an empty collection, or a more fitting object.

use mockless_model::{Arg, Literal, OpKind, Primitive, Program, Statement};

use super::hollow::is_filler;
use super::score::is_stray_boolean;
use crate::catalog::{OpId, Shape};
use crate::compose::{Composer, Need};
use crate::edit;
use crate::strangeness::is_left_empty;
use crate::suited::Place;
use crate::tuning::*;

impl Composer<'_> {
    pub(super) fn with_better_objects(&mut self, program: &Program, position: usize) -> Vec<Program> {
        let statement = &program.statements[position];
        let mut found = if statement.op.takes_any_number() && is_left_empty(statement) {
            self.with_elements(program, position)
        } else if self.is_empty_constant(statement)
            || is_left_empty(statement)
            || self.is_blank_input(program, position)
        {
            self.made_anew(program, position)
        } else {
            Vec::new()
        };
        for (arg_index, arg) in statement.args.iter().enumerate().skip(statement.op.has_receiver().into()) {
            let place = (position, arg_index);
            let is_twin = statement.args[..arg_index].contains(arg);
            let is_misfit = |composer: &Self, var| {
                composer.catalog.misfit((OpId::of(&statement.op), arg_index), composer.catalog.type_of(program, var))
                    > 0
            };
            match arg {
                Arg::Literal(literal) if *literal == Literal::Null || is_stray_boolean(program, place) => {
                    for value in self.literals_for(program, place) {
                        let mut other = program.clone();
                        edit::set_literal(&mut other, place, value);
                        found.push(other);
                    }
                }
                Arg::Var(var) if self.is_stored_again(program, place) => {
                    found.push(with_second_object(program, place, *var));
                }
                Arg::Var(var) if is_twin || is_misfit(self, *var) => {
                    found.extend(self.with_literal_for_object(program, place, *var));
                    found.extend(is_twin.then(|| with_second_object(program, place, *var)));
                }
                _ => {}
            }
        }
        found.retain(|other| other.len() <= LONGEST_PROGRAM);
        found
    }

    /// Whether the argument is an object that the call puts into its receiver, which holds it in another place already.
    /// A mix-up of the two places would go unseen.
    pub(super) fn is_stored_again(&self, program: &Program, (position, arg_index): Place) -> bool {
        let call = &program.statements[position];
        let (Some(receiver), Some(Arg::Var(var))) = (call.receiver(), call.args.get(arg_index)) else { return false };
        let stores = |call: &Statement| call.op.member().is_some_and(|it| is_filler(&it.name));
        let has_stored = |at: usize| {
            let earlier = &program.statements[at];
            (at == receiver || (earlier.receiver() == Some(receiver) && stores(earlier)))
                && earlier != call
                && earlier.args.last() == call.args.last()
        };
        arg_index + 1 == call.args.len()
            && *var != receiver
            && matches!(program.statements[*var].op.kind, OpKind::Construct(_) | OpKind::ListOf | OpKind::SetOf)
            && stores(call)
            && (0..position).any(has_stored)
    }

    /// Copies in which the object is made in some other way, with values that suit.
    pub(super) fn made_anew(&mut self, program: &Program, var: usize) -> Vec<Program> {
        let recipes = self.other_recipes(program, var);
        recipes.iter().filter_map(|(recipe, made)| self.catalog.with_recipe(program, var, recipe, *made)).collect()
    }

    /// Like `made_anew`, for this object and each that is made by the same statement, since they may have to be equal.
    pub(super) fn twins_made_anew(&mut self, program: &Program, var: usize) -> Vec<Program> {
        let bare = &program.statements[var];
        let count = program.statements.iter().filter(|it| *it == bare).count();
        let mut recipes = if count > 1 { self.other_recipes(program, var) } else { Vec::new() };
        recipes.retain(|(recipe, _)| !recipe.statements.contains(bare));
        let for_each_twin = |(recipe, made): &(Program, usize)| {
            (0..count).try_fold(program.clone(), |other, _| {
                let twin = other.statements.iter().position(|it| it == bare)?;
                self.catalog.with_recipe(&other, twin, recipe, *made)
            })
        };
        recipes.iter().filter_map(for_each_twin).collect()
    }

    /// Programs that make an object of the variable's type, each with the variable that holds it.
    fn other_recipes(&mut self, program: &Program, var: usize) -> Vec<(Program, usize)> {
        let need = Need { ty: self.catalog.type_of(program, var), taker: None, depth: DEEP_ARGUMENT };
        let mut found = Vec::new();
        for _ in 0..2 * OBJECT_DRAWS {
            let mut recipe = Program::default();
            let Some(Arg::Var(made)) = self.make(&mut recipe, need) else { continue };
            let suited = self.with_suited_values(&recipe).swap_remove(0);
            found.extend([(suited, made), (recipe, made)]);
        }
        found
    }

    /// A few literals that suit the parameter. There are none if it takes no text or number.
    pub(super) fn literals_for(&mut self, program: &Program, place: Place) -> Vec<Literal> {
        let wanted = self.catalog.param_at(program, place);
        let string = self.catalog.type_id(&mockless_model::Type::string());
        let shapes = match self.catalog.shape(wanted) {
            Some(Shape::Number(Primitive::Boolean)) => return vec![Literal::Boolean(true), Literal::Boolean(false)],
            Some(shape) => vec![shape],
            None if self.catalog.ty(wanted).is_class("java/lang/Object") => {
                vec![Shape::String, Shape::Number(Primitive::Int)]
            }
            None if self.catalog.fits(string, wanted) => vec![Shape::String],
            None => Vec::new(),
        };
        let slot = self.slot(program, place);
        let mut found = Vec::new();
        for shape in shapes {
            found.extend(self.suited(slot, shape).values.iter().take(FEWEST_SUITED_TEXTS).cloned());
        }
        found
    }

    /// Copies with a literal for the variable: wherever it is passed as the same type, or at this place alone.
    fn with_literal_for_object(&mut self, program: &Program, place: Place, var: usize) -> Vec<Program> {
        let wanted = self.catalog.param_at(program, place);
        let mut alike = Vec::new();
        for (position, statement) in program.statements.iter().enumerate() {
            let args = statement.op.has_receiver().into()..statement.args.len();
            let uses = args.filter(|&arg_index| statement.args[arg_index] == Arg::Var(var));
            alike.extend(uses.map(|it| (position, it)).filter(|&it| self.catalog.param_at(program, it) == wanted));
        }
        let mut found = Vec::new();
        for value in self.literals_for(program, place) {
            for places in [&alike[..], &[place]] {
                let mut other = program.clone();
                places.iter().for_each(|&place| edit::set_literal(&mut other, place, value.clone()));
                found.push(without_unused(other, var));
            }
        }
        found
    }

    /// Copies in which the empty array or list has two literals, or one element of any kind.
    fn with_elements(&mut self, program: &Program, var: usize) -> Vec<Program> {
        let with = |elements: &[Literal]| {
            let mut other = program.clone();
            other.statements[var].args = elements.iter().cloned().map(Arg::Literal).collect();
            other
        };
        let literals = self.literals_for(&with(&[Literal::Null]), (var, 0));
        if literals.len() > 1 {
            return vec![with(&literals[..2]), with(&literals[..1])];
        }
        let op = OpId::of(&program.statements[var].op);
        let need = Need { ty: self.catalog.op(op).params[0], taker: Some((op, 0)), depth: DEEP_ARGUMENT };
        let mut found = Vec::new();
        for _ in 0..OBJECT_DRAWS {
            let mut other = program.clone();
            let element = edit::insert(&mut other, var, |head| self.argument(head, need, &[]));
            let moved = var + other.len() - program.len();
            other.statements[moved].args.push(element);
            found.extend([self.with_suited_values(&other).swap_remove(0), other]);
        }
        found
    }
}

/// A copy that makes the object once more for this place. The two can then be given different values.
fn with_second_object(program: &Program, (position, arg_index): Place, var: usize) -> Program {
    let needed = edit::recipe(program, var, position);
    let recipe = edit::keep(program, needed);
    let mut other = program.clone();
    let second = edit::insert(&mut other, position, |head| head.append(&recipe) + edit::rank(needed, var));
    other.statements[position + recipe.len()].args[arg_index] = Arg::Var(second);
    other
}

/// The program without the variable and what made it, as far as nothing else uses them.
fn without_unused(mut program: Program, var: usize) -> Program {
    let inputs = edit::with_inputs(&program, 1 << var);
    for old in (0..=var).rev().filter(|&old| edit::has(inputs, old)) {
        if !program.is_used(old) {
            program = edit::remove(&program, 1 << old);
        }
    }
    program
}
