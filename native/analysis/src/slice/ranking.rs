//! Chooses among slices: passing tests first, then production code, then the shortest, with no two of one structure.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};

use mockless_model::Member;
use rustc_hash::FxHasher;

use super::draft::{Chunk, Draft, FoundIn, Statement};

/// The most blocks for one class. Each has to be compiled, and takes a share of the search's runs.
const MAX_BLOCKS: usize = 36;
const MAX_FOR_TARGET: usize = 16;
const MAX_FOR_DEPENDENCY: usize = 4;
const MAX_OPEN_INPUTS: usize = 6;
/// The most chunks in the helper declarations of one block. That is about 150 lines.
const MAX_HELPER_SIZE: usize = 2500;

pub(super) fn choose(mut drafts: Vec<Draft<'_>>) -> Vec<Draft<'_>> {
    drafts.retain(|draft| draft.helper_size <= MAX_HELPER_SIZE && draft.open_count() <= MAX_OPEN_INPUTS);
    drafts.sort_by_cached_key(|draft| {
        let is_deprecated = draft.parts().any(|part| *part == Chunk::Deprecated);
        let length = draft.statements.len() + draft.calls().count() + 3 * draft.open_count() + draft.helper_size / 50;
        (draft.wanted, is_deprecated, draft.found_in, length)
    });
    let mut structures = BTreeSet::new();
    let mut by_class: BTreeMap<usize, Vec<Draft>> = BTreeMap::new();
    for draft in drafts.into_iter().filter(|draft| structures.insert(structure(draft))) {
        by_class.entry(draft.wanted).or_default().push(draft);
    }

    // Keep all of the target's slices first. Then give every dependency its best slice before any gets its second.
    let mut chosen: Vec<(usize, Draft)> = Vec::new();
    for (wanted, drafts) in by_class {
        let best = varied(drafts, if wanted == 0 { MAX_FOR_TARGET } else { MAX_FOR_DEPENDENCY });
        for (rank, draft) in best.into_iter().enumerate() {
            chosen.push((if wanted == 0 { 0 } else { rank + 1 }, draft));
        }
    }
    chosen.sort_by_key(|(round, _)| *round);
    chosen.into_iter().take(MAX_BLOCKS).map(|(_, draft)| draft).collect()
}

/// Picks up to `limit` slices in their order. It prefers those that call something new, and leaves a quarter of the
/// places to slices that do not come from tests.
fn varied(drafts: Vec<Draft<'_>>, limit: usize) -> Vec<Draft<'_>> {
    let mut called: BTreeSet<&Member> = BTreeSet::new();
    let mut from_tests = 0;
    let mut preference: Vec<(u8, usize)> = Vec::new();
    for (position, draft) in drafts.iter().enumerate() {
        let is_novel = draft.calls().filter(|call| called.insert(call)).count() > 0;
        from_tests += usize::from(is_novel && draft.found_in == FoundIn::PassingTest);
        let is_surplus = draft.found_in == FoundIn::PassingTest && from_tests > limit * 3 / 4;
        if is_novel || (draft.found_in == FoundIn::PassingTest && draft.wanted == 0) {
            preference.push((if is_novel { u8::from(is_surplus) } else { 2 }, position));
        }
    }
    preference.sort_unstable();
    let kept: BTreeSet<usize> = preference.into_iter().take(limit).map(|(_, position)| position).collect();
    drafts.into_iter().enumerate().filter(|(position, _)| kept.contains(position)).map(|(_, draft)| draft).collect()
}

/// Hashes a slice so that near-duplicates collide. It ignores layout, the names of variables, and the values of
/// literals that may become parameters.
fn structure(draft: &Draft) -> u64 {
    let mut hasher = FxHasher::default();
    draft.wanted.hash(&mut hasher);
    let mut numbers = BTreeMap::new();
    for statement in &draft.statements {
        if let Statement::Define { var, .. } = statement {
            let next = numbers.len();
            numbers.entry(var).or_insert(next);
        }
    }
    for part in draft.parts() {
        match part {
            Chunk::Text(text) => text.bytes().filter(|byte| *byte != b' ').for_each(|byte| hasher.write_u8(byte)),
            Chunk::Var(var) => {
                let next = numbers.len();
                numbers.entry(var).or_insert(next).hash(&mut hasher);
            }
            Chunk::Literal(value, _) => value.ty().hash(&mut hasher),
            Chunk::Hole(ty, _) => (0u8, ty).hash(&mut hasher),
            Chunk::Class(_) | Chunk::Copy(_) | Chunk::Calls(_) => part.hash(&mut hasher),
            Chunk::Line | Chunk::Wrap | Chunk::Indent | Chunk::Dedent | Chunk::Throws | Chunk::Deprecated => {}
        }
    }
    hasher.finish()
}
