use std::sync::Arc;

use crate::{ClassName, Literal};

/// An annotation on a declaration, with the values that are written there. Defaults are not among them.
#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    pub name: ClassName,
    pub values: Vec<(Arc<str>, AnnotationValue)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AnnotationValue {
    /// A string, a class, a `boolean`, a `char` or a number. A `byte` or a `short` is given as an `int`.
    Literal(Literal),
    /// The name of an enum's constant.
    Constant(Arc<str>),
    Annotation(Annotation),
    List(Vec<AnnotationValue>),
}

impl Annotation {
    pub fn is(&self, name: &str) -> bool {
        self.name.is(name)
    }

    /// Its name without the package.
    pub fn local(&self) -> &str {
        self.name.local()
    }

    /// The value of an element, or each of its values if it is an array. It is empty if the element is not written.
    pub fn all(&self, element: &str) -> &[AnnotationValue] {
        match self.values.iter().find(|(name, _)| &**name == element) {
            Some((_, AnnotationValue::List(values))) => values,
            Some((_, value)) => std::slice::from_ref(value),
            None => &[],
        }
    }

    /// The first value of an element, if that is a string or an enum's constant.
    pub fn text(&self, element: &str) -> Option<String> {
        self.all(element).first()?.text()
    }

    pub fn literal(&self, element: &str) -> Option<&Literal> {
        if let AnnotationValue::Literal(literal) = self.all(element).first()? { Some(literal) } else { None }
    }
}

impl AnnotationValue {
    /// The string, or the name of the enum's constant.
    pub fn text(&self) -> Option<String> {
        match self {
            AnnotationValue::Literal(Literal::String(text)) => Some(String::from_utf16_lossy(text.units())),
            AnnotationValue::Constant(name) => Some(name.to_string()),
            _ => None,
        }
    }
}
