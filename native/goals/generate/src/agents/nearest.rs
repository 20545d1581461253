//! The tests so far as examples: which of them gets furthest into a method.

use std::collections::BTreeMap;
use std::sync::Mutex;

use mockless_agents::Coverage;
use mockless_agents::context::Method;
use mockless_emit::Suite;
use mockless_gate::Tests;
use mockless_jvm::source::{self, Compiled};
use mockless_model::{ClassName, Test};
use mockless_project::{EngineError, lock};

use super::lab::Lab;
use super::scope::Scope;

/// Each costs a run in a new class loader.
const MOST_TRIED: usize = 6;

/// Programs of the search, compiled as one test class.
pub(super) struct Programs {
    suite: Suite,
    compiled: Compiled,
    /// The name of each test's method, by its position in the suite.
    names: BTreeMap<usize, String>,
    /// The execution data of those that have been run alone.
    alone: Mutex<BTreeMap<usize, Vec<u8>>>,
}

impl Programs {
    /// Leaves out what javac refuses, as the gate will. Nothing if nothing is left.
    pub fn compile(
        lab: &Lab,
        (target, test_class): (&ClassName, &ClassName),
        tests: Vec<Test>,
    ) -> Result<Option<Programs>, EngineError> {
        let module = lab.module;
        let mut suite = Suite::new(target, test_class, tests);
        while let Some(draft) =
            source::draft(module.settings, &module.index, &suite).filter(|it| !it.methods.is_empty())
        {
            let errors = match module.compiler.compile_test(test_class, &draft.source, module.cancel)? {
                Ok(compiled) => {
                    let names = draft.methods.into_iter().map(|method| (method.test, method.name)).collect();
                    return Ok(Some(Programs { suite, compiled, names, alone: Mutex::default() }));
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

    pub fn exec_of_all(&self, lab: &Lab) -> Result<Vec<u8>, EngineError> {
        self.record(lab, self.names().collect())
    }

    /// Returns the execution data of some tests, whether or not they pass.
    fn record(&self, lab: &Lab, methods: Vec<&str>) -> Result<Vec<u8>, EngineError> {
        let Compiled { class, files } = &self.compiled;
        Ok(lab.testers.borrow().run(&Tests { class, classes: files, methods })?.exec)
    }

    /// Nothing for a test that was left out.
    pub fn exec_of(&self, lab: &Lab, test: &Test) -> Result<Option<Vec<u8>>, EngineError> {
        let Some((at, name)) = self.names.iter().find(|(at, _)| self.suite.tests[**at].body == test.body) else {
            return Ok(None);
        };
        let mut alone = lock(&self.alone);
        if !alone.contains_key(at) {
            alone.insert(*at, self.record(lab, vec![name])?);
        }
        Ok(alone.get(at).cloned())
    }

    /// A few that may lead into the method, or else any one, each as a file and with what it covers.
    pub fn examples(&self, lab: &Lab, scope: &Scope, method: &Method) -> Result<Vec<(String, Coverage)>, EngineError> {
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
            let draft = source::draft(lab.module.settings, &lab.module.index, &alone);
            if let (Some(draft), Some(exec)) = (draft, self.exec_of(lab, test)?) {
                examples.push((without_marker(&draft.source), scope.measure(lab.module, &[&exec])?.coverage));
            }
        }
        Ok(examples)
    }
}

/// The marker is the first block comment of a new file.
pub(super) fn without_marker(source: &str) -> String {
    let parts = source.split_once("/*").and_then(|(before, rest)| Some((before, rest.split_once("*/\n")?.1)));
    parts.map_or(source.to_owned(), |(before, after)| format!("{before}{after}"))
}
