//! Runs test classes one after another in a JVM that keeps its state, each test against the live mutants that it
//! infects. Nothing is undone between two runs, so a kill has to be shown twice, with a pass in between.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use mockless_jvm::worker::test_methods::{Ending, Limits, Run, TestMethod};
use mockless_jvm::worker::{Failure, SuiteJvm, SuiteMutant, first_line};
use mockless_model::ClassName;
use mockless_project::{EngineError, Settings};

use super::needs::Need;
use super::{SuiteKills, SuiteResult};
use crate::runner::{Budget, EAGER_TRIES, limits_under_mutants, why_unusable};

/// The limits for a run without a mutant, which may have to start a container.
const PLAIN_RUN: Limits = Limits { steps: 200_000_000, time: Duration::from_secs(180) };

/// A run may end this long after the budget does, so that the last one is not lost for a moment's lack of time.
const GRACE: Duration = Duration::from_secs(5);

/// A class is given up once this many of its tests have failed and none has passed: its container does not start.
const FAILURES_TO_GIVE_UP: usize = 2;

/// A JVM is replaced if it is lost or a mutant has spoilt its state, but each new one starts all containers again.
const MOST_STARTS: u32 = 5;

pub(super) struct SuiteRunner<'a> {
    jvm: SuiteJvm<'a>,
    starts: u32,
    classes: Vec<ClassName>,
    left_out: &'a BTreeSet<String>,
    budget: Budget,
    states: Vec<MutantState>,
    passing: Vec<PassingTest>,
    seen: BTreeSet<String>,
    kills: SuiteKills,
}

struct MutantState {
    mutant: SuiteMutant,
    result: SuiteResult,
    tries: u32,
    /// Indexes into `SuiteRunner::passing` of the tests that infect the mutant and have yet to be run against it.
    waiting: Vec<usize>,
}

struct PassingTest {
    test: TestMethod,
    /// The value of `SuiteRunner::starts` when the test last passed twice in a row.
    checked_in: u32,
    limits: Limits,
}

impl<'a> SuiteRunner<'a> {
    pub fn new(
        settings: &'a Settings,
        cancel: &'a AtomicBool,
        classes: Vec<ClassName>,
        left_out: &'a BTreeSet<String>,
        budget: Budget,
    ) -> Self {
        let (states, passing, seen, kills) = Default::default();
        let jvm = SuiteJvm::new(settings, cancel);
        SuiteRunner { jvm, starts: 0, classes, left_out, budget, states, passing, seen, kills }
    }

    pub fn run_all(mut self, test_classes: &[(ClassName, Need)]) -> Result<SuiteKills, EngineError> {
        for (class, need) in test_classes {
            let is_live = |it: &MutantState| !it.result.is_killed && (it.mutant.is_covered || it.result.is_reached);
            if *need == Need::Network {
                let why = format!("{} needs a server's port or Docker", class.binary());
                self.kills.unusable.push((class.clone(), why));
            } else if (self.states.is_empty() || self.states.iter().any(is_live)) && !self.run_class(class)? {
                self.kills.unfinished.insert(class.clone());
            }
        }
        let mut mutants: Vec<usize> = (0..self.states.len()).collect();
        mutants.sort_by_key(|&mutant| self.states[mutant].waiting.len());
        for mutant in mutants {
            while self.can_go_on()
                && let Some(test) = self.states[mutant].waiting.pop()
            {
                self.run_against(test, mutant)?;
            }
        }
        for MutantState { mutant, result, waiting, .. } in self.states {
            let result = SuiteResult { is_untried: !waiting.is_empty(), ..result };
            self.kills.by_class.entry(mutant.class).or_default().push(result);
        }
        Ok(self.kills)
    }

    /// Runs the tests of a class. Returns false if the budget ran out first.
    fn run_class(&mut self, class: &ClassName) -> Result<bool, EngineError> {
        if !self.can_go_on() {
            return Ok(false);
        }
        if let Some(problem) = self.start()? {
            self.note_unusable(class, &class.binary(), &Ending::Lost(problem));
            return Ok(true);
        }
        let (listing, mut tests) = self.jvm.list_tests(class, self.within_budget(PLAIN_RUN))?;
        if tests.is_empty() {
            self.note_unusable(class, &class.binary(), &listing.ending);
        }
        tests.retain(|test| !self.left_out.contains(&test.name) && self.seen.insert(test.id.clone()));
        let (mut failures, passed_before) = (0, self.passing.len());
        for test in tests {
            if failures >= FAILURES_TO_GIVE_UP && self.passing.len() == passed_before {
                break;
            }
            if !self.can_go_on() {
                return Ok(false);
            }
            match self.run_until_steady(&test)? {
                Ok((infected, limits)) => {
                    self.passing.push(PassingTest { test, checked_in: self.starts, limits });
                    self.try_eagerly(self.passing.len() - 1, infected)?;
                }
                Err(_) if self.budget.is_spent() => return Ok(false),
                Err(ending) => {
                    self.note_unusable(class, &test.name, &ending);
                    failures += 1;
                }
            }
        }
        tracing::debug!(%class, passed = self.passing.len() - passed_before, failures, "ran an existing test class");
        Ok(true)
    }

    /// Runs the test until it has passed twice in a row. Returns the mutants that it infects each time and its limits
    /// under a mutant, or else how it ended.
    fn run_until_steady(&mut self, test: &TestMethod) -> Result<Result<(Vec<usize>, Limits), Ending>, EngineError> {
        if let Some(problem) = self.start()? {
            return Ok(Err(Ending::Lost(problem)));
        }
        let mut first = self.run(test, None, PLAIN_RUN)?;
        let mut at_start = std::mem::take(&mut first.infected);
        if matches!(first.ending, Ending::Blocked(_)) {
            // A container may try what the guard stops as it starts, and go on without it.
            first = self.run(test, None, PLAIN_RUN)?;
            at_start.append(&mut first.infected);
        }
        at_start.iter().for_each(|&mutant| self.states[mutant].result.is_reached = true);
        if first.ending != Ending::Passed {
            return Ok(Err(first.ending));
        }
        let start = Instant::now();
        let again = self.run(test, None, PLAIN_RUN)?;
        if again.ending != Ending::Passed {
            return Ok(Err(again.ending));
        }
        for mutant in at_start.into_iter().filter(|mutant| !again.infected.contains(mutant)) {
            self.states[mutant].result.is_in_doubt = true;
        }
        Ok(Ok((again.infected, limits_under_mutants(again.steps, start.elapsed()))))
    }

    fn try_eagerly(&mut self, test: usize, infected: Vec<usize>) -> Result<(), EngineError> {
        for mutant in infected {
            self.states[mutant].result.infected_test.get_or_insert_with(|| self.passing[test].test.name.clone());
            if self.states[mutant].result.is_killed {
                continue;
            }
            if self.states[mutant].tries < EAGER_TRIES && self.can_go_on() {
                self.run_against(test, mutant)?;
            } else {
                self.states[mutant].waiting.push(test);
            }
        }
        Ok(())
    }

    fn run_against(&mut self, test: usize, mutant: usize) -> Result<(), EngineError> {
        let verdict = self.is_killed_by(test, mutant)?;
        let state = &mut self.states[mutant];
        state.tries += 1;
        state.result.is_in_doubt |= verdict.is_none();
        if verdict == Some(true) {
            state.result.is_killed = true;
            state.waiting.clear();
        }
        Ok(())
    }

    /// Says whether the test kills the mutant, or gives `None` if the runs prove neither.
    fn is_killed_by(&mut self, position: usize, mutant: usize) -> Result<Option<bool>, EngineError> {
        let (test, limits) = (&self.passing[position].test.clone(), self.passing[position].limits);
        if !self.jvm.is_running() || self.passing[position].checked_in != self.starts {
            if self.run_until_steady(test)?.is_err() {
                return Ok(None);
            }
            self.passing[position].checked_in = self.starts;
        }
        let fails = |run: &Run| matches!(run.ending, Ending::Failed(_) | Ending::OverBudget);
        let first = self.run(test, Some(mutant), limits)?;
        if !fails(&first) {
            return Ok((first.ending == Ending::Passed).then_some(false));
        }
        if self.run(test, None, limits)?.ending != Ending::Passed {
            // A mutant has left something behind, such as a row or a cached value, that would fail other tests too.
            self.jvm.stop();
            return Ok(None);
        }
        Ok(fails(&self.run(test, Some(mutant), limits)?).then_some(true))
    }

    fn run(&mut self, test: &TestMethod, mutant: Option<usize>, limits: Limits) -> Result<Run, EngineError> {
        let run = self.jvm.run_test(test, mutant, self.within_budget(limits))?;
        self.budget.spend(&run);
        tracing::trace!(test = test.name, ?mutant, ending = ?run.ending, "ran an existing test");
        Ok(run)
    }

    /// Starts the JVM unless it is running. Returns what went wrong, if anything did.
    fn start(&mut self) -> Result<Option<String>, EngineError> {
        if self.jvm.is_running() {
            return Ok(None);
        }
        self.starts += 1;
        match self.jvm.start(&self.classes) {
            Ok(mutants) if self.states.is_empty() => {
                let state = |mutant| MutantState { mutant, result: SuiteResult::default(), tries: 0, waiting: vec![] };
                self.states = mutants.into_iter().map(state).collect();
                Ok(None)
            }
            Ok(_) => Ok(None),
            Err(Failure::Lost(problem) | Failure::Refused(problem)) => Ok(Some(first_line(&problem).to_owned())),
            Err(Failure::Fatal(error)) => Err(error),
        }
    }

    fn can_go_on(&self) -> bool {
        !self.budget.is_spent() && (self.jvm.is_running() || self.starts < MOST_STARTS)
    }

    fn within_budget(&self, limits: Limits) -> Limits {
        Limits { time: limits.time.min(self.budget.time_left().saturating_add(GRACE)), ..limits }
    }

    fn note_unusable(&mut self, class: &ClassName, test: &str, ending: &Ending) {
        self.kills.lost_a_jvm |= matches!(ending, Ending::Lost(_));
        self.kills.unusable.push((class.clone(), why_unusable(test, ending)));
    }
}
