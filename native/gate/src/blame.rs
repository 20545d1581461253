//! Traces what javac or a run reported back to the tests, and the statements, that are to blame.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use mockless_emit::{Rendered, RenderedMethod};
use mockless_java::syntax::Tree;
use mockless_java::{imports, tokens};
use mockless_jvm::source::wire::{Failure, Problem};
use mockless_model::{Literal, Test, Text};

use crate::weaken::Flaw;
use crate::{Misconduct, Results, TestResult};

/// One reason to drop a test, or one of its assertions.
#[derive(Debug)]
pub struct Blame {
    /// The blamed test, as an index into `Suite::tests`.
    pub test: usize,
    /// The statement at fault and what is wrong with it, or `None` if the whole test must go.
    pub statement: Option<(usize, Flaw)>,
    /// The reason for the user, as a clause such as "it names a path of this machine".
    pub why: String,
    /// The error, if MocklessTester's own code failed. Losing the test then says nothing about the class under test.
    pub own_fault: Option<String>,
}

impl Blame {
    fn whole(test: usize, why: String) -> Blame {
        Blame { test, statement: None, why, own_fault: None }
    }
}

/// Blames the new test that has a compile error, or those that need the faulty helper or import, if there are any.
pub fn for_error(rendered: &Rendered, error: &Problem) -> Vec<Blame> {
    let line = line_text(rendered, error.line);
    let why = format!("`{line}` did not compile: {}", error.message);
    if let Some(method) = rendered.methods.iter().find(|method| method.lines.contains(&error.line)) {
        // Blame only the assertion for now. If the call itself is wrong, the next round will show that.
        let statement = statement_at(method, error.line).map(|at| (at, Flaw::Assertion));
        return vec![Blame { test: method.test, statement, why, own_fault: None }];
    }
    let tree = Tree::parse(line.to_owned()).ok();
    let import = tree.iter().flat_map(imports::of).next();
    let needs_line = |lines: &RangeInclusive<u32>| {
        lines.contains(&error.line) || import.as_ref().is_some_and(|(it, _)| mentions(rendered, lines, it.name()))
    };
    let methods = rendered.methods.iter().filter(|method| needs_line(&method.lines)).map(|method| method.test);
    let helpers = rendered.helpers.iter().filter(|helper| needs_line(&helper.lines));
    let through_helpers = helpers.flat_map(|helper| helper.tests.iter().copied());
    methods.chain(through_helpers).map(|test| Blame::whole(test, why.clone())).collect()
}

/// Blames each assertion that names one of these folders, since it would pass every rerun and fail on other machines.
pub fn for_local_paths(rendered: &Rendered, tests: &[Test], folders: &[&Path]) -> Vec<Blame> {
    let folders = folders.iter().filter(|folder| folder.parent().is_some());
    let folders: Vec<String> = folders.map(|folder| folder.display().to_string()).collect();
    let is_local = |text: &Text| folders.iter().any(|folder| text.to_string().replace("%20", " ").contains(folder));
    let holds_local = |literal: &Literal| matches!(literal, Literal::String(text) if is_local(text));
    let mut blames = Vec::new();
    for method in &rendered.methods {
        let Some(test) = tests[method.test].case() else {
            if method.lines.clone().any(|line| is_local(&Text::from(line_text(rendered, line)))) {
                blames.push(Blame::whole(method.test, "it names a path of this machine".to_owned()));
            }
            continue;
        };
        let local = test.expected.iter().filter(|(_, expected)| expected.literals().iter().any(holds_local));
        for (&at, _) in local {
            let why = "it expects a path of this machine".to_owned();
            blames.push(Blame { statement: Some((at, Flaw::Assertion)), ..Blame::whole(method.test, why) });
        }
    }
    blames
}

/// Blames the tests that went wrong in a run.
pub fn for_run(rendered: &Rendered, results: &Results) -> Vec<Blame> {
    let unfinished = |test, why| Blame { own_fault: results.own_fault.clone(), ..Blame::whole(test, why) };
    let asked = || rendered.methods.iter().filter_map(|method| Some((method, results.by_test.get(&method.name)?)));
    let mut blames = Vec::new();
    for (method, result) in asked() {
        match result {
            TestResult::Failed(rows) => {
                blames.extend(rows.iter().flatten().map(|it| for_failure(rendered, method, it, results.setting)));
            }
            TestResult::Misbehaved(misconduct) => blames.push(match misconduct {
                Misconduct::Blocked(effect) => Blame::whole(method.test, format!("the guard stopped it ({effect})")),
                Misconduct::DependsOn(read) => Blame::whole(method.test, format!("what it does depends on {read}")),
                Misconduct::LeftBehind(_) => Blame::whole(method.test, format!("it {misconduct}")),
                Misconduct::LostJvm(_) => unfinished(method.test, format!("it {misconduct}")),
            }),
            TestResult::Passed | TestResult::NotRun(_) => {}
        }
    }
    // If a test went wrong, it may be the reason why others did not run, so leave those for the next round.
    if blames.is_empty() {
        for (method, result) in asked() {
            let why = if let TestResult::NotRun(why) = result { Some(why) } else { results.problem.as_ref() };
            blames.extend(why.map(|why| unfinished(method.test, format!("it could not be checked: {why}"))));
        }
    }
    blames
}

/// Returns the worst flaw of each blamed statement, or `None` if a blame is on the whole test.
pub fn flaws(blames: &[Blame]) -> Option<BTreeMap<usize, Flaw>> {
    let mut flaws = BTreeMap::new();
    for blame in blames {
        let (at, flaw) = blame.statement?;
        flaws.entry(at).and_modify(|known: &mut Flaw| *known = flaw.max(*known)).or_insert(flaw);
    }
    Some(flaws)
}

fn for_failure(rendered: &Rendered, method: &RenderedMethod, failure: &Failure, setting: &str) -> Blame {
    // Take the outermost frame in the method, since inner ones may be in lambdas that earlier statements made.
    let line = failure.lines.iter().rev().copied().find(|line| method.lines.contains(line));
    let flaw = if failure.assertion { Flaw::Assertion } else { Flaw::Statement };
    let culprit = line.map_or("it".to_owned(), |line| format!("`{}`", line_text(rendered, line)));
    let why = match &failure.moves_with {
        Some(read) => format!("{culprit} depends on {read}"),
        None => format!("{culprit} failed when run {setting}: {}", failure.message),
    };
    let statement = line.and_then(|line| statement_at(method, line)).map(|at| (at, flaw));
    Blame { test: method.test, statement, why, own_fault: None }
}

fn statement_at(method: &RenderedMethod, line: u32) -> Option<usize> {
    method.statement_lines.iter().find(|(lines, _)| lines.contains(&line)).map(|(_, at)| *at)
}

fn line_text(rendered: &Rendered, line: u32) -> &str {
    line.checked_sub(1).and_then(|at| rendered.source.lines().nth(at as usize)).unwrap_or_default().trim()
}

fn mentions(rendered: &Rendered, lines: &RangeInclusive<u32>, name: &str) -> bool {
    let text = (1..).zip(rendered.source.lines()).filter(|(number, _)| lines.contains(number));
    tokens::words(&text.map(|(_, line)| line).collect::<Vec<_>>().join("\n")).contains(name)
}
