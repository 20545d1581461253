//! Compiles tests that are still being written, and turns their JaCoCo execution data into coverage by line.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use mockless_agents::jvm::Diagnostic;
use mockless_agents::measures::Ratio;
use mockless_agents::{Coverage, Line};
use mockless_emit::{Refactoring, Rendered, Style, Suite};
use mockless_index::ClassIndex;
use mockless_model::ClassName;
use mockless_project::{EngineError, Settings};

use super::Compiler;
use super::wire::{self, ClassFiles, Command, Reply, Source};
use crate::CompiledBlock;

pub struct Compiled {
    pub class: ClassName,
    pub files: ClassFiles,
}

/// JaCoCo's execution data for some classes, and the coverage of their source file that it shows.
#[derive(Clone, Default)]
pub struct Measured {
    pub exec: Vec<u8>,
    pub coverage: Coverage,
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

    /// Merges the JaCoCo execution data in `execs`, and works out what it covers of these class files.
    pub fn measure(
        &self,
        class_files: &[PathBuf],
        execs: &[&[u8]],
        cancel: &AtomicBool,
    ) -> Result<Measured, EngineError> {
        let execs = execs.iter().filter(|exec| !exec.is_empty()).map(|exec| wire::to_base64(exec)).collect();
        match self.ask(&Command::Measure { class_files, execs }, cancel)? {
            Reply::Measured(measured) => {
                let ratio = |wire::Counter { covered, total }| Ratio { covered, total };
                let line = |wire::LineCounters { instructions, branches }| Line {
                    instructions: ratio(instructions),
                    branches: ratio(branches),
                    is_dead_end: false,
                };
                let lines = measured.lines.into_iter().map(|(number, counters)| (number, line(counters)));
                Ok(Measured { exec: wire::from_base64(&measured.exec)?, coverage: Coverage(lines.collect()) })
            }
            Reply::Refused(why) => Err(EngineError::Input(format!(
                "JaCoCo could not measure the class: {why}. If {{option:baselineExec}} is set, check that it names a \
                 JaCoCo execution file."
            ))),
            other => Err(other.unexpected()),
        }
    }
}

/// Prints a suite as a new file with a plain method for each test, ignoring any test file in the source tree.
pub fn draft(settings: &Settings, index: &ClassIndex, suite: &Suite) -> Option<Rendered> {
    let style = Style::new(settings.project.framework, settings.project.release);
    mockless_emit::render_with(index, &style, suite, None, &|_| Refactoring::Plain).ok()
}
