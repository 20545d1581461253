use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Expected, Program};

/// A program, and what its statements were seen to give. A getter that observes state is a statement like any other.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestCase {
    pub program: Program,
    /// The statement that the test is about. Those before it are set-up; those after it observe.
    pub focus: usize,
    /// By statement. Never empty.
    pub expected: BTreeMap<usize, Expected>,
    /// What holds in the branches that only this test takes, the most telling first: `amount exceeds balance`.
    /// A character is `#` and its number.
    pub conditions: Vec<String>,
}

/// A test that came as source rather than as a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WrittenTest {
    /// Of its method.
    pub name: String,
    /// A whole file of the test class, with this test and its helpers as the only members.
    pub source: String,
    /// How many stand-ins for collaborators it declares.
    pub fakes: usize,
}

impl TestCase {
    pub fn new(program: Program, focus: usize, expected: BTreeMap<usize, Expected>) -> TestCase {
        TestCase { program, focus, expected, conditions: Vec::new() }
    }

    /// Whether an assertion compares some result with this variable.
    pub fn compares_with(&self, var: usize) -> bool {
        self.expected.values().any(|expected| expected.other() == Some(var))
    }
}
