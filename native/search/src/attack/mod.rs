//! Attacks a class's contracts: builds objects, twins and near twins, puts them to the oracles, and shrinks what fails.

mod blame;
mod case;
mod fairness;
mod peers;
mod specimens;

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use mockless_model::contract::{Oracle, Promise};
use mockless_model::{ClassName, Member, Program, TestCase};

use crate::budget::Meter;
use crate::compose::Composer;
use crate::executor::{Detail, How, Layout, Observed, Realm, Run, Stopped};
use crate::explore::{MANY_STEPS, Obstacles};
use crate::suite::Finisher;
use crate::{Budget, Executor, Seed, Subject, edit};
pub use blame::{Culprit, applies, implementation};
use case::{Case, Verdict};
pub use case::{Claim, breaks};
pub use fairness::is_real;
use specimens::Specimens;

const BATCH: usize = 64;
const STEPS: u32 = 30_000;
/// The rest of the budget is for shrinking.
const SEEKING: f64 = 0.8;
/// The attack ends when this many cases in a row, for each claim, have shown nothing new.
const PATIENCE: u64 = 1_500;
/// How often the failures of one oracle on objects of one origin are looked into.
const INQUIRIES: u32 = 4;

/// What a class should do.
pub struct Claims<'a> {
    pub oracles: &'a [Oracle],
    pub promises: &'a [Promise],
    /// Whether the documentation of one of these classes lifts the oracle's clause.
    pub excuses: &'a dyn Fn(&Oracle, &[ClassName]) -> bool,
}

/// A test that fails, though it should not.
pub struct Breach {
    pub claim: Claim,
    pub culprit: Culprit,
    /// A class whose method of that name disagrees with the culprit's, and may be the one that is wrong.
    pub rival: Option<ClassName>,
    pub test: TestCase,
    /// Whether some of the culprit's code was never run.
    pub is_partly_seen: bool,
}

#[derive(Default)]
pub struct Outcome {
    pub breaches: Vec<Breach>,
    /// For oracles that never failed, a test that runs much of the target. The most telling come first.
    pub upheld: Vec<TestCase>,
    /// The claims that held at least once.
    pub held: Vec<Claim>,
    pub executions: u64,
}

/// The subject's executor must know the probes of the oracles.
pub fn run(
    subject: &Subject,
    layout: &Layout,
    executor: &mut dyn Executor,
    claims: &Claims,
    (seed, budget): (Seed, Budget),
) -> Result<Outcome, Stopped> {
    let mut meter = Meter::new(executor, budget);
    let mut composer = Composer::new(subject, layout, seed);
    let specimens = Specimens::new(&mut composer, claims);
    let (suspects, best, inquiries) = Default::default();
    let covered = FixedBitSet::with_capacity(layout.probes.len());
    let mut attack = Attack { composer, meter: &mut meter, claims, specimens, suspects, best, inquiries, covered };
    attack.seek()?;
    let breaches = attack.breaches()?;
    let upheld = attack.upheld(&breaches)?;
    let held = attack.best.into_keys().collect();
    Ok(Outcome { breaches, upheld, held, executions: meter.executions })
}

struct Attack<'a, 'b> {
    composer: Composer<'a>,
    meter: &'b mut Meter<'a>,
    claims: &'b Claims<'b>,
    specimens: Specimens,
    /// For each method at fault, the earliest claim that it breaks, with the smallest case.
    suspects: BTreeMap<Culprit, Case>,
    /// For each claim, the case that held and ran most of the target.
    best: BTreeMap<Claim, (Case, FixedBitSet)>,
    inquiries: BTreeMap<(Claim, Vec<u32>), u32>,
    covered: FixedBitSet,
}

impl Attack<'_, '_> {
    fn seek(&mut self) -> Result<(), Stopped> {
        let patience = PATIENCE * (self.claims.oracles.len() + self.claims.promises.len() / 4 + 2) as u64;
        let (mut last_news, mut barren) = (0, 0);
        for round in 0.. {
            // On a slow machine, loading classes can use up a short budget before anything has been tried.
            let is_over = self.meter.spent() >= SEEKING && (round >= 8 || !self.meter.is_timed());
            if is_over || barren > 10 || self.meter.executions - last_news > patience {
                break;
            }
            let cases: Vec<Case> =
                (0..BATCH).filter_map(|_| self.specimens.case(&mut self.composer, self.claims)).collect();
            barren = if cases.is_empty() { barren + 1 } else { 0 };
            let plans: Vec<Vec<Program>> =
                cases.iter().map(|case| case.programs(&mut self.composer, self.claims)).collect();
            let batch: Vec<Observed> = plans.iter().flatten().cloned().map(Observed::from).collect();
            let runs = self.meter.run(&batch, How { realm: Realm::Search, detail: Detail::Coverage, steps: STEPS })?;
            let mut runs = runs.as_slice();
            for (case, programs) in cases.into_iter().zip(plans) {
                let own;
                (own, runs) = runs.split_at(programs.len());
                if !own.is_empty() && self.absorb(case, &programs, own)? {
                    last_news = self.meter.executions;
                }
            }
        }
        Ok(())
    }

    /// Says whether the case showed something new.
    fn absorb(&mut self, case: Case, programs: &[Program], runs: &[Run]) -> Result<bool, Stopped> {
        let is_news = runs[0].novelty > 0 || !runs[0].probes.is_subset(&self.covered);
        runs.iter().for_each(|run| self.covered.union_with(&run.probes));
        self.composer.learn(&programs[0], &runs[0], &mut Obstacles::default());
        let scene = edit::keep(&case.program, edit::first(case.program.len() - 1));
        self.composer.harvest(&scene, &runs[0], is_news, None);
        self.specimens.learn(&mut self.composer, &case, &runs[0], is_news);
        match case.verdict(&self.composer.catalog, self.claims, programs, runs) {
            Verdict::Open => {}
            Verdict::Holds => {
                let worth = |case: &Case, probes: &FixedBitSet| {
                    probes.count_ones(..) as i64 * 40 - i64::from(edit::size(&case.program))
                };
                let known = self.best.get(&case.claim);
                if known.is_none_or(|(other, probes)| worth(other, probes) < worth(&case, &runs[0].probes)) {
                    self.best.insert(case.claim, (case, runs[0].probes.clone()));
                }
            }
            Verdict::Broken => self.inquire(case)?,
        }
        Ok(is_news)
    }

    fn inquire(&mut self, case: Case) -> Result<(), Stopped> {
        let asked = self.inquiries.entry((case.claim, case.origins())).or_default();
        *asked += 1;
        if *asked > INQUIRIES && !asked.is_power_of_two() {
            return Ok(());
        }
        let case = self.root_cause(case)?;
        if let Some((culprit, _)) = blame::find(&mut self.composer, self.meter, self.claims, &case, Realm::Search)? {
            let rank = |case: &Case| (case.claim, edit::size(&case.program));
            if self.suspects.get(&culprit).is_none_or(|known| rank(&case) < rank(known)) {
                self.suspects.insert(culprit, case);
            }
        }
        Ok(())
    }

    /// A collection whose size is wrong fails most oracles. Only the first that it fails is news.
    fn root_cause(&mut self, case: Case) -> Result<Case, Stopped> {
        for earlier in self.specimens.earlier_cases(&mut self.composer, self.claims, &case) {
            if earlier.try_out(&mut self.composer, self.meter, self.claims, Realm::Search)?.0 == Verdict::Broken {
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
                Ok(blame::find(composer, meter, claims, case, Realm::Search)?.is_some())
            })?;
            let shrunk = self.root_cause(shrunk)?;
            let culprit = blame::find(&mut self.composer, self.meter, claims, &shrunk, Realm::Confirm)?;
            if let Some(((culprit, rival), test)) = culprit.zip(shrunk.test(&mut self.composer, claims))
                && breaches.get(&culprit).is_none_or(|known| shrunk.claim < known.claim)
            {
                let layout = self.composer.catalog.layout;
                let mut unseen =
                    self.covered.zeroes().filter_map(|probe| Some(&layout.methods[layout.probes.get(probe)?.method]));
                let is_partly_seen = unseen.any(|method| Culprit::of(method) == culprit);
                breaches.insert(culprit.clone(), Breach { claim: shrunk.claim, culprit, rival, test, is_partly_seen });
            }
        }
        Ok(blame::without_echoes(self.composer.catalog.index, breaches.into_values().collect()))
    }

    fn upheld(&mut self, breaches: &[Breach]) -> Result<Vec<TestCase>, Stopped> {
        const MOST: usize = 2;
        let (claims, subject) = (self.claims, self.composer.catalog.subject);
        let mut candidates: Vec<(usize, Case, FixedBitSet)> = Vec::new();
        for (claim, (case, probes)) in &self.best {
            let Claim::Oracle(oracle) = *claim else { continue };
            let methods = &claims.oracles[oracle].methods;
            let is_own = |method: &Member| {
                implementation(subject.index, &subject.target, method) == Some(subject.target.clone())
            };
            let is_doubted = self.inquiries.keys().any(|(other, _)| other == claim)
                || breaches.iter().any(|breach| methods.iter().any(|method| method.name == breach.culprit.method));
            if methods.first().is_some_and(is_own) && !is_doubted {
                candidates.push((oracle, case.clone(), probes.clone()));
            }
        }
        // What relates two methods says more than what one of them does alone.
        candidates.sort_by_key(|(oracle, _, probes)| {
            std::cmp::Reverse((claims.oracles[*oracle].methods.len(), probes.count_ones(..)))
        });
        let mut upheld = Vec::new();
        for (oracle, case, probes) in candidates.into_iter().take(MOST) {
            let about = |probe: &usize| {
                let method = &self.composer.catalog.layout.methods[self.composer.catalog.layout.probes[*probe].method];
                claims.oracles[oracle].methods.iter().any(|own| own.name == method.name)
            };
            let probes: FixedBitSet = probes.ones().filter(about).collect();
            let shrunk = self.shrink(&case, &|composer, meter, case| {
                let (verdict, runs) = case.try_out(composer, meter, claims, Realm::Search)?;
                Ok(verdict == Verdict::Holds && probes.is_subset(&runs[0].probes))
            })?;
            upheld.extend(shrunk.test(&mut self.composer, claims).filter(|_| !probes.is_clear()));
        }
        Ok(upheld)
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
            Finisher::new(&mut self.composer, self.meter, &nothing).shrink_while(&case.program, &judge)?;
        let length = program.len();
        let mut smaller = without_a_pair(&program);
        while let Some(candidate) = smaller.pop() {
            if judge(&mut self.composer, self.meter, &candidate)? {
                smaller = without_a_pair(&candidate);
                program = candidate;
            }
        }
        if program.len() < length {
            program = Finisher::new(&mut self.composer, self.meter, &nothing).shrink_while(&program, &judge)?;
        }
        Ok(Case { program, ..*case })
    }
}

/// Near twins stay equal only if a call is taken from both at once.
fn without_a_pair(program: &Program) -> Vec<Program> {
    let calls = &program.statements;
    let idle: Vec<usize> = (0..program.len() - 1).filter(|at| !program.is_used(*at)).collect();
    let pairs = idle.iter().flat_map(|one| idle.iter().map(move |other| (*one, *other)));
    pairs
        .filter(|&(one, other)| {
            one < other && calls[one].op == calls[other].op && calls[one].receiver() != calls[other].receiver()
        })
        .map(|(one, other)| edit::keep(program, edit::first(program.len()) & !(1 << one | 1 << other)))
        .collect()
}

type Shows<'s> = &'s dyn Fn(&mut Composer, &mut Meter, &Case) -> Result<bool, Stopped>;

impl Case {
    fn try_out(
        &self,
        composer: &mut Composer,
        meter: &mut Meter,
        claims: &Claims,
        realm: Realm,
    ) -> Result<(Verdict, Vec<Run>), Stopped> {
        let programs = self.programs(composer, claims);
        let batch: Vec<Observed> = programs.iter().cloned().map(Observed::from).collect();
        let runs = meter.run(&batch, How { realm, detail: Detail::Coverage, steps: MANY_STEPS })?;
        Ok((self.verdict(&composer.catalog, claims, &programs, &runs), runs))
    }
}
