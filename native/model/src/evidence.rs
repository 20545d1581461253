//! What was found out about a test in order to name it. Each cause was proved by running a program that lacks it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Literal;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub proofs: Vec<Proof>,
    /// The conditions in the source that decide the outcome, such as `amount exceeds balance`, the best first.
    /// A character is spelt as `#` and its number.
    pub conditions: Vec<String>,
    /// Conditions that decide the outcome too, but hold in the ordinary case, such as `name is not null`.
    pub usual_conditions: Vec<String>,
    /// What the call did to the value of each asserted statement after it. One that reads the result has no entry.
    pub changes: BTreeMap<usize, Change>,
    /// The helper methods that the call runs and that most other tests of its method do not, the rarest first.
    #[serde(default)]
    pub own_helpers: Vec<String>,
    /// The first sentence of the method's Javadoc, as plain text.
    pub summary: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proof {
    pub cause: Cause,
    /// Whether the call goes another way without the cause. If not, it only computes another value.
    pub is_decisive: bool,
}

/// Something without which the test's outcome is another. A `place` is a statement and one of its arguments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cause {
    /// The argument was replaced by an ordinary one, which is `instead` if that is a literal.
    Argument { place: (usize, usize), instead: Option<Literal> },
    /// A word, number or sign in a text was replaced or left out.
    Part { place: (usize, usize), text: String },
    /// This call of the set-up was left out.
    Call(usize),
    /// The set-up does not call this method. Another test does, and has this test's outcome if it does not.
    MissingCall(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    Kept,
    Increased,
    Decreased,
    /// The value was null, or could not be read, before the call.
    Set,
    Replaced,
}

/// Splits a text into words, numbers, operators such as `<=`, and single signs. Together they are the whole text.
pub fn parts_of(text: &str) -> Vec<&str> {
    const PAIRS: [&str; 13] = ["<=", ">=", "==", "!=", "<>", "&&", "||", "\r\n", "--", "..", "//", "/*", "${"];
    let mut parts = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let run = |is_alike: fn(&char) -> bool| rest.chars().take_while(is_alike).count();
        let length = match first {
            _ if first.is_ascii_alphabetic() => run(char::is_ascii_alphabetic),
            _ if first.is_ascii_digit() => run(char::is_ascii_digit),
            _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => 2,
            _ => first.len_utf8(),
        };
        parts.push(&rest[..length]);
        rest = &rest[length..];
    }
    parts
}
