//! Test files as input. They reach far at once but cannot be changed, and a search that starts from them neglects the
//! inputs that can. So they come in late, and a program that gets somewhere is then tried on each of them.

use mockless_model::{Arg, Program};
use rustc_hash::FxHashSet;

use crate::catalog::{Catalog, OpId};
use crate::compose::Composer;

/// One sweep takes a few milliseconds for each file.
const MOST_SWEEPS: usize = 60;

const FIRST_PROGRAMS: usize = 16;

pub(crate) fn rest_file_readers(composer: &mut Composer) {
    file_readers(&mut composer.catalog).into_iter().for_each(|op| composer.catalog.record(op).is_resting = true);
}

fn file_readers(catalog: &mut Catalog) -> Vec<OpId> {
    let mut ops: Vec<OpId> = catalog.subject.blocks.iter().map(|block| catalog.block_op(block)).collect();
    ops.retain(|&op| (0..catalog.op(op).params.len()).any(|slot| catalog.takes_file(catalog.op(op), slot)));
    ops
}

#[derive(Default)]
pub(super) struct Sweeps {
    /// Each by its operations.
    done: FxHashSet<Vec<OpId>>,
    pub waiting: Vec<Program>,
}

impl Sweeps {
    /// Brings in the blocks that read files. False if there is none left to bring in.
    pub fn wake(&mut self, composer: &mut Composer) -> bool {
        let mut resting = file_readers(&mut composer.catalog);
        resting.retain(|&op| std::mem::take(&mut composer.catalog.record(op).is_resting));
        for &op in resting.iter().cycle().take(resting.len() * FIRST_PROGRAMS) {
            let mut program = Program::default();
            let Some(var) = composer.call(&mut program, op, None, 1) else { continue };
            for _ in 0..composer.chance.of([1, 2, 3, 4]) {
                composer.act_on(&mut program, var, 0);
            }
            self.waiting.push(program);
        }
        !resting.is_empty()
    }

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
