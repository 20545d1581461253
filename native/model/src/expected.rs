use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{ClassName, Literal, Text, Value};

/// What to assert about a statement's result, whose static type may be wider than the value (`Object`, say).
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Expected {
    /// The result is `null`, a primitive or its wrapper, a string, a class, or a short `byte[]` or `char[]`.
    Equals(Literal),
    EnumConstant(ClassName, Arc<str>),
    /// An array (if the static type is one) or a `java.util.List` holds these nulls, primitives and strings.
    Elements(Vec<Literal>),
    /// The result equals a set, a map, an optional, a date or the like, or a list or array of more than literals.
    Value(Value),
    /// The result of a comparison is positive (1) or negative (-1). Its size is no part of the behaviour.
    Sign(i8),
    /// An array that cannot be written out has this length.
    Length(usize),
    /// A string starts with this text. The rest is too long to write out, or another library words it.
    StartsWith(Text),
    /// A string holds this text. Another library words what is around it.
    Contains(Text),
    /// The result is the very object that an earlier variable holds.
    Same(usize),
    /// The result equals the primitive in an earlier variable, as the hash codes of two objects built alike do.
    EqualTo(usize),
    /// The result is of this accessible class, which is narrower than the static type.
    InstanceOf(ClassName),
    NotNull,
    /// The statement throws on purpose, and `class` is the nearest class of the exception that a test can name.
    /// Statements may follow it, but none uses its variable.
    Throws {
        class: ClassName,
        message: Option<Text>,
        #[serde(default)]
        extent: Extent,
    },
}

/// How much of an exception's message is asserted. Less than the whole is, where another library words the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Extent {
    #[default]
    Whole,
    Start,
    Part,
}

/// How much an assertion says about a result. The search ranks assertions by this, and never by their kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    /// It expects an exception.
    Exception,
    /// It compares two results of the test, and names neither value.
    Relation,
    /// It states the whole value.
    Exact,
    /// It states a part of a value that is too long to write out.
    Partial,
    /// It says which object or class the result is, and nothing of its content.
    Identity,
    /// It says only that there is a result.
    Presence,
}

impl Expected {
    /// Decodes a value that one assertion can state in full. `Snapshots.java` writes its `kind` and its `parts`.
    pub(crate) fn from_parts(kind: &str, parts: Vec<Literal>) -> Option<Expected> {
        let class = |name: &Literal| Some(ClassName::new(&name.text()?.to_string()));
        Some(match (kind, &parts[..]) {
            ("enum", [owner, name]) => Expected::EnumConstant(class(owner)?, name.text()?.to_string().into()),
            ("list", _) => Expected::Elements(parts),
            ("thrown", [name, message]) => Expected::throws(class(name)?, message.text()),
            _ => return None,
        })
    }

    /// Expects an exception, and the whole of its message if one is given.
    pub fn throws(class: ClassName, message: Option<Text>) -> Expected {
        Expected::Throws { class, message, extent: Extent::Whole }
    }

    pub fn strength(&self) -> Strength {
        match self {
            Expected::Throws { .. } => Strength::Exception,
            Expected::EqualTo(_) => Strength::Relation,
            Expected::Equals(_) | Expected::EnumConstant(..) | Expected::Elements(_) => Strength::Exact,
            Expected::Value(_) | Expected::Sign(_) => Strength::Exact,
            Expected::Length(_) | Expected::StartsWith(_) | Expected::Contains(_) => Strength::Partial,
            Expected::Same(_) | Expected::InstanceOf(_) => Strength::Identity,
            Expected::NotNull => Strength::Presence,
        }
    }

    /// Whether the assertion says nothing of the result's content.
    pub fn is_vague(&self) -> bool {
        matches!(self.strength(), Strength::Identity | Strength::Presence)
    }

    /// The values that the assertion spells out. They are searched for paths of this machine before a test is accepted.
    pub fn literals(&self) -> Vec<Literal> {
        match self {
            Expected::Equals(literal) => vec![literal.clone()],
            Expected::Elements(literals) => literals.clone(),
            Expected::Value(value) => {
                let spelt = |leaf: &Value| match leaf {
                    Value::Literal(literal) => vec![literal.clone()],
                    Value::Made(_, _, arguments) => arguments.clone(),
                    _ => Vec::new(),
                };
                value.leaves().into_iter().flat_map(spelt).collect()
            }
            Expected::StartsWith(text) | Expected::Contains(text) => vec![Literal::String(text.clone())],
            Expected::Throws { message, .. } => message.iter().cloned().map(Literal::String).collect(),
            Expected::EnumConstant(..)
            | Expected::Sign(_)
            | Expected::Length(_)
            | Expected::Same(_)
            | Expected::EqualTo(_)
            | Expected::InstanceOf(_)
            | Expected::NotNull => Vec::new(),
        }
    }

    /// Whether it expects null, zero, `false` or something empty. A method that does nothing often gives those too.
    pub fn is_default(&self) -> bool {
        match self {
            Expected::Equals(Literal::Null) => true,
            Expected::Equals(Literal::String(text) | Literal::Chars(text)) => text.units().is_empty(),
            Expected::Equals(Literal::Bytes(bytes)) => bytes.is_empty(),
            Expected::Equals(value) => value.bits().is_some_and(|(_, bits)| bits == 0),
            Expected::Elements(items) => items.is_empty(),
            Expected::Value(value) => value.items().is_some_and(<[Value]>::is_empty),
            _ => false,
        }
    }

    /// The earlier variable that the result is compared with.
    pub fn other(&self) -> Option<usize> {
        match self {
            Expected::Same(var) | Expected::EqualTo(var) => Some(*var),
            _ => None,
        }
    }

    /// All the earlier variables that the assertion names, those in an expected container too.
    pub fn others(&self) -> Vec<usize> {
        let Expected::Value(value) = self else { return Vec::from_iter(self.other()) };
        let var = |leaf: &Value| if let Value::Var(var) = leaf { Some(*var) } else { None };
        value.leaves().into_iter().filter_map(var).collect()
    }

    /// The same assertion in a program whose statements have moved. `new` gives each statement's new position.
    pub fn renumbered(&self, new: impl Fn(usize) -> usize) -> Expected {
        match self {
            Expected::Same(var) => Expected::Same(new(*var)),
            Expected::EqualTo(var) => Expected::EqualTo(new(*var)),
            Expected::Value(value) => Expected::Value(value.renumbered(&new)),
            other => other.clone(),
        }
    }
}
