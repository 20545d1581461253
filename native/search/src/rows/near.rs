//! Finds the tables that a method works on, from the types and the queries that it and its callees mention.

use std::collections::BTreeSet;

use mockless_index::ClassIndex;
use mockless_model::{ClassName, Literal, Member, Origin, Type};

use super::{Database, letters};
use crate::tuning::*;

impl Database {
    /// The tables that the method may work on, the likeliest first.
    pub(super) fn tables_near(&self, index: &ClassIndex, method: &Member) -> Vec<usize> {
        let (mut found, mut methods, mut next) = (Vec::new(), vec![method.clone()], 0);
        while let Some(call) = methods.get(next).cloned() {
            next += 1;
            let callees = self.add_mentioned(index, &call, &mut found);
            if next == 1 {
                found.extend(self.named_in(&call.name));
            }
            for callee in callees {
                let is_own = index.class(&callee.owner).is_some_and(|class| class.origin == Origin::Project);
                if is_own && !methods.contains(&callee) && methods.len() < MOST_METHODS_NEAR_TABLES {
                    methods.push(callee);
                }
            }
        }
        found.extend(self.named_in(method.owner.local()));
        let mut seen = BTreeSet::new();
        found.retain(|table| seen.insert(*table));
        found
    }

    /// Adds the tables that the method itself mentions, and returns what it calls or is implemented by.
    fn add_mentioned(&self, index: &ClassIndex, method: &Member, found: &mut Vec<usize>) -> Vec<Member> {
        if let Some(table) = self.table_of(&method.owner) {
            found.push(table);
            return Vec::new();
        }
        let Some(declared) = index.resolve_method(method) else { return Vec::new() };
        for ty in std::iter::once(&declared.info.returns).chain(declared.info.params.iter().map(|it| &it.ty)) {
            self.add_those_in(ty, found);
        }
        for store in self.stores.iter().filter(|store| index.is_subclass(&store.class, &method.owner)) {
            found.extend(store.entity.as_ref().and_then(|entity| self.table_of(entity)));
            let queries = store.queries.iter().filter(|(name, _)| **name == *method.name);
            found.extend(queries.flat_map(|(_, query)| self.in_query(query)));
        }
        let code = index.code(&declared.declarer);
        let Some(body) = code.as_ref().and_then(|code| code.method(&method.name, &method.descriptor)) else {
            let subtypes = index.subtypes(&method.owner).into_iter().take(MOST_IMPLEMENTATIONS_IN_FOOTPRINT);
            return subtypes.map(|owner| Member { owner, ..method.clone() }).collect();
        };
        for constant in &body.constants {
            match constant {
                Literal::Class(ty) => self.add_those_in(ty, found),
                Literal::String(text) => found.extend(self.in_query(&text.to_string())),
                _ => {}
            }
        }
        body.calls.clone()
    }

    fn add_those_in(&self, ty: &Type, found: &mut Vec<usize>) {
        ty.any(&mut |part| {
            found.extend(part.class_name().and_then(|class| self.table_of(class)));
            false
        });
    }

    /// The tables and entities that stand where SQL or JPQL has one.
    fn in_query(&self, query: &str) -> Vec<usize> {
        let is_gap = |next: char| next.is_whitespace() || "();".contains(next);
        let words: Vec<&str> = query.split(is_gap).filter(|word| !word.is_empty()).collect();
        let leads =
            |word: &str| word.ends_with(',') || ["from", "join", "into", "update"].contains(&&*word.to_lowercase());
        let names = words.windows(2).filter(|pair| leads(pair[0])).map(|pair| letters(pair[1]));
        let is_query = words.iter().any(|word| leads(word) && !word.ends_with(','));
        let table_named = |name: String| {
            let is_entity = |entity: &ClassName| letters(entity.local()) == name;
            self.tables.iter().position(|it| letters(&it.name) == name || it.entity.as_ref().is_some_and(is_entity))
        };
        names.filter(|_| is_query).filter_map(table_named).collect()
    }

    /// The table with the longest noun that is a part of the name, as `PetType` is of `deletePetTypeById`.
    fn named_in(&self, name: &str) -> Option<usize> {
        let name = letters(name);
        let named = (0..self.tables.len()).filter(|&table| name.contains(&self.tables[table].noun()));
        named.max_by_key(|&table| self.tables[table].noun().len())
    }

    pub(super) fn table_of(&self, class: &ClassName) -> Option<usize> {
        self.tables.iter().position(|table| table.entity.as_ref() == Some(class))
    }

    /// In a large schema, gives up the ways to fill the tables that these classes have nothing to do with.
    pub fn keep_near<'c>(&mut self, index: &ClassIndex, classes: impl Iterator<Item = &'c ClassName>) {
        if self.tables.len() <= FEW_TABLES {
            return;
        }
        let mut mentioned = Vec::new();
        for class in classes.filter_map(|name| index.class(name)).filter(|class| class.origin != Origin::Jdk) {
            mentioned.extend(
                self.stores
                    .iter()
                    .filter(|it| it.class == class.name)
                    .filter_map(|it| self.table_of(it.entity.as_ref()?)),
            );
            for method in class.methods.iter().filter(|_| class.origin == Origin::Project) {
                self.add_mentioned(index, &method.member_of(&class.name), &mut mentioned);
            }
        }
        let mut pending = mentioned.clone();
        pending.extend(mentioned.iter().flat_map(|&table| self.relatives(table)));
        let mut near = BTreeSet::new();
        while let Some(table) = pending.pop() {
            if near.insert(table) {
                pending.extend(self.tables[table].parents.iter().copied().chain(self.holder_of(table).map(|it| it.0)));
            }
        }
        for (_, table) in self.tables.iter_mut().enumerate().filter(|(at, _)| !near.contains(at)) {
            (table.maker, table.constructors) = (None, Vec::new());
        }
    }

    /// The tables whose rows a row of this one holds in its collections.
    pub(super) fn relatives(&self, table: usize) -> impl Iterator<Item = usize> + '_ {
        self.tables[table].adders.iter().map(|adder| adder.table)
    }

    /// Whether its rows are stored along with the entity that holds them, and exist nowhere else.
    pub(super) fn is_owned(&self, table: usize) -> bool {
        self.tables.iter().flat_map(|holder| &holder.adders).any(|adder| adder.table == table && adder.owns)
    }

    /// The table and the method of the entity that this table's rows exist only inside of.
    pub(super) fn holder_of(&self, table: usize) -> Option<(usize, &Member)> {
        self.tables.iter().enumerate().filter(|(at, _)| *at != table).find_map(|(at, holder)| {
            Some((at, holder.adders.iter().find(|it| it.table == table && it.owns)?.method.as_ref()?))
        })
    }

    /// The entities that are made by their constructors, and the project's classes that those take.
    pub fn value_classes(&self, index: &ClassIndex) -> BTreeSet<ClassName> {
        let mut classes = BTreeSet::new();
        for constructor in self.tables.iter().flat_map(|table| &table.constructors) {
            classes.insert(constructor.owner.clone());
            let params = index.resolve_method(constructor).map(|it| it.info.params).unwrap_or_default();
            classes.extend(params.iter().filter_map(|param| param.ty.class_name().cloned()));
        }
        classes.retain(|name| index.class(name).is_some_and(|it| it.origin == Origin::Project && !it.flags.is_enum()));
        classes
    }
}
