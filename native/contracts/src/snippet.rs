//! A static method of a source file, with the helpers that it needs, as the declarations of a block.

use mockless_analysis::graph::Unit;
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{Code, Primitive, Type};

pub(crate) fn members(unit: &Unit) -> Vec<Node<'_>> {
    unit.tree.root().children_of(Kind::ClassDecl).flat_map(Node::members).collect()
}

/// The method under `comment`, and then the helpers that it needs.
pub(crate) fn declarations(unit: &Unit, method: Node, comment: &str) -> Vec<Code> {
    let declare = |(position, member): (usize, &Node)| {
        let mut code = Code::default();
        code.text(if position == 0 { comment } else { "" }).text("private static ");
        append(unit, *member, &mut code);
        code
    };
    needed(unit, method).iter().enumerate().map(declare).collect()
}

/// The method, and the other members that it mentions, however indirectly.
pub(crate) fn needed<'u>(unit: &'u Unit, method: Node<'u>) -> Vec<Node<'u>> {
    let (all, mut needed, mut next) = (members(unit), vec![method], 0);
    while let Some(&user) = needed.get(next) {
        let is_mentioned = |member: &Node| {
            let name = member.child_of(Kind::Declarator).unwrap_or(*member).name();
            let is_use =
                |node: &Node| matches!(node.kind(), Kind::Name | Kind::TypeName) && node.parent() != Some(user);
            let gives_it = || user.child(Role::Type).is_some_and(|ty| ty.text() == name);
            user.subtree().any(|node| is_use(&node) && node.text() == name) || gives_it()
        };
        let fresh: Vec<Node> = all.iter().copied().filter(|it| !needed.contains(it) && is_mentioned(it)).collect();
        needed.extend(fresh);
        next += 1;
    }
    needed
}

/// Appends a member without its modifiers and indentation. Class names stay open, so that they can be imported later.
fn append(unit: &Unit, member: Node, code: &mut Code) {
    let text = unit.tree.text();
    let line = text[..member.bytes().start as usize].rsplit('\n').next().unwrap_or_default();
    let margin = format!("\n{}", &line[..line.len() - line.trim_start().len()]);
    let mut done = after_modifiers(member) as u32;
    for node in member.subtree() {
        let is_name = matches!(node.kind(), Kind::Name | Kind::TypeName | Kind::ScopedType | Kind::FieldAccess);
        if let Some(class) = unit.facts.class(node).filter(|_| is_name && node.bytes().start >= done) {
            code.text(&text[done as usize..node.bytes().start as usize].replace(&margin, "\n")).class(class);
            done = node.bytes().end;
        }
    }
    code.text(&text[done as usize..member.bytes().end as usize].replace(&margin, "\n"));
}

pub(crate) fn after_modifiers(member: Node) -> usize {
    let start = member.child_of(Kind::Modifiers).map_or(member.bytes().start, |it| it.bytes().end) as usize;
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
