//! Whether a value of one type may be used as another.

use mockless_model::Type;

use crate::ClassIndex;
use crate::hierarchy::OBJECT;

/// Subtyping with wildcards is undecidable, so a question that takes more steps than this is answered with no.
const MAX_STEPS: u32 = 300;

impl ClassIndex {
    /// Whether a value of type `from` may be assigned to `to`, by subtyping or boxing. Widening a primitive does not
    /// count, nor does an unchecked conversion. The bounds of type variables are not known here, so a variable is
    /// assignable only to itself and `Object`.
    pub fn is_assignable(&self, from: &Type, to: &Type) -> bool {
        let mut check = Subtyping { index: self, steps_left: MAX_STEPS };
        match (from, to) {
            (Type::Void, _) | (_, Type::Void) => false,
            (Type::Extends(bound), Type::Primitive(_)) => self.is_assignable(bound, to),
            (_, Type::Primitive(primitive)) => from.unboxed() == Some(*primitive),
            (Type::Primitive(_), _) => check.is_subtype(&from.boxed(), to),
            _ => check.is_subtype(from, to),
        }
    }
}

struct Subtyping<'a> {
    index: &'a ClassIndex,
    steps_left: u32,
}

impl Subtyping<'_> {
    fn is_subtype(&mut self, from: &Type, to: &Type) -> bool {
        if from == to && !to.is_wildcard() {
            return true;
        }
        if self.steps_left == 0 || !from.is_reference() {
            return false;
        }
        self.steps_left -= 1;
        match (from, to) {
            _ if to.is_class(OBJECT) => true,
            (_, Type::Super(bound)) => self.is_subtype(from, bound),
            (Type::Extends(bound), _) => self.is_subtype(bound, to),
            (Type::Array(from), Type::Array(to)) => self.is_subtype(from, to),
            (Type::Class(class, _), Type::Class(ancestor, wanted)) if wanted.iter().all(|ty| *ty == Type::Wildcard) => {
                self.index.is_subclass(class, ancestor)
            }
            (_, Type::Class(ancestor, wanted)) => self.index.as_super(from, ancestor).is_some_and(|seen| {
                let given = seen.arguments();
                given.len() == wanted.len()
                    && wanted.iter().zip(given).all(|(wanted, given)| self.contains(wanted, given))
            }),
            _ => false,
        }
    }

    /// Whether the type argument `wanted` contains `given`, as `? extends Number` contains `Integer` (JLS 4.5.1).
    fn contains(&mut self, wanted: &Type, given: &Type) -> bool {
        match (wanted, given) {
            (Type::Wildcard, _) => true,
            (Type::Extends(bound), _) => self.is_subtype(given, bound),
            (Type::Super(bound), _) => self.is_subtype(bound, given),
            _ => wanted == given,
        }
    }
}
