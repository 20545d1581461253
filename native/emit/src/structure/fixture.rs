//! Objects that many tests start from become fields, which a set-up method fills.

use std::collections::BTreeSet;

use mockless_model::{FieldValue, Fixture, FixtureField, Op, Origin};

use super::TestPlan;
use super::pattern::{HoleValue, grouped};
use super::set_up::{self, Destination, SetUp};
use crate::names::variables::{self, Variables};
use crate::scope::Scope;
use crate::telling::is_telling;
use crate::{Refactoring, resources};

/// A fixture sets up at most this many objects, since every test runs all of it and a reader has to keep it in mind.
const MOST_OBJECTS: usize = 3;

/// Moves common set-up out of the tests. The names of the fixture's fields are added to `taken`.
pub fn extract(scope: &Scope, plans: &mut [TestPlan], mut fixture: Fixture, taken: &mut Variables) -> Fixture {
    for _ in 0..MOST_OBJECTS {
        let Some(users) = commonest(scope, plans, &fixture) else { break };
        move_into(&mut fixture, scope, plans, &users, taken);
    }
    fixture
}

/// Finds the set-up whose extraction saves most lines, and returns each test's copy of it. Most tests must need it, and
/// nearly all that have its type, or the field would mislead.
fn commonest(scope: &Scope, plans: &[TestPlan], fixture: &Fixture) -> Option<Vec<SetUp>> {
    let sharing = plans.iter().enumerate().filter(|(_, plan)| plan.shares());
    let found = sharing.flat_map(|(at, plan)| set_up::find(scope.index, at, plan, Destination::Fixture));
    let key = |it: &SetUp| {
        let plan = &plans[it.plan];
        let opened = resources::opened(scope.index, &plan.case);
        let closes =
            plan.options.level == Refactoring::Closing && it.pattern.members.iter().any(|at| opened.contains(at));
        (it.pattern.shape.clone(), it.pattern.values(), it.pattern.members.binary_search(&it.root).ok(), closes)
    };
    let mut groups = grouped(found, key);
    groups.iter_mut().for_each(|users| users.dedup_by_key(|it| it.plan));
    let is_worth_it = |users: &Vec<SetUp>| {
        let ty = plans[users[0].plan].case.program.type_of(users[0].root);
        let has_one = |plan: &&TestPlan| (0..plan.case.focus).any(|at| plan.case.program.type_of(at) == ty);
        let is_own =
            ty.class_name().and_then(|name| scope.index.class(name)).is_some_and(|it| it.origin != Origin::Jdk);
        let is_usual =
            3 * users.len() >= 2 * plans.len() && 8 * users.len() >= 7 * plans.iter().filter(has_one).count();
        // Count only tests that call the object. An argument reads better in the test, and a collaborator in a helper.
        let uses_it_directly = |user: &&SetUp| {
            let case = &plans[user.plan].case;
            case.program.statements[case.focus].receiver() == Some(user.root)
        };
        // A value such as an amount stays in the test, next to the result that is worked out from it.
        let is_value = users.iter().any(|user| {
            let tells =
                |value: &HoleValue| matches!(value, HoleValue::Literal(it) if is_telling(&plans[user.plan].case, it));
            user.calls == 1 && user.pattern.values().iter().any(tells)
        });
        let holds_this_type =
            |field: &FixtureField| matches!(field.value, FieldValue::SetUp(at) if fixture.set_up.type_of(at) == ty);
        (is_own || users[0].calls > 1)
            && !is_value
            && users.iter().filter(uses_it_directly).count() >= if plans.len() > 4 { 3 } else { 2 }
            && is_usual
            && !fixture.fields.iter().any(holds_this_type)
    };
    groups.into_iter().filter(is_worth_it).rev().max_by_key(|users| users.len() * users[0].calls)
}

fn move_into(fixture: &mut Fixture, scope: &Scope, plans: &mut [TestPlan], users: &[SetUp], taken: &mut Variables) {
    let (first, from) = (&users[0], plans[users[0].plan].case.clone());
    let (program, moved) = first.pattern.lifted(&from.program, |_| None);
    let shift = fixture.set_up.len();
    fixture.set_up.append(&program);
    let closes = plans[first.plan].options.level == Refactoring::Closing;
    let opened = if closes { resources::opened(scope.index, &from) } else { BTreeSet::new() };
    // Names are chosen from the last statement back, so that the object itself gets the best one.
    let mut names = vec![None; moved.len()];
    for (position, at) in first.pattern.members.iter().enumerate().rev() {
        if let Some(field) = from.program.statements[*at].name() {
            names[position] = Some(field.to_owned());
        } else if opened.contains(at) || users.iter().any(|user| user.needed.contains(&user.pattern.members[position]))
        {
            names[position] = Some(taken.fresh(&variables::for_type(from.program.type_of(*at))));
        }
    }
    for (position, at) in first.pattern.members.iter().enumerate() {
        let Some(name) = &names[position] else { continue };
        if from.program.statements[*at].name().is_some() {
            continue;
        }
        fixture.fields.push(FixtureField { name: name.clone(), value: FieldValue::SetUp(moved[position] + shift) });
        if opened.contains(at) {
            fixture.close_first(name, from.program.type_of(*at));
        }
    }
    for user in users {
        let plan = &mut plans[user.plan];
        plan.uses_fixture = true;
        plan.closes |= first.pattern.members.iter().any(|at| opened.contains(at));
        plan.rewrite(|program, at, statement, _| match user.pattern.members.binary_search(&at) {
            Ok(position) => {
                Some(program.push(&Op::named(names[position].as_ref()?, &statement.op.returns), Vec::new()))
            }
            Err(_) => Some(program.push(&statement.op, statement.args)),
        });
    }
}
