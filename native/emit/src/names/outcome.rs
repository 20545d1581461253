//! Says what the call under test does. Each wording follows from the assertions of that test.

use mockless_model::{Arg, Expected, Literal, OpKind, Type, Value};

use super::title::Outcome;
use super::view::TestView;
use super::{effects, english, readings, summary, texts, values, words};

/// The verb and its object should leave this many letters for a circumstance.
const ROOM_FOR_CIRCUMSTANCE: usize = 28;
/// A method with one of these verbs always converts its input. One such as `merge` may have found nothing to do.
const CONVERTING: &str = "Compress Decode Decrypt Deserialize Encode Encrypt Escape Flatten Format Hash Quote Render \
    Serialise Serialize Translate Unescape Unquote";

/// `room` is the number of letters that the name has left after its method.
pub fn of(view: &TestView, room: usize) -> Outcome {
    let result =
        view.result().or_else(|| readings::result_without_line_ends(view)).or_else(|| readings::result_as_copy(view));
    if let Some(Expected::Throws { class, .. }) = result {
        let exception = format!("Throws{}", words::of_type(&Type::Class(class.clone(), Vec::new())));
        let alone = Some(exception.clone());
        return Outcome { alone, others: vec![exception], ..stating("Throws".to_owned()) };
    }
    if let Some(page) = result.and_then(|it| page(view, it)) {
        let changed = effects::on_objects(view, room).filter(|_| effects::changes_something(view));
        let others = changed.into_iter().map(|it| it.text).collect();
        return Outcome { others, plain: "ChoosesPage".to_owned(), ..stating(page) };
    }
    let short = room.saturating_sub(ROOM_FOR_CIRCUMSTANCE);
    let changed = effects::on_objects(view, short);
    let returned = result.and_then(|expected| returned(view, expected));
    let is_returned = returned.is_some();
    let mut outcome = match (returned, effects::of_result(view, short, room), changed) {
        (Some(returned), ..) if !result.is_some_and(|it| is_itself(view, it)) => returned,
        (_, _, Some(changed)) if effects::changes_something(view) => changed,
        (_, Some(made), _) => made,
        (Some(outcome), ..) | (.., Some(outcome)) => outcome,
        _ if matches!(view.call().op.kind, OpKind::Construct(_)) => {
            general(format!("Creates{}", view.noun(view.test.focus)))
        }
        _ => match result {
            Some(Expected::InstanceOf(class)) => {
                stating(format!("Returns{}", words::of_type(&Type::Class(class.clone(), Vec::new()))))
            }
            Some(_) => general(by_verb(view, &view.noun(view.test.focus))),
            None => general("Succeeds".to_owned()),
        },
    };
    if effects::changes_something(view)
        && (is_returned || outcome.alone.is_none())
        && let Some(changed) = effects::on_objects(view, room)
    {
        outcome.others.push(changed.text.clone());
        outcome.alone = Some(changed.text);
    }
    // The Javadoc describes the ordinary case, which a result such as null or `false` is not.
    let is_ordinary = result.is_none_or(|it| !it.is_default() && !matches!(it, Expected::Equals(Literal::Boolean(_))));
    let gains =
        outcome.is_general || matches!(result, Some(Expected::Equals(value)) if values::number(value).is_some());
    // A constructor's Javadoc is often copied from another class, and its assertions say more.
    let is_method = !matches!(view.call().op.kind, OpKind::Construct(_));
    if let Some(sentence) = view.test.evidence.summary.as_ref().filter(|_| is_method) {
        let class = view.call().op.member().map_or("", |member| member.owner.local());
        let parameters: String = view.places(view.test.focus).map(|place| view.parameter(place)).collect();
        let known = format!("{} {class} {} {parameters}", view.name(view.test.focus), view.noun(view.test.focus));
        outcome.summary = summary::phrase(sentence, &known).filter(|it| it.len() <= room);
        outcome.alone = outcome.summary.clone().filter(|_| is_ordinary && gains).or(outcome.alone);
    }
    let ty = view.test.program.type_of(view.test.focus);
    let noun = if *ty == Type::string() {
        "Text".to_owned()
    } else if ty.unboxed().is_some() {
        "Value".to_owned()
    } else {
        view.noun(view.test.focus)
    };
    outcome.plain = by_verb(view, &noun);
    // A result that is known only by its type needs a circumstance to mean anything.
    let by_type = ["Text", "Value", "Elements", &view.noun(view.test.focus)].map(|noun| format!("Returns{noun}"));
    outcome.is_a_case |= by_type.contains(&outcome.text);
    outcome
}

/// What a web controller answers with: `RedirectsToOwners`, `ShowsVetList`.
fn page(view: &TestView, expected: &Expected) -> Option<String> {
    let Expected::Equals(Literal::String(text)) = expected else { return None };
    let text = text.to_string();
    let is_word =
        |part: &&str| !part.is_empty() && part.chars().all(|next| next.is_ascii_alphabetic() || "-_".contains(next));
    let last = text.split(['?', '.']).next()?.split(['/', ':']).rfind(is_word).map(words::upper_camel);
    if text.starts_with("redirect:") {
        let is_one = text.ends_with('}') || text.ends_with(|last: char| last.is_ascii_digit());
        let target = last.filter(|it| it != "Redirect").map(|it| if is_one { english::singular(&it) } else { it });
        return Some(target.map_or("Redirects".to_owned(), |it| format!("RedirectsTo{it}")));
    }
    let class = view.index.class(&view.call().op.member()?.owner)?;
    let name = last.filter(|_| class.annotations.iter().any(|it| it.local() == "Controller") && !text.contains(' '))?;
    Some(if name.ends_with("Form") { "ShowsForm".to_owned() } else { format!("Shows{name}") })
}

pub fn stating(text: String) -> Outcome {
    Outcome { text, ..Outcome::default() }
}

pub fn general(text: String) -> Outcome {
    Outcome { is_general: true, ..stating(text) }
}

fn a_case(value: &str) -> Outcome {
    Outcome { is_a_case: true, ..stating(format!("Returns{value}")) }
}

/// `None` if the assertion says too little of the result, which its getters may then describe.
fn returned(view: &TestView, expected: &Expected) -> Option<Outcome> {
    let (focus, noun) = (view.test.focus, view.noun(view.test.focus));
    let container = if noun == "Array" { "Array" } else { "List" };
    Some(match expected {
        Expected::Equals(Literal::String(text)) if !text.units().is_empty() => of_text(view, &text.to_string()),
        Expected::Equals(Literal::String(_)) => {
            Outcome { others: vec![by_verb(view, "Text")], ..a_case("EmptyString") }
        }
        Expected::Equals(Literal::Bytes(_) | Literal::Chars(_)) if expected.is_default() => a_case("EmptyArray"),
        Expected::Equals(Literal::Bytes(_)) => general(by_verb(view, "Bytes")),
        Expected::Equals(Literal::Chars(_)) => general(by_verb(view, "Characters")),
        Expected::Equals(value) if values::number(value).is_some() => of_number(view, value),
        Expected::Equals(value) => a_case(&values::plain(value).unwrap_or(noun)),
        Expected::EnumConstant(_, constant) => of_constant(constant, &noun),
        Expected::Elements(elements) if elements.is_empty() => a_case(&format!("Empty{container}")),
        Expected::Elements(elements) if given_list(view, elements).is_some() => {
            a_case(&format!("{}Unchanged", given_list(view, elements)?))
        }
        Expected::Elements(elements) => {
            let counted = format!("Returns{}", values::count(elements.len(), "Element"));
            Outcome { others: vec![counted], ..general(by_verb(view, "Elements")) }
        }
        Expected::Same(var) if is_itself(view, expected) => stating(format!("ReturnsSame{}", view.noun(*var))),
        Expected::Sign(sign) => a_case(if *sign < 0 { "NegativeNumber" } else { "PositiveNumber" }),
        Expected::Value(value) => of_value(view, value, &noun),
        Expected::Same(var) => stating(format!("Returns{}", known_object(view, *var))),
        Expected::EqualTo(_) => {
            let owner = view.call().receiver().map_or("Input".to_owned(), |it| view.noun(it));
            stating(format!("ReturnsSameValueForEqual{}", english::plural(&owner)))
        }
        Expected::InstanceOf(_) | Expected::NotNull => return None,
        _ if *view.test.program.type_of(focus) == Type::string() => general(by_verb(view, "Text")),
        _ => general(by_verb(view, &noun)),
    })
}

/// A constant such as `NULL` has its type too, since a reader would take it for Java's own value.
fn of_constant(constant: &str, noun: &str) -> Outcome {
    let name = words::upper_camel(constant);
    let is_ambiguous = ["Null", "True", "False", "Empty", "Zero"].contains(&name.as_str());
    a_case(&if is_ambiguous { name + noun } else { name })
}

/// The parameter that was given a list of just these elements.
fn given_list(view: &TestView, elements: &[Literal]) -> Option<String> {
    let holds_them = |var: usize| {
        view.statement(var).op.takes_any_number()
            && view.places(var).map(|it| view.literal(it)).eq(elements.iter().map(Some))
    };
    let place = view.places(view.test.focus).find(|&it| view.arg(it).and_then(Arg::var).is_some_and(holds_them))?;
    Some(view.parameter(place))
}

/// Whether the call returns the object that it is made on, as a builder's methods do.
fn is_itself(view: &TestView, expected: &Expected) -> bool {
    let (Expected::Same(var), Some(receiver)) = (expected, view.call().receiver()) else { return false };
    let is_in_chain =
        view.test.program.type_of(*var) == view.test.program.type_of(receiver) && view.taker(*var).is_none();
    (*var == receiver || is_in_chain) && !is_constant(view, *var)
}

/// A container, a constant or a value class of the JDK.
fn of_value(view: &TestView, value: &Value, noun: &str) -> Outcome {
    match (value, value.items()) {
        (Value::Enum(_, constant), _) => of_constant(constant, noun),
        (_, Some([])) => a_case(&format!("Empty{noun}")),
        (_, Some([Value::Var(var)])) => stating(format!("Returns{}", known_object(view, *var))),
        (Value::Optional(_), Some([Value::Literal(literal)])) => match stored(view, literal) {
            Some(text) => stating(text),
            None => general(by_verb(view, "Value")),
        },
        (Value::Optional(_), _) => general(by_verb(view, "Value")),
        (_, Some(items)) => {
            let (unit, count) =
                if matches!(value, Value::Map(_)) { ("Entry", items.len() / 2) } else { ("Element", items.len()) };
            let counted = format!("Returns{}", values::count(count, unit));
            let text = match items[0] {
                Value::Var(var) => format!("Returns{}", english::plural(&known_object(view, var))),
                _ => by_verb(view, &english::plural(unit)),
            };
            Outcome { others: vec![counted], ..general(text) }
        }
        _ => general(by_verb(view, if noun.starts_with("Big") { "Value" } else { noun })),
    }
}

/// `GivenDefault`, `SavedParcel`: an object that the test has made, by what became of it.
pub fn known_object(view: &TestView, var: usize) -> String {
    let focus = view.test.focus;
    if is_constant(view, var) {
        return words::upper_camel(view.name(var));
    }
    if let Some(place) = view.places(focus).find(|&place| view.arg(place) == Some(&Arg::Var(var))) {
        return format!("Given{}", view.parameter(place));
    }
    let done = view.taker(var).and_then(|(at, _)| english::participle(&view.verb(at)));
    done.unwrap_or_else(|| if view.taker(var).is_some() { "Stored" } else { "Same" }.to_owned()) + &view.noun(var)
}

fn is_constant(view: &TestView, var: usize) -> bool {
    matches!(view.statement(var).op.kind, OpKind::GetStatic(_))
}

/// `StoredValue`, if an earlier call on the same object was given this value.
fn stored(view: &TestView, value: &Literal) -> Option<String> {
    let is_earlier_call = |at: usize| at < view.test.focus && view.statement(at).receiver().is_some();
    let (place, _) = view.inputs().into_iter().find(|(place, it)| *it == value && is_earlier_call(place.0))?;
    Some(format!("Returns{}{}", english::participle(&view.verb(place.0))?, view.input_name(place)))
}

fn of_number(view: &TestView, value: &Literal) -> Outcome {
    let number = values::number(value).unwrap_or_default();
    let exact = values::plain(value).map(|it| format!("Returns{it}"));
    if view.name(view.test.focus).starts_with("compare") && number != 0.0 {
        return a_case(if number < 0.0 { "NegativeNumber" } else { "PositiveNumber" });
    }
    let operands: Vec<_> =
        view.places(view.test.focus).filter_map(|it| Some((it, values::number(view.literal(it)?)?))).collect();
    let echoes: Vec<_> = operands.iter().filter(|(_, operand)| *operand == number).collect();
    let related = match (&operands[..], &echoes[..]) {
        // A small number is equal to an input by chance.
        _ if number.abs() <= 2.0 => None,
        (_, [(place, _)]) => Some(format!("Returns{}", view.parameter(*place))),
        ([(_, a), (_, b)], _) => arithmetic(*a, *b, number).map(|(noun, _)| format!("Returns{noun}")),
        _ => stored(view, value),
    };
    match (related, exact) {
        (Some(text), exact) => Outcome { others: exact.into_iter().collect(), ..stating(text) },
        (None, Some(text)) => Outcome { is_a_case: true, ..stating(text) },
        (None, None) => general(by_verb(view, "Value")),
    }
}

/// The noun and the verb for the one operation that gives this result.
pub fn arithmetic(a: f64, b: f64, result: f64) -> Option<(&'static str, &'static str)> {
    let all = [
        (a + b, "Sum", "Adds"),
        (a - b, "Difference", "Subtracts"),
        (a * b, "Product", "Multiplies"),
        (a / b, "Quotient", "Divides"),
    ];
    let fitting: Vec<_> =
        all.into_iter().filter(|(value, ..)| *value == result && result != a && result != b).collect();
    if let [(_, noun, verb)] = fitting[..] { Some((noun, verb)) } else { None }
}

/// Describes a returned text by how it relates to the test's inputs.
fn of_text(view: &TestView, text: &str) -> Outcome {
    let focus = view.test.focus;
    let inputs: Vec<_> =
        view.inputs().into_iter().filter_map(|(place, it)| Some((place, it.text()?.to_string()))).collect();
    let exact = values::plain(&Literal::string(text)).map(|it| format!("Returns{it}"));
    let mut others: Vec<String> = exact.iter().cloned().collect();
    others.push(by_verb(view, "Text"));
    let with_others = |outcome: Outcome| Outcome { others: others.clone(), ..outcome };
    let given: Vec<_> = inputs.iter().filter(|(place, _)| place.0 == focus).collect();
    if let Some((place, _)) = given.iter().find(|(_, input)| input == text) {
        let ending = if *place == given[0].0 { "Unchanged" } else { "" };
        return with_others(a_case(&format!("{}{ending}", view.parameter(*place))));
    }
    if let Some(text) = stored(view, &Literal::string(text)) {
        return with_others(stating(text));
    }
    if let Some(edit) = given.first().and_then(|(place, input)| edit(input, text, &view.parameter(*place))) {
        return with_others(stating(edit));
    }
    let is_cut = |(place, input): &&(_, String)| view.is_given(*place) && input != text && input.contains(text);
    if let Some((_, input)) = inputs.iter().find(is_cut).filter(|_| text.len() > 2 && !converts(view)) {
        let part = match (input.starts_with(text), input.ends_with(text)) {
            (true, _) => "Start",
            (_, true) => "End",
            _ => "Part",
        };
        return with_others(general(format!("Returns{part}OfText")));
    }
    let mut shown: Vec<(usize, String)> = Vec::new();
    for (place, literal) in view.inputs() {
        let written = match literal {
            Literal::String(input) => input.to_string(),
            _ => values::number(literal).map(|it| it.to_string()).unwrap_or_default(),
        };
        let name = view.input_name(place);
        if let Some(at) = text.find(&written).filter(|_| written.len() > 1 && shown.iter().all(|(_, it)| *it != name)) {
            shown.push((at, name));
        }
    }
    shown.sort();
    let names: Vec<String> = shown.into_iter().map(|(_, name)| name).collect();
    match exact {
        _ if names.len() == 1 && inputs.iter().any(|(_, input)| input == text) => {
            with_others(stating(format!("Returns{}", names[0])))
        }
        _ if names.iter().any(|it| it != "Value" && it != "Text") => {
            with_others(general(format!("Includes{}", english::list(&names, 30))))
        }
        Some(exact) if given.is_empty() => with_others(Outcome { is_a_case: true, ..stating(exact) }),
        _ => with_others(general(by_verb(view, "Text"))),
    }
}

/// The one plain edit that turns the input into the result.
fn edit(input: &str, result: &str, name: &str) -> Option<String> {
    if input.trim() == result {
        return Some("TrimsWhitespace".to_owned());
    }
    let conversions = [
        (input.to_uppercase(), "UpperCase"),
        (input.to_lowercase(), "LowerCase"),
        (input.chars().rev().collect(), "Reversed"),
    ];
    if let Some((_, kind)) = conversions.iter().find(|(converted, _)| converted == result) {
        return Some(format!("Returns{kind}{name}"));
    }
    let signs: Vec<_> = texts::features(input).into_iter().filter(|it| !it.is_plain() && !it.part.is_empty()).collect();
    if let Some(sign) = signs.iter().find(|it| input.replace(&it.part, "") == result) {
        return Some(format!("Removes{}", sign.noun));
    }
    None
}

fn converts(view: &TestView) -> bool {
    CONVERTING.split_whitespace().any(|it| it == view.verb(view.test.focus))
}

/// Words the result by the method's own name: `ReturnsEscapedText` for `escape`, `ReturnsTitle` for `getTitle`.
pub fn by_verb(view: &TestView, noun: &str) -> String {
    let method = words::split(view.name(view.test.focus));
    let Some((verb, object)) = method.split_first() else { return format!("Returns{noun}") };
    let is_link = |word: &&String| {
        ["By", "For", "From", "With", "If", "Or", "At", "Of", "In", "To", "As"].contains(&word.as_str())
    };
    let object: String = object.iter().take_while(|word| !is_link(word)).map(String::as_str).collect();
    let is_plain = ["Text", "Value", "Elements", "Entries", "Bytes", "Characters"].contains(&noun);
    match (verb.as_str(), english::participle(verb).filter(|_| converts(view))) {
        ("To", _) if object == "String" => {
            format!("Describes{}", view.call().receiver().map_or("Input".to_owned(), |it| view.noun(it)))
        }
        ("To" | "As", _) if noun == "Text" && !object.is_empty() && !object.ends_with("String") => {
            format!("Returns{object}Text")
        }
        ("Without" | "Unset", _) if !object.is_empty() => format!("Removes{object}"),
        ("Increment" | "Set" | "With" | "Add" | "Update", _) if !is_plain => format!("ReturnsUpdated{noun}"),
        ("Of" | "From" | "New" | "Value" | "For", _) if !is_plain => format!("Creates{noun}"),
        ("Describe", _) => "ReturnsDescription".to_owned(),
        ("Find", _) => format!("ReturnsMatching{}", if object.is_empty() { noun } else { &object }),
        ("Process" | "Handle" | "Execute" | "Check" | "Call" | "Show" | "Use" | "Start", _) => format!("Returns{noun}"),
        (_, None) => {
            format!(
                "Returns{}",
                if is_plain && !object.is_empty() && (verb == "Get" || english::is_verb(verb)) {
                    &object
                } else {
                    noun
                }
            )
        }
        (_, Some(done)) => format!("Returns{done}{}", if is_plain && !object.is_empty() { &object } else { noun }),
    }
}
