//! The statement at which a test fails: what it looks at, and what it expects of that, in any assertion library's words.

use super::probe::Seen;
use mockless_analysis::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Framework, Literal};

/// Links of a fluent assertion that mean nothing without the one beside them.
const PAIRED_LINKS: [&str; 4] = ["isWithin", "inOrder", "usingTolerance", "as"];

pub(super) enum Reading<'t> {
    One(Site<'t>),
    /// It makes several claims. These statements make one each.
    Several(Node<'t>, Vec<String>),
}

pub(super) struct Site<'t> {
    pub statement: Node<'t>,
    /// The expression that it looks at.
    pub subject: String,
    pub claim: Claim<'t>,
}

pub(super) enum Claim<'t> {
    Equals(Node<'t>),
    /// `true`, `null` and so on.
    Is(Literal),
    /// Something that any other value or object can take the place of, in words.
    Loosely(String),
    /// Something that no other value can take the place of, in words.
    Relates(String),
    Throws {
        class: String,
        message: Option<Node<'t>>,
        variable: Option<&'t str>,
    },
    /// It is no assertion.
    Returns,
}

pub(super) fn at(method: Node<'_>, line: u32, framework: Framework) -> Option<Reading<'_>> {
    let stands_in_a_block = |node: &Node| node.parent().is_some_and(|it| it.is(Kind::Block));
    let is_in_a_lambda = |node: &Node| {
        node.ancestors().take_while(|it| *it != method).any(|it| matches!(it.kind(), Kind::Lambda | Kind::ClassBody))
    };
    let statements =
        method.subtree().filter(|it| it.kind().is_statement() && stands_in_a_block(it) && !is_in_a_lambda(it));
    let statement = statements.filter(|it| it.lines().contains(&line)).last()?;
    if statement.ancestors().any(|outer| outer.kind().is_loop()) {
        return None;
    }
    if let Some(site) = try_and_catch(statement) {
        return Some(Reading::One(site));
    }
    let declarator = statement.child_of(Kind::Declarator).filter(|_| statement.is(Kind::LocalDecl));
    let expression = declarator
        .map_or_else(|| statement.first().filter(|_| statement.is(Kind::ExprStmt)), |it| it.child(Role::Value))?;
    let links: Vec<Node> =
        std::iter::successors(Some(expression), |call| call.child(Role::Object).filter(|it| it.is(Kind::Call)))
            .collect();
    let (head, links) =
        links.split_last().map(|(head, links)| (*head, links.iter().rev().copied().collect::<Vec<_>>()))?;
    let arguments: Vec<Node> = head.arguments().collect();
    let (subject, claim) = match (head.name(), &arguments[..]) {
        _ if !head.is(Kind::Call) => (expression.text().to_owned(), Claim::Returns),
        ("assertAll", _) => {
            let bodies = arguments.iter().filter_map(|lambda| lambda.child(Role::Body));
            return Some(Reading::Several(statement, bodies.map(|body| format!("{};", body.text())).collect()));
        }
        ("assertThrows" | "assertThrowsExactly" | "expectThrows", _) => {
            let at = arguments.iter().position(|it| it.is(Kind::ClassLiteral))?;
            let variable = declarator.map(Node::name);
            let message = variable.and_then(|name| message_check(later(statement), name));
            (action(*arguments.get(at + 1)?)?, Claim::Throws { class: class_in(arguments[at]), message, variable })
        }
        ("assertThatThrownBy", [code]) => {
            let argument = |start: &str| {
                links.iter().find(|link| link.name().starts_with(start)).and_then(|link| link.arguments().next())
            };
            let class = argument("is").map_or("an exception".to_owned(), class_in);
            (action(*code)?, Claim::Throws { class, message: argument("hasMessage"), variable: None })
        }
        ("assertThat", [subject]) => {
            let is_chain = links.len() > 1 && !links.iter().any(|link| PAIRED_LINKS.contains(&link.name()));
            if subject.is(Kind::Name) && (is_chain || links.iter().any(|link| link.name() == "returns")) {
                let apart = links.iter().map(|link| unchained(head, *subject, *link));
                return Some(Reading::Several(statement, apart.collect::<Option<_>>()?));
            }
            let check = *links.iter().rfind(|link| link.name() != "inOrder")?;
            (subject.text().to_owned(), fluent(check))
        }
        ("assertThat", [.., subject, matcher]) => (subject.text().to_owned(), fluent(*matcher)),
        (name, _) if name.starts_with("assert") && links.is_empty() => plain(name, &arguments, framework)?,
        _ => (expression.text().to_owned(), Claim::Returns),
    };
    Some(Reading::One(Site { statement, subject, claim }))
}

/// The statements that follow in its block.
pub(super) fn later(statement: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    statement.parent().into_iter().flat_map(Node::children).filter(move |other| other.id > statement.id)
}

/// JUnit 4 has a message first, and the others last. TestNG has the expected value second.
fn plain<'t>(name: &str, arguments: &[Node<'t>], framework: Framework) -> Option<(String, Claim<'t>)> {
    let operands = if ["assertTrue", "assertFalse", "assertNull", "assertNotNull"].contains(&name) { 1 } else { 2 };
    let has_message_first = framework == Framework::Junit4
        && arguments.len() > operands
        && matches!(arguments[0].literal(), Some(Literal::String(_)));
    let arguments = arguments.get(usize::from(has_message_first)..)?.get(..operands)?;
    let (expected, actual) = (arguments[0], arguments[operands - 1]);
    let (expected, actual) = if framework == Framework::TestNg { (actual, expected) } else { (expected, actual) };
    let claim = match name {
        "assertTrue" if actual.is(Kind::InstanceOf) => {
            let class = actual.children().last()?.text();
            return Some((actual.first()?.text().to_owned(), Claim::Loosely(format!("a {class}"))));
        }
        "assertTrue"
            if actual.is(Kind::Call)
                && actual.name() == "startsWith"
                && actual.arguments().all(|it| it.literal().is_some()) =>
        {
            let start = actual.arguments().next()?.one_line();
            return Some((actual.child(Role::Object)?.text().to_owned(), Claim::Loosely(format!("{start}..."))));
        }
        "assertTrue" => Claim::Is(Literal::Boolean(true)),
        "assertFalse" => Claim::Is(Literal::Boolean(false)),
        "assertNull" => Claim::Is(Literal::Null),
        "assertNotNull" => Claim::Loosely("not null".to_owned()),
        "assertEquals" | "assertArrayEquals" | "assertIterableEquals" => Claim::Equals(expected),
        "assertInstanceOf" => Claim::Loosely(format!("a {}", class_in(expected))),
        "assertSame" => Claim::Relates(format!("the same as {}", expected.text())),
        "assertNotEquals" | "assertNotSame" => Claim::Relates(format!("not {}", expected.text())),
        _ => return None,
    };
    Some((actual.text().to_owned(), claim))
}

/// A link of AssertJ's or Truth's, or a matcher of Hamcrest's.
fn fluent(check: Node<'_>) -> Claim<'_> {
    let all = || check.arguments().map(Node::text).collect::<Vec<_>>().join(", ");
    match (check.name(), check.arguments().next()) {
        ("isTrue", _) => Claim::Is(Literal::Boolean(true)),
        ("isFalse", _) => Claim::Is(Literal::Boolean(false)),
        ("isNull" | "nullValue", _) => Claim::Is(Literal::Null),
        ("isNotNull" | "notNullValue", _) => Claim::Loosely("not null".to_owned()),
        ("isNaN", _) => Claim::Loosely("NaN".to_owned()),
        ("isEmpty" | "containsExactly", _) => Claim::Loosely(format!("[{}]", all())),
        ("startsWith", _) => Claim::Loosely(format!("{}...", all())),
        ("isInstanceOf" | "instanceOf", Some(class)) => Claim::Loosely(format!("a {}", class_in(class))),
        ("isEqualTo" | "is" | "equalTo" | "isCloseTo" | "closeTo" | "of", Some(value)) => Claim::Equals(value),
        (name, _) => Claim::Relates(format!("{name}({})", all())),
    }
}

fn unchained(head: Node, subject: Node, link: Node) -> Option<String> {
    let start = &head.text()[..(head.child(Role::Arguments)?.bytes().start - head.bytes().start) as usize];
    Some(match (link.name(), &link.arguments().collect::<Vec<_>>()[..]) {
        ("returns", [value, getter]) if getter.is(Kind::MethodRef) => {
            format!("{start}({}.{}()).isEqualTo({});", subject.text(), getter.children().last()?.text(), value.text())
        }
        ("returns", _) => return None,
        (name, _) => format!("{}.{name}{};", head.text(), link.child(Role::Arguments)?.text()),
    })
}

/// `try { action; fail(…); } catch (…) { … }`, for a statement in its first block.
fn try_and_catch(statement: Node<'_>) -> Option<Site<'_>> {
    let (block, whole) = (statement.parent()?, statement.parent()?.parent()?);
    let [action, fail] = block.children().collect::<Vec<_>>()[..] else { return None };
    let clause = whole.child_of(Kind::Catch).filter(|_| fail.first().is_some_and(|call| call.name() == "fail"))?;
    let caught = clause.child_of(Kind::CatchParam)?;
    let message = message_check(clause.child(Role::Body)?.children(), caught.name());
    let claim = Claim::Throws {
        class: caught.child_of(Kind::CatchType)?.text().to_owned(),
        message,
        variable: Some(caught.name()),
    };
    Some(Site {
        statement: whole,
        subject: action.first().filter(|_| action.is(Kind::ExprStmt))?.text().to_owned(),
        claim,
    })
}

fn message_check<'t>(mut statements: impl Iterator<Item = Node<'t>>, variable: &str) -> Option<Node<'t>> {
    let check = statements.find(|it| it.text().contains(&format!("{variable}.getMessage()")))?;
    check.subtree().find(|it| matches!(it.literal(), Some(Literal::String(_)))).or(Some(check))
}

/// What a lambda or a method reference does.
fn action(code: Node) -> Option<String> {
    match code.kind() {
        Kind::Lambda => code.child(Role::Body).filter(|body| !body.is(Kind::Block)).map(|body| body.text().to_owned()),
        Kind::MethodRef => Some(match code.text().rsplit_once("::")? {
            (class, "new") => format!("new {class}()"),
            (object, name) => format!("{object}.{name}()"),
        }),
        _ => None,
    }
}

fn class_in(literal: Node) -> String {
    literal.text().trim_end_matches(".class").to_owned()
}

impl Claim<'_> {
    /// For a person to read.
    pub fn shown(&self) -> String {
        match self {
            Claim::Equals(value) => written(*value),
            Claim::Is(value) => super::probe::shown(&Seen::Value { value: value.clone(), is_boxed: false }),
            Claim::Loosely(words) | Claim::Relates(words) => words.clone(),
            Claim::Throws { class, message: Some(text), .. } if text.literal().is_some() => {
                format!("throws {class}: {}", written(*text))
            }
            Claim::Throws { class, .. } => format!("throws {class}"),
            Claim::Returns => "no exception".to_owned(),
        }
    }

    /// The value that a test's name may spell.
    pub fn value(&self) -> Option<Seen> {
        match self {
            Claim::Is(value) => Some(Seen::Value { value: value.clone(), is_boxed: false }),
            Claim::Equals(value) => value.literal().map(|value| Seen::Value { value, is_boxed: false }).or_else(|| {
                Some(Seen::Constant(
                    ClassName::new(value.child(Role::Object)?.text()),
                    value.child(Role::Field)?.text().to_owned(),
                ))
            }),
            _ => None,
        }
    }
}

/// A long string may be written in pieces, or as a text block.
fn written(value: Node) -> String {
    let text = value.literal().filter(|it| matches!(it, Literal::String(_)));
    text.and_then(|it| mockless_analysis::syntax::quote(&it)).unwrap_or_else(|| value.text().to_owned())
}
