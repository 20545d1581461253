//! What the searches of all classes share.

use std::time::Duration;

use mockless_findings::{CachedOracles, Contracts};
use mockless_jvm::worker::Session;
use mockless_model::ClassName;
use mockless_module::Module;
use mockless_mutants::{ExistingKills, ExistingTests};
use mockless_search::executor::{Layout, Stopped};
use mockless_search::{Pool, Subject};
use mockless_supply::{Fakes, Supply};

pub(crate) struct Context<'a> {
    pub module: &'a Module<'a>,
    pub supply: Supply<'a>,
    pub existing: ExistingTests,
    pub contracts: Contracts<'a>,
    pub oracles: CachedOracles,
    /// The programs that built objects for earlier classes, which later searches may reuse.
    pub pool: Pool,
}

impl<'a> Context<'a> {
    pub fn new(module: &'a Module<'a>, fakes: &'a Fakes, targets: Vec<ClassName>, oracles: CachedOracles) -> Self {
        let container_starts = mockless_supply::container_starts(module.settings);
        Context {
            module,
            supply: Supply::new(module).with_database_of(fakes),
            existing: ExistingTests::new(module.settings, &module.index, targets, container_starts),
            contracts: Contracts::new(module),
            oracles,
            pool: Pool::default(),
        }
    }

    /// Runs the project's own tests against the subject's mutants. Returns None if they do not reach the class.
    pub fn run_existing_tests(
        &self,
        session: &mut Session,
        subject: &Subject,
        layout: &Layout,
        time: Duration,
    ) -> Result<Option<ExistingKills>, Stopped> {
        let Module { settings, index, .. } = self.module;
        mockless_mutants::run_existing_tests(settings, index, &self.existing, session, subject, layout, time)
    }
}
