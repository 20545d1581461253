//! Translates JUnit's assertions into those of AssertJ, Hamcrest or Truth.

use mockless_model::{AssertionLibrary, Extent};

use crate::layout::Expr;
use crate::scope::Scope;

const ASSERTJ: &str = "org/assertj/core/api/Assertions";
const TRUTH: &str = "com/google/common/truth/Truth";
const MATCHERS: &str = "org/hamcrest/Matchers";
const CORE_MATCHERS: &str = "org/hamcrest/CoreMatchers";

/// What an assertion says of its subject.
enum Check {
    True,
    False,
    Null,
    NotNull,
    Equal(Expr),
    Unequal(Expr),
    Same(Expr),
    InstanceOf(Expr),
    /// The subject is within a tolerance, the second field, of the value.
    Near(Expr, Expr),
    AllNear(Expr, Expr),
    StartsWith(Expr),
    Contains(Expr),
    Throws(Expr),
}

/// Writes an assertion that is given by JUnit's name and arguments, without a message, in the library's words.
/// Returns `None` if the library has no counterpart.
pub fn translate(scope: &mut Scope, library: AssertionLibrary, name: &str, arguments: &[Expr]) -> Option<Expr> {
    let (actual, kind) = read(name, arguments)?;
    write(scope, library, actual, kind)
}

/// Asserts that a string starts with `part` or holds it, unless the library is the framework's own.
pub fn has_text(
    scope: &mut Scope,
    library: AssertionLibrary,
    text: &Expr,
    extent: Extent,
    part: &Expr,
) -> Option<Expr> {
    let kind = if extent == Extent::Start { Check::StartsWith } else { Check::Contains };
    write(scope, library, text.clone(), kind(part.clone()))
}

fn write(scope: &mut Scope, library: AssertionLibrary, actual: Expr, kind: Check) -> Option<Expr> {
    match library {
        AssertionLibrary::Framework => None,
        AssertionLibrary::AssertJ => Some(assertj(scope, actual, kind)),
        AssertionLibrary::Hamcrest => hamcrest(scope, actual, kind),
        AssertionLibrary::Truth => truth(scope, actual, kind),
    }
}

/// Asserts that a list has exactly these items, if the library can do so without building a second list.
pub fn has_items(scope: &mut Scope, library: AssertionLibrary, list: &Expr, items: Vec<Expr>) -> Option<Expr> {
    let subject = subject(scope, library, list.clone())?;
    Some(match items.len() {
        0 => subject.invoke("isEmpty", items),
        2.. if library == AssertionLibrary::Truth => subject.invoke("containsExactly", items).invoke("inOrder", vec![]),
        _ => subject.invoke("containsExactly", items),
    })
}

/// Asserts that a number is positive or negative, if the library has words for that.
pub fn has_sign(scope: &mut Scope, library: AssertionLibrary, number: &Expr, sign: i8) -> Option<Expr> {
    let pick = |positive, negative| if sign > 0 { positive } else { negative };
    let zero = vec![Expr::text("0")];
    if library == AssertionLibrary::Hamcrest && scope.has_class(MATCHERS) {
        let matcher = Expr::call(scope.assertion(&[MATCHERS], pick("greaterThan", "lessThan")), zero);
        let name = scope.assertion(&["org/hamcrest/MatcherAssert", "org/junit/Assert"], "assertThat");
        return Some(Expr::call(name, vec![number.clone(), matcher]));
    }
    let subject = subject(scope, library, number.clone())?;
    Some(match library {
        AssertionLibrary::AssertJ => subject.invoke(pick("isPositive", "isNegative"), vec![]),
        _ => subject.invoke(pick("isGreaterThan", "isLessThan"), zero),
    })
}

/// `assertThat(actual)`, for the libraries that chain their checks to it.
pub fn subject(scope: &mut Scope, library: AssertionLibrary, actual: Expr) -> Option<Expr> {
    match library {
        AssertionLibrary::AssertJ => Some(assert_that(scope, ASSERTJ, actual)),
        AssertionLibrary::Truth => Some(assert_that(scope, TRUTH, actual)),
        _ => None,
    }
}

/// Joins two AssertJ assertions about one variable, or its getters, into one chain. `type_of` gives the class of a
/// variable, for a method reference.
pub fn chained(first: &Expr, second: &Expr, type_of: &dyn Fn(&str) -> Option<String>) -> Option<Expr> {
    let on_variable = |assertion: &Expr| -> Option<(String, String, Vec<Expr>)> {
        let (Expr::List { head, items, .. }, links) = assertion.chain() else { return None };
        let links: Vec<Expr> = links.into_iter().cloned().collect();
        match (items.as_slice(), links.as_slice()) {
            _ if !head.ends_with("assertThat") => None,
            ([Expr::Text(variable)], _) => Some((head.clone(), variable.clone(), links)),
            ([Expr::Dot(variable, getter)], [Expr::List { head: check, items: expected, .. }]) => {
                let expected = match (check.as_str(), expected.as_slice()) {
                    ("isEqualTo", [value]) => value.clone(),
                    ("isTrue" | "isFalse" | "isNull", []) => Expr::Text(check[2..].to_lowercase()),
                    _ => return None,
                };
                let getter = format!("{}::{}", type_of(&variable.flat())?, getter.flat().strip_suffix("()")?);
                Some((head.clone(), variable.flat(), vec![Expr::call("returns", vec![expected, Expr::Text(getter)])]))
            }
            _ => None,
        }
    };
    let ((head, variable, links), (_, other, more)) = (on_variable(first)?, on_variable(second)?);
    let start = Expr::call(head, vec![Expr::text(&variable)]);
    (variable == other).then(|| links.into_iter().chain(more).fold(start, Expr::dot))
}

fn read(name: &str, arguments: &[Expr]) -> Option<(Expr, Check)> {
    let mut arguments = arguments.iter().cloned();
    Some(match (name, arguments.next()?, arguments.next(), arguments.next()) {
        _ if arguments.next().is_some() => return None,
        ("assertTrue", actual, None, _) => starts_with(&actual).unwrap_or((actual, Check::True)),
        ("assertFalse", actual, None, _) => (actual, Check::False),
        ("assertNull", actual, None, _) => (actual, Check::Null),
        ("assertNotNull", actual, None, _) => (actual, Check::NotNull),
        ("assertEquals" | "assertArrayEquals", value, Some(actual), None) => (actual, Check::Equal(value)),
        ("assertNotEquals", value, Some(actual), None) => (actual, Check::Unequal(value)),
        ("assertEquals", value, Some(actual), Some(tolerance)) => (actual, Check::Near(value, tolerance)),
        ("assertArrayEquals", value, Some(actual), Some(tolerance)) => match tolerance.flat().as_str() {
            "0" => (actual, Check::Equal(value)),
            _ => (actual, Check::AllNear(value, tolerance)),
        },
        ("assertSame", value, Some(actual), None) => (actual, Check::Same(value)),
        ("assertInstanceOf", class, Some(actual), None) => (actual, Check::InstanceOf(class)),
        ("assertThrows", class, Some(action), None) => (action, Check::Throws(class)),
        _ => return None,
    })
}

fn starts_with(check: &Expr) -> Option<(Expr, Check)> {
    let Expr::Dot(text, call) = check else { return None };
    let Expr::List { head, items, .. } = &**call else { return None };
    let [start @ Expr::Quoted(_)] = items.as_slice() else { return None };
    (head == "startsWith").then(|| ((**text).clone(), Check::StartsWith(start.clone())))
}

fn assert_that(scope: &mut Scope, class: &str, actual: Expr) -> Expr {
    Expr::call(scope.assertion(&[class], "assertThat"), vec![actual])
}

fn assertj(scope: &mut Scope, actual: Expr, kind: Check) -> Expr {
    let mut within = |tolerance| Expr::call(scope.assertion(&[ASSERTJ], "within"), vec![tolerance]);
    let (check, arguments) = match kind {
        Check::True => ("isTrue", vec![]),
        Check::False => ("isFalse", vec![]),
        Check::Null => ("isNull", vec![]),
        Check::NotNull => ("isNotNull", vec![]),
        Check::Equal(value) if ["Double.NaN", "Float.NaN"].contains(&value.flat().as_str()) => ("isNaN", vec![]),
        Check::Equal(value) => ("isEqualTo", vec![value]),
        Check::Unequal(value) => ("isNotEqualTo", vec![value]),
        Check::Same(value) => ("isSameAs", vec![value]),
        Check::InstanceOf(class) => ("isInstanceOf", vec![class]),
        Check::Near(value, tolerance) => ("isCloseTo", vec![value, within(tolerance)]),
        Check::AllNear(values, tolerance) => ("containsExactly", vec![values, within(tolerance)]),
        Check::StartsWith(start) => ("startsWith", vec![start]),
        Check::Contains(part) => ("contains", vec![part]),
        Check::Throws(class) => {
            let thrown = Expr::call(scope.assertion(&[ASSERTJ], "assertThatThrownBy"), vec![actual]);
            return thrown.invoke("isInstanceOf", vec![class]);
        }
    };
    assert_that(scope, ASSERTJ, actual).invoke(check, arguments)
}

fn truth(scope: &mut Scope, actual: Expr, kind: Check) -> Option<Expr> {
    let (check, arguments) = match kind {
        Check::True => ("isTrue", vec![]),
        Check::False => ("isFalse", vec![]),
        Check::Null => ("isNull", vec![]),
        Check::NotNull => ("isNotNull", vec![]),
        Check::Equal(value) => ("isEqualTo", vec![value]),
        Check::Unequal(value) => ("isNotEqualTo", vec![value]),
        Check::Same(value) => ("isSameInstanceAs", vec![value]),
        Check::InstanceOf(class) => ("isInstanceOf", vec![class]),
        Check::StartsWith(start) => ("startsWith", vec![start]),
        Check::Contains(part) => ("contains", vec![part]),
        Check::Near(value, tolerance) => {
            let within = assert_that(scope, TRUTH, actual).invoke("isWithin", vec![tolerance]);
            return Some(within.invoke("of", vec![value]));
        }
        // Truth's tolerance never matches NaN or an infinity, so JUnit's assertion is used for those.
        Check::AllNear(values, _) if values.flat().contains("NaN") || values.flat().contains("INFINITY") => {
            return None;
        }
        Check::AllNear(values, tolerance) => {
            let near = assert_that(scope, TRUTH, actual).invoke("usingTolerance", vec![tolerance]);
            return Some(near.invoke("containsExactly", vec![values]).invoke("inOrder", vec![]));
        }
        Check::Throws(_) => return None,
    };
    Some(assert_that(scope, TRUTH, actual).invoke(check, arguments))
}

/// Writes a check for Hamcrest. A tolerance needs the full library: JUnit 4's `CoreMatchers` has no `closeTo`.
fn hamcrest(scope: &mut Scope, actual: Expr, kind: Check) -> Option<Expr> {
    let has_all = scope.has_class(MATCHERS);
    let classes: &[&str] = if has_all { &[MATCHERS, CORE_MATCHERS] } else { &[CORE_MATCHERS] };
    let mut matcher = |name: &str, arguments: Vec<Expr>| {
        Expr::call(scope.assertion(if name == "closeTo" { &classes[..1] } else { classes }, name), arguments)
    };
    let check = match kind {
        Check::True => matcher("is", vec![Expr::text("true")]),
        Check::False => matcher("is", vec![Expr::text("false")]),
        Check::Null => matcher("nullValue", vec![]),
        Check::NotNull => matcher("notNullValue", vec![]),
        // Compare classes with `equalTo`, since in Hamcrest 1 `is(Foo.class)` means an instance of `Foo`.
        Check::Equal(value) => matcher(if value.flat().ends_with(".class") { "equalTo" } else { "is" }, vec![value]),
        Check::Unequal(value) => matcher("not", vec![value]),
        Check::Same(value) => matcher("sameInstance", vec![value]),
        Check::InstanceOf(class) => matcher("instanceOf", vec![class]),
        Check::StartsWith(start) => matcher("startsWith", vec![start]),
        Check::Contains(part) => matcher("containsString", vec![part]),
        Check::Near(value, tolerance) if has_all && !tolerance.flat().ends_with('f') => {
            matcher("closeTo", vec![value, tolerance])
        }
        Check::Near(..) | Check::AllNear(..) | Check::Throws(_) => return None,
    };
    let name = scope.assertion(&["org/hamcrest/MatcherAssert", "org/junit/Assert"], "assertThat");
    Some(Expr::call(name, vec![actual, check]))
}
