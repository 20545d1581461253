//! Collects further values for the parameters of a block. Twenty tests that each open another file give one block, and
//! their twenty file names are the values for its parameter.

use std::collections::BTreeMap;

use mockless_java::syntax::Node;
use mockless_model::{Block, Literal, Member, Type};

use super::draft::{Chunk, Draft, FoundIn};
use crate::graph::Unit;
use crate::test_code;

const MAX_ALTERNATIVES: usize = 64;

/// Identifies a place where literals are passed: the call before it, the name of its parameter, and the literal's type.
type Position = (Option<Member>, String, Option<Type>);

#[derive(Default)]
pub(super) struct Alternatives {
    in_slices: BTreeMap<Position, Vec<Literal>>,
    /// The strings that the target's tests pass to each method with one parameter, even in calls outside any slice.
    texts: BTreeMap<Member, Vec<Literal>>,
}

impl Alternatives {
    pub fn collect<'k>(drafts: &[Draft], tests: impl Iterator<Item = &'k Unit>) -> Alternatives {
        let mut found = Alternatives::default();
        let trusted = drafts.iter().filter(|draft| draft.found_in != FoundIn::FailingTest);
        for (position, literal) in trusted.flat_map(literals) {
            add(found.in_slices.entry(position).or_default(), literal);
        }
        for unit in tests {
            for call in test_code::hand_written(unit).flat_map(Node::subtree) {
                if let Some(callee) = unit.facts.method(call).filter(|callee| callee.written_params().len() == 1)
                    && let Some(text @ Literal::String(_)) = call.arguments().next().and_then(Node::literal)
                {
                    add(found.texts.entry(callee.member()).or_default(), &text);
                }
            }
        }
        found
    }

    /// The values to try for each parameter of the block. Each list starts with the literal that the source had there.
    pub fn of(&self, draft: &Draft, block: &Block) -> Vec<Vec<Literal>> {
        let pool = |original: &Literal| {
            let position = literals(draft).find(|(_, literal)| *literal == original).map(|(position, _)| position);
            let in_slices = position.as_ref().and_then(|position| self.in_slices.get(position));
            let is_text = matches!(original, Literal::String(_));
            let texts = position.and_then(|(call, ..)| self.texts.get(&call?)).filter(|_| is_text);
            let mut pool = vec![original.clone()];
            in_slices.into_iter().chain(texts).flatten().for_each(|other| add(&mut pool, other));
            pool
        };
        block.params.iter().map(|param| param.original.as_ref().map_or_else(Vec::new, pool)).collect()
    }
}

fn add(pool: &mut Vec<Literal>, literal: &Literal) {
    if pool.len() < MAX_ALTERNATIVES && !pool.contains(literal) {
        pool.push(literal.clone());
    }
}

fn literals<'d>(draft: &'d Draft) -> impl Iterator<Item = (Position, &'d Literal)> {
    let mut call: Option<&Member> = None;
    draft.parts().filter_map(move |part| match part {
        Chunk::Literal(literal, name) => Some(((call.cloned(), name.clone(), literal.ty()), literal)),
        Chunk::Calls(member) => {
            call = Some(member);
            None
        }
        _ => None,
    })
}
