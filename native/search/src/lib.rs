//! Coverage-guided synthesis of test programs. It sees a JVM only through [`Executor`], and writes no Java.

mod ambient;
mod arrange;
mod budget;
mod callers;
mod catalog;
mod chance;
mod compose;
pub mod contract_search;
pub mod crash_search;
pub mod diff;
mod edit;
pub mod endpoints;
mod entering;
pub mod examples;
pub mod executor;
mod explore;
mod makers;
mod mutate;
mod order;
mod reached;
mod rows;
mod sample_files;
mod setters;
mod singles;
mod standing;
mod strangeness;
mod subject;
mod suite;
mod suited;
mod survivors;
mod trial;
mod tuning;
mod values;
mod verdict;

use std::sync::Arc;
use std::time::Duration;

use fixedbitset::FixedBitSet;
use mockless_analysis::Sighting;
use mockless_model::{Block, ClassName, Member, Program, TestCase, Type};
use mockless_rules::Trivial;
use tracing::{debug, debug_span};

pub use ambient::{Ambient, Chain, WayBack, names_a_file, names_a_folder};
pub use budget::Budget;
use budget::Meter;
pub use catalog::{Pool, is_offered, is_one_call, jdk_supplies};
use compose::Composer;
use executor::{Executor, Layout, Mutant, Stopped};
pub use explore::Obstacles;
pub use reached::Reached;
pub use rows::{Adder, Database, Property, Store, Table};
pub use sample_files::SampleFile;
pub use standing::{fake_of, is_api, is_decorator, is_known_source, is_our_fake, is_own_code};
pub use subject::Subject;
pub use suite::{Rewrite, Spare, TakenPath, confirm_rewrites};
pub use survivors::goals;
pub use trial::{Trial, try_bean};
use tuning::*;

#[derive(Clone, Copy, Debug)]
pub struct Seed(pub u64);

#[derive(Debug, Default)]
pub struct Outcome {
    pub tests: Vec<TestCase>,
    /// The probes that were asked for and that the existing tests do not hit.
    pub wanted: FixedBitSet,
    /// Those of `wanted` that some program hit, whether or not it could become a test.
    pub reached: FixedBitSet,
    pub mutants: Vec<Mutant>,
    /// For each test, the positions in `mutants` of those that it is there to kill.
    pub kills: Vec<Vec<usize>>,
    /// Whether time ran out before every test had run against its mutants. The tests may then kill more than is listed.
    pub has_untried_mutants: bool,
    /// For each test, the way that its call goes.
    pub paths: Vec<TakenPath>,
    /// Tests to fall back on. Their `kills` are positions in `mutants`.
    pub spares: Vec<(Spare, TakenPath)>,
    /// How many tests were left out because they would look too odd.
    pub left_out: usize,
    /// Whether the existing tests leave some accessor uncovered.
    pub has_uncovered_accessors: bool,
    pub obstacles: Obstacles,
    /// The crashes on fair input that the search met, if [`Subject::crash_excuses`] is set.
    pub crashes: Vec<crash_search::FairCrash>,
    /// Whether the clock ended the search before it had tried much.
    pub was_short_of_time: bool,
    /// Whether the clock ended the search while it was still finding things, so that more time would give more.
    pub has_more_to_find: bool,
    /// Whether a test could call anything that leads into the target.
    pub has_entries: bool,
    /// The target, or the types that its constructors need, if nothing could make them.
    pub unmakeable: Vec<Type>,
    /// The types of which no object was ever made, though a call that leads to uncovered code needs one.
    pub lacking: Vec<Type>,
    /// Why nothing could run under the set-up of the team's base class, if that is so.
    pub set_up_problem: Option<String>,
    /// The programs for a later search to start from.
    pub corpus: Vec<Program>,
    /// What the runs have shown about the order of calls on each class, for the module's typestate.
    pub sightings: Vec<(ClassName, Vec<Sighting>)>,
    /// How many programs of [`Subject::corpus`] still fitted the code.
    pub replayed: usize,
    pub executions: u64,
    /// How many statements the search for coverage ran. `exploration` is the time that it took.
    pub statements: u64,
    pub exploration: Duration,
}

impl Outcome {
    /// The outcome for a class that needs no search.
    pub fn without_search(subject: &Subject, layout: &Layout) -> Outcome {
        Outcome { has_uncovered_accessors: has_uncovered_accessors(subject, layout), ..Outcome::default() }
    }
}

/// Explores the target for coverage, and then turns the best programs into a small suite with assertions.
pub fn run(
    subject: &Subject,
    layout: &Layout,
    executor: &mut dyn Executor,
    seed: Seed,
    budget: Budget,
) -> Result<Outcome, Stopped> {
    let (wanted, goals) = (wanted(subject, layout), goals(subject, layout));
    if goals.is_clear() && !suite::is_store(subject) {
        return Ok(Outcome::without_search(subject, layout));
    }
    let _span = debug_span!("search", class = subject.target.as_str()).entered();
    let mut meter = Meter::new(executor, budget);
    let start = meter.elapsed();
    let after_requests;
    let mut composer = Composer::new(subject, layout, seed);
    let has_entries = !composer.catalog.entries.is_empty() || !composer.catalog.indirect_entries.is_empty();
    if let Some(problem) = ambient::start_fixture(&mut composer.catalog, &mut meter)? {
        return Ok(Outcome { wanted, set_up_problem: Some(problem), ..Outcome::default() });
    }
    explore::disable_file_readers(&mut composer);
    explore::try_blocks(&mut composer, &mut meter, BLOCK_TRIAL_SHARE)?;
    let mut requests = suite::Requests::new(subject, layout);
    requests.write(&mut suite::SuiteBuilder::new(&mut composer, &mut meter, &wanted))?;
    after_requests = requests.rest();
    let mut goals = goals;
    if let Some((subject, layout)) = &after_requests {
        (composer.catalog.subject, composer.catalog.layout, goals) =
            (subject, layout, survivors::goals(subject, layout));
        meter.start_anew();
    }
    let fields: Vec<_> = layout.methods.iter().map(|method| fields_read(subject, method)).collect();
    let stored: Vec<Program> = subject.corpus.iter().filter_map(|program| composer.catalog.revive(program)).collect();
    let replayed = stored.len();
    let explorer = explore::Explorer::new(&mut composer, &mut meter, &goals, &fields);
    let (mut archive, mut obstacles, covers_more) = match goals.is_clear() {
        true => (explore::Archive::new(layout), Obstacles::default(), false),
        false => explorer.run(stored, EXPLORATION_SHARE)?,
    };
    composer.catalog.add_to_pool();
    let was_short_of_time = meter.is_late(EXPLORATION_SHARE)
        && meter.executions < FEW_EXECUTIONS
        && obstacles.runaway.is_empty()
        && obstacles.blocked.is_empty();
    let (statements, exploration) = (meter.statements, meter.elapsed() - start);

    let open = crate::wanted(composer.catalog.subject, composer.catalog.layout);
    let mut builder = suite::SuiteBuilder::new(&mut composer, &mut meter, &open);
    builder.make_archive_natural(&mut archive)?;
    let mut suite = builder.finish(&archive)?;
    builder.add_query_tests(&mut suite)?;
    builder.add_contrasts(&mut suite)?;
    debug!(tests = suite.tests.len(), runs = builder.meter.executions, "finished the suite");
    let count = suite.tests.len();
    suite.tests.extend(suite.spares.iter().map(|spare| spare.test.clone()));
    let mut paths = builder.paths(&suite.tests)?;
    for (test, path) in suite.tests.iter().zip(&mut paths) {
        path.decisions.extend(suite::constraint_of(test));
    }
    builder.prove_causes(&mut suite.tests, &paths)?;
    ambient::attach_restorations(&mut builder.composer.catalog, builder.meter, &mut suite.tests)?;
    let (spare_tests, spare_paths) = (suite.tests.split_off(count), paths.split_off(count));
    requests.join(&mut builder, &mut suite, &mut paths)?;
    let spares = suite.spares.into_iter().zip(spare_tests);
    let spares = spares.map(|(spare, test)| Spare { test, ..spare }).zip(spare_paths).collect();
    let left_out = builder.left_out;
    obstacles.reads.append(&mut builder.costly_reads());
    let (mutants, has_untried_mutants, kills_more) = (builder.mutants, builder.is_cut_short, builder.kills_more);
    let has_more_to_find = meter.is_timed()
        && (covers_more || kills_more || has_untried_mutants || meter.has_hurried() || requests.has_hurried);
    // The tests go first, so that the next search starts with their natural values and their kills.
    let calls = suite.tests.iter().filter(|test| test.program.statements.iter().all(|it| it.op.request().is_none()));
    let mut corpus: Vec<Program> = calls.map(|test| edit::prefix(&test.program, test.focus + 1)).collect();
    corpus.extend(archive.worth_keeping());
    Ok(Outcome {
        tests: suite.tests,
        reached: &(&archive.covered | &requests.covered) & &wanted,
        wanted,
        mutants,
        kills: suite.kills,
        has_untried_mutants,
        paths,
        spares,
        left_out,
        has_uncovered_accessors: has_uncovered_accessors(subject, layout),
        obstacles,
        was_short_of_time,
        has_more_to_find,
        has_entries,
        unmakeable: composer.catalog.unmakeable(),
        lacking: composer.catalog.lacking(),
        set_up_problem: None,
        corpus,
        sightings: composer.sightings(),
        replayed,
        executions: meter.executions,
        statements,
        exploration,
        crashes: crash_search::after_search(&mut composer, meter.executor, budget),
    })
}

/// Runs each of [`Subject::blocks`], with made-up arguments where it has none, and returns those that give an object.
pub fn working_blocks(
    subject: &Subject,
    layout: &Layout,
    executor: &mut dyn Executor,
    seed: Seed,
    executions: u64,
) -> Result<Vec<Block>, Stopped> {
    let mut meter = Meter::new(executor, Budget::Executions(executions));
    let mut composer = Composer::new(subject, layout, seed);
    let working = explore::try_blocks(&mut composer, &mut meter, 1.0)?;
    Ok(working.iter().map(|block| (**block).clone()).collect())
}

/// The probes that were asked for and that the existing tests do not hit.
pub fn wanted(subject: &Subject, layout: &Layout) -> FixedBitSet {
    let mut wanted = asked_for(subject, layout);
    wanted.difference_with(&layout.baseline);
    wanted
}

/// The probes of the methods that the user selected, less initialisers, bridges, accessors and generated code.
fn asked_for(subject: &Subject, layout: &Layout) -> FixedBitSet {
    let is_listed = |names: &[String], method: &Member| {
        // Count a lambda such as `lambda$total$3` as the method that it is written in.
        let name = method.name.strip_prefix("lambda$").and_then(|rest| rest.split('$').next()).unwrap_or(&method.name);
        names.iter().any(|named| named == name)
    };
    let is_selected = |method: &Member| subject.only_methods.is_empty() || is_listed(&subject.only_methods, method);
    let mut selected: Vec<bool> = layout.methods.iter().map(is_selected).collect();
    // Also select the private methods that a selected method calls, since a test can reach them in no other way.
    for _ in 0..if subject.only_methods.is_empty() { 0 } else { PRIVATE_HELPER_DEPTH } {
        for caller in (0..selected.len()).filter(|&method| selected[method]).collect::<Vec<_>>() {
            for callee in subject.index.calls(&layout.methods[caller]) {
                let private = subject.index.resolve_method(&callee).is_some_and(|found| found.info.flags.is_private());
                if private && let Some(method) = layout.methods.iter().position(|method| *method == callee) {
                    selected[method] = true;
                }
            }
        }
    }
    let (mut wanted, tests_accessors) = (FixedBitSet::with_capacity(layout.probes.len()), tests_accessors(subject));
    for (probe, place) in layout.probes.iter().enumerate() {
        let method = &layout.methods[place.method];
        let counts = &*method.name != "<clinit>"
            && subject.index.resolve_method(method).is_none_or(|found| !found.info.flags.is_bridge())
            && (tests_accessors || !is_accessor(subject, method));
        wanted.set(probe, counts && selected[place.method] && !is_listed(&subject.except_methods, method));
    }
    wanted
}

/// Whether the method is generated, or is one without logic that a test could call. A private one can only be reached
/// through a method with logic, so it is a fair goal.
fn is_accessor(subject: &Subject, method: &Member) -> bool {
    let is_callable = || {
        let is_private = subject.index.resolve_method(method).is_some_and(|found| found.info.flags.is_private());
        !is_private && subject.index.is_accessible(&method.owner, subject.target.package())
    };
    let triviality = mockless_rules::triviality(subject.index, method);
    triviality.is_some_and(|it| it == Trivial::Generated || is_callable()) || only_calls_superclass(subject, method)
}

/// Whether the method is a constructor whose only logic is that of another class's, which has tests of its own.
fn only_calls_superclass(subject: &Subject, method: &Member) -> bool {
    let code = subject.index.code(&method.owner);
    let body = code.as_ref().and_then(|code| code.method(&method.name, &method.descriptor));
    let is_of_superclass = |call: &Member| {
        call.name == method.name
            && !subject.target_classes.contains(&call.owner)
            && subject.index.is_subclass(&method.owner, &call.owner)
    };
    &*method.name == "<init>"
        && body.is_some_and(|it| it.complexity == 1 && !it.computes && it.calls.iter().all(is_of_superclass))
}

fn has_uncovered_accessors(subject: &Subject, layout: &Layout) -> bool {
    let uncovered = (0..layout.probes.len()).filter(|&probe| !layout.baseline.contains(probe));
    let mut methods = uncovered.map(|probe| &layout.methods[layout.probes[probe].method]);
    let is_written = |method: &Member| mockless_rules::triviality(subject.index, method) != Some(Trivial::Generated);
    !tests_accessors(subject) && methods.any(|method| is_accessor(subject, method) && is_written(method))
}

/// Whether the user has asked for accessors all the same, by naming methods or a class that has nothing else.
fn tests_accessors(subject: &Subject) -> bool {
    !subject.only_methods.is_empty() || subject.is_bare
}

/// The fields that a method and its direct callees read.
fn fields_read(subject: &Subject, method: &Member) -> Vec<Arc<str>> {
    let mut names = Vec::new();
    for reader in subject.index.calls(method).iter().take(MOST_CALLEES_READ).chain([method]) {
        let code = subject.index.code(&reader.owner);
        let reads =
            code.iter().filter_map(|code| code.method(&reader.name, &reader.descriptor)).flat_map(|code| &code.reads);
        names.extend(reads.map(|field| field.name.clone()));
    }
    names.sort();
    names.dedup();
    names
}

#[cfg(test)]
mod tests;
