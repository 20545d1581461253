//! Gives a draft its assertions: those that say what its call did, and any more that its mutants need.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use mockless_model::{Arg, Expected, OpKind, Program, TestCase, Type, Value};
use tracing::debug;

use super::SuiteBuilder;
use super::draft::Draft;
use super::effects::with_needs;
use crate::edit;
use crate::executor::{Infection, Stopped};
use crate::tuning::*;

impl Draft {
    /// The statements whose assertions would fail under the mutant.
    fn noticing(&self, kill: &Infection) -> u128 {
        let assertable = self.effects.iter().chain(&self.further);
        kill.noticed_by(assertable.filter_map(|&position| Some((position, self.expected[position].as_ref()?))))
    }

    pub fn killed(&self) -> impl Iterator<Item = usize> + '_ {
        self.kills.iter().filter(|kill| kill.crashed || self.noticing(kill) != 0).map(|kill| kill.mutant)
    }

    pub fn remove_killed(&self, mutants: &mut Vec<usize>) {
        mutants.retain(|mutant| self.killed().all(|killed| killed != *mutant));
    }
}

impl SuiteBuilder<'_, '_> {
    /// Chooses the draft's assertions and drops the reads that have none. `None` if they then no longer hold.
    pub(super) fn assert(&mut self, draft: &Draft, mutants: &[usize]) -> Result<Option<TestCase>, Stopped> {
        let (program, end) = (&draft.observed.program, draft.observed.first_observer);
        let focus = self.composer.catalog.focus(program, end);
        if draft.effects.iter().any(|&position| draft.expected[position] == Some(Expected::EqualTo(focus))) {
            return Ok(Some(self.hash_code_test(program, focus)));
        }
        let asserted = choose(draft, mutants);

        // A call that follows the one under test stays if it may change what is then asserted, as `flush` does.
        let last = asserted.last().copied().unwrap_or(focus);
        let acts = |&position: &usize| {
            let op = &program.statements[position].op;
            if position < end { !self.composer.catalog.footprint(op).is_pure } else { op.returns == Type::Void }
        };
        let mut kept = edit::first(focus + 1) | edit::mask((focus + 1..last).filter(acts));
        for &position in &asserted {
            kept |= edit::mask(with_needs(program, 0, position));
            kept |= edit::mask(draft.expected[position].iter().flat_map(Expected::others));
        }
        let kept = edit::with_inputs(program, kept);
        let trimmed = edit::keep(program, kept);
        let Some(now) = self.expectations(&trimmed.clone().into())? else { return Ok(None) };
        let mut expected = BTreeMap::new();
        for position in asserted {
            // A value may differ now, if a read that was dropped had filled a cache.
            let (moved, strength) =
                (edit::rank(kept, position), draft.expected[position].as_ref().map(Expected::strength));
            let Some(value) = now[moved].clone().filter(|value| Some(value.strength()) == strength) else {
                return Ok(None);
            };
            expected.insert(moved, named_by_variable(value, &now[..focus]));
        }
        debug!(program = edit::brief(&trimmed), ?expected, ?mutants, "chose assertions");
        Ok(Some(TestCase::new(trimmed, focus, expected)))
    }

    /// Builds two objects alike, and asserts that they are equal and then that their hash codes are.
    fn hash_code_test(&mut self, twins: &Program, call: usize) -> TestCase {
        let (mut program, mut expected) = (edit::prefix(twins, call), BTreeMap::new());
        let shift = program.append(&program.clone());
        let hash_code = &twins.statements[call];
        if let Some(first) = hash_code.receiver() {
            let (catalog, ty) = (&mut self.composer.catalog, twins.type_of(first));
            let again = catalog.plain_op(OpKind::Value, vec![ty.clone()], ty.clone());
            let premise = program.push(&catalog.op(again).op, vec![Arg::Var(first + shift)]);
            expected.insert(premise, Expected::EqualTo(first));
        }
        let first = program.push(&hash_code.op, hash_code.args.clone());
        let args = hash_code.args.iter().map(|arg| arg.renumbered(|var| var + shift)).collect();
        let second = program.push(&hash_code.op, args);
        expected.insert(second, Expected::EqualTo(first));
        TestCase::new(program, second, expected)
    }

    /// Those of the mutants under which the finished test fails.
    pub(super) fn kills_of(&mut self, test: &TestCase, mutants: &[usize]) -> Result<Vec<usize>, Stopped> {
        if mutants.is_empty() {
            return Ok(Vec::new());
        }
        let mutant_runs = self.meter.try_mutants(&[test.program.clone().into()], mutants, CONFIRM_STEPS)?;
        let assertions = || test.expected.iter().map(|(position, expected)| (*position, expected));
        let infected = mutant_runs.iter().flat_map(|mutant_run| &mutant_run.infected);
        Ok(infected.filter(|it| it.crashed || it.noticed_by(assertions()) != 0).map(|it| it.mutant).collect())
    }

    /// Takes back the kills of mutants in the set-up that only a further assertion would notice, since that assertion
    /// would not be about the call under test. The reads that notice the others are remembered.
    pub(super) fn keep_own_kills(&mut self, draft: &mut Draft) {
        let (catalog, program) = (&mut self.composer.catalog, &draft.observed.program);
        let focus = catalog.focus(program, draft.observed.first_observer);
        let (reach, effects) = (&catalog.entry_at(program, focus).reach, edit::mask(draft.effects.iter().copied()));
        for kill in &mut draft.kills {
            let method = self.mutant_methods.get(kill.mutant).copied().flatten();
            if !reach.methods.is_empty() && method.is_some_and(|method| reach.nearness(method) == 0.0) {
                kill.changed &= effects;
                kill.broken &= effects;
            }
        }
        let needed = choose(draft, &Vec::from_iter(draft.killed()));
        catalog.remember_reads(program, focus, &needed);
    }
}

/// Names the variable of the set-up that holds an expected date or the like, so that a reader sees where it came from.
fn named_by_variable(expected: Expected, set_up: &[Option<Expected>]) -> Expected {
    // A `Date` may have been changed since it was made.
    let is_fixed = matches!(&expected, Expected::Value(Value::Made(class, ..)) if !class.is("java/util/Date"));
    match set_up.iter().position(|input| is_fixed && input.as_ref() == Some(&expected)) {
        Some(var) => Expected::Value(Value::Var(var)),
        None => expected,
    }
}

/// The statements to assert: the effects, and the fewest others that notice the remaining mutants.
fn choose(draft: &Draft, mutants: &[usize]) -> Vec<usize> {
    let mut asserted = draft.effects.clone();
    let kills = draft.kills.iter().filter(|kill| !kill.crashed && mutants.contains(&kill.mutant));
    let mut unnoticed: Vec<u128> = kills.map(|kill| draft.noticing(kill)).collect();
    while asserted.len() < MOST_ASSERTIONS + ASSERTIONS_FOR_MUTANTS {
        unnoticed.retain(|noticing| *noticing != 0 && noticing & edit::mask(asserted.iter().copied()) == 0);
        let noticed = |position: usize| unnoticed.iter().filter(|noticing| edit::has(**noticing, position)).count();
        // Of two reads that notice a mutant, the one that stands earlier in `further` is the better assertion.
        let ranked = draft.further.iter().enumerate().filter(|(_, position)| noticed(**position) > 0);
        let Some((_, best)) = ranked.max_by_key(|(rank, position)| (noticed(**position), Reverse(*rank))) else {
            break;
        };
        asserted.push(*best);
    }
    asserted.sort_unstable();
    asserted
}
