//! Recognises the parts of test code: tests, set-up, assertions, mocks, and what we generated ourselves.

use mockless_java::assertion::{self, CHECKING_PREFIXES, Check};
use mockless_java::frameworks::{self, DISABLING_ANNOTATIONS, Phase, Timing, is_framework, is_mock_library};
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Framework, Origin};

use crate::graph::Unit;

/// Whether a method is a test. Unlike [`frameworks::is_test`], this also counts JUnit 3's, which have no annotation.
pub fn is_test(method: Node) -> bool {
    let is_junit3 = || method.name().starts_with("test") && method.parameter_names().next().is_none();
    frameworks::is_test(method) || (method.is(Kind::Method) && is_junit3())
}

pub(crate) fn is_class_set_up(method: Node) -> bool {
    method.is(Kind::StaticInit) || frameworks::fixture(method) == Some((Phase::SetUp, Timing::Class))
}

pub(crate) fn is_set_up(method: Node) -> bool {
    let is_junit3 = || method.name() == "setUp" && method.parameter_names().next().is_none();
    method.is(Kind::Method) && (frameworks::fixture(method) == Some((Phase::SetUp, Timing::EachTest)) || is_junit3())
}

/// Whether a member of a test class runs, and is not among the tests that fail.
pub(crate) fn is_passing(unit: &Unit, member: Node, failing: &[String]) -> bool {
    let mut enclosing = std::iter::once(member).chain(member.ancestors());
    let class = member.ancestors().find_map(|outer| unit.facts.class(outer)).map(ClassName::binary);
    let is_this = |test: &String| {
        let (owner, method) = test.split_once('#').unwrap_or((test, member.name()));
        class.as_deref() == Some(owner) && method.split(['(', '[']).next() == Some(member.name())
    };
    !enclosing.any(|declaration| declaration.is_annotated(DISABLING_ANNOTATIONS)) && !failing.iter().any(is_this)
}

/// The members of a file's named classes that hold code, less those that are broken or generated. Learning from our
/// own output would make one run depend on the one before.
pub(crate) fn hand_written(unit: &Unit) -> impl Iterator<Item = Node<'_>> {
    let members = unit.facts.classes.values().flat_map(|&class| unit.tree.node(class).members());
    let is_theirs = |member: &Node| unit.hand_written.iter().any(|it| it.contains(&(member.bytes().start as usize)));
    members.filter(move |member| !member.is(Kind::ClassDecl) && !member.is_broken() && is_theirs(member))
}

/// Whether a statement or call only checks or prints something.
pub fn is_assertion(unit: &Unit, node: Node) -> bool {
    if node.is(Kind::Assert) {
        return true;
    }
    let expression = if node.is(Kind::ExprStmt) { node.first() } else { Some(node) };
    let chain = std::iter::successors(expression, |call| call.child(Role::Object));
    chain.take_while(|link| link.is(Kind::Call)).any(|call| {
        let is_check = CHECKING_PREFIXES.iter().any(|prefix| call.name().starts_with(prefix));
        let is_print =
            call.child(Role::Object).is_some_and(|stream| matches!(stream.text(), "System.out" | "System.err"));
        is_print
            || (is_check
                && unit.facts.method(call).is_none_or(|method| {
                    let class = &method.class;
                    class.origin == Origin::Test || is_framework(&class.name) || is_mock_library(&class.name)
                }))
    })
}

/// The exception that a test expects from the code at `node`, by its simple name; `""` if it does not say which.
pub fn expected_exception<'t>(unit: &Unit, node: Node<'t>) -> Option<&'t str> {
    if unit.origin != Origin::Test {
        return None;
    }
    // Read every assertion as Jupiter's, since a framework's order of arguments does not matter for an exception.
    let read = |start: Node<'t>| assertion::read_call(start, Framework::Jupiter);
    node.ancestors().find_map(|outer| match outer.kind() {
        Kind::Lambda => {
            let call = outer.parent()?.parent().filter(|call| is_assertion(unit, *call))?;
            match read(call) {
                Some(found) if matches!(found.check, Check::DoesNotThrow | Check::Group) => None,
                found => Some(found.and_then(|it| it.exception()).unwrap_or("")),
            }
        }
        Kind::Try => {
            let body = outer.child(Role::Body).filter(|body| body.contains(node.id))?;
            read(body.children().filter_map(Node::first).find(|call| call.name() == "fail")?)?.exception()
        }
        Kind::Method => {
            outer.child(Role::Body)?.children().last().filter(|last| last.contains(node.id))?;
            outer.annotations().find_map(|(_, it)| assertion::read(it, Framework::Jupiter)?.exception())
        }
        _ => None,
    })
}
