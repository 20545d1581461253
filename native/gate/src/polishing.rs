//! How much polish each test of a steady suite still gets. What fails because of it is written more plainly, not dropped.

use mockless_emit::{Refactoring, Rendered, Suite};
use mockless_model::{Test, TestBody};

use super::charge::Charge;

/// Taking a test out of a table or a fixture regroups the others, which could go on for long.
const MOST_RETREATS: usize = 5;

pub struct Polishing {
    levels: Vec<Refactoring>,
    retreats: usize,
}

impl Polishing {
    pub fn new(suite: &Suite, is_wanted: bool) -> Polishing {
        let level = |test: &Test| match test.body {
            _ if !is_wanted => Refactoring::Plain,
            TestBody::Program(_) => Refactoring::Closing,
            TestBody::Source(_) => Refactoring::Styled,
        };
        Polishing { levels: suite.tests.iter().map(level).collect(), retreats: 0 }
    }

    pub fn of(&self, test: usize) -> Refactoring {
        self.levels[test]
    }

    /// Takes the charged tests a step back, or all of them if none can go back or that has not helped.
    /// False if all are plain already.
    pub fn retreat(&mut self, rendered: &Rendered, charges: &[Charge], has_run: bool) -> bool {
        let before = self.levels.clone();
        let is_charged = |test: usize| charges.iter().any(|charge| charge.test == test);
        let charged = || rendered.methods.iter().filter(|method| method.tests().any(is_charged));
        // A clean-up that throws fails every test of the class, so closing is ruled out before anything else is.
        let closing: Vec<usize> =
            charged().filter(|method| method.closes && has_run).flat_map(|it| it.tests()).collect();
        closing.iter().for_each(|&test| self.levels[test] = Refactoring::Shared);
        // Each regrouping gives other tests something to close, so a class gets two chances.
        if !closing.is_empty() && (self.retreats > 0 || charged().any(|method| !method.closes)) {
            self.levels.iter_mut().for_each(|level| *level = Refactoring::Shared.min(*level));
        }
        if closing.is_empty() {
            charged().flat_map(|method| method.tests()).for_each(|test| self.levels[test] = unshared(before[test]));
        }
        self.retreats += 1;
        if self.levels == before || self.retreats > MOST_RETREATS {
            self.levels = before.iter().copied().map(unshared).collect();
        }
        self.levels != before
    }
}

fn unshared(level: Refactoring) -> Refactoring {
    if level >= Refactoring::Shared { Refactoring::Styled } else { Refactoring::Plain }
}
