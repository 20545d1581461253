//! Repairs one test that a model wrote. Fixed rules are tried first, and then the model is shown the error (Fixer I).
//! If its repair breaks a check, it is asked again with the check's findings (Fixer II).

use mockless_model::SourceTest;
use mockless_repair::Rule;
use serde_json::{Value, json};

use crate::check::{self, Disagreement, Finding, Level};
use crate::conversation::{Request, merged};
use crate::jvm::{Diagnostic, Fault, Halted, Passed};
use crate::measures::{Repair, Stage};
use crate::memory::Recipe;
use crate::team::{Team, View};
use crate::{briefing, justification, repair, reply};

/// The most repairs without a model for one version of a test. Each costs a compilation and a run.
const MOST_RULE_REPAIRS: usize = 12;

const MOST_FINDINGS: usize = 8;

/// What became of one test that the model wrote, after any repairs.
pub(crate) struct DraftResult {
    pub goal: String,
    /// The passing test, or the last error if it never passed.
    pub result: Result<Passed, String>,
    /// How the repair of the test went. `None` if it passed as it was written.
    pub repair: Option<Repair>,
    pub disagreements: Vec<Disagreement>,
}

/// A version of the test, the result of running it, and the repairs that led to it.
struct Version {
    source: String,
    result: Result<Passed, Fault>,
    stage: Option<Stage>,
    corrections: Vec<String>,
    disagreements: Vec<Disagreement>,
}

/// A repair by the model that was refused, with the findings that Fixer II is asked to resolve.
struct Violation {
    source: String,
    findings: Vec<Finding>,
    /// Why Fixer II's last answer was refused.
    objection: Option<String>,
}

struct RepairSession<'a> {
    team: Team<'a>,
    goal: &'a str,
    view: View<'a>,
    rounds: usize,
    report: Repair,
}

impl Team<'_> {
    /// Repairs a draft if `result`, which is that of validating it, is a fault. The model gets at most `rounds` tries.
    pub fn repair(
        &self,
        (draft, result): (String, Result<Passed, Fault>),
        goal: &str,
        view: View,
        rounds: usize,
    ) -> Result<DraftResult, Halted> {
        let Err(fault) = &result else {
            let result = result.map_err(|fault| fault.headline());
            return Ok(DraftResult { goal: goal.to_owned(), result, repair: None, disagreements: vec![] });
        };
        let report = Repair {
            test: reply::test_name(&draft),
            failure: fault.kind(),
            error: fault.headline(),
            caught: Default::default(),
            repaired_by: None,
            recipes_retrieved: 0,
            justifications_rejected: 0,
        };
        let mut session = RepairSession { team: *self, goal, view, rounds, report };
        let first = Version { source: draft.clone(), result, stage: None, corrections: vec![], disagreements: vec![] };
        let last = session.repair(first)?;
        Ok(session.close(&draft, last))
    }
}

impl RepairSession<'_> {
    fn repair(&mut self, first: Version) -> Result<Version, Halted> {
        let mut current = self.repair_without_model(first)?;
        let mut violation = None;
        for _ in 0..self.rounds {
            let Some(fault) = current.result.as_ref().err().cloned() else { break };
            if (self.team.assignment.is_late)() {
                break;
            }
            if violation.is_none() {
                let Some((source, correction)) = self.ask_fixer_one(&current, &fault) else { break };
                violation = self.adopt(&mut current, source, correction, Stage::Fixer1)?;
            }
            let Some(open) = &mut violation else { continue };
            let Some((source, answer)) = self.ask_fixer_two(&current, open) else { break };
            // Ignore advisory findings if the test compiles and passes, since they may be false.
            let mut remaining = self.team.assignment.checker.check_repair(&current.source, &source);
            if !remaining.is_empty()
                && !remaining.iter().any(Finding::is_binding)
                && self.team.validate(&source)?.is_ok()
            {
                remaining.clear();
            }
            match justification::check(&answer, &source, &open.findings, &remaining) {
                Ok(cause) => violation = self.adopt(&mut current, source, cause, Stage::Fixer2)?,
                Err(objection) => {
                    self.report.justifications_rejected += 1;
                    open.objection = Some(objection);
                }
            }
        }
        Ok(current)
    }

    /// Makes the model's repair the current version. Returns a violation instead if the repair has a binding finding,
    /// or still fails and has any finding.
    fn adopt(
        &mut self,
        current: &mut Version,
        source: String,
        correction: String,
        stage: Stage,
    ) -> Result<Option<Violation>, Halted> {
        let mut findings = self.team.assignment.checker.check_repair(&current.source, &source);
        if !findings.iter().any(Finding::is_binding) {
            let next = Version {
                result: self.team.validate(&source)?,
                stage: current.stage.max(Some(stage)),
                corrections: [current.corrections.clone(), vec![correction]].concat(),
                disagreements: [current.disagreements.clone(), check::disagreements(&current.source, &source)].concat(),
                source: source.clone(),
            };
            let next = self.repair_without_model(next)?;
            if next.result.is_ok() || findings.is_empty() {
                *current = next;
                return Ok(None);
            }
        }
        self.report.caught.extend(findings.iter().map(|finding| finding.level));
        findings.sort_by_key(|finding| !finding.is_binding());
        findings.truncate(MOST_FINDINGS);
        Ok(Some(Violation { source, findings, objection: None }))
    }

    /// Applies the repair rules, and replaces wrong expected values with the actual ones, for as long as that helps.
    fn repair_without_model(&mut self, mut version: Version) -> Result<Version, Halted> {
        let checker = &self.team.assignment.checker;
        for _ in 0..MOST_RULE_REPAIRS {
            let Err(fault) = &version.result else { break };
            let levels = checker.check(&version.source).into_iter().map(|finding| finding.level);
            self.report.caught.extend(levels.filter(|level| *level != Level::Iteration));
            if let Some(memory) = checker.memory {
                memory.record_failure(checker.target, &fault.headline(), &version.source, fault.blamed_line());
            }
            if let Some(repaired) = repair::repair(checker, &version.source) {
                let result = self.team.validate(&repaired.source)?;
                // Discard a repair that removed a call and still fails, or the wrong test's values would be pinned.
                if result.is_ok() || repaired.steps.iter().all(|step| !matches!(step.rule, Rule::RemovedCall)) {
                    version.corrections.extend(repaired.steps.into_iter().map(|step| step.description));
                    version.stage = version.stage.max(Some(Stage::Rules));
                    (version.source, version.result) = (repaired.source, result);
                    continue;
                }
            }
            let Fault::Assertion(failed) = fault else { break };
            let pinned = self.pinned(&version.source, failed)?;
            // Give up on a value that has changed since it was put into the test, because it will change again.
            let has_moved = |new: &Disagreement| {
                version.disagreements.iter().any(|old| old.line == new.line && old.actual == new.expected)
            };
            let Some((source, disagreement)) = pinned.filter(|(_, new)| !has_moved(new)) else { break };
            version.corrections.push(format!("Expected the actual value of {}.", disagreement.expression));
            version.disagreements.push(disagreement);
            version.stage = version.stage.max(Some(Stage::Pinning));
            version.result = self.team.validate(&source)?;
            version.source = source;
        }
        Ok(version)
    }

    /// The test with the actual value in the assertion that failed, if that value can be learnt and written.
    fn pinned(&self, source: &str, failed: &Diagnostic) -> Result<Option<(String, Disagreement)>, Halted> {
        let line = failed.lines.first().copied().unwrap_or_default();
        let Some((offset, expression)) = repair::subject_to_pin(source, line) else { return Ok(None) };
        let test = SourceTest { name: reply::test_name(source), source: source.to_owned(), fakes: 0 };
        let actual = self.team.jvm.actual(&test, offset, &expression)?;
        Ok(actual.and_then(|actual| repair::pin(&self.team.assignment.checker, source, line, &actual)))
    }

    /// Shows the model the failure. Returns its repaired test, and its own words on what it changed.
    fn ask_fixer_one(&self, current: &Version, fault: &Fault) -> Option<(String, String)> {
        let step = if matches!(self.view, View::Sliced(_)) { "slice-fixer" } else { "fixer-1" };
        let request = Request { step, view: self.view, values: self.failure(&current.source, fault) };
        let read = |answer: &_| Ok((reply::one_test(answer, self.team.skeleton)?, reply::preamble(answer)));
        self.team.conversation.ask(&request, read)
    }

    /// Shows the model why its last repair was refused. Returns its new test, and the whole answer, which justifies it.
    fn ask_fixer_two(&mut self, current: &Version, violation: &Violation) -> Option<(String, String)> {
        let (checker, fault) = (&self.team.assignment.checker, current.result.as_ref().err()?);
        let recipe = checker.memory.and_then(|memory| memory.nearest_recipe(checker.target, &fault.headline()));
        let gold = checker.memory.and_then(|memory| memory.nearest_gold(checker.target, &current.source));
        self.report.recipes_retrieved += usize::from(recipe.is_some());
        let focus = match self.view {
            View::Sliced(method) => std::slice::from_ref(&method.member),
            View::Class(focus) | View::Methods(focus, _) => focus,
        };
        let view = if matches!(self.view, View::Sliced(_)) { View::Methods(focus, &[]) } else { self.view };
        let with_level = |finding: &Finding| format!("[{}] {finding}", format!("{:?}", finding.level).to_lowercase());
        let values = json!({
            "attempt": (violation.source != current.source).then(|| numbered(&violation.source)),
            "findings": violation.findings.iter().map(with_level).collect::<Vec<_>>(),
            "objection": violation.objection,
            "gold": gold.and_then(briefing::example),
            "recipe": recipe.map(|it| Recipe { diff: it.diff.trim_end().to_owned(), ..it }),
        });
        let known = merged(self.team.briefing(focus, &current.source, None), self.failure(&current.source, fault));
        let request = Request { step: "fixer-2", view, values: merged(known, values) };
        let read = |answer: &_| Ok((reply::one_test(answer, self.team.skeleton)?, answer.text.clone()));
        self.team.conversation.ask(&request, read)
    }

    /// Returns the values for the template `failure.md`, which shows the model a test and its errors.
    fn failure(&self, source: &str, fault: &Fault) -> Value {
        json!({ "goal": self.goal, "test": numbered(source), "errors": fault.report() })
    }

    fn close(mut self, draft: &str, last: Version) -> DraftResult {
        let checker = &self.team.assignment.checker;
        // Remember a test as unfixable only if the model had the time and budget to repair it.
        let had_its_chance = self.rounds > 0 && !self.team.conversation.is_over() && !(self.team.assignment.is_late)();
        match (checker.memory, &last.result) {
            (Some(memory), Ok(_)) => {
                memory.record_fix(checker.target, &self.report.error, &last.corrections.join(" "), draft, &last.source);
            }
            (Some(memory), Err(fault)) if had_its_chance => {
                memory.record_unfixable(checker.target, self.goal, &fault.headline());
            }
            _ => {}
        }
        self.report.repaired_by = last.stage.filter(|_| last.result.is_ok());
        DraftResult {
            goal: self.goal.to_owned(),
            result: last.result.map_err(|fault| fault.headline()),
            repair: Some(self.report),
            disagreements: last.disagreements,
        }
    }
}

pub(crate) fn numbered(source: &str) -> String {
    let lines = (1..).zip(source.lines()).filter(|(_, line)| !line.trim().is_empty());
    lines.map(|(number, line): (u32, _)| format!("{number} {line}")).collect::<Vec<_>>().join("\n")
}
