use std::time::Duration;

use crate::executor::{Executor, How, Observed, Run, Stopped, Trial};

/// How much a search may spend.
#[derive(Clone, Copy)]
pub enum Budget<'a> {
    /// No clock is read, so the same seed gives the same tests.
    Executions(u64),
    /// Shrinking and assertions included.
    Time { limit: Duration, elapsed: &'a dyn Fn() -> Duration },
}

/// The executor, with a count of what has been spent on it.
pub(crate) struct Meter<'a> {
    pub executor: &'a mut dyn Executor,
    budget: Budget<'a>,
    pub executions: u64,
    pub statements: u64,
}

impl<'a> Meter<'a> {
    pub fn new(executor: &'a mut dyn Executor, budget: Budget<'a>) -> Self {
        Meter { executor, budget, executions: 0, statements: 0 }
    }

    /// The share of the budget that is spent.
    pub fn spent(&self) -> f64 {
        match self.budget {
            Budget::Executions(limit) => self.executions as f64 / limit.max(1) as f64,
            Budget::Time { limit, elapsed } => elapsed().as_secs_f64() / limit.as_secs_f64().max(1e-3),
        }
    }

    /// Whether time has run past this share. Work that ends by itself is not cut short under a budget of executions.
    pub fn is_late(&self, share: f64) -> bool {
        self.is_timed() && self.spent() > share
    }

    pub fn is_timed(&self) -> bool {
        matches!(self.budget, Budget::Time { .. })
    }

    pub fn elapsed(&self) -> Duration {
        match self.budget {
            Budget::Executions(_) => Duration::ZERO,
            Budget::Time { elapsed, .. } => elapsed(),
        }
    }

    /// What a run cost, in about microseconds.
    pub fn cost(&self, run: &Run) -> f32 {
        let estimate = run.steps as f32 / 20.0;
        // A slow first call is mostly class loading, so the clock is believed only so far.
        10.0 + if self.is_timed() { (run.micros as f32).min(estimate * 10.0 + 2000.0) } else { estimate }
    }

    pub fn run(&mut self, programs: &[Observed], how: How) -> Result<Vec<Run>, Stopped> {
        let runs = self.executor.run(programs, how)?;
        self.executions += runs.len() as u64;
        for (run, observed) in runs.iter().zip(programs) {
            self.statements += (run.at + 1).min(observed.program.len()) as u64;
        }
        Ok(runs)
    }

    pub fn run_one(&mut self, program: Observed, how: How) -> Result<Run, Stopped> {
        self.run(&[program], how)?.pop().ok_or(Stopped)
    }

    pub fn try_mutants(&mut self, programs: &[Observed], live: &[usize], steps: u32) -> Result<Vec<Trial>, Stopped> {
        let trials = self.executor.try_mutants(programs, live, steps)?;
        self.executions += trials.iter().map(|trial| 1 + trial.infected.len() as u64).sum::<u64>();
        Ok(trials)
    }
}
