//! Lines that JaCoCo never counts, because its probe comes after a call that always throws.

use std::collections::BTreeSet;

use mockless_analysis::Knowledge;
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::ClassName;

pub fn dead_ends(knowledge: &Knowledge, target: &ClassName) -> BTreeSet<u32> {
    let Some(unit) = knowledge.unit(target) else { return BTreeSet::new() };
    let always_throws = |call: Node| {
        // Trust only static calls and calls on `this`, because another object's method may be overridden.
        let callee =
            unit.facts.method(call).filter(|it| it.info().flags.is_static() || call.child(Role::Object).is_none())?;
        let code = knowledge.index().code(&callee.class.name)?;
        Some(!code.method(&callee.info().name, &callee.info().descriptor)?.can_return)
    };
    let mut lines = BTreeSet::new();
    for statement in unit.tree.root().subtree().filter(|node| node.is(Kind::ExprStmt)) {
        let before = unit.tree.text()[..statement.bytes().start as usize].trim_end_matches([' ', '\t']);
        if before.ends_with('\n')
            && statement.first().filter(|it| it.is(Kind::Call)).and_then(always_throws) == Some(true)
        {
            // The rest of its block is never counted either, nor the `return` that javac puts at the end of a method.
            let block = statement.parent().filter(|parent| parent.is(Kind::Block));
            let body = block.filter(|block| block.parent().is_some_and(|outer| outer.kind().is_callable()));
            let last = body.or_else(|| block?.children().last()).unwrap_or(statement);
            lines.extend(statement.line()..=*last.lines().end());
        }
    }
    lines
}
