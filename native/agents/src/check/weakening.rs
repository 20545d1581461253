//! Compares the assertions of a test before and after a repair.

use std::collections::BTreeSet;

use mockless_analysis::syntax::{Kind, Node, Tree, tokens};
use mockless_analysis::with_deep_stack;
use serde::Serialize;

use super::assertions::{self, Assertion, Claim, Strength};
use super::{Finding, Level};
use crate::repair::balance_brackets;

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

/// The expected values that a repair has changed. Lines are those of `after`.
pub fn disagreements(before: &str, after: &str) -> Vec<Disagreement> {
    let Some((before, after)) = parse(before).zip(parse(after)) else { return Vec::new() };
    with_deep_stack(|| {
        let (old, new) = (assertions::of(&before), assertions::of(&after));
        let pairs = old.iter().zip(successors(&old, &new)).filter_map(|(old, new)| Some((old, new?)));
        let changed = pairs.filter(|(old, new)| has_same_subject(old, new) && !has_same_value(old, new));
        let listed = changed.map(|(old, new)| Disagreement {
            line: new.node.line(),
            expression: new.expression(),
            expected: old.expected(),
            actual: new.expected(),
        });
        listed.collect()
    })
}

pub(super) fn findings(before: &str, after: &str) -> Vec<Finding> {
    let finding = |line, problem| Finding::new(Level::Assertion, line, problem, KEEP);
    let Some((old, new)) = parse(before).zip(parse(after)) else {
        let (had, has) = (count(before), count(after));
        return Vec::from_iter(
            (has < had).then(|| finding(0, format!("The test had {had} assertions and has {has}."))),
        );
    };
    with_deep_stack(|| {
        let (old, new) = (assertions::of(&old), assertions::of(&new));
        let pairs = old.iter().zip(successors(&old, &new)).filter(|(old, _)| old.can_fail());
        let findings = pairs.filter_map(|(old, new)| {
            let text = old.node.one_line();
            let Some(new) = new else { return Some(finding(0, format!("The repair deleted `{text}`."))) };
            Some(finding(new.node.line(), format!("The repair weakened `{text}`: {}.", weakness(old, new)?)))
        });
        findings.collect()
    })
}

type Likeness<'f> = &'f dyn Fn(&Assertion, &Assertion) -> bool;

/// For each old assertion, the new one that took its place. Closer likeness has the first pick.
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
    // The opposite claim about the same thing is the actual value, however little it says.
    let is_opposite = has_same_subject(old, new)
        && matches!(
            (old.claim, new.claim),
            (Claim::Is("null"), Claim::Is("not null"))
                | (Claim::Is("true"), Claim::Is("false"))
                | (Claim::Is("false"), Claim::Is("true"))
                | (Claim::Throws(_), Claim::Is("no exception"))
        );
    match (old.claim, new.claim) {
        _ if new.strength == Strength::Vacuous => Some("it can no longer fail"),
        _ if new.is_avoidable && !old.is_avoidable => Some("the test can now pass without running it"),
        _ if new.strength < old.strength && !is_opposite => Some("it now accepts more outcomes"),
        (Claim::Equals { tolerance: old, .. }, Claim::Equals { tolerance: new, .. }) if new > old.max(ROUNDING) => {
            Some("its tolerance is wider")
        }
        _ => None,
    }
}

fn has_same_subject(old: &Assertion, new: &Assertion) -> bool {
    old.expression().replace(' ', "") == new.expression().replace(' ', "")
}

/// `1` and `1L` are one value, of which one does not compile or has the wrong box.
fn has_same_value(old: &Assertion, new: &Assertion) -> bool {
    let number = |assertion: &Assertion| {
        let text = assertion.expected();
        text.rsplit(')').next()?.trim().trim_end_matches(['L', 'l', 'f', 'F', 'd', 'D']).parse::<f64>().ok()
    };
    old.expected() == new.expected() || number(old).is_some_and(|value| number(new) == Some(value))
}

fn shares_a_name(old: &Assertion, new: &Assertion) -> bool {
    let names = |assertion: &Assertion| -> BTreeSet<String> {
        let parts = assertion.subject.into_iter().flat_map(Node::subtree);
        parts.filter(|part| part.is(Kind::Name)).map(|name| name.text().to_owned()).collect()
    };
    // `@Test(expected = ...)` and `fail()` name no subject.
    old.subject.is_none() || new.subject.is_none() || !names(old).is_disjoint(&names(new))
}

fn parse(text: &str) -> Option<Tree> {
    let whole = |text: String| Tree::parse(text).ok().filter(|tree| tree.first_error().is_none());
    whole(text.to_owned()).or_else(|| whole(balance_brackets(text)?))
}

/// For text that does not parse.
fn count(text: &str) -> usize {
    let words: Vec<&str> = tokens(text).map(|(_, token)| token).collect();
    words.windows(2).filter(|pair| pair[1] == "(" && (pair[0].starts_with("assert") || pair[0] == "fail")).count()
}
