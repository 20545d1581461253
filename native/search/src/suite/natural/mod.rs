//! Gives a test the values that a person would write, as far as it still does what it was chosen for. This stage has
//! a share of the budget to itself.

mod archive;
mod formats;
mod hollow;
mod literals;
mod objects;
mod score;
mod trial;

use mockless_model::{Expected, Program};
use tracing::debug;

use super::SuiteBuilder;
use super::draft::Draft;
use super::shrink::{Job, Judge};
use crate::edit;
use crate::executor::Stopped;
use crate::tuning::*;
pub(super) use hollow::{Gap, may_fill};
pub(super) use trial::is_something;
use trial::{Purpose, Trial};

impl SuiteBuilder<'_, '_> {
    /// Lowers the draft's strangeness, while it still does the job and ends as it did. The time is shared with the
    /// `tests_left` that come after this one.
    pub(super) fn make_natural(&mut self, draft: &mut Draft, job: &Job, tests_left: usize) -> Result<(), Stopped> {
        if self.meter.is_past(DRAFTING_ENDS) {
            return Ok(());
        }
        let start = self.meter.gross();
        let share = (NATURAL_SHARE - self.meter.set_aside).max(0.0) / (tests_left + NATURAL_TESTS_TO_COME) as f64;
        let mut trial = Trial::new(self, &draft.base, Purpose::Job(job), start + NATURAL_OVERDRAFT_FACTOR * share)?;
        self.improve(&mut trial)?;
        debug!(from = edit::brief(&draft.base), to = edit::brief(&trial.program), trial.runs, "made a program natural");
        // The best program may have nothing to assert, or not the same in a fresh loader. Then an earlier one may.
        let steps = trial.steps.len();
        let mut fallbacks = vec![steps, steps * 2 / 3, steps / 3, steps.min(1)];
        fallbacks.dedup();
        for step in fallbacks.into_iter().filter(|&step| step > 0) {
            let mut other = draft.clone();
            if self.adopt(&mut other, trial.steps[step - 1].clone(), job)? {
                *draft = other;
                break;
            }
        }
        let spare = self.composer.flaws(&draft.base).total.saturating_sub(trial.flaws_without_kills);
        draft.has_needless_odd_value = spare > IDLE_ZERO_FLAW;
        self.fill_gaps(draft, job, start + NATURAL_OVERDRAFT_FACTOR * share)?;
        self.common_recipes.learn(&self.composer.catalog, &draft.base);
        self.meter.set_aside += self.meter.gross() - start;
        Ok(())
    }

    /// Fills the draft's empty collections and bare beans, as far as it still does the job. A refusal is
    /// clearer without.
    fn fill_gaps(&mut self, draft: &mut Draft, job: &Job, deadline: f64) -> Result<(), Stopped> {
        let gaps = self.composer.gaps(&draft.base).len();
        if gaps == 0 || draft.throws() {
            return Ok(());
        }
        let mut trial = Trial::new(self, &draft.base, Purpose::Job(job), deadline)?;
        for _ in 0..gaps {
            let candidates = self.composer.with_gap_filled(&trial.program);
            if !self.take_best(&mut trial, candidates)? {
                break;
            }
        }
        if !trial.steps.is_empty() {
            self.improve_literals(&mut trial)?;
            self.adopt(draft, trial.program, job)?;
        }
        Ok(())
    }

    /// What it counts against a test that it accepts an odd value for no reason that a reader could see. Such a test
    /// reads as noise, or as if it pinned a bug.
    pub(super) fn needless_oddness(&self, draft: &Draft) -> u32 {
        let focus = self.composer.catalog.focus(&draft.base, draft.base.len());
        // A call that gives nothing for a negative quantity has a guard against it, as one that throws has.
        let mut effects = draft.effects.iter().filter_map(|&position| draft.expected[position].as_ref());
        let declines = !draft.shows_effect() || effects.all(Expected::is_default);
        // Such a range shows a guard where it is the call's own argument, but no caller has an object made of one.
        let is_reversed = |at: usize| !self.composer.reversed_ranges(&draft.base.statements[at]).is_empty();
        match () {
            () if draft.throws() => 0,
            () if !declines && self.composer.passes_negative_quantity(&draft.base, focus) => NEGATIVE_QUANTITY_FLAW,
            () if draft.has_needless_odd_value || (0..focus).any(is_reversed) => NEEDLESS_ODD_VALUE_FLAW,
            () => 0,
        }
    }

    /// Lowers the program's strangeness, while the judge still accepts it.
    pub(super) fn natural_while(&mut self, program: &Program, judge: Judge) -> Result<Program, Stopped> {
        let mut trial = Trial::new(self, program, Purpose::Judged(judge), self.meter.gross())?;
        self.improve(&mut trial)?;
        Ok(trial.program)
    }

    fn improve(&mut self, trial: &mut Trial) -> Result<(), Stopped> {
        let all_at_once = self.composer.with_suited_values(&trial.program);
        self.take_best(trial, all_at_once)?;
        self.take_best(trial, vec![self.composer.with_distinct_set_up(&trial.program)])?;
        for _ in 0..NATURAL_PASSES {
            let before = trial.score;
            self.improve_objects(trial)?;
            self.improve_literals(trial)?;
            if trial.score == before {
                break;
            }
        }
        Ok(())
    }

    fn improve_objects(&mut self, trial: &mut Trial) -> Result<(), Stopped> {
        let mut position = trial.program.len();
        while position > 0 {
            position = (position - 1).min(trial.program.len() - 1);
            let candidates = self.composer.with_better_objects(&trial.program, position);
            self.take_best(trial, candidates)?;
        }
        Ok(())
    }

    /// Tries whole values for each literal first, because they are quick, and only then works on what stays odd.
    fn improve_literals(&mut self, trial: &mut Trial) -> Result<(), Stopped> {
        while self.take_best(trial, self.composer.with_ranges_in_order(&trial.program))? {}
        let places = self.composer.free_places(&trial.program);
        for &place in &places {
            let candidates = self.composer.with_other_value(&trial.program, place);
            self.take_best(trial, candidates)?;
        }
        let together = self.composer.with_other_numbers(&trial.program);
        self.take_best(trial, together)?;
        for &place in &places {
            let mut idle_rounds = 0;
            while idle_rounds < IDLE_CROSSING_ROUNDS && self.composer.is_odd_text(&trial.program, place) {
                if trial.is_over(self.meter) {
                    return Ok(());
                }
                let mended =
                    if idle_rounds == 0 { self.composer.with_mended_text(&trial.program, place) } else { vec![] };
                if self.take_best(trial, mended)? {
                    continue;
                }
                let crossed = self.composer.with_crossed_text(&trial.program, place, CROSSED_TEXTS);
                idle_rounds = if self.take_best(trial, crossed)? { 0 } else { idle_rounds + 1 };
            }
        }
        Ok(())
    }
}
