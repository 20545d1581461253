//! Compiles the search's tests, and finds those that get furthest into a method, as examples for the model.

use std::collections::BTreeMap;
use std::sync::Mutex;

use mockless_agents::Coverage;
use mockless_agents::context::Method;
use mockless_emit::Suite;
use mockless_gate::{TestResult, Tests};
use mockless_jvm::source::{self, Compiled};
use mockless_model::{ClassName, Test};
use mockless_module::coverage::CoverageScope;
use mockless_project::{EngineError, lock};

use super::shared::SharedByAgents;

/// How many tests are tried as examples for one method. Each costs a run in a new class loader.
const MOST_TRIED: usize = 6;

/// Programs of the search, compiled as one test class.
pub(super) struct CompiledPrograms {
    suite: Suite,
    compiled: Compiled,
    /// The name of each test's method, by its position in the suite.
    names: BTreeMap<usize, String>,
    /// The JaCoCo execution data of each test that has been run alone, by its position in the suite.
    alone: Mutex<BTreeMap<usize, Vec<u8>>>,
}

impl CompiledPrograms {
    /// Compiles the tests without those that javac refuses, as the gate will. Returns None if no test is left.
    pub fn compile(
        shared: &SharedByAgents,
        (target, test_class): (&ClassName, &ClassName),
        tests: Vec<Test>,
    ) -> Result<Option<CompiledPrograms>, EngineError> {
        let module = shared.module;
        let mut suite = Suite::new(target, test_class, tests);
        while let Some(draft) =
            source::draft(module.settings, &module.index, &suite).filter(|it| !it.methods.is_empty())
        {
            let errors = match module.compiler.compile_test(test_class, &draft.source, module.cancel)? {
                Ok(compiled) => {
                    let names = draft.methods.into_iter().map(|method| (method.test, method.name)).collect();
                    return Ok(Some(CompiledPrograms { suite, compiled, names, alone: Mutex::default() }));
                }
                Err(errors) => errors,
            };
            let lines: Vec<u32> = errors.into_iter().flat_map(|error| error.lines).collect();
            let is_wrong = |range: &std::ops::RangeInclusive<u32>| lines.iter().any(|line| range.contains(line));
            let helpers = draft.helpers.iter().filter(|helper| is_wrong(&helper.lines)).flat_map(|it| it.tests.clone());
            let methods = draft.methods.iter().filter(|method| is_wrong(&method.lines)).map(|method| method.test);
            let refused: Vec<usize> = methods.chain(helpers).collect();
            if refused.is_empty() {
                break;
            }
            let tests = std::mem::take(&mut suite.tests).into_iter().enumerate();
            suite.tests = tests.filter(|(at, _)| !refused.contains(at)).map(|(_, test)| test).collect();
        }
        Ok(None)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.values().map(String::as_str)
    }

    pub fn exec_of_all(&self, shared: &SharedByAgents) -> Result<Vec<u8>, EngineError> {
        self.record(shared, self.names().collect())
    }

    /// Returns the tests that pass as the gate runs them, in other surroundings too.
    pub fn passing(&self, shared: &SharedByAgents) -> Result<Vec<Test>, EngineError> {
        let (Compiled { class, files }, mut tester) = (&self.compiled, shared.testers.borrow());
        let results = tester.run(&Tests { class, classes: files, methods: self.names().collect() })?;
        let has_passed = |result: &TestResult| matches!(result, TestResult::Passed);
        let mut methods: Vec<&str> = self.names().collect();
        methods.retain(|name| results.problem.is_none() && results.by_test.get(*name).is_some_and(has_passed));
        if methods.is_empty() {
            return Ok(Vec::new());
        }
        let flaky = tester.find_flaky(Tests { class, classes: files, methods: methods.clone() })?;
        methods.retain(|name| !flaky.contains_key(*name));
        let passing = self.names.iter().filter(|(_, name)| methods.contains(&name.as_str()));
        Ok(passing.map(|(at, _)| self.suite.tests[*at].clone()).collect())
    }

    /// Returns the execution data of some tests, whether or not they pass.
    fn record(&self, shared: &SharedByAgents, methods: Vec<&str>) -> Result<Vec<u8>, EngineError> {
        let Compiled { class, files } = &self.compiled;
        Ok(shared.testers.borrow().run(&Tests { class, classes: files, methods })?.exec)
    }

    /// Returns the execution data of one test run alone, or None if it did not compile.
    pub fn exec_of(&self, shared: &SharedByAgents, test: &Test) -> Result<Option<Vec<u8>>, EngineError> {
        let Some((at, name)) = self.names.iter().find(|(at, _)| self.suite.tests[**at].body == test.body) else {
            return Ok(None);
        };
        let mut alone = lock(&self.alone);
        if !alone.contains_key(at) {
            alone.insert(*at, self.record(shared, vec![name])?);
        }
        Ok(alone.get(at).cloned())
    }

    /// Returns a few tests that may lead into the method, or else any one, each as a file and with what it covers.
    pub fn examples(
        &self,
        shared: &SharedByAgents,
        scope: &CoverageScope,
        method: &Method,
    ) -> Result<Vec<(String, Coverage)>, EngineError> {
        let ways = scope.ways_into(&method.member);
        let distance = |test: &Test| match test.case().and_then(|case| case.program.statements[case.focus].op.member())
        {
            Some(called) if called.name == method.member.name => 0,
            Some(called) if ways.contains(&*called.name) => 1,
            _ => 2,
        };
        let mut tests: Vec<&Test> = self.names.keys().map(|at| &self.suite.tests[*at]).collect();
        tests.sort_by_key(|test| (distance(test), std::cmp::Reverse(test.case().map(|case| case.focus))));
        let promising = tests.iter().filter(|test| distance(test) < 2).count();
        let mut examples = Vec::new();
        for test in tests.into_iter().take(promising.clamp(1, MOST_TRIED)) {
            let alone = Suite::new(&self.suite.target, &self.suite.test_class, vec![test.clone()]);
            let draft = source::draft(shared.module.settings, &shared.module.index, &alone);
            if let (Some(draft), Some(exec)) = (draft, self.exec_of(shared, test)?) {
                let coverage = scope.measure(shared.module, &[&exec])?.coverage;
                examples.push((mockless_java::marker::replaced(&draft.source, ""), coverage));
            }
        }
        Ok(examples)
    }
}
