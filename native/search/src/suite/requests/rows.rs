//! Stores the rows that a request needs in fakes, and in the repositories that keep their rows in memory.

use std::collections::VecDeque;

use mockless_model::{Arg, ClassInfo, ClassName, Literal, Member, OpKind, Origin, Primitive, Program, Type};

use super::links;
use crate::catalog::{OpId, Shape, Source, TypeId};
use crate::compose::{Composer, Need};
use crate::endpoints::{Endpoint, InputKind};
use crate::suited::Slot;
use crate::tuning::*;
use crate::values;

const SAVES: [&str; 6] = ["save", "store", "insert", "persist", "add", "create"];
const STORES: [&str; 5] = ["Repository", "Repo", "Dao", "DAO", "Store"];

/// A way to store objects of one class.
#[derive(Clone)]
struct Store {
    class: ClassName,
    holder: TypeId,
    save: OpId,
}

pub struct RowMaker<'c, 'a> {
    composer: &'c mut Composer<'a>,
    stores: Vec<Store>,
    /// The classes of the rows that are wanted, for an aggregate to take in those that are its parts.
    wanted: Vec<ClassName>,
    /// Shifts the choice of each value, so that a second attempt differs from one that failed.
    attempt: usize,
    pub program: Program,
    pub rows: Vec<(ClassName, usize)>,
}

/// The classes of which a request to the endpoint may need rows: those that it names, and those that it reads or writes.
pub fn needed(composer: &mut Composer, beans: &Program, endpoint: &Endpoint) -> Vec<ClassName> {
    let stores = stores(composer, beans);
    let is_named = |class: &ClassName| {
        endpoint.inputs.iter().filter(|input| links::is_key(endpoint, input)).any(|input| {
            let stem = input.property.strip_suffix("Id").or(input.property.strip_suffix("Ids")).unwrap_or(&input.owner);
            input.kind == InputKind::Reference(class.clone()) || links::likeness(stem, class) == 2
        })
    };
    let (callees, mut classes) = (callees(composer, &endpoint.handler), composer.tables_for(endpoint, is_named));
    for store in &stores {
        let holder = composer.catalog.ty(store.holder).class_name().cloned();
        let index = composer.catalog.index;
        let is_called = callees.iter().any(|it| holder.as_ref().is_some_and(|holder| index.is_subclass(holder, it)));
        if is_named(&store.class) || is_called {
            classes.push(store.class.clone());
            let parts = parts_of(composer, &store.class).into_iter().map(|(class, _)| class);
            classes.extend(parts.filter(|part| {
                stores.iter().all(|it| it.class != *part) && (is_named(part) || is_taken(endpoint, part))
            }));
        }
    }
    classes.sort_by_key(|class| !is_named(class));
    classes.truncate(MOST_CLASSES_OF_ROWS);
    classes
}

/// Whether the request sends an object of this class.
fn is_taken(endpoint: &Endpoint, class: &ClassName) -> bool {
    endpoint.inputs.iter().any(|input| input.parent.is_some() && links::likeness(&input.owner, class) == 2)
}

/// The project's classes whose methods the handler calls, directly or through its services.
fn callees(composer: &Composer, handler: &Member) -> Vec<ClassName> {
    let index = composer.catalog.index;
    let (mut seen, mut waiting) = (vec![handler.clone()], VecDeque::from([handler.clone()]));
    while let Some(method) = waiting.pop_front().filter(|_| seen.len() < MOST_CALL_GRAPH_METHODS) {
        let owners = [method.owner.clone()].into_iter().chain(index.subtypes(&method.owner));
        for call in owners.flat_map(|owner| index.calls(&Member { owner, ..method.clone() })) {
            if composer.catalog.origin(&call.owner) == Origin::Project && !seen.contains(&call) {
                seen.push(call.clone());
                waiting.push_back(call);
            }
        }
    }
    seen.into_iter().map(|method| method.owner).collect()
}

fn stores(composer: &mut Composer, beans: &Program) -> Vec<Store> {
    let catalog = &mut composer.catalog;
    let mut holders: Vec<TypeId> = (0..beans.len()).map(|var| catalog.type_of(beans, var)).collect();
    holders.extend(catalog.singles.iter().map(|op| catalog.op(*op).returns));
    let mut found: Vec<Store> = Vec::new();
    for holder in holders {
        let name = catalog.ty(holder).class_name().map_or("", |class| class.local());
        if !STORES.iter().any(|word| name.contains(word)) && !name.starts_with("InMemory") {
            continue;
        }
        for save in SAVES.iter().flat_map(|name| catalog.calls_named(holder, name)).collect::<Vec<_>>() {
            if let [_, Type::Class(class, _)] = &catalog.op(save).op.params[..]
                && catalog.origin(class) == Origin::Project
                && catalog.table_of_type(&catalog.op(save).op.params[1]).is_none()
                && found.iter().all(|known| known.class != *class)
            {
                found.push(Store { class: class.clone(), holder, save });
            }
        }
    }
    found
}

/// The classes that an aggregate holds, each with the method that adds one, such as `Owner.addPet`.
fn parts_of(composer: &mut Composer, class: &ClassName) -> Vec<(ClassName, OpId)> {
    let catalog = &mut composer.catalog;
    let ty = catalog.type_id(&Type::Class(class.clone(), Vec::new()));
    let calls = catalog.calls(ty);
    let part = |(op, _): &(OpId, f32)| match (&catalog.op(*op).op.params[..], catalog.op(*op).op.member()?) {
        ([_, Type::Class(part, _)], adder)
            if adder.name.starts_with("add") && catalog.origin(part) == Origin::Project =>
        {
            Some((part.clone(), *op))
        }
        _ => None,
    };
    calls.actions.iter().filter_map(part).collect()
}

impl<'c, 'a> RowMaker<'c, 'a> {
    pub fn new(composer: &'c mut Composer<'a>, program: Program, attempt: usize) -> Self {
        let stores = stores(composer, &program);
        RowMaker { composer, stores, wanted: Vec::new(), attempt, program, rows: Vec::new() }
    }

    /// Adds rows until there are as many of each class as it is listed. One that cannot be made is left out.
    pub fn add_all(&mut self, classes: &[ClassName]) {
        self.wanted = classes.to_vec();
        self.rows = self.composer.add_table_rows(&mut self.program, classes);
        for (at, class) in classes.iter().enumerate() {
            let nth = classes[..at].iter().filter(|it| *it == class).count();
            let (length, count) = (self.program.len(), self.rows.len());
            if self.row(class, nth, 0).is_none() {
                self.program.statements.truncate(length);
                self.rows.truncate(count);
            }
        }
    }

    /// The variable of a row, which is made and saved if it is not there yet.
    fn row(&mut self, class: &ClassName, nth: usize, depth: u32) -> Option<usize> {
        if let Some((_, var)) = self.rows.iter().filter(|(other, _)| other == class).nth(nth) {
            return Some(*var);
        }
        let store = self.stores.iter().find(|store| store.class == *class)?.clone();
        let row = self.object(class, nth, depth)?;
        let is_fake = self.composer.catalog.origin_of_type(self.composer.catalog.ty(store.holder)) == Origin::Test;
        for (part, adder) in parts_of(self.composer, class).into_iter().filter(|_| nth == 0) {
            let is_own = self.stores.iter().all(|it| it.class != part);
            for position in 0..self.wanted.iter().filter(|it| is_own && **it == part).count() {
                let var = self.object(&part, position, depth + 1)?;
                self.push(adder, vec![Arg::Var(row), Arg::Var(var)]);
                // A fake does not cascade, so the part gets its id by hand.
                let ty = self.composer.catalog.type_of(&self.program, var);
                if let Some(&setter) = self.composer.catalog.calls_named(ty, "setId").first().filter(|_| is_fake) {
                    let id = self.value(setter, 1, position, 0, depth + 1)?;
                    self.push(setter, vec![Arg::Var(var), id]);
                }
                self.rows.push((part.clone(), var));
            }
        }
        let catalog = &mut self.composer.catalog;
        let holder = match (0..self.program.len()).find(|&var| catalog.type_of(&self.program, var) == store.holder) {
            Some(var) => Arg::Var(var),
            None => self.composer.make(&mut self.program, Need { ty: store.holder, taker: None, depth: 0 })?,
        };
        self.push(store.save, vec![holder, Arg::Var(row)]);
        self.rows.push((class.clone(), row));
        Some(row)
    }

    /// A new object with natural values in all that its constructor or its setters take.
    fn object(&mut self, class: &ClassName, nth: usize, depth: u32) -> Option<usize> {
        let catalog = &mut self.composer.catalog;
        let ty = catalog.type_id(&Type::Class(class.clone(), Vec::new()));
        let info = catalog.index.class(class).filter(|_| depth < DEEPEST_ROW)?;
        let (calls, producers) = (catalog.calls(ty), catalog.producers(ty));
        let is_setter = |op: &OpId| {
            let entry = catalog.op(*op);
            let name = entry.op.member().map_or("", |member| &member.name);
            name.starts_with("set") && name != "setId" && entry.params.len() == 2 && entry.costs.access <= PLAIN_USE
        };
        let setters: Vec<OpId> = calls.actions.iter().map(|(op, _)| *op).filter(is_setter).collect();
        let makers = producers.iter().filter_map(|it| if let Source::Op(op) = it.source { Some(op) } else { None });
        let is_constructor =
            |op: &OpId| matches!(&catalog.op(*op).op.kind, OpKind::Construct(it) if it.owner == *class);
        let merit = |op: &OpId| {
            let (entry, count) = (catalog.op(*op), catalog.op(*op).params.len());
            (entry.costs.access > PLAIN_USE, (count == 0) == setters.is_empty(), count)
        };
        let Some(constructor) = makers.filter(is_constructor).min_by_key(merit) else {
            return self.composer.make(&mut self.program, Need { ty, taker: None, depth })?.var();
        };
        let params = catalog.op(constructor).params.clone();
        let mut args = Vec::new();
        for (position, param) in params.iter().enumerate() {
            let twins = params[..position].iter().filter(|it| *it == param).count();
            let need = Need { ty: *param, taker: Some((constructor, position)), depth: depth + 1 };
            let natural = self.value(constructor, position, nth, twins, depth + 1);
            args.push(natural.or_else(|| self.composer.make(&mut self.program, need))?);
        }
        let mut set = Vec::new();
        for setter in setters.into_iter().filter(|_| params.is_empty()) {
            let name = self.composer.catalog.op(setter).op.member().map_or(String::new(), |it| it.name[3..].to_owned());
            if set.len() < MOST_PROPERTIES_OF_ROW || is_demanded(&info, &name) {
                set.extend(self.value(setter, 1, nth, 0, depth + 1).map(|value| (setter, value)));
            }
        }
        let var = self.push(constructor, args);
        set.into_iter().for_each(|(setter, value)| _ = self.push(setter, vec![Arg::Var(var), value]));
        Some(var)
    }

    /// A natural value for a parameter. `twins` counts the earlier parameters of its type, from which it is to differ.
    fn value(&mut self, op: OpId, position: usize, nth: usize, twins: usize, depth: u32) -> Option<Arg> {
        let catalog = &mut self.composer.catalog;
        let (id, turn) = (catalog.op(op).params[position], nth + self.attempt);
        if let Some(shape) = catalog.shape(id) {
            if shape == Shape::Number(Primitive::Boolean) {
                return matches!(catalog.op(op).op.kind, OpKind::Construct(_))
                    .then_some(Arg::Literal(Literal::Boolean(true)));
            }
            let suited = self.composer.suited(Slot { own: (op, position), last: (op, position) }, shape);
            let is_new = |value: &&Literal| crate::edit::literals(&self.program).all(|(_, it)| it != *value);
            let fresh =
                suited.values.iter().filter(is_new).nth(self.attempt).filter(|_| shape == Shape::String && twins == 0);
            return fresh.or(suited.values.get((turn + twins) % suited.values.len().max(1))).cloned().map(Arg::Literal);
        }
        let class = catalog.index.class(catalog.ty(id).class_name()?)?;
        let int = |value: usize| Arg::Literal(values::number(Primitive::Int, value as i64));
        let (maker, args) = match class.name.as_str() {
            "java/time/LocalDate" => {
                (("of", "(III)Ljava/time/LocalDate;"), vec![int(2020), int(3 + turn % 9), int(15)])
            }
            "java/time/LocalDateTime" => (
                ("of", "(IIIII)Ljava/time/LocalDateTime;"),
                vec![int(2020), int(3 + turn % 9), int(15), int(10), int(30)],
            ),
            "java/time/Instant" => {
                let text = Literal::string(&format!("2020-0{}-15T10:30:00Z", 1 + (turn + twins) % 9));
                (("parse", "(Ljava/lang/CharSequence;)Ljava/time/Instant;"), vec![Arg::Literal(text)])
            }
            "java/math/BigDecimal" => (
                ("<init>", "(Ljava/lang/String;)V"),
                vec![Arg::Literal(Literal::string(&format!("{}.50", 12 + turn + twins)))],
            ),
            _ if class.flags.is_enum() => {
                let first = catalog.producers(id).iter().find_map(|it| match it.source {
                    Source::Op(op) if matches!(catalog.op(op).op.kind, OpKind::GetStatic(_)) => Some(op),
                    _ => None,
                });
                return Some(Arg::Var(self.push(first?, Vec::new())));
            }
            _ if self.stores.iter().any(|store| store.class == class.name) => {
                return self.row(&class.name, twins, depth).map(Arg::Var);
            }
            _ if class.origin == Origin::Project => return self.object(&class.name, nth + twins, depth).map(Arg::Var),
            _ => return None,
        };
        let maker = catalog.jdk_method(class.name.as_str(), maker.0, maker.1)?;
        Some(Arg::Var(self.push(maker, args)))
    }

    fn push(&mut self, op: OpId, args: Vec<Arg>) -> usize {
        self.program.push(&self.composer.catalog.op(op).op, args)
    }
}

/// Whether the field behind a setter has an annotation that forbids null.
fn is_demanded(class: &ClassInfo, property: &str) -> bool {
    let mut annotations =
        class.fields.iter().filter(|it| it.name.eq_ignore_ascii_case(property)).flat_map(|it| &it.annotations);
    annotations.any(|it| it.local().starts_with("Not") || it.literal("nullable") == Some(&Literal::Boolean(false)))
}
