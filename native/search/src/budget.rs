use std::time::Duration;

use mockless_model::Program;

use crate::executor::{Detail, Ending, Executor, LoaderScope, MutantRun, Observed, Run, RunOptions, Stopped};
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
    /// What long runs have been charged on top of `executions`.
    surcharge: u64,
    /// The value of [`Meter::spent`] at which the running stage ends, if it can do without the rest of a batch.
    pub stage_end: Option<f64>,
}

/// The last time that a stage of the search found something.
#[derive(Clone, Copy)]
pub(crate) struct Gain {
    runs: u64,
    time: Duration,
    /// How long the stage had run by then.
    effort: Duration,
}

impl<'a> Meter<'a> {
    pub fn new(executor: &'a mut dyn Executor, budget: Budget<'a>) -> Self {
        Meter {
            executor,
            budget,
            executions: 0,
            statements: 0,
            set_aside: 0.0,
            before: 0.0,
            surcharge: 0,
            stage_end: None,
        }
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
            Budget::Executions(limit) => (self.executions + self.surcharge) as f64 / limit.max(1) as f64,
            Budget::Time { limit, elapsed } => elapsed().as_secs_f64() / limit.as_secs_f64().max(1e-3),
        };
        (spent - self.before) / (1.0 - self.before)
    }

    /// Whether more than `share` of the time is spent. It is never so under a budget of executions, which must repeat.
    pub fn is_late(&self, share: f64) -> bool {
        self.is_timed() && self.spent() > share
    }

    /// Whether some stage has had to leave out work for lack of time.
    pub fn has_hurried(&self) -> bool {
        self.is_late(SHRINKING_ENDS) || (self.is_timed() && self.before >= MOST_SHARE_OF_REQUESTS)
    }

    /// Whether the clock is past one of the limits such as [`WRITING_ENDS`].
    pub fn is_past(&self, end: (f64, f64)) -> bool {
        self.time_until(end).is_some_and(|left| left.is_zero())
    }

    fn time_until(&self, (factor, seconds): (f64, f64)) -> Option<Duration> {
        let Budget::Time { limit, elapsed } = self.budget else { return None };
        let left = factor * limit.as_secs_f64() + seconds - elapsed().as_secs_f64();
        Some(Duration::try_from_secs_f64(left.max(0.0)).unwrap_or(Duration::MAX))
    }

    /// Notes a gain of the stage that began at `start`.
    pub fn gain(&self, start: Duration) -> Gain {
        let time = self.elapsed();
        Gain { runs: self.executions, time, effort: time.saturating_sub(start) }
    }

    /// How much of its patience a stage has used since its last gain, by the clock: 1 or more is all of it. `patience`
    /// is in runs of the usual speed.
    pub fn idleness(&self, last: Gain, patience: u64) -> f64 {
        if !self.is_timed() || self.executions - last.runs < FEWEST_IDLE_RUNS {
            return 0.0;
        }
        let usual = (patience as f64 / USUAL_RUNS_PER_SECOND).max(LEAST_IDLE_SECONDS);
        (self.elapsed() - last.time).as_secs_f64() / usual.max(IDLE_TIME_FACTOR * last.effort.as_secs_f64())
    }

    /// Keeps the next batch within the time of its stage. It fails once the whole search is far past its time.
    fn limit_batch(&mut self) -> Result<(), Stopped> {
        if self.is_past(SEARCH_ENDS) {
            return Err(Stopped);
        }
        let gross = |spent: f64| spent * (1.0 - NATURAL_SHARE) + self.set_aside.min(NATURAL_SHARE);
        let of_stage = |spent: f64| (self.before + gross(spent) * (1.0 - self.before), 0.0);
        let left = self.time_until(self.stage_end.map_or(SEARCH_ENDS, of_stage));
        self.executor.limit_batches(left.map(|left| left.max(Duration::from_secs_f64(SHORTEST_BATCH_SECONDS))));
        Ok(())
    }

    fn count(&mut self, runs: usize, steps_of_each: u32) {
        self.executions += runs as u64;
        self.surcharge += runs as u64 * u64::from(steps_of_each / STEPS_PER_EXECUTION);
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
        self.limit_batch()?;
        let runs = self.executor.run(programs, options)?;
        let is_timed = self.is_timed();
        for (run, observed) in runs.iter().zip(programs).filter(|(run, _)| !is_timed || run.ending != Ending::NotRun) {
            self.count(1, run.steps.min(options.steps));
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
        self.limit_batch()?;
        let mutant_runs = self.executor.try_mutants(programs, live, steps)?;
        mutant_runs.iter().for_each(|run| self.count(1 + run.infected.len(), run.steps.min(steps)));
        Ok(mutant_runs)
    }

    pub fn try_in_call(&mut self, program: &Observed, call: usize, live: &[usize]) -> Result<MutantRun, Stopped> {
        self.limit_batch()?;
        let mutant_run = self.executor.try_in_call(program, call, live, CONFIRM_STEPS)?;
        self.count(1 + mutant_run.infected.len(), mutant_run.steps.min(CONFIRM_STEPS));
        Ok(mutant_run)
    }
}
