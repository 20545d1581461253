//! Loads the catalogue of oracles and compiles each oracle, once for a module.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use mockless_jvm::CompiledBlock;
use mockless_model::contract::{Finding, Oracle};
use mockless_model::{Block, ClassName, Member, Origin};
use mockless_module::Module;
use mockless_project::{EngineError, lock};

/// The package of the compiled oracles that name only the JDK's classes, and so suit any target.
const SHARED_PACKAGE: &str = "mocklessoracles";

pub struct Contracts<'a> {
    pub module: &'a Module<'a>,
    catalogue: OnceLock<Vec<Oracle>>,
    compiled: Mutex<HashMap<Arc<Block>, Option<CompiledBlock>>>,
    /// The crashes that have been tried in a fresh JVM, by id. One whose test did not fail as it should is `None`.
    pub(crate) crashes: Mutex<HashMap<String, Option<Finding>>>,
}

impl<'a> Contracts<'a> {
    pub fn new(module: &'a Module<'a>) -> Self {
        Contracts { module, catalogue: OnceLock::new(), compiled: Mutex::default(), crashes: Mutex::default() }
    }

    pub fn catalogue(&self) -> &[Oracle] {
        self.catalogue.get_or_init(|| mockless_contracts::catalogue(&self.module.index))
    }

    /// Whether the method's declaration or Javadoc allows the exception, or with `None` a call that never ends.
    pub fn excuses_crash(&self, method: &Member, exception: Option<&ClassName>) -> bool {
        mockless_contracts::excuses_crash(&self.module.knowledge, method, exception)
    }

    /// Compiles oracles, each given with the type whose contract it checks, and returns those that compile.
    pub fn compile(
        &self,
        blocks: &[(&Arc<Block>, &ClassName)],
    ) -> Result<Vec<(Arc<Block>, CompiledBlock)>, EngineError> {
        let module = self.module;
        let mut known = lock(&self.compiled);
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
}
