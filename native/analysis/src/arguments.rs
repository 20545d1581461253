//! The constants that the users of a class pass to it and to its collaborators, by method and parameter.

use std::collections::BTreeMap;

use mockless_java::syntax::{Kind, Node};
use mockless_model::{ClassName, Literal, Member, Origin};

use crate::graph::Unit;
use crate::library::Library;
use crate::{javadoc, seeds, slice, test_code};

const MAX_VALUES: usize = 48;

/// For each method or constructor that is called with constants, a list of those constants for each parameter.
pub type Arguments = BTreeMap<Member, Vec<Vec<Literal>>>;

pub(crate) fn of(library: &Library, target: &ClassName) -> Arguments {
    let mut found = Arguments::new();
    for unit in slice::users(library, target) {
        for call in test_code::hand_written(unit).flat_map(Node::subtree) {
            let Some(callee) = unit.facts.method(call).filter(|callee| callee.class.origin != Origin::Jdk) else {
                continue;
            };
            let count = callee.written_params().len();
            for (position, argument) in call.arguments().take(count).enumerate() {
                let Some(value) = constant(unit, argument.without_parens()) else { continue };
                let values = &mut found.entry(callee.member()).or_insert_with(|| vec![Vec::new(); count])[position];
                if values.len() < MAX_VALUES && !values.contains(&value) {
                    values.push(value);
                }
            }
        }
    }
    add_documented(library, target, &mut found);
    found
}

/// Adds the examples that the `@param` tags of the target's methods give.
fn add_documented(library: &Library, target: &ClassName, found: &mut Arguments) {
    let (Some(info), Some(source)) = (library.index.class(target), library.class(target)) else { return };
    for member in info.methods.iter().map(|method| method.member_of(target)) {
        let Some(method) = source.unit.member(&member) else { continue };
        let Some(comment) = method.javadoc() else { continue };
        let examples: Vec<_> =
            method.parameter_names().map(|name| javadoc::param_examples(comment, name.text())).collect();
        if examples.iter().any(|values| !values.is_empty()) {
            let known = found.entry(member).or_insert_with(|| vec![Vec::new(); examples.len()]);
            known.iter_mut().zip(examples).for_each(|(known, values)| known.extend(values));
        }
    }
}

/// The value of a literal, a named constant, a class literal, or a local variable that is declared with one of those.
fn constant(unit: &Unit, node: Node) -> Option<Literal> {
    let plain = |node: Node| match node.kind() {
        Kind::ClassLiteral => Some(Literal::Class(unit.facts.ty(node)?.arguments().first()?.erased())),
        _ => unit.facts.constant(node),
    };
    plain(node).or_else(|| plain(unit.facts.first_value(node)?)).filter(seeds::is_useful)
}
