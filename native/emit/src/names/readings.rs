//! Reads the assertions after the call under test: which property each is about, and where its value comes from.

use mockless_model::{Arg, Change, Expected, Literal, OpKind, Program, Value, parts_of};

use super::view::{Place, TestView};
use super::{ambient, values, words};
use crate::callee::member_name;

/// Methods that only open a container or a wrapper, and name no property.
const OPENING: &str = "get build size length isEmpty isPresent orElseThrow toString toByteArray iterator next stream toList \
    toArray findAll count keySet values entrySet contains containsKey hashCode getClass asString toPrettyString name ordinal intValue longValue doubleValue";

/// One assertion after the call under test.
pub struct Reading<'a> {
    /// The object from which the getters start.
    pub root: usize,
    /// The getters, from the root on.
    pub path: Vec<&'a str>,
    pub expected: &'a Expected,
    pub change: Option<Change>,
    /// The first text that one of the getters is given, such as the key of a map.
    pub key: Option<String>,
}

/// The assertion on `result.replace(System.lineSeparator(), …)`, which stands for one on the result.
pub fn result_without_line_ends<'a>(view: &TestView<'a>) -> Option<&'a Expected> {
    let (program, focus) = (&view.test.program, view.test.focus);
    view.test.expected.range(focus + 1..).find(|(at, _)| without_line_ends(program, **at) == focus).map(|(_, it)| it)
}

/// The assertion on `new HashSet<>(result)`, which stands for one on the result.
pub fn result_as_copy<'a>(view: &TestView<'a>) -> Option<&'a Expected> {
    let is_copy = |at: usize| {
        let copy = view.statement(at);
        copy.args == [Arg::Var(view.test.focus)]
            && matches!(&copy.op.kind, OpKind::Construct(it) if it.owner.package() == "java/util")
    };
    let is_made_by_call = !matches!(view.call().op.kind, OpKind::Construct(_));
    view.test.expected.range(view.test.focus + 1..).find(|(at, _)| is_made_by_call && is_copy(**at)).map(|(_, it)| it)
}

fn without_line_ends(program: &Program, at: usize) -> usize {
    match program.statements[at].args[..] {
        [Arg::Var(text), Arg::Var(separator), _] if member_name(program, separator) == "lineSeparator" => text,
        _ => at,
    }
}

pub fn readings<'a>(view: &TestView<'a>) -> Vec<Reading<'a>> {
    let (test, program) = (view.test, &view.test.program);
    let reading = |(&at, expected): (&usize, &'a Expected)| {
        let (mut root, mut path) = (without_line_ends(program, at), Vec::new());
        let mut key = None;
        while root > test.focus {
            let statement = &program.statements[root];
            key = view.places(root).find_map(|it| Some(view.literal(it)?.text()?.to_string())).or(key);
            // `getContext()` and `getInstance()` only lead to the object whose property is read.
            let is_static_getter = ambient::holder(view, root).is_some() && path.is_empty();
            if let OpKind::Each(getter) = &statement.op.kind {
                path.splice(0..0, ["stream", &*getter.name]);
            } else if statement.op.has_receiver() || is_static_getter {
                path.insert(0, view.name(root));
            }
            let Some(owner) = statement.vars().next() else { break };
            root = owner;
        }
        Reading { root, path, expected, key, change: test.evidence.changes.get(&at).copied() }
    };
    test.expected.range(test.focus + 1..).map(reading).collect()
}

fn opens(getter: &str) -> bool {
    OPENING.split_whitespace().any(|it| it == getter)
}

/// Whether the method is named for what it does, as `findByName` is, so that its name is no property's.
pub fn is_query(method: &str) -> bool {
    let verb = words::split(method).into_iter().next().unwrap_or_default();
    ["Find", "Describe", "Verify", "Validate", "Render", "Print", "Fetch", "Lookup"].contains(&verb.as_str())
}

/// The getter that names what is read. `name()` does so only on the root, since further on it spells an enum.
fn naming_getter<'a>(reading: &Reading<'a>) -> Option<&'a str> {
    let first = reading.path.first().copied().filter(|it| *it == "name");
    let mut naming =
        reading.path.iter().copied().filter(|it| !opens(it) && !is_query(it) && (it.len() > 2 || *it == "id"));
    // A state is best known by its own getter, as in `delivery().routingStatus()`.
    first.or(if matches!(reading.expected, Expected::EnumConstant(..)) { naming.next_back() } else { naming.next() })
}

/// Whether the asserted value is the property itself, and not something in it.
pub fn is_direct(reading: &Reading) -> bool {
    reading.path.len() == 1 || matches!(reading.expected, Expected::EnumConstant(..))
}

pub fn is_named(reading: &Reading) -> bool {
    naming_getter(reading).is_some()
}

/// `Total` for `order.total().cents()`, and `Buffer` for the content of the argument `buffer`.
pub fn property(view: &TestView, reading: &Reading) -> String {
    match (naming_getter(reading), reading.path.first()) {
        (Some(getter), _) => words::property_or_name(getter),
        (None, Some(&"describe")) => "Description".to_owned(),
        (None, Some(&measure @ ("size" | "length"))) if is_subject(view, reading.root) => words::upper_camel(measure),
        _ => owner(view, reading.root),
    }
}

pub fn is_subject(view: &TestView, var: usize) -> bool {
    var == view.test.focus || view.call().receiver() == Some(var)
}

pub fn owner(view: &TestView, var: usize) -> String {
    if let Some(holder) = ambient::holder(view, var) {
        return holder;
    }
    if let mockless_model::OpKind::Block(block) = &view.test.program.statements[var].op.kind
        && matches!(block.kind, mockless_model::BlockKind::Bean(_))
    {
        return words::upper_camel(&block.name);
    }
    match view.taker(var).filter(|_| !is_subject(view, var)) {
        Some(place) => view.parameter(place),
        None => words::upper_camel(&super::variables::for_type(view.test.program.type_of(var))),
    }
}

pub fn value(expected: &Expected) -> Option<String> {
    match expected {
        Expected::Equals(literal) => values::plain(literal),
        Expected::EnumConstant(_, constant) => Some(words::upper_camel(constant)),
        Expected::Elements(elements) if elements.is_empty() => Some("Empty".to_owned()),
        _ => None,
    }
}

/// `Closed` or `NonEmpty`, for an assertion of `isClosed` or `isEmpty` on the root itself.
pub fn adjective(reading: &Reading) -> Option<String> {
    let ([getter], Expected::Equals(Literal::Boolean(holds))) = (&reading.path[..], reading.expected) else {
        return None;
    };
    let state = words::property(getter).filter(|_| getter.starts_with("is"))?;
    Some(if *holds { state } else { format!("Non{state}") })
}

/// Where an asserted value comes from, with the verb for that: an argument, the set-up, or a part of a text.
pub fn source(view: &TestView, reading: &Reading) -> Option<&'static str> {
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

pub fn is_number(expected: &Expected) -> bool {
    matches!(expected, Expected::Equals(it) if values::number(it).is_some())
}
