//! A long input that no text block can hold moves out of its test, into a helper that names it.

use mockless_model::{Arg, Literal, Op, OpKind, Program};

use super::pattern::Pattern;
use super::{TestPlan, block_op, shared};
use crate::body::BodyOptions;
use crate::helpers::Helpers;
use crate::layout::Expr;
use crate::names::variables::Variables;
use crate::names::words;
use crate::scope::Scope;
use crate::{Refactoring, literal};

/// A literal of more characters than this, about three lines, moves into a helper.
const LONGEST_IN_PLACE: usize = 280;

pub fn extract(scope: &mut Scope, helpers: &mut Helpers, plan: &mut TestPlan) {
    let from = plan.case.program.clone();
    let holes = Pattern::of(scope.index, &from, &(0..from.len()).collect()).holes;
    let method = words::upper_camel(&plan.title.method);
    plan.replace_arguments(|place| {
        let Arg::Literal(value) = &from.statements[place.0].args[place.1] else { return None };
        let hole = holes.iter().find(|hole| hole.place == place).filter(|_| is_long(scope, value))?;
        let mut program = Program::default();
        let result =
            program.push(&Op::new(OpKind::Value, vec![hole.ty.clone()], &hole.ty), vec![Arg::Literal(value.clone())]);
        let name = format!("{}For{method}", hole.names(scope.index, scope.package, &from)[0]);
        let options =
            BodyOptions { result: Some(result), ..BodyOptions::new(Refactoring::Styled, Variables::default()) };
        Some(block_op(&shared::add(scope, helpers, (name, Vec::new(), hole.ty.clone()), &program, &options, &method)))
    });
}

pub fn is_long(scope: &Scope, value: &Literal) -> bool {
    let is_big = match value {
        Literal::String(text) | Literal::Chars(text) => text.units().len() > 40,
        Literal::Bytes(bytes) => bytes.len() > 40,
        _ => false,
    };
    let is_long = |written: Expr| written.flat().len() > LONGEST_IN_PLACE && !written.flat().contains('\n');
    is_big && is_long(literal::write(&mut scope.clone(), value))
}
