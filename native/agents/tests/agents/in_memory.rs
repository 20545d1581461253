//! A [`Jvm`] that starts no process. It reads a test line by line, and knows what a few methods of `Pen` would do.

use std::collections::BTreeSet;

use mockless_agents::context::Method;
use mockless_agents::jvm::{Diagnostic, Fault, Halted, Passed, Survivor, Taken};
use mockless_agents::measures::Ratio;
use mockless_agents::{Coverage, Jvm, Line, MissedWays};
use mockless_java::syntax::quote;
use mockless_model::{Actual, Literal, Snapshot, SourceTest, Text};

/// The calls that it knows, each with its line in `Pen` and its result. Any other call of `pen` does not compile.
fn calls() -> [(&'static str, u8, Literal); 3] {
    [
        ("pen.getColour()", 13, Literal::string("blue")),
        ("pen.isDry()", 15, Literal::Boolean(false)),
        ("pen.stroke(2)", 16, Literal::Long(1)),
    ]
}

pub struct InMemory {
    /// The tests that it has taken.
    pub tests: Vec<SourceTest>,
    /// The live mutants. A test kills those on the lines that it reaches.
    pub survivors: Vec<Survivor>,
    pub searches_resumed: usize,
    /// Each run then fails as if the machinery had broken.
    pub is_broken: bool,
    coverage: Coverage,
}

impl InMemory {
    /// The project's own tests cover these lines.
    pub fn covering(covered: &[u32]) -> InMemory {
        let line = |number: u32| {
            let instructions = Ratio { covered: covered.contains(&number).into(), total: 1 };
            (number, Line { instructions, ..Line::default() })
        };
        let coverage = Coverage(calls().map(|(_, number, _)| line(number.into())).into());
        InMemory { tests: Vec::new(), survivors: Vec::new(), searches_resumed: 0, is_broken: false, coverage }
    }
}

impl Jvm for InMemory {
    fn compile(&self, source: &str) -> Result<Vec<Diagnostic>, Halted> {
        let is_unknown = |text: &str| text.contains("pen.") && calls().iter().all(|(call, ..)| !text.contains(call));
        let unknown = (1..).zip(source.lines()).filter(|(_, text)| is_unknown(text));
        Ok(unknown.map(|(line, _)| at(line, "cannot find symbol")).collect())
    }

    /// The execution data is the numbers of the lines that were reached.
    fn run(&self, test: &SourceTest) -> Result<Result<Vec<u8>, Fault>, Halted> {
        if self.is_broken {
            return Err(Halted);
        }
        let errors = self.compile(&test.source)?;
        if !errors.is_empty() {
            return Ok(Err(Fault::Compile(errors)));
        }
        let mut reached = Vec::new();
        for (line, text) in (1..).zip(test.source.lines()) {
            let Some((call, line_of_pen, result)) = calls().into_iter().find(|(call, ..)| text.contains(call)) else {
                continue;
            };
            let true_assertion = match result {
                Literal::Boolean(false) => format!("assertFalse({call});"),
                value => format!("assertEquals({}, {call});", quote(&value).unwrap()),
            };
            if text.trim() != true_assertion {
                return Ok(Err(Fault::Assertion(at(line, "the values differ"))));
            }
            reached.push(line_of_pen);
        }
        Ok(Ok(reached))
    }

    fn actual(&self, _: &SourceTest, _: usize, expression: &str) -> Result<Option<Actual>, Halted> {
        let result = calls().into_iter().find(|(call, ..)| *call == expression).map(|(.., result)| result);
        Ok(result.map(|value| Actual {
            ty: value.ty().unwrap(),
            snapshot: Snapshot::Literal(value),
            text: Text::default(),
            stack: Vec::new(),
        }))
    }

    fn offer(&mut self, tests: &[&Passed]) -> Result<Vec<Taken>, Halted> {
        let mut taken = Vec::new();
        for Passed { test, exec } in tests {
            let reached: BTreeSet<u32> = exec.iter().copied().map(u32::from).collect();
            let before = (self.coverage.score(), self.survivors.len());
            for line in &reached {
                self.coverage.0.get_mut(line).unwrap().instructions.covered = 1;
            }
            self.survivors.retain(|mutant| !reached.contains(&mutant.line));
            let adds_something = before != (self.coverage.score(), self.survivors.len());
            if adds_something {
                self.tests.push(test.clone());
            }
            taken.push(if adds_something { Taken::Kept } else { Taken::NothingNew });
        }
        Ok(taken)
    }

    fn resume_search(&mut self) -> Result<usize, Halted> {
        self.searches_resumed += 1;
        Ok(0)
    }

    fn coverage(&self) -> &Coverage {
        &self.coverage
    }

    fn missed_ways(&self) -> Result<MissedWays, Halted> {
        Ok(MissedWays::new())
    }

    fn survivors(&self) -> Vec<Survivor> {
        self.survivors.clone()
    }

    fn test_names(&self) -> Vec<String> {
        self.tests.iter().map(|test| test.name.clone()).collect()
    }

    fn nearest(&self, _: &Method) -> Result<Option<String>, Halted> {
        Ok(None)
    }
}

fn at(line: u32, message: &str) -> Diagnostic {
    Diagnostic { lines: vec![line], message: message.to_owned(), trace: Vec::new() }
}
