//! Has a model write oracles for the targets and their documented supertypes, and keeps those that can be trusted.

use std::cell::Cell;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use mockless_agents::Prompts;
use mockless_agents::jvm::Halted;
use mockless_contracts::Part;
use mockless_contracts::trial::Verdict;
use mockless_contracts::writing::{self, Writer};
use mockless_findings::oracles::stored::{self, StoredOracles};
use mockless_findings::oracles::{Javadoc, read};
use mockless_findings::{Contracts, OracleCounts, Summary};
use mockless_llm::Client;
use mockless_model::{ClassName, Origin};
use mockless_module::targets::Target;
use mockless_module::{ModelFor, Module, llm_client};
use mockless_project::deadline::Deadline;
use mockless_project::{EngineError, Event, Events, LlmOptions, Settings};

use super::validation;

/// The share of the time limit in which the model may write oracles. The rest is for checking the classes.
const MODELS_SHARE: f64 = 0.6;

/// Has the model, if there is one, write the oracles for the targets that are not stored yet, and stores them.
pub(super) fn write_for(
    contracts: &Contracts,
    targets: &[Target],
    start: Instant,
    events: Events,
    summary: &mut Summary,
) -> Result<(), EngineError> {
    let module = contracts.module;
    let deadline = Deadline::after(start, module.settings.limits.max_seconds.map(|all| all * MODELS_SHARE));
    let client = llm_client::open(module.settings, deadline.0, events, module.cancel)?;
    let Some(client) = client.filter(|_| !targets.is_empty()) else { return Ok(()) };
    let mut javadoc = Javadoc::new(module);
    let parts = javadoc.parts_for(targets);
    summary.notes.extend(javadoc.notes);
    events(Event::Info { message: format!("Writing oracles for {} documented methods", parts.len()) });
    let entries = load_or_write(contracts, &client, &parts, events)?;
    summary.notes.extend(client.stopped().map(|stop| stop.to_string()));
    (summary.oracles, summary.llm) = (Some(count(module, &entries)), Some(client.totals()));
    Ok(())
}

/// Measures oracles for `docs/benchmarks.md`. Without a model it validates the built-in ones; with one it counts what
/// the model writes for methods such as `java.util.List#add`.
pub fn survey(settings: &Settings, methods: &[String], events: Events) -> Result<serde_json::Value, EngineError> {
    let cancel = AtomicBool::new(false);
    let module = &Module::open(settings, &cancel)?;
    let contracts = &Contracts::new(module);
    let Some(client) = llm_client::open(settings, None, events, &cancel)? else {
        let oracles = contracts.catalogue();
        let names = oracles.iter().map(|oracle| format!("{}.{}", oracle.contract.local(), oracle.name()));
        let verdicts = validation::verdicts(contracts, &host(module)?, oracles)?;
        return Ok(names.zip(verdicts).map(|(name, verdict)| (name, serde_json::json!(verdict))).collect());
    };
    let mut javadoc = Javadoc::new(module);
    let mut parts = Vec::new();
    for (class, method) in methods.iter().filter_map(|named| named.split_once('#')) {
        parts.extend(javadoc.parts_of(&ClassName::new(class)).into_iter().filter(|part| *part.method.name == *method));
    }
    let entries = load_or_write(contracts, &client, &parts, events)?;
    Ok(serde_json::json!({ "notes": javadoc.notes, "oracles": count(module, &entries) }))
}

/// Returns the oracles for each piece of Javadoc with their verdicts. The model is asked only for those not stored yet.
fn load_or_write<'p>(
    contracts: &Contracts,
    client: &Client,
    parts: &'p [Part],
    events: Events,
) -> Result<Vec<(&'p Part, StoredOracles)>, EngineError> {
    let (module, settings) = (contracts.module, contracts.module.settings);
    let Some(llm) = &settings.llm else { return Ok(Vec::new()) };
    let prompts = llm_client::prompts(llm)?;
    let found = mockless_threads::map(parts, llm.concurrency, |part| match stored::load(settings, part, events) {
        Ok(None) => ask(module, (client, &prompts, llm), part),
        stored => stored,
    });
    let mut entries = Vec::new();
    for (part, entry) in parts.iter().zip(found) {
        entries.extend(entry?.map(|entry| (part, entry)));
    }
    validate(contracts, &mut entries)?;
    stored::write_out(settings, &entries)?;
    Ok(entries)
}

fn ask(
    module: &Module,
    (client, prompts, llm): (&Client, &Prompts, &LlmOptions),
    part: &Part,
) -> Result<Option<StoredOracles>, EngineError> {
    let owner = &part.method.owner;
    let package = if origin(module, owner) == Some(Origin::Project) { owner.package() } else { "" };
    let class = ClassName::new(format!("{package}/{}", writing::CLASS).trim_start_matches('/'));
    let failure = Cell::new(None);
    let compile = |source: &str| match module.compiler.compile_test(&class, source, module.cancel) {
        Ok(compiled) => Ok(compiled.err().unwrap_or_default()),
        Err(error) => {
            failure.set(Some(error));
            Err(Halted)
        }
    };
    let writer = Writer {
        knowledge: &module.knowledge,
        prompts,
        model: &ModelFor { client, class: owner },
        compile: &compile,
        package: &package.replace('/', "."),
        release: module.settings.project.release,
        temperature: llm.temperature,
        repairs: llm.repairs as usize,
    };
    let written = writer.write(part).map_err(|Halted| failure.take().unwrap_or(EngineError::Cancelled))?;
    let entry = written.map(|written| StoredOracles { oracles: written.into_iter().map(|it| (it, None)).collect() });
    entry.iter().try_for_each(|entry| stored::store(module.settings, part, entry))?;
    Ok(entry)
}

/// Tries each new oracle about a JDK type on the JDK's own classes, if it compiles, and stores its [`Verdict`].
fn validate(contracts: &Contracts, entries: &mut [(&Part, StoredOracles)]) -> Result<(), EngineError> {
    let module = contracts.module;
    let (mut places, mut oracles) = (Vec::new(), Vec::new());
    for (at, (part, entry)) in entries.iter_mut().enumerate() {
        let is_due = origin(module, &part.method.owner) == Some(Origin::Jdk);
        for (own, (written, verdict)) in entry.oracles.iter_mut().enumerate() {
            if is_due && written.compiles && verdict.is_none() {
                *verdict = Some(Verdict::Untried);
                if let Some(oracle) = read(module, &part.method, &written.source) {
                    places.push((at, own));
                    oracles.push(oracle);
                }
            }
        }
    }
    for ((at, own), verdict) in places.into_iter().zip(validation::verdicts(contracts, &host(module)?, &oracles)?) {
        let (part, entry) = &mut entries[at];
        entry.oracles[own].1 = Some(verdict);
        stored::store(module.settings, part, entry)?;
    }
    Ok(())
}

fn count(module: &Module, entries: &[(&Part, StoredOracles)]) -> OracleCounts {
    let all = || entries.iter().flat_map(|(_, entry)| &entry.oracles);
    let judged =
        |counts: fn(&Verdict) -> bool| all().filter(|(_, verdict)| verdict.as_ref().is_some_and(counts)).count();
    OracleCounts {
        methods: entries.len(),
        written: all().count(),
        compiled_at_once: all().filter(|(written, _)| written.compiled_at_once).count(),
        compiled: all().filter(|(written, _)| written.compiles).count(),
        tried: judged(|_| true),
        refuted: judged(|verdict| matches!(verdict, Verdict::Refuted(_))),
        failed_on_a_broken_one: judged(|verdict| *verdict == Verdict::Sharp),
        trusted: entries.iter().flat_map(|(part, entry)| entry.trusted(&module.index, part)).count(),
    }
}

fn origin(module: &Module, class: &ClassName) -> Option<Origin> {
    module.index.class(class).map(|class| class.origin)
}

fn host(module: &Module) -> Result<ClassName, EngineError> {
    let mut classes = module.index.names(Origin::Project).into_iter().filter(|class| !class.local().contains('-'));
    classes.next().ok_or_else(|| EngineError::Input("The module has no compiled classes. Compile it first.".to_owned()))
}
