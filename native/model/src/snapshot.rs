//! What a JVM has seen of a value. The search, refresh and the repair of a model's test all learn values this way.

use crate::{ClassName, Expected, Literal, Text, Type, Value};

/// As much of a Java value as an assertion could check. `Snapshots.java` records it in the forked JVM.
#[derive(Clone, Debug, PartialEq)]
pub enum Snapshot {
    /// A void call returned.
    Nothing,
    /// A getter threw, and the program went on.
    Failed,
    Literal(Literal),
    /// One assertion states the whole value, whatever its static type, as for an enum constant or a list's elements.
    Content(Expected),
    Array(Vec<Literal>),
    /// A short container, whose elements may or may not be ones that a test can write, or a value such as a date.
    Value(Value),
    /// An array has too many elements to write out, or ones that no literal stands for.
    ArrayLength(usize),
    /// A string is too long to write out. The length is 0 if it holds an identity hash, which `start` stops short of.
    LongText {
        length: usize,
        start: Text,
    },
    /// No literal stands for the value. It may be the result of an earlier statement, or of a class that a test can name.
    Object {
        same_as: Option<usize>,
        class: Option<ClassName>,
    },
}

/// What an expression in a test's source gave when the test was run up to it.
#[derive(Clone, Debug, PartialEq)]
pub struct Actual {
    pub snapshot: Snapshot,
    /// A primitive if the expression's type is one, and otherwise the class of the value at run time.
    pub ty: Type,
    /// The `toString` of a [`Snapshot::Object`]. It is empty if that is long, or says nothing of the object.
    pub text: Text,
    /// The first frames of an exception's stack, innermost first.
    pub stack: Vec<StackFrame>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StackFrame {
    pub class: ClassName,
    pub method: String,
}

impl Snapshot {
    /// Reads the form that a snapshot has on the wire: the name of its kind, and a list of literals.
    pub fn from_parts(kind: &str, parts: Vec<Literal>) -> Option<Snapshot> {
        let number = |part: &Literal| usize::try_from(part.bits()?.1).ok();
        Some(match (kind, &parts[..]) {
            ("nothing", []) => Snapshot::Nothing,
            ("failed", []) => Snapshot::Failed,
            ("literal", [literal]) => Snapshot::Literal(literal.clone()),
            ("array", _) => Snapshot::Array(parts),
            ("value", _) => Snapshot::Value(Value::read(&mut parts.into_iter())?),
            ("arrayLength", [length]) => Snapshot::ArrayLength(number(length)?),
            ("longText", [length, start]) => Snapshot::LongText { length: number(length)?, start: start.text()? },
            ("object", [same_as, class]) => Snapshot::Object {
                same_as: number(same_as),
                class: class.text().map(|name| ClassName::new(&name.to_string())),
            },
            _ => Snapshot::Content(Expected::from_parts(kind, parts)?),
        })
    }

    /// The strongest assertion of this value, for an expression whose static type is `ty`. A void call has none.
    pub fn expected(&self, ty: &Type) -> Option<Expected> {
        let is_array = matches!(ty, Type::Array(_));
        Some(match self {
            Snapshot::Nothing | Snapshot::Failed => return None,
            Snapshot::Literal(literal) => Expected::Equals(literal.clone()),
            Snapshot::Content(expected) => expected.clone(),
            Snapshot::Array(items) if is_array => Expected::Elements(items.clone()),
            Snapshot::ArrayLength(length) if is_array => Expected::Length(*length),
            Snapshot::Value(Value::Array(_)) if !is_array => Expected::NotNull,
            Snapshot::Value(value) if value.can_be_written() => Expected::Value(value.clone()),
            Snapshot::Value(Value::Array(items)) => Expected::Length(items.len()),
            Snapshot::LongText { start, .. } => Expected::StartsWith(start.clone()),
            Snapshot::Object { same_as: Some(var), .. } => Expected::Same(*var),
            Snapshot::Object { class: Some(class), .. } if Some(class) != ty.class_name() => {
                Expected::InstanceOf(class.clone())
            }
            Snapshot::Array(_) | Snapshot::ArrayLength(_) | Snapshot::Value(_) | Snapshot::Object { .. } => {
                Expected::NotNull
            }
        })
    }

    /// The same snapshot in a program whose statements have moved.
    pub fn renumbered(self, new: impl Fn(usize) -> usize) -> Snapshot {
        match self {
            Snapshot::Value(value) => Snapshot::Value(value.renumbered(&new)),
            Snapshot::Object { same_as, class } => Snapshot::Object { same_as: same_as.map(new), class },
            other => other,
        }
    }
}
