//! Sweeps the test resources: when a program covers something new with one file, it is tried on the others too. Helper
//! methods that open a file themselves are enabled late. They cover much at once but cannot edit the file, and would
//! crowd out the inputs that the search can edit.

use mockless_model::{Arg, BlockKind, Program};
use rustc_hash::FxHashSet;

use crate::catalog::{Catalog, OpId};
use crate::compose::Composer;
use crate::sample_files::{is_block, is_same_kind};
use crate::tuning::*;

pub(crate) fn disable_file_readers(composer: &mut Composer) {
    file_readers(&mut composer.catalog).into_iter().for_each(|op| composer.catalog.stats(op).is_disabled = true);
}

fn file_readers(catalog: &mut Catalog) -> Vec<OpId> {
    let slices = catalog.subject.blocks.iter().filter(|block| block.kind != BlockKind::Resource);
    let mut ops: Vec<OpId> = slices.map(|block| catalog.block_op(block)).collect();
    ops.retain(|&op| (0..catalog.op(op).params.len()).any(|arg_index| catalog.takes_file(catalog.op(op), arg_index)));
    ops
}

#[derive(Default)]
pub(super) struct Sweeps {
    /// The programs that have already been tried on other files, each as the list of its operations.
    done: FxHashSet<Vec<OpId>>,
    pub waiting: Vec<Program>,
}

impl Sweeps {
    /// Enables the helper methods that open a file, and queues programs that use them. Returns whether it enabled any.
    pub fn enable_file_readers(&mut self, composer: &mut Composer) -> bool {
        // Leave them off if the target takes the same files as bytes, which is quicker and lets the search damage them.
        if composer.catalog.has_used_sample_files() && composer.catalog.subject.file_types().is_empty() {
            return false;
        }
        let mut disabled = file_readers(&mut composer.catalog);
        disabled.retain(|&op| std::mem::take(&mut composer.catalog.stats(op).is_disabled));
        for &op in disabled.iter().cycle().take(disabled.len() * PROGRAMS_PER_FILE_READER) {
            let mut program = Program::default();
            let Some(var) = composer.call(&mut program, op, None, 1) else { continue };
            for _ in 0..composer.chance.of(FILE_READER_CALL_COUNTS) {
                composer.act_on(&mut program, var, 0);
            }
            self.waiting.push(program);
        }
        !disabled.is_empty()
    }

    pub fn offer(&mut self, catalog: &Catalog, program: &Program) {
        let places_of =
            |position: usize| (0..program.statements[position].args.len()).map(move |arg_index| (position, arg_index));
        let mut places = (0..program.len()).rev().flat_map(places_of);
        let takes_file =
            |&(at, arg_index): &(usize, usize)| catalog.takes_file(catalog.entry_at(program, at), arg_index);
        let Some((position, arg_index)) = places.find(takes_file) else { return };
        let shape = program.statements.iter().map(|statement| OpId::of(&statement.op)).collect();
        // Do not try other files if the program overwrites bytes, because its offsets fit only one file.
        let is_patched = program.statements.iter().any(|it| is_block(&it.op.kind, &BlockKind::Overwrite));
        if is_patched || self.done.len() >= MOST_SWEEPS || !self.done.insert(shape) {
            return;
        }
        let Arg::Literal(own) = &program.statements[position].args[arg_index] else { return };
        let names = catalog.entry_at(program, position).examples[arg_index].iter();
        for name in names.filter(|name| self.done.len() <= WIDE_SWEEPS || is_same_kind(name, own)) {
            let mut other = program.clone();
            other.statements[position].args[arg_index] = Arg::Literal(name.clone());
            self.waiting.push(other);
        }
    }
}
