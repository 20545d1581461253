//! Finds the constants that the project's own code passes to a method, so that the search can pass them too.

use mockless_model::{Literal, Member, Op, Type};

use super::Catalog;
use crate::tuning::*;
use crate::values;

impl Catalog<'_> {
    /// The constants for each parameter of the operation, where a receiver counts as the first.
    pub(super) fn passed_to(&self, op: &Op) -> Vec<Vec<Literal>> {
        let mut passed = vec![Vec::new(); op.params.len()];
        let Some(member) = op.member() else { return passed };
        for (_, by_param) in self.subject.arguments.iter().filter(|(called, _)| self.is_same_method(called, member)) {
            for ((suited, ty), values) in passed.iter_mut().zip(&op.params).rev().zip(by_param.iter().rev()) {
                suited.extend(values.iter().filter_map(|value| self.suited(value, ty)));
            }
        }
        passed
    }

    /// Whether one method is, or overrides, the other. A call through a supertype may run the override.
    fn is_same_method(&self, one: &Member, other: &Member) -> bool {
        let is_related =
            || self.index.is_subclass(&one.owner, &other.owner) || self.index.is_subclass(&other.owner, &one.owner);
        one == other
            || (one.name == other.name && one.descriptor == other.descriptor && &*one.name != "<init>" && is_related())
    }

    /// The value as a literal of the parameter's type, if it fits. An `int` may be widened, as in Java.
    fn suited(&self, value: &Literal, ty: &Type) -> Option<Literal> {
        if let Some((kind, number)) = ty.unboxed().zip(values::integer_of(value)) {
            return Some(values::number(kind, number));
        }
        let is_offered = !matches!(value, Literal::Class(class) if !self.can_offer(class));
        let own = value.ty()?;
        let fits = ty.unboxed().map_or_else(|| self.index.is_assignable(&own, ty), |kind| own == Type::Primitive(kind));
        let is_short = values::length(value).is_none_or(|length| length <= LONGEST_TEXT);
        (is_offered && fits && is_short && !self.subject.file_names.contains(value)).then(|| value.clone())
    }
}
