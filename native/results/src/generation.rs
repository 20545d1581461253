//! The types of `generation.json`, which tells the later steps of the build what `generate` did. Java reads the file as
//! its own `Generation`, and both sides are tested against `wire/generation.json`.

use mockless_llm::Totals;
use mockless_model::contract::Finding;
use mockless_model::{Skip, SkipCode};
use mockless_project::Engine;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Generation {
    pub engine: Engine,
    /// The guard's layers that were active: any of `agent`, `landlock` and `seccomp`.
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
    /// The binary name of the class.
    pub class: String,
    /// Why the class got no tests. It is set exactly when `staged` is not.
    pub skipped: Option<Skip>,
    pub staged: Option<StagedFile>,
    /// What kept a class that did get tests from getting more, if the user can change that.
    pub limited: Option<Skip>,
    /// Why lines of the class may still be missed.
    pub gaps: Vec<Gap>,
    /// The first and last line of each part of its source that has changed since the revision of the `since` option.
    pub changed_lines: Vec<(u32, u32)>,
    /// Calls that the guard stopped, tests that the gate dropped, and the like.
    pub notes: Vec<String>,
    /// The mutation score of the existing tests alone. `mutation` is that of the existing and the new tests together.
    pub mutation_before: Option<Mutation>,
    pub mutation: Option<Mutation>,
    /// How many mutants the class has. It is set only if no test was run against them, so that `mutation` is missing.
    pub unmet_mutants: Option<usize>,
    pub stats: Stats,
    pub call_order: Option<CallOrder>,
    /// The breaches of contracts that the search met.
    pub findings: Vec<Finding>,
    /// What the model did for the class, if it worked on it.
    pub llm: Option<LlmResult>,
}

impl ClassResult {
    pub fn skip_code(&self) -> Option<SkipCode> {
        self.skipped.as_ref().map(|skip| skip.code)
    }
}

/// One cause of missed lines.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Gap {
    /// A [`SkipCode`], or another of the causes in `docs/report.md`.
    pub code: String,
    pub reason: String,
    pub next_step: String,
    /// The methods, as `shop.Cart#add(I)V`. If there are none, it holds for all that no other gap names.
    pub methods: Vec<String>,
}

impl From<Skip> for Gap {
    fn from(Skip { code, reason, next_step }: Skip) -> Gap {
        Gap { code: code.to_string(), reason, next_step, methods: Vec::new() }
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
    /// The project never makes this call on a new object, but another method requires it to be called first.
    Allowed,
    Required,
    Blocked,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StagedFile {
    pub test_class: String,
    /// How many new tests a runner will count. Each row of a parameterised test is one.
    pub cases: usize,
    pub fakes: usize,
    /// What each new test method adds to the figures.
    pub shares: Vec<Share>,
}

/// What one new test adds to the figures. It is subtracted again if the build's verification drops the test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Share {
    pub test: String,
    pub cases: usize,
    /// The mutants that this test kills and the existing tests do not.
    pub kills: Vec<Kill>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Kill {
    pub mutant: usize,
    /// How the mutant is reported if no test that kills it is left.
    pub survivor: Survivor,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    pub seconds: f64,
    pub search_seconds: f64,
    pub executions: u64,
    pub statements: u64,
    /// How many stored programs the search started from.
    pub corpus: usize,
    /// Whether the result was taken from an earlier run or from a shard, and not searched for in this run.
    pub reused: bool,
}

/// PIT's default mutants of the class and its nested classes, against the existing tests and the new ones.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Mutation {
    pub total: usize,
    pub killed: usize,
    /// Whether the true score may be higher, because some tests were not run against some survivors.
    pub is_lower_bound: bool,
    pub survivors: Vec<Survivor>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Survivor {
    pub class: String,
    pub method: String,
    pub line: u32,
    pub change: String,
    pub status: SurvivorStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SurvivorStatus {
    Alive,
    /// The mutant has not been run against every test that could kill it.
    Untried,
}
