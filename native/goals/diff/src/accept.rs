//! Adds the tests of today's behaviour to the suite, under `accept`.

use std::collections::BTreeMap;

use mockless_emit::Suite;
use mockless_gate::{Change, ChangeSet, Gate};
use mockless_model::{ClassName, Test};
use mockless_module::{Module, destination};
use mockless_project::EngineError;
use mockless_supply::Fakes;

use crate::examples::Example;

/// Takes the tests through the gate, and stages those that pass. Returns notes on the others.
pub(crate) fn stage(module: &Module, fakes: &Fakes, examples: &[Example]) -> Result<Vec<String>, EngineError> {
    let (settings, mut notes) = (module.settings, Vec::new());
    let mut by_target: BTreeMap<&ClassName, Vec<Test>> = BTreeMap::new();
    for example in examples.iter().filter(|example| example.record.can_be_accepted) {
        by_target.entry(&example.target).or_default().push(example.test.clone());
    }
    let suite = |(target, tests): (&&ClassName, &Vec<Test>)| {
        Change::Add(Suite::new(target, &destination::choose(settings, target, &mut notes), tests.clone()))
    };
    let change_set = ChangeSet { changes: by_target.iter().map(suite).collect(), fakes: fakes.files() };
    let mut accepted = Vec::new();
    for (target, verdict) in by_target.keys().zip(Gate::new(module).check(&change_set)?) {
        notes.extend(verdict.notes);
        match verdict.outcome {
            Ok(change) => accepted.push(change),
            Err(skip) => notes.push(format!("No test of {target} was added: {} {}", skip.reason, skip.next_step)),
        }
    }
    mockless_gate::stage(settings, &settings.work_dir, &Vec::from_iter(&accepted))?;
    Ok(notes)
}
