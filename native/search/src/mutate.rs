//! Makes new programs and small random changes to old ones. These are not the mutants of mutation testing.

use std::sync::Arc;

use mockless_model::{Arg, Literal, OpKind, Program};

use crate::catalog::OpId;
use crate::compose::{Composer, Need};
use crate::sample_files::has_absurd_cut;
use crate::tuning::*;
use crate::{edit, singles, values};

/// The code that a new or changed program should reach. The default aims at any uncovered code.
#[derive(Clone, Copy, Default)]
pub(crate) struct Aim<'a> {
    /// The method to reach, as an index into `Layout::methods`. `None` stands for any method with uncovered code.
    pub method: Option<usize>,
    /// The names of the fields that `method` reads. Calls that write one of them are inserted more often.
    pub fields: &'a [Arc<str>],
}

impl Composer<'_> {
    /// A new program that ends in a call of the target.
    pub fn fresh(&mut self, aim: Aim, indirectly: bool) -> Option<Program> {
        let mut program = Program::default();
        while self.chance.odds(EARLIER_TARGET_CALL_ODDS) && self.enter(&mut program, Aim::default(), false).is_some() {}
        self.dimension = self.chance.odds(SQUARE_ARRAYS_ODDS).then(|| self.chance.of(SQUARE_ARRAY_LENGTHS));
        let entered = self.enter(&mut program, aim, indirectly);
        self.dimension = None;
        entered?;
        let result = program.len() - 1;
        if self.walk(&mut program, result, 0).is_none() {
            while self.chance.odds(CALL_RESULT_ODDS) && self.act_on(&mut program, result, 0).is_some() {}
        }
        Some(self.tidy(program))
    }

    /// The program with one more call of the target at its end.
    pub fn extend(&mut self, parent: &Program, aim: Aim) -> Option<Program> {
        let mut program = parent.clone();
        self.enter(&mut program, aim, false).map(|()| singles::merged(program))
    }

    /// Copies of the program whose last call is replaced by other methods that have something left to cover.
    pub fn with_other_last_calls(&mut self, model: &Program, most: usize) -> Vec<Program> {
        let Some(receiver) = model.statements.last().and_then(|last| last.receiver()) else { return Vec::new() };
        let head = edit::prefix(model, model.len() - 1);
        let calls = self.catalog.calls(self.catalog.type_of(model, receiver));
        let mut open: Vec<OpId> = calls.actions.iter().map(|(op, _)| *op).collect();
        let mut programs = Vec::new();
        for _ in 0..most {
            let weight = |op: &OpId| {
                let entry = self.catalog.op(*op);
                entry.uncovered_reach * entry.stats.efficiency() * self.catalog.realism(*op)
            };
            let Some(&op) = self.chance.weighted(&open, weight) else { break };
            open.retain(|other| *other != op);
            let mut program = head.clone();
            if self.call(&mut program, op, Some(receiver), 0).is_some() {
                programs.push(self.tidy(program));
            }
        }
        programs
    }

    /// Returns a copy with one to three random changes, or an unchanged one if those made it empty or too long.
    pub fn mutate(&mut self, parent: &Program, aim: Aim) -> Program {
        let mut program = parent.clone();
        let mut left = self.chance.of(CHANGE_COUNTS);
        let last = parent.statements.get(self.catalog.last_target_call(parent));
        let needs = last.and_then(|call| self.catalog.needs_of_entry(OpId::of(&call.op)));
        self.arranging(needs, |composer| {
            for _ in 0..MOST_CHANGE_ATTEMPTS {
                if left > 0 && composer.change(&mut program, aim).is_some() {
                    left -= 1;
                }
            }
        });
        let program = self.tidy(program);
        if program.is_empty() || program.len() > self.catalog.longest_program() || has_absurd_cut(&program) {
            parent.clone()
        } else {
            program
        }
    }

    /// Changes a literal or drops a call, which unlike other changes seldom makes a slow program slower.
    pub fn mutate_cheaply(&mut self, parent: &Program) -> Program {
        let mut program = parent.clone();
        let is_shorter = self.chance.odds(SHORTEN_SLOW_PROGRAM_ODDS) && self.delete(&mut program).is_some();
        if is_shorter || self.vary_literal(&mut program).is_some() && !has_absurd_cut(&program) {
            self.tidy(program)
        } else {
            parent.clone()
        }
    }

    fn change(&mut self, program: &mut Program, aim: Aim) -> Option<()> {
        if program.is_empty() || program.len() > self.catalog.longest_program() {
            return None;
        }
        if self.vary_ambient(program).is_some() {
            return Some(());
        }
        let is_direct =
            (0..program.len()).any(|position| !self.catalog.entry_at(program, position).reach.methods.is_empty());
        let has_text = || edit::literals(program).any(|(_, literal)| values::length(literal).is_some());
        if !is_direct && has_text() && self.chance.odds(VARY_INDIRECT_INPUT_ODDS) {
            return self.vary_literal(program);
        }
        if self.arrangement.is_some() && self.chance.odds(REARRANGE_ODDS) {
            return self.rearrange(program);
        }
        if self.catalog.database().is_some() && self.chance.odds(INSERT_ROW_ODDS) {
            return self.insert_rows(program);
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

    fn vary_literal(&mut self, program: &mut Program) -> Option<()> {
        // Favour long texts, since they have more to vary.
        let places: Vec<_> = edit::literals(program).map(|(place, literal)| (place, values::length(literal))).collect();
        let weight = |length: Option<usize>| length.map_or(1.0, |length| 2.0 + (length as f32).sqrt() / 2.0);
        let &(place, length) = self.chance.weighted(&places, |(_, length)| weight(*length))?;
        let Arg::Literal(literal) = &program.statements[place.0].args[place.1] else { return None };
        if program.statements[place.0].op.is_single() {
            return None;
        }
        let examples = self.catalog.entry_at(program, place.0).examples.get(place.1);
        let has_others = examples.is_some_and(|examples| examples.len() > 1);
        if self.catalog.takes_file(self.catalog.entry_at(program, place.0), place.1) {
            if self.chance.odds(DAMAGE_FILE_ODDS) && self.damage(program, None).is_some() {
                return Some(());
            }
            let other = self.other_file(program, place)?;
            edit::set_literal(program, place, other);
            return Some(());
        }
        if matches!(literal, Literal::Null | Literal::Class(_)) || (has_others && self.chance.odds(OTHER_EXAMPLE_ODDS))
        {
            return self.renew(program, place);
        }
        let op = OpId::of(&program.statements[place.0].op);
        let is_of_row = matches!(literal, Literal::String(_)) && self.catalog.table_made_by(op).is_some();
        if is_of_row && self.chance.odds(RENEW_ROW_TEXT_ODDS) {
            return self.renew(program, place);
        }
        if let Some(passed) = self.passed(op, place.1, CHANGE_TO_PROJECT_CONSTANT_ODDS) {
            edit::set_literal(program, place, passed);
            return Some(());
        }
        let name = self.name_of(op, place.1);
        let charset = values::charset_for(&mut self.chance, name.as_deref());
        let varied = match (charset, literal) {
            (Some(charset), Literal::String(_)) => Literal::string(charset),
            _ => self.dictionary.vary(&mut self.chance, literal),
        };
        let new_length = values::length(&varied);
        edit::set_literal(program, place, varied);
        if let Some((old, new)) = length.zip(new_length)
            && self.chance.odds(ADJUST_LENGTH_ARGUMENT_ODDS)
        {
            keep_length_in_step(program, place, old, new);
        }
        Some(())
    }

    pub fn replace_argument(&mut self, program: &mut Program) -> Option<()> {
        let places_of =
            |position: usize| (0..program.statements[position].args.len()).map(move |arg_index| (position, arg_index));
        let place = self.chance.among((0..program.len()).flat_map(places_of))?;
        self.renew(program, place)
    }

    /// Gives one argument a new value. An object is sometimes replaced wherever it is used.
    fn renew(&mut self, program: &mut Program, (position, arg_index): (usize, usize)) -> Option<()> {
        let statement = program.statements[position].clone();
        let is_single = |var: usize| program.statements[var].op.is_single();
        if crate::rows::is_database_call(&statement.op)
            || is_single(position)
            || statement.args[arg_index].var().is_some_and(is_single)
        {
            return None;
        }
        let ty = self.catalog.param_at(program, (position, arg_index));
        let op = OpId::of(&statement.op);
        let is_receiver = arg_index == 0 && (statement.op.has_receiver() || statement.op.kind == OpKind::Cast);
        if let Some(old) = statement.args[arg_index].var()
            && self.chance.odds(if is_receiver { REPLACE_RECEIVER_EVERYWHERE_ODDS } else { REPLACE_EVERYWHERE_ODDS })
        {
            let need = Need { ty: self.catalog.type_of(program, old), taker: None, depth: 0 };
            let before = program.len();
            let new = edit::insert(program, old, |head| self.make(head, need))?.var()?;
            edit::replace_uses(program, old + program.len() - before, &Arg::Var(new));
            return Some(());
        }
        let need =
            Need { ty, taker: Some((op, if statement.op.takes_any_number() { 0 } else { arg_index })), depth: 0 };
        let before = program.len();
        let new = edit::insert(program, position, |head| self.argument(head, need, &statement.args[..arg_index]));
        let moved = position + program.len() - before;
        if is_receiver && new.var().is_none() {
            return None;
        }
        program.statements[moved].args[arg_index] = new;
        Some(())
    }

    /// Inserts a call on some variable before a statement that uses it, so that the call can affect that statement.
    fn insert_action(&mut self, program: &mut Program, aim: Aim) -> Option<()> {
        let uses = |position: usize| program.statements[position].vars().map(move |var| (position, var));
        let (used_at, var) = self.chance.among((0..program.len()).flat_map(uses))?;
        let ty = self.catalog.type_of(program, var);
        let mut op = self.action(ty, INSERTED_CALL_COVERAGE_WEIGHT)?;
        for _ in 0..if aim.fields.is_empty() { 0 } else { self.chance.of(DRAWS_FOR_FIELD_WRITER) } {
            if !self.catalog.op(op).reach.writes.iter().any(|field| aim.fields.contains(field)) {
                op = self.action(ty, 0.0)?;
            }
        }
        let position = self.place_before(var, used_at);
        edit::insert(program, position, |head| self.call(head, op, Some(var), 1)).map(drop)
    }

    /// Picks a position between the making of `var` and its use at `used_at`, mostly just before the use.
    pub fn place_before(&mut self, var: usize, used_at: usize) -> usize {
        if self.chance.odds(INSERT_JUST_BEFORE_USE_ODDS) { used_at } else { var + 1 + self.chance.below(used_at - var) }
    }

    /// Appends calls on the result of the last statement, on its receiver, or now and then on any variable.
    fn follow_up(&mut self, program: &mut Program) -> Option<()> {
        let last = program.len() - 1;
        let receiver = program.statements[last].receiver();
        let anywhere = self.chance.below(program.len());
        let order = match self.chance.below(5) {
            0 => [Some(anywhere), Some(last)],
            1 | 2 => [receiver, Some(last)],
            _ => [Some(last), receiver],
        };
        let mut vars = order.into_iter().flatten();
        vars.find_map(|var| self.walk(program, var, 0).or_else(|| self.act_on(program, var, 0).map(drop)))
    }

    /// Calls another method in the place of one whose result is not used.
    fn swap_call(&mut self, program: &mut Program, aim: Aim) -> Option<()> {
        let is_last = self.chance.odds(SWAP_LAST_CALL_ODDS);
        let position = if is_last { program.len() - 1 } else { self.chance.below(program.len()) };
        if program.is_used(position) {
            return None;
        }
        let old = program.statements[position].clone();
        let new = edit::insert(program, position, |head| {
            match old.receiver() {
                Some(receiver) if self.chance.odds(KEEP_RECEIVER_ODDS) => self.act_on(head, receiver, 0).map(drop)?,
                _ => self.enter(head, aim, false)?,
            }
            Some(head.len() - 1)
        })?;
        // Keep the old arguments where the types agree, since overloads and related methods usually want the same ones.
        for arg_index in 0..old.args.len().min(program.statements[new].args.len()) {
            let alike = self.catalog.param_at(program, (new, arg_index))
                == self.catalog.param_at(program, (new + 1, arg_index));
            let may_be_literal = arg_index > 0 || !program.statements[new].op.has_receiver();
            if alike && may_be_literal && self.chance.odds(KEEP_ARGUMENT_ODDS) {
                program.statements[new].args[arg_index] = old.args[arg_index].clone();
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
        if !self.catalog.fits(self.catalog.op(op).returns, ty) || self.catalog.realism(op) == 0.0 {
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
        let times = self.chance.of(REPEAT_COUNTS);
        let at = if self.chance.odds(REPEAT_IN_PLACE_ODDS) { position } else { program.len() };
        edit::insert(program, at, |head| head.statements.extend(std::iter::repeat_n(statement, times)));
        Some(())
    }

    fn resize_array(&mut self, program: &mut Program) -> Option<()> {
        let arrays = (0..program.len()).filter(|&position| program.statements[position].op.takes_any_number());
        let position = self.chance.among(arrays)?;
        let length = program.statements[position].args.len();
        let arg_index = self.chance.below(length + 1);
        if length >= LONGEST_ARRAY || (arg_index < length && self.chance.odds(REMOVE_ELEMENT_ODDS)) {
            program.statements[position].args.remove(arg_index.min(length - 1));
            return Some(());
        }
        let copy = self.chance.sometimes_pick(&program.statements[position].args, COPY_ELEMENT_ODDS).cloned();
        let op = OpId::of(&program.statements[position].op);
        let need = Need { ty: self.catalog.op(op).params[0], taker: Some((op, 0)), depth: 1 };
        let before = program.len();
        let item = copy.unwrap_or_else(|| edit::insert(program, position, |head| self.argument(head, need, &[])));
        let moved = position + program.len() - before;
        program.statements[moved].args.insert(arg_index, item);
        Some(())
    }

    fn delete(&mut self, program: &mut Program) -> Option<()> {
        let position = self.chance.among((0..program.len()).filter(|&position| !program.is_used(position)))?;
        if program.len() <= 1 {
            return None;
        }
        *program = edit::remove(program, 1 << position);
        Some(())
    }

    /// Drops the statements that only make a value which nothing uses any more.
    pub fn tidy(&self, program: Program) -> Program {
        let program = if self.catalog.singles.is_empty() { program } else { singles::merged(program) };
        let has_effect = |&position: &usize| {
            let statement = &program.statements[position];
            position + 1 == program.len()
                || !statement.op.returns.is_reference()
                || self.catalog.sets_state(statement)
                || (matches!(statement.op.kind, OpKind::Call(_)) && !self.catalog.gives_generated_id(&statement.op))
                || crate::rows::stores_row(&statement.op)
                || (statement.vars().next().is_some() && self.catalog.entry_at(&program, position).reaches_target())
        };
        let needed = edit::with_inputs(&program, edit::mask((0..program.len()).filter(has_effect)));
        if needed == edit::first(program.len()) { program } else { edit::keep(&program, needed) }
    }
}

/// Updates a length argument after its buffer changed in length, as the 5 in `read(buffer, 0, 5)`.
fn keep_length_in_step(program: &mut Program, (position, arg_index): (usize, usize), old: usize, new: usize) {
    let mut later = program.statements[position].args[arg_index + 1..].iter_mut().rev();
    if let Some(count) = later.find(|arg| **arg == Arg::Literal(Literal::Int(old as i32))) {
        *count = Arg::Literal(Literal::Int(new as i32));
    } else if matches!(program.statements[position].op.kind, OpKind::Block(_)) {
        // If a helper method put the bytes into an object, update the sizes that are passed along with that object.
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
