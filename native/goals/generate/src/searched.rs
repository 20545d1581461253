//! What the search and the agents have found for one class, on its way to the gate.

use std::collections::BTreeMap;

use mockless_agents::Outcome;
use mockless_model::{ClassName, Skip, SourceTest};
use mockless_mutants::Kills;
use mockless_project::Event;
use mockless_results::generation::{ClassResult, Disagreement, LlmResult};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Searched {
    /// The class's result so far, which either says why it is skipped or waits for the gate.
    pub result: ClassResult,
    pub kills: Kills,
    /// What the agents did, once they have worked on the class.
    pub record: Option<AgentOutcome>,
    /// Whether the run has a model that has not finished with the class yet.
    pub awaits_model: bool,
}

impl Searched {
    /// Returns a result without any test.
    pub fn empty(class: &ClassName, skipped: Option<Skip>) -> Searched {
        let result = ClassResult { class: class.binary(), skipped, ..ClassResult::default() };
        Searched { result, ..Searched::default() }
    }

    pub fn finished_event(&self, done: usize, total: usize, seconds_left: u64) -> Event {
        let (class, skipped) = (self.result.class.clone(), self.result.skip_code());
        Event::ClassFinished { class, candidates: self.candidates(), skipped, done, total, seconds_left }
    }

    pub fn candidates(&self) -> usize {
        self.kills.tests.len()
    }

    pub fn reused(mut self) -> Searched {
        self.result.stats.reused = true;
        self
    }
}

/// What the agents did for a class. How many of their tests were kept is known only after the gate.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct AgentOutcome(pub Outcome);

impl AgentOutcome {
    pub fn better_names(&self) -> BTreeMap<String, String> {
        self.0.better_names.clone()
    }

    /// Returns a line for the console, or None if the model was not asked.
    pub fn headline(&self, class: &ClassName) -> Option<String> {
        let measures = &self.0.measures;
        let (before, after, spent) = (measures.lines_before, measures.lines_after, measures.spent);
        if spent.calls == 0 {
            return None;
        }
        Some(format!(
            "The model took {} from {} to {} of {} lines (calls: {}, tokens: {})",
            class.local(),
            before.covered,
            after.covered,
            after.total,
            spent.calls,
            spent.input_tokens + spent.output_tokens
        ))
    }

    /// Adds the model's figures to the result. `kept` are its tests that passed the gate, with their names in the file.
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
