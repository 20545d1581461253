//! Writes statements: a call, and whatever has to be made first to give it its arguments.

use std::sync::Arc;

use mockless_model::{Arg, Literal, OpKind, Primitive, Program};

use crate::catalog::{Catalog, OpId, Shape, Source, TypeId};
use crate::chance::Chance;
use crate::executor::Layout;
use crate::order::CallOrders;
use crate::values::{self, Dictionary};
use crate::{Seed, Subject, edit};

/// Without observers.
pub(crate) const LONGEST_PROGRAM: usize = 48;
const DEEPEST: u32 = 8;

pub(crate) struct Composer<'a> {
    pub catalog: Catalog<'a>,
    pub dictionary: Dictionary,
    pub chance: Chance,
    pub orders: CallOrders,
    /// While it is set, the length of every new array.
    pub dimension: Option<usize>,
}

/// What a value is wanted for.
#[derive(Clone, Copy)]
pub(crate) struct Need {
    pub ty: TypeId,
    /// The operation and parameter that will take it.
    pub taker: Option<(OpId, usize)>,
    pub depth: u32,
}

impl<'a> Composer<'a> {
    pub fn new(subject: &'a Subject<'a>, layout: &'a Layout, seed: Seed) -> Self {
        Composer {
            catalog: Catalog::new(subject, layout),
            dictionary: Dictionary::new(subject),
            chance: Chance::new(seed.0),
            orders: CallOrders::default(),
            dimension: None,
        }
    }

    /// Appends a call of the operation, on `receiver` if one is given, and returns its variable.
    pub fn call(&mut self, program: &mut Program, op: OpId, receiver: Option<usize>, depth: u32) -> Option<usize> {
        let entry = self.catalog.op(op);
        let (operation, params) = (entry.op.clone(), entry.params.clone());
        let count = if operation.takes_any_number() { self.length_for(program) } else { params.len() };
        let mut args: Vec<Arg> = Vec::with_capacity(count);
        for position in 0..count {
            let position = position.min(params.len() - 1);
            let need = Need { ty: params[position], taker: Some((op, position)), depth };
            args.push(match receiver {
                _ if position > 0 || !operation.has_receiver() => self.argument(program, need, &args),
                Some(var) => Arg::Var(var),
                None => Arg::Var(self.receiver(program, need)?),
            });
        }
        if operation.kind == OpKind::ArrayOf && self.chance.odds(0.3) {
            count_up(&mut args);
        }
        if let Some(receiver) = args.first().and_then(Arg::var).filter(|_| operation.has_receiver() && depth < DEEPEST)
        {
            self.prepare(program, receiver, op, depth + 2);
        }
        (program.len() < LONGEST_PROGRAM).then(|| program.push(&operation, args))
    }

    /// Like [`Composer::call`], but leaves nothing behind if it fails.
    pub fn try_call(&mut self, program: &mut Program, op: OpId, receiver: Option<usize>, depth: u32) -> Option<usize> {
        let start = program.len();
        let result = self.call(program, op, receiver, depth);
        if result.is_none() {
            program.statements.truncate(start);
        }
        result
    }

    /// Arrays that go together, like the rows of a matrix, usually have to be of one length.
    fn length_for(&mut self, program: &Program) -> usize {
        let latest = program.statements.iter().rev().find(|statement| statement.op.kind == OpKind::ArrayOf);
        match self.dimension.or(latest.map(|array| array.args.len()).filter(|_| self.chance.odds(0.6))) {
            Some(length) => length,
            None => self.chance.of([0, 1, 1, 2, 2, 2, 3, 3, 4]),
        }
    }

    fn receiver(&mut self, program: &mut Program, need: Need) -> Option<usize> {
        if self.chance.odds(if need.depth == 0 { 0.9 } else { 0.6 })
            && let Some(var) = self.existing(program, need.ty)
        {
            return Some(var);
        }
        match self.make(program, need)? {
            Arg::Var(var) => Some(var),
            literal @ Arg::Literal(_) => {
                let ty = self.catalog.ty(need.ty).clone();
                let named = self.catalog.plain_op(OpKind::Value, vec![ty.clone()], ty);
                Some(program.push(&self.catalog.op(named).op, vec![literal]))
            }
        }
    }

    /// `siblings` are the arguments before this one.
    pub fn argument(&mut self, program: &mut Program, need: Need, siblings: &[Arg]) -> Arg {
        if let Some((op, slot)) = need.taker.filter(|&(op, slot)| self.catalog.takes_file(self.catalog.op(op), slot))
            && let Some(name) = self.chance.pick(&self.catalog.op(op).examples[slot])
        {
            return Arg::Literal(name.clone());
        }
        let plain = self.catalog.shape(need.ty).is_some();
        let in_collection = need.taker.is_some_and(|(op, _)| self.catalog.op(op).op.takes_any_number());
        if self.catalog.ty(need.ty).is_reference() && self.chance.odds(if need.depth == 0 { 0.04 } else { 0.015 }) {
            return Arg::Literal(Literal::Null);
        }
        if self.chance.odds(if plain || in_collection { 0.1 } else { 0.35 })
            && let Some(var) = self.existing(program, need.ty)
        {
            return Arg::Var(var);
        }
        if let Some(literal) = self.related_literal(program, need, siblings) {
            return Arg::Literal(literal);
        }
        let start = program.len();
        self.make(program, need).unwrap_or_else(|| {
            program.statements.truncate(start);
            self.existing(program, need.ty).map_or(Arg::Literal(Literal::Null), Arg::Var)
        })
    }

    /// A variable that fits, the later ones first.
    pub fn existing(&mut self, program: &Program, wanted: TypeId) -> Option<usize> {
        let mut found = None;
        for var in 0..program.len() {
            if self.catalog.fits(self.catalog.type_of(program, var), wanted)
                && (found.is_none() || self.chance.odds(0.6))
            {
                found = Some(var);
            }
        }
        found
    }

    /// A literal that belongs with what is already there: a known example, a key used before, the length of a buffer.
    fn related_literal(&mut self, program: &Program, need: Need, siblings: &[Arg]) -> Option<Literal> {
        let examples = need.taker.and_then(|(op, position)| self.catalog.op(op).examples.get(position));
        let usual = self.chance.odds(0.4);
        if let Some(example) =
            examples.and_then(|examples| if usual { examples.first() } else { self.chance.pick(examples) })
            && self.chance.odds(if matches!(example, Literal::Bytes(_)) { 0.4 } else { 0.9 })
        {
            return Some(example.clone());
        }
        if let Some(passed) = need.taker.and_then(|(op, slot)| self.passed(op, slot, 0.5)) {
            return Some(passed);
        }
        let shape = self.catalog.shape(need.ty);
        if shape == Some(Shape::Number(Primitive::Int))
            && let Some(length) = siblings.iter().find_map(|sibling| self.size_of(program, sibling))
            && self.chance.odds(0.7)
        {
            // An offset usually comes first, and a length or an end after it.
            let offset = siblings.last().and_then(|last| {
                if let Arg::Literal(Literal::Int(offset)) = last { Some(i64::from(*offset)) } else { None }
            });
            let is_last = need.taker.is_some_and(|(op, slot)| slot + 1 == self.catalog.op(op).params.len());
            let value = match offset {
                Some(offset) => self.chance.of([length - offset, length - offset, length]),
                None if is_last => self.chance.of([0, 0, 1, length - 1, length - 1, length, length]),
                None => self.chance.of([0, 0, 0, 1, length]),
            };
            return Some(values::number(Primitive::Int, value));
        }
        let anything = self.catalog.ty(need.ty).is_class("java/lang/Object");
        if (shape.is_none() && !anything) || !self.chance.odds(0.2) {
            return None;
        }
        let alike = edit::literals(program).filter(|(_, literal)| {
            shape_of(literal).is_some_and(|own| own != Shape::Class && (anything || Some(own) == shape))
        });
        self.chance.among(alike).map(|(_, literal)| literal.clone())
    }

    /// Sometimes, a constant that the project passes there. The more there are, the more often.
    pub fn passed(&mut self, op: OpId, slot: usize, odds: f32) -> Option<Literal> {
        let passed = self.catalog.op(op).passed.get(slot).filter(|passed| !passed.is_empty())?;
        let odds = odds * passed.len() as f32 / (passed.len() as f32 + 2.0);
        self.chance.odds(odds).then(|| self.chance.pick(passed).cloned())?
    }

    /// The length of a text, an array or a sample file, or of the bytes that a block has put into an object.
    fn size_of(&self, program: &Program, arg: &Arg) -> Option<i64> {
        length_of(program, arg).or_else(|| {
            let statement = &program.statements[arg.var()?];
            let filling = statement.args.iter().find_map(|arg| match (&statement.op.kind, arg) {
                (OpKind::Block(_), Arg::Literal(Literal::Bytes(bytes))) => Some(bytes.len()),
                _ => None,
            });
            let file = self.catalog.content(program, arg.var()?).map(|content| content.len());
            file.or(filling).map(|size| size as i64)
        })
    }

    /// A new value, or nothing if no way to make one worked out. It may leave statements behind when it fails.
    pub fn make(&mut self, program: &mut Program, need: Need) -> Option<Arg> {
        if let Some(shape) = self.catalog.shape(need.ty) {
            if let Some(input) = self.sample_file(program, need).or_else(|| self.written(program, need)) {
                return Some(Arg::Var(input));
            }
            return self.literal(need, shape).map(Arg::Literal);
        }
        if need.depth > DEEPEST || program.len() >= LONGEST_PROGRAM {
            return None;
        }
        if let Some(narrower) = self.cast_hint(need) {
            return self.make(program, Need { ty: narrower, taker: None, depth: need.depth + 1 });
        }
        let producers = self.catalog.producers(need.ty);
        let catalog = &self.catalog;
        let source = self.chance.weighted(&producers, |producer| {
            producer.weight
                * match producer.source {
                    Source::Narrower(ty) if catalog.shape(ty).is_none() && need.depth > 2 => 0.1,
                    Source::Narrower(_) => 1.0,
                    Source::Op(op) | Source::Downcast(op, _) => {
                        let entry = catalog.op(op);
                        let unproven = entry.record.recipes.is_empty()
                            && entry.params.iter().any(|param| catalog.shape(*param).is_none());
                        entry.record.reliability() * if unproven && need.depth > 2 { 0.15 } else { 1.0 }
                    }
                }
        })?;
        let var = match source.source {
            Source::Narrower(ty) => return self.make(program, Need { ty, depth: need.depth + 1, ..need }),
            Source::Op(op) => self.produce(program, op, need.depth)?,
            Source::Downcast(op, cast) => {
                let wide = self.produce(program, op, need.depth)?;
                program.push(&self.catalog.op(cast).op, vec![Arg::Var(wide)])
            }
        };
        Some(Arg::Var(var))
    }

    /// Sometimes, input for a stream or reader that the target's own writer has written.
    fn written(&mut self, program: &mut Program, need: Need) -> Option<usize> {
        let feeds_a_stream =
            |op: OpId| self.catalog.op(op).op.member().is_some_and(|member| member.owner.package() == "java/io");
        if self.catalog.writers.is_empty()
            || program.len() > LONGEST_PROGRAM / 2
            || !feeds_a_stream(need.taker?.0)
            || !self.chance.odds(0.5)
        {
            return None;
        }
        let writer = *self.chance.pick(&self.catalog.writers)?;
        if self.catalog.op(writer.content).returns != need.ty {
            return None;
        }
        let start = program.len();
        let sink = program.push(&self.catalog.op(writer.new_sink).op, Vec::new());
        let Some(var) = self.call(program, writer.new_writer, None, 4) else {
            program.statements.truncate(start);
            return None;
        };
        program.statements[var].args[writer.slot] = Arg::Var(sink);
        if self.walk(program, var, 3).is_none() {
            for _ in 0..self.chance.of([1, 1, 2, 3, 4]) {
                self.act_on(program, var, 3);
            }
        }
        let last_word = self.chance.of(["close", "flush"]);
        if let Some(&op) = self.catalog.calls_named(self.catalog.type_of(program, var), last_word).first() {
            self.call(program, op, Some(var), DEEPEST);
        }
        Some(program.push(&self.catalog.op(writer.content).op, vec![Arg::Var(sink)]))
    }

    /// A type that the taker's code casts to or tests for.
    fn cast_hint(&mut self, need: Need) -> Option<TypeId> {
        let casts = self.catalog.op(need.taker?.0).casts.clone();
        let hint = *self.chance.pick(&casts)?;
        (hint != need.ty && self.chance.odds(0.45) && self.catalog.fits(hint, need.ty)).then_some(hint)
    }

    fn produce(&mut self, program: &mut Program, op: OpId, depth: u32) -> Option<usize> {
        let entry = self.catalog.op(op);
        let reuse = if depth > 1 { 0.85 } else { 0.55 };
        if let Some((recipe, var)) = self.chance.pick(&entry.record.recipes)
            && program.len() + recipe.len() < LONGEST_PROGRAM
            && self.chance.odds(reuse)
        {
            return Some(edit::append(program, recipe) + var);
        }
        let fresh =
            matches!(entry.op.kind, OpKind::Construct(_) | OpKind::CallStatic(_) | OpKind::Call(_) | OpKind::Block(_));
        let empty_container = entry.params.is_empty()
            && entry.op.member().is_some_and(|member| member.owner.package().starts_with("java/util"));
        let Some(var) = self.call(program, op, None, depth + 1) else {
            self.catalog.record(op).failed();
            return None;
        };
        self.furnish(program, var, depth + 1);
        let mut odds = if empty_container { 0.75 } else { 0.3 / (1.0 + depth as f32) };
        while fresh && self.chance.odds(odds) {
            self.act_on(program, var, depth + 2);
            odds *= 0.7;
        }
        Some(var)
    }

    /// Appends a call on a variable, most likely one that changes it or leads to uncovered code.
    pub fn act_on(&mut self, program: &mut Program, var: usize, depth: u32) -> Option<usize> {
        let usual = self.usual_next(program, var);
        let op =
            usual.or_else(|| self.action(self.catalog.type_of(program, var), if depth == 0 { 0.5 } else { 0.0 }))?;
        self.try_call(program, op, Some(var), depth)
    }

    /// `curiosity` is how much it matters that the call leads to uncovered code.
    pub fn action(&mut self, receiver: TypeId, curiosity: f32) -> Option<OpId> {
        let calls = self.catalog.calls(receiver);
        let catalog = &self.catalog;
        let weight = |(op, weight): &(OpId, f32)| {
            let entry = catalog.op(*op);
            (weight * entry.record.reliability().max(0.1) + curiosity * entry.appeal) * entry.record.economy()
        };
        self.chance.weighted(&calls.actions, weight).map(|(op, _)| *op)
    }

    fn literal(&mut self, need: Need, shape: Shape) -> Option<Literal> {
        if shape == Shape::Class {
            let classes = self.catalog.class_literals(need.ty);
            return self.chance.pick(&classes).cloned().map(Literal::Class);
        }
        if need.taker.is_some_and(|(op, _)| self.catalog.op(op).op.kind == OpKind::ArrayOfLength) {
            return Some(Literal::Int(self.chance.of([1, 2, 4, 8, 16, 64])));
        }
        let name = need.taker.and_then(|(op, position)| self.name_of(op, position));
        Some(self.dictionary.invent(&mut self.chance, shape, name.as_deref()))
    }

    pub fn name_of(&self, op: OpId, position: usize) -> Option<Arc<str>> {
        self.catalog.op(op).names.get(position).cloned().flatten()
    }
}

/// Makes the numbers 1, 2, 3 and so on, as code that interpolates or searches wants them.
fn count_up(args: &mut [Arg]) {
    for (position, arg) in args.iter_mut().enumerate() {
        if let Arg::Literal(literal) = arg
            && let Some((kind @ (Primitive::Int | Primitive::Long | Primitive::Float | Primitive::Double), _)) =
                literal.bits()
        {
            *literal = values::number(kind, position as i64 + 1);
        }
    }
}

pub(crate) fn shape_of(literal: &Literal) -> Option<Shape> {
    match literal {
        Literal::String(_) => Some(Shape::String),
        Literal::Bytes(_) => Some(Shape::Bytes),
        Literal::Chars(_) => Some(Shape::Chars),
        Literal::Class(_) => Some(Shape::Class),
        other => other.bits().map(|(kind, _)| Shape::Number(kind)),
    }
}

pub(crate) fn length_of(program: &Program, arg: &Arg) -> Option<i64> {
    match arg {
        Arg::Literal(literal) => values::length(literal).map(|length| length as i64),
        Arg::Var(var) => {
            let statement = &program.statements[*var];
            statement.op.takes_any_number().then_some(statement.args.len() as i64)
        }
    }
}
