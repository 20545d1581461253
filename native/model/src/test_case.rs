use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{ClassName, Literal, Program, Text};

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

/// What to assert about a statement's result, whose static type may be wider than the value (`Object`, say).
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Expected {
    /// `null`, a primitive or its wrapper, a string, a class, or the content of a `byte[]` or `char[]`.
    Equals(Literal),
    EnumConstant(ClassName, Arc<str>),
    /// The content of an array (if the static type is one) or of a `java.util.List`: nulls, primitives and strings.
    Elements(Vec<Literal>),
    /// The length of an array or string that is too long to write out.
    Length(usize),
    /// A string that is too long to write out.
    StartsWith(Text),
    /// The very object that an earlier variable holds.
    Same(usize),
    /// The primitive that an earlier variable holds, whatever that is: two hash codes of objects built alike.
    EqualTo(usize),
    /// An accessible class, narrower than the static type.
    InstanceOf(ClassName),
    NotNull,
    /// The nearest accessible class of a deliberate exception. Statements may follow it, but none uses its variable.
    Throws {
        class: ClassName,
        message: Option<Text>,
    },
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

impl Expected {
    /// The same, in a program whose statements have moved.
    pub fn renumbered(&self, new: impl Fn(usize) -> usize) -> Expected {
        match self {
            Expected::Same(var) => Expected::Same(new(*var)),
            Expected::EqualTo(var) => Expected::EqualTo(new(*var)),
            other => other.clone(),
        }
    }

    /// The earlier variable that the result is compared with.
    pub fn other(&self) -> Option<usize> {
        match self {
            Expected::Same(var) | Expected::EqualTo(var) => Some(*var),
            _ => None,
        }
    }
}
