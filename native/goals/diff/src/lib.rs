//! The `diff` goal: finds what has changed in the compiled code, and searches for examples of what that does.

mod accept;
mod changes;
mod class_search;
mod classpaths;
mod confirm;
mod examples;
mod lines;
mod publish;
pub mod record;
mod users;

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use mockless_jvm::source::Compiler;
use mockless_jvm::worker::Worker;
use mockless_model::{ClassName, SkipCode};
use mockless_module::targets::Target;
use mockless_module::{Module, pool};
use mockless_project::deadline::Deadline;
use mockless_project::{EngineError, Event, Events, Settings, files, lock};
use mockless_search::diff::Tally;
use mockless_supply::{Fakes, Supply};
use serde::Deserialize;

use changes::Changes;
use class_search::Context;
use classpaths::Differing;
use confirm::FreshJvms;
use examples::Examples;

/// The version to compare with.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Before {
    /// Names it for the user, as a revision or a jar.
    pub label: String,
    /// The tests' runtime classpath, with the old entries in place of the new ones.
    pub classpath: Vec<PathBuf>,
}

/// Leaves its results in `diff/` in the work folder. The time limit counts from `start`.
pub fn run(
    mut settings: Settings,
    before: Option<&Before>,
    start: Instant,
    events: Events,
    cancel: &AtomicBool,
) -> Result<(), EngineError> {
    let before = before.ok_or_else(|| {
        EngineError::Input("There is no version to compare with. Set {option:since} or {option:against}.".to_owned())
    })?;
    files::clear(&publish::folder(&settings))?;
    let own_entries = settings.project.test_runtime_classpath.clone();
    let module = mockless_supply::open_module(&mut settings, cancel)?;
    let differing = Differing::find(module.settings, &module.index, &own_entries, &before.classpath)?;
    let old_settings = differing.old_settings(module.settings, &own_entries);
    let mut old_worker = Worker::named(&old_settings, cancel, "old-worker-1".to_owned());
    let selected = selected(&module)?;
    let mut changes = Changes::find(&module, &selected, differing, &mut old_worker)?;
    let marks = changes.take_marks();
    let targets = changes.targets(&module.index, &selected);
    events(Event::Info { message: changes.in_words(&before.label, targets.len()) });

    let (module, fakes) = &Fakes::add_to(module, &targets)?;
    let old_jvms = Compiler::new(&old_settings);
    let fresh_jvms = FreshJvms::new(module, &old_jvms);
    let context = Context {
        module,
        supply: Supply::new(module).with_database_of(fakes),
        changes: &changes,
        marks,
        old_settings: &old_settings,
        old_workers: Mutex::new((vec![old_worker], 1)),
        examples: Examples::new(module, &changes, fresh_jvms, events),
        tallies: Mutex::new(vec![Tally::default(); changes.list.len()]),
    };
    let notes = if targets.is_empty() { Vec::new() } else { search(&context, &targets, start, events)? };

    let left = targets.iter().zip(&notes).filter(|(_, notes)| notes.is_none()).map(|(it, _)| it.class.binary());
    let (left, mut notes): (Vec<String>, Vec<String>) =
        (left.collect(), notes.into_iter().flatten().flatten().collect());
    notes.extend([changes.notes.clone(), module.index.notes(), fakes.notes.clone()].concat());
    let examples = context.examples.into_sorted();
    if module.settings.accept {
        notes.extend(accept::stage(module, fakes, &examples)?);
    }
    let tallies = lock(&context.tallies);
    publish::write(module, publish::Results { before, changes: &changes, tallies: &tallies, examples, left, notes })
}

/// The classes that the selectors ask for. A changed accessor is a change too, though it would get no test.
fn selected(module: &Module) -> Result<Vec<Target>, EngineError> {
    let selection = module.select()?;
    let plain = selection
        .passed_over
        .into_iter()
        .filter(|(_, skip)| matches!(skip.code, SkipCode::BareAccessors | SkipCode::NoCode | SkipCode::Generated));
    let whole = |(class, _): (ClassName, _)| {
        let (only_methods, except_methods, source, changed_lines) = Default::default();
        Target { class, only_methods, except_methods, complexity: 1, source, changed_lines }
    };
    Ok(selection.targets.into_iter().chain(plain.map(whole)).collect())
}

/// Returns the notes on each target, or `None` for one that the time did not reach.
fn search(
    context: &Context,
    targets: &[Target],
    start: Instant,
    events: Events,
) -> Result<Vec<Option<Vec<String>>>, EngineError> {
    let module = context.module;
    pool::run(
        module,
        pool::plan(module, targets.len(), start, events),
        Deadline::after(start, module.settings.limits.stop_seconds),
        |worker, slice| class_search::run(context, worker, &targets[slice.position], slice.time),
        |_, _, _| {},
    )
}
