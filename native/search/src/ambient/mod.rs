//! Sets the state that code reads without being given it, such as the signed-in user, and reads what a call did to it.

mod files;
mod restoring;

use std::sync::Arc;

use mockless_model::{
    Arg, Block, BlockKind, ClassName, Literal, Member, Op, OpKind, Program, Removal, Statement, TestCase,
};

use crate::catalog::{Catalog, OpId};
use crate::compose::{Composer, Need};
use crate::edit;
use crate::tuning::*;
pub use files::{names_a_file, names_a_folder};
pub(crate) use restoring::{attach_restorations, restore_as, start_fixture};

/// One piece of state that outlives a test, with the ways to set it, to read it and to put it back.
#[derive(Clone, Debug)]
pub struct Ambient {
    /// The class that keeps it.
    pub holder: ClassName,
    /// Whether callers have mostly set it, as they have the signed-in user, and not left it at a default.
    pub is_usually_set: bool,
    /// Whether the team's base class sets it before each test.
    pub is_preset: bool,
    /// The target's methods that may read it, and those that may change it.
    pub readers: Vec<Member>,
    pub writers: Vec<Member>,
    /// Both have the best first.
    pub setters: Vec<Chain>,
    pub getters: Vec<Chain>,
    /// The first of these that works is used. There are none for state that the team's base class looks after.
    pub ways_back: Vec<WayBack>,
}

/// Operations of which each takes the result of the one before as its first argument.
#[derive(Clone, Debug)]
pub struct Chain {
    pub ops: Vec<Arc<Op>>,
    /// The first of the last operation's other arguments, if it is fixed. The search chooses the rest.
    pub key: Option<Literal>,
}

#[derive(Clone, Debug)]
pub enum WayBack {
    /// A block whose clean-up restores the state.
    Block(Arc<Block>),
    /// The calls that add and remove an entry, with the position of the argument that they share.
    Removal(Arc<Op>, Arc<Op>, usize),
}

/// An [`Ambient`] in the terms of one search.
pub(crate) struct State {
    holder: ClassName,
    is_usually_set: bool,
    is_preset: bool,
    /// These two hold indexes into `Layout::methods`.
    readers: Vec<usize>,
    writers: Vec<usize>,
    setters: Vec<Chain>,
    getters: Vec<Chain>,
    way_back: Option<WayBack>,
}

impl Chain {
    pub fn of(ops: Vec<Arc<Op>>) -> Chain {
        Chain { ops, key: None }
    }

    fn ends_with(&self, op: &Arc<Op>) -> bool {
        self.ops.last() == Some(op)
    }
}

impl WayBack {
    fn removal(&self) -> Option<Removal> {
        let WayBack::Removal(adds, removes, argument) = self else { return None };
        Some(Removal { adds: adds.member()?.clone(), removes: removes.member()?.clone(), argument: *argument })
    }
}

impl State {
    fn is_set_by(&self, statement: &Statement) -> bool {
        self.setters.iter().any(|setter| setter.ends_with(&statement.op))
    }

    fn is_set_in(&self, program: &Program) -> bool {
        program.statements.iter().any(|statement| self.is_set_by(statement))
    }

    fn odds(&self) -> f32 {
        if self.is_usually_set && !self.is_preset { SET_USUAL_STATE_ODDS } else { SET_OTHER_STATE_ODDS }
    }
}

impl Composer<'_> {
    /// Mostly appends the statements that set what a call of the operation will read, unless the program has set it.
    pub(crate) fn set_state_for(&mut self, program: &mut Program, op: OpId) {
        for index in 0..self.catalog.states.len() {
            let state = &self.catalog.states[index];
            if self.catalog.leads_to(op, &state.readers) && !state.is_set_in(program) && self.chance.odds(state.odds())
            {
                self.append_setter(program, index, None);
            }
        }
    }

    /// Mostly starts a finished program with the statements that set what the target reads, as far as it lacks them.
    fn set_ambient(&mut self, program: &mut Program) {
        for index in 0..self.catalog.states.len() {
            let state = &self.catalog.states[index];
            if !state.readers.is_empty() && !state.is_set_in(program) && self.chance.odds(state.odds()) {
                edit::insert(program, 0, |head| self.append_setter(head, index, None));
            }
        }
    }

    /// Now and then takes one statement that sets state out of the program, and sets anew whatever is then not set.
    pub(crate) fn vary_ambient(&mut self, program: &mut Program) -> Option<()> {
        if self.catalog.states.is_empty() || !self.chance.odds(VARY_STATE_ODDS) {
            return None;
        }
        let setters = (0..program.len() - 1).filter(|&position| self.catalog.sets_state(&program.statements[position]));
        if let Some(position) = self.chance.among(setters).filter(|&position| !program.is_used(position)) {
            *program = edit::remove(program, 1 << position);
        }
        self.set_ambient(program);
        Some(())
    }

    /// The program after the statements that set what its call would clear, if it has none. Without them, a call such as
    /// `logout` changes nothing.
    pub(crate) fn with_state_to_clear(&mut self, program: &Program) -> Option<Program> {
        let catalog = &self.catalog;
        let call = OpId::of(&program.statements[catalog.last_target_call(program)].op);
        let is_cleared =
            |state: &State| state.is_usually_set && catalog.leads_to(call, &state.writers) && !state.is_set_in(program);
        let (state, mut set_up) = (catalog.states.iter().position(is_cleared)?, Program::default());
        self.append_setter(&mut set_up, state, Some(0))?;
        set_up.append(program);
        Some(crate::singles::merged(set_up))
    }

    /// Appends the statements that set a state, by the setter of this rank or else by any.
    pub(crate) fn append_setter(&mut self, program: &mut Program, state: usize, rank: Option<usize>) -> Option<()> {
        let catalog = &self.catalog;
        let mut ranked: Vec<(usize, &Chain)> = catalog.states[state].setters.iter().enumerate().collect();
        ranked.retain(|(own, _)| rank.is_none_or(|rank| rank == *own));
        let weight = |(rank, setter): &(usize, &Chain)| {
            let trust: f32 = setter.ops.iter().map(|op| catalog.op(OpId::of(op)).stats.reliability()).product();
            trust * if *rank == 0 { FIRST_SETTER_WEIGHT } else { 1.0 }
        };
        let setter = self.chance.weighted(&ranked, weight)?.1.clone();
        let (start, mut previous) = (program.len(), None);
        for op in &setter.ops {
            let mut args = Vec::from_iter(previous.map(Arg::Var));
            if setter.ends_with(op) {
                args.extend(setter.key.clone().map(Arg::Literal));
            }
            let params = self.catalog.op(OpId::of(op)).params.clone();
            for (position, &ty) in params.iter().enumerate().skip(args.len()) {
                let need = Need { ty, taker: Some((OpId::of(op), position)), depth: 1 };
                args.push(self.argument(program, need, &args));
            }
            previous = Some(program.push(op, args));
        }
        if program.len() >= self.catalog.longest_program() {
            program.statements.truncate(start);
            return None;
        }
        Some(())
    }
}

impl Catalog<'_> {
    fn leads_to(&self, op: OpId, methods: &[usize]) -> bool {
        methods.iter().any(|&method| self.op(op).reach.nearness(method) > 0.0)
    }

    /// The positions of the states that are usually set when a request comes in, and that this handler or any reads.
    /// `MockMvc` itself sets the request and the locale, and what a handler prints is no part of its reply.
    pub(crate) fn states_before_request(&self, handler: Option<&Member>) -> Vec<usize> {
        let is_read =
            |state: &State| state.readers.iter().any(|&at| handler.is_none_or(|it| *it == self.layout.methods[at]));
        let is_needed = |state: &State| {
            let is_left_out = ["RequestContextHolder", "LocaleContextHolder", "System"].contains(&state.holder.local());
            state.is_usually_set && !state.is_preset && !state.setters.is_empty() && !is_left_out && is_read(state)
        };
        (0..self.states.len()).filter(|&index| is_needed(&self.states[index])).collect()
    }

    pub(crate) fn sets_state(&self, statement: &Statement) -> bool {
        self.states.iter().any(|state| state.is_set_by(statement))
    }

    /// Whether the test's set-up sets, in any way, the state that this statement of another test sets.
    pub(crate) fn sets_same_state(&self, test: &TestCase, setter: &Statement) -> bool {
        let sets =
            |state: &State, it: &Statement| state.is_set_by(it) || self.leads_to(OpId::of(&it.op), &state.writers);
        let mut states = self.states.iter().filter(|state| state.is_set_by(setter));
        states.any(|state| state.is_preset || test.program.statements[..test.focus].iter().any(|it| sets(state, it)))
    }

    /// What a test's name calls a statement that sets state: `signIn`, or `setTenant` for `TenantContext.set`.
    pub(crate) fn name_of_setter(&self, statement: &Statement) -> Option<String> {
        let state = self.states.iter().find(|state| state.is_set_by(statement))?;
        let name = match &statement.op.kind {
            OpKind::Block(block) => return Some(block.name.clone()),
            _ => &*statement.op.member()?.name,
        };
        let has_key = state.setters.iter().any(|setter| setter.key.is_some());
        let subject = match statement.args.first() {
            Some(Arg::Literal(Literal::String(key))) if has_key => key.to_string(),
            _ if name == "set" => {
                state.holder.local().trim_end_matches("Holder").trim_end_matches("Context").to_owned()
            }
            _ => return Some(name.to_owned()),
        };
        Some(format!("set_{subject}"))
    }

    /// The reads that may show what the call under test did to ambient state. Each is a program of its own.
    pub(crate) fn reads_of_state(&self, program: &Program, focus: usize) -> Vec<Program> {
        let (call, mut reads) = (&program.statements[focus], Vec::new());
        // A call that gets to the target by reflection, as a request does, may run any of its methods.
        let is_opaque = !self.op(OpId::of(&call.op)).may_reach_target();
        let may_write = |state: &&State| {
            self.leads_to(OpId::of(&call.op), &state.writers) || (is_opaque && !state.writers.is_empty())
        };
        for getter in self.states.iter().filter(may_write).flat_map(|state| &state.getters) {
            let Some(last) = getter.ops.last() else { continue };
            let keys: Vec<Option<Arg>> = match last.params.get(usize::from(getter.ops.len() > 1)) {
                None => vec![None],
                Some(_) if getter.key.is_some() => vec![getter.key.clone().map(Arg::Literal)],
                Some(wanted) => {
                    let fits = |arg: &&Arg| matches!(arg, Arg::Literal(key) if key.ty().as_ref() == Some(wanted));
                    call.args.iter().filter(fits).cloned().map(Some).collect()
                }
            };
            for key in keys {
                let mut read = Program::default();
                for op in &getter.ops {
                    let previous = read.len().checked_sub(1).map(Arg::Var);
                    read.push(op, previous.into_iter().chain(key.clone().filter(|_| op == last)).collect());
                }
                reads.push(read);
            }
        }
        reads
    }

    /// Whether the operation is one by which the team's factory or base class makes an object.
    pub(crate) fn is_provided(&self, op: &Op) -> bool {
        match &op.kind {
            OpKind::Block(block) => matches!(block.kind, BlockKind::Inherited { .. }),
            _ => op.member().is_some_and(|member| self.subject.provided.contains(member)),
        }
    }
}
