//! Compares the assertions of a test before and after a repair, so that a model cannot pass by checking less.

use std::collections::BTreeSet;

use mockless_analysis::with_deep_stack;
use mockless_java::assertion::{Assertion, Check, Strength};
use mockless_java::syntax::{Kind, Node, Tree};
use mockless_java::{balance_brackets, tokens};
use serde::Serialize;

use super::assertions::{self, actual_text, expected_text, is_avoidable};
use super::{Finding, Level};

/// JUnit 4 refuses to compare doubles without a tolerance, so a repair may add one up to this.
const ROUNDING: f64 = 1e-4;

const KEEP: &str =
    "Keep every assertion as strict as it was. If the code gives another value, assert exactly that value.";

/// The model expected one value and the code gave another, which may be a bug. Each part is Java text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
pub struct Disagreement {
    pub line: u32,
    pub expression: String,
    pub expected: String,
    pub actual: String,
}

/// Lists the assertions whose expected value a repair has changed, with their lines in `after`.
pub fn disagreements(before: &str, after: &str) -> Vec<Disagreement> {
    let Some((before, after)) = parse(before).zip(parse(after)) else { return Vec::new() };
    with_deep_stack(|| {
        let (old, new) = (assertions::of(&before), assertions::of(&after));
        let pairs = old.iter().zip(successors(&old, &new)).filter_map(|(old, new)| Some((old, new?)));
        let changed = pairs.filter(|(old, new)| has_same_subject(old, new) && !has_same_value(old, new));
        let listed = changed.map(|(old, new)| Disagreement {
            line: new.node.line(),
            expression: actual_text(new),
            expected: expected_text(old),
            actual: expected_text(new),
        });
        listed.collect()
    })
}

pub(super) fn findings(before: &str, after: &str) -> Vec<Finding> {
    let finding = |line, problem| Finding::new(Level::Assertion, line, problem, KEEP);
    let Some((old, new)) = parse(before).zip(parse(after)) else {
        let (had, has) = (count(before), count(after));
        let problem = format!("The test had {had} assertions and has {has}.");
        return if has < had { vec![finding(0, problem)] } else { Vec::new() };
    };
    with_deep_stack(|| {
        let (old, new) = (assertions::of(&old), assertions::of(&new));
        let pairs = old.iter().zip(successors(&old, &new)).filter(|(old, _)| old.strength > Strength::Vacuous);
        let findings = pairs.filter_map(|(old, new)| {
            let text = old.node.one_line();
            let Some(new) = new else { return Some(finding(0, format!("The repair deleted `{text}`."))) };
            Some(finding(new.node.line(), format!("The repair weakened `{text}`: {}.", weakness(old, new)?)))
        });
        findings.collect()
    })
}

type Likeness<'f> = &'f dyn Fn(&Assertion, &Assertion) -> bool;

/// For each old assertion, the new one that took its place. The pairs that are most alike are matched first.
fn successors<'a, 't>(old: &[Assertion], new: &'a [Assertion<'t>]) -> Vec<Option<&'a Assertion<'t>>> {
    let is_copy = |candidate: &Assertion| old.iter().any(|old| old.node.one_line() == candidate.node.one_line());
    let likenesses: [Likeness; 5] = [
        &|old, new| has_same_subject(old, new) && has_same_value(old, new),
        &has_same_subject,
        &|old, new| !is_copy(new) && has_same_value(old, new) && shares_a_name(old, new),
        &|old, new| !is_copy(new) && has_same_value(old, new),
        &|old, new| !is_copy(new) && shares_a_name(old, new),
    ];
    let mut free: Vec<&Assertion> = new.iter().collect();
    let mut found = vec![None; old.len()];
    for is_like in likenesses {
        for (old, successor) in old.iter().zip(&mut found).filter(|(_, successor)| successor.is_none()) {
            *successor = free.iter().position(|new| is_like(old, new)).map(|at| free.remove(at));
        }
    }
    found
}

fn weakness(old: &Assertion, new: &Assertion) -> Option<&'static str> {
    // A repair may turn an assertion into a weaker opposite, such as `assertNull` into `assertNotNull`.
    let is_opposite = has_same_subject(old, new)
        && match (old.check, new.check) {
            (Check::Null, _) => new.expectation == "not null",
            (Check::True, Check::False) | (Check::False, Check::True) | (Check::Throws, Check::DoesNotThrow) => true,
            _ => false,
        };
    let tolerance = |it: &Assertion| it.tolerance.and_then(|delta| number(delta.text())).unwrap_or(0.0);
    match (old.check, new.check) {
        _ if new.strength == Strength::Vacuous => Some("it can no longer fail"),
        _ if is_avoidable(new.node) && !is_avoidable(old.node) => Some("the test can now pass without running it"),
        _ if new.strength < old.strength && !is_opposite => Some("it now accepts more outcomes"),
        (Check::Equals, Check::Equals) if tolerance(new) > tolerance(old).max(ROUNDING) => {
            Some("its tolerance is wider")
        }
        _ => None,
    }
}

fn has_same_subject(old: &Assertion, new: &Assertion) -> bool {
    actual_text(old).replace(' ', "") == actual_text(new).replace(' ', "")
}

/// `1` and `1L` count as one value, since a repair may change the type only to make the test compile or box it right.
fn has_same_value(old: &Assertion, new: &Assertion) -> bool {
    let (old, new) = (expected_text(old), expected_text(new));
    old == new || number(&old).is_some_and(|value| number(&new) == Some(value))
}

/// The value of a numeric literal, which may follow a cast.
fn number(text: &str) -> Option<f64> {
    text.rsplit(')').next()?.trim().trim_end_matches(['L', 'l', 'f', 'F', 'd', 'D']).parse().ok()
}

fn shares_a_name(old: &Assertion, new: &Assertion) -> bool {
    let names = |assertion: &Assertion| -> BTreeSet<String> {
        let parts = assertion.actual.into_iter().flat_map(Node::subtree);
        parts.filter(|part| part.is(Kind::Name)).map(|name| name.text().to_owned()).collect()
    };
    // `@Test(expected = ...)` and `fail()` name no subject.
    old.actual.is_none() || new.actual.is_none() || !names(old).is_disjoint(&names(new))
}

fn parse(text: &str) -> Option<Tree> {
    let whole = |text: String| Tree::parse(text).ok().filter(|tree| tree.first_error().is_none());
    whole(text.to_owned()).or_else(|| whole(balance_brackets(text)?))
}

/// Counts the assertions in a text that does not parse.
fn count(text: &str) -> usize {
    let words = tokens::texts(text);
    words.windows(2).filter(|pair| pair[1] == "(" && (pair[0].starts_with("assert") || pair[0] == "fail")).count()
}
