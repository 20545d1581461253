//! Tries single tests ahead of the gate, in JVMs like its own, and measures what they cover.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use mockless_agents::jvm::{Diagnostic, Fault};
use mockless_agents::{Coverage, Line};
use mockless_emit::{Refactoring, Rendered, Style, Suite};
use mockless_index::ClassIndex;
use mockless_model::ClassName;
use mockless_project::{EngineError, Settings};

use super::runner::{Run, Runner};
use super::wire::{self, ClassFiles, Command, Mode, Reply, Source};
use super::{CompiledBlock, Compiler};
use crate::launch::Surroundings;

/// The classes of one test source.
pub struct Compiled {
    class: ClassName,
    files: ClassFiles,
}

/// Two JVMs, which start with their first use: one in the build's surroundings, and one in others.
pub struct Audition<'a> {
    usual: Runner<'a>,
    varied: Runner<'a>,
}

/// Execution data for some classes, and what it covers of their source file.
#[derive(Clone, Default)]
pub struct Measured {
    pub exec: Vec<u8>,
    pub coverage: Coverage,
}

impl<'a> Audition<'a> {
    pub fn new(settings: &'a Settings, number: usize, limit: Duration, cancel: &'a AtomicBool) -> Self {
        let runner = |place: usize, surroundings| {
            Runner::new(settings, format!("audition-{number}-{place}"), surroundings, cancel).with_limit(limit)
        };
        Audition { usual: runner(0, Surroundings::default()), varied: runner(1, Surroundings::varied(0)) }
    }

    /// Gives the test's execution data if it passes under JUnit, and again and again in other surroundings.
    pub fn hear(&mut self, test: &Compiled, method: &str) -> Result<Result<Vec<u8>, Fault>, EngineError> {
        let run = self.usual.run(&test.class.binary(), &test.files, &[method], Mode::Junit)?;
        if let Some(fault) = fault(&run) {
            return Ok(Err(fault));
        }
        let moved = self.usual.run_in_scenarios(&test.class.binary(), &test.files, &[method])?;
        let mut reads = moved.outcomes.iter().filter_map(|outcome| {
            outcome.depends_on.as_ref().or_else(|| outcome.failures.first()?.moves_with.as_ref())
        });
        if let Some(read) = reads.next() {
            return Ok(Err(Fault::Conduct(format!("depends on {read}, so it could fail on another day or machine"))));
        }
        Ok(match fault(&self.varied.run(&test.class.binary(), &test.files, &[method], Mode::Ordered)?) {
            Some(Fault::Assertion(failed) | Fault::Exception(failed)) => Err(Fault::Unsteady(failed)),
            Some(other) => Err(other),
            None => Ok(run.exec),
        })
    }

    /// The execution data of some tests, whether or not they pass.
    pub fn record(&mut self, tests: &Compiled, methods: &[&str]) -> Result<Vec<u8>, EngineError> {
        Ok(self.usual.run(&tests.class.binary(), &tests.files, methods, Mode::Junit)?.exec)
    }
}

fn fault(run: &Run) -> Option<Fault> {
    let conduct = |what: String| Some(Fault::Conduct(what));
    if let Some((_, how)) = run.lost.first() {
        return conduct(how.clone());
    }
    let Some(outcome) = run.outcomes.first() else {
        return conduct(format!("could not be run: {}", run.problem.as_deref().unwrap_or("JUnit did not find it")));
    };
    if let Some(effect) = &outcome.blocked {
        return conduct(format!("was stopped for an effect that tests may not have: {effect}"));
    }
    if let Some(failure) = outcome.failures.first() {
        let (lines, message, trace) = (failure.lines.clone(), failure.full_message.clone(), failure.trace.clone());
        let diagnostic = Diagnostic { lines, message, trace };
        return Some(if failure.assertion { Fault::Assertion(diagnostic) } else { Fault::Exception(diagnostic) });
    }
    match (&outcome.left_behind, &run.problem) {
        (Some(trace), _) => conduct(format!("could disturb other tests: {trace}")),
        (_, problem) => problem.as_ref().and_then(|problem| conduct(format!("could not be run: {problem}"))),
    }
}

impl Compiled {
    pub fn into_block(self) -> Result<CompiledBlock, EngineError> {
        let files = self.files.iter().map(|(name, bytes)| Ok((ClassName::new(name), wire::from_base64(bytes)?)));
        Ok(CompiledBlock { files: files.collect::<Result<_, EngineError>>()?, class: self.class })
    }
}

impl Compiler {
    pub fn compile_test(
        &self,
        class: &ClassName,
        text: &str,
        cancel: &AtomicBool,
    ) -> Result<Result<Compiled, Vec<Diagnostic>>, EngineError> {
        let unit = self.compile(&[Source { name: class.as_str(), text }], cancel)?.swap_remove(0);
        if unit.errors.is_empty() {
            return Ok(Ok(Compiled { class: class.clone(), files: unit.classes }));
        }
        let errors = unit.errors.into_iter();
        Ok(Err(errors.map(|it| Diagnostic { lines: vec![it.line], message: it.message, trace: Vec::new() }).collect()))
    }

    /// Merges execution data, as far as it is about these class files.
    pub fn measure(
        &self,
        class_files: &[PathBuf],
        execs: &[&[u8]],
        cancel: &AtomicBool,
    ) -> Result<Measured, EngineError> {
        let execs = execs.iter().filter(|exec| !exec.is_empty()).map(|exec| wire::to_base64(exec)).collect();
        match self.ask(&Command::Measure { class_files, execs }, cancel)? {
            Reply::Measured(Counters { exec, lines }) => {
                Ok(Measured { exec: wire::from_base64(&exec)?, coverage: Coverage(lines) })
            }
            Reply::Refused(why) => Err(EngineError::Input(format!(
                "JaCoCo could not measure the class: {why}. If {{option:baselineExec}} is set, check that it names a \
                 JaCoCo execution file."
            ))),
            other => Err(other.unexpected()),
        }
    }
}

#[derive(Debug, serde::Deserialize)]
pub struct Counters {
    exec: String,
    lines: BTreeMap<u32, Line>,
}

/// A suite as a new file with a plain method for each test, whatever is in the source tree.
pub fn draft(settings: &Settings, index: &ClassIndex, suite: &Suite) -> Option<Rendered> {
    let style = Style::new(settings.project.framework, settings.project.release);
    mockless_emit::render_with(index, &style, suite, None, &|_| Refactoring::Plain).ok()
}
