//! Lets a test use the fields that the file's own set-up fills, in place of building the same objects again.

use std::collections::BTreeMap;

use mockless_java::tokens;
use mockless_model::{Arg, BlockKind, Op, OpKind, Statement, TestCase};

use super::TestPlan;
use super::existing_fields::Field;
use super::pattern::{self, Pattern};
use crate::Refactoring;
use crate::body::{BodyOptions, Statements};
use crate::names::variables::Variables;
use crate::scope::Scope;

/// Replaces a block that was copied from a field's set-up by that field, if the test passes it the original values.
pub fn by_origin(plan: &mut TestPlan, fields: &[Field]) {
    let mut free: Vec<&str> = fields.iter().map(|field| field.name.as_str()).collect();
    let (focus, expected) = (plan.case.focus, plan.case.expected.clone());
    plan.rewrite(|program, at, statement, _| {
        let field = origin(&statement).filter(|_| at < focus && !expected.contains_key(&at));
        Some(match field.and_then(|field| free.iter().position(|name| *name == field)) {
            Some(position) => program.push(&Op::named(free.remove(position), &statement.op.returns), Vec::new()),
            None => program.push(&statement.op, statement.args),
        })
    });
}

fn origin(statement: &Statement) -> Option<&str> {
    let OpKind::Block(block) = &statement.op.kind else { return None };
    let BlockKind::Fixture { field } = &block.kind else { return None };
    let is_original = |(arg, param): (&Arg, &mockless_model::BlockParam)| {
        param.original.clone().map(Arg::Literal).as_ref() == Some(arg)
    };
    statement.args.iter().zip(&block.params).all(is_original).then_some(field)
}

/// Replaces an object by a field that is assigned the same expression, token for token.
pub fn by_value(scope: &Scope, plan: &mut TestPlan, fields: &[Field]) {
    for field in fields {
        let Some(value) = &field.value else { continue };
        let case = &plan.case;
        if case.program.statements.iter().any(|statement| statement.name() == Some(&field.name)) {
            continue;
        }
        let is_it = |pattern: &Pattern| assigned(scope, case, pattern) == *value;
        let Some(pattern) = (0..case.focus).filter_map(|root| expression(scope, case, root)).find(is_it) else {
            continue;
        };
        plan.rewrite(|program, at, statement, _| match pattern.members.contains(&at) {
            true => (pattern.members.last() == Some(&at))
                .then(|| program.push(&Op::named(&field.name, &statement.op.returns), Vec::new())),
            false => Some(program.push(&statement.op, statement.args)),
        });
    }
}

/// Returns the statements that build an object, provided that they serve nothing else and start from constants and
/// unchanged fields.
fn expression(scope: &Scope, case: &TestCase, root: usize) -> Option<Pattern> {
    let program = &case.program;
    let is_leaf =
        |at: usize| program.statements[at].name().is_some() || pattern::constant(scope.index, program, at).is_some();
    let mut members = std::collections::BTreeSet::from([root]);
    for at in (0..=root).rev() {
        if members.contains(&at) {
            members.extend(program.statements[at].vars().filter(|&var| !is_leaf(var)));
        }
    }
    let is_operand = |var: usize| members.iter().any(|&at| program.statements[at].vars().any(|it| it == var));
    let interferes = |at: usize| {
        let mut vars = program.statements[at].vars();
        vars.any(|var| {
            (var != root && members.contains(&var))
                || (at < root && program.statements[var].name().is_some() && is_operand(var))
        })
    };
    let is_plain = |at: &usize| !case.expected.contains_key(at) && (*at == root || !case.compares_with(*at));
    let is_alone =
        members.iter().all(is_plain) && !(0..program.len()).filter(|at| !members.contains(at)).any(interferes);
    (is_alone && !is_leaf(root) && program.type_of(root).is_reference())
        .then(|| Pattern::of(scope.index, program, &members))
}

/// Returns the tokens of the expression with which these statements would be assigned to a field.
fn assigned(scope: &Scope, case: &TestCase, pattern: &Pattern) -> Vec<String> {
    let (program, _) = pattern.lifted(&case.program, |_| None);
    let fields = BTreeMap::from([(program.len() - 1, "it".to_owned())]);
    let options = BodyOptions { fields, ..BodyOptions::new(Refactoring::Plain, Variables::default()) };
    let mut lines = Vec::new();
    Statements::of_program(&mut scope.clone(), &program, &options).print(&mut lines);
    let text = lines.join("\n");
    tokens::code(&text).iter().skip(2).map(|token| token.text.to_owned()).filter(|text| text != ";").collect()
}
