//! The `contracts` goal: looks for breaches of contracts in the selected classes.

mod oracles;
mod validation;

use std::time::Instant;

use mockless_findings::{Contracts, Specification, Summary};
use mockless_module::{Module, pool};
use mockless_project::deadline::Deadline;
use mockless_project::{EngineError, Event, Events};
use mockless_supply::Supply;

pub use oracles::survey;

/// Leaves the findings, each with a failing test, in `findings/` in the work folder. The time limit counts from `start`.
pub fn run(module: &Module, start: Instant, events: Events) -> Result<(), EngineError> {
    let targets = module.select()?.targets;
    let (contracts, supply) = (&Contracts::new(module), &Supply::new(module));
    let mut summary = Summary::default();
    let written = oracles::write_for(contracts, &targets, start, events, &mut summary)?;
    let mut classes: Vec<Specification> =
        targets.iter().map(|target| Specification::of(contracts, target, &written)).collect();
    classes.retain(|class| !class.is_empty());

    let executions = module.settings.search.executions_per_class;
    let results = pool::run(
        module,
        pool::plan(module, classes.len(), start, events),
        Deadline::NONE,
        |worker, slice| classes[slice.position].check(contracts, supply, worker, slice.time, executions),
        |schedule, _, checked| {
            events(Event::Info { message: format!("[{}/{}] {}", schedule.done, schedule.total, checked.in_words()) });
        },
    )?;

    let mut findings = Vec::new();
    for (class, result) in classes.iter().zip(results) {
        match result {
            Some(mut checked) => {
                findings.append(&mut checked.findings);
                summary.classes.push(checked);
            }
            None => summary.left.push(class.target.binary()),
        }
    }
    summary.notes.extend([module.index.notes(), module.knowledge.notes()].concat());
    mockless_findings::write(module.settings, findings, &summary).map(drop)
}
