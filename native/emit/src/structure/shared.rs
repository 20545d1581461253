//! Set-up that is repeated or long becomes a helper, with a parameter for each value that differs between its users.

use std::sync::Arc;

use mockless_model::{Arg, Block, BlockKind, BlockParam, Code, Op, OpKind, Program, Type};

use super::pattern::{self, HoleValue, grouped};
use super::set_up::{self, Destination, SetUp};
use super::{TestPlan, block_op};
use crate::Refactoring;
use crate::body::{BodyOptions, Statements};
use crate::helpers::Helpers;
use crate::layout::BODY_INDENT;
use crate::names::{self, variables::Variables};
use crate::scope::Scope;
use crate::telling::is_telling;

const MOST_HELPERS: usize = 16;
const MOST_PARAMETERS: usize = 3;
/// The fewest calls that are worth a helper, if one test makes them, if two do, and if more do.
const FEWEST_CALLS: [usize; 3] = [10, 5, 3];

pub fn extract(scope: &mut Scope, helpers: &mut Helpers, plans: &mut [TestPlan]) {
    for _ in 0..MOST_HELPERS {
        let Some(users) = most_saving(scope, plans) else { break };
        let columns = columns(plans, &users);
        let block = write(scope, helpers, &plans[users[0].plan], &users[0], &columns);
        for user in &users {
            call(&mut plans[user.plan], user, &block, &pattern::heads(&columns));
        }
    }
}

fn columns(plans: &[TestPlan], users: &[SetUp]) -> Vec<Option<usize>> {
    let rows: Vec<Vec<HoleValue>> = users.iter().map(|user| user.pattern.values()).collect();
    let types: Vec<Type> = users[0].pattern.holes.iter().map(|hole| hole.ty.clone()).collect();
    let tells = |user: &SetUp, hole: usize| matches!(&user.pattern.holes[hole].value, HoleValue::Literal(it) if is_telling(&plans[user.plan].case, it));
    pattern::columns(&rows, &types, |hole| users.iter().any(|user| tells(user, hole)))
}

fn most_saving(scope: &Scope, plans: &[TestPlan]) -> Option<Vec<SetUp>> {
    let sharing = plans.iter().enumerate().filter(|(_, plan)| plan.shares());
    let found = sharing.flat_map(|(at, plan)| set_up::find(scope.index, at, plan, Destination::Helper));
    let key = |it: &SetUp| (it.pattern.shape.clone(), it.pattern.members.binary_search(&it.root).ok());
    let alike = grouped(found.filter(|it| it.calls > 1 && it.pattern.members.contains(&it.root)), key);
    let constant = |value: HoleValue| if matches!(value, HoleValue::Input(_)) { None } else { Some(value) };
    let constants = |it: &SetUp| it.pattern.values().into_iter().map(constant).collect::<Vec<_>>();
    let equal: Vec<Vec<SetUp>> = alike.iter().flat_map(|users| grouped(users.iter().cloned(), constants)).collect();
    let savings = alike.into_iter().chain(equal).filter_map(|mut users| {
        users.dedup_by_key(|it| it.plan);
        let (parameters, calls) = (pattern::heads(&columns(plans, &users)).len(), users[0].calls);
        let is_worth_it =
            parameters <= MOST_PARAMETERS && calls >= FEWEST_CALLS[users.len().min(FEWEST_CALLS.len()) - 1];
        is_worth_it.then(|| (users.len() * (4 * calls).saturating_sub(4 + parameters), users))
    });
    savings.rev().max_by_key(|(saving, _)| *saving).map(|(_, users)| users)
}

fn write(
    scope: &mut Scope,
    helpers: &mut Helpers,
    plan: &TestPlan,
    set_up: &SetUp,
    columns: &[Option<usize>],
) -> Arc<Block> {
    let (from, pattern, heads) = (&plan.case.program, &set_up.pattern, pattern::heads(columns));
    let mut taken = Variables::default();
    let param = |&at: &usize| {
        let hole = &pattern.holes[at];
        let name = taken.first_free(&hole.names(scope.index, scope.package, from));
        BlockParam { name, ty: hole.ty.clone(), original: None }
    };
    let params: Vec<BlockParam> = heads.iter().map(param).collect();
    let (mut program, moved) = pattern.lifted(from, |hole| {
        let param = &params[heads.binary_search(&columns[hole]?).ok()?];
        Some(Op::named(&param.name, &param.ty))
    });
    let result = pattern.members.binary_search(&set_up.root).ok().map(|position| moved[position]);
    let returns = result.map_or(Type::Void, |var| program.type_of(var).clone());
    let result =
        result.map(|var| program.push(&Op::new(OpKind::Value, vec![returns.clone()], &returns), vec![Arg::Var(var)]));
    let is_on_root = |at: &usize| from.statements[*at].receiver() == Some(set_up.root);
    let calls: Vec<usize> = pattern.members.iter().copied().filter(is_on_root).collect();
    let name = names::helpers::of_set_up(from, set_up.root, &calls, result.is_some());
    let options = BodyOptions { result, ..BodyOptions::new(Refactoring::Styled, taken) };
    add(scope, helpers, (name, params, returns), &program, &options, &plan.title.method)
}

/// Writes a program as a helper with this name, these parameters and this result, for a test of the method `tested`.
pub fn add(
    scope: &mut Scope,
    helpers: &mut Helpers,
    (name, params, returns): (String, Vec<BlockParam>, Type),
    program: &Program,
    options: &BodyOptions,
    tested: &str,
) -> Arc<Block> {
    let statements = Statements::of_program(scope, program, options);
    let (mut lines, mut body) = (Vec::new(), Code::default());
    statements.print(&mut lines);
    body.text(&lines.iter().map(|line| line.get(BODY_INDENT..).unwrap_or_default()).collect::<Vec<_>>().join("\n"));
    let (kind, throws) = (BlockKind::Extracted, !statements.throws.is_empty());
    let block = Arc::new(Block { name, kind, params, returns, body, throws, declarations: Vec::new(), clean_up: None });
    if helpers.all.iter().all(|helper| helper.block != block) {
        helpers.add(scope, &block, &[], tested);
    }
    scope.take_suppression();
    block
}

fn call(plan: &mut TestPlan, set_up: &SetUp, block: &Arc<Block>, heads: &[usize]) {
    let (members, from) = (&set_up.pattern.members, plan.case.program.clone());
    let given = |&head: &usize| {
        let (at, slot) = set_up.pattern.holes[head].place;
        from.statements[at].args[slot].clone()
    };
    let args: Vec<Arg> = heads.iter().map(given).collect();
    let mut made = None;
    plan.rewrite(|program, at, mut statement, moved| {
        if members.last() == Some(&at) {
            let args = args.iter().map(|arg| arg.renumbered(|var| moved[var]));
            made = Some(program.push(&block_op(block), args.collect()));
            return made;
        }
        if members.contains(&at) {
            return None;
        }
        // The object now comes from the helper's call, which stands where its last preparation stood.
        if members.contains(&set_up.root)
            && let Some(made) = made
        {
            let args = statement.args.iter_mut().zip(&from.statements[at].args);
            args.filter(|(_, old)| old.var() == Some(set_up.root)).for_each(|(arg, _)| *arg = Arg::Var(made));
        }
        Some(program.push(&statement.op, statement.args))
    });
    for expected in plan.case.expected.values_mut() {
        *expected = expected.renumbered(|var| if var == usize::MAX { made.unwrap_or(var) } else { var });
    }
}
