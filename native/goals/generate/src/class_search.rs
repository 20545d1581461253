//! Searches one class in a worker: gathers what is known about it, runs the search, and collects the candidate tests.

use std::time::{Duration, Instant};

use mockless_analysis::Knowledge;
use mockless_jvm::worker::{Failure, Session, Worker, first_line};
use mockless_model::{ClassName, Member, MethodCode, Skip, SkipCode, Test, TestBody, TestId, TestOrigin};
use mockless_module::Module;
use mockless_module::corpus::Corpus;
use mockless_module::targets::Target;
use mockless_mutants::{ExistingKills, Kills};
use mockless_project::{Engine, EngineError, Feature};
use mockless_results::generation::{ClassResult, Stats};
use mockless_search::{Budget, Outcome, Subject};

use crate::context::Context;
use crate::searched::Searched;
use crate::{conditions, contracts, diagnosis, gaps};

/// The search gets at least this share of a class's time, however long reading sources and compiling blocks took.
const LEAST_SEARCH: f64 = 0.7;

/// What a search starts from when it goes on from a model's tests.
pub(crate) struct Resumption {
    /// What the sources say if the model's tests are taken for the project's only ones.
    pub knowledge: Knowledge,
    /// The JaCoCo execution data of all tests so far. The search aims only at what they leave.
    pub covered: Vec<u8>,
    /// The class's mutants, of which the search aims only at the live ones.
    pub existing_kills: ExistingKills,
    /// The budget that replaces `executionsPerClass`.
    pub executions: Option<u64>,
}

/// Finds candidate tests for one class within `time`, or the reason why there are none.
pub(crate) fn search(
    context: &Context,
    worker: &mut Worker,
    target: &Target,
    time: Duration,
    resumption: Option<&Resumption>,
) -> Result<Searched, EngineError> {
    let _span = tracing::info_span!("class", name = %target.class, is_resumed = resumption.is_some()).entered();
    let (module, start) = (context.module, Instant::now());
    let mut searched = Searched::empty(&target.class, None);
    searched.awaits_model = module.settings.search.engine != Engine::Search;
    match explore(context, worker, target, time, resumption, &mut searched.result)? {
        Ok((outcome, before)) => {
            let ClassResult { findings, notes, .. } = &mut searched.result;
            *findings = mockless_findings::report_crashes(&context.contracts, target, &outcome.crashes, notes)?;
            (searched.goals_met, searched.goals_left) = count_goals(target, &outcome, before.as_ref());
            searched.waited = before.as_ref().filter(|_| resumption.is_none()).map_or(Duration::ZERO, |it| it.waited);
            searched.kills = collect_tests(module, target, outcome, before, &mut searched.result);
            gaps::blame_limit(&mut searched.result);
        }
        Err(skip) => {
            searched.goals_left = if skip.code == SkipCode::OutOfTime { target.complexity as usize } else { 0 };
            searched.result.skipped = Some(skip);
        }
    }
    if resumption.is_none() {
        contracts::check_class(context, worker, target, time, &mut searched)?;
    }
    searched.result.stats.seconds = start.elapsed().saturating_sub(searched.waited).as_secs_f64();
    tracing::debug!(tests = searched.candidates(), skipped = ?searched.result.skip_code(), "searched the class");
    Ok(searched)
}

/// Counts the probes and mutants that the tests have got, and those that a longer search might still get.
fn count_goals(target: &Target, outcome: &Outcome, before: Option<&ExistingKills>) -> (usize, usize) {
    let mut missed = outcome.wanted.clone();
    outcome.paths.iter().for_each(|path| missed.difference_with(&path.probes));
    let (missed, killed) = (missed.count_ones(..), outcome.kills.iter().map(Vec::len).sum::<usize>());
    let live = before.and_then(ExistingKills::survivors).map_or(outcome.mutants.len(), |survivors| survivors.len());
    let left = if outcome.has_more_to_find || (outcome.was_short_of_time && outcome.tests.is_empty()) {
        (missed + live.saturating_sub(killed)).max(1)
    } else if before.is_some_and(|before| before.was_cut_short) {
        target.complexity as usize
    } else {
        0
    };
    (outcome.wanted.count_ones(..) - missed + killed, left)
}

/// Returns the search's tests with their kills, and puts its figures and notes into the result.
fn collect_tests(
    module: &Module,
    target: &Target,
    outcome: Outcome,
    before: Option<ExistingKills>,
    result: &mut ClassResult,
) -> Kills {
    let has_baseline = before.is_some();
    result.notes.extend(diagnosis::notes(&outcome.obstacles));
    if outcome.left_out > 0 && !outcome.tests.is_empty() {
        let count = outcome.left_out;
        result.notes.push(format!("Left out {count} of the tests found, which were too odd or checked too little."));
    }
    if outcome.tests.is_empty() {
        let allows_fakes = module.settings.search.fakes;
        // A repository's interface has nothing that existing tests could have covered.
        let why = match has_no_body(module, target) {
            true => Skip::no_code(),
            false => diagnosis::why_no_tests(&target.class, &outcome, allows_fakes, has_baseline),
        };
        result.skipped = Some(why);
    }
    if !outcome.wanted.is_subset(&outcome.reached) {
        explain_unwired(module, target, result);
    }
    crate::stuck::explain(module, &target.class, &outcome, result);
    result.stats = Stats {
        search_seconds: outcome.exploration.as_secs_f64(),
        executions: outcome.executions,
        statements: outcome.statements,
        corpus: outcome.replayed,
        ..Stats::default()
    };
    let before = match before {
        Some(before) if !before.mutants.is_empty() => before,
        _ => ExistingKills::untried(outcome.mutants, has_baseline),
    };
    let is_tried =
        |mutant: &usize| !outcome.has_untried_mutants && target.selects(&before.mutants[*mutant].method.name);
    let mut kills = Kills {
        tried: (0..before.mutants.len()).filter(is_tried).collect(),
        before,
        tests: Vec::new(),
        spares: Vec::new(),
        is_partial: target.is_partial() || outcome.has_untried_mutants,
    };
    for ((case, mutants), branches) in outcome.tests.into_iter().zip(outcome.kills).zip(outcome.paths) {
        let id = TestId::of_program(&case, &branches.decisions, &kills.describe(&mutants));
        kills.add(Test { id, origin: TestOrigin::Search, body: TestBody::Program(case) }, mutants);
    }
    for (spare, path) in outcome.spares {
        let id = TestId::of_program(&spare.test, &path.decisions, &kills.describe(&spare.kills));
        let test = Test { id, origin: TestOrigin::Search, body: TestBody::Program(spare.test) };
        kills.add_spare(spare.replaces, test, spare.kills);
    }
    result.mutation_before = kills.score_before();
    result.mutation = result.mutation_before.clone();
    kills
}

/// If the class needs private fields that only dependency injection would fill, reports those as the cause of its gaps.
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

/// Loads the class and runs the search. Also returns which mutants the existing tests kill, if they reach the class.
fn explore(
    context: &Context,
    worker: &mut Worker,
    target: &Target,
    time: Duration,
    resumption: Option<&Resumption>,
    ClassResult { notes, gaps, .. }: &mut ClassResult,
) -> Result<Result<(Outcome, Option<ExistingKills>), Skip>, EngineError> {
    let (module, settings, mut deadline) = (context.module, context.module.settings, Instant::now() + time);
    let knowledge = resumption.map_or(&module.knowledge, |it| &it.knowledge);
    let executions = resumption.map_or(settings.search.executions_per_class, |it| it.executions);
    let mut subject = Subject::new(&module.index, &target.class);
    subject.only_methods = target.only_methods.clone();
    subject.except_methods = target.except_methods.clone();
    subject.changed_lines = target.changed_lines.clone();
    // A resumed search neither uses nor adds to what other runs and classes have stored.
    let is_first = resumption.is_none();
    let mut session = Session::new(worker, subject.target_classes.clone());
    session.covered = resumption.map(|it| it.covered.clone()).unwrap_or_default();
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
    let before = match resumption {
        None => context.run_existing_tests(&mut session, &subject, &layout, time),
        Some(resumption) => Ok(Some(resumption.existing_kills.clone())),
    };
    let Ok(before) = before else {
        return Ok(Err(stopped(session.failure)?));
    };
    if is_first {
        deadline += before.as_ref().map_or(Duration::ZERO, |before| before.waited);
    }
    notes.extend(before.iter().flat_map(|before| before.notes.clone()));
    subject.survivors = before.as_ref().and_then(ExistingKills::survivors);
    let is_covered = mockless_search::wanted(&subject, &layout).is_clear();
    let survivor_search = mockless_mutants::SurvivorSearch::new(settings, &context.existing, &subject, time);
    let has_queries = context.supply.has_queries(&target.class);
    if layout.methods.is_empty() && !has_queries && has_no_body(module, target) {
        return Ok(Err(Skip::no_code()));
    }
    if !has_queries
        && (mockless_search::goals(&subject, &layout).is_clear()
            || (is_first && is_covered && survivor_search.has_failed_before(notes)))
    {
        let outcome = Outcome::without_search(&subject, &layout);
        *gaps = gaps::of(target, &layout, &outcome);
        return Ok(Ok((outcome, before)));
    }

    let blocks = context.supply.blocks(knowledge, &mut subject);
    if !blocks.is_empty() {
        // javac starts once for the whole run, so the class that happens to be first gets that time back.
        deadline += module.compiler.warm_up(module.cancel)?;
    }
    session.add_blocks(context.supply.add_blocks(&mut subject, blocks)?);
    // Hibernate takes seconds to load in each worker, which is no fault of the class that happens to be first.
    deadline += context.supply.warm_up_database(&mut session, &subject);
    subject.documented = knowledge.documented_exceptions(&target.class);
    if is_first {
        subject.corpus = Corpus::load(module.settings, &target.class, notes).0;
    }
    subject.resources = &context.supply.resources.seeds;
    // A repeatable run does not share objects between classes, or its tests would depend on which came first.
    if is_first && executions.is_none() {
        subject.pool = Some(&context.pool);
    }
    let excuses = |method: &Member, thrown: Option<&ClassName>| context.contracts.excuses_crash(method, thrown);
    if is_first && module.uses(Feature::Contracts) {
        subject.crash_excuses = Some(&excuses);
    }
    let protocols = |class: &ClassName| knowledge.protocol_for_search(class);
    if module.uses(Feature::Protocols) {
        subject.protocols = Some(&protocols);
        subject.forks = knowledge.forks(&target.class);
    }

    let start = Instant::now();
    let limit = deadline.saturating_duration_since(start).max(time.mul_f64(LEAST_SEARCH));
    let elapsed = || start.elapsed();
    let budget = executions.map_or(Budget::Time { limit, elapsed: &elapsed }, Budget::Executions);
    let outcome = mockless_search::run(&subject, &layout, &mut session, module.seed(&target.class), budget);
    session.notes.retain(|note| !notes.contains(note));
    notes.append(&mut session.notes);
    match outcome {
        Ok(mut outcome) => {
            *gaps = gaps::of(target, &layout, &outcome);
            knowledge.protocols().learn_from_search(knowledge, &target.class, std::mem::take(&mut outcome.sightings));
            conditions::attach(knowledge, &target.class, &layout, &mut outcome);
            if is_first {
                notes.extend(Corpus(std::mem::take(&mut outcome.corpus)).store(module.settings, &target.class));
            }
            if is_first && is_covered && outcome.tests.is_empty() && !outcome.was_short_of_time {
                notes.extend(survivor_search.record_failure());
            }
            Ok(Ok((outcome, before)))
        }
        Err(_) if session.failure.is_none() && executions.is_none() => Ok(Err(Skip::too_slow(elapsed().as_secs()))),
        Err(_) => Ok(Err(stopped(session.failure)?)),
    }
}

fn has_no_body(module: &Module, target: &Target) -> bool {
    let classes = Subject::with_nested(&module.index, &target.class);
    let is_bridge =
        |it: &MethodCode| module.index.resolve_method(&it.member).is_some_and(|it| it.info.flags.is_bridge());
    classes.iter().filter_map(|class| module.index.code(class)).all(|code| code.methods.iter().all(is_bridge))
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
