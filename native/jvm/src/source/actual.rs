//! Learns what expressions in tests give now, by running a copy of the source in which each test stops at one of them
//! with a snapshot. A failure's message would not do: each library words it in its own way, and leaves out the type.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::atomic::AtomicBool;

use mockless_model::{Actual, ClassName, Literal};
use mockless_project::EngineError;

use super::Compiler;
use super::wire::{self, ClassFiles, Failure, Source};
use crate::worker::wire::Reader;

/// The class in our own jar that takes the snapshot and ends the test.
const PROBE: &str = "dev.mocklesstester.fork.probe.Actual";

/// Asks what an expression gives in one test.
pub struct Question<'a> {
    pub test: &'a str,
    /// The start of the statement in front of which the expression is evaluated.
    pub offset: usize,
    pub expression: &'a str,
}

/// A compiled copy of a test class, in which each of `tests` ends with an answer. Read that with [`Failure::actual`].
pub struct Probed {
    pub classes: ClassFiles,
    pub tests: Vec<String>,
}

impl Compiler {
    /// Leaves out each question that does not compile, and gives `None` if none is left.
    pub fn compile_questions(
        &self,
        class: &ClassName,
        source: &str,
        mut questions: Vec<Question>,
        cancel: &AtomicBool,
    ) -> Result<Option<Probed>, EngineError> {
        questions.sort_by_key(|question| question.offset);
        // Only javac knows which calls are void, so a question that it refuses is tried again as a statement.
        let mut void = BTreeSet::new();
        while !questions.is_empty() {
            let (text, lines) = with_probes(class, source, &questions, &void);
            let unit = self.compile(&[Source { name: class.as_str(), text: &text }], cancel)?.swap_remove(0);
            if unit.errors.is_empty() {
                let tests = questions.iter().map(|question| question.test.to_owned()).collect();
                return Ok(Some(Probed { classes: unit.classes, tests }));
            }
            let is_refused = |test: &str| unit.errors.iter().any(|error| lines[test].contains(&error.line));
            if !questions.iter().any(|question| is_refused(question.test)) {
                break;
            }
            questions.retain(|question| !is_refused(question.test) || void.insert(question.test));
        }
        Ok(None)
    }
}

/// Gives the source with a probe for each question, and the lines that each test's probe is on.
fn with_probes<'a>(
    class: &ClassName,
    source: &str,
    questions: &[Question<'a>],
    void: &BTreeSet<&str>,
) -> (String, BTreeMap<&'a str, RangeInclusive<u32>>) {
    let probe = format!("new {PROBE}(\"{}\")", class.package().replace('/', "."));
    let line_at_end = |text: &str| text.matches('\n').count() as u32 + 1;
    let (mut text, mut copied, mut lines) = (String::new(), 0, BTreeMap::new());
    for Question { test, offset, expression } in questions {
        text += &source[copied..*offset];
        copied = *offset;
        let first_line = line_at_end(&text);
        text += &match void.contains(test) {
            true => format!("try {{ {expression}; {probe}.stop(); }}"),
            false => format!("try {{ {probe}.stop({expression}); }}"),
        };
        text += &format!(" catch (java.lang.Throwable mocklessThrown) {{ {probe}.stopAfter(mocklessThrown); }}");
        lines.insert(*test, first_line..=line_at_end(&text));
        text.push('\n');
    }
    (text + &source[copied..], lines)
}

impl Failure {
    /// The answer that a probe ended its test with. It is `None` if the test failed before it got there.
    pub fn actual(&self) -> Option<Actual> {
        let answer = wire::from_base64(self.actual.as_ref()?).ok()?;
        let mut reader = Reader(&answer);
        let snapshot = reader.snapshot()?;
        let Literal::Class(ty) = reader.literal()? else { return None };
        let text = reader.text()?;
        let stack = reader.list(|reader| Some((reader.class()?, reader.string()?)))?;
        Some(Actual { snapshot, ty, text, stack })
    }
}
