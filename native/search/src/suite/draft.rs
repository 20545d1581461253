//! Runs a program as a test would be run, in a fresh class loader and again under another date, zone and locale. What
//! comes out the same both times may be asserted.

use fixedbitset::FixedBitSet;
use mockless_model::{
    BlockKind, ClassName, Expected, Literal, OpKind, Program, Snapshot, Statement, Strength, Text, Type,
};
use tracing::debug;

use super::SuiteBuilder;
use super::observe::is_hash;
use super::reads::FlakyRead;
use crate::catalog::{Catalog, OpId};
use crate::edit;
use crate::executor::{Dependence, Ending, Infection, LoaderScope, Observed, Run, Stopped};
use crate::sample_files::is_block;
use crate::tuning::*;

/// A program that can become a test, before its assertions are chosen.
#[derive(Clone)]
pub(super) struct Draft {
    /// The program without the getter calls that `observed` appends to it.
    pub base: Program,
    pub observed: Observed,
    /// What can be asserted of each statement of `observed`, as far as two runs in different surroundings agree.
    pub expected: Vec<Option<Expected>>,
    pub probes: FixedBitSet,
    /// Those of `probes` that the call under test hits and the set-up does not.
    pub own: FixedBitSet,
    pub steps: u32,
    pub kills: Vec<Infection>,
}

impl SuiteBuilder<'_, '_> {
    /// One draft for each program. `None` if it ends badly, ends differently each time, or has nothing to assert.
    pub(super) fn drafts(&mut self, programs: &[Program]) -> Result<Vec<Option<Draft>>, Stopped> {
        let coverage = self.meter.coverage(programs, LoaderScope::Confirm, CONFIRM_STEPS)?;
        let mut drafts = Vec::new();
        for (base, run) in programs.iter().zip(coverage) {
            let draft = if self.composer.catalog.is_expectable(base, &run.ending, run.at) {
                self.draft(edit::prefix(base, run.at + 1), run)?
            } else {
                debug!(ending = ?run.ending, program = edit::brief(base), "refused a draft: no test may end so");
                None
            };
            drafts.push(draft);
        }
        Ok(drafts)
    }

    fn draft(&mut self, base: Program, run: Run) -> Result<Option<Draft>, Stopped> {
        // Put a lambda's array in a variable, so that Java returns the same one each time, as the worker does.
        let is_lambda = |position: usize| matches!(base.statements[position].op.kind, OpKind::Lambda { .. });
        let base = self.composer.catalog.with_buffers_named(&base, is_lambda);
        let mut observed =
            if run.ending == Ending::Returned { self.composer.catalog.observed(&base) } else { base.clone().into() };
        let mut expected = self.expectations(&observed)?;
        if expected.is_none() && observed.first_observer < observed.program.len() {
            // Do without the appended getter calls, since one of them may loop or be blocked by the guard.
            observed = base.clone().into();
            expected = self.expectations(&observed)?;
        }
        let Some(mut expected) = expected else { return Ok(None) };
        if let Some(longer) = self.composer.catalog.with_plain_line_ends(&observed, &expected)
            && let Some(more) = self.expectations(&longer)?
            && more[expected.len()..].iter().flatten().any(|it| *it != Expected::NotNull)
        {
            (observed, expected) = (longer, more);
        }
        for (statement, value) in observed.program.statements.iter().zip(&expected) {
            value.iter().for_each(|value| self.composer.catalog.stats(OpId::of(&statement.op)).showed(value));
        }
        let own = self.own_probes(&base, &run.probes)?;
        let draft = Draft { base, observed, expected, probes: run.probes, own, steps: run.steps, kills: Vec::new() };
        if self.composer.catalog.assertable(&draft).is_empty() {
            debug!(program = edit::brief(&draft.base), "refused a draft: nothing to assert");
            return Ok(None);
        }
        Ok(Some(draft))
    }

    /// What can be asserted of each statement. `None` if the ending depends on the date, zone or locale.
    pub(super) fn expectations(&mut self, observed: &Observed) -> Result<Option<Vec<Option<Expected>>>, Stopped> {
        let mut run = |scope| self.meter.values_of(observed.clone(), scope, CONFIRM_STEPS);
        let (first, mut second) = (run(LoaderScope::Confirm)?, run(LoaderScope::Varied)?);
        if let Some(dependence) = second.dependence.take() {
            let focus = self.composer.catalog.focus(&observed.program, observed.first_observer);
            if dependence.decides || edit::has(dependence.moving, focus) {
                let call = OpId::of(&observed.program.statements[focus].op);
                self.flaky_reads.push(FlakyRead { call, read: dependence.read.clone(), probes: first.probes.clone() });
            }
            if dependence.decides {
                debug!(read = dependence.read, "refused a draft: its path depends on a read");
                return Ok(None);
            }
            forget_moving_results(&mut second, &dependence);
        }
        let (catalog, program) = (&self.composer.catalog, &observed.program);
        if first.at != second.at
            || first.at + 1 < program.len()
            || [&first, &second].iter().any(|run| !catalog.is_expectable(program, &run.ending, run.at))
        {
            debug!(first = ?first.ending, second = ?second.ending, "refused a draft: it does not end well twice");
            return Ok(None);
        }
        let mut expected: Vec<_> = (0..first.values.len().min(second.values.len()))
            .map(|position| catalog.steady(program, position, [&first.values, &second.values]))
            .collect();
        if first.ending != Ending::Returned {
            expected.extend(catalog.expected_exception(program, [&first.ending, &second.ending]).map(Some));
        }
        Ok((expected.len() == program.len()).then_some(expected))
    }
}

impl Catalog<'_> {
    /// The strongest assertion of a statement's value that holds in both runs, if there is one.
    fn steady(&self, program: &Program, position: usize, runs: [&[Snapshot]; 2]) -> Option<Expected> {
        let op = &program.statements[position].op;
        let has_short_source = || {
            let source = program.statements[position].args[0].var();
            source.is_none_or(|source| !matches!(runs[0][source], Snapshot::ArrayLength(_)))
        };
        // An `Arrays.copyOf` shows the start of an array. Assert it only if the whole array is too long to assert.
        if op.kind.is_copy_of() && has_short_source() {
            return None;
        }
        let [value, again] = runs.map(|values| &values[position]);
        // The sample beans that we write are renamed in the test file, which would change hash codes and long texts.
        let is_sample = |statement: &Statement| is_block(&statement.op.kind, &BlockKind::Sample);
        let may_show_names =
            (is_hash(op) || matches!(value, Snapshot::LongText { .. })) && program.statements.iter().any(is_sample);
        if value == again && !may_show_names {
            let expected = self.expectation(program, position, value);
            if expected.is_some()
                || !matches!(value, Snapshot::Literal(Literal::String(_)) | Snapshot::LongText { length: 0, .. })
            {
                return expected;
            }
        }
        if is_hash(op) && *value != Snapshot::Failed {
            let is_twin = |&earlier: &usize| {
                program.statements[earlier].op == *op && runs.iter().all(|values| values[earlier] == values[position])
            };
            return (0..position).rev().find(is_twin).map(Expected::EqualTo);
        }
        let is_present = |value: &Snapshot| {
            !matches!(value, Snapshot::Nothing | Snapshot::Failed | Snapshot::Literal(Literal::Null))
        };
        let is_call = matches!(op.kind, OpKind::Call(_) | OpKind::CallStatic(_));
        (is_call && op.returns.is_reference() && is_present(value) && is_present(again)).then_some(Expected::NotNull)
    }

    fn expectation(&self, program: &Program, position: usize, value: &Snapshot) -> Option<Expected> {
        let statement = &program.statements[position];
        let looks_again = statement.op.kind == OpKind::Value && statement.vars().next().is_some();
        let says_something = looks_again
            || is_block(&statement.op.kind, &BlockKind::FileContent)
            || matches!(statement.op.kind, OpKind::Call(_) | OpKind::CallStatic(_) | OpKind::GetField(_));
        let decodes = statement.op.member().is_some_and(|member| member.owner.is("java/io/ByteArrayOutputStream"));
        let is_unfit = match value {
            // The stream decodes with the platform's charset, so text beyond ASCII differs between machines.
            Snapshot::Literal(Literal::String(text)) => {
                names_our_class(text) || (decodes && text.units().iter().any(|unit| *unit > 0x7f))
            }
            Snapshot::LongText { length, start } => decodes || (*length == 0 && names_our_class(start)),
            Snapshot::ArrayLength(_) => looks_again,
            _ => false,
        };
        if !says_something || is_unfit {
            return None;
        }
        let can_name = |class: &ClassName| self.can_write(&Type::Class(class.clone(), Vec::new()));
        let expected = match value.expected(&statement.op.returns)? {
            Expected::Equals(Literal::Class(class)) if !self.can_write(&class) => Expected::NotNull,
            Expected::EnumConstant(class, _) | Expected::InstanceOf(class) if !can_name(&class) => Expected::NotNull,
            expected => expected,
        };
        // An array or list is read again after the call only to assert its content, so drop a weaker assertion.
        if looks_again && expected.is_vague() { None } else { Some(expected) }
    }

    /// The statements whose assertions would say something about the target, the most relevant first.
    pub(super) fn assertable(&self, draft: &Draft) -> Vec<usize> {
        let (program, end) = (&draft.observed.program, draft.observed.first_observer);
        let focus = self.focus(program, end);
        // Only the objects that were passed to the target, or came from it, can show what it did.
        let calls = (0..focus).filter(|&position| self.entry_at(program, position).reaches_target());
        let mut touched = edit::with_inputs(program, edit::mask(calls.chain([focus])));
        for (position, statement) in program.statements.iter().enumerate().skip(focus) {
            touched |= u128::from(statement.vars().any(|var| edit::has(touched, var))) << position;
        }
        let mut found: Vec<(Relevance, usize)> = Vec::new();
        for (position, expected) in draft.expected.iter().enumerate().skip(focus) {
            let Some(expected) = expected else { continue };
            if !edit::has(touched, position) && *expected != Expected::EqualTo(focus) {
                continue;
            }
            let statement = &program.statements[position];
            let is_input = |value| edit::literals(program).any(|((at, _), literal)| at < end && literal == value);
            let unchanged =
                statement.op.kind == OpKind::Value && statement.vars().all(|var| is_as_written(program, var, expected));
            let rank = match expected.strength() {
                _ if unchanged => continue,
                Strength::Exception | Strength::Relation => Relevance::ExceptionOrAgreement,
                Strength::Presence if position != focus => continue,
                Strength::Presence => Relevance::ResultNotNull,
                Strength::Identity if position == focus => Relevance::TypeOrIdentityOfResult,
                Strength::Identity => Relevance::OtherTypeOrIdentity,
                _ if position == focus || position + 1 == end => Relevance::Result,
                _ if !self.entry_at(program, position).stats.varies => Relevance::GetterThatNeverVaries,
                _ if expected.is_default() => Relevance::DefaultValue,
                _ if matches!(expected, Expected::Equals(value) if is_input(value)) => Relevance::StoredInput,
                _ if statement.receiver() == Some(focus) => Relevance::GetterOfResult,
                _ => Relevance::OtherGetter,
            };
            found.push((rank, position));
        }
        found.sort_unstable();
        found.into_iter().map(|(_, position)| position).collect()
    }
}

/// Erases the results that depend on the clock or the like. Of each, only whether it is always non-null is kept.
fn forget_moving_results(run: &mut Run, dependence: &Dependence) {
    for (position, value) in run.values.iter_mut().enumerate() {
        if edit::has(dependence.moving, position) {
            let is_there = !edit::has(dependence.sometimes_absent, position);
            *value = if is_there { Snapshot::Object { same_as: None, class: None } } else { Snapshot::Failed };
        }
    }
    if edit::has(dependence.moving, run.at)
        && let Ending::Threw { message, .. } = &mut run.ending
    {
        *message = None;
    }
}

/// Whether the text names a class that we generated for a lambda or a helper method. The test will not have that class.
fn names_our_class(text: &Text) -> bool {
    text.to_string().contains("Mockless")
}

/// Whether an array still holds just what the test put in it.
fn is_as_written(program: &Program, var: usize, expected: &Expected) -> bool {
    let args = &program.statements[var].args;
    let are = |items: &[Literal]| {
        args.len() == items.len()
            && args.iter().zip(items).all(|(arg, item)| *arg == mockless_model::Arg::Literal(item.clone()))
    };
    match expected {
        Expected::Equals(content) => are(std::slice::from_ref(content)),
        Expected::Elements(items) => are(items),
        _ => false,
    }
}
