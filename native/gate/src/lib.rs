//! The gate: tests come in as programs, and leave as the bytes of a source file that compiled with the project's
//! compiler and passed under the guard, in several surroundings and orders. Whatever fails is dropped, with a note.

mod amend;
pub mod amending;
mod candidate;
mod charge;
mod polishing;
mod remeasure;
mod stage;
mod test_file;
mod trial;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use mockless_emit::Suite;
use mockless_index::ClassIndex;
use mockless_jvm::source::Compiler;
use mockless_model::{ClassName, Skip, SkipCode};
use mockless_module::house::House;
use mockless_module::{Module, destination};
use mockless_project::{EngineError, Settings};

pub use remeasure::remeasure;
pub use stage::stage;
use trial::Trial;

/// The suites that share one run of javac and one set of JVMs.
const SUITES_PER_TRIAL: usize = 32;

/// Gives a verdict for each suite, in their order. At most `options.workers` JVMs are at work at once.
pub fn judge(
    settings: &Settings,
    index: &ClassIndex,
    compiler: &Compiler,
    suites: Vec<Suite>,
    cancel: &AtomicBool,
) -> Result<Vec<Verdict>, EngineError> {
    judge_for(&House::new(settings), settings, index, compiler, suites, cancel)
}

/// How many suites keep the gate busy for one round of trials.
pub fn capacity(settings: &Settings) -> usize {
    SUITES_PER_TRIAL * (settings.limits.workers / trial::SURROUNDINGS).max(1)
}

/// For a caller who comes again, and need not have the project's style learned each time.
pub fn judge_for(
    house: &House,
    settings: &Settings,
    index: &ClassIndex,
    compiler: &Compiler,
    suites: Vec<Suite>,
    cancel: &AtomicBool,
) -> Result<Vec<Verdict>, EngineError> {
    let workers = settings.limits.workers;
    // A trial can keep a JVM busy for each of its surroundings, so only a large machine holds several at once.
    let lanes = (workers / trial::SURROUNDINGS).clamp(1, suites.len().div_ceil(4).max(1));
    let size = suites.len().div_ceil(lanes).clamp(1, SUITES_PER_TRIAL);
    let verdicts = trial::in_parallel(suites.chunks(size).enumerate(), lanes, |(number, suites)| {
        Trial { settings, house, index, compiler, cancel, number, workers: workers / lanes }.hold(suites)
    })?;
    Ok(verdicts.into_iter().flatten().collect())
}

/// The gate's verdicts. Tests that cannot run in the hand-written class, say because the guard stops its set-up, are
/// tried again in one of their own.
pub fn judge_or_relocate(
    module: &Module,
    house: &House,
    suites: Vec<Suite>,
    cancel: &AtomicBool,
) -> Result<Vec<Verdict>, EngineError> {
    let judge = |suites| judge_for(house, module.settings, &module.index, &module.compiler, suites, cancel);
    let mut verdicts = judge(suites.clone())?;
    let (mut again, mut notes) = (Vec::new(), Vec::new());
    for (at, (verdict, suite)) in verdicts.iter().zip(suites).enumerate() {
        let test_class = destination::own_class(module.settings, &suite.target);
        if let Err(skip) = &verdict.outcome
            && skip.code != SkipCode::NothingNew
            && suite.test_class != test_class
        {
            notes.push((at, format!("The tests were not appended to {}: {}", suite.test_class.local(), skip.reason)));
            again.push(Suite { test_class, ..suite });
        }
    }
    for ((at, note), mut verdict) in notes.into_iter().zip(judge(again)?) {
        verdict.notes.insert(0, note);
        verdicts[at] = verdict;
    }
    Ok(verdicts)
}

/// What became of one suite.
#[derive(Debug)]
pub struct Verdict {
    pub target: ClassName,
    pub outcome: Result<Accepted, Skip>,
    /// What was dropped, and why. A long list ends with the name of the log that holds the rest.
    pub notes: Vec<String>,
}

/// A source file whose new tests have all passed under the guard, as these very bytes. Only the gate can make one.
#[derive(Debug)]
pub struct Accepted {
    suite: Suite,
    path: PathBuf,
    source: String,
    bytes: Vec<u8>,
    replaces: Option<String>,
    new_tests: Vec<String>,
    /// For each of `new_tests`, its rows.
    rows: Vec<Suite>,
    exec: Vec<u8>,
}

impl Accepted {
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Each new method's name, with the tests that it runs.
    pub fn methods(&self) -> impl Iterator<Item = (&String, &Suite)> {
        self.new_tests.iter().zip(&self.rows)
    }

    /// The new tests, less the assertions that were dropped.
    pub fn suite(&self) -> &Suite {
        &self.suite
    }
}
