//! How far a program is from what the project's own code would do. Its literals are judged elsewhere.

use mockless_model::{Arg, BlockKind, Literal, OpKind, Program, Type};

use super::{Catalog, OpEntry, OpId, TypeId};
use crate::executor::Run;
use crate::tuning::*;
use crate::{edit, singles};

/// A parameter of such a type takes nearly anything, so only the code can tell what it expects.
const BROAD_TYPES: [&str; 4] =
    ["java/lang/Object", "java/lang/Comparable", "java/lang/Cloneable", "java/io/Serializable"];

impl Catalog<'_> {
    /// 0 for what the project's own code would do, about 10 for what a reviewer would question, and 40 or more for the
    /// absurd. The program must not yet have the getter calls that are appended for assertions.
    pub fn unreality(&self, program: &Program) -> u32 {
        let focus = self.last_target_call(program);
        let used = edit::mask(program.statements.iter().flat_map(|statement| statement.vars()));
        let (mut access, mut sum) = (0, 0);
        for position in 0..program.len() {
            let entry = self.entry_at(program, position);
            if entry.op.is_single() {
                continue;
            }
            let is_used = edit::has(used, position);
            access = access.max(entry.costs.access);
            if is_used && position != focus {
                sum += entry.costs.as_maker;
            }
            if position < focus && is_setup(entry, is_used) {
                sum += entry.costs.as_setup;
            }
            sum += self.cost_of_arguments(program, position, position == focus);
        }
        if !program.is_empty() && self.entry_at(program, focus).reach.methods.is_empty() {
            let call = OpId::of(&program.statements[focus].op);
            let rank = self.indirect_entries.iter().take(CALLER_COSTS.len()).position(|entry| *entry == call);
            sum += CALLER_COSTS[rank.unwrap_or(CALLER_COSTS.len() - 1)];
            if self.op(call).is_roundabout {
                access = access.max(ROUNDABOUT_CALL_COST);
            }
        }
        access + sum + DEEP_NESTING_COST * nesting(program).saturating_sub(DEEPEST_PLAIN_NESTING)
    }

    /// Whether the program does something that no test may, such as to set up its object with a protected method.
    pub fn is_absurd(&self, program: &Program) -> bool {
        (0..program.len()).any(|position| self.entry_at(program, position).costs.access >= ABSURD)
            || singles::repeat(program).is_some()
            || self.has_forbidden_step(program, edit::first(self.last_target_call(program)))
    }

    /// Whether one of these statements may not be part of a test's set-up.
    pub fn has_forbidden_step(&self, program: &Program, statements: u128) -> bool {
        (0..program.len()).filter(|&position| edit::has(statements, position)).any(|position| {
            let entry = self.entry_at(program, position);
            entry.costs.as_setup >= ABSURD && is_setup(entry, program.is_used(position))
        })
    }

    /// Whether the program passes on a null that one of its calls gave. A reader would take that for an object.
    pub fn passes_hidden_null(&self, program: &Program, run: &Run) -> bool {
        let is_null =
            |var: usize| var < run.at.min(64) && program.type_of(var).is_reference() && run.present >> var & 1 == 0;
        program
            .statements
            .iter()
            .take(run.at + 1)
            .any(|statement| statement.vars().skip(usize::from(statement.op.has_receiver())).any(is_null))
    }

    /// The size of the program with its unreality counted in, for choosing between two that do the same.
    pub fn clumsiness(&self, program: &Program) -> u32 {
        edit::size(program) + SIZE_OF_UNREALITY * self.unreality(program)
    }

    /// A factor for the odds of calling the operation. It is 0 while the search holds out for more real use.
    pub fn realism(&self, op: OpId) -> f32 {
        let cost = self.op(op).costs.access;
        if cost > self.tolerance { 0.0 } else { odds_at(cost) }
    }

    /// A factor for the odds of making an object with the operation. A way that is held back keeps a little, since it
    /// may be the only one that works.
    pub fn realism_as_maker(&self, op: OpId) -> f32 {
        let costs = self.op(op).costs;
        let cost = costs.of_making();
        if costs.access >= LAST_RESORT && costs.access > self.tolerance {
            0.0
        } else if cost > self.tolerance {
            HELD_BACK_MAKER_FACTOR
        } else {
            odds_at(cost)
        }
    }

    /// The cost of passing an object of type `given` to a parameter that takes nearly anything, such as `Object`.
    pub fn misfit(&self, (op, arg_index): (OpId, usize), given: TypeId) -> u32 {
        let entry = self.op(op);
        let is_receiver = arg_index == 0 && entry.op.has_receiver();
        if self.takes_bean((op, arg_index)) {
            return if self.is_bean(self.ty(given)) { 0 } else { NO_BEAN_COST };
        }
        let is_broad = BROAD_TYPES.iter().any(|name| entry.op.param(arg_index).is_class(name));
        if !is_broad || is_receiver || self.shape(given).is_some() || compares(entry) {
            return 0;
        }
        if matches!(entry.op.kind, OpKind::Cast | OpKind::Value) {
            return 0;
        }
        let ty = self.ty(given);
        let is_expected = |cast: &Type| self.index.is_assignable(&ty.erased(), &cast.erased());
        let mut own_casts = entry.casts.iter().map(|cast| self.ty(*cast));
        // A collection of the JDK passes its elements on, so it may hold what the target looks for anywhere.
        let is_passed_on = entry.reach.methods.is_empty() && self.expected.iter().any(is_expected);
        if is_passed_on || own_casts.any(is_expected) {
            0
        } else if self.is_of_jdk(ty) {
            UNEXPECTED_JDK_OBJECT_COST
        } else {
            UNEXPECTED_OBJECT_COST
        }
    }

    /// Whether `given` is an internal class behind a public type, which users only get from the library itself.
    pub(super) fn is_hidden_implementation(&self, given: TypeId, wanted: TypeId) -> bool {
        self.types[given.0].is_internal
            && !self.types[wanted.0].is_internal
            && self.ty(given).class_name().is_some_and(|class| !self.subject.family.contains(class))
    }

    pub fn last_target_call(&self, program: &Program) -> usize {
        let calls_target = |position: &usize| self.entry_at(program, *position).reaches_target();
        (0..program.len()).rev().find(calls_target).unwrap_or(program.len().saturating_sub(1))
    }

    fn cost_of_arguments(&self, program: &Program, position: usize, is_focus: bool) -> u32 {
        let (statement, entry) = (&program.statements[position], self.entry_at(program, position));
        let mut cost = 0;
        for (arg_index, arg) in statement.args.iter().enumerate() {
            let taker = (OpId::of(&entry.op), arg_index);
            cost += match arg {
                Arg::Literal(Literal::Null) => {
                    self.cost_of_null(self.param_at(program, (position, arg_index)), is_focus)
                }
                Arg::Literal(_) if self.takes_bean(taker) => NO_BEAN_COST,
                Arg::Literal(_) => 0,
                Arg::Var(var) => {
                    let maker = self.entry_at(program, *var);
                    let is_sample = matches!(&maker.op.kind, OpKind::Block(block) if block.kind == BlockKind::Sample);
                    let is_object =
                        self.shape(maker.returns).is_none() && !matches!(maker.op.kind, OpKind::GetStatic(_));
                    let is_repeated = is_object && !compares(entry) && statement.args[..arg_index].contains(arg);
                    let misfit =
                        if is_sample && !self.takes_bean(taker) { 0 } else { self.misfit(taker, maker.returns) };
                    let is_hidden =
                        self.is_hidden_implementation(maker.returns, self.param_at(program, (position, arg_index)));
                    let is_receiver = arg_index == 0 && statement.op.has_receiver();
                    misfit.max(HIDDEN_IMPLEMENTATION_COST * u32::from(is_hidden))
                        + maker.costs.as_argument * u32::from(!is_receiver || is_focus)
                        + REPEATED_OBJECT_COST * u32::from(is_repeated)
                }
            };
        }
        cost
    }

    /// A null for the call under test may be what the test is about. In its set-up, a null is a missing collaborator.
    fn cost_of_null(&self, wanted: TypeId, is_focus: bool) -> u32 {
        let has_no_maker = self.types[wanted.0].producers.as_ref().is_some_and(|producers| producers.is_empty());
        if self.shape(wanted).is_some() || has_no_maker {
            NULL_VALUE_COST
        } else if is_focus {
            NULL_ARGUMENT_COST
        } else {
            NULL_COLLABORATOR_COST
        }
    }
}

fn odds_at(cost: u32) -> f32 {
    1.0 / (1.0 + cost as f32 / COST_THAT_HALVES_ODDS)
}

/// Whether the call is there to change its receiver: its result is not used, or is the receiver again.
fn is_setup(entry: &OpEntry, is_used: bool) -> bool {
    !is_used || entry.params.first() == Some(&entry.returns)
}

/// Whether any object, and the receiver too, is a fair argument.
fn compares(entry: &OpEntry) -> bool {
    entry.op.member().is_some_and(|member| matches!(&*member.name, "equals" | "compareTo" | "compare"))
}

/// How deep the calls that make arguments are nested. A chain of calls on one object adds nothing, nor does a constant.
fn nesting(program: &Program) -> u32 {
    let mut depths: Vec<u32> = Vec::with_capacity(program.len());
    for statement in &program.statements {
        let receiver = statement.receiver();
        let inner = statement.vars().map(|var| depths[var] + u32::from(Some(var) != receiver)).max();
        let depth = inner.unwrap_or(u32::from(!matches!(statement.op.kind, OpKind::GetStatic(_))));
        depths.push(if statement.op.is_single() || crate::rows::stores_row(&statement.op) { 0 } else { depth });
    }
    depths.into_iter().max().unwrap_or(0)
}
