//! Reads Java conditions as tests on the fields of `this`.

use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{Literal, Type};

use super::fields::{Atom, Effects, Relation, Subject, Value};
use super::this::ThisObject;
use crate::library::FileNode;

const MAX_ALTERNATIVES: usize = 8;
const MAX_GETTER_DEPTH: usize = 3;

/// Comparisons that must all hold. A `Condition` is a list of these.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Case {
    pub atoms: Vec<Atom>,
    /// Whether the comparisons are all that must hold. If not, there is a further test that does not compare a field.
    pub is_exact: bool,
}

/// A condition that holds if any of its cases does. With no cases, it never holds.
pub(super) type Condition = Vec<Case>;

pub(super) fn always() -> Condition {
    vec![Case { atoms: Vec::new(), is_exact: true }]
}

pub(super) fn sometimes() -> Condition {
    vec![Case { atoms: Vec::new(), is_exact: false }]
}

pub(super) fn and(first: &Condition, second: &Condition) -> Condition {
    let pairs = first.iter().flat_map(|left| second.iter().map(move |right| (left, right)));
    let both = pairs.map(|(left, right)| {
        let mut atoms = [&left.atoms[..], &right.atoms[..]].concat();
        atoms.sort();
        atoms.dedup();
        Case { atoms, is_exact: left.is_exact && right.is_exact }
    });
    or(both.collect(), Vec::new())
}

pub(super) fn or(mut first: Condition, second: Condition) -> Condition {
    first.extend(second);
    first.dedup();
    let is_long = |case: &Case| case.atoms.len() > MAX_ALTERNATIVES;
    if first.len() > MAX_ALTERNATIVES || first.iter().any(is_long) { sometimes() } else { first }
}

/// Reads conditions at one point of a method, where `effects` have already happened.
pub(super) struct Reader<'r, 'k> {
    pub this: &'r ThisObject<'k>,
    pub effects: &'r Effects,
    pub parameters: &'r [Node<'k>],
    pub depth: usize,
}

impl<'k> Reader<'_, 'k> {
    /// The condition under which the expression has the value `wanted`.
    pub fn when(&self, spot: FileNode<'k>, wanted: bool) -> Condition {
        self.read(spot.at(spot.node.without_parens()), wanted).unwrap_or_else(sometimes)
    }

    fn read(&self, spot: FileNode<'k>, wanted: bool) -> Option<Condition> {
        let node = spot.node;
        let part = |role| node.child(role).map(|child| spot.at(child));
        let is = |operand, value| self.compare(operand, Relation::Equals, value, !wanted);
        match (node.kind(), node.operator()) {
            (Kind::Unary, "!") => Some(self.when(part(Role::Operand)?, !wanted)),
            (Kind::Binary, operator @ ("&&" | "||")) => {
                let (left, right) = (self.when(part(Role::Left)?, wanted), self.when(part(Role::Right)?, wanted));
                Some(if (operator == "&&") == wanted { and(&left, &right) } else { or(left, right) })
            }
            (Kind::Binary, operator) => {
                let (left, right) = (part(Role::Left)?, part(Role::Right)?);
                let (operand, value, is_swapped) = match constant(right) {
                    Some(value) => (left, value, false),
                    None => (right, constant(left)?, true),
                };
                let (relation, is_negated) = match (operator, is_swapped) {
                    ("==" | "!=", _) => (Relation::Equals, operator == "!="),
                    ("<" | ">=", false) | (">" | "<=", true) => (Relation::Below, operator.len() == 2),
                    (">" | "<=", false) | ("<" | ">=", true) => (Relation::Above, operator.len() == 2),
                    _ => return None,
                };
                self.compare(operand, relation, value, is_negated == wanted)
            }
            (Kind::Call, _) => match (node.name(), part(Role::Object).filter(|object| !object.node.is(Kind::This))) {
                ("isEmpty", Some(collection)) => is(collection, Value::Filled(false)),
                ("get", Some(flag)) if is_atomic_flag(spot.unit.facts.ty(flag.node)) => is(flag, Value::Number(1)),
                ("equals", Some(operand)) => is(operand, constant(spot.at(node.arguments().next()?))?),
                _ => {
                    let result = self.this.getter_result(spot).filter(|_| self.depth < MAX_GETTER_DEPTH)?;
                    Some(Reader { parameters: &[], depth: self.depth + 1, ..*self }.when(result, wanted))
                }
            },
            _ => is(spot, Value::Number(1)),
        }
    }

    pub fn compare(
        &self,
        operand: FileNode<'k>,
        relation: Relation,
        value: Value,
        is_negated: bool,
    ) -> Option<Condition> {
        let operand = operand.at(operand.node.without_parens());
        if let Some(known) = constant(operand) {
            return decided(Atom { subject: Subject::Parameter(0), relation, value, is_negated }.holds_for(&known));
        }
        let position = |local| self.parameters.iter().position(|parameter| parameter.id == local);
        let subject = match operand.unit.facts.local(operand.node).and_then(position) {
            Some(position) => Subject::Parameter(position),
            None => Subject::Field(self.this.field_read(operand)?),
        };
        Some(self.assume(Atom { subject, relation, value, is_negated }))
    }

    /// Restates a comparison at this point of the method as a condition on the fields at the method's entry. If the
    /// method has already written the field, the written value decides.
    pub fn assume(&self, atom: Atom) -> Condition {
        match atom.field().and_then(|name| self.effects.get(name)) {
            Some(written) => {
                decided(written.as_ref().and_then(|value| atom.holds_for(value))).unwrap_or_else(sometimes)
            }
            None => vec![Case { atoms: vec![atom], is_exact: true }],
        }
    }
}

fn decided(holds: Option<bool>) -> Option<Condition> {
    holds.map(|holds| if holds { always() } else { Vec::new() })
}

pub(super) fn is_atomic_flag(ty: Option<&Type>) -> bool {
    ty.is_some_and(|ty| ty.is_class("java/util/concurrent/atomic/AtomicBoolean"))
}

/// The value of a literal, a named constant or an enum constant.
pub(super) fn constant(spot: FileNode) -> Option<Value> {
    let node = spot.node.without_parens();
    let field = spot.unit.facts.field(node).map(|field| field.info()).filter(|field| field.flags.is_static());
    if let Some(field) = field.filter(|field| field.flags.is_enum()) {
        return Some(Value::Constant(field.name.clone()));
    }
    match node.literal().or_else(|| field?.constant.clone())? {
        Literal::Null => Some(Value::Null),
        Literal::String(_) => Some(Value::Object),
        Literal::Float(_) | Literal::Double(_) => None,
        other => other.bits().map(|(_, bits)| Value::Number(bits)),
    }
}
