//! The gate checks each change that a goal wants to make to the user's tests, before the build sees it.
//!
//! A goal hands a [`ChangeSet`] to [`Gate::check`], which compiles each new text with the project's compiler and runs its
//! tests under the guard. What passes comes back as an [`Accepted`], and only that can be given to [`stage`].

mod accepted;
mod actual;
pub mod amending;
mod batch;
mod blame;
mod candidate;
mod change;
mod existing;
mod failing;
mod jvms;
mod refactoring;
mod remeasure;
mod results;
mod rewrite;
mod stage;
mod tester;
mod weaken;

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;

use mockless_emit::Suite;
use mockless_index::ClassIndex;
use mockless_model::{BlockKind, OpKind, Skip, SkipCode, Test};
use mockless_module::style::ProjectStyle;
use mockless_module::{Module, destination};
use mockless_project::{EngineError, Settings};

pub use accepted::Accepted;
pub use actual::Question;
use batch::Batch;
pub use change::{Action, Change, ChangeSet, FailingTest, FailsBy, FileEdit, Need, Original, Rewrite, SharedFake};
pub use jvms::{TestJvm, TestJvms};
pub use remeasure::remeasure;
pub use results::{Misconduct, Results, TestResult, Tests};
pub use stage::{StagedChange, StagedChanges, StagedEdit, stage};
pub use tester::{Tester, Testers};

/// At most this many suites share one run of javac.
const MOST_SUITES_PER_BATCH: usize = 32;
/// A further set of JVMs is worth starting only for this many more suites.
const SUITES_PER_EXTRA_BATCH: usize = 4;

/// What the gate needs to know of the module. At most `settings.limits.workers` of its JVMs work at once.
pub struct Gate<'a> {
    pub settings: &'a Settings,
    pub index: &'a ClassIndex,
    pub project_style: &'a ProjectStyle<'a>,
    pub jvms: &'a dyn TestJvms,
    pub cancel: &'a AtomicBool,
}

/// The gate's decision on one change.
#[derive(Debug)]
pub struct Verdict {
    pub outcome: Result<Accepted, Skip>,
    pub added: Vec<AddedMethod>,
    /// What was dropped, and why. A long list ends with the name of the log that holds the rest.
    pub notes: Vec<String>,
}

/// A test method that an accepted change adds.
#[derive(Debug)]
pub struct AddedMethod {
    pub name: String,
    /// The tests that it runs: one, the rows of a table, or a list of examples.
    pub tests: Vec<Test>,
    /// How many tests a runner counts for it.
    pub cases: usize,
}

impl Verdict {
    /// Counts the fakes that the added tests use, be they declared in the test file or in files of their own.
    pub fn count_fakes(&self) -> usize {
        let tests = || self.added.iter().flat_map(|method| &method.tests);
        let statements = tests().filter_map(Test::case).flat_map(|case| &case.program.statements);
        let in_programs = statements.filter_map(|statement| match &statement.op.kind {
            OpKind::Block(block) if block.kind == BlockKind::Fake => Some(block),
            _ => None,
        });
        let in_sources: usize = tests().filter_map(Test::source).map(|test| test.fakes).sum();
        let in_files = self.outcome.as_ref().map_or(0, |accepted| accepted.fakes.len());
        in_programs.collect::<HashSet<_>>().len() + in_sources + in_files
    }
}

impl<'a> Gate<'a> {
    /// Returns a gate that works with the module's real compiler and JVMs.
    pub fn new(module: &'a Module) -> Self {
        Gate {
            settings: module.settings,
            index: &module.index,
            project_style: &module.style,
            jvms: &module.compiler,
            cancel: module.cancel,
        }
    }

    /// Returns a verdict for each change, in their order.
    pub fn check(&self, change_set: &ChangeSet) -> Result<Vec<Verdict>, EngineError> {
        self.check_with(change_set, &Testers::default())
    }

    /// Is like [`Gate::check`], but uses the JVMs that earlier calls have left in `testers`, and leaves its own there.
    pub fn check_with(&self, change_set: &ChangeSet, testers: &Testers<'a>) -> Result<Vec<Verdict>, EngineError> {
        let suite = |change: &Change| if let Change::Add(suite) = change { Some(suite.clone()) } else { None };
        let suites = change_set.changes.iter().filter_map(suite).collect();
        let mut of_suites = self.check_or_relocate(suites, change_set.fakes, testers)?.into_iter();
        let mut tester = Tester::new(self.jvms, "gate", None, self.cancel);
        let mut verdicts = Vec::new();
        for change in &change_set.changes {
            let outcome = match change {
                Change::Add(_) => {
                    verdicts.extend(of_suites.next());
                    continue;
                }
                Change::Rewrite(rewrite) => rewrite::check(self, &mut tester, rewrite)?,
                Change::Delete(original) => Ok(Accepted::deletion(self.settings, original)),
                Change::Demonstrate(test) => failing::check(self, test)?,
            };
            verdicts.push(Verdict { outcome, added: Vec::new(), notes: Vec::new() });
        }
        Ok(verdicts)
    }

    /// Returns how many suites keep all of the gate's JVMs busy for one batch each.
    pub fn capacity(settings: &Settings) -> usize {
        MOST_SUITES_PER_BATCH * (settings.limits.workers / tester::SURROUNDINGS).max(1)
    }

    /// Checks the suites. Tests that cannot be appended to a hand-written class, say because the guard stops its
    /// set-up, are tried again in a class of their own.
    fn check_or_relocate(
        &self,
        suites: Vec<Suite>,
        fakes: &[SharedFake],
        testers: &Testers<'a>,
    ) -> Result<Vec<Verdict>, EngineError> {
        let mut verdicts = self.check_in_batches(&suites, fakes, testers)?;
        let (mut relocated, mut notes) = (Vec::new(), Vec::new());
        for (at, (verdict, suite)) in verdicts.iter().zip(suites).enumerate() {
            if let Err(skip) = &verdict.outcome
                && skip.code != SkipCode::NothingNew
                && destination::is_appended(self.settings, &suite)
            {
                let note = format!("The tests were not appended to {}: {}", suite.test_class.local(), skip.reason);
                notes.push((at, note));
                relocated.push(Suite { test_class: destination::own_class(self.settings, &suite.target), ..suite });
            }
        }
        for ((at, note), mut verdict) in notes.into_iter().zip(self.check_in_batches(&relocated, fakes, testers)?) {
            verdict.notes.insert(0, note);
            verdicts[at] = verdict;
        }
        Ok(verdicts)
    }

    fn check_in_batches(
        &self,
        suites: &[Suite],
        fakes: &[SharedFake],
        testers: &Testers<'a>,
    ) -> Result<Vec<Verdict>, EngineError> {
        let workers = self.settings.limits.workers;
        // A batch keeps one JVM busy for each of the `SURROUNDINGS`, so only a large machine runs several at once.
        let at_once = (workers / tester::SURROUNDINGS).clamp(1, suites.len().div_ceil(SUITES_PER_EXTRA_BATCH).max(1));
        let size = suites.len().div_ceil(at_once).clamp(1, MOST_SUITES_PER_BATCH);
        let batches = mockless_threads::map(suites.chunks(size).enumerate(), at_once, |(number, suites)| {
            let new = || Tester::new(self.jvms, &format!("gate-{number}"), None, self.cancel);
            let batch = Batch { gate: self, fakes, workers: workers / at_once };
            testers.lend(suites.len(), new, |tester| batch.check(suites, tester))
        });
        Ok(batches.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }
}
