//! Edits of a program that keep its variables right as statements move. A `u128` is a set of statements, one bit each.

use mockless_model::{Arg, Literal, OpKind, Program, Statement};

use crate::tuning::*;

/// Inserts statements at `position`: `write` appends them to the program's head, and the tail is then put back.
pub(crate) fn insert<R>(program: &mut Program, position: usize, write: impl FnOnce(&mut Program) -> R) -> R {
    let tail = program.statements.split_off(position);
    let result = write(program);
    let shift = program.len() - position;
    for statement in tail {
        program.statements.push(renumbered(statement, |var| if var < position { var } else { var + shift }));
    }
    result
}

/// A program of only these statements. The set must include every statement whose variable they use.
pub(crate) fn keep(program: &Program, kept: u128) -> Program {
    let statements = program.statements.iter().enumerate().filter(|(position, _)| has(kept, *position));
    Program {
        statements: statements.map(|(_, statement)| renumbered(statement.clone(), |var| rank(kept, var))).collect(),
    }
}

/// The program without these statements and all that use them.
pub(crate) fn remove(program: &Program, gone: u128) -> Program {
    keep(program, !with_users(program, gone))
}

/// These statements and all that use them, directly or not.
pub(crate) fn with_users(program: &Program, mut used: u128) -> u128 {
    for (position, statement) in program.statements.iter().enumerate() {
        used |= u128::from(statement.vars().any(|var| has(used, var))) << position;
    }
    used
}

pub(crate) fn prefix(program: &Program, count: usize) -> Program {
    keep(program, first(count))
}

/// These statements and all that they use.
pub(crate) fn with_inputs(program: &Program, mut needed: u128) -> u128 {
    for (position, statement) in program.statements.iter().enumerate().rev() {
        if has(needed, position) {
            needed = statement.vars().fold(needed, |needed, var| needed | 1 << var);
        }
    }
    needed
}

/// The statements that make a variable, with the calls before `end` that may have set up its state.
pub(crate) fn recipe(program: &Program, var: usize, end: usize) -> u128 {
    let mut needed = with_inputs(program, 1 << var);
    for position in (0..end).rev() {
        let statement = &program.statements[position];
        let sets_up = |receiver: usize| receiver == var || (position < var && has(needed, receiver));
        if statement.receiver().is_some_and(sets_up) && !crate::rows::is_database_call(&statement.op) {
            needed = with_inputs(program, needed | 1 << position);
        }
    }
    needed
}

pub(crate) fn replace_uses(program: &mut Program, var: usize, with: &Arg) {
    for arg in program.statements.iter_mut().flat_map(|statement| &mut statement.args) {
        if *arg == Arg::Var(var) {
            *arg = with.clone();
        }
    }
}

/// Makes the statements after `successor` use it in the place of `var`.
pub(crate) fn replace_later_uses(program: &mut Program, var: usize, successor: usize) {
    for arg in program.statements[successor + 1..].iter_mut().flat_map(|statement| &mut statement.args) {
        if *arg == Arg::Var(var) {
            *arg = Arg::Var(successor);
        }
    }
}

/// Each literal, with the position of its statement and its index among the arguments.
pub(crate) fn literals(program: &Program) -> impl Iterator<Item = ((usize, usize), &Literal)> {
    program.statements.iter().enumerate().flat_map(|(position, statement)| {
        statement.args.iter().enumerate().filter_map(move |(arg_index, arg)| match arg {
            Arg::Literal(literal) => Some(((position, arg_index), literal)),
            Arg::Var(_) => None,
        })
    })
}

pub(crate) fn set_literal(program: &mut Program, (position, arg_index): (usize, usize), literal: Literal) {
    program.statements[position].args[arg_index] = Arg::Literal(literal);
}

/// Estimates how many characters the program takes up as a test. The search prefers programs of a smaller size.
pub(crate) fn size(program: &Program) -> u32 {
    let text: usize =
        literals(program).map(|(_, literal)| LITERAL_SIZE + crate::values::length(literal).unwrap_or(0)).sum();
    // An object that a test has only once is made in the fixture, and so takes up next to nothing.
    let singles = program.statements.iter().filter(|statement| statement.op.is_single()).count();
    let helpers = program.statements.iter().filter(|statement| matches!(statement.op.kind, OpKind::Block(_))).count();
    ((program.len() - singles) * STATEMENT_SIZE + (helpers - singles) * HELPER_EXTRA_SIZE + singles + text) as u32
}

/// The program on one line, for the log: `v0 = <init>(); v1 = add(v0, Int(5))`.
pub(crate) fn brief(program: &Program) -> String {
    let line = |(var, statement): (usize, &Statement)| {
        let name = match &statement.op.kind {
            OpKind::Block(block) => block.name.clone(),
            kind => statement.op.member().map_or_else(|| format!("{kind:?}"), |member| member.name.to_string()),
        };
        let args = statement.args.iter().map(|arg| match arg {
            Arg::Var(var) => format!("v{var}"),
            Arg::Literal(literal) => format!("{literal:?}"),
        });
        format!("v{var} = {name}({})", args.collect::<Vec<_>>().join(", "))
    };
    program.statements.iter().enumerate().map(line).collect::<Vec<_>>().join("; ")
}

pub(crate) fn mask(positions: impl IntoIterator<Item = usize>) -> u128 {
    positions.into_iter().fold(0, |mask, position| mask | 1 << position)
}

pub(crate) fn has(mask: u128, position: usize) -> bool {
    mask >> position & 1 == 1
}

/// The position that a statement will have once [`keep`] has dropped all but `kept`.
pub(crate) fn rank(kept: u128, position: usize) -> usize {
    (kept & first(position)).count_ones() as usize
}

pub(crate) fn first(count: usize) -> u128 {
    1u128.checked_shl(count as u32).unwrap_or(0).wrapping_sub(1)
}

fn renumbered(mut statement: Statement, new: impl Fn(usize) -> usize) -> Statement {
    for arg in &mut statement.args {
        if let Arg::Var(var) = arg {
            *var = new(*var);
        }
    }
    statement
}

#[cfg(test)]
mod tests;
