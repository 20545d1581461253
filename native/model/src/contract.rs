//! What documentation says that code should do, in forms that can be run.

use std::sync::Arc;

use crate::{Block, ClassName, Member, Type};

/// A Java method that returns whether its arguments keep one clause of a contract. An exception is no verdict.
#[derive(Clone, Debug)]
pub struct Oracle {
    pub source: Source,
    pub sentence: String,
    /// The type whose contract it is.
    pub contract: ClassName,
    /// Those that may be at fault, the likeliest first.
    pub methods: Vec<Member>,
    /// Words that lift the clause when a class's own Javadoc of the method has them.
    pub unless: Vec<String>,
    /// With the oracle's own type variables.
    pub params: Vec<(Type, Role)>,
    /// What a test calls.
    pub shown: Arc<Block>,
    /// What a worker calls: it gives null if the clause holds, and else the classes of the subject and its peers.
    pub probe: Arc<Block>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Catalogue,
    Javadoc,
    Model,
}

/// What an oracle's parameter is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The object whose class is under test. It comes first.
    Subject,
    /// One that may be equal to the subject, nearly so, or of a related class.
    Peer,
    /// One that is built exactly as the subject is.
    Twin,
    /// What the subject's `clone` gives.
    Clone,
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
    /// `param` counts among those of the descriptor.
    Rejects {
        param: usize,
        value: BadValue,
        exception: ClassName,
    },
    NeverNull,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadValue {
    Null,
    Negative,
}

impl Source {
    pub fn name(self) -> &'static str {
        match self {
            Source::Catalogue => "catalogue",
            Source::Javadoc => "javadoc",
            Source::Model => "model",
        }
    }
}

impl Oracle {
    pub fn name(&self) -> &str {
        &self.shown.name
    }
}
