//! Says what a call did from the getters that its test asserts: what it changed, and what its result holds.

use mockless_model::{Arg, Change, Expected, Literal, OpKind, Origin, Program, Type, Value, parts_of};

use super::outcome::{arithmetic, by_verb, general, known_object, stating};
use super::title::Outcome;
use super::view::{Place, TestView};
use super::{english, values, words};
use crate::callee::member_name;

/// Methods that only open a container or a wrapper, and name no property.
const OPENING: &str = "get size length isEmpty isPresent orElseThrow toString toByteArray iterator next stream toList \
    toArray findAll count keySet values entrySet contains containsKey hashCode getClass name ordinal intValue longValue doubleValue";

/// The verbs of methods that make one object from another.
const COPYING: [&str; 9] = ["To", "As", "Clone", "Build", "From", "Of", "Convert", "Map", "Assemble"];

/// One assertion after the call under test.
struct Reading<'a> {
    /// The object from which the getters start.
    root: usize,
    /// The getters, from the root on.
    path: Vec<&'a str>,
    expected: &'a Expected,
    change: Option<Change>,
}

/// Whether the test asserts something that the call is known to have changed.
pub fn changes_something(view: &TestView) -> bool {
    readings(view).iter().any(|it| it.change.is_some_and(|change| change != Change::Kept))
}

/// What the call did to its receiver, its arguments and their collaborators.
pub fn on_objects(view: &TestView, room: usize) -> Option<Outcome> {
    let mut all = readings(view);
    all.retain(|it| it.root != view.test.focus);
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
    objects.truncate(if verb == "Leaves" || verb == "Makes" { 1 } else { 3 });
    let text = format!("{verb}{}", english::list(&objects, room.saturating_sub(verb.len())));
    let mut others: Vec<String> = said.iter().map(|(verb, object)| format!("{verb}{object}")).collect();
    others.extend(all.iter().filter_map(|it| Some(format!("Leaves{}At{}", property(view, it), value(it.expected)?))));
    let is_general = ["Outputs", "Writes", "Fills"].contains(&verb.as_str());
    Some(Outcome { others, is_a_case: is_kept, is_general, ..stating(text) })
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
    let detail = |it: &Reading| {
        let (property, value) = (property(view, it), value(it.expected)?);
        let detail = match adjective(it) {
            None if ["True", "False"].contains(&value.as_str()) => return None,
            None if value == "Null" => format!("{noun}Without{property}"),
            Some(state) => format!("{state}{noun}"),
            None if value == "Empty" && english::is_plural(&property) => format!("{noun}WithNo{property}"),
            None if it.expected.is_default() => format!("{noun}With{value}{property}"),
            None if is_number(it.expected) => format!("{noun}With{}", english::amount(&property, &value)),
            None => format!("{noun}With{property}{value}"),
        };
        Some(format!("{}{detail}", if is_new { "Creates" } else { "Returns" }))
    };
    all.iter().find(|it| !it.path.is_empty())?;
    let mut details: Vec<String> = all.iter().filter(|it| !it.expected.is_default()).filter_map(detail).collect();
    details.extend(all.iter().filter(|it| it.expected.is_default()).filter_map(detail));
    if let Some(text) = computed(view, first).filter(|_| !is_new) {
        return Some(Outcome { others: details, ..stating(text) });
    }

    // What the call was given or has read says more than what it only carries over.
    let sourced: Vec<(&str, &Reading)> =
        all.iter().filter(|it| is_named(it)).filter_map(|it| Some((source(view, it)?, it))).collect();
    let verb = ["Reads", "Sets", "Copies"].into_iter().find(|verb| sourced.iter().any(|(it, _)| it == verb));
    let is_update = view.call().receiver().is_some_and(|it| view.noun(it) == noun);
    let plain = if is_new { format!("Creates{noun}") } else { by_verb(view, &noun) };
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

/// The assertion on `result.replace(System.lineSeparator(), …)`, which stands for one on the result.
pub fn result_without_line_ends<'a>(view: &TestView<'a>) -> Option<&'a Expected> {
    let (program, focus) = (&view.test.program, view.test.focus);
    view.test.expected.range(focus + 1..).find(|(at, _)| without_line_ends(program, **at) == focus).map(|(_, it)| it)
}

fn without_line_ends(program: &Program, at: usize) -> usize {
    match program.statements[at].args[..] {
        [Arg::Var(text), Arg::Var(separator), _] if member_name(program, separator) == "lineSeparator" => text,
        _ => at,
    }
}

fn readings<'a>(view: &TestView<'a>) -> Vec<Reading<'a>> {
    let (test, program) = (view.test, &view.test.program);
    let reading = |(&at, expected): (&usize, &'a Expected)| {
        let (mut root, mut path) = (without_line_ends(program, at), Vec::new());
        while root > test.focus {
            let statement = &program.statements[root];
            if statement.op.has_receiver() {
                path.insert(0, view.name(root));
            }
            let Some(owner) = statement.vars().next() else { break };
            root = owner;
        }
        Reading { root, path, expected, change: test.evidence.changes.get(&at).copied() }
    };
    test.expected.range(test.focus + 1..).map(reading).collect()
}

fn opens(getter: &str) -> bool {
    OPENING.split_whitespace().any(|it| it == getter)
}

/// The getter that names what is read. `name()` does so only on the root, since further on it spells an enum.
fn naming_getter<'a>(reading: &Reading<'a>) -> Option<&'a str> {
    let is_lookup = |getter: &str| getter.starts_with("find") && reading.path.len() > 1;
    let first = reading.path.first().copied().filter(|it| *it == "name");
    let mut naming =
        reading.path.iter().copied().filter(|it| !opens(it) && !is_lookup(it) && (it.len() > 2 || *it == "id"));
    // A state is best known by its own getter, as in `delivery().routingStatus()`.
    first.or(if matches!(reading.expected, Expected::EnumConstant(..)) { naming.next_back() } else { naming.next() })
}

fn is_named(reading: &Reading) -> bool {
    naming_getter(reading).is_some()
}

/// `Total` for `order.total().cents()`, and `Buffer` for the content of the argument `buffer`.
fn property(view: &TestView, reading: &Reading) -> String {
    match (naming_getter(reading), reading.path.first()) {
        (Some(getter), _) => words::property_or_name(getter),
        (None, Some(&measure @ ("size" | "length"))) if is_subject(view, reading.root) => words::upper_camel(measure),
        _ => owner(view, reading.root),
    }
}

fn is_subject(view: &TestView, var: usize) -> bool {
    var == view.test.focus || view.call().receiver() == Some(var)
}

fn owner(view: &TestView, var: usize) -> String {
    match view.taker(var).filter(|_| !is_subject(view, var)) {
        Some(place) => view.parameter(place),
        None => words::upper_camel(&super::variables::for_type(view.test.program.type_of(var))),
    }
}

fn value(expected: &Expected) -> Option<String> {
    match expected {
        Expected::Equals(literal) => values::plain(literal),
        Expected::EnumConstant(_, constant) => Some(words::upper_camel(constant)),
        Expected::Elements(elements) if elements.is_empty() => Some("Empty".to_owned()),
        _ => None,
    }
}

/// `Closed` or `NonEmpty`, for an assertion of `isClosed` or `isEmpty` on the root itself.
fn adjective(reading: &Reading) -> Option<String> {
    let ([getter], Expected::Equals(Literal::Boolean(holds))) = (&reading.path[..], reading.expected) else {
        return None;
    };
    let state = words::property(getter).filter(|_| getter.starts_with("is"))?;
    Some(if *holds { state } else { format!("Non{state}") })
}

/// Where an asserted value comes from, with the verb for that: an argument, the set-up, or a part of a text.
fn source(view: &TestView, reading: &Reading) -> Option<&'static str> {
    let verb = |place: Place| if view.is_given(place) { "Sets" } else { "Copies" };
    let value = match reading.expected {
        Expected::Same(var) | Expected::EqualTo(var) => return view.taker(*var).map(verb),
        Expected::Equals(value) if !reading.expected.is_default() && *value != Literal::Boolean(true) => value,
        Expected::Value(held) => match held.items()?.first()? {
            Value::Var(var) => return view.taker(*var).map(verb),
            Value::Literal(value) => value,
            _ => return None,
        },
        _ => return None,
    };
    // A small number is often equal to an input by chance, so it must have that input's name too.
    let name = words::split(&property(view, reading));
    let is_small = values::number(value).is_some_and(|it| it.abs() <= 3.0);
    let is_it = |(place, input): &&(Place, &Literal)| {
        (*input == value || values::number(input).is_some_and(|it| Some(it) == values::number(value)))
            && (!is_small || words::split(&view.parameter(*place)).iter().any(|word| name.contains(word)))
    };
    let inputs = view.inputs();
    if let Some((place, _)) = inputs.iter().find(is_it) {
        return Some(verb(*place));
    }
    let part = value.text().map(|it| it.to_string()).or_else(|| Some(values::number(value)?.to_string()))?;
    let holds = |text: String| {
        if is_number(reading.expected) { parts_of(&text).contains(&&*part) } else { text.contains(&part) }
    };
    let is_update = view.call().receiver().is_some_and(|it| view.noun(it) == view.noun(view.test.focus));
    let is_read = |(place, input): &(Place, &Literal)| {
        view.is_given(*place) && input.text().is_some_and(|it| holds(it.to_string()))
    };
    (!is_update && inputs.iter().any(is_read)).then_some("Reads")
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
        ["size" | "isPresent"] => it.expected.is_default(),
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
        _ if is_named(reading) && shares_a_word(view, reading) => 0,
        _ if recorded_call(view, reading).is_some() => 1,
        Expected::EnumConstant(..) => 1,
        _ if source(view, reading) == Some("Sets") => 2,
        Expected::Equals(Literal::Boolean(true)) => 3,
        Expected::Equals(Literal::Boolean(false)) => 6,
        Expected::NotNull | Expected::Throws { .. } => 7,
        _ if is_subject(view, reading.root) => 4,
        _ => 5,
    };
    (reading.change == Some(Change::Kept), rank)
}

/// The verb and the object for one assertion, such as `Increases` and `Total`.
fn effect(view: &TestView, reading: &Reading) -> (String, String) {
    let (name, own_verb) = (property(view, reading), view.verb(view.test.focus));
    let is_given = source(view, reading) == Some("Sets");
    let is_output = !is_named(reading) && !is_subject(view, reading.root) && is_sink(view, reading.root);
    let is_number = is_number(reading.expected);
    let is_size = matches!(reading.path.last(), Some(&"size")) && is_named(reading);
    if let Some(call) = recorded_call(view, reading) {
        return call;
    }
    // The thing that went into a collection, or out of it.
    let item = view.places(view.test.focus).next().map(|place| view.parameter(place));
    let holds_many =
        is_size || matches!(reading.expected, Expected::Elements(_) | Expected::Value(_)) || !is_named(reading);
    let (verb, object) = match (reading.change, reading.expected) {
        (Some(Change::Kept), _) if is_output => ("Writes", "Nothing".to_owned()),
        (Some(Change::Kept), _) => ("Leaves", format!("{name}Unchanged")),
        _ if is_output => {
            let written = view.places(view.test.focus).find(|&it| view.arg(it) != Some(&Arg::Var(reading.root)));
            let written = written.map_or(format!("To{name}"), |place| view.parameter(place));
            (if own_verb == "Write" { "Outputs" } else { "Writes" }, written)
        }
        _ if adjective(reading).is_some() => {
            ("Makes", owner(view, reading.root) + &adjective(reading).unwrap_or_default())
        }
        (_, Expected::EnumConstant(_, constant)) => ("Changes", format!("{name}To{}", words::upper_camel(constant))),
        (_, Expected::Equals(Literal::Boolean(holds)))
            if reading.path.last().is_some_and(|it| it.starts_with("has") || it.starts_with("contains")) =>
        {
            let object = name.strip_prefix("Has").map(str::to_owned).or(item).unwrap_or(name);
            (if *holds { "Stores" } else { "Drops" }, object)
        }
        (_, Expected::Equals(Literal::Boolean(holds))) if is_named(reading) => {
            ("Makes", format!("{name}{}", if *holds { "True" } else { "False" }))
        }
        (Some(_), expected) if expected.is_default() && (!is_number || is_size) => {
            (if own_verb == "Clear" { "Empties" } else { "Clears" }, name)
        }
        (Some(Change::Replaced), _) if own_verb != "Change" => ("Changes", name),
        _ if is_given && own_verb == "Set" => ("Stores", name),
        (Some(Change::Increased), _) if is_number && !is_size => ("Increases", name),
        (Some(Change::Decreased), _) if is_number && !is_size => ("Decreases", name),
        (Some(Change::Increased), _) => match item.filter(|it| holds_many && *it != name) {
            Some(item) if ["Add", "Put", "Save"].contains(&own_verb.as_str()) => ("Stores", item),
            Some(item) if is_given => ("Adds", format!("{item}To{name}")),
            _ => ("Extends", name),
        },
        (Some(Change::Decreased), _) => ("Shrinks", name),
        (Some(_), _) if matches!(view.test.program.type_of(reading.root), Type::Array(_)) => ("Fills", name),
        (Some(Change::Set), _) if own_verb != "Set" => ("Sets", name),
        _ if is_given => ("Stores", name),
        (None, expected) if value(expected).is_some() => {
            let link = if is_number { "At" } else { "" };
            ("Leaves", format!("{name}{link}{}", value(expected).unwrap_or_default()))
        }
        _ => (if own_verb == "Update" { "Changes" } else { "Updates" }, name),
    };
    (verb.to_owned(), object)
}

/// `Charges` and `Payments`, for the last call that the fake `payments` has recorded.
fn recorded_call(view: &TestView, reading: &Reading) -> Option<(String, String)> {
    let class = view.index.class(view.test.program.type_of(reading.root).class_name()?)?;
    let (["getCalls"], Expected::Elements(calls), Origin::Test) = (&reading.path[..], reading.expected, class.origin)
    else {
        return None;
    };
    let fake = owner(view, reading.root);
    let Some(call) = calls.last().filter(|_| reading.change != Some(Change::Kept)) else {
        return Some(("Leaves".to_owned(), format!("{fake}Unused")));
    };
    let method = words::split(call.text()?.to_string().split('(').next()?);
    let (verb, object) = method.split_first()?;
    Some(match english::is_verb(verb) && *verb != view.verb(view.test.focus) {
        true => (english::with_s(verb), if object.is_empty() { fake } else { object.concat() }),
        false => ("Calls".to_owned(), fake),
    })
}

fn is_number(expected: &Expected) -> bool {
    matches!(expected, Expected::Equals(it) if values::number(it).is_some())
}

fn is_sink(view: &TestView, var: usize) -> bool {
    let is_a = |name: &str| {
        let class = view.test.program.type_of(var).class_name();
        class.is_some_and(|class| view.index.is_subclass(class, &mockless_model::ClassName::new(name)))
    };
    is_a("java/lang/Appendable") || is_a("java/io/OutputStream")
}
