//! The best program so far for each goal.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use mockless_model::Program;

use crate::executor::{Comparison, Ending, Layout, Run};

const MOST_IN_CORPUS: usize = 4000;

const MOST_STORED: usize = 600;

/// A program that cannot stand in a test has not reached a slot, but it is very near.
const STUMBLED: f32 = 0.5;

pub(crate) struct Entry {
    pub program: Program,
    pub size: u32,
    /// In about microseconds.
    pub cost: f32,
    pub steps: u32,
    pub is_sound: bool,
    pub picks: Cell<u32>,
    /// How many bits of its sample file have been flipped.
    pub flips: Cell<usize>,
    pub comparisons: OnceCell<Vec<Comparison>>,
}

#[derive(Clone, Default)]
pub(crate) struct Goal {
    pub best: Option<Rc<Entry>>,
    /// What has been spent on it since it last came nearer.
    pub effort: f32,
}

pub(crate) struct Archive {
    /// By probe: the shortest sound program that hits it, or else any that does.
    pub probes: Vec<Goal>,
    pub covered: FixedBitSet,
    /// By slot: the nearest program.
    pub slots: Vec<Goal>,
    pub distances: Vec<f32>,
    /// Every program that did something new.
    pub corpus: Vec<Rc<Entry>>,
    /// The slots whose distances have fallen since the executor was last told.
    pub fallen: Vec<usize>,
}

impl Archive {
    pub fn new(layout: &Layout) -> Self {
        Archive {
            probes: vec![Goal::default(); layout.probes.len()],
            covered: FixedBitSet::with_capacity(layout.probes.len()),
            slots: vec![Goal::default(); layout.slots.len()],
            distances: vec![f32::INFINITY; layout.slots.len()],
            corpus: Vec::new(),
            fallen: Vec::new(),
        }
    }

    /// Keeps the program wherever it is the best. `drift` lets it replace an equal, to get off a plateau.
    /// Returns it if it reached or came nearer to anything.
    pub fn offer(&mut self, program: Program, run: &Run, is_sound: bool, cost: f32, drift: bool) -> Option<Rc<Entry>> {
        let throws = run.ending != Ending::Returned;
        let size = crate::edit::size(&program) + if throws { 60 } else { 0 } + (cost / 30.0) as u32;
        let entry = Rc::new(Entry {
            program,
            size,
            cost,
            steps: run.steps,
            is_sound,
            picks: Cell::new(0),
            flips: Cell::new(0),
            comparisons: OnceCell::new(),
        });
        let mut is_news = false;
        for probe in run.probes.ones() {
            let goal = &mut self.probes[probe];
            let (first, shorter) = goal.best.as_ref().map_or((true, true), |best| {
                (is_sound && !best.is_sound, is_sound == best.is_sound && size < best.size)
            });
            if first || shorter {
                goal.best = Some(entry.clone());
            }
            is_news |= first;
        }
        if is_sound {
            self.covered.union_with(&run.probes);
        }
        for &(slot, distance) in &run.distances {
            let distance = if is_sound || distance > 0.0 { distance } else { STUMBLED };
            let goal = &mut self.slots[slot];
            if distance < self.distances[slot] {
                // A distance that creeps down for ever must not hold the search's attention for ever.
                goal.effort *= if distance < self.distances[slot] * 0.9 { 0.3 } else { 0.9 };
                is_news |= distance == 0.0 || self.distances[slot].is_infinite();
                self.distances[slot] = distance;
                self.fallen.push(slot);
                goal.best = Some(entry.clone());
            } else if distance == self.distances[slot]
                && goal.best.as_ref().is_none_or(|best| {
                    (is_sound || !best.is_sound)
                        && (size < best.size || (drift && size < best.size + 50 && cost < 3.0 * best.cost))
                })
            {
                goal.best = Some(entry.clone());
            }
        }
        if !is_news && run.novelty == 0 {
            return None;
        }
        if self.corpus.len() >= MOST_IN_CORPUS {
            self.corpus.sort_by_key(|entry| entry.size * (1 + entry.picks.get()));
            self.corpus.truncate(MOST_IN_CORPUS * 3 / 4);
        }
        self.corpus.push(entry.clone());
        Some(entry)
    }

    /// The best for each probe, then the nearest to each slot, each once.
    pub fn worth_keeping(&self) -> Vec<Program> {
        let mut seen = rustc_hash::FxHashSet::default();
        let best = self.probes.iter().chain(&self.slots).filter_map(|goal| goal.best.as_ref());
        best.filter(|entry| seen.insert(Rc::as_ptr(entry))).take(MOST_STORED).map(|it| it.program.clone()).collect()
    }

    /// The sound programs that are the best for some goal, each once.
    pub fn champions(&self, wanted: &FixedBitSet, with_slots: bool) -> Vec<Rc<Entry>> {
        let reached = self.slots.iter().zip(&self.distances).filter(|(_, distance)| with_slots && **distance == 0.0);
        let goals = wanted.ones().map(|probe| &self.probes[probe]).chain(reached.map(|(goal, _)| goal));
        let mut seen = rustc_hash::FxHashSet::default();
        goals
            .filter_map(|goal| goal.best.clone())
            .filter(|entry| entry.is_sound && seen.insert(Rc::as_ptr(entry)))
            .collect()
    }
}
