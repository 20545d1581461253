//! The Planner agent, which has the model plan a few tests for the code that is still uncovered.

use mockless_model::Member;
use serde::Serialize;
use serde_json::{Value, json};

use crate::context::{Hurdle, Method, TargetPath};
use crate::conversation::{Request, merged};
use crate::jvm::{Halted, Survivor};
use crate::reply;
use crate::team::{Team, View};

const MOST_TEST_NAMES: usize = 40;
const MOST_CASES: usize = 8;
const MOST_GAPS: usize = 25;
const MOST_SETBACKS: usize = 8;
const MOST_UNFIXABLE: usize = 4;

/// The uncovered paths and surviving mutants at which one round of plans aims.
pub(crate) struct Targets {
    pub paths: Vec<TargetPath>,
    pub mutants: Vec<Survivor>,
    /// The methods at which the search is stuck, to be planned for first.
    pub hurdles: Vec<(Method, Hurdle)>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Plan {
    pub method: String,
    pub lines: Vec<u32>,
    pub setup: String,
    pub strategy: String,
    pub gain: String,
    /// What each of its tests shows. A plan without cases is for one test.
    pub cases: Vec<String>,
}

impl Team<'_> {
    /// Asks the model for up to `most` plans. `setbacks` describe the earlier plans that added nothing, oldest first.
    pub fn plan(&self, targets: &Targets, setbacks: &[String], most: usize) -> Result<Vec<Plan>, Halted> {
        let (checker, settings) = (&self.assignment.checker, self.assignment.settings);
        let mutated = targets.mutants.iter().filter_map(|mutant| self.method_at(mutant.line));
        let (stuck, on_paths) = (targets.hurdles.iter().map(|it| &it.0), targets.paths.iter().map(|it| &it.method));
        let aimed_at: Vec<&Method> = stuck.chain(on_paths).chain(mutated).collect();
        let hurdles = targets.hurdles.iter().map(|(method, hurdle)| format!("{} {hurdle}", method.signature));
        // The listing drops methods from the end of this list, if they do not all fit.
        let mut focus: Vec<Member> = Vec::new();
        for method in aimed_at.iter().copied().chain(self.with_gaps()) {
            if !focus.contains(&method.member) {
                focus.push(method.member.clone());
            }
        }
        let nearest = aimed_at.first().map(|method| self.jvm.nearest(method)).transpose()?.flatten();
        let unfixable = checker.memory.map(|memory| memory.unfixable(checker.target, MOST_UNFIXABLE));
        let mutants = targets.mutants.iter().map(|mutant| format!("line {}: {}", mutant.line, mutant.change));
        let values = json!({
            "paths": targets.paths.iter().map(|path| path.to_string().trim_end().to_owned()).collect::<Vec<_>>(),
            "mutants": mutants.collect::<Vec<_>>(),
            "hurdles": hurdles.collect::<Vec<_>>(),
            "gaps": self.gaps()?,
            "tests": latest(&self.jvm.test_names(), MOST_TEST_NAMES),
            "setbacks": latest(setbacks, MOST_SETBACKS),
            "unfixable": unfixable.unwrap_or_default(),
            "minPlans": settings.min_plans.min(most),
            "maxPlans": most,
            "maxCases": MOST_CASES,
        });
        let values = merged(self.briefing(&focus, "", nearest), values);
        let request = Request { step: "planner", view: View::Class(&focus), values };
        let mut plans = self.conversation.ask(&request, |answer| read(&answer.text)).unwrap_or_default();
        plans.truncate(most);
        Ok(plans)
    }

    /// The methods with uncovered lines or branches, the one with the most first.
    fn with_gaps(&self) -> Vec<&Method> {
        let open = |method: &Method| self.jvm.coverage().open(method.lines.clone());
        let mut methods: Vec<&Method> = self.methods.iter().filter(|method| open(method) > 0).collect();
        methods.sort_by_cached_key(|method| std::cmp::Reverse(open(method)));
        methods.truncate(MOST_GAPS);
        methods
    }

    fn gaps(&self) -> Result<Vec<String>, Halted> {
        let (coverage, ways) = (self.jvm.coverage(), self.jvm.missed_ways()?);
        let describe = |method: &Method| {
            coverage.describe_gaps(method.lines.clone(), &ways).map(|gaps| format!("{}: {gaps}", method.signature))
        };
        Ok(self.with_gaps().into_iter().filter_map(describe).collect())
    }
}

impl Plan {
    pub fn goal(&self) -> String {
        format!("{}: {}", self.method, self.strategy)
    }
}

fn latest(all: &[String], most: usize) -> &[String] {
    &all[all.len().saturating_sub(most)..]
}

fn read(text: &str) -> Result<Vec<Plan>, String> {
    let listed = reply::list(text, "plans").ok_or("It held no valid JSON with a list \"plans\".")?;
    let plan = |entry: &Value| {
        let [method, setup, strategy, gain] = ["method", "setup", "strategy", "gain"].map(|key| prose(&entry[key]));
        let numbers = prose(&entry["lines"]);
        let lines = numbers.split(|next: char| !next.is_ascii_digit()).filter_map(|line| line.parse().ok()).collect();
        let cases: Vec<String> = entry["cases"].as_array().into_iter().flatten().take(MOST_CASES).map(prose).collect();
        let is_whole = !method.is_empty() && (!strategy.is_empty() || !cases.is_empty());
        is_whole.then_some(Plan { method, lines, setup, strategy, gain, cases })
    };
    let plans: Vec<Plan> = listed.iter().filter_map(plan).collect();
    if plans.is_empty() && !listed.is_empty() {
        return Err("No plan in it had both a \"method\" and a \"strategy\".".to_owned());
    }
    Ok(plans)
}

/// A JSON value as text. Models give a list of steps as readily as a sentence.
fn prose(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().to_owned(),
        Value::Array(parts) => parts.iter().map(prose).collect::<Vec<_>>().join("; "),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plans_are_read_loosely_and_an_empty_list_is_an_answer() {
        let plans =
            read(r#"Here: [{"method": "m", "lines": "4, 9", "setup": ["a", "b"], "strategy": "s"}, {}]"#).unwrap();
        assert_eq!((plans.len(), plans[0].lines.as_slice(), plans[0].setup.as_str()), (1, &[4, 9][..], "a; b"));
        assert!(read(r#"{"plans": []}"#).unwrap().is_empty());
        assert!(read(r#"{"plans": [{"method": "m"}]}"#).is_err());
        assert!(read("I would test m.").is_err());
    }
}
