//! Traces what javac or a run reported back to the tests, and the statements, that are to blame.

use std::ops::RangeInclusive;
use std::path::Path;

use mockless_emit::{Rendered, RenderedMethod};
use mockless_java::syntax::Tree;
use mockless_java::{imports, tokens};
use mockless_jvm::source::runner::Run;
use mockless_jvm::source::wire::{Failure, Outcome, Problem};
use mockless_model::{Expected, Literal, Test, Text};

use super::amend::Flaw;

/// Something that is held against one test.
#[derive(Debug)]
pub struct Charge {
    /// An index into the suite's tests.
    pub test: usize,
    /// `None` if the whole test must go.
    pub statement: Option<(usize, Flaw)>,
    /// Completes "Dropped it, because ...".
    pub why: String,
    /// Set if the test is lost to a fault of ours, and so proves nothing about the class.
    pub own_fault: Option<String>,
}

impl Charge {
    fn whole(test: usize, why: String) -> Charge {
        Charge { test, statement: None, why, own_fault: None }
    }
}

/// Nothing, if the error is in none of the code that this run adds.
pub fn for_error(rendered: &Rendered, error: &Problem) -> Vec<Charge> {
    let line = line_text(rendered, error.line);
    let why = format!("`{line}` did not compile: {}", error.message);
    if let Some(method) = rendered.methods.iter().find(|method| method.lines.contains(&error.line)) {
        // If it is the call that is wrong rather than the assertion, the next round will show that.
        let statement = statement_at(method, error.line).map(|at| (at, Flaw::Assertion));
        return vec![Charge { test: method.test, statement, why, own_fault: None }];
    }
    let tree = Tree::parse(line.to_owned()).ok();
    let import = tree.iter().flat_map(imports::of).next();
    let needs_line = |lines: &RangeInclusive<u32>| {
        lines.contains(&error.line) || import.as_ref().is_some_and(|(it, _)| mentions(rendered, lines, it.name()))
    };
    let methods = rendered.methods.iter().filter(|method| needs_line(&method.lines)).map(|method| method.test);
    let helpers = rendered.helpers.iter().filter(|helper| needs_line(&helper.lines));
    methods
        .chain(helpers.flat_map(|helper| helper.tests.iter().copied()))
        .map(|test| Charge::whole(test, why.clone()))
        .collect()
}

/// An expected text that names a folder of this machine holds in every run here, and nowhere else.
pub fn for_local_paths(rendered: &Rendered, tests: &[Test], folders: &[&Path]) -> Vec<Charge> {
    let folders = folders.iter().filter(|folder| folder.parent().is_some());
    let folders: Vec<String> = folders.map(|folder| folder.display().to_string()).collect();
    let is_local = |text: &Text| folders.iter().any(|folder| text.to_string().replace("%20", " ").contains(folder));
    let holds_local = |literal: &Literal| matches!(literal, Literal::String(text) if is_local(text));
    let mut charges = Vec::new();
    for method in &rendered.methods {
        let Some(test) = tests[method.test].case() else {
            if method.lines.clone().any(|line| is_local(&Text::from(line_text(rendered, line)))) {
                charges.push(Charge::whole(method.test, "it names a path of this machine".to_owned()));
            }
            continue;
        };
        let local = test.expected.iter().filter(|(_, expected)| match expected {
            Expected::Equals(literal) => holds_local(literal),
            Expected::Elements(literals) => literals.iter().any(holds_local),
            Expected::StartsWith(text) | Expected::Throws { message: Some(text), .. } => is_local(text),
            _ => false,
        });
        charges.extend(local.map(|(&at, _)| Charge {
            test: method.test,
            statement: Some((at, Flaw::Assertion)),
            why: "it expects a path of this machine".to_owned(),
            own_fault: None,
        }));
    }
    charges
}

/// `setting` says how the tests were run, such as "alone".
pub fn for_run(rendered: &Rendered, asked: &[&str], run: &Run, setting: &str) -> Vec<Charge> {
    let unfinished = |test, why| Charge { own_fault: run.own_fault.clone(), ..Charge::whole(test, why) };
    let mut charges = Vec::new();
    for method in rendered.methods.iter().filter(|method| asked.contains(&method.name.as_str())) {
        // A table has an outcome for each row.
        let outcomes = run.outcomes.iter().filter(|outcome| outcome.method == method.name);
        charges.extend(outcomes.flat_map(|outcome| for_outcome(rendered, method, outcome, setting)));
        if let Some((_, how)) = run.lost.iter().find(|(lost, _)| *lost == method.name) {
            charges.push(unfinished(method.test, format!("it {how}")));
        }
    }
    // After a charge, silence about other tests may be a mere consequence, and the next round will tell.
    if charges.is_empty() {
        let unproven = |name: &str| asked.contains(&name) && (run.problem.is_some() || !run.mentions(name));
        let why = format!("it could not be checked: {}", run.problem.as_deref().unwrap_or("JUnit did not run it"));
        let methods = rendered.methods.iter().filter(|method| unproven(&method.name));
        charges.extend(methods.map(|method| unfinished(method.test, why.clone())));
    }
    charges
}

/// For a run in scenarios, which mentions only the tests that did not hold in all.
pub fn for_scenarios(rendered: &Rendered, asked: &[&str], run: &Run) -> Vec<Charge> {
    let doubted: Vec<&str> = asked.iter().copied().filter(|name| run.problem.is_some() || run.mentions(name)).collect();
    for_run(rendered, &doubted, run, "with other answers")
}

fn for_outcome(rendered: &Rendered, method: &RenderedMethod, outcome: &Outcome, setting: &str) -> Vec<Charge> {
    if let Some(effect) = &outcome.blocked {
        return vec![Charge::whole(method.test, format!("the guard stopped it ({effect})"))];
    }
    if let Some(read) = &outcome.depends_on {
        return vec![Charge::whole(method.test, format!("what it does depends on {read}"))];
    }
    if let Some(trace) = &outcome.left_behind {
        return vec![Charge::whole(method.test, format!("it could disturb other tests ({trace})"))];
    }
    outcome.failures.iter().map(|failure| for_failure(rendered, method, failure, setting)).collect()
}

fn for_failure(rendered: &Rendered, method: &RenderedMethod, failure: &Failure, setting: &str) -> Charge {
    // The outermost frame is the test's own; those inside it may be of lambdas from earlier statements.
    let line = failure.lines.iter().rev().copied().find(|line| method.lines.contains(line));
    let flaw = if failure.assertion { Flaw::Assertion } else { Flaw::Statement };
    let culprit = line.map_or("it".to_owned(), |line| format!("`{}`", line_text(rendered, line)));
    Charge {
        test: method.test,
        statement: line.and_then(|line| statement_at(method, line)).map(|at| (at, flaw)),
        why: match &failure.moves_with {
            Some(read) => format!("{culprit} depends on {read}"),
            None => format!("{culprit} failed when run {setting}: {}", failure.message),
        },
        own_fault: None,
    }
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
