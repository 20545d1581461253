//! What the jobs that follow the first runs share: the tests, how each did alone, and a place for what they find.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::time::Duration;

use mockless_jvm::check::wire::{Ending, Outcome, Ran, Run, Scope};
use mockless_jvm::check::{CheckJvm, NoAnswer};
use mockless_model::ClassName;
use mockless_module::Module;
use mockless_project::deadline::Deadline;
use mockless_project::{EngineError, lock};

use super::alone::{Alone, NotJudged};
use crate::problem::{Code, Problem};
use crate::test::{Test, top_level};

/// A run is taken to hang after this many times what its tests took alone, and then this margin.
const TIME_FACTOR: u32 = 5;
const TIME_MARGIN: Duration = Duration::from_secs(15);
const CONTAINER_MARGIN: Duration = Duration::from_secs(180);

/// A run with changed code is taken for an endless loop after this many times its own steps, and then this margin.
const STEP_FACTOR: u64 = 20;
const STEP_MARGIN: u64 = 2_000_000;

pub struct Bench<'a> {
    pub module: &'a Module<'a>,
    pub tests: &'a [Test],
    pub alone: Vec<Alone>,
    pub deadline: Deadline,
    later: Mutex<Vec<Later>>,
    notes: Mutex<BTreeSet<String>>,
}

/// What the later runs have shown of one test.
#[derive(Default)]
pub struct Later {
    pub problems: Vec<Problem>,
    /// In how many of the two orders of all tests it has passed.
    pub orders_passed: u32,
    /// The tests without which it fails, and those after which it does.
    pub depends_on: Vec<String>,
    pub polluted_by: Vec<String>,
    pub emptied: Vec<Emptied>,
    /// The lines that no other test covers, by class.
    pub lines_alone: BTreeMap<ClassName, BTreeSet<u32>>,
    pub not_judged: Option<NotJudged>,
}

/// What became of a test when one method was emptied.
pub struct Emptied {
    pub method: String,
    /// It is `None` if the method could not be emptied.
    pub passes: Option<bool>,
    /// Whether the real method was called, and whether it returned or changed anything.
    pub is_called: bool,
    pub has_effect: bool,
    pub is_void: bool,
    /// Whether it took an empty result, and not `null`, to let the test pass.
    pub returns_empty: bool,
    /// Whether the test then passed without reaching an assertion.
    pub skips_assertions: bool,
}

impl<'a> Bench<'a> {
    pub fn new(module: &'a Module<'a>, tests: &'a [Test], alone: Vec<Alone>, deadline: Deadline) -> Self {
        let later = Mutex::new(tests.iter().map(|_| Later::default()).collect());
        Bench { module, tests, alone, deadline, later, notes: Mutex::default() }
    }

    pub fn finish(self) -> (Vec<Alone>, Vec<Later>, BTreeSet<String>) {
        let later = std::mem::take(&mut *lock(&self.later));
        let notes = std::mem::take(&mut *lock(&self.notes));
        (self.alone, later, notes)
    }

    pub fn note(&self, test: usize, change: impl FnOnce(&mut Later)) {
        change(&mut lock(&self.later)[test]);
    }

    /// Adds a problem, unless the test has one with that code.
    pub fn blame(&self, test: usize, problem: Problem) {
        self.note(test, |later| {
            if later.problems.iter().all(|known| known.code != problem.code) {
                later.problems.push(problem);
            }
        });
    }

    /// Those of the tests that are to be judged, and pass alone.
    pub fn judged(&self, tests: &[usize]) -> Vec<usize> {
        tests.iter().copied().filter(|&test| self.tests[test].is_selected && self.alone[test].passes()).collect()
    }

    /// A run of these tests on fresh classes. A container is kept unless the caller asks otherwise.
    pub fn run_of(&self, tests: &[usize]) -> Run<'_> {
        let is_in_container = tests.iter().any(|&test| self.alone[test].is_in_container);
        Run {
            scope: if is_in_container { Scope::Container } else { Scope::Plain },
            fresh: !is_in_container,
            tests: tests.iter().filter_map(|&test| self.alone[test].handle.as_ref()).collect(),
            ..Run::default()
        }
    }

    /// A run of one test on the classes as they are, which takes back what the test changes in them.
    pub fn repeat_of(&self, test: usize) -> Run<'_> {
        Run { fresh: false, undoes: !self.alone[test].is_in_container, ..self.run_of(&[test]) }
    }

    /// Makes a run of these tests. If there is no time for it or its JVM is lost, they cannot be called clean.
    pub fn run(&self, jvm: &mut CheckJvm, tests: &[usize], run: &Run) -> Result<Option<Ran>, EngineError> {
        self.run_or_else(jvm, tests, run, |why| self.note_loss(tests, why))
    }

    /// Runs all tests in one order. If its JVM is lost, what is known of each still holds, and only the order is not.
    pub fn run_order(&self, jvm: &mut CheckJvm, tests: &[usize], run: &Run) -> Result<Option<Ran>, EngineError> {
        self.run_or_else(jvm, tests, run, |why| {
            let note = format!("A run of all tests was lost, so it is not known if they pass in any order: {why}.");
            lock(&self.notes).insert(note);
        })
    }

    /// Returns how the last of the tests ends in a run. The loss of the run concerns only that test.
    pub fn last(&self, jvm: &mut CheckJvm, tests: &[usize], run: &Run) -> Result<Option<Outcome>, EngineError> {
        let last = &tests[tests.len().saturating_sub(1)..];
        let ran = self.run_or_else(jvm, tests, run, |why| self.note_loss(last, why))?;
        Ok(ran.and_then(|mut ran| ran.outcomes.pop()))
    }

    fn run_or_else(
        &self,
        jvm: &mut CheckJvm,
        tests: &[usize],
        run: &Run,
        if_lost: impl FnOnce(NoAnswer),
    ) -> Result<Option<Ran>, EngineError> {
        if self.deadline.has_passed() {
            tests.iter().for_each(|&test| self.note(test, |later| later.not_judged = Some(NotJudged::out_of_time())));
            return Ok(None);
        }
        Ok(jvm.run(run, self.timeout(tests))?.map_err(if_lost).ok())
    }

    fn note_loss(&self, tests: &[usize], why: NoAnswer) {
        let why = NotJudged::because(format!("It ran alone, but a later run with it was lost: {why}."));
        tests.iter().for_each(|&test| self.note(test, |later| later.not_judged = Some(why.clone())));
    }

    pub fn ends(&self, jvm: &mut CheckJvm, tests: &[usize], run: &Run, ending: Ending) -> Result<bool, EngineError> {
        Ok(self.last(jvm, tests, run)?.is_some_and(|outcome| outcome.ending == ending))
    }

    pub fn timeout(&self, tests: &[usize]) -> Duration {
        let is_in_container = tests.iter().any(|&test| self.alone[test].is_in_container);
        let time: Duration = tests.iter().map(|&test| self.alone[test].time).sum();
        time * TIME_FACTOR + if is_in_container { CONTAINER_MARGIN } else { TIME_MARGIN }
    }

    /// A problem at the line of the test's own method where it failed.
    pub fn problem(&self, test: usize, code: Code, failure: &Outcome, message: impl Into<String>) -> Problem {
        let test = &self.tests[test];
        let stem = test.file.rsplit('/').next().unwrap_or_default().trim_end_matches(".java");
        let is_in_file = |class: &str| top_level(&ClassName::new(class)).local() == stem;
        let frames = failure.frames.iter().filter(|frame| is_in_file(&frame.class_name));
        let line = frames.map(|frame| frame.line).find(|line| (test.line..=test.last_line).contains(line));
        code.at(&test.file, line.unwrap_or(test.line), message)
    }
}

pub fn step_limit(own_steps: u64) -> u64 {
    own_steps * STEP_FACTOR + STEP_MARGIN
}
