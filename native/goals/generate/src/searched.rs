//! What the search and the agents have found for one class, on its way to the gate.

use std::collections::BTreeMap;

use mockless_agents::Outcome;
use mockless_model::{ClassName, SourceTest};
use mockless_mutants::Kills;
use mockless_results::generation::{ClassResult, Disagreement, LlmResult};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Searched {
    /// Skipped, or waiting for the gate.
    pub result: ClassResult,
    pub kills: Kills,
    /// Once the agents have had the class.
    pub record: Option<Record>,
    /// The run has a model, and that has not had its whole turn.
    pub awaits_model: bool,
}

impl Searched {
    pub fn candidates(&self) -> usize {
        self.kills.tests.len()
    }

    pub fn reused(mut self) -> Searched {
        self.result.stats.reused = true;
        self
    }
}

/// What the agents did for a class. Its last figures wait for the gate.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Record(pub Outcome);

impl Record {
    pub fn better_names(&self) -> BTreeMap<String, String> {
        self.0.better_names.clone()
    }

    /// For the console. Nothing if the model was not needed.
    pub fn headline(&self, class: &ClassName) -> Option<String> {
        let measures = &self.0.measures;
        let (before, after, spent) = (measures.lines_before, measures.lines_after, measures.spent);
        (spent.calls > 0).then(|| {
            format!(
                "The model took {} from {} to {} of {} lines (calls: {}, tokens: {})",
                class.local(),
                before.covered,
                after.covered,
                after.total,
                spent.calls,
                spent.input_tokens + spent.output_tokens
            )
        })
    }

    /// `kept` are the model's tests that came through the gate, each with the name that it has in the file.
    pub fn report(self, kept: &[(String, SourceTest)], result: &mut ClassResult) {
        let Outcome { mut measures, disagreements, .. } = self.0;
        measures.conclude(kept.len());
        let listed = disagreements.into_iter().map(|(test, found)| {
            let name = kept.iter().find(|(_, kept)| *kept == test).map(|(name, _)| name.clone());
            Disagreement {
                kept: name.is_some(),
                test: name.unwrap_or(test.name),
                expression: found.expression,
                expected: found.expected,
                actual: found.actual,
            }
        });
        result.llm = Some(LlmResult { measures, disagreements: listed.collect() });
    }
}
