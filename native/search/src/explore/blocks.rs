//! Runs each building block before the search leans on it, and opens the search with those that work.

use std::sync::Arc;

use mockless_model::{Arg, Block, BlockKind, Program};

use super::{MANY_STEPS, Obstacles};
use crate::budget::Meter;
use crate::compose::Composer;
use crate::executor::{Detail, Ending, How, Realm, Stopped};

const TRIES: usize = 40;
const MOST_OPENINGS: usize = 96;
const OPENINGS_A_PAIR: usize = 4;

/// Returns the blocks that gave an object. One that never does, though it has no open input to blame, is not offered again.
pub(crate) fn try_blocks(composer: &mut Composer, meter: &mut Meter, share: f64) -> Result<Vec<Arc<Block>>, Stopped> {
    let deadline = meter.spent() + share;
    let mut working = Vec::new();
    for block in &composer.catalog.subject.blocks {
        let op = composer.catalog.block_op(block);
        if composer.catalog.op(op).record.is_resting
            || matches!(block.kind, BlockKind::FileContent | BlockKind::Overwrite)
        {
            continue;
        }
        let is_closed = block.params.iter().all(|param| param.original.is_some());
        let mut works = false;
        for _ in 0..if is_closed { 1 } else { TRIES } {
            if meter.is_late(deadline) {
                break;
            }
            let mut program = Program::default();
            let Some(var) = composer.call(&mut program, op, None, 1) else { continue };
            // The values that stood in the source are the ones known to go together.
            for (arg, values) in program.statements[var].args.iter_mut().zip(&composer.catalog.op(op).examples) {
                *arg = values.first().cloned().map_or(arg.clone(), Arg::Literal);
            }
            let how = How { realm: Realm::Search, detail: Detail::Coverage, steps: MANY_STEPS };
            let run = meter.run_one(program.clone().into(), how)?;
            composer.learn(&program, &run, &mut Obstacles::default());
            works = run.ending == Ending::Returned && run.present >> var & 1 == 1;
            if works {
                composer.harvest(&program, &run, true, None);
                working.push(block.clone());
                break;
            }
        }
        // Its other values may still work: the first file that a test opens may be one that is meant to be broken.
        let has_others = composer.catalog.op(op).examples.iter().any(|values| values.len() > 1);
        if is_closed && !works && !has_others && !meter.is_late(deadline) {
            composer.catalog.record(op).ban();
        }
    }
    Ok(working)
}

/// Programs that hand a mined object to a method of the target that takes one. Chance alone is slow to pair them where
/// each call is costly.
pub(crate) fn openings(composer: &mut Composer, working: &[Arc<Block>]) -> Vec<Program> {
    let mut pairs = Vec::new();
    for block in working.iter().filter(|block| matches!(block.kind, BlockKind::Usage { .. })) {
        let catalog = &mut composer.catalog;
        let maker = catalog.block_op(block);
        for entry in catalog.entries.clone() {
            let (made, params) = (catalog.op(maker).returns, catalog.op(entry).params.clone());
            let takes = |slot: &usize| {
                !catalog.ty(params[*slot]).is_class("java/lang/Object") && catalog.fits(made, params[*slot])
            };
            pairs.extend(
                (0..params.len()).find(takes).into_iter().flat_map(|slot| [(maker, entry, slot); OPENINGS_A_PAIR]),
            );
        }
    }
    let mut programs = Vec::new();
    while !pairs.is_empty() && programs.len() < MOST_OPENINGS {
        let (maker, entry, slot) = pairs.swap_remove(composer.chance.below(pairs.len()));
        let Some((recipe, var)) = composer.catalog.op(maker).record.recipes.first().cloned() else { continue };
        let mut program = Program::clone(&recipe);
        let receiver = (slot == 0 && composer.catalog.op(entry).op.has_receiver()).then_some(var);
        if let Some(call) = composer.call(&mut program, entry, receiver, 0) {
            program.statements[call].args[slot] = Arg::Var(var);
            programs.push(composer.tidy(program));
        }
    }
    programs
}
