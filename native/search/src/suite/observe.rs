//! Appends reads to a program without running it, which is cheap enough for the search for mutant killers.
//! `effects` finds the reads of a test that is to be written.

use mockless_model::{Arg, Literal, Op, OpKind, Origin, Program, Type};

use crate::catalog::{Catalog, OpId};
use crate::edit;
use crate::executor::{MOST_STATEMENTS, Observed};
use crate::tuning::*;

impl Catalog<'_> {
    /// The position of the call under test: the last statement before `end` that calls the target, or `end - 1`.
    /// A plain getter only reads what an earlier call did, so it counts only if there is no other.
    pub fn focus(&self, program: &Program, end: usize) -> usize {
        let calls_target = |position: &usize| self.entry_at(program, *position).reaches_target();
        let mut calls = (0..end).rev().filter(calls_target);
        let acting = calls.clone().find(|&position| !self.footprint(&program.statements[position].op).is_accessor);
        acting.or_else(|| calls.next()).unwrap_or(end - 1)
    }

    /// The program, followed by the statements that read the state of its objects.
    pub fn observed(&mut self, base: &Program) -> Observed {
        // Put the buffers of the call under test in variables, so that what it writes into them can be read.
        let focus = self.focus(base, base.len());
        let program = self.with_buffers_named(base, |position| position == focus);
        let mut program = self.with_fakes_named(&program, self.focus(&program, program.len()));
        let first_observer = program.len();
        let focus = self.focus(&program, first_observer);
        let limit = MOST_STATEMENTS.min(first_observer + MOST_OBSERVERS);
        self.repeat_reads(&mut program, focus, limit.min(first_observer + MOST_OBSERVERS / 2));
        for read in self.reads_of_state(&program, focus) {
            if program.len() + read.len() <= limit {
                program.append(&read);
            }
        }
        let near = [first_observer - 1, focus].into_iter().chain(program.statements[focus].vars());
        let mut subjects: Vec<(usize, bool)> = Vec::new();
        for (var, is_near) in near.map(|var| (var, true)).chain((0..first_observer).rev().map(|var| (var, false))) {
            let is_constant =
                matches!(program.statements[var].op.kind, OpKind::GetStatic(_) | OpKind::Lambda { .. }) && !is_near;
            let is_constant = is_constant || crate::singles::is_graph(&program.statements[var]);
            if !is_constant && subjects.iter().all(|(known, _)| *known != var) {
                subjects.push((var, is_near));
            }
        }
        let mut deeper = Vec::new();
        for &(var, is_near) in &subjects {
            let calls = self.calls(self.type_of(&program, var));
            let is_ours = program.type_of(var).class_name().is_some_and(|class| self.subject.family.contains(class));
            let is_subject = is_near && (is_ours || var == focus);
            let most = if is_subject { MOST_GETTERS_OF_SUBJECT } else { MOST_GETTERS_OF_OTHER_OBJECT };
            let start = program.len();
            if matches!(program.type_of(var), Type::Array(_)) || self.is_jdk_container(program.type_of(var)) {
                let ty = program.type_of(var).clone();
                let again = self.plain_op(OpKind::Value, vec![ty.clone()], ty);
                let may_have_changed = program.is_used(var);
                self.observe(&mut program, may_have_changed.then_some(again).as_slice(), var, limit);
            }
            // A program's length is limited, so leave room for other objects. One may hold the target's output.
            let room = if is_near { limit - subjects.len().min(ROOM_FOR_OTHER_OBJECTS) } else { limit };
            self.observe(&mut program, &calls.observers[..most.min(calls.observers.len())], var, room);
            self.observe(&mut program, calls.flush.as_slice(), var, limit);
            if is_near {
                deeper.extend(start..program.len());
            }
        }
        for var in deeper {
            let calls = self.calls(self.type_of(&program, var));
            if program.statements[var].op.kind != OpKind::Value {
                let most = calls.observers.len().min(MOST_GETTERS_OF_GETTER);
                self.observe(&mut program, &calls.observers[..most], var, limit);
            }
        }
        Observed { program, first_observer }
    }

    fn is_jdk_container(&self, ty: &Type) -> bool {
        self.origin_of_type(ty) == Origin::Jdk
            && (self.is_a(ty, "java/util/Collection") || self.is_a(ty, "java/util/Map"))
    }

    fn observe(&self, program: &mut Program, observers: &[OpId], var: usize, limit: usize) {
        for entry in observers.iter().map(|op| self.op(*op)) {
            let is_usable =
                !self.readers.unusable.contains(&OpId::of(&entry.op)) && !self.gives_generated_id(&entry.op);
            if program.len() < limit && is_usable && entry.stats.efficiency() > LEAST_OBSERVER_EFFICIENCY {
                program.push(&entry.op, vec![Arg::Var(var)]);
            }
        }
    }

    /// Moves each `byte[]` or `char[]` literal into a variable, in the statements for whose position `takes` is true.
    pub(super) fn with_buffers_named(&mut self, base: &Program, takes: impl Fn(usize) -> bool) -> Program {
        let mut program = base.clone();
        for original in (0..base.len()).rev().filter(|&position| takes(position)) {
            let mut position = original;
            for (arg_index, arg) in base.statements[original].args.iter().enumerate() {
                if let Arg::Literal(buffer @ (Literal::Bytes(_) | Literal::Chars(_))) = arg
                    && let Some(ty) = buffer.ty()
                    && base.statements[original].op.kind != OpKind::Value
                {
                    let name = self.plain_op(OpKind::Value, vec![ty.clone()], ty);
                    let var =
                        edit::insert(&mut program, position, |head| head.push(&self.op(name).op, vec![arg.clone()]));
                    position += 1;
                    program.statements[position].args[arg_index] = Arg::Var(var);
                }
            }
        }
        program
    }
}

pub(super) fn is_hash(op: &Op) -> bool {
    op.returns == Type::INT && op.member().is_some_and(|member| member.name.ends_with("ashCode"))
}
