//! Words what a call did to one property: `Increases` and `Total`, `Puts` and `CargoListInModel`.

use mockless_model::{Change, Expected, Literal, Origin, Type, Value};

use super::readings::{Reading, adjective, is_named, is_number, is_query, is_subject, owner, property, source, value};
use super::view::TestView;
use super::{ambient, english, words};

/// The verb and its object.
pub fn effect(view: &TestView, reading: &Reading) -> (String, String) {
    if let Some(call) = recorded_call(view, reading) {
        return call;
    }
    if let Some((verb, file)) = ambient::effect_on_file(view, reading) {
        return (verb.to_owned(), file);
    }
    let (name, own_verb) = (property(view, reading), view.verb(view.test.focus));
    if let Some(verb) = normalised(view, reading) {
        return (verb.to_owned(), name);
    }
    let is_given = source(view, reading) == Some("Sets");
    let is_output = !is_named(reading) && !is_subject(view, reading.root) && is_sink(view, reading.root);
    let last = reading.path.last().copied().unwrap_or_default();
    let special = saved(view, reading).or_else(|| entry(view, reading)).or_else(|| of_collection(view, reading));
    let (verb, object) = match (reading.change, reading.expected) {
        (Some(Change::Kept), _) if is_output => ("Writes", "Nothing".to_owned()),
        (Some(Change::Kept), _) => ("Leaves", format!("{name}Unchanged")),
        _ if is_output => match text_argument(view) {
            Some(text) if own_verb != "Write" => ("Writes", format!("{text}To{name}")),
            _ if own_verb != "Write" => ("Writes", format!("To{name}")),
            _ => ("Fills", name),
        },
        _ if special.is_some() => special.unwrap_or_default(),
        _ if adjective(reading).is_some() => {
            ("Leaves", owner(view, reading.root) + &adjective(reading).unwrap_or_default())
        }
        (_, Expected::EnumConstant(_, constant)) if !is_query(last) => {
            ("Changes", format!("{name}To{}", words::upper_camel(constant)))
        }
        _ if last.contains("Error") && !reading.expected.is_default() => ("Reports", "Error".to_owned()),
        (_, Expected::Equals(Literal::Boolean(holds))) => match name.strip_prefix("Has") {
            Some(thing) if words::split(thing).len() == 1 => (if *holds { "Sets" } else { "Drops" }, thing.to_owned()),
            Some(_) => ("Updates", owner(view, reading.root)),
            None if reading.path.len() == 1 && last.starts_with("get") => {
                (if *holds { "Enables" } else { "Disables" }, name)
            }
            None => ("Updates", name),
        },
        _ if is_query(last) => (if own_verb == "Update" { "Changes" } else { "Updates" }, name),
        (Some(_), expected) if expected.is_default() && !is_named(reading) && !is_number(expected) => {
            ("Leaves", format!("{name}Empty"))
        }
        (Some(_), expected) if expected.is_default() && !is_number(expected) && reading.path.len() == 1 => {
            (if own_verb == "Clear" { "Removes" } else { "Clears" }, name)
        }
        (Some(Change::Replaced), _) if own_verb != "Change" && is_named(reading) => ("Changes", name),
        _ if is_given && own_verb == "Set" => ("Stores", name),
        (Some(Change::Increased), expected) if is_number(expected) && is_amount(reading) => ("Increases", name),
        (Some(Change::Decreased), expected) if is_number(expected) && is_amount(reading) => ("Decreases", name),
        (Some(_), _) if matches!(view.test.program.type_of(reading.root), Type::Array(_)) => ("Fills", name),
        (Some(Change::Set), _) if own_verb != "Set" && is_named(reading) => ("Sets", name),
        _ if is_given && is_named(reading) => ("Stores", name),
        (None, expected) if value(expected).is_some() && reading.path.len() == 1 => {
            let link = if is_number(expected) { "At" } else { "" };
            ("Leaves", format!("{name}{link}{}", value(expected).unwrap_or_default()))
        }
        _ => (if own_verb == "Update" { "Changes" } else { "Updates" }, name),
    };
    (verb.to_owned(), object)
}

/// `Trims`, if the property holds a text that the call was given, with only that done to it.
pub fn normalised(view: &TestView, reading: &Reading) -> Option<&'static str> {
    let Expected::Equals(Literal::String(held)) = reading.expected else { return None };
    let held = held.to_string();
    let given: Vec<String> =
        view.places(view.test.focus).filter_map(|it| Some(view.literal(it)?.text()?.to_string())).collect();
    if held.is_empty() || given.contains(&held) || !is_named(reading) || reading.change == Some(Change::Kept) {
        return None;
    }
    given.iter().find_map(|text| match text.trim() {
        text if text == held => Some("Trims"),
        text if text.to_lowercase() == held => Some("LowerCases"),
        text if text.to_uppercase() == held => Some("UpperCases"),
        _ => None,
    })
}

/// Whether the number is the property's own amount, as in `total()` and `total().cents()`.
fn is_amount(reading: &Reading) -> bool {
    let is_unit = |getter: &str| {
        ["Amount", "Value", "Cents", "Millis", "Seconds"].iter().any(|it| words::upper_camel(getter).ends_with(it))
    };
    reading.key.is_none() && (reading.path.len() == 1 || matches!(reading.path[..], [_, unit] if is_unit(unit)))
}

fn text_argument(view: &TestView) -> Option<String> {
    let mut places = view.places(view.test.focus);
    places.find(|&place| view.literal(place).is_some_and(|it| it.text().is_some())).map(|place| view.parameter(place))
}

/// `Saves` and `Owner`, for what a fake repository was given.
pub fn saved(view: &TestView, reading: &Reading) -> Option<(&'static str, String)> {
    let class = view.index.class(view.test.program.type_of(reading.root).class_name()?)?;
    let name = class.simple_name();
    let entity =
        ["Repository", "Mapper", "Dao"].iter().find_map(|it| name.strip_suffix(it))?.trim_start_matches("Fake");
    let verb = match (*reading.path.first()?, reading.change?) {
        (_, Change::Kept) => return None,
        ("getSaved", _) | ("findAll" | "count", Change::Increased) => "Saves",
        ("findAll" | "count", Change::Decreased) => "Deletes",
        _ => return None,
    };
    let is_repeated = english::with_s(&view.verb(view.test.focus)) == verb;
    let verb = match verb {
        "Saves" if is_repeated => "Stores",
        "Deletes" if is_repeated => "Removes",
        _ => verb,
    };
    (!entity.is_empty()).then(|| (verb, entity.to_owned()))
}

/// `Puts` and `CargoListInModel`, for a key that the call has chosen in a map that it was given.
fn entry(view: &TestView, reading: &Reading) -> Option<(&'static str, String)> {
    let key = match reading.expected {
        _ if is_subject(view, reading.root) || reading.expected.is_default() => return None,
        _ if reading.key.is_some()
            && matches!(reading.path.first(), Some(&("get" | "getAttribute" | "containsKey"))) =>
        {
            reading.key.clone()?
        }
        Expected::Value(Value::Map(all)) => match &all[..] {
            [Value::Literal(key), _] => key.text()?.to_string(),
            _ => return None,
        },
        _ => return None,
    };
    let is_input = view.inputs().iter().any(|(_, it)| **it == Literal::string(&key));
    let word = Some(words::upper_camel(&key)).filter(|it| !is_input && (3..20).contains(&it.len()))?;
    Some(("Puts", format!("{word}In{}", property(view, reading))))
}

/// `Adds` and `PetToOwner`, for a collection that has grown or shrunk.
fn of_collection(view: &TestView, reading: &Reading) -> Option<(&'static str, String)> {
    let last = words::property_or_name(reading.path.last().copied().unwrap_or_default());
    let counted = last.strip_suffix("Size").or(last.strip_suffix("Count"));
    let is_whole = matches!(reading.expected, Expected::Elements(_) | Expected::Value(_));
    let name = property(view, reading);
    let (item, holder) = match counted {
        Some(item) if !item.is_empty() && reading.path.len() > 1 => (item.to_owned(), name),
        Some(item) if !item.is_empty() => (item.to_owned(), owner(view, reading.root)),
        None if !is_whole => return None,
        _ if english::is_plural(&name) && is_named(reading) => (english::singular(&name), owner(view, reading.root)),
        _ => (String::new(), if is_named(reading) { name } else { owner(view, reading.root) }),
    };
    let own_verb = view.verb(view.test.focus);
    let given = || view.places(view.test.focus).next().map(|place| view.parameter(place)).filter(|it| *it != holder);
    Some(match reading.change? {
        Change::Increased if ["Add", "Put"].contains(&own_verb.as_str()) => {
            let item = if item.is_empty() { given().unwrap_or("Element".to_owned()) } else { item };
            ("Stores", format!("{item}In{holder}"))
        }
        Change::Increased if item.is_empty() && !is_subject(view, reading.root) => ("Fills", holder),
        Change::Increased => ("Adds", format!("{item}To{holder}")),
        Change::Decreased if reading.expected.is_default() && item.is_empty() => ("Leaves", format!("{holder}Empty")),
        Change::Decreased if reading.expected.is_default() => ("Leaves", format!("No{}", english::plural(&item))),
        Change::Decreased if item.is_empty() => ("Shrinks", holder),
        Change::Decreased => (if own_verb == "Remove" { "Drops" } else { "Removes" }, item),
        _ => return None,
    })
}

/// `Charges` and `Payments`, for the last call that the fake `payments` has recorded.
pub fn recorded_call(view: &TestView, reading: &Reading) -> Option<(String, String)> {
    let class = view.index.class(view.test.program.type_of(reading.root).class_name()?)?;
    let has_arguments = matches!(reading.path[..], [getter, ..] if getter.ends_with("Arguments"));
    if has_arguments && class.origin == Origin::Test && reading.change.is_some_and(|it| it != Change::Kept) {
        // `getInsertArguments` lists the objects that `insert` was given.
        let getter = class.methods.iter().find(|it| *it.name == *reading.path[0]);
        let given = getter.and_then(|it| view.index.class(it.returns.arguments().first()?.class_name()?));
        let verb = words::split(reading.path[0]).get(1).filter(|it| english::is_verb(it)).cloned();
        return Some(match (verb, given.filter(|it| it.origin != Origin::Jdk)) {
            (Some(verb), Some(given)) if verb != view.verb(view.test.focus) => {
                (english::with_s(&verb), given.simple_name().to_owned())
            }
            (_, Some(given)) => {
                ("Passes".to_owned(), format!("{}To{}", given.simple_name(), owner(view, reading.root)))
            }
            _ => ("Calls".to_owned(), owner(view, reading.root)),
        });
    }
    let (["getCalls"], Expected::Elements(calls), Origin::Test) = (&reading.path[..], reading.expected, class.origin)
    else {
        return None;
    };
    let fake = owner(view, reading.root);
    let Some(call) = calls.last().filter(|_| reading.change != Some(Change::Kept)) else {
        return Some(("Leaves".to_owned(), format!("{fake}Unused")));
    };
    let tells = |call: &&Literal| call.text().is_some_and(|it| !mockless_model::is_question(&it.to_string()));
    let call = calls.iter().rfind(tells).unwrap_or(call);
    let method = words::split(call.text()?.to_string().split('(').next()?);
    let (verb, object) = method.split_first()?;
    Some(match english::is_verb(verb) && *verb != view.verb(view.test.focus) {
        true => (english::with_s(verb), if object.is_empty() { fake } else { object.concat() }),
        false => ("Calls".to_owned(), fake),
    })
}

fn is_sink(view: &TestView, var: usize) -> bool {
    let is_a = |name: &str| {
        let class = view.test.program.type_of(var).class_name();
        class.is_some_and(|class| view.index.is_subclass(class, &mockless_model::ClassName::new(name)))
    };
    is_a("java/lang/Appendable") || is_a("java/io/OutputStream")
}
