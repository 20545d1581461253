//! Tests a complex method one run of statements at a time, so that the model has few conditions to meet at once.

use mockless_threads::map_at_once;
use serde_json::{Value, json};

use crate::context::{self, Method, ProposedSlice, Slice};
use crate::conversation::{Request, merged};
use crate::fixer::DraftResult;
use crate::jvm::Halted;
use crate::reply;
use crate::team::{Team, View};

const MOST_SLICES: usize = 6;
const MOST_TESTS_FOR_A_SLICE: usize = 5;

impl Team<'_> {
    /// Has the model write tests for each slice with uncovered code, and repairs those that fail.
    /// At most `most_slices` are taken, those with the most to cover first.
    pub fn test_slices(
        &self,
        method: &Method,
        most_slices: usize,
        anti_patterns: &[String],
    ) -> Result<Vec<DraftResult>, Halted> {
        let (coverage, ways) = (self.jvm.coverage(), self.jvm.missed_ways()?);
        let with_gaps = |slice: Slice| Some((coverage.describe_gaps(slice.lines.clone(), &ways)?, slice));
        let mut slices: Vec<(String, Slice)> = self.slices(method).into_iter().filter_map(with_gaps).collect();
        slices.sort_by_cached_key(|(_, slice)| std::cmp::Reverse(coverage.open(slice.lines.clone())));
        slices.truncate(MOST_SLICES.min(most_slices));
        let briefing = self.briefing(std::slice::from_ref(&method.member), "", self.jvm.nearest(method)?);
        let known = merged(briefing, json!({ "antiPatterns": anti_patterns, "maxTests": MOST_TESTS_FOR_A_SLICE }));
        let results = map_at_once(&slices, |(gaps, slice)| self.test_slice(method, slice, gaps, known.clone()));
        Ok(results.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    /// Asks the model to slice the method. If its slices do not fit the syntax tree, the tree alone decides.
    fn slices(&self, method: &Method) -> Vec<Slice> {
        let knowledge = self.assignment.checker.knowledge;
        let values = json!({ "callees": self.briefing(std::slice::from_ref(&method.member), "", None)["callees"] });
        let request = Request { step: "slicer", view: View::Sliced(method), values };
        let proposed = self.conversation.ask(&request, |answer| {
            let listed = reply::list(&answer.text, "slices").ok_or("It held no valid JSON with a list \"slices\".")?;
            let proposed: Vec<ProposedSlice> = serde_json::from_value(Value::Array(listed))
                .map_err(|error| format!("Its slices were not as in the example: {error}."))?;
            // Accept the answer even if its slices are invalid. Slicing by the tree is cheaper than asking again.
            Ok(context::check_slices(knowledge, &method.member, &proposed))
        });
        proposed.flatten().unwrap_or_else(|| context::structural_slices(knowledge, &method.member))
    }

    fn test_slice(&self, method: &Method, slice: &Slice, gaps: &str, known: Value) -> Result<Vec<DraftResult>, Halted> {
        let described = json!({ "description": slice.description, "code": slice.code.trim_end(), "gaps": gaps });
        let view = View::Sliced(method);
        let request = Request { step: "slice-tests", view, values: merged(known, json!({ "slice": described })) };
        let read = |answer: &_| reply::tests_unless_declined(answer, self.skeleton);
        let mut drafts = self.conversation.ask(&request, read).unwrap_or_default();
        drafts.truncate(MOST_TESTS_FOR_A_SLICE);
        let goal = format!("{}: {} ({gaps})", method.signature, slice.description);
        self.check_all(drafts, &goal, view)
    }
}
