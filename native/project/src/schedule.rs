//! Hands targets to workers, each with its share of the time.

use std::time::{Duration, Instant};

/// The fewest seconds that a class gets, since a shorter search finds no tests worth having.
const FEWEST_SECONDS: f64 = 3.0;

/// Seconds that early finishers saved go to the waiting classes. One class gets at most this many times its even share.
const SAVINGS_FACTOR: f64 = 2.0;

/// When time is short, a class gets up to this many times its even share of it, as most classes finish early.
const SHORTAGE_FACTOR: f64 = 3.0;

/// However many classes wait, one gets this share of `secondsPerClass` if that much time is left.
const LEAST_SHARE: f64 = 0.25;

/// The seconds that the gate, which checks tests in fresh JVMs, takes to start, for each class and for each test.
const GATE_SECONDS: f64 = 4.0;
const GATE_SECONDS_PER_CLASS: f64 = 0.4;
const GATE_SECONDS_PER_TEST: f64 = 0.02;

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
    started: usize,
    pub done: usize,
    spent: f64,
    /// The seconds that classes have left by finishing early, and that have not been given to others yet.
    saved: f64,
    /// How many candidate tests wait for the gate, for which time has to be kept back.
    pub tests: usize,
}

/// The time that one class may take.
pub struct TimeSlice {
    /// The index of the class in the list of targets that the schedule was made for.
    pub position: usize,
    pub time: Duration,
}

impl Schedule {
    pub fn new(start: Instant, limit: Option<f64>, seconds_per_class: f64, total: usize, workers: usize) -> Self {
        Schedule {
            start,
            limit,
            seconds_per_class,
            workers,
            total,
            started: 0,
            done: 0,
            spent: 0.0,
            saved: 0.0,
            tests: 0,
        }
    }

    /// Returns the next class with its time, or None if there is no class or no time left.
    #[expect(clippy::should_implement_trait, reason = "what it returns depends on the clock and on `finish`")]
    pub fn next(&mut self) -> Option<TimeSlice> {
        let (waiting, left) = (self.total - self.started, self.searching_time_left());
        // Each worker gets one class however short the limit is, so that a run always does something.
        if waiting == 0 || (self.started >= self.workers && left < FEWEST_SECONDS.min(self.seconds_per_class)) {
            tracing::debug!(waiting, seconds_left = left, "no further class is started");
            return None;
        }
        let bonus = (SAVINGS_FACTOR * self.saved / waiting as f64).min(self.saved).min(self.seconds_per_class);
        // When not every class can have its full time, many shorter searches find more than a few long ones.
        let share = SHORTAGE_FACTOR * left * self.workers as f64 / waiting as f64;
        let fair = share.max(self.seconds_per_class * LEAST_SHARE).min(left);
        let seconds = (self.seconds_per_class + bonus).min(fair.max(FEWEST_SECONDS));
        self.saved -= (seconds - self.seconds_per_class).max(0.0);
        tracing::debug!(position = self.started, seconds, bonus, seconds_left = left, "gave a class its time");
        self.started += 1;
        Some(TimeSlice { position: self.started - 1, time: Duration::from_secs_f64(seconds) })
    }

    pub fn finish(&mut self, slice: &TimeSlice, took: Duration) {
        self.done += 1;
        self.spent += took.as_secs_f64();
        self.saved += slice.time.saturating_sub(took).as_secs_f64();
    }

    /// Hands out no more classes, because the run has failed.
    pub fn abandon(&mut self) {
        self.started = self.total;
    }

    /// Estimates how long the classes that are not done will take.
    pub fn seconds_left(&self) -> u64 {
        let mean = (self.spent + self.seconds_per_class) / (self.done + 1) as f64;
        let rounds = (self.total - self.done).div_ceil(self.workers);
        (rounds as f64 * mean).min(self.searching_time_left()).max(0.0) as u64
    }

    fn searching_time_left(&self) -> f64 {
        let reserve = gate_seconds(self.started, self.tests);
        self.limit.map_or(f64::INFINITY, |limit| limit - reserve - self.start.elapsed().as_secs_f64())
    }
}

#[cfg(test)]
mod tests;
