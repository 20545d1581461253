//! Chooses among the repairs that are guesses, such as a method's new name, by how many tests bear each out.

use std::collections::{BTreeMap, BTreeSet};

use mockless_agents::repair::Guesses;
use mockless_emit::{Style, revision};

use super::bench::{Bench, Verdict, Verdicts};
use super::mending;
use super::revision::Revision;
use crate::EngineError;
use crate::gate::wire::ClassFiles;

const MOST_ANSWERS_TRIED: usize = 4;
const NO_ANSWER: usize = usize::MAX;

type Choices = BTreeMap<String, usize>;
type Mended = Result<(Verdicts, Revision, ClassFiles), String>;

/// A guess stands if at least half of the tests that rest on it pass. The others then show a change in behaviour.
pub(super) fn settle(bench: &mut Bench, original: &Revision, style: &Style) -> Result<Mended, EngineError> {
    let mut choices = Choices::new();
    // For each question, how many tests its best answer lets pass, and that answer.
    let mut best: BTreeMap<String, (usize, usize)> = BTreeMap::new();
    for _ in 0..MOST_ANSWERS_TRIED {
        let mended = attempt(bench, original, &choices, 0, style)?;
        let Ok((verdicts, file, _)) = &mended else { return Ok(mended) };
        let mut is_open = false;
        for (question, (passed, all)) in scores(file, verdicts) {
            let has_more =
                file.repairs.iter().any(|(_, it)| it.question.as_ref() == Some(&question) && it.has_alternative);
            let choice = choices.entry(question.clone()).or_default();
            let known = best.entry(question).or_insert((0, NO_ANSWER));
            if passed > known.0 && 2 * passed >= all {
                *known = (passed, *choice);
            }
            if passed < all && has_more {
                *choice += 1;
                is_open = true;
            }
        }
        if !is_open && best.iter().all(|(question, (_, choice))| choices[question] == *choice) {
            return Ok(mended);
        }
        if !is_open {
            break;
        }
    }
    let choices = best.into_iter().map(|(question, (_, choice))| (question, choice)).collect();
    attempt(bench, original, &choices, NO_ANSWER, style)
}

fn attempt(
    bench: &mut Bench,
    original: &Revision,
    choices: &Choices,
    otherwise: usize,
    style: &Style,
) -> Result<Mended, EngineError> {
    let known: BTreeSet<String> = revision::words(&original.text).into_iter().map(str::to_owned).collect();
    let guesses = Guesses { choice: &|question| choices.get(question).copied().unwrap_or(otherwise), known: &known };
    let mut file = original.clone();
    Ok(match mending::mend(bench, &mut file, &guesses, style)? {
        Ok(classes) => Ok((bench.run(&file, &classes, &file.tests())?, file, classes)),
        Err(why) => Err(why),
    })
}

/// For each question, how many of the tests that rest on its answer passed, and how many there are.
fn scores(file: &Revision, verdicts: &Verdicts) -> BTreeMap<String, (usize, usize)> {
    let needs = file.needs(true);
    let mut tests: BTreeMap<String, BTreeSet<&String>> = BTreeMap::new();
    for (member, repair) in &file.repairs {
        if let Some(question) = &repair.question {
            tests
                .entry(question.clone())
                .or_default()
                .extend(verdicts.keys().filter(|test| needs[*test].contains(member)));
        }
    }
    let passed =
        |tests: &BTreeSet<&String>| tests.iter().filter(|test| matches!(verdicts[**test], Verdict::Passed)).count();
    // An answer that no test lived to try, as it did not even compile, counts as one that failed.
    tests.into_iter().map(|(question, tests)| (question, (passed(&tests), tests.len().max(1)))).collect()
}
