//! `check.json`, `check.sarif` and the printed summary. `docs/check.md` explains each field.

use std::collections::BTreeSet;

use mockless_project::sarif::{self, Alert};
use mockless_project::{EngineError, Event, Events, Settings, files};
use serde::Serialize;

use crate::problem::Problem;
use crate::runs::NotJudged;

const FORMAT: u32 = 1;

/// All tests are run together in this many orders.
pub const ORDERS: u32 = 2;

/// The summary shows this many problems, and this many tests that are not judged.
const MOST_PRINTED: usize = 30;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    format: u32,
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    summary: Summary,
    tests: Vec<TestReport>,
    measured_against: MeasuredAgainst,
    classes: Vec<ClassReport>,
    notes: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum Status {
    Clean,
    Problems,
    Skipped,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Clean,
    Problems,
    NotJudged,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary {
    tests: usize,
    clean: usize,
    with_problems: usize,
    not_judged: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TestReport {
    pub name: String,
    pub file: String,
    pub line: u32,
    pub verdict: Verdict,
    pub problems: Vec<Problem>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_judged: Option<NotJudged>,
    pub passes_alone: Option<bool>,
    pub passes_in_any_order: Option<bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub depends_on: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub polluted_by: Vec<String>,
    pub reads: Vec<String>,
    pub methods_under_test: Vec<MethodUnderTest>,
    pub adds: Option<Adds>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MethodUnderTest {
    pub name: String,
    pub passes_emptied: Option<bool>,
}

/// What would be lost without one test.
#[derive(Serialize)]
pub struct Adds {
    pub lines: Vec<LinesOfClass>,
    pub kills: Vec<Kill>,
}

#[derive(Serialize)]
pub struct LinesOfClass {
    pub class: String,
    pub lines: BTreeSet<u32>,
}

#[derive(Serialize)]
pub struct Kill {
    pub class: String,
    pub method: String,
    pub line: u32,
    pub mutator: String,
    pub description: String,
}

/// The tests that [`Adds`] and the totals of the classes are about.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MeasuredAgainst {
    pub test_classes: BTreeSet<String>,
    pub tests: usize,
}

#[derive(Serialize)]
pub struct ClassReport {
    pub name: String,
    pub lines: Option<LineCount>,
    pub mutants: Option<MutantCount>,
}

#[derive(Serialize)]
pub struct LineCount {
    pub covered: usize,
    pub total: usize,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct MutantCount {
    pub killed: usize,
    pub undecided: usize,
    pub total: usize,
}

impl Report {
    pub fn new(
        tests: Vec<TestReport>,
        measured_against: MeasuredAgainst,
        classes: Vec<ClassReport>,
        notes: Vec<String>,
    ) -> Report {
        let count = |verdict| tests.iter().filter(|test| test.verdict == verdict).count();
        let summary = Summary {
            tests: tests.len(),
            clean: count(Verdict::Clean),
            with_problems: count(Verdict::Problems),
            not_judged: count(Verdict::NotJudged),
        };
        let (status, reason) = if summary.with_problems > 0 {
            (Status::Problems, None)
        } else if summary.clean == 0 && summary.not_judged > 0 {
            (Status::Skipped, Some("No selected test could be judged. Each one's notJudged says why."))
        } else {
            (Status::Clean, None)
        };
        Report { format: FORMAT, status, reason, summary, tests, measured_against, classes, notes }
    }

    /// Each problem once, with the tests that have it. Those of a field or a helper belong to many.
    fn problems(&self) -> Vec<(&Problem, Vec<&TestReport>)> {
        let mut all: Vec<(&Problem, &TestReport)> =
            self.tests.iter().flat_map(|test| test.problems.iter().map(move |problem| (problem, test))).collect();
        all.sort_by_key(|(problem, _)| (&problem.file, problem.line, problem.code, &problem.message));
        let groups = all.chunk_by(|one, next| one.0 == next.0);
        groups.map(|group| (group[0].0, group.iter().map(|(_, test)| *test).collect())).collect()
    }

    fn not_judged(&self) -> impl Iterator<Item = (&TestReport, &NotJudged)> {
        self.tests.iter().filter_map(|test| Some((test, test.not_judged.as_ref()?)))
    }
}

pub fn publish(settings: &Settings, report: &Report, events: Events) -> Result<(), EngineError> {
    let log = sarif::log_of("mocklesstester/check", &settings.project.base_dir, &settings.build_root, &alerts(report));
    files::write_json(&settings.work_dir.join("check.sarif"), &log)?;
    files::write_json(&settings.work_dir.join("check.json"), report)?;
    print(report, events);
    Ok(())
}

fn alerts(report: &Report) -> Vec<Alert<'_>> {
    let problems = report.problems().into_iter().map(|(problem, tests)| Alert {
        id: &tests[0].name,
        rule: problem.code.name(),
        rule_description: problem.code.meaning(),
        level: "warning",
        message: [format!("{}: {}", named(&tests), problem.message), problem.next_step.to_owned()]
            .into_iter()
            .chain(problem.example.clone())
            .collect::<Vec<_>>()
            .join("\n"),
        file: Some(&problem.file),
        line: Some(problem.line),
        test: None,
    });
    let not_judged = report.not_judged().map(|(test, why)| Alert {
        id: &test.name,
        rule: "not-judged",
        rule_description: "The test could not be judged in full.",
        level: "note",
        message: format!("{}: {}\n{}", named(&[test]), why.reason, why.next_step),
        file: Some(&test.file),
        line: Some(test.line),
        test: None,
    });
    problems.chain(not_judged).collect()
}

fn print(report: &Report, events: Events) {
    // A test's text must not be taken for the name of an option, which the plugin would spell out.
    let say = |line: String| events(Event::Info { message: line.replace("{option:", "{ option:") });
    let problems = report.problems();
    for (problem, tests) in problems.iter().take(MOST_PRINTED) {
        say(format!(
            "{}:{} [{}] {}: {}",
            problem.file,
            problem.line,
            problem.code.name(),
            named(tests),
            problem.message
        ));
        say(format!("  {}", problem.next_step));
        problem.example.iter().flat_map(|code| code.lines()).for_each(|line| say(format!("    {line}")));
    }
    for (test, why) in report.not_judged().take(MOST_PRINTED) {
        say(format!("{}:{} [not-judged] {}: {}", test.file, test.line, named(&[test]), why.reason));
        say(format!("  {}", why.next_step));
    }
    let left_out = problems.len().saturating_sub(MOST_PRINTED) + report.not_judged().skip(MOST_PRINTED).count();
    if left_out > 0 {
        say(format!("{left_out} more are in check.json."));
    }
    report.notes.iter().for_each(|note| events(Event::Warning { message: note.clone() }));
    let Summary { tests, clean, with_problems, not_judged } = report.summary;
    say(match tests {
        0 => "No test is selected in this module.".to_owned(),
        1 => format!("Checked 1 test: {clean} clean, {with_problems} with problems, {not_judged} not judged."),
        _ => format!("Checked {tests} tests: {clean} clean, {with_problems} with problems, {not_judged} not judged."),
    });
}

fn named(tests: &[&TestReport]) -> String {
    let first = tests[0].name.rsplit('.').next().unwrap_or_default();
    match tests.len() - 1 {
        0 => first.to_owned(),
        rest => format!("{first} and {rest} more"),
    }
}
