//! Small changes to a program, from which the search keeps the ones that get somewhere.

use std::sync::Arc;

use mockless_model::{Arg, Literal, OpKind, Program};

use crate::catalog::OpId;
use crate::compose::{Composer, LONGEST_PROGRAM, Need, length_of};
use crate::sample_files::has_wild_cut;
use crate::{edit, values};

/// What a change is meant to reach.
#[derive(Clone, Copy, Default)]
pub(crate) struct Aim<'a> {
    /// A method of the layout.
    pub method: Option<usize>,
    /// The fields that it reads.
    pub fields: &'a [Arc<str>],
}

impl Composer<'_> {
    /// A new program that ends in a call of the target.
    pub fn fresh(&mut self, aim: Aim, indirectly: bool) -> Option<Program> {
        let mut program = Program::default();
        while self.chance.odds(0.25) && self.enter(&mut program, Aim::default(), false).is_some() {}
        self.dimension = self.chance.odds(0.4).then(|| self.chance.of([2, 2, 3, 3, 4, 5]));
        let entered = self.enter(&mut program, aim, indirectly);
        self.dimension = None;
        entered?;
        let result = program.len() - 1;
        if self.walk(&mut program, result, 0).is_none() {
            while self.chance.odds(0.4) && self.act_on(&mut program, result, 0).is_some() {}
        }
        Some(self.tidy(program))
    }

    /// The program with one more call of the target at its end.
    pub fn extend(&mut self, parent: &Program, aim: Aim) -> Option<Program> {
        let mut program = parent.clone();
        self.enter(&mut program, aim, false).map(|()| program)
    }

    /// The program with other methods, which have something left to cover, in the place of its last call.
    pub fn siblings(&mut self, model: &Program, most: usize) -> Vec<Program> {
        let Some(receiver) = model.statements.last().and_then(|last| last.receiver()) else { return Vec::new() };
        let head = edit::keep(model, edit::first(model.len() - 1));
        let calls = self.catalog.calls(self.catalog.type_of(model, receiver));
        let mut open: Vec<OpId> = calls.actions.iter().map(|(op, _)| *op).collect();
        let mut siblings = Vec::new();
        for _ in 0..most {
            let weight = |op: &OpId| self.catalog.op(*op).appeal * self.catalog.op(*op).record.economy();
            let Some(&op) = self.chance.weighted(&open, weight) else { break };
            open.retain(|other| *other != op);
            let mut program = head.clone();
            if self.call(&mut program, op, Some(receiver), 0).is_some() {
                siblings.push(self.tidy(program));
            }
        }
        siblings
    }

    /// Applies one change, and sometimes a few.
    pub fn mutate(&mut self, parent: &Program, aim: Aim) -> Program {
        let mut program = parent.clone();
        let mut left = self.chance.of([1, 1, 1, 1, 2, 2, 3]);
        for _ in 0..8 {
            if left > 0 && self.change(&mut program, aim).is_some() {
                left -= 1;
            }
        }
        let program = self.tidy(program);
        if program.is_empty() || program.len() > LONGEST_PROGRAM || has_wild_cut(&program) {
            parent.clone()
        } else {
            program
        }
    }

    /// Changes a literal or drops a call, which unlike other changes seldom makes a slow program slower.
    pub fn retouch(&mut self, parent: &Program) -> Program {
        let mut program = parent.clone();
        let is_shorter = self.chance.odds(0.25) && self.delete(&mut program).is_some();
        if is_shorter || self.vary_literal(&mut program).is_some() && !has_wild_cut(&program) {
            self.tidy(program)
        } else {
            parent.clone()
        }
    }

    fn change(&mut self, program: &mut Program, aim: Aim) -> Option<()> {
        if program.is_empty() || program.len() > LONGEST_PROGRAM {
            return None;
        }
        match self.chance.below(100) {
            0..34 => self.vary_literal(program),
            34..43 => self.replace_argument(program),
            43..47 => self.swap_maker(program).or_else(|| self.replace_argument(program)),
            47..62 => self.insert_action(program, aim),
            62..70 => self.follow_up(program),
            70..77 => self.enter(program, aim, false),
            77..81 => {
                let position = self.chance.below(program.len());
                edit::insert(program, position, |head| self.enter(head, Aim::default(), false))
            }
            81..86 => self.swap_call(program, aim),
            86..89 => self.wrap(program),
            89..92 => self.repeat(program),
            92..95 => self.resize_array(program),
            _ => self.delete(program),
        }
    }

    fn enter(&mut self, program: &mut Program, aim: Aim, indirectly: bool) -> Option<()> {
        let catalog = &self.catalog;
        let ops = if indirectly || catalog.entries.is_empty() { &catalog.drivers } else { &catalog.entries };
        let weight = |op: &OpId| {
            let entry = catalog.op(*op);
            entry.record.economy() * aim.method.map_or(0.15 + entry.appeal, |method| entry.reach.nearness(method))
        };
        let op = *self.chance.weighted(ops, weight)?;
        self.try_call(program, op, None, 0).map(drop)
    }

    fn vary_literal(&mut self, program: &mut Program) -> Option<()> {
        // Longer texts have more to vary.
        let places: Vec<_> = edit::literals(program).map(|(place, literal)| (place, values::length(literal))).collect();
        let &(place, length) = self
            .chance
            .weighted(&places, |(_, length)| length.map_or(1.0, |length| 2.0 + (length as f32).sqrt() / 2.0))?;
        let Arg::Literal(literal) = &program.statements[place.0].args[place.1] else { return None };
        let examples = self.catalog.entry_at(program, place.0).examples.get(place.1);
        let has_others = examples.is_some_and(|examples| examples.len() > 1);
        if self.catalog.takes_file(self.catalog.entry_at(program, place.0), place.1) {
            if self.chance.odds(0.6) && self.damage(program, None).is_some() {
                return Some(());
            }
            let other = self.other_file(program, place)?;
            edit::set_literal(program, place, other);
            return Some(());
        }
        if matches!(literal, Literal::Null | Literal::Class(_)) || (has_others && self.chance.odds(0.6)) {
            return self.renew(program, place);
        }
        let op = OpId::of(&program.statements[place.0].op);
        if let Some(passed) = self.passed(op, place.1, 0.2) {
            edit::set_literal(program, place, passed);
            return Some(());
        }
        let name = self.name_of(op, place.1);
        let charset = values::charset_for(&mut self.chance, name.as_deref());
        let varied = match charset.filter(|_| matches!(literal, Literal::String(_))) {
            Some(charset) => Literal::string(charset),
            None => self.dictionary.vary(&mut self.chance, literal),
        };
        let new_length = values::length(&varied);
        edit::set_literal(program, place, varied);
        if let Some((old, new)) = length.zip(new_length).filter(|_| self.chance.odds(0.8)) {
            keep_length_in_step(program, place, old, new);
        }
        Some(())
    }

    fn replace_argument(&mut self, program: &mut Program) -> Option<()> {
        let places = program
            .statements
            .iter()
            .enumerate()
            .flat_map(|(position, statement)| (0..statement.args.len()).map(move |slot| (position, slot)));
        let place = self.chance.among(places)?;
        self.renew(program, place)
    }

    /// Gives one argument a new value. An object is sometimes replaced wherever it is used.
    fn renew(&mut self, program: &mut Program, (position, slot): (usize, usize)) -> Option<()> {
        let statement = program.statements[position].clone();
        let ty = self.catalog.param_at(program, (position, slot));
        let op = OpId::of(&statement.op);
        let is_receiver = slot == 0 && (statement.op.has_receiver() || statement.op.kind == OpKind::Cast);
        if let Some(old) = statement.args[slot].var().filter(|_| self.chance.odds(if is_receiver { 0.8 } else { 0.3 }))
        {
            let need = Need { ty: self.catalog.type_of(program, old), taker: None, depth: 0 };
            let before = program.len();
            let new = edit::insert(program, old, |head| self.make(head, need))?.var()?;
            edit::replace_uses(program, old + program.len() - before, &Arg::Var(new));
            return Some(());
        }
        let need = Need { ty, taker: Some((op, if statement.op.takes_any_number() { 0 } else { slot })), depth: 0 };
        let before = program.len();
        let new = edit::insert(program, position, |head| self.argument(head, need, &statement.args[..slot]));
        let moved = position + program.len() - before;
        (!is_receiver || new.var().is_some()).then(|| program.statements[moved].args[slot] = new)
    }

    /// Calls a method on some variable while it can still matter: before its last use.
    fn insert_action(&mut self, program: &mut Program, aim: Aim) -> Option<()> {
        let uses = program
            .statements
            .iter()
            .enumerate()
            .flat_map(|(position, statement)| statement.vars().map(move |var| (position, var)));
        let (used_at, var) = self.chance.among(uses)?;
        let ty = self.catalog.type_of(program, var);
        let mut op = self.action(ty, 0.1)?;
        for _ in 0..if aim.fields.is_empty() { 0 } else { self.chance.of([0, 3, 8]) } {
            if !self.catalog.op(op).reach.writes.iter().any(|field| aim.fields.contains(field)) {
                op = self.action(ty, 0.0)?;
            }
        }
        let position = self.place_before(var, used_at);
        edit::insert(program, position, |head| self.call(head, op, Some(var), 1)).map(drop)
    }

    /// Where a call on a variable may go to affect a later use of it: mostly just before that.
    pub fn place_before(&mut self, var: usize, used_at: usize) -> usize {
        if self.chance.odds(0.7) { used_at } else { var + 1 + self.chance.below(used_at - var) }
    }

    /// Goes on with what the last statement gave, or with what it was called on.
    fn follow_up(&mut self, program: &mut Program) -> Option<()> {
        let last = program.len() - 1;
        let receiver = program.statements[last].receiver();
        let anywhere = self.chance.below(program.len());
        let order = match self.chance.below(5) {
            0 => [Some(anywhere), Some(last)],
            1 | 2 => [receiver, Some(last)],
            _ => [Some(last), receiver],
        };
        order
            .into_iter()
            .flatten()
            .find_map(|var| self.walk(program, var, 0).or_else(|| self.act_on(program, var, 0).map(drop)))
    }

    /// Calls another method in the place of one whose result is not used.
    fn swap_call(&mut self, program: &mut Program, aim: Aim) -> Option<()> {
        let position = if self.chance.odds(0.6) { program.len() - 1 } else { self.chance.below(program.len()) };
        if program.is_used(position) {
            return None;
        }
        let old = program.statements[position].clone();
        let new = edit::insert(program, position, |head| {
            match old.receiver().filter(|_| self.chance.odds(0.6)) {
                Some(receiver) => self.act_on(head, receiver, 0).map(drop),
                None => self.enter(head, aim, false),
            }
            .map(|()| head.len() - 1)
        })?;
        // Overloads and their kin usually want the same arguments.
        for slot in 0..old.args.len().min(program.statements[new].args.len()) {
            let alike = self.catalog.param_at(program, (new, slot)) == self.catalog.param_at(program, (new + 1, slot));
            let may_be_literal = slot > 0 || !program.statements[new].op.has_receiver();
            if alike && may_be_literal && self.chance.odds(0.8) {
                program.statements[new].args[slot] = old.args[slot].clone();
            }
        }
        *program = edit::remove(program, 1 << (new + 1));
        Some(())
    }

    /// Uses `x.withY(…)` in the place of `x`.
    fn wrap(&mut self, program: &mut Program) -> Option<()> {
        let var = self.chance.among(program.statements.iter().flat_map(|statement| statement.vars()))?;
        let ty = self.catalog.type_of(program, var);
        let calls = self.catalog.calls(ty);
        let op = *self.chance.pick(&calls.fluent)?;
        if !self.catalog.fits(self.catalog.op(op).returns, ty) {
            return None;
        }
        let wrapped = edit::insert(program, var + 1, |head| self.call(head, op, Some(var), 1))?;
        edit::replace_later_uses(program, var, wrapped);
        Some(())
    }

    fn repeat(&mut self, program: &mut Program) -> Option<()> {
        let calls = (0..program.len()).filter(|&position| program.statements[position].op.has_receiver());
        let position = self.chance.among(calls)?;
        let statement = program.statements[position].clone();
        let times = self.chance.of([1, 1, 1, 2, 3]);
        let at = if self.chance.odds(0.7) { position } else { program.len() };
        edit::insert(program, at, |head| head.statements.extend(std::iter::repeat_n(statement, times)));
        Some(())
    }

    fn resize_array(&mut self, program: &mut Program) -> Option<()> {
        let arrays = (0..program.len()).filter(|&position| program.statements[position].op.takes_any_number());
        let position = self.chance.among(arrays)?;
        let length = length_of(program, &Arg::Var(position))? as usize;
        let slot = self.chance.below(length + 1);
        if length >= 24 || (slot < length && self.chance.odds(0.35)) {
            program.statements[position].args.remove(slot.min(length - 1));
            return Some(());
        }
        let copy = self.chance.pick(&program.statements[position].args).cloned().filter(|_| self.chance.odds(0.4));
        let op = OpId::of(&program.statements[position].op);
        let need = Need { ty: self.catalog.op(op).params[0], taker: Some((op, 0)), depth: 1 };
        let before = program.len();
        let item = copy.unwrap_or_else(|| edit::insert(program, position, |head| self.argument(head, need, &[])));
        let moved = position + program.len() - before;
        program.statements[moved].args.insert(slot, item);
        Some(())
    }

    fn delete(&mut self, program: &mut Program) -> Option<()> {
        let position = self.chance.among((0..program.len()).filter(|&position| !program.is_used(position)))?;
        (program.len() > 1).then(|| *program = edit::remove(program, 1 << position))
    }

    /// Drops the values that nothing uses any more.
    pub fn tidy(&self, program: Program) -> Program {
        let mut needed = 0u128;
        for (position, statement) in program.statements.iter().enumerate().rev() {
            let entry = self.catalog.entry_at(&program, position);
            let acts = !statement.op.returns.is_reference() || matches!(statement.op.kind, OpKind::Call(_));
            if edit::has(needed, position)
                || position + 1 == program.len()
                || acts
                || (statement.vars().next().is_some() && entry.reaches_target())
            {
                needed = statement.vars().fold(needed | 1 << position, |needed, var| needed | 1 << var);
            }
        }
        if needed == edit::first(program.len()) { program } else { edit::keep(&program, needed) }
    }
}

/// In `read(buffer, 0, 5)`, the 5 has to follow the buffer.
fn keep_length_in_step(program: &mut Program, (position, slot): (usize, usize), old: usize, new: usize) {
    let later = program.statements[position].args[slot + 1..].iter_mut().rev();
    if let Some(count) = later.into_iter().find(|arg| **arg == Arg::Literal(Literal::Int(old as i32))) {
        *count = Arg::Literal(Literal::Int(new as i32));
    } else if matches!(program.statements[position].op.kind, OpKind::Block(_)) {
        // So has the size that goes with an object which a block has filled.
        let users = program.statements.iter_mut().filter(|user| user.vars().any(|var| var == position));
        for arg in users.flat_map(|user| &mut user.args) {
            if let Arg::Literal(Literal::Int(size)) = arg
                && (old as i32 - 1..=old as i32).contains(size)
            {
                *size += new as i32 - old as i32;
            }
        }
    }
}
