//! Holds a model's passing test to the standard of the search's, and has the model mend it once if it falls short.

use serde_json::json;

use crate::check::{Disagreement, Finding};
use crate::conversation::Request;
use crate::fixer::{DraftResult, numbered};
use crate::jvm::{Diagnostic, Fault, Halted};
use crate::reply;
use crate::team::{Team, View};

impl Team<'_> {
    /// Replaces the test with the model's new version, if that passes and has fewer flaws or only another name.
    pub fn review(&self, mut draft: DraftResult, view: View) -> Result<DraftResult, Halted> {
        let checker = &self.assignment.checker;
        let Ok(passed) = &draft.result else { return Ok(draft) };
        let flaws = checker.flaws(&passed.test.source);
        let reversed: Vec<&Disagreement> = draft.disagreements.iter().filter(|it| is_reversal(it)).collect();
        // A flaw in a helper comes back with each test that uses it. If a review has left it, it is not asked about again.
        let lines: Vec<&str> = passed.test.source.lines().collect();
        let text_of = |flaw: &Finding| {
            let line = (flaw.line as usize).checked_sub(1).and_then(|at| lines.get(at));
            (flaw.problem.clone(), line.map(|it| it.trim().to_owned()).unwrap_or_default())
        };
        let is_new = flaws.iter().any(|flaw| !self.conversation.state().left_by_review.contains(&text_of(flaw)));
        let has_time = self.assignment.settings.repairs > 0 && !(self.assignment.is_late)();
        if !has_time || (!is_new && reversed.is_empty()) {
            return Ok(draft);
        }
        let at = |line, message| Diagnostic { lines: vec![line], message, trace: Vec::new() };
        let of_flaws = flaws.iter().map(|flaw| at(flaw.line, format!("{} {}", flaw.problem, flaw.remedy)));
        let of_name = reversed.iter().map(|Disagreement { line, expression, expected, actual }| {
            at(*line, format!("{expression} gave {actual} and not {expected}. Keep that, and make the name true."))
        });
        let errors = Fault::Review(of_flaws.chain(of_name).collect()).report();
        let values = json!({ "goal": draft.goal, "test": numbered(&passed.test.source), "errors": errors });
        let view =
            if let View::Sliced(it) = view { View::Methods(std::slice::from_ref(&it.member), &[]) } else { view };
        let request = Request { step: "review", view, values };
        let Some(source) = self.conversation.ask(&request, |answer| reply::one_test(answer, self.skeleton)) else {
            return Ok(draft);
        };
        let flaws_now = checker.flaws(&source).len();
        if flaws_now >= flaws.len() {
            self.conversation.state().left_by_review.extend(flaws.iter().map(text_of));
        }
        if (flaws_now < flaws.len() || (flaws_now == flaws.len() && !reversed.is_empty()))
            && let Ok(better) = self.validate(&source)?
        {
            draft.result = Ok(better);
        }
        Ok(draft)
    }
}

/// Whether the code gave another kind of outcome than the model expected, which the test's name is likely to state.
fn is_reversal(found: &Disagreement) -> bool {
    let is_kind = |value: &String| {
        ["true", "false", "null", "not null"].contains(&value.as_str())
            || value.ends_with("Exception")
            || value.ends_with("Error")
    };
    is_kind(&found.expected) || is_kind(&found.actual)
}
