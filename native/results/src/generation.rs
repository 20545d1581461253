//! `generation.json`: all that the later steps learn from the generate step, beside the staged files.
//! Java's `Generation` is its twin, and `wire/generation.json` the sample that both are checked against.

use mockless_llm::Totals;
use mockless_model::contract::Finding;
use mockless_model::{Skip, SkipCode};
use mockless_project::Engine;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Generation {
    pub engine: Engine,
    /// Of `agent`, `landlock` and `seccomp`, those that were active.
    pub guard_layers: Vec<String>,
    pub classes: Vec<ClassResult>,
    pub notes: Vec<String>,
    pub index_millis: u64,
    /// What the run, or all of its shards, spent on a model, if it had one.
    pub llm: Option<Totals>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ClassResult {
    /// A binary name.
    pub class: String,
    /// Set exactly when nothing was staged.
    pub skipped: Option<Skip>,
    pub staged: Option<StagedFile>,
    /// What kept a class that did get tests from getting more, if the user can change that.
    pub limited: Option<Skip>,
    /// Calls that the guard stopped, tests that the gate dropped, and the like.
    pub notes: Vec<String>,
    /// Of the existing tests alone.
    pub mutation_before: Option<Mutation>,
    pub mutation: Option<Mutation>,
    /// How many mutants it has, if no test met them and so `mutation` does not say.
    pub unmet_mutants: Option<usize>,
    pub stats: Stats,
    pub call_order: Option<CallOrder>,
    /// The breaches of contracts that the search met.
    pub findings: Vec<Finding>,
    /// Set if the agents had the class.
    pub llm: Option<LlmResult>,
}

impl ClassResult {
    pub fn skip_code(&self) -> Option<SkipCode> {
        self.skipped.as_ref().map(|skip| skip.code)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LlmResult {
    #[serde(flatten)]
    pub measures: mockless_agents::measures::Measures,
    pub disagreements: Vec<Disagreement>,
}

/// The model expected one value, and the code gave another. The test expects the latter, which may be a bug.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Disagreement {
    pub test: String,
    /// Whether the test was staged.
    pub kept: bool,
    pub expression: String,
    pub expected: String,
    pub actual: String,
}

/// A class's typestate graph, which says in what order its methods may be called.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CallOrder {
    pub edges: Vec<Edge>,
    pub methods_left_out: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Edge {
    /// The method that was called last, or `None` for a new object.
    pub from: Option<String>,
    pub to: String,
    pub kind: EdgeKind,
    pub probability: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum EdgeKind {
    Seen,
    /// The project never makes this call, but it is the way into a required order.
    Allowed,
    Required,
    Blocked,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StagedFile {
    pub test_class: String,
    /// As a runner counts them: each row of a table is one.
    pub cases: usize,
    pub fakes: usize,
    /// One for each test method that this run adds.
    pub shares: Vec<Share>,
}

/// What one new test adds to the figures, for when the build's verification drops it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Share {
    pub test: String,
    pub cases: usize,
    /// Of the mutants that the existing tests leave alive.
    pub kills: Vec<Kill>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Kill {
    pub mutant: usize,
    /// How the mutant is reported if no test that kills it is left.
    pub survivor: Survivor,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Stats {
    pub seconds: f64,
    pub search_seconds: f64,
    pub executions: u64,
    pub statements: u64,
    /// The stored programs that the search started from.
    pub corpus: usize,
    /// Whether the search was that of an earlier run, or of a shard.
    pub reused: bool,
}

/// PIT's default mutants of the class and its nested classes, against the existing tests and the new ones.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Mutation {
    pub total: usize,
    pub killed: usize,
    /// Other tests, which have not met the mutants, may kill more.
    pub is_lower_bound: bool,
    pub survivors: Vec<Survivor>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Survivor {
    pub class: String,
    pub method: String,
    pub line: u32,
    pub change: String,
    #[serde(default)]
    pub status: SurvivorStatus,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SurvivorStatus {
    #[default]
    Alive,
    /// It has not met every test that could kill it.
    Untried,
}
