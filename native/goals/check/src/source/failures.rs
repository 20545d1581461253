//! Finds the places where a failure would not reach the test framework.

use mockless_java::assertion::{Check, Strength};
use mockless_java::frameworks::has_word;
use mockless_java::syntax::{Kind, Node, Role};
use mockless_profile::{Callee, Site};

use super::assertions::marks_unreachable;
use super::body::{Body, is_named_like_a_check, problem_at};
use crate::problem::Code;
use crate::test::Reading;

const CATCH_FAILURES: &str = "AssertionError AssertionFailedError ComparisonFailure Error Throwable";
/// The calls with which a handler only tells of a failure, or has the test skipped.
const ONLY_TELLING: &str = "printStackTrace println print printf format getMessage getCause getClass getName \
    getSimpleName toString getLogger log trace debug fine info warn warning error severe abort assumeTrue assumeNoException";

pub fn read(body: &Body, reading: &mut Reading) {
    for statement in body.code().filter(|site| site.node.is(Kind::Try)) {
        for handler in statement.node.children_of(Kind::Catch) {
            if let Some(message) = swallowed(body, statement, handler) {
                reading.problems.push(problem_at(statement.at(handler), Code::SwallowedFailure, message));
            }
        }
    }
    reading.may_lose_failures = !body.assertions.is_empty()
        && body.code().any(|site| match site.node.kind() {
            Kind::Try => true,
            Kind::Lambda | Kind::MethodRef => !site.node.ancestors().any(|it| it.name().starts_with("assert")),
            _ => site.node.is(Kind::New) && site.node.text().ends_with('}'),
        });
    let in_thread = |(site, _): &(Site, _)| site.node.ancestors().any(starts_thread);
    if let Some((first, _)) = body.assertions.first().filter(|_| body.assertions.iter().all(in_thread))
        && !body.has_other_checks()
        && !body.code().any(|site| site.node.text().contains("UncaughtExceptionHandler"))
    {
        let message = "Its assertions run in another thread, whose failure the test never sees.";
        reading.problems.push(problem_at(*first, Code::SwallowedFailure, message));
    }
}

fn swallowed(body: &Body, statement: Site, handler: Node) -> Option<String> {
    let (tried, handling) = (statement.node.child(Role::Body)?, handler.child(Role::Body)?);
    let types: Vec<&str> = handler.first()?.child_of(Kind::CatchType)?.children().map(Node::simple_name).collect();
    let within = |part: Node| {
        let is_inside = |site: &Site| site.path == statement.path && part.contains(site.node.id);
        Vec::from_iter(body.assertions.iter().filter(|(site, _)| is_inside(site))).into_iter()
    };
    let checks = |node: Node| node.is(Kind::Assert) || (node.is(Kind::Call) && is_named_like_a_check(node.name()));
    let is_failure = |node: Node| node.is(Kind::Throw) || (node.is(Kind::Call) && node.name().starts_with("fail"));
    let fails = |part: Node| part.subtree().any(is_failure) || within(part).any(|(at, it)| marks_unreachable(*at, it));
    let method = statement.node.ancestors().find(|outer| outer.kind().is_callable())?;
    let after = || method.subtree().filter(|node| node.id > handler.id && !statement.node.contains(node.id));

    // A handler that keeps the exception, or notes that it ran, leaves the verdict to the code after it.
    let is_printing = |call: Node| has_word(ONLY_TELLING, call.name());
    // `catch (…) { return; } fail();` expects the exception.
    let fails_later = after().any(is_failure)
        || body.assertions.iter().any(|(at, it)| marks_unreachable(*at, it) && after().any(|later| later == at.node));
    let passes_it_on = handling.subtree().any(|node| match node.kind() {
        Kind::Assign | Kind::Update | Kind::Break => true,
        Kind::Return | Kind::Continue => node.first().is_some() || fails_later,
        Kind::Call => !is_printing(node) && !checks(node) && !node.ancestors().any(checks),
        _ => false,
    });
    if fails(handling) || passes_it_on {
        return None;
    }
    let handler_checks = handling.subtree().any(checks);
    let caught = types.join(" or ");
    if types.iter().any(|class| has_word(CATCH_FAILURES, class)) && !handler_checks {
        let has_checks = within(tried).next().is_some() || tried.subtree().any(is_failure);
        if has_checks {
            return Some(format!("It catches {caught}, and so its own failed assertions."));
        }
    }
    // Only a look at the class, or at the whole message, tells the code's exception from that of `fail()`.
    let tells_apart = handling.subtree().any(|node| node.is(Kind::InstanceOf) || node.is(Kind::ClassLiteral))
        || within(handling)
            .any(|(_, it)| it.check == Check::Equals || it.strength == Strength::Exact && it.check == Check::Relates);
    if types.iter().any(|class| has_word(CATCH_FAILURES, class)) && fails(tried) && !tells_apart {
        return Some(format!("It catches {caught}, and so its own `fail()`."));
    }
    let expects_it = within(tried).any(|(_, it)| it.check == Check::Throws) && fails(tried);
    let is_acting = |site: &Site| site.path == statement.path && tried.contains(site.node.id);
    let mut acts = body.trace.calls.iter().filter(|call| call.callee == Callee::Project && is_acting(&call.site));
    if expects_it || fails(tried) || !acts.any(|call| call.name != "close") || types == ["InterruptedException"] {
        return None;
    }
    let leaves = handling.subtree().any(|node| {
        matches!(node.kind(), Kind::Return | Kind::Continue)
            || has_word("abort assumeTrue assumeNoException", node.name())
    });
    if (within(tried).next().is_some() && !handler_checks) || (leaves && after().any(checks)) {
        return Some(format!("If the code throws {caught}, the assertions are skipped and the test passes."));
    }
    // The exception may be only a step on the way to what the test asserts afterwards, or in its caller.
    let asserts_later = after().any(checks) || (method != body.found.method.node && !handler_checks);
    let accepts_either = within(tried).next().is_some();
    (!asserts_later && !accepts_either).then(|| format!("It passes whether or not the code throws {caught}."))
}

fn starts_thread(node: Node) -> bool {
    node.is(Kind::New) && node.child(Role::Type).is_some_and(|class| class.simple_name() == "Thread")
}
