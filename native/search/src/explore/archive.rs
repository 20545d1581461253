//! Keeps the best program so far for each goal of the search. A goal is a coverage probe to hit or a branch to take.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use mockless_model::Program;

use super::locate::Located;
use crate::executor::{Comparison, Ending, Layout, Run};
use crate::tuning::*;

pub(crate) struct KeptProgram {
    pub program: Program,
    /// The program's size, with extras if it throws, is slow or is unreal.
    pub size: u32,
    /// The size plus a part for the strangeness, which ranks the programs for a probe.
    burden: u32,
    /// Roughly how many microseconds a run of the program takes.
    pub cost: f32,
    pub steps: u32,
    /// Whether the program can become a test: it returns, or throws an exception that the target means to throw.
    pub is_usable: bool,
    pub picks: Cell<u32>,
    pub comparisons: OnceCell<Vec<Comparison>>,
}

impl KeptProgram {
    /// A program that is kept outside the archive, only to be changed.
    pub fn parent(program: &Program, size: u32, run: &Run, cost: f32) -> KeptProgram {
        let (program, picks, comparisons) = (program.clone(), Cell::new(0), OnceCell::new());
        KeptProgram { program, size, burden: size, cost, steps: run.steps, is_usable: false, picks, comparisons }
    }

    /// Ranks programs for one goal; the lowest wins. Until the goal is reached, the winner is changed and rerun many
    /// times, so its running time counts too. After that it is a future test, and only its size counts.
    pub fn penalty(&self, is_reached: bool) -> u32 {
        self.size + if is_reached { 0 } else { (self.cost / PARENT_COST_PER_SIZE) as u32 }
    }
}

#[derive(Clone, Default)]
pub(crate) struct GoalState {
    pub best: Option<Rc<KeptProgram>>,
    /// For a probe, the shortest usable program that reads neither the clock nor chance. It is used if `best` is flaky.
    pub steady: Option<Rc<KeptProgram>>,
    /// For a branch, the latest programs that came as near as `best` and did something new. They are kept because
    /// `best` is the shortest, and often has no input left to change.
    pub ties: Vec<Rc<KeptProgram>>,
    /// The running time spent on this goal, less a part for each gain. Goals with little effort are chosen first.
    pub effort: f32,
    /// The next entry of `Damage::listed` to try on the program's input file. It restarts when a program comes nearer.
    pub next_damage: usize,
    /// The edits still to try near the bytes of an input file that this branch was found to depend on.
    pub located: Option<Located>,
    /// How many programs took this branch, ran out of steps, and were run again with more.
    pub second_runs: u8,
    /// How often `Explorer::children_for_flag` has worked on this branch.
    pub visits: u32,
}

pub(crate) struct Archive {
    /// For each probe, the shortest and most natural usable program that hits it, or else any that does.
    pub probes: Vec<GoalState>,
    pub covered: FixedBitSet,
    /// For each branch, the program that came nearest to taking it.
    pub branches: Vec<GoalState>,
    pub distances: Vec<f32>,
    /// The programs that did something new. The search draws from them when it aims at no single goal.
    pub corpus: Vec<Rc<KeptProgram>>,
    /// The branches to which a program has come nearer since `Executor::set_threshold` was last called for them.
    pub nearer: Vec<usize>,
}

impl Archive {
    pub fn new(layout: &Layout) -> Self {
        Archive {
            probes: vec![GoalState::default(); layout.probes.len()],
            covered: FixedBitSet::with_capacity(layout.probes.len()),
            branches: vec![GoalState::default(); layout.branches.len()],
            distances: vec![f32::INFINITY; layout.branches.len()],
            corpus: Vec::new(),
            nearer: Vec::new(),
        }
    }

    /// Keeps the program for each goal at which it is the best. With `drift` it may replace one that is just as near,
    /// which gets the search off a plateau. Returns the program if it did something that no earlier one did.
    pub fn offer(
        &mut self,
        program: Program,
        run: &Run,
        (is_usable, unreality): (bool, u32),
        cost: f32,
        drift: bool,
        strangeness: impl FnOnce(&Program) -> u32,
    ) -> Option<Rc<KeptProgram>> {
        let throws = run.ending != Ending::Returned;
        let extra_size = if throws { THROWING_EXTRA_SIZE } else { 0 };
        let size = crate::edit::size(&program)
            + extra_size
            + SIZE_OF_UNREALITY * unreality
            + (cost / TEST_COST_PER_SIZE) as u32;
        // Judge the values only of a program that could win with the best of values, since most cannot.
        let could_win = |probe: usize| {
            let goal = &self.probes[probe];
            let steady = if run.reads_clock_or_chance { &goal.best } else { &goal.steady };
            steady.as_ref().is_none_or(|rival| !rival.is_usable || size < rival.burden)
        };
        let is_judged = is_usable && run.probes.ones().any(could_win);
        let burden = size + if is_judged { SIZE_PER_FLAW * strangeness(&program) } else { 0 };
        let entry = Rc::new(KeptProgram {
            program,
            size,
            burden,
            cost,
            steps: run.steps,
            is_usable,
            picks: Cell::new(0),
            comparisons: OnceCell::new(),
        });
        let mut is_novel = false;
        for probe in run.probes.ones() {
            let goal = &mut self.probes[probe];
            let (first, shorter) = goal.best.as_ref().map_or((true, true), |best| {
                (is_usable && !best.is_usable, is_usable == best.is_usable && burden < best.burden)
            });
            if first || shorter {
                goal.best = Some(entry.clone());
            }
            if is_usable
                && !run.reads_clock_or_chance
                && goal.steady.as_ref().is_none_or(|steady| burden < steady.burden)
            {
                goal.steady = Some(entry.clone());
            }
            is_novel |= first;
        }
        if is_usable {
            self.covered.union_with(&run.probes);
        }
        for &(branch, distance) in &run.distances {
            let distance = if is_usable || distance > 0.0 { distance } else { UNUSABLE_DISTANCE };
            let goal = &mut self.branches[branch];
            if distance < self.distances[branch] {
                // A small gain lowers the effort only a little, or a creeping distance would hold the search for ever.
                let is_much_nearer = distance < self.distances[branch] * MUCH_NEARER;
                goal.effort *= if is_much_nearer { EFFORT_KEPT_IF_MUCH_NEARER } else { EFFORT_KEPT_IF_NEARER };
                is_novel |= distance == 0.0 || self.distances[branch].is_infinite();
                self.distances[branch] = distance;
                self.nearer.push(branch);
                goal.next_damage = 0;
                goal.ties.clear();
                goal.best = Some(entry.clone());
            } else if distance == self.distances[branch]
                && goal.best.as_ref().is_none_or(|best| {
                    let (own, other) = (entry.penalty(distance == 0.0), best.penalty(distance == 0.0));
                    (is_usable || !best.is_usable)
                        && (own < other
                            || (drift && own < other + DRIFT_EXTRA_SIZE && cost < DRIFT_COST_FACTOR * best.cost))
                })
            {
                goal.best = Some(entry.clone());
            }
        }
        if !is_novel && run.novelty == 0 {
            return None;
        }
        for &(branch, distance) in &run.distances {
            if distance > 0.0 && distance == self.distances[branch] {
                let ties = &mut self.branches[branch].ties;
                ties.drain(..(ties.len() + 1).saturating_sub(MOST_TIES));
                ties.push(entry.clone());
            }
        }
        if self.corpus.len() >= MOST_IN_CORPUS {
            self.corpus.sort_by_key(|entry| entry.size * (1 + entry.picks.get()));
            self.corpus.truncate(MOST_IN_CORPUS * 3 / 4);
        }
        self.corpus.push(entry.clone());
        Some(entry)
    }

    /// Whether to repeat a run that used up its steps: it took a new branch, for which few runs have been repeated.
    pub fn earns_second_run(&mut self, run: &Run) -> bool {
        let is_earned = |&&(branch, distance): &&(usize, f32)| {
            distance == 0.0 && self.distances[branch] > 0.0 && self.branches[branch].second_runs < MOST_SECOND_RUNS
        };
        let earned: Vec<usize> = run.distances.iter().filter(is_earned).map(|&(branch, _)| branch).collect();
        earned.iter().for_each(|&branch| self.branches[branch].second_runs += 1);
        !earned.is_empty()
    }

    /// The programs to store for the next run: the best for each probe and branch, without repeats.
    pub fn worth_keeping(&self) -> Vec<Program> {
        let mut seen = rustc_hash::FxHashSet::default();
        let best = self.probes.iter().chain(&self.branches).filter_map(|goal| goal.best.as_ref());
        best.filter(|entry| seen.insert(Rc::as_ptr(entry))).take(MOST_STORED).map(|it| it.program.clone()).collect()
    }

    /// The usable programs that are the best for some goal, without repeats.
    pub fn best_programs(&self, wanted: &FixedBitSet, with_branches: bool) -> Vec<Rc<KeptProgram>> {
        let reached =
            self.branches.iter().zip(&self.distances).filter(|(_, distance)| with_branches && **distance == 0.0);
        let goals = wanted.ones().map(|probe| &self.probes[probe]).chain(reached.map(|(goal, _)| goal));
        let mut seen = rustc_hash::FxHashSet::default();
        goals
            .filter_map(|goal| goal.best.clone())
            .filter(|entry| entry.is_usable && seen.insert(Rc::as_ptr(entry)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::executor::{BranchOutcome, Place};

    fn archive() -> Archive {
        let branch = BranchOutcome { place: Place { method: 0, line: 1 }, decision: 0, is_boundary: false };
        Archive::new(&Layout { branches: vec![branch], ..Layout::default() })
    }

    /// The program is known by its steps. One that throws counts as longer.
    fn offer(archive: &mut Archive, steps: u32, distance: f32, is_long: bool, cost: f32) {
        let ending = if is_long { Ending::Invalid } else { Ending::Returned };
        let run = Run { steps, ending, distances: vec![(0, distance)], novelty: 1, ..Run::default() };
        archive.offer(Program::default(), &run, (true, 0), cost, false, |_| 0);
    }

    #[test]
    fn the_quicker_program_leads_to_an_open_goal_and_the_shorter_stands_for_a_reached_one() {
        let best_at = |distance| {
            let mut archive = archive();
            offer(&mut archive, 1, distance, false, 600.0);
            offer(&mut archive, 2, distance, true, 30.0);
            archive.branches[0].best.as_ref().unwrap().steps
        };
        assert_eq!((best_at(1.0), best_at(0.0)), (2, 1));
    }

    #[test]
    fn a_goal_keeps_the_latest_equally_near_programs_and_its_next_damage_until_one_comes_nearer() {
        let mut archive = archive();
        let state = |archive: &Archive| {
            (archive.branches[0].ties.iter().map(|it| it.steps).collect::<Vec<_>>(), archive.branches[0].next_damage)
        };
        offer(&mut archive, 0, 5.0, true, 10.0);
        archive.branches[0].next_damage = 40;
        (1..=10).for_each(|steps| offer(&mut archive, steps, 5.0, false, 10.0));
        offer(&mut archive, 11, 6.0, false, 10.0);
        assert_eq!(state(&archive), ((3..=10).collect(), 40));

        offer(&mut archive, 12, 4.0, false, 10.0);
        assert_eq!(state(&archive), (vec![12], 0));
    }
}
