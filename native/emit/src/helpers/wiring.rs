//! The blocks that wire beans, which are not printed as other helpers are.

use std::sync::Arc;

use mockless_model::{Arg, Block, Graph, Op, OpKind, Type};

use super::Helpers;
use crate::Refactoring;
use crate::block_text::is_inlined;
use crate::body::{BodyOptions, Statements};
use crate::layout::BODY_INDENT;
use crate::members::Members;
use crate::names::variables::Variables;
use crate::scope::{HelperCall, Scope};

const SPRING_TEST: &str = "org/springframework/test/util/ReflectionTestUtils";

/// Lets spring-test do the job of the helper that sets a private field, if the project has it.
pub fn use_spring_test(scope: &mut Scope, block: &Arc<Block>) -> bool {
    let is_replaced = block.is_field_setter() && scope.has_class(SPRING_TEST);
    if is_replaced {
        let name = scope.static_member(SPRING_TEST, Block::FIELD_SETTER);
        scope.declare_helper(block, HelperCall { name, parameters: (0..block.params.len()).collect() });
    }
    is_replaced
}

/// The body of a method that makes a graph's beans, and the helpers that it calls. It returns them all in an array,
/// unless the block is declared to return the first one. An example sets fields as a test would.
pub(super) fn graph_method(scope: &mut Scope, block: &Block, graph: &Graph, is_example: bool) -> (String, String) {
    let mut helpers = Helpers { all: Vec::new(), members: Members::default() };
    for statement in &graph.program.statements {
        if let OpKind::Block(called) = &statement.op.kind
            && !is_inlined(called)
            && !(is_example && use_spring_test(scope, called))
            && helpers.all.iter().all(|helper| helper.block != *called)
        {
            helpers.add(scope, called, &[], "");
        }
    }
    let (mut program, mut taken) = (graph.program.clone(), Variables::default());
    taken.reserve(block.params.iter().map(|param| param.name.as_str()));
    for bean in &graph.beans {
        let name = taken.fresh(&bean.name);
        taken.give(bean.statement, &name);
    }
    let mut result = graph.beans[0].statement;
    if matches!(block.returns, Type::Array(_)) {
        let beans = graph.beans.iter().map(|bean| Arg::Var(bean.statement)).collect();
        result = program.push(&Op::new(OpKind::ArrayOf, vec![Type::object()], &block.returns), beans);
    }
    let result =
        program.push(&Op::new(OpKind::Value, vec![block.returns.clone()], &block.returns), vec![Arg::Var(result)]);
    let options = BodyOptions { result: Some(result), ..BodyOptions::new(Refactoring::Plain, taken) };
    let mut lines = Vec::new();
    Statements::of_program(scope, &program, &options).print(&mut lines);
    let body = lines.iter().map(|line| line.get(BODY_INDENT..).unwrap_or_default()).collect::<Vec<_>>().join("\n");
    (body, helpers.all.into_iter().filter_map(|helper| helper.method).collect())
}
