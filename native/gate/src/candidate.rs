//! One suite on its way through the gate: what is left of it, and what it has lost.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::mem;

use mockless_emit::{EmitError, Refactoring, Rendered, Suite};
use mockless_index::ClassIndex;
use mockless_java::syntax::{Kind, Tree};
use mockless_jvm::source::wire::{ClassFiles, Problem};
use mockless_model::Skip;
use mockless_model::{Test, TestBody};
use mockless_project::{EngineError, Settings};

use super::amend::{Flaw, amend};
use super::charge::{self, Charge};
use super::polishing::Polishing;
use super::test_file::{Existing, TestFile};
use super::{Accepted, Verdict};

/// More than these are only in the log.
const NOTES_IN_REPORT: usize = 12;

pub struct Candidate {
    pub suite: Suite,
    file: TestFile,
    /// For each test, whether it has held in every surrounding and order as it now stands.
    steady: Vec<bool>,
    /// Set while all tests are steady.
    pub polishing: Option<Polishing>,
    /// Whether the user wants any.
    is_polished: bool,
    /// For the log: what was written more plainly, and why.
    setbacks: Vec<String>,
    /// `None` whenever the suite has changed since it was compiled.
    pub build: Option<Build>,
    outcome: Option<Result<Accepted, Skip>>,
    notes: Vec<String>,
    /// The first source that javac refused, for the log.
    refused_source: Option<String>,
    /// The first fault of ours that cost it a test.
    own_fault: Option<String>,
}

/// A source, and the classes that javac made of it.
pub struct Build {
    pub rendered: Rendered,
    pub classes: ClassFiles,
}

impl Candidate {
    pub fn new(suite: Suite, file: TestFile, is_polished: bool) -> Candidate {
        let steady = vec![false; suite.tests.len()];
        let mut candidate = Candidate {
            suite,
            file,
            steady,
            polishing: None,
            is_polished,
            setbacks: Vec::new(),
            build: None,
            outcome: None,
            notes: Vec::new(),
            refused_source: None,
            own_fault: None,
        };
        if let Existing::Unreadable { why } = &candidate.file.existing {
            candidate.skip_existing_file(&format!("cannot be read: {why}"));
        }
        if let Some(annotation) = candidate.file.text().and_then(|text| switched_off_by(text, &candidate.suite)) {
            candidate.skip(Skip::disabled(&candidate.suite.test_class, &annotation));
        }
        candidate
    }

    pub fn is_open(&self) -> bool {
        self.outcome.is_none()
    }

    /// Gives the source to compile, or closes the case if there is nothing to add.
    pub fn render(&mut self, index: &ClassIndex) -> Option<Rendered> {
        match self.rendered(index) {
            Ok(rendered) if !rendered.methods.is_empty() => return Some(rendered),
            Ok(_) if self.own_fault.is_some() => {
                self.outcome = self.own_fault.as_deref().map(Skip::internal_error).map(Err)
            }
            Ok(_) => match self.notes.last() {
                Some(last) if self.steady.is_empty() => self.skip(Skip::no_stable_test(last)),
                last => self.skip(Skip::already_written(&self.suite.test_class, last.map(String::as_str))),
            },
            Err(error @ EmitError::UnknownCategory(_)) => {
                self.skip(Skip::bad_tag(error.to_string()));
            }
            Err(error) => self.skip(Skip::file_not_ours(error.to_string())),
        }
        None
    }

    fn rendered(&self, index: &ClassIndex) -> Result<Rendered, EmitError> {
        let polish = |test: usize| self.polishing.as_ref().map_or(Refactoring::Plain, |polishing| polishing.of(test));
        mockless_emit::render_with(index, &self.file.style, &self.suite, self.file.text(), &polish)
    }

    /// Starts on the final form, if the present build has come through the shaking. That may do as it is.
    pub fn polish(&mut self, index: &ClassIndex) {
        if self.build.is_some() && self.polishing.is_none() {
            self.polishing = Some(Polishing::new(&self.suite, self.is_polished));
            let polished = self.rendered(index).ok().map(|rendered| rendered.source);
            self.build.take_if(|build| Some(&build.rendered.source) != polished.as_ref());
        }
    }

    /// Takes the charges from the final run. Only a test that fails as a plain method is dropped.
    pub fn answer_final(&mut self, charges: Vec<Charge>) {
        let Some(build) = self.build.take() else { return };
        if !self.simplify(&build.rendered, &charges, true) {
            self.drop_charged(&build.rendered, charges);
        }
    }

    /// False if there is no polish to blame.
    fn simplify(&mut self, rendered: &Rendered, charges: &[Charge], has_run: bool) -> bool {
        let is_simpler = self.polishing.as_mut().is_some_and(|it| it.retreat(rendered, charges, has_run));
        if is_simpler {
            self.setbacks
                .extend(charges.iter().map(|charge| format!("Wrote a test more plainly, since {}", charge.why)));
        }
        is_simpler
    }

    /// Drops what javac found fault with.
    pub fn refuse(&mut self, rendered: Rendered, errors: &[Problem]) {
        let charges: Vec<Charge> = errors.iter().flat_map(|error| charge::for_error(&rendered, error)).collect();
        self.refused_source.get_or_insert_with(|| rendered.source.clone());
        if self.simplify(&rendered, &charges, false) {
            return;
        }
        if let (true, Some(Problem { line, message })) = (charges.is_empty(), errors.first()) {
            if self.file.text().is_some() {
                self.skip_existing_file(&format!("does not compile once tests are added: line {line}: {message}"));
            } else {
                self.skip(Skip::not_compiled(&format!("line {line}: {message}")));
            }
        }
        self.drop_charged(&rendered, charges);
    }

    /// The new methods that have yet to hold in every surrounding.
    pub fn unsteady_methods(&self) -> Vec<&str> {
        let methods = self.build.iter().flat_map(|build| &build.rendered.methods);
        methods.filter(|method| !self.steady[method.test]).map(|method| method.name.as_str()).collect()
    }

    /// Takes the charges from running the present build. Tests that have none count as steady from now on.
    pub fn answer(&mut self, charges: Vec<Charge>) {
        let Some(build) = self.build.take() else { return };
        build.rendered.methods.iter().for_each(|method| self.steady[method.test] = true);
        if charges.is_empty() {
            self.build = Some(build);
        } else {
            self.drop_charged(&build.rendered, charges);
        }
    }

    /// `bytes` is the present build's source in the project's encoding, if that can hold it.
    pub fn accept(&mut self, bytes: Option<Vec<u8>>, exec: Vec<u8>) {
        let Some(Build { rendered, .. }) = self.build.take() else { return };
        let Some(bytes) = bytes else {
            return self.skip(Skip::not_compiled("it holds a character that the project's source encoding lacks"));
        };
        let positions: Vec<usize> = rendered.methods.iter().flat_map(|method| method.tests()).collect();
        let rows = rendered.methods.iter().map(|method| self.part(&method.tests().collect::<Vec<_>>())).collect();
        self.outcome = Some(Ok(Accepted {
            suite: self.part(&positions),
            rows,
            path: self.file.path.clone(),
            source: rendered.source,
            bytes,
            replaces: self.file.sha256(),
            new_tests: rendered.methods.into_iter().map(|method| method.name).collect(),
            exec,
        }));
    }

    /// The suite's tests at these positions.
    fn part(&self, positions: &[usize]) -> Suite {
        let tests = positions.iter().map(|&at| self.suite.tests[at].clone()).collect();
        Suite::new(&self.suite.target, &self.suite.test_class, tests)
    }

    /// `None` while the case is open. It leaves a log if anything was dropped.
    pub fn into_verdict(mut self, settings: &Settings) -> Result<Option<Verdict>, EngineError> {
        if !self.notes.is_empty() || !self.setbacks.is_empty() || self.refused_source.is_some() {
            let log = settings.work_dir.join("logs").join(format!("gate-{}.log", self.suite.test_class));
            let mut text = [&self.notes[..], &self.setbacks[..]].concat().join("\n") + "\n";
            if let Some(source) = &self.refused_source {
                let _infallible = write!(text, "\nThe first source that did not compile:\n\n{source}");
            }
            mockless_project::files::write(&log, text.as_bytes())?;
            if self.notes.len() > NOTES_IN_REPORT {
                let more = self.notes.drain(NOTES_IN_REPORT..).count();
                self.notes.push(format!("{more} more of these are in logs/gate-{}.log.", self.suite.test_class));
            }
        }
        Ok(self.outcome.map(|outcome| Verdict { target: self.suite.target, outcome, notes: self.notes }))
    }

    /// Each call with a charge leaves strictly less, which is why a trial ends.
    fn drop_charged(&mut self, rendered: &Rendered, charges: Vec<Charge>) {
        self.polishing = None;
        let mut by_test: BTreeMap<usize, Vec<Charge>> = BTreeMap::new();
        for mut charge in charges {
            self.own_fault = self.own_fault.take().or(charge.own_fault.take());
            by_test.entry(charge.test).or_default().push(charge);
        }
        let tests = mem::take(&mut self.suite.tests).into_iter().zip(mem::take(&mut self.steady));
        for (at, (test, steady)) in tests.enumerate() {
            let Some(charges) = by_test.get(&at) else {
                self.suite.tests.push(test);
                self.steady.push(steady);
                continue;
            };
            let name = rendered.methods.iter().find(|method| method.test == at).map_or("", |method| &method.name);
            // A test that is source cannot lose one assertion, so it is dropped whole.
            match test.case().zip(flaws(charges)).and_then(|(case, flaws)| amend(case, &flaws)) {
                Some(amended) => {
                    let firsts: BTreeMap<_, _> =
                        charges.iter().rev().map(|charge| (charge.statement, charge)).collect();
                    let notes = firsts.values().map(|charge| format!("Dropped an assertion of {name}: {}", charge.why));
                    self.notes.extend(notes);
                    self.suite.tests.push(Test { body: TestBody::Program(amended), ..test });
                    self.steady.push(false);
                }
                None => {
                    let gravest = charges.iter().find(|charge| charge.statement.is_none()).unwrap_or(&charges[0]);
                    self.notes.push(format!("Dropped the test {name}: {}", gravest.why));
                }
            }
        }
    }

    fn skip_existing_file(&mut self, problem: &str) {
        let reason = format!("{} exists and {problem}.", self.file.path.display());
        self.skip(Skip::file_unusable(reason));
    }

    fn skip(&mut self, skip: Skip) {
        self.outcome = Some(Err(skip));
    }
}

/// The annotation on the test class that keeps every framework from running it.
fn switched_off_by(source: &str, suite: &Suite) -> Option<String> {
    let tree = Tree::parse(source.to_owned()).ok()?;
    let class = tree.root().children_of(Kind::ClassDecl).find(|class| class.name() == suite.test_class.local())?;
    class.annotations().find_map(|(name, annotation)| match name {
        "Disabled" | "Ignore" => Some(format!("@{name}")),
        "Test" if annotation.one_line().replace(' ', "").contains("enabled=false") => {
            Some("@Test(enabled = false)".to_owned())
        }
        _ => None,
    })
}

/// The worst flaw of each statement, or `None` if a charge is against the whole test.
fn flaws(charges: &[Charge]) -> Option<BTreeMap<usize, Flaw>> {
    let mut flaws = BTreeMap::new();
    for charge in charges {
        let (at, flaw) = charge.statement?;
        flaws.entry(at).and_modify(|known: &mut Flaw| *known = flaw.max(*known)).or_insert(flaw);
    }
    Some(flaws)
}
