//! Explores one class for crashes alone. `generate` has no need of this, since its own search meets them.

use std::time::{Duration, Instant};

use mockless_jvm::worker::{Failure, Loaded, Session, Worker, first_line};
use mockless_model::{BlockKind, ClassName, Member};
use mockless_module::targets::Target;
use mockless_project::{EngineError, Feature};
use mockless_search::crash_search::{self, FairCrash};
use mockless_search::{Budget, Subject};
use mockless_supply::Supply;

use crate::check::builds_only_real_objects;
use crate::{Checked, Contracts, report_crashes};

/// Adds the class's crashes to `checked`, or a note if it cannot be explored.
pub fn check_for_crashes(
    contracts: &Contracts,
    supply: &Supply,
    worker: &mut Worker,
    target: &Target,
    time: Duration,
    checked: &mut Checked,
) -> Result<(), EngineError> {
    match explore(contracts, supply, worker, target, time) {
        Ok((crashes, executions)) => {
            checked.executions += executions;
            let findings = report_crashes(contracts, target, &crashes, &mut checked.notes)?;
            checked.findings.extend(findings);
        }
        Err(Failure::Fatal(error)) => return Err(error),
        Err(Failure::Lost(problem) | Failure::Refused(problem)) => {
            checked.notes.push(format!("It could not be searched for crashes: {}", first_line(&problem)));
        }
    }
    Ok(())
}

fn explore(
    contracts: &Contracts,
    supply: &Supply,
    worker: &mut Worker,
    target: &Target,
    time: Duration,
) -> Result<(Vec<FairCrash>, u64), Failure> {
    let (module, knowledge) = (contracts.module, &contracts.module.knowledge);
    let mut subject = Subject::new(&module.index, &target.class);
    let mut session = Session::new(worker, subject.target_classes.clone());
    let layout = match session.load()? {
        Loaded { initializer_problem: Some(problem), .. } => return Err(Failure::Refused(problem)),
        loaded => loaded.layout,
    };
    let mut blocks = supply.blocks(knowledge, &mut subject);
    blocks.retain(|block| matches!(block.kind, BlockKind::Usage { .. }) && builds_only_real_objects(block));
    session.add_blocks(supply.add_blocks(&mut subject, blocks).map_err(Failure::Fatal)?);
    subject.only_methods = target.only_methods.clone();
    subject.except_methods = target.except_methods.clone();
    subject.changed_lines = target.changed_lines.clone();
    subject.documented = knowledge.documented_exceptions(&target.class);
    subject.resources = &supply.resources.seeds;
    let protocols = |class: &ClassName| knowledge.protocol_for_search(class);
    if module.uses(Feature::Protocols) {
        subject.protocols = Some(&protocols);
        subject.forks = knowledge.forks(&target.class);
    }
    let excuses = |method: &Member, thrown: Option<&ClassName>| contracts.excuses_crash(method, thrown);
    subject.crash_excuses = Some(&excuses);

    let start = Instant::now();
    let elapsed = || start.elapsed();
    let timed = Budget::Time { limit: time, elapsed: &elapsed };
    let budget = module.settings.search.executions_per_class.map_or(timed, Budget::Executions);
    let found = crash_search::run(&subject, &layout, &mut session, (module.seed(&target.class), budget));
    found.map_err(|_| session.failure.unwrap_or_else(|| Failure::Lost("its calls are too slow".to_owned())))
}
