//! What the agents cost and achieved for one class, as the report gives it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::check::Level;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Measures {
    pub iterations: usize,
    pub stopped_because: Stop,
    #[serde(flatten)]
    pub spent: Spent,
    /// The wall time that the agents spent on the class, including their waits for the model.
    pub seconds: f64,
    pub tokens_per_iteration: Option<f64>,
    pub seconds_per_iteration: Option<f64>,
    pub tokens_per_kept_test: Option<f64>,
    pub seconds_per_kept_test: Option<f64>,
    pub tests_written: usize,
    pub passed_at_once: usize,
    pub passed: usize,
    /// The tests that added coverage or kills, and passed the final checks.
    pub kept: usize,
    pub first_pass_rate: Option<f64>,
    pub pass_rate: Option<f64>,
    /// The tests that did not compile as the model first wrote them. The next two fields count first versions too.
    pub compile_failures: usize,
    pub runtime_failures: usize,
    pub rule_failures: usize,
    /// For each level of checks, the number of tests in which it found a violation.
    pub caught: BTreeMap<Level, usize>,
    pub repaired_by: BTreeMap<Stage, usize>,
    pub unrepaired: usize,
    pub recipes_retrieved: usize,
    pub justifications_rejected: usize,
    pub sliced_methods: usize,
    /// How many tests the search added when it was resumed from the model's tests.
    pub search_tests_from_model: usize,
    pub lines_before: Ratio,
    pub lines_after: Ratio,
    #[serde(default)]
    pub branches_before: Ratio,
    #[serde(default)]
    pub branches_after: Ratio,
    pub complex_methods: Vec<ComplexMethod>,
    pub repairs: Vec<Repair>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Spent {
    /// The calls to the model. This count and the token counts include the calls that the reply cache answered.
    pub calls: usize,
    pub cached_calls: usize,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub tokens_are_estimates: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    Covered,
    Iterations,
    Patience,
    #[default]
    NothingToPlan,
    /// The model failed, or its budget ended.
    Model,
    /// The class has had its tokens.
    Tokens,
    Time,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ratio {
    pub covered: u32,
    pub total: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ComplexMethod {
    pub method: String,
    pub complexity: u32,
    pub lines: Ratio,
    pub branches: Ratio,
}

/// How a test whose first draft failed was repaired, or was not.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Repair {
    pub test: String,
    pub failure: Failure,
    pub error: String,
    pub caught: BTreeSet<Level>,
    pub repaired_by: Option<Stage>,
    pub recipes_retrieved: usize,
    pub justifications_rejected: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Failure {
    Compile,
    Runtime,
    Rule,
}

/// The ways to repair a test, the cheapest first. A repair is counted under the costliest that it needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Rules,
    Pinning,
    Fixer1,
    Fixer2,
}

impl Repair {
    /// The same repair, for another test that took it over at no further cost.
    pub(crate) fn shared_with(&self, test: String) -> Repair {
        Repair { test, recipes_retrieved: 0, justifications_rejected: 0, ..self.clone() }
    }
}

impl Measures {
    /// Counts one test, which passed at once if it needed no repair.
    pub(crate) fn count(&mut self, repair: Option<Repair>) {
        self.tests_written += 1;
        let Some(repair) = repair else {
            self.passed_at_once += 1;
            return;
        };
        *match repair.failure {
            Failure::Compile => &mut self.compile_failures,
            Failure::Runtime => &mut self.runtime_failures,
            Failure::Rule => &mut self.rule_failures,
        } += 1;
        repair.caught.iter().for_each(|level| *self.caught.entry(*level).or_default() += 1);
        *repair.repaired_by.map_or(&mut self.unrepaired, |stage| self.repaired_by.entry(stage).or_default()) += 1;
        self.recipes_retrieved += repair.recipes_retrieved;
        self.justifications_rejected += repair.justifications_rejected;
        self.repairs.push(repair);
    }

    /// Works out the rates and averages. `kept` is how many of the model's tests passed the gate's final checks.
    pub fn conclude(&mut self, kept: usize) {
        let per = |amount: f64, count: usize| (count > 0).then(|| (amount / count as f64 * 1000.0).round() / 1000.0);
        let tokens = self.spent.tokens() as f64;
        self.kept = kept;
        self.passed = self.tests_written - self.unrepaired;
        self.tokens_per_iteration = per(tokens, self.iterations);
        self.seconds_per_iteration = per(self.seconds, self.iterations);
        self.tokens_per_kept_test = per(tokens, kept);
        self.seconds_per_kept_test = per(self.seconds, kept);
        self.first_pass_rate = per(self.passed_at_once as f64, self.tests_written);
        self.pass_rate = per(self.passed as f64, self.tests_written);
    }
}

impl std::iter::Sum for Ratio {
    fn sum<I: Iterator<Item = Ratio>>(parts: I) -> Ratio {
        parts.fold(Ratio::default(), |a, b| Ratio { covered: a.covered + b.covered, total: a.total + b.total })
    }
}

impl Spent {
    pub(crate) fn tokens(&self) -> u64 {
        self.input_tokens + self.output_tokens
    }

    pub(crate) fn add(&mut self, answer: &crate::model::Answer) {
        self.calls += 1;
        self.cached_calls += usize::from(answer.is_cached);
        self.input_tokens += answer.input_tokens;
        self.output_tokens += answer.output_tokens;
        self.tokens_are_estimates |= answer.is_estimate;
    }
}
