use std::rc::Rc;

use mockless_model::{Expected, Program};

use crate::tuning::*;

/// How often an operation has worked, failed or wasted time, and the known ways to call it.
#[derive(Default)]
pub(crate) struct OpStats {
    pub successes: f32,
    pub failures: f32,
    /// What it wasted by looping, or by being stopped, in units of an ordinary run.
    pub waste: f32,
    slow_calls: u32,
    pub is_banned: bool,
    /// Whether it is left out for now. Unlike a ban, this can be undone.
    pub is_disabled: bool,
    first_shown: Option<Expected>,
    /// Whether it has shown two different values. One that never does says little about any test.
    pub varies: bool,
    /// Programs known to make a value with it, each with that value's variable.
    pub recipes: Vec<(Rc<Program>, usize)>,
}

impl OpStats {
    /// Notes how long a call took. The first slow calls are not counted as waste, because they load and link classes.
    pub fn took(&mut self, micros: u32) {
        if micros > SLOW_MICROS {
            self.slow_calls += 1;
            if self.slow_calls > FORGIVEN_SLOW_CALLS {
                self.waste += (micros as f32 / SLOW_MICROS as f32).min(MOST_SLOW_CALL_WASTE);
            }
        }
    }

    /// Whether a call that took this long is slow by the fault of its arguments, since many others were quick.
    pub fn is_needlessly_slow(&self, micros: u32) -> bool {
        micros > SLOW_MICROS && self.successes > QUICK_CALLS_TO_JUDGE + CALLS_PER_SLOW_CALL * self.slow_calls as f32
    }

    /// Notes a value that the operation returned, to learn whether it ever varies.
    pub fn showed(&mut self, value: &Expected) {
        self.varies |= self.first_shown.get_or_insert_with(|| value.clone()) != value;
    }

    pub fn has_worked(&self) -> bool {
        self.successes > 0.0
    }

    pub fn often_fails(&self) -> bool {
        // Weigh failures more, because most successes only repeat a recipe and do not show how hard that was to find.
        SUCCESSES_PER_FAILURE_IF_HARD * self.failures > self.successes
    }

    /// From 0 to 1: how far it can be relied on to give a value.
    pub fn reliability(&self) -> f32 {
        let rate = (self.successes + 1.0) / (self.successes + self.failures / FAILURES_THAT_UNDO_A_SUCCESS + 1.0);
        self.efficiency() * if self.recipes.is_empty() { rate } else { rate.max(RELIABILITY_WITH_RECIPE) }
    }

    /// From 0 to 1: how little time it wastes.
    pub fn efficiency(&self) -> f32 {
        if self.is_banned || self.is_disabled {
            return 0.0;
        }
        1.0 / (1.0 + self.waste / (self.successes + self.failures + ASSUMED_CLEAN_RUNS))
    }
}
