//! The `contracts` goal: looks for broken contracts and crashes in the selected classes.

mod oracles;
mod validation;

use std::time::Instant;

use mockless_findings::{CachedOracles, Checked, Contracts, Specification, Summary, check_for_crashes};
use mockless_module::{Module, pool};
use mockless_project::deadline::Deadline;
use mockless_project::{EngineError, Event, Events};
use mockless_supply::Supply;

pub use oracles::survey;

/// The clauses may take this share of a class's time. The search for crashes gets what they leave.
const SHARE_OF_CLAUSES: f64 = 0.5;

/// Leaves the findings, each with a failing test, in `findings/` in the work folder. The time limit counts from `start`.
pub fn run(module: &Module, start: Instant, events: Events) -> Result<(), EngineError> {
    let targets = module.select()?.targets;
    let (contracts, supply) = (&Contracts::new(module), &Supply::new(module));
    let mut summary = Summary::default();
    oracles::write_for(contracts, &targets, start, events, &mut summary)?;
    let mut written = CachedOracles::load(module, &targets);
    summary.notes.append(&mut written.notes);
    let classes: Vec<Specification> =
        targets.iter().map(|target| Specification::of(contracts, target, &written)).collect();

    let executions = module.settings.search.executions_per_class;
    let results = pool::run(
        module,
        pool::plan(module, classes.len(), start, events),
        Deadline::NONE,
        |worker, slice| {
            let (class, target) = (&classes[slice.position], &targets[slice.position]);
            let (mut checked, mut time) = (Checked::of(&class.target), slice.time);
            if !class.is_empty() {
                let start = Instant::now();
                checked = class.check(contracts, supply, worker, time.mul_f64(SHARE_OF_CLAUSES), executions)?;
                time -= start.elapsed().min(time.mul_f64(SHARE_OF_CLAUSES));
            }
            check_for_crashes(contracts, supply, worker, target, time, &mut checked)?;
            Ok(checked)
        },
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
