//! A program that gets somewhere with one test file is tried on the others. Slices that open a file themselves come in
//! late: they reach far at once but cannot change it, and a search that starts from them neglects the inputs that can.

use mockless_model::{Arg, BlockKind, Program};
use rustc_hash::FxHashSet;

use crate::catalog::{Catalog, OpId};
use crate::compose::Composer;
use crate::sample_files::{is_block, is_same_kind};

/// One sweep takes a few milliseconds for each file.
const MOST_SWEEPS: usize = 60;
/// The first sweeps take in every file, and the later ones those of the same kind.
const WIDE_SWEEPS: usize = 8;

const FIRST_PROGRAMS: usize = 16;

pub(crate) fn rest_file_readers(composer: &mut Composer) {
    file_readers(&mut composer.catalog).into_iter().for_each(|op| composer.catalog.record(op).is_resting = true);
}

fn file_readers(catalog: &mut Catalog) -> Vec<OpId> {
    let slices = catalog.subject.blocks.iter().filter(|block| block.kind != BlockKind::Resource);
    let mut ops: Vec<OpId> = slices.map(|block| catalog.block_op(block)).collect();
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
    /// Brings in the slices that read files. False if there is none left to bring in.
    pub fn wake(&mut self, composer: &mut Composer) -> bool {
        // The same files as bytes are quicker, and can be changed.
        if composer.catalog.has_used_sample_files() && crate::file_types(composer.catalog.subject).is_empty() {
            return false;
        }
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
        // A patch is made for one file.
        let is_patched = program.statements.iter().any(|it| is_block(&it.op.kind, &BlockKind::Overwrite));
        if is_patched || self.done.len() >= MOST_SWEEPS || !self.done.insert(shape) {
            return;
        }
        let Arg::Literal(own) = &program.statements[position].args[slot] else { return };
        let names = catalog.entry_at(program, position).examples[slot].iter();
        for name in names.filter(|name| self.done.len() <= WIDE_SWEEPS || is_same_kind(name, own)) {
            let mut other = program.clone();
            other.statements[position].args[slot] = Arg::Literal(name.clone());
            self.waiting.push(other);
        }
    }
}
