//! Puts a simple condition into lower-case words, such as "amount exceeds balance".

use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::Literal;

const LONGEST: usize = 44;
/// Methods that relate two values, each with the words for a false result and for a true one.
const RELATIONS: [(&str, &str, &str); 8] = [
    ("equals", "is not", "is"),
    ("equalsIgnoreCase", "is not", "is"),
    ("contains", "lacks", "contains"),
    ("containsKey", "lacks", "contains"),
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
        _ => match subject(condition)?.split_once(' ').filter(|_| condition.is(Kind::FieldAccess)) {
            Some((owner, flag)) if owner == words(condition.child(Role::Object)?.text()) => {
                predicate(Some(owner), &format!("is {flag}"))
            }
            _ => predicate(None, &subject(condition)?),
        },
    };
    ways.iter().all(|way| way.len() <= LONGEST).then_some(ways)
}

/// The words for entering a `catch`, or a `case` with one label.
pub fn region(node: Node) -> Option<String> {
    let phrase = match node.kind() {
        Kind::SwitchGroup | Kind::SwitchRule => {
            let labels: Vec<Node> = node.children_of(Kind::SwitchLabel).flat_map(Node::children).collect();
            let previous = node.parent()?.children().take_while(|other| *other != node).last();
            let shares = previous
                .is_some_and(|it| it.children().all(|child| child.is(Kind::SwitchLabel) || child.is(Kind::Token)));
            let ([label], false) = (&labels[..], shares) else { return None };
            let selector = node.ancestors().find(|outer| outer.is(Kind::Switch))?.child(Role::Condition)?;
            format!("{} is {}", subject(selector)?, operand(*label)?)
        }
        Kind::Catch => {
            let class = node.first()?.child_of(Kind::CatchType)?.text().rsplit('.').next()?;
            (!class.contains('|')).then(|| format!("{} is caught", words(class)))?
        }
        _ => return None,
    };
    (phrase.len() <= LONGEST).then_some(phrase)
}

fn comparison(node: Node) -> Option<[String; 2]> {
    let (mut left, mut right) = (node.child(Role::Left)?.without_parens(), node.child(Role::Right)?.without_parens());
    let mut is_less = ["<", ">="].contains(&node.operator());
    if left.kind().is_literal() || (is_constant(left) && !is_constant(right)) {
        (left, right, is_less) = (right, left, !is_less);
    }
    // Read `a.compareTo(b) < 0` as `a < b`.
    if left.is(Kind::Call) && left.name() == "compareTo" && right.text() == "0" {
        (left, right) = (left.child(Role::Object)?, left.arguments().next()?);
    }
    let (name, other) = (subject(left)?, operand(right)?);
    // Drop a repeated prefix, so that `status == STATUS_OPEN` reads "status is open".
    let other = other.strip_prefix(&format!("{name} ")).map_or(other.clone(), str::to_owned);
    let whole = [" length", " size"].iter().find_map(|measure| name.strip_suffix(measure));
    Some(match (node.operator(), other.as_str(), whole) {
        ("==" | "!=", "0", Some(whole)) => about(whole, ["is empty", "is not empty"]),
        ("==" | "!=", ..) => about(&name, [&format!("is {other}"), &format!("is not {other}")]),
        (operator, ..) if !["<", "<=", ">", ">="].contains(&operator) => return None,
        (_, "0", Some(whole)) if !is_less => about(whole, ["is not empty", "is empty"]),
        (_, "0" | "zero", _) if is_less => about(&name, ["is negative", "is not negative"]),
        (_, "0" | "zero", _) => about(&name, ["is positive", "is not positive"]),
        _ if is_less => about(&name, [&format!("is below {other}"), &format!("is at least {other}")]),
        _ => about(&name, [&format!("exceeds {other}"), &format!("is at most {other}")]),
    })
}

fn query(call: Node) -> Option<[String; 2]> {
    let object = call.child(Role::Object).filter(|it| !it.text().ends_with("this") && !is_class(*it));
    let arguments: Vec<Node> = call.arguments().collect();
    match (object, &arguments[..], RELATIONS.iter().find(|(name, ..)| *name == call.name())) {
        (Some(object), [argument], Some((name, no, yes))) => {
            let is_reversed = name.starts_with("equals") && (object.kind().is_literal() || is_constant(object));
            let (object, argument) = if is_reversed { (*argument, object) } else { (object, *argument) };
            let other = operand(argument)?;
            Some(about(&subject(object)?, [&format!("{no} {other}"), &format!("{yes} {other}")]))
        }
        _ if !["is", "has", "can"].contains(&words(call.name()).split(' ').next()?) => None,
        (None, [], _) => Some(predicate(None, &words(call.name()))),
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

/// The words for a variable, or for a property of one.
fn subject(node: Node) -> Option<String> {
    let node = node.without_parens();
    let name = match node.kind() {
        Kind::Name => node.text(),
        Kind::FieldAccess => node.child(Role::Field)?.text(),
        Kind::Call if node.arguments().next().is_none() => node.name(),
        _ => return None,
    };
    let own = words(name);
    let own = own.strip_prefix("get ").unwrap_or(&own);
    let owner = node.child(Role::Object).filter(|it| it.is(Kind::Name) && !is_class(*it)).and_then(subject);
    let is_vague = ["length", "size", "signum"].contains(&own) && node.child(Role::Object).is_some();
    match owner {
        Some(owner) if !own.contains(' ') => Some(format!("{owner} {own}")),
        // Avoid "result", which in a test's name would seem to mean the result of the tested call.
        _ if ["this", "result"].contains(&own) || is_vague => None,
        // Avoid short local names such as `pos` or `ch`. A reader of the test knows only the parameters.
        _ => (own.len() > 3 || !node.is(Kind::Name) || is_constant(node) || is_parameter(node)).then(|| own.to_owned()),
    }
}

fn operand(node: Node) -> Option<String> {
    let node = node.without_parens();
    if node.is(Kind::Unary) && node.operator() == "-" {
        return operand(node.child(Role::Operand)?).map(|positive| format!("minus {positive}"));
    }
    match node.literal() {
        _ if node.is(Kind::Null) => Some("null".to_owned()),
        Some(Literal::String(text)) => {
            let text = text.to_string();
            (text.len() > 1 && text.chars().all(|next| next.is_ascii_alphabetic() || next == ' ')).then(|| words(&text))
        }
        Some(Literal::Char(unit)) => Some(format!("#{unit}")),
        Some(Literal::Float(0.0) | Literal::Double(0.0)) => Some("0".to_owned()),
        Some(Literal::Int(number @ 0..=1000)) => Some(number.to_string()),
        Some(Literal::Long(number @ 0..=1000)) => Some(number.to_string()),
        Some(_) => None,
        None => subject(node),
    }
}

fn is_constant(node: Node) -> bool {
    matches!(node.kind(), Kind::Name | Kind::FieldAccess)
        && !node.text().rsplit('.').next().is_some_and(|it| it.contains(char::is_lowercase))
}

fn is_parameter(name: Node) -> bool {
    let method = name.ancestors().find(|outer| outer.kind().is_callable()).filter(|it| !it.has_modifier("private"));
    name.text().len() > 1 && method.is_some_and(|method| method.parameter_names().any(|it| it.text() == name.text()))
}

fn is_class(node: Node) -> bool {
    node.is(Kind::Name) && node.text().starts_with(char::is_uppercase) && !is_constant(node)
}

fn words(name: &str) -> String {
    let mut text = String::new();
    for (previous, next) in [' '].into_iter().chain(name.chars()).zip(name.chars()) {
        if next.is_uppercase() && previous.is_lowercase() {
            text.push(' ');
        }
        text.extend(if next.is_alphanumeric() { next } else { ' ' }.to_lowercase());
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
