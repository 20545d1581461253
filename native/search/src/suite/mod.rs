//! Turns the search's best programs into a small suite, where each test covers or kills something that no other does.

mod assertions;
mod branches;
mod causes;
mod contrast;
mod cover;
mod draft;
mod effects;
mod killers;
mod line_ends;
mod messages;
mod mistakes;
mod natural;
mod nearest;
mod needless;
mod observe;
mod ordinary;
mod queries;
mod reads;
mod remake;
mod requests;
mod rewrite;
mod selection;
mod shared_setup;
mod shrink;
mod single;
mod sources;
mod spares;
mod split;
mod worth;
mod writing;

use fixedbitset::FixedBitSet;
use mockless_model::TestCase;

use crate::budget::Meter;
use crate::compose::Composer;
use crate::executor::{Infection, Mistakes, Mutant, Stopped};
use crate::explore::Archive;
use crate::tuning::*;
pub use branches::TakenPath;
use draft::Draft;
pub(crate) use draft::names_our_class;
pub(crate) use queries::{constraint_of, is_store};
pub(crate) use requests::Requests;
pub use rewrite::{Rewrite, confirm_rewrites};
pub use spares::Spare;

pub(crate) struct SuiteBuilder<'a, 'b> {
    pub composer: &'b mut Composer<'a>,
    pub meter: &'b mut Meter<'a>,
    /// The probes that the user asked for and the existing tests leave uncovered.
    pub wanted: &'b FixedBitSet,
    pub mutants: Vec<Mutant>,
    /// The ids of these follow on from those of `mutants`. A draft's kills and a job may hold both kinds.
    mistakes: Mistakes,
    /// For each mutant and then each mistake, the index of its method in `Layout::methods`, if that lists the method.
    pub mutant_methods: Vec<Option<usize>>,
    pub common_recipes: shared_setup::CommonRecipes,
    /// Whether time ran out before some test had run against all of its mutants.
    pub is_cut_short: bool,
    /// Whether time ran out while the search for mutant killers was still finding some.
    pub kills_more: bool,
    /// How many drafts have been made, and how many of them were given the work that makes a test of one.
    drafted: usize,
    finished: usize,
    /// How many tests were left out because they would look too odd.
    pub left_out: usize,
    flaky_reads: Vec<reads::FlakyRead>,
    /// The probes that the finished tests hit.
    covered: FixedBitSet,
}

#[derive(Default)]
pub(crate) struct Suite {
    pub tests: Vec<TestCase>,
    pub kills: Vec<Vec<usize>>,
    pub spares: Vec<Spare>,
}

impl<'a, 'b> SuiteBuilder<'a, 'b> {
    pub fn new(composer: &'b mut Composer<'a>, meter: &'b mut Meter<'a>, wanted: &'b FixedBitSet) -> Self {
        let (mutants, mutant_methods, common_recipes, flaky_reads, covered) = Default::default();
        SuiteBuilder {
            composer,
            meter,
            wanted,
            mutants,
            mistakes: Mistakes::default(),
            mutant_methods,
            common_recipes,
            is_cut_short: false,
            kills_more: false,
            drafted: 0,
            finished: 0,
            left_out: 0,
            flaky_reads,
            covered,
        }
    }

    pub fn finish(&mut self, archive: &Archive) -> Result<Suite, Stopped> {
        let drafts = self.coverage_drafts(archive)?;
        let mut drafts = self.select_and_shrink(drafts, self.wanted.clone(), FixedBitSet::new())?;
        self.add_ordinary_cases(archive, &mut drafts)?;
        let survivors = crate::survivors::open(self.composer.catalog.subject, self.composer.catalog.layout);
        if drafts.is_empty() && survivors.as_ref().is_none_or(Vec::is_empty) {
            return Ok(Suite::default());
        }

        self.find_mutants()?;
        let mut live = survivors.unwrap_or_else(|| self.open_mutants());
        live.retain(|&mutant| mutant < self.mutants.len());
        // A kill is credited to the first draft that makes it, so the ordinary cases go first.
        drafts.sort_by_cached_key(|draft| (!self.is_ordinary(draft), draft.probes.count_ones(..)));
        for draft in &mut drafts {
            self.run_mutants(draft, &self.reached_mutants(draft, &live))?;
            draft.remove_killed(&mut live);
        }
        let killers = self.find_killers(archive, &drafts, live.clone(), MUTANT_SEARCH_ENDS)?;
        let killer_drafts = self.killer_drafts(&killers, &live)?;
        let mut uncovered = self.wanted.clone();
        drafts.iter().for_each(|draft| uncovered.difference_with(&draft.probes));
        let mut killer_drafts = self.select_and_shrink(killer_drafts, uncovered, live.iter().copied().collect())?;

        // A test that was found for one mutant may also kill all that a coverage test does, and so replace it.
        let earlier: Vec<usize> = drafts.iter().flat_map(Draft::killed).collect();
        for draft in &mut killer_drafts {
            if !self.meter.is_late(SHRINKING_HURRIES) {
                self.run_mutants(draft, &self.reached_mutants(draft, &earlier))?;
            }
        }
        drafts.extend(killer_drafts);
        self.steer_by_mistakes(archive, &mut drafts)?;
        let mut suite = self.write(archive, drafts)?;
        if !self.is_cut_short {
            self.assert_spared_state(&mut suite.tests)?;
        }
        // The score, the stored results and a test's identity know PIT's mutants alone.
        suite.kills.iter_mut().for_each(|kills| kills.retain(|&id| self.mistake(id).is_none()));
        Ok(suite)
    }

    fn find_mutants(&mut self) -> Result<(), Stopped> {
        self.mutants = self.meter.executor.find_mutants()?;
        self.mistakes = self.meter.executor.mistakes();
        let methods = &self.composer.catalog.layout.methods;
        let places = self.mutants.iter().map(|it| &it.method).chain(self.mistakes.list.iter().map(|it| &it.method));
        self.mutant_methods = places.map(|place| methods.iter().position(|method| method == place)).collect();
        Ok(())
    }

    /// The mutants to aim at if the existing tests have not been tried on them: those in methods that no test reaches.
    fn open_mutants(&self) -> Vec<usize> {
        let layout = self.composer.catalog.layout;
        let mut open = vec![false; layout.methods.len()];
        self.wanted.ones().for_each(|probe| open[layout.probes[probe].method] = true);
        layout.baseline.ones().for_each(|probe| open[layout.probes[probe].method] = false);
        let is_open = |&mutant: &usize| self.mutant_methods[mutant].is_some_and(|method| open[method]);
        (0..self.mutants.len()).filter(is_open).collect()
    }

    /// Adds to the draft's kills those of these mutants that it kills.
    fn run_mutants(&mut self, draft: &mut Draft, mutants: &[usize]) -> Result<(), Stopped> {
        let is_long = draft.steps > SLOW_PROGRAM_STEPS;
        for mutants in mutants.chunks(if is_long { MUTANTS_PER_SLOW_RUN } else { usize::MAX }) {
            if (is_long && self.meter.is_late(SLOW_TESTS_END)) || self.meter.is_past(DRAFTING_ENDS) {
                self.is_cut_short = true;
                break;
            }
            let mutant_runs = self.meter.try_mutants(std::slice::from_ref(&draft.observed), mutants, CONFIRM_STEPS)?;
            let infected = mutant_runs.into_iter().flat_map(|mutant_run| mutant_run.infected);
            draft.kills.extend(infected.filter(Infection::is_kill));
        }
        self.keep_own_kills(draft);
        Ok(())
    }

    /// Those of the mutants that lie in methods which the draft calls for their own sake, not just to observe.
    /// Any test could kill a getter's mutant, but it should be the getter's test that does.
    fn reached_mutants(&self, draft: &Draft, mutants: &[usize]) -> Vec<usize> {
        self.mutants_in(&draft.probes, mutants)
    }

    /// Those of the mutants that lie in the methods of these probes.
    fn mutants_in(&self, probes: &FixedBitSet, mutants: &[usize]) -> Vec<usize> {
        let layout = self.composer.catalog.layout;
        let mut reached = vec![false; layout.methods.len()];
        probes.ones().for_each(|probe| reached[layout.probes[probe].method] = true);
        let is_reached = |&mutant: &usize| self.mutant_methods[mutant].is_some_and(|method| reached[method]);
        mutants.iter().copied().filter(is_reached).collect()
    }
}

#[cfg(test)]
mod tests;
