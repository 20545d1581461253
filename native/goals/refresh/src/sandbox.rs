//! Compiles versions of a file and runs their tests under the guard, while refresh works out what to change.

use std::collections::BTreeMap;

use mockless_gate::{TestJvms, TestResult, Tester, Tests};
use mockless_jvm::source::wire::ClassFiles;
use mockless_module::Module;
use mockless_project::EngineError;

use super::revision::Revision;

pub(super) struct Sandbox<'a> {
    pub module: &'a Module<'a>,
    pub tester: Tester<'a>,
}

pub(super) type TestResults = BTreeMap<String, TestResult>;

impl<'a> Sandbox<'a> {
    pub fn new(module: &'a Module<'a>, jvms: &'a dyn TestJvms) -> Self {
        Sandbox { module, tester: Tester::new(jvms, "refresh", None, module.cancel) }
    }

    pub fn run(&mut self, file: &Revision, classes: &ClassFiles, tests: &[String]) -> Result<TestResults, EngineError> {
        let mut results = self.tester.run_each(&Tests::new(&file.class, classes, tests))?;
        for result in results.values_mut() {
            // Do not blame a test for what may be the doing of a person's set-up, which may need what the guard forbids.
            if let TestResult::Misbehaved(how) = result
                && file.has_hand_written_fixture()
            {
                *result = TestResult::NotRun(format!("with the class's own fixtures, a test {how}"));
            }
        }
        Ok(results)
    }
}
