//! Proves that a test depends on what its call does: it fails when the body of that method is emptied.

use std::collections::BTreeMap;

use mockless_model::{Expected, Literal, Program, Strength, TestCase, Type};
use tracing::debug;

use crate::edit;
use crate::executor::{Infection, Mistake, MistakeKind, Observed, Stopped};
use crate::explore::Archive;
use crate::suite::SuiteBuilder;
use crate::suite::draft::Draft;
use crate::suite::shrink::Job;
use crate::tuning::*;

impl SuiteBuilder<'_, '_> {
    /// Whether an assertion fails when the call under test does nothing. Where doing nothing is the behaviour, one must
    /// fail when a guard that the call takes is negated, or when its result is flipped.
    pub(in crate::suite) fn is_proven(&mut self, test: &TestCase) -> Result<bool, Stopped> {
        let is_proven = self.proves(&test.program, test.focus, &test.expected)?;
        if !is_proven {
            debug!(program = edit::brief(&test.program), ?test.expected, "refused a test: an emptied body passes it");
        }
        Ok(is_proven)
    }

    /// Whether the draft would be proven if it asserted all that it may.
    pub(super) fn is_provable(&mut self, draft: &Draft) -> Result<bool, Stopped> {
        let program = &draft.observed.program;
        let focus = self.composer.catalog.focus(program, draft.observed.first_observer);
        let expected = draft
            .effects
            .iter()
            .chain(&draft.further)
            .filter_map(|&at| Some((at, draft.expected[at].clone()?)))
            .collect();
        self.proves(program, focus, &expected)
    }

    /// Replaces a draft that cannot be proven, such as one that adds zero, with one that can and does the same job.
    pub(super) fn make_provable(
        &mut self,
        archive: &Archive,
        draft: &mut Draft,
        job: &Job,
        end: f64,
    ) -> Result<(), Stopped> {
        if self.meter.is_late(end) || draft.steps > SLOW_PROGRAM_STEPS || self.is_provable(draft)? {
            return Ok(());
        }
        let mut programs = self.plain_variants(draft);
        let plain = programs.clone();
        programs.extend(self.distant_variants(archive, draft));
        let mut tries = 0;
        for program in self.hitting(draft, programs, &job.probes)?.into_iter().take(MOST_VARIANTS_TO_PROVE) {
            if tries == MOST_DRAFTS_OF_VARIANTS || self.meter.is_late(end) {
                break;
            }
            if !self.may_be_provable(&program)? {
                continue;
            }
            tries += 1;
            if let Some(other) = self.in_place_of(draft, &program, job)?
                && self.is_provable(&other)?
            {
                let mut shrunk = other.clone();
                if !plain.contains(&program) {
                    self.tidy_draft(&mut shrunk, job)?;
                }
                *draft = if self.is_provable(&shrunk)? { shrunk } else { other };
                debug!(program = edit::brief(&draft.base), "replaced a draft that an emptied body passed");
                break;
            }
        }
        Ok(())
    }

    /// A cheap first look, which takes every getter's value to be one that a test can assert.
    fn may_be_provable(&mut self, program: &Program) -> Result<bool, Stopped> {
        let Observed { program, first_observer } = self.composer.catalog.observed(program);
        let focus = self.composer.catalog.focus(&program, first_observer);
        let values = (focus..program.len()).filter(|&position| *program.type_of(position) != Type::Void);
        let any_value = Expected::Equals(Literal::Int(1));
        self.proves(&program, focus, &values.map(|position| (position, any_value.clone())).collect())
    }

    fn proves(
        &mut self,
        program: &Program,
        focus: usize,
        expected: &BTreeMap<usize, Expected>,
    ) -> Result<bool, Stopped> {
        if expected.values().eq([&Expected::Equals(Literal::Null)]) && self.only_hands_on(program, focus) {
            return Ok(false);
        }
        let compares_twins = expected.values().any(|it| *it == Expected::EqualTo(focus));
        if compares_twins || expected.get(&focus).is_some_and(|result| needs_no_run(program, focus, result)) {
            return Ok(true);
        }
        // A getter that fails makes the assertion that reads it fail. A crash of the call itself does so only if the
        // result is asserted.
        let fails = |infection: &Infection| {
            infection.noticed_by(expected.range(focus..).map(|(position, it)| (*position, it))) != 0
        };
        // There is no body to empty if the method is inherited, or is a constructor that only calls `super`.
        let emptied = self.with_emptied_body(program, focus)?;
        if emptied.is_empty() || emptied.iter().any(fails) {
            return Ok(true);
        }
        let guards = self.mistakes.negated_guards.clone();
        // A guard may be there so that the call does not throw.
        Ok(self.only_in_call(program, focus, &guards)?.iter().any(|it| it.crashed || fails(it)))
    }

    /// Whether the call is given an object and decides nothing. A null from it is then that object's own answer.
    fn only_hands_on(&self, program: &Program, focus: usize) -> bool {
        let (catalog, call) = (&self.composer.catalog, &program.statements[focus]);
        let reached = &catalog.entry_at(program, focus).reach.methods;
        let decides = |method: usize| catalog.layout.branches.iter().any(|branch| branch.place.method == method);
        call.vars().any(|var| Some(var) != call.receiver())
            && !reached.is_empty()
            && !reached.iter().any(|(method, _)| decides(*method))
    }

    /// Empties the method that is called. If that is not the target's, it empties in turn those that the call leads to.
    fn with_emptied_body(&mut self, program: &Program, focus: usize) -> Result<Vec<Infection>, Stopped> {
        let called = program.statements[focus].op.member();
        let bodies = || self.mistakes.list.iter().filter(|it| it.kind == MistakeKind::EmptiedBody);
        let ids = |is_meant: &dyn Fn(&Mistake) -> bool| bodies().filter(|it| is_meant(it)).map(|it| it.id).collect();
        let is_named = |it: &Mistake| called.is_some_and(|called| called.name == it.method.name);
        let is_called = |it: &Mistake| is_named(it) && called.is_some_and(|c| c.descriptor == it.method.descriptor);
        // The descriptor differs where the call goes through a bridge, or a constructor only calls `this(…)`.
        let choices: [Vec<usize>; 3] =
            [ids(&is_called), ids(&|it| is_named(it) && !is_called(it)), ids(&|it| !is_named(it))];
        for bodies in choices {
            let infected = self.only_in_call(program, focus, &bodies)?;
            if !infected.is_empty() {
                return Ok(infected);
            }
        }
        Ok(Vec::new())
    }

    fn only_in_call(&mut self, program: &Program, focus: usize, ids: &[usize]) -> Result<Vec<Infection>, Stopped> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let observed = Observed { program: program.clone(), first_observer: focus + 1 };
        Ok(self.meter.try_in_call(&observed, focus, ids)?.infected)
    }
}

/// An empty body throws nothing, and a flipped `false`, null or "neither is greater" fails the assertion as it stands.
/// Equal objects' hash codes are compared to catch a `hashCode` that is missing, and a constant one would be legal.
fn needs_no_run(program: &Program, focus: usize, result: &Expected) -> bool {
    let compares = program.statements[focus].op.member().is_some_and(|it| it.name.starts_with("compare"));
    matches!(result.strength(), Strength::Exception | Strength::Relation)
        || matches!(result, Expected::Equals(Literal::Null | Literal::Boolean(false)))
        || compares
}
