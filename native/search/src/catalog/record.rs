use std::rc::Rc;

use mockless_model::Program;

/// How an operation has fared so far.
#[derive(Default)]
pub(crate) struct Record {
    successes: f32,
    failures: f32,
    /// What it wasted by looping, or by being stopped, in units of an ordinary run.
    waste: f32,
    banned: bool,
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

    pub fn ban(&mut self) {
        self.banned = true;
    }

    pub fn has_worked(&self) -> bool {
        self.successes > 0.0
    }

    /// From 0 to 1: how far it can be relied on to give a value.
    pub fn reliability(&self) -> f32 {
        let rate = (self.successes + 1.0) / (self.successes + self.failures / 4.0 + 1.0);
        self.economy() * if self.recipes.is_empty() { rate } else { rate.max(0.5) }
    }

    /// From 0 to 1: how little time it wastes.
    pub fn economy(&self) -> f32 {
        if self.banned { 0.0 } else { 1.0 / (1.0 + self.waste / (self.successes + self.failures + 20.0)) }
    }
}
