//! Searches for broken contracts. It builds objects, equal copies and near copies, checks them with oracles (Java
//! methods that each test one clause, such as the symmetry of `equals`), and shrinks what fails.

mod blame;
mod case;
mod examples;
pub(crate) mod fairness;
mod generator;
mod peers;

use std::collections::BTreeMap;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use mockless_model::contract::{Oracle, Promise};
use mockless_model::{ClassName, Program, TestCase};

use crate::budget::Meter;
use crate::compose::Composer;
use crate::executor::{Layout, LoaderScope, Run, Stopped};
use crate::explore::Obstacles;
use crate::suite::SuiteBuilder;
use crate::tuning::*;
use crate::{Budget, Executor, Seed, Subject, edit};
pub use blame::{Culprit, applies, implementation};
use case::{Case, Verdict};
pub use case::{Claim, breaks};
use generator::CaseGenerator;

/// The contracts that a class is checked against: oracles, and the promises in its Javadoc.
pub struct Claims<'a> {
    pub oracles: &'a [Oracle],
    pub promises: &'a [Promise],
    /// Whether the Javadoc of one of these classes says that it departs from the oracle's clause.
    pub excuses: &'a dyn Fn(&Oracle, &[ClassName]) -> bool,
}

/// A broken claim, with the test that shows it.
pub struct Breach {
    pub claim: Claim,
    pub culprit: Culprit,
    /// A class whose method of that name disagrees with the culprit's, and may be the one that is wrong.
    pub other_suspect: Option<ClassName>,
    pub test: TestCase,
    /// Whether some code of the blamed method was never run in the search.
    pub is_partly_seen: bool,
}

#[derive(Default)]
pub struct Outcome {
    pub breaches: Vec<Breach>,
    /// Tests of a few clauses that always held, each with the name of the method that it is about.
    pub passing_tests: Vec<(Arc<str>, TestCase)>,
    /// The claims that held at least once.
    pub held: Vec<Claim>,
    pub executions: u64,
}

/// Tries to break the claims. The executor must have loaded the oracles' blocks.
pub fn run(
    subject: &Subject,
    layout: &Layout,
    executor: &mut dyn Executor,
    claims: &Claims,
    (seed, budget): (Seed, Budget),
) -> Result<Outcome, Stopped> {
    let mut meter = Meter::new(executor, budget);
    let mut composer = Composer::new(subject, layout, seed);
    let generator = CaseGenerator::new(&mut composer, claims);
    let (suspects, best, investigations) = Default::default();
    let covered = FixedBitSet::with_capacity(layout.probes.len());
    let mut search =
        ContractSearch { composer, meter: &mut meter, claims, generator, suspects, best, investigations, covered };
    search.search_cases()?;
    let breaches = search.breaches()?;
    let passing_tests = search.passing_tests(&breaches)?;
    let held = search.best.into_keys().collect();
    Ok(Outcome { breaches, passing_tests, held, executions: meter.executions })
}

struct ContractSearch<'a, 'b> {
    composer: Composer<'a>,
    meter: &'b mut Meter<'a>,
    claims: &'b Claims<'b>,
    generator: CaseGenerator<'b>,
    /// For each method at fault, the smallest case that breaks the first-listed of the claims that it breaks.
    suspects: BTreeMap<Culprit, Case>,
    /// For each claim, the passing case that covered most of the target, with the coverage probes that it hit.
    best: BTreeMap<Claim, (Case, FixedBitSet)>,
    investigations: BTreeMap<(Claim, Vec<u32>), u32>,
    covered: FixedBitSet,
}

impl ContractSearch<'_, '_> {
    fn search_cases(&mut self) -> Result<(), Stopped> {
        let patience = PATIENCE_PER_CLAIM * (self.claims.oracles.len() + self.claims.promises.len() / 4 + 2) as u64;
        let (mut last_novelty, mut empty_rounds) = (0, 0);
        for round in 0.. {
            // Always run a few rounds. On a slow machine, loading classes alone can use up a short budget.
            let is_over = self.meter.spent() >= CONTRACT_SEARCH_SHARE
                && (round >= FEWEST_CONTRACT_ROUNDS || !self.meter.is_timed());
            if is_over || empty_rounds > MOST_EMPTY_CONTRACT_ROUNDS || self.meter.executions - last_novelty > patience {
                tracing::debug!(round, is_over, runs = self.meter.executions, "stopped looking for broken contracts");
                break;
            }
            let cases: Vec<Case> =
                (0..CONTRACT_BATCH).filter_map(|_| self.generator.case(&mut self.composer)).collect();
            empty_rounds = if cases.is_empty() { empty_rounds + 1 } else { 0 };
            let plans: Vec<Vec<Program>> =
                cases.iter().map(|case| case.programs(&mut self.composer, self.claims)).collect();
            let runs = self.meter.coverage(&plans.concat(), LoaderScope::Search, CONTRACT_STEPS)?;
            let mut runs = runs.as_slice();
            for (case, programs) in cases.into_iter().zip(plans) {
                let own;
                (own, runs) = runs.split_at(programs.len());
                if !own.is_empty() && self.learn_from(case, &programs, own)? {
                    last_novelty = self.meter.executions;
                }
            }
        }
        Ok(())
    }

    /// Learns from the runs of one case, and returns whether they did something new.
    fn learn_from(&mut self, case: Case, programs: &[Program], runs: &[Run]) -> Result<bool, Stopped> {
        let is_novel = runs[0].novelty > 0 || !runs[0].probes.is_subset(&self.covered);
        runs.iter().for_each(|run| self.covered.union_with(&run.probes));
        self.composer.learn(&programs[0], &runs[0], &mut Obstacles::default());
        let setup = edit::prefix(&case.program, case.program.len() - 1);
        self.composer.remember_recipes(&setup, &runs[0], is_novel, None);
        self.generator.learn(&mut self.composer, &case, &runs[0], is_novel);
        match case.verdict(&self.composer.catalog, self.claims, programs, runs) {
            Verdict::Open => {}
            Verdict::Holds => {
                let worth = |case: &Case, probes: &FixedBitSet| {
                    probes.count_ones(..) as i64 * SIZE_WORTH_A_PROBE - i64::from(edit::size(&case.program))
                };
                let known = self.best.get(&case.claim);
                let is_better = known.is_none_or(|(other, probes)| {
                    (other.has_twins(self.claims), worth(other, probes))
                        < (case.has_twins(self.claims), worth(&case, &runs[0].probes))
                });
                if is_better {
                    self.best.insert(case.claim, (case, runs[0].probes.clone()));
                }
            }
            Verdict::Broken => self.investigate(case)?,
        }
        Ok(is_novel)
    }

    /// Finds the method at fault. That costs runs, so it is done ever less often for failures that look alike.
    fn investigate(&mut self, case: Case) -> Result<(), Stopped> {
        let asked = self.investigations.entry((case.claim, case.origins())).or_default();
        *asked += 1;
        if *asked > INVESTIGATIONS_PER_ORIGIN && !asked.is_power_of_two() {
            return Ok(());
        }
        let case = self.root_cause(case)?;
        if let Some((culprit, _)) =
            blame::find(&mut self.composer, self.meter, self.claims, &case, LoaderScope::Search)?
        {
            let rank = |case: &Case| (case.claim, edit::size(&case.program));
            if self.suspects.get(&culprit).is_none_or(|known| rank(&case) < rank(known)) {
                self.suspects.insert(culprit, case);
            }
        }
        Ok(())
    }

    /// Returns a failing case that explains this one, or else this one. A wrong `size()`, say, fails most oracles.
    fn root_cause(&mut self, case: Case) -> Result<Case, Stopped> {
        for earlier in self.generator.earlier_cases(&mut self.composer, &case) {
            if earlier.try_out(&mut self.composer, self.meter, self.claims, LoaderScope::Search)?.0 == Verdict::Broken {
                return Ok(earlier);
            }
        }
        Ok(case)
    }

    fn breaches(&mut self) -> Result<Vec<Breach>, Stopped> {
        let claims = self.claims;
        let mut breaches: BTreeMap<Culprit, Breach> = BTreeMap::new();
        for case in std::mem::take(&mut self.suspects).into_values() {
            let shrunk = self.shrink(&case, &|composer, meter, case| {
                Ok(blame::find(composer, meter, claims, case, LoaderScope::Search)?.is_some())
            })?;
            let shrunk = self.root_cause(shrunk)?;
            let culprit = blame::find(&mut self.composer, self.meter, claims, &shrunk, LoaderScope::Confirm)?;
            if let Some(((culprit, other_suspect), test)) = culprit.zip(shrunk.test(&mut self.composer, claims))
                && breaches.get(&culprit).is_none_or(|known| shrunk.claim < known.claim)
            {
                let layout = self.composer.catalog.layout;
                let mut unseen =
                    self.covered.zeroes().filter_map(|probe| Some(&layout.methods[layout.probes.get(probe)?.method]));
                let is_partly_seen = unseen.any(|method| Culprit::of(method) == culprit);
                let breach = Breach { claim: shrunk.claim, culprit, other_suspect, test, is_partly_seen };
                breaches.insert(breach.culprit.clone(), breach);
            }
        }
        Ok(blame::without_consequences(self.composer.catalog.index, breaches.into_values().collect()))
    }

    fn shrink(&mut self, case: &Case, shows: Shows) -> Result<Case, Stopped> {
        let last = |program: &Program| program.statements.last().map(|statement| statement.op.clone());
        let judge = |composer: &mut Composer, meter: &mut Meter, program: &Program| {
            let smaller = Case { program: program.clone(), ..*case };
            let is_fit =
                last(program) == last(&case.program) && fairness::is_fair(&composer.catalog, self.claims, &smaller);
            Ok(is_fit && shows(composer, meter, &smaller)?)
        };
        let nothing = FixedBitSet::new();
        let mut program =
            SuiteBuilder::new(&mut self.composer, self.meter, &nothing).shrink_while(&case.program, &judge)?;
        let length = program.len();
        let mut smaller = without_a_pair(&program);
        while let Some(candidate) = smaller.pop() {
            if judge(&mut self.composer, self.meter, &candidate)? {
                smaller = without_a_pair(&candidate);
                program = candidate;
            }
        }
        if program.len() < length {
            program = SuiteBuilder::new(&mut self.composer, self.meter, &nothing).shrink_while(&program, &judge)?;
        }
        Ok(Case { program, ..*case })
    }
}

/// Copies of the program that lack the same call on two objects. Equal objects stay equal only if both lose it.
fn without_a_pair(program: &Program) -> Vec<Program> {
    let calls = &program.statements;
    let idle: Vec<usize> = (0..program.len() - 1).filter(|at| !program.is_used(*at)).collect();
    let pairs = idle.iter().flat_map(|one| idle.iter().map(move |other| (*one, *other)));
    let is_pair = |&(one, other): &(usize, usize)| {
        one < other && calls[one].op == calls[other].op && calls[one].receiver() != calls[other].receiver()
    };
    pairs.filter(is_pair).map(|(one, other)| edit::keep(program, !edit::mask([one, other]))).collect()
}

type Shows<'s> = &'s dyn Fn(&mut Composer, &mut Meter, &Case) -> Result<bool, Stopped>;

impl Case {
    fn try_out(
        &self,
        composer: &mut Composer,
        meter: &mut Meter,
        claims: &Claims,
        scope: LoaderScope,
    ) -> Result<(Verdict, Vec<Run>), Stopped> {
        let programs = self.programs(composer, claims);
        let runs = meter.coverage(&programs, scope, MANY_STEPS)?;
        Ok((self.verdict(&composer.catalog, claims, &programs, &runs), runs))
    }
}
