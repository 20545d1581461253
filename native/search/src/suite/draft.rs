//! Runs a program as a test would be run, in a fresh class loader and again under another date, zone and locale. What
//! comes out the same both times may be asserted.

use fixedbitset::FixedBitSet;
use mockless_model::{
    BlockKind, ClassName, Expected, Literal, OpKind, Program, Snapshot, Statement, Text, Type, Value,
};
use tracing::debug;

use super::SuiteBuilder;
use super::effects::Findings;
use super::observe::is_hash;
use super::reads::FlakyRead;
use crate::catalog::{Catalog, OpId, is_copy};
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
    /// The statements of `observed` to assert: the result and what changed, or after a refusal what did not.
    pub effects: Vec<usize>,
    /// The other statements that are asserted if a mutant needs it, the best first.
    pub further: Vec<usize>,
    /// Whether the call gives nothing and changes nothing, so that `effects` only has state that it has spared.
    does_nothing: bool,
    pub probes: FixedBitSet,
    /// Those of `probes` that the call under test hits and the set-up does not.
    pub own: FixedBitSet,
    pub steps: u32,
    pub kills: Vec<Infection>,
    /// Whether a natural value would take the same path, and only a kill needs an odd one.
    pub has_needless_odd_value: bool,
}

impl Draft {
    pub fn throws(&self) -> bool {
        self.expected.iter().any(|it| matches!(it, Some(Expected::Throws { .. })))
    }

    /// Whether the test will assert an exception, or the content of something that its call gave or changed.
    pub fn shows_effect(&self) -> bool {
        let is_exact = |it: &Expected| !matches!(it, Expected::NotNull | Expected::InstanceOf(_) | Expected::Length(_));
        !self.does_nothing
            && self.effects.iter().any(|&position| self.expected[position].as_ref().is_some_and(is_exact))
    }
}

impl SuiteBuilder<'_, '_> {
    /// One draft for each program. `None` if it ends badly, ends differently each time, or has nothing to assert.
    pub(super) fn drafts(&mut self, programs: &[Program]) -> Result<Vec<Option<Draft>>, Stopped> {
        let coverage = self.meter.coverage(programs, LoaderScope::Confirm, CONFIRM_STEPS)?;
        let (mut drafts, mut refused) = (Vec::new(), Vec::new());
        for (base, run) in programs.iter().zip(coverage) {
            if !self.composer.catalog.is_expectable(base, &run.ending, run.at) {
                debug!(ending = ?run.ending, program = edit::brief(base), "refused a draft: no test may end so");
                drafts.push(None);
                continue;
            }
            let base = edit::prefix(base, run.at + 1);
            if self.composer.catalog.is_absurd(&base) || self.composer.catalog.passes_hidden_null(&base, &run) {
                drafts.push(None);
                continue;
            }
            let mut draft = self.draft(&base, &run)?;
            if draft.is_none()
                && let Some(with_state) = self.composer.with_state_to_clear(&base)
            {
                draft = self.drafts(&[with_state])?.pop().flatten();
            }
            if draft.is_none() && !self.composer.catalog.is_known_to_change_state(&base) {
                refused.push((drafts.len(), base, run));
            }
            drafts.push(draft);
        }
        // A call that does nothing can be tested, once another program has shown what it would have changed.
        for (position, base, run) in refused {
            if self.composer.catalog.is_known_to_change_state(&base) {
                drafts[position] = self.draft(&base, &run)?;
            }
        }
        Ok(drafts)
    }

    fn draft(&mut self, base: &Program, run: &Run) -> Result<Option<Draft>, Stopped> {
        if self.drafted >= FEWEST_DRAFTS && self.meter.is_past(DRAFTING_ENDS) {
            return Ok(None);
        }
        // Put a lambda's array in a variable, so that Java returns the same one each time, as the worker does.
        let is_lambda = |position: usize| matches!(base.statements[position].op.kind, OpKind::Lambda { .. });
        let base = self.composer.catalog.with_buffers_named(base, is_lambda);
        let findings = if run.ending != Ending::Returned {
            let (observed, effects) = (Observed::from(base.clone()), vec![base.len() - 1]);
            let expected = self.expectations(&observed)?;
            expected.map(|expected| Findings { observed, expected, effects, further: Vec::new(), does_nothing: false })
        } else if is_hash(&base.statements[base.len() - 1].op) {
            self.findings_of_hash_code(&base)?
        } else {
            self.findings(&base)?
        };
        let Some(Findings { observed, expected, effects, further, does_nothing }) = findings else { return Ok(None) };
        if effects.is_empty() {
            debug!(program = edit::brief(&base), "refused a draft: nothing to assert");
            return Ok(None);
        }
        self.drafted += 1;
        let (own, probes, steps) = (self.own_probes(&base, &run.probes)?, run.probes.clone(), run.steps);
        Ok(Some(Draft {
            has_needless_odd_value: false,
            base,
            observed,
            expected,
            effects,
            further,
            does_nothing,
            probes,
            own,
            steps,
            kills: Vec::new(),
        }))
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
        let [value, again] = runs.map(|values| &values[position]);
        // The sample beans that we write are renamed in the test file, which would change a long text.
        let is_sample = |statement: &Statement| is_block(&statement.op.kind, &BlockKind::Sample);
        let may_show_names = matches!(value, Snapshot::LongText { .. }) && program.statements.iter().any(is_sample);
        if value == again && !may_show_names && !is_hash(op) {
            let expected = match self.expectation(program, position, value) {
                Some(Expected::Equals(Literal::String(text))) => mockless_rules::own_text(self.index, program, &text),
                other => other,
            };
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
        // An id differs from run to run, but may be that of a row which the test has stored.
        let is_same_id = |&earlier: &usize| {
            self.gives_generated_id(&program.statements[earlier].op)
                && program.type_of(earlier).boxed() == op.returns.boxed()
                && program.is_used(earlier)
                && runs.iter().all(|values| values[earlier] == values[position] && values[earlier] != Snapshot::Failed)
        };
        if let Some(id) = (0..position).find(is_same_id).filter(|_| value != again && op.has_receiver()) {
            return Some(Expected::EqualTo(id));
        }
        let is_present = |value: &Snapshot| {
            !matches!(value, Snapshot::Nothing | Snapshot::Failed | Snapshot::Literal(Literal::Null))
        };
        let is_call = matches!(op.kind, OpKind::Call(_) | OpKind::CallStatic(_));
        (is_call && op.returns.is_reference() && is_present(value) && is_present(again)).then_some(Expected::NotNull)
    }

    /// The strongest assertion of a value, if it says something about the statement that gave it.
    pub(super) fn expectation(&self, program: &Program, position: usize, value: &Snapshot) -> Option<Expected> {
        let statement = &program.statements[position];
        let looks_again = statement.op.kind == OpKind::Value && statement.vars().next().is_some();
        let says_something = looks_again
            || is_copy(&statement.op)
            || is_block(&statement.op.kind, &BlockKind::FileContent)
            || matches!(
                statement.op.kind,
                OpKind::Call(_) | OpKind::CallStatic(_) | OpKind::GetField(_) | OpKind::Each(_)
            );
        let decodes = statement.op.member().is_some_and(|member| member.owner.is("java/io/ByteArrayOutputStream"));
        let is_unfit = match value {
            // The stream decodes with the platform's charset, so text beyond ASCII differs between machines.
            Snapshot::Literal(Literal::String(text)) => decodes && text.units().iter().any(|unit| *unit > 0x7f),
            Snapshot::LongText { .. } => decodes,
            Snapshot::ArrayLength(_) => looks_again,
            _ => is_hash(&statement.op),
        };
        if !says_something || is_unfit {
            return None;
        }
        let can_name = |class: &ClassName| self.can_write(&Type::Class(class.clone(), Vec::new()));
        let expected = match value.expected(&statement.op.returns)? {
            Expected::Equals(Literal::Class(class)) if !self.can_write(&class) => Expected::NotNull,
            Expected::EnumConstant(class, _) | Expected::InstanceOf(class) if !can_name(&class) => Expected::NotNull,
            Expected::Equals(Literal::Int(order)) if order != 0 && statement.op.is_comparison() => {
                Expected::Sign(order.signum() as i8)
            }
            Expected::Value(value) if !value.leaves().into_iter().all(|leaf| self.can_spell(leaf)) => Expected::NotNull,
            expected => expected,
        };
        if expected.literals().iter().filter_map(Literal::text).any(|text| names_our_class(&text)) {
            return None;
        }
        // A container is read again after the call only to assert its content, so drop a weaker assertion.
        if looks_again && expected.is_vague() { None } else { Some(expected) }
    }

    fn can_spell(&self, leaf: &Value) -> bool {
        match leaf {
            Value::Enum(class, _) => self.can_write(&Type::Class(class.clone(), Vec::new())),
            Value::Literal(Literal::Class(ty)) => self.can_write(ty),
            _ => true,
        }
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

/// Whether the text names a class that we generated for a lambda or a helper method, or the worker's folder for
/// files. The test will have neither.
pub(crate) fn names_our_class(text: &Text) -> bool {
    text.to_string().contains("Mockless")
}
