use std::rc::Rc;

use mockless_model::{Expected, Program};

const SLOW_MICROS: u32 = 150;

/// How an operation has fared so far.
#[derive(Default)]
pub(crate) struct Record {
    successes: f32,
    failures: f32,
    /// What it wasted by looping, or by being stopped, in units of an ordinary run.
    waste: f32,
    slow_calls: u32,
    banned: bool,
    /// Set aside for now.
    pub is_resting: bool,
    first_shown: Option<Expected>,
    /// Whether it has shown two different values. One that never does says little about any test.
    pub varies: bool,
    /// Programs known to make a value with it, each with that value's variable.
    pub recipes: Vec<(Rc<Program>, usize)>,
}

impl Record {
    pub fn succeeded(&mut self) {
        self.successes += 1.0;
    }

    pub fn failed(&mut self) {
        self.failures += 1.0;
    }

    pub fn wasted(&mut self, runs: f32) {
        self.waste += runs;
    }

    /// Its first slow calls are forgiven: they load and link classes.
    pub fn took(&mut self, micros: u32) {
        if micros > SLOW_MICROS {
            self.slow_calls += 1;
            self.waste += if self.slow_calls > 4 { (micros as f32 / SLOW_MICROS as f32).min(300.0) } else { 0.0 };
        }
    }

    /// Whether a call that took this long is slow by the fault of its arguments, since many others were quick.
    pub fn is_needlessly_slow(&self, micros: u32) -> bool {
        micros > SLOW_MICROS && self.successes > 4.0 + 1.25 * self.slow_calls as f32
    }

    /// Notes what it gave as an observer.
    pub fn showed(&mut self, value: &Expected) {
        self.varies |= self.first_shown.get_or_insert_with(|| value.clone()) != value;
    }

    pub fn ban(&mut self) {
        self.banned = true;
    }

    pub fn has_worked(&self) -> bool {
        self.successes > 0.0
    }

    pub fn often_fails(&self) -> bool {
        // Most of its successes are repeats of a recipe, and say nothing of how hard that was to find.
        5.0 * self.failures > self.successes
    }

    /// From 0 to 1: how far it can be relied on to give a value.
    pub fn reliability(&self) -> f32 {
        let rate = (self.successes + 1.0) / (self.successes + self.failures / 4.0 + 1.0);
        self.economy() * if self.recipes.is_empty() { rate } else { rate.max(0.5) }
    }

    /// From 0 to 1: how little time it wastes.
    pub fn economy(&self) -> f32 {
        if self.banned || self.is_resting {
            0.0
        } else {
            1.0 / (1.0 + self.waste / (self.successes + self.failures + 20.0))
        }
    }
}
