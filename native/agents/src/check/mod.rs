//! Checks a test that a model wrote, with no compiler and no JVM.

mod advice;
pub(crate) mod assertions;
pub(crate) mod call_order;
mod injection;
pub mod protocols;
mod rules;
mod uses;
mod weakening;

use std::fmt;

use mockless_analysis::Knowledge;
pub use mockless_analysis::Protocols;
use mockless_java::assertion::Strength;
use mockless_model::ClassName;
use mockless_repair::{ResolvedFile, Unparsed, symbols};
use mockless_rules::{Place, Violation, violations_in_file};
use serde::Serialize;

use crate::context::Names;
use crate::memory::Memory;
pub use weakening::{Disagreement, disagreements};

/// The checks for the tests of one class. A test is a whole compilation unit.
#[derive(Clone, Copy)]
pub struct Checker<'a> {
    pub knowledge: &'a Knowledge,
    pub target: &'a ClassName,
    /// Whether names are checked, and repaired, against the class index.
    pub symbols: bool,
    pub protocols: Option<&'a Protocols>,
    pub memory: Option<&'a Memory>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    pub level: Level,
    /// The line in the test's source, or 0 if the finding concerns the whole test.
    pub line: u32,
    pub problem: String,
    pub remedy: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Syntax,
    Symbol,
    Protocol,
    Iteration,
    Rule,
    Assertion,
}

impl<'a> Checker<'a> {
    /// A checker that resolves names, but knows nothing of the order of calls or of earlier tests.
    pub fn of_names(knowledge: &'a Knowledge, target: &'a ClassName) -> Self {
        Checker { knowledge, target, symbols: true, protocols: None, memory: None }
    }

    pub fn check(&self, test: &str) -> Vec<Finding> {
        let mut findings = self.with_resolved(test, |file| self.findings(file)).unwrap_or_else(|broken| vec![broken]);
        findings.extend(self.memory.into_iter().flat_map(|memory| memory.repetitions(self.target, test)));
        sorted(findings)
    }

    /// The broken rules of `native/rules` for which the project is better off without the test.
    pub fn worthless(&self, test: &str) -> Vec<Finding> {
        self.violations(test, true)
    }

    /// The broken rules that only make the test worse, and that an edit can mend. A poor subject takes another test.
    pub fn flaws(&self, test: &str) -> Vec<Finding> {
        self.violations(test, false)
    }

    /// The lines on which the test sets a private field that a container would fill.
    pub fn injections(&self, test: &str) -> Vec<u32> {
        self.with_resolved(test, injection::lines).unwrap_or_default()
    }

    fn violations(&self, test: &str, is_worthless: bool) -> Vec<Finding> {
        let methods = self.with_resolved(test, violations_in_file).unwrap_or_default();
        let wanted = methods.into_iter().flat_map(|(_, found)| found).filter(|it| it.is_worthless == is_worthless);
        let wanted = wanted.filter(|it| is_worthless || !it.rule.is_about_subject());
        let finding = |found: Violation| {
            let line = if let Place::Line(line) = found.place { line } else { 0 };
            Finding::new(Level::Rule, line, found.rule.problem(), found.rule.next_step())
        };
        sorted(wanted.map(finding).collect())
    }

    /// Checks the repaired test `after`, and also reports if it is the same as `before` or asserts less.
    pub fn check_repair(&self, before: &str, after: &str) -> Vec<Finding> {
        let mut findings = self.check(after);
        if crate::memory::is_same_test(before, after) {
            findings.retain(|finding| finding.level != Level::Iteration);
            let problem = "The repair changes nothing but names, comments or layout.";
            findings.push(Finding::new(Level::Iteration, 0, problem, "Change what caused the error."));
        }
        findings.extend(weakening::findings(before, after));
        sorted(findings)
    }

    /// Learns from a passing test that the order of its calls is legal.
    pub fn passed(&self, test: &str) {
        if let Some(protocols) = self.protocols {
            drop(self.with_resolved(test, |file| call_order::learn_pass(self.knowledge, protocols, file)));
        }
    }

    /// Learns from a test that threw which order of calls is illegal. `exception` starts with the exception's class
    /// name, and `lines` are the test's lines in its stack trace.
    pub fn failed(&self, test: &str, exception: &str, lines: &[u32]) {
        let thrown = ClassName::new(exception.split(':').next().unwrap_or("").trim());
        // Only an `IllegalStateException` says something about the order of calls. Others may be due to an argument.
        let is_of_state =
            self.knowledge.index().is_subclass(&thrown, &ClassName::new("java/lang/IllegalStateException"));
        if let Some(protocols) = self.protocols.filter(|_| is_of_state) {
            drop(self.with_resolved(test, |file| call_order::learn_failure(self.knowledge, protocols, file, lines)));
        }
    }

    /// Returns sentences for a prompt about the order of calls, on the target and on the objects that `test` makes.
    pub fn call_order(&self, test: &str) -> Vec<String> {
        let Some(protocols) = self.protocols else { return Vec::new() };
        let mut others = self.with_resolved(test, call_order::classes).unwrap_or_default();
        others.remove(self.target);
        let classes = std::iter::once(self.target).chain(&others);
        let names = Names(self.knowledge.index());
        let rules = |class| protocols::rules(&protocols.of(self.knowledge, self.target, class), &names.class(class));
        classes.flat_map(rules).collect()
    }

    /// Parses the test, resolves its names and runs `work` on it. The error says why the test does not parse.
    pub(crate) fn with_resolved<T: Send>(
        &self,
        test: &str,
        work: impl FnOnce(&ResolvedFile) -> T + Send,
    ) -> Result<T, Finding> {
        ResolvedFile::with(self.knowledge, self.target, test, work).map_err(|unparsed| {
            let (line, problem) = match unparsed {
                Unparsed::Refused(why) => (0, format!("The test cannot be read: {why}.")),
                Unparsed::ErrorAt { line } => (line, "The declaration that starts here does not parse.".to_owned()),
            };
            Finding::new(Level::Syntax, line, problem, "Write plain, complete Java; check brackets and semicolons.")
        })
    }

    fn findings(&self, file: &ResolvedFile) -> Vec<Finding> {
        let mut findings = rules::findings(file);
        if self.symbols {
            // Skip the lines that break a rule, since advice on how to spell a forbidden call would mislead.
            let forbidden: Vec<u32> = findings.iter().map(|finding| finding.line).collect();
            let errors = symbols::errors(file).into_iter().filter(|error| !forbidden.contains(&error.node.line()));
            findings.extend(errors.map(|error| advice::finding(file, &error)));
        }
        findings.extend(call_order::breaches(self, file).iter().map(|breach| breach.finding(file)));
        if !assertions::of(&file.unit.tree).iter().any(|assertion| assertion.strength > Strength::Vacuous) {
            let remedy = "Assert on a result, on the state after a call, or on an exception.";
            findings.push(Finding::new(Level::Assertion, 0, "The test has no assertion that can fail.", remedy));
        }
        findings
    }
}

/// Sorts by level and line, and keeps only the first finding of each problem.
fn sorted(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort();
    let mut seen = std::collections::BTreeSet::new();
    findings.retain(|finding| seen.insert(finding.problem.clone()));
    findings
}

impl Finding {
    pub(crate) fn new(level: Level, line: u32, problem: impl Into<String>, remedy: impl Into<String>) -> Finding {
        Finding { level, line, problem: problem.into(), remedy: remedy.into() }
    }

    /// Whether the finding keeps a test out even if that passes. A syntax error does, since the rules cannot be checked
    /// without a parse. Findings of the other levels are advice, on which javac and the run have the last word.
    pub(crate) fn is_binding(&self) -> bool {
        matches!(self.level, Level::Syntax | Level::Rule | Level::Assertion)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line > 0 {
            write!(f, "line {}: ", self.line)?;
        }
        write!(f, "{} {}", self.problem, self.remedy)
    }
}
