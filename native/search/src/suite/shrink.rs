//! Makes a program as short and plain as it can be while it still covers, kills or shows what it was chosen for.

use fixedbitset::FixedBitSet;
use mockless_model::{Arg, BlockKind, Literal, OpKind, Primitive, Program, Snapshot, Type};
use tracing::debug;

use super::SuiteBuilder;
use super::draft::names_our_class;
use crate::budget::Meter;
use crate::catalog::Shape;
use crate::compose::Composer;
use crate::executor::{Ending, LoaderScope, Stopped};
use crate::sample_files::{is_block, with_shorter_patch};
use crate::tuning::*;
use crate::{edit, singles, values};

/// The probes that a test was chosen to hit, and the mutants that it was chosen to kill.
pub(super) struct Job {
    pub probes: FixedBitSet,
    pub mutants: Vec<usize>,
}

/// Runs a shrunk program, and says whether it is still good for its purpose, such as showing a broken contract.
pub(crate) type Judge<'j> = &'j dyn Fn(&mut Composer, &mut Meter, &Program) -> Result<bool, Stopped>;

#[derive(Clone, Copy)]
enum Purpose<'j> {
    Job(&'j Job),
    Judged(Judge<'j>),
}

struct Shrinking<'j> {
    program: Program,
    purpose: Purpose<'j>,
    tries: usize,
}

impl SuiteBuilder<'_, '_> {
    pub(super) fn shrink(&mut self, program: &Program, job: &Job, hurry: bool) -> Result<Program, Stopped> {
        self.shrink_for(program, Purpose::Job(job), hurry)
    }

    /// Shortens the program's arguments, but unlike [`SuiteBuilder::shrink`] does not try to drop its calls.
    pub(super) fn with_plain_values(&mut self, program: &Program, job: &Job) -> Result<Program, Stopped> {
        let mut state = Shrinking { program: program.clone(), purpose: Purpose::Job(job), tries: 0 };
        self.inline_results(&mut state)?;
        self.simplify_arguments(&mut state)?;
        Ok(state.program)
    }

    pub(crate) fn shrink_while(&mut self, program: &Program, judge: Judge) -> Result<Program, Stopped> {
        let shrunk = self.shrink_for(program, Purpose::Judged(judge), false)?;
        self.natural_while(&shrunk, judge)
    }

    fn shrink_for(&mut self, program: &Program, purpose: Purpose, hurry: bool) -> Result<Program, Stopped> {
        let tries = if hurry { MOST_SHRINK_TRIES - HURRIED_SHRINK_TRIES } else { 0 };
        let mut state = Shrinking { program: program.clone(), purpose, tries };
        if matches!(purpose, Purpose::Job(_)) {
            let plainer = self.composer.reentered(program);
            self.take_first(&mut state, plainer)?;
        }
        self.drop_statements(&mut state)?;
        let before = state.program.clone();
        if !hurry {
            self.inline_results(&mut state)?;
            let unbuilt = state.program.clone();
            self.use_common_recipes(&mut state, true)?;
            if state.program != unbuilt {
                // Go round once more, because a builder that was just brought in may itself come from a factory.
                self.use_common_recipes(&mut state, true)?;
            }
            self.simplify_objects(&mut state)?;
        }
        self.simplify_arguments(&mut state)?;
        if state.program != before && !hurry {
            self.drop_statements(&mut state)?;
        }
        self.use_common_recipes(&mut state, false)?;
        let in_folder = self.composer.catalog.with_missing_file(&state.program);
        self.take_first(&mut state, in_folder)?;
        debug!(from = edit::brief(program), to = edit::brief(&state.program), state.tries, "shrank a program");
        Ok(state.program)
    }

    /// Replaces a call with the literal that it returned, where that served only as an argument.
    fn inline_results(&mut self, state: &mut Shrinking) -> Result<(), Stopped> {
        let is_operand = |catalog: &crate::catalog::Catalog, program: &Program, var: usize| {
            let is_plain = program.type_of(var).unboxed().is_some() || *program.type_of(var) == Type::string();
            is_plain
                && !catalog.gives_generated_id(&program.statements[var].op)
                && !crate::rows::stores_row(&program.statements[var].op)
                && !program.statements[var].args.is_empty()
                && program.statements[var].op.kind != OpKind::Value
                && program.is_used(var)
                && program.statements.iter().all(|statement| statement.receiver() != Some(var))
        };
        let mut var = state.program.len();
        while let Some(operand) =
            (0..var.min(state.program.len())).rev().find(|&var| is_operand(&self.composer.catalog, &state.program, var))
        {
            var = operand;
            let run = self.meter.values_of(state.program.clone().into(), LoaderScope::Search, MANY_STEPS)?;
            if let Some(Snapshot::Literal(value)) = run.values.get(var)
                && *value != Literal::Null
                && !value.text().is_some_and(|text| names_our_class(&text))
                && values::length(value).is_none_or(|length| length <= LONGEST_INLINED_RESULT)
            {
                let mut without = state.program.clone();
                edit::replace_uses(&mut without, var, &Arg::Literal(value.clone()));
                self.take_first(state, vec![edit::remove(&without, 1 << var)])?;
            }
        }
        Ok(())
    }

    /// Makes objects as the project's test builders do, or else as its fixtures and the tests so far do.
    fn use_common_recipes(&mut self, state: &mut Shrinking, of_builders: bool) -> Result<(), Stopped> {
        let mut var = state.program.len();
        while var > 0 {
            var = (var - 1).min(state.program.len() - 1);
            let catalog = &mut self.composer.catalog;
            let candidates = match of_builders {
                true => catalog.made_by_builders(&state.program, var),
                false => self.common_recipes.applied(catalog, &state.program, var),
            };
            // Always allow one try, or the tests that took longest to shrink would never share their set-up.
            state.tries = state.tries.min(MOST_SHRINK_TRIES - 1);
            self.take_first(state, candidates)?;
        }
        Ok(())
    }

    fn drop_statements(&mut self, state: &mut Shrinking) -> Result<(), Stopped> {
        let mut position = state.program.len();
        while position > 0 {
            position = (position - 1).min(state.program.len() - 1);
            let program = &state.program;
            let mut candidates = vec![edit::remove(program, 1 << position)];
            for stand_in in self.stand_ins(program, position) {
                let mut without = program.clone();
                edit::replace_uses(&mut without, position, &stand_in);
                candidates.push(edit::remove(&without, 1 << position));
            }
            self.take_first(state, candidates)?;
        }
        Ok(())
    }

    /// What could take the place of a variable: an earlier one, or for a plain value a literal.
    fn stand_ins(&mut self, program: &Program, var: usize) -> Vec<Arg> {
        // A temporary path among the settings of the beans stays, so that all tests share them.
        let is_setting = program.statements.iter().any(|it| it.op.is_single() && it.vars().any(|used| used == var));
        if is_setting && *program.type_of(var) == Type::string() {
            return Vec::new();
        }
        let catalog = &mut self.composer.catalog;
        if !program.is_used(var) || program.statements[var].op.is_single() {
            return Vec::new();
        }
        // An id stays tied to its row, or the test would no longer find it. Two dates of rows stay two.
        let op = &program.statements[var].op;
        let is_column =
            program.statements.iter().any(|it| crate::rows::is_row_helper(&it.op) && it.vars().any(|it| it == var));
        if catalog.gives_generated_id(op)
            || crate::rows::stores_row(op)
            || (is_column && catalog.is_of_jdk(&op.returns))
        {
            return Vec::new();
        }
        if program.statements.iter().any(|it| crate::rows::is_database_call(&it.op) && it.vars().any(|it| it == var)) {
            return Vec::new();
        }
        let ty = catalog.type_of(program, var);
        let fitting = (0..var).rev().filter(|&earlier| catalog.fits(catalog.type_of(program, earlier), ty));
        let mut found: Vec<Arg> = fitting.take(MOST_STAND_IN_VARIABLES).map(Arg::Var).collect();
        // A row's price should not also be its discount.
        if catalog.graph_op().is_some() && catalog.is_of_jdk(catalog.ty(ty)) {
            found.clear();
        }
        let is_receiver = program.statements.iter().any(|statement| statement.receiver() == Some(var));
        let only_objects = program.statements.iter().all(|statement| {
            (0..statement.args.len()).all(|arg_index| {
                statement.args[arg_index] != Arg::Var(var) || statement.op.param(arg_index).is_class("java/lang/Object")
            })
        });
        match catalog.shape(ty) {
            _ if is_receiver => {}
            Some(Shape::Number(kind)) => found.extend([3, 1, 0].map(|value| Arg::Literal(values::number(kind, value)))),
            Some(Shape::String) => {
                found.push(Arg::Literal(Literal::string(PLAIN_TEXT)));
                // Try the text itself too. As a direct argument, it can later be made to suit the parameter's name.
                let statement = &program.statements[var];
                if let (OpKind::Value, [Arg::Literal(text)]) = (&statement.op.kind, &statement.args[..])
                    && values::length(text) <= Some(LONGEST_INLINED_RESULT)
                {
                    found.push(Arg::Literal(text.clone()));
                }
            }
            // Try blank bytes for a sample file, which may serve only as a buffer.
            Some(Shape::Bytes) if catalog.content(program, var).is_some() => {
                found.extend([8, 1024].map(|length| Arg::Literal(Literal::Bytes(vec![0; length].into()))));
            }
            _ if only_objects => found.push(Arg::Literal(Literal::string(PLAIN_TEXT))),
            _ => {}
        }
        found
    }

    fn simplify_objects(&mut self, state: &mut Shrinking) -> Result<(), Stopped> {
        let mut var = state.program.len();
        while var > 0 {
            var = (var - 1).min(state.program.len() - 1);
            let mut candidates = self.composer.catalog.remade(&state.program, var);
            candidates.truncate(2 * SHRINK_BATCH);
            self.take_first(state, candidates)?;
        }
        for var in 0..state.program.len() {
            let candidate = self.composer.catalog.with_sibling_bean(&state.program, var);
            self.take_first(state, Vec::from_iter(candidate))?;
        }
        // Replace each null with an object, so that a null stays only where the test is about it.
        for from_end in 1..=state.program.len() {
            for arg_index in 0..state.program.statements[state.program.len() - from_end].args.len() {
                let place = (state.program.len() - from_end, arg_index);
                let candidates = self.composer.catalog.without_null(&state.program, place);
                self.take_first(state, candidates)?;
            }
        }
        Ok(())
    }

    fn simplify_arguments(&mut self, state: &mut Shrinking) -> Result<(), Stopped> {
        for position in 0..state.program.len() {
            let mut arg_index = 0;
            while arg_index < state.program.statements[position].args.len() {
                let candidates = self.simpler_argument(state, (position, arg_index));
                if !self.take_first(state, candidates)? {
                    arg_index += 1;
                }
            }
        }
        Ok(())
    }

    /// Copies of the program with one element fewer in an array or a list, or with a shorter patch for a file.
    fn simpler_argument(&self, state: &Shrinking, (position, arg_index): (usize, usize)) -> Vec<Program> {
        let program = &state.program;
        let statement = &program.statements[position];
        if is_block(&statement.op.kind, &BlockKind::Overwrite) {
            return if arg_index == 0 { with_shorter_patch(program, position) } else { Vec::new() };
        }
        let mut candidates = Vec::new();
        if statement.op.takes_any_number() && statement.args.len() > 1 {
            let mut shorter = program.clone();
            shorter.statements[position].args.remove(arg_index);
            // Also try lowering the later numbers by one, since they may be indexes of the elements after this one.
            let numbers = edit::literals(&shorter).filter(|((at, _), _)| *at > position);
            let lowered = numbers.filter_map(|(place, literal)| match literal.bits()? {
                (kind @ (Primitive::Int | Primitive::Long), number)
                    if (1..=statement.args.len() as i64).contains(&number) =>
                {
                    Some((place, values::number(kind, number - 1)))
                }
                _ => None,
            });
            let mut renumbered = shorter.clone();
            lowered.for_each(|(place, lower)| edit::set_literal(&mut renumbered, place, lower));
            candidates.extend([shorter, renumbered]);
            candidates.dedup();
        }
        candidates
    }

    /// Makes the first candidate that still serves `state.purpose` the current program. Returns whether there was one.
    fn take_first(&mut self, state: &mut Shrinking, mut candidates: Vec<Program>) -> Result<bool, Stopped> {
        candidates = candidates.into_iter().map(singles::merged).filter(|it| !it.is_empty()).collect();
        let job = match state.purpose {
            Purpose::Job(job) => job,
            Purpose::Judged(judge) => {
                for candidate in candidates.into_iter().take(MOST_SHRINK_TRIES.saturating_sub(state.tries)) {
                    state.tries += 1;
                    if judge(self.composer, self.meter, &candidate)? {
                        state.program = candidate;
                        return Ok(true);
                    }
                }
                return Ok(false);
            }
        };
        let (catalog, unreality) = (&self.composer.catalog, self.composer.catalog.unreality(&state.program));
        candidates.retain(|candidate| catalog.unreality(candidate) <= unreality + OWN_USE_COST);
        for chunk in candidates.chunks(if job.mutants.is_empty() { SHRINK_BATCH } else { SHRINK_BATCH_WITH_MUTANTS }) {
            if state.tries >= MOST_SHRINK_TRIES {
                break;
            }
            state.tries += chunk.len();
            let runs = self.meter.coverage(chunk, LoaderScope::Search, MOST_STEPS)?;
            state.tries += runs.iter().map(|run| (run.steps / STEPS_PER_SHRINK_TRY) as usize).sum::<usize>();
            for (candidate, run) in chunk.iter().zip(runs) {
                let whole = run.ending == Ending::Returned || run.at + 1 == candidate.len();
                if whole
                    && self.composer.catalog.is_expectable(candidate, &run.ending, run.at)
                    && job.probes.is_subset(&run.probes)
                    && !self.composer.catalog.passes_hidden_null(candidate, &run)
                    && self.kills_all(candidate, &job.mutants)?
                    && (self.may_show_effect(candidate)? || !self.may_show_effect(&state.program)?)
                {
                    state.program = candidate.clone();
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    pub(super) fn kills_all(&mut self, program: &Program, mutants: &[usize]) -> Result<bool, Stopped> {
        if mutants.is_empty() {
            return Ok(true);
        }
        let observed = self.composer.catalog.observed(program);
        let mutant_runs = self.meter.try_mutants(&[observed], mutants, MANY_STEPS)?;
        let kills =
            mutant_runs.iter().flat_map(|mutant_run| &mutant_run.infected).filter(|infection| infection.is_kill());
        Ok(kills.count() == mutants.len())
    }
}
