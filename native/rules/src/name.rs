//! A test's name has no words that say nothing.

use crate::outline::Outline;
use crate::{Rule, Violation};

/// Each is in lower case and without separators, so that it is found in every style of names.
const FILLERS: &[&str] = &[
    "yieldsexpected",
    "returnsexpected",
    "asexpected",
    "withothervalues",
    "withfurthervalues",
    "withdifferentvalues",
    "withmorevalues",
    "withyetothervalues",
    "inanothercase",
    "insecondcase",
    "inthirdcase",
    "withknownstart",
    "workscorrectly",
    "worksproperly",
];

pub(crate) fn check(test: &Outline) -> Vec<Violation> {
    test.name.and_then(filler_in).map(|_| Rule::FillerName.at(test.place)).into_iter().collect()
}

/// The words in a test's name that say nothing, in lower case and run together.
pub fn filler_in(name: &str) -> Option<&'static str> {
    let words = name.replace('_', "").to_lowercase();
    let is_numbered = words.trim_end_matches(|it: char| it.is_ascii_digit()) == "test";
    FILLERS.iter().copied().find(|filler| words.contains(filler)).or(is_numbered.then_some("test"))
}
