//! Repairs a test's calls: adds one that must come first, removes one that cannot be made, or declares what they throw.

use std::sync::Arc;

use mockless_java::frameworks::is_plain_test;
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Type};
use mockless_repair::symbols::{Cause, SymbolError};
use mockless_repair::{Fix, ResolvedFile, Rule, objects};

use crate::check::call_order::{self, Breach};
use crate::check::{Checker, assertions};

/// Inserts the likeliest of the calls that make a forbidden one legal, among those whose arguments can be built.
pub(super) fn add_missing(checker: &Checker, file: &ResolvedFile) -> Option<Fix> {
    let breaches = call_order::breaches(checker, file);
    breaches.iter().find_map(|breach| breach.repairs.iter().find_map(|repair| insert(file, breach, &repair.calls)))
}

fn insert(file: &ResolvedFile, breach: &Breach, calls: &[Arc<str>]) -> Option<Fix> {
    let statement = breach.call.ancestors().find(|outer| outer.parent().is_some_and(|it| it.is(Kind::Block)))?;
    let (start, margin) = (statement.range().start, statement.margin());
    let (variable, first, later) = (breach.variable, calls.join(", "), breach.call.name());
    let description = format!("Called {first} on {variable} before {later}.");
    let mut edit = Fix::new(Rule::MissingCall, description, start..start, "");
    for name in calls {
        let mut overloads = file.methods_named(&breach.class, name);
        overloads.retain(|method| file.sees(method));
        overloads.sort_by_key(|method| method.info.params.len());
        let given = overloads.iter().find_map(|it| objects::arguments(file, &it.info.params, &mut edit.imports))?;
        edit.text += &format!("{variable}.{name}({given});\n{margin}");
    }
    Some(edit)
}

/// Removes a call that cannot be made, if it is a statement of its own and asserts nothing.
pub(super) fn remove(file: &ResolvedFile, error: &SymbolError) -> Option<Fix> {
    let is_impossible =
        matches!(error.cause, Cause::Missing { .. } | Cause::Hidden { .. }) && error.node.is(Kind::Call);
    let statement = error.node.parent().filter(|parent| is_impossible && parent.is(Kind::ExprStmt))?;
    let is_plain = statement.parent()?.is(Kind::Block)
        && !statement.ancestors().any(|outer| outer.is(Kind::Lambda))
        && !statement.subtree().any(|part| part.name().starts_with("assert"))
        && !assertions::of(&file.unit.tree).iter().any(|it| statement.contains(it.node.id));
    let description = format!("Removed `{}`, which cannot be called.", statement.one_line());
    is_plain.then(|| Fix::new(Rule::RemovedCall, description, statement.range(), ""))
}

pub(super) fn declare_exceptions(file: &ResolvedFile) -> Option<Fix> {
    let is_checked = |thrown: &Type| {
        let is_a = |class: &ClassName, parent| file.index.is_subclass(class, &ClassName::new(parent));
        thrown.class_name().is_some_and(|it| is_a(it, "java/lang/Exception") && !is_a(it, "java/lang/RuntimeException"))
    };
    let escapes = |call: Node, method: Node| {
        let mut around = call.ancestors().take_while(|outer| *outer != method);
        !around.any(|outer| {
            matches!(outer.kind(), Kind::Lambda | Kind::ClassBody) || outer.child_of(Kind::Catch).is_some()
        })
    };
    let mut tests = file.code().filter(|node| is_plain_test(*node) && node.child_of(Kind::Throws).is_none());
    tests.find_map(|test| {
        let throws = |node: Node| match file.unit.facts.method(node) {
            Some(callee) => callee.info().throws.iter().any(is_checked),
            None if node.is(Kind::Call) && node.child(Role::Object).is_none() => file
                .code()
                .any(|own| own.is(Kind::Method) && own.name() == node.name() && own.child_of(Kind::Throws).is_some()),
            None => false,
        };
        test.subtree().find(|node| throws(*node) && escapes(*node, test))?;
        let end = test.child(Role::Parameters)?.range().end;
        Some(Fix::new(Rule::Throws, "Declared a checked exception.".to_owned(), end..end, " throws Exception"))
    })
}
