//! Puts a simple condition into lower-case words, such as "amount exceeds balance".

use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::Literal;

use super::vocabulary::{is_class, is_constant, is_parameter, is_private_call, meaning, subject, words};

const LONGEST: usize = 44;
/// Methods that relate two values, each with the words for a false result and for a true one.
const RELATIONS: [(&str, &str, &str); 8] = [
    ("equals", "is not", "is"),
    ("equalsIgnoreCase", "is not", "is"),
    ("contains", "does not contain", "contains"),
    ("containsKey", "does not contain", "contains"),
    ("startsWith", "does not start with", "starts with"),
    ("endsWith", "does not end with", "ends with"),
    ("isAfter", "is not after", "is after"),
    ("isBefore", "is not before", "is before"),
];

/// The words for both outcomes of a condition, in the order of [`super::Branches::decision`].
pub fn ways(condition: Node) -> Option<[String; 2]> {
    let ways = match condition.kind() {
        Kind::Binary => comparison(condition)?,
        Kind::InstanceOf => {
            let class = condition.child(Role::Right)?.text().split('<').next()?.rsplit('.').next()?;
            let class = words(&class.replace("[]", "Array"));
            about(&subject(condition.child(Role::Left)?)?, [&format!("is not {class}"), &format!("is {class}")])
        }
        Kind::Call => query(condition)?,
        _ => flag(condition)?,
    };
    ways.iter().all(|way| way.len() <= LONGEST).then_some(ways)
}

/// Whether the words say only that nothing is amiss.
pub fn is_unremarkable(words: &str) -> bool {
    words.contains(" is not ") || words.contains(" does not ") || words.ends_with(" is positive")
}

pub fn is_edge(words: &str) -> bool {
    [" is null", " is empty", " is blank", " is negative", " is 0"].iter().any(|edge| words.ends_with(edge))
}

/// A boolean variable or field. An adjective reads `it is closed`, and any other name `trim is true`.
fn flag(node: Node) -> Option<[String; 2]> {
    let name = subject(node)?;
    let is_adjective = !name.contains(' ') && ["ed", "ble", "ive", "open", "empty"].iter().any(|it| name.ends_with(it));
    Some(match name.split(' ').next()? {
        "is" | "has" | "can" => predicate(None, &name),
        _ if is_adjective && !is_parameter(node) => predicate(None, &format!("is {name}")),
        _ => about(&name, ["is false", "is true"]),
    })
}

fn comparison(node: Node) -> Option<[String; 2]> {
    let (mut left, mut right) = (node.child(Role::Left)?.without_parens(), node.child(Role::Right)?.without_parens());
    let mut is_less = ["<", ">="].contains(&node.operator());
    if left.kind().is_literal() || (is_constant(left) && !is_constant(right)) {
        (left, right, is_less) = (right, left, !is_less);
    }
    // Read `a - b < 0` as `a < b`.
    left = meaning(left);
    if left.is(Kind::Binary) && left.operator() == "-" && right.text() == "0" {
        (left, right) = (left.child(Role::Left)?, left.child(Role::Right)?);
    }
    // Read `a.compareTo(b) < 0` as `a < b`.
    if left.is(Kind::Call) && left.name() == "compareTo" && right.text() == "0" {
        (left, right) = (left.child(Role::Object)?, left.arguments().next()?);
    }
    if is_parameter(right) && !is_parameter(left) {
        (left, right, is_less) = (right, left, !is_less);
    }
    let (name, other) = (subject(left)?, operand(right)?);
    if let Some(property) = shared_property(&name, &other).filter(|_| ["==", "!="].contains(&node.operator())) {
        return Some(about(property, ["is equal", "differs"]));
    }
    // `other.cents < cents` compares two objects of one class.
    for (one, own, is_less) in [(&name, &other, is_less), (&other, &name, !is_less)] {
        if let Some(peer) = one.strip_suffix(&format!(" {own}")).filter(|it| ["other", "that"].contains(it)) {
            let ways =
                if is_less { ["is smaller", "is at least as large"] } else { ["is larger", "is at most as large"] };
            return Some(about(peer, ways));
        }
    }
    // Drop a repeated prefix, so that `status == STATUS_OPEN` reads "status is open".
    let other = other.strip_prefix(&format!("{name} ")).map_or(other.clone(), str::to_owned);
    let whole = ["length of ", "size of "].iter().find_map(|measure| name.strip_prefix(measure));
    Some(match (node.operator(), other.as_str(), whole) {
        ("==" | "!=", "0", Some(whole)) => about(whole, ["is empty", "is not empty"]),
        ("==" | "!=", ..) => about(&name, [&format!("is {other}"), &format!("is not {other}")]),
        // The order of two characters says nothing to a reader.
        (operator, ..) if !["<", "<=", ">", ">="].contains(&operator) || other.starts_with('#') => return None,
        (_, "0", Some(whole)) if !is_less => about(whole, ["is not empty", "is empty"]),
        (_, "0" | "zero", _) if is_less => about(&name, ["is negative", "is not negative"]),
        (_, "0" | "zero", _) => about(&name, ["is positive", "is not positive"]),
        _ if is_less => about(&name, [&format!("is below {other}"), &format!("is at least {other}")]),
        _ => about(&name, [&format!("exceeds {other}"), &format!("is at most {other}")]),
    })
}

/// The property by which two objects are compared, as in `cents == other.cents`.
fn shared_property<'a>(one: &'a str, other: &str) -> Option<&'a str> {
    one.rsplit(' ').next().filter(|&last| Some(last) == other.rsplit(' ').next())
}

fn query(call: Node) -> Option<[String; 2]> {
    let object = call.child(Role::Object).filter(|it| !it.text().ends_with("this") && !is_class(*it));
    let arguments: Vec<Node> = call.arguments().collect();
    match (object, &arguments[..], RELATIONS.iter().find(|(name, ..)| *name == call.name())) {
        (Some(object), [argument], Some((name, no, yes))) => {
            let is_reversed = name.starts_with("equals") && (object.kind().is_literal() || is_constant(object));
            let (object, argument) = if is_reversed { (*argument, object) } else { (object, *argument) };
            let affix = match *name {
                "startsWith" => Some("required prefix"),
                "endsWith" => Some("required suffix"),
                _ => None,
            };
            let other = operand(argument).or(affix.filter(|_| argument.is(Kind::Str)).map(str::to_owned))?;
            if let Some(property) = shared_property(&subject(object)?, &other).filter(|_| name.starts_with("equals")) {
                return Some(about(property, ["differs", "is equal"]));
            }
            Some(about(&subject(object)?, [&format!("{no} {other}"), &format!("{yes} {other}")]))
        }
        (Some(iterator), [], _) if call.name() == "hasNext" => {
            Some(about(&subject(iterator)?, ["is empty", "is not empty"]))
        }
        _ if !["is", "has", "can"].contains(&words(call.name()).split(' ').next()?) => None,
        _ if !words(call.name()).contains(' ') || is_private_call(call) => None,
        (None, [], _) => Some(predicate(None, &words(call.name()))),
        (None, &[other], _)
            if [" as", " to", " than", " with", " of"].iter().any(|it| words(call.name()).ends_with(it)) =>
        {
            Some(predicate(None, &format!("{} {}", words(call.name()), subject(other)?)))
        }
        (Some(about), [], _) | (None, &[about], _) => Some(predicate(Some(&subject(about)?), &words(call.name()))),
        _ => None,
    }
}

/// The negative and the positive form of a phrase such as `is open`, `has items` or `strict`.
fn predicate(subject: Option<&str>, text: &str) -> [String; 2] {
    let negated = match text.split_once(' ') {
        Some(("is", rest)) => format!("is not {rest}"),
        Some(("has", rest)) => format!("has no {rest}"),
        Some(("can", rest)) => format!("cannot {rest}"),
        _ => return [format!("not {text}"), text.to_owned()],
    };
    about(subject.unwrap_or("it"), [&negated, text])
}

fn about(subject: &str, claims: [&str; 2]) -> [String; 2] {
    claims.map(|claim| format!("{subject} {claim}"))
}

fn operand(node: Node) -> Option<String> {
    let node = meaning(node);
    if node.is(Kind::Unary) && node.operator() == "-" {
        return operand(node.child(Role::Operand)?).map(|positive| format!("minus {positive}"));
    }
    match node.literal() {
        _ if node.is(Kind::Null) => Some("null".to_owned()),
        Some(Literal::Char(unit)) => Some(format!("#{unit}")),
        Some(Literal::String(text)) if text.units().len() == 1 => Some(format!("#{}", text.units()[0])),
        Some(Literal::String(text)) => {
            let text = text.to_string();
            (text.len() > 1 && text.chars().all(|next| next.is_ascii_alphabetic() || next == ' ')).then(|| words(&text))
        }
        Some(Literal::Float(0.0) | Literal::Double(0.0)) => Some("0".to_owned()),
        Some(Literal::Int(number @ 0..=100_000)) => Some(number.to_string()),
        Some(Literal::Long(number @ 0..=100_000)) => Some(number.to_string()),
        Some(_) => None,
        None => subject(node),
    }
}
