//! Proves what a test's outcome depends on, by running the programs that differ from it in one thing.

use std::collections::BTreeMap;
use std::sync::Arc;

use mockless_model::{Arg, Cause, Change, Expected, Literal, Op, Program, Proof, Snapshot, Statement, TestCase, Value};

use super::nearest::{Lender, Near};
use super::{SuiteBuilder, TakenPath};
use crate::edit;
use crate::executor::{Detail, Ending, LoaderScope, Observed, Run, RunOptions, Stopped};
use crate::tuning::*;

const OPTIONS: RunOptions = RunOptions { scope: LoaderScope::Confirm, detail: Detail::Values, steps: CONFIRM_STEPS };

/// What a test would see of a run.
#[derive(Clone, PartialEq)]
enum Seen {
    /// The exception's class, and the words of its message.
    Threw(String, Vec<String>),
    /// The values of the asserted statements, from the call under test on.
    Returned(Vec<Snapshot>),
}

/// A test of `op` had this outcome once its set-up no longer called `method`.
struct Omission {
    op: Arc<Op>,
    method: String,
    /// The statement, if it set ambient state.
    setter: Option<Statement>,
    seen: Seen,
}

impl SuiteBuilder<'_, '_> {
    pub fn prove_causes(&mut self, tests: &mut [TestCase], paths: &[TakenPath]) -> Result<(), Stopped> {
        let (mut omissions, mut outcomes) = (Vec::new(), Vec::new());
        for at in 0..tests.len() {
            if self.meter.is_past(PROOFS_END) {
                break;
            }
            let test = &tests[at];
            let run = self.meter.run_one(observed(test, test.program.clone()), OPTIONS)?;
            let Some(own) = seen(test, &test.program, &run) else { continue };
            let mut nearest = self.composer.nearest(test, &lenders(tests, at));
            nearest.truncate(if run.steps > SLOW_PROGRAM_STEPS { MOST_NEAR_SLOW_PROGRAMS } else { MOST_NEAR_PROGRAMS });
            let proofs = self.proofs(test, &own, &paths[at], nearest, &mut omissions)?;
            let changes = self.changes(test, &run)?;
            (tests[at].evidence.proofs, tests[at].evidence.changes) = (proofs, changes);
            outcomes.push((at, own));
        }
        for (at, own) in outcomes {
            let test = &mut tests[at];
            let calls = |method: &str| (0..test.focus).any(|at| called(&test.program, at) == Some(method));
            // "borrow before borrow" would say nothing, so the tested method is no missing call.
            let is_missing = |method: &str| !calls(method) && called(&test.program, test.focus) != Some(method);
            let catalog = &self.composer.catalog;
            let sets_it =
                |it: &Omission| it.setter.as_ref().is_some_and(|setter| catalog.sets_same_state(test, setter));
            let explains =
                |it: &&Omission| it.op == *op(test) && it.seen == own && is_missing(&it.method) && !sets_it(it);
            if let Some(omission) = omissions.iter().find(explains) {
                test.evidence
                    .proofs
                    .push(Proof { cause: Cause::MissingCall(omission.method.clone()), is_decisive: true });
            }
        }
        Ok(())
    }

    fn proofs(
        &mut self,
        test: &TestCase,
        own: &Seen,
        path: &TakenPath,
        nearest: Vec<Near>,
        omissions: &mut Vec<Omission>,
    ) -> Result<Vec<Proof>, Stopped> {
        let programs: Vec<Observed> = nearest.iter().map(|near| observed(test, near.program.clone())).collect();
        let runs = if programs.is_empty() { Vec::new() } else { self.meter.run(&programs, OPTIONS)? };
        let mut proofs: Vec<Proof> = Vec::new();
        for (Near { cause, program }, run) in nearest.into_iter().zip(runs) {
            let Some(other) = seen(test, &program, &run).filter(|other| other != own) else { continue };
            let is_decisive = match (own, &other) {
                (Seen::Threw(..), Seen::Returned(_)) => true,
                // Another exception proves little, since the change may only have tripped an earlier guard.
                (Seen::Threw(..), Seen::Threw(..)) if is_null(test, &cause) => true,
                (Seen::Threw(..), Seen::Threw(..)) if is_same_refusal(own, &other) => continue,
                (Seen::Threw(..), Seen::Threw(..)) => false,
                // That the call needs its set-up in order to work at all does not explain what it returns.
                (Seen::Returned(_), Seen::Threw(..)) => false,
                (Seen::Returned(values), Seen::Returned(others)) => {
                    !path.probes.is_subset(&run.probes) || values.first().zip(others.first()).is_some_and(is_other_kind)
                }
            };
            if let Cause::Call(at) = cause
                && let Some(method) = self.composer.catalog.name_of_setter(&test.program.statements[at])
            {
                let setter = Some(test.program.statements[at].clone());
                omissions.push(Omission { op: op(test).clone(), method, setter, seen: other });
            } else if let Cause::Call(at) = cause
                && (test.program.is_used(at)
                    || test.program.statements[at].receiver() == test.program.statements[test.focus].receiver())
                && let Some(method) = called(&test.program, at).filter(|_| !throws(test))
            {
                omissions.push(Omission { op: op(test).clone(), method: method.to_owned(), setter: None, seen: other });
            }
            proofs.push(Proof { cause, is_decisive });
        }
        proofs.sort_by_key(|proof| !proof.is_decisive);
        Ok(proofs)
    }

    /// Compares each asserted getter with what it gives if the call under test is left out.
    fn changes(&mut self, test: &TestCase, run: &Run) -> Result<BTreeMap<usize, Change>, Stopped> {
        let gone = edit::with_users(&test.program, 1 << test.focus);
        let getters: Vec<usize> =
            test.expected.range(test.focus + 1..).map(|(at, _)| *at).filter(|&at| !edit::has(gone, at)).collect();
        if getters.is_empty() {
            return Ok(BTreeMap::new());
        }
        let without = Observed { program: edit::keep(&test.program, !gone), first_observer: test.focus };
        let before = self.meter.run_one(without, OPTIONS)?.values;
        let change = |at: usize| {
            let (old, new) = (before.get(edit::rank(!gone, at))?, run.values.get(at)?);
            // Two objects of one class may still be different objects.
            let is_unknown = old == new && matches!(new, Snapshot::Object { same_as: None, .. });
            (!is_unknown).then(|| (at, change(old, new)))
        };
        Ok(getters.into_iter().filter_map(change).collect())
    }
}

/// The calls that can lend an ordinary argument to a test: first those that other tests assert another result of.
fn lenders(tests: &[TestCase], borrower: usize) -> Vec<Lender<'_>> {
    let own = &tests[borrower];
    let mut found: Vec<(bool, Lender)> = Vec::new();
    for (_, test) in tests.iter().enumerate().filter(|(at, _)| *at != borrower) {
        for at in (0..test.focus + usize::from(!throws(test))).filter(|&at| test.program.statements[at].op == *op(own))
        {
            let is_another_result = at == test.focus && test.expected.get(&at) != own.expected.get(&own.focus);
            found.push((!is_another_result, (&test.program, at)));
        }
    }
    found.sort_by_key(|(is_second_best, _)| *is_second_best);
    found.into_iter().take(MOST_LENDING_TESTS).map(|(_, lender)| lender).collect()
}

fn op(test: &TestCase) -> &Arc<Op> {
    &test.program.statements[test.focus].op
}

fn throws(test: &TestCase) -> bool {
    matches!(test.expected.get(&test.focus), Some(Expected::Throws { .. }))
}

fn called(program: &Program, at: usize) -> Option<&str> {
    program.statements[at].op.member().map(|member| &*member.name)
}

fn is_null(test: &TestCase, cause: &Cause) -> bool {
    let Cause::Argument { place: (at, index), .. } = cause else { return false };
    test.program.statements[*at].args[*index] == Arg::Literal(Literal::Null)
}

/// The position of the test's call in a program near it.
fn focus_in(test: &TestCase, program: &Program) -> usize {
    program.len() + test.focus - test.program.len()
}

fn observed(test: &TestCase, program: Program) -> Observed {
    Observed { first_observer: focus_in(test, &program) + 1, program }
}

/// `None` if the run did not get as far as the call under test, or was stopped.
fn seen(test: &TestCase, program: &Program, run: &Run) -> Option<Seen> {
    let focus = focus_in(test, program);
    match &run.ending {
        Ending::Threw { class, message, .. } if run.at == focus => {
            let message = message.as_ref().map(ToString::to_string).unwrap_or_default();
            let words = message.split(|next: char| !next.is_alphabetic()).filter(|word| !word.is_empty());
            Some(Seen::Threw(class.binary(), words.map(str::to_owned).collect()))
        }
        Ending::Returned => {
            let value = |(at, _): (&usize, _)| match run.values.get(at - test.focus + focus) {
                // The position of an object differs between the programs, so keep only whether it was seen before.
                Some(Snapshot::Object { same_as, class }) => {
                    Snapshot::Object { same_as: same_as.map(|_| 0), class: class.clone() }
                }
                Some(Snapshot::Content(content)) => Snapshot::Content(content.renumbered(|_| 0)),
                other => other.cloned().unwrap_or(Snapshot::Failed),
            };
            Some(Seen::Returned(test.expected.range(test.focus..).map(value).collect()))
        }
        _ => None,
    }
}

/// Whether two exceptions differ only in the values that their messages quote.
fn is_same_refusal(one: &Seen, other: &Seen) -> bool {
    let (Seen::Threw(class, words), Seen::Threw(other_class, other_words)) = (one, other) else { return false };
    let shared = words.iter().filter(|word| other_words.contains(word)).count();
    class == other_class && 2 * shared >= words.len().min(other_words.len())
}

/// Whether two results differ in more than an amount or a text.
fn is_other_kind((one, other): (&Snapshot, &Snapshot)) -> bool {
    let is_case = |value: &Snapshot| {
        matches!(
            value,
            Snapshot::Literal(Literal::Null | Literal::Boolean(_)) | Snapshot::Content(Expected::EnumConstant(..))
        )
    };
    let is_empty = |value: &Snapshot| matches!(value, Snapshot::Content(content) if content.is_default());
    one != other && (is_case(one) || is_case(other) || is_empty(one) || is_empty(other))
}

fn change(before: &Snapshot, after: &Snapshot) -> Change {
    let amount = |value: &Snapshot| match value {
        Snapshot::Literal(literal) => crate::values::amount_of(literal),
        Snapshot::Content(Expected::Elements(items)) => Some(items.len() as f64),
        Snapshot::Content(Expected::Value(value)) if !matches!(value, Value::Optional(_)) => {
            value.items().map(|items| items.len() as f64)
        }
        _ => None,
    };
    match amount(before).zip(amount(after)) {
        _ if before == after => Change::Kept,
        Some((old, new)) if new > old => Change::Increased,
        Some((old, new)) if new < old => Change::Decreased,
        _ if matches!(before, Snapshot::Failed | Snapshot::Literal(Literal::Null)) => Change::Set,
        _ => Change::Replaced,
    }
}
