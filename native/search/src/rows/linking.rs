//! Ties the arguments of a call to the rows in the database: an entity, its id, or a value that a row holds.

use mockless_model::{Arg, Literal, Member, Origin, Program, Type};

use super::{is_database_call, letters};
use crate::catalog::{OpId, TypeId, starts_with_word};
use crate::compose::{Composer, Need};
use crate::edit;
use crate::suited::Param;
use crate::tuning::*;
use crate::values::words_of;

const CREATORS: [&str; 8] = ["save", "add", "create", "insert", "store", "register", "persist", "book"];
const UPDATERS: [&str; 6] = ["save", "update", "store", "edit", "modify", "merge"];

/// Whether the method is named like one that adds a row.
pub(super) fn creates(method: &Member) -> bool {
    starts_with_word(&method.name, &CREATORS)
}

impl Composer<'_> {
    /// Mostly gives an argument that has to do with the rows, if the parameter may have.
    pub(crate) fn row_argument(&mut self, program: &mut Program, need: Need, siblings: &[Arg]) -> Option<Arg> {
        self.catalog.database()?;
        let start = program.len();
        let arg = self.linked_argument(program, need, siblings);
        if arg.is_none() {
            program.statements.truncate(start);
        }
        arg
    }

    fn linked_argument(&mut self, program: &mut Program, need: Need, siblings: &[Arg]) -> Option<Arg> {
        let taker = need.taker?;
        if !self.matches_rows && self.rows_in_making.is_empty() && self.chance.odds(UNLINKED_ARGUMENT_ODDS) {
            return None;
        }
        if self.catalog.table_made_by(taker.0).is_some() {
            return self.fresh_value(program, need, siblings);
        }
        if let Some(table) = self.catalog.table_of_type(self.catalog.ty(need.ty)) {
            return self.entity_argument(program, need, table, siblings).map(Arg::Var);
        }
        let method = self.catalog.op(taker.0).op.member()?.clone();
        if !self.rows_in_making.is_empty() || self.catalog.origin(&method.owner) > Origin::Test {
            return None;
        }
        let name = self.name_for_rows(taker, &method);
        if let Some(table) = self.table_named_by(&name, &method)
            && let Some(id) = self.id_argument(program, table, need.ty, siblings)
        {
            return Some(id);
        }
        // What follows the id of a row is mostly a new value for it.
        let follows_id = siblings
            .iter()
            .filter_map(Arg::var)
            .any(|var| self.catalog.gives_generated_id(&program.statements[var].op));
        let is_question = starts_with_word(&method.name, &super::operations::QUESTIONS);
        let is_linked = need.depth == 0 && !creates(&method) && (is_question || !follows_id);
        let odds = if is_linked { LINKED_VALUE_ODDS } else { STRAY_LINKED_VALUE_ODDS };
        let links = if self.matches_rows { is_linked } else { self.chance.odds(odds) };
        let value = if links { self.value_of_row(program, &name, &method, need.ty, siblings) } else { None };
        if value.is_none() && self.matches_rows && self.catalog.is_of_jdk(self.catalog.ty(need.ty)) {
            return self.fresh_value(program, need, siblings);
        }
        value
    }

    fn entity_argument(&mut self, program: &mut Program, need: Need, table: usize, siblings: &[Arg]) -> Option<usize> {
        let op = self.catalog.op(need.taker?.0).op.clone();
        if self.is_element_of_holder(table, need.taker?) {
            return self.new_row(program, table);
        }
        if !self.rows_in_making.is_empty() {
            return self.parent(program, table, siblings);
        }
        let is_named = |words: &[&str]| op.member().is_some_and(|method| starts_with_word(&method.name, words));
        let new_odds = match () {
            () if is_database_call(&op) => f32::from(u8::from(is_named(&["save"]))),
            () if is_named(&CREATORS) => NEW_ENTITY_FOR_CREATOR_ODDS,
            () if self.matches_rows => 0.0,
            () => NEW_ENTITY_ODDS,
        };
        if self.chance.odds(new_odds) {
            self.is_row_for_call = !is_database_call(&op);
            let row = self.new_row(program, table);
            self.is_row_for_call = false;
            return row;
        }
        let mut row = self.parent(program, table, siblings)?;
        if !is_database_call(&op) && self.chance.odds(LOADED_ROW_ODDS) {
            row = self.pass_to_database(program, "load", row)?;
        }
        if need.depth == 0 && is_named(&UPDATERS) && !is_database_call(&op) {
            self.change_property(program, row, table);
        }
        Some(row)
    }

    /// Gives one text of a stored entity a new value, so that storing it again has an effect.
    fn change_property(&mut self, program: &mut Program, row: usize, table: usize) -> Option<usize> {
        let maker = *self.catalog.row_makers(table).first()?;
        let (params, receiver) = (self.catalog.op(maker).params.clone(), self.catalog.type_of(program, row));
        let id = self.catalog.database()?.tables[table].id.as_ref().map(|getter| letters(&getter.name));
        let mut setters = Vec::new();
        for position in (0..params.len()).filter(|&at| self.catalog.shape(params[at]).is_some()).collect::<Vec<_>>() {
            let Some(name) = self.name_of(maker, position).filter(|name| id != Some(format!("get{}", letters(name))))
            else {
                continue;
            };
            let capitalised: String =
                name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect();
            let named = self.catalog.calls_named(receiver, &format!("set{capitalised}"));
            let setter = named.into_iter().find(|op| self.catalog.op(*op).params[1..] == [params[position]]);
            setters.extend(setter.map(|setter| (setter, position)));
        }
        let &(setter, position) = self.chance.pick(&setters)?;
        let value =
            self.fresh_value(program, Need { ty: params[position], taker: Some((maker, position)), depth: 1 }, &[])?;
        self.push(program, setter, vec![Arg::Var(row), value])
    }

    /// The words of a parameter's name. That of an interface may be known only from `@Param` or from the method's name.
    fn name_for_rows(&self, taker: Param, method: &Member) -> Vec<String> {
        let declared = self.catalog.index.resolve_method(method).map(|it| it.info.params).unwrap_or_default();
        let position = taker.1.saturating_sub(usize::from(self.catalog.op(taker.0).op.has_receiver()));
        let annotated =
            declared.get(position).and_then(|it| it.annotations.iter().find(|it| it.local() == "Param")?.text("value"));
        let of_method = || Some(method.name.split_once("By")?.1.split("And").nth(position)?.to_owned());
        let of_setter = method.name.strip_prefix("set").filter(|_| declared.len() == 1).map(str::to_owned);
        words_of(&annotated.or(of_setter).or_else(|| self.param_name(taker)).or_else(of_method).unwrap_or_default())
    }

    /// The table whose id a parameter of this name takes, as `Owner` for `ownerId`.
    fn table_named_by(&mut self, name: &[String], method: &Member) -> Option<usize> {
        let (last, stem) = name.split_last()?;
        let (tables, stem) = (&self.catalog.database()?.tables, stem.concat());
        if last != "id" {
            return None;
        }
        if stem.is_empty() {
            return self.catalog.tables_of(method).first().copied();
        }
        let nouns: Vec<String> = tables.iter().map(super::Table::noun).collect();
        let is_alike = |noun: &String| noun.ends_with(&stem) || stem.ends_with(noun);
        nouns.iter().position(|noun| *noun == stem).or_else(|| nouns.iter().position(is_alike))
    }

    /// The id of a row of this table, which is stored first if there is none. `None` if the id has another type.
    pub(crate) fn id_argument(
        &mut self,
        program: &mut Program,
        table: usize,
        ty: TypeId,
        siblings: &[Arg],
    ) -> Option<Arg> {
        if let Some(sample) = self.sample_key(table, ty) {
            return Some(sample);
        }
        let start = program.len();
        let row_of = |id: usize| program.statements[id].receiver().unwrap_or(id);
        let taken: Vec<Arg> = siblings.iter().filter_map(Arg::var).map(|id| Arg::Var(row_of(id))).collect();
        let id = self.parent(program, table, &taken).and_then(|row| self.key_of(program, row, ty));
        if id.is_none() {
            program.statements.truncate(start);
        }
        id
    }

    /// The id of a stored entity, or the key that a variable holds already, if it has this type.
    pub(crate) fn key_of(&mut self, program: &mut Program, row: usize, ty: TypeId) -> Option<Arg> {
        let wanted = self.catalog.ty(ty).boxed();
        let Some(table) = self.catalog.table_of_type(program.type_of(row)) else {
            return (program.type_of(row).boxed() == wanted).then_some(Arg::Var(row));
        };
        let getter = self.catalog.entity_method(self.catalog.database()?.tables[table].id.as_ref()?)?;
        if self.catalog.op(getter).op.returns.boxed() != wanted {
            return None;
        }
        let is_it = |&var: &usize| {
            OpId::of(&program.statements[var].op) == getter && program.statements[var].receiver() == Some(row)
        };
        (row..program.len()).find(is_it).or_else(|| self.push(program, getter, vec![Arg::Var(row)])).map(Arg::Var)
    }

    /// Mostly picks the key of a row that the project's scripts have inserted, if there is one.
    pub(super) fn sample_key(&mut self, table: usize, ty: TypeId) -> Option<Arg> {
        let (_, keys) = self.catalog.database()?.tables[table].samples.first()?;
        let key = self.chance.sometimes_pick(keys, SAMPLE_VALUE_ODDS)?;
        is_of_type(key, self.catalog.ty(ty)).then(|| Arg::Literal(key.clone()))
    }

    /// A value that a stored row holds, most likely in a column that is named like the parameter.
    fn value_of_row(
        &mut self,
        program: &Program,
        name: &[String],
        method: &Member,
        ty: TypeId,
        siblings: &[Arg],
    ) -> Option<Arg> {
        let wanted = self.catalog.ty(ty).boxed();
        let in_method = words_of(method.name.split_once("By").map_or("", |it| it.1));
        let likeness = |own: &[String]| match () {
            () if own.concat() == name.concat() => SAME_NAME_WEIGHT,
            () if own.iter().any(|word| name.contains(word)) => SHARED_WORD_WEIGHT,
            () if own.iter().any(|word| in_method.contains(word)) => SHARED_WORD_WEIGHT / 2.0,
            () => 1.0,
        };
        let mut values: Vec<(Arg, f32)> = Vec::new();
        let stored = edit::with_inputs(program, edit::mask(self.catalog.rows_in(program).iter().map(|row| row.made)));
        for (_, statement) in
            program.statements.iter().enumerate().filter(|(at, it)| edit::has(stored, *at) && !it.op.is_single())
        {
            let is_wrapper = statement.op.member().is_some_and(|it| self.catalog.origin(&it.owner) == Origin::Jdk);
            for (position, arg) in statement.args.iter().enumerate().filter(|_| !is_wrapper) {
                if statement.op.param(position).boxed() == wanted && *arg != Arg::Literal(Literal::Null) {
                    let mut own = words_of(&self.name_of(OpId::of(&statement.op), position).unwrap_or_default());
                    // The text of a `TrackingId` is a tracking id, whatever its parameter is called.
                    if let ([_], Some(member)) = (&statement.args[..], statement.op.member()) {
                        own = words_of(member.owner.local());
                    }
                    values.push((arg.clone(), likeness(&own) * if siblings.contains(arg) { 0.5 } else { 1.0 }));
                }
            }
        }
        let database = self.catalog.database()?;
        for &table in self.catalog.tables_of(method).iter() {
            for (column, samples) in &database.tables[table].samples {
                let weight = likeness(&words_of(&column.to_lowercase())) / samples.len() as f32;
                values.extend(
                    samples.iter().filter(|it| is_of_type(it, &wanted)).map(|it| (Arg::Literal(it.clone()), weight)),
                );
            }
        }
        self.chance.weighted(&values, |(_, weight)| *weight).map(|(arg, _)| arg.clone())
    }
}

fn is_of_type(literal: &Literal, ty: &Type) -> bool {
    literal.ty().is_some_and(|own| own.boxed() == ty.boxed())
}
