//! Takes the rows that a request needs from the test database's own way of making them.

use mockless_model::{ClassName, Program};

use crate::compose::Composer;
use crate::endpoints::Endpoint;
use crate::rows::Table;
use crate::tuning::*;

/// A table's entity. One that has none goes by its own name.
pub fn class_of(table: &Table) -> ClassName {
    table.entity.clone().unwrap_or_else(|| ClassName::new(&table.name.to_lowercase()))
}

impl Composer<'_> {
    /// The tables that the request names, and those that its handler works on.
    pub(super) fn tables_for(&mut self, endpoint: &Endpoint, is_named: impl Fn(&ClassName) -> bool) -> Vec<ClassName> {
        let Some(database) = self.catalog.database() else { return Vec::new() };
        let mut classes: Vec<ClassName> = database.tables.iter().map(class_of).filter(&is_named).collect();
        let near = self.catalog.tables_of(&endpoint.handler);
        classes.extend(near.iter().map(|&table| class_of(&database.tables[table])).filter(|it| !is_named(it)));
        classes
    }

    /// Stores rows until each of these tables has as many as it is listed. Returns all rows that the program then has.
    pub(super) fn add_table_rows(&mut self, program: &mut Program, classes: &[ClassName]) -> Vec<(ClassName, usize)> {
        let Some(database) = self.catalog.database() else { return Vec::new() };
        let table_of = |class: &ClassName| database.tables.iter().position(|table| class_of(table) == *class);
        let all: Vec<usize> = classes.iter().filter_map(table_of).collect();
        let count = |at: usize| all[..=at].iter().filter(|it| **it == all[at]).count();
        let mut wanted: Vec<(usize, usize)> = (0..all.len()).map(|at| (count(at), all[at])).collect();
        // A row brings those that it belongs to, so it comes before them. The first of each are then linked.
        wanted.sort_by_key(|&(count, table)| (count, std::cmp::Reverse(depth(&database.tables, table, 0))));
        let matched = std::mem::replace(&mut self.matches_rows, true);
        for (count, table) in wanted {
            if self.catalog.rows_in(program).iter().filter(|row| row.table == table).count() >= count {
                continue;
            }
            // Rows are made with some chance, and the shortest way has nothing that it does not need.
            let mut longer = |_| {
                let mut longer = program.clone();
                self.saved_row(&mut longer, table).map(|_| longer)
            };
            if let Some(shortest) = (0..TRIES_FOR_TABLE_ROW).filter_map(&mut longer).min_by_key(Program::len) {
                *program = shortest;
            }
        }
        self.matches_rows = matched;
        self.catalog.rows_in(program).iter().map(|row| (class_of(&database.tables[row.table]), row.var)).collect()
    }
}

/// How many tables, one behind the other, a row refers to or lies in.
fn depth(tables: &[Table], table: usize, so_far: usize) -> usize {
    let holders =
        (0..tables.len()).filter(|&it| tables[it].adders.iter().any(|adder| adder.table == table && adder.owns));
    let above =
        tables[table].parents.iter().copied().chain(holders).filter(|&it| it != table && so_far < MOST_CLASSES_OF_ROWS);
    above.map(|it| depth(tables, it, so_far + 1)).max().unwrap_or(so_far)
}
