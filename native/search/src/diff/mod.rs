//! Searches for programs on which two versions of the code differ. Each version runs in a JVM of its own.
//!
//! The search for coverage gets to the changed lines. A program that runs one is repeated on the old version, and the
//! two runs' hashes are compared. Where only hidden state differs, the program is changed and lengthened until a read
//! shows it.

mod causes;
mod example;
mod outcome;
mod parents;
mod suspects;
mod versions;

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use mockless_model::{Member, Program, TestCase};

use crate::budget::Meter;
use crate::catalog::OpId;
use crate::compose::Composer;
use crate::executor::{Ending, Executor, Layout, LoaderScope, Run, Stopped};
use crate::explore::{self, Explorer};
use crate::tuning::*;
use crate::{Budget, Seed, Subject, ambient};
pub use outcome::{Kind, Outcome};
use parents::Parents;
use suspects::{Hint, Suspects};
use versions::Versions;

/// Some neighbouring lines that differ from the old version. Its position in the list is the number of its marks.
#[derive(Clone, Debug)]
pub struct Change {
    /// The methods that have its marks.
    pub marked: Vec<Member>,
    /// The method that holds it, if the old version has that too.
    pub revertible: Option<Member>,
}

/// What a search has seen of one change.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub is_reached: bool,
    /// How many programs ran it, and could be compared with the old version.
    pub compared: u64,
}

/// One example of changed behaviour.
#[derive(Clone, Debug)]
pub struct Difference {
    pub kind: Kind,
    /// The last statement is the one whose outcome differs.
    pub program: Program,
    /// The last statement that runs changed code.
    pub call: usize,
    pub was: Outcome,
    pub now: Outcome,
    /// The changes without which the outcome would not be as it is now.
    pub causes: Vec<usize>,
    /// Whether the program uses only what is public.
    pub is_public: bool,
    pub test: TestCase,
    pub expects: Expects,
}

/// What the test of a difference expects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expects {
    /// Today's outcome, as a test of `generate` would.
    Now,
    /// Today's outcome, though no test should pin that: another library's exception, or only that the call returns.
    NowOnlyToShow,
    /// The old outcome, since today's is a crash.
    Was,
}

/// The two JVMs, which have loaded the subject's blocks. The layout is that of the new one.
pub struct Executors<'e> {
    pub new: &'e mut dyn Executor,
    pub old: &'e mut dyn Executor,
}

/// Takes a difference as soon as it is found, and says whether it holds in fresh JVMs.
pub type Confirm<'c> = &'c mut dyn FnMut(Difference) -> Result<bool, Stopped>;

/// Looks for differences that the changes in the subject cause. `tallies` has an entry for each change.
pub fn run(
    (subject, layout): (&Subject, &Layout),
    executors: Executors,
    (changes, tallies): (&[Change], &mut [Tally]),
    (seed, budget): (Seed, Budget),
    confirm: Confirm,
) -> Result<(), Stopped> {
    let _span = tracing::debug_span!("diff", class = subject.target.as_str()).entered();
    let (mut meter, old) = (Meter::new(executors.new, budget), Meter::new(executors.old, budget));
    let mut composer = Composer::new(subject, layout, seed);
    if ambient::start_fixture(&mut composer.catalog, &mut meter)?.is_some() {
        return Ok(());
    }
    old.executor.set_fixture(&composer.catalog.fixture());
    explore::disable_file_readers(&mut composer);
    explore::try_blocks(&mut composer, &mut meter, BLOCK_TRIAL_SHARE)?;
    let stored = subject.corpus.iter().filter_map(|program| composer.catalog.revive(program)).collect();
    let fields: Vec<_> = layout.methods.iter().map(|method| crate::fields_read(subject, method)).collect();
    let is_code = |probe: &usize| &*layout.methods[layout.probes[*probe].method].name != "<clinit>";
    let mut wanted = FixedBitSet::with_capacity(layout.probes.len());
    wanted.extend((0..layout.probes.len()).filter(is_code));
    let is_own = |change: &usize| changes[*change].marked.iter().any(|it| subject.target_classes.contains(&it.owner));
    let own: Vec<usize> = (0..changes.len()).filter(is_own).collect();
    let mut search = DiffSearch {
        parents: Parents::new(subject, layout, changes, &own),
        explorer: Explorer::new(&mut composer, &mut meter, &wanted, &fields),
        versions: Versions::new(old),
        suspects: Suspects::default(),
        patience: PATIENCE.min(DIFF_PATIENCE_PER_PROBE * (wanted.count_ones(..) as u64 + 1)),
        changes,
        own,
        tallies,
        confirm,
        explained: BTreeSet::new(),
        last_find: 0.0,
        investigating: 0.0,
    };
    search.run(stored)
}

struct DiffSearch<'a, 'b, 'c> {
    explorer: Explorer<'a, 'b>,
    versions: Versions<'a>,
    parents: Parents,
    suspects: Suspects,
    changes: &'c [Change],
    /// The changes that have marks in the subject.
    own: Vec<usize>,
    tallies: &'c mut [Tally],
    confirm: Confirm<'c>,
    /// The changes that cause a confirmed difference at a public caller, with no `null` passed.
    explained: BTreeSet<usize>,
    /// The search ends after this many runs that do nothing new.
    patience: u64,
    /// The part of the budget that was spent at the last confirmed difference, and the part that suspects have taken.
    last_find: f64,
    investigating: f64,
}

impl DiffSearch<'_, '_, '_> {
    fn run(&mut self, stored: Vec<Program>) -> Result<(), Stopped> {
        for programs in self.explorer.begin_turns(stored).chunks(BATCH) {
            self.explorer.run_batch(programs.to_vec(), MANY_STEPS)?;
            self.compare_traced()?;
        }
        let (mut turns, mut empty_rounds) = (0, 0);
        for round in 0u64.. {
            let (spent, idle) = (self.spent(), self.explorer.idle_runs());
            let is_explained = self.own.iter().all(|change| self.explained.contains(change));
            let is_done = is_explained && spent > self.last_find + AFTER_LAST_DIFFERENCE_SHARE;
            let is_stuck = idle > self.patience || empty_rounds > MOST_EMPTY_ROUNDS;
            if (is_done || is_stuck || spent > DIFF_SEARCH_SHARE) && round >= FEWEST_ROUNDS {
                tracing::debug!(round, spent, is_done, is_stuck, "stopped looking for differences");
                break;
            }
            let is_all_reached = self.own.iter().all(|&change| self.tallies[change].compared > 0);
            let period = if is_all_reached { ROUNDS_PER_TURN_ONCE_REACHED } else { 2 };
            if round % period == 0 || self.parents.is_empty() {
                let needs_more = !is_all_reached && spent > UNREACHED_CHANGE_SHARE;
                let is_slowing = needs_more || empty_rounds > 1 || idle > self.patience / 2;
                let had_programs = self.explorer.take_turn(turns, is_slowing)?;
                (turns, empty_rounds) = (turns + 1, if had_programs { 0 } else { empty_rounds + 1 });
            } else {
                let batch = self.parents.breed(&mut self.explorer, &self.versions, &self.explained)?;
                let steps = if round % MANY_STEPS_PERIOD == 1 { MANY_STEPS } else { FEW_STEPS };
                self.explorer.run_batch(batch, steps)?;
            }
            self.compare_traced()?;
            self.suspects.age();
            self.investigate_next(false)?;
        }
        while !self.explorer.tools().1.is_late(DIFF_ENDS) && self.investigate_next(true)? {}
        Ok(())
    }

    fn spent(&mut self) -> f64 {
        self.explorer.tools().1.gross()
    }

    /// Repeats on the old version each program that ran a changed line, and reads on where the two runs differ.
    fn compare_traced(&mut self) -> Result<(), Stopped> {
        let mut traced = self.explorer.take_traced();
        let (composer, meter) = self.explorer.tools();
        traced.retain(|(program, _)| !composer.catalog.is_absurd(program));
        let Some(steps) = traced.iter().map(|(_, run)| run.steps).max() else { return Ok(()) };
        let programs: Vec<Program> = traced.iter().map(|(program, _)| program.clone()).collect();
        let steps = steps.saturating_mul(CHILD_STEPS_FACTOR).clamp(FEW_STEPS, MOST_STEPS);
        let earlier = self.versions.old().coverage(&programs, LoaderScope::Search, steps)?;
        let mut hints = Vec::new();
        for ((mut program, now), was) in traced.into_iter().zip(earlier) {
            let marks = now.trace.as_ref().map(|trace| trace.changes.clone()).unwrap_or_default();
            marks.iter().for_each(|&change| self.tallies[change].is_reached = true);
            if let (Ending::Unlinkable(_), Some(statement)) = (&was.ending, program.statements.get(was.at)) {
                // The old version lacks this member, so no program that uses it can be compared.
                composer.catalog.stats(OpId::of(&statement.op)).is_banned = true;
            }
            let Some(hint) = Hint::of(&was, &now) else { continue };
            marks.iter().for_each(|&change| self.tallies[change].compared += 1);
            program.statements.truncate(length_that_ran(&now).max(length_that_ran(&was)));
            if program.is_empty() {
                continue;
            }
            let is_novel = now.novelty + was.novelty > 0;
            self.parents.offer(composer, &program, (&now, meter.cost(&now)), hint, is_novel);
            if hint != Hint::None || is_novel {
                hints.push((hint, program));
            }
        }
        self.suspects.examine(composer, meter, &self.versions, hints)
    }

    /// Makes an example of the best suspect whose turn has come. Returns whether there was one.
    fn investigate_next(&mut self, is_ending: bool) -> Result<bool, Stopped> {
        let start = self.spent();
        if !is_ending && self.investigating > MOST_INVESTIGATING_PART * start {
            return Ok(false);
        }
        let Some(suspect) = self.suspects.take(&self.explained, start, is_ending) else { return Ok(false) };
        let (composer, meter) = self.explorer.tools();
        if let Some(difference) = example::of(composer, meter, &self.versions, self.changes, &suspect)? {
            let (causes, is_public) = (difference.causes.clone(), difference.is_public);
            if (self.confirm)(difference)? {
                let before = self.explained.len();
                self.explained.extend(causes.iter().filter(|_| is_public && !suspect.is_odd));
                if self.explained.len() > before {
                    self.last_find = self.spent();
                }
                self.suspects.note_example(&suspect, causes);
            }
        }
        self.investigating += self.spent() - start;
        Ok(true)
    }
}

/// A statement on which the test itself would fail is left out.
fn length_that_ran(run: &Run) -> usize {
    run.at + usize::from(run.ending != Ending::Invalid)
}
