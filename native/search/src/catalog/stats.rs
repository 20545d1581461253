use std::rc::Rc;

use mockless_model::Program;

use crate::tuning::*;

/// How often an operation has worked, failed or wasted time, and the known ways to call it.
#[derive(Default)]
pub(crate) struct OpStats {
    pub successes: f32,
    pub failures: f32,
    /// The time that its calls lost by looping or being stopped, counted in ordinary runs.
    pub waste: f32,
    slow_calls: u32,
    pub is_banned: bool,
    /// Whether the search must not choose the operation for now. Unlike `is_banned`, this is later undone.
    pub is_disabled: bool,
    /// Whether a run has shown that this call of another class runs the target's code.
    pub hits_target: bool,
    /// How often a program was run again to find that out.
    pub checks: u32,
    /// Programs in which the operation gave an object, each with the position of the statement that did.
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

    pub fn has_worked(&self) -> bool {
        self.successes > 0.0
    }

    pub fn often_fails(&self) -> bool {
        // Weigh failures more, because most successes only replay one of `recipes`, which may have been hard to find.
        SUCCESSES_PER_FAILURE_IF_HARD * self.failures > self.successes
    }

    /// How likely the operation is to give a value without wasting time, from 0 to 1.
    pub fn reliability(&self) -> f32 {
        let rate = (self.successes + 1.0) / (self.successes + self.failures / FAILURES_THAT_UNDO_A_SUCCESS + 1.0);
        self.efficiency() * if self.recipes.is_empty() { rate } else { rate.max(RELIABILITY_WITH_RECIPE) }
    }

    /// 1 for an operation that wastes no time, falling to 0 for one that wastes much or may not be used.
    pub fn efficiency(&self) -> f32 {
        if self.is_banned || self.is_disabled {
            return 0.0;
        }
        1.0 / (1.0 + self.waste / (self.successes + self.failures + ASSUMED_CLEAN_RUNS))
    }
}
