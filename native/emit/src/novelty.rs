//! Decides which tests of a suite are new to a file: it does not hold them, and no person has edited or deleted them.

use std::collections::BTreeSet;

use mockless_java::{Author, MemberHash, TestFile, finals};
use mockless_model::{Expected, Test, TestId};

use crate::method::{self, Name};
use crate::names::conventions;
use crate::names::title::Title;
use crate::scope::Scope;
use crate::structure::{self, TestPlan};
use crate::{Refactoring, Suite, literal};

/// The tests and other members that a file holds or has held, as its text and its record tell.
#[derive(Default)]
pub struct History {
    /// The identities of the generated tests that are still as they were written.
    intact: Vec<TestId>,
    edited: Vec<TestId>,
    deleted: Vec<TestId>,
    /// The name hashes of deleted members, and of edited ones without a [`TestId`]. A test is not new if it could get
    /// one of these names.
    retired_names: BTreeSet<u32>,
    /// The hashes of the code of all members, past and present.
    codes: BTreeSet<u32>,
}

impl History {
    pub fn of(file: &TestFile) -> History {
        let mut history = History::default();
        history.codes.extend(file.members.iter().map(|member| member.hash.code));
        for line in &file.record.members {
            history.codes.insert(line.hash.code);
            let is_intact =
                file.members.iter().any(|it| it.author == Author::Generator && it.hashes.contains(&line.hash));
            let is_present = file.members.iter().any(|member| member.hash.resembles(line.hash));
            match (is_intact, is_present) {
                (true, _) => history.intact.extend_from_slice(&line.tests),
                (false, true) => history.edited.extend_from_slice(&line.tests),
                (false, false) => history.deleted.extend_from_slice(&line.tests),
            }
            if !is_present || (!is_intact && line.tests.is_empty()) {
                history.retired_names.insert(line.hash.name);
            }
        }
        history
    }

    /// Whether the file has this very test, or a person has edited or deleted a test of the same behaviour.
    pub fn has_identity(&self, id: &TestId) -> bool {
        let is_alike = |other: &TestId| other.behaviour == id.behaviour;
        let has_its_path = |other: &TestId| is_alike(other) && other.path == id.path;
        // A method such as `parse` may leave all decisions to its helpers. While some of its tests are left, deleting
        // one rules out only that path through the helpers, or the method could never get another test.
        let is_none_left = !self.intact.iter().chain(&self.edited).any(is_alike);
        self.intact.contains(id)
            || self.edited.iter().chain(&self.deleted).any(has_its_path)
            || (is_none_left && self.deleted.iter().any(is_alike))
    }

    /// Whether the file holds or has held the code of this member, with or without `final`.
    pub fn has_code(&self, member: &str) -> bool {
        let is_known = |text: String| mockless_java::members(&text).iter().any(|it| self.codes.contains(&it.hash.code));
        // Release 0.1.0 called a test's own `parser` `customParser`, where it is now `otherParser`.
        let former = member.replace("other", "custom");
        !self.codes.is_empty() && finals::spellings(member).chain(finals::spellings(&former)).any(is_known)
    }

    pub fn has_retired(&self, scope: &Scope, name: &str, method: &str) -> bool {
        let forms = [name.to_owned(), conventions::styled(name, method, scope.style.conventions.naming)];
        forms.iter().any(|name| self.retired_names.contains(&MemberHash::hash_of_name(name)))
    }

    pub fn add_code(&mut self, member: &str) {
        self.codes.extend(mockless_java::members(member).iter().map(|member| member.hash.code));
    }
}

/// The positions of the suite's tests whose identities are new. Of two with one identity, only the first counts.
pub fn unknown_identities(suite: &Suite, history: &History) -> Vec<usize> {
    let mut seen = BTreeSet::new();
    let is_new = |(_, test): &(usize, &Test)| seen.insert(test.id.clone()) && !history.has_identity(&test.id);
    suite.tests.iter().enumerate().filter(is_new).map(|(at, _)| at).collect()
}

/// Finds the programs that the file has had, by the names and the code that they would get. A [`TestId`] cannot find
/// those of format 1, which recorded none, or those of a method that has changed since.
/// `titles` has the position and title of each program. `scope` is a copy, so that this trial leaves no import behind.
pub fn known_by_text(
    mut scope: Scope,
    suite: &Suite,
    titles: &[(usize, Title)],
    file: &TestFile,
    history: &History,
) -> Vec<usize> {
    if history.codes.is_empty() {
        return Vec::new();
    }
    let is_retired = |scope: &Scope, title: &Title| {
        title.possible_names().any(|name| history.has_retired(scope, &name, &title.method))
    };
    let mut known: Vec<usize> =
        titles.iter().filter(|(_, title)| is_retired(&scope, title)).map(|(at, _)| *at).collect();
    let plans = structure::plan(suite, titles, &|_| Refactoring::Closing);
    for mut plan in structure::arrange(&mut scope, &suite.tests, plans, file).plans {
        let name = Name { styled: plan.title.name(), plain: plan.title.name() };
        let is_there = is_released(&mut scope, file, &plan);
        if is_there
            || history.has_code(&method::write(&mut scope, &mut plan, &name).text)
            || is_retired(&scope, &plan.title)
        {
            known.extend(plan.tests);
        }
    }
    known
}

/// Whether the file has a test of format 1 with a name that this one could have had, and the same expected values. Its
/// code may differ, since a later release lays the set-up out in another way.
fn is_released(scope: &mut Scope, file: &TestFile, plan: &TestPlan) -> bool {
    let lines = file.record.members.iter().filter(|line| line.tests.is_empty());
    let unidentified: BTreeSet<u32> = lines.map(|line| line.hash.name).collect();
    let names: Vec<String> = plan.title.possible_names().collect();
    let mut members = file.members.iter().filter(|it| unidentified.contains(&it.hash.name));
    let Some(member) = members.find(|it| names.contains(&it.name)) else { return false };
    plan.case.expected.values().all(|expected| match expected {
        Expected::Equals(value) => {
            file.code(member).contains(&literal::write(scope, &crate::assertion::rounded(value)).flat())
        }
        _ => false,
    })
}
