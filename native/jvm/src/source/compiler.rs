//! The project's javac, kept warm in a JVM of its own.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use mockless_index::ClassIndex;
use mockless_model::{Block, ClassName};
use mockless_project::{EngineError, Settings, lock};

use super::Compiled;
use super::session::{Heard, PATIENCE, Session};
use super::wire::{Command, Reply, Source, Unit};
use crate::CompiledBlock;
use crate::launch::Surroundings;

/// A handle on javac. Its JVM starts with the first use, and serves one thread at a time.
pub struct Compiler {
    settings: Settings,
    session: Mutex<Option<Session>>,
    blocks: AtomicUsize,
}

impl Compiler {
    pub fn new(settings: &Settings) -> Compiler {
        Compiler { settings: settings.clone(), session: Mutex::new(None), blocks: AtomicUsize::new(0) }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Compiles each block into a class of `package` (in slash form) whose name no other block of this compiler has.
    /// A block that the project's compiler would refuse gives `None`.
    pub fn compile_blocks(
        &self,
        index: &ClassIndex,
        package: &str,
        blocks: &[Block],
        cancel: &AtomicBool,
    ) -> Result<Vec<Option<CompiledBlock>>, EngineError> {
        let first = self.blocks.fetch_add(blocks.len(), Ordering::Relaxed);
        let mut rendered = Vec::new();
        for (number, block) in (first..).zip(blocks) {
            let name = format!("MocklessBlock{number}");
            let text = mockless_emit::render_blocks(index, package, &name, block);
            rendered.push((ClassName::new(format!("{package}/{name}").trim_start_matches('/')), text));
        }
        let sources: Vec<_> = rendered.iter().map(|(class, text)| Source { name: class.as_str(), text }).collect();
        let units = self.compile(&sources, cancel)?;
        rendered.into_iter().zip(units).map(|((class, _), unit)| compiled_block(class, unit)).collect()
    }

    /// Returns for each source either its classes or its first error.
    pub fn compile_classes(
        &self,
        sources: &[(&ClassName, &str)],
        cancel: &AtomicBool,
    ) -> Result<Vec<Result<CompiledBlock, String>>, EngineError> {
        let named: Vec<_> = sources.iter().map(|(class, text)| Source { name: class.as_str(), text }).collect();
        let result = |(&(class, _), unit): (&(&ClassName, &str), Unit)| {
            let problem = unit.errors.first().map(|it| format!("line {}: {}", it.line, it.message));
            Ok(compiled_block(class.clone(), unit)?.ok_or(problem.unwrap_or_default()))
        };
        sources.iter().zip(self.compile(&named, cancel)?).map(result).collect()
    }

    /// Starts the JVM and loads javac, unless that has been done. Gives the time that this took.
    pub fn warm_up(&self, cancel: &AtomicBool) -> Result<Duration, EngineError> {
        let start = Instant::now();
        if lock(&self.session).is_none() {
            let text = "class Warm { Object list() { return new java.util.ArrayList<>(java.util.Arrays.asList(1)); } }";
            self.compile(&[Source { name: "Warm", text }], cancel)?;
        }
        Ok(start.elapsed())
    }

    /// Compiles the sources, and returns the class files or the errors of each, in their order.
    pub fn compile(&self, sources: &[Source<'_>], cancel: &AtomicBool) -> Result<Vec<Unit>, EngineError> {
        if sources.is_empty() {
            return Ok(Vec::new());
        }
        match self.ask(&Command::Compile(sources), cancel)? {
            Reply::Compiled(units) if units.len() == sources.len() => Ok(units),
            Reply::Refused(why) => Err(EngineError::Input(format!(
                "javac could not work with the project's settings: {why}. Check the arguments of the test compiler: {}",
                self.settings.project.compiler_args.join(" ")
            ))),
            other => Err(other.unexpected()),
        }
    }

    pub(super) fn ask(&self, command: &Command<'_>, cancel: &AtomicBool) -> Result<Reply, EngineError> {
        let mut slot = lock(&self.session);
        let mut session = match slot.take() {
            Some(session) => session,
            None => self.open(cancel)?,
        };
        let why = match session.ask(command, PATIENCE, cancel)? {
            Heard::Reply(reply) => {
                *slot = Some(session);
                return Ok(reply);
            }
            Heard::TimedOut => format!("it gave no answer in {} s", PATIENCE.as_secs()),
            Heard::Died(why) => why,
        };
        Err(EngineError::Jvm(format!(
            "The compiler's JVM was lost: {why}. If it ran out of memory, raise {{option:workerHeap}}."
        )))
    }

    fn open(&self, cancel: &AtomicBool) -> Result<Session, EngineError> {
        let project = &self.settings.project;
        let role = Command::OpenCompiler {
            classpath: &project.test_compile_classpath,
            args: &project.compiler_args,
            encoding: &project.encoding,
        };
        Session::open(&self.settings, "javac", Vec::new(), Surroundings::default(), &role, cancel)
    }
}

fn compiled_block(class: ClassName, unit: Unit) -> Result<Option<CompiledBlock>, EngineError> {
    if unit.errors.is_empty() { Compiled { class, files: unit.classes }.into_block().map(Some) } else { Ok(None) }
}
