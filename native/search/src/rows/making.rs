//! Appends valid rows to a program, each with plausible values that no other row has.

use mockless_model::{Arg, Literal, Member, OpKind, Origin, Program, Type};

use crate::catalog::{OpId, Shape, Source};
use crate::compose::{Composer, Need};
use crate::edit;
use crate::suited::{Param, Slot};
use crate::tuning::*;

impl Composer<'_> {
    /// Stores some of the rows that a call of this method may work on.
    pub fn add_rows_for(&mut self, program: &mut Program, method: &Member) {
        let Some(database) = self.catalog.database() else { return };
        let near = self.catalog.tables_of(method);
        let mut tables: Vec<(usize, f32)> = Vec::new();
        for (rank, &table) in near.iter().enumerate() {
            let weight = 1.0 / (1.0 + rank as f32);
            tables.push((table, weight));
            tables.extend(database.relatives(table).map(|other| (other, weight * RELATIVE_ROW_FACTOR)));
        }
        let has_rows = !self.catalog.rows_in(program).is_empty();
        let mut odds = if has_rows { FURTHER_ROW_ODDS } else { FIRST_ROW_ODDS };
        if self.matches_rows {
            // The project's own rows are there already, and a call that adds a row needs none.
            let is_needed = |table: &&usize| database.tables[**table].samples.iter().all(|it| it.1.is_empty());
            if let Some(&table) = near.first().filter(is_needed).filter(|_| !super::linking::creates(method)) {
                self.saved_row(program, table);
            }
            tables.retain(|(table, _)| near.first() != Some(table));
            odds = FURTHER_ROW_ODDS;
        }
        while self.chance.odds(odds)
            && let Some(&(table, _)) = self.chance.weighted(&tables, |(_, weight)| *weight)
        {
            self.saved_row(program, table);
            odds *= FURTHER_ROW_FACTOR;
        }
    }

    /// Inserts rows for the last call somewhere before it.
    pub(crate) fn insert_rows(&mut self, program: &mut Program) -> Option<()> {
        let call = self.catalog.last_target_call(program);
        let method = program.statements[call].op.member()?.clone();
        let after_rows = self.catalog.rows_in(&edit::prefix(program, call)).last().map(|row| row.var + 1);
        let position = after_rows.filter(|_| self.chance.odds(0.5)).unwrap_or(call);
        let near = self.catalog.tables_of(&method);
        let table = *self.chance.pick(&near)?;
        let relative = self.chance.among(self.catalog.database()?.relatives(table)).filter(|_| self.chance.odds(0.5));
        edit::insert(program, position, |head| self.saved_row(head, relative.unwrap_or(table))).map(drop)
    }

    /// Stores a new row with all that it refers to. Returns the variable of its entity, or else of its key.
    pub fn saved_row(&mut self, program: &mut Program, table: usize) -> Option<usize> {
        let (start, was_for_call) = (program.len(), std::mem::take(&mut self.is_row_for_call));
        let row = self.store(program, table);
        self.is_row_for_call = was_for_call;
        if row.is_none() {
            program.statements.truncate(start);
        }
        row
    }

    fn store(&mut self, program: &mut Program, table: usize) -> Option<usize> {
        let database = self.catalog.database()?;
        self.single(program, self.catalog.database_op()?)?;
        let row = self.new_row(program, table)?;
        if database.tables[table].entity.is_none() {
            return Some(row);
        }
        let (mut outermost, mut chain) = (row, vec![table]);
        while let Some((holder, adder)) = database.holder_of(chain[chain.len() - 1]).filter(|it| !chain.contains(&it.0))
        {
            let (object, adder) = (self.new_row(program, holder)?, self.catalog.entity_method(adder)?);
            self.push(program, adder, vec![Arg::Var(object), Arg::Var(outermost)])?;
            outermost = object;
            chain.push(holder);
        }
        let saved = self.pass_to_database(program, "save", outermost)?;
        Some(if outermost == row { saved } else { row })
    }

    /// Appends a call such as `database.save(entity)`.
    pub(super) fn pass_to_database(&mut self, program: &mut Program, method: &str, entity: usize) -> Option<usize> {
        let database = self.single(program, self.catalog.database_op()?)?;
        let op = self.catalog.database_method(method, &program.type_of(entity).clone())?;
        self.push(program, op, vec![Arg::Var(database), Arg::Var(entity)])
    }

    pub(super) fn push(&self, program: &mut Program, op: OpId, args: Vec<Arg>) -> Option<usize> {
        (program.len() < self.catalog.longest_program()).then(|| program.push(&self.catalog.op(op).op, args))
    }

    /// Makes a valid entity that is not stored yet. A table without an entity gets its row at once.
    pub(super) fn new_row(&mut self, program: &mut Program, table: usize) -> Option<usize> {
        if self.rows_in_making.len() >= MOST_ROWS_IN_MAKING || self.rows_in_making.contains(&table) {
            return None;
        }
        self.rows_in_making.push(table);
        let row = self.make_row(program, table);
        if let Some(row) = row {
            self.add_elements(program, row, table);
        }
        self.rows_in_making.pop();
        row
    }

    fn make_row(&mut self, program: &mut Program, table: usize) -> Option<usize> {
        let catalog = &self.catalog;
        let weight = |op: &OpId| catalog.op(*op).stats.reliability().max(LEAST_RELIABILITY);
        if let Some(&maker) = self.chance.weighted(catalog.row_makers(table), weight) {
            return self.call_with_fresh_values(program, maker, 1);
        }
        let entity = self.catalog.database()?.tables[table].entity.as_ref()?;
        let ty = self.catalog.type_id(&Type::class(entity.as_str()));
        self.make(program, Need { ty, taker: None, depth: 2 })?.var()
    }

    /// Now and then puts an element into the collections of a new entity.
    fn add_elements(&mut self, program: &mut Program, row: usize, table: usize) {
        for adder in self.catalog.database().iter().flat_map(|database| &database.tables[table].adders) {
            let Some(op) = adder.method.as_ref().and_then(|method| self.catalog.entity_method(method)) else {
                continue;
            };
            if program.len() > LONGEST_PROGRAM / 2 || !self.chance.odds(ELEMENT_ROW_ODDS) {
                continue;
            }
            let start = program.len();
            let element = if adder.cascades {
                self.new_row(program, adder.table)
            } else {
                self.parent(program, adder.table, &[])
            };
            if element.and_then(|element| self.push(program, op, vec![Arg::Var(row), Arg::Var(element)])).is_none() {
                program.statements.truncate(start);
            }
        }
    }

    fn call_with_fresh_values(&mut self, program: &mut Program, op: OpId, depth: u32) -> Option<usize> {
        let entry = self.catalog.op(op);
        let (operation, params) = (entry.op.clone(), entry.params.clone());
        let count = if operation.takes_any_number() { self.chance.of([1, 1, 2]) } else { params.len() };
        let mut args = Vec::new();
        for position in (0..count).map(|position| position.min(params.len() - 1)) {
            let need = Need { ty: params[position], taker: Some((op, position)), depth };
            let is_optional = self.catalog.property((op, position)).is_some_and(|it| !it.is_required);
            let may_be_null = is_optional && self.catalog.ty(need.ty).is_reference();
            let value = self.fresh_value(program, need, &args).or(may_be_null.then_some(Arg::Literal(Literal::Null)))?;
            args.push(value);
        }
        self.push(program, op, args)
    }

    /// A plausible value for a column, which neither the program nor `siblings` has yet.
    pub(super) fn fresh_value(&mut self, program: &mut Program, need: Need, siblings: &[Arg]) -> Option<Arg> {
        let (taker, ty) = (need.taker?, self.catalog.ty(need.ty).clone());
        if let Some(single) = self.catalog.single_of(need.ty) {
            return self.single(program, single).map(Arg::Var);
        }
        if let Some(table) = self.catalog.property(taker).and_then(|it| it.parent) {
            let sample = self.sample_key(table, need.ty);
            return sample
                .or_else(|| self.parent(program, table, siblings).and_then(|row| self.key_of(program, row, need.ty)));
        }
        if let Some(table) = self.catalog.table_of_type(&ty) {
            if self.is_element_of_holder(table, taker) {
                return self.new_row(program, table).map(Arg::Var);
            }
            let parent = self.parent(program, table, siblings)?;
            // An entity that the code under test stores may cascade to its parent, which must then be in that session.
            let loads = self.is_row_for_call && self.chance.odds(LOADED_ROW_ODDS);
            return if loads { self.pass_to_database(program, "load", parent) } else { Some(parent) }.map(Arg::Var);
        }
        if let Some(shape) = self.catalog.shape(need.ty).filter(|shape| *shape != Shape::Class) {
            return Some(Arg::Literal(self.fresh_literal(program, Slot { own: taker, last: taker }, shape, siblings)));
        }
        let start = program.len();
        if let Some(op) = self.plainest_maker(need)
            && let Some(var) = self.wrapped_value(program, op, need, siblings)
        {
            return Some(Arg::Var(var));
        }
        program.statements.truncate(start);
        self.make(program, Need { depth: need.depth + 1, ..need })
    }

    /// Whether an entity is wanted for a list, and will be stored by the entity that gets that list.
    pub(super) fn is_element_of_holder(&self, table: usize, taker: Param) -> bool {
        let op = &self.catalog.op(taker.0).op;
        let is_for_list = op.takes_any_number() || op.member().is_some_and(|it| it.owner.package() == "java/util");
        is_for_list && self.catalog.database().is_some_and(|database| database.is_owned(table))
    }

    /// The constructor or factory for a date, a list or a value object. `None` leaves the choice to the search.
    fn plainest_maker(&mut self, need: Need) -> Option<OpId> {
        let producers = self.catalog.producers(need.ty);
        let catalog = &self.catalog;
        let is_plain = |op: &OpId| {
            let entry = catalog.op(*op);
            let makes =
                matches!(entry.op.kind, OpKind::Construct(_) | OpKind::CallStatic(_) | OpKind::ListOf | OpKind::SetOf);
            makes
                && !entry.params.is_empty()
                && !entry.params.contains(&need.ty)
                && entry.costs.of_making() <= OWN_USE_COST
        };
        let mut ops = producers.iter().filter_map(|it| if let Source::Op(op) = it.source { Some(op) } else { None });
        let class = catalog.ty(need.ty).class_name().and_then(|name| catalog.index.class(name))?;
        let op = ops.find(is_plain).filter(|_| need.depth < DEEPEST_ARGUMENT / 2 && !class.flags.is_enum())?;
        (class.origin == Origin::Jdk || self.chance.odds(self.catalog.op(op).stats.reliability())).then_some(op)
    }

    fn wrapped_value(&mut self, program: &mut Program, op: OpId, need: Need, siblings: &[Arg]) -> Option<usize> {
        let entry = self.catalog.op(op);
        let is_from_text =
            entry.params.len() == 1 && entry.examples.first().is_some_and(|examples| !examples.is_empty());
        if !is_from_text || !self.catalog.is_of_jdk(&entry.op.returns) {
            return self.call_with_fresh_values(program, op, need.depth + 1);
        }
        let text = self.fresh_literal(program, Slot { own: (op, 0), last: need.taker? }, Shape::String, siblings);
        self.push(program, op, vec![Arg::Literal(text)])
    }

    pub(super) fn fresh_literal(&mut self, program: &Program, slot: Slot, shape: Shape, siblings: &[Arg]) -> Literal {
        let suited = self.suited(slot, shape);
        let is_unused = |value: &&Literal| {
            edit::literals(program).all(|(_, used)| used != *value)
                && !siblings.contains(&Arg::Literal((*value).clone()))
        };
        let passed = self.catalog.op(slot.own.0).passed.get(slot.own.1).map_or(&[][..], Vec::as_slice);
        // What the project passes to a value object is sure to be valid, which a plausible word is not.
        let mut unused: Vec<&Literal> =
            passed.iter().filter(|it| shape == Shape::String && is_real(it)).filter(is_unused).collect();
        if unused.is_empty() || self.catalog.is_of_jdk(&self.catalog.op(slot.own.0).op.returns) {
            unused =
                suited.values.iter().filter(|it| shape != Shape::String || is_real(it)).filter(is_unused).collect();
        }
        let works = !self.catalog.op(slot.own.0).stats.often_fails();
        let usual = unused.first().filter(|_| works && self.chance.odds(USUAL_ROW_VALUE_ODDS));
        if let Some(value) = usual.or_else(|| self.chance.pick(&unused)) {
            return (*value).clone();
        }
        let Some(value) = self.chance.pick(&suited.values) else {
            return self.dictionary.invent(&mut self.chance, shape, None);
        };
        // All the usual values are taken, so `12 Main Street` becomes `14 Main Street`.
        let mut numbered = (1..=9).filter_map(|digit| with_last_digit(value, digit));
        numbered.find(|other| is_unused(&other)).filter(|_| slot.own == slot.last).unwrap_or_else(|| value.clone())
    }

    /// A stored row that another can refer to: mostly one that the program has, but none of `siblings`.
    pub(super) fn parent(&mut self, program: &mut Program, table: usize, siblings: &[Arg]) -> Option<usize> {
        let is_taken = |var: usize| {
            let loads_it = |sibling: usize| program.statements[sibling].args.get(1) == Some(&Arg::Var(var));
            siblings.iter().filter_map(Arg::var).any(|sibling| sibling == var || loads_it(sibling))
        };
        let mut rows = self.catalog.rows_in(program);
        rows.retain(|row| row.table == table && !is_taken(row.var));
        match self.chance.pick(&rows) {
            Some(row) if self.matches_rows || self.chance.odds(REUSE_ROW_ODDS) => Some(row.var),
            _ => self.saved_row(program, table),
        }
    }
}

/// Whether a text is other than one that stands for nothing, such as `XXXXX` or `Unknown location`.
fn is_real(literal: &Literal) -> bool {
    let Literal::String(text) = literal else { return false };
    let text = text.to_string().to_lowercase();
    !text.contains("unknown") && text != "none" && text.chars().any(|it| !text.starts_with(it))
}

fn with_last_digit(text: &Literal, digit: u32) -> Option<Literal> {
    let Literal::String(text) = text else { return None };
    let mut text = text.to_string();
    let at = text.rfind(|it: char| it.is_ascii_digit())?;
    text.replace_range(at..=at, &digit.to_string());
    Some(Literal::string(&text))
}
