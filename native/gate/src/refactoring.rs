//! Tracks how far each test of a suite is refactored. A test that fails in that form is written more plainly, not dropped.

use mockless_emit::{Refactoring, Rendered, Suite};
use mockless_model::{Test, TestBody};

use crate::blame::Blame;

/// After this many steps back, all tests step back at once. Taking one test out of a table or a fixture regroups the
/// others, so stepping back test by test could go on for long.
const MOST_SINGLE_STEPS: usize = 5;

pub(crate) struct Levels {
    by_test: Vec<Refactoring>,
    steps_back: usize,
}

impl Levels {
    pub fn new(suite: &Suite, is_wanted: bool) -> Levels {
        let highest = |test: &Test| match test.body {
            _ if !is_wanted => Refactoring::Plain,
            TestBody::Program(_) => Refactoring::Closing,
            TestBody::Source(_) => Refactoring::Styled,
        };
        Levels { by_test: suite.tests.iter().map(highest).collect(), steps_back: 0 }
    }

    pub fn level_of(&self, test: usize) -> Refactoring {
        self.by_test[test]
    }

    /// Refactors the blamed tests less, or all tests if that changes nothing. Returns false if all were plain already.
    /// `has_run` says that the blames come from a run, and not from javac.
    pub fn step_back(&mut self, rendered: &Rendered, blames: &[Blame], has_run: bool) -> bool {
        let before = self.by_test.clone();
        let is_blamed = |test: usize| blames.iter().any(|blame| blame.test == test);
        let blamed: Vec<_> = rendered.methods.iter().filter(|method| method.tests().any(is_blamed)).collect();
        if has_run && blamed.iter().any(|method| method.closes) {
            // First stop closing resources, since a clean-up that throws can fail every test of the class.
            for test in blamed.iter().filter(|method| method.closes).flat_map(|method| method.tests()) {
                self.by_test[test] = Refactoring::Shared;
            }
            // The second time, stop closing in all tests, since each regrouping gives others something to close.
            if self.steps_back > 0 || blamed.iter().any(|method| !method.closes) {
                self.by_test.iter_mut().for_each(|level| *level = Refactoring::Shared.min(*level));
            }
        } else {
            for test in blamed.iter().flat_map(|method| method.tests()) {
                self.by_test[test] = plainer(before[test]);
            }
        }
        self.steps_back += 1;
        if self.by_test == before || self.steps_back > MOST_SINGLE_STEPS {
            self.by_test = before.iter().copied().map(plainer).collect();
        }
        self.by_test != before
    }
}

fn plainer(level: Refactoring) -> Refactoring {
    if level >= Refactoring::Shared { Refactoring::Styled } else { Refactoring::Plain }
}
