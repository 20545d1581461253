//! Appends the statements that show what a program did: getters, getters of getters, contents, what was written.

use mockless_model::{Arg, Literal, Op, OpKind, Program, Type};

use crate::catalog::{Catalog, OpId};
use crate::edit;
use crate::executor::{MOST_STATEMENTS, Observed};

const MOST_OBSERVERS: usize = 64;
const MOST_ON_THE_SUBJECT: usize = 32;
const MOST_ON_ANOTHER: usize = 6;
const START_OF_ARRAY: i32 = 12;

impl Catalog<'_> {
    /// The statement that a test is about: the last that calls the target.
    pub fn focus(&self, program: &Program, end: usize) -> usize {
        let calls_target = |position: &usize| self.entry_at(program, *position).reaches_target();
        (0..end).rev().find(calls_target).unwrap_or(end - 1)
    }

    pub fn observed(&mut self, base: &Program) -> Observed {
        // What the focus writes into a buffer can be seen only through a variable.
        let focus = self.focus(base, base.len());
        let mut program = self.with_buffers_named(base, |position| position == focus);
        let first_observer = program.len();
        let focus = self.focus(&program, first_observer);
        let limit = MOST_STATEMENTS.min(first_observer + MOST_OBSERVERS);
        if is_hash(&program.statements[first_observer - 1].op) && 2 * first_observer <= limit {
            // A hash code often differs from run to run, but never between two objects that were built alike.
            let twin = program.clone();
            edit::append(&mut program, &twin);
        }
        let near = [first_observer - 1, focus].into_iter().chain(program.statements[focus].vars());
        let mut subjects: Vec<(usize, bool)> = Vec::new();
        for (var, is_near) in near.map(|var| (var, true)).chain((0..first_observer).rev().map(|var| (var, false))) {
            let is_constant =
                matches!(program.statements[var].op.kind, OpKind::GetStatic(_) | OpKind::Lambda { .. }) && !is_near;
            if !is_constant && subjects.iter().all(|(known, _)| *known != var) {
                subjects.push((var, is_near));
            }
        }
        let mut deeper = Vec::new();
        for &(var, is_near) in &subjects {
            let calls = self.calls(self.type_of(&program, var));
            let is_ours = program.type_of(var).class_name().is_some_and(|class| self.subject.family.contains(class));
            let most = if is_near && (is_ours || var == focus) { MOST_ON_THE_SUBJECT } else { MOST_ON_ANOTHER };
            let start = program.len();
            if matches!(program.type_of(var), Type::Array(_)) || program.type_of(var).is_class("java/util/List") {
                let ty = program.type_of(var).clone();
                let again = self.plain_op(OpKind::Value, vec![ty.clone()], ty);
                let may_have_changed = program.is_used(var);
                self.observe(&mut program, may_have_changed.then_some(again).as_slice(), var, limit);
            }
            // Leave room for the other objects, among which is the writer that a generator wrote to.
            let room = if is_near { limit - subjects.len().min(8) } else { limit };
            self.observe(&mut program, &calls.observers[..most.min(calls.observers.len())], var, room);
            self.observe(&mut program, calls.flush.as_slice(), var, limit);
            deeper.extend((start..program.len()).filter(|_| is_near));
        }
        for var in deeper {
            let calls = self.calls(self.type_of(&program, var));
            if program.statements[var].op.kind != OpKind::Value {
                self.observe(&mut program, &calls.observers[..calls.observers.len().min(3)], var, limit);
                self.observe_start(&mut program, var, limit);
            }
        }
        Observed { program, first_observer }
    }

    /// An array of numbers that an object holds may be a work area, too long to be compared as a whole.
    fn observe_start(&mut self, program: &mut Program, var: usize, limit: usize) {
        let is_field = matches!(program.statements[var].op.kind, OpKind::GetField(_));
        if let Some(op) = self.copy_of(program.type_of(var)).filter(|_| is_field && program.len() < limit) {
            program.push(&self.op(op).op, vec![Arg::Var(var), Arg::Literal(Literal::Int(START_OF_ARRAY))]);
        }
    }

    fn observe(&self, program: &mut Program, observers: &[OpId], var: usize, limit: usize) {
        for entry in observers.iter().map(|op| self.op(*op)) {
            if program.len() < limit && entry.record.economy() > 0.2 {
                program.push(&entry.op, vec![Arg::Var(var)]);
            }
        }
    }

    /// Gives a variable to each array literal that these statements are handed.
    pub(super) fn with_buffers_named(&mut self, base: &Program, takes: impl Fn(usize) -> bool) -> Program {
        let mut program = base.clone();
        for original in (0..base.len()).rev().filter(|&position| takes(position)) {
            let mut position = original;
            for (slot, arg) in base.statements[original].args.iter().enumerate() {
                if let Arg::Literal(buffer @ (Literal::Bytes(_) | Literal::Chars(_))) = arg
                    && let Some(ty) = buffer.ty()
                    && base.statements[original].op.kind != OpKind::Value
                {
                    let name = self.plain_op(OpKind::Value, vec![ty.clone()], ty);
                    let var =
                        edit::insert(&mut program, position, |head| head.push(&self.op(name).op, vec![arg.clone()]));
                    position += 1;
                    program.statements[position].args[slot] = Arg::Var(var);
                }
            }
        }
        program
    }
}

pub(super) fn is_hash(op: &Op) -> bool {
    op.returns == Type::INT && op.member().is_some_and(|member| member.name.ends_with("ashCode"))
}
