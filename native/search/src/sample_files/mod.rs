//! The files that the project's tests feed to a class, as input for the search: whole, cut short, or with a few bytes
//! overwritten. A test names the file and the damage, and holds no copy of its content.

mod damage;

use std::sync::Arc;

use mockless_model::{Arg, BlockKind, Literal, OpKind, Program, Type};

use crate::catalog::{Catalog, OpId};
use crate::compose::{Composer, Need};
use crate::tuning::*;
pub(crate) use damage::{Damage, has_absurd_cut, with_shorter_patch};

#[derive(Clone)]
pub struct SampleFile {
    /// The path from the root of the classpath, with no slash in front.
    pub name: String,
    pub content: Arc<[u8]>,
}

impl Composer<'_> {
    /// Sometimes reads a sample file for a `byte[]` that goes to the target or into a stream.
    pub(crate) fn sample_file(&mut self, program: &mut Program, need: Need) -> Option<usize> {
        if self.catalog.subject.sample_files.is_empty() || *self.catalog.ty(need.ty) != Type::bytes() {
            return None;
        }
        let taker = self.catalog.op(need.taker?.0);
        let member = taker.op.member()?;
        let is_buffer = taker.op.has_receiver() && member.name.starts_with("read");
        let odds = match member.owner.package() {
            "java/io" | "java/nio" if !taker.op.has_receiver() => FILE_FOR_STREAM_ODDS,
            _ if taker.reaches_target() && !is_buffer => FILE_FOR_TARGET_ODDS,
            _ => return None,
        };
        let resource = self.catalog.block_of_kind(&BlockKind::Resource)?;
        if self.chance.odds(odds) { self.call(program, resource, None, need.depth + 1) } else { None }
    }

    /// Picks another file name for this argument, mostly one with the same extension.
    pub(crate) fn other_file(&mut self, program: &Program, (position, arg_index): (usize, usize)) -> Option<Literal> {
        let Arg::Literal(present) = &program.statements[position].args[arg_index] else { return None };
        let any_kind = self.chance.odds(OTHER_EXTENSION_ODDS);
        let names = self.catalog.entry_at(program, position).examples[arg_index].iter();
        self.chance.among(names.filter(|name| any_kind || is_same_kind(name, present))).cloned()
    }
}

impl Catalog<'_> {
    /// Whether a sample file has gone into an object of the target that did something new.
    pub(crate) fn has_used_sample_files(&self) -> bool {
        let makers = self.entries.iter().flat_map(|op| &self.op(*op).stats.recipes);
        makers.flat_map(|(recipe, _)| &recipe.statements).any(|it| is_block(&it.op.kind, &BlockKind::Resource))
    }

    /// The operation for the helper method of this kind. `None` if there is none, as when it did not compile.
    fn block_of_kind(&mut self, kind: &BlockKind) -> Option<OpId> {
        let block = self.subject.blocks.iter().find(|block| block.kind == *kind)?;
        Some(self.block_op(block))
    }
}

/// Whether two file names have the same extension.
pub(crate) fn is_same_kind(one: &Literal, other: &Literal) -> bool {
    let (Literal::String(one), Literal::String(other)) = (one, other) else { return false };
    let is_dot = |unit: &u16| *unit == u16::from(b'.');
    one.units().rsplit(is_dot).next() == other.units().rsplit(is_dot).next()
}

pub(crate) fn is_block(op: &OpKind, kind: &BlockKind) -> bool {
    matches!(op, OpKind::Block(block) if block.kind == *kind)
}
