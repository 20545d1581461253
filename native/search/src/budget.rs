use std::time::Duration;

use mockless_model::Program;

use crate::executor::{Detail, Executor, LoaderScope, MutantRun, Observed, Run, RunOptions, Stopped};
use crate::tuning::*;

#[derive(Clone, Copy)]
pub enum Budget<'a> {
    /// A number of program runs. No clock is read, so the same seed gives the same tests.
    Executions(u64),
    /// The limit covers the whole search, with shrinking and the choice of assertions.
    Time { limit: Duration, elapsed: &'a dyn Fn() -> Duration },
}

/// Runs programs on an [`Executor`], and counts the runs against the search's [`Budget`].
pub(crate) struct Meter<'a> {
    pub executor: &'a mut dyn Executor,
    budget: Budget<'a>,
    pub executions: u64,
    pub statements: u64,
    /// The part of the budget that has gone into natural values, which have `NATURAL_SHARE` to themselves.
    pub set_aside: f64,
    /// The part of the budget that was spent before [`Meter::start_anew`].
    before: f64,
}

impl<'a> Meter<'a> {
    pub fn new(executor: &'a mut dyn Executor, budget: Budget<'a>) -> Self {
        Meter { executor, budget, executions: 0, statements: 0, set_aside: 0.0, before: 0.0 }
    }

    /// Takes what is left of the budget for the whole of it, so that each later stage has its share of that.
    pub fn start_anew(&mut self) {
        self.before = self.gross().min(MOST_SHARE_OF_REQUESTS);
    }

    /// How much the stages other than that for natural values have spent of what is theirs: 0 at the start, and over 1
    /// once it is overdrawn.
    pub fn spent(&self) -> f64 {
        if self.is_timed() {
            return (self.gross() - self.set_aside.min(NATURAL_SHARE)) / (1.0 - NATURAL_SHARE);
        }
        self.gross() - self.set_aside
    }

    /// The part of the whole budget that is spent.
    pub fn gross(&self) -> f64 {
        let spent = match self.budget {
            Budget::Executions(limit) => self.executions as f64 / limit.max(1) as f64,
            Budget::Time { limit, elapsed } => elapsed().as_secs_f64() / limit.as_secs_f64().max(1e-3),
        };
        (spent - self.before) / (1.0 - self.before)
    }

    /// Whether more than `share` of the time is spent. It is never so under a budget of executions, which must repeat.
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

    /// Estimates a run's cost in microseconds. Under a budget of executions it goes by steps alone, so that it repeats.
    pub fn cost(&self, run: &Run) -> f32 {
        let estimate = run.steps as f32 / STEPS_PER_MICROSECOND;
        if !self.is_timed() {
            return RUN_OVERHEAD_COST + estimate;
        }
        // Cap the measured time, because a slow first call is mostly class loading.
        RUN_OVERHEAD_COST + (run.micros as f32).min(estimate * MOST_COST_FACTOR + MOST_EXTRA_COST)
    }

    pub fn run(&mut self, programs: &[Observed], options: RunOptions) -> Result<Vec<Run>, Stopped> {
        let runs = self.executor.run(programs, options)?;
        self.executions += runs.len() as u64;
        for (run, observed) in runs.iter().zip(programs) {
            self.statements += (run.at + 1).min(observed.program.len()) as u64;
        }
        Ok(runs)
    }

    pub fn run_one(&mut self, program: Observed, options: RunOptions) -> Result<Run, Stopped> {
        self.run(&[program], options)?.pop().ok_or(Stopped)
    }

    /// Runs the programs to learn what they cover and how near they come to each branch, without recording values.
    pub fn coverage(&mut self, programs: &[Program], scope: LoaderScope, steps: u32) -> Result<Vec<Run>, Stopped> {
        let programs: Vec<Observed> = programs.iter().cloned().map(Observed::from).collect();
        self.run(&programs, RunOptions { scope, detail: Detail::Coverage, steps })
    }

    pub fn coverage_of(&mut self, program: &Program, scope: LoaderScope, steps: u32) -> Result<Run, Stopped> {
        self.run_one(program.clone().into(), RunOptions { scope, detail: Detail::Coverage, steps })
    }

    pub fn values_of(&mut self, program: Observed, scope: LoaderScope, steps: u32) -> Result<Run, Stopped> {
        self.run_one(program, RunOptions { scope, detail: Detail::Values, steps })
    }

    pub fn try_mutants(
        &mut self,
        programs: &[Observed],
        live: &[usize],
        steps: u32,
    ) -> Result<Vec<MutantRun>, Stopped> {
        let mutant_runs = self.executor.try_mutants(programs, live, steps)?;
        self.executions += mutant_runs.iter().map(|mutant_run| 1 + mutant_run.infected.len() as u64).sum::<u64>();
        Ok(mutant_runs)
    }

    pub fn try_in_call(&mut self, program: &Observed, call: usize, live: &[usize]) -> Result<MutantRun, Stopped> {
        let mutant_run = self.executor.try_in_call(program, call, live, CONFIRM_STEPS)?;
        self.executions += 1 + mutant_run.infected.len() as u64;
        Ok(mutant_run)
    }
}
