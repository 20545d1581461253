//! Values that people chose for a class: in its tests, in the examples of its Javadoc, and as magic numbers.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Literal, Origin};
use rustc_hash::FxHashSet;

use crate::graph::Unit;
use crate::library::Library;
use crate::{javadoc, slice, test_code};

const MAX_SEEDS: usize = 600;
const MAX_FILES: usize = 30;
const MAX_DOCUMENTED_USERS: usize = 4;
const MAX_TEXT_UNITS: usize = 4000;
/// The lengths of a byte array that may be a magic number. A longer one is a lookup table.
const MAGIC_BYTES: RangeInclusive<usize> = 2..=12;

pub(crate) fn of(library: &Library, target: &ClassName) -> Vec<Literal> {
    let is_test = |class: &ClassName| library.index.class(class).is_some_and(|info| info.origin == Origin::Test);
    let tests = slice::clients(library, target).into_iter().filter(is_test);
    let (mut inputs, mut expectations) = (Vec::new(), Vec::new());
    for unit in library.units(tests).take(MAX_FILES) {
        for member in test_code::hand_written(unit) {
            for (node, value) in literals(unit, member) {
                let call = node.parent().and_then(Node::parent).filter(|outer| outer.is(Kind::Call));
                let is_expectation = call.is_some_and(|call| test_code::is_assertion(unit, call));
                (if is_expectation { &mut expectations } else { &mut inputs }).push(value);
            }
        }
    }

    // The public classes that lead to an internal one are where its input is documented.
    let is_own = |class: &ClassName| library.index.class(class).is_some_and(|info| info.origin == Origin::Project);
    let users = library.users(target).into_iter().filter(is_own).take(MAX_DOCUMENTED_USERS);
    let comments = (std::iter::once(target.clone()).chain(users))
        .filter_map(|class| library.class(&class))
        .flat_map(|class| class.node.javadoc().into_iter().chain(class.unit.tree.comments(class.node.bytes())));
    let examples: Vec<_> =
        comments.filter(|comment| comment.starts_with("/**")).flat_map(javadoc::example_values).collect();

    let mut seen = FxHashSet::default();
    let mut is_new = |value: &Literal| is_useful(value) && seen.insert(value.clone());
    let mut seeds: Vec<_> = inputs.into_iter().filter(&mut is_new).take(MAX_SEEDS * 3 / 4).collect();
    seeds.extend(examples.into_iter().chain(magic_numbers(library, target)).chain(expectations).filter(is_new));
    seeds.truncate(MAX_SEEDS);
    seeds
}

pub(crate) fn is_useful(value: &Literal) -> bool {
    match value {
        Literal::Null | Literal::Boolean(_) => false,
        Literal::String(text) => text.units().len() <= MAX_TEXT_UNITS,
        _ => true,
    }
}

/// The short byte arrays among the constants of the target and the classes that it calls. They are read from source,
/// because bytecode has only one store for each element.
fn magic_numbers(library: &Library, target: &ClassName) -> Vec<Literal> {
    let code = library.index.code(target);
    let used = code.iter().flat_map(|code| &code.methods).flat_map(|method| method.calls.iter().chain(&method.reads));
    let classes: BTreeSet<&ClassName> = used.map(|member| &member.owner).chain([target]).collect();
    let has_some = |class: &&ClassName| {
        library.index.class(class).is_some_and(|info| {
            info.origin != Origin::Jdk
                && info.fields.iter().any(|it| it.flags.is_static() && it.ty.descriptor() == "[B")
        })
    };
    let mut found = Vec::new();
    for class in classes.into_iter().filter(has_some).filter_map(|class| library.class(class)).take(MAX_FILES) {
        let fields = class.node.members().filter(|member| member.is(Kind::FieldDecl));
        found.extend(fields.flat_map(Node::subtree).filter_map(|node| bytes(class.unit, node)));
    }
    found.retain(|value| matches!(value, Literal::Bytes(bytes) if MAGIC_BYTES.contains(&bytes.len())));
    found
}

/// The outermost literals, so that a concatenation or an array of bytes counts as one value.
fn literals<'t>(unit: &Unit, member: Node<'t>) -> Vec<(Node<'t>, Literal)> {
    let mut found = Vec::new();
    let mut covered: Option<Node> = None;
    for node in member.subtree() {
        if covered.is_some_and(|outer| outer.contains(node.id)) {
            continue;
        }
        if node.is(Kind::Annotation) && !node.name().ends_with("Source") {
            covered = Some(node);
        } else if let Some(value) = node.literal().or_else(|| bytes(unit, node)) {
            covered = Some(node);
            found.push((node, value));
        }
    }
    found
}

/// The value of the initialiser of a `byte[]`, if all its elements are literals.
pub(crate) fn bytes(unit: &Unit, node: Node) -> Option<Literal> {
    if !node.is(Kind::ArrayInit) || unit.facts.ty(node)?.descriptor() != "[B" {
        return None;
    }
    let byte = |element: Node| Some(element.child(Role::Value).unwrap_or(element).literal()?.bits()?.1 as u8);
    node.children().map(byte).collect::<Option<_>>().map(Literal::Bytes)
}
