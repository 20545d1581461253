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
            let result = self.check_one(draft, &goal, view, &results)?;
            results.push(self.review(result, view)?);
        }
        Ok(results)
    }

    fn check_one(&self, draft: String, goal: &str, view: View, earlier: &[DraftResult]) -> Result<DraftResult, Halted> {
        let (result, mut rounds) = (self.validate(&draft)?, self.assignment.settings.repairs);
        let error = result.as_ref().err().map(|fault| fault.headline());
        let failed_alike =
            |other: &&DraftResult| other.repair.as_ref().is_some_and(|it| Some(&it.error) == error.as_ref());
        match earlier.iter().find(failed_alike).map(|sibling| (&sibling.result, &sibling.repair)) {
            Some((Ok(repaired), Some(repair))) => {
                let shared = reply::with_helpers_of(&repaired.test.source, &draft, self.skeleton);
                if let Some(shared) = shared.filter(|shared| *shared != draft) {
                    let now = self.validate(&shared)?;
                    if now.as_ref().err().map(|fault| fault.headline()) != error {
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
}
