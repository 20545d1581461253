//! Turns the search's best programs into a small suite, where each test covers or kills something that no other does.

mod assertions;
mod branches;
mod draft;
mod killers;
mod line_ends;
mod observe;
mod reads;
mod remake;
mod scenario;
mod shared_setup;
mod shrink;
mod split;

use fixedbitset::FixedBitSet;
use mockless_model::{Program, TestCase};

use crate::budget::Meter;
use crate::compose::Composer;
use crate::edit;
use crate::executor::{Infection, LoaderScope, Mutant, Stopped};
use crate::explore::Archive;
use crate::mutate::Aim;
use crate::tuning::*;
pub use branches::OwnBranches;
use draft::Draft;
use shrink::Job;

pub(crate) struct SuiteBuilder<'a, 'b> {
    pub composer: &'b mut Composer<'a>,
    pub meter: &'b mut Meter<'a>,
    /// The probes that the user asked for and the existing tests leave uncovered.
    pub wanted: &'b FixedBitSet,
    pub mutants: Vec<Mutant>,
    /// For each of `mutants`, the index of its method in `Layout::methods`, or `None` if that does not list the method.
    pub mutant_methods: Vec<Option<usize>>,
    pub common_recipes: shared_setup::CommonRecipes,
    /// Whether time ran out before some test had run against all of its mutants.
    pub is_cut_short: bool,
    flaky_reads: Vec<reads::FlakyRead>,
    /// The probes that the finished tests hit.
    covered: FixedBitSet,
}

#[derive(Default)]
pub(crate) struct Suite {
    pub tests: Vec<TestCase>,
    pub kills: Vec<Vec<usize>>,
}

impl<'a, 'b> SuiteBuilder<'a, 'b> {
    pub fn new(composer: &'b mut Composer<'a>, meter: &'b mut Meter<'a>, wanted: &'b FixedBitSet) -> Self {
        let (mutants, mutant_methods, common_recipes, flaky_reads, covered) = Default::default();
        SuiteBuilder {
            composer,
            meter,
            wanted,
            mutants,
            mutant_methods,
            common_recipes,
            is_cut_short: false,
            flaky_reads,
            covered,
        }
    }

    pub fn finish(&mut self, archive: &Archive) -> Result<Suite, Stopped> {
        let best: Vec<Program> =
            archive.best_programs(self.wanted, false).iter().map(|entry| entry.program.clone()).collect();
        let mut drafts: Vec<Draft> = self.drafts(&best)?.into_iter().flatten().collect();
        drafts.extend(self.spare_drafts(archive, &drafts)?);
        let mut drafts = self.select_and_shrink(drafts, self.wanted.clone(), FixedBitSet::new())?;
        let survivors = crate::survivors::open(self.composer.catalog.subject, self.composer.catalog.layout);
        if drafts.is_empty() && survivors.as_ref().is_none_or(Vec::is_empty) {
            return Ok(Suite::default());
        }

        self.mutants = self.meter.executor.find_mutants()?;
        let methods = &self.composer.catalog.layout.methods;
        self.mutant_methods =
            self.mutants.iter().map(|mutant| methods.iter().position(|method| *method == mutant.method)).collect();
        let mut live = survivors.unwrap_or_else(|| self.open_mutants());
        live.retain(|&mutant| mutant < self.mutants.len());
        drafts.sort_by_cached_key(|draft| draft.probes.count_ones(..));
        for draft in &mut drafts {
            self.run_mutants(draft, &self.reached_mutants(draft, &live))?;
            draft.remove_killed(&mut live);
        }
        let killers = self.find_killers(archive, live.clone(), MUTANT_SEARCH_ENDS)?;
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
        let mut suite = self.write(&drafts)?;
        if !self.is_cut_short {
            self.add_scenarios(&mut suite)?;
        }
        Ok(suite)
    }

    /// Finds other drafts for the probes whose shortest program cannot be a test, say because it has nothing to assert.
    fn spare_drafts(&mut self, archive: &Archive, drafts: &[Draft]) -> Result<Vec<Draft>, Stopped> {
        let mut missing = &archive.covered & self.wanted;
        drafts.iter().for_each(|draft| missing.difference_with(&draft.probes));
        let mut found = Vec::new();
        let deadline = self.meter.spent() + SPARE_PROGRAMS_SHARE;
        let mut pool: Vec<Program> =
            archive.corpus.iter().filter(|entry| entry.is_usable).map(|entry| entry.program.clone()).collect();
        for _ in 0..SPARE_PROGRAM_ROUNDS {
            let parents =
                missing.ones().filter_map(|probe| archive.probes[probe].best.as_ref()).take(SPARE_PROGRAM_PARENTS);
            for parent in parents {
                pool.push(self.composer.mutate(&parent.program, Aim::default()));
                pool.extend(self.composer.extend(&parent.program, Aim::default()));
            }
        }
        let steady = missing.ones().filter_map(|probe| archive.probes[probe].steady.as_ref());
        pool.extend(steady.map(|entry| entry.program.clone()));
        for chunk in pool.rchunks(SPARE_PROGRAM_BATCH) {
            if missing.is_clear() || self.meter.is_late(deadline) {
                break;
            }
            let runs = self.meter.coverage(chunk, LoaderScope::Search, MANY_STEPS)?;
            for (program, run) in chunk.iter().zip(runs) {
                if !run.probes.is_disjoint(&missing)
                    && let Some(draft) = self.drafts(std::slice::from_ref(program))?.pop().flatten()
                    && !draft.probes.is_disjoint(&missing)
                {
                    missing.difference_with(&draft.probes);
                    found.push(draft);
                }
            }
        }
        Ok(found)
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
            if is_long && self.meter.is_late(SLOW_TESTS_END) {
                self.is_cut_short = true;
                break;
            }
            let mutant_runs = self.meter.try_mutants(std::slice::from_ref(&draft.observed), mutants, CONFIRM_STEPS)?;
            let infected = mutant_runs.into_iter().flat_map(|mutant_run| mutant_run.infected);
            draft.kills.extend(infected.filter(Infection::is_kill));
        }
        Ok(())
    }

    /// Picks few drafts that together hit these probes and kill these mutants, and shrinks each as far as it can.
    fn select_and_shrink(
        &mut self,
        mut drafts: Vec<Draft>,
        mut probes: FixedBitSet,
        mut mutants: FixedBitSet,
    ) -> Result<Vec<Draft>, Stopped> {
        let mut chosen = Vec::new();
        for (position, _) in cover(&drafts, &probes, &mutants) {
            let draft = &mut drafts[position];
            let job = job(draft, &probes, &mutants);
            if job.probes.is_clear() && job.mutants.is_empty() {
                continue;
            }
            self.shrink_draft(draft, &job)?;
            for part in self.split_draft(draft, &job)? {
                probes.difference_with(&part.probes);
                chosen.push(part);
            }
            job.mutants.iter().for_each(|&mutant| mutants.remove(mutant));
        }
        Ok(chosen)
    }

    /// Shrinks the draft. If that leaves nothing to assert, it keeps its calls and only gets plainer values.
    fn shrink_draft(&mut self, draft: &mut Draft, job: &Job) -> Result<(), Stopped> {
        if self.meter.is_late(SHRINKING_ENDS) {
            return Ok(());
        }
        let hurry = self.meter.is_late(SHRINKING_HURRIES);
        let shrunk = self.shrink(&draft.base, job, hurry)?;
        if !self.adopt(draft, shrunk, job)? && !hurry {
            let plain = self.with_plain_values(&draft.base, job)?;
            self.adopt(draft, plain, job)?;
        }
        Ok(())
    }

    /// Replaces the draft with the program if that can be a test and still does the [`Job`]. Returns whether it did.
    fn adopt(&mut self, draft: &mut Draft, program: Program, job: &Job) -> Result<bool, Stopped> {
        if program == draft.base {
            return Ok(true);
        }
        let Some(mut other) = self.drafts(&[program])?.pop().flatten() else { return Ok(false) };
        self.run_mutants(&mut other, &job.mutants)?;
        let does_job = job.probes.is_subset(&other.probes) && other.killed().count() == job.mutants.len();
        if does_job {
            *draft = other;
        }
        Ok(does_job)
    }

    /// Splits the draft into one for each unrelated thing that it tests, if together they still do its job.
    fn split_draft(&mut self, draft: &Draft, job: &Job) -> Result<Vec<Draft>, Stopped> {
        let programs = self.composer.catalog.split(&draft.base);
        if programs.is_empty() || self.meter.is_late(SHRINKING_ENDS) {
            return Ok(vec![draft.clone()]);
        }
        let mut parts: Vec<Draft> = self.drafts(&programs)?.into_iter().flatten().collect();
        let (mut probes, mut mutants) = (job.probes.clone(), job.mutants.clone());
        for part in &mut parts {
            self.run_mutants(part, &mutants)?;
            probes.difference_with(&part.probes);
            part.remove_killed(&mut mutants);
        }
        if parts.len() < programs.len() {
            // Give up what a part with nothing to assert covers. It must not hide behind an unrelated assertion.
            let runs = self.meter.coverage(&programs, LoaderScope::Confirm, CONFIRM_STEPS)?;
            runs.iter().for_each(|run| probes.difference_with(&run.probes));
            mutants.clear();
        }
        Ok(if probes.is_clear() && mutants.is_empty() { parts } else { vec![draft.clone()] })
    }

    /// Those of the mutants that lie in methods which the draft calls for their own sake, not just to observe.
    /// Any test could kill a getter's mutant, but it should be the getter's test that does.
    fn reached_mutants(&self, draft: &Draft, mutants: &[usize]) -> Vec<usize> {
        let layout = self.composer.catalog.layout;
        let mut reached = vec![false; layout.methods.len()];
        draft.probes.ones().for_each(|probe| reached[layout.probes[probe].method] = true);
        let is_reached = |&mutant: &usize| self.mutant_methods[mutant].is_some_and(|method| reached[method]);
        mutants.iter().copied().filter(is_reached).collect()
    }

    /// Returns the mutants that the finished test still kills, since a dropped getter call may have killed one.
    fn confirmed(&mut self, test: &TestCase, draft: &Draft, mutants: Vec<usize>) -> Result<Vec<usize>, Stopped> {
        let crashes = |mutant: &usize| draft.kills.iter().any(|kill| kill.mutant == *mutant && kill.crashed);
        let (mut kills, by_assertion): (Vec<usize>, Vec<usize>) = mutants.into_iter().partition(crashes);
        kills.extend(self.kills_of(test, &by_assertion)?);
        kills.sort_unstable();
        Ok(kills)
    }

    /// Gives assertions to the fewest drafts that keep all the coverage and kills.
    fn write(&mut self, drafts: &[Draft]) -> Result<Suite, Stopped> {
        let mut mutants = FixedBitSet::with_capacity(self.mutants.len());
        mutants.extend(drafts.iter().flat_map(Draft::killed));
        let mut written: Vec<(TestCase, FixedBitSet, Vec<usize>)> = Vec::new();
        for (position, job) in cover(drafts, self.wanted, &mutants) {
            if let Some(test) = self.assert(&drafts[position], &job.mutants)? {
                let probes = self.meter.coverage_of(&test.program, LoaderScope::Confirm, CONFIRM_STEPS)?.probes;
                let kills = self.confirmed(&test, &drafts[position], job.mutants)?;
                written.push((test, probes, kills));
            }
        }
        // Drop a test that kills nothing, if the others' getter calls now cover all that JaCoCo counts of it.
        let baseline = &self.composer.catalog.layout.baseline;
        let union = |tests: &[(TestCase, FixedBitSet, Vec<usize>)], without: usize| {
            let others = tests.iter().enumerate().filter(|(position, _)| *position != without);
            others.fold(baseline.clone(), |all, (_, (_, probes, _))| &all | probes)
        };
        let score = self.meter.executor.score(&union(&written, usize::MAX))?;
        for position in (0..written.len()).rev() {
            let (_, probes, kills) = &written[position];
            let rest = union(&written, position);
            let few = probes.difference_count(&rest) <= FEW_OWN_PROBES || written.len() == 1;
            if kills.is_empty() && (probes.is_subset(&rest) || (few && self.meter.executor.score(&rest)? == score)) {
                written.remove(position);
            }
        }
        self.covered = union(&written, usize::MAX);
        let (tests, kills) = written.into_iter().map(|(test, _, kills)| (test, kills)).unzip();
        Ok(Suite { tests, kills })
    }
}

/// Those of the probes that the draft hits, and those of the mutants that it kills.
fn job(draft: &Draft, probes: &FixedBitSet, mutants: &FixedBitSet) -> Job {
    let mut killed: Vec<usize> = draft.killed().filter(|&mutant| mutants.contains(mutant)).collect();
    killed.sort_unstable();
    killed.dedup();
    Job { probes: &draft.probes & probes, mutants: killed }
}

/// Picks drafts that together hit the probes and kill the mutants, and gives each one's index and its own part of them.
/// This is a greedy set cover that favours short programs, and then drops the picks that later ones made needless.
fn cover(drafts: &[Draft], probes: &FixedBitSet, mutants: &FixedBitSet) -> Vec<(usize, Job)> {
    let offset = probes.len();
    let goals = |draft: &Draft| {
        let job = job(draft, probes, mutants);
        let mut goals = job.probes;
        goals.grow(offset + mutants.len());
        goals.extend(job.mutants.iter().map(|mutant| offset + mutant));
        goals
    };
    let goals: Vec<FixedBitSet> = drafts.iter().map(goals).collect();
    let weights: Vec<f32> = drafts.iter().map(|draft| edit::size(&draft.base) as f32 + TEST_OVERHEAD_SIZE).collect();
    let mut reached = FixedBitSet::with_capacity(offset + mutants.len());
    let mut chosen: Vec<usize> = Vec::new();
    loop {
        let gains = (0..drafts.len())
            .map(|position| (position, goals[position].difference_count(&reached) as f32 / weights[position]));
        let Some((best, _)) = gains.filter(|(_, gain)| *gain > 0.0).max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        reached.union_with(&goals[best]);
        chosen.push(best);
    }
    let mut counts = vec![0u32; reached.len()];
    chosen.iter().flat_map(|&position| goals[position].ones()).for_each(|goal| counts[goal] += 1);
    chosen.retain(|&position| {
        let needed = goals[position].ones().any(|goal| counts[goal] == 1);
        if !needed {
            goals[position].ones().for_each(|goal| counts[goal] -= 1);
        }
        needed
    });
    let (mut probes, mut mutants) = (probes.clone(), mutants.clone());
    let with_job = |position: usize| {
        let job = job(&drafts[position], &probes, &mutants);
        probes.difference_with(&job.probes);
        job.mutants.iter().for_each(|&mutant| mutants.remove(mutant));
        (position, job)
    };
    chosen.into_iter().map(with_job).collect()
}

#[cfg(test)]
mod tests;
