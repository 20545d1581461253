//! Runs each existing test that may reach the target, and then runs it again for each live mutant that it infects. A
//! test infects a mutant if the mutant would have changed a value in its run.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use mockless_jvm::worker::Session;
use mockless_jvm::worker::test_methods::{Ending, Limits, Run, TestMethod};
use mockless_model::{ClassName, Member};
use mockless_search::executor::{Layout, Mutant, Stopped};

use super::candidates::TestOrder;
use super::existing_kills::{ExistingKills, MutantStatus};
use super::suite_kills::{SuiteKills, SuiteResult};

/// The limits for a run without a mutant. A test that needs more could not be repeated for many mutants anyway.
const PLAIN_RUN: Limits = Limits { steps: 50_000_000, time: Duration::from_secs(30) };

/// A run with a mutant counts as an endless loop once it has taken `LOOP_FACTOR` times the test's own steps or time,
/// plus `LOOP_MARGIN`.
const LOOP_FACTOR: u32 = 20;
const LOOP_MARGIN: Limits = Limits { steps: 2_000_000, time: Duration::from_secs(5) };

/// A mutant that has survived this many tests will probably survive all, so its other tests wait until the end.
pub(crate) const EAGER_TRIES: u32 = 6;

/// Under a budget of executions, a long test is charged one more run for every so many steps.
const STEPS_PER_RUN: u32 = 200_000;

const MOST_TESTS_IN_NOTES: usize = 3;

pub(super) enum Budget {
    Until(Instant),
    /// A number of runs, which makes the result repeatable. The clock is then read only to end a hang.
    Runs(u64),
}

impl Budget {
    pub fn spend(&mut self, run: &Run) {
        if let Budget::Runs(left) = self {
            *left = left.saturating_sub(u64::from(1 + run.steps / STEPS_PER_RUN));
        }
    }

    pub fn is_spent(&self) -> bool {
        matches!(self, Budget::Runs(0)) || self.time_left().is_zero()
    }

    pub fn time_left(&self) -> Duration {
        match self {
            Budget::Until(deadline) => deadline.saturating_duration_since(Instant::now()),
            Budget::Runs(_) => Duration::MAX,
        }
    }
}

pub(super) struct MutantRunner<'s, 'w, 'a> {
    session: &'s mut Session<'w, 'a>,
    left_out: &'s BTreeSet<String>,
    budget: Budget,
    mutants: Vec<Mutant>,
    /// One state for each of `mutants`.
    states: Vec<MutantState>,
    passing: Vec<PassingTest>,
    seen: BTreeSet<String>,
    /// For each test that cannot be run against mutants, its name and the reason, for the notes in the report.
    unusable: Vec<String>,
    /// How often the project's classes have been loaded afresh, which resets their static state.
    loads: u32,
    /// Whether a worker died while it ran a test without a mutant.
    lost_a_worker: bool,
    /// Whether time ran out for some tests of the [`SuiteKills`] that may reach the target.
    has_unfinished_suite: bool,
}

#[derive(Default)]
struct MutantState {
    /// Whether the build's own run of the tests entered the mutant's method.
    is_covered: bool,
    /// Whether a test in our worker entered that method.
    is_reached: bool,
    is_killed: bool,
    /// Whether it is unknown if some test kills the mutant, say because it led to an effect that the guard stopped.
    is_in_doubt: bool,
    /// Whether a test of the [`SuiteKills`] reaches the mutant, and has not been run against it.
    is_untried: bool,
    /// A test that passes and infects the mutant.
    infected_test: Option<String>,
    tries: u32,
    /// Indexes into `MutantRunner::passing` of the tests that reach the mutant and have yet to be run against it.
    waiting: Vec<usize>,
}

/// A test that passed without a mutant.
struct PassingTest {
    test: TestMethod,
    /// The value of `MutantRunner::loads` when the test last passed twice in a row, and its limits under a mutant.
    checked: Option<(u32, Limits)>,
    is_unusable: bool,
}

impl<'s, 'w, 'a> MutantRunner<'s, 'w, 'a> {
    pub fn new(
        session: &'s mut Session<'w, 'a>,
        mutants: Vec<Mutant>,
        layout: &Layout,
        left_out: &'s BTreeSet<String>,
        budget: Budget,
    ) -> Self {
        let covered: BTreeSet<&Member> =
            layout.baseline.ones().map(|probe| &layout.methods[layout.probes[probe].method]).collect();
        let state =
            |mutant: &Mutant| MutantState { is_covered: covered.contains(&mutant.method), ..MutantState::default() };
        let states = mutants.iter().map(state).collect();
        let (passing, seen, unusable) = Default::default();
        MutantRunner {
            session,
            left_out,
            budget,
            mutants,
            states,
            passing,
            seen,
            unusable,
            loads: 0,
            lost_a_worker: false,
            has_unfinished_suite: false,
        }
    }

    /// Starts from what the tests that ran in a JVM of their own have done. `may_reach` says which of their classes count.
    pub fn add(&mut self, suite: &SuiteKills, classes: &[ClassName], may_reach: impl Fn(&ClassName) -> bool) {
        for (state, result) in self.states.iter_mut().zip(suite.of(classes, self.mutants.len()).unwrap_or_default()) {
            let SuiteResult { is_reached, is_killed, is_in_doubt, is_untried, infected_test } = result;
            *state =
                MutantState { is_reached, is_killed, is_in_doubt, is_untried, infected_test, ..std::mem::take(state) };
        }
        self.unusable.extend(suite.unusable.iter().filter(|(class, _)| may_reach(class)).map(|(_, why)| why.clone()));
        self.has_unfinished_suite = suite.unfinished.iter().any(may_reach);
        self.lost_a_worker |= suite.lost_a_jvm;
    }

    /// Returns the kills, and whether a test had to be left out because its worker died.
    pub fn run_all(mut self, order: &TestOrder) -> Result<(ExistingKills, bool), Stopped> {
        let mut has_run_all = true;
        for class in &order.linked {
            if has_run_all && self.states.iter().any(|it| !it.is_killed && (it.is_covered || it.is_reached)) {
                has_run_all = self.run_class(class)?;
            }
        }
        for class in &order.others {
            if has_run_all && self.states.iter().any(|it| it.is_covered && !it.is_reached) {
                has_run_all = self.run_class(class)?;
            }
        }
        let mut mutants: Vec<usize> = (0..self.mutants.len()).collect();
        mutants.sort_by_key(|&mutant| self.states[mutant].waiting.len());
        for mutant in mutants {
            while !self.is_spent()
                && let Some(test_index) = self.states[mutant].waiting.pop()
            {
                self.run_against(test_index, mutant)?;
            }
        }
        self.session.discard_tests()?;
        let lost_a_worker = self.lost_a_worker;
        Ok((self.into_kills(has_run_all), lost_a_worker))
    }

    /// Runs the tests of a class. Returns false if the budget ran out first.
    fn run_class(&mut self, class: &ClassName) -> Result<bool, Stopped> {
        if self.is_spent() {
            return Ok(false);
        }
        let (listing, tests) = self.session.list_tests(class, &[], PLAIN_RUN)?;
        self.spend(&listing);
        if listing.ending != Ending::Passed || tests.is_empty() {
            self.note_unusable(&class.binary(), &listing.ending);
        }
        for test in tests {
            if self.is_spent() {
                return Ok(false);
            }
            // A suite lists the tests of other classes, so a test may come up twice.
            if !self.left_out.contains(&test.name) && self.seen.insert(test.id.clone()) {
                self.run_new_test(test)?;
            }
        }
        Ok(true)
    }

    fn run_new_test(&mut self, test: TestMethod) -> Result<(), Stopped> {
        let mut run = self.session.run_test(&test, None, PLAIN_RUN)?;
        self.spend(&run);
        if matches!(run.ending, Ending::Failed(_)) {
            // An earlier test or mutant may have left the classes in a bad state.
            self.reload_classes()?;
            run = self.session.run_test(&test, None, PLAIN_RUN)?;
            self.spend(&run);
        }
        run.infected.retain(|&mutant| mutant < self.mutants.len());
        let methods: BTreeSet<&Member> = run.infected.iter().map(|&mutant| &self.mutants[mutant].method).collect();
        for (state, mutant) in self.states.iter_mut().zip(&self.mutants) {
            state.is_reached |= methods.contains(&mutant.method);
        }
        if run.ending != Ending::Passed {
            self.note_unusable(&test.name, &run.ending);
            return Ok(());
        }
        // A test that needs no framework is the plainer example, so it takes the place of one that does.
        for &mutant in &run.infected {
            if self.states[mutant].tries == 0 {
                self.states[mutant].infected_test = Some(test.name.clone());
            }
        }
        let test_index = self.passing.len();
        self.passing.push(PassingTest { test, checked: None, is_unusable: false });
        for mutant in run.infected {
            if self.states[mutant].is_killed {
                continue;
            }
            if self.states[mutant].tries < EAGER_TRIES && !self.is_spent() {
                self.run_against(test_index, mutant)?;
            } else {
                self.states[mutant].waiting.push(test_index);
            }
        }
        Ok(())
    }

    fn run_against(&mut self, test_index: usize, mutant: usize) -> Result<(), Stopped> {
        let is_killed = self.kills(test_index, mutant)?;
        let state = &mut self.states[mutant];
        state.tries += 1;
        if is_killed {
            state.is_killed = true;
            state.waiting.clear();
        }
        Ok(())
    }

    /// Says whether a test kills a mutant. A failure is blamed on the mutant if the test passes again without it, or if
    /// the failure recurs with freshly loaded classes.
    fn kills(&mut self, test_index: usize, mutant: usize) -> Result<bool, Stopped> {
        for _ in 0..2 {
            let Some(limits) = self.limits_for_mutants(test_index)? else { return Ok(false) };
            let run = self.run(test_index, Some(mutant), limits)?;
            if run.ending == Ending::Passed {
                return Ok(false);
            }
            if matches!(run.ending, Ending::Blocked(_)) {
                self.states[mutant].is_in_doubt = true;
                return Ok(false);
            }
            if run.ended_jvm || self.run(test_index, None, limits)?.ending == Ending::Passed {
                return Ok(true);
            }
            self.reload_classes()?;
        }
        Ok(true)
    }

    /// Returns the test's limits for a run with a mutant. Returns none if the test does not pass twice in a row without
    /// one, because such a test would seem to kill every mutant.
    fn limits_for_mutants(&mut self, test_index: usize) -> Result<Option<Limits>, Stopped> {
        match self.passing[test_index] {
            PassingTest { is_unusable: true, .. } => return Ok(None),
            PassingTest { checked: Some((loads, limits)), .. } if loads == self.loads => return Ok(Some(limits)),
            _ => {}
        }
        for _ in 0..2 {
            let first = self.run(test_index, None, PLAIN_RUN)?;
            let start = Instant::now();
            if first.ending == Ending::Passed && self.run(test_index, None, PLAIN_RUN)?.ending == Ending::Passed {
                let limits = limits_under_mutants(first.steps, start.elapsed());
                self.passing[test_index].checked = Some((self.loads, limits));
                return Ok(Some(limits));
            }
            self.reload_classes()?;
        }
        self.passing[test_index].is_unusable = true;
        self.unusable.push(format!("{} does not pass when it is run again", self.passing[test_index].test.name));
        Ok(None)
    }

    fn run(&mut self, test_index: usize, mutant: Option<usize>, limits: Limits) -> Result<Run, Stopped> {
        let run = self.session.run_test(&self.passing[test_index].test, mutant, limits)?;
        self.spend(&run);
        Ok(run)
    }

    fn reload_classes(&mut self) -> Result<(), Stopped> {
        self.loads += 1;
        self.session.discard_tests()
    }

    fn spend(&mut self, run: &Run) {
        self.loads += u32::from(run.ended_jvm);
        self.budget.spend(run);
    }

    fn is_spent(&self) -> bool {
        self.budget.is_spent()
    }

    fn note_unusable(&mut self, test: &str, ending: &Ending) {
        self.lost_a_worker |= matches!(ending, Ending::Lost(_));
        self.unusable.push(why_unusable(test, ending));
    }

    fn into_kills(self, has_run_all: bool) -> ExistingKills {
        // If the build saw coverage and no test here explains it, it comes from tests that only the build can run.
        let is_accounted_for = !self.unusable.is_empty() || self.states.iter().any(|state| state.is_reached);
        let status = |state: &MutantState| match state {
            MutantState { is_killed: true, .. } => MutantStatus::Killed,
            MutantState { is_covered: false, is_reached: false, .. } => MutantStatus::Alive,
            _ if !has_run_all || !state.waiting.is_empty() || !is_accounted_for => MutantStatus::Untried,
            _ if self.has_unfinished_suite || state.is_untried => MutantStatus::Untried,
            _ if !self.unusable.is_empty() || state.is_in_doubt => MutantStatus::Unproven,
            _ => MutantStatus::Alive,
        };
        let statuses: Vec<MutantStatus> = self.states.iter().map(status).collect();
        let untried = statuses.iter().filter(|status| **status == MutantStatus::Untried).count();
        let is_suite_short = self.has_unfinished_suite || self.states.iter().any(|state| state.is_untried);
        let was_cut_short = untried > 0 && (self.is_spent() || is_suite_short);
        let mut notes = Vec::new();
        if statuses.iter().any(|status| status.is_in_doubt()) {
            let named = self.unusable.iter().take(MOST_TESTS_IN_NOTES);
            notes.extend(named.map(|why| format!("The existing test {why}, so it counts for coverage only.")));
            let more = self.unusable.len().saturating_sub(MOST_TESTS_IN_NOTES);
            if more > 0 {
                notes.push(format!("So do {more} more."));
            }
        }
        if was_cut_short {
            let option = match self.budget {
                Budget::Runs(_) => "executionsPerClass",
                Budget::Until(_) if is_suite_short => "maxMinutes",
                Budget::Until(_) => "secondsPerClass",
            };
            notes.push(format!(
                "The existing tests used up their share of the budget before they had met {untried} of its mutants, which earn no test. Raise {{option:{option}}}."
            ));
        } else if untried > 0 {
            notes.push(
                "No test that reaches it could be found, so mutants in its covered methods earn no test.".to_owned(),
            );
        }
        let infected = self.states.into_iter().enumerate();
        let infected_tests = infected.filter_map(|(mutant, state)| Some((mutant, state.infected_test?))).collect();
        ExistingKills { mutants: self.mutants, statuses, infected_tests, was_cut_short, notes, waited: Duration::ZERO }
    }
}

/// Returns the limits past which a test that usually takes these steps and this time is taken to loop for ever.
pub(crate) fn limits_under_mutants(steps: u32, time: Duration) -> Limits {
    Limits {
        steps: steps.saturating_mul(LOOP_FACTOR).saturating_add(LOOP_MARGIN.steps).min(i32::MAX as u32),
        time: (time * LOOP_FACTOR + LOOP_MARGIN.time).min(PLAIN_RUN.time),
    }
}

pub(crate) fn why_unusable(test: &str, ending: &Ending) -> String {
    match ending {
        Ending::Passed => format!("{test} has no test that JUnit or TestNG can list"),
        Ending::Failed(thrown) => format!("{test} fails when it runs alone under the guard ({thrown})"),
        Ending::OverBudget => format!("{test} takes too many steps"),
        Ending::Blocked(trip) => format!("{test} trips the guard ({trip})"),
        Ending::Lost(problem) => format!("{test} cost a worker ({problem})"),
    }
}
