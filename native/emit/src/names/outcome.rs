//! Finds what a test's name can say about its result. Each fact follows from an assertion of that test.

use mockless_model::{Arg, Expected, Literal, OpKind, Program, Type};

use super::title::{Clause, Fact, TestView};
use super::{conditions, values, words};
use crate::callee::member_name;

/// Returns the facts. The first is the result in its shortest wording.
pub fn facts(subject: &TestView) -> Vec<Fact> {
    let test = subject.test;
    let result = |aspect: &str, text: String| Fact::new(Clause::Result, "result", aspect, text);
    let mut observers: Vec<(usize, &Expected)> =
        test.expected.range(test.focus + 1..).map(|(at, e)| (*at, e)).collect();
    observers.sort_by_key(|&(at, expected)| interest(subject, at, expected));
    let mut effects = observers.iter().filter_map(|&(at, expected)| effect(subject, at, expected));

    let mut facts = Vec::new();
    match test.expected.get(&test.focus) {
        Some(Expected::Throws { class, .. }) => {
            facts.push(result("plain", "Throws".to_owned()));
            let exception = words::of_type(&Type::Class(class.clone(), Vec::new()));
            let short = exception.strip_suffix("Exception").filter(|short| short.len() > 2);
            facts.push(result("exact", format!("Throws{}", short.unwrap_or(&exception))));
        }
        Some(expected) if *expected != Expected::NotNull => {
            facts.push(result("plain", format!("Returns{}", returned(subject, expected))));
            if let Expected::Equals(literal) = expected {
                facts.extend(values::plain(literal).map(|value| result("exact", format!("Returns{value}"))));
            }
        }
        _ => {
            let returns = test.program.type_of(test.focus);
            let is_constructor = matches!(test.program.statements[test.focus].op.kind, OpKind::Construct(_));
            let fallback = match test.expected.contains_key(&test.focus) && !is_constructor {
                true => format!("Returns{}", values::noun(returns)),
                false => "Succeeds".to_owned(),
            };
            facts.push(result("plain", effects.next().map_or(fallback, |(_, text)| text)));
        }
    }
    facts.extend(effects.map(|(property, text)| Fact::new(Clause::Result, &format!("effect {property}"), "", text)));
    facts
}

fn returned(subject: &TestView, expected: &Expected) -> String {
    let focus = &subject.test.program.statements[subject.test.focus];
    let noun = values::noun(&focus.op.returns);
    match expected {
        Expected::Equals(literal) => match (literal, passed_as(subject, literal)) {
            (Literal::String(text), _) if text.units().is_empty() => "EmptyString".to_owned(),
            (Literal::String(_), Some(parameter)) => parameter + "Unchanged",
            (Literal::String(_), None) => values::plain(literal).unwrap_or_else(|| "Text".to_owned()),
            (Literal::Bytes(bytes), _) => sized(bytes.len(), "Array", "Byte"),
            (Literal::Chars(text), _) => sized(text.units().len(), "Array", "Character"),
            _ => values::plain(literal).unwrap_or_else(|| match values::number(literal) {
                Some(number) => if number < 0.0 { "NegativeNumber" } else { "PositiveNumber" }.to_owned(),
                None => noun,
            }),
        },
        Expected::EnumConstant(_, constant) => words::upper_camel(constant),
        Expected::Elements(elements) => {
            sized(elements.len(), if noun == "Array" { "Array" } else { "List" }, "Element")
        }
        Expected::Length(_) => format!("Long{}", if noun == "Array" { "Array" } else { "Text" }),
        Expected::StartsWith(_) => "TextWithKnownStart".to_owned(),
        Expected::Contains(_) => "Text".to_owned(),
        Expected::Same(var) if focus.receiver() == Some(*var) => "Itself".to_owned(),
        Expected::Same(var) => match focus.args.iter().position(|arg| *arg == Arg::Var(*var)) {
            Some(position) => format!("Given{}", conditions::parameter(subject, subject.test.focus, position)),
            None => format!("Same{}", values::noun(subject.test.program.type_of(*var))),
        },
        Expected::EqualTo(_) => "EqualValueForEqualInput".to_owned(),
        Expected::InstanceOf(class) => words::of_type(&Type::Class(class.clone(), Vec::new())),
        _ => noun,
    }
}

fn sized(length: usize, container: &str, element: &str) -> String {
    if length == 0 { format!("Empty{container}") } else { values::count(length, element) }
}

/// The name of the parameter as which the call under test was given this value.
fn passed_as(subject: &TestView, literal: &Literal) -> Option<String> {
    let focus = subject.test.focus;
    let args = &subject.test.program.statements[focus].args;
    let position = args.iter().position(|arg| conditions::literal_of(subject, arg) == Some(literal))?;
    Some(conditions::parameter(subject, focus, position))
}

/// Whether the call under test was passed the expected value. Booleans and edge cases match by chance, so never count.
fn echoes_argument(subject: &TestView, expected: &Expected) -> bool {
    match expected {
        Expected::Equals(Literal::Boolean(_)) => false,
        Expected::Equals(literal) => values::edge(literal).is_none() && passed_as(subject, literal).is_some(),
        Expected::Same(var) => subject.test.program.statements[subject.test.focus].args.contains(&Arg::Var(*var)),
        _ => false,
    }
}

/// Ranks an assertion for use in the name. The lower the number, the more it says about the call under test.
fn interest(subject: &TestView, at: usize, expected: &Expected) -> u8 {
    let name = |at: usize| subject.test.program.statements[at].op.member().map(|member| words::split(&member.name));
    let shares_a_noun = name(at)
        .zip(name(subject.test.focus))
        .is_some_and(|(observer, focus)| observer.len() > 1 && focus.len() > 1 && observer[1..] == focus[1..]);
    match expected {
        _ if shares_a_noun => 0,
        _ if change(subject, at, expected).is_some() => 1,
        _ if echoes_argument(subject, expected) => 2,
        _ if name(at).is_some_and(|name| name == ["To", "String"] || name == ["Hash", "Code"]) => 6,
        Expected::Equals(literal) if values::edge(literal).is_some() || *literal == Literal::Boolean(false) => 4,
        Expected::NotNull => 5,
        _ => 3,
    }
}

/// How the value differs from what the same getter gave just before the call under test.
fn change(subject: &TestView, at: usize, expected: &Expected) -> Option<&'static str> {
    let test = subject.test;
    let before =
        test.focus.checked_sub(1).filter(|&before| test.program.statements[before] == test.program.statements[at])?;
    let (Expected::Equals(old), Expected::Equals(new)) = (test.expected.get(&before)?, expected) else { return None };
    Some(match values::number(old).zip(values::number(new)) {
        _ if old == new => "Keeps",
        Some((old, new)) if new > old => "Increases",
        Some((old, new)) if new < old => "Decreases",
        _ => "Changes",
    })
}

/// Looks through `text.replace(System.lineSeparator(), …)`, which says nothing for a name, to the statement of `text`.
fn without_line_ends(program: &Program, at: usize) -> usize {
    match program.statements[at].args[..] {
        [Arg::Var(text), Arg::Var(separator), _] if member_name(program, separator) == "lineSeparator" => text,
        _ => at,
    }
}

/// For an assertion after the call under test, returns the property that it reads, and words such as `LeavesSizeAtOne`.
fn effect(subject: &TestView, at: usize, expected: &Expected) -> Option<(String, String)> {
    let (test, program) = (subject.test, &subject.test.program);
    let at = without_line_ends(program, at);
    if at == test.focus {
        return Some(("result".to_owned(), format!("Returns{}", returned(subject, expected))));
    }
    let observer = &program.statements[at];
    let focus = &program.statements[test.focus];
    if matches!(&observer.op.kind, OpKind::CallStatic(member) if member.owner.is("java/util/Arrays")) {
        // This call only takes the start of a long array, so describe the array itself.
        return effect(subject, observer.vars().next()?, expected);
    }
    let Some(member) = observer.op.member() else {
        let position = focus.args.iter().position(|arg| observer.args.first() == Some(arg))?;
        let parameter = conditions::parameter(subject, test.focus, position);
        return Some((parameter.clone(), format!("Leaves{parameter}AsExpected")));
    };
    let is_adjective = member.name.starts_with("is") && words::property(&member.name).is_some();
    let property = match &*member.name {
        "toString" => "Text".to_owned(),
        "toByteArray" => "Bytes".to_owned(),
        name => words::property_or_name(name),
    };
    let value = match expected {
        Expected::Equals(literal) => values::plain(literal),
        Expected::EnumConstant(_, constant) => Some(words::upper_camel(constant)),
        Expected::Elements(elements) if elements.is_empty() => Some("Empty".to_owned()),
        Expected::Throws { .. } => return Some((property.clone(), format!("IsFollowedByFailing{property}"))),
        _ => None,
    };
    let state = match (is_adjective, expected) {
        (true, Expected::Equals(Literal::Boolean(holds))) => {
            Some(format!("{}{property}", if *holds { "" } else { "Not" }))
        }
        _ => None,
    };

    let mut root = at;
    while root > test.focus
        && let Some(receiver) = program.statements[root].receiver()
    {
        root = receiver;
    }
    // Name the getter's receiver too, so that `order.total().cents()` becomes `TotalCents`.
    let owner =
        observer.receiver().filter(|&receiver| receiver > test.focus).and_then(|r| program.statements[r].op.member());
    let owner = owner.map(|member| words::property_or_name(&member.name));
    let (state, property) = match owner {
        Some(owner) => (state.map(|state| format!("{owner}{state}")), owner + &property),
        None => (state.map(|state| if root == test.focus { state } else { format!("It{state}") }), property),
    };
    let is_echo = echoes_argument(subject, expected);
    let text = if root == test.focus && !matches!(focus.op.kind, OpKind::Construct(_)) {
        let noun = values::noun(&focus.op.returns);
        match (state, value) {
            (Some(state), _) if observer.receiver() == Some(root) => format!("Returns{noun}ThatIs{state}"),
            (_, Some(holds)) if property.starts_with("Has") && ["True", "False"].contains(&holds.as_str()) => {
                format!("Returns{noun}With{}{}", if holds == "True" { "" } else { "out" }, &property["Has".len()..])
            }
            _ if is_echo => format!("Returns{noun}WithGiven{property}"),
            (_, Some(value)) => format!("Returns{noun}Whose{property}Is{value}"),
            _ => format!("Returns{noun}With{property}"),
        }
    } else {
        let is_new = root == test.focus;
        match (change(subject, at, expected), state, value) {
            (Some(change), ..) => format!("{change}{property}"),
            (_, Some(state), _) if is_new && observer.receiver() == Some(root) => format!("Starts{state}"),
            (_, Some(state), _) => format!("Leaves{state}"),
            _ if is_echo && is_new => format!("Sets{property}"),
            _ if is_echo && member_name(program, test.focus).starts_with("set") => {
                format!("Stores{property}")
            }
            (.., Some(value)) if is_new => format!("Sets{property}To{value}"),
            (.., Some(value)) if ["Null", "Empty", "True", "False"].contains(&value.as_str()) => {
                format!("Leaves{property}{value}")
            }
            (.., Some(value)) => format!("Leaves{property}At{value}"),
            _ if is_new => format!("Initializes{property}"),
            _ => format!("YieldsExpected{property}"),
        }
    };
    Some((property, text))
}
