//! The catalogue, and the compiled form of each oracle, made once for a module.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use mockless_model::contract::Oracle;
use mockless_model::{Block, ClassName, Origin};

use crate::gate::CompiledBlock;
use crate::module::Module;
use crate::{EngineError, lock};

/// For the oracles that name only the JDK's classes, and so suit any target.
const SHARED_PACKAGE: &str = "mocklessoracles";

#[derive(Default)]
pub(crate) struct Contracts {
    catalogue: OnceLock<Vec<Oracle>>,
    compiled: Mutex<HashMap<Arc<Block>, Option<CompiledBlock>>>,
}

pub(super) fn catalogue<'m>(module: &'m Module) -> &'m [Oracle] {
    module.contracts.catalogue.get_or_init(|| mockless_contracts::catalogue(&module.index))
}

/// Those of the blocks that compile, each given with the type whose contract it checks.
pub(super) fn compile(
    module: &Module,
    blocks: &[(&Arc<Block>, &ClassName)],
) -> Result<Vec<(Arc<Block>, CompiledBlock)>, EngineError> {
    let mut known = lock(&module.contracts.compiled);
    let mut missing: Vec<(&str, &Arc<Block>)> = Vec::new();
    for (block, contract) in blocks.iter().filter(|(block, _)| !known.contains_key(*block)) {
        let is_ours = module.index.class(contract).is_some_and(|class| class.origin == Origin::Project);
        missing.push((if is_ours { contract.package() } else { SHARED_PACKAGE }, block));
    }
    missing.sort_by_key(|(package, _)| *package);
    for group in missing.chunk_by(|a, b| a.0 == b.0) {
        let plain: Vec<Block> = group.iter().map(|(_, block)| Block::clone(block)).collect();
        let compiled = module.compiler.compile_blocks(&module.index, group[0].0, &plain, module.cancel)?;
        known.extend(group.iter().map(|(_, block)| Arc::clone(block)).zip(compiled));
    }
    Ok(blocks.iter().filter_map(|(block, _)| Some((Arc::clone(block), known.get(*block)?.clone()?))).collect())
}
