//! Which tests of a suite are new to a file: it does not hold them, and did not before the user changed or deleted them.

use std::collections::BTreeSet;

use mockless_java::finals;
use mockless_java::marker::Entry;
use mockless_model::TestCase;

use crate::method::{self, Name};
use crate::names::conventions;
use crate::names::title::{self, Title};
use crate::scope::Scope;
use crate::structure::{self, Existing, Structure, TestPlan};
use crate::{Refactoring, Suite};

/// What a file holds or has held.
#[derive(Clone, Default)]
pub struct History {
    /// The hashes of its members' code.
    pub known: BTreeSet<u32>,
    /// The hashes of the names that were deleted from it.
    pub deleted: BTreeSet<u32>,
}

impl History {
    pub fn of(present: &[Entry], recorded: &[Entry]) -> History {
        let is_gone = |entry: &&Entry| present.iter().all(|other| other.name != entry.name && other.code != entry.code);
        let deleted = recorded.iter().filter(is_gone).map(|entry| entry.name).collect();
        History { known: present.iter().chain(recorded).map(|entry| entry.code).collect(), deleted }
    }

    /// Whether the file holds or has held the code of this member, with or without `final`.
    pub fn has_held(&self, member: &str) -> bool {
        let is_known =
            |text: String| mockless_java::members(&text).iter().any(|it| self.known.contains(&it.entry.code));
        !self.known.is_empty() && finals::spellings(member).any(is_known)
    }

    pub fn was_deleted(&self, scope: &Scope, name: &str) -> bool {
        let forms = [name.to_owned(), conventions::styled(name, scope.style.conventions.naming)];
        forms.iter().any(|name| self.deleted.contains(&Entry::hash_of_name(name)))
    }
}

/// Each with its title, in the order of the methods that they are about. None repeats another.
/// `blank` is the scope of a new file.
pub fn new_tests<'s>(
    scope: &Scope,
    blank: &Scope,
    suite: &'s Suite,
    existing: &Existing,
    history: &History,
) -> Vec<(usize, &'s TestCase, Title)> {
    let title = |test| Title::of(scope.index, scope.package, &suite.target, test);
    let cases = suite.tests.iter().enumerate().filter_map(|(at, test)| Some((at, test.case()?)));
    let mut titled: Vec<_> = cases.map(|(at, case)| (at, case, title(case))).collect();
    titled.sort_by_key(|(.., title)| (title.method != "constructor", title.method.clone()));

    // How a test reads depends on the others and on the file, so each way in which it may have been written is tried.
    let mut ways = vec![(scope, existing, Refactoring::Plain)];
    let nothing = Existing::default();
    if !history.known.is_empty() {
        ways.extend([
            (scope, existing, Refactoring::Closing),
            (blank, &nothing, Refactoring::Closing),
            (scope, existing, Refactoring::Styled),
        ]);
    }
    let mut old = BTreeSet::new();
    for (scope, existing, level) in ways {
        // A scope of its own, so that a test that is left out leaves no import behind.
        let (draft, mut known) = (&mut scope.clone(), history.known.clone());
        let plans = titled.iter().map(|(at, case, title)| TestPlan::new(*at, title.clone(), case, level)).collect();
        let Structure { mut plans, .. } = structure::arrange(draft, &suite.tests, plans, existing);
        let names = match history.known.is_empty() {
            true => vec!["draft".to_owned(); plans.len()],
            false => title::unique_names(plans.iter().map(|plan| plan.title.clone()).collect(), &BTreeSet::new()),
        };
        for (plan, name) in plans.iter_mut().zip(names) {
            let text = method::write(draft, plan, &Name { styled: name.clone(), plain: name }).text;
            let is_new = mockless_java::members(&text).iter().all(|member| known.insert(member.entry.code))
                && !history.has_held(&text);
            let was_deleted = !history.deleted.is_empty()
                && plan.title.possible_names().any(|name| history.was_deleted(scope, &name));
            old.extend(plan.tests.iter().filter(|_| !is_new || was_deleted).copied());
        }
    }
    titled.retain(|(at, ..)| !old.contains(at));
    titled
}
