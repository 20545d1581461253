//! Finds which way each partly covered condition has never gone, which JaCoCo's counters do not say.

use mockless_agents::{MissedWays, context};
use mockless_jvm::source::Measured;
use mockless_jvm::worker::{Failure, Session};
use mockless_model::ClassName;
use mockless_module::source_words::paths::{self, PathKind};
use mockless_project::EngineError;
use mockless_search::Subject;

use super::mutants::unless_fatal;
use super::shared::SharedByAgents;

pub(super) fn of(shared: &SharedByAgents, class: &ClassName, measured: &Measured) -> Result<MissedWays, EngineError> {
    let (module, coverage, mut ways) = (shared.module, &measured.coverage, MissedWays::new());
    let mut worker = shared.workers.borrow();
    worker.warm_up()?;
    let mut session = Session::new(&mut worker, Subject::with_nested(&module.index, class));
    session.covered.clone_from(&measured.exec);
    let layout = match session.load() {
        Ok(loaded) if loaded.skip().is_none() => loaded.layout,
        Err(Failure::Fatal(error)) => return Err(error),
        _ => return Ok(ways),
    };
    let taken = session.branches_taken(&layout);
    let (unit, measured) = (module.knowledge.unit(class), paths::Measured { coverage, layout: &layout, taken: &taken });
    for method in context::methods(&module.knowledge, class) {
        let lines = coverage.0.range(method.lines.clone()).map(|(line, _)| *line).collect();
        for mut path in paths::of(unit, measured, &method, &lines).into_iter().filter(|it| it.kind == PathKind::Branch)
        {
            let known = ways.entry(path.first_line).or_default();
            let way = path.conditions.pop().map(|way| way.replace(&format!(" (line {})", path.first_line), ""));
            known.extend(way.filter(|way| !known.contains(way)));
        }
    }
    unless_fatal(session.failure, ways)
}
