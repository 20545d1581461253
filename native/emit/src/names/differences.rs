//! Describes a test's inputs, to tell it from other tests of its method. The words claim no cause.

use mockless_model::{Arg, Literal, OpKind, Type};

use super::title::{Circumstance, Weight};
use super::view::{Place, TestView};
use super::{causes, english, texts, values, words};

/// The descriptions, from the most to the least telling.
pub fn of(view: &TestView) -> Vec<Circumstance> {
    let focus = view.test.focus;
    let mut found = Vec::new();
    let (of_call, of_set_up): (Vec<_>, Vec<_>) = view.inputs().into_iter().partition(|(place, literal)| {
        // A number in an object of the project is a detail of that object, where a text in a reader is the input.
        place.0 == focus || (view.is_given(*place) && values::number(literal).is_none())
    });
    found.extend(of_call.iter().filter_map(|(place, literal)| edge(view, *place, literal)));
    found.extend(view.places(focus).filter(|&it| view.proof_of(it) == Some(true)).filter_map(|it| object(view, it)));
    let has_arguments = view.places(focus).count() > 0;
    found.extend(overload(view).filter(|_| has_arguments));
    found.extend(view.places(focus).filter_map(|place| narrower_type(view, place)));
    found.extend(view.places(focus).filter_map(|place| unknown_key(view, place)));
    found.extend(of_call.iter().filter_map(|(place, literal)| whole_text(view, *place, literal)));
    let (texts, others): (Vec<_>, Vec<_>) = of_call.iter().copied().partition(|(_, literal)| literal.text().is_some());
    let computes = matches!(view.result(), Some(mockless_model::Expected::Equals(it)) if it.text().is_none());
    let (others, texts) = if computes { (others, texts) } else { (Vec::new(), [others, texts].concat()) };
    found.extend(others.iter().flat_map(|(place, literal)| value(view, *place, literal)));
    found.extend(calls(view));
    let receiver = view.call().receiver();
    let is_fresh = |var: usize| {
        !has_arguments
            && view.places(var).count() == 0
            && !view.statement(var).op.has_receiver()
            && (0..focus).all(|at| view.statement(at).receiver() != Some(var))
    };
    found.extend(receiver.and_then(|var| match &view.statement(var).op.kind {
        OpKind::GetStatic(constant) => {
            Some(Circumstance::new(format!("For{}", words::upper_camel(&constant.name)), Weight::Matters))
        }
        _ if is_inherited(view) => is_fresh(var).then(|| described(format!("For{}", view.noun(var)))),
        _ => {
            (is_fresh(var) && view.result().is_some_and(|it| !it.is_vague())).then(|| described("ByDefault".to_owned()))
        }
    }));

    let mut details: Vec<_> = of_set_up.iter().filter_map(|(place, literal)| edge(view, *place, literal)).collect();
    details.extend(texts.iter().flat_map(|(place, literal)| value(view, *place, literal)));
    details.extend((0..=focus).rev().flat_map(|at| view.places(at)).filter_map(|place| object(view, place)));
    // A sign in a text of the set-up would be read as the cause, so it comes after the plainer details.
    let of_values = of_set_up.iter().flat_map(|(place, literal)| value(view, *place, literal));
    let (parts, wholes): (Vec<_>, Vec<_>) = of_values.partition(|it| it.text.contains("With"));
    details.extend(wholes.into_iter().chain(parts));
    details.extend(receiver.map(|var| described(format!("For{}", view.noun(var)))));
    details.extend(overload(view).filter(|_| !has_arguments));
    found.extend(details.into_iter().map(|it| Circumstance { weight: Weight::Incidental, ..it }));
    found
}

/// Whether the call is made on a subclass of the class that declares its method.
fn is_inherited(view: &TestView) -> bool {
    let declarer = view.call().op.member().and_then(|it| view.index.resolve_method(it)).map(|found| found.declarer);
    view.call().receiver().is_some_and(|var| view.test.program.type_of(var).class_name() != declarer.as_ref())
}

fn described(text: String) -> Circumstance {
    Circumstance::new(text, Weight::Describes)
}

fn featured(noun: String) -> Circumstance {
    described(format!("For{noun}")).featuring(&noun)
}

fn edge(view: &TestView, place: Place, literal: &Literal) -> Option<Circumstance> {
    let name =
        if view.statement(place.0).op.takes_any_number() { "Element".to_owned() } else { view.input_name(place) };
    Some(featured(values::edge(literal)? + &name))
}

/// The call looks up a key that the test has given to nothing else, and finds nothing.
fn unknown_key(view: &TestView, place: Place) -> Option<Circumstance> {
    let (name, inputs) = (view.parameter(place), view.inputs());
    let is_key =
        ["Id", "Key"].iter().any(|it| name.ends_with(it)) || causes::SEEKING.contains(&&*view.verb(view.test.focus));
    let is_inside = |at: Place| at == place || view.taker(at.0) == Some(place);
    let (_, key) =
        inputs.iter().find(|(at, it)| is_inside(*at) && it.text().is_some() && values::edge(it).is_none())?;
    let is_used_once = inputs.iter().filter(|(_, it)| it == key).count() == 1
        && (0..view.test.focus).all(|at| !view.statement(at).args.contains(view.arg(place).unwrap_or(&Arg::Var(at))));
    (is_key && is_used_once && view.result()?.is_default()).then(|| described(format!("ForUnknown{name}")))
}

/// What a text is as a whole: a number, one sign, or plain words.
fn whole_text(view: &TestView, place: Place, literal: &Literal) -> Option<Circumstance> {
    let text = literal.text().filter(|_| values::edge(literal).is_none())?.to_string();
    if let Some(form) = texts::form(&text) {
        return Some(featured(form.to_owned()));
    }
    if text.chars().all(|next| next.is_ascii_alphabetic() || next == ' ') {
        return (view.input_name(place) == "Text").then(|| featured("PlainText".to_owned()));
    }
    texts::features(&text).into_iter().find(|it| it.part == text).map(|it| featured(it.noun))
}

fn value(view: &TestView, place: Place, literal: &Literal) -> Vec<Circumstance> {
    let name = view.input_name(place);
    match literal {
        _ if values::edge(literal).is_some() => Vec::new(),
        Literal::String(text) => {
            let text = text.to_string();
            // `ForTextNote` would be read as a kind of note.
            let label = if name == "Text" { "" } else { &name };
            let of_part = |it: texts::Feature| match it.part == text {
                true => described(format!("For{label}{}", it.noun)),
                false => described(format!("For{name}With{}", it.noun)),
            };

            let (plain, signs): (Vec<_>, Vec<_>) =
                texts::features(&text).into_iter().partition(texts::Feature::is_plain);
            let whole = values::plain(literal).map(|value| described(format!("For{label}{value}")));
            let words = plain.into_iter().map(of_part);
            let signs = signs.into_iter().filter(|_| texts::json(&text).is_none());
            signs.map(of_part).chain(whole).chain(words).collect()
        }
        Literal::Boolean(holds) => vec![described(format!("With{name}{}", if *holds { "On" } else { "Off" }))],
        Literal::Char(_) | Literal::Class(_) => values::plain(literal).map(featured).into_iter().collect(),
        _ => {
            let large = values::number(literal).map(|_| featured(format!("Large{name}")));
            // An element of a list of `numbers` is no count of them.
            let name = if view.statement(place.0).op.takes_any_number() { english::singular(&name) } else { name };
            let exact = values::plain(literal).map(|value| described(format!("For{}", english::amount(&name, &value))));
            exact.or(large.filter(|_| values::number(literal) > Some(1e4))).into_iter().collect()
        }
    }
}

/// A constant, the number of elements, or a class that is narrower than its parameter's.
fn object(view: &TestView, place: Place) -> Option<Circumstance> {
    let var = view.arg(place)?.var()?;
    let made = view.statement(var);
    if view.statement(place.0).receiver() == Some(var) {
        return Some(featured("Itself".to_owned()));
    }
    match &made.op.kind {
        OpKind::GetStatic(constant) => Some(featured(words::upper_camel(&constant.name))),
        _ if made.op.takes_any_number() && view.taker(var) == Some(place) => Some(featured(match made.args.len() {
            0 => format!("Empty{}", view.parameter(place)),
            count => values::count(count, "Element"),
        })),
        OpKind::Construct(_) if view.is_empty_collection(place) => {
            Some(featured(format!("Empty{}", view.parameter(place))))
        }
        OpKind::Value => None,
        _ if made.op.returns.erased() == view.statement(place.0).op.param(place.1).erased() => None,
        _ => (made.op.returns != Type::object()).then(|| featured(view.noun(var))),
    }
}

/// The type of what is passed to a parameter that takes any object, since such code goes by the type.
fn narrower_type(view: &TestView, place: Place) -> Option<Circumstance> {
    if !view.callees[place.0]
        .as_ref()?
        .method
        .params
        .get(place.1.checked_sub(view.callees[place.0].as_ref()?.leading)?)?
        .ty
        .is_class("java/lang/Object")
    {
        return None;
    }
    let ty = match view.arg(place)? {
        Arg::Literal(literal) => literal.ty()?,
        Arg::Var(var) => view.test.program.type_of(*var).clone(),
    };
    let noun = words::of_type(&ty);
    let plain = ["List", "Map", "Set"]
        .into_iter()
        .find(|it| noun.ends_with(it) && ty.class_name().is_some_and(|name| name.package() == "java/util"));
    (noun != "Object")
        .then(|| Circumstance { weight: Weight::Overload, ..featured(plain.map_or(noun.clone(), str::to_owned)) })
}

fn overload(view: &TestView) -> Option<Circumstance> {
    let focus = view.test.focus;
    let callee = view.callees[focus].as_ref().filter(|callee| callee.is_overloaded())?;
    let places: Vec<Place> = view.places(focus).collect();
    if let Some(ty) = callee.distinctive_type() {
        return Some(Circumstance::new(format!("For{}", words::of_type(ty)), Weight::Overload));
    }
    let text = match places[..] {
        [] => "WithoutArguments".to_owned(),
        [(_, position)] => format!("For{}", words::of_type(view.call().op.param(position))),
        [.., last] if places.len() > 3 => format!("With{}", view.parameter(last)),
        _ => format!("With{}", english::list(&places.iter().map(|&it| view.parameter(it)).collect::<Vec<_>>(), 40)),
    };
    Some(Circumstance::new(text, Weight::Overload))
}

/// The calls of the set-up that are there for their effect, the latest first.
fn calls(view: &TestView) -> Vec<Circumstance> {
    let is_action = |&at: &usize| {
        let call = view.statement(at);
        let is_fluent = call.receiver().is_some_and(|it| *view.test.program.type_of(it) == call.op.returns);
        matches!(call.op.kind, OpKind::Call(_))
            && (is_fluent || !view.test.program.is_used(at))
            && !view.test.expected.contains_key(&at)
            && !view.only_prepares(at)
    };
    let action = |at: usize| {
        let is_bare = view.configures(at) && !["Set", "With"].contains(&view.verb(at).as_str());
        format!("{}{}", if is_bare { "With" } else { "" }, words::upper_camel(view.name(at)))
    };
    let actions: Vec<String> = (0..view.test.focus).rev().filter(is_action).map(action).collect();
    let describe = |name: &String| match actions.iter().filter(|other| *other == name).count() {
        _ if name.starts_with("Set") && name.len() > 3 => described(format!("With{}", &name[3..])),
        _ if name.starts_with("With") => described(name.clone()),
        1 => described(format!("After{name}")),
        count => described(format!("After{}", values::count(count, &format!("{name}Call")))),
    };
    actions.iter().map(describe).collect()
}
