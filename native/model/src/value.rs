//! The values that are no literals, but which one Java expression can make and `equals` can compare.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{ClassName, Literal};

/// A container or a value class of the JDK, or something that a container holds. `Contents.java` records it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Value {
    Literal(Literal),
    /// An enum constant, or another public constant such as `Money.ZERO`.
    Enum(ClassName, Arc<str>),
    /// What a static method of the class, or its constructor `<init>`, makes of these arguments: `LocalDate.of(…)`.
    Made(ClassName, Arc<str>, Vec<Literal>),
    /// The object that an earlier variable holds.
    Var(usize),
    /// An element that no expression stands for. A container that holds one cannot be asserted as a whole.
    Opaque,
    Array(Vec<Value>),
    List(Vec<Value>),
    Set(Vec<Value>),
    /// Each key is followed by its value.
    Map(Vec<Value>),
    /// It has one element or none.
    Optional(Vec<Value>),
}

impl Value {
    /// Reads a kind, a count and then that many literals or values.
    pub(crate) fn read(parts: &mut impl Iterator<Item = Literal>) -> Option<Value> {
        let word = |part: &Literal| Some(part.text()?.to_string());
        let number = |part: &Literal| usize::try_from(part.bits()?.1).ok();
        let (kind, count) = (word(&parts.next()?)?, number(&parts.next()?)?);
        let container = match kind.as_str() {
            "array" => Value::Array,
            "list" => Value::List,
            "set" => Value::Set,
            "map" => Value::Map,
            "optional" => Value::Optional,
            _ => {
                let parts: Vec<Literal> = parts.take(count).collect();
                return Some(match (kind.as_str(), &parts[..]) {
                    ("literal", [literal]) => Value::Literal(literal.clone()),
                    ("enum", [class, name]) => Value::Enum(ClassName::new(&word(class)?), word(name)?.into()),
                    ("made", [class, factory, arguments @ ..]) => {
                        Value::Made(ClassName::new(&word(class)?), word(factory)?.into(), arguments.to_vec())
                    }
                    ("variable", [var]) => Value::Var(number(var)?),
                    ("opaque", []) => Value::Opaque,
                    _ => return None,
                });
            }
        };
        let items: Option<Vec<Value>> = (0..count).map(|_| Value::read(parts)).collect();
        Some(container(items?))
    }

    /// What a container holds. It is `None` for any other value.
    pub fn items(&self) -> Option<&[Value]> {
        match self {
            Value::Array(all) | Value::List(all) | Value::Set(all) | Value::Map(all) | Value::Optional(all) => {
                Some(all)
            }
            _ => None,
        }
    }

    /// The values in it, at any depth, that are no containers.
    pub fn leaves(&self) -> Vec<&Value> {
        self.items().map_or_else(|| vec![self], |items| items.iter().flat_map(Value::leaves).collect())
    }

    pub fn can_be_written(&self) -> bool {
        !self.leaves().contains(&&Value::Opaque)
    }

    /// The same value in a program whose statements have moved.
    pub fn renumbered(&self, new: &dyn Fn(usize) -> usize) -> Value {
        let all = |items: &[Value]| items.iter().map(|item| item.renumbered(new)).collect();
        match self {
            Value::Var(var) => Value::Var(new(*var)),
            Value::Array(items) => Value::Array(all(items)),
            Value::List(items) => Value::List(all(items)),
            Value::Set(items) => Value::Set(all(items)),
            Value::Map(items) => Value::Map(all(items)),
            Value::Optional(items) => Value::Optional(all(items)),
            other => other.clone(),
        }
    }
}
