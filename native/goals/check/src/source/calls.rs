//! What the calls of a test show: sleeps, mocks, reflection, changed settings, and whether it gets to the project's code.

use mockless_java::frameworks::has_word;
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Origin, Type};
use mockless_profile::{Callee, Site, TracedCall};

use super::body::{Body, problem_at, quoted};
use super::shape::is_constant;
use crate::problem::Code;
use crate::test::{Mock, Reach, Reading};

const SETTERS: &str = "setProperty clearProperty setDefault setOut setErr setIn";
const PRIVATE_ACCESS: &str = "getDeclaredField getDeclaredMethod";
/// The packages and classes of the JDK through which a test may look at the project without calling it.
const WAYS_IN: [&str; 7] = [
    "java/lang/Class",
    "java/lang/reflect/",
    "java/util/ResourceBundle",
    "java/util/ServiceLoader",
    "java/io/File",
    "java/nio/file/",
    "javax/",
];

pub fn read(body: &Body, reading: &mut Reading) {
    let calls = || body.code().filter(|site| site.node.is(Kind::Call));
    if let Some(sleep) = calls().find(|site| is_sleep(*site)) {
        reading.problems.push(problem_at(sleep, Code::Sleeps, format!("It calls {}.", quoted(sleep.node))));
    }
    let opens = calls().any(|site| has_word("setAccessible trySetAccessible", site.node.name()));
    let reflects = |site: &Site| match site.node.name() {
        "invokeMethod" | "getField" => {
            site.node.child(Role::Object).is_some_and(|it| it.text() == "ReflectionTestUtils")
        }
        // A fixture that injects a field does what a container would.
        name => opens && has_word(PRIVATE_ACCESS, name) && calls().any(|it| reads_member(it)),
    };
    if let Some(access) = calls().find(reflects) {
        reading.problems.push(problem_at(access, Code::PrivateAccess, format!("It calls {}.", quoted(access.node))));
    }
    let never_holds = |call: &Site| {
        let argument = call.node.arguments().find(|it| !it.is(Kind::Str)).map(Node::kind);
        matches!((call.node.name(), argument), ("assumeTrue", Some(Kind::False)) | ("assumeFalse", Some(Kind::True)))
    };
    if let Some(assumption) = calls().find(never_holds) {
        let message = format!("{} never holds.", quoted(assumption.node));
        reading.problems.push(problem_at(assumption, Code::Disabled, message));
    }

    let fixtures = || body.trace.fixtures.iter().flat_map(|fixture| fixture.node.subtree());
    let writes = fixtures().filter(|node| matches!(node.kind(), Kind::Assign | Kind::Update));
    let targets = writes
        .filter_map(|write| write.child(Role::Left).unwrap_or(write).subtree().filter(|it| it.is(Kind::Name)).last());
    reading.written_by_fixtures = targets.map(|name| name.text().to_owned()).collect();
    let sets = |node: Node| node.is(Kind::Call) && has_word(SETTERS, node.name());
    reading.changes_settings = calls().any(|site| sets(site.node));
    let called = body.trace.calls.iter().filter(|call| call.callee == Callee::Project);
    let called = called.filter_map(|call| Some(call.class.as_ref()?.local().to_owned()));
    reading.calls_without_fixture = called.filter(|class| fixtures().all(|node| node.text() != class)).collect();
    reading.reach = reach(body);
    // A real object cannot be told to fail.
    let stubs = |names: &str| calls().any(|site| has_word(names, site.node.name()));
    let only_fails = body.trace.mocks.len() == 1
        && stubs("doThrow thenThrow willThrow")
        && !stubs("doReturn thenReturn willReturn doAnswer thenAnswer willAnswer");
    for mock in body.trace.mocks.iter().filter(|mock| !mock.is_partial && !only_fails) {
        let class =
            mock.class.as_deref().map(ClassName::new).filter(|it| reading.mocks.iter().all(|known| known.class != *it));
        if let Some((class, (file, line))) = class.zip(mock.place.rsplit_once(':')) {
            reading.mocks.push(Mock { class, file: file.to_owned(), line: line.parse().unwrap_or(1) });
        }
    }
}

fn is_sleep(call: Site) -> bool {
    let owner = call.facts.method(call.node).map(|method| method.class.name.as_str());
    match owner {
        Some("java/lang/Thread" | "java/util/concurrent/TimeUnit") => call.node.name() == "sleep",
        Some("java/util/concurrent/locks/LockSupport") => call.node.name() == "parkNanos",
        // Nobody else has a latch that is made on the spot, and a `wait` outside a loop waits for no condition.
        Some("java/util/concurrent/CountDownLatch") => call.node.child(Role::Object).is_some_and(|it| it.is(Kind::New)),
        Some("java/lang/Object") if call.node.name() == "wait" => {
            call.node.arguments().next().is_some() && !call.node.ancestors().any(|outer| outer.is(Kind::While))
        }
        _ => call.node.name() == "sleepUninterruptibly",
    }
}

fn reads_member(call: Site) -> bool {
    let is_reflection = call.facts.method(call.node).is_some_and(|it| it.class.name.package() == "java/lang/reflect");
    is_reflection && has_word("invoke get getInt getLong getBoolean getDouble", call.node.name())
}

fn reach(body: &Body) -> Reach {
    let stays_outside = |call: &TracedCall| match (call.callee, &call.class) {
        (Callee::Mock, _) => true,
        (Callee::Library, Some(class)) => {
            body.origin(class) == Some(Origin::Jdk) && !WAYS_IN.iter().any(|it| class.as_str().starts_with(it))
        }
        _ => false,
    };
    let has_partial_mock = body.trace.mocks.iter().any(|mock| mock.is_partial);
    if body.trace.is_cut_short || has_partial_mock || !body.trace.calls.iter().all(stays_outside) {
        return Reach::Possible;
    }
    let is_mocked = |site: Site| {
        let class = site.facts.ty(site.node).and_then(Type::class_name).map(|it| it.binary());
        body.trace.mocks.iter().any(|mock| mock.class.is_some() && mock.class == class)
    };
    let mut reach = Reach::None;
    for site in body.code() {
        let field = site.facts.field(site.node);
        let is_own_literal = site.node.is(Kind::ClassLiteral)
            && body.trace.mocks.is_empty()
            && site.node.first().is_some_and(|ty| body.is_of_project(site.at(ty)));
        let is_value =
            matches!(site.node.kind(), Kind::Name | Kind::FieldAccess) && site.facts.class(site.node).is_none();
        if is_own_literal
            || field.is_some_and(|it| it.class.origin == Origin::Project)
            || (is_value && body.is_of_project(site) && !is_mocked(site) && body.trace.mocks.is_empty())
        {
            return Reach::Possible;
        }
        let is_own_field = field.is_some_and(|it| it.class.origin == Origin::Test);
        let is_parameter =
            site.node.is(Kind::Param) && site.node.parent().and_then(Node::parent) == Some(body.found.method.node);
        if is_parameter || (is_own_field && !is_mocked(site) && !is_constant(site)) {
            reach = Reach::ThroughFields;
        }
    }
    reach
}
