//! Says what a call did from the getters that its test asserts: what it changed, and what its result holds.

use mockless_java::frameworks::has_word;
use mockless_model::{Change, Expected, Literal, OpKind, Origin, Type};

use super::changes::{effect, normalised, recorded_call, saved};
use super::outcome::{arithmetic, by_verb, general, known_object, stating};
use super::readings::{
    Reading, adjective, is_direct, is_named, is_number, is_query, is_subject, property, readings, source, value,
};
use super::title::Outcome;
use super::view::TestView;
use super::{english, values, words};

/// The verbs of methods that make one object from another.
const COPYING: [&str; 9] = ["To", "As", "Clone", "Build", "From", "Of", "Convert", "Map", "Assemble"];

/// Whether the test asserts something that the call is known to have changed.
pub fn changes_something(view: &TestView) -> bool {
    readings(view).iter().any(|it| it.change.is_some_and(|change| change != Change::Kept) && !is_bookkeeping(view, it))
}

fn lists_questions(reading: &Reading) -> bool {
    let asks = |call: &Literal| call.text().is_some_and(|it| mockless_model::is_question(&it.to_string()));
    matches!((&reading.path[..], reading.expected), (["getCalls"], Expected::Elements(calls)) if !calls.is_empty() && calls.iter().all(asks))
}

/// Whether it is a counter deep inside a library's object, such as the position of a parser.
fn is_bookkeeping(view: &TestView, reading: &Reading) -> bool {
    let class = view.test.program.type_of(reading.root).class_name().and_then(|it| view.index.class(it));
    class.is_some_and(|it| it.origin == Origin::Dependency)
        && reading.key.is_none()
        && is_number(reading.expected)
        && reading.path.len() > 1
        && reading.path.iter().all(|getter| words::property(getter).is_some())
}

/// What the call did to its receiver, its arguments and their collaborators.
pub fn on_objects(view: &TestView, room: usize) -> Option<Outcome> {
    if let Some(text) = super::rows::of_table(view.test, &view.verb(view.test.focus)) {
        return Some(stating(text));
    }
    let mut all = readings(view);
    all.retain(|it| it.root != view.test.focus);
    // What a call has asked a fake says less than its result, or anything else that it did.
    if view.call().op.returns != Type::Void || !all.iter().all(lists_questions) {
        all.retain(|it| !lists_questions(it));
    }
    all.sort_by_key(|it| interest(view, it));
    let said: Vec<(String, String)> = all.iter().map(|it| effect(view, it)).collect();
    let (verb, _) = said.first()?;
    let mut objects: Vec<String> = Vec::new();
    for (_, object) in said.iter().filter(|(other, _)| other == verb) {
        if !objects.contains(object) {
            objects.push(object.clone());
        }
    }
    let is_kept = all[0].change == Some(Change::Kept);
    objects.truncate(if ["Stores", "Sets", "Increases"].contains(&verb.as_str()) { 2 } else { 1 });
    let text = format!("{verb}{}", english::list(&objects, room.saturating_sub(verb.len())));
    let mut others: Vec<String> = said.iter().map(|(verb, object)| format!("{verb}{object}")).collect();
    others.extend(all.iter().filter_map(|it| Some(format!("Leaves{}At{}", property(view, it), value(it.expected)?))));
    let is_general = ["Outputs", "Writes", "Fills"].contains(&verb.as_str());
    // That nothing changes is true only of this case, so with no circumstance the name gives the value.
    let at = value(all[0].expected).filter(|_| is_kept && is_number(all[0].expected));
    let alone = at.map(|value| format!("Leaves{}At{value}", property(view, &all[0])));
    Some(Outcome { others, alone, is_a_case: is_kept, is_general, ..stating(text) })
}

/// What the object holds that the call returned. The wording that stands alone may take all of `room`.
pub fn of_result(view: &TestView, short: usize, room: usize) -> Option<Outcome> {
    let (focus, mut all) = (view.test.focus, readings(view));
    all.retain(|it| it.root == focus);
    let first = all.first()?;
    let noun = view.noun(focus);
    if let Some(outcome) = of_container(view, &all, &noun) {
        return Some(outcome);
    }
    let is_new = matches!(view.call().op.kind, OpKind::Construct(_));
    if first.path.first() == Some(&"stream") && !is_new {
        let matching = if view.verb(focus) == "Find" && view.places(focus).count() > 0 { "Matching" } else { "" };
        return Some(general(format!("Returns{matching}{}", english::plural(&item(view)))));
    }
    if let Some((verb, reading)) = all.iter().find_map(|it| Some((normalised(view, it)?, it))).filter(|_| is_new) {
        return Some(stating(format!("{verb}{}", property(view, reading))));
    }
    let detail = |it: &Reading| {
        let (property, value) = (property(view, it), value(it.expected)?);
        let detail = match adjective(it) {
            None if ["True", "False"].contains(&value.as_str()) || it.key.is_some() || !is_direct(it) => return None,
            None if value == "Null" => format!("{noun}Without{property}"),
            Some(state) => format!("{state}{noun}"),
            None if value == "Empty" && english::is_plural(&property) => format!("{noun}WithNo{property}"),
            None if it.expected.is_default() => format!("{noun}With{value}{property}"),
            None if is_number(it.expected) => format!("{noun}With{}", english::amount(&property, &value)),
            None if matches!(it.expected, Expected::EnumConstant(..)) => format!("{noun}With{property}{value}"),
            None => return None,
        };
        Some(format!("{}{detail}", if is_new { "Creates" } else { "Returns" }))
    };
    all.iter().find(|it| !it.path.is_empty())?;
    let mut details: Vec<String> = all.iter().filter(|it| !it.expected.is_default()).filter_map(detail).collect();
    details.extend(all.iter().filter(|it| it.expected.is_default()).filter_map(detail));
    if let Some(reason) = all.iter().find_map(|it| reported_reason(view, it)).filter(|_| !is_new) {
        return Some(Outcome { others: details, ..stating(format!("Reports{reason}")) });
    }
    if let Some(text) = computed(view, first).filter(|_| !is_new) {
        return Some(Outcome { others: details, ..stating(text) });
    }

    // What the call was given or has read says more than what it only carries over.
    // A method that looks something up sets nothing, and a lookup in the result is no property of it.
    let is_lookup = |it: &Reading| it.key.is_some() && it.path.last().is_some_and(|last| !last.starts_with("get"));
    let is_named_for_result = ["Get", "Find"].contains(&&*view.verb(focus)) && words::split(view.name(focus)).len() > 1;
    let sourced: Vec<(&str, &Reading)> = all
        .iter()
        .filter(|it| is_named(it) && !is_lookup(it) && !is_named_for_result)
        .filter_map(|it| Some((source(view, it)?, it)))
        .collect();
    let verb = ["Reads", "Sets", "Copies"].into_iter().find(|verb| sourced.iter().any(|(it, _)| it == verb));
    let is_update = view.call().receiver().is_some_and(|it| view.noun(it) == noun);
    let plain = match view.result() {
        _ if is_new => format!("Creates{noun}"),
        Some(Expected::InstanceOf(class)) if !is_update => {
            format!("Returns{}", words::of_type(&Type::Class(class.clone(), Vec::new())))
        }
        _ => counted(view, &all).unwrap_or_else(|| by_verb(view, &noun)),
    };
    let Some(verb) = verb.filter(|verb| !is_update || *verb != "Copies" || sourced.len() == all.len()) else {
        let own: Vec<&Reading> = all.iter().filter(|it| is_named(it) && source(view, it).is_none()).collect();
        let main = if own.len() == 1 { own.first() } else { own.iter().find(|it| shares_a_word(view, it)) };
        return Some(match main.and_then(|it| detail(it)).filter(|it| it.len() <= room) {
            Some(only) => Outcome { others: vec![plain], ..stating(only) },
            None => Outcome { others: details, ..general(plain) },
        });
    };
    let mut taken: Vec<String> = Vec::new();
    for (_, reading) in sourced.iter().filter(|(it, _)| *it == verb || !is_update) {
        if !taken.contains(&property(view, reading)) {
            taken.push(property(view, reading));
        }
    }
    let holding = format!("Returns{noun}With");
    let verb = match verb {
        _ if is_new && verb != "Reads" => "Stores",
        _ if view.verb(focus) == "Read" && verb == "Reads" => "Extracts",
        _ if view.verb(focus) == "Copy" || view.verb(focus) == "Set" => "Keeps",
        "Copies" if !COPYING.contains(&&*view.verb(focus)) => &holding,
        _ => verb,
    };
    let listed =
        |room: usize| format!("{verb}{}", english::list(&taken[..taken.len().min(4)], room.saturating_sub(verb.len())));
    details.push(plain);
    Some(Outcome { alone: Some(listed(room)), others: details, ..general(listed(short)) })
}

/// The constant by which a result says why the call has failed, such as `MissingAtSign`.
fn reported_reason(view: &TestView, reading: &Reading) -> Option<String> {
    let Expected::EnumConstant(_, constant) = reading.expected else { return None };
    let is_reason =
        words::split(&property(view, reading)).iter().any(|word| has_word("Reason Error Failure Problem", word));
    (is_reason && !has_word("NONE OK SUCCESS", constant)).then(|| words::upper_camel(constant))
}

/// `ReturnsTwoOrders`, for a result whose size the test asserts.
fn counted(view: &TestView, all: &[Reading]) -> Option<String> {
    let size = all.iter().find(|it| matches!(it.path[..], ["size"] | ["toArray", "length"]))?;
    let Expected::Equals(Literal::Int(size)) = size.expected else { return None };
    Some(format!("Returns{}", values::count(usize::try_from(*size).ok()?, &item(view))))
}

/// What to call one element of the result.
fn item(view: &TestView) -> String {
    let item = match view.test.program.type_of(view.test.focus) {
        _ if view.noun(view.test.focus).ends_with("Map") => Some("Entry".to_owned()),
        Type::Class(_, arguments) if arguments.len() == 1 => words::split(&values::noun(&arguments[0])).pop(),
        Type::Array(element) => words::split(&values::noun(element)).pop(),
        _ => None,
    };
    item.filter(|it| it != "Object" && !english::is_plural(it)).unwrap_or("Element".to_owned())
}

/// Whether the property has a word of the method's name that is not just the name of the object.
fn shares_a_word(view: &TestView, reading: &Reading) -> bool {
    let (method, owner) = (words::split(view.name(view.test.focus)), words::split(&view.noun(reading.root)));
    words::split(&property(view, reading)).iter().any(|word| method.contains(word) && !owner.contains(word))
}

/// `AddsCents`, if the value is the sum or the like of the test's two numbers.
fn computed(view: &TestView, reading: &Reading) -> Option<String> {
    let Expected::Equals(value) = reading.expected else { return None };
    let numbers: Vec<f64> = view.inputs().iter().filter_map(|(_, it)| values::number(it)).collect();
    let ([a, b], result) = (&numbers[..], values::number(value)?) else { return None };
    let (noun, verb) = arithmetic(*b, *a, result).or(arithmetic(*a, *b, result))?;
    if noun == "Difference" && result == 0.0 {
        return Some(format!("ReturnsZeroForEqual{}", english::plural(&view.noun(view.test.focus))));
    }
    let repeats = english::with_s(&view.verb(view.test.focus)) == verb;
    Some(if repeats || !is_named(reading) {
        format!("Returns{noun}")
    } else {
        format!("{verb}{}", property(view, reading))
    })
}

/// A collection or an `Optional`: that it is empty, or which of the test's objects it holds.
fn of_container(view: &TestView, all: &[Reading], noun: &str) -> Option<Outcome> {
    let is_empty = |it: &Reading| match it.path[..] {
        ["isEmpty"] => !it.expected.is_default(),
        ["size" | "isPresent"] | ["toArray"] | ["toArray", "length"] => it.expected.is_default(),
        _ => false,
    };
    if all.iter().any(is_empty) {
        let verb = if matches!(view.call().op.kind, OpKind::Construct(_)) { "Creates" } else { "Returns" };
        return Some(Outcome { is_a_case: verb == "Returns", ..stating(format!("{verb}Empty{noun}")) });
    }
    let held = all
        .iter()
        .filter(|it| !is_named(it))
        .find_map(|it| if let Expected::Same(var) = it.expected { Some(*var) } else { None })?;
    Some(stating(format!("Returns{}", known_object(view, held))))
}

/// Ranks an assertion for use in the name. The lower the number, the more it says about the call under test.
fn interest(view: &TestView, reading: &Reading) -> (bool, u8) {
    let rank = match reading.expected {
        _ if matches!(reading.path[..], ["toString" | "hashCode"]) && is_subject(view, reading.root) => 8,
        _ if is_bookkeeping(view, reading) => 8,
        _ if saved(view, reading).is_some() || normalised(view, reading).is_some() => 0,
        _ if reading.path.first().is_some_and(|it| is_query(it)) => 7,
        Expected::Equals(Literal::Boolean(_)) if reading.path.len() > 1 => 7,
        _ if is_named(reading) && shares_a_word(view, reading) => 0,
        _ if recorded_call(view, reading).is_some() => 1,
        Expected::EnumConstant(..) => 1,
        _ if source(view, reading) == Some("Sets") => 2,
        Expected::Equals(Literal::Boolean(true)) if adjective(reading).is_some() => 3,
        Expected::Equals(Literal::Boolean(_)) => 6,
        Expected::NotNull | Expected::Throws { .. } => 7,
        _ if is_subject(view, reading.root) => 4,
        _ => 5,
    };
    (reading.change == Some(Change::Kept), rank)
}
