//! Finds the conditions whose outcome depends on earlier calls, whether or not they lead to a `throw`.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use mockless_java::syntax::{Kind, Role};
use mockless_model::{ClassName, Literal, Member, Text};

use super::summaries::Summaries;
use super::this::ThisObject;
use super::{Method, inference};
use crate::library::{FileNode, Library};

/// How many local variables and helpers may lie between a condition and a field.
const MAX_DEPTH: usize = 2;
/// The most nodes that are looked at for one condition.
const MAX_NODES: usize = 400;
const MAX_CHANGERS: usize = 8;

/// A condition in a class's source that tests fields of the object, or asks an object about a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fork {
    /// The lines to which javac may attribute the jumps that it makes of the condition.
    pub lines: RangeInclusive<u32>,
    pub fields: BTreeSet<Arc<str>>,
    /// The methods that change one of `fields`, the smallest first. There are none if only a constructor sets them.
    pub changers: Vec<Arc<str>>,
    pub keys: Vec<Key>,
}

/// A constant that a condition hands to an object, as in `isEnabled(Feature.STRICT)` or `headers.get("Accept")`. The
/// answer depends on whether an earlier call was given the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    Text(Text),
    Enum(Member),
}

pub(crate) fn forks(library: &Library, name: &ClassName) -> Vec<Fork> {
    let Some((class, info)) = library.class(name).zip(library.index.class(name)) else { return Vec::new() };
    let mut summaries = Summaries::new(library, name);
    let methods = inference::methods(library, &info, &mut summaries);
    let this = &summaries.this;
    let mut plainest_first: Vec<_> = methods.iter().collect();
    plainest_first.sort_by_key(|(_, method)| method.behaviour.size);
    let conditions = class.node.subtree().filter(|node| node.role() == Role::Condition);
    let forks = conditions.map(|condition| {
        let code = code_behind(this, class.at(condition));
        let fields: BTreeSet<_> = code.iter().filter_map(|&spot| this.field(spot)).collect();
        let keys = code.into_iter().filter_map(key).collect();
        let changes = |method: &Method| fields.iter().any(|field| method.behaviour.effects.contains_key(field));
        let changers = plainest_first.iter().filter(|(_, method)| changes(method)).take(MAX_CHANGERS);
        Fork { lines: condition.lines(), changers: changers.map(|(name, _)| (*name).clone()).collect(), fields, keys }
    });
    forks.filter(|fork| !fork.fields.is_empty() || !fork.keys.is_empty()).collect()
}

/// The nodes of an expression, of the first values of its variables, and of the helpers that it calls on `this`.
fn code_behind<'k>(this: &ThisObject<'k>, expression: FileNode<'k>) -> Vec<FileNode<'k>> {
    let (mut found, mut pending) = (Vec::new(), vec![(expression, 0)]);
    while let Some((code, depth)) = pending.pop() {
        for node in code.node.subtree().take(MAX_NODES - found.len()) {
            found.push(code.at(node));
            if depth < MAX_DEPTH {
                pending.extend(source_of(this, code.at(node)).map(|source| (source, depth + 1)));
            }
        }
    }
    found
}

fn key(spot: FileNode) -> Option<Key> {
    let arguments = spot.node.parent().filter(|parent| parent.is(Kind::Arguments))?;
    let call = arguments.parent().filter(|parent| parent.is(Kind::Call))?;
    let method = spot.unit.facts.method(call)?;
    // Skip strings and static methods, whose answers do not depend on earlier calls.
    if method.info().flags.is_static() || method.class.name.package() == "java/lang" {
        return None;
    }
    if let Some(constant) = spot.unit.facts.field(spot.node).filter(|field| field.info().flags.is_enum()) {
        return Some(Key::Enum(constant.member()));
    }
    match spot.unit.facts.constant(spot.node)? {
        Literal::String(text) => Some(Key::Text(text)),
        _ => None,
    }
}

fn source_of<'k>(this: &ThisObject<'k>, spot: FileNode<'k>) -> Option<FileNode<'k>> {
    if spot.node.is(Kind::Call) {
        let is_static = spot.unit.facts.method(spot.node)?.info().flags.is_static();
        let helper = this.library.member(&this.callee(spot).filter(|_| !is_static)?)?;
        return Some(helper.at(helper.node.child(Role::Body)?));
    }
    Some(spot.at(spot.unit.facts.first_value(spot.node)?))
}
