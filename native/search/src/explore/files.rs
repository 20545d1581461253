//! Tries a program that got somewhere on each of the other test files. They were written to be different.

use mockless_model::{Arg, Program};
use rustc_hash::FxHashSet;

use crate::catalog::{Catalog, OpId};

/// One sweep takes a few milliseconds for each file.
const MOST_SWEEPS: usize = 60;

#[derive(Default)]
pub(super) struct Sweeps {
    /// Each by its operations.
    done: FxHashSet<Vec<OpId>>,
    pub waiting: Vec<Program>,
}

impl Sweeps {
    pub fn offer(&mut self, catalog: &Catalog, program: &Program) {
        let slots = |position: usize| (0..program.statements[position].args.len()).map(move |slot| (position, slot));
        let mut places = (0..program.len()).rev().flat_map(slots);
        let Some((position, slot)) = places.find(|&(at, slot)| catalog.takes_file(catalog.entry_at(program, at), slot))
        else {
            return;
        };
        let shape = program.statements.iter().map(|statement| OpId::of(&statement.op)).collect();
        if self.done.len() >= MOST_SWEEPS || !self.done.insert(shape) {
            return;
        }
        for name in &catalog.entry_at(program, position).examples[slot] {
            let mut other = program.clone();
            other.statements[position].args[slot] = Arg::Literal(name.clone());
            self.waiting.push(other);
        }
    }
}
