//! What one run of a JVM showed of each test.

use std::collections::BTreeMap;
use std::fmt;

use mockless_jvm::source::runner::Run;
use mockless_jvm::source::wire::{ClassFiles, Failure, Mode};
use mockless_model::ClassName;

/// Some test methods of one compiled class.
pub struct Tests<'a> {
    pub class: &'a ClassName,
    pub classes: &'a ClassFiles,
    pub methods: Vec<&'a str>,
}

impl<'a> Tests<'a> {
    pub fn new(class: &'a ClassName, classes: &'a ClassFiles, methods: &'a [impl AsRef<str>]) -> Self {
        Tests { class, classes, methods: methods.iter().map(AsRef::as_ref).collect() }
    }
}

pub struct Results {
    /// The result of each test that was asked for.
    pub by_test: BTreeMap<String, TestResult>,
    /// What went wrong outside any test, such as in the class's tear-down.
    pub problem: Option<String>,
    /// What our own code threw, such as a driver that does not fit the project's version of its test framework.
    pub own_fault: Option<String>,
    /// JaCoCo's execution data, if the test framework ran the tests.
    pub exec: Vec<u8>,
    /// How the tests were run, as words that can follow "failed when run" in a message.
    pub(crate) setting: &'static str,
}

pub enum TestResult {
    Passed,
    /// Holds the failures of each run of the test. A parameterised test runs once for each row.
    Failed(Vec<Vec<Failure>>),
    Misbehaved(Misconduct),
    /// Holds the reason why the test did not run.
    NotRun(String),
}

/// Something that no test may do, whether or not its assertions hold.
pub enum Misconduct {
    /// The guard stopped this effect.
    Blocked(String),
    /// The branches that the test takes change with what it reads from this source, such as the clock.
    DependsOn(String),
    /// The test left this behind, such as a running thread.
    LeftBehind(String),
    /// The test hung or killed the JVM. The text completes "The test".
    LostJvm(String),
}

impl Results {
    pub(crate) fn of(mut run: Run, tests: &Tests, mode: Mode, is_varied: bool) -> Results {
        let disturbance = run.outcomes.iter().position(|it| it.blocked.is_some() || it.left_behind.is_some());
        if let (Mode::Junit, Some(at)) = (mode, disturbance) {
            // Ignore the tests after one that disturbed the JVM, since JUnit cannot be given fresh classes half-way.
            run.outcomes.truncate(at + 1);
            run.lost.clear();
        }
        let by_test = tests.methods.iter().map(|&test| (test.to_owned(), take_result(&mut run, test, mode))).collect();
        let setting = match (mode, is_varied) {
            (Mode::Junit, _) => "by the test framework",
            (Mode::Scenarios, _) => "with other answers",
            (Mode::Ordered, false) => "again",
            (Mode::Ordered, true) => "in another order, locale, zone, date and folder",
            (Mode::Alone, false) => "alone",
            (Mode::Alone, true) => "alone, in another locale, zone, date and folder",
        };
        Results { by_test, problem: run.problem, own_fault: run.own_fault, exec: run.exec, setting }
    }

    pub fn not_passed(&self) -> impl Iterator<Item = &str> {
        self.by_test.iter().filter(|(_, result)| !matches!(result, TestResult::Passed)).map(|(test, _)| &**test)
    }
}

fn take_result(run: &mut Run, test: &str, mode: Mode) -> TestResult {
    let mut rows = Vec::new();
    for outcome in run.outcomes.extract_if(.., |outcome| outcome.method == test) {
        let misconduct = (outcome.blocked.map(Misconduct::Blocked))
            .or(outcome.depends_on.map(Misconduct::DependsOn))
            .or(outcome.left_behind.map(Misconduct::LeftBehind));
        if let Some(misconduct) = misconduct {
            return TestResult::Misbehaved(misconduct);
        }
        rows.push(outcome.failures);
    }
    if let Some((_, how)) = run.lost.iter().find(|(lost, _)| lost == test) {
        return TestResult::Misbehaved(Misconduct::LostJvm(how.clone()));
    }
    if rows.iter().any(|failures| !failures.is_empty()) {
        return TestResult::Failed(rows);
    }
    // `Mode::Scenarios` reports only the tests that did not pass, so no outcome means a pass.
    if !rows.is_empty() || (mode == Mode::Scenarios && run.problem.is_none()) {
        return TestResult::Passed;
    }
    TestResult::NotRun(run.problem.clone().unwrap_or_else(|| "the test framework did not run it".to_owned()))
}

impl TestResult {
    pub fn failure(&self) -> Option<&Failure> {
        if let TestResult::Failed(rows) = self { rows.iter().flatten().next() } else { None }
    }

    /// Whether the test ran and went wrong.
    pub fn went_wrong(&self) -> bool {
        matches!(self, TestResult::Failed(_) | TestResult::Misbehaved(_))
    }
}

/// Writes words that can follow "The test" in a message.
impl fmt::Display for Misconduct {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Misconduct::Blocked(effect) => write!(f, "is stopped by the guard ({effect})"),
            Misconduct::DependsOn(read) => write!(f, "depends on {read}, so it could fail on another day or machine"),
            Misconduct::LeftBehind(trace) => write!(f, "could disturb other tests ({trace})"),
            Misconduct::LostJvm(how) => f.write_str(how),
        }
    }
}
