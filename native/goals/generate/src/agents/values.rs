//! Gives the search's tests the input values that the model suggests, where each then tests all that it did before.

use std::mem;

use mockless_agents::{Assignment, Model, Outcome};
use mockless_emit::Suite;
use mockless_jvm::worker::{Failure, Session};
use mockless_model::{Block, ClassName, OpKind, Test, TestBody, TestCase, TestOrigin};
use mockless_mutants::{Kills, Spare};
use mockless_project::EngineError;
use mockless_search::{Rewrite, Subject};

use super::mutants::unless_fatal;
use super::nearest::CompiledPrograms;
use super::shared::SharedByAgents;

/// A rewritten test keeps its identity and its kills. One that would not pass the gate stays as the search wrote it.
pub(super) fn polish(
    shared: &SharedByAgents,
    assignment: &Assignment,
    model: &dyn Model,
    kills: &mut Kills,
    outcome: &mut Outcome,
) -> Result<(), EngineError> {
    let classes = (assignment.checker.target, assignment.test_class);
    let (mut positions, mut shown) = (Vec::new(), Vec::new());
    for (position, test) in kills.candidates().enumerate().filter(|(_, test)| test.origin == TestOrigin::Search) {
        // The values of a request are made for its route and its constraints, and are no literals of the program.
        let case = test.case().filter(|case| case.program.statements[case.focus].op.request().is_none());
        if let Some((case, source)) = case.zip(source_of(shared, classes, test)) {
            positions.push(position);
            shown.push((case, source));
        }
    }
    let proposed = mockless_agents::propose_values(assignment, model, &shown, outcome);
    if proposed.is_empty() || shared.deadline.has_passed() {
        return Ok(());
    }
    let (places, rewrites): (Vec<usize>, Vec<Rewrite>) = proposed
        .into_iter()
        .map(|(at, program)| {
            (positions[at], Rewrite { test: shown[at].0, kills: &kills.tests[positions[at]].1, program })
        })
        .unzip();
    let mut rewritten: Vec<(usize, Test)> = Vec::new();
    for (&position, case) in places.iter().zip(confirm(shared, classes.0, &rewrites)?) {
        let old = &kills.tests[position].0;
        rewritten.extend(case.map(|case| (position, Test { body: TestBody::Program(case), ..old.clone() })));
    }
    let tests = rewritten.iter().map(|(_, test)| test.clone()).collect();
    let passing = match CompiledPrograms::compile(shared, classes, tests)? {
        Some(programs) => programs.passing(shared)?,
        None => Vec::new(),
    };
    rewritten.retain(|(_, test)| passing.contains(test));
    outcome.notes.push(format!(
        "The model suggested other values for {} of the search's tests, and {} took them.",
        places.len(),
        rewritten.len()
    ));
    for (position, test) in rewritten {
        // The gate also runs the tests together, and should it then drop this one, the search's comes back first.
        let (old, mutants) = &mut kills.tests[position];
        kills
            .spares
            .insert(0, Spare { replaces: test.id.clone(), test: mem::replace(old, test), kills: mutants.clone() });
    }
    Ok(())
}

/// The test's method, written alone so that all of its values stand in it.
fn source_of(shared: &SharedByAgents, (class, test_class): (&ClassName, &ClassName), test: &Test) -> Option<String> {
    let suite = Suite::new(class, test_class, vec![test.clone()]);
    let draft = mockless_jvm::source::draft(shared.module.settings, &shared.module.index, &suite)?;
    let lines = &draft.methods.first()?.lines;
    let source: Vec<&str> =
        draft.source.lines().take(*lines.end() as usize).skip(*lines.start() as usize - 1).collect();
    Some(source.join("\n"))
}

/// Runs the rewrites in a worker. It gives none if the worker cannot load the class.
fn confirm(
    shared: &SharedByAgents,
    class: &ClassName,
    rewrites: &[Rewrite],
) -> Result<Vec<Option<TestCase>>, EngineError> {
    let module = shared.module;
    let mut subject = Subject::new(&module.index, class);
    subject.documented = module.knowledge.documented_exceptions(class);
    let mut blocks: Vec<Block> = Vec::new();
    for statement in rewrites.iter().flat_map(|rewrite| &rewrite.program.statements) {
        if let OpKind::Block(block) = &statement.op.kind
            && !blocks.contains(block)
        {
            blocks.push((**block).clone());
        }
    }
    for block in rewrites.iter().flat_map(|rewrite| &rewrite.test.restoration.blocks) {
        if !blocks.contains(block) {
            blocks.push((**block).clone());
        }
    }
    let mut worker = shared.workers.borrow();
    worker.warm_up()?;
    let mut session = Session::new(&mut worker, subject.target_classes.clone());
    let layout = match session.load() {
        Ok(loaded) if loaded.skip().is_none() => loaded.layout,
        Err(Failure::Fatal(error)) => return Err(error),
        _ => return Ok(Vec::new()),
    };
    session.add_blocks(shared.context.supply.add_blocks(&mut subject, blocks)?);
    let tests = mockless_search::confirm_rewrites(&subject, &layout, &mut session, rewrites);
    unless_fatal(session.failure, tests.unwrap_or_default())
}
