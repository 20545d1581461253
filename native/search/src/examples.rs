//! A brief search for programs to show as examples: those that get furthest into each method, and those that make objects.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use mockless_model::{Block, BlockKind, ClassName, Literal, OpKind, Origin, Program, TestCase};

use crate::budget::{Budget, Meter};
use crate::compose::Composer;
use crate::executor::{Ending, Executor, Layout, LoaderScope, Stopped};
use crate::explore::{self, Archive, Explorer};
use crate::tuning::*;
use crate::{Seed, Subject, ambient, edit, fields_read, goals};

#[derive(Default)]
pub struct Examples {
    /// The blocks that have given an object, or have set state in a program that ran to its end.
    pub blocks: Vec<Arc<Block>>,
    /// The plainest program for each probe that any has hit.
    pub programs: Vec<Example>,
    /// For each class outside the JDK of which those programs make an object without a block, the calls that make one.
    pub makers: BTreeMap<ClassName, Program>,
}

pub struct Example {
    /// The program with its clean-up. It asserts nothing.
    pub case: TestCase,
    pub probes: FixedBitSet,
    /// What its last statement throws.
    pub thrown: Option<ClassName>,
    /// Whether it ends in a way that a test may expect, and not by an accident.
    pub is_usable: bool,
}

/// Tries the blocks, replays [`Subject::corpus`], and searches on. Only that search is held to the budget, whose clock
/// is first read once the blocks have been tried.
pub fn find(
    subject: &Subject,
    layout: &Layout,
    executor: &mut dyn Executor,
    seed: Seed,
    budget: Budget,
) -> Result<Examples, Stopped> {
    let (mut composer, mut examples) = (Composer::new(subject, layout, seed), Examples::default());
    let mut meter = Meter::new(executor, Budget::Executions(EXAMPLE_BLOCK_RUNS));
    if ambient::start_fixture(&mut composer.catalog, &mut meter)?.is_some() {
        return Ok(examples);
    }
    examples.blocks = explore::try_blocks(&mut composer, &mut meter, 1.0)?;

    let (goals, fields) =
        (goals(subject, layout), Vec::from_iter(layout.methods.iter().map(|method| fields_read(subject, method))));
    let stored = subject.corpus.iter().filter_map(|program| composer.catalog.revive(program)).collect();
    let mut searching = Meter::new(meter.executor, budget);
    let mut explorer = Explorer::new(&mut composer, &mut searching, &goals, &fields);
    explorer.patience_once_covered = EXAMPLE_PATIENCE_ONCE_COVERED;
    let (archive, ..) = explorer.run(stored, 1.0)?;

    let mut meter = Meter::new(searching.executor, Budget::Executions(EXAMPLE_BLOCK_RUNS));
    examples.programs = confirm(&mut composer, &mut meter, &archive)?;
    let returning = examples.programs.iter().filter(|example| example.thrown.is_none());
    for statement in returning.flat_map(|example| &example.case.program.statements) {
        if let OpKind::Block(block) = &statement.op.kind
            && block.kind == BlockKind::Ambient
            && !examples.blocks.contains(block)
        {
            examples.blocks.push(block.clone());
        }
    }
    examples.makers = makers(&composer, &mut meter, &examples.programs)?;
    Ok(examples)
}

/// Runs the best programs again where the search has left no static state, and keeps those that end in the same way.
fn confirm(composer: &mut Composer, meter: &mut Meter, archive: &Archive) -> Result<Vec<Example>, Stopped> {
    let mut seen = rustc_hash::FxHashSet::default();
    let best = archive.probes.iter().filter_map(|goal| goal.steady.as_ref().or(goal.best.as_ref()));
    let programs: Vec<Program> =
        best.filter(|kept| seen.insert(Rc::as_ptr(kept))).map(|kept| kept.program.clone()).collect();
    let runs = meter.coverage(&programs, LoaderScope::Confirm, CONFIRM_STEPS)?;
    let mut examples = Vec::new();
    for (program, run) in programs.into_iter().zip(runs) {
        let last = program.len() - 1;
        let thrown = match &run.ending {
            Ending::Returned => None,
            Ending::Threw { class, .. } if run.at == last => Some(class.clone()),
            _ => continue,
        };
        let is_usable = composer.catalog.is_expectable(&program, &run.ending, run.at);
        let case = TestCase::new(program, last, BTreeMap::new());
        examples.push(Example { case, probes: run.probes, thrown, is_usable });
    }
    let mut cases: Vec<TestCase> = examples.iter().map(|example| example.case.clone()).collect();
    ambient::attach_restorations(&mut composer.catalog, meter, &mut cases)?;
    examples.iter_mut().zip(cases).for_each(|(example, case)| example.case = case);
    Ok(examples)
}

/// Cuts out of the examples the calls that make each object. For each class it keeps the most natural way.
fn makers(
    composer: &Composer,
    meter: &mut Meter,
    examples: &[Example],
) -> Result<BTreeMap<ClassName, Program>, Stopped> {
    let subject = composer.catalog.subject;
    let mut ways: BTreeMap<ClassName, Vec<Program>> = BTreeMap::new();
    for program in examples.iter().filter(|example| example.is_usable).map(|example| &example.case.program) {
        for var in (0..program.len()).filter(|&var| program.is_used(var)) {
            let class = program.type_of(var).class_name().and_then(|class| subject.index.class(class));
            let Some(class) = class.filter(|it| it.origin != Origin::Jdk && !it.flags.is_enum()) else { continue };
            let maker = edit::keep(program, edit::with_inputs(program, 1 << var));
            if maker.statements.iter().all(|statement| !matches!(statement.op.kind, OpKind::Block(_))) {
                ways.entry(class.name.clone()).or_default().push(maker);
            }
        }
    }
    let mut makers = BTreeMap::new();
    for (class, ways) in ways {
        let nulls = |way: &Program| edit::literals(way).filter(|(_, value)| **value == Literal::Null).count();
        let Some(way) = ways.iter().min_by_key(|way| (nulls(way), composer.strangeness(way), way.len())) else {
            continue;
        };
        let run = meter.coverage_of(way, LoaderScope::Confirm, CONFIRM_STEPS)?;
        if run.ending == Ending::Returned && edit::has(run.present.into(), way.len() - 1) {
            makers.insert(class, way.clone());
        }
    }
    Ok(makers)
}
