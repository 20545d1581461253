//! Makes malformed input from a test resource, by adding a statement that cuts it off or overwrites some bytes.

use std::borrow::Cow;

use mockless_model::{Arg, BlockKind, Literal, OpKind, Program, Type};

use super::is_block;
use crate::catalog::{Catalog, OpId};
use crate::compose::Composer;
use crate::executor::Operands;
use crate::tuning::*;
use crate::{edit, values};

/// The length of the fixed list of damage that `Damage::listed` counts through.
const LISTED_DAMAGES: usize = TRAILER_BYTES + 8 * HEADER_BYTES + HEADER_BLOCK_BYTES - HEADER_BYTES;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Damage {
    Cut(usize),
    Byte(usize, u8),
}

impl Damage {
    /// Entry `position` of a list that is the same for every file: cuts near the end, each bit of the header flipped,
    /// and then the lowest bit of each byte up to `HEADER_BLOCK_BYTES`. `None` if the file is too short for it.
    fn listed(position: usize, content: &[u8]) -> Option<Damage> {
        let (offset, bit) = match position.checked_sub(TRAILER_BYTES) {
            None => return content.len().checked_sub(position + 1).map(Damage::Cut),
            Some(bit) if bit < 8 * HEADER_BYTES => (bit / 8, bit % 8),
            Some(later) => (later - 7 * HEADER_BYTES, 0),
        };
        Some(Damage::Byte(offset, content.get(offset)? ^ (1 << bit)))
    }

    /// The damage to try around `end`, nearest first. Each byte becomes zero, one or its predecessor, has its highest
    /// bit flipped, and has the file cut off before it.
    pub fn around(end: usize, content: &[u8]) -> Vec<Damage> {
        let mut offsets: Vec<usize> =
            (end.saturating_sub(NEARBY_BYTES)..content.len().min(end + NEARBY_BYTES / 4)).collect();
        offsets.sort_by_key(|offset| offset.abs_diff(end));
        let at = |offset: usize| {
            let mut bytes = vec![0, 1, content[offset] ^ 0x80, content[offset.saturating_sub(1)]];
            bytes.sort_unstable();
            bytes.dedup();
            bytes.retain(|byte| *byte != content[offset]);
            bytes.into_iter().map(move |byte| Damage::Byte(offset, byte)).chain([Damage::Cut(offset)])
        };
        offsets.into_iter().flat_map(at).collect()
    }
}

impl<'a> Composer<'a> {
    /// Damages the program's sample file. `operands` are those of a comparison that should go the other way.
    pub(crate) fn damage(&mut self, program: &mut Program, operands: Option<&Operands>) -> Option<()> {
        let (var, content) = self.file_in(program)?;
        if operands.is_none() && self.chance.odds(CUT_FILE_ODDS) {
            let length = self.place_in(&content);
            return self.cut(program, var, length);
        }
        let (offset, patch) = (0..PATCH_TRIES).find_map(|_| self.patch_for(&content, operands))?;
        self.overwrite(program, var, offset, &patch)
    }

    /// Applies the entry of [`Damage::listed`] at `position`, and advances `position`. `None` once all are tried.
    pub(crate) fn next_listed_damage(&mut self, program: &Program, position: &mut usize) -> Option<Program> {
        if *position >= LISTED_DAMAGES {
            return None;
        }
        let (var, content) = self.file_in(program)?;
        let damage = (*position..LISTED_DAMAGES).find_map(|next| {
            *position = next + 1;
            Damage::listed(next, &content)
        })?;
        self.with_damage(program, var, damage)
    }

    pub(crate) fn with_damage(&mut self, program: &Program, var: usize, damage: Damage) -> Option<Program> {
        let mut damaged = program.clone();
        match damage {
            Damage::Cut(length) => self.cut(&mut damaged, var, length)?,
            Damage::Byte(offset, byte) => self.overwrite(&mut damaged, var, offset, &[byte])?,
        }
        Some(damaged)
    }

    /// Finds one operand of a comparison among the bytes of the file, and overwrites it with the other. If the other is
    /// -1, which stands for the end of input, it cuts the file off there.
    pub(crate) fn patch_compared_byte(&mut self, program: &Program, operands: &Operands) -> Option<Program> {
        let &Operands::Integers(seen, wanted) = operands else { return None };
        let (var, content) = self.file_in(program)?;
        let mut patched_program = program.clone();
        // Consider the offset of the last patch too. It brought the comparison nearer, so the code reads there.
        let patched = match &program.statements[var].args[..] {
            [_, Arg::Literal(Literal::Int(offset)), _] => usize::try_from(*offset).ok(),
            _ => None,
        };
        let reach = self.chance.of([HEADER_BYTES, HEADER_BYTES, HEADER_BLOCK_BYTES, content.len()]).min(content.len());
        let found =
            self.chance.among((0..reach).filter(|&at| (-128..256).contains(&seen) && content[at] == seen as u8));
        let offset = patched.filter(|&at| at < content.len() && self.chance.odds(SAME_OFFSET_ODDS)).or(found)?;
        if wanted == -1 {
            self.cut(&mut patched_program, var, offset)?;
        } else {
            let byte = if seen == wanted { wanted + 1 } else { wanted };
            self.overwrite(&mut patched_program, var, offset, &[u8::try_from(byte).ok()?])?;
        }
        Some(patched_program)
    }

    /// Picks a variable that holds a sample file and is not edited further, and returns it with the file's bytes.
    pub(crate) fn file_in(&mut self, program: &Program) -> Option<(usize, Cow<'a, [u8]>)> {
        if self.catalog.subject.sample_files.is_empty() || program.len() >= LONGEST_PROGRAM {
            return None;
        }
        let is_edited = |var| program.statements.iter().any(|it| is_edit(&it.op.kind) && it.args[0] == Arg::Var(var));
        let finished = (0..program.len()).filter(|&var| !is_edited(var));
        self.chance.among(finished.filter_map(|var| Some((var, self.catalog.content(program, var)?))))
    }

    pub(crate) fn cut(&mut self, program: &mut Program, var: usize, length: usize) -> Option<()> {
        let op = self.catalog.copy_of(&Type::bytes())?;
        self.edit(program, var, op, vec![Literal::Int(length as i32)]);
        Some(())
    }

    fn overwrite(&mut self, program: &mut Program, var: usize, offset: usize, patch: &[u8]) -> Option<()> {
        let op = self.catalog.block_of_kind(&BlockKind::Overwrite)?;
        self.edit(program, var, op, vec![Literal::Int(offset as i32), Literal::Bytes(patch.into())]);
        Some(())
    }

    fn edit(&self, program: &mut Program, var: usize, op: OpId, args: Vec<Literal>) {
        let args = std::iter::once(Arg::Var(var)).chain(args.into_iter().map(Arg::Literal)).collect();
        let damaged = edit::insert(program, var + 1, |head| head.push(&self.catalog.op(op).op, args));
        edit::replace_later_uses(program, var, damaged);
    }

    /// Picks an offset, mostly near the start, where headers are, and sometimes near the end.
    fn place_in(&mut self, content: &[u8]) -> usize {
        let reach = self.chance.of(DAMAGE_RANGES).min(content.len());
        let distance = self.chance.below(reach);
        if self.chance.odds(DAMAGE_NEAR_END_ODDS) { content.len().saturating_sub(distance + 1) } else { distance }
    }

    fn patch_for(&mut self, content: &[u8], operands: Option<&Operands>) -> Option<(usize, Vec<u8>)> {
        if operands.is_none() && self.chance.odds(SINGLE_BYTE_ODDS) {
            // Change one byte, in case it is a flag or a code with few values.
            let offset = self.place_in(content);
            let (flipped, code) = (content.get(offset)? ^ (1 << self.chance.below(8)), self.chance.below(16) as u8);
            return Some((offset, vec![self.chance.of([flipped, flipped, code, 0, 0xff])]));
        }
        let start = if self.chance.odds(PATCH_HEADER_ODDS) { 0 } else { self.place_in(content) };
        let before = &content[start..content.len().min(start + self.chance.of(PATCH_WINDOWS))];
        let stretch = Literal::Bytes(before.into());
        let changed = match operands {
            None => self.dictionary.vary(&mut self.chance, &stretch),
            Some(operands) => {
                let holder = self.catalog.plain_op(OpKind::Value, vec![Type::bytes()], Type::bytes());
                let mut alone = Program::default();
                alone.push(&self.catalog.op(holder).op, vec![Arg::Literal(stretch)]);
                values::patch(&mut alone, operands, &mut self.chance);
                edit::literals(&alone).next()?.1.clone()
            }
        };
        let Literal::Bytes(after) = changed else { return None };
        difference(before, &after).map(|(offset, patch)| (start + offset, patch.to_vec()))
    }
}

impl<'a> Catalog<'a> {
    /// The bytes that a variable holds, if they come from a sample file, perhaps cut off or overwritten.
    pub(crate) fn content(&self, program: &Program, var: usize) -> Option<Cow<'a, [u8]>> {
        let statement = &program.statements[var];
        let size = |number: &i32| usize::try_from(*number).ok();
        match &statement.args[..] {
            [Arg::Literal(Literal::String(name))] if is_block(&statement.op.kind, &BlockKind::Resource) => {
                let name = name.to_string();
                self.subject.sample_files.iter().find(|file| file.name == name).map(|file| Cow::from(&*file.content))
            }
            _ if !is_edit(&statement.op.kind) => None,
            [Arg::Var(source), Arg::Literal(Literal::Int(length))] => {
                Some(self.content(program, *source)?.get(..size(length)?)?.to_vec().into())
            }
            [Arg::Var(source), Arg::Literal(Literal::Int(offset)), Arg::Literal(Literal::Bytes(patch))] => {
                let mut content = self.content(program, *source)?.into_owned();
                content.get_mut(size(offset)?..size(offset)? + patch.len())?.copy_from_slice(patch);
                Some(content.into())
            }
            _ => None,
        }
    }
}

/// Copies of the program in which the statement at `position` overwrites fewer bytes, the fewest first.
pub(crate) fn with_shorter_patch(program: &Program, position: usize) -> Vec<Program> {
    let args = &program.statements[position].args;
    let [_, Arg::Literal(Literal::Int(offset)), Arg::Literal(Literal::Bytes(patch))] = &args[..] else {
        return Vec::new();
    };
    let length = patch.len();
    let mut parts = vec![0..length / 2, length / 2..length, 0..length.saturating_sub(1), 1..length];
    parts.retain(|part| (1..length).contains(&part.len()));
    let shorter = |part: std::ops::Range<usize>| {
        let mut other = program.clone();
        edit::set_literal(&mut other, (position, 1), Literal::Int(offset.saturating_add(part.start as i32)));
        edit::set_literal(&mut other, (position, 2), Literal::Bytes(patch[part].into()));
        other
    };
    parts.into_iter().map(shorter).collect()
}

/// Whether the program cuts a file to a negative or huge length. `Arrays.copyOf` takes a second to clear gigabytes.
pub(crate) fn has_absurd_cut(program: &Program) -> bool {
    let mut cuts = program.statements.iter().filter(|it| it.args.len() == 2 && is_edit(&it.op.kind));
    cuts.any(|cut| !matches!(cut.args[1], Arg::Literal(Literal::Int(0..=LONGEST_CUT))))
}

fn is_edit(op: &OpKind) -> bool {
    is_block(op, &BlockKind::Overwrite) || op.is_copy_of()
}

/// The offset and bytes of the stretch in which `after` differs from `before`. Inserted bytes overwrite what follows,
/// because the rest of the file must keep its offsets.
fn difference<'t>(before: &[u8], after: &'t [u8]) -> Option<(usize, &'t [u8])> {
    let start = before.iter().zip(after).position(|(old, new)| old != new)?;
    let alike = before[start..].iter().rev().zip(after[start..].iter().rev()).take_while(|(old, new)| old == new);
    let end = (after.len() - alike.count()).min(before.len());
    (1..=LONGEST_PATCH).contains(&(end - start)).then(|| (start, &after[start..end]))
}

#[cfg(test)]
mod tests {
    use super::{Damage, LISTED_DAMAGES, difference};

    #[test]
    fn listed_damage_cuts_the_trailer_and_flips_each_bit_of_the_header_and_one_of_each_byte_of_the_block() {
        let all: Vec<_> = (0..LISTED_DAMAGES).filter_map(|position| Damage::listed(position, &[0; 2000])).collect();

        let cuts = (1968..2000).rev().map(Damage::Cut);
        let header = (0..32).flat_map(|offset| (0..8).map(move |bit| Damage::Byte(offset, 1 << bit)));
        let block = (32..512).map(|offset| Damage::Byte(offset, 1));
        assert_eq!(all, cuts.chain(header).chain(block).collect::<Vec<_>>());
    }

    #[test]
    fn listed_damage_stays_within_a_short_file() {
        let count =
            |content: &[u8]| (0..LISTED_DAMAGES).filter_map(|position| Damage::listed(position, content)).count();
        assert_eq!((count(&[]), count(&[7, 7])), (0, 2 + 16));
    }

    #[test]
    fn damage_around_a_place_starts_there_and_stays_near_it_and_within_the_file() {
        let offset = |damage: &Damage| match *damage {
            Damage::Cut(offset) | Damage::Byte(offset, _) => offset,
        };
        let span = |end| {
            let offsets: Vec<_> = Damage::around(end, &[1; 100]).iter().map(offset).collect();
            (offsets[0], offsets.iter().min().copied(), offsets.iter().max().copied())
        };

        assert_eq!([0, 50, 100].map(span), [(0, Some(0), Some(3)), (50, Some(34), Some(53)), (99, Some(84), Some(99))]);
        assert_eq!(Damage::around(50, &[1; 100])[..3], [Damage::Byte(50, 0), Damage::Byte(50, 0x81), Damage::Cut(50)]);
        assert_eq!(Damage::around(0, &[]), []);
    }

    #[test]
    fn a_change_becomes_the_fewest_bytes_to_overwrite() {
        assert_eq!(difference(b"header", b"hexyer"), Some((2, &b"xy"[..])));
        assert_eq!(difference(b"header", b"heXYader"), Some((2, &b"XY"[..])));
        assert_eq!(difference(b"head", b"heaXYZ"), Some((3, &b"X"[..])));
    }

    #[test]
    fn no_change_a_deletion_and_a_long_change_give_nothing() {
        assert_eq!(difference(b"header", b"header"), None);
        assert_eq!(difference(b"header", b"heer"), None);
        assert_eq!(difference(&[0; 17], &[1; 17]), None);
    }
}
