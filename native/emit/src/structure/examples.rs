//! One-line tests of a method that show the same thing, and that no table has taken, become the lines of one test.
//! Apart, they could only be told from each other by details of their inputs.

use mockless_model::{Arg, BlockKind, Expected, Literal, OpKind, Statement, TestCase};

use super::TestPlan;
use super::pattern::grouped;
use crate::callee::has_effect;
use crate::names::title::Title;

const MOST_EXAMPLES: usize = 6;
/// An example that takes more calls than this is no one-liner.
const MOST_CALLS: usize = 3;
const LONGEST_VALUES: usize = 80;

/// Joins the tests that are examples of one behaviour. Each such test takes the place of its first example.
pub fn gather(plans: Vec<TestPlan>) -> Vec<TestPlan> {
    let key = |(at, plan): &(usize, TestPlan)| {
        let (case, options) = (&plan.case, &plan.options);
        let is_verdict = |it: &&Expected| it.is_default() || matches!(it, Expected::Equals(Literal::Boolean(_)));
        let verdict = case.expected.values().find(is_verdict);
        let call = case.program.statements[case.focus].op.member().cloned();
        is_one_liner(plan).then(|| (call, plan.title.point(), verdict.cloned(), options.level)).ok_or(*at)
    };
    let mut gathered: Vec<(usize, TestPlan)> = Vec::new();
    for mut group in grouped(plans.into_iter().enumerate(), key) {
        while !group.is_empty() {
            let rest = group.split_off(group.len().min(MOST_EXAMPLES));
            gathered.push((group[0].0, joined(group.into_iter().map(|(_, plan)| plan).collect())));
            group = rest;
        }
    }
    gathered.sort_by_key(|(position, _)| *position);
    gathered.into_iter().map(|(_, plan)| plan).collect()
}

/// Whether the test is one expression with one assertion. A test asserts all that its call changes, so such a call
/// changes nothing that a later one could see.
fn is_one_liner(plan: &TestPlan) -> bool {
    let (case, last) = (&plan.case, plan.case.program.len() - 1);
    let statements = &case.program.statements;
    let uses = |var: usize| statements.iter().flat_map(Statement::vars).filter(|it| *it == var).count();
    let is_part = |at: usize| uses(at) == 1 || (uses(at) > 1 && !has_effect(&statements[at].op));
    let is_value = |it: &Expected| !matches!(it, Expected::Throws { .. }) && it.others().is_empty();
    let is_fed = statements[case.focus].receiver().is_some_and(|var| has_effect(&statements[var].op));
    let given = statements.iter().flat_map(|it| &it.args).filter_map(|arg| match arg {
        Arg::Literal(literal) => Some(literal.clone()),
        Arg::Var(_) => None,
    });
    let literals = given.chain(case.expected.values().flat_map(Expected::literals));
    let length: usize = literals.map(|it| it.text().map_or(1, |text| text.units().len())).sum();
    plan.shares()
        && length <= LONGEST_VALUES
        && !statements
            .iter()
            .any(|it| matches!(&it.op.kind, OpKind::Block(block) if block.kind == BlockKind::Extracted))
        && plan.table.is_none()
        && plan.options.resources.is_empty()
        && plan.options.expected.is_empty()
        && !matches!(statements[case.focus].op.kind, OpKind::Block(_))
        && case.expected.len() == 1
        && case.expected.get(&last).is_some_and(is_value)
        && (0..last).all(is_part)
        && statements[case.focus].vars().filter(|&var| has_effect(&statements[var].op)).count()
            <= 1 + usize::from(is_fed)
        && statements.iter().filter(|it| has_effect(&it.op)).count() <= MOST_CALLS
}

fn joined(mut plans: Vec<TestPlan>) -> TestPlan {
    if plans.len() == 1 {
        return plans.remove(0);
    }
    let title = Title::of_examples(&plans.iter().map(|plan| &plan.title).collect::<Vec<_>>());
    let mut case = TestCase::default();
    for plan in &plans {
        let shift = case.program.append(&plan.case.program);
        case.expected.extend(plan.case.expected.iter().map(|(at, expected)| (at + shift, expected.clone())));
    }
    // No line is the call under test more than the others are.
    case.focus = case.program.len();
    let tests = plans.iter().flat_map(|plan| plan.tests.clone()).collect();
    let (uses_fixture, closes) = (plans.iter().any(|it| it.uses_fixture), plans.iter().any(|it| it.closes));
    TestPlan { tests, title, case, uses_fixture, closes, ..plans.swap_remove(0) }
}
