//! The one reader of assertions, in the words of JUnit 4, Jupiter, TestNG, AssertJ, Truth and Hamcrest.
//! To read a new kind of assertion, add a row to [`KINDS`].

use mockless_model::Framework;

use crate::frameworks::{self, has_word};
use crate::imports;
use crate::syntax::{Kind, Node, Role, Tree};

#[derive(Clone)]
pub struct Assertion<'t> {
    /// The call that starts it, an `assert` statement, or a `@Test` annotation that expects an exception.
    pub node: Node<'t>,
    /// The calls that are chained to `node`, in order, as `isEqualTo(…)` is to `assertThat(…)`.
    pub links: Vec<Node<'t>>,
    pub check: Check,
    pub strength: Strength,
    /// The expression that is looked at. Where an exception is expected, it is the code that has to throw.
    pub actual: Option<Node<'t>>,
    /// The value that `actual` is compared with, or the type of the exception.
    pub expected: Option<Node<'t>>,
    pub tolerance: Option<Node<'t>>,
    /// The text that is shown if it fails.
    pub message: Option<Node<'t>>,
    /// What it expects, for a person to read: `42`, `not null`, `a List`.
    pub expectation: String,
}

/// What an assertion says of its actual value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    Equals,
    True,
    False,
    Null,
    /// It describes the value, as `assertNotNull` does, so `refresh` may assert a new value in its place.
    Describes,
    /// It relates the value to another, as `assertSame` does, so no literal can replace what it expects.
    Relates,
    Throws,
    DoesNotThrow,
    /// It is a `fail()` that marks a place as not to be reached.
    Fails,
    /// It holds other assertions, and checks nothing itself.
    Group,
    Unknown,
}

/// How many wrong outcomes an assertion rules out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// It holds whatever the code does.
    Vacuous,
    Weak,
    Partial,
    Exact,
}

/// Each row has the methods that state one kind of assertion: JUnit's and TestNG's, the links of AssertJ and Truth,
/// and Hamcrest's matchers. Its last column is the expectation in words, with `{}` for the expected operand.
const KINDS: &[(&str, Check, Strength, &str)] = &[
    ("assertEquals assertArrayEquals assertIterableEquals assertLinesMatch", Check::Equals, Strength::Exact, "{}"),
    ("isEqualTo is equalTo isCloseTo closeTo of", Check::Equals, Strength::Exact, "{}"),
    ("assertTrue isTrue", Check::True, Strength::Exact, "true"),
    ("assertFalse isFalse", Check::False, Strength::Exact, "false"),
    ("assertNull isNull nullValue", Check::Null, Strength::Exact, "null"),
    ("assertNotNull isNotNull notNullValue", Check::Describes, Strength::Weak, "not null"),
    ("assertInstanceOf isInstanceOf instanceOf", Check::Describes, Strength::Partial, "a {}"),
    ("isEmpty containsExactly containsExactlyInAnyOrder", Check::Describes, Strength::Exact, "[{}]"),
    ("hasValue", Check::Describes, Strength::Exact, "Optional[{}]"),
    ("isPositive", Check::Describes, Strength::Exact, "positive"),
    ("isNegative", Check::Describes, Strength::Exact, "negative"),
    ("isGreaterThan greaterThan", Check::Describes, Strength::Partial, "more than {}"),
    ("isLessThan lessThan", Check::Describes, Strength::Partial, "less than {}"),
    ("isNaN", Check::Describes, Strength::Exact, "NaN"),
    ("startsWith", Check::Describes, Strength::Partial, "{}..."),
    ("contains containsString", Check::Describes, Strength::Partial, "contains({})"),
    ("assertSame isSameAs isSameInstanceAs sameInstance", Check::Relates, Strength::Exact, "the same as {}"),
    ("assertNotEquals assertNotSame isNotEqualTo isNotSameAs not", Check::Relates, Strength::Weak, "not {}"),
    ("assertThrows assertThrowsExactly expectThrows assertThatThrownBy", Check::Throws, Strength::Exact, "throws {}"),
    ("assertDoesNotThrow", Check::DoesNotThrow, Strength::Weak, "no exception"),
    ("fail", Check::Fails, Strength::Partial, "not reached"),
    ("assertAll assertSoftly", Check::Group, Strength::Vacuous, ""),
];
/// The links of a chain that check nothing, but describe or configure the ones beside them.
pub const SETTING_LINKS: &str =
    "as describedAs withFailMessage extracting usingRecursiveComparison usingTolerance isWithin inOrder";
/// The prefixes of the methods that only check something, those of mock libraries and assumptions included.
pub const CHECKING_PREFIXES: &[&str] = &["assert", "fail", "verify", "assume"];
/// The words in a variable's name that show it to be a tolerance, and not a message.
const TOLERANCE_WORDS: &[&str] = &["delta", "eps", "tol", "precision"];

/// Reads a node if an assertion starts there. `framework` decides the order of the arguments.
///
/// ```
/// use mockless_java::{assertion, syntax::Tree};
/// let tree = Tree::parse("assertThat(cart.total()).isEqualTo(42);".to_owned()).unwrap();
/// let read = tree.root().subtree().find_map(|node| assertion::read(node, mockless_model::Framework::Jupiter)).unwrap();
/// assert_eq!((read.actual.unwrap().text(), read.expectation.as_str()), ("cart.total()", "42"));
/// ```
pub fn read(node: Node<'_>, framework: Framework) -> Option<Assertion<'_>> {
    let is_library = |object: Node| {
        let class = object.simple_name();
        class == "Truth" || (class.starts_with(char::is_uppercase) && class.contains("Assert"))
    };
    match node.kind() {
        Kind::Assert => Some(Assertion::new(node, "assertTrue", node.first(), &[])),
        Kind::Annotation if node.name().ends_with("Test") => {
            let exception = node.subtree().find(|part| part.is(Kind::ClassLiteral))?;
            Some(Assertion::new(node, "assertThrows", None, &[exception]))
        }
        Kind::Call if node.child(Role::Object).is_none_or(is_library) => read_call(node, framework),
        _ => None,
    }
}

/// Like [`read`], for a call that is known to be made on an assertion library, whatever its receiver is called.
pub fn read_call(call: Node<'_>, framework: Framework) -> Option<Assertion<'_>> {
    let (name, arguments) = (call.name(), Vec::from_iter(call.arguments()));
    let code = |at: usize| arguments.get(at).map(|code| last_expression(*code));
    let links = links(call);
    let assertion = match kind(name).map(|row| row.1) {
        _ if !name.starts_with("assert") && !["fail", "expectThrows"].contains(&name) => return None,
        Some(Check::Fails) => failure(call),
        Some(Check::DoesNotThrow | Check::Group) => Assertion::new(call, name, code(0), &[]),
        Some(Check::Throws) if name.starts_with("assertThat") => {
            let class = links.iter().find(|link| link.name().starts_with("is")).and_then(|it| it.arguments().next());
            Assertion::new(call, name, code(0), class.as_slice())
        }
        Some(Check::Throws) => {
            let at = arguments.iter().position(|argument| argument.is(Kind::ClassLiteral))?;
            Assertion::new(call, name, code(at + 1), &arguments[at..=at])
        }
        _ if name.starts_with("assertThat") => fluent(call, &arguments, &links),
        _ => plain(call, &arguments, framework)?,
    };
    Some(Assertion { links, ..assertion })
}

/// The framework whose order of arguments a file's assertions have, by its imports. Jupiter's is the default.
pub fn framework_of(tree: &Tree) -> Framework {
    let imported: Vec<Framework> = imports::of(tree).filter_map(|(it, _)| frameworks::framework_of(&it.path)).collect();
    if imported.is_empty() || imported.contains(&Framework::Jupiter) { Framework::Jupiter } else { imported[0] }
}

/// The calls that are chained to this one, in order.
pub fn links(call: Node<'_>) -> Vec<Node<'_>> {
    let chain =
        std::iter::successors(Some(call), |link| if link.role() == Role::Object { link.parent() } else { None });
    chain.skip(1).collect()
}

impl<'t> Assertion<'t> {
    /// `method` names the row of [`KINDS`], and `operands` are what the actual value is compared with.
    fn new(node: Node<'t>, method: &str, actual: Option<Node<'t>>, operands: &[Node<'t>]) -> Assertion<'t> {
        let is_negative = method.starts_with("isNot") || method.starts_with("not");
        let strength = if is_negative { Strength::Weak } else { Strength::Partial };
        let words = format!("{method}({{}})");
        let (_, check, strength, words) = kind(method).unwrap_or(("", Check::Unknown, strength, &words));
        // Where an assertion expects a type, take `Foo` from `Foo.class`.
        let is_type_wanted = matches!(check, Check::Throws | Check::Describes);
        let bare = |it: &Node<'t>| if is_type_wanted && it.is(Kind::ClassLiteral) { it.first() } else { Some(*it) };
        let operands: Vec<Node> = operands.iter().filter_map(bare).collect();
        let shown = match (check, &operands[..]) {
            (Check::Throws, []) => "an exception".to_owned(),
            (Check::Equals, [value, ..]) => value.one_line(),
            _ => operands.iter().map(|operand| operand.one_line()).collect::<Vec<_>>().join(", "),
        };
        let (expected, expectation) = (operands.first().copied(), words.replace("{}", &shown));
        let links = Vec::new();
        Assertion { node, links, check, strength, actual, expected, tolerance: None, message: None, expectation }
    }

    /// The simple name of the exception that it expects.
    pub fn exception(&self) -> Option<&'t str> {
        if self.check == Check::Throws { self.expected.map(Node::simple_name) } else { None }
    }
}

fn kind(method: &str) -> Option<(&'static str, Check, Strength, &'static str)> {
    KINDS.iter().copied().find(|(methods, ..)| has_word(methods, method))
}

/// Reads `assertEquals(…)` and its like. JUnit 4 has the message first, and the others last. TestNG has the actual value
/// first, and the others the expected one.
fn plain<'t>(call: Node<'t>, arguments: &[Node<'t>], framework: Framework) -> Option<Assertion<'t>> {
    let is_binary = kind(call.name()).map_or(arguments.len() > 1, |(.., words)| words.contains("{}"));
    let count = 1 + usize::from(is_binary);
    // Of three arguments in JUnit 4, either the first is a message or the last is a tolerance.
    let starts_with_message = framework == Framework::Junit4
        && arguments.len() > count
        && (arguments.len() != 3 || arguments[0].text().starts_with('"'));
    let (before, rest) = arguments.split_at(usize::from(starts_with_message));
    let (operands, after) = rest.split_at_checked(count)?;
    let (actual, expected) = match framework {
        Framework::TestNg => operands.split_first()?,
        _ => operands.split_last()?,
    };
    let assertion = match (call.name(), actual.kind()) {
        ("assertTrue", Kind::InstanceOf) => {
            Assertion::new(call, "instanceOf", actual.first(), actual.child(Role::Right).as_slice())
        }
        ("assertTrue", Kind::Binary) if actual.text().ends_with("> 0") => {
            Assertion::new(call, "isPositive", actual.first(), &[])
        }
        ("assertTrue", Kind::Binary) if actual.text().ends_with("< 0") => {
            Assertion::new(call, "isNegative", actual.first(), &[])
        }
        ("assertTrue", Kind::Call) if is_part_of_text(*actual) => {
            Assertion::new(call, actual.name(), actual.child(Role::Object), &Vec::from_iter(actual.arguments()))
        }
        (name, _) => Assertion::new(call, name, Some(*actual), expected),
    };
    let may_be_inexact = expected.first().is_some_and(|value| !value.is(Kind::Str));
    let tolerance = after.first().copied().filter(|argument| may_be_inexact && is_tolerance(*argument));
    let message = before.first().or(after.get(usize::from(tolerance.is_some()))).copied();
    Some(Assertion { tolerance, message, ..assertion })
}

/// Reads `assertThat(actual).check(…)` of AssertJ and Truth, and `assertThat(actual, matcher)` of Hamcrest.
fn fluent<'t>(call: Node<'t>, arguments: &[Node<'t>], links: &[Node<'t>]) -> Assertion<'t> {
    let (actual, check) = match (links.iter().rfind(|link| !has_word(SETTING_LINKS, link.name())), arguments) {
        (Some(link), _) => (arguments.first().copied(), *link),
        (None, [.., actual, matcher]) => (Some(*actual), *matcher),
        (None, _) => return Assertion { strength: Strength::Vacuous, ..Assertion::new(call, "anything", None, &[]) },
    };
    let operands = Vec::from_iter(check.arguments());
    let setting = |names: &str| links.iter().find(|link| has_word(names, link.name()))?.arguments().next();
    let tolerance = match (check.name(), &operands[..]) {
        ("isCloseTo", [_, within]) => within.arguments().next(),
        ("closeTo", [_, tolerance]) => Some(*tolerance),
        _ => setting("isWithin usingTolerance"),
    };
    let message = if arguments.len() > 2 { Some(arguments[0]) } else { setting("as describedAs withFailMessage") };
    Assertion { tolerance, message, ..Assertion::new(call, check.name(), actual, &operands) }
}

/// Reads `fail()`. In a `try`, it asserts that the statement before it throws what is caught.
fn failure(call: Node<'_>) -> Assertion<'_> {
    let block = call.ancestors().find(|outer| outer.is(Kind::Block)).unwrap_or(call);
    let owner = block.parent().unwrap_or(block);
    let caught = owner.child_of(Kind::Catch).and_then(|clause| clause.first()?.child_of(Kind::CatchType));
    let assertion = match caught {
        Some(exception) => {
            let before = block.children().take_while(|statement| !statement.contains(call.id)).last();
            Assertion::new(call, "assertThrows", before.map(last_expression), &[exception])
        }
        None if owner.is(Kind::Catch) => Assertion::new(call, "assertDoesNotThrow", None, &[]),
        None => Assertion::new(call, "fail", None, &[]),
    };
    Assertion { message: call.arguments().next(), ..assertion }
}

/// The expression that a lambda or a statement ends with.
fn last_expression(mut code: Node<'_>) -> Node<'_> {
    while let (Kind::Lambda | Kind::Block | Kind::ExprStmt, Some(last)) = (code.kind(), code.children().last()) {
        code = last;
    }
    code
}

/// Whether a call asks for the start of a text, or for a part of it. A collection has a `contains` too.
fn is_part_of_text(call: Node) -> bool {
    let Some(text) = call.child(Role::Object) else { return false };
    let is_message = text.is(Kind::Call) && text.name() == "getMessage";
    match call.name() {
        "startsWith" => is_message || call.arguments().all(|argument| argument.literal().is_some()),
        "contains" => is_message || call.arguments().all(|argument| argument.is(Kind::Str)),
        _ => false,
    }
}

fn is_tolerance(argument: Node) -> bool {
    match argument.kind() {
        Kind::Floating | Kind::Integer => true,
        Kind::Name | Kind::FieldAccess => TOLERANCE_WORDS.iter().any(|it| argument.text().to_lowercase().contains(it)),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use Framework::{Junit4, Jupiter, TestNg};

    use super::*;

    /// `expected` is the actual value, the expectation, the tolerance and the message, with bars between them.
    #[track_caller]
    fn check(framework: Framework, statement: &str, expected: &str) {
        let tree = Tree::parse(statement.to_owned()).unwrap();
        let found = tree.root().subtree().find_map(|node| read(node, framework)).map(|it| {
            let [actual, tolerance, message] =
                [it.actual, it.tolerance, it.message].map(|it| it.map_or("", Node::text));
            [actual, &it.expectation, tolerance, message].join("|")
        });
        assert_eq!(found.unwrap_or_default(), expected);
    }

    #[test]
    fn each_framework_has_its_own_order_of_arguments() {
        check(Junit4, r#"assertEquals("why", 1.5, f(), 0.1);"#, r#"f()|1.5|0.1|"why""#);
        check(Junit4, "Assert.assertEquals(1.5, f(), DELTA);", "f()|1.5|DELTA|");
        check(Junit4, "assertNull(why, f());", "f()|null||why");
        check(Jupiter, r#"assertEquals("a", f(), "why");"#, r#"f()|"a"||"why""#);
        check(TestNg, r#"assertSame(f(), x, "why");"#, r#"f()|the same as x||"why""#);
    }

    #[test]
    fn chains_and_matchers_say_the_same_as_plain_assertions() {
        check(Jupiter, r#"assertThat(f()).as("why").isCloseTo(1.5, within(0.1));"#, r#"f()|1.5|0.1|"why""#);
        check(Jupiter, "Truth.assertThat(f()).isWithin(0.1).of(1.5);", "f()|1.5|0.1|");
        check(Jupiter, "assertThat(f()).containsExactly(1, 2).inOrder();", "f()|[1, 2]||");
        check(Junit4, "assertThat(f(), instanceOf(List.class));", "f()|a List||");
        check(Junit4, "assertTrue(f() instanceof List);", "f()|a List||");
        check(Junit4, "assertTrue(a.compareTo(b) < 0);", "a.compareTo(b)|negative||");
        check(Jupiter, "assertThat(f()).hasValue(2);", "f()|Optional[2]||");
        check(Jupiter, "assertThat(f()).hasSize(2);", "f()|hasSize(2)||");
        check(Jupiter, r#"assertTrue(e.getMessage().contains("a"));"#, r#"e.getMessage()|contains("a")||"#);
    }

    #[test]
    fn an_exception_is_expected_in_four_ways() {
        check(Jupiter, "assertThrows(Oops.class, () -> f());", "f()|throws Oops||");
        check(Jupiter, "assertThatThrownBy(a::f).isInstanceOf(Oops.class);", "a::f|throws Oops||");
        check(Junit4, "try { f(); fail(); } catch (Oops e) {}", "f()|throws Oops||");
        check(Junit4, "@Test(expected = Oops.class) void t() {}", "|throws Oops||");
    }

    #[test]
    fn the_methods_of_other_classes_are_no_assertions() {
        check(Jupiter, "Result.fail(1); account.assertOpen(); assertEquals(1);", "");
    }
}
