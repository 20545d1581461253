//! One class's turn with the agents, from what the search left to candidate tests and their measures.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use mockless_agents::check::Checker;
use mockless_agents::measures::Stop;
use mockless_agents::model::{Answer, Question, Silence};
use mockless_agents::{Assignment, Jvm, Model, Outcome, Usage};
use mockless_emit::Suite;
use mockless_llm::Client;
use mockless_model::{BlockKind, ClassName, Skip};
use mockless_module::house::House;
use mockless_module::targets::Target;
use mockless_module::{ModelFor, destination};
use mockless_mutants::Kills;
use mockless_project::{EngineError, Feature};
use mockless_results::generation::ClassResult;

use super::lab::Lab;
use super::mutants;
use super::tally::Tally;
use crate::searched::{Record, Searched};

/// `searched` is what the search found, if there is one.
pub(super) fn take(
    lab: &Lab,
    client: &Client,
    target: &Target,
    searched: Option<Searched>,
) -> Result<Searched, EngineError> {
    let (module, class, start) = (lab.module, &target.class, Instant::now());
    let has_search = searched.is_some();
    let Searched { mut result, mut kills, .. } = searched.unwrap_or_else(|| Searched {
        result: ClassResult { class: class.binary(), ..ClassResult::default() },
        ..Searched::default()
    });
    if result.skipped.as_ref().is_some_and(|skip| skip.code.rules_out_a_model()) {
        return Ok(Searched { result, kills, ..Searched::default() });
    }
    if kills.before.mutants.is_empty() {
        match mutants::list(lab, class)? {
            Ok(standing) => {
                result.notes.extend(standing.notes.iter().filter(|_| !has_search).cloned());
                kills.before = standing;
                result.mutation_before = kills.score_before();
                result.mutation = result.mutation_before.clone();
            }
            Err(skip) => {
                result.skipped = result.skipped.or(Some(skip).filter(|_| !has_search));
                if !has_search {
                    return Ok(Searched { result, kills, ..Searched::default() });
                }
            }
        }
    }
    let test_class = destination::own_class(module.settings, class);
    let mut tally = Tally::open(lab, target, &test_class, kills, has_search)?;
    let before = tally.coverage().lines(..);
    let assignment = Assignment {
        checker: Checker {
            knowledge: &module.knowledge,
            target: class,
            symbols: module.uses(Feature::Symbols),
            protocols: lab.protocols.as_ref(),
            memory: lab.memory.as_ref(),
        },
        test_class: &test_class,
        settings: &lab.agent_settings,
        prompts: &lab.prompts,
        usages: &usages(lab, class)?,
        is_late: &|| lab.is_late(),
    };
    let model = Watched { model: ModelFor { client, class }, went_unanswered: AtomicBool::new(false) };
    let outcome = mockless_agents::run(&assignment, &model, &mut tally);
    let kills = tally.close()?;
    let mut outcome = outcome.unwrap_or_default();
    if module.settings.llm.as_ref().is_some_and(|llm| llm.polish_names) && !lab.is_late() {
        let tests = methods_of(lab, class, &test_class, &kills);
        mockless_agents::polish_names(&assignment, &model, &tests, &mut outcome);
    }
    outcome.measures.seconds = start.elapsed().as_secs_f64();
    result.notes.append(&mut outcome.notes);
    result.skipped = match result.skipped {
        _ if !kills.tests.is_empty() => None,
        None if before.total > 0 && before.covered == before.total => Some(Skip::already_covered()),
        skip => skip.or_else(|| Some(gave_nothing(&outcome, client))),
    };
    // A build that is killed later keeps what this class taught.
    lab.save();
    let awaits_model = model.went_unanswered.into_inner() || outcome.measures.stopped_because == Stop::Time;
    Ok(Searched { result, kills, record: Some(Record(outcome)), awaits_model })
}

/// A class is not finished while a question about it lacks an answer that a later run may get.
struct Watched<'a, 'c> {
    model: ModelFor<'a, 'c>,
    went_unanswered: AtomicBool,
}

impl Model for Watched<'_, '_> {
    fn ask(&self, question: &Question) -> Result<Answer, Silence> {
        let answer = self.model.ask(question);
        self.went_unanswered.fetch_or(matches!(answer, Err(Silence::Failed(_) | Silence::Ended)), Ordering::Relaxed);
        answer
    }
}

/// The search's tests as they will be written, each with its name in our own form.
fn methods_of(lab: &Lab, class: &ClassName, test_class: &ClassName, kills: &Kills) -> Vec<(String, String)> {
    let (index, tests) =
        (&lab.module.index, kills.candidates().filter(|test| test.case().is_some()).cloned().collect());
    let mut style = House::new(lab.module.settings).style(index, Some(class));
    style.conventions = Default::default();
    let Ok(file) = mockless_emit::render(index, &style, &Suite::new(class, test_class, tests), None) else {
        return Vec::new();
    };
    let lines: Vec<&str> = file.source.lines().collect();
    let source = |range: &RangeInclusive<u32>| lines[*range.start() as usize - 1..*range.end() as usize].join("\n");
    file.methods.iter().map(|method| (method.name.clone(), source(&method.lines))).collect()
}

/// Only those that compile and give an object.
fn usages(lab: &Lab, class: &ClassName) -> Result<Vec<Usage>, EngineError> {
    if !lab.module.uses(Feature::Usages) || lab.agent_settings.usages == 0 {
        return Ok(Vec::new());
    }
    let mut subject = mockless_search::Subject::new(&lab.module.index, class);
    let blocks = lab.context.supply.working_blocks(&mut lab.workers.borrow(), &mut subject)?;
    let mined = blocks.iter().filter(|block| {
        !matches!(block.kind, BlockKind::Fake | BlockKind::Sample | BlockKind::TempFile { .. } | BlockKind::FileContent)
            && !mockless_supply::reflects(block)
    });
    let usages = mined.filter_map(|block| {
        let code = mockless_emit::render_example(&lab.module.index, class.package(), block);
        Some(Usage { builds: block.returns.class_name()?.clone(), code })
    });
    Ok(usages.collect())
}

fn gave_nothing(outcome: &Outcome, client: &Client) -> Skip {
    let written = outcome.measures.tests_written;
    Skip::model_gave_nothing(written, written - outcome.measures.unrepaired, client.stopped().map(|stop| stop.message))
}
