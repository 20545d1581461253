//! Validates oracles for the JDK's types, by running them in a worker on the JDK's own classes and on broken ones.

use std::sync::Arc;

use mockless_contracts::trial::{self, Verdict};
use mockless_findings::Contracts;
use mockless_jvm::worker::{Failure, Session, Worker};
use mockless_model::contract::Oracle;
use mockless_model::{Arg, ClassName, Literal, Op, OpKind, Program, Snapshot, Type};
use mockless_project::EngineError;
use mockless_search::executor::{Detail, Executor, LoaderScope, RunOptions};

const STEPS: u32 = 20_000_000;

/// Returns a verdict for each oracle. `host` is any class of the project, since a worker must have one loaded.
pub(super) fn verdicts(
    contracts: &Contracts,
    host: &ClassName,
    oracles: &[Oracle],
) -> Result<Vec<Verdict>, EngineError> {
    if oracles.is_empty() {
        return Ok(Vec::new());
    }
    let module = contracts.module;
    let (trial, object) = (Arc::new(trial::block(&module.index)), ClassName::new("java/lang/Object"));
    let blocks: Vec<_> = oracles.iter().map(|it| (&it.probe, &it.contract)).chain([(&trial, &object)]).collect();
    let compiled = contracts.compile(&blocks)?;
    if compiled.iter().all(|(block, _)| *block != trial) {
        let problem = "The project's compiler refuses the trial for oracles. Check the arguments of the test compiler.";
        return Err(EngineError::Input(problem.to_owned()));
    }
    let mut worker = Worker::new(module.settings, module.cancel, 1);
    worker.warm_up()?;
    let mut session = Session::new(&mut worker, vec![host.clone()]);
    match session.load() {
        Ok(_) => session.add_blocks(compiled.clone()),
        Err(Failure::Fatal(error)) => return Err(error),
        Err(Failure::Lost(problem) | Failure::Refused(problem)) => {
            return Err(EngineError::Jvm(format!("A worker could not load {host} to try the oracles: {problem}")));
        }
    }

    let mut verdicts = Vec::new();
    for (id, oracle) in (0..).zip(oracles) {
        let Some((_, probe)) = compiled.iter().find(|(block, _)| *block == oracle.probe) else {
            verdicts.push(Verdict::Untried);
            continue;
        };
        // Give each oracle an `Op` with its own id, because the worker never again runs one that has hung.
        let (kind, params) = (OpKind::Block(trial.clone()), vec![Type::string(); 3]);
        let op = Arc::new(Op { id, kind, params, returns: Type::string(), type_args: Vec::new() });
        let mut program = Program::default();
        program.push(&op, trial::arguments(oracle, &probe.class).map(Arg::Literal).into());
        let runs = session
            .run(&[program.into()], RunOptions { scope: LoaderScope::Search, detail: Detail::Values, steps: STEPS });
        if let Some(Failure::Fatal(error)) = session.failure.take() {
            return Err(error);
        }
        let run = runs.ok().and_then(|mut runs| runs.pop()).filter(|run| run.ending == Default::default());
        verdicts.push(match run.as_ref().and_then(|run| run.values.first()) {
            Some(Snapshot::Literal(Literal::String(text))) => Verdict::read(&String::from_utf16_lossy(text.units())),
            _ => Verdict::Untried,
        });
    }
    Ok(verdicts)
}
