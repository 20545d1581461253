//! Sorts assertions into the kinds that the profile counts. The kinds are those of the Hamster model, and go by the
//! start of a name, so that they also cover libraries and helpers that [`mockless_java::assertion`] does not know.

use mockless_java::assertion;
use mockless_java::frameworks::{Category, framework_of, has_word, is_within};
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Framework};
use serde::Serialize;

use crate::discovery::test_attribute;
use crate::names::{Party, starts_with_word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum AssertionKind {
    Truthiness,
    Equality,
    Identity,
    Nullness,
    Tolerance,
    Throwable,
    Timeout,
    Collection,
    String,
    Comparison,
    Property,
    /// `assertAll`, which checks nothing itself.
    Grouped,
    /// `assertThat`, which checks nothing itself.
    Wrapper,
    /// The verification of a mock.
    Interaction,
    Other,
}

use AssertionKind::*;

/// The part that a call plays in an assertion.
pub(crate) enum CheckRole {
    Checks(AssertionKind),
    /// The call checks with a matcher, as `assertThat(x, matcher)` does.
    Matches(AssertionKind),
    /// The call starts a fluent chain. It may already check something, as `assertThatThrownBy` does.
    Opens(Option<AssertionKind>),
    /// The call is `verify(mock)`. The call that follows describes an interaction, and is not really made.
    Verifies,
}

/// How the names of each kind of check start, once a leading `assert`, `is` or `Not` is removed. The first match
/// decides.
const STEMS: [(AssertionKind, &str); 11] = [
    (Throwable, "throws doesNotThrow hasMessage hasCause hasNoCause hasRootCause hasStackTrace hasSuppressed"),
    (Timeout, "timeout succeedsWithin failsWithin"),
    (Tolerance, "closeTo of"),
    (Identity, "same theInstance"),
    (Nullness, "null"),
    (Truthiness, "true false"),
    (
        String,
        "startsWith endsWith containsString containsIgnoringCase containsPattern containsMatch matchesPattern \
         matchesRegex equalToIgnoring blank emptyString emptyOrNullString hasToString hasLength linesMatch",
    ),
    (Equality, "equals equalTo zero one"),
    (Comparison, "greaterThan lessThan between strictlyBetween positive negative atLeast atMost before after"),
    (
        Collection,
        "arrayEquals iterableEquals contains doesNotContain hasSize hasSameSize hasItem hasItems hasEntry hasKey \
         hasValue empty in inOrder sorted subsetOf allMatch anyMatch noneMatch allSatisfy anySatisfy everyItem \
         arrayContaining arrayWithSize",
    ),
    (Property, "instanceOf exactlyInstanceOf"),
];
/// Methods of a fluent assertion that check nothing: they describe or configure it, or move on to another value.
const PASSIVE_LINKS: &str = "as describedAs with overridingErrorMessage using ignoring comparing extracting \
    flatExtracting filteredOn first last element singleElement that about and assertThat log cause rootCause map get \
    size isThrownBy isWithin";

/// The part that a call plays in an assertion, or `None` if it plays none. `owner` is the class that it is made on.
pub(crate) fn read(call: Node, name: &str, owner: Option<&ClassName>, party: Party) -> Option<CheckRole> {
    let arguments: Vec<Node> = call.arguments().collect();
    let category = if let Party::Framework(category) = party { Some(category) } else { None };
    let is_of = |package| owner.is_some_and(|owner| is_within(owner.as_str(), package));
    let may_be_ours = category.is_some() || matches!(party, Party::Unknown | Party::Tests);
    Some(match name {
        _ if party == Party::Application => return None,
        "assertThat" | "checkThat" if arguments.len() > 1 => CheckRole::Matches(of_matcher(*arguments.last()?)),
        "assertWithMessage" | "assertAbout" => CheckRole::Opens(None),
        "thenThrownBy" | "assertThatThrownBy" => CheckRole::Opens(Some(Throwable)),
        _ if name.starts_with("assertThat") => CheckRole::Opens(name.contains("Exception").then_some(Throwable)),
        "then" if category == Some(Category::Api) || is_of("org.assertj") => CheckRole::Opens(None),
        "then" if is_of("org.mockito.BDDMockito") && call.child(Role::Object).is_none_or(|it| !it.is(Kind::Call)) => {
            CheckRole::Verifies
        }
        "assertAll" | "assertSoftly" => CheckRole::Checks(Grouped),
        "assertEquals" | "assertNotEquals" | "assertArrayEquals"
            if operands(call, owner).is_some_and(|it| it.tolerance.is_some()) =>
        {
            CheckRole::Checks(Tolerance)
        }
        "assertIsSatisfied" => CheckRole::Checks(Interaction),
        _ if starts_with_word(name, "assert") => CheckRole::Checks(by_stem(&name["assert".len()..]).unwrap_or(Other)),
        _ if may_be_ours && has_word("fail failBecauseExceptionWasNotThrown", name) => {
            CheckRole::Checks(of_failure(call))
        }
        "expectThrows" => CheckRole::Checks(Throwable),
        _ if is_of("org.junit.rules.ExpectedException") && name.starts_with("expect") => CheckRole::Checks(Throwable),
        _ if starts_with_word(name, "verify")
            && matches!(party, Party::Framework(Category::Mocking) | Party::Unknown) =>
        {
            CheckRole::Verifies
        }
        _ if starts_with_word(name, checking_words(category?)?) => CheckRole::Checks(Other),
        _ => return None,
    })
}

/// The words that start the names of checks in libraries that have no `assert` methods.
fn checking_words(category: Category) -> Option<&'static str> {
    match category {
        Category::Assertion => Some("verify expect check until"),
        Category::Api => Some("andExpect isOk isCreated isNotFound isBadRequest isEqualTo expectBody"),
        Category::Ui => Some("should check until verifyThat"),
        _ => None,
    }
}

/// The kind of check that one method of a fluent assertion makes, such as `isEmpty`. `None` if it checks nothing.
pub(crate) fn of_link(name: &str, subject: Option<&ClassName>) -> Option<AssertionKind> {
    if name.ends_with("That") || (starts_with_word(name, PASSIVE_LINKS) && !name.starts_with("withMessage")) {
        return None;
    }
    let is_text = subject.is_some_and(|class| class.is("java/lang/String"));
    Some(match by_stem(name) {
        Some(Collection) if is_text => String,
        None if is_text && has_word("matches doesNotMatch", name) => String,
        None if name.starts_with("withMessage") => Throwable,
        kind => kind.unwrap_or(Property),
    })
}

/// The checks that a test's annotations make: an expected exception and a timeout.
pub(crate) fn declared(test: Node) -> impl Iterator<Item = AssertionKind> {
    let throws = test_attribute(test, "expected expectedExceptions").is_some();
    let is_timed = test_attribute(test, "timeout timeOut").is_some() || test.is_annotated(&["Timeout"]);
    [throws.then_some(Throwable), is_timed.then_some(Timeout)].into_iter().flatten()
}

/// The kind of a `fail()`. Inside a `try` with a `catch`, it is the old way to expect an exception.
pub(crate) fn of_failure(failure: Node) -> AssertionKind {
    let is_guarded =
        |block: Node| block.role() == Role::Body && block.parent().is_some_and(|it| it.child_of(Kind::Catch).is_some());
    if failure.ancestors().find(|outer| outer.is(Kind::Block)).is_some_and(is_guarded) { Throwable } else { Other }
}

/// Which argument of an assertion is the expected value. `None` if it has none, as with `assertTrue`.
pub(crate) fn expected_position(call: Node, kind: AssertionKind, owner: Option<&ClassName>) -> Option<usize> {
    if !matches!(kind, Equality | Identity | Tolerance | Collection) {
        return None;
    }
    let expected = operands(call, owner)?.expected?;
    call.arguments().position(|argument| argument == expected)
}

/// Reads an assertion's arguments in the order of the framework that `owner` belongs to. Any class but Jupiter's and
/// TestNG's is taken to have JUnit 4's order.
fn operands<'t>(call: Node<'t>, owner: Option<&ClassName>) -> Option<assertion::Assertion<'t>> {
    let owner = owner.filter(|owner| owner.local() != "AssertJUnit");
    assertion::read_call(call, owner.and_then(|owner| framework_of(owner.as_str())).unwrap_or(Framework::Junit4))
}

fn of_matcher(matcher: Node) -> AssertionKind {
    let is_decorator = |node: &Node| node.is(Kind::Call) && has_word("is not", node.name());
    let layers = std::iter::successors(Some(matcher), |outer| outer.arguments().next().filter(|_| is_decorator(outer)));
    let kind = layers.last().filter(|inner| inner.is(Kind::Call)).and_then(|inner| match inner.name() {
        "of" => None,
        name => by_stem(name),
    });
    kind.unwrap_or(if is_decorator(&matcher) { Equality } else { Property })
}

fn by_stem(name: &str) -> Option<AssertionKind> {
    let strip = |name, words: [&'static str; 2]| {
        let rest = words.into_iter().find_map(|word| str::strip_prefix(name, word));
        rest.filter(|rest: &&str| rest.starts_with(char::is_uppercase)).unwrap_or(name)
    };
    let mut letters = strip(strip(name, ["is", "Is"]), ["not", "Not"]).chars();
    let stem = format!("{}{}", letters.next()?.to_ascii_lowercase(), letters.as_str());
    STEMS.iter().find(|(_, stems)| starts_with_word(&stem, stems)).map(|&(kind, _)| kind)
}
