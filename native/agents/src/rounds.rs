//! The loop for one class: choose targets, plan, generate and repair, slice what stays uncovered, and know when to stop.

use mockless_model::{Member, SourceTest};
use mockless_threads::map_at_once;

use crate::check::Disagreement;
use crate::context::{self, Hurdle, Method, PathChoice, TargetPath};
use crate::conversation::Conversation;
use crate::fixer::DraftResult;
use crate::initializer::Skeleton;
use crate::jvm::{Halted, Passed, Survivor, Taken};
use crate::measures::{ComplexMethod, Measures, Stop};
use crate::planner::Targets;
use crate::team::Team;
use crate::{Assignment, Jvm, Model};

/// A control-flow path that is still uncovered after this many rounds of plans is given up as infeasible.
const TRIES_FOR_A_PATH: usize = 2;

const SLICED_PER_ITERATION: usize = 2;

/// Plans or slices are worth asking for if the class's tokens allow that call, and one for their tests.
const FEWEST_CALLS: usize = 2;

/// What the agents report about one class. The tests themselves stay with the [`Jvm`] that accepted them.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Outcome {
    /// The model's names for the search's tests, by the names that those would otherwise get.
    pub better_names: std::collections::BTreeMap<String, String>,
    pub measures: Measures,
    /// The values that the model expected wrongly, each with the passing test that now expects the actual value.
    pub disagreements: Vec<(SourceTest, Disagreement)>,
    pub notes: Vec<String>,
}

pub fn run(assignment: &Assignment, model: &dyn Model, jvm: &mut dyn Jvm) -> Result<Outcome, Halted> {
    let checker = &assignment.checker;
    let skeleton = Skeleton::new(assignment);
    let conversation = Conversation::new(assignment, model, &skeleton);
    let methods = context::methods(checker.knowledge, checker.target);
    let mut rounds = Rounds {
        assignment,
        conversation: &conversation,
        skeleton: &skeleton,
        methods: &methods,
        jvm,
        outcome: Outcome::default(),
        tried_paths: Vec::new(),
        tried_mutants: Vec::new(),
        sliced: Vec::new(),
        setbacks: Vec::new(),
        idle_iterations: 0,
    };
    rounds.outcome.measures.lines_before = rounds.jvm.coverage().lines(..);
    rounds.outcome.measures.branches_before = rounds.jvm.coverage().branches(..);
    match rounds.jvm.compile(&skeleton.with_placeholder())?.first() {
        Some(error) => rounds.outcome.notes.push(format!(
            "The model was not asked, since even an empty test does not compile: {}. Check that JUnit is on the test \
             compile classpath.",
            error.message
        )),
        None => rounds.outcome.measures.stopped_because = rounds.run()?,
    }
    Ok(rounds.finish())
}

struct Rounds<'a> {
    assignment: &'a Assignment<'a>,
    conversation: &'a Conversation<'a>,
    skeleton: &'a Skeleton,
    methods: &'a [Method],
    jvm: &'a mut dyn Jvm,
    outcome: Outcome,
    tried_paths: Vec<TargetPath>,
    tried_mutants: Vec<Survivor>,
    sliced: Vec<Member>,
    setbacks: Vec<String>,
    /// How many of the latest iterations in a row have added no test.
    idle_iterations: usize,
}

impl<'a> Rounds<'a> {
    fn run(&mut self) -> Result<Stop, Halted> {
        let settings = self.assignment.settings;
        loop {
            let targets = self.targets();
            let has_targets = !targets.paths.is_empty() || !targets.mutants.is_empty();
            let is_idle = !has_targets && self.due_for_slicing().is_empty();
            let is_out_of_tokens = self.conversation.is_over() || self.conversation.calls_left() < FEWEST_CALLS;
            let stops = [
                (is_idle && self.is_covered(), Stop::Covered),
                ((self.assignment.is_late)(), Stop::Time),
                (self.conversation.state().has_ended, Stop::Model),
                (self.outcome.measures.iterations >= settings.iterations, Stop::Iterations),
                (self.idle_iterations >= settings.patience.max(1), Stop::Patience),
                (is_idle, Stop::NothingToPlan),
                (is_out_of_tokens, Stop::Tokens),
            ];
            if let Some((_, stop)) = stops.into_iter().find(|(applies, _)| *applies) {
                return Ok(stop);
            }
            self.outcome.measures.iterations += 1;
            let kept = if has_targets { self.follow_plans(targets)? } else { 0 } + self.slice()?;
            self.idle_iterations = if kept == 0 { self.idle_iterations + 1 } else { 0 };
        }
    }

    fn targets(&self) -> Targets {
        let (checker, settings) = (&self.assignment.checker, self.assignment.settings);
        let is_covered = self.is_covered();
        let seed = settings.seed.wrapping_add(self.outcome.measures.iterations as u64);
        let gaps = self.jvm.coverage().gaps();
        let hurdles = self.hurdles();
        let first: Vec<&Member> = hurdles.iter().map(|(method, _)| &method.member).collect();
        let choice = PathChoice { count: settings.paths, seed, tried: &self.tried_paths, first: &first };
        let mut paths = context::choose_paths(checker.knowledge, checker.target, &gaps, &choice);
        let tries = match (is_covered, settings.follows_search) {
            (false, _) => TRIES_FOR_A_PATH,
            (true, true) => 1,
            (true, false) => 0,
        };
        paths.retain(|path| self.tried_paths.iter().filter(|tried| tried.is_same(path)).count() < tries);
        // Turn to mutants as soon as coverage stalls, or unreachable lines would hold them up for ever.
        let is_time_for_mutants =
            settings.follows_search && (is_covered || paths.is_empty() || self.idle_iterations > 0);
        let mut mutants = if is_time_for_mutants { self.jvm.survivors() } else { Vec::new() };
        mutants.retain(|mutant| !self.tried_mutants.contains(mutant));
        mutants.truncate(2 * settings.max_plans);
        Targets { paths, mutants, hurdles }
    }

    /// What the search is stuck at, among the methods that no plan has aimed at yet.
    fn hurdles(&self) -> Vec<(Method, Hurdle)> {
        let Assignment { checker, settings, has_samples, .. } = self.assignment;
        if !settings.follows_search {
            return Vec::new();
        }
        let all = context::hurdles(checker.knowledge.index(), self.methods, self.jvm.coverage(), *has_samples);
        all.into_iter().filter(|(method, _)| !self.was_planned(method)).take(settings.paths).collect()
    }

    fn was_planned(&self, method: &Method) -> bool {
        self.tried_paths.iter().any(|path| path.method.member == method.member)
    }

    /// How many answers with tests the class's tokens allow after one more call. A quarter is left for repairs.
    fn affordable(&self) -> usize {
        let calls = self.conversation.calls_left().saturating_sub(1);
        calls - calls / 4
    }

    fn is_covered(&self) -> bool {
        let coverage = self.jvm.coverage();
        let (covered, missed) = (f64::from(coverage.lines(..).covered), coverage.missed(..) as f64);
        covered * 100.0 >= (covered + missed) * self.assignment.settings.target_coverage
    }

    fn follow_plans(&mut self, targets: Targets) -> Result<usize, Halted> {
        let team = self.team();
        let plans = team.plan(&targets, &self.setbacks, self.affordable().min(self.assignment.settings.max_plans))?;
        let anti_patterns = team.anti_patterns();
        let results = map_at_once(&plans, |plan| team.generate(plan, &anti_patterns));
        self.tried_paths.extend(targets.paths);
        self.tried_mutants.extend(targets.mutants);
        self.take(results)
    }

    /// The complex methods to slice now, the one with the most to cover first. Each is sliced once: when a plan has
    /// aimed at it and left lines uncovered, or when its lines are covered but its branches are not.
    fn due_for_slicing(&self) -> Vec<&'a Method> {
        let (settings, coverage) = (self.assignment.settings, self.jvm.coverage());
        let Some(complexity) = settings.slice_complexity else { return Vec::new() };
        if self.is_covered() && settings.target_coverage < 100.0 {
            return Vec::new();
        }
        let mut due: Vec<&Method> = self.methods.iter().filter(|method| method.complexity > complexity).collect();
        due.retain(|method| {
            let is_ready = self.was_planned(method) || coverage.missed(method.lines.clone()) == 0;
            is_ready && coverage.open(method.lines.clone()) > 0 && !self.sliced.contains(&method.member)
        });
        due.sort_by_key(|method| std::cmp::Reverse(coverage.open(method.lines.clone())));
        due
    }

    fn slice(&mut self) -> Result<usize, Halted> {
        if self.conversation.is_over() || (self.assignment.is_late)() {
            return Ok(0);
        }
        let mut due = self.due_for_slicing();
        due.truncate(SLICED_PER_ITERATION.min(self.conversation.calls_left() / FEWEST_CALLS));
        let (team, slices_each) = (self.team(), self.affordable() / due.len().max(1));
        let anti_patterns = team.anti_patterns();
        let results = map_at_once(&due, |method| team.test_slices(method, slices_each, &anti_patterns));
        self.sliced.extend(due.iter().map(|method| method.member.clone()));
        self.take(results)
    }

    /// Offers the passing tests of some answers to the JVM, and returns how many it kept for new coverage or kills.
    fn take(&mut self, answers: Vec<Result<Vec<DraftResult>, Halted>>) -> Result<usize, Halted> {
        let checker = &self.assignment.checker;
        let results: Vec<DraftResult> =
            answers.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        let passed: Vec<&Passed> = results.iter().filter_map(|one| one.result.as_ref().ok()).collect();
        let taken = self.jvm.offer(&passed)?;
        let kept = taken.iter().filter(|taken| **taken == Taken::Kept).count();
        let mut taken = taken.into_iter();
        for DraftResult { goal, result, repair, disagreements } in results {
            self.outcome.measures.count(repair);
            match result {
                Ok(Passed { test, .. }) => {
                    checker.memory.iter().for_each(|memory| memory.record_gold(checker.target, &test.source));
                    self.setbacks.extend(match taken.next() {
                        Some(Taken::Kept) | None => None,
                        Some(Taken::NothingNew) => Some(format!("{goal} (it passed, but reached nothing new)")),
                        Some(Taken::ChecksNothing) => Some(format!("{goal} (it passed whatever the class did)")),
                    });
                    self.outcome.disagreements.extend(disagreements.into_iter().map(|found| (test.clone(), found)));
                }
                Err(error) => self.setbacks.push(format!("{goal} (it failed: {error})")),
            }
        }
        if kept > 0 && !(self.assignment.is_late)() {
            self.outcome.measures.search_tests_from_model += self.jvm.resume_search()?;
        }
        Ok(kept)
    }

    fn team(&self) -> Team<'_> {
        let Rounds { assignment, conversation, skeleton, methods, .. } = *self;
        Team { assignment, conversation, skeleton, methods, jvm: self.jvm }
    }

    fn finish(mut self) -> Outcome {
        let (coverage, state) = (self.jvm.coverage(), self.conversation.state());
        let complex = self.methods.iter().filter(|method| method.is_complex()).map(|method| ComplexMethod {
            method: method.signature.clone(),
            complexity: method.complexity,
            lines: coverage.lines(method.lines.clone()),
            branches: coverage.branches(method.lines.clone()),
        });
        let measures = &mut self.outcome.measures;
        measures.complex_methods = complex.filter(|method| method.lines.total > 0).collect();
        measures.lines_after = coverage.lines(..);
        measures.branches_after = coverage.branches(..);
        measures.sliced_methods = self.sliced.len();
        measures.spent = state.spent;
        self.outcome.notes.extend(state.notes.iter().cloned());
        self.outcome
    }
}
