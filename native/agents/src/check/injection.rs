//! Tells the one allowed use of reflection from the others: setting a field that a container would fill.

use mockless_java::reflection::INJECTIONS;
use mockless_java::syntax::{Kind, Node};
use mockless_model::Block;
use mockless_repair::ResolvedFile;

/// Whether the node is a call of `setField` for such a field, or lies in a helper of that name which has no other use.
pub(super) fn is_part(file: &ResolvedFile, node: Node) -> bool {
    if node.ancestors().any(|outer| outer.is(Kind::Method) && outer.name() == Block::FIELD_SETTER) {
        return file.code().filter(|it| is_call(*it)).all(|call| injects(file, call));
    }
    is_call(node) && injects(file, node)
}

pub(super) fn lines(file: &ResolvedFile) -> Vec<u32> {
    file.code().filter(|node| is_call(*node) && injects(file, *node)).map(Node::line).collect()
}

/// Whether the node has the form of `setField(object, "name", value)`.
fn is_call(node: Node) -> bool {
    node.is(Kind::Call) && node.name() == Block::FIELD_SETTER && node.arguments().count() == 3
}

fn injects(file: &ResolvedFile, call: Node) -> bool {
    let [object, name, _] = call.arguments().collect::<Vec<_>>()[..] else { return false };
    let Some(class) = file.unit.facts.ty(object).and_then(|ty| ty.class_name()) else { return false };
    let Some(name) = name.literal().and_then(|literal| Some(literal.text()?.to_string())) else { return false };
    let lineage = std::iter::once(class.clone()).chain(file.index.supertypes(class));
    lineage.filter_map(|class| file.index.class(&class)).any(|class| {
        let named = class.fields.iter().filter(|field| *field.name == *name);
        named.flat_map(|field| &field.annotations).any(|annotation| INJECTIONS.contains(&annotation.local()))
    })
}
