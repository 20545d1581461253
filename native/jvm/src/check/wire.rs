//! The JSON messages of the JVM that runs tests for `check`. `Command.java` and `Reply.java`, in `jvm/fork`'s package
//! `check`, define the same types.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use mockless_model::Framework;
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum Command<'a> {
    /// `subjects` are the names of the methods that a later run may empty or watch.
    Open {
        classpath: Vec<&'a PathBuf>,
        class_dirs: &'a [PathBuf],
        subjects: &'a BTreeSet<String>,
    },
    List(&'a TestClass),
    Mutate(&'a [String]),
    Lines(&'a [Probes]),
    Run(&'a Run<'a>),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Reply {
    Opened(bool),
    /// The class of the exception that ended the command.
    Refused(String),
    /// Maps each test's id to its name, `Class#method`.
    Listed(BTreeMap<String, String>),
    Mutated(Mutated),
    Lines(Vec<Lines>),
    Ran(Box<Ran>),
}

/// A class that a test framework is given. Those that are `@Nested` in it come with it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TestClass {
    /// The binary name.
    pub name: String,
    pub framework: Framework,
}

/// A test method with all of its rows and overloads.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Test {
    pub root: TestClass,
    pub class_name: String,
    pub method: String,
    /// What its framework knows it by.
    pub ids: Vec<String>,
}

/// One run of some tests, in their order. The JDK's settings are put back after it.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Run<'a> {
    pub scope: Scope,
    /// Whether the scope gets a new class loader first, and so new static state.
    pub fresh: bool,
    pub tests: Vec<&'a Test>,
    /// The step budget, or 0 for none.
    pub steps: u64,
    /// Whether coverage and reads are recorded.
    pub records: bool,
    /// Whether changes to static state are noted and taken back.
    pub undoes: bool,
    /// Whether a plain test may be called without its framework.
    pub direct: bool,
    pub mutant: Option<usize>,
    /// The methods that return at once, each as `a/B#c()V`.
    pub emptied: &'a [String],
    /// The methods whose effects are noted, if none is emptied.
    pub watched: &'a [String],
    /// Whether an emptied method returns an empty text or collection in place of `null`.
    pub returns_empty: bool,
    /// Whether each assertion of a library fails.
    pub fails_assertions: bool,
    pub variation: Option<Variation>,
    pub scenario: Option<Scenario>,
}

/// Names one of the class loaders that a JVM keeps from run to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    #[default]
    Plain,
    /// The loader of the tests that start a container, which is too slow to be started for each.
    Container,
    Mutants,
}

/// The settings that a run has in place of the build's.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Variation {
    pub locale: Option<&'static str>,
    pub zone: Option<&'static str>,
    pub charset: Option<&'static str>,
    pub other_platform: bool,
    /// The capacity of each `HashMap` and `HashSet` that the project makes without one.
    pub hash_capacity: Option<u32>,
}

/// One set of made-up answers from a source. `number` is below [`Read::scenarios`].
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Scenario {
    pub source: Source,
    pub number: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Source {
    Chance,
    Clock,
    Environment,
    Machine,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ran {
    /// One for each test of the run.
    pub outcomes: Vec<Outcome>,
    /// The first effect that the guard stopped, as `kind: detail`.
    pub blocked: Option<String>,
    pub over_budget: bool,
    pub steps: u64,
    /// JaCoCo's probes that were hit, by the internal name of their class.
    pub probes: BTreeMap<String, Vec<u32>>,
    pub reads: Vec<Read>,
    /// Whether it looked for a file in the checkout that is not there.
    pub missed_file: bool,
    /// The mutants that would have changed a value or a branch.
    pub infected: Vec<usize>,
    /// The first change to static state that the run left, such as `writes Config.mode`.
    pub left_state: Option<String>,
    pub left_settings: Vec<Setting>,
    /// Whether test code reached a method that is named like an assertion.
    pub asserted: bool,
    /// Whether an emptied or watched method was called.
    pub entered: bool,
    /// Whether a watched method returned more than null, zero or false, or changed its receiver or an argument.
    pub had_effect: bool,
    /// Whether a watched method returned a text or collection that is not empty.
    pub gave_content: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Setting {
    Locale,
    Zone,
    Stream,
    Property,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Outcome {
    pub ending: Ending,
    /// The class of the exception. Its message is never sent, since it may hold a value from the machine.
    pub thrown: Option<String>,
    pub assertion: bool,
    /// Whether a class could not be linked or the heap ran out, either of which may be this JVM's fault.
    pub unlinked: bool,
    /// The frames outside the JDK, innermost first.
    pub frames: Vec<Frame>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Ending {
    NotRun,
    /// An assumption did not hold.
    Aborted,
    Passed,
    Failed,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    pub class_name: String,
    pub line: u32,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Read {
    pub source: Source,
    /// The first read, such as "the clock (LocalDate.now, in Billing.isDue)".
    pub description: String,
    pub count: u32,
    /// How many scenarios the source has.
    pub scenarios: usize,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Mutated {
    /// A mutant's position is its id.
    pub mutants: Vec<Mutant>,
    /// What could not be mutated, and why.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Mutant {
    pub class_name: String,
    pub method: String,
    pub line: u32,
    pub mutator: String,
    pub description: String,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Probes {
    pub class_name: String,
    pub hit: Vec<u32>,
}

/// The lines of one class that JaCoCo's report calls covered, and how many it has.
#[derive(Clone, Debug, Deserialize)]
pub struct Lines {
    pub covered: BTreeSet<u32>,
    pub total: usize,
}
