//! What the search and the agents have found for one class, on its way to the gate.

use std::time::Duration;

use mockless_agents::Outcome;
use mockless_model::contract::Source;
use mockless_model::{ClassName, Skip, SkipCode, SourceTest};
use mockless_mutants::Kills;
use mockless_project::Event;
use mockless_results::generation::{ClassResult, Disagreement, LlmResult, Stats};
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
    /// How many probes and mutants a longer search might still get. It is 0 if the search had nothing more to find.
    #[serde(skip)]
    pub goals_left: usize,
    /// How many probes the tests hit and how many mutants they kill, by which two turns are compared.
    #[serde(skip)]
    pub goals_met: usize,
    /// How long the turn stood still for the existing tests that run once for the whole module.
    #[serde(skip)]
    pub waited: Duration,
}

impl Searched {
    /// Returns a result without any test.
    pub fn empty(class: &ClassName, skipped: Option<Skip>) -> Searched {
        let goals_left = usize::from(skipped.as_ref().is_some_and(|skip| skip.code == SkipCode::OutOfTime));
        let result = ClassResult { class: class.binary(), skipped, ..ClassResult::default() };
        Searched { result, goals_left, ..Searched::default() }
    }

    /// Returns the better of this first turn and the second one, with the effort of both.
    pub fn followed_by(self, second: Searched) -> Searched {
        let (earlier, later) = (self.result.stats.clone(), second.result.stats.clone());
        let is_failure = second.candidates() == 0 && second.result.mutation.is_none() && self.result.mutation.is_some();
        let (mut better, other) =
            if second.goals_met < self.goals_met || is_failure { (self, second) } else { (second, self) };
        // Either turn may have met a crash that the other has missed.
        for crash in other.result.findings.into_iter().filter(|finding| finding.source == Source::Crash) {
            if better.result.findings.iter().all(|known| known.id != crash.id) {
                better.result.findings.push(crash);
            }
        }
        better.result.stats = Stats {
            seconds: earlier.seconds + later.seconds,
            search_seconds: earlier.search_seconds + later.search_seconds,
            executions: earlier.executions + later.executions,
            statements: earlier.statements + later.statements,
            ..later
        };
        better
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
