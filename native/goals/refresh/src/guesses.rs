//! Chooses among the repairs that are guesses, such as a method's new name, by how many tests pass with each.

use std::collections::BTreeMap;

use mockless_emit::Style;
use mockless_gate::TestResult;
use mockless_java::tokens;
use mockless_jvm::source::wire::ClassFiles;
use mockless_project::EngineError;
use mockless_repair::{Adaptation, Guesses, OldCode, Renames, Trust};

use super::repairs;
use super::revision::Revision;
use super::sandbox::{Sandbox, TestResults};

const MOST_ATTEMPTS: usize = 6;
const NO_ANSWER: usize = usize::MAX;

/// For each open question, such as what a method is called now, the position of the answer to try.
type Choices = BTreeMap<String, usize>;
type Repaired = Result<(TestResults, Revision, ClassFiles), String>;

/// How the tests fared that depend on one guess, such as that `fee` is now called `charge`.
#[derive(Clone, Copy)]
struct Score {
    passed: usize,
    all: usize,
    /// Whether one of the tests hung or tripped the guard.
    is_harmful: bool,
    trust: Trust,
    has_alternative: bool,
}

pub(super) fn choose(
    sandbox: &mut Sandbox,
    original: &Revision,
    old: &dyn OldCode,
    style: &Style,
) -> Result<Repaired, EngineError> {
    let renames = Renames::new(old, tokens::words(original.text()).into_iter().map(str::to_owned).collect());
    let mut attempt = |choices: &Choices, otherwise: usize| {
        let choice = |question: &str| choices.get(question).copied().unwrap_or(otherwise);
        attempt(sandbox, original, &Guesses { choice: &choice, renames: Some(&renames) }, style)
    };
    let mut choices = Choices::new();
    let mut tried: BTreeMap<String, BTreeMap<usize, Score>> = BTreeMap::new();
    for _ in 0..MOST_ATTEMPTS {
        let repaired = attempt(&choices, 0)?;
        let Ok((results, file, _)) = &repaired else { return Ok(repaired) };
        let mut is_open = false;
        for (question, score) in scores(file, results) {
            let choice = choices.entry(question.clone()).or_default();
            tried.entry(question).or_default().insert(*choice, score);
            if score.has_alternative && (score.passed < score.all || score.trust == Trust::Blind) {
                *choice += 1;
                is_open = true;
            }
        }
        if !is_open && tried.iter().all(|(question, scores)| choices[question] == best(scores)) {
            return Ok(repaired);
        }
        if !is_open {
            break;
        }
    }
    attempt(&tried.iter().map(|(question, scores)| (question.clone(), best(scores))).collect(), NO_ANSWER)
}

fn attempt(
    sandbox: &mut Sandbox,
    original: &Revision,
    guesses: &Guesses,
    style: &Style,
) -> Result<Repaired, EngineError> {
    let mut file = original.clone();
    Ok(match repairs::make_compile(sandbox, &mut file, guesses, style)? {
        Ok(classes) => Ok((sandbox.run(&file, &classes, &file.tests())?, file, classes)),
        Err(why) => Err(why),
    })
}

/// Returns the acceptable answer with which most tests pass, the first in a tie, or [`NO_ANSWER`] if there is none.
/// Tests that fail even with that answer count as changed behaviour.
fn best(scores: &BTreeMap<usize, Score>) -> usize {
    let mut acceptable: Vec<(&usize, &Score)> = scores.iter().filter(|(_, score)| score.is_acceptable()).collect();
    if acceptable.iter().filter(|(_, score)| score.trust == Trust::Blind).count() > 1 {
        acceptable.retain(|(_, score)| score.trust != Trust::Blind);
    }
    acceptable.into_iter().rev().max_by_key(|(_, score)| score.passed).map_or(NO_ANSWER, |(choice, _)| *choice)
}

impl Score {
    fn is_acceptable(&self) -> bool {
        let least = if self.trust == Trust::Likely { self.all.div_ceil(2) } else { self.all };
        self.passed >= least && !self.is_harmful
    }
}

fn scores(file: &Revision, results: &TestResults) -> BTreeMap<String, Score> {
    let needs = file.needs(true);
    let mut repairs: BTreeMap<&String, Vec<(&String, &Adaptation)>> = BTreeMap::new();
    for (member, repair) in &file.repairs {
        if let Some(question) = &repair.question {
            repairs.entry(question).or_default().push((member, repair));
        }
    }
    let score = |repairs: &[(&String, &Adaptation)]| {
        // Ignore a guess in a statement that has been removed since, because no test has tried it.
        let live: Vec<&String> =
            repairs.iter().filter(|(member, it)| !is_cut(file, member, it)).map(|it| it.0).collect();
        let relying = results.iter().filter(|(test, _)| live.iter().any(|member| needs[*test].contains(*member)));
        let relying: Vec<&TestResult> = relying.map(|(_, result)| result).collect();
        Score {
            passed: relying.iter().filter(|result| matches!(result, TestResult::Passed)).count(),
            // Count at least one test, so that an answer which did not even compile counts as failed.
            all: relying.len().max(1),
            is_harmful: relying.iter().any(|result| matches!(result, TestResult::Misbehaved(_))),
            trust: repairs[0].1.trust,
            has_alternative: repairs.iter().any(|(_, repair)| repair.has_alternative),
        }
    };
    repairs.into_iter().map(|(question, repairs)| (question.clone(), score(&repairs))).collect()
}

fn is_cut(file: &Revision, member: &str, repair: &Adaptation) -> bool {
    let mut cuts = file.cuts.iter().filter(|cut| cut.member == member);
    cuts.any(|cut| repair.edits.iter().any(|(_, new)| !new.is_empty() && cut.statement.contains(new)))
}
