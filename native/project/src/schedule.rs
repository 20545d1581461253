//! Hands targets to workers, each with its share of the time. If that does not do for all, every class first gets a
//! short turn, and what is left then goes to those that have more to find.

use std::time::{Duration, Instant};

/// Each worker's first class gets this many seconds however late it is, and no second turn is shorter.
const SHORT_SECONDS: f64 = 3.0;

/// However many classes wait, a turn has this many seconds, which does for a simple class.
const FEWEST_SECONDS: f64 = 0.5;

/// A first turn that may be followed by a second has at most this share of `secondsPerClass`.
const FIRST_TURN_SHARE: f64 = 1.0 / 6.0;

/// The first turns aim to leave this share of the time for second ones, unless they would fall below `SHORT_SECONDS`.
const SECOND_TURNS_SHARE: f64 = 0.5;

/// A second turn has to write the tests again, so it gets this many times the first one's time, if there is as much.
const SECOND_TURN_FACTOR: f64 = 2.0;

/// Seconds that early finishers saved go to the waiting classes. One class gets at most this many times its even share.
const SAVINGS_FACTOR: f64 = 2.0;

/// Turns grow if classes have used less than they were given, and shrink if they used more. That ratio counts from this
/// least value, and as if this many seconds had gone as planned, since the first classes also pay for a cold JVM.
const LEAST_USAGE: f64 = 0.5;
const ASSUMED_SECONDS: f64 = 20.0;

/// The seconds that the gate, which checks tests in fresh JVMs, takes to start, for each class and for each test.
const GATE_SECONDS: f64 = 4.0;
const GATE_SECONDS_PER_CLASS: f64 = 0.2;
const GATE_SECONDS_PER_TEST: f64 = 0.02;

/// The gate's time is also kept back for the classes that wait, each with this many tests, up to this share of the limit.
const USUAL_TESTS_PER_CLASS: usize = 5;
const MOST_GATE_SHARE: f64 = 0.3;

/// In an application each of the gate's JVMs loads the frameworks, and each test sets up more. It takes this much longer.
const APPLICATION_GATE_SECONDS: f64 = 45.0;
const APPLICATION_GATE_SECONDS_PER_TEST: f64 = 0.1;

/// Estimates how long the gate takes on a usual machine.
pub fn gate_seconds(classes: usize, tests: usize) -> f64 {
    GATE_SECONDS + GATE_SECONDS_PER_CLASS * classes as f64 + GATE_SECONDS_PER_TEST * tests as f64
}

pub struct Schedule {
    start: Instant,
    limit: Option<f64>,
    seconds_per_class: f64,
    pub workers: usize,
    pub total: usize,
    /// How large a part of the time each class should get, compared with the others.
    weights: Vec<f64>,
    has_second_turns: bool,
    /// The seconds that the first turns leave for the second ones. It is set when the first turn is handed out.
    kept_back: f64,
    started: usize,
    /// How many first turns have ended.
    pub done: usize,
    granted: f64,
    spent: f64,
    /// The seconds by which first turns have gone over their time.
    overrun: f64,
    /// The seconds that classes have left by finishing early, and that have not been given to others yet.
    saved: f64,
    unfinished: Vec<Unfinished>,
    second_turns: usize,
    /// How many second turns have ended.
    pub done_again: usize,
    /// How many candidate tests wait for the gate, for which time has to be kept back.
    pub tests: usize,
    /// Whether the tests may use a framework such as Spring, which makes the gate slower.
    pub is_application: bool,
}

/// The time that one class may take.
pub struct TimeSlice {
    /// The index of the class in the list of targets that the schedule was made for.
    pub position: usize,
    pub time: Duration,
    pub is_second_turn: bool,
}

/// A class that waits for a second turn.
struct Unfinished {
    position: usize,
    first_seconds: f64,
    weight: f64,
}

impl Schedule {
    pub fn new(start: Instant, limit: Option<f64>, seconds_per_class: f64, total: usize, workers: usize) -> Self {
        Schedule {
            start,
            limit,
            seconds_per_class,
            workers,
            total,
            weights: vec![1.0; total],
            has_second_turns: false,
            kept_back: 0.0,
            started: 0,
            done: 0,
            granted: 0.0,
            spent: 0.0,
            overrun: 0.0,
            saved: 0.0,
            unfinished: Vec::new(),
            second_turns: 0,
            done_again: 0,
            tests: 0,
            is_application: false,
        }
    }

    /// Gives larger classes more of the time when it is short. Twice the size does not need twice as much.
    pub fn weigh_by(&mut self, sizes: impl Iterator<Item = u32>) {
        self.weights = sizes.map(|size| f64::from(size.max(1)).sqrt()).collect();
    }

    /// Keeps the first turns short, for a goal that can go on from where a turn has ended.
    pub fn allow_second_turns(&mut self) {
        self.has_second_turns = self.total > self.workers;
    }

    /// Returns the next class with its time, or None if there is no class or no time left.
    #[expect(clippy::should_implement_trait, reason = "what it returns depends on the clock and on `finish`")]
    pub fn next(&mut self) -> Option<TimeSlice> {
        let (left, is_second_turn) = (self.searching_time_left(), self.started == self.total);
        let Some((position, seconds)) = (if is_second_turn { self.second_turn(left) } else { self.first_turn(left) })
        else {
            tracing::debug!(waiting = self.total - self.started, seconds_left = left, "no further turn is started");
            return None;
        };
        tracing::debug!(position, seconds, is_second_turn, seconds_left = left, "gave a class its time");
        Some(TimeSlice { position, time: Duration::from_secs_f64(seconds), is_second_turn })
    }

    fn first_turn(&mut self, left: f64) -> Option<(usize, f64)> {
        // Each worker gets one class however short the limit is, so that a run always does something.
        let is_workers_first = self.started < self.workers;
        if left <= 0.0 && !is_workers_first {
            return None;
        }
        if self.started == 0 {
            self.kept_back = SECOND_TURNS_SHARE * left;
        }
        let (full, waiting) = (self.seconds_per_class, (self.total - self.started) as f64);
        let even = left * self.workers as f64 / waiting;
        // Once some class has had a short turn, the time that is left is for its second one too.
        let seconds = if even >= full && self.unfinished.is_empty() {
            let bonus = (SAVINGS_FACTOR * self.saved / waiting).min(self.saved).min(full);
            (full + bonus).min(even)
        } else {
            self.short_turn(left).min(full)
        };
        let least = if is_workers_first && left < SHORT_SECONDS { SHORT_SECONDS } else { FEWEST_SECONDS };
        let seconds = seconds.min(left).max(least.min(full));
        self.saved -= (seconds - full).max(0.0);
        self.started += 1;
        Some((self.started - 1, seconds))
    }

    /// Returns the seconds for the next class if not all that wait can have their full time.
    fn short_turn(&self, left: f64) -> f64 {
        let usage = ((self.spent + ASSUMED_SECONDS) / (self.granted + ASSUMED_SECONDS)).max(LEAST_USAGE);
        let waiting: f64 = self.weights[self.started..].iter().sum();
        let part = self.workers as f64 * self.weights[self.started] / waiting / usage;
        // Each class that waits is sure of the shortest turn and the usual overrun, and only the rest is shared out.
        let least = FEWEST_SECONDS + self.overrun / (self.done + self.workers) as f64;
        let reserved = least * (self.total - self.started + self.workers) as f64 / self.workers as f64;
        let most = FEWEST_SECONDS + (left - reserved).max(0.0) * part;
        if !self.has_second_turns {
            return most;
        }
        let first = ((left - self.kept_back) * part).min(FIRST_TURN_SHARE * self.seconds_per_class);
        first.max(SHORT_SECONDS).min(most)
    }

    /// Picks the class with the most left to find. If the time does not do for all, the others get no second turn.
    fn second_turn(&mut self, left: f64) -> Option<(usize, f64)> {
        while let Some(class) = self.unfinished.pop() {
            let waiting = class.weight + self.unfinished.iter().map(|other| other.weight).sum::<f64>();
            let share = left * self.workers as f64 * class.weight / waiting;
            let wanted = share.max(SECOND_TURN_FACTOR * class.first_seconds).max(SHORT_SECONDS);
            let seconds = wanted.min(self.seconds_per_class - class.first_seconds).min(left);
            if seconds >= class.first_seconds.max(SHORT_SECONDS) {
                self.second_turns += 1;
                return Some((class.position, seconds));
            }
        }
        None
    }

    pub fn finish(&mut self, slice: &TimeSlice, took: Duration) {
        if slice.is_second_turn {
            self.done_again += 1;
            return;
        }
        self.done += 1;
        self.granted += slice.time.as_secs_f64();
        self.spent += took.as_secs_f64();
        self.overrun += took.saturating_sub(slice.time).as_secs_f64();
        self.saved += slice.time.saturating_sub(took).as_secs_f64();
    }

    /// Takes time out of a first turn that says nothing about how long later ones will take.
    pub fn forgive(&mut self, time: Duration) {
        self.spent -= time.as_secs_f64();
        self.overrun = (self.overrun - time.as_secs_f64()).max(0.0);
    }

    /// Asks for a second turn for a class that has so many probes and mutants left. Returns whether it may get one.
    pub fn ask_for_more(&mut self, slice: &TimeSlice, goals_left: usize) -> bool {
        let first_seconds = slice.time.as_secs_f64();
        let is_short = self.seconds_per_class - first_seconds >= first_seconds.max(SHORT_SECONDS);
        if !self.has_second_turns || slice.is_second_turn || !is_short {
            return false;
        }
        let weight = (goals_left.max(1) as f64).sqrt();
        let place = self.unfinished.partition_point(|other| other.weight < weight);
        self.unfinished.insert(place, Unfinished { position: slice.position, first_seconds, weight });
        true
    }

    /// How many classes have begun a second turn, or wait for one.
    pub fn total_again(&self) -> usize {
        self.second_turns + self.unfinished.len()
    }

    /// Hands out no more classes, because the run has failed.
    pub fn abandon(&mut self) {
        (self.started, self.has_second_turns) = (self.total, false);
        self.unfinished.clear();
    }

    /// Estimates how long the turns that are not done will take.
    pub fn seconds_left(&self) -> u64 {
        let mean = (self.spent + self.seconds_per_class) / (self.done + 1) as f64;
        let rounds = (self.total - self.done).div_ceil(self.workers);
        let second_rounds = (self.total_again() - self.done_again).div_ceil(self.workers);
        let seconds = rounds as f64 * mean + second_rounds as f64 * SECOND_TURNS_SHARE * self.seconds_per_class;
        seconds.min(self.searching_time_left()).max(0.0) as u64
    }

    fn searching_time_left(&self) -> f64 {
        let Some(limit) = self.limit else { return f64::INFINITY };
        let tests = self.tests + USUAL_TESTS_PER_CLASS * (self.total - self.done);
        let mut expected = gate_seconds(self.total, tests);
        if self.is_application {
            expected += APPLICATION_GATE_SECONDS + APPLICATION_GATE_SECONDS_PER_TEST * tests as f64;
        }
        let reserve = expected.min(MOST_GATE_SHARE * limit).max(gate_seconds(self.started, self.tests));
        limit - reserve - self.start.elapsed().as_secs_f64()
    }
}

#[cfg(test)]
mod tests;
