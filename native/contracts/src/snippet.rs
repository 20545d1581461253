//! Copies a static method and its helpers out of a Java source, as [`Code`] that can be compiled in another class.

use mockless_analysis::graph::Unit;
use mockless_java::syntax::{Kind, Node, Role, with_members_needed};
use mockless_model::{Code, Primitive, Type};

pub(crate) fn members(unit: &Unit) -> Vec<Node<'_>> {
    unit.tree.classes().flat_map(Node::members).collect()
}

/// Returns the code of the method with `comment` above it, and then that of each helper that it needs.
pub(crate) fn declarations(unit: &Unit, method: Node, comment: &str) -> Vec<Code> {
    let declare = |(position, member): (usize, &Node)| {
        let mut code = Code::default();
        code.text(if position == 0 { comment } else { "" }).text("private static ");
        append(unit, *member, &mut code);
        code
    };
    with_members_needed(&[method], &members(unit)).iter().enumerate().map(declare).collect()
}

/// Appends a member without its modifiers and indentation. Classes are kept as references, to be imported later.
fn append(unit: &Unit, member: Node, code: &mut Code) {
    let text = unit.tree.text();
    let margin = format!("\n{}", member.margin());
    let mut done = after_modifiers(member);
    for node in member.subtree() {
        let is_name = matches!(node.kind(), Kind::Name | Kind::TypeName | Kind::ScopedType | Kind::FieldAccess);
        if let Some(class) = unit.facts.class(node).filter(|_| is_name && node.range().start >= done) {
            code.text(&text[done..node.range().start].replace(&margin, "\n")).class(class);
            done = node.range().end;
        }
    }
    code.text(&text[done..member.range().end].replace(&margin, "\n"));
}

pub(crate) fn after_modifiers(member: Node) -> usize {
    let start = member.child_of(Kind::Modifiers).map_or(member.range().start, |it| it.range().end);
    let rest = &member.tree().text()[start..];
    start + rest.len() - rest.trim_start().len()
}

/// The type that a node spells. A name that is no known class counts as a type variable.
pub(crate) fn type_of(unit: &Unit, node: Node) -> Option<Type> {
    let types = |parent: Node| -> Option<Vec<Type>> {
        parent.children().filter(|child| child.kind().is_type()).map(|child| type_of(unit, child)).collect()
    };
    Some(match node.kind() {
        Kind::PrimitiveType => Type::Primitive(Primitive::ALL.into_iter().find(|it| it.keyword() == node.text())?),
        Kind::ArrayType => {
            let element = type_of(unit, node.child(Role::Element)?)?;
            node.child(Role::Dimensions)?.text().matches('[').fold(element, |ty, _| Type::array(ty))
        }
        Kind::GenericType => {
            Type::Class(type_of(unit, node.first()?)?.class_name()?.clone(), types(node.child_of(Kind::TypeArgs)?)?)
        }
        Kind::Wildcard => match types(node)?.pop() {
            None => Type::Wildcard,
            Some(bound) if node.child_of(Kind::Super).is_some() => Type::Super(Box::new(bound)),
            Some(bound) => Type::Extends(Box::new(bound)),
        },
        _ => match unit.facts.class(node) {
            Some(class) => Type::Class(class.clone(), Vec::new()),
            None => Type::Variable(node.text().into()),
        },
    })
}
