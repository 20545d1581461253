//! The loop for one class: choose targets, plan, generate and repair, slice what stays uncovered, and know when to stop.

use mockless_model::{Member, SourceTest};
use mockless_threads::map_at_once;

use crate::check::Disagreement;
use crate::context::{self, Method, TargetPath};
use crate::conversation::Conversation;
use crate::fixer::DraftResult;
use crate::initializer::Skeleton;
use crate::jvm::{Halted, Passed, Survivor};
use crate::measures::{ComplexMethod, Measures, Stop};
use crate::planner::Targets;
use crate::team::Team;
use crate::{Assignment, Jvm, Model};

/// A control-flow path that is still uncovered after this many rounds of plans is given up as infeasible.
const TRIES_FOR_A_PATH: usize = 2;

const SLICED_PER_ITERATION: usize = 2;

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
    let skeleton = Skeleton::new(checker.knowledge.index(), assignment.test_class, assignment.settings.framework);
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

impl Rounds<'_> {
    fn run(&mut self) -> Result<Stop, Halted> {
        let settings = self.assignment.settings;
        loop {
            let targets = self.targets();
            let is_idle = targets.paths.is_empty() && targets.mutants.is_empty();
            let stops = [
                (is_idle && self.is_covered(), Stop::Covered),
                ((self.assignment.is_late)(), Stop::Time),
                (self.conversation.state().has_ended, Stop::Model),
                (self.outcome.measures.iterations >= settings.iterations, Stop::Iterations),
                (self.idle_iterations >= settings.patience.max(1), Stop::Patience),
                (is_idle, Stop::NothingToPlan),
            ];
            if let Some((_, stop)) = stops.into_iter().find(|(applies, _)| *applies) {
                return Ok(stop);
            }
            self.outcome.measures.iterations += 1;
            let kept = self.follow_plans(targets)? + self.slice()?;
            self.idle_iterations = if kept == 0 { self.idle_iterations + 1 } else { 0 };
        }
    }

    fn targets(&self) -> Targets {
        let (checker, settings) = (&self.assignment.checker, self.assignment.settings);
        let is_covered = self.is_covered();
        let seed = settings.seed.wrapping_add(self.outcome.measures.iterations as u64);
        let gaps = self.jvm.coverage().gaps();
        let mut paths =
            context::choose_paths(checker.knowledge, checker.target, &gaps, settings.paths, seed, &self.tried_paths);
        let tries = match (is_covered, settings.hunts_mutants) {
            (false, _) => TRIES_FOR_A_PATH,
            (true, true) => 1,
            (true, false) => 0,
        };
        paths.retain(|path| self.tried_paths.iter().filter(|tried| tried.is_same(path)).count() < tries);
        // Turn to mutants as soon as coverage stalls, or unreachable lines would hold them up for ever.
        let is_time_for_mutants =
            settings.hunts_mutants && (is_covered || paths.is_empty() || self.idle_iterations > 0);
        let mut mutants = if is_time_for_mutants { self.jvm.survivors() } else { Vec::new() };
        mutants.retain(|mutant| !self.tried_mutants.contains(mutant));
        mutants.truncate(2 * settings.max_plans);
        Targets { paths, mutants }
    }

    fn is_covered(&self) -> bool {
        let coverage = self.jvm.coverage();
        let (covered, missed) = (f64::from(coverage.lines(..).covered), coverage.missed(..) as f64);
        covered * 100.0 >= (covered + missed) * self.assignment.settings.target_coverage
    }

    fn follow_plans(&mut self, targets: Targets) -> Result<usize, Halted> {
        let team = self.team();
        let plans = team.plan(&targets, &self.setbacks)?;
        let anti_patterns = team.anti_patterns();
        let results = map_at_once(&plans, |plan| team.generate(plan, &anti_patterns));
        self.tried_paths.extend(targets.paths);
        self.tried_mutants.extend(targets.mutants);
        self.take(results.into_iter().filter_map(Result::transpose).collect::<Result<_, _>>()?)
    }

    /// Slices each complex method once, after a plan has aimed at it and left lines uncovered.
    fn slice(&mut self) -> Result<usize, Halted> {
        let Some(complexity) = self.assignment.settings.slice_complexity else { return Ok(0) };
        if self.is_covered() || self.conversation.state().has_ended || (self.assignment.is_late)() {
            return Ok(0);
        }
        let missed = |method: &Method| self.jvm.coverage().missed(method.lines.clone());
        let mut due: Vec<&Method> = self.methods.iter().filter(|method| method.complexity > complexity).collect();
        due.retain(|method| {
            let was_planned = self.tried_paths.iter().any(|path| path.method.member == method.member);
            was_planned && missed(method) > 0 && !self.sliced.contains(&method.member)
        });
        due.sort_by_key(|method| std::cmp::Reverse(missed(method)));
        due.truncate(SLICED_PER_ITERATION);
        let team = self.team();
        let anti_patterns = team.anti_patterns();
        let results = map_at_once(&due, |method| team.test_slices(method, &anti_patterns));
        self.sliced.extend(due.iter().map(|method| method.member.clone()));
        self.take(results.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    /// Offers the passing tests to the JVM, and returns how many it kept for new coverage or kills.
    fn take(&mut self, results: Vec<DraftResult>) -> Result<usize, Halted> {
        let checker = &self.assignment.checker;
        let passed: Vec<&Passed> = results.iter().filter_map(|one| one.result.as_ref().ok()).collect();
        let taken = self.jvm.offer(&passed)?;
        let kept = taken.iter().filter(|taken| **taken).count();
        let mut taken = taken.into_iter();
        for DraftResult { goal, result, repair, disagreements } in results {
            self.outcome.measures.count(repair);
            match result {
                Ok(Passed { test, .. }) => {
                    checker.memory.iter().for_each(|memory| memory.record_gold(checker.target, &test.source));
                    if taken.next() != Some(true) {
                        self.setbacks.push(format!("{goal} (it passed, but reached nothing new)"));
                    }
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
        measures.sliced_methods = self.sliced.len();
        measures.spent = state.spent;
        self.outcome.notes.extend(state.notes.iter().cloned());
        self.outcome
    }
}
