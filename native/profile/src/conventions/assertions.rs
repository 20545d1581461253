//! How a file writes its assertions.

use mockless_java::assertion::{SETTING_LINKS, links};
use mockless_java::frameworks::{has_word, is_framework};
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{AssertionLibrary, ClassName};

use super::{TestSource, majority};

const ASSERTJ: &str = "org.assertj";
const TRUTH: &str = "com.google.common.truth";
/// The framework's assertions that users of AssertJ, Truth or Hamcrest do not write. `assertThrows`, `assertAll` and
/// `fail` are not listed, because they still write those.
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

pub(super) fn library(file: &TestSource) -> Option<AssertionLibrary> {
    majority(assertions(file, file.tree.root()).map(|(_, library)| library), AssertionLibrary::Framework)
}

pub(super) fn are_qualified(file: &TestSource) -> Option<bool> {
    majority(assertions(file, file.tree.root()).map(|(call, _)| call.child(Role::Object).is_some()), false)
}

pub(super) fn imports_wildcards(file: &TestSource) -> Option<bool> {
    let statics = file.imports.iter().filter(|import| import.is_static);
    let ours = statics.filter(|import| is_framework(&ClassName::new(&import.path)));
    // Answer yes if there is any wildcard, since one stands for many single imports.
    ours.map(|import| import.is_wildcard()).max()
}

/// Whether several checks of one value are written as one chain, or as one statement after another.
pub(super) fn are_chained(file: &TestSource) -> Option<bool> {
    let is_fluent = |library| matches!(library, AssertionLibrary::AssertJ | AssertionLibrary::Truth);
    let mut votes = Vec::new();
    let mut previous = None;
    for (entry, _) in assertions(file, file.tree.root()).filter(|&(_, library)| is_fluent(library)) {
        let checks = links(entry).iter().filter(|link| !has_word(SETTING_LINKS, link.name())).count();
        let block = entry.ancestors().find(|outer| outer.is(Kind::Block));
        let subject = Some((block, entry.child(Role::Arguments).map(Node::text)));
        // Count a chain only after AssertJ's `assertThat`. Checks of an exception, and Truth's, have to be chained.
        if checks > 1 && entry.name() == "assertThat" && file.imports_from(ASSERTJ) {
            votes.push(true);
        } else if subject == previous {
            votes.push(false);
        }
        previous = subject;
    }
    majority(votes, false)
}

pub(super) fn are_grouped(file: &TestSource) -> Option<bool> {
    let with_several = file.jupiter_tests().iter().filter(|&&test| assertions(file, test).nth(1).is_some());
    majority(with_several.map(|test| calls(*test).any(|call| call.name() == "assertAll")), false)
}

fn assertions<'t>(file: &TestSource, within: Node<'t>) -> impl Iterator<Item = (Node<'t>, AssertionLibrary)> {
    let known = [(ASSERTJ, AssertionLibrary::AssertJ), (TRUTH, AssertionLibrary::Truth)];
    let fluent = known.into_iter().find(|(package, _)| file.imports_from(package)).map(|(_, library)| library);
    calls(within).filter_map(move |call| {
        // Skip calls on an object, such as soft assertions. They do not show how static assertions are written.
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

fn calls(within: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    within.subtree().filter(|node| node.is(Kind::Call))
}
