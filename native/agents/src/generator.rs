//! The Generator agent, which has the model write the tests for one plan of the Planner.

use std::collections::BTreeSet;

use mockless_java::tokens::names_in_text;
use mockless_model::Member;
use serde_json::json;

use crate::context::Method;
use crate::conversation::{Request, merged};
use crate::fixer::DraftResult;
use crate::jvm::Halted;
use crate::planner::Plan;
use crate::reply;
use crate::team::{Team, View};

impl Team<'_> {
    /// Has the model write a test for each case of the plan, and repairs those that fail.
    pub fn generate(&self, plan: &Plan, anti_patterns: &[String]) -> Result<Vec<DraftResult>, Halted> {
        let methods = self.methods_of(plan);
        let focus: Vec<Member> = methods.iter().map(|method| method.member.clone()).collect();
        let nearest = methods.first().map(|method| self.jvm.nearest(method)).transpose()?.flatten();
        let topic = format!("{} {} {}", plan.setup, plan.strategy, plan.cases.join(" "));
        let words: BTreeSet<&str> = names_in_text(&topic).collect();
        let named = self.methods.iter().filter(|method| words.contains(&*method.member.name));
        let named: Vec<Member> = named.map(|method| method.member.clone()).collect();
        let briefing = self.briefing(&focus, &topic, nearest);
        let values = merged(briefing, json!({ "plan": plan, "antiPatterns": anti_patterns }));
        let view = View::Methods(&focus, &named);
        let request = Request { step: "generator", view, values };
        let mut drafts = self.conversation.ask(&request, |it| reply::tests(it, self.skeleton)).unwrap_or_default();
        drafts.truncate(plan.cases.len().max(1));
        self.check_all(drafts, &plan.goal(), view)
    }

    /// The methods that a plan is about: those that hold its lines, and any others that it names.
    fn methods_of(&self, plan: &Plan) -> Vec<&Method> {
        let mut methods: Vec<&Method> = plan.lines.iter().filter_map(|&line| self.method_at(line)).collect();
        let words: BTreeSet<&str> = names_in_text(&plan.method).collect();
        let name = |method: &Method| method.signature.split('(').next().unwrap_or_default().to_owned();
        let mut named: Vec<&Method> = self.methods.iter().filter(|method| words.contains(&*name(method))).collect();
        named.retain(|named| methods.iter().all(|method| name(method) != name(named)));
        methods.extend(named);
        methods.dedup_by_key(|method| &method.member);
        methods
    }
}
