//! Tests a controller through `MockMvc`. Each handler gets a request that is right by construction, and then requests
//! that differ from it in one thing. That thing is the cause in a test's name, and so is proved by how it was found.

mod adoption;
mod boundaries;
mod checks;
mod finish;
mod links;
mod ordinary;
mod reply;
mod rows;
mod scenario;
mod state;
mod tables;
mod titles;
mod usual;
mod variations;
mod worlds;

use std::collections::BTreeSet;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use mockless_model::{ClassName, Member, TestCase};
use tracing::debug;

use super::{Suite, SuiteBuilder, TakenPath};
use crate::Subject;
use crate::endpoints::{Controller, Endpoint};
use crate::executor::{Layout, Mutant, Stopped};
use crate::tuning::*;
use reply::Verdict;
use scenario::Trial;
use worlds::{Recipe, World};

/// The tests by request that have been found so far, and what they leave to do.
pub(crate) struct Requests<'a> {
    subject: &'a Subject<'a>,
    layout: &'a Layout,
    /// The probes that the existing tests or these hit.
    pub covered: FixedBitSet,
    /// Whether a request was left out for lack of time.
    pub has_hurried: bool,
    mutants: Vec<Mutant>,
    live: Vec<usize>,
    tests: Vec<RequestTest>,
    ordinary: Vec<Trial<'a>>,
    worlds: Vec<(ClassName, Recipe, Option<Rc<World>>)>,
    /// The constraints and the exceptions that have a test, since one test of each is enough for a controller.
    shown: BTreeSet<String>,
}

struct RequestTest {
    /// The test as it is printed, and as the worker runs it.
    printed: TestCase,
    runnable: TestCase,
    kills: Vec<usize>,
    rank: usize,
}

/// A request that has been tried, and may become a test.
struct Candidate<'a> {
    trial: Trial<'a>,
    /// The one thing in which it differs from the ordinary request. It is empty if only the source can tell.
    cause: Option<String>,
    purpose: Purpose,
}

/// Why a request is worth a test, the best reason first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Purpose {
    /// It shows what the handler is for.
    Ordinary,
    /// It shows something that no coverage does, such as a refusal by Spring.
    Contract,
    /// It breaks a constraint.
    Violation,
    /// It is just within constraints.
    Limit,
    /// It is a test only if it covers or kills something.
    Gain,
}

struct Stage<'s, 'a, 'b> {
    builder: &'s mut SuiteBuilder<'a, 'b>,
    state: &'s mut Requests<'a>,
}

impl<'a> Requests<'a> {
    pub fn new(subject: &'a Subject<'a>, layout: &'a Layout) -> Self {
        let (has_hurried, mutants, live, tests, ordinary, worlds, shown) = Default::default();
        Requests {
            subject,
            layout,
            covered: layout.baseline.clone(),
            has_hurried,
            mutants,
            live,
            tests,
            ordinary,
            worlds,
            shown,
        }
    }

    /// Writes the tests that follow from the annotations.
    pub fn write(&mut self, builder: &mut SuiteBuilder<'a, '_>) -> Result<(), Stopped> {
        let subject = self.subject;
        let mut stage = Stage { builder, state: self };
        for controller in &subject.controllers {
            let mut candidates = Vec::new();
            for endpoint in controller.endpoints.iter().filter(|it| is_selected(subject, controller, it)) {
                if !stage.is_out_of_time(None) {
                    candidates.extend(stage.ordinary(controller, endpoint)?);
                }
            }
            let ordinary: Vec<Trial> = candidates.iter().map(|it| it.trial.clone()).collect();
            let deadline = stage.builder.meter.spent() + VARIED_REQUESTS_SHARE;
            for trial in &ordinary {
                candidates.extend(stage.variations(trial, deadline)?);
            }
            stage.state.ordinary.extend(ordinary);
            stage.keep_best(candidates)?;
            if crate::wanted(subject, stage.state.layout).is_subset(&stage.state.covered) {
                break;
            }
        }
        Ok(())
    }

    /// The class as the rest of the search is to see it, for which these tests count as existing ones.
    pub fn rest(&self) -> Option<(Subject<'a>, Layout)> {
        if self.tests.is_empty() {
            return None;
        }
        let survivors = Some(self.live.iter().map(|&id| (id, self.mutants[id].clone())).collect());
        Some((
            Subject { survivors, ..self.subject.clone() },
            Layout { baseline: self.covered.clone(), ..self.layout.clone() },
        ))
    }

    /// Turns the suite's plain calls of handlers into requests where that loses nothing, and puts these tests first.
    pub fn join(
        &mut self,
        builder: &mut SuiteBuilder<'a, '_>,
        suite: &mut Suite,
        paths: &mut Vec<TakenPath>,
    ) -> Result<(), Stopped> {
        let mut stage = Stage { builder, state: self };
        for ((test, path), kills) in suite.tests.iter_mut().zip(&*paths).zip(&suite.kills) {
            if !stage.is_out_of_time(None)
                && let Some(mut request) = stage.adopted(test, &path.probes, kills)?
            {
                request.restoration.blocks.append(&mut test.restoration.blocks);
                request.restoration.removals.append(&mut test.restoration.removals);
                *test = request;
            }
        }
        let mut tests = std::mem::take(&mut self.tests);
        tests.sort_by_key(|test| test.rank);
        if builder.mutants.is_empty() && !tests.is_empty() {
            builder.find_mutants()?;
        }
        let mut runnable: Vec<TestCase> = tests.iter().map(|test| test.runnable.clone()).collect();
        crate::ambient::attach_restorations(&mut builder.composer.catalog, builder.meter, &mut runnable)?;
        for (test, run) in tests.iter_mut().zip(&runnable) {
            test.printed.restoration.blocks.extend(run.restoration.blocks.iter().cloned());
            test.printed.restoration.removals.clone_from(&run.restoration.removals);
        }
        paths.splice(0..0, builder.paths(&runnable)?);
        suite.kills.splice(0..0, tests.iter().map(|test| test.kills.clone()));
        suite.spares.iter_mut().for_each(|spare| spare.replaces += tests.len());
        suite.tests.splice(0..0, tests.into_iter().map(|test| test.printed));
        Ok(())
    }
}

impl<'a> Stage<'_, 'a, '_> {
    /// Finishes the candidates that are worth a test, the most important first in case time runs out.
    fn keep_best(&mut self, candidates: Vec<Candidate<'a>>) -> Result<(), Stopped> {
        if candidates.is_empty() {
            return Ok(());
        }
        self.builder.find_mutants()?;
        if self.state.mutants.is_empty() {
            let open = crate::survivors::open(self.state.subject, self.state.layout);
            self.state.live = open.unwrap_or_else(|| self.untested_mutants());
            self.state.mutants = self.builder.mutants.clone();
            self.state.live.retain(|&mutant| mutant < self.builder.mutants.len());
        }
        let first = self.state.tests.iter().map(|test| test.rank + 1).max().unwrap_or(0);
        let mut waiting: Vec<(usize, Candidate)> = (first..).zip(candidates).collect();
        waiting.sort_by_key(|(_, it)| it.purpose);
        let (deadline, mut tries_for_kills) = (self.builder.meter.spent() + FINISHING_REQUESTS_SHARE, 0);
        for round in 0..3 {
            for (rank, candidate) in std::mem::take(&mut waiting) {
                let gains = !(&candidate.trial.probes & self.builder.wanted).is_subset(&self.state.covered);
                let is_due = candidate.purpose < Purpose::Gain && self.is_untested(candidate.trial.scenario.endpoint);
                let is_needed = match round {
                    0 => gains || (is_due && candidate.purpose == Purpose::Ordinary),
                    _ => is_due,
                };
                let may_kill =
                    round == 2 && !self.builder.mutants_in(&candidate.trial.probes, &self.state.live).is_empty();
                let is_tried_for_kills = may_kill && tries_for_kills < MOST_REQUESTS_TRIED_FOR_KILLS;
                if !is_needed && !is_tried_for_kills {
                    waiting.push((rank, candidate));
                    continue;
                }
                if self.is_out_of_time((round > 0).then_some(deadline)) {
                    continue;
                }
                tries_for_kills += usize::from(!is_needed);
                let Some(test) = self.finish(&candidate, rank)? else { continue };
                if is_needed || !test.kills.is_empty() {
                    debug!(cause = candidate.cause, kills = test.kills.len(), "kept a request");
                    self.state.covered.union_with(&candidate.trial.probes);
                    self.state.live.retain(|mutant| !test.kills.contains(mutant));
                    self.state.tests.push(test);
                }
            }
        }
        Ok(())
    }

    /// Without a `deadline`, the work is worth overdrawing a short budget for, as a handler's first test is.
    fn is_out_of_time(&mut self, deadline: Option<f64>) -> bool {
        let meter = &self.builder.meter;
        let is_late = meter.is_past(WRITING_ENDS) || deadline.is_some_and(|it| meter.is_late(it));
        self.state.has_hurried |= is_late;
        is_late
    }

    /// The mutants in the methods that no existing test reaches. A handler that only names a view counts too.
    fn untested_mutants(&self) -> Vec<usize> {
        let is_open = |mutant: &Mutant| {
            let name = mutant.method.name.strip_prefix("lambda$").and_then(|it| it.split('$').next());
            is_named(self.state.subject, name.unwrap_or(&mutant.method.name)) && self.is_unreached(&mutant.method)
        };
        (0..self.builder.mutants.len()).filter(|&id| is_open(&self.builder.mutants[id])).collect()
    }

    fn is_untested(&self, endpoint: &Endpoint) -> bool {
        self.is_unreached(&endpoint.handler)
    }

    /// Whether this is a method of the class under test that no existing test runs.
    fn is_unreached(&self, method: &Member) -> bool {
        let layout = self.state.layout;
        let Some(method) = layout.methods.iter().position(|it| it == method) else { return false };
        layout.baseline.ones().all(|probe| layout.probes[probe].method != method)
    }

    /// Whether a test may expect this of a request that was meant to go wrong.
    fn may_expect(&self, trial: &Trial) -> bool {
        let is_of_advice = trial.scenario.controller.class != self.state.subject.target;
        match trial.verdict {
            Verdict::Success | Verdict::Refusal | Verdict::Threw => true,
            // That a catch-all turns a client's mistake into an error of the server is news only of the catch-all.
            Verdict::Fault => is_of_advice || trial.reply.get("resolved").is_none(),
            Verdict::Broken => false,
        }
    }
}

fn is_selected(subject: &Subject, controller: &Controller, endpoint: &Endpoint) -> bool {
    controller.class != subject.target || is_named(subject, &endpoint.handler.name)
}

fn is_named(subject: &Subject, method: &str) -> bool {
    let is_in = |names: &[String]| names.iter().any(|name| name == method);
    (subject.only_methods.is_empty() || is_in(&subject.only_methods)) && !is_in(&subject.except_methods)
}
