//! Tries each plan for the test database under the guard, and keeps the first with which everything works.

use mockless_emit::Fake;
use mockless_jvm::worker::{DatabaseCall, DatabaseTrial, Failure, Worker};
use mockless_model::ClassName;
use mockless_module::Module;
use mockless_module::targets::Target;
use mockless_project::{EngineError, files};

use super::SUPPORT;
use super::plans::Planner;
use super::survey::Survey;

/// A message of a database may hold a whole script.
const LONGEST_PROBLEM: usize = 240;

/// A test database that has started.
pub(super) struct Started {
    pub class: ClassName,
    /// Its file, unless an earlier run has written that.
    pub file: Option<Fake>,
    /// The entities, repositories and mappers that do not work on it, each with the reason.
    pub failures: Vec<(ClassName, String)>,
    pub columns: Vec<String>,
    /// Why the project's scripts were passed over in favour of the entities, if they were.
    pub script_problem: Option<String>,
}

/// Returns the database that works best, or why none starts.
pub(super) fn start(
    module: &Module,
    targets: &[Target],
    planner: &Planner,
) -> Result<Result<Started, String>, EngineError> {
    let mut trial =
        Trial { module, worker: Worker::new(module.settings, module.cancel, 0), calls: calls(planner.survey) };
    if let Some(class) = SUPPORT.find(module) {
        return trial.run(class, &[]);
    }
    let (mut best, mut first_problem, mut log) = (None::<Started>, None, String::new());
    for plan in planner.plans() {
        let Some(file) = SUPPORT.draft(module, targets, |name| plan.template.code(name)) else { break };
        let problem = match trial.compile_and_run(&file)? {
            Ok(mut started) => {
                let problem = started.failures.first().map(|(class, why)| format!("{}: {why}", class.local()));
                started.file = Some(file.clone());
                if plan.is_from_entities && planner.has_scripts() {
                    started.script_problem.clone_from(&first_problem);
                }
                // A query in the syntax of a server fails under every plan, so only a missing table calls for another.
                let lacks_table = started.failures.iter().any(|(class, _)| planner.survey.entities.contains(class));
                if best.as_ref().is_none_or(|best| started.failures.len() < best.failures.len()) {
                    best = Some(started);
                }
                if !lacks_table {
                    break;
                }
                problem.unwrap_or_default()
            }
            Err(problem) => problem,
        };
        log += &format!("This does not work: {problem}\n\n{}\n", file.source);
        first_problem.get_or_insert(problem);
    }
    if !log.is_empty() {
        files::write(&module.settings.work_dir.join("logs").join("database.log"), log.as_bytes())?;
    }
    Ok(best.ok_or_else(|| first_problem.unwrap_or_else(|| "its class's name is taken".to_owned())))
}

fn calls(survey: &Survey) -> Vec<DatabaseCall> {
    let entities = survey.entities.iter().map(|class| ("findAll", class.clone()));
    let repositories = survey.repositories.iter().map(|store| ("repository", store.class.clone()));
    entities.chain(repositories).chain(survey.mappers.iter().map(|store| ("mapper", store.class.clone()))).collect()
}

struct Trial<'a> {
    module: &'a Module<'a>,
    worker: Worker<'a>,
    calls: Vec<DatabaseCall>,
}

impl Trial<'_> {
    fn compile_and_run(&mut self, file: &Fake) -> Result<Result<Started, String>, EngineError> {
        let module = self.module;
        match module.compiler.compile_classes(&[(&file.class, &file.source)], module.cancel)?.remove(0) {
            Ok(compiled) => self.run(file.class.clone(), &compiled.files),
            Err(problem) => Ok(Err(format!("it does not compile ({})", shortened(&problem)))),
        }
    }

    fn run(
        &mut self,
        class: ClassName,
        files: &[(ClassName, Vec<u8>)],
    ) -> Result<Result<Started, String>, EngineError> {
        let DatabaseTrial { problem, failures, columns } = match self.worker.try_database(&class, files, &self.calls) {
            Ok(trial) => trial,
            Err(Failure::Fatal(error)) => return Err(error),
            Err(Failure::Lost(problem) | Failure::Refused(problem)) => return Ok(Err(shortened(&problem))),
        };
        tracing::debug!(problem, ?failures, columns = columns.len(), "tried the test database");
        if !problem.is_empty() {
            return Ok(Err(shortened(&problem)));
        }
        let failed = self.calls.iter().zip(&failures).filter(|(_, why)| !why.is_empty());
        let failures = failed.map(|((_, class), why)| (class.clone(), shortened(why))).collect();
        Ok(Ok(Started { class, file: None, failures, columns, script_problem: None }))
    }
}

fn shortened(problem: &str) -> String {
    problem.lines().next().unwrap_or_default().trim_end_matches('.').chars().take(LONGEST_PROBLEM).collect()
}
