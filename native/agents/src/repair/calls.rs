//! Adds a call that the typestate requires, removes one that cannot be made, and declares what calls throw.

use mockless_analysis::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Type};

use super::{Edit, Rule, objects};
use crate::check::draft::Draft;
use crate::check::symbols::{Fault, Flaw};
use crate::check::{Checker, assertions, call_order};

pub(super) fn add_missing(checker: &Checker, draft: &Draft) -> Option<Edit> {
    let breaches = call_order::breaches(checker.knowledge, checker.protocols?, draft);
    breaches.iter().filter(|breach| !breach.repair.is_empty()).find_map(|breach| {
        let statement = breach.call.ancestors().find(|outer| outer.parent().is_some_and(|it| it.is(Kind::Block)))?;
        let start = statement.bytes().start;
        let line = draft.unit.tree.text()[..start as usize].rsplit('\n').next()?;
        let margin = &line[..line.len() - line.trim_start().len()];
        let (variable, first, later) = (breach.variable, breach.repair.join(", "), breach.call.name());
        let mut edit =
            Edit::new(Rule::MissingCall, format!("Called {first} on {variable} before {later}."), start..start, "");
        for name in &breach.repair {
            let mut overloads = draft.methods_named(&breach.class, name);
            overloads.retain(|method| draft.sees(method));
            overloads.sort_by_key(|method| method.info.params.len());
            let given =
                overloads.iter().find_map(|it| objects::arguments(draft, &it.info.params, 0, &mut edit.imports))?;
            edit.text += &format!("{variable}.{name}({given});\n{margin}");
        }
        Some(edit)
    })
}

/// Only a statement that is one call, whose result nothing uses and which asserts nothing.
pub(super) fn remove(draft: &Draft, flaw: &Flaw) -> Option<Edit> {
    let is_impossible = matches!(flaw.fault, Fault::Missing { .. } | Fault::Hidden { .. }) && flaw.node.is(Kind::Call);
    let statement = flaw.node.parent().filter(|parent| is_impossible && parent.is(Kind::ExprStmt))?;
    let is_plain = statement.parent()?.is(Kind::Block)
        && !statement.ancestors().any(|outer| outer.is(Kind::Lambda))
        && !statement.subtree().any(|part| part.name().starts_with("assert"))
        && !assertions::of(&draft.unit.tree).iter().any(|it| statement.contains(it.node.id));
    let description = format!("Removed `{}`, which cannot be called.", statement.one_line());
    is_plain.then(|| Edit::removal(Rule::RemovedCall, description, statement))
}

pub(super) fn declare_exceptions(draft: &Draft) -> Option<Edit> {
    let is_checked = |thrown: &Type| {
        let is_a = |class: &ClassName, parent| draft.index.is_subclass(class, &ClassName::new(parent));
        thrown.class_name().is_some_and(|it| is_a(it, "java/lang/Exception") && !is_a(it, "java/lang/RuntimeException"))
    };
    let escapes = |call: Node, method: Node| {
        let mut around = call.ancestors().take_while(|outer| *outer != method);
        !around.any(|outer| {
            matches!(outer.kind(), Kind::Lambda | Kind::ClassBody) || outer.child_of(Kind::Catch).is_some()
        })
    };
    let tests = draft.code().filter(|node| crate::reply::is_test(*node) && node.child_of(Kind::Throws).is_none());
    tests.into_iter().find_map(|test| {
        let throws = |node: Node| match draft.unit.facts.method(node) {
            Some(callee) => callee.info().throws.iter().any(is_checked),
            None if node.is(Kind::Call) && node.child(Role::Object).is_none() => draft
                .code()
                .any(|own| own.is(Kind::Method) && own.name() == node.name() && own.child_of(Kind::Throws).is_some()),
            None => false,
        };
        test.subtree().find(|node| throws(*node) && escapes(*node, test))?;
        let end = test.child(Role::Parameters)?.bytes().end;
        Some(Edit::new(Rule::Throws, "Declared a checked exception.".to_owned(), end..end, " throws Exception"))
    })
}
