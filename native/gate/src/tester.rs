//! Runs tests under the guard: once under the project's test framework, and again in other orders and surroundings.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use mockless_jvm::launch::Surroundings;
use mockless_jvm::source::wire::{Mode, Source, Unit};
use mockless_model::ClassName;
use mockless_project::{EngineError, lock};

use crate::{Results, TestJvm, TestJvms, TestResult, Tests};

/// Tests run in this many surroundings (locale, zone, date and folder): the build's own, and three others.
pub(crate) const SURROUNDINGS: usize = 4;

/// JVMs are replaced after this many test classes, since libraries may hold on to the classes of earlier tests.
const MOST_CLASSES_PER_JVM: usize = 512;

/// For each of the surroundings in turn, the ways in which tests are rerun there.
type Plan = &'static [&'static [Mode]];

/// The reruns that a new test must pass to be accepted.
pub(crate) const THOROUGH: Plan = &[
    &[Mode::Ordered, Mode::Alone, Mode::Scenarios],
    &[Mode::Ordered, Mode::Alone],
    &[Mode::Ordered, Mode::Alone],
    &[Mode::Ordered, Mode::Alone],
];

/// The reruns for a test that is still being written or repaired, which need only two JVMs.
const QUICK: Plan = &[&[Mode::Scenarios], &[Mode::Ordered]];

/// A test that fails with one of these errors shows a broken class path or machine, and says nothing about the code.
const ERRORS_OF_THE_MACHINE: [&str; 3] =
    ["java.lang.NoClassDefFoundError", "java.lang.UnsatisfiedLinkError", "java.lang.OutOfMemoryError"];

/// Compiles and runs tests. It holds one JVM for each of the `SURROUNDINGS`, which starts with its first use.
pub struct Tester<'a> {
    jvms: &'a dyn TestJvms,
    cancel: &'a AtomicBool,
    runners: Vec<Box<dyn TestJvm + 'a>>,
}

/// The testers that are not in use, each with the number of test classes that its JVMs have run.
#[derive(Default)]
pub struct Testers<'a>(Mutex<Vec<(Tester<'a>, usize)>>);

impl<'a> Testers<'a> {
    /// Has an idle tester, or else a `new` one, do the work for so many test classes.
    pub(crate) fn lend<T>(
        &self,
        classes: usize,
        new: impl FnOnce() -> Tester<'a>,
        work: impl FnOnce(&mut Tester<'a>) -> Result<T, EngineError>,
    ) -> Result<T, EngineError> {
        let idle = lock(&self.0).pop();
        let (mut tester, so_far) = idle.unwrap_or_else(|| (new(), 0));
        let result = work(&mut tester)?;
        if so_far + classes < MOST_CLASSES_PER_JVM {
            lock(&self.0).push((tester, so_far + classes));
        }
        Ok(result)
    }
}

impl<'a> Tester<'a> {
    /// `name` starts the names of its JVMs' logs. `limit` replaces the usual time limit for one test.
    pub fn new(jvms: &'a dyn TestJvms, name: &str, limit: Option<Duration>, cancel: &'a AtomicBool) -> Self {
        let runner = |place: usize| {
            let surroundings = place.checked_sub(1).map_or_else(Surroundings::default, Surroundings::varied);
            jvms.runner(format!("{name}-{place}"), surroundings, limit, cancel)
        };
        Tester { jvms, cancel, runners: (0..SURROUNDINGS).map(runner).collect() }
    }

    pub fn compile(&self, class: &ClassName, text: &str) -> Result<Unit, EngineError> {
        Ok(self.jvms.compile(&[Source { name: class.as_str(), text }], self.cancel)?.swap_remove(0))
    }

    /// Runs the tests once under the project's test framework, in the build's own surroundings, and records coverage.
    pub fn run(&mut self, tests: &Tests) -> Result<Results, EngineError> {
        Ok(Results::of(self.runners[0].run(tests, Mode::Junit)?, tests, Mode::Junit, false))
    }

    /// Like [`run`](Self::run), but starts again after a test that ended the run, until each has had its turn.
    pub fn run_each(&mut self, tests: &Tests) -> Result<BTreeMap<String, TestResult>, EngineError> {
        let (mut all, mut left) = (BTreeMap::new(), tests.methods.clone());
        while !left.is_empty() {
            let (results, before) = (self.run(&Tests { methods: left.clone(), ..*tests })?.by_test, left.len());
            left.retain(|test| matches!(results[*test], TestResult::NotRun(_)));
            all.extend(results);
            if left.len() == before {
                break;
            }
        }
        for result in all.values_mut() {
            if let Some(failure) = result.failure()
                && ERRORS_OF_THE_MACHINE.iter().any(|error| failure.message.starts_with(error))
            {
                *result = TestResult::NotRun(failure.message.clone());
            }
        }
        Ok(all)
    }

    /// Reruns the tests with other values for what they read from outside, and in other `SURROUNDINGS`.
    /// Returns the tests that did not pass each time, each with one of its bad results.
    pub fn find_flaky(&mut self, tests: Tests) -> Result<BTreeMap<String, TestResult>, EngineError> {
        let not_passed = |_, results: &Results| results.not_passed().map(str::to_owned).collect();
        let runs = self.rerun_varied(&[tests], QUICK, 1, &not_passed)?.swap_remove(0);
        let results = runs.into_iter().flat_map(|run| run.by_test);
        Ok(results.filter(|(_, result)| !matches!(result, TestResult::Passed)).collect())
    }

    pub(crate) fn start_all(&mut self) -> Result<(), EngineError> {
        self.runners.iter_mut().try_for_each(|runner| runner.start())
    }

    /// Reruns the tests of several classes by the plan, in up to `threads` JVMs at once, and returns each class's runs.
    ///
    /// `ruled_out` gets a class's position and a run, and names the tests that need not run again. So a test that hangs
    /// costs its time limit only once.
    pub(crate) fn rerun_varied(
        &mut self,
        classes: &[Tests],
        plan: Plan,
        threads: usize,
        ruled_out: &(dyn Fn(usize, &Results) -> Vec<String> + Sync),
    ) -> Result<Vec<Vec<Results>>, EngineError> {
        let failed = Mutex::new(BTreeSet::new());
        let jobs = self.runners.iter_mut().zip(plan).enumerate();
        let by_place = mockless_threads::map(jobs, threads, |(place, (runner, modes))| {
            let mut runs = Vec::new();
            for (at, class) in classes.iter().enumerate() {
                for &mode in *modes {
                    let mut methods = in_order(&class.methods, place, mode);
                    methods.retain(|method| !lock(&failed).contains(&(at, method.to_string())));
                    let tests = Tests { methods, ..*class };
                    let results = Results::of(runner.run(&tests, mode)?, &tests, mode, place > 0);
                    lock(&failed).extend(ruled_out(at, &results).into_iter().map(|test| (at, test)));
                    runs.push((at, results));
                }
            }
            Ok::<_, EngineError>(runs)
        });
        let mut by_class: Vec<Vec<Results>> = classes.iter().map(|_| Vec::new()).collect();
        for runs in by_place {
            runs?.into_iter().for_each(|(at, results)| by_class[at].push(results));
        }
        Ok(by_class)
    }
}

/// Orders the test methods for one run. `place` says in which of the [`SURROUNDINGS`] they run.
fn in_order<'m>(methods: &[&'m str], place: usize, mode: Mode) -> Vec<&'m str> {
    let (mut methods, count) = (methods.to_vec(), methods.len());
    if mode == Mode::Ordered {
        // Run forwards and backwards, so that of any two tests each comes first once. Then do both from the middle.
        methods.rotate_left(if place < 2 { 0 } else { count / 2 });
        if place % 2 == 1 {
            methods.reverse();
        }
    } else {
        // Start at another test in each JVM, since only the first few get a loader of their own if loading is slow.
        methods.rotate_left(count * place / SURROUNDINGS);
    }
    methods
}
