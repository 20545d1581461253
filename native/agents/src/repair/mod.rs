//! Repairs a test by fixed rules, without a model. Each rule makes one edit, after which the test is parsed again.

mod calls;
mod pinning;

use mockless_java::balance_brackets;
use mockless_java::syntax::Tree;
use mockless_repair::{Fix, ResolvedFile, Rule, Step, names, objects, symbols};

use crate::check::Checker;
pub use pinning::{pin, subject_to_pin};

const MOST_STEPS: usize = 30;

#[derive(Debug)]
pub struct Repaired {
    pub source: String,
    pub steps: Vec<Step>,
}

/// Applies the rules until none has a fix. Returns `None` if none had one at all.
pub fn repair(checker: &Checker, test: &str) -> Option<Repaired> {
    let mut repaired = Repaired { source: test.to_owned(), steps: Vec::new() };
    let parses = |text: &str| Tree::parse(text.to_owned()).is_ok_and(|tree| tree.first_error().is_none());
    if !parses(test) {
        repaired.source = balance_brackets(test).filter(|balanced| parses(balanced))?;
        repaired.steps.push(Step { rule: Rule::Brackets, description: "Balanced the brackets.".to_owned() });
    }
    while repaired.steps.len() < MOST_STEPS {
        let next = checker.with_resolved(&repaired.source, |file| {
            let edit = next_edit(checker, file, &repaired.steps)?;
            Some((edit.applied(file), edit.step))
        });
        let Some((source, step)) = next.ok().flatten().filter(|(source, _)| parses(source)) else { break };
        repaired.source = source;
        repaired.steps.push(step);
    }
    if repaired.steps.is_empty() { None } else { Some(repaired) }
}

/// Finds the next repair. Names come first, as the other rules need types, and a misspelt call must not be removed.
fn next_edit(checker: &Checker, file: &ResolvedFile, done: &[Step]) -> Option<Fix> {
    let errors = if checker.symbols { symbols::errors(file) } else { Vec::new() };
    let fixed =
        errors.iter().find_map(|error| names::fix(file, error).or_else(|| objects::build_concrete(file, error)));
    fixed
        .or_else(|| errors.iter().find_map(|error| calls::remove(file, error)))
        .or_else(|| calls::add_missing(checker, file).filter(|edit| !done.contains(&edit.step)))
        .or_else(|| if checker.symbols { calls::declare_exceptions(file) } else { None })
}
