//! Describes a list of objects as people do: by one property of all its elements, which also shows its size and order.

use std::cmp::Reverse;

use mockless_model::{Expected, Literal, Member, OpKind};

use super::describe::{Describer, Fact, Weight};
use super::texts::is_for_debugging;
use super::{Change, Reading};
use crate::tuning::*;

impl Describer<'_, '_> {
    /// The properties that say most about the elements of the list at this position. `None` if none says anything.
    pub(super) fn columns(&self, list: usize) -> Option<Vec<Fact>> {
        let reading = self.reading;
        let is_fit = |&position: &usize| {
            reading.column_getter(position).is_some()
                && reading.is_whole(position)
                && reading.is_news(position)
                && reading.has_filled_cell(position)
                && !reading.is_hard_to_read(position)
        };
        let mut columns: Vec<usize> = reading.children(list).filter(is_fit).collect();
        let is_field = |position: usize| {
            reading.column_getter(position).is_some_and(|getter| self.catalog.footprint_of(getter).shows_field)
        };
        if columns.iter().any(|&position| is_field(position)) {
            columns.retain(|&position| is_field(position));
        }
        columns.sort_by_cached_key(|&position| {
            let is_number = reading.cells(position).iter().any(|cell| cell.text().is_none());
            (self.weight(position), is_number, Reverse(reading.variety(position)))
        });
        let is_flag = |position: usize| matches!(reading.cells(position).first(), Some(Literal::Boolean(_)));
        let first = *columns.iter().find(|&&position| !is_flag(position))?;
        // Equal texts or numbers in all rows show little of a new list, and its elements are then read one by one.
        if columns.iter().all(|&it| reading.variety(it) == 1 && self.weight(it) != Weight::Telling) {
            return None;
        }
        let mut chosen = vec![first];
        for position in columns {
            let is_repeat = chosen.iter().any(|&other| reading.expected[other] == reading.expected[position]);
            let is_telling = reading.variety(position) > 1 || reading.change(position) == Change::Changed;
            if !is_repeat && is_telling && chosen.len() < MOST_COLUMNS {
                chosen.push(position);
            }
        }
        Some(chosen.into_iter().map(|position| Fact { position, weight: Weight::Telling }).collect())
    }
}

impl Reading {
    /// The getter that the read calls on each element of a list, if it does that.
    pub(super) fn column_getter(&self, position: usize) -> Option<&Member> {
        if let OpKind::Each(getter) = &self.program.statements[position].op.kind { Some(getter) } else { None }
    }

    /// Whether a read gives a text that lists an object's fields, or a column of long texts.
    pub(super) fn is_hard_to_read(&self, position: usize) -> bool {
        let longest = if self.column_getter(position).is_some() { LONGEST_CELL } else { usize::MAX };
        let mut texts = self.cells(position).into_iter().filter_map(|cell| cell.text());
        texts.any(|text| text.units().len() > longest || is_for_debugging(&text.to_string()))
    }

    fn cells(&self, column: usize) -> Vec<Literal> {
        self.expected[column].as_ref().map(Expected::literals).unwrap_or_default()
    }

    /// How many different values the column has.
    fn variety(&self, column: usize) -> usize {
        fn count<T: PartialEq>(cells: &[T]) -> usize {
            (0..cells.len()).filter(|&at| !cells[..at].contains(&cells[at])).count()
        }
        match &self.expected[column] {
            Some(Expected::Elements(cells)) => count(cells),
            Some(Expected::Value(list)) => count(list.items().unwrap_or_default()),
            _ => 0,
        }
    }

    fn has_filled_cell(&self, column: usize) -> bool {
        let cells = self.cells(column);
        cells.is_empty() || cells.into_iter().any(|cell| !Expected::Equals(cell).is_default())
    }
}
