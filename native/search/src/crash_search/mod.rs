//! Finds crashes on fair input. The search for coverage meets them; here they are shrunk, and judged for fairness.

mod callers_fault;
mod crash;
mod endless;
mod fair_use;
mod half_built;
mod machinery;
mod numbers;
mod shrinking;
mod suspects;

use std::time::Duration;

use mockless_model::{ClassName, Member, Program};
use tracing::debug;

use crate::budget::Meter;
use crate::compose::Composer;
use crate::executor::{Detail, Layout, LoaderScope, RunOptions, Stopped};
use crate::explore::{self, Explorer};
use crate::tuning::*;
use crate::{Budget, Executor, Seed, Subject, edit};
pub use crash::{Crash, CrashKind, Frame};
pub(crate) use fair_use::uses_after_close;
pub(crate) use half_built::is_half_built;
pub(crate) use suspects::Suspects;

/// Says whether the documentation of a method allows an exception of this class, or with `None` a call that never ends.
pub type Excuses<'a> = &'a dyn Fn(&Member, Option<&ClassName>) -> bool;

/// A crash that is the project's fault, with a program whose last statement shows it.
#[derive(Clone, Debug)]
pub struct FairCrash {
    pub program: Program,
    pub crash: Crash,
    pub fault: Frame,
}

/// Explores the target for crashes alone. Also returns how many programs it ran.
pub fn run(
    subject: &Subject,
    layout: &Layout,
    executor: &mut dyn Executor,
    (seed, budget): (Seed, Budget),
) -> Result<(Vec<FairCrash>, u64), Stopped> {
    let wanted = crate::asked_for(subject, layout);
    if wanted.is_clear() {
        return Ok((Vec::new(), 0));
    }
    let mut meter = Meter::new(executor, budget);
    let mut composer = Composer::new(subject, layout, seed);
    explore::disable_file_readers(&mut composer);
    explore::try_blocks(&mut composer, &mut meter, BLOCK_TRIAL_SHARE)?;
    let fields: Vec<_> = layout.methods.iter().map(|method| crate::fields_read(subject, method)).collect();
    let mut explorer = Explorer::new(&mut composer, &mut meter, &wanted, &fields);
    explorer.patience_once_covered = CRASH_PATIENCE_ONCE_COVERED;
    explorer.run(Vec::new(), CRASH_EXPLORATION_SHARE)?;
    let executions = meter.executions;
    Ok((after_search(&mut composer, meter.executor, budget), executions))
}

/// Judges the crashes that a search with this budget has met. That has a budget of its own, and costs the search no test.
pub(crate) fn after_search<'a>(
    composer: &mut Composer<'a>,
    executor: &'a mut dyn Executor,
    budget: Budget<'a>,
) -> Vec<FairCrash> {
    let (share, seconds) = CRASH_JUDGING_TIME;
    let budget = match budget {
        Budget::Executions(_) => Budget::Executions(CRASH_JUDGING_RUNS),
        Budget::Time { limit, elapsed } => {
            Budget::Time { limit: elapsed() + limit.mul_f64(share) + Duration::from_secs_f64(seconds), elapsed }
        }
    };
    let programs = std::mem::take(&mut composer.crash_suspects).into_programs();
    let mut judge = Judge { composer, meter: &mut Meter::new(executor, budget), found: Vec::new() };
    for program in programs {
        // An executor that has stopped keeps its reason, and what was found until then still stands.
        if judge.meter.gross() > 1.0 || judge.found.len() == MOST_CRASHES_PER_CLASS || judge.try_out(&program).is_err()
        {
            break;
        }
    }
    judge.found
}

struct Judge<'a, 'b> {
    composer: &'b mut Composer<'a>,
    meter: &'b mut Meter<'a>,
    found: Vec<FairCrash>,
}

impl Judge<'_, '_> {
    /// Adds the program's crash to `found`, if it is fair and at a new place.
    fn try_out(&mut self, program: &Program) -> Result<(), Stopped> {
        let Some(crash) = self.observe(program)?.filter(|crash| self.new_fault(crash).is_some()) else { return Ok(()) };
        let program = if crash.kind == CrashKind::EndlessLoop {
            let Some(endless) = self.endless(program)? else { return Ok(()) };
            // Shrinking allows few steps, so it may arrive at a program that is only long.
            let shrunk = self.shrink(&endless, &crash)?;
            if shrunk == endless { endless } else { self.endless(&shrunk)?.unwrap_or(endless) }
        } else {
            self.shrink(program, &crash)?
        };
        let Some(crash) = self.observe_in(&program, LoaderScope::Confirm)? else { return Ok(()) };
        let Some(fault) = self.new_fault(&crash) else { return Ok(()) };
        let excuse = self.callers_fault(&program, &crash)?;
        debug!(?fault, kind = ?crash.kind, excuse, program = edit::brief(&program), "judged a crash");
        if excuse.is_none() {
            self.found.push(FairCrash { program, crash, fault });
        }
        Ok(())
    }

    fn new_fault(&self, crash: &Crash) -> Option<Frame> {
        let fault = crash.fault(self.composer.catalog.index)?;
        self.found.iter().all(|known| known.fault != *fault).then(|| fault.clone())
    }

    fn observe(&mut self, program: &Program) -> Result<Option<Crash>, Stopped> {
        self.observe_in(program, LoaderScope::Search)
    }

    /// The crash of the program's last statement in full, if it has one.
    fn observe_in(&mut self, program: &Program, scope: LoaderScope) -> Result<Option<Crash>, Stopped> {
        let options = RunOptions { scope, detail: Detail::Crash, steps: MANY_STEPS };
        let run = self.meter.run_one(program.clone().into(), options)?;
        Ok(run.crash.filter(|_| run.at + 1 == program.len()).map(|crash| *crash))
    }
}
