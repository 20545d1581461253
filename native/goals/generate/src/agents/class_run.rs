//! Runs the agents on one class, from what the search left to candidate tests and their figures.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use mockless_agents::check::Checker;
use mockless_agents::measures::Stop;
use mockless_agents::model::{Answer, Question, Silence};
use mockless_agents::{Assignment, Jvm, Model, Outcome};
use mockless_emit::Suite;
use mockless_llm::Client;
use mockless_model::{ClassName, Skip};
use mockless_module::targets::Target;
use mockless_module::{ModelFor, Module, destination};
use mockless_mutants::Kills;
use mockless_project::{EngineError, Feature};

use super::set_up::SetUp;
use super::shared::SharedByAgents;
use super::tests_so_far::TestsSoFar;
use super::{mutants, values};
use crate::searched::Searched;

/// Returns the class's tests, the model's included. `searched` is what the search found, unless the engine is `llm`.
pub(super) fn run(
    shared: &SharedByAgents,
    client: &Client,
    target: &Target,
    searched: Option<Searched>,
) -> Result<Searched, EngineError> {
    let (module, class, start) = (shared.module, &target.class, Instant::now());
    let has_search = searched.is_some();
    let Searched { mut result, mut kills, .. } = searched.unwrap_or_else(|| Searched::empty(class, None));
    if result.skipped.as_ref().is_some_and(|skip| skip.code.rules_out_a_model()) {
        return Ok(Searched { result, kills, ..Searched::default() });
    }
    if kills.before.mutants.is_empty() {
        match mutants::list(shared, class)? {
            Ok(existing_kills) => {
                if !has_search {
                    result.notes.extend(existing_kills.notes.iter().cloned());
                }
                kills.before = existing_kills;
                result.mutation_before = kills.score_before();
                result.mutation = result.mutation_before.clone();
            }
            Err(_) if has_search => {}
            Err(skip) => return Ok(Searched::empty(class, Some(skip))),
        }
    }
    let test_class = destination::own_class(module.settings, class);
    let mut tests_so_far = TestsSoFar::open(shared, target, &test_class, kills, has_search)?;
    let before = tests_so_far.coverage().lines(..);
    let set_up = SetUp::of(shared, class)?;
    let assignment = Assignment {
        checker: Checker {
            knowledge: &module.knowledge,
            target: class,
            symbols: module.uses(Feature::Symbols),
            protocols: shared.protocols,
            memory: shared.memory.as_ref(),
        },
        test_class: &test_class,
        settings: &shared.agent_settings,
        prompts: &shared.prompts,
        usages: &set_up.usages,
        fixtures: &set_up.fixtures,
        base_class: set_up.base_class.as_ref(),
        has_samples: set_up.has_samples,
        is_late: &|| shared.deadline.has_passed(),
    };
    let model = TrackedModel { model: ModelFor { client, class }, went_unanswered: AtomicBool::new(false) };
    let outcome = mockless_agents::run(&assignment, &model, &mut tests_so_far);
    let mut kills = tests_so_far.close()?;
    let mut outcome = outcome.unwrap_or_default();
    // Values come before names, so that a name is given to the test as it will be written.
    // A class with a finding keeps its values, since other ones might be those for which it breaks its promise.
    if module.settings.llm.as_ref().is_some_and(|llm| llm.polish_values) && result.findings.is_empty() {
        values::polish(shared, &assignment, &model, &mut kills, &mut outcome)?;
    }
    if module.settings.llm.as_ref().is_some_and(|llm| llm.polish_names) && !shared.deadline.has_passed() {
        let tests = methods_of(module, class, &test_class, &kills);
        mockless_agents::polish_names(&assignment, &model, &tests, &mut outcome);
    }
    outcome.measures.seconds = start.elapsed().as_secs_f64();
    result.notes.append(&mut outcome.notes);
    result.skipped = match result.skipped {
        _ if !kills.tests.is_empty() => None,
        None if before.total > 0 && before.covered == before.total => Some(Skip::already_covered()),
        skip => skip.or_else(|| Some(gave_nothing(&outcome, client))),
    };
    // Save the agents' memory now, so that it survives if the build is killed later.
    shared.save();
    let awaits_model = model.went_unanswered.into_inner() || outcome.measures.stopped_because == Stop::Time;
    Ok(Searched { result, kills, record: Some(outcome), awaits_model, ..Searched::default() })
}

/// A model that notes whether a question went unanswered. The class then stays unfinished, for a later run to retry.
struct TrackedModel<'a, 'c> {
    model: ModelFor<'a, 'c>,
    went_unanswered: AtomicBool,
}

impl Model for TrackedModel<'_, '_> {
    fn ask(&self, question: &Question) -> Result<Answer, Silence> {
        let answer = self.model.ask(question);
        self.went_unanswered.fetch_or(matches!(answer, Err(Silence::Failed(_) | Silence::Ended)), Ordering::Relaxed);
        answer
    }
}

/// Returns the name and source of each of the search's tests, in our default style, for the model to suggest names.
fn methods_of(module: &Module, class: &ClassName, test_class: &ClassName, kills: &Kills) -> Vec<(String, String)> {
    let tests = kills.candidates().filter(|test| test.case().is_some()).cloned().collect();
    let mut style = module.style.style(&module.index, Some(class));
    style.conventions = Default::default();
    let suite = Suite::new(class, test_class, tests);
    let Ok(file) = mockless_emit::render(&module.index, &style, &suite, None) else { return Vec::new() };
    let lines: Vec<&str> = file.source.lines().collect();
    let source = |range: &RangeInclusive<u32>| lines[*range.start() as usize - 1..*range.end() as usize].join("\n");
    file.methods.iter().map(|method| (method.name.clone(), source(&method.lines))).collect()
}

fn gave_nothing(outcome: &Outcome, client: &Client) -> Skip {
    let written = outcome.measures.tests_written;
    Skip::model_gave_nothing(written, written - outcome.measures.unrepaired, client.stopped().map(|stop| stop.message))
}
