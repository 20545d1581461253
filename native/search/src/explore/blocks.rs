//! Tries each [`Block`], a helper method that builds an object, and writes the first programs from those that work.

use std::sync::Arc;

use mockless_model::{Arg, Block, BlockKind, Program};

use super::Obstacles;
use crate::budget::Meter;
use crate::compose::Composer;
use crate::executor::{Ending, LoaderScope, Stopped};
use crate::tuning::*;

/// Returns the blocks that gave an object. One that fails with the arguments of the code it was mined from is banned.
pub(crate) fn try_blocks(composer: &mut Composer, meter: &mut Meter, share: f64) -> Result<Vec<Arc<Block>>, Stopped> {
    let deadline = meter.spent() + share;
    let mut working = Vec::new();
    for block in &composer.catalog.subject.blocks {
        let op = composer.catalog.block_op(block);
        if composer.catalog.op(op).stats.is_disabled
            || matches!(block.kind, BlockKind::FileContent | BlockKind::Overwrite | BlockKind::Bean(_))
            || (block.kind == BlockKind::Wiring && block.returns == mockless_model::Type::Void)
            || block.kind == BlockKind::Ambient
            || (matches!(block.kind, BlockKind::Inherited { .. }) && !block.returns.is_reference())
        {
            continue;
        }
        let params = composer.catalog.op(op).params.clone();
        let is_fixed = |(param, ty): (&mockless_model::BlockParam, &_)| {
            param.original.is_some() || composer.catalog.single_of(*ty).is_some()
        };
        let is_closed = block.params.iter().zip(params.iter()).all(is_fixed);
        let mut works = false;
        for _ in 0..if is_closed { 1 } else { BLOCK_TRIES } {
            if meter.is_late(deadline) {
                break;
            }
            let mut program = Program::default();
            let Some(var) = composer.call(&mut program, op, None, 1) else { continue };
            // Use the arguments from the code that the block was mined from, because they are known to work together.
            for (arg, values) in program.statements[var].args.iter_mut().zip(&composer.catalog.op(op).examples) {
                *arg = values.first().cloned().map_or(arg.clone(), Arg::Literal);
            }
            let run = meter.coverage_of(&program, LoaderScope::Search, MANY_STEPS)?;
            composer.learn(&program, &run, &mut Obstacles::default());
            works = run.ending == Ending::Returned && run.present >> var & 1 == 1;
            if !works && block.kind.is_single() {
                tracing::debug!(block.name, ending = ?run.ending, "a single object could not be made");
            }
            if works {
                composer.remember_recipes(&program, &run, true, None);
                working.push(block.clone());
                break;
            }
        }
        // Do not ban a block with other arguments to try. The first file that a test opens may be broken on purpose.
        let has_others = composer.catalog.op(op).examples.iter().any(|values| values.len() > 1);
        if (is_closed || block.kind.is_single()) && !works && !has_others && !meter.is_late(deadline) {
            composer.catalog.stats(op).is_banned = true;
        }
    }
    Ok(working)
}

/// Programs that pass an object, built as the project's code builds it, to a method of the target. A random search is
/// slow to pair the two if calls are costly.
pub(super) fn seed_programs(composer: &mut Composer) -> Vec<Program> {
    let mut pairs = Vec::new();
    let catalog = &mut composer.catalog;
    for block in catalog.subject.blocks.iter().filter(|block| matches!(block.kind, BlockKind::Usage { .. })) {
        let maker = catalog.block_op(block);
        if catalog.op(maker).stats.recipes.is_empty() || catalog.op(maker).costs.of_making() > catalog.tolerance {
            continue;
        }
        let callers = catalog.indirect_entries.iter().take(MOST_SEEDED_CALLERS);
        let mut entries: Vec<_> = catalog.entries.iter().chain(callers).copied().collect();
        entries.retain(|entry| catalog.realism(*entry) > 0.0 && !catalog.op(*entry).is_roundabout);
        for entry in entries {
            let (made, params) = (catalog.op(maker).returns, catalog.op(entry).params.clone());
            let takes = |arg_index: &usize| {
                !catalog.ty(params[*arg_index]).is_class("java/lang/Object") && catalog.fits(made, params[*arg_index])
            };
            if let Some(arg_index) = (0..params.len()).find(takes) {
                pairs.extend([(maker, entry, arg_index); SEED_PROGRAMS_PER_PAIR]);
            }
        }
    }
    let mut programs = Vec::new();
    while !pairs.is_empty() && programs.len() < MOST_SEED_PROGRAMS {
        let (maker, entry, arg_index) = pairs.swap_remove(composer.chance.below(pairs.len()));
        let Some((recipe, var)) = composer.catalog.op(maker).stats.recipes.first().cloned() else { continue };
        let mut program = Program::clone(&recipe);
        let receiver = (arg_index == 0 && composer.catalog.op(entry).op.has_receiver()).then_some(var);
        if let Some(call) = composer.call(&mut program, entry, receiver, 0) {
            program.statements[call].args[arg_index] = Arg::Var(var);
            programs.push(composer.tidy(program));
        }
    }
    programs
}
