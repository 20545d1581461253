//! Why a class got no tests, and what the user can do about it.

mod reasons;

use std::fmt;

use serde::{Deserialize, Serialize};

/// The report for a class that got no tests. Its constructors, with their messages, are in `skip/reasons.rs`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Skip {
    pub code: SkipCode,
    /// The text that completes "The class was skipped because".
    pub reason: String,
    /// Options appear as `{option:NAME=VALUE}` or `{option:NAME}`, for the plugin to spell in its tool's syntax.
    pub next_step: String,
}

/// Users see each code in lower case with hyphens. Tests check Java's `SkipCode` and `docs/report.md` against this list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SkipCode {
    Unchanged,
    AlreadyCovered,
    NothingNew,
    NoCode,
    IgnoredSource,
    BareAccessors,
    Generated,
    NotJava,
    OutOfTime,
    NoEntry,
    NoInstance,
    InjectedFields,
    InitFailed,
    MissingClass,
    NotInstrumented,
    Blocked,
    StaticState,
    Runaway,
    WorkerLost,
    InternalError,
    UnsteadyRead,
    NothingToAssert,
    NoStableTest,
    BreaksContract,
    ModelGaveNothing,
    NotCompiled,
    BadTag,
    Disabled,
    ExistingFile,
}

/// What a later run does about a skipped class, when neither the code nor the settings have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retry {
    /// The skip is final, and the class is reported as unchanged.
    Never,
    SearchEachRun,
    SearchOnceMore,
    /// The search is not repeated, but the tests that it found are compiled and checked again in each run.
    GateEachRun,
}

impl SkipCode {
    pub fn retry(self) -> Retry {
        match self {
            // The cause may be the machine or the shell, such as a lack of memory or a variable that is not set.
            Self::WorkerLost | Self::InternalError | Self::InitFailed | Self::MissingClass => Retry::SearchEachRun,
            // A test is dropped if the JVM that checks it dies, so a class may have lost all of its tests by chance.
            Self::NoStableTest => Retry::SearchOnceMore,
            // The user fixes this by adding a JUnit category class, which the check for changed code does not notice.
            Self::BadTag => Retry::GateEachRun,
            _ => Retry::Never,
        }
    }

    /// Whether what stopped the search would stop a model's tests too, so that the model need not be asked.
    pub fn rules_out_a_model(self) -> bool {
        matches!(
            self,
            Self::AlreadyCovered | Self::InitFailed | Self::InternalError | Self::NotInstrumented | Self::WorkerLost
        )
    }
}

impl fmt::Display for SkipCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
