//! Appends statements to a program: a call, and whatever has to be made first to give it its arguments.

use std::collections::BTreeMap;
use std::sync::Arc;

use mockless_analysis::Protocol;
use mockless_model::{Arg, ClassName, Literal, OpKind, Primitive, Program, Type};

use crate::arrange::Arrangement;
use crate::catalog::{Catalog, OpId, Shape, Source, TypeId};
use crate::chance::{Chance, odds_for_few};
use crate::crash_search::Suspects;
use crate::executor::Layout;
use crate::suited::SuitedValues;
use crate::tuning::*;
use crate::values::{self, Dictionary};
use crate::{Seed, Subject, edit};

pub(crate) struct Composer<'a> {
    pub catalog: Catalog<'a>,
    pub dictionary: Dictionary,
    pub suited_values: SuitedValues,
    pub chance: Chance,
    /// For each class seen so far, the order in which its methods must be called.
    pub protocols: BTreeMap<ClassName, Protocol>,
    /// If set, every new array gets this length, which makes a matrix square.
    pub dimension: Option<usize>,
    /// Whether the objects now being made are for a call of another class, which must somehow get to the target.
    pub is_indirect: bool,
    pub arrangement: Option<Arrangement>,
    /// The tables whose rows are being made, each for the one before it.
    pub rows_in_making: Vec<usize>,
    /// The single objects whose arguments are being made.
    pub singles_in_making: Vec<OpId>,
    /// Whether the entity that is being made is for the code under test to store.
    pub is_row_for_call: bool,
    /// Whether a call is always given the rows that it looks for, and no others.
    pub matches_rows: bool,
    pub crash_suspects: Suspects,
}

/// A request for a value of type `ty`. `depth` counts how far it is nested in the arguments of other calls.
#[derive(Clone, Copy)]
pub(crate) struct Need {
    pub ty: TypeId,
    /// The operation that will take the value and the index of its parameter, if the value is for one call.
    pub taker: Option<(OpId, usize)>,
    pub depth: u32,
}

impl<'a> Composer<'a> {
    pub fn new(subject: &'a Subject<'a>, layout: &'a Layout, seed: Seed) -> Self {
        Composer {
            catalog: Catalog::new(subject, layout),
            dictionary: Dictionary::new(subject),
            suited_values: SuitedValues::default(),
            chance: Chance::new(seed.0),
            protocols: BTreeMap::new(),
            dimension: None,
            is_indirect: false,
            arrangement: None,
            rows_in_making: Vec::new(),
            singles_in_making: Vec::new(),
            is_row_for_call: false,
            matches_rows: false,
            crash_suspects: Suspects::default(),
        }
    }

    /// Appends a call of the operation, on `receiver` if one is given, and returns its variable.
    pub fn call(&mut self, program: &mut Program, op: OpId, receiver: Option<usize>, depth: u32) -> Option<usize> {
        if self.catalog.op(op).op.is_single() {
            return self.single(program, op);
        }
        let needs = if depth == 0 { self.catalog.needs_of_entry(op) } else { None };
        self.arranging(needs, |composer| composer.append_call(program, op, receiver, depth))
    }

    fn append_call(&mut self, program: &mut Program, op: OpId, receiver: Option<usize>, depth: u32) -> Option<usize> {
        if depth == 0 {
            self.set_state_for(program, op);
        }
        let entry = self.catalog.op(op);
        let (operation, params) = (entry.op.clone(), entry.params.clone());
        if let Some(method) = operation.member().filter(|_| depth == 0 && entry.reaches_target()) {
            self.add_rows_for(program, method);
        }
        let count = if operation.takes_any_number() { self.length_for(program) } else { params.len() };
        let mut args: Vec<Arg> = Vec::with_capacity(count);
        for position in 0..count {
            let position = position.min(params.len() - 1);
            let need = Need { ty: params[position], taker: Some((op, position)), depth };
            args.push(match receiver {
                _ if position > 0 || !operation.has_receiver() => {
                    let arg = self.argument(program, need, &args);
                    self.agreed((op, position), arg)
                }
                Some(var) => Arg::Var(var),
                None => Arg::Var(self.receiver(program, need)?),
            });
        }
        if operation.kind == OpKind::ArrayOf && self.chance.odds(ASCENDING_ARRAY_ODDS) {
            count_up(&mut args);
        }
        if operation.has_receiver()
            && depth < DEEPEST_ARGUMENT
            && let Arg::Var(receiver) = args[0]
        {
            self.prepare(program, receiver, op, depth + 2);
        }
        if let Some(method) = operation.member().filter(|_| depth == 0 && self.catalog.needs_of_entry(op).is_some()) {
            self.arrange(program, method);
        }
        (program.len() < self.catalog.longest_program()).then(|| program.push(&operation, args))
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

    /// The length for a new array. It is often that of the last one, because the rows of a matrix must match.
    fn length_for(&mut self, program: &Program) -> usize {
        let latest = program.statements.iter().rev().find(|statement| statement.op.kind == OpKind::ArrayOf);
        let repeats = latest.is_some() && self.chance.odds(REPEAT_ARRAY_LENGTH_ODDS);
        match (self.dimension, latest) {
            _ if self.arrangement.is_some() => self.chance.of(ANSWER_LENGTHS),
            (Some(length), _) => length,
            (None, Some(array)) if repeats => array.args.len(),
            _ => self.chance.of(ARRAY_LENGTHS),
        }
    }

    fn receiver(&mut self, program: &mut Program, need: Need) -> Option<usize> {
        if self.chance.odds(if need.depth == 0 { REUSE_RECEIVER_ODDS } else { NESTED_REUSE_RECEIVER_ODDS })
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

    /// Chooses an argument, and appends the statements that make it. `siblings` are the arguments before this one.
    pub fn argument(&mut self, program: &mut Program, need: Need, siblings: &[Arg]) -> Arg {
        if let Some((op, arg_index)) = need.taker
            && self.catalog.takes_file(self.catalog.op(op), arg_index)
            && let Some(name) = self.chance.pick(&self.catalog.op(op).examples[arg_index])
        {
            return Arg::Literal(name.clone());
        }
        if let Some(path) = self.path_as_text(program, need) {
            return path;
        }
        if need.taker.is_some_and(|taker| self.catalog.takes_bean(taker)) {
            if let Some(var) = (0..program.len()).rfind(|&var| self.catalog.is_bean(program.type_of(var))) {
                return Arg::Var(var);
            }
            if let Some(ty) = self.catalog.usual_bean() {
                return self.argument(program, Need { ty, taker: None, depth: need.depth + 1 }, siblings);
            }
        }
        if let Some(var) = self.catalog.single_of(need.ty).and_then(|op| self.single(program, op)) {
            return Arg::Var(var);
        }
        let plain = self.catalog.shape(need.ty).is_some();
        let in_collection = need.taker.is_some_and(|(op, _)| self.catalog.op(op).op.takes_any_number());
        let null_odds = if need.depth == 0 { NULL_ODDS } else { NESTED_NULL_ODDS };
        if self.catalog.ty(need.ty).is_reference() && self.chance.odds(null_odds) {
            return Arg::Literal(Literal::Null);
        }
        if let Some(arg) = self.row_argument(program, need, siblings) {
            return arg;
        }
        if self.chance.odds(if plain || in_collection { REUSE_VALUE_ODDS } else { REUSE_OBJECT_ODDS })
            && let Some(var) = self.existing(program, need.ty)
            && need.taker.is_none_or(|taker| self.catalog.misfit(taker, self.catalog.type_of(program, var)) == 0)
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

    /// Picks a variable that fits the type, and favours the later ones.
    pub fn existing(&mut self, program: &Program, wanted: TypeId) -> Option<usize> {
        let mut found = None;
        for var in 0..program.len() {
            let is_stray = program.statements[var].op.is_single() && self.catalog.is_of_jdk(self.catalog.ty(wanted));
            if !is_stray
                && self.catalog.fits(self.catalog.type_of(program, var), wanted)
                && (found.is_none() || self.chance.odds(LATER_VARIABLE_ODDS))
            {
                found = Some(var);
            }
        }
        found
    }

    /// Sometimes picks a literal that suits the call, such as a known example, a key used before or a buffer's length.
    fn related_literal(&mut self, program: &Program, need: Need, siblings: &[Arg]) -> Option<Literal> {
        let examples = need.taker.and_then(|(op, position)| self.catalog.op(op).examples.get(position));
        let usual = self.chance.odds(FIRST_EXAMPLE_ODDS);
        if let Some(examples) = examples
            && let Some(example) = if usual { examples.first() } else { self.chance.pick(examples) }
            && self.chance.odds(if matches!(example, Literal::Bytes(_)) { BYTES_EXAMPLE_ODDS } else { EXAMPLE_ODDS })
        {
            return Some(example.clone());
        }
        if let Some(passed) = need.taker.and_then(|(op, arg_index)| self.passed(op, arg_index, PROJECT_CONSTANT_ODDS)) {
            return Some(passed);
        }
        let shape = self.catalog.shape(need.ty);
        if shape == Some(Shape::Number(Primitive::Int))
            && let Some(length) = siblings.iter().find_map(|sibling| self.size_of(program, sibling))
            && self.chance.odds(INDEX_INTO_SIBLING_ODDS)
        {
            // This `int` follows a buffer or text, so try it as an offset, or as a length after an offset.
            let is_last = need.taker.is_some_and(|(op, arg_index)| arg_index + 1 == self.catalog.op(op).params.len());
            let value = match siblings.last() {
                Some(Arg::Literal(Literal::Int(offset))) => {
                    let rest = length - i64::from(*offset);
                    self.chance.of([rest, rest, length])
                }
                _ if is_last => self.chance.of([0, 0, 1, length - 1, length - 1, length, length]),
                _ => self.chance.of([0, 0, 0, 1, length]),
            };
            return Some(values::number(Primitive::Int, value));
        }
        let anything = self.catalog.ty(need.ty).is_class("java/lang/Object");
        if (shape.is_none() && !anything) || !self.chance.odds(REPEAT_LITERAL_ODDS) {
            return None;
        }
        let alike = edit::literals(program).filter(|(_, literal)| {
            shape_of(literal).is_some_and(|own| own != Shape::Class && (anything || Some(own) == shape))
        });
        self.chance.among(alike).map(|(_, literal)| literal.clone())
    }

    /// Sometimes picks a constant that the project passes to this parameter, more often if there are many.
    pub fn passed(&mut self, op: OpId, arg_index: usize, odds: f32) -> Option<Literal> {
        let passed = self.catalog.op(op).passed.get(arg_index).filter(|passed| !passed.is_empty())?;
        if self.chance.odds(odds_for_few(odds, passed.len())) { self.chance.pick(passed).cloned() } else { None }
    }

    /// The length of a text, an array or a sample file, or of the bytes that a block has put into an object.
    fn size_of(&self, program: &Program, arg: &Arg) -> Option<i64> {
        let var = match arg {
            Arg::Literal(literal) => return values::length(literal).map(|length| length as i64),
            Arg::Var(var) => *var,
        };
        let statement = &program.statements[var];
        if statement.op.takes_any_number() {
            return Some(statement.args.len() as i64);
        }
        let filling = statement.args.iter().find_map(|arg| match (&statement.op.kind, arg) {
            (OpKind::Block(_), Arg::Literal(Literal::Bytes(bytes))) => Some(bytes.len()),
            _ => None,
        });
        let file = self.catalog.content(program, var).map(|content| content.len());
        file.or(filling).map(|size| size as i64)
    }

    /// Appends the statements that make a new value. On failure it returns `None`, and may leave some of them behind.
    pub fn make(&mut self, program: &mut Program, need: Need) -> Option<Arg> {
        if let Some(shape) = self.catalog.shape(need.ty) {
            if let Some(input) = self.sample_file(program, need).or_else(|| self.input_from_writer(program, need)) {
                return Some(Arg::Var(input));
            }
            return self.literal(need, shape).map(Arg::Literal);
        }
        if let Some(op) = self.catalog.single_of(need.ty).filter(|op| !self.makes_by_hand(*op)) {
            return self.single(program, op).map(Arg::Var);
        }
        if need.depth > DEEPEST_ARGUMENT || program.len() >= self.catalog.longest_program() {
            return None;
        }
        if let Some(narrower) = self.cast_hint(need) {
            return self.make(program, Need { ty: narrower, taker: None, depth: need.depth + 1 });
        }
        let producers = self.catalog.producers(need.ty);
        let plainest = self.plainest(need, &producers);
        let (catalog, is_indirect) = (&self.catalog, self.is_indirect);
        let is_deep = need.depth > DEEP_ARGUMENT;
        let trust = |source: Source| match source {
            Source::Narrower(ty) if is_deep && catalog.shape(ty).is_none() => DEEP_SUBTYPE_FACTOR,
            Source::Narrower(_) => 1.0,
            Source::Op(op) | Source::Downcast(op, _) => {
                let entry = catalog.op(op);
                let needs_objects = entry.params.iter().any(|param| catalog.shape(*param).is_none());
                let is_risky = is_deep && needs_objects && entry.stats.recipes.is_empty();
                let brings_target = is_indirect && catalog.is_near_target(entry);
                entry.stats.reliability()
                    * catalog.realism_as_maker(op)
                    * if is_risky { DEEP_UNTRIED_FACTOR } else { 1.0 }
                    * if brings_target { NEAR_CALLER_FACTOR } else { 1.0 }
            }
        };
        let by_weight = || Some(self.chance.weighted(&producers, |it| it.weight * trust(it.source))?.source);
        let var = match plainest.or_else(by_weight)? {
            Source::Narrower(ty) => return self.make(program, Need { ty, depth: need.depth + 1, ..need }),
            Source::Op(op) => self.produce(program, op, need.depth)?,
            Source::Downcast(op, cast) => {
                let wide = self.produce(program, op, need.depth)?;
                program.push(&self.catalog.op(cast).op, vec![Arg::Var(wide)])
            }
        };
        Some(Arg::Var(var))
    }

    /// Sometimes makes the input for a stream or reader by running the matching writer, such as `FooWriter`.
    fn input_from_writer(&mut self, program: &mut Program, need: Need) -> Option<usize> {
        let feeds_a_stream =
            |op: OpId| self.catalog.op(op).op.member().is_some_and(|member| member.owner.package() == "java/io");
        if self.catalog.writers.is_empty()
            || program.len() > LONGEST_PROGRAM / 2
            || !feeds_a_stream(need.taker?.0)
            || !self.chance.odds(INPUT_FROM_WRITER_ODDS)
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
        program.statements[var].args[writer.arg_index] = Arg::Var(sink);
        if self.walk(program, var, 3).is_none() {
            for _ in 0..self.chance.of(WRITER_CALL_COUNTS) {
                self.act_on(program, var, 3);
            }
        }
        let closer = self.chance.of(["close", "flush"]);
        if let Some(&op) = self.catalog.calls_named(self.catalog.type_of(program, var), closer).first() {
            self.call(program, op, Some(var), DEEPEST_ARGUMENT);
        }
        Some(program.push(&self.catalog.op(writer.content).op, vec![Arg::Var(sink)]))
    }

    /// Sometimes picks a type that the called method casts its arguments to, or tests them for.
    fn cast_hint(&mut self, need: Need) -> Option<TypeId> {
        let casts = self.catalog.op(need.taker?.0).casts.clone();
        let hint = *self.chance.pick(&casts)?;
        (hint != need.ty && self.chance.odds(CAST_HINT_ODDS) && self.catalog.fits(hint, need.ty)).then_some(hint)
    }

    fn produce(&mut self, program: &mut Program, op: OpId, depth: u32) -> Option<usize> {
        let entry = self.catalog.op(op);
        if entry.op.is_single() {
            return self.single(program, op);
        }
        let reuse = if depth > 1 { NESTED_REUSE_RECIPE_ODDS } else { REUSE_RECIPE_ODDS };
        // An object that was made for another call lacks what this one reads.
        let is_arranged = self.arrangement.is_some() && (entry.params.is_empty() || entry.op.takes_any_number());
        if !is_arranged
            && let Some((recipe, var)) = self.chance.pick(&entry.stats.recipes)
            && program.len() + recipe.len() < self.catalog.longest_program()
            // The rows of another program may have the unique values of those that this one has.
            && !(crate::rows::has_rows(recipe) && crate::rows::has_rows(program))
            && self.chance.odds(reuse)
        {
            return Some(program.append(recipe) + var);
        }
        let fresh =
            matches!(entry.op.kind, OpKind::Construct(_) | OpKind::CallStatic(_) | OpKind::Call(_) | OpKind::Block(_));
        let empty_container = entry.params.is_empty()
            && entry.op.member().is_some_and(|member| member.owner.package().starts_with("java/util"));
        let Some(var) = self.call(program, op, None, depth + 1) else {
            self.catalog.stats(op).failures += 1.0;
            return None;
        };
        let var = self.call_setters(program, var, depth + 1);
        let mut odds = if empty_container { FILL_COLLECTION_ODDS } else { CALL_NEW_OBJECT_ODDS / (1.0 + depth as f32) };
        while fresh && (empty_container || self.arrangement.is_none()) && self.chance.odds(odds) {
            self.act_on(program, var, depth + 2);
            odds *= FURTHER_CALL_FACTOR;
        }
        Some(var)
    }

    /// Appends a call on a variable, most likely one that changes it or leads to uncovered code.
    pub fn act_on(&mut self, program: &mut Program, var: usize, depth: u32) -> Option<usize> {
        let usual = self.usual_next(program, var);
        let coverage_weight = if depth == 0 { UNCOVERED_CODE_WEIGHT } else { 0.0 };
        let op = usual.or_else(|| self.action(self.catalog.type_of(program, var), coverage_weight))?;
        self.try_call(program, op, Some(var), depth)
    }

    /// Picks a method to call on the type. `coverage_weight` is how much it counts that a call leads to uncovered code.
    pub fn action(&mut self, receiver: TypeId, coverage_weight: f32) -> Option<OpId> {
        let calls = self.catalog.calls(receiver);
        let catalog = &self.catalog;
        let weight = |(op, weight): &(OpId, f32)| {
            let entry = catalog.op(*op);
            (weight * entry.stats.reliability().max(LEAST_RELIABILITY) + coverage_weight * entry.uncovered_reach)
                * entry.stats.efficiency()
                * catalog.realism(*op)
                * if entry.costs.as_setup >= ABSURD && coverage_weight < UNCOVERED_CODE_WEIGHT { 0.0 } else { 1.0 }
        };
        self.chance.weighted(&calls.actions, weight).map(|(op, _)| *op)
    }

    fn literal(&mut self, need: Need, shape: Shape) -> Option<Literal> {
        // Ask the target for a class loader, since that of the JDK's classes is null.
        let taker = need.taker.and_then(|(op, _)| self.catalog.op(op).op.member());
        if shape == Shape::Class && taker.is_some_and(|member| &*member.name == "getClassLoader") {
            return Some(Literal::Class(Type::Class(self.catalog.subject.target.clone(), Vec::new())));
        }
        if shape == Shape::Class {
            let classes = self.catalog.class_literals(need.ty);
            return self.chance.pick(&classes).cloned().map(Literal::Class);
        }
        if need.taker.is_some_and(|(op, _)| self.catalog.op(op).op.kind == OpKind::ArrayOfLength) {
            return Some(Literal::Int(self.chance.of(BLANK_ARRAY_LENGTHS)));
        }
        if let Some(suited) = need.taker.and_then(|param| self.suited_literal(param, shape)) {
            return Some(suited);
        }
        let name = need.taker.and_then(|(op, position)| self.name_of(op, position));
        Some(self.dictionary.invent(&mut self.chance, shape, name.as_deref()))
    }

    pub fn name_of(&self, op: OpId, position: usize) -> Option<Arc<str>> {
        self.catalog.op(op).names.get(position).cloned().flatten()
    }
}

/// Replaces the numbers with 1, 2, 3 and so on, because code that interpolates or searches needs sorted input.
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
