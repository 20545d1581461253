//! Keeps the tests of one class so far with what they cover and kill, and runs new ones. This is the agents' [`Jvm`].

use std::collections::BTreeSet;
use std::fs;
use std::sync::Mutex;

use mockless_agents::context::{self, Method};
use mockless_agents::jvm::{Diagnostic, Fault, Halted, Passed, Survivor, Taken};
use mockless_agents::{Coverage, Jvm, MissedWays};
use mockless_gate::Question;
use mockless_jvm::source::Measured;
use mockless_model::{Actual, ClassName, SourceTest, Test, TestBody, TestOrigin};
use mockless_module::coverage::CoverageScope;
use mockless_module::source_words;
use mockless_module::targets::Target;
use mockless_mutants::{Kills, MutantStatus};
use mockless_project::{EngineError, lock};

use super::mutants::Noticed;
use super::nearest::CompiledPrograms;
use super::shared::SharedByAgents;
use super::try_test::try_test;
use super::{identity, missed_ways, mutants, resume};

/// How often the search may go on from the model's tests for one class. Each time costs a share of the class's budget.
const MOST_RESUMPTIONS: usize = 2;

pub(super) struct TestsSoFar<'t, 'a> {
    shared: &'t SharedByAgents<'a>,
    target: &'t Target,
    test_class: &'t ClassName,
    scope: CoverageScope,
    kills: Kills,
    measured: Measured,
    /// The lines that the project's own tests cover in full. An untried mutant on one of them is presumed killed.
    covered_by_existing: BTreeSet<u32>,
    programs: Vec<CompiledPrograms>,
    /// What each of the model's tests covers alone.
    model_coverage: Vec<Coverage>,
    resumptions_left: usize,
    failure: Mutex<Option<EngineError>>,
}

impl<'t, 'a> TestsSoFar<'t, 'a> {
    /// Measures the tests that exist already. `kills` holds the class's mutants and the search's tests.
    pub fn open(
        shared: &'t SharedByAgents<'a>,
        target: &'t Target,
        test_class: &'t ClassName,
        mut kills: Kills,
        has_search: bool,
    ) -> Result<Self, EngineError> {
        let (module, scope) = (shared.module, CoverageScope::of(shared.module, target));
        let read = |path| fs::read(path).map_err(EngineError::io("read", path));
        let baseline = module.settings.baseline.exec.as_deref().map(read).transpose()?.unwrap_or_default();
        let mut measured = scope.measure(module, &[&baseline])?;
        let gaps = measured.coverage.gaps();
        let is_whole = |line: &u32| !gaps.lines.contains(line) && !gaps.branches.contains(line);
        let covered_by_existing = measured.coverage.0.keys().copied().filter(is_whole).collect();
        kills.is_partial |= target.is_partial();

        let tests = kills.candidates().filter(|test| test.case().is_some()).cloned().collect();
        let programs = Vec::from_iter(CompiledPrograms::compile(shared, (&target.class, test_class), tests)?);
        for found in &programs {
            measured = scope.measure(module, &[&measured.exec, &found.exec_of_all(shared)?])?;
        }
        let resumptions_left = if has_search { MOST_RESUMPTIONS } else { 0 };
        let (model_coverage, failure) = Default::default();
        Ok(TestsSoFar {
            shared,
            target,
            test_class,
            scope,
            kills,
            measured,
            covered_by_existing,
            programs,
            model_coverage,
            resumptions_left,
            failure,
        })
    }

    /// Returns all tests, or the error that halted the agents.
    pub fn close(self) -> Result<Kills, EngineError> {
        let failure = lock(&self.failure).take();
        failure.map_or(Ok(self.kills), Err)
    }

    fn halt<T>(&self, result: Result<T, EngineError>) -> Result<T, Halted> {
        result.map_err(|error| {
            lock(&self.failure).get_or_insert(error);
            Halted
        })
    }

    fn live_mutants(&self) -> Vec<usize> {
        let dead: BTreeSet<&usize> = self.kills.tests.iter().flat_map(|(_, kills)| kills).collect();
        (0..self.kills.before.mutants.len())
            .filter(|mutant| !dead.contains(mutant) && self.kills.before.statuses[*mutant] != MutantStatus::Killed)
            .collect()
    }

    fn is_worth_a_test(&self, mutant: usize) -> bool {
        let line = self.kills.before.mutants[mutant].line;
        let may_be_dead =
            self.kills.before.statuses[mutant] == MutantStatus::Untried && self.covered_by_existing.contains(&line);
        self.measured.coverage.0.contains_key(&line) && !may_be_dead
    }

    /// Adds a test's coverage if it covers or kills something new, and says whether it did.
    fn keep_if_useful(&mut self, exec: &[u8], kills: &[usize]) -> Result<bool, EngineError> {
        let merged = self.scope.measure(self.shared.module, &[&self.measured.exec, exec])?;
        let live = self.live_mutants();
        let is_useful = merged.coverage.score() > self.measured.coverage.score()
            || kills.iter().any(|mutant| live.contains(mutant) && self.is_worth_a_test(*mutant));
        if is_useful {
            self.measured = merged;
        }
        Ok(is_useful)
    }

    fn take(&mut self, passed: &[&Passed]) -> Result<Vec<Taken>, EngineError> {
        let tests: Vec<&SourceTest> = passed.iter().map(|passed| &passed.test).collect();
        let classes = (&self.target.class, self.test_class);
        let kills =
            mutants::kills(self.shared, classes, &tests, &self.live_mutants(), self.kills.before.mutants.len())?;
        let mut taken = Vec::new();
        for (Passed { test, exec }, Noticed { kills, is_blind }) in passed.iter().zip(kills) {
            if is_blind {
                taken.push(Taken::ChecksNothing);
                continue;
            }
            let is_useful = self.keep_if_useful(exec, &kills)?;
            taken.push(if is_useful { Taken::Kept } else { Taken::NothingNew });
            if is_useful {
                let coverage = self.scope.measure(self.shared.module, &[exec])?.coverage;
                let methods = context::methods(&self.shared.module.knowledge, &self.target.class);
                let id = identity::of_source(&methods, &coverage, &self.kills.describe(&kills));
                self.kills.add(Test { id, origin: TestOrigin::Model, body: TestBody::Source(test.clone()) }, kills);
                self.model_coverage.push(coverage);
            }
        }
        Ok(taken)
    }

    fn resume(&mut self) -> Result<usize, EngineError> {
        let gaps = self.measured.coverage.gaps();
        if self.resumptions_left == 0 || (gaps.lines.is_empty() && gaps.branches.is_empty()) {
            return Ok(0);
        }
        self.resumptions_left -= 1;
        let written = self.kills.candidates().filter(|test| test.origin == TestOrigin::Model).cloned().collect();
        let mut existing_kills = self.kills.before.clone();
        existing_kills.statuses.fill(MutantStatus::Killed);
        for mutant in self.live_mutants().into_iter().filter(|mutant| self.is_worth_a_test(*mutant)) {
            existing_kills.statuses[mutant] = MutantStatus::Alive;
        }
        let name = ClassName::new(&format!("{}Resumed{}Test", self.test_class.as_str(), self.resumptions_left));
        let found =
            resume::search(self.shared, self.target, written, &name, self.measured.exec.clone(), existing_kills)?;
        let (classes, tests) = ((&self.target.class, self.test_class), found.candidates().cloned().collect());
        let Some(programs) = CompiledPrograms::compile(self.shared, classes, tests)? else { return Ok(0) };
        let before = self.kills.tests.len();
        for (test, mut kills) in found.tests {
            kills.retain(|mutant| *mutant < self.kills.before.mutants.len());
            if let Some(exec) = programs.exec_of(self.shared, &test)?
                && self.keep_if_useful(&exec, &kills)?
            {
                self.kills.add(test, kills);
            }
        }
        let added = self.kills.tests[before..].iter().map(|(test, _)| test.clone()).collect();
        self.programs.extend(CompiledPrograms::compile(self.shared, classes, added)?);
        Ok(self.kills.tests.len() - before)
    }
}

impl Jvm for TestsSoFar<'_, '_> {
    fn compile(&self, source: &str) -> Result<Vec<Diagnostic>, Halted> {
        let module = self.shared.module;
        Ok(self.halt(module.compiler.compile_test(self.test_class, source, module.cancel))?.err().unwrap_or_default())
    }

    fn run(&self, test: &SourceTest) -> Result<Result<Vec<u8>, Fault>, Halted> {
        let module = self.shared.module;
        match self.halt(module.compiler.compile_test(self.test_class, &test.source, module.cancel))? {
            Ok(compiled) => self.halt(try_test(&mut self.shared.testers.borrow(), &compiled, &test.name)),
            Err(errors) => Ok(Err(Fault::Compile(errors))),
        }
    }

    fn actual(&self, test: &SourceTest, offset: usize, expression: &str) -> Result<Option<Actual>, Halted> {
        let question = Question { test: &test.name, offset, expression };
        let answers =
            self.halt(self.shared.testers.borrow().actual_values(self.test_class, &test.source, vec![question]))?;
        Ok(answers.into_values().flatten().next().flatten())
    }

    fn offer(&mut self, tests: &[&Passed]) -> Result<Vec<Taken>, Halted> {
        let taken = self.take(tests);
        self.halt(taken)
    }

    fn resume_search(&mut self) -> Result<usize, Halted> {
        let added = self.resume();
        self.halt(added)
    }

    fn coverage(&self) -> &Coverage {
        &self.measured.coverage
    }

    fn missed_ways(&self) -> Result<MissedWays, Halted> {
        self.halt(missed_ways::of(self.shared, &self.target.class, &self.measured))
    }

    fn survivors(&self) -> Vec<Survivor> {
        let unreached = self.measured.coverage.gaps().lines;
        let worthy = self.live_mutants().into_iter().filter(|mutant| self.is_worth_a_test(*mutant));
        let (unit, mutants) = (self.shared.module.knowledge.unit(&self.target.class), &self.kills.before.mutants);
        let survivors = worthy.filter_map(|id| {
            let words = source_words::mutants::of(unit, mutants, id);
            (!words.is_equivalent).then_some(Survivor { id, line: mutants[id].line, change: words.change })
        });
        survivors.filter(|survivor| !unreached.contains(&survivor.line)).collect()
    }

    fn test_names(&self) -> Vec<String> {
        let written = self.kills.candidates().filter_map(Test::source).map(|test| test.name.as_str());
        self.programs.iter().flat_map(CompiledPrograms::names).chain(written).map(str::to_owned).collect()
    }

    fn nearest(&self, method: &Method) -> Result<Option<String>, Halted> {
        let written = self.kills.candidates().filter_map(Test::source).map(|test| test.source.clone());
        let mut examples: Vec<(String, Coverage)> = written.zip(self.model_coverage.iter().cloned()).collect();
        for programs in &self.programs {
            examples.extend(self.halt(programs.examples(self.shared, &self.scope, method))?);
        }
        let reach = |(source, coverage): &(String, Coverage)| {
            (coverage.lines(method.lines.clone()).covered, std::cmp::Reverse(source.len()))
        };
        Ok(examples.into_iter().max_by_key(reach).map(|(source, _)| source))
    }
}
