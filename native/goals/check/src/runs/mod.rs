//! Runs the tests: first each alone, and then in other orders, in other surroundings, with its method emptied, and
//! against mutants.

mod alone;
mod bench;
mod emptied;
mod jvms;
mod lines;
mod mutants;
mod order;
mod surroundings;

use std::collections::BTreeSet;
use std::time::Instant;

use mockless_module::Module;
use mockless_project::EngineError;
use mockless_project::deadline::Deadline;

use crate::test::Test;
pub use alone::{Alone, NotJudged};
use bench::Bench;
pub use bench::{Emptied, Later};
pub use jvms::Jvms;
pub use lines::ClassLines;
pub use mutants::{Fate, Kills};

/// What the runs have shown. `alone` and `later` have an entry for each test.
#[derive(Default)]
pub struct Seen {
    pub alone: Vec<Alone>,
    pub later: Vec<Later>,
    pub lines: Vec<ClassLines>,
    pub kills: Kills,
    pub notes: Vec<String>,
}

#[derive(Debug)]
enum Job<'a> {
    Mutants,
    Order {
        reversed: bool,
    },
    /// The other jobs are about the tests of one class.
    Failures(&'a [usize]),
    Pairs(&'a [usize]),
    Emptied(&'a [usize]),
    Scenarios(&'a [usize]),
    Variations(&'a [usize]),
    LinesAlone,
}

pub fn observe(module: &Module, tests: &[Test], jvms: &Jvms, start: Instant) -> Result<Seen, EngineError> {
    if tests.is_empty() {
        return Ok(Seen::default());
    }
    let positions: Vec<usize> = (0..tests.len()).collect();
    let classes: Vec<&[usize]> = positions.chunk_by(|&one, &next| tests[one].root == tests[next].root).collect();
    let count = jvms.count_for(classes.len());
    let subjects = tests.iter().flat_map(|test| &test.reading.subjects);
    jvms.set_subjects(&BTreeSet::from_iter(subjects.map(|subject| subject.name.clone())));

    let deadline = Deadline::after(start, module.settings.limits.max_seconds);
    let alone = alone::run_all(module, tests, &classes, jvms, deadline)?;
    let bench = Bench::new(module, tests, alone, deadline);
    let lines = lines::totals(&bench, jvms)?;
    let mutants = mutants::Queue::new(&bench, &lines, start);

    // The mutants take longest, so one JVM starts with them, and the others join it when the rest is done.
    let mut jobs = Vec::from_iter((count > 1).then_some(Job::Mutants));
    jobs.extend([Job::Order { reversed: true }, Job::Order { reversed: false }]);
    for &class in &classes {
        jobs.extend([Job::Failures, Job::Emptied, Job::Scenarios, Job::Variations, Job::Pairs].map(|job| job(class)));
    }
    jobs.push(Job::LinesAlone);
    jobs.extend((1..count.max(2)).map(|_| Job::Mutants));
    jvms.run(count, jobs, |jvm, job| {
        let start = Instant::now();
        match job {
            Job::Mutants => mutants.work(jvm)?,
            Job::Order { reversed } => order::run_all(&bench, jvm, reversed)?,
            Job::Failures(class) => order::explain_failures(&bench, jvm, class)?,
            Job::Pairs(class) => order::run_pairs(&bench, jvm, class)?,
            Job::Emptied(class) => emptied::run(&bench, jvm, class)?,
            Job::Scenarios(class) => surroundings::run_scenarios(&bench, jvm, class)?,
            Job::Variations(class) => surroundings::run_variations(&bench, jvm, class)?,
            Job::LinesAlone => lines::added_alone(&bench, jvm, &lines)?,
        }
        tracing::debug!(job = format!("{job:?}").split('(').next(), took = ?start.elapsed(), "did a job");
        Ok(())
    })?;
    let (kills, mut notes) = mutants.finish();
    let (alone, later, lost_orders) = bench.finish();
    notes.extend(lost_orders);
    Ok(Seen { alone, later, lines, kills, notes })
}
