//! Finds the present value of an expression in a test, by running a copy of the test that stops there and reports it.
//! A failed assertion's message would not do: each library words it in its own way, and leaves out the type.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use mockless_jvm::source::wire::Failure;
use mockless_model::{Actual, ClassName};
use mockless_project::EngineError;

use crate::{TestResult, Tester, Tests};

/// The class in `jvm/fork` that reports an expression's value and ends the test.
const PROBE: &str = "dev.mocklesstester.fork.probe.Actual";

/// Asks what an expression gives in one test.
pub struct Question<'a> {
    pub test: &'a str,
    /// The start of the statement in front of which the expression is evaluated.
    pub offset: usize,
    pub expression: &'a str,
}

impl Tester<'_> {
    /// Returns the values for each test whose expression compiles. A parameterised test has one for each row, which is
    /// `None` if that row failed before it reached the statement.
    pub fn actual_values(
        &mut self,
        class: &ClassName,
        source: &str,
        mut questions: Vec<Question>,
    ) -> Result<BTreeMap<String, Vec<Option<Actual>>>, EngineError> {
        questions.sort_by_key(|question| question.offset);
        // Only javac knows which calls are void, so a question that it refuses is tried again as a statement.
        let mut void = BTreeSet::new();
        while !questions.is_empty() {
            let (text, lines) = with_probes(class, source, &questions, &void);
            let unit = self.compile(class, &text)?;
            if unit.errors.is_empty() {
                let methods = questions.iter().map(|question| question.test).collect();
                let results = self.run_each(&Tests { class, classes: &unit.classes, methods })?;
                return Ok(results.into_iter().map(|(test, result)| (test, answers_in(&result))).collect());
            }
            let is_refused = |test: &str| unit.errors.iter().any(|error| lines[test].contains(&error.line));
            if !questions.iter().any(|question| is_refused(question.test)) {
                break;
            }
            questions.retain(|question| !is_refused(question.test) || void.insert(question.test));
        }
        Ok(BTreeMap::new())
    }
}

fn answers_in(result: &TestResult) -> Vec<Option<Actual>> {
    let TestResult::Failed(rows) = result else { return Vec::new() };
    rows.iter().map(|failures| failures.first().and_then(Failure::actual)).collect()
}

/// Returns the source with a probe for each question, and the lines that each test's probe is on.
fn with_probes<'a>(
    class: &ClassName,
    source: &str,
    questions: &[Question<'a>],
    void: &BTreeSet<&str>,
) -> (String, BTreeMap<&'a str, RangeInclusive<u32>>) {
    let probe = format!("new {PROBE}(\"{}\")", class.package().replace('/', "."));
    let last_line = |text: &str| text.matches('\n').count() as u32 + 1;
    let (mut text, mut copied, mut lines) = (String::new(), 0, BTreeMap::new());
    for Question { test, offset, expression } in questions {
        text += &source[copied..*offset];
        copied = *offset;
        let first_line = last_line(&text);
        text += &match void.contains(test) {
            true => format!("try {{ {expression}; {probe}.stop(); }}"),
            false => format!("try {{ {probe}.stop({expression}); }}"),
        };
        text += &format!(" catch (java.lang.Throwable mocklessThrown) {{ {probe}.stopAfter(mocklessThrown); }}");
        lines.insert(*test, first_line..=last_line(&text));
        text.push('\n');
    }
    (text + &source[copied..], lines)
}
