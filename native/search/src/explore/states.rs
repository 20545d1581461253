//! Makes programs for a condition that tests a field, by changing the earlier calls that may set that field.

use mockless_analysis::{Fork, Key};
use mockless_model::{Arg, Literal, OpKind, Program, Type};

use super::Explorer;
use crate::compose::Composer;
use crate::executor::Layout;
use crate::tuning::*;
use crate::{edit, values};

pub(super) struct Forks<'a> {
    /// Each condition that tests fields, with the branches of the other conditions that test one of the same fields.
    all: Vec<(&'a Fork, Vec<usize>)>,
    by_branch: Vec<Option<usize>>,
}

impl<'a> Forks<'a> {
    pub fn new(all: &'a [Fork], layout: &Layout) -> Self {
        // Take the last match: where one condition lies within another, the inner one is listed later.
        let fork_at = |line| all.iter().rposition(|fork| fork.lines.contains(&line));
        let by_branch: Vec<_> = layout.branches.iter().map(|branch| fork_at(branch.place.line)).collect();
        let with_related = |(at, fork): (usize, &'a Fork)| {
            let mut is_related: Vec<bool> = all.iter().map(|other| !other.fields.is_disjoint(&fork.fields)).collect();
            is_related[at] = false;
            let tests_same_field = |&branch: &usize| by_branch[branch].is_some_and(|other| is_related[other]);
            (fork, (0..by_branch.len()).filter(tests_same_field).collect())
        };
        Forks { all: all.iter().enumerate().map(with_related).collect(), by_branch }
    }

    fn of(&self, branch: usize) -> Option<&(&'a Fork, Vec<usize>)> {
        self.by_branch[branch].map(|fork| &self.all[fork])
    }
}

impl Explorer<'_, '_> {
    /// Adds children of the program that is nearest to the branch, in which the object is in another state.
    pub(super) fn children_by_state(&mut self, branch: usize, batch: &mut Vec<Program>) {
        let Some((fork, related)) = self.forks.of(branch) else { return };
        let Some(parent) = self.archive.branches[branch].best.clone() else { return };
        let (layout, archive, forks) = (self.layout, &self.archive, &self.forks);
        let way = |branch: usize| branch - layout.branches[branch].decision;
        let difference = |&other: &usize| match forks.of(other) {
            Some((its, _)) if archive.distances[other] == 0.0 => {
                f32::from(u8::from(its.fields != fork.fields) + u8::from(way(other) != way(branch)))
            }
            _ => f32::INFINITY,
        };
        let mut children = Vec::new();
        for _ in 0..STATE_CHILDREN {
            children.extend(self.composer.with_change_of_state(&parent.program, fork).map(|it| (it, parent.steps)));
            if let Some(key) = self.composer.chance.pick(&fork.keys) {
                children.extend(self.composer.with_key(&parent.program, key).map(|it| (it, parent.steps)));
            }
            let other = self.composer.chance.cheapest(related, STATE_DONOR_DRAWS, difference);
            if let Some(donor) = other.and_then(|&other| archive.branches[other].best.as_ref()) {
                let child = self.composer.on_state_of(&donor.program, &parent.program);
                children.extend(child.map(|it| (it, parent.steps.max(donor.steps))));
            }
        }
        for (child, steps) in children.into_iter().filter(|(child, _)| child.len() <= LONGEST_PROGRAM) {
            self.enqueue(self.composer.tidy(child), steps, batch);
        }
    }
}

impl Composer<'_> {
    /// Inserts a call that changes a field which `fork` tests, mostly just before the last call of the target.
    fn with_change_of_state(&mut self, parent: &Program, fork: &Fork) -> Option<Program> {
        let (last, receiver) = self.last_call(parent)?;
        let op = self.call_among(parent, receiver, &fork.changers)?;
        let position = self.place_before(receiver, last);
        let mut child = parent.clone();
        edit::insert(&mut child, position, |head| self.try_call(head, op, Some(receiver), 1))?;
        Some(child)
    }

    /// Inserts a call such as `put(key, …)` before the last call of the target, on an object which that call uses.
    fn with_key(&mut self, parent: &Program, key: &Key) -> Option<Program> {
        let last = self.entries_of(parent).next()?;
        let ty = match key {
            Key::Text(_) => Type::string(),
            Key::Enum(constant) => Type::Class(constant.owner.clone(), Vec::new()),
        };
        let mut takers = Vec::new();
        for var in parent.statements[last].vars() {
            for &(op, weight) in &self.catalog.calls(self.catalog.type_of(parent, var)).actions {
                let arg_index = self.catalog.op(op).op.params.iter().skip(1).position(|param| *param == ty);
                takers.extend(arg_index.map(|at| (var, op, at + 1, weight * self.catalog.op(op).stats.efficiency())));
            }
        }
        let &(var, op, arg_index, _) = self.chance.weighted(&takers, |taker| taker.3)?;
        let mut child = parent.clone();
        let call = edit::insert(&mut child, last, |head| {
            let arg = match key {
                Key::Text(text) => Arg::Literal(Literal::String(text.clone())),
                Key::Enum(constant) => {
                    let op = self.catalog.plain_op(OpKind::GetStatic(constant.clone()), Vec::new(), ty);
                    Arg::Var(head.push(&self.catalog.op(op).op, Vec::new()))
                }
            };
            let call = self.try_call(head, op, Some(var), 1)?;
            head.statements[call].args[arg_index] = arg;
            // Give the key a value that suits its name, such as a URL for "url".
            if let (Key::Text(name), Some(value @ Arg::Literal(Literal::String(_)))) =
                (key, head.statements[call].args.get_mut(arg_index + 1))
                && let Some(fitting) = values::by_name(&name.to_string())
                && self.chance.odds(VALUE_FOR_KEY_ODDS)
            {
                *value = Arg::Literal(Literal::string(fitting));
            }
            Some(call)
        })?;
        // An immutable object returns a changed copy, so the later statements should use that.
        if self.catalog.calls(self.catalog.type_of(parent, var)).fluent.contains(&op)
            && self.chance.odds(USE_FLUENT_RESULT_ODDS)
            && self.catalog.fits(self.catalog.op(op).returns, self.catalog.type_of(parent, var))
        {
            edit::replace_later_uses(&mut child, var, call);
        }
        Some(child)
    }

    /// Copies `donor` and replaces its last call of the target with that of `parent`, which so runs on another state.
    fn on_state_of(&mut self, donor: &Program, parent: &Program) -> Option<Program> {
        let ((replaced, receiver), (last, _)) = (self.last_call(donor)?, self.last_call(parent)?);
        let call = &parent.statements[last];
        let mut ops = self.catalog.calls_named(self.catalog.type_of(donor, receiver), &call.op.member()?.name);
        ops.retain(|&op| self.catalog.op(op).op.params[1..] == call.op.params[1..]);
        let mut child = edit::prefix(donor, replaced);
        let new = self.try_call(&mut child, *ops.first()?, Some(receiver), 0)?;
        for (arg, old) in child.statements[new].args.iter_mut().zip(&call.args) {
            if matches!(old, Arg::Literal(_)) {
                *arg = old.clone();
            }
        }
        Some(child)
    }

    /// The last statement that calls into the target on an object, and that object's variable.
    fn last_call(&self, program: &Program) -> Option<(usize, usize)> {
        self.entries_of(program).find_map(|at| Some((at, program.statements[at].receiver()?)))
    }

    /// The statements that can lead into the target, the last first.
    fn entries_of(&self, program: &Program) -> impl Iterator<Item = usize> {
        (0..program.len()).rev().filter(move |&at| self.catalog.entry_at(program, at).reaches_target())
    }
}
