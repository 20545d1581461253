//! Runs written tests against a class's mutants. To the worker, each is a block that throws when the test fails.

use std::sync::Arc;
use std::time::Duration;

use mockless_jvm::worker::{Failure, Session, first_line};
use mockless_model::{Block, BlockKind, ClassName, Code, Op, OpKind, Program, Skip, SourceTest, Type};
use mockless_mutants::Standing;
use mockless_project::EngineError;
use mockless_search::Subject;
use mockless_search::executor::{Ending, Executor, Observed};

use super::lab::Lab;

/// A written test sets up more than a program of the search does, and JUnit's own steps count too.
const STEPS: u32 = 5_000_000;

/// The class's mutants, once the existing tests have met them. The skip says why no test of the class can run.
pub(super) fn list(lab: &Lab, class: &ClassName) -> Result<Result<Standing, Skip>, EngineError> {
    let subject = Subject::new(&lab.module.index, class);
    let mut worker = lab.workers.borrow();
    worker.warm_up()?;
    let mut session = Session::new(&mut worker, subject.target_classes.clone());
    match session.load() {
        Ok(loaded) => {
            if let Some(skip) = loaded.skip() {
                return Ok(Err(skip));
            }
            let layout = loaded.layout;
            let time = Duration::from_secs_f64(lab.module.settings.search.seconds_per_class).min(lab.time_left());
            let met = mockless_mutants::meet_mutants(
                lab.module.settings,
                &lab.module.index,
                &lab.context.existing,
                &mut session,
                &subject,
                &layout,
                time,
            )
            .ok()
            .flatten();
            let standing = met.filter(|met| !met.mutants.is_empty()).unwrap_or_else(|| {
                Standing::untried(session.find_mutants().unwrap_or_default(), !layout.baseline.is_clear())
            });
            unless_fatal(session.failure, Ok(standing))
        }
        Err(Failure::Refused(trace)) => Ok(Err(Skip::not_instrumented(first_line(&trace)))),
        Err(Failure::Lost(problem)) => Ok(Err(Skip::worker_lost(first_line(&problem)))),
        Err(Failure::Fatal(error)) => Err(error),
    }
}

/// For each test, those of the `live` mutants that it kills. `count` is the length of the list that they index.
pub(super) fn kills(
    lab: &Lab,
    (class, test_class): (&ClassName, &ClassName),
    tests: &[&SourceTest],
    live: &[usize],
    count: usize,
) -> Result<Vec<Vec<usize>>, EngineError> {
    let mut kills = vec![Vec::new(); tests.len()];
    if live.is_empty() || tests.is_empty() {
        return Ok(kills);
    }
    let (mut blocks, mut programs, mut positions) = (Vec::new(), Vec::new(), Vec::new());
    for (at, test) in tests.iter().enumerate() {
        let launcher = ClassName::new(&format!("{}Trial{at}", test_class.as_str()));
        let source = launcher_source(test, test_class, &launcher);
        let Ok(compiled) = lab.module.compiler.compile_test(&launcher, &source, lab.module.cancel)? else { continue };
        let block = Arc::new(Block {
            name: launcher.local().to_owned(),
            kind: BlockKind::Sample,
            params: Vec::new(),
            returns: Type::object(),
            body: Code::default(),
            throws: true,
            declarations: Vec::new(),
        });
        let kind = OpKind::Block(block.clone());
        let op = Op { id: at as u32, kind, params: Vec::new(), returns: Type::object(), type_args: Vec::new() };
        let mut program = Program::default();
        program.push(&Arc::new(op), Vec::new());
        blocks.push((block, compiled.into_block()?));
        programs.push(Observed::from(program));
        positions.push(at);
    }

    let mut worker = lab.workers.borrow();
    worker.warm_up()?;
    let mut session = Session::new(&mut worker, Subject::with_nested(&lab.module.index, class));
    session.add_blocks(blocks);
    if session.find_mutants().is_ok_and(|mutants| mutants.len() == count) {
        let mut live = live.to_vec();
        for (at, program) in positions.into_iter().zip(programs) {
            let trials = session.try_mutants(&[program], &live, STEPS).unwrap_or_default();
            let infected = trials.iter().filter(|trial| trial.ending == Ending::Returned).flat_map(|it| &it.infected);
            kills[at] = infected.filter(|infection| infection.is_kill()).map(|infection| infection.mutant).collect();
            live.retain(|mutant| !kills[at].contains(mutant));
        }
    }
    unless_fatal(session.failure, kills)
}

/// The test's file under another name, with the `build` method of a block.
fn launcher_source(test: &SourceTest, test_class: &ClassName, launcher: &ClassName) -> String {
    let source = test.source.replace(test_class.local(), launcher.local());
    let members = source.trim_end().strip_suffix('}').unwrap_or(&source);
    let call = format!("new {}().{}();", launcher.local(), test.name);
    format!("{members}\n    public static Object build() throws Throwable {{ {call} return null; }}\n}}\n")
}

fn unless_fatal<T>(failure: Option<Failure>, result: T) -> Result<T, EngineError> {
    match failure {
        Some(Failure::Fatal(error)) => Err(error),
        _ => Ok(result),
    }
}
