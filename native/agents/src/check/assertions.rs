//! Finds the assertions of a model's test, and judges whether each can fail.

use std::collections::BTreeSet;

use mockless_analysis::test_code::is_test;
use mockless_java::assertion::{self, Assertion, Check, Strength};
use mockless_java::exceptions::CATCH_ALLS;
use mockless_java::frameworks::DISABLING_ANNOTATIONS;
use mockless_java::syntax::{Kind, Node, Role, Tree};

/// A condition that calls one of these methods checks only a part of a value.
const PARTIAL: &[&str] = &["contains", "startsWith", "endsWith", "matches", "isInstance"];

/// The assertions of the test methods and of the helpers that they reach, in source order.
pub(crate) fn of(tree: &Tree) -> Vec<Assertion<'_>> {
    let framework = assertion::framework_of(tree);
    let methods: Vec<Node> = tree.root().subtree().filter(|node| node.is(Kind::Method)).collect();
    let mut pending: Vec<Node> = methods.iter().copied().filter(|method| is_test(*method)).collect();
    let (mut seen, mut found) = (BTreeSet::new(), Vec::new());
    while let Some(method) = pending.pop() {
        for node in method.subtree().filter(|node| seen.insert(node.id)) {
            let is_own = node.is(Kind::Call) && node.child(Role::Object).is_none_or(|object| object.is(Kind::This));
            let helpers: Vec<&Node> = methods.iter().filter(|helper| is_own && helper.name() == node.name()).collect();
            if helpers.is_empty() {
                found.extend(assertion::read(node, framework).filter(|it| it.check != Check::Group).map(judged));
            }
            pending.extend(helpers);
        }
    }
    found.sort_by_key(|assertion| assertion.node.id);
    found
}

/// Returns what an assertion expects as text: an exception's name, the expected operand, or words such as `not null`.
pub(crate) fn expected_text(assertion: &Assertion) -> String {
    match (assertion.exception(), assertion.expected) {
        (Some(exception), _) => exception.to_owned(),
        (None, Some(value)) if assertion.check == Check::Equals => value.one_line(),
        _ => assertion.expectation.clone(),
    }
}

pub(crate) fn actual_text(assertion: &Assertion) -> String {
    assertion.actual.map(Node::one_line).unwrap_or_default()
}

/// Puts an assertion's operands in order, and rates its strength anew: one that is caught or disabled cannot fail.
fn judged(mut it: Assertion) -> Assertion {
    // Models often swap the operands. A literal is the expected one, wherever it stands.
    if it.check == Check::Equals && it.actual.is_some_and(|actual| actual.literal().is_some()) {
        std::mem::swap(&mut it.actual, &mut it.expected);
    }
    let is_given = it.actual.is_some_and(|actual| {
        // A variable that is compared with itself is a check of its `equals`.
        let is_own_value = it.expected.is_some_and(|value| value.one_line() == actual.one_line());
        actual.literal().is_some()
            || (is_own_value && !actual.is(Kind::Name))
            || (actual.is(Kind::New) && it.expectation == "not null")
    });
    let is_swallowed = handlers(it.node).any(|(caught, is_quiet)| {
        is_quiet && caught.split('|').any(|ty| ty.trim().ends_with("Error") || ty.trim() == "Throwable")
    });
    let is_skipped = it.node.ancestors().any(|outer| outer.is_annotated(DISABLING_ANNOTATIONS));
    it.strength = match (it.check, it.actual) {
        _ if is_given || is_swallowed || is_skipped => Strength::Vacuous,
        (Check::True | Check::False, Some(actual)) => condition(actual, it.check == Check::True),
        (Check::Throws, _) if it.exception().is_none_or(|name| CATCH_ALLS.contains(&name)) => Strength::Weak,
        _ => it.strength,
    };
    Assertion { expected: it.expected.map(|expected| literal_behind(expected).unwrap_or(expected)), ..it }
}

/// The literal that a variable stands for, if the variable is initialised with one and then used only once.
fn literal_behind(variable: Node<'_>) -> Option<Node<'_>> {
    if !variable.is(Kind::Name) {
        return None;
    }
    let method = variable.ancestors().find(|outer| outer.is(Kind::Method))?;
    let mentions: Vec<Node> = method.subtree().filter(|it| it.is(Kind::Name) && it.text() == variable.text()).collect();
    let [declared, _] = mentions[..] else { return None };
    let declarator = declared.parent().filter(|parent| parent.is(Kind::Declarator))?;
    declarator.child(Role::Value).filter(|value| value.literal().is_some())
}

/// Rates the strength of `assertTrue(node)`, or of `assertFalse(node)` if `is_true` is false.
fn condition(node: Node, is_true: bool) -> Strength {
    let node = node.without_parens();
    let sides = || [Role::Left, Role::Right].into_iter().filter_map(|role| node.child(role));
    let exact_if = |is_equal: bool| if is_equal { Strength::Exact } else { Strength::Weak };
    match (node.kind(), node.operator()) {
        (Kind::True | Kind::False, _) => Strength::Vacuous,
        (Kind::Unary, "!") => node.child(Role::Operand).map_or(Strength::Weak, |operand| condition(operand, !is_true)),
        (Kind::Binary, "==" | "!=") => exact_if((node.operator() == "==") == is_true),
        (Kind::Binary, "&&" | "||") if (node.operator() == "&&") == is_true => {
            sides().map(|side| condition(side, is_true)).max().unwrap_or(Strength::Weak)
        }
        (Kind::Binary, "&&" | "||") => sides().map(|side| condition(side, is_true)).fold(Strength::Weak, Strength::min),
        (Kind::Binary | Kind::InstanceOf, _) => Strength::Partial,
        (Kind::Call, _) if node.name() == "equals" => exact_if(is_true),
        (Kind::Call, _) if PARTIAL.contains(&node.name()) => Strength::Partial,
        _ => Strength::Exact,
    }
}

/// For each `catch` that guards a node, gives the types that it catches and whether it neither throws nor calls `fail`.
fn handlers(node: Node<'_>) -> impl Iterator<Item = (&str, bool)> {
    let bodies = node.ancestors().filter(|outer| outer.role() == Role::Body);
    let clauses = bodies.filter_map(Node::parent).flat_map(|statement| statement.children_of(Kind::Catch));
    clauses.filter_map(|clause| {
        let is_loud = |part: Node| part.is(Kind::Throw) || (part.is(Kind::Call) && part.name() == "fail");
        Some((clause.first()?.child_of(Kind::CatchType)?.text(), !clause.subtree().any(is_loud)))
    })
}

/// Whether a test can pass without running this assertion, as in a branch. That is no flaw in a `fail()`.
pub(crate) fn is_avoidable(node: Node) -> bool {
    if node.name() == "fail" {
        return false;
    }
    let Some(method) = node.ancestors().find(|outer| outer.is(Kind::Method)) else { return false };
    let is_branch = |outer: Node| match outer.kind() {
        Kind::Catch => !outer.parent().is_some_and(|statement| statement.subtree().any(|part| part.name() == "fail")),
        kind => kind.is_loop() || matches!(kind, Kind::If | Kind::Switch),
    };
    let is_exit = |earlier: Node| match earlier.kind() {
        Kind::Return => {
            earlier.ancestors().find(|outer| matches!(outer.kind(), Kind::Lambda | Kind::Method)) == Some(method)
        }
        kind => kind == Kind::Call && earlier.name().starts_with("assume"),
    };
    node.ancestors().any(is_branch)
        || handlers(node).any(|(_, is_quiet)| is_quiet)
        || method.subtree().take_while(|earlier| earlier.id < node.id).any(is_exit)
}
