//! The search for coverage. It picks a probe or branch, changes the program nearest to it, and keeps what gets nearer.

mod archive;
mod blocks;
mod changes;
mod children;
mod culprits;
mod feedback;
mod files;
mod locate;
mod routes;
mod states;
mod turns;

use std::rc::Rc;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use mockless_model::{OpKind, Program};
use rustc_hash::FxHashSet;
use tracing::{debug, trace};

use crate::budget::Meter;
use crate::catalog::OpId;
use crate::compose::Composer;
use crate::edit;
use crate::executor::{Ending, Layout, LoaderScope, Run, Stopped};
use crate::mutate::Aim;
use crate::tuning::*;
pub(crate) use archive::{Archive, KeptProgram};
pub(crate) use blocks::try_blocks;
pub use feedback::Obstacles;
pub(crate) use files::disable_file_readers;

pub(crate) struct Explorer<'a, 'b> {
    composer: &'b mut Composer<'a>,
    meter: &'b mut Meter<'a>,
    layout: &'a Layout,
    wanted: &'b FixedBitSet,
    /// For each of [`Layout::methods`], the names of the fields that it and its direct callees read.
    fields: &'b [Vec<Arc<str>>],
    archive: Archive,
    obstacles: Obstacles,
    /// The calls that are known to be blocked by the guard or to change static state.
    culprits: FxHashSet<OpId>,
    /// How many programs have been bisected to find one of `culprits`.
    bisections: usize,
    open: Vec<OpenGoal>,
    /// Programs that go into the next batch unchanged.
    waiting: Vec<Program>,
    /// Programs that need more steps than a batch allows, each with the steps taken by the one that it was copied from.
    slow_programs: Vec<(Program, u32)>,
    /// Programs that have just covered something, latest last. Their objects' state may serve other methods too.
    promising: Vec<Rc<KeptProgram>>,
    sweeps: files::Sweeps,
    changes: changes::Changes,
    forks: states::Forks<'a>,
    gains: routes::Gains,
    /// The count of runs when a program last did something new.
    last_novelty: u64,
    /// The runs of changed lines, which only `diff` has marked.
    traced: Vec<(Program, Run)>,
    /// How many programs still run once all is covered.
    pub patience_once_covered: u64,
}

#[derive(Clone, Copy)]
enum OpenGoal {
    Branch(usize),
    Probe(usize),
}

impl<'a, 'b> Explorer<'a, 'b> {
    pub fn new(
        composer: &'b mut Composer<'a>,
        meter: &'b mut Meter<'a>,
        wanted: &'b FixedBitSet,
        fields: &'b [Vec<Arc<str>>],
    ) -> Self {
        let layout = composer.catalog.layout;
        let archive = Archive::new(layout);
        Explorer {
            changes: changes::Changes::new(composer.catalog.subject, layout, wanted),
            forks: states::Forks::new(&composer.catalog.subject.forks, layout),
            composer,
            meter,
            layout,
            wanted,
            fields,
            archive,
            obstacles: Obstacles::default(),
            culprits: FxHashSet::default(),
            bisections: 0,
            open: Vec::new(),
            waiting: Vec::new(),
            slow_programs: Vec::new(),
            promising: Vec::new(),
            sweeps: files::Sweeps::default(),
            gains: routes::Gains::default(),
            last_novelty: 0,
            traced: Vec::new(),
            patience_once_covered: PATIENCE_ONCE_COVERED,
        }
    }

    /// Runs the `stored` programs, and searches on until `share` of the budget is spent or nothing is left to find.
    /// Also returns whether more time would probably cover more.
    pub fn run(mut self, mut stored: Vec<Program>, share: f64) -> Result<(Archive, Obstacles, bool), Stopped> {
        self.composer.catalog.tolerance = PLAIN_USE;
        self.meter.stage_end = Some(share + OVERTIME_SHARE);
        let start = self.meter.elapsed();
        self.list_open_goals(false);
        stored.extend(blocks::seed_programs(self.composer));
        for programs in stored.chunks(BATCH) {
            if !self.meter.is_late(share) {
                self.try_out(programs.to_vec(), MOST_STEPS)?;
            }
        }
        let wanted = self.wanted.count_ones(..);
        let (mut covered, mut last_gain, mut gained_at, mut empty_rounds) = (0, 0, 0.0, 0);
        let mut has_files = false;
        // `fresh_start` is the later of the last gain and the last time that more kinds of use were allowed.
        let (mut gain, mut fresh_start) = (self.meter.gain(start), self.meter.gain(start));
        let mut has_more = false;
        for round in 0u64.. {
            let now_covered = self.archive.covered.intersection_count(self.wanted);
            if now_covered > covered {
                (covered, last_gain, gained_at) = (now_covered, self.meter.executions, self.meter.spent());
                (gain, fresh_start) = (self.meter.gain(start), self.meter.gain(start));
            }
            let idle = self.meter.executions - last_gain;
            let (by_size, patience) = if covered == wanted {
                (self.patience_once_covered, self.patience_once_covered)
            } else {
                let by_size = PATIENCE.min(PATIENCE_PER_PROBE * wanted as u64);
                (by_size, by_size.max(PATIENCE_PER_RUN_SO_FAR * last_gain))
            };
            let patience =
                patience / if self.composer.catalog.database().is_some() { RUNS_PER_DATABASE_RUN } else { 1 };
            let spent = self.meter.spent();
            let is_gaining = spent - gained_at < RECENT_GAIN_SHARE && spent < share + OVERTIME_SHARE;
            // Always run a few rounds. On a slow machine, loading classes alone can use up a short budget.
            let has_begun = round >= FEWEST_ROUNDS
                || !self.meter.is_timed()
                || self.meter.is_past((share, SECONDS_FOR_FEWEST_ROUNDS));
            let is_out_of_budget = spent >= share && !is_gaining && has_begun;
            let is_on_its_way = self.is_approaching() && self.meter.executions - self.last_novelty < patience;
            let is_tired = idle > patience || self.meter.idleness(fresh_start, by_size) >= 1.0;
            let is_stuck = (is_tired && !is_on_its_way) || empty_rounds > MOST_EMPTY_ROUNDS;
            let is_idle = is_stuck || empty_rounds > 1 || (covered > 0 && idle > REAL_USE_PATIENCE.max(last_gain));
            if covered < wanted && self.tolerate_more(spent / share, is_idle, is_gaining) {
                (last_gain, gained_at, empty_rounds) = (self.meter.executions, spent, 0);
                fresh_start = self.meter.gain(self.meter.elapsed());
                self.list_open_goals(false);
                continue;
            }
            if (is_stuck || spent >= share * BEFORE_TEST_FILES_PART) && !has_files && covered < wanted {
                has_files = true;
                if self.sweeps.enable_file_readers(self.composer) {
                    (last_gain, gained_at, empty_rounds) = (self.meter.executions, spent, 0);
                    fresh_start = self.meter.gain(self.meter.elapsed());
                    continue;
                }
            }
            if is_out_of_budget || is_stuck {
                debug!(round, covered, wanted, is_out_of_budget, runs_without_gain = idle, "stopped exploring");
                has_more = !is_stuck && covered < wanted && (is_on_its_way || self.meter.idleness(gain, by_size) < 1.0);
                break;
            }
            if round < GOAL_LISTING_PERIOD || round % GOAL_LISTING_PERIOD == 0 || !self.promising.is_empty() {
                self.list_open_goals(spent < share * CHANGED_LINES_PART);
            }
            let had_programs = self.run_round(round)?;
            empty_rounds = if had_programs { 0 } else { empty_rounds + 1 };
        }
        self.meter.stage_end = None;
        Ok((self.archive, self.obstacles, has_more))
    }

    /// Runs one batch, and then the slow programs that need more steps. Returns whether there was anything to run.
    fn run_round(&mut self, round: u64) -> Result<bool, Stopped> {
        let sweep = &mut self.sweeps.waiting;
        let is_sweep = round % 2 == 1 && !sweep.is_empty();
        let batch = if is_sweep { sweep.split_off(sweep.len().saturating_sub(BATCH)) } else { self.breed(round)? };
        let (slow_programs, parent_steps): (Vec<Program>, Vec<u32>) = self.slow_programs.drain(..).unzip();
        let has_programs = !batch.is_empty() || !slow_programs.is_empty();
        self.try_out(batch, if round % MANY_STEPS_PERIOD == 1 || is_sweep { MANY_STEPS } else { FEW_STEPS })?;
        if let Some(steps) = parent_steps.into_iter().max() {
            self.try_out(slow_programs, steps.saturating_mul(CHILD_STEPS_FACTOR).min(MOST_STEPS))?;
        }
        Ok(has_programs)
    }

    fn try_out(&mut self, batch: Vec<Program>, steps: u32) -> Result<(), Stopped> {
        let runs = self.meter.coverage(&batch, LoaderScope::Search, steps)?;
        for (program, run) in batch.into_iter().zip(&runs) {
            if run.ending == Ending::OverBudget && steps < MOST_STEPS && self.archive.earns_second_run(run) {
                self.slow_programs.push((program.clone(), MANY_STEPS));
            }
            if run.trace.is_some() {
                self.traced.push((program.clone(), run.clone()));
            }
            self.composer.crash_suspects.offer(&self.composer.catalog, &program, run);
            self.name_culprit(&program, run)?;
            self.confirm_callers(&program, run)?;
            self.learn_from(program, run);
        }
        for branch in self.archive.nearer.drain(..) {
            let distance = self.archive.distances[branch];
            self.meter.executor.set_threshold(branch, if distance == 0.0 { -1.0 } else { distance });
        }
        Ok(())
    }

    /// Lists the goals to work on next: those that are not reached, but next to code that some program has run.
    fn list_open_goals(&mut self, changes_first: bool) {
        let mut left = vec![0.0; self.layout.methods.len()];
        let mut selected = vec![false; self.layout.methods.len()];
        self.open.clear();
        let urgent = if changes_first { self.changes.open_probes(&self.archive.covered) } else { None };
        for probe in urgent.as_ref().unwrap_or(self.wanted).ones() {
            let method = self.layout.probes[probe].method;
            selected[method] = true;
            if !self.archive.covered.contains(probe) {
                let first_gap = probe == 0
                    || self.layout.probes[probe - 1].method != method
                    || self.archive.covered.contains(probe - 1);
                left[method] += 1.0 / (1.0 + self.archive.probes[probe].effort / EFFORT_THAT_HALVES_INTEREST);
                if first_gap || self.archive.probes[probe].best.is_some() {
                    self.open.push(OpenGoal::Probe(probe));
                }
            }
        }
        for (branch, &distance) in self.archive.distances.iter().enumerate() {
            let method = self.layout.branches[branch].place.method;
            if distance > 0.0 && distance.is_finite() && (selected[method] || left.iter().all(|left| *left == 0.0)) {
                self.open.push(OpenGoal::Branch(branch));
            }
        }
        self.weigh_routes(&left);
        self.composer.catalog.set_open(left);
    }

    fn breed(&mut self, round: u64) -> Result<Vec<Program>, Stopped> {
        let mut batch: Vec<Program> = std::mem::take(&mut self.waiting);
        let size = if round < SMALL_BATCH_ROUNDS { BATCH / 4 } else { BATCH };
        let is_early = self.archive.covered.is_clear() || round < EARLY_ROUNDS;
        let fresh = if is_early { EARLY_NEW_PROGRAM_ODDS } else { NEW_PROGRAM_ODDS };
        for group in 0..size / CHILDREN {
            if let Some(model) = self.promising.pop_if(|_| group % 2 == 1) {
                batch.extend(self.composer.with_other_last_calls(&model.program, CHILDREN));
            } else if self.composer.chance.odds(fresh) || self.archive.corpus.is_empty() {
                let indirectly = round > ROUNDS_BEFORE_INDIRECT && self.composer.chance.odds(INDIRECT_ODDS);
                batch.extend((0..CHILDREN).filter_map(|_| self.composer.fresh(Aim::default(), indirectly)));
            } else if !self.open.is_empty() && self.composer.chance.odds(AIM_AT_GOAL_ODDS) {
                self.breed_for_goal(round, &mut batch)?;
            } else {
                let cost = |entry: &Rc<KeptProgram>| {
                    let penalty = if entry.is_usable { 1.0 } else { UNUSABLE_PARENT_PENALTY };
                    (1 + entry.picks.get()) as f32 * (entry.size as f32 + entry.cost) * penalty
                };
                if let Some(parent) =
                    self.composer.chance.cheapest(&self.archive.corpus, TOURNAMENT_SIZE, cost).cloned()
                {
                    self.children(&parent, None, Aim::default(), &mut batch)?;
                }
            }
        }
        Ok(batch)
    }

    /// Picks an unreached probe or branch that has had little time, and adds programs aimed at it to the batch.
    fn breed_for_goal(&mut self, round: u64, batch: &mut Vec<Program>) -> Result<(), Stopped> {
        let (archive, layout) = (&mut self.archive, self.layout);
        let effort = |open: &OpenGoal| match *open {
            OpenGoal::Branch(branch) if archive.distances[branch] == 0.0 => f32::INFINITY,
            OpenGoal::Branch(branch) => {
                let penalty = if layout.branches[branch].is_boundary { BOUNDARY_GOAL_PENALTY } else { 1.0 };
                (archive.branches[branch].effort + BASE_EFFORT) * penalty
            }
            OpenGoal::Probe(probe) if archive.covered.contains(probe) => f32::INFINITY,
            OpenGoal::Probe(probe) => (archive.probes[probe].effort + BASE_EFFORT) * PROBE_GOAL_PENALTY,
        };
        let Some(&open) = self.composer.chance.cheapest(&self.open, TOURNAMENT_SIZE, effort) else { return Ok(()) };
        let (method, decision, parent) = match open {
            OpenGoal::Branch(branch) => {
                let (goal, chance) = (&archive.branches[branch], &mut self.composer.chance);
                let parent = match chance.cheapest(&goal.ties, 2, |it| it.penalty(false) as f32) {
                    Some(tie) if chance.odds(TIED_PARENT_ODDS) => Some(tie),
                    _ => goal.best.as_ref(),
                };
                (layout.branches[branch].place.method, Some(layout.branches[branch].decision), parent.cloned())
            }
            OpenGoal::Probe(probe) => {
                let method = layout.probes[probe].method;
                let mut earlier = (0..=probe).rev().take_while(|&other| layout.probes[other].method == method);
                (method, None, earlier.find_map(|other| archive.probes[other].best.clone()))
            }
        };
        let goal = match open {
            OpenGoal::Branch(branch) => &mut archive.branches[branch],
            OpenGoal::Probe(probe) => &mut archive.probes[probe],
        };
        goal.effort +=
            CHILDREN as f32 * parent.as_ref().map_or(NEW_PROGRAM_COST, |parent| parent.cost.max(LEAST_CHILD_COST));
        let aim = Aim { method: Some(method), fields: &self.fields[method] };
        let steps = parent.as_ref().map_or(0, |parent| parent.steps);
        if let Some(parent) = parent
            && self.composer.chance.odds(NEAREST_PARENT_ODDS)
        {
            if let OpenGoal::Branch(branch) = open {
                self.children_for_flag(branch, batch)?;
                self.children_by_state(branch, batch);
            }
            return self.children(&parent, decision, aim, batch);
        }
        // Call the goal's method in new programs, and at the end of programs that were kept for other goals.
        let indirectly = round > ROUNDS_BEFORE_INDIRECT && self.composer.chance.odds(AIMED_INDIRECT_ODDS);
        for _ in 0..CHILDREN / 2 {
            let fresh = self.composer.fresh(aim, indirectly);
            let donor = self.composer.chance.pick(&self.archive.corpus).filter(|donor| donor.is_usable);
            let extended = donor.and_then(|donor| self.composer.extend(&donor.program, aim));
            fresh.into_iter().chain(extended).for_each(|program| self.enqueue(program, steps, batch));
        }
        Ok(())
    }

    /// Updates the statistics of the program's operations, and keeps the program if it is the best for some goal.
    fn learn_from(&mut self, mut program: Program, run: &Run) {
        if run.ending == Ending::NotRun {
            return;
        }
        self.composer.learn(&program, run, &mut self.obstacles);
        let mut slow = None;
        if let Some(slowest) = program.statements.get(run.slowest.0)
            && self.meter.is_timed()
            // Every call that reaches the database is slow.
            && self.composer.catalog.database().is_none()
        {
            let stats = self.composer.catalog.stats(OpId::of(&slowest.op));
            stats.took(run.slowest.1);
            slow = stats.is_needlessly_slow(run.slowest.1).then_some(run.slowest.0);
            // If this call is usually quick, blame the helper methods too, since their objects may have slowed it.
            let is_mostly_quick = stats.efficiency() > QUICK_CALL_EFFICIENCY;
            let blocks = program.statements.iter().filter(|it| matches!(it.op.kind, OpKind::Block(_)));
            let blocks = blocks.filter(|it| is_mostly_quick && it.op != slowest.op);
            blocks.for_each(|block| self.composer.catalog.stats(OpId::of(&block.op)).took(run.slowest.1));
        }
        if !matches!(run.ending, Ending::Returned | Ending::Threw { .. } | Ending::Invalid) {
            trace!(ending = ?run.ending, program = edit::brief(&program), "refused a program");
            return;
        }
        // A statement on which the test itself fails is dropped, and what comes before it can still be a test.
        let is_invalid = run.ending == Ending::Invalid;
        let is_usable = is_invalid || self.composer.catalog.is_expectable(&program, &run.ending, run.at);
        if !is_usable {
            self.composer.note_crash(&program, run, &mut self.obstacles);
        }
        program.statements.truncate(if is_invalid { run.at } else { run.at + 1 });
        let gains = !run.probes.is_subset(&self.archive.covered);
        if run.ending != Ending::Returned && !is_usable && gains && run.at > 0 && self.waiting.len() < BATCH / 4 {
            self.waiting.push(edit::prefix(&program, run.at));
        }
        self.composer.remember_recipes(&program, run, run.novelty > 0, slow);
        let catalog = &self.composer.catalog;
        let is_on_the_way = || {
            let leads_there =
                (0..program.len()).any(|position| catalog.entry_at(&program, position).may_reach_target());
            run.novelty > 0 && leads_there && self.is_approaching()
        };
        if program.is_empty() || (run.probes.is_clear() && !is_on_the_way()) || catalog.is_absurd(&program) {
            return;
        }
        if catalog.passes_hidden_null(&program, run) {
            return;
        }
        let worth = (is_usable, catalog.unreality(&program));
        let drift = self.composer.chance.odds(DRIFT_ODDS);
        let strangeness = |program: &Program| self.composer.flaws(program).total;
        if let Some(entry) = self.archive.offer(program, run, worth, self.meter.cost(run), drift, strangeness) {
            self.last_novelty = self.meter.executions;
            let catalog = &self.composer.catalog;
            self.composer.dictionary.learn(&entry.program, &catalog.subject.file_names, &mut self.composer.chance);
            trace!(is_usable, novelty = run.novelty, program = edit::brief(&entry.program), "kept a program");
            if gains {
                debug!(is_usable, program = edit::brief(&entry.program), "hit a new probe");
                self.sweeps.offer(catalog, &entry.program);
            }
            if gains {
                let plainer = self.composer.reentered(&entry.program);
                self.waiting.extend(plainer);
            }
            if gains && is_usable && entry.program.len() > 2 {
                self.promising.push(entry);
            }
        }
    }
}
