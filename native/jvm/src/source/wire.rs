//! The JSON messages between the engine and the JVMs that compile and run test source. `Command.java` and `Reply.java`
//! define the same types, and a test on each side checks them against `wire/gate.json`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use mockless_model::{Actual, Framework, Literal, StackFrame};
use mockless_project::EngineError;
use serde::{Deserialize, Serialize};

use crate::worker::wire::Reader;

/// Class files in Base64, by binary name.
pub type ClassFiles = BTreeMap<String, String>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Command<'a> {
    OpenCompiler { classpath: &'a [PathBuf], args: &'a [String], encoding: &'a str },
    Compile(&'a [Source<'a>]),
    Measure { class_files: &'a [PathBuf], execs: Vec<String> },
    OpenRunner { classpath: Vec<&'a PathBuf>, class_dirs: &'a [PathBuf], framework: Framework },
    Run { test_class: &'a str, classes: &'a ClassFiles, methods: &'a [&'a str], mode: Mode },
}

#[derive(Serialize)]
pub struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

/// How to run test methods. `Junit` stops a test at a failed assertion, as a build does; the other modes go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Runs the tests in the given order, and each quick one several times.
    Ordered,
    /// Runs each test in a class loader of its own, as long as that loads few enough classes.
    Alone,
    /// Runs all the tests in one run of the project's framework, in its order, and measures their coverage.
    Junit,
    /// Runs and reports each test many times, with other answers from the clock and whatever else it reads.
    Scenarios,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Reply {
    Opened(bool),
    Refused(String),
    Compiled(Vec<Unit>),
    Measured(Measured),
    Started(String),
    Finished(Outcome),
    Ended(End),
}

/// What became of one source: its class files, or its errors.
#[derive(Debug, Deserialize, Serialize)]
pub struct Unit {
    pub classes: ClassFiles,
    pub errors: Vec<Problem>,
}

#[derive(Debug, Deserialize, Serialize)]
pub struct Problem {
    /// Lines count from 1, and 0 means that the message names no line.
    pub line: u32,
    pub message: String,
}

/// Merged execution data in Base64, and JaCoCo's counters for each line of one source file.
#[derive(Debug, Deserialize, Serialize)]
pub struct Measured {
    pub exec: String,
    pub lines: BTreeMap<u32, LineCounters>,
}

#[derive(Debug, Deserialize, Serialize)]
pub struct LineCounters {
    pub instructions: Counter,
    pub branches: Counter,
}

#[derive(Debug, Deserialize, Serialize)]
pub struct Counter {
    pub covered: u32,
    pub total: u32,
}

/// What one run of one test did. It passed if nothing but the method is set.
#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub method: String,
    pub failures: Vec<Failure>,
    pub blocked: Option<String>,
    pub left_behind: Option<String>,
    /// The read that the test's path depends on, such as "the clock (LocalDate.now, in Billing.isDue)".
    pub depends_on: Option<String>,
    /// The files in the checkout or on its classpath that the test looked for and did not find.
    pub missing_files: Vec<PathBuf>,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Failure {
    /// The lines of the test's source that were on the stack, innermost first.
    pub lines: Vec<u32>,
    pub assertion: bool,
    /// For a failure in [`Mode::Scenarios`], what the test read that had been given another value, such as the clock.
    pub moves_with: Option<String>,
    /// The start of `full_message`, on one line.
    pub message: String,
    pub full_message: String,
    /// The encoded value, if the test was ended by a call that we inserted to report one. See [`Failure::actual`].
    pub actual: Option<String>,
    /// The root cause, and the frames of user code between the test and the place where that was thrown.
    pub trace: Vec<String>,
}

#[derive(Debug, Default, Deserialize, Serialize)]
pub struct End {
    /// What went wrong outside any test, which may be why some have no outcome.
    pub problem: Option<String>,
    /// The last test left a thread running or closed a standard stream, so the JVM must be replaced.
    pub spoiled: bool,
    pub exec: Option<String>,
}

impl Failure {
    /// Decodes the value that a call inserted into the test reported. `None` if the test failed in any other way.
    pub fn actual(&self) -> Option<Actual> {
        let answer = from_base64(self.actual.as_ref()?).ok()?;
        let mut reader = Reader(&answer);
        let snapshot = reader.snapshot()?;
        let Literal::Class(ty) = reader.literal()? else { return None };
        let text = reader.text()?;
        let stack = reader.list(|reader| Some(StackFrame { class: reader.class()?, method: reader.string()? }))?;
        Some(Actual { snapshot, ty, text, stack })
    }
}

impl Reply {
    pub fn unexpected(&self) -> EngineError {
        broken(&format!("{self:?}"))
    }
}

pub fn to_base64(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}

pub fn from_base64(text: &str) -> Result<Vec<u8>, EngineError> {
    BASE64_STANDARD.decode(text).map_err(|error| broken(&error.to_string()))
}

pub fn broken(detail: &str) -> EngineError {
    let detail: String = detail.chars().take(200).collect();
    EngineError::Jvm(format!(
        "The gate's JVM gave an answer that makes no sense ({detail}). Install the plugin again, so that its parts match."
    ))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn sample() -> Value {
        serde_json::from_str(include_str!("../../../../wire/gate.json")).unwrap()
    }

    #[test]
    fn commands_are_written_as_in_the_sample() {
        let folders = [PathBuf::from("target/classes")];
        let classes = ClassFiles::from([("shop.CartTest".to_owned(), "yv4=".to_owned())]);
        let commands = [
            Command::OpenCompiler { classpath: &folders, args: &["-Werror".to_owned()], encoding: "UTF-8" },
            Command::Compile(&[Source { name: "shop/CartTest", text: "class CartTest {}" }]),
            Command::Measure { class_files: &["Cart.class".into()], execs: vec!["AQ==".to_owned()] },
            Command::OpenRunner { classpath: vec![&folders[0]], class_dirs: &folders, framework: Framework::Junit4 },
            Command::Run { test_class: "shop.CartTest", classes: &classes, methods: &["adds"], mode: Mode::Alone },
        ];

        let written = commands.iter().flat_map(|command| json!(command).as_object().unwrap().clone());

        assert_eq!(Value::Object(written.collect()), sample()["commands"]);
    }

    #[test]
    fn replies_have_exactly_the_fields_of_the_sample() {
        for (kind, content) in sample()["replies"].as_object().unwrap() {
            let frame = json!({ kind: content });

            assert_eq!(json!(serde_json::from_value::<Reply>(frame.clone()).unwrap()), frame);
        }
    }

    #[test]
    fn enums_have_the_names_of_the_sample() {
        assert_eq!(json!([Mode::Ordered, Mode::Alone, Mode::Junit, Mode::Scenarios]), sample()["modes"]);
        assert_eq!(json!([Framework::Jupiter, Framework::Junit4, Framework::TestNg]), sample()["frameworks"]);
    }
}
