//! JVMs that exist only in memory. A test says which pieces of code do not compile, and which go wrong when they run.
#![allow(dead_code, reason = "each test program uses a part")]

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use mockless_gate::{TestJvm, TestJvms, Tests};
use mockless_jvm::launch::Surroundings;
use mockless_jvm::source::runner::Run;
use mockless_jvm::source::wire::{self, Mode, Problem, Source, Unit};
use mockless_project::EngineError;
use serde_json::json;

#[derive(Clone, Default)]
pub struct ScriptedJvms {
    errors: Vec<(String, String)>,
    faults: Vec<(String, Fault)>,
    /// The name of each test method, once for each time that it ran.
    pub ran: Arc<Mutex<Vec<String>>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    FailsAssertion,
    /// The assertion fails in any surroundings but the build's own.
    FailsElsewhere,
    /// The assertion fails only under the test framework.
    FailsUnderJunit,
    Throws,
    TripsTheGuard,
    Hangs,
}

impl ScriptedJvms {
    /// Each line that contains `code` gets this error from the compiler.
    pub fn rejecting(mut self, code: &str, message: &str) -> Self {
        self.errors.push((code.to_owned(), message.to_owned()));
        self
    }

    /// Each test that contains `code` goes wrong at that line.
    pub fn with(mut self, code: &str, fault: Fault) -> Self {
        self.faults.push((code.to_owned(), fault));
        self
    }
}

impl TestJvms for ScriptedJvms {
    fn compile(&self, sources: &[Source<'_>], _: &AtomicBool) -> Result<Vec<Unit>, EngineError> {
        let compile = |source: &Source| {
            let mut errors = Vec::new();
            for (line, text) in (1..).zip(source.text.lines()) {
                let found = self.errors.iter().filter(|(code, _)| text.contains(code));
                errors.extend(found.map(|(_, message)| Problem { line, message: message.clone() }));
            }
            // The "class file" is the source itself, for the runner to read.
            let class = (source.name.replace('/', "."), wire::to_base64(source.text.as_bytes()));
            Unit { classes: errors.is_empty().then_some(class).into_iter().collect(), errors }
        };
        Ok(sources.iter().map(compile).collect())
    }

    fn runner<'a>(
        &'a self,
        _: String,
        surroundings: Surroundings,
        _: Option<Duration>,
        _: &'a AtomicBool,
    ) -> Box<dyn TestJvm + 'a> {
        Box::new(ScriptedJvm { script: self, is_elsewhere: surroundings != Surroundings::default() })
    }
}

struct ScriptedJvm<'a> {
    script: &'a ScriptedJvms,
    is_elsewhere: bool,
}

impl TestJvm for ScriptedJvm<'_> {
    fn start(&mut self) -> Result<(), EngineError> {
        Ok(())
    }

    fn run(&mut self, tests: &Tests, mode: Mode) -> Result<Run, EngineError> {
        let source = String::from_utf8(wire::from_base64(&tests.classes[&tests.class.binary()])?).unwrap();
        let mut run = Run::default();
        for &method in &tests.methods {
            self.script.ran.lock().unwrap().push(method.to_owned());
            let (mut failures, mut blocked) = (Vec::new(), None);
            for (line, fault) in self.faults_in(&source, method, mode) {
                match fault {
                    Fault::Hangs => run.lost.push((method.to_owned(), "did not finish in time".to_owned())),
                    Fault::TripsTheGuard => blocked = Some("a socket"),
                    _ => failures.push(json!({
                        "lines": [line], "assertion": fault != Fault::Throws, "message": "no", "fullMessage": "no", "trace": []
                    })),
                }
            }
            let outcome = json!({ "method": method, "failures": failures, "blocked": blocked, "missingFiles": [] });
            run.outcomes.push(serde_json::from_value(outcome).unwrap());
        }
        Ok(run)
    }
}

impl ScriptedJvm<'_> {
    /// A method ends at the first brace that is indented like a member.
    fn faults_in(&self, source: &str, method: &str, mode: Mode) -> Vec<(u32, Fault)> {
        let lines = (1..).zip(source.lines()).skip_while(|(_, text)| !text.contains(&format!("void {method}(")));
        let mut found = Vec::new();
        for (line, text) in lines.take_while(|(_, text)| *text != "    }") {
            let faults = self.script.faults.iter().filter(|(code, _)| text.contains(code));
            found.extend(faults.map(|(_, fault)| (line, *fault)));
        }
        found.retain(|(_, fault)| match fault {
            Fault::FailsElsewhere => self.is_elsewhere,
            Fault::FailsUnderJunit => mode == Mode::Junit,
            _ => true,
        });
        found
    }
}
