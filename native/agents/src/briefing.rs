//! Chooses what a prompt says about the project: signatures, usages, call order and past mistakes.

use std::collections::BTreeSet;

use mockless_java::tokens::names_in_text;
use mockless_model::{ClassName, Member, Origin};
use serde_json::{Value, json};

use crate::Usage;
use crate::context::{self, Names, estimate_tokens};
use crate::team::Team;

const SIGNATURE_TOKENS: usize = 2200;
const CALLEE_TOKENS: usize = 1000;
const SUPPORT_TOKENS: usize = 1000;
const USAGE_TOKENS: usize = 2200;
/// A usage with more tokens than this is shown only if it builds the class under test or a needed collaborator.
const SHORT_USAGE_TOKENS: usize = 120;
const MOST_WAYS: usize = 5;
const EXAMPLE_TOKENS: usize = 700;
const MOST_RULES: usize = 12;
const MOST_ANTI_PATTERNS: usize = 5;

impl Team<'_> {
    /// Returns the values for the template `knowledge.md`. A collaborator is described if a method in `focus` takes,
    /// returns or calls it, or if `topic`, a plan or a test, names it. `nearest` is a test to show as an example.
    pub fn briefing(&self, focus: &[Member], topic: &str, nearest: Option<String>) -> Value {
        let checker = &self.assignment.checker;
        let words: BTreeSet<&str> = names_in_text(topic).collect();
        let called = self.called_classes(focus);
        let is_needed = |class: &ClassName| {
            let descriptor = format!("L{};", class.as_str());
            class.local().rsplit('$').next().is_some_and(|name| words.contains(name))
                || focus.iter().any(|method| method.descriptor.contains(&descriptor))
                || called.contains(class)
        };
        let mut call_order = checker.call_order(if topic.contains("@Test") { topic } else { "" });
        call_order.truncate(MOST_RULES);
        let usages = self.usages(&is_needed);
        json!({
            "supportClasses": self.support_classes(&usages),
            "collaborators": self.collaborators(&words, &called, &is_needed),
            "callees": within(context::callees_elsewhere(checker.knowledge, focus), CALLEE_TOKENS).collect::<Vec<_>>(),
            "usages": usages,
            "callOrder": call_order,
            "nearest": nearest.and_then(example),
        })
    }

    pub fn anti_patterns(&self) -> Vec<String> {
        let checker = &self.assignment.checker;
        let patterns = checker.memory.map(|memory| memory.anti_patterns(checker.target, MOST_ANTI_PATTERNS));
        patterns.unwrap_or_default()
    }

    /// The project's concrete classes whose members these methods call, in the order of the first call.
    fn called_classes(&self, focus: &[Member]) -> Vec<ClassName> {
        let (index, mut seen) = (self.index(), BTreeSet::new());
        let is_wanted =
            |it: &ClassName| index.class(it).is_some_and(|it| it.origin == Origin::Project && !it.flags.is_interface());
        let owners = focus.iter().flat_map(|method| index.calls(method)).map(|callee| callee.owner);
        owners.filter(|owner| is_wanted(owner) && seen.insert(owner.clone())).collect()
    }

    /// Outlines of the needed collaborators outside the JDK, those among the `words` of the topic first, and of the
    /// supertypes in the project from which the class inherits code.
    fn collaborators(
        &self,
        words: &BTreeSet<&str>,
        called: &[ClassName],
        is_needed: &dyn Fn(&ClassName) -> bool,
    ) -> Vec<String> {
        let (index, checker) = (self.index(), &self.assignment.checker);
        let origin = |class: &ClassName| index.class(class).map(|info| info.origin);
        let mut supertypes = index.supertypes(checker.target);
        supertypes.retain(|class| class != checker.target && origin(class) == Some(Origin::Project));
        let mut classes = checker.knowledge.dependencies(checker.target);
        classes.extend(supertypes.iter().flat_map(|class| checker.knowledge.dependencies(class)));
        classes.extend(called.iter().cloned());
        // The listing shows the classes of the target's own file.
        let is_listed =
            |class: &ClassName| checker.knowledge.unit(checker.target).is_some_and(|it| it.class(class).is_some());
        classes.retain(|class| is_needed(class) && origin(class) != Some(Origin::Jdk) && !is_listed(class));
        classes.sort_by_key(|class| !class.local().rsplit('$').next().is_some_and(|name| words.contains(name)));
        let has_code = |class: &ClassName| {
            index.class(class).is_some_and(|it| it.methods.iter().any(|it| !it.flags.is_abstract()))
        };
        supertypes.retain(has_code);
        let package = checker.target.package();
        let outline = |class| context::outline(index, class, package).trim_end().to_owned();
        let ways = classes.iter().filter_map(|class| {
            let ways = context::ways_to_build(index, class, package);
            let (name, ways) = (Names(index).class(class), ways[..ways.len().min(MOST_WAYS)].join("; "));
            (!ways.is_empty()).then(|| format!("// To get a {name}: {ways}"))
        });
        let mut texts: Vec<String> = ways.chain(supertypes.iter().chain(&classes).map(outline)).collect();
        let mut seen = BTreeSet::new();
        texts.retain(|text| seen.insert(text.clone()));
        within(texts, SIGNATURE_TOKENS).collect()
    }

    /// Outlines of the test classes that the skeleton and these usages name: the base class, the database and the fakes.
    fn support_classes(&self, usages: &[&str]) -> Vec<String> {
        let (index, package) = (self.index(), self.assignment.checker.target.package());
        let fixtures = self.assignment.fixtures.iter().map(|fixture| fixture.members.as_str());
        let names = fixtures.chain(usages.iter().copied()).flat_map(names_in_text);
        let named = names.filter(|name| name.starts_with(char::is_uppercase)).flat_map(|name| index.named(name));
        let mut classes: Vec<ClassName> = self.assignment.base_class.cloned().into_iter().chain(named).collect();
        let mut seen = BTreeSet::new();
        classes.retain(|it| index.class(it).is_some_and(|it| it.origin == Origin::Test) && seen.insert(it.clone()));
        within(classes.iter().map(|it| context::outline(index, it, package).trim_end().to_owned()), SUPPORT_TOKENS)
            .collect()
    }

    /// The usages to show: the best for the class and for each needed collaborator, and only then the second best.
    fn usages(&self, is_needed: &dyn Fn(&ClassName) -> bool) -> Vec<&str> {
        let (usages, target) = (self.assignment.usages, self.assignment.checker.target);
        let mut ranked: Vec<(usize, &Usage)> = usages.iter().enumerate().collect();
        ranked.retain(|(_, usage)| {
            self.index().is_subclass(&usage.builds, target)
                || is_needed(&usage.builds)
                || estimate_tokens(&usage.code) <= SHORT_USAGE_TOKENS
        });
        ranked.sort_by_key(|&(at, usage)| {
            let is_target = self.index().is_subclass(&usage.builds, target);
            let better = usages[..at].iter().filter(|other| other.builds == usage.builds).count();
            (!is_target && !is_needed(&usage.builds), better, !is_target)
        });
        let mut slices = 0;
        let fitting = within(ranked.into_iter().map(|(_, usage)| usage), USAGE_TOKENS).filter(|usage| {
            slices += usize::from(usage.is_slice);
            !usage.is_slice || slices <= self.assignment.settings.usages
        });
        fitting.map(|usage| usage.code.trim_end()).collect()
    }
}

impl AsRef<str> for Usage {
    fn as_ref(&self) -> &str {
        &self.code
    }
}

/// The test, if it is short enough to show as an example.
pub(crate) fn example(test: String) -> Option<String> {
    (estimate_tokens(&test) <= EXAMPLE_TOKENS).then(|| test.trim_end().to_owned())
}

/// Takes texts while they fit into `tokens`. One that does not fit is skipped, and a shorter one may still follow.
fn within<T: AsRef<str>>(texts: impl IntoIterator<Item = T>, mut tokens: usize) -> impl Iterator<Item = T> {
    texts.into_iter().filter(move |text| {
        let Some(left) = tokens.checked_sub(estimate_tokens(text.as_ref())) else { return false };
        tokens = left;
        true
    })
}
