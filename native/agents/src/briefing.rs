//! Chooses what a prompt says about the project: signatures, usages, call order and past mistakes.

use mockless_model::{ClassName, Member, Origin};
use serde_json::{Value, json};

use crate::context::{self, estimate_tokens};
use crate::team::Team;
use crate::{Usage, reply};

const SIGNATURE_TOKENS: usize = 1500;
const USAGE_TOKENS: usize = 1200;
const EXAMPLE_TOKENS: usize = 700;
const MOST_RULES: usize = 12;
const MOST_ANTI_PATTERNS: usize = 5;

impl Team<'_> {
    /// The values of `knowledge.md`, for work on these methods. `topic` is a plan or a test, which may name classes.
    pub fn briefing(&self, focus: &[Member], topic: &str, nearest: Option<String>) -> Value {
        let checker = &self.assignment.checker;
        let words = reply::words(topic);
        let is_needed = |class: &ClassName| {
            let descriptor = format!("L{};", class.as_str());
            class.local().rsplit('$').next().is_some_and(|name| words.contains(name))
                || focus.iter().any(|method| method.descriptor.contains(&descriptor))
        };
        let mut call_order = checker.call_order(if topic.contains("@Test") { topic } else { "" });
        call_order.truncate(MOST_RULES);
        json!({
            "collaborators": self.collaborators(&is_needed),
            "usages": self.usages(&is_needed),
            "callOrder": call_order,
            "nearest": nearest.and_then(example),
        })
    }

    pub fn anti_patterns(&self) -> Vec<String> {
        let checker = &self.assignment.checker;
        let patterns = checker.memory.map(|memory| memory.anti_patterns(checker.target, MOST_ANTI_PATTERNS));
        patterns.unwrap_or_default()
    }

    /// The class's supertypes hold much of its API, and a model knows the JDK's.
    fn collaborators(&self, is_needed: &dyn Fn(&ClassName) -> bool) -> Vec<String> {
        let (index, checker) = (self.index(), &self.assignment.checker);
        let origin = |class: &ClassName| index.class(class).map(|info| info.origin);
        let mut supertypes = index.supertypes(checker.target);
        supertypes.retain(|class| class != checker.target && origin(class) == Some(Origin::Project));
        let mut classes = checker.knowledge.dependencies(checker.target);
        classes.extend(supertypes.iter().flat_map(|class| checker.knowledge.dependencies(class)));
        classes.retain(|class| is_needed(class) && origin(class) != Some(Origin::Jdk) && class != checker.target);
        let mut outlines = Vec::new();
        for class in supertypes.iter().chain(&classes) {
            let outline = context::outline(index, class, checker.target.package()).trim_end().to_owned();
            if !outlines.contains(&outline) {
                outlines.push(outline);
            }
        }
        within(outlines, SIGNATURE_TOKENS).collect()
    }

    /// The best for the class and for each collaborator that is needed, before the second best for any.
    fn usages(&self, is_needed: &dyn Fn(&ClassName) -> bool) -> Vec<&str> {
        let (usages, target) = (self.assignment.usages, self.assignment.checker.target);
        let mut ranked: Vec<(usize, &Usage)> = usages.iter().enumerate().collect();
        ranked.sort_by_key(|&(at, usage)| {
            let is_target = self.index().is_subclass(&usage.builds, target);
            let better = usages[..at].iter().filter(|other| other.builds == usage.builds).count();
            (!is_target && !is_needed(&usage.builds), better, !is_target)
        });
        let code = ranked.into_iter().map(|(_, usage)| usage.code.trim_end());
        within(code, USAGE_TOKENS).take(self.assignment.settings.usages).collect()
    }
}

/// A test that is short enough to show.
pub(crate) fn example(test: String) -> Option<String> {
    (estimate_tokens(&test) <= EXAMPLE_TOKENS).then(|| test.trim_end().to_owned())
}

/// Passes over whatever would exceed the tokens.
fn within<T: AsRef<str>>(texts: impl IntoIterator<Item = T>, mut tokens: usize) -> impl Iterator<Item = T> {
    texts
        .into_iter()
        .filter(move |text| tokens.checked_sub(estimate_tokens(text.as_ref())).inspect(|left| tokens = *left).is_some())
}
