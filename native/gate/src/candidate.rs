//! One suite of new tests on its way through the gate: what is left of it, and what it has lost.

use std::collections::BTreeMap;
use std::mem;

use mockless_emit::{EmitError, Refactoring, Rendered, Suite};
use mockless_index::ClassIndex;
use mockless_jvm::source::wire::{ClassFiles, Problem};
use mockless_model::{Skip, Test, TestBody};
use mockless_project::{EngineError, Settings, files};
use tracing::debug;

use crate::accepted::fakes_named_by;
use crate::blame::{self, Blame};
use crate::existing::Destination;
use crate::refactoring::Levels;
use crate::weaken::weaken;
use crate::{Accepted, Action, AddedMethod, FileEdit, SharedFake, Tests, Verdict};

/// The report shows at most this many notes on a class's dropped tests. The log has them all.
const NOTES_IN_REPORT: usize = 12;

pub(crate) struct Candidate {
    pub suite: Suite,
    destination: Destination,
    /// For each test, whether it has passed all reruns since it last changed.
    is_proven: Vec<bool>,
    /// How far each test is refactored. It is `None` until all tests have passed their reruns.
    pub refactoring: Option<Levels>,
    /// The compiled suite, or `None` if the suite has changed since.
    pub build: Option<Build>,
    outcome: Option<Result<Accepted, Skip>>,
    added: Vec<AddedMethod>,
    notes: Vec<String>,
    /// Why refactorings were undone. These notes go only to the log.
    undone: Vec<String>,
    /// The first source that javac rejected, for the log.
    rejected_source: Option<String>,
    /// The first defect of MocklessTester itself that cost the suite a test.
    own_fault: Option<String>,
}

/// A source, and the classes that javac made of it.
pub(crate) struct Build {
    pub rendered: Rendered,
    pub classes: ClassFiles,
}

impl Candidate {
    pub fn new(suite: Suite, mut destination: Destination) -> Candidate {
        Candidate {
            is_proven: vec![false; suite.tests.len()],
            outcome: destination.obstacle.take().map(Err),
            suite,
            destination,
            refactoring: None,
            build: None,
            added: Vec::new(),
            notes: Vec::new(),
            undone: Vec::new(),
            rejected_source: None,
            own_fault: None,
        }
    }

    /// Whether the suite has been neither accepted nor skipped yet.
    pub fn is_open(&self) -> bool {
        self.outcome.is_none()
    }

    /// Returns the source to compile. If there is no test to add, it skips the suite instead.
    pub fn render(&mut self, index: &ClassIndex) -> Option<Rendered> {
        let skip = match (self.rendered(index), &self.own_fault, self.notes.last()) {
            (Ok(rendered), ..) if !rendered.methods.is_empty() => return Some(rendered),
            (Ok(_), Some(fault), _) => Skip::internal_error(fault),
            (Ok(_), _, Some(last)) if self.suite.tests.is_empty() => Skip::no_stable_test(last),
            (Ok(_), _, last) => Skip::already_written(&self.suite.test_class, last.map(String::as_str)),
            (Err(error @ EmitError::UnknownCategory(_)), ..) => Skip::bad_tag(error.to_string()),
            (Err(error), ..) => Skip::file_not_ours(error.to_string()),
        };
        self.outcome = Some(Err(skip));
        None
    }

    fn rendered(&self, index: &ClassIndex) -> Result<Rendered, EmitError> {
        let level = |test: usize| self.refactoring.as_ref().map_or(Refactoring::Plain, |it| it.level_of(test));
        let existing = self.destination.text.as_deref().map(|text| (text, &self.destination.record));
        mockless_emit::render_with(index, &self.destination.style, &self.suite, existing, &level)
    }

    /// Undoes the refactoring that may have caused javac's errors, or else drops the assertions or tests at fault.
    pub fn handle_errors(&mut self, rendered: Rendered, errors: &[Problem]) {
        let blames: Vec<Blame> = errors.iter().flat_map(|error| blame::for_error(&rendered, error)).collect();
        self.rejected_source.get_or_insert_with(|| rendered.source.clone());
        if self.undo_refactoring(&rendered, &blames, false) {
            return;
        }
        if blames.is_empty() {
            let problem = format!("line {}: {}", errors[0].line, errors[0].message);
            self.outcome = Some(Err(if self.destination.text.is_some() {
                let path = files::path_of(&self.suite.test_class);
                let why = format!("{} exists and does not compile once tests are added: {problem}.", path.display());
                Skip::file_unusable(why)
            } else {
                Skip::not_compiled(&problem)
            }));
        }
        self.drop_blamed(&rendered, blames);
    }

    /// Returns the new test methods that have yet to pass their reruns, or `None` if the suite is not compiled.
    pub fn unproven_tests(&self) -> Option<Tests<'_>> {
        let Build { rendered, classes } = self.build.as_ref()?;
        let methods = rendered.methods.iter().filter(|it| !self.is_proven[it.test]).map(|it| it.name.as_str());
        Some(Tests { class: &self.suite.test_class, classes, methods: methods.collect() })
    }

    /// Drops what the reruns have blamed. The other tests need no further reruns.
    pub fn handle_reruns(&mut self, blames: Vec<Blame>) {
        let Some(build) = self.build.take() else { return };
        build.rendered.methods.iter().for_each(|method| self.is_proven[method.test] = true);
        if blames.is_empty() {
            self.build = Some(build);
        } else {
            self.drop_blamed(&build.rendered, blames);
        }
    }

    /// Starts to refactor a suite that has passed its reruns. If that changes its source, it has to be compiled again.
    pub fn refactor(&mut self, index: &ClassIndex, is_wanted: bool) {
        if self.build.is_some() && self.refactoring.is_none() {
            self.refactoring = Some(Levels::new(&self.suite, is_wanted));
            let final_source = self.rendered(index).ok().map(|rendered| rendered.source);
            self.build.take_if(|build| Some(&build.rendered.source) != final_source.as_ref());
        }
    }

    /// Handles the failures of the refactored suite. A test is dropped only if it also fails as a plain method.
    pub fn handle_final_run(&mut self, blames: Vec<Blame>) {
        let Some(build) = self.build.take() else { return };
        if !self.undo_refactoring(&build.rendered, &blames, true) {
            self.drop_blamed(&build.rendered, blames);
        }
    }

    /// Accepts the compiled suite, unless the file's encoding cannot hold its source. `exec` is its JaCoCo data.
    pub fn accept(&mut self, settings: &Settings, exec: Vec<u8>, fakes: &[SharedFake]) {
        let Some(Build { rendered, .. }) = self.build.take() else { return };
        let bytes = match self.destination.style.encoding.encode(&rendered.source) {
            Ok(bytes) => bytes,
            Err(why) => {
                self.outcome = Some(Err(Skip::not_compiled(&why.to_string())));
                return;
            }
        };
        for method in &rendered.methods {
            let tests = method.tests().map(|at| self.suite.tests[at].clone()).collect();
            self.added.push(AddedMethod { name: method.name.clone(), tests, cases: method.cases });
        }
        let edit = FileEdit::of_class(&self.suite.test_class, self.destination.sha256.clone(), bytes)
            .with_record(settings, Some(rendered.record.print(&rendered.source)));
        self.outcome = Some(Ok(Accepted {
            tests: rendered.methods.into_iter().map(|method| method.name).collect(),
            exec: Some(exec),
            kept_lines: self.destination.kept_lines(),
            fakes: fakes_named_by(&rendered.source, fakes),
            ..Accepted::new(Action::Add, &self.suite.test_class, edit)
        }));
    }

    /// Returns the verdict, unless the suite is still open. If anything was dropped or undone, it writes a log.
    pub fn into_verdict(mut self, settings: &Settings) -> Result<Option<Verdict>, EngineError> {
        let class = &self.suite.test_class;
        if !self.notes.is_empty() || !self.undone.is_empty() || self.rejected_source.is_some() {
            let mut text = [&self.notes[..], &self.undone[..]].concat().join("\n") + "\n";
            if let Some(source) = &self.rejected_source {
                text += &format!("\nThe first source that did not compile:\n\n{source}");
            }
            files::write(&settings.work_dir.join("logs").join(format!("gate-{class}.log")), text.as_bytes())?;
            if self.notes.len() > NOTES_IN_REPORT {
                let more = self.notes.drain(NOTES_IN_REPORT..).count();
                self.notes.push(format!("{more} more of these are in logs/gate-{class}.log."));
            }
        }
        let skipped = self.outcome.as_ref().and_then(|outcome| outcome.as_ref().err()).map(|skip| skip.code);
        debug!(%class, accepted = self.added.len(), ?skipped, "the gate has decided");
        Ok(self.outcome.map(|outcome| Verdict { outcome, added: self.added, notes: self.notes }))
    }

    /// Writes the blamed tests more plainly. Returns false if there is no refactoring left to undo.
    fn undo_refactoring(&mut self, rendered: &Rendered, blames: &[Blame], has_run: bool) -> bool {
        let is_undone = self.refactoring.as_mut().is_some_and(|it| it.step_back(rendered, blames, has_run));
        if is_undone {
            self.undone.extend(blames.iter().map(|blame| format!("Wrote a test more plainly, since {}", blame.why)));
        }
        is_undone
    }

    /// Drops the blamed assertions or tests, and puts a dropped test's spare in its place. Each blame removes something,
    /// so the gate's rounds come to an end.
    fn drop_blamed(&mut self, rendered: &Rendered, blames: Vec<Blame>) {
        self.refactoring = None;
        let mut by_test: BTreeMap<usize, Vec<Blame>> = BTreeMap::new();
        for mut blame in blames {
            self.own_fault = self.own_fault.take().or(blame.own_fault.take());
            by_test.entry(blame.test).or_default().push(blame);
        }
        let tests = mem::take(&mut self.suite.tests).into_iter().zip(mem::take(&mut self.is_proven));
        for (at, (test, is_proven)) in tests.enumerate() {
            let Some(blames) = by_test.get(&at) else {
                self.suite.tests.push(test);
                self.is_proven.push(is_proven);
                continue;
            };
            let name = rendered.methods.iter().find(|method| method.test == at).map_or("", |method| &method.name);
            // Only a program can lose a single assertion. A test that came as Java source is dropped whole.
            let weaker = test.case().zip(blame::flaws(blames)).and_then(|(case, flaws)| weaken(case, &flaws));
            debug!(class = %self.suite.test_class, name, whole = weaker.is_none(), why = blames[0].why, "the gate drops");
            if let Some(weaker) = weaker {
                let firsts: BTreeMap<_, _> = blames.iter().rev().map(|blame| (blame.statement, &blame.why)).collect();
                self.notes.extend(firsts.values().map(|why| format!("Dropped an assertion of {name}: {why}")));
                self.suite.tests.push(Test { body: TestBody::Program(weaker), ..test });
                self.is_proven.push(false);
            } else {
                let gravest = blames.iter().find(|blame| blame.statement.is_none()).unwrap_or(&blames[0]);
                self.notes.push(format!("Dropped the test {name}: {}", gravest.why));
                if let Some(spare) = self.suite.spares.iter().position(|(replaced, _)| *replaced == test.id) {
                    self.suite.tests.push(self.suite.spares.remove(spare).1);
                    self.is_proven.push(false);
                }
            }
        }
    }
}
