//! Orders calls by each class's [`Protocol`], which says what must come before what, and teaches it from the runs.

use std::sync::Arc;

use mockless_analysis::{Failure, Protocol, Sighting};
use mockless_model::{ClassName, OpKind, Origin, Program, Statement};

use crate::catalog::OpId;
use crate::compose::Composer;
use crate::executor::{Ending, Run};
use crate::tuning::*;

impl Composer<'_> {
    /// Usually appends a call that `op` requires first. Leaving it out now and then tests the refusal too.
    pub fn prepare(&mut self, program: &mut Program, receiver: usize, op: OpId, depth: u32) {
        let Some(next) = self.catalog.op(op).op.member().map(|member| member.name.clone()) else { return };
        let Some(protocol) = self.protocol(program, receiver) else { return };
        if protocol.required_before(&next).is_empty() {
            return;
        }
        let mut required = protocol.openers(last_change(protocol, program, receiver), &next);
        required.retain(|method| *method != next);
        let prepared =
            calls_on(program, receiver, program.len()).any(|call| required.iter().any(|method| **method == *call));
        if prepared || required.is_empty() || !self.chance.odds(REQUIRED_CALL_ODDS) {
            return;
        }
        if let Some(first) = self.call_among(program, receiver, &required) {
            self.call(program, first, Some(receiver), depth);
        }
    }

    /// Picks one of these methods of a variable, and favours those that are listed first.
    pub fn call_among(&mut self, program: &Program, var: usize, methods: &[Arc<str>]) -> Option<OpId> {
        let pick = self.chance.below(methods.len()).min(self.chance.below(methods.len()));
        self.allowed_call(program, var, methods.get(pick)?)
    }

    fn allowed_call(&mut self, program: &Program, var: usize, name: &str) -> Option<OpId> {
        let ops = self.catalog.calls_named(self.catalog.type_of(program, var), name);
        self.chance.weighted(&ops, |op| self.catalog.realism(*op)).copied()
    }

    /// Sometimes picks a call that has been seen to follow the last one on this variable, by its probability.
    pub fn usual_next(&mut self, program: &Program, var: usize) -> Option<OpId> {
        if self.catalog.subject.protocols.is_none() || !self.chance.odds(USUAL_NEXT_CALL_ODDS) {
            return None;
        }
        self.seen_next(program, var)
    }

    /// Sometimes appends several calls on a variable, each one that has been seen to follow the one before: an object
    /// is then taken through its life, as in `putEntry`, `write`, `closeEntry`, `finish`.
    pub fn walk(&mut self, program: &mut Program, var: usize, depth: u32) -> Option<()> {
        if self.catalog.subject.protocols.is_none() || !self.chance.odds(CALL_SEQUENCE_ODDS) {
            return None;
        }
        let start = program.len();
        for _ in 0..self.chance.of(CALL_SEQUENCE_LENGTHS) {
            if self.seen_next(program, var).and_then(|op| self.try_call(program, op, Some(var), depth)).is_none() {
                break;
            }
        }
        (program.len() > start).then_some(())
    }

    fn seen_next(&mut self, program: &Program, var: usize) -> Option<OpId> {
        let protocol = self.protocol(program, var)?;
        let mut successors = protocol.seen_after(last_change(protocol, program, var));
        successors.retain(|(next, _)| !protocol.is_read_only(next));
        let (next, _) = self.chance.weighted(&successors, |(_, probability)| *probability as f32)?;
        self.allowed_call(program, var, next)
    }

    /// Teaches the receiver's [`Protocol`] from a run that did something new: the order of its calls is good if the run
    /// returned, and forbidden if it threw an `IllegalStateException`. Any run that returns lifts an earlier failure.
    pub fn learn_order(&mut self, program: &Program, run: &Run) {
        if self.catalog.subject.protocols.is_none() {
            return;
        }
        let end = run.at.min(program.len() - 1) + 1;
        let Some(receiver) = program.statements[end - 1].receiver() else { return };
        let calls = || calls_on(program, receiver, end).collect::<Vec<_>>();
        let is_whole = || is_whole_history(program, receiver, end);
        if matches!(run.ending, Ending::Returned)
            && let Some(protocol) = program.type_of(receiver).class_name().and_then(|it| self.protocols.get_mut(it))
            && protocol.has_failures()
        {
            protocol.lift_failures(&calls(), is_whole());
        }
        if run.novelty == 0 {
            return;
        }
        let (index, calls) = (self.catalog.index, calls());
        let Some(protocol) = self.protocol(program, receiver) else { return };
        match &run.ending {
            Ending::Returned if calls.len() > 1 => {
                protocol.reinforce(&calls);
                protocol.note_pass(&calls, is_whole());
            }
            Ending::Threw { class, .. } => {
                let of_state = index.is_subclass(class, &ClassName::new("java/lang/IllegalStateException"));
                if of_state && is_whole() {
                    protocol.note_failure(&calls);
                }
                protocol.record_failure(&calls, if of_state { Failure::State } else { Failure::Argument });
            }
            _ => {}
        }
    }

    /// What the runs have shown about each class, in the order of their names.
    pub fn sightings(&self) -> Vec<(ClassName, Vec<Sighting>)> {
        self.protocols.iter().map(|(class, protocol)| (class.clone(), protocol.sightings())).collect()
    }

    fn protocol(&mut self, program: &Program, var: usize) -> Option<&mut Protocol> {
        let (subject, class) = (self.catalog.subject, program.type_of(var).class_name()?);
        let (infer, known) = (subject.protocols?, &mut self.protocols);
        if !known.contains_key(class) {
            let has_room = *class == subject.target || known.len() < MOST_PROTOCOLS;
            if !has_room || subject.index.class(class)?.origin != Origin::Project {
                return None;
            }
            known.insert(class.clone(), infer(class));
        }
        known.get_mut(class)
    }
}

/// The last call on a variable that may have changed its state.
fn last_change<'p>(protocol: &Protocol, program: &'p Program, var: usize) -> Option<&'p str> {
    calls_on(program, var, program.len()).filter(|call| !protocol.is_read_only(call)).last()
}

/// Whether the calls on a variable, up to `end`, are all that was done to its object since the constructor. They are not
/// if other code made the object or was given it, or if something that it returned was used.
fn is_whole_history(program: &Program, var: usize, end: usize) -> bool {
    let is_result = |other: usize| {
        let statement = &program.statements[other];
        statement.receiver() == Some(var) && statement.op.returns.is_reference()
    };
    let leaves_it_alone = |statement: &Statement| {
        let is_call = statement.receiver() == Some(var) && matches!(statement.op.kind, OpKind::Call(_));
        statement.vars().skip(usize::from(is_call)).all(|other| other != var && !is_result(other))
    };
    matches!(program.statements[var].op.kind, OpKind::Construct(_))
        && program.statements[var + 1..end].iter().all(leaves_it_alone)
}

fn calls_on(program: &Program, var: usize, end: usize) -> impl Iterator<Item = &str> {
    let calls = program.statements[..end].iter().filter(move |statement| statement.receiver() == Some(var));
    calls.filter_map(|statement| statement.op.member()).map(|member| &*member.name)
}
