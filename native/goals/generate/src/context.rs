//! What the searches of all classes share.

use mockless_findings::Contracts;
use mockless_module::Module;
use mockless_mutants::ExistingTests;
use mockless_search::Pool;
use mockless_supply::Supply;

pub(crate) struct Context<'a> {
    pub module: &'a Module<'a>,
    pub supply: Supply<'a>,
    pub existing: ExistingTests,
    pub contracts: Contracts<'a>,
    /// The programs that built objects for earlier classes, which later searches may reuse.
    pub pool: Pool,
}

impl<'a> Context<'a> {
    pub fn new(module: &'a Module<'a>) -> Self {
        Context {
            module,
            supply: Supply::new(module),
            existing: ExistingTests::new(module.settings, &module.index),
            contracts: Contracts::new(module),
            pool: Pool::default(),
        }
    }
}
