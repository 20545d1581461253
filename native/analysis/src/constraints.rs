//! What Bean Validation's annotations demand of the fields and parameters of a class.

use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Literal, Origin};

use crate::graph::Unit;
use crate::library::Library;
use crate::slice;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constraint {
    pub class: ClassName,
    /// The name of the field, parameter or record component.
    pub name: String,
    pub demand: Demand,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Demand {
    /// The whole text matches this regular expression.
    Pattern(String),
    Email,
    /// The least and the most characters of a text.
    Length(i64, i64),
    /// The least and the greatest number.
    Range(i64, i64),
}

/// The constraints in the target, in the classes that it works with, and in their superclasses.
pub(crate) fn of(library: &Library, target: &ClassName) -> Vec<Constraint> {
    let index = &library.index;
    let mut classes = slice::dependencies(index, target);
    classes.push(target.clone());
    classes.extend(classes.iter().flat_map(|class| index.supertypes(class)).collect::<Vec<_>>());
    classes.sort();
    classes.dedup();
    // Parse another class's source only if its class file shows that it uses such annotations.
    let is_validated = |class: &ClassName| {
        index.class(class).is_some_and(|info| {
            let mut annotations = info.fields.iter().flat_map(|field| &field.annotations);
            info.origin == Origin::Project && annotations.any(|it| it.name.package().contains("validat"))
        })
    };
    let mut found = Vec::new();
    for class in classes.iter().filter(|class| *class == target || is_validated(class)) {
        let Some(source) = library.class(class) else { continue };
        for declaration in source.node.subtree().filter(|node| node.is(Kind::FieldDecl) || node.is(Kind::Param)) {
            let name = declaration.child_of(Kind::Declarator).unwrap_or(declaration).name();
            let demands = declaration.annotations().filter_map(|(kind, node)| demand(source.unit, kind, node));
            found.extend(demands.map(|demand| Constraint { class: class.clone(), name: name.to_owned(), demand }));
        }
    }
    found
}

fn demand(unit: &Unit, kind: &str, annotation: Node) -> Option<Demand> {
    let element = |key: &str| -> Option<Literal> {
        let value = annotation.arguments().find_map(|argument| match argument.child(Role::Key) {
            Some(name) if name.text() == key => argument.child(Role::Value),
            None if key == "value" => Some(argument),
            _ => None,
        })?;
        value.literal().or_else(|| unit.facts.constant(value))
    };
    let number = |key: &str| Some(element(key)?.bits()?.1);
    Some(match kind {
        "Pattern" => Demand::Pattern(element("regexp")?.text()?.to_string()),
        "Email" => Demand::Email,
        "Size" | "Length" => Demand::Length(number("min").unwrap_or(0), number("max").unwrap_or(i64::MAX)),
        "Range" => Demand::Range(number("min").unwrap_or(0), number("max").unwrap_or(i64::MAX)),
        "Min" => Demand::Range(number("value")?, i64::MAX),
        "Max" => Demand::Range(i64::MIN, number("value")?),
        "Negative" => Demand::Range(i64::MIN, -1),
        _ => return None,
    })
}
