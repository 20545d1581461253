//! Splits some statements of a test into a shape, which other tests may share, and the values that fill its holes.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;
use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_model::{Arg, BlockKind, Literal, Member, Op, OpKind, Program, TestCase, Type};

use crate::callee::{Callee, parameter_name};
use crate::names::variables;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Shape(Vec<(OpKind, Type, Vec<Type>, Vec<ShapeArg>)>);

#[derive(Clone, PartialEq, Eq, Hash)]
enum ShapeArg {
    /// The result of another statement, given by its position in [`Pattern::members`].
    Result(usize),
    Hole(Type),
    /// `null` and class literals are part of the shape, since their type depends on their value.
    Fixed(Literal),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum HoleValue {
    Literal(Literal),
    Constant(Member),
    /// The result of a statement outside the pattern, given by its position in the program.
    Input(usize),
}

#[derive(Clone)]
pub struct Pattern {
    /// The positions of the statements in their program, in ascending order.
    pub members: Vec<usize>,
    pub shape: Shape,
    pub holes: Vec<Hole>,
}

#[derive(Clone)]
pub struct Hole {
    /// The position of the statement, and that of the argument in it.
    pub place: (usize, usize),
    pub ty: Type,
    pub value: HoleValue,
}

impl Pattern {
    pub fn of(index: &ClassIndex, program: &Program, members: &BTreeSet<usize>) -> Pattern {
        let members: Vec<usize> = members.iter().copied().collect();
        let (mut shape, mut holes) = (Vec::new(), Vec::new());
        for &at in &members {
            let statement = &program.statements[at];
            let mut slots = Vec::new();
            for (slot, arg) in statement.args.iter().enumerate() {
                let (ty, value) = match arg {
                    Arg::Literal(fixed @ (Literal::Null | Literal::Class(_))) => {
                        slots.push(ShapeArg::Fixed(fixed.clone()));
                        continue;
                    }
                    Arg::Literal(literal) => {
                        (literal.ty().unwrap_or_else(Type::object), HoleValue::Literal(literal.clone()))
                    }
                    Arg::Var(var) => {
                        if let Ok(position) = members.binary_search(var) {
                            slots.push(ShapeArg::Result(position));
                            continue;
                        }
                        let value =
                            constant(index, program, *var).cloned().map_or(HoleValue::Input(*var), HoleValue::Constant);
                        (program.type_of(*var).clone(), value)
                    }
                };
                slots.push(ShapeArg::Hole(ty.clone()));
                holes.push(Hole { place: (at, slot), ty, value });
            }
            let op = &statement.op;
            shape.push((op.kind.clone(), op.returns.clone(), op.type_args.clone(), slots));
        }
        Pattern { members, shape: Shape(shape), holes }
    }

    pub fn values(&self) -> Vec<HoleValue> {
        self.holes.iter().map(|hole| hole.value.clone()).collect()
    }

    /// Copies the statements into a program of their own, and returns their new positions too. Given a hole's index,
    /// `open` may return a parameter to use in place of the hole's value.
    pub fn lifted(&self, from: &Program, open: impl Fn(usize) -> Option<Arc<Op>>) -> (Program, Vec<usize>) {
        let (mut program, mut moved) = (Program::default(), Vec::new());
        for &at in &self.members {
            let mut args = from.statements[at].args.clone();
            for (slot, arg) in args.iter_mut().enumerate() {
                let hole = self.holes.iter().position(|hole| hole.place == (at, slot));
                *arg = match (hole.and_then(&open), arg.var()) {
                    (Some(name), _) => Arg::Var(program.push(&name, Vec::new())),
                    (None, None) => continue,
                    (None, Some(var)) => Arg::Var(match self.members.binary_search(&var) {
                        Ok(position) => moved[position],
                        Err(_) => program.push(&from.statements[var].op, Vec::new()),
                    }),
                };
            }
            moved.push(program.push(&from.statements[at].op, args));
        }
        (program, moved)
    }
}

impl Hole {
    /// Suggests names for a parameter that fills this hole, the best first.
    pub fn names(&self, index: &ClassIndex, package: &str, program: &Program) -> Vec<String> {
        let mut place = Some(self.place);
        // If the value only goes into an array, a list or a variable, follow that to the call that it is passed to.
        for _ in 0..3 {
            let Some((at, slot)) = place else { break };
            let (op, callee) = (&program.statements[at].op, Callee::of(index, package, program, at));
            if callee.is_none() && !matches!(op.kind, OpKind::Block(_)) {
                let position = |user: usize| program.statements[user].args.iter().position(|it| *it == Arg::Var(at));
                place = (at + 1..program.len()).find_map(|user| Some((user, position(user)?)));
                continue;
            }
            let declared = parameter_name(op, callee.as_ref(), slot);
            let declared = declared.filter(|name| !name.contains('$') && !name.starts_with("arg"));
            let (descriptive, short): (Vec<_>, Vec<_>) =
                declared.into_iter().partition(|name| variables::is_descriptive(name));
            let is_number = self.ty.unboxed().is_some();
            let of_type = vec![variables::for_type(&self.ty)];
            let others = if is_number { [short, of_type] } else { [of_type, short] };
            return [descriptive, others.concat()].concat();
        }
        vec![variables::for_type(&self.ty)]
    }
}

/// The final static field that a statement reads.
pub fn constant<'p>(index: &ClassIndex, program: &'p Program, at: usize) -> Option<&'p Member> {
    let OpKind::GetStatic(member) = &program.statements[at].op.kind else { return None };
    let fields = index.fields(&Type::Class(member.owner.clone(), Vec::new()));
    fields.iter().any(|field| field.info.name == member.name && field.info.flags.is_final()).then_some(member)
}

/// Whether a statement damages an input on purpose: it overwrites some bytes, or truncates a sample file.
pub fn is_damage(program: &Program, at: usize) -> bool {
    let statement = &program.statements[at];
    let is_file = |var: usize| {
        matches!(&program.statements[var].op.kind, OpKind::Block(block) if block.kind == BlockKind::Resource)
            || is_damage(program, var)
    };
    match &statement.op.kind {
        OpKind::Block(block) => block.kind == BlockKind::Overwrite,
        other => other.is_copy_of() && statement.args[0].var().is_some_and(is_file),
    }
}

/// Whether a statement only reads a constant for other statements to use, so that no assertion is about it.
pub fn is_passed_constant(index: &ClassIndex, test: &TestCase, at: usize) -> bool {
    at != test.focus
        && !test.expected.contains_key(&at)
        && !test.compares_with(at)
        && constant(index, &test.program, at).is_some()
}

/// The groups of items with equal keys, in the order of their first items.
pub fn grouped<T, K: Hash + Eq>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let (mut groups, mut positions): (Vec<Vec<T>>, HashMap<K, usize>) = Default::default();
    for item in items {
        let position = *positions.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(item);
    }
    groups
}

/// Decides which holes become parameters, given one row of values for each test. A hole gets `None` if it has the same
/// constant in all rows. Otherwise it gets the index of the first hole that agrees with it in every row.
/// A hole for which `is_shown` holds becomes a parameter in any case.
pub fn columns(rows: &[Vec<HoleValue>], types: &[Type], is_shown: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
    let varies = |at: usize| {
        is_shown(at) || rows.iter().any(|row| row[at] != rows[0][at] || matches!(row[at], HoleValue::Input(_)))
    };
    let agree = |a: usize, b: usize| types[a] == types[b] && rows.iter().all(|row| row[a] == row[b]);
    // Two array literals never share a parameter, since each is an object of its own.
    let is_array = |at: usize| {
        matches!(types[at], Type::Array(_)) && !rows.iter().all(|row| matches!(row[at], HoleValue::Input(_)))
    };
    let column = |at: usize| (0..at).find(|&first| !is_array(at) && agree(first, at)).unwrap_or(at);
    (0..types.len()).map(|at| varies(at).then(|| column(at))).collect()
}

/// Takes the result of [`columns`], and returns the first hole of each column.
pub fn heads(columns: &[Option<usize>]) -> Vec<usize> {
    (0..columns.len()).filter(|&at| columns[at] == Some(at)).collect()
}
