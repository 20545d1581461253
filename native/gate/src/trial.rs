//! Takes some suites round the gate together, until each is accepted or has nothing left.
//!
//! A round compiles what has changed, then shakes each test that has changed: in one JVM for each of the surroundings,
//! alone and in that JVM's order. So far each test is a plain method, so that a failure points at one statement. A suite
//! that comes through unchanged is polished, and those bytes get the final run, under the project's JUnit.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::{panic, thread};

use mockless_emit::Suite;
use mockless_index::ClassIndex;
use mockless_jvm::launch::Surroundings;
use mockless_jvm::source::Compiler;
use mockless_jvm::source::runner::Runner;
use mockless_jvm::source::wire::{Mode, Source};
use mockless_module::house::House;
use mockless_project::{EngineError, Feature, Settings, lock};

use super::Verdict;
use super::candidate::{Build, Candidate};
use super::charge::{self, Charge};
use super::test_file::TestFile;

/// The build's own, and three that differ from it and from each other.
pub const SURROUNDINGS: usize = 4;

pub struct Trial<'a> {
    pub settings: &'a Settings,
    pub house: &'a House<'a>,
    pub index: &'a ClassIndex,
    pub compiler: &'a Compiler,
    pub cancel: &'a AtomicBool,
    /// Tells its JVMs from those of other trials.
    pub number: usize,
    /// How many of its JVMs may be at work at once.
    pub workers: usize,
}

/// The tests that one JVM has condemned, as the candidate's and the test's index. A hang is paid for only once.
type Condemned = Mutex<BTreeSet<(usize, usize)>>;

impl<'a> Trial<'a> {
    pub fn hold(&self, suites: &[Suite]) -> Result<Vec<Verdict>, EngineError> {
        let mut runners: Vec<Runner> = (0..SURROUNDINGS).map(|place| self.runner(place)).collect();
        let mut candidates = thread::scope(|scope| {
            // javac and the runners each take a while to start, and can do so side by side.
            let starting = (self.workers > 1).then(|| scope.spawn(|| runners.iter_mut().try_for_each(Runner::start)));
            let mut candidates = suites.iter().map(|suite| self.admit(suite)).collect::<Result<Vec<_>, _>>()?;
            self.compile(&mut candidates)?;
            starting.map(joined).transpose().map(|_| candidates)
        })?;
        while candidates.iter().any(Candidate::is_open) {
            self.shake(&mut candidates, &mut runners)?;
            candidates.iter_mut().for_each(|candidate| candidate.polish(self.index));
            self.compile(&mut candidates)?;
            for candidate in candidates.iter_mut().filter(|candidate| candidate.polishing.is_some()) {
                self.run_final(candidate, &mut runners[0])?;
            }
            self.compile(&mut candidates)?;
        }
        candidates.into_iter().filter_map(|candidate| candidate.into_verdict(self.settings).transpose()).collect()
    }

    fn runner(&self, place: usize) -> Runner<'a> {
        let surroundings = place.checked_sub(1).map_or_else(Surroundings::default, Surroundings::varied);
        Runner::new(self.settings, format!("gate-{}-{place}", self.number), surroundings, self.cancel)
    }

    fn admit(&self, suite: &Suite) -> Result<Candidate, EngineError> {
        let file = TestFile::find(self.settings, self.house, self.index, self.compiler, suite, self.cancel)?;
        Ok(Candidate::new(suite.clone(), file, self.settings.search.uses(Feature::Polish)))
    }

    /// Leaves every open candidate with a build.
    fn compile(&self, candidates: &mut [Candidate]) -> Result<(), EngineError> {
        loop {
            let stale = candidates.iter_mut().filter(|candidate| candidate.is_open() && candidate.build.is_none());
            let drafts: Vec<_> =
                stale.filter_map(|candidate| Some((candidate.render(self.index)?, candidate))).collect();
            if drafts.is_empty() {
                return Ok(());
            }
            let sources: Vec<_> = drafts
                .iter()
                .map(|(rendered, candidate)| Source {
                    name: candidate.suite.test_class.as_str(),
                    text: &rendered.source,
                })
                .collect();
            let units = self.compiler.compile(&sources, self.cancel)?;
            for ((rendered, candidate), unit) in drafts.into_iter().zip(units) {
                if unit.errors.is_empty() {
                    candidate.build = Some(Build { rendered, classes: unit.classes });
                } else {
                    candidate.refuse(rendered, &unit.errors);
                }
            }
        }
    }

    fn shake(&self, candidates: &mut [Candidate], runners: &mut [Runner]) -> Result<(), EngineError> {
        let condemned = Condemned::default();
        let mut by_place: Vec<Vec<_>> =
            in_parallel(runners.iter_mut().enumerate(), self.workers, |(place, runner)| {
                let shaken = candidates.iter().enumerate();
                shaken.map(|(at, candidate)| shake_in(runner, place, at, candidate, &condemned)).collect()
            })?;
        let project = &self.settings.project;
        let folders = [&project.base_dir, &project.test_jvm.working_dir, &project.java_home].map(PathBuf::as_path);
        for (at, candidate) in candidates.iter_mut().enumerate() {
            let Some(build) = candidate.build.as_ref().filter(|_| candidate.polishing.is_none()) else { continue };
            let mut charges = charge::for_local_paths(&build.rendered, &candidate.suite.tests, &folders);
            by_place.iter_mut().for_each(|found| charges.append(&mut found[at]));
            candidate.answer(charges);
        }
        Ok(())
    }

    fn run_final(&self, candidate: &mut Candidate, runner: &mut Runner) -> Result<(), EngineError> {
        let Some(Build { rendered, classes }) = &candidate.build else { return Ok(()) };
        let methods: Vec<&str> = rendered.methods.iter().map(|method| method.name.as_str()).collect();
        let mut run = runner.run(&candidate.suite.test_class.binary(), classes, &methods, Mode::Junit)?;
        // JUnit cannot be given new classes half-way, so what follows a disturbance proves nothing.
        if let Some(at) = run.outcomes.iter().position(|test| test.blocked.is_some() || test.left_behind.is_some()) {
            run.outcomes.truncate(at + 1);
            run.lost.clear();
        }
        let charges = charge::for_run(rendered, &methods, &run, "by the test framework");
        if charges.is_empty() {
            candidate.accept(self.compiler.encode(&rendered.source, self.cancel)?, run.exec);
        } else {
            candidate.answer_final(charges);
        }
        Ok(())
    }
}

/// Runs a candidate's unsteady tests in the JVM at `place`: in its order, then alone, and in the build's own surroundings
/// also with other answers to what they read.
fn shake_in(
    runner: &mut Runner,
    place: usize,
    at: usize,
    candidate: &Candidate,
    condemned: &Condemned,
) -> Result<Vec<Charge>, EngineError> {
    let Some(Build { rendered, classes }) = &candidate.build else { return Ok(Vec::new()) };
    let methods = candidate.unsteady_methods();
    let ordered = if place == 0 { "again" } else { "in another order, locale, zone, date and folder" };
    let alone = if place == 0 { "alone" } else { "alone, in another locale, zone, date and folder" };
    // A class that is costly to load affords few loaders, so each JVM starts at another test.
    let mut share = methods.clone();
    share.rotate_left(methods.len() * place / SURROUNDINGS);
    let mut charges = Vec::new();
    for (mut methods, mode, setting) in
        [(in_order(&methods, place), Mode::Ordered, ordered), (share, Mode::Alone, alone)]
    {
        let gone = rendered.methods.iter().filter(|method| lock(condemned).contains(&(at, method.test)));
        gone.for_each(|gone| methods.retain(|method| *method != gone.name));
        let run = runner.run(&candidate.suite.test_class.binary(), classes, &methods, mode)?;
        charges.extend(charge::for_run(rendered, &methods, &run, setting));
        let whole = charges.iter().filter(|charge| charge.statement.is_none());
        lock(condemned).extend(whole.map(|charge| (at, charge.test)));
    }
    if place == 0 {
        let mut left = methods;
        let gone = rendered.methods.iter().filter(|method| lock(condemned).contains(&(at, method.test)));
        gone.for_each(|gone| left.retain(|method| *method != gone.name));
        let run = runner.run_in_scenarios(&candidate.suite.test_class.binary(), classes, &left)?;
        charges.extend(charge::for_scenarios(rendered, &left, &run));
    }
    Ok(charges)
}

/// Forwards and backwards, so that of any two tests each comes first once; then both again, from the middle.
fn in_order<'m>(methods: &[&'m str], place: usize) -> Vec<&'m str> {
    let mut methods = methods.to_vec();
    let middle = methods.len() / 2;
    methods.rotate_left(if place < 2 { 0 } else { middle });
    if place % 2 == 1 {
        methods.reverse();
    }
    methods
}

/// Does the work for each job on up to `threads` threads, and gives the results in the order of the jobs.
pub fn in_parallel<J, R: Send>(
    jobs: impl Iterator<Item = J> + Send,
    threads: usize,
    work: impl Fn(J) -> Result<R, EngineError> + Sync,
) -> Result<Vec<R>, EngineError> {
    let jobs = Mutex::new(jobs.enumerate());
    let next = || lock(&jobs).next();
    let drain = || std::iter::from_fn(next).map(|(at, job)| Ok((at, work(job)?))).collect::<Result<Vec<_>, _>>();
    let shares = thread::scope(|scope| {
        let threads: Vec<_> = (0..threads).map(|_| scope.spawn(drain)).collect();
        threads.into_iter().map(joined).collect::<Result<Vec<_>, EngineError>>()
    })?;
    let mut results: Vec<_> = shares.into_iter().flatten().collect();
    results.sort_by_key(|(at, _)| *at);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

fn joined<T>(thread: thread::ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
}
