//! Runs the tests against PIT's mutants. Each mutant meets the tests that infect it until two have killed it, which is
//! enough to tell whether one of them does so alone.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use mockless_jvm::check::wire::{Ending, Mutant, Mutated, Run, Scope};
use mockless_jvm::check::{CheckJvm, NoAnswer};
use mockless_model::{ClassName, Origin};
use mockless_project::deadline::Deadline;
use mockless_project::{EngineError, lock};

use super::bench::{Bench, step_limit};
use super::lines::ClassLines;
use crate::test::top_level;

/// Besides the class that it is named for, each test class has other classes mutated up to this many covered lines.
const LINES_PER_TEST_CLASS: usize = 300;

/// The mutants of those classes are given up this long after the goal has started, for each test class.
const SECONDS_FOR_FURTHER: f64 = 5.0;

/// A run with a mutant is taken to hang after this many times the test's own time, and then this margin.
const TIME_FACTOR: u32 = 10;
const TIME_MARGIN: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Kills {
    /// The classes whose mutants were listed.
    pub classes: BTreeSet<ClassName>,
    /// The internal names of those that are mutated only if there is time.
    pub further: BTreeSet<String>,
    pub mutants: Vec<(Mutant, Fate)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// No test kills it.
    Lives,
    /// This test kills it, and no other does.
    KilledOnlyBy(usize),
    /// Two tests kill it, or one does and not all others could be tried.
    Killed,
    Undecided,
}

/// The mutants that are still to be tried, which any number of JVMs take in turn.
pub struct Queue<'a> {
    bench: &'a Bench<'a>,
    classes: Vec<String>,
    seconds: f64,
    further: BTreeSet<String>,
    end_of_further: Deadline,
    /// The mutants, and when the work on them has to end.
    listed: OnceLock<(Mutated, Deadline)>,
    next: AtomicUsize,
    fates: Mutex<BTreeMap<usize, Fate>>,
}

/// A test that passes on the mutated classes with no mutant switched on.
struct Candidate {
    test: usize,
    infected: Vec<usize>,
    direct: bool,
    steps: u64,
    time: Duration,
    /// Whether it has stopped passing, and cannot be given new classes because it needs a container.
    is_spoilt: bool,
}

enum Trial {
    Passes,
    Kills,
    Hangs,
    Unknown,
}

impl<'a> Queue<'a> {
    pub fn new(bench: &'a Bench<'a>, lines: &[ClassLines], start: Instant) -> Self {
        let test_classes = BTreeSet::from_iter(bench.tests.iter().map(|test| top_level(&test.class)));
        let end_of_further = Deadline::after(start, Some(SECONDS_FOR_FURTHER * test_classes.len() as f64));
        let names = bench.module.index.names(Origin::Project);
        let with_nested = |families: Vec<ClassName>| {
            let members = |family: ClassName| names.iter().filter(move |class| top_level(class) == family);
            Vec::from_iter(families.into_iter().flat_map(members).map(|class| class.as_str().to_owned()))
        };
        let [first, further] = to_mutate(bench, lines, &test_classes).map(with_nested);
        Queue {
            bench,
            classes: [&first[..], if end_of_further.has_passed() { &[] } else { &further }].concat(),
            seconds: bench.module.settings.search.seconds_per_class * test_classes.len() as f64,
            further: further.into_iter().collect(),
            end_of_further,
            listed: OnceLock::new(),
            next: AtomicUsize::new(0),
            fates: Mutex::default(),
        }
    }

    pub fn work(&self, jvm: &mut CheckJvm) -> Result<(), EngineError> {
        if self.classes.is_empty() || self.is_over() {
            return Ok(());
        }
        let start = Instant::now();
        let Ok(mutated) = jvm.mutate(&self.classes)? else { return Ok(()) };
        let (listed, _) = self.listed.get_or_init(|| (mutated, Deadline::after(Instant::now(), Some(self.seconds))));
        tracing::debug!(took = ?start.elapsed(), "listed the mutants");
        // A test that cannot meet the mutants might kill any in the classes that it covers.
        let (mut candidates, mut in_doubt) = (Vec::new(), BTreeSet::new());
        for test in (0..self.bench.tests.len()).filter(|&test| self.bench.alone[test].passes()) {
            if self.is_over() {
                return Ok(());
            }
            let alone = &self.bench.alone[test];
            match if alone.is_slow() { None } else { self.candidate(jvm, test)? } {
                Some(candidate) => candidates.push(candidate),
                None => in_doubt.extend(alone.ran.iter().flat_map(|ran| ran.probes.keys())),
            }
        }
        candidates.sort_by_key(|candidate| candidate.time);
        tracing::debug!(took = ?start.elapsed(), "found what each test infects");
        while !self.is_over() {
            let mutant = self.next.fetch_add(1, Ordering::SeqCst);
            let Some(Mutant { class_name, .. }) = listed.mutants.get(mutant) else { break };
            let are_all_there = !in_doubt.contains(class_name);
            let end = if self.further.contains(class_name) { self.end_of_further } else { Deadline::NONE };
            let fate = match self.decide(jvm, mutant, &mut candidates, end)? {
                _ if end.has_passed() => break,
                Fate::Lives if !are_all_there => Fate::Undecided,
                Fate::KilledOnlyBy(_) if !are_all_there => Fate::Killed,
                fate => fate,
            };
            lock(&self.fates).insert(mutant, fate);
        }
        Ok(())
    }

    /// Returns what became of the mutants, and notes on what is missing.
    pub fn finish(self) -> (Kills, Vec<String>) {
        let Some((Mutated { mutants, mut notes }, _)) = self.listed.into_inner() else {
            let note = "No mutant was tried, since the time ran out or the mutants could not be listed.".to_owned();
            return (Kills::default(), Vec::from_iter((!self.classes.is_empty()).then_some(note)));
        };
        let fates = lock(&self.fates);
        let unfinished = mutants.iter().enumerate().filter(|(id, _)| !fates.contains_key(id));
        let given_up: BTreeSet<String> =
            unfinished.map(|(_, it)| it.class_name.clone()).filter(|class| self.further.contains(class)).collect();
        let fate = |id| fates.get(&id).copied().unwrap_or(Fate::Undecided);
        let mut mutants: Vec<(Mutant, Fate)> = mutants.into_iter().enumerate().map(|(id, it)| (it, fate(id))).collect();
        mutants.retain(|(mutant, _)| !given_up.contains(&mutant.class_name));
        let undecided = mutants.iter().filter(|(_, fate)| *fate == Fate::Undecided).count();
        if undecided > 0 {
            notes.push(format!(
                "{undecided} of {} mutants are undecided: the time ran out, the guard stopped them, or a test was too \
                 slow or could not be repeated. secondsPerClass and maxMinutes set the time.",
                mutants.len()
            ));
        }
        let classes = self.classes.iter().filter(|class| !given_up.contains(*class));
        (Kills { classes: classes.map(|class| ClassName::new(class)).collect(), further: self.further, mutants }, notes)
    }

    fn is_over(&self) -> bool {
        let is_wanted = |next: &Mutant| !self.end_of_further.has_passed() || !self.further.contains(&next.class_name);
        let is_done = |(listed, _): &(Mutated, Deadline)| {
            !listed.mutants.get(self.next.load(Ordering::SeqCst)).is_some_and(is_wanted)
        };
        self.is_late() || self.listed.get().is_some_and(is_done)
    }

    fn is_late(&self) -> bool {
        self.bench.deadline.has_passed() || self.listed.get().is_some_and(|(_, deadline)| deadline.has_passed())
    }

    fn candidate(&self, jvm: &mut CheckJvm, test: usize) -> Result<Option<Candidate>, EngineError> {
        let may_load_again = !self.bench.alone[test].is_in_container;
        for (direct, fresh) in [(true, false), (false, may_load_again)] {
            let start = Instant::now();
            let answer = jvm.run(&Run { direct, fresh, ..self.run_of(test) }, self.bench.timeout(&[test]))?;
            if let Some(ran) = answer.ok().filter(|ran| ran.outcomes[0].ending == Ending::Passed) {
                let (steps, time) = (step_limit(ran.steps), start.elapsed());
                return Ok(Some(Candidate { test, infected: ran.infected, direct, steps, time, is_spoilt: false }));
            }
        }
        Ok(None)
    }

    fn decide(
        &self,
        jvm: &mut CheckJvm,
        mutant: usize,
        candidates: &mut [Candidate],
        end: Deadline,
    ) -> Result<Fate, EngineError> {
        let (mut killer, mut is_certain) = (None, true);
        for position in 0..candidates.len() {
            if candidates[position].infected.binary_search(&mutant).is_err() {
                continue;
            }
            match self.trial(jvm, mutant, &mut candidates[position], end)? {
                Trial::Passes => {}
                Trial::Unknown => is_certain = false,
                // Each hang costs a JVM, so no second test is tried.
                Trial::Hangs => return Ok(Fate::Killed),
                Trial::Kills => {
                    let earlier = killer.replace(candidates[position].test);
                    // The next mutant is near this one, so the same test is likely to kill it.
                    candidates[..=position].rotate_right(1);
                    if earlier.is_some() {
                        return Ok(Fate::Killed);
                    }
                }
            }
        }
        Ok(match (killer, is_certain) {
            (Some(test), true) => Fate::KilledOnlyBy(test),
            (Some(_), false) => Fate::Killed,
            (None, true) => Fate::Lives,
            (None, false) => Fate::Undecided,
        })
    }

    /// What it returns after `end` means nothing, since the run may have been cut short.
    fn trial(
        &self,
        jvm: &mut CheckJvm,
        mutant: usize,
        candidate: &mut Candidate,
        end: Deadline,
    ) -> Result<Trial, EngineError> {
        if candidate.is_spoilt || self.is_late() || end.has_passed() {
            return Ok(Trial::Unknown);
        }
        let plain = Run { direct: candidate.direct, ..self.run_of(candidate.test) };
        let mutated = Run { mutant: Some(mutant), steps: candidate.steps, ..plain.clone() };
        let patience = self.bench.timeout(&[candidate.test]);
        let passes = |jvm: &mut CheckJvm, run: &Run| {
            Ok::<_, EngineError>(jvm.run(run, patience)?.is_ok_and(|ran| ran.outcomes[0].ending == Ending::Passed))
        };
        let first = outcome(jvm, &mutated, (candidate.time * TIME_FACTOR + TIME_MARGIN).min(end.time_left()))?;
        // The run after a failure shows that the mutant was its cause, or starts the next JVM without a hurry.
        if matches!(first, Trial::Passes) || end.has_passed() || passes(jvm, &plain)? {
            return Ok(first);
        }
        if self.bench.alone[candidate.test].is_in_container {
            candidate.is_spoilt = true;
            return Ok(Trial::Unknown);
        }
        let second = outcome(jvm, &Run { fresh: true, ..mutated }, patience)?;
        Ok(if passes(jvm, &Run { fresh: true, ..plain })? { second } else { Trial::Unknown })
    }

    fn run_of(&self, test: usize) -> Run<'a> {
        Run { scope: Scope::Mutants, ..self.bench.repeat_of(test) }
    }
}

fn outcome(jvm: &mut CheckJvm, run: &Run, timeout: Duration) -> Result<Trial, EngineError> {
    Ok(match jvm.run(run, timeout)? {
        Ok(ran) if ran.outcomes[0].ending != Ending::Failed && !ran.over_budget => Trial::Passes,
        Ok(ran) if ran.blocked.is_none() => Trial::Kills,
        Err(NoAnswer::TimedOut) => Trial::Hangs,
        Ok(_) | Err(_) => Trial::Unknown,
    })
}

/// Chooses top-level classes among those that the tests cover. The first are those that the test classes are named
/// for. The further ones are those of the methods under test, and then the smallest of the rest.
fn to_mutate(bench: &Bench, lines: &[ClassLines], test_classes: &BTreeSet<ClassName>) -> [Vec<ClassName>; 2] {
    let mut covered: BTreeMap<ClassName, usize> = BTreeMap::new();
    lines.iter().for_each(|it| *covered.entry(top_level(&it.class)).or_default() += it.covered.len());
    let namesake = |test_class: &ClassName| {
        let name = test_class.local().strip_prefix("Test").unwrap_or(test_class.local());
        let fitting = covered.keys().filter(|class| name.starts_with(class.local()));
        fitting.max_by_key(|class| (class.local().len(), class.package() == test_class.package())).cloned()
    };
    let namesakes: BTreeSet<ClassName> = test_classes.iter().filter_map(namesake).collect();
    let subjects: Vec<ClassName> =
        bench.tests.iter().flat_map(|test| &test.reading.subjects).map(|it| top_level(&it.class)).collect();
    let mut rest: Vec<(&ClassName, usize)> =
        covered.iter().filter(|(class, _)| !namesakes.contains(class)).map(|(class, lines)| (class, *lines)).collect();
    rest.sort_by_cached_key(|(class, lines)| {
        (std::cmp::Reverse(subjects.iter().filter(|it| it == class).count()), *lines)
    });

    let (mut first, mut further) = (Vec::from_iter(namesakes), Vec::new());
    let mut left = LINES_PER_TEST_CLASS * test_classes.len();
    for (class, lines) in rest {
        if first.is_empty() {
            first.push(class.clone());
        } else if lines <= left {
            left -= lines;
            further.push(class.clone());
        }
    }
    [first, further]
}
