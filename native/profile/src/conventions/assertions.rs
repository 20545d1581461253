//! How a file writes its assertions.

use mockless_analysis::syntax::{Kind, Node, Role};
use mockless_model::AssertionLibrary;

use super::{Voter, majority};

const ASSERTJ: &str = "org.assertj";
const TRUTH: &str = "com.google.common.truth";
const LIBRARIES: [&str; 6] = ["org.junit", "junit.framework", "org.testng", "org.hamcrest", ASSERTJ, TRUTH];
/// The framework's assertions that the libraries replace. Their users still write `assertThrows`, `assertAll`, `fail`.
const REPLACED: [&str; 10] = [
    "assertEquals",
    "assertNotEquals",
    "assertArrayEquals",
    "assertTrue",
    "assertFalse",
    "assertNull",
    "assertNotNull",
    "assertSame",
    "assertNotSame",
    "assertInstanceOf",
];
/// Links of a chain that check nothing.
const DESCRIPTIONS: [&str; 5] = ["as", "describedAs", "withFailMessage", "extracting", "usingRecursiveComparison"];

pub(super) fn library(file: &Voter) -> Option<AssertionLibrary> {
    majority(assertions(file, file.tree.root()).map(|(_, library)| library), AssertionLibrary::Framework)
}

pub(super) fn are_qualified(file: &Voter) -> Option<bool> {
    majority(assertions(file, file.tree.root()).map(|(call, _)| call.child(Role::Object).is_some()), false)
}

pub(super) fn imports_wildcards(file: &Voter) -> Option<bool> {
    let statics = file.imports.iter().filter(|import| import.is_static);
    let ours = statics.filter(|import| LIBRARIES.iter().any(|library| import.is_from(library)));
    // One wildcard stands for many single imports.
    ours.map(|import| import.is_wildcard).max()
}

/// Only a subject with several checks gives a choice: one chain, or one statement after another.
pub(super) fn are_chained(file: &Voter) -> Option<bool> {
    let is_fluent = |library| matches!(library, AssertionLibrary::AssertJ | AssertionLibrary::Truth);
    let mut votes = Vec::new();
    let mut previous = None;
    for (entry, _) in assertions(file, file.tree.root()).filter(|&(_, library)| is_fluent(library)) {
        let links = std::iter::successors(Some(entry), |link| link.parent().filter(|_| link.role() == Role::Object));
        let checks = links.skip(1).filter(|link| !DESCRIPTIONS.contains(&link.name())).count();
        let block = entry.ancestors().find(|outer| outer.is(Kind::Block));
        let subject = Some((block, entry.child(Role::Arguments).map(Node::text)));
        // An exception can be examined in no other way, and Truth's chains only lead to another subject.
        if checks > 1 && entry.name() == "assertThat" && file.imports_from(ASSERTJ) {
            votes.push(true);
        } else if subject == previous {
            votes.push(false);
        }
        previous = subject;
    }
    majority(votes, false)
}

pub(super) fn are_grouped(file: &Voter) -> Option<bool> {
    let with_several = file.jupiter_tests().iter().filter(|&&test| assertions(file, test).nth(1).is_some());
    majority(with_several.map(|test| calls(*test).any(|call| call.name() == "assertAll")), false)
}

fn assertions<'t>(file: &Voter, within: Node<'t>) -> impl Iterator<Item = (Node<'t>, AssertionLibrary)> {
    let fluent = fluent_library(file);
    calls(within).filter_map(move |call| {
        // A check on soft assertions or the like says nothing of how the entry points are written.
        let is_static = call.child(Role::Object).is_none_or(|object| {
            let class = object.child(Role::Field).unwrap_or(object);
            class.is(Kind::Name) && class.text().starts_with(char::is_uppercase)
        });
        let library = match call.name() {
            _ if !is_static => return None,
            "assertThat" if call.arguments().nth(1).is_some() => AssertionLibrary::Hamcrest,
            name if name.starts_with("assertThat") || name == "assertWithMessage" => fluent?,
            name if REPLACED.contains(&name) => AssertionLibrary::Framework,
            _ => return None,
        };
        Some((call, library))
    })
}

fn fluent_library(file: &Voter) -> Option<AssertionLibrary> {
    let known = [(ASSERTJ, AssertionLibrary::AssertJ), (TRUTH, AssertionLibrary::Truth)];
    known.into_iter().find(|(package, _)| file.imports_from(package)).map(|(_, library)| library)
}

fn calls(within: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    within.subtree().filter(|node| node.is(Kind::Call))
}
