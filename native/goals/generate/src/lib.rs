//! The `generate` goal: searches each class that needs it, takes the tests through the gate, and stages them.

mod agents;
mod call_order;
mod class_search;
mod conditions;
mod context;
mod contracts;
mod diagnosis;
mod gaps;
mod incremental;
mod mutant_counts;
mod output;
mod priority;
mod searched;
mod searches;
mod shards;
mod stuck;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use mockless_emit::Suite;
use mockless_gate::{Change, ChangeSet, Gate, Testers, Verdict};
use mockless_model::{ClassName, Retry, Skip, SkipCode, Test};
use mockless_module::targets::Target;
use mockless_module::{Module, destination};
use mockless_project::deadline::Deadline;
use mockless_project::{EngineError, Event, Events, Settings, schedule};
use mockless_results::generation::{ClassResult, Generation, StagedFile};
use mockless_supply::Fakes;

use agents::{HandOver, Summary};
use context::Context;
use incremental::{Finished, Need, ResultCache};
use searched::{Searched, llm_result};
use shards::ShardWork;
pub use shards::aggregate;

/// A batch for the gate may take this share of the time that is left, since one that misses the deadline is lost whole.
const BATCH_SHARE: f64 = 0.5;

/// Until a batch has been timed, the gate is taken to be this many times as slow as on a usual machine.
const FIRST_SLOWNESS: f64 = 4.0;

/// Runs the goal, and leaves `generation.json` and `staged/` in the work folder. The time limits count from `start`.
pub fn run(mut settings: Settings, start: Instant, events: Events, cancel: &AtomicBool) -> Result<(), EngineError> {
    let module = mockless_supply::open_module(&mut settings, cancel)?;
    let (settings, mut selection) = (module.settings, module.select()?);
    if let Some(revision) = &settings.selectors.since {
        let changed = selection.targets.len() + selection.passed_over.len();
        events(Event::Info { message: format!("Classes that changed since {revision}: {changed}") });
    }
    let all_targets = selection.targets.clone();
    let part = settings.selectors.shard.map(|shard| ShardWork::take(settings, &module.index, shard, &mut selection));
    let oracles = contracts::cached_oracles(&module, &selection.targets, events);
    let cache = ResultCache::open(&module, &oracles, events);
    let mut progress = Progress::plan(settings, &cache, &selection.targets, events)?;

    // Make the fakes of all targets, so that a class's tests do not depend on which other classes need a search.
    let (module, fakes) = &Fakes::add_to(module, if progress.is_done() { &[] } else { &all_targets })?;
    let open = progress.to_search.iter().chain(progress.for_model.iter().map(|(target, _)| target));
    let context = Context::new(module, fakes, open.map(|target| target.class.clone()).collect(), oracles);
    let model = progress.search(&context, &cache, start, events)?;
    module.knowledge.protocols().save();
    let deadline = Deadline::after(start, settings.limits.stop_seconds);
    progress.pass_gate(module, fakes, &cache, deadline, events)?;

    let passed_over = selection.passed_over.into_iter().map(|(class, skip)| skipped(&class, skip));
    let classes = selection.targets.iter().filter_map(|target| progress.finished.remove(&target.class));
    let mut classes: Vec<Finished> = classes.chain(passed_over.map(Finished::without_files)).collect();
    for Finished { result, .. } in &mut classes {
        let changed = selection.changed_lines.remove(&ClassName::new(&result.class)).unwrap_or_default();
        result.changed_lines = changed.into_iter().map(RangeInclusive::into_inner).collect();
    }
    let count_notes = mutant_counts::fill_in(module, classes.iter_mut().map(|it| &mut it.result), deadline)?;
    let generation = Generation {
        engine: settings.search.engine,
        guard_layers: cache.layers(),
        classes: Vec::new(),
        notes: [
            module.index.notes(),
            module.classpath_notes(),
            module.knowledge.notes(),
            fakes.notes.clone(),
            model.notes,
            count_notes,
        ]
        .concat(),
        index_millis: module.indexing.as_millis() as u64,
        llm: model.totals,
    };
    if let Some(part) = part {
        let file = part.write_results(settings, generation.clone(), classes.clone())?;
        events(Event::Info { message: format!("Left this shard's results for aggregate in {}", file.display()) });
    }
    output::conclude(settings, generation, classes)
}

fn skipped(class: &ClassName, skip: Skip) -> ClassResult {
    ClassResult { class: class.binary(), skipped: Some(skip), ..ClassResult::default() }
}

/// The targets, grouped by how far each has come.
#[derive(Default)]
struct Progress {
    to_search: Vec<Target>,
    /// The classes that an earlier run has searched, and that the model has yet to work on.
    for_model: Vec<(Target, Searched)>,
    for_gate: BTreeMap<ClassName, Searched>,
    finished: BTreeMap<ClassName, Finished>,
}

impl Progress {
    fn plan(settings: &Settings, cache: &ResultCache, targets: &[Target], events: Events) -> Result<Self, EngineError> {
        let (mut progress, mut unchanged) = (Progress::default(), 0);
        for target in targets {
            let class = target.class.clone();
            match cache.need_of(target)? {
                Need::Search => progress.to_search.push(target.clone()),
                Need::ModelOrGate(searched) if searched.awaits_model => {
                    progress.for_model.push((target.clone(), *searched))
                }
                Need::ModelOrGate(searched) => _ = progress.for_gate.insert(class, searched.reused()),
                Need::Staging(finished) => _ = progress.finished.insert(class, finished.reused(settings)),
                Need::Nothing(finished) => {
                    unchanged += 1;
                    progress.finished.insert(class, finished.into_unchanged());
                }
            }
        }
        priority::order(settings, cache, &mut progress.to_search);
        let (all, left) = (targets.len(), progress.to_search.len());
        if left < all {
            let resumed = all - left - unchanged;
            let message = format!("Classes: {unchanged} unchanged, {resumed} resumed, {left} to search");
            events(Event::Info { message });
        }
        Ok(progress)
    }

    fn is_done(&self) -> bool {
        self.to_search.is_empty() && self.for_model.is_empty() && self.for_gate.is_empty()
    }

    fn search(
        &mut self,
        context: &Context,
        cache: &ResultCache,
        start: Instant,
        events: Events,
    ) -> Result<Summary, EngineError> {
        let (mut targets, resumed): (Vec<Target>, Vec<Searched>) = self.for_model.drain(..).unzip();
        targets.append(&mut self.to_search);
        if targets.is_empty() {
            return Ok(Summary::default());
        }
        let waiting_tests = self.for_gate.values().chain(&resumed).map(Searched::candidates).sum();
        let search = |hand_over: HandOver| {
            let (first, mut found) = (resumed.len(), Vec::new());
            for (position, searched) in resumed.into_iter().map(Searched::reused).enumerate() {
                hand_over(position, &searched);
                found.push(Some(searched));
            }
            if first < targets.len() {
                let hand_over = |position, searched: &Searched| hand_over(first + position, searched);
                let unsearched = &targets[first..];
                found.extend(searches::run(context, cache, unsearched, waiting_tests, start, events, &hand_over)?);
            }
            Ok(found)
        };
        let (found, model) = agents::run_with_search(context, cache, &targets, start, events, search)?;
        for (Target { class, .. }, searched) in targets.into_iter().zip(found) {
            match searched {
                Some(searched) => _ = self.for_gate.insert(class, searched),
                None => {
                    let call_order = call_order::of(context.module, &class);
                    let result = ClassResult { call_order, ..skipped(&class, Skip::out_of_time()) };
                    self.finished.insert(class, Finished::without_files(result));
                }
            }
        }
        Ok(model)
    }

    /// Takes the tests through the gate in batches, and stores each, so that an interruption costs only one batch.
    fn pass_gate(
        &mut self,
        module: &Module,
        fakes: &Fakes,
        cache: &ResultCache,
        deadline: Deadline,
        events: Events,
    ) -> Result<(), EngineError> {
        let tests: usize = self.for_gate.values().map(Searched::candidates).sum();
        if tests > 0 {
            events(Event::Info { message: format!("Checking {tests} candidate tests in fresh JVMs") });
        }
        deadline.cut_off(module.cancel, |halt| {
            let gate = Gate { cancel: halt, ..Gate::new(module) };
            self.check_batches(module, &gate, fakes, cache, deadline, events)
        })?;
        // What is left has missed the deadline, unless it has no test to check.
        for (class, searched) in std::mem::take(&mut self.for_gate) {
            if searched.candidates() == 0 {
                self.conclude(module, cache, class, searched, None);
                continue;
            }
            let result = ClassResult { skipped: Some(Skip::unchecked()), ..searched.result };
            self.finished.insert(class, Finished::without_files(result));
        }
        Ok(())
    }

    fn check_batches(
        &mut self,
        module: &Module,
        gate: &Gate,
        fakes: &Fakes,
        cache: &ResultCache,
        deadline: Deadline,
        events: Events,
    ) -> Result<(), EngineError> {
        let (tests, mut checked) = (self.for_gate.values().map(Searched::candidates).sum::<usize>(), 0);
        // All batches use the same JVMs, which take longer to start and to warm up than to check a batch.
        let testers = Testers::default();
        // The last batch took this many times as long as planned, so the next is made that much smaller.
        let mut slowness = FIRST_SLOWNESS;
        while !self.for_gate.is_empty() {
            if 0 < checked && checked < tests {
                events(Event::Info { message: format!("Checked {checked} of {tests} candidate tests") });
            }
            let (start, capacity) = (Instant::now(), Gate::capacity(module.settings));
            let (mut batch, planned) =
                self.next_batch(capacity, deadline.time_left().as_secs_f64() * BATCH_SHARE / slowness);
            checked += batch.iter().map(|(_, searched)| searched.candidates()).sum::<usize>();
            let suites = batch.iter_mut().filter_map(|(class, searched)| suite(module, class, searched));
            let change_set = ChangeSet { changes: suites.map(Change::Add).collect(), fakes: fakes.files() };
            let mut verdicts = match gate.check_with(&change_set, &testers) {
                Ok(verdicts) => verdicts.into_iter(),
                Err(error) => {
                    self.for_gate.extend(batch);
                    return Err(error);
                }
            };
            slowness = (start.elapsed().as_secs_f64() / planned).max(1.0);
            tracing::debug!(classes = batch.len(), planned, slowness, "the gate has checked a batch");
            for (class, searched) in batch {
                let verdict = if searched.candidates() > 0 { verdicts.next() } else { None };
                self.conclude(module, cache, class, searched, verdict);
            }
        }
        Ok(())
    }

    fn conclude(
        &mut self,
        module: &Module,
        cache: &ResultCache,
        class: ClassName,
        searched: Searched,
        verdict: Option<Verdict>,
    ) {
        let awaits_model = searched.awaits_model;
        let finished = finish(module, &class, searched, verdict);
        if !awaits_model && finished.result.skip_code().map(SkipCode::retry) != Some(Retry::GateEachRun) {
            cache.store_finished(&class, &finished);
        }
        self.finished.insert(class, finished);
    }

    /// Takes one class for the gate and as many more as should fit into `seconds`. Also returns their estimated time.
    fn next_batch(&mut self, capacity: usize, seconds: f64) -> (Vec<(ClassName, Searched)>, f64) {
        let (mut batch, mut classes, mut tests) = (Vec::new(), 0, 0);
        while let Some(next) = self.for_gate.first_entry() {
            let more = next.get().candidates();
            if classes == capacity || (classes > 0 && schedule::gate_seconds(classes + 1, tests + more) > seconds) {
                break;
            }
            classes += usize::from(more > 0);
            tests += more;
            batch.push(next.remove_entry());
        }
        (batch, schedule::gate_seconds(classes, tests))
    }
}

fn suite(module: &Module, class: &ClassName, searched: &mut Searched) -> Option<Suite> {
    contracts::drop_tests_of_findings(module, searched);
    if searched.candidates() == 0 {
        return None;
    }
    let tests = searched.kills.candidates().cloned().collect();
    let test_class = destination::choose(module.settings, class, &mut searched.result.notes);
    let better_names = searched.record.as_ref().map(|record| record.better_names.clone()).unwrap_or_default();
    let spares = searched.kills.spares.iter().map(|spare| (spare.replaces.clone(), spare.test.clone())).collect();
    Some(Suite { spares, better_names, ..Suite::new(class, &test_class, tests) })
}

/// Completes the class's result with the gate's verdict, if it had any test to check.
fn finish(module: &Module, class: &ClassName, searched: Searched, verdict: Option<Verdict>) -> Finished {
    let Searched { mut result, kills, record, .. } = searched;
    result.call_order = call_order::of(module, class);
    let (mut change, mut kept) = (None, Vec::new());
    if let Some(verdict) = verdict {
        let (fakes, Verdict { outcome, added, notes }) = (verdict.count_fakes(), verdict);
        result.notes.extend(notes);
        match outcome {
            Ok(accepted) => {
                let tests: Vec<Test> = added.iter().flat_map(|method| method.tests.clone()).collect();
                result.mutation = kills.score(&tests);
                result.staged = Some(StagedFile {
                    test_class: accepted.class().binary(),
                    cases: added.iter().map(|method| method.cases).sum(),
                    fakes,
                    shares: added.iter().map(|it| kills.share(&it.name, &it.tests, it.cases)).collect(),
                });
                kept = added.into_iter().filter_map(|it| Some((it.name, it.tests[0].source()?.clone()))).collect();
                change = Some(accepted);
            }
            Err(skip) => result.skipped = Some(skip),
        }
    }
    if let Some(record) = record {
        result.llm = Some(llm_result(record, &kept));
    }
    Finished { result, change }
}
