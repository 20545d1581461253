//! Translates the part of a Spring Data method's name that follows `By` into operations on a stream of rows.

use mockless_model::{ClassName, Type};

use super::property::Property;
use crate::scope::Scope;

/// The keywords that may end a condition. Of those that end alike, the longest comes first so that it matches first.
const OPERATORS: [&str; 26] = [
    "NotContaining",
    "Containing",
    "Contains",
    "StartingWith",
    "StartsWith",
    "EndingWith",
    "EndsWith",
    "LessThanEqual",
    "LessThan",
    "GreaterThanEqual",
    "GreaterThan",
    "Before",
    "After",
    "Between",
    "NotNull",
    "Null",
    "NotEmpty",
    "Empty",
    "NotIn",
    "In",
    "True",
    "False",
    "Not",
    "Equals",
    "Is",
    "",
];

pub type Argument<'a> = (&'a str, &'a Type);

/// Returns the stream's operations, each without its dot, or `None` unless the whole text is understood and uses every
/// argument.
pub fn operations(scope: &mut Scope, row: &Type, text: &str, mut arguments: &[Argument]) -> Option<Vec<String>> {
    let (criteria, order) = text.split_once("OrderBy").unwrap_or((text, ""));
    let mut alternatives = Vec::new();
    for alternative in split(criteria, "Or") {
        let parts = split(alternative, "And").into_iter().map(|part| condition(scope, row, part, &mut arguments));
        alternatives.push(parts.collect::<Option<Vec<_>>>()?);
    }
    let mut operations: Vec<String> = match alternatives.as_slice() {
        [] => Vec::new(),
        [all] => all.iter().map(|condition| format!("filter(row -> {condition})")).collect(),
        several => {
            let each: Vec<String> = several.iter().map(|all| format!("({})", all.join(" && "))).collect();
            vec![format!("filter(row -> {})", each.join("\n                || "))]
        }
    };
    if !order.is_empty() {
        operations.push(format!("sorted({})", comparator(scope, row, order)?));
    }
    arguments.is_empty().then_some(operations)
}

pub fn equality(scope: &mut Scope, property: &Property, value: &str) -> String {
    let test = match property.ty.is_reference() {
        true => format!("{}.equals({}, {value})", scope.named("java/util/Objects"), property.read()),
        false => format!("{} == {value}", property.read()),
    };
    property.guards(false) + &test
}

/// Splits the text at each `word`, such as `And`, that stands between two names.
fn split<'t>(text: &'t str, word: &str) -> Vec<&'t str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, _) in text.match_indices(word) {
        if at > start && text[at + word.len()..].starts_with(char::is_uppercase) {
            parts.push(&text[start..at]);
            start = at + word.len();
        }
    }
    parts.extend(Some(&text[start..]).filter(|rest| !rest.is_empty()));
    parts
}

fn condition(scope: &mut Scope, row: &Type, text: &str, arguments: &mut &[Argument]) -> Option<String> {
    let exact = text.strip_suffix("IgnoreCase").or_else(|| text.strip_suffix("IgnoringCase"));
    let (text, ignores_case) = (exact.unwrap_or(text), exact.is_some());
    let (operator, property) = OPERATORS.into_iter().find_map(|operator| {
        let name = text.strip_suffix(operator)?;
        let find = |name: &str| Property::find(scope.index, row, name);
        Some((operator, find(name).or_else(|| find(name.strip_suffix("Is")?))?))
    })?;
    let mut next = || arguments.split_off_first().map(|(name, _)| *name);
    let (value, is_text) = (property.read(), property.ty == Type::string());
    let is_a = |class| property.ty.class_name().is_some_and(|own| scope.index.is_subclass(own, &ClassName::new(class)));
    let (is_collection, is_comparable) = (is_a("java/util/Collection"), is_a("java/lang/Comparable"));
    let compare = |relation: &str, other: &str| match property.ty.unboxed() {
        Some(_) => Some(format!("{value} {relation} {other}")),
        None => is_comparable.then(|| format!("{value}.compareTo({other}) {relation} 0")),
    };
    let mut look_for = |method: &str, part: &str| match ignores_case {
        true if is_text => {
            let lower = format!(".toLowerCase({}.ROOT)", scope.named("java/util/Locale"));
            Some(format!("{value}{lower}.{method}({part}{lower})"))
        }
        _ => (is_text || (is_collection && method == "contains")).then(|| format!("{value}.{method}({part})")),
    };
    let test = match operator {
        "Containing" | "Contains" => look_for("contains", next()?)?,
        "NotContaining" => format!("!{}", look_for("contains", next()?)?),
        "StartingWith" | "StartsWith" => look_for("startsWith", next()?)?,
        "EndingWith" | "EndsWith" => look_for("endsWith", next()?)?,
        "LessThan" | "Before" => compare("<", next()?)?,
        "LessThanEqual" => compare("<=", next()?)?,
        "GreaterThan" | "After" => compare(">", next()?)?,
        "GreaterThanEqual" => compare(">=", next()?)?,
        "Between" => format!("{} && {}", compare(">=", next()?)?, compare("<=", next()?)?),
        "True" => value.clone(),
        "False" => format!("!{value}"),
        "Empty" => format!("{value}.isEmpty()"),
        "NotEmpty" => format!("!{value}.isEmpty()"),
        "In" => format!("{}.contains({value})", next()?),
        "NotIn" => format!("!{}.contains({value})", next()?),
        "Null" => return Some(format!("{}{value} == null", property.guards(false))),
        "NotNull" => return Some(format!("{}{value} != null", property.guards(false))),
        "Not" => return Some(format!("!({})", equality(scope, &property, next()?))),
        _ if ignores_case && is_text => format!("{value}.equalsIgnoreCase({})", next()?),
        _ => return Some(equality(scope, &property, next()?)),
    };
    Some(property.guards(true) + &test)
}

/// Writes the comparator for an order such as `StockAscNameDesc`.
fn comparator(scope: &mut Scope, row: &Type, mut text: &str) -> Option<String> {
    let class = scope.named("java/util/Comparator");
    let mut keys = Vec::new();
    while !text.is_empty() {
        let ends = ["Asc", "Desc"].into_iter().flat_map(|word| text.match_indices(word));
        let ends = ends.filter(|(at, word)| *at > 0 && !text[at + word.len()..].starts_with(char::is_lowercase));
        let (end, direction) = ends.min().unwrap_or((text.len(), ""));
        let property = Property::find(scope.index, row, &text[..end])?;
        let mut order = format!("{class}.{}()", if direction == "Desc" { "reverseOrder" } else { "naturalOrder" });
        if property.ty.is_reference() {
            order = format!("{class}.nullsLast({order})");
        }
        keys.push(format!("(({} row) -> {}, {order})", scope.ty(row), property.read()));
        text = &text[end + direction.len()..];
    }
    Some(format!("{class}.comparing{}", keys.join(".thenComparing")))
}
