//! Whether a test's assertions can fail at all, and whether they say enough.

use mockless_java::assertion::{Assertion, Check, SETTING_LINKS, Strength};
use mockless_java::frameworks::has_word;
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Literal, Origin, Type};
use mockless_profile::{AssertionKind, Callee, Site};

use super::body::{Body, problem_at, quoted};
use super::shape::{is_constant, resolved, sources};
use super::values::is_same_computation;
use crate::problem::{Code, Problem};
use crate::test::{Reading, top_level};

/// The words by which a name says that comparing a value with itself, or a call with the same call, is the point.
const ABOUT_SAMENESS: &str = "reflexive reflexivity itself self equals equality equal hash hashcode consistent \
    consistency stable cache cached caches idempotent deterministic repeatable singleton twice same";
const ABOUT_SIZE: &str = "size sizes count counts length number many empty one two three single";
const ABOUT_TYPE: &str = "type types instance instanceof class implements serializable kind";
const ABOUT_DIFFERENCE: &str = "not no never differ differs different changes hash hashcode";
const ABOUT_SIGNS: &str =
    "starts ends prefix suffix sign separator delimiter newline line quote quotes bracket brackets";
const ABOUT_BOUNDS: &str = "positive negative greater more least above after larger higher longer minimum bound range \
    less fewer most below before smaller lower shorter maximum within";
const ABOUT_PRESENCE: &str = "present exists valid accept accepts accepted allows";
/// A literal of punctuation that is no longer than this, with its quotes, says next to nothing about a text.
const LONGEST_SCRAP: usize = 5;
const BROAD_EXCEPTIONS: &str = "Exception Throwable RuntimeException";

pub fn read(body: &Body, reading: &mut Reading) {
    reading.asserts = body.trace.assertions > 0;
    reading.expects_exception = body.expects_exception();
    reading.problems.extend(body.assertions.iter().filter_map(|(site, it)| broad_exception(body, *site, it)));
    if let Some((site, _)) = body.assertions.iter().find(|(site, it)| is_of_elapsed_time(*site, it)) {
        reading.problems.push(problem_at(*site, Code::DependsOnClock, "It asserts how much time has passed."));
    }
    if let Some((site, _)) = body.assertions.iter().find(|(site, it)| finds_absolute_path(*site, it)) {
        reading.problems.push(problem_at(
            *site,
            Code::DependsOnMachine,
            "It asserts that a file outside the project exists.",
        ));
    }
    let is_named =
        |(site, _): &&(Site, Assertion)| site.node.is(Kind::Assert) || site.node.name().starts_with("assert");
    // `fail()` is meant not to be reached, and an expected exception may come before any assertion.
    let may_pass_without = body
        .assertions
        .iter()
        .any(|(site, it)| marks_unreachable(*site, it) || site.node.name() == "fail" || site.node.is(Kind::Annotation));
    if !may_pass_without && !reading.expects_exception && !body.has_other_checks() {
        reading.first_assertion =
            body.assertions.iter().find(is_named).map(|(site, _)| (site.path.to_owned(), site.node.line()));
    }
    if body.has_other_checks() {
        return;
    }
    let Some((first, _)) = body.assertions.first() else {
        let is_timed = body.trace.assertion_kinds.contains_key(&AssertionKind::Timeout);
        let uses_framework = body.trace.calls.iter().any(|call| call.callee == Callee::Framework);
        let has_unread = body.trace.assertions > 0 && !is_timed;
        let is_empty = body.found.method.node.child(Role::Body).is_some_and(|it| it.first().is_none());
        // Spring's `contextLoads` is empty on purpose.
        let is_meant = if is_empty { body.says("loads") } else { is_timed || body.is_about_not_throwing() };
        reading.is_silent = !has_unread && !uses_framework && !is_meant;
        return;
    };
    let telling: Vec<&(Site, Assertion)> =
        body.assertions.iter().filter(|(at, it)| !is_vacuous(body, *at, it)).collect();
    let Some((site, _)) = telling.first() else {
        let message = format!("{} holds whatever the code does.", quoted(whole(first.node)));
        return reading.problems.push(problem_at(*first, Code::Tautology, message));
    };
    let only = |what: &str| problem_at(*site, Code::WeakAssertion, format!("It asserts only {what}."));
    let all = |test: &dyn Fn(Site, &Assertion) -> bool| telling.iter().all(|(site, it)| test(*site, it));
    if all(&is_not_null) {
        if !body.is_about_not_throwing() && !body.says("null") {
            reading.problems.push(only("that a value is not null"));
        }
    } else if all(&|site, it| is_not_null(site, it) || is_of_type(it)) && !body.says(ABOUT_TYPE) {
        // Which of the project's classes a factory chooses may well be the behaviour.
        let is_choice = |(site, it): &&(Site, Assertion)| it.expected.is_some_and(|ty| body.is_of_project(site.at(ty)));
        let list = if telling.iter().any(is_choice) { &mut reading.if_it_adds_nothing } else { &mut reading.problems };
        list.push(only("the type of a value"));
    } else if all(&|site, it| is_not_null(site, it) || is_not_empty(site, it)) && !body.says("empty") {
        reading.problems.push(only("that a value is not empty"));
    } else if all(&|site, it| is_not_null(site, it) || is_not_empty(site, it) || is_of_size(body, site, it)) {
        reading.problems.extend((!body.says(ABOUT_SIZE)).then(|| only("the size of a collection")));
    } else if all(&|site, it| is_not_null(site, it) || rules_out_one_value(body, site, it))
        && !body.says(ABOUT_DIFFERENCE)
    {
        reading.problems.push(only("that a value is not one certain other"));
    } else if all(&|site, it| {
        is_not_null(site, it) || is_not_empty(site, it) || is_of_type(it) || is_loose(body, site, it)
    }) && telling.iter().any(|(site, it)| is_loose(body, *site, it))
    {
        reading.problems.push(only("what many a wrong result has too"));
    } else if all(&|site, it| is_of_outline(body, site, it) || is_loose(body, site, it)) && !reading.expects_exception {
        reading.problems.push(only("that there is something, and its size or type"));
    }
}

/// Whether it tells only of presence, size or type, also those of the elements, and the name does not say so.
fn is_of_outline(body: &Body, site: Site, assertion: &Assertion) -> bool {
    let (of_size, of_type) = (!body.says(ABOUT_SIZE), !body.says(ABOUT_TYPE));
    let is_outline = |test: Node| {
        let test = test.child(Role::Body).filter(|_| test.is(Kind::Lambda)).unwrap_or(test);
        let is_null_check = test.operator() == "!=" && test.child(Role::Right).is_some_and(|it| it.is(Kind::Null));
        is_null_check
            || test.text().ends_with("::nonNull")
            || (of_type && (test.is(Kind::InstanceOf) || test.text().ends_with("::isInstance")))
    };
    let says_outline = |link: &Node| match link.name() {
        "isNotNull" | "doesNotContainNull" => true,
        "isNotEmpty" | "isNotBlank" | "hasSize" | "hasSizeGreaterThan" | "hasSizeGreaterThanOrEqualTo" => {
            of_size && link.arguments().all(|it| it.text() != "0")
        }
        "isInstanceOf" | "hasOnlyElementsOfType" => of_type,
        "allMatch" | "anyMatch" => link.arguments().all(is_outline),
        _ => false,
    };
    let Some(actual) = assertion.actual.map(|it| resolved(site.at(it)).node) else { return false };
    let is_of_jdk = site.facts.method(actual).is_some_and(|it| it.class.origin == Origin::Jdk);
    let is_counted = (is_of_jdk && actual.name() == "count" && !actual.text().contains("filter("))
        || actual.child(Role::Field).is_some_and(|it| it.text() == "length");
    let is_choice = assertion.expected.and_then(Node::first).is_some_and(|ty| body.is_of_project(site.at(ty)));
    let count = assertion.expected.and_then(|it| resolved(site.at(it)).node.literal()?.bits());
    is_not_null(site, assertion)
        || (is_not_empty(site, assertion) && !body.says("empty"))
        || (of_type && is_of_type(assertion))
        || (of_type && assertion.check == Check::Equals && actual.name() == "getClass" && !is_choice)
        || (of_size && is_of_size(body, site, assertion))
        || (of_size && assertion.check == Check::Equals && is_counted && count.is_some_and(|(_, bits)| bits != 0))
        || (assertion.check == Check::True && is_of_jdk && (actual.name() == "hasNext" || says_outline(&actual)))
        || (assertion.check != Check::Throws && !assertion.links.is_empty() && assertion.links.iter().all(says_outline))
}

/// Whether it asks only for a sign of a text, for a bound, or that something is present, and the name does not say so.
fn is_loose(body: &Body, site: Site, assertion: &Assertion) -> bool {
    let Some(actual) = assertion.actual.map(|it| resolved(site.at(it)).node) else { return false };
    let is_scrap = |text: Node| {
        let letters = text.text().replace("\\n", "").chars().filter(|it| it.is_alphanumeric()).count();
        text.is(Kind::Str) && letters == 0 && text.text().len() <= LONGEST_SCRAP && !body.says(ABOUT_SIGNS)
    };
    let is_amount = |value: Node| {
        let compares = sources(site.at(value)).iter().any(|it| it.name().to_lowercase().contains("compar"));
        !compares && !body.says(ABOUT_BOUNDS)
    };
    let is_of_jdk = site.facts.method(actual).is_some_and(|it| it.class.origin == Origin::Jdk);
    let expects = |start: &str| assertion.expectation.starts_with(start);
    match assertion.check {
        _ if assertion.links.len() > 1 => false,
        Check::Describes if expects("contains(") || assertion.expectation.ends_with("...") => {
            assertion.expected.is_some_and(is_scrap)
        }
        Check::Describes if expects("positive") || expects("more than 0") => is_amount(actual),
        Check::True if actual.is(Kind::Binary) => {
            matches!(actual.operator(), ">" | ">=" | "<" | "<=")
                && actual.child(Role::Right).is_some_and(|it| it.is(Kind::Integer))
                && actual.child(Role::Left).is_some_and(is_amount)
        }
        Check::True if is_of_jdk && actual.name() == "isPresent" => !body.says(ABOUT_PRESENCE),
        Check::True if is_of_jdk && actual.name() == "endsWith" => actual.arguments().all(is_scrap),
        Check::Unknown if expects("isPresent()") => !body.says(ABOUT_PRESENCE),
        Check::Unknown => expects("isNotBlank()"),
        _ => rules_out_one_value(body, site, assertion) && !body.says(ABOUT_DIFFERENCE),
    }
}

/// An object of the project that is compared with a constant tests its `equals`.
fn rules_out_one_value(body: &Body, site: Site, assertion: &Assertion) -> bool {
    let (Some(actual), Some(expected)) = (assertion.actual, assertion.expected) else { return false };
    let is_negative = assertion.check == Check::Relates && assertion.strength == Strength::Weak;
    is_negative && assertion.links.len() <= 1 && is_constant(site.at(expected)) && !body.is_of_project(site.at(actual))
}

/// Whether it asserts that there is a file at an absolute path which the test spells out.
fn finds_absolute_path(site: Site, assertion: &Assertion) -> bool {
    let Some(actual) = assertion.actual.filter(|_| assertion.check == Check::True) else { return false };
    let question = resolved(site.at(actual));
    let is_of_jdk = site.facts.method(question.node).is_some_and(|it| it.class.origin == Origin::Jdk);
    let is_absolute = |path: Node| {
        let first = path.arguments().next().filter(|_| path.is(Kind::New) || has_word("of get", path.name()));
        first.is_some_and(|it| it.is(Kind::Str) && it.text().starts_with("\"/"))
    };
    let mut paths = question.node.child(Role::Object).into_iter().chain(question.node.arguments());
    is_of_jdk
        && has_word("exists isFile isDirectory isRegularFile canRead isReadable", question.node.name())
        && paths.any(|path| is_absolute(resolved(site.at(path)).node))
}

/// Whether it looks at the time between two reads of the clock, which a busy machine can make any length.
fn is_of_elapsed_time(site: Site, assertion: &Assertion) -> bool {
    let Some(actual) = assertion.actual.filter(|_| assertion.check != Check::Throws) else { return false };
    let reads_clock = |operand: Node| {
        let call = resolved(site.at(operand)).node;
        let is_of_jdk = site.facts.method(call).is_some_and(|it| it.class.origin == Origin::Jdk);
        is_of_jdk && has_word("nanoTime currentTimeMillis now", call.name()) && call.arguments().next().is_none()
    };
    let is_difference = |node: &Node| {
        let operands: Vec<Node> = match node.kind() {
            Kind::Binary if node.operator() == "-" => {
                [Role::Left, Role::Right].iter().filter_map(|it| node.child(*it)).collect()
            }
            Kind::Call if node.name() == "between" => node.arguments().collect(),
            _ => Vec::new(),
        };
        operands.len() == 2 && operands.into_iter().all(reads_clock)
    };
    sources(site.at(actual)).iter().any(is_difference)
}

/// The call with all that is chained to it.
pub fn whole(call: Node) -> Node {
    mockless_java::assertion::links(call).pop().unwrap_or(call)
}

/// Whether it is `assertTrue(false)` or the like, which stands for `fail()`.
pub fn marks_unreachable(site: Site, assertion: &Assertion) -> bool {
    let actual = assertion.actual.map(|it| resolved(site.at(it)).node.kind());
    matches!((assertion.check, actual), (Check::True, Some(Kind::False)) | (Check::False, Some(Kind::True)))
}

fn is_vacuous(body: &Body, site: Site, assertion: &Assertion) -> bool {
    if assertion.strength == Strength::Vacuous {
        return site.node.parent().is_some_and(|it| it.is(Kind::ExprStmt)) && site.node.arguments().count() == 1;
    }
    let Some(actual) = assertion.actual.map(|it| site.at(it)) else { return false };
    let checks = assertion.links.iter().filter(|link| !has_word(SETTING_LINKS, link.name())).count();
    if checks > 1 || checks < assertion.links.len() && assertion.message.is_none() || marks_unreachable(site, assertion)
    {
        return false;
    }
    let value = resolved(actual);
    let condition = site.node.arguments().find(|it| it.contains(actual.node.id) && *it != actual.node);
    match assertion.check {
        Check::Throws | Check::DoesNotThrow | Check::Fails | Check::Unknown => false,
        _ if is_constant(actual) && assertion.expected.is_none_or(|it| is_constant(site.at(it))) => true,
        Check::True => always_holds(body, value),
        Check::Equals | Check::Relates if assertion.strength == Strength::Exact => {
            let expected = assertion.expected.map(|it| unwrapped(site.at(it)));
            expected.is_some_and(|expected| is_same_value(body, actual, expected))
        }
        _ if assertion.expectation == "not null" => is_never_null(value),
        _ if assertion.expectation == "a Object" => true,
        // `assertTrue(x > 0)` is read as a description of `x`.
        _ => condition.is_some_and(|it| always_holds(body, site.at(it))),
    }
}

/// The value inside Hamcrest's `is(equalTo(value))`.
fn unwrapped(expected: Site) -> Site {
    let is_matcher = expected.node.is(Kind::Call) && expected.node.name() == "equalTo";
    expected.at(expected.node.arguments().next().filter(|_| is_matcher).unwrap_or(expected.node))
}

fn is_never_null(value: Site) -> bool {
    matches!(value.node.kind(), Kind::New | Kind::NewArray | Kind::Lambda | Kind::ClassLiteral | Kind::This)
        || matches!(value.facts.ty(value.node), Some(Type::Primitive(_)))
}

fn always_holds(body: &Body, condition: Site) -> bool {
    let node = resolved(condition).node;
    if node.is(Kind::Call) && node.name() == "equals" {
        let operands = node.child(Role::Object).zip(node.arguments().next());
        return operands.is_some_and(|(one, other)| is_same_value(body, condition.at(one), condition.at(other)));
    }
    let (Kind::Binary, Some(left), Some(right)) = (node.kind(), node.child(Role::Left), node.child(Role::Right)) else {
        return node.is(Kind::True);
    };
    let (left, right) = (condition.at(left.without_parens()), condition.at(right.without_parens()));
    let is_size = |value: Site| is_size(resolved(value).node);
    match (node.operator(), right.node.literal()) {
        ("||", _) => always_holds(body, left) || always_holds(body, right) || are_opposites(left, right.node),
        ("&&", _) => always_holds(body, left) && always_holds(body, right),
        (">=", Some(Literal::Int(..=0))) | (">", Some(Literal::Int(..=-1))) if is_size(left) => true,
        ("!=", Some(Literal::Null)) => is_never_null(resolved(left)),
        ("==" | "<=" | ">=", _) if is_same_value(body, left, right) => true,
        _ => {
            matches!((node.operator(), right.node.text()), ("<=", max) | (">=", max) if is_bound(node.operator(), max))
        }
    }
}

fn is_bound(operator: &str, constant: &str) -> bool {
    let ending = if operator == "<=" { "MAX_VALUE" } else { "MIN_VALUE" };
    ["Integer.", "Long."].iter().any(|class| constant.strip_prefix(class) == Some(ending))
}

fn are_opposites(one: Site, other: Node) -> bool {
    let negates = |negation: Node, plain: Node| {
        let operand = negation.child(Role::Operand).filter(|_| negation.operator() == "!");
        operand.is_some_and(|operand| operand.without_parens().one_line() == plain.one_line())
    };
    let side = |node: Node, role| node.child(role).map(Node::one_line);
    let mut operators = [one.node.operator(), other.operator()];
    operators.sort_unstable();
    let is_split = matches!(operators, ["!=", "=="] | ["<", ">="] | ["<=", ">"] | ["<=", ">="])
        && [Role::Left, Role::Right].into_iter().all(|role| side(one.node, role) == side(other, role));
    is_split || negates(one.node, other) || negates(other, one.node)
}

/// Whether two operands are one variable, or the same computation twice with nothing in between.
fn is_same_value(body: &Body, one: Site, other: Site) -> bool {
    let (first, second) = (resolved(one), resolved(other));
    if body.says(ABOUT_SAMENESS) {
        return false;
    }
    if first.node == second.node {
        return true;
    }
    // Two objects that are made alike test their class's `equals`.
    if first.node.is(Kind::New) && body.is_of_project(first) {
        return false;
    }
    let (ones, others) = (sources(one), sources(other));
    let is_own = |node: &&Node| ones.contains(node) != others.contains(node);
    let start = ones.iter().chain(&others).filter(is_own).map(|node| node.id).min().unwrap_or(one.node.id);
    let is_asserted = |node: Node| {
        body.assertions.iter().any(|(site, _)| site.path == one.path && whole(site.node).contains(node.id))
    };
    let acts = |node: Node| matches!(node.kind(), Kind::Call | Kind::New | Kind::Assign | Kind::Update);
    let between = (start..one.node.id.max(other.node.id)).map(|id| one.node.tree().node(id));
    let mut between = between.filter(|node| acts(*node) && !node.contains(one.node.id) && !is_asserted(*node));
    between.all(|node| ones.contains(&node) || others.contains(&node)) && is_same_computation(one, other, &body.trace)
}

fn is_not_null(site: Site, assertion: &Assertion) -> bool {
    let actual = assertion.actual.map(|it| resolved(site.at(it)).node);
    let compares =
        actual.is_some_and(|it| it.operator() == "!=" && it.child(Role::Right).is_some_and(|it| it.is(Kind::Null)));
    let says_it = assertion.expectation == "not null" || assertion.expectation == "notNullValue()";
    assertion.links.len() <= 1 && (says_it || (assertion.check == Check::True && compares))
}

fn is_of_type(assertion: &Assertion) -> bool {
    assertion.links.len() <= 1 && assertion.check == Check::Describes && assertion.expectation.starts_with("a ")
}

fn is_size(value: Node) -> bool {
    let field = value.child(Role::Field).map(Node::text);
    field == Some("length") || (value.is(Kind::Call) && has_word("size length", value.name()))
}

fn is_not_empty(site: Site, assertion: &Assertion) -> bool {
    let Some(actual) = assertion.actual.map(|it| resolved(site.at(it)).node) else { return false };
    let is_of_jdk = site.facts.method(actual).is_none_or(|it| it.class.origin == Origin::Jdk);
    match assertion.expectation.as_str() {
        "false" => is_of_jdk && has_word("isEmpty isBlank", actual.name()),
        "positive" => is_of_jdk && is_size(actual),
        "true" if actual.is(Kind::Binary) => {
            let (size, bound) = (actual.child(Role::Left), actual.child(Role::Right).map(Node::text));
            size.is_some_and(is_size) && matches!((actual.operator(), bound), (">=", Some("1")) | ("!=", Some("0")))
        }
        "true" if actual.operator() == "!" => {
            actual.child(Role::Operand).is_some_and(|it| has_word("isEmpty isBlank", it.name()))
        }
        expectation => expectation == "isNotEmpty()" && assertion.links.len() == 1,
    }
}

/// A size of zero states the whole content, and the project's own `size` may be what is tested.
fn is_of_size(body: &Body, site: Site, assertion: &Assertion) -> bool {
    let (Some(actual), Some(expected)) = (assertion.actual, assertion.expected) else { return false };
    let actual = resolved(site.at(actual)).node;
    let is_of_jdk = actual.child(Role::Object).is_some_and(|it| !body.is_of_project(site.at(it)));
    let is_counted = assertion.check == Check::Equals && actual.name() == "size" && is_of_jdk;
    let collection = actual.child(Role::Object).filter(|_| is_counted).unwrap_or(actual);
    let is_fluent = assertion.links.len() == 1 && assertion.expectation.starts_with("hasSize(");
    matches!(expected.literal(), Some(Literal::Int(1..)))
        && (is_counted || is_fluent)
        && can_be_read(body, site.at(collection))
}

/// Whether a test could say more of a collection's elements than how many there are.
fn can_be_read(body: &Body, collection: Site) -> bool {
    // What a test database or a fake has collected is counted to show how often something was stored.
    let source = resolved(collection);
    if source.node.child(Role::Object).is_some() && body.calls_helper(source) {
        return false;
    }
    let element = collection.facts.ty(collection.node).and_then(|ty| ty.arguments().last()).map(Type::without_wildcard);
    let Some(element) = element.filter(|it| it.class_name().and_then(|it| body.origin(it)) == Some(Origin::Project))
    else {
        return true;
    };
    body.index.methods(&element).iter().any(|method| {
        let is_visible = method.info.flags.is_visible(&method.declarer, body.found.class.package());
        let is_query =
            method.info.params.is_empty() && method.info.returns != Type::Void && !method.info.flags.is_static();
        is_visible && is_query && !has_word("hashCode toString getClass clone", &method.info.name)
    })
}

/// A broad class is right where the project's code throws that very class, or the test goes on to look at the exception.
fn broad_exception(body: &Body, site: Site, assertion: &Assertion) -> Option<Problem> {
    let class = assertion.exception().filter(|class| has_word(BROAD_EXCEPTIONS, class))?;
    let looks_closer = match site.node.name() {
        "fail" => {
            let handler = site.node.ancestors().find_map(|outer| outer.child_of(Kind::Catch))?;
            body.assertions.iter().any(|(other, _)| other.path == site.path && handler.contains(other.node.id))
        }
        _ if site.node.is(Kind::Annotation) => site.node.text().contains("Message"),
        "assertThatThrownBy" => assertion.links.len() > 1,
        name => name == "assertThrowsExactly" || !site.node.parent()?.is(Kind::ExprStmt),
    };
    let thrown = ClassName::new(&format!("java/lang/{class}"));
    let makes_one = |user: &ClassName| {
        let methods = body.index.code(user).unwrap_or_default();
        let mut calls = methods.methods.iter().flat_map(|method| &method.calls);
        !body.index.is_subclass(user, &thrown) && calls.any(|call| call.owner == thrown && &*call.name == "<init>")
    };
    if looks_closer
        || body
            .index
            .users(&thrown)
            .iter()
            .filter(|it| body.origin(it) == Some(Origin::Project) || top_level(it) == top_level(&body.found.class))
            .any(makes_one)
    {
        return None;
    }
    Some(problem_at(site, Code::BroadException, format!("It expects any {class}.")))
}
