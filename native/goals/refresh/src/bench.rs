//! Compiles a file and runs its tests, under the guard.

use std::collections::BTreeMap;
use std::fs;

use mockless_jvm::launch::Surroundings;
use mockless_jvm::source::Compiler;
use mockless_jvm::source::runner::{Run, Runner};
use mockless_jvm::source::wire::{ClassFiles, Failure, Mode, Source, Unit};
use mockless_model::ClassName;
use mockless_module::Module;
use mockless_project::{EngineError, files};

use super::revision::Revision;
use super::sources::TestSource;

/// They show a class path or a machine that is not as it should be, rather than a change in behaviour.
const NOT_THE_CODE: [&str; 3] = ["NoClassDefFoundError", "UnsatisfiedLinkError", "OutOfMemoryError"];

pub(super) struct Bench<'a> {
    pub module: &'a Module<'a>,
    compiler: &'a Compiler,
    usual: Runner<'a>,
    varied: Runner<'a>,
}

pub(super) type Verdicts = BTreeMap<String, Verdict>;

pub(super) enum Verdict {
    Passed,
    /// An item for each row of a table, and else just one.
    Failed(Vec<Option<Failure>>),
    /// The text completes "The test".
    Misbehaved(String),
    NotRun(String),
}

impl<'a> Bench<'a> {
    pub fn new(module: &'a Module<'a>, compiler: &'a Compiler) -> Self {
        let runner = |place: usize, surroundings| {
            Runner::new(module.settings, format!("refresh-{place}"), surroundings, module.cancel)
        };
        Bench {
            module,
            compiler,
            usual: runner(0, Surroundings::default()),
            varied: runner(1, Surroundings::varied(0)),
        }
    }

    pub fn compile(&self, class: &ClassName, text: &str) -> Result<Unit, EngineError> {
        Ok(self.compiler.compile(&[Source { name: class.as_str(), text }], self.module.cancel)?.swap_remove(0))
    }

    /// `None` unless the old text too gives the bytes that it was read from, so that nothing else changes.
    pub fn encode(&self, source: &TestSource, text: &str) -> Result<Option<Vec<u8>>, EngineError> {
        let has_mark = fs::read(&source.path).is_ok_and(|bytes| bytes.starts_with("\u{feff}".as_bytes()));
        let encode = |text: &str| {
            self.compiler.encode(&format!("{}{text}", if has_mark { "\u{feff}" } else { "" }), self.module.cancel)
        };
        let is_faithful = encode(&source.text)?.is_some_and(|bytes| files::sha256(&bytes) == source.sha256);
        Ok(encode(text)?.filter(|_| is_faithful))
    }

    pub fn run(&mut self, file: &Revision, classes: &ClassFiles, tests: &[String]) -> Result<Verdicts, EngineError> {
        let mut verdicts = Verdicts::new();
        let mut left: Vec<&str> = tests.iter().map(String::as_str).collect();
        while !left.is_empty() {
            let mut run = self.usual.run(&file.class.binary(), classes, &left, Mode::Junit)?;
            // JUnit cannot be given new classes half-way, so what follows a disturbance proves nothing.
            if let Some(at) = run.outcomes.iter().position(|test| test.blocked.is_some() || test.left_behind.is_some())
            {
                run.outcomes.truncate(at + 1);
                run.lost.clear();
            }
            let (problem, known) = (run.problem.take(), verdicts.len());
            verdicts.extend(judged(run));
            left.retain(|test| !verdicts.contains_key(*test));
            if verdicts.len() == known {
                let why = problem.unwrap_or_else(|| "the test framework passed over them".to_owned());
                verdicts.extend(left.drain(..).map(|test| (test.to_owned(), Verdict::NotRun(why.clone()))));
            }
        }
        let is_theirs = |member: &mockless_java::Member| member.is_fixture() && !file.ours.contains(&member.name);
        if verdicts.values().any(|it| matches!(it, Verdict::Misbehaved(_))) && file.members().iter().any(is_theirs) {
            // A person's set-up may well need what the guard forbids.
            for verdict in verdicts.values_mut() {
                if let Verdict::Misbehaved(how) = verdict {
                    *verdict = Verdict::NotRun(format!("with the class's own fixtures, a test {how}"));
                }
            }
        }
        Ok(verdicts)
    }

    /// Those of the tests that do not pass again and again, in another locale, zone, date and folder.
    pub fn unsteady(
        &mut self,
        file: &Revision,
        classes: &ClassFiles,
        tests: &[String],
    ) -> Result<Vec<String>, EngineError> {
        let methods: Vec<&str> = tests.iter().map(String::as_str).collect();
        let verdicts = judged(self.varied.run(&file.class.binary(), classes, &methods, Mode::Ordered)?);
        let moved = self.usual.run_in_scenarios(&file.class.binary(), classes, &methods)?;
        let is_steady = |test: &str| matches!(verdicts.get(test), Some(Verdict::Passed)) && !moved.mentions(test);
        Ok(tests.iter().filter(|test| !is_steady(test)).cloned().collect())
    }
}

fn judged(run: Run) -> Verdicts {
    let mut rows: BTreeMap<String, Vec<Option<Failure>>> = BTreeMap::new();
    let mut conduct: BTreeMap<String, String> = run.lost.into_iter().collect();
    for outcome in run.outcomes {
        let blocked = outcome.blocked.map(|effect| format!("is stopped by the guard ({effect})"));
        let how = blocked.or(outcome.left_behind.map(|trace| format!("could disturb other tests ({trace})")));
        conduct.extend(how.map(|how| (outcome.method.clone(), how)));
        rows.entry(outcome.method).or_default().push(outcome.failures.into_iter().next());
    }
    let verdict = |rows: Vec<Option<Failure>>| {
        let first = rows.iter().flatten().next().map(|failure| failure.message.clone());
        match first {
            None => Verdict::Passed,
            Some(message) if NOT_THE_CODE.iter().any(|it| message.starts_with(&format!("java.lang.{it}"))) => {
                Verdict::NotRun(message)
            }
            Some(_) => Verdict::Failed(rows),
        }
    };
    let ran = rows.into_iter().map(|(test, rows)| (test, verdict(rows)));
    ran.chain(conduct.into_iter().map(|(test, how)| (test, Verdict::Misbehaved(how)))).collect()
}

impl Verdict {
    pub fn failure(&self) -> Option<&Failure> {
        if let Verdict::Failed(rows) = self { rows.iter().flatten().next() } else { None }
    }

    pub fn shows_a_change(&self) -> bool {
        matches!(self, Verdict::Failed(_) | Verdict::Misbehaved(_))
    }

    /// Whether it has run to its end under the guard, and did nothing that the guard stops.
    pub fn is_harmless(&self) -> bool {
        matches!(self, Verdict::Passed | Verdict::Failed(_))
    }
}
