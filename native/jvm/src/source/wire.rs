//! The JSON frames between the engine and the gate's JVMs. `Command.java` and `Reply.java` are their twins, and a test
//! on each side checks them against `wire/gate.json`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use mockless_model::Framework;
use mockless_project::EngineError;
use serde::{Deserialize, Serialize};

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

/// Only `Junit` runs the class as it was compiled; the others go on after a failed assertion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// In the given order, each quick test several times.
    Ordered,
    /// Each in a class loader of its own, as far as that is affordable.
    Alone,
    /// In one run of the project's JUnit, in its order, with coverage.
    Junit,
    /// Again and again, with other answers from the clock and whatever else each has read. Each run has an outcome.
    Scenarios,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Reply {
    Opened(bool),
    Refused(String),
    Compiled(Vec<Unit>),
    Measured(super::drafts::Counters),
    Started(String),
    Finished(Outcome),
    Ended(End),
}

/// What became of one source: its class files, or its errors.
#[derive(Debug, Deserialize)]
pub struct Unit {
    pub classes: ClassFiles,
    pub errors: Vec<Problem>,
}

#[derive(Debug, Deserialize)]
pub struct Problem {
    /// 0 if it has no place.
    pub line: u32,
    pub message: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub method: String,
    pub failures: Vec<Failure>,
    pub blocked: Option<String>,
    pub left_behind: Option<String>,
    /// The read that its decisions move with.
    pub depends_on: Option<String>,
    /// The files of the checkout and its classpath that it looked for in vain.
    pub missing_files: Vec<PathBuf>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Failure {
    /// The lines of the test's source that were on the stack, innermost first.
    pub lines: Vec<u32>,
    pub assertion: bool,
    /// The read that was varied to bring it about.
    pub moves_with: Option<String>,
    /// On one short line.
    pub message: String,
    pub full_message: String,
    /// The encoded answer of a probe that ended the test. Read it with [`Failure::actual`].
    pub actual: Option<String>,
    /// The frames above the test's, and the root cause.
    pub trace: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
pub struct End {
    /// Why methods have no outcome.
    pub problem: Option<String>,
    /// The last test left the JVM unfit for more.
    pub spoiled: bool,
    pub exec: Option<String>,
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
