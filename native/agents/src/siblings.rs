//! Checks, repairs and reviews the tests of one answer in turn. They share their set-up, and so often one mistake, which
//! the model should be paid to mend only once.

use crate::fixer::DraftResult;
use crate::jvm::Halted;
use crate::reply;
use crate::team::{Team, View};

impl Team<'_> {
    pub fn check_all(&self, drafts: Vec<String>, goal: &str, view: View) -> Result<Vec<DraftResult>, Halted> {
        let has_siblings = drafts.len() > 1;
        let mut results: Vec<DraftResult> = Vec::new();
        for draft in drafts {
            let goal = if has_siblings { format!("{goal} ({})", reply::test_name(&draft)) } else { goal.to_owned() };
            let mut result = self.check_one(draft, &goal, view, &results)?;
            self.share_review(&mut result, &results)?;
            results.push(self.review(result, view)?);
        }
        Ok(results)
    }

    fn check_one(&self, draft: String, goal: &str, view: View, earlier: &[DraftResult]) -> Result<DraftResult, Halted> {
        let (result, mut rounds) = (self.validate(&draft)?, self.assignment.settings.repairs);
        let error = result.as_ref().err().map(|fault| kind_of(&fault.headline()));
        let failed_alike =
            |other: &&DraftResult| other.repair.as_ref().is_some_and(|it| Some(kind_of(&it.error)) == error);
        match earlier.iter().find(failed_alike).map(|sibling| (&sibling.result, &sibling.repair)) {
            Some((Ok(repaired), Some(repair))) => {
                if let Some(shared) = reply::with_helpers_of(&repaired.test.source, &draft, self.skeleton) {
                    let now = self.validate(&shared)?;
                    if now.as_ref().err().map(|fault| kind_of(&fault.headline())) != error {
                        let mut result = self.repair((shared, now), goal, view, rounds)?;
                        result.repair.get_or_insert_with(|| repair.shared_with(reply::test_name(&draft)));
                        return Ok(result);
                    }
                }
            }
            // The model has failed at this very error.
            Some(_) => rounds = 0,
            None => {}
        }
        self.repair((draft, result), goal, view, rounds)
    }

    /// Gives a passing test the helpers of an earlier one, if those have fewer flaws since its review.
    fn share_review(&self, draft: &mut DraftResult, earlier: &[DraftResult]) -> Result<(), Halted> {
        let flaws = |source: &str| self.assignment.checker.flaws(source).len();
        let Ok(passed) = &draft.result else { return Ok(()) };
        let before = flaws(&passed.test.source);
        let siblings = earlier.iter().filter(|_| before > 0).filter_map(|sibling| sibling.result.as_ref().ok());
        let mut shared =
            siblings.filter_map(|it| reply::with_helpers_of(&it.test.source, &passed.test.source, self.skeleton));
        if let Some(source) = shared.find(|source| flaws(source) < before)
            && let Ok(better) = self.validate(&source)?
        {
            draft.result = Ok(better);
        }
        Ok(())
    }
}

/// An error without the identity hashes in it, which differ from run to run.
fn kind_of(error: &str) -> String {
    let mut parts = error.split('@');
    let first = parts.next().into_iter();
    first.chain(parts.map(|part| part.trim_start_matches(|it: char| it.is_ascii_hexdigit()))).collect()
}
