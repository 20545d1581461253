//! One class's turn in a worker, from what is known about it to candidate tests.

use std::time::{Duration, Instant};

use mockless_jvm::worker::{Failure, Session, Worker, first_line};
use mockless_model::{ClassName, Skip};
use mockless_model::{Test, TestBody, TestId, TestOrigin};
use mockless_module::Module;
use mockless_module::targets::Target;
use mockless_mutants::{Kills, Standing};
use mockless_project::{Engine, EngineError, Feature};
use mockless_results::generation::{ClassResult, Stats};
use mockless_search::executor::Mutant;
use mockless_search::{Budget, Outcome, Subject};

use crate::context::Context;
use crate::incremental::Corpus;
use crate::searched::Searched;
use crate::{conditions, diagnosis};

const LEAST_SEARCH: f64 = 0.7;

/// `standing` says which mutants are alive, if that is known without the existing tests.
pub(crate) fn search(
    context: &Context,
    worker: &mut Worker,
    target: &Target,
    time: Duration,
    standing: Option<Standing>,
) -> Result<Searched, EngineError> {
    let (module, start) = (context.module, Instant::now());
    let settings = module.settings;
    let mut result = ClassResult { class: target.class.binary(), ..ClassResult::default() };
    let (mut kills, is_first_search) = (Kills::default(), standing.is_none());
    match explore(context, worker, target, start + time, standing, &mut result.notes)? {
        Err(skip) => result.skipped = Some(skip),
        Ok((outcome, before)) => {
            let has_baseline = before.is_some();
            result.notes.extend(diagnosis::notes(&outcome.obstacles));
            result.skipped = outcome
                .tests
                .is_empty()
                .then(|| diagnosis::why_no_tests(&target.class, &outcome, settings.search.fakes, has_baseline));
            if !outcome.wanted.is_subset(&outcome.reached) {
                explain_unwired(module, target, &mut result);
            }
            result.stats = Stats {
                search_seconds: outcome.exploration.as_secs_f64(),
                executions: outcome.executions,
                statements: outcome.statements,
                corpus: outcome.replayed,
                ..Stats::default()
            };
            let before = before
                .filter(|it| !it.mutants.is_empty())
                .unwrap_or_else(|| Standing::untried(outcome.mutants, has_baseline));
            let is_met = |mutant: &usize| !outcome.has_untried_mutants && is_selected(target, &before.mutants[*mutant]);
            kills = Kills {
                met: (0..before.mutants.len()).filter(is_met).collect(),
                before,
                tests: Vec::new(),
                is_partial: target.is_partial() || outcome.has_untried_mutants,
            };
            for ((case, mutants), branches) in outcome.tests.into_iter().zip(outcome.kills).zip(outcome.own_branches) {
                let id = TestId::of_program(&case, &branches.decisions, &kills.describe(&mutants));
                kills.add(Test { id, origin: TestOrigin::Search, body: TestBody::Program(case) }, mutants);
            }
            result.mutation_before = kills.score_before();
            result.mutation = result.mutation_before.clone();
        }
    }
    let mut searched = Searched { result, kills, record: None, awaits_model: settings.search.engine != Engine::Search };
    if is_first_search {
        crate::contracts::beside(context, worker, target, time, &mut searched)?;
    }
    searched.result.stats.seconds = start.elapsed().as_secs_f64();
    Ok(searched)
}

fn is_selected(target: &Target, mutant: &Mutant) -> bool {
    let is_among = |methods: &[String]| methods.iter().any(|method| **method == *mutant.method.name);
    (target.only_methods.is_empty() || is_among(&target.only_methods)) && !is_among(&target.except_methods)
}

/// Fields that nothing could fill are the likeliest reason for a gap, so they come before any other.
fn explain_unwired(module: &Module, target: &Target, result: &mut ClassResult) {
    let Some((class, skip)) = mockless_supply::unwired(module, &Subject::new(&module.index, &target.class)) else {
        return;
    };
    match &mut result.skipped {
        Some(other) => *other = skip,
        None if class == target.class => result.limited = Some(skip),
        None => result.notes.push(format!("Some of it may be out of reach: {} {}", skip.reason, skip.next_step)),
    }
}

/// Also says how the existing tests fare against the mutants, if they reach the class.
fn explore(
    context: &Context,
    worker: &mut Worker,
    target: &Target,
    deadline: Instant,
    standing: Option<Standing>,
    notes: &mut Vec<String>,
) -> Result<Result<(Outcome, Option<Standing>), Skip>, EngineError> {
    let module = context.module;
    let (knowledge, time) = (&module.knowledge, deadline.saturating_duration_since(Instant::now()));
    let settings = module.settings;
    let mut subject = Subject::new(&module.index, &target.class);
    subject.only_methods = target.only_methods.clone();
    subject.except_methods = target.except_methods.clone();
    subject.changed_lines = target.changed_lines.clone();
    // A search that goes on from the model's tests looks only at what they left.
    let keeps_corpus = standing.is_none();
    let mut session = Session::new(worker, subject.target_classes.clone());
    let layout = match session.load() {
        Ok(loaded) => match loaded.skip() {
            Some(skip) => return Ok(Err(skip)),
            None => loaded.layout,
        },
        Err(Failure::Refused(trace)) => return Ok(Err(Skip::not_instrumented(root_cause(&trace)))),
        Err(Failure::Lost(problem)) => {
            return Ok(Err(Skip::initializer_failed(&format!("it took the worker down ({})", first_line(&problem)))));
        }
        Err(Failure::Fatal(error)) => return Err(error),
    };
    let before = match standing {
        None => mockless_mutants::meet_mutants(
            settings,
            &module.index,
            &context.existing,
            &mut session,
            &subject,
            &layout,
            time,
        ),
        known => Ok(known),
    };
    let Ok(before) = before else {
        return Ok(Err(stopped(session.failure)?));
    };
    notes.extend(before.iter().flat_map(|before| before.notes.clone()));
    subject.survivors = before.as_ref().and_then(Standing::survivors);
    let is_covered = mockless_search::wanted(&subject, &layout).is_clear();
    let hunt = mockless_mutants::Hunt::new(settings, &context.existing, &subject, time);
    if mockless_search::goals(&subject, &layout).is_clear() || (is_covered && hunt.was_in_vain(notes)) {
        return Ok(Ok((Outcome::default(), before)));
    }

    let blocks = context.supply.blocks(knowledge, &mut subject);
    // Like a worker, javac starts once for the run, so no class pays for that.
    let deadline =
        deadline + if blocks.is_empty() { Duration::ZERO } else { module.compiler.warm_up(module.cancel)? };
    session.add_blocks(context.supply.add_blocks(&mut subject, blocks)?);
    subject.documented = knowledge.documented_exceptions(&target.class);
    if keeps_corpus {
        subject.corpus = Corpus::load(module.settings, &target.class, notes).0;
    }
    subject.resources = &context.supply.resources.seeds;
    // A repeatable run may not depend on which classes came first.
    subject.pool = settings.search.executions_per_class.is_none().then_some(&context.pool);
    let protocols = |class: &ClassName| knowledge.protocol(class);
    if module.uses(Feature::Protocols) {
        subject.protocols = Some(&protocols);
        subject.forks = knowledge.forks(&target.class);
    }

    // Reading sources and compiling blocks is paid from the class's time, but may not leave the search with none.
    let start = Instant::now();
    let (limit, elapsed) =
        (deadline.saturating_duration_since(start).max(time.mul_f64(LEAST_SEARCH)), || start.elapsed());
    let budget =
        settings.search.executions_per_class.map_or(Budget::Time { limit, elapsed: &elapsed }, Budget::Executions);
    let outcome = mockless_search::run(&subject, &layout, &mut session, module.seed(&target.class), budget);
    session.notes.retain(|note| !notes.contains(note));
    notes.append(&mut session.notes);
    match outcome {
        Ok(mut outcome) => {
            conditions::attach(knowledge, &target.class, &layout, &mut outcome);
            if keeps_corpus {
                notes.extend(Corpus(std::mem::take(&mut outcome.corpus)).store(module.settings, &target.class));
            }
            if is_covered && outcome.tests.is_empty() && !outcome.was_short_of_time {
                notes.extend(hunt.remember_in_vain());
            }
            Ok(Ok((outcome, before)))
        }
        Err(_) => Ok(Err(stopped(session.failure)?)),
    }
}

fn stopped(failure: Option<Failure>) -> Result<Skip, EngineError> {
    match failure {
        Some(Failure::Fatal(error)) => Err(error),
        Some(Failure::Lost(problem)) => Ok(Skip::worker_lost(first_line(&problem))),
        Some(Failure::Refused(trace)) => Ok(Skip::worker_threw(first_line(&trace))),
        None => Ok(Skip::worker_lost("it gave no result")),
    }
}

fn root_cause(trace: &str) -> &str {
    trace.lines().rev().find_map(|line| line.strip_prefix("Caused by: ")).unwrap_or(first_line(trace))
}
