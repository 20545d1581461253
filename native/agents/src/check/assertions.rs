//! The assertions of a test, and how much each says.

use std::collections::BTreeSet;

use mockless_analysis::syntax::{Kind, Node, Role, Tree};
use mockless_analysis::test_code::is_test;

const PARTIAL: &[&str] = &["contains", "startsWith", "endsWith", "matches", "isInstance"];
const BROAD: &[&str] = &["Throwable", "Exception", "RuntimeException"];

pub(crate) struct Assertion<'t> {
    /// A call, an `assert` statement or a `@Test` annotation.
    pub node: Node<'t>,
    /// What is judged.
    pub subject: Option<Node<'t>>,
    pub claim: Claim<'t>,
    pub strength: Strength,
    /// Whether a branch, a loop or a `catch` can keep it from running.
    pub is_avoidable: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Claim<'t> {
    Equals {
        value: Node<'t>,
        tolerance: f64,
    },
    /// `true`, `null`, `not null` and the like.
    Is(&'t str),
    /// By its simple name.
    Throws(&'t str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Strength {
    /// It holds whatever the code does, or its failure is swallowed.
    Vacuous,
    /// It rules out few outcomes.
    Weak,
    Partial,
    Exact,
}

/// Those of the test methods and of the helpers that they reach, in source order.
pub(crate) fn of(tree: &Tree) -> Vec<Assertion<'_>> {
    let has_message_first = !tree.text().contains("org.junit.jupiter") && tree.text().contains("org.junit.");
    let methods: Vec<Node> = tree.root().subtree().filter(|node| node.is(Kind::Method)).collect();
    let mut pending: Vec<Node> = methods.iter().copied().filter(|method| is_test(*method)).collect();
    let (mut seen, mut found) = (BTreeSet::new(), Vec::new());
    while let Some(method) = pending.pop() {
        for node in method.subtree().filter(|node| seen.insert(node.id)) {
            let is_own = node.is(Kind::Call) && node.child(Role::Object).is_none_or(|object| object.is(Kind::This));
            let helpers: Vec<&Node> = methods.iter().filter(|helper| is_own && helper.name() == node.name()).collect();
            if helpers.is_empty() {
                found.extend(read(node, has_message_first));
            }
            pending.extend(helpers);
        }
    }
    found.sort_by_key(|assertion| assertion.node.id);
    found
}

impl<'t> Assertion<'t> {
    pub fn can_fail(&self) -> bool {
        self.strength > Strength::Vacuous
    }

    pub fn exception(&self) -> Option<&'t str> {
        match self.claim {
            Claim::Throws(exception) => Some(exception),
            _ => None,
        }
    }

    /// As Java text.
    pub fn expected(&self) -> String {
        match self.claim {
            Claim::Equals { value, .. } => value.one_line(),
            Claim::Is(text) | Claim::Throws(text) => text.to_owned(),
        }
    }

    pub fn expression(&self) -> String {
        self.subject.map(Node::one_line).unwrap_or_default()
    }
}

fn read(node: Node<'_>, has_message_first: bool) -> Option<Assertion<'_>> {
    let (subject, claim, strength) = match node.kind() {
        Kind::Assert => (node.first(), Claim::Is("true"), condition(node.first()?, true)),
        Kind::Annotation if node.name().ends_with("Test") => throws(node.subtree().find(is_class_literal)?, None),
        Kind::Call if node.child(Role::Object).is_none_or(is_class_name) => call(node, has_message_first)?,
        _ => return None,
    };
    let is_fail = node.name() == "fail";
    let is_swallowed = handlers(node).any(|(caught, is_quiet)| {
        is_quiet && caught.split('|').any(|ty| ty.trim().ends_with("Error") || ty.trim() == "Throwable")
    });
    let is_skipped = node.ancestors().any(|outer| outer.is_annotated(&["Disabled", "Ignore"]));
    let strength = if is_swallowed || is_skipped { Strength::Vacuous } else { strength };
    Some(Assertion { node, subject, claim, strength, is_avoidable: !is_fail && is_avoidable(node) })
}

type Reading<'t> = (Option<Node<'t>>, Claim<'t>, Strength);

fn call(node: Node<'_>, has_message_first: bool) -> Option<Reading<'_>> {
    let all: Vec<Node> = node.arguments().collect();
    let is_text = |argument: &Node| {
        argument.subtree().find(|part| !part.is(Kind::Binary)).is_some_and(|first| first.is(Kind::Str))
    };
    let operands = |count: usize| {
        // Of three operands, the odd one is a message in front or a tolerance behind.
        let has_message = has_message_first && all.len() > count && (count == 1 || all.len() > 3 || is_text(&all[0]));
        &all[usize::from(has_message)..]
    };
    let single = |text, strength| {
        let subject = *operands(1).first()?;
        let is_given = subject.literal().is_some() || (subject.is(Kind::New) && text == "not null");
        Some((Some(subject), Claim::Is(text), if is_given { Strength::Vacuous } else { strength }))
    };
    match node.name() {
        "assertTrue" => single("true", condition(*operands(1).first()?, true)),
        "assertFalse" => single("false", condition(*operands(1).first()?, false)),
        "assertNull" => single("null", Strength::Exact),
        "assertNotNull" => single("not null", Strength::Weak),
        "assertDoesNotThrow" => {
            Some((all.first().map(|code| executed(*code)), Claim::Is("no exception"), Strength::Weak))
        }
        "assertThrows" | "assertThrowsExactly" | "expectThrows" => {
            let at = all.iter().position(is_class_literal)?;
            Some(throws(all[at], all.get(at + 1).map(|code| executed(*code))))
        }
        "assertEquals" | "assertArrayEquals" | "assertSame" | "assertIterableEquals" | "assertLinesMatch" => {
            equality(operands(2), Strength::Exact)
        }
        "assertNotEquals" | "assertNotSame" => equality(operands(2), Strength::Weak),
        "assertInstanceOf" => equality(&all, Strength::Partial),
        "fail" => Some(failure(node)),
        "assertAll" => None,
        name if name.starts_with("assertThat") => Some(fluent(node, &all)),
        name if name.starts_with("assert") => Some((all.last().copied(), Claim::Is(name), Strength::Partial)),
        _ => None,
    }
}

fn equality<'t>(operands: &[Node<'t>], strength: Strength) -> Option<Reading<'t>> {
    let [first, second, rest @ ..] = operands else { return None };
    let (value, subject) = if second.literal().is_some() { (*second, *first) } else { (*first, *second) };
    let tolerance = rest.first().and_then(|delta| delta.text().trim_end_matches(['f', 'F', 'd', 'D']).parse().ok());
    // A variable that equals itself is a check of `equals`.
    let is_given = subject.literal().is_some() || (value.one_line() == subject.one_line() && !subject.is(Kind::Name));
    let claim = Claim::Equals { value: value_of(value), tolerance: tolerance.unwrap_or(0.0) };
    Some((Some(subject), claim, if is_given { Strength::Vacuous } else { strength }))
}

/// The literal behind a variable that is given one and then mentioned once; else the expression itself.
fn value_of(expression: Node<'_>) -> Node<'_> {
    let method = expression.ancestors().find(|outer| outer.is(Kind::Method)).filter(|_| expression.is(Kind::Name));
    let names = method.into_iter().flat_map(Node::subtree);
    let mentions: Vec<Node> = names.filter(|name| name.is(Kind::Name) && name.text() == expression.text()).collect();
    let [declared, _] = mentions[..] else { return expression };
    let declarator = declared.parent().filter(|parent| parent.is(Kind::Declarator));
    declarator
        .and_then(|declarator| declarator.child(Role::Value))
        .filter(|value| value.literal().is_some())
        .unwrap_or(expression)
}

fn throws<'t>(exception: Node<'t>, subject: Option<Node<'t>>) -> Reading<'t> {
    let name = exception.text().trim_end_matches(".class").rsplit('.').next().unwrap_or("");
    (subject, Claim::Throws(name), if BROAD.contains(&name) { Strength::Weak } else { Strength::Exact })
}

/// What `fail()` claims depends on where it stands.
fn failure(call: Node<'_>) -> Reading<'_> {
    let statement = call.parent().unwrap_or(call);
    let block = statement.parent().unwrap_or(statement);
    let owner = block.parent().unwrap_or(block);
    let caught = owner.child_of(Kind::Catch).and_then(|clause| clause.first()?.child_of(Kind::CatchType));
    match caught.filter(|_| owner.is(Kind::Try)) {
        Some(exception) => {
            throws(exception, block.children().take_while(|before| *before != statement).last().map(executed))
        }
        None if owner.is(Kind::Catch) => (None, Claim::Is("no exception"), Strength::Weak),
        None => (None, Claim::Is("not reached"), Strength::Partial),
    }
}

/// Hamcrest's form has a matcher, and AssertJ's a chain of calls.
fn fluent<'t>(call: Node<'t>, arguments: &[Node<'t>]) -> Reading<'t> {
    let chain = std::iter::successors(Some(call), |link| link.parent().filter(|_| link.role() == Role::Object));
    let (subject, matcher) = match (chain.skip(1).last(), arguments) {
        (Some(last), _) => (arguments.first().copied(), last),
        (None, [.., subject, matcher]) => (Some(*subject), *matcher),
        (None, _) => return (None, Claim::Is("anything"), Strength::Vacuous),
    };
    match (matcher.name(), matcher.arguments().next()) {
        ("isEqualTo" | "is" | "equalTo", Some(value)) => {
            (subject, Claim::Equals { value, tolerance: 0.0 }, Strength::Exact)
        }
        (name @ ("isTrue" | "isFalse" | "isNull" | "isEmpty" | "containsExactly"), _) => {
            (subject, Claim::Is(name), Strength::Exact)
        }
        (name, _) if name.starts_with("isNot") || name.starts_with("not") => (subject, Claim::Is(name), Strength::Weak),
        (name, _) => (subject, Claim::Is(name), Strength::Partial),
    }
}

/// How much it says that a condition has this value.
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

/// The expression that a lambda or a statement ends with.
fn executed(code: Node<'_>) -> Node<'_> {
    let inner = |node: &Node<'_>| matches!(node.kind(), Kind::Lambda | Kind::Block | Kind::ExprStmt);
    std::iter::successors(Some(code), |node| node.children().last().filter(|_| inner(node))).last().unwrap_or(code)
}

/// What each `catch` around a node takes, and whether it lets the test go on to pass.
fn handlers(node: Node<'_>) -> impl Iterator<Item = (&str, bool)> {
    let bodies = node.ancestors().filter(|outer| outer.role() == Role::Body);
    let clauses = bodies.filter_map(Node::parent).flat_map(|statement| statement.children_of(Kind::Catch));
    clauses.filter_map(|clause| {
        let is_loud = |part: Node| part.is(Kind::Throw) || (part.is(Kind::Call) && part.name() == "fail");
        Some((clause.first()?.child_of(Kind::CatchType)?.text(), !clause.subtree().any(is_loud)))
    })
}

fn is_avoidable(node: Node) -> bool {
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

fn is_class_literal(node: &Node) -> bool {
    node.is(Kind::ClassLiteral)
}

fn is_class_name(object: Node) -> bool {
    let last = object.child(Role::Field).unwrap_or(object);
    last.is(Kind::Name) && last.text().starts_with(char::is_uppercase) && last.text().contains("Assert")
}
