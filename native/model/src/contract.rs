//! What documentation says that code should do, in forms that can be run.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Block, ClassName, Member, Type};

/// A Java method that returns whether its arguments keep one clause of a contract. An exception is no verdict.
#[derive(Clone, Debug)]
pub struct Oracle {
    pub source: Source,
    pub sentence: String,
    /// The type that states the contract, such as `java.util.List`.
    pub contract: ClassName,
    /// The methods that may be at fault if the clause is broken, the likeliest first.
    pub methods: Vec<Member>,
    /// A class is excused from the clause if its own Javadoc of the method has one of these phrases.
    pub unless: Vec<String>,
    /// Whether a class that keeps the clause gets a test of it, and what that test must first show.
    pub example: Option<Premise>,
    /// The type and role of each parameter. The types may hold the oracle's own type variables.
    pub params: Vec<(Type, Role)>,
    /// The check as it is printed in a test, where it returns whether the clause holds.
    pub shown: Arc<Block>,
    /// The check as the search runs it. It returns null if the clause holds, and else the compared objects' classes.
    pub probe: Arc<Block>,
}

/// What must be so for a clause to say anything. Without it, the oracle passes whatever the class does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Premise {
    None,
    /// The oracle's first two arguments are two objects, and equal.
    Equal,
}

/// Where a clause of a contract comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Catalogue,
    Javadoc,
    Model,
    /// No documentation is needed to say that code should not crash.
    Crash,
}

/// What an oracle's parameter is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The object whose class is under test. It comes first.
    Subject,
    /// An object that may be equal to the subject, nearly so, or of a related class.
    Peer,
    /// An object that is built exactly as the subject is.
    Twin,
    /// What the subject's `clone` gives.
    Clone,
    /// What the subject or twin before it writes to, if that is a JDK class in memory, and otherwise that object itself.
    Sink,
    Value,
}

/// A plain statement in a method's Javadoc, which needs no oracle: a call shows whether it is true.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Promise {
    pub method: Member,
    pub sentence: String,
    pub kind: PromiseKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PromiseKind {
    /// The method throws `exception` for a bad value of a parameter. `param` counts among those of the descriptor.
    Rejects {
        param: usize,
        value: BadValue,
        exception: ClassName,
        /// Whether the method may also accept the value. It must still throw no other exception for it.
        is_optional: bool,
    },
    NeverNull,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadValue {
    Null,
    Negative,
}

/// A broken contract or a crash, with a test that fails because of it. `docs/contracts.md` describes the fields.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub id: String,
    pub class: String,
    pub method: String,
    pub disagrees_with: Option<String>,
    pub contract: String,
    pub rule: String,
    pub clause: String,
    pub source: Source,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub message: String,
    /// The path of the failing test below the work folder, with slashes.
    pub test: String,
    pub test_source: String,
    pub suppressed: bool,
}

impl Oracle {
    pub fn name(&self) -> &str {
        &self.shown.name
    }
}
