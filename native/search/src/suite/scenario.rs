//! Turns a few tests that change one object several times into scenarios, which assert its state after each change.

use std::collections::BTreeMap;

use mockless_model::{Arg, Expected, OpKind, Program, Strength, TestCase, Type};

use super::{Suite, SuiteBuilder};
use crate::catalog::OpId;
use crate::edit;
use crate::executor::{MOST_STATEMENTS, Observed, Stopped};
use crate::tuning::*;

impl SuiteBuilder<'_, '_> {
    pub(super) fn add_scenarios(&mut self, suite: &mut Suite) -> Result<(), Stopped> {
        for test in &mut suite.tests {
            if let Some(longer) = self.with_spared_state(test)? {
                *test = longer;
            }
        }
        let mut candidates: Vec<(usize, Vec<usize>)> =
            suite.tests.iter().map(|test| self.steps(test)).enumerate().collect();
        candidates.retain(|(_, steps)| (1..=MOST_SCENARIO_STEPS).contains(&steps.len()));
        candidates.sort_by_key(|(at, steps)| (std::cmp::Reverse(steps.len()), suite.tests[*at].program.len()));
        let mut made = 0;
        for (at, steps) in candidates.into_iter().take(MOST_SCENARIOS_TRIED) {
            // Check the kills again, because an added getter may fill a cache and so hide a mutant from later calls.
            if made < MOST_SCENARIOS
                && let Some(scenario) = self.scenario(&suite.tests[at], &steps)?
                && self.kills_of(&scenario, &suite.kills[at])?.len() == suite.kills[at].len()
            {
                suite.tests[at] = scenario;
                made += 1;
            }
        }
        Ok(())
    }

    /// The earlier calls that change the object under test, and have no assertion yet.
    fn steps(&self, test: &TestCase) -> Vec<usize> {
        let (catalog, program) = (&self.composer.catalog, &test.program);
        let Some(subject) = program.statements[test.focus].receiver() else { return Vec::new() };
        let is_step = |&at: &usize| {
            matches!(program.statements[at].op.kind, OpKind::Call(_))
                && program.statements[at].receiver() == Some(subject)
                && !catalog.entry_at(program, at).reach.writes.is_empty()
                && !program.is_used(at)
                && !test.expected.contains_key(&at)
        };
        (0..test.focus).filter(is_step).collect()
    }

    /// The test with an assertion after each step: of its result, or else of a getter whose value it changes.
    fn scenario(&mut self, test: &TestCase, steps: &[usize]) -> Result<Option<TestCase>, Stopped> {
        let Some(subject) = test.program.statements[test.focus].receiver() else { return Ok(None) };
        let catalog = &mut self.composer.catalog;
        let calls = catalog.calls(catalog.type_of(&test.program, subject));
        let is_plain = |op: &OpId| {
            let (entry, ty) = (catalog.op(*op), &catalog.op(*op).op.returns);
            let is_enum =
                ty.class_name().and_then(|name| catalog.index.class(name)).is_some_and(|it| it.flags.is_enum());
            (ty.unboxed().is_some() || *ty == Type::string() || is_enum)
                && entry.stats.has_worked()
                && entry.stats.efficiency() > LEAST_SCENARIO_GETTER_EFFICIENCY
        };
        let getters: Vec<OpId> = calls.observers.iter().copied().filter(is_plain).take(MOST_SCENARIO_GETTERS).collect();
        let is_exact = |it: &Expected| it.strength() == Strength::Exact;

        let mut checks: BTreeMap<usize, Option<OpId>> = BTreeMap::new();
        for &step in steps {
            let [before, after] = [step, step + 1].map(|end| self.with_getters(&test.program, end, subject, &getters));
            let (Some(before), Some(after)) = (self.expectations(&before)?, self.expectations(&after)?) else {
                continue;
            };
            let changed = (0..getters.len()).find(|at| {
                after[step + 1 + at].as_ref().is_some_and(is_exact) && after[step + 1 + at] != before[step + at]
            });
            if after[step].as_ref().is_some_and(is_exact) {
                checks.insert(step, None);
            } else if let Some(at) = changed {
                checks.insert(step, Some(getters[at]));
            }
        }
        let mut program = test.program.clone();
        for (&step, getter) in checks.iter().rev().filter_map(|(step, getter)| Some((step, (*getter)?))) {
            edit::insert(&mut program, step + 1, |head| {
                head.push(&self.composer.catalog.op(getter).op, vec![Arg::Var(subject)])
            });
        }
        if checks.is_empty() || program.len() > MOST_STATEMENTS {
            return Ok(None);
        }
        let Some(now) = self.expectations(&program.clone().into())? else { return Ok(None) };
        let moved = |at: usize| at + checks.range(..at).filter(|(_, getter)| getter.is_some()).count();
        let mut expected: BTreeMap<usize, Expected> =
            test.expected.iter().map(|(&at, it)| (moved(at), it.renumbered(moved))).collect();
        if expected.iter().any(|(&at, it)| now[at].as_ref() != Some(it)) {
            return Ok(None);
        }
        let checked = checks.iter().map(|(&step, getter)| moved(step) + usize::from(getter.is_some()));
        expected.extend(checked.filter_map(|at| Some((at, now[at].clone()?))));
        Ok(Some(TestCase::new(program, moved(test.focus), expected)))
    }

    fn with_getters(&self, program: &Program, end: usize, subject: usize, getters: &[OpId]) -> Observed {
        let mut program = edit::prefix(program, end);
        for getter in getters {
            program.push(&self.composer.catalog.op(*getter).op, vec![Arg::Var(subject)]);
        }
        Observed { program, first_observer: end }
    }
}
