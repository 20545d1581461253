//! The tests of one class so far, and what they cover and kill: the agents' [`Jvm`].

use std::collections::BTreeSet;
use std::fs;
use std::sync::Mutex;

use mockless_agents::context::{self, Method};
use mockless_agents::jvm::{Diagnostic, Fault, Halted, Passed, Survivor};
use mockless_agents::{Coverage, Jvm};
use mockless_jvm::source::Measured;
use mockless_model::{ClassName, SourceTest, Test, TestBody, TestOrigin};
use mockless_module::targets::Target;
use mockless_mutants::{Fate, Kills};
use mockless_project::{EngineError, lock};

use super::identity;
use super::lab::Lab;
use super::nearest::Programs;
use super::scope::Scope;
use super::{mutants, resume};

/// Each costs two new JVMs and a share of the class's budget.
const MOST_RESUMPTIONS: usize = 2;

pub(super) struct Tally<'t, 'a> {
    lab: &'t Lab<'a>,
    target: &'t Target,
    test_class: &'t ClassName,
    scope: Scope,
    kills: Kills,
    measured: Measured,
    /// The lines that the project's tests cover in full. A mutant there that has not met them may well be dead.
    theirs: BTreeSet<u32>,
    programs: Vec<Programs>,
    /// What each of the model's tests covers alone.
    written: Vec<Coverage>,
    resumptions_left: usize,
    failure: Mutex<Option<EngineError>>,
}

impl<'t, 'a> Tally<'t, 'a> {
    /// `kills` holds the class's mutants and the search's tests.
    pub fn open(
        lab: &'t Lab<'a>,
        target: &'t Target,
        test_class: &'t ClassName,
        mut kills: Kills,
        has_search: bool,
    ) -> Result<Self, EngineError> {
        let (module, scope) = (lab.module, Scope::of(lab.module, target));
        let read = |path| fs::read(path).map_err(EngineError::io("read", path));
        let baseline = module.settings.baseline.exec.as_deref().map(read).transpose()?.unwrap_or_default();
        let mut measured = scope.measure(module, &[&baseline])?;
        let gaps = measured.coverage.gaps();
        let is_whole = |line: &u32| !gaps.lines.contains(line) && !gaps.branches.contains(line);
        let theirs = measured.coverage.0.keys().copied().filter(is_whole).collect();
        kills.is_partial |= target.is_partial();

        let tests = kills.candidates().filter(|test| test.case().is_some()).cloned().collect();
        let programs = Vec::from_iter(Programs::compile(lab, (&target.class, test_class), tests)?);
        for found in &programs {
            measured = scope.measure(module, &[&measured.exec, &found.exec_of_all(lab)?])?;
        }
        let resumptions_left = if has_search { MOST_RESUMPTIONS } else { 0 };
        let (written, failure) = Default::default();
        Ok(Tally {
            lab,
            target,
            test_class,
            scope,
            kills,
            measured,
            theirs,
            programs,
            written,
            resumptions_left,
            failure,
        })
    }

    /// All tests, unless the machinery broke on the way.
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
            .filter(|mutant| !dead.contains(mutant) && self.kills.before.fates[*mutant] != Fate::Killed)
            .collect()
    }

    fn is_worth_a_test(&self, mutant: usize) -> bool {
        let line = self.kills.before.mutants[mutant].line;
        let may_be_dead = self.kills.before.fates[mutant] == Fate::Untried && self.theirs.contains(&line);
        self.measured.coverage.0.contains_key(&line) && !may_be_dead
    }

    /// Counts the test's coverage in if it earns its place.
    fn earns(&mut self, exec: &[u8], kills: &[usize]) -> Result<bool, EngineError> {
        let with = self.scope.measure(self.lab.module, &[&self.measured.exec, exec])?;
        let live = self.live_mutants();
        let earns = with.coverage.score() > self.measured.coverage.score()
            || kills.iter().any(|mutant| live.contains(mutant) && self.is_worth_a_test(*mutant));
        if earns {
            self.measured = with;
        }
        Ok(earns)
    }

    fn take(&mut self, passed: &[&Passed]) -> Result<Vec<bool>, EngineError> {
        let tests: Vec<&SourceTest> = passed.iter().map(|passed| &passed.test).collect();
        let classes = (&self.target.class, self.test_class);
        let kills = mutants::kills(self.lab, classes, &tests, &self.live_mutants(), self.kills.before.mutants.len())?;
        let mut taken = Vec::new();
        for (Passed { test, exec }, kills) in passed.iter().zip(kills) {
            taken.push(self.earns(exec, &kills)?);
            if taken.last() == Some(&true) {
                let coverage = self.scope.measure(self.lab.module, &[exec])?.coverage;
                let methods = context::methods(&self.lab.module.knowledge, &self.target.class);
                let id = identity::of_source(&methods, &coverage, &self.kills.describe(&kills));
                self.kills.add(Test { id, origin: TestOrigin::Model, body: TestBody::Source(test.clone()) }, kills);
                self.written.push(coverage);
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
        let mut standing = self.kills.before.clone();
        standing.fates.fill(Fate::Killed);
        for mutant in self.live_mutants().into_iter().filter(|mutant| self.is_worth_a_test(*mutant)) {
            standing.fates[mutant] = Fate::Alive;
        }
        let found = resume::search(self.lab, self.target, written, self.test_class, &self.measured.exec, standing)?;
        let tests = found.candidates().cloned().collect();
        let Some(programs) = Programs::compile(self.lab, (&self.target.class, self.test_class), tests)? else {
            return Ok(0);
        };
        let before = self.kills.tests.len();
        for (test, mut kills) in found.tests {
            kills.retain(|mutant| *mutant < self.kills.before.mutants.len());
            if let Some(exec) = programs.exec_of(self.lab, &test)?
                && self.earns(&exec, &kills)?
            {
                self.kills.add(test, kills);
            }
        }
        let added = self.kills.tests[before..].iter().map(|(test, _)| test.clone()).collect();
        self.programs.extend(Programs::compile(self.lab, (&self.target.class, self.test_class), added)?);
        Ok(self.kills.tests.len() - before)
    }
}

impl Jvm for Tally<'_, '_> {
    fn compile(&self, source: &str) -> Result<Vec<Diagnostic>, Halted> {
        let module = self.lab.module;
        Ok(self.halt(module.compiler.compile_test(self.test_class, source, module.cancel))?.err().unwrap_or_default())
    }

    fn run(&self, test: &SourceTest) -> Result<Result<Vec<u8>, Fault>, Halted> {
        let module = self.lab.module;
        match self.halt(module.compiler.compile_test(self.test_class, &test.source, module.cancel))? {
            Ok(compiled) => self.halt(super::try_test::try_test(&mut self.lab.testers.borrow(), &compiled, &test.name)),
            Err(errors) => Ok(Err(Fault::Compile(errors))),
        }
    }

    fn offer(&mut self, tests: &[&Passed]) -> Result<Vec<bool>, Halted> {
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

    fn survivors(&self) -> Vec<Survivor> {
        let unreached = self.measured.coverage.gaps().lines;
        let worthy = self.live_mutants().into_iter().filter(|mutant| self.is_worth_a_test(*mutant));
        let survivors = worthy.map(|id| {
            let mutant = &self.kills.before.mutants[id];
            Survivor { id, line: mutant.line, change: mutant.description.clone() }
        });
        survivors.filter(|survivor| !unreached.contains(&survivor.line)).collect()
    }

    fn test_names(&self) -> Vec<String> {
        let written = self.kills.candidates().filter_map(Test::source).map(|test| test.name.as_str());
        self.programs.iter().flat_map(Programs::names).chain(written).map(str::to_owned).collect()
    }

    fn nearest(&self, method: &Method) -> Result<Option<String>, Halted> {
        let written = self.kills.candidates().filter_map(Test::source).map(|test| test.source.clone());
        let mut examples: Vec<(String, Coverage)> = written.zip(self.written.iter().cloned()).collect();
        for programs in &self.programs {
            examples.extend(self.halt(programs.examples(self.lab, &self.scope, method))?);
        }
        let reach = |(source, coverage): &(String, Coverage)| {
            (coverage.lines(method.lines.clone()).covered, std::cmp::Reverse(source.len()))
        };
        Ok(examples.into_iter().max_by_key(reach).map(|(source, _)| source))
    }
}
