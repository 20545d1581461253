//! What the search and the agents have found for one class, on its way to the gate.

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
    pub record: Option<Outcome>,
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

    /// Returns a line for the console about the model's work, or None if the model was not asked.
    pub fn model_headline(&self, class: &ClassName) -> Option<String> {
        let measures = &self.record.as_ref()?.measures;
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
}

/// Returns the model's figures for the report. `kept` are its tests that passed the gate, with their names in the file.
pub(crate) fn llm_result(outcome: Outcome, kept: &[(String, SourceTest)]) -> LlmResult {
    let Outcome { mut measures, disagreements, .. } = outcome;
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
    LlmResult { measures, disagreements: listed.collect() }
}
