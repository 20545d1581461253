//! What is known about an object's fields, and how a method tests and changes them.

use std::collections::BTreeMap;
use std::sync::Arc;

/// The values of an object's fields, by name. A field that is absent may hold anything.
pub(super) type Fields = BTreeMap<Arc<str>, Value>;

/// The values that a method leaves in the fields that it writes. `None` means that the value is not known.
pub(super) type Effects = BTreeMap<Arc<str>, Option<Value>>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Value {
    Null,
    /// Some object, of which it is only known that it is not null.
    Object,
    /// An integer, or a boolean as 0 or 1. An `AtomicBoolean` counts as the boolean that it holds.
    Number(i64),
    /// An enum constant.
    Constant(Arc<str>),
    /// A collection, and whether it has any elements.
    Filled(bool),
    /// A collection that may have lost elements and has gained none. This occurs in `Effects`, never in `Fields`.
    Reduced,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Field(Arc<str>),
    /// A parameter of the method that is being summarised. Each caller substitutes its argument.
    Parameter(usize),
}

/// One comparison of a field or parameter, as it is when the method is entered.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Atom {
    pub subject: Subject,
    pub relation: Relation,
    pub value: Value,
    pub is_negated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Relation {
    Equals,
    Below,
    Above,
}

/// A `throw` and the conditions that lead to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Guard {
    /// The comparisons of the innermost condition around the `throw`.
    pub cause: Vec<Atom>,
    /// The comparisons of the other conditions that must hold to reach the `throw`.
    pub context: Vec<Atom>,
    /// Whether these comparisons are enough to reach the `throw`. If not, it also depends on an argument or the like.
    pub is_certain: bool,
}

/// The guards and effects of all the overloads of one name.
#[derive(Clone, Debug, Default)]
pub(super) struct Behaviour {
    /// One list of guards for each overload. A call is sure to throw only if every overload has a guard that applies.
    pub guards: Vec<Vec<Guard>>,
    pub effects: Effects,
    /// The number of statements in the smallest overload, its helpers included.
    pub size: usize,
}

impl Atom {
    pub fn field(&self) -> Option<&Arc<str>> {
        match &self.subject {
            Subject::Field(name) => Some(name),
            Subject::Parameter(_) => None,
        }
    }

    pub fn holds_in(&self, fields: &Fields) -> bool {
        self.field().and_then(|name| self.holds_for(fields.get(name)?)) == Some(true)
    }

    pub fn holds_for(&self, actual: &Value) -> Option<bool> {
        let holds = match (self.relation, actual, &self.value) {
            (Relation::Below, Value::Number(actual), Value::Number(limit)) => actual < limit,
            (Relation::Above, Value::Number(actual), Value::Number(limit)) => actual > limit,
            (Relation::Equals, Value::Null, Value::Null | Value::Constant(_)) | (Relation::Equals, _, Value::Null) => {
                *actual == self.value
            }
            (Relation::Equals, Value::Number(_), Value::Number(_))
            | (Relation::Equals, Value::Constant(_), Value::Constant(_))
            | (Relation::Equals, Value::Filled(_), Value::Filled(_)) => *actual == self.value,
            _ => return None,
        };
        Some(holds != self.is_negated)
    }
}

impl Guard {
    pub fn applies_in(&self, fields: &Fields) -> bool {
        self.cause.iter().chain(&self.context).all(|atom| atom.holds_in(fields))
    }
}

impl Behaviour {
    pub fn must_throw(&self, fields: &Fields) -> bool {
        let stops = |guards: &Vec<Guard>| guards.iter().any(|guard| guard.is_certain && guard.applies_in(fields));
        !self.guards.is_empty() && self.guards.iter().all(stops)
    }

    pub fn after(&self, before: &Fields) -> Fields {
        apply(&self.effects, before)
    }
}

pub(super) fn apply(effects: &Effects, before: &Fields) -> Fields {
    let untouched = before.iter().filter(|(name, _)| !effects.contains_key(*name));
    let written = effects.iter().filter_map(|(name, value)| match value.as_ref()? {
        Value::Reduced => Some((name, before.get(name).filter(|old| **old == Value::Filled(false))?)),
        value => Some((name, value)),
    });
    untouched.chain(written).map(|(name, value)| (name.clone(), value.clone())).collect()
}

/// Records a write to a field that happens after those already in `effects`.
pub(super) fn record(effects: &mut Effects, name: Arc<str>, value: Option<Value>) {
    let value = match (value, effects.get(&name)) {
        (Some(Value::Reduced), Some(earlier)) => {
            earlier.clone().filter(|old| matches!(old, Value::Reduced | Value::Filled(false)))
        }
        (value, _) => value,
    };
    effects.insert(name, value);
}

/// The effects that are certain if either of two branches may have run.
pub(super) fn either(first: &Effects, second: &Effects) -> Effects {
    let gains_nothing = |effect| matches!(effect, None | Some(&Some(Value::Reduced | Value::Filled(false))));
    let agreed = |name| match (first.get(name), second.get(name)) {
        (Some(one), Some(other)) if one == other => one.clone(),
        (one, other) => (gains_nothing(one) && gains_nothing(other)).then_some(Value::Reduced),
    };
    first.keys().chain(second.keys()).map(|name| (name.clone(), agreed(name))).collect()
}
