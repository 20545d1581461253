//! Runs each test that may reach the target, and then again for each mutant that it infects and that is still alive.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use mockless_jvm::worker::Session;
use mockless_jvm::worker::test_methods::{Ending, Limits, Run, TestMethod};
use mockless_model::{ClassName, Member};
use mockless_search::executor::{Layout, Mutant, Stopped};

use super::candidates::Order;
use super::standing::{Fate, Standing};

/// For a test with no mutant. One that needs more could not be repeated for many mutants anyway.
const PLAIN: Limits = Limits { steps: 50_000_000, time: Duration::from_secs(30) };

/// A mutant that needs this many times the test's own steps or time, and this much more, is taken to loop for ever.
const FACTOR: u32 = 20;
const MARGIN: Limits = Limits { steps: 2_000_000, time: Duration::from_secs(5) };

/// A mutant that has survived this many tests will probably survive all, so the others wait for what time is left.
const EAGER_TRIES: u32 = 6;

/// Under a budget of executions, these count as one more run.
const STEPS_PER_RUN: u32 = 200_000;

const MOST_NAMED: usize = 3;

pub(super) enum Allowance {
    Until(Instant),
    /// No clock is read, but to end a hang.
    Runs(u64),
}

pub(super) struct Contest<'s, 'w, 'a> {
    session: &'s mut Session<'w, 'a>,
    left_out: &'s BTreeSet<String>,
    allowance: Allowance,
    mutants: Vec<Mutant>,
    /// By mutant.
    states: Vec<State>,
    entrants: Vec<Entrant>,
    seen: BTreeSet<String>,
    /// Each test that counts for coverage only, and why.
    excused: Vec<String>,
    /// Changes whenever the tests get fresh classes.
    realm: u32,
    /// To a test with no mutant.
    lost_a_worker: bool,
}

#[derive(Default)]
struct State {
    /// The build's own run of the tests entered its method.
    is_covered: bool,
    /// So did a test here.
    is_reached: bool,
    is_killed: bool,
    /// It led a test to an effect that the guard stopped. Outside the guard, that test might pass or fail.
    trips_guard: bool,
    tries: u32,
    /// The entrants that infect it and have yet to meet it.
    waiting: Vec<usize>,
}

/// A test that passed and infected a mutant.
struct Entrant {
    test: TestMethod,
    /// The realm in which it was last seen to pass repeatedly, and what it may then spend on a mutant.
    steady: Option<(u32, Limits)>,
    is_excused: bool,
}

impl<'s, 'w, 'a> Contest<'s, 'w, 'a> {
    pub fn new(
        session: &'s mut Session<'w, 'a>,
        mutants: Vec<Mutant>,
        layout: &Layout,
        left_out: &'s BTreeSet<String>,
        allowance: Allowance,
    ) -> Self {
        let covered: BTreeSet<&Member> =
            layout.baseline.ones().map(|probe| &layout.methods[layout.probes[probe].method]).collect();
        let state = |mutant: &Mutant| State { is_covered: covered.contains(&mutant.method), ..State::default() };
        let states = mutants.iter().map(state).collect();
        let (entrants, seen, excused) = Default::default();
        Contest {
            session,
            left_out,
            allowance,
            mutants,
            states,
            entrants,
            seen,
            excused,
            realm: 0,
            lost_a_worker: false,
        }
    }

    /// Also says whether a test was left out because its worker was lost.
    pub fn hold(mut self, order: &Order) -> Result<(Standing, bool), Stopped> {
        let mut has_run_all = true;
        for class in &order.linked {
            if has_run_all && self.states.iter().any(|it| !it.is_killed && (it.is_covered || it.is_reached)) {
                has_run_all = self.enter_class(class)?;
            }
        }
        for class in &order.others {
            if has_run_all && self.states.iter().any(|it| it.is_covered && !it.is_reached) {
                has_run_all = self.enter_class(class)?;
            }
        }
        let mut mutants: Vec<usize> = (0..self.mutants.len()).collect();
        mutants.sort_by_key(|&mutant| self.states[mutant].waiting.len());
        for mutant in mutants {
            while !self.is_spent()
                && let Some(entrant) = self.states[mutant].waiting.pop()
            {
                self.meet(entrant, mutant)?;
            }
        }
        self.session.discard_tests()?;
        let lost_a_worker = self.lost_a_worker;
        Ok((self.standing(has_run_all), lost_a_worker))
    }

    /// False if the allowance ran out first.
    fn enter_class(&mut self, class: &ClassName) -> Result<bool, Stopped> {
        if self.is_spent() {
            return Ok(false);
        }
        let (listing, tests) = self.session.list_tests(class, &[], PLAIN)?;
        self.charge(&listing);
        if listing.ending != Ending::Passed || tests.is_empty() {
            self.excuse(&class.binary(), &listing.ending);
        }
        for test in tests {
            if self.is_spent() {
                return Ok(false);
            }
            // A suite lists the tests of other classes.
            if !self.left_out.contains(&test.name) && self.seen.insert(test.id.clone()) {
                self.enter(test)?;
            }
        }
        Ok(true)
    }

    fn enter(&mut self, test: TestMethod) -> Result<(), Stopped> {
        let mut run = self.session.run_test(&test, None, PLAIN)?;
        self.charge(&run);
        if matches!(run.ending, Ending::Failed(_)) {
            // An earlier test or mutant may have left the classes in a bad state.
            self.renew()?;
            run = self.session.run_test(&test, None, PLAIN)?;
            self.charge(&run);
        }
        run.infected.retain(|&mutant| mutant < self.mutants.len());
        let methods: BTreeSet<&Member> = run.infected.iter().map(|&mutant| &self.mutants[mutant].method).collect();
        for (state, mutant) in self.states.iter_mut().zip(&self.mutants) {
            state.is_reached |= methods.contains(&mutant.method);
        }
        if run.ending != Ending::Passed {
            self.excuse(&test.name, &run.ending);
            return Ok(());
        }
        let entrant = self.entrants.len();
        self.entrants.push(Entrant { test, steady: None, is_excused: false });
        for mutant in run.infected {
            if self.states[mutant].is_killed {
                continue;
            }
            if self.states[mutant].tries < EAGER_TRIES && !self.is_spent() {
                self.meet(entrant, mutant)?;
            } else {
                self.states[mutant].waiting.push(entrant);
            }
        }
        Ok(())
    }

    fn meet(&mut self, entrant: usize, mutant: usize) -> Result<(), Stopped> {
        let is_killed = self.kills(entrant, mutant)?;
        let state = &mut self.states[mutant];
        state.tries += 1;
        if is_killed {
            state.is_killed = true;
            state.waiting.clear();
        }
        Ok(())
    }

    /// A failure is the mutant's doing if the test passes again without it, or if it recurs in fresh classes.
    fn kills(&mut self, entrant: usize, mutant: usize) -> Result<bool, Stopped> {
        for _ in 0..2 {
            let Some(limits) = self.steady(entrant)? else { return Ok(false) };
            let run = self.run(entrant, Some(mutant), limits)?;
            if run.ending == Ending::Passed {
                return Ok(false);
            }
            if matches!(run.ending, Ending::Blocked(_)) {
                self.states[mutant].trips_guard = true;
                return Ok(false);
            }
            if run.ended_jvm || self.run(entrant, None, limits)?.ending == Ending::Passed {
                return Ok(true);
            }
            self.renew()?;
        }
        Ok(true)
    }

    /// What the test may spend on a mutant. Nothing if it does not pass twice running, for then it would kill them all.
    fn steady(&mut self, entrant: usize) -> Result<Option<Limits>, Stopped> {
        let Entrant { steady, is_excused, .. } = self.entrants[entrant];
        if is_excused || steady.is_some_and(|(realm, _)| realm == self.realm) {
            return Ok(steady.filter(|_| !is_excused).map(|(_, limits)| limits));
        }
        for _ in 0..2 {
            let first = self.run(entrant, None, PLAIN)?;
            let start = Instant::now();
            if first.ending == Ending::Passed && self.run(entrant, None, PLAIN)?.ending == Ending::Passed {
                let time = (start.elapsed() * FACTOR + MARGIN.time).min(PLAIN.time);
                let limits = Limits { steps: first.steps * FACTOR + MARGIN.steps, time };
                self.entrants[entrant].steady = Some((self.realm, limits));
                return Ok(Some(limits));
            }
            self.renew()?;
        }
        self.entrants[entrant].is_excused = true;
        self.excused.push(format!("{} does not pass when it is run again", self.entrants[entrant].test.name));
        Ok(None)
    }

    fn run(&mut self, entrant: usize, mutant: Option<usize>, limits: Limits) -> Result<Run, Stopped> {
        let run = self.session.run_test(&self.entrants[entrant].test, mutant, limits)?;
        self.charge(&run);
        Ok(run)
    }

    fn renew(&mut self) -> Result<(), Stopped> {
        self.realm += 1;
        self.session.discard_tests()
    }

    fn charge(&mut self, run: &Run) {
        self.realm += u32::from(run.ended_jvm);
        if let Allowance::Runs(left) = &mut self.allowance {
            *left = left.saturating_sub(u64::from(1 + run.steps / STEPS_PER_RUN));
        }
    }

    fn is_spent(&self) -> bool {
        match self.allowance {
            Allowance::Until(deadline) => Instant::now() >= deadline,
            Allowance::Runs(left) => left == 0,
        }
    }

    fn excuse(&mut self, test: &str, ending: &Ending) {
        self.lost_a_worker |= matches!(ending, Ending::Lost(_));
        self.excused.push(match ending {
            Ending::Passed => format!("{test} has no test that JUnit or TestNG can list"),
            Ending::Failed(thrown) => format!("{test} fails when it runs alone under the guard ({thrown})"),
            Ending::OverBudget => format!("{test} takes too many steps"),
            Ending::Blocked(trip) => format!("{test} trips the guard ({trip})"),
            Ending::Lost(problem) => format!("{test} cost a worker ({problem})"),
        });
    }

    fn standing(self, has_run_all: bool) -> Standing {
        // Coverage that no test here accounts for comes from tests that only the build can run.
        let is_accounted_for = !self.excused.is_empty() || self.states.iter().any(|state| state.is_reached);
        let fate = |state: &State| match state {
            State { is_killed: true, .. } => Fate::Killed,
            State { is_covered: false, is_reached: false, .. } => Fate::Alive,
            _ if !has_run_all || !state.waiting.is_empty() || !is_accounted_for => Fate::Untried,
            _ if !self.excused.is_empty() || state.trips_guard => Fate::Unproven,
            _ => Fate::Alive,
        };
        let fates: Vec<Fate> = self.states.iter().map(fate).collect();
        let untried = fates.iter().filter(|fate| **fate == Fate::Untried).count();
        let was_cut_short = untried > 0 && self.is_spent();
        let mut notes = Vec::new();
        if fates.iter().any(|fate| fate.is_in_doubt()) {
            let named = self.excused.iter().take(MOST_NAMED);
            notes.extend(named.map(|why| format!("The existing test {why}, so it counts for coverage only.")));
            let more = self.excused.len().saturating_sub(MOST_NAMED);
            notes.extend((more > 0).then(|| format!("So do {more} more.")));
        }
        if was_cut_short {
            let option =
                if matches!(self.allowance, Allowance::Runs(_)) { "executionsPerClass" } else { "secondsPerClass" };
            notes.push(format!(
                "The existing tests used up their share of the budget before they had met {untried} of its mutants, which earn no test. Raise {{option:{option}}}."
            ));
        } else if untried > 0 {
            notes.push(
                "No test that reaches it could be found, so mutants in its covered methods earn no test.".to_owned(),
            );
        }
        Standing { mutants: self.mutants, fates, was_cut_short, notes }
    }
}
