//! Chooses the fewest assertions with which a test still kills its mutants and shows what its call did.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use mockless_model::{Expected, OpKind, Snapshot, TestCase, Type};
use tracing::debug;

use super::SuiteBuilder;
use super::draft::Draft;
use crate::edit;
use crate::executor::{Detail, Infection, LoaderScope, Observed, RunOptions, Stopped};
use crate::tuning::*;

impl Draft {
    /// The statements whose assertions would fail under the mutant.
    fn noticing(&self, kill: &Infection) -> u128 {
        kill.noticed_by(self.expected.iter().enumerate().filter_map(|(position, it)| Some((position, it.as_ref()?))))
    }

    pub fn killed(&self) -> impl Iterator<Item = usize> + '_ {
        self.kills.iter().filter(|kill| kill.crashed || self.noticing(kill) != 0).map(|kill| kill.mutant)
    }

    pub fn remove_killed(&self, mutants: &mut Vec<usize>) {
        mutants.retain(|mutant| self.killed().all(|killed| killed != *mutant));
    }
}

impl SuiteBuilder<'_, '_> {
    /// Chooses the draft's assertions and drops the getter calls that have none. `None` if they then no longer hold.
    pub(super) fn assert(&mut self, draft: &Draft, mutants: &[usize]) -> Result<Option<TestCase>, Stopped> {
        let (program, end) = (&draft.observed.program, draft.observed.first_observer);
        let focus = self.composer.catalog.focus(program, end);
        let mut assertable = self.composer.catalog.assertable(draft);
        let changed = self.changed_by_focus(draft, focus)?;
        assertable.sort_by_key(|&position| position >= end && !edit::has(changed, position));
        let asserted = choose(draft, focus, &assertable, changed, mutants);

        // Keep only the getters that the asserted ones need. If that changes a value, keep the `flush` calls too.
        let positions: Vec<usize> = (0..program.len()).filter(|&position| edit::has(asserted, position)).collect();
        let last = positions.last().copied().unwrap_or(0);
        let flushes = edit::mask((end..last).filter(|&position| *program.type_of(position) == Type::Void));
        let same = edit::mask(positions.iter().filter_map(|&position| draft.expected[position].as_ref()?.other()));
        for kept in [asserted | same, asserted | same | flushes] {
            let kept = edit::with_inputs(program, kept | edit::first(end));
            let trimmed = Observed::from(edit::keep(program, kept));
            let Some(now) = self.expectations(&trimmed)? else { continue };
            let mut expected = BTreeMap::new();
            let mut holds = true;
            for &position in &positions {
                let moved = edit::rank(kept, position);
                holds &= now[moved].as_ref().is_some_and(|value| value.other().is_some())
                    || now[moved] == draft.expected[position];
                expected.extend(now[moved].clone().map(|value| (moved, value)));
            }
            if !expected.is_empty() && (holds || kept & flushes == flushes) {
                // Of two hash codes that are compared, the second call is the one that the test is about.
                let twin = expected.iter().find(|(_, value)| **value == Expected::EqualTo(focus));
                let focus = twin.map_or(focus, |(position, _)| *position);
                debug!(program = edit::brief(&trimmed.program), ?expected, ?mutants, "chose assertions");
                return Ok(Some(TestCase::new(trimmed.program, focus, expected)));
            }
        }
        Ok(None)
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

    /// The getter calls that give another value, or cannot run, if the call under test is left out.
    fn changed_by_focus(&mut self, draft: &Draft, focus: usize) -> Result<u128, Stopped> {
        let (program, end) = (&draft.observed.program, draft.observed.first_observer);
        if end == program.len() {
            return Ok(0);
        }
        let gone = edit::with_users(program, 1 << focus);
        let without = Observed { program: edit::keep(program, !gone), first_observer: edit::rank(!gone, end) };
        if without.program.is_empty() {
            return Ok(gone);
        }
        let options = RunOptions { scope: LoaderScope::Confirm, detail: Detail::Values, steps: CONFIRM_STEPS };
        let runs = self.meter.run(&[draft.observed.clone(), without], options)?;
        let (with, without) = (&runs[0].values, &runs[1].values);
        let differs = |&position: &usize| match (with.get(position), without.get(edit::rank(!gone, position))) {
            (Some(Snapshot::Object { class: with, .. }), Some(Snapshot::Object { class: without, .. })) => {
                with != without
            }
            (with, without) => with != without,
        };
        Ok(gone | edit::mask((end..program.len()).filter(differs)))
    }
}

/// Picks the statements to assert: the call's result, the fewest that kill the mutants, then some that show changes.
fn choose(draft: &Draft, focus: usize, assertable: &[usize], changed: u128, mutants: &[usize]) -> u128 {
    let (program, end) = (&draft.observed.program, draft.observed.first_observer);
    let is_vague = |position: usize| draft.expected[position].as_ref().is_none_or(Expected::is_vague);
    let mut asserted = edit::mask([focus, end - 1].into_iter().filter(|&position| !is_vague(position)));
    // After a setter, assert its own getter.
    let property = |position: usize, verbs: &[&str]| {
        let name = &program.statements[position].op.member()?.name;
        verbs.iter().find_map(|verb| name.strip_prefix(verb))
    };
    let is_its_getter = |&&position: &&usize| {
        property(position, &["get", "is"]).is_some_and(|it| Some(it) == property(focus, &["set"]))
    };
    asserted |= assertable.iter().find(is_its_getter).map_or(0, |position| 1 << position);
    let kills = draft.kills.iter().filter(|kill| !kill.crashed && mutants.contains(&kill.mutant));
    let mut unnoticed: Vec<u128> = kills.map(|kill| draft.noticing(kill)).collect();
    loop {
        unnoticed.retain(|noticing| *noticing != 0 && noticing & asserted == 0);
        let rank = |position: usize| assertable.iter().position(|other| *other == position).unwrap_or(assertable.len());
        let noticed = |position: usize| unnoticed.iter().filter(|noticing| edit::has(**noticing, position)).count();
        match (0..program.len()).max_by_key(|&position| (noticed(position), Reverse(rank(position)))) {
            Some(best) if !unnoticed.is_empty() => asserted |= 1 << best,
            _ => break,
        }
    }
    // If no exact value is asserted yet, describe the call by what it changed or made.
    let describes = |asserted: u128| {
        (focus..program.len()).filter(|&position| edit::has(asserted, position) && !is_vague(position)).count()
    };
    let constructs = matches!(program.statements[focus].op.kind, OpKind::Construct(_));
    let usual = if constructs { ASSERTED_GETTERS_OF_NEW_OBJECT } else { 1 };
    for &position in assertable.iter().filter(|&&position| edit::has(changed, position) && !is_vague(position)) {
        if describes(asserted) < usual {
            asserted |= 1 << position;
        }
    }
    if asserted >> focus == 0 {
        asserted |= assertable.first().map_or(0, |position| 1 << position);
    }
    asserted
}
