//! Decides when a call may start: within the limit on concurrency, and only if the budgets can pay for its worst case.

use std::sync::{Condvar, Mutex, PoisonError};

use crate::halt::{Halt, POLL};
use crate::{Budget, Stop, StopCode, Usage, lock};

pub(crate) struct Spending {
    budget: Budget,
    concurrency: usize,
    state: Mutex<State>,
    settled: Condvar,
}

#[derive(Default)]
struct State {
    spent: Usage,
    /// The most tokens that each running call may still use.
    held: Vec<Usage>,
}

/// The tokens that are set aside for one attempt. Dropping the reservation counts `paid` as spent, and frees the rest.
pub(crate) struct Reservation<'a> {
    spending: &'a Spending,
    held: Usage,
    pub paid: Usage,
}

impl Spending {
    pub fn new(budget: Budget, concurrency: usize) -> Spending {
        Spending { budget, concurrency: concurrency.max(1), state: Mutex::default(), settled: Condvar::new() }
    }

    /// Reserves `worst`, the most that a call may use, and waits while running calls leave no room for it. Returns
    /// `None` if the run is cancelled or out of time, and an error if the budget can never pay for the call.
    pub fn admit(&self, worst: Usage, halt: Halt<'_>) -> Result<Option<Reservation<'_>>, Stop> {
        let mut state = lock(&self.state);
        while !halt.is_due() {
            let mut total = state.spent;
            total += worst;
            self.check(total)?;
            state.held.iter().for_each(|&held| total += held);
            if state.held.len() < self.concurrency && self.check(total).is_ok() {
                state.held.push(worst);
                return Ok(Some(Reservation { spending: self, held: worst, paid: Usage::default() }));
            }
            state = self.settled.wait_timeout(state, POLL).unwrap_or_else(PoisonError::into_inner).0;
        }
        Ok(None)
    }

    pub fn spent(&self) -> Usage {
        lock(&self.state).spent
    }

    /// Returns what has been spent, plus the most that the running calls may still use.
    pub fn committed(&self) -> Usage {
        let state = lock(&self.state);
        let mut total = state.spent;
        state.held.iter().for_each(|&held| total += held);
        total
    }

    fn check(&self, total: Usage) -> Result<(), Stop> {
        let (kind, option) = if self.budget.tokens.is_some_and(|most| total.total() > most) {
            ("token", "tokenBudget")
        } else if self.budget.cost.zip(self.budget.cost_of(total)).is_some_and(|(most, cost)| cost > most) {
            ("cost", "costBudget")
        } else {
            return Ok(());
        };
        let message = format!(
            "What is left of the {kind} budget may not pay for another call. Raise {{option:llm.{option}}} to go further."
        );
        Err(Stop { code: StopCode::Budget, message })
    }
}

impl Reservation<'_> {
    /// Counts the whole reservation as spent, for an attempt that may be billed though its token counts never arrived.
    pub fn pay_worst_case(&mut self) {
        self.paid = self.held;
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.spending.state);
        state.spent += self.paid;
        if let Some(index) = state.held.iter().position(|&held| held == self.held) {
            state.held.swap_remove(index);
        }
        self.spending.settled.notify_all();
    }
}
