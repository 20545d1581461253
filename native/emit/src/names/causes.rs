//! Words the causes that the search has proved for a test's outcome.

use mockless_java::frameworks::has_word;
use mockless_model::{Cause, Expected, Literal, Member, OpKind, Origin, Proof};

use super::title::{Circumstance, Weight};
use super::view::{Place, TestView};
use super::{ambient, comparisons, english, messages, texts, values, words};

/// Verbs of methods that put something into their receiver.
const FILLING: [&str; 10] = ["Add", "Put", "Push", "Offer", "Insert", "Append", "Enqueue", "Save", "Register", "Store"];
/// Verbs of methods that look something up.
pub const SEEKING: [&str; 10] =
    ["Find", "Get", "Lookup", "Contains", "Has", "Remove", "Delete", "Load", "Resolve", "Exists"];

/// The circumstances, the most telling first.
pub fn of(view: &TestView) -> Vec<Circumstance> {
    let evidence = &view.test.evidence;
    let proofs = || evidence.proofs.iter().filter(|proof| is_in_test(view, &proof.cause));
    let of_source = |conditions: &[String], weight: Weight| -> Vec<Circumstance> {
        let clauses = conditions.iter().map(|it| condition(it)).filter(|it| !is_about_a_part(view, it));
        let clauses = clauses.filter(|it| view.throws() || !is_about_hidden_state(view, it));
        clauses.map(|it| Circumstance::new(format!("When{it}"), weight)).collect()
    };
    let (of_call, of_set_up): (Vec<&Proof>, Vec<&Proof>) =
        proofs().partition(|proof| matches!(proof.cause, Cause::Argument { place, .. } if place.0 == view.test.focus));
    let mut found: Vec<Circumstance> = factory(view).into_iter().chain(comparisons::of(view)).collect();
    found.extend(proofs().filter_map(|proof| ambient::cause(view, proof)));
    found.extend(ambient::of_set_up(view));
    let edges = of_call.iter().filter_map(|proof| edge(view, proof));
    let (plain_edges, weak_edges): (Vec<_>, Vec<_>) = edges.partition(|it| it.weight == Weight::Cause);
    found.extend(plain_edges);
    found.extend(proofs().filter_map(|proof| repetition(view, proof)));
    found.extend(of_source(&evidence.conditions, if view.throws() { Weight::Cause } else { Weight::Special }));
    found.extend(weak_edges);
    found.extend(of_set_up.iter().filter_map(|proof| edge(view, proof)));
    found.extend(message(view));
    found.extend(ambient::missing_file(view));
    found.extend(well_formed(view));
    found.extend(evidence.own_helpers.iter().filter_map(|helper| construct(view, helper)).take(2));
    found.extend(parts(view));
    found.extend(proofs().filter(|proof| ambient::cause(view, proof).is_none()).filter_map(|proof| call(view, proof)));
    found.extend(proofs().filter_map(|proof| value(view, proof)));
    found.extend(of_source(&evidence.usual_conditions, Weight::Incidental));
    found
}

fn is_in_test(view: &TestView, cause: &Cause) -> bool {
    match cause {
        Cause::Argument { place, .. } | Cause::Part { place, .. } => view.arg(*place).is_some(),
        Cause::Call(at) => *at < view.test.focus,
        Cause::MissingCall(_) => true,
    }
}

/// A proof that is decisive for an exception is its cause. For another outcome, it may be so in the ordinary case too.
fn weight(view: &TestView, proof: &Proof) -> Weight {
    match (proof.is_decisive, view.throws()) {
        (true, true) => Weight::Cause,
        (true, false) => Weight::Special,
        (false, _) => Weight::Matters,
    }
}

pub fn condition(text: &str) -> String {
    let word = |word: &str| match word.strip_prefix('#').and_then(|unit| unit.parse().ok()) {
        Some(unit) => values::plain(&Literal::Char(unit)).unwrap_or_else(|| "Surrogate".to_owned()),
        None => word.parse().map_or_else(|_| words::upper_camel(word), values::whole),
    };
    english::agreeing(&text.split(' ').map(word).collect::<Vec<_>>())
}

/// Whether the clause says that a text is one sign, when it only has that sign. The code has cut it up by then.
fn is_about_a_part(view: &TestView, clause: &str) -> bool {
    view.places(view.test.focus).any(|place| {
        let text = view.literal(place).and_then(Literal::text).map(|it| it.to_string()).unwrap_or_default();
        let claims = |it: &texts::Feature| clause == format!("{}Is{}", view.parameter(place), it.noun);
        texts::features(&text).iter().any(|it| it.part != text.trim() && claims(it))
    })
}

/// Whether the clause says that a field is null which no caller can set, such as a cache that is filled on first use.
fn is_about_hidden_state(view: &TestView, clause: &str) -> bool {
    let Some(field) = clause.strip_suffix("IsNull").or_else(|| clause.strip_suffix("AreNull")) else { return false };
    let Some(receiver) = view.call().receiver().map(|var| view.test.program.type_of(var)) else { return false };
    let class = receiver.class_name().and_then(|name| view.index.class(name));
    let is_field = class.is_some_and(|class| class.fields.iter().any(|it| words::upper_camel(&it.name) == field));
    let sets_it = |name: &str| ["set", "with"].iter().any(|verb| name.strip_prefix(verb) == Some(field));
    is_field
        && !view.index.methods(receiver).iter().any(|method| sets_it(&method.info.name))
        && view.inputs().iter().all(|(_, literal)| **literal != Literal::Null)
}

fn when(subject: &str, predicate: &str, weight: Weight) -> Circumstance {
    Circumstance::new(format!("When{}", english::clause(subject, predicate)), weight)
}

/// An argument that is null, empty, negative or the like.
fn edge(view: &TestView, proof: &Proof) -> Option<Circumstance> {
    let Cause::Argument { place, .. } = proof.cause else { return None };
    let is_empty = view.arg(place)?.var().is_some() && view.is_empty_collection(place);
    let edge = if is_empty { "Empty".to_owned() } else { values::edge(view.literal(place)?)? };
    let name = view.input_name(place);
    // Zero is an ordinary offset or index, and set-up is often left null or empty where the test is not about it.
    let weight = match (proof.is_decisive, place.0 == view.test.focus) {
        (true, true) if edge != "Zero" || view.throws() => Weight::Cause,
        (false, true) if edge != "Zero" && !view.throws() => Weight::Cause,
        (false, false) => Weight::Incidental,
        _ => weight(view, proof),
    };
    if view.statement(place.0).op.takes_any_number() {
        return Some(when(&name, &format!("Contains{}", if edge == "Null" { edge } else { edge + "Element" }), weight));
    }
    Some(when(&name, &format!("Is{edge}"), weight).featuring(&format!("{edge}{name}")))
}

/// The static method that made the receiver, if the call itself is a method of the JDK and so names no subject.
fn factory(view: &TestView) -> Option<Circumstance> {
    let origin = |member: &Member| view.index.class(&member.owner).map(|class| class.origin);
    let made = view.statement(view.call().receiver()?);
    let OpKind::CallStatic(factory) = &made.op.kind else { return None };
    let is_subject = origin(factory) == Some(Origin::Project)
        && origin(view.call().op.member()?) == Some(Origin::Jdk)
        && words::split(&factory.name).len() > 1;
    is_subject.then(|| Circumstance::new(format!("For{}", words::upper_camel(&factory.name)), Weight::Cause))
}

/// The set-up makes the very call that is tested.
fn repetition(view: &TestView, proof: &Proof) -> Option<Circumstance> {
    let Cause::Call(at) = proof.cause else { return None };
    let (earlier, call) = (view.statement(at), view.call());
    let is_same = |at: usize| {
        let other = view.statement(at);
        other.op == call.op && other.args.iter().zip(&call.args).all(|(a, b)| view.is_alike(a, b))
    };
    if !proof.is_decisive || !is_same(at) || earlier.receiver() != call.receiver() {
        return None;
    }
    let is_only_one = (0..view.test.focus).filter(|&at| view.statement(at).op == call.op).count() == 1;
    let done = english::participle(&view.verb(at)).filter(|_| !["Read", "Skip", "Take"].contains(&&*view.verb(at)));
    let is_about = |place: Place| match view.literal(place) {
        Some(literal) => values::number(literal).is_none(),
        None => FILLING.contains(&&*view.verb(at)) || view.proof_of((view.test.focus, place.1)) == Some(true),
    };
    let text = match (done, view.places(at).next()) {
        (Some(done), Some(place)) if is_about(place) => {
            format!("When{}", english::clause(&view.parameter(place), &format!("IsAlready{done}")))
        }
        (Some(done), _) if view.throws() && words::split(view.name(at)).len() == 1 => format!("WhenAlready{done}"),
        _ if is_only_one => "WhenCalledTwice".to_owned(),
        _ => "WhenCalledRepeatedly".to_owned(),
    };
    Some(Circumstance::new(text, Weight::Cause))
}

/// What the exception says of its cause, by its message or by its own class.
fn message(view: &TestView) -> Option<Circumstance> {
    let Some(Expected::Throws { class, message, .. }) = view.result() else { return None };
    let blamed = view.places(view.test.focus).filter(|&place| view.proof_of(place) == Some(true)).collect::<Vec<_>>();
    let subject = if let [place] = blamed[..] { Some(view.parameter(place)) } else { None };
    let inputs: Vec<String> = view.inputs().iter().filter_map(|(_, it)| Some(it.text()?.to_string())).collect();
    let is_own = view.index.class(class).is_some_and(|it| it.origin == Origin::Project);
    let of_class = || {
        let name = words::split(class.local().rsplit('$').next()?.strip_suffix("Exception").filter(|_| is_own)?);
        if name.starts_with(&["Out".to_owned(), "Of".to_owned()]) {
            return Some(format!("When{}", name.concat()));
        }
        messages::cause(&name.join(" "), None, &[])
    };
    let text = message.as_ref().and_then(|it| messages::cause(&it.to_string(), subject.as_deref(), &inputs));
    Some(Circumstance::new(text.or_else(of_class)?, Weight::Cause))
}

/// A check of a text, which passes only while the text has its form, or fails until it is replaced by a good one.
fn well_formed(view: &TestView) -> Option<Circumstance> {
    let Some(Expected::Equals(Literal::Boolean(passes))) = view.result() else { return None };
    let checks = words::split(view.name(view.test.focus)).iter().any(|word| word.starts_with("Valid"));
    let place = view.places(view.test.focus).find(|&it| view.literal(it).is_some_and(|it| it.text().is_some()))?;
    let (kind, weight) = if *passes { ("WellFormed", Weight::Special) } else { ("Malformed", Weight::Matters) };
    checks.then(|| Circumstance::new(format!("For{kind}{}", view.parameter(place)), weight))
}

/// What the input holds, by the name of a method that only such input leads to: `parseStringLiteral`.
fn construct(view: &TestView, helper: &str) -> Option<Circumstance> {
    const HANDLING: &str = "Parse Read Scan Handle Process Convert Visit Append Write Print Format Encode Decode \
        Evaluate Consume Skip Escape Render Serialize Deserialize";
    const VAGUE: &str = "Value Values String Text Next Internal Impl Char Chars Token Object Node Data Helper Input \
        Slow Fast Rest Remaining More All To From With If Until For As Of And Or";
    let (all, own) = (words::split_name(helper), words::split(view.name(view.test.focus)));
    let (verb, object) = all.split_first()?;
    let is_vague = |word: &String| has_word(VAGUE, word) || own.contains(word) || word.starts_with(char::is_numeric);
    let is_phrase = object.iter().any(|word| has_word("To From With If Until For As Of And Or Internal Impl", word));
    let is_construct = has_word(HANDLING, verb) && object.len() <= 3 && !object.iter().all(is_vague) && !is_phrase;
    let noun: String = object.iter().filter(|word| !word.starts_with(char::is_numeric)).cloned().collect();
    let weight = if view.throws() { Weight::Matters } else { Weight::Special };
    is_construct.then(|| Circumstance::new(format!("For{noun}"), weight).featuring(&noun))
}

/// The signs and words of a text without which the call goes another way.
fn parts(view: &TestView) -> Vec<Circumstance> {
    let mut found = Vec::new();
    for (place, literal) in view.inputs() {
        let Some(text) = literal.text().map(|it| it.to_string()).filter(|it| !it.trim().is_empty()) else { continue };
        let name = view.input_name(place);
        let mut seen: Vec<String> = Vec::new();
        for feature in texts::features(&text) {
            let cause = Cause::Part { place, text: feature.part.clone() };
            let Some(proof) = view.test.evidence.proofs.iter().find(|proof| proof.cause == cause) else { continue };
            // Any word of a text that is copied changes the result, and so does any word of a key that is looked up.
            let is_key = view.inputs().iter().any(|(other, it)| *other != place && *it == literal);
            let is_rewritten = !feature.is_plain()
                && matches!(view.result(), Some(Expected::Equals(Literal::String(result))) if !result.to_string().contains(&feature.part));
            if seen.contains(&feature.part) || is_key || !(proof.is_decisive || is_rewritten) {
                continue;
            }
            // In a text of which many parts matter, none is the cause. Nor is a sign that merely separates its fields.
            let is_rival = |it: &&Proof| {
                matches!(&it.cause, Cause::Part { place: at, text } if *at == place
                    && it.is_decisive && text.starts_with(char::is_alphanumeric) == feature.is_plain())
            };
            let is_one_of_few =
                view.test.evidence.proofs.iter().filter(is_rival).count() <= if view.throws() { 1 } else { 2 };
            let is_input =
                view.is_given(place) || (view.call().receiver() == Some(place.0) && view.places(place.0).count() == 1);
            let is_noise = feature.is_separator()
                || (feature.is_plain() && feature.part.len() == 1 && text.len() > 1)
                || (feature.is_plain() && feature.part != text && feature.part.starts_with(char::is_numeric))
                || (feature.is_plain() && view.is_shared(place, &feature.part))
                || (feature.is_plain() && !view.throws() && view.statement(place.0).op.takes_any_number())
                || (texts::json(&text).is_some() && !feature.is_striking() && "{}[]\":,".contains(&feature.part))
                || (view.throws() && text.matches(&feature.part).count() > 1);
            let weight = match view.throws() {
                _ if !is_input || is_noise || !(is_one_of_few || feature.is_striking()) => continue,
                true => Weight::Cause,
                false => Weight::Special,
            };
            let circumstance = match feature.part == text && feature.is_plain() {
                true => when(&name, &format!("Is{}", feature.noun), weight),
                false => Circumstance::new(format!("When{}", feature.in_text(&name)), weight),
            };
            found.push(circumstance.featuring(&feature.noun));
            seen.push(feature.part);
        }
    }
    found
}

/// A call that the set-up makes, or does not make.
fn call(view: &TestView, proof: &Proof) -> Option<Circumstance> {
    let name = match &proof.cause {
        Cause::Call(at) if view.only_prepares(*at) => return None,
        Cause::Call(at) => view.name(*at),
        Cause::MissingCall(method) => method,
        _ => return None,
    };
    let method = words::split(name);
    let (verb, object) = (method.first()?.as_str(), method[1..].concat());
    let is_property = ["Set", "With"].contains(&verb) && !object.is_empty();
    let Cause::Call(at) = proof.cause else {
        let key = view.places(view.test.focus).next().filter(|_| SEEKING.contains(&&*view.verb(view.test.focus)));
        let is_fresh = (0..view.test.focus).all(|at| view.statement(at).receiver() != view.call().receiver());
        let text = match key {
            _ if is_property => format!("When{}", english::clause(&object, "IsNotSet")),
            Some(key) if FILLING.contains(&verb) => {
                format!("When{}", english::clause(&view.parameter(key), "IsUnknown"))
            }
            _ if FILLING.contains(&verb) && object.is_empty() && is_fresh => "WhenEmpty".to_owned(),
            _ if english::is_verb(verb) => format!("Before{}", method.concat()),
            _ if view.throws() => format!("Without{}", method.concat()),
            _ => return None,
        };
        let is_default = view.result().is_some_and(Expected::is_default);
        return Some(Circumstance::new(
            text,
            if view.throws() || is_default { Weight::Cause } else { Weight::Special },
        ));
    };
    if ["addError", "reject", "rejectValue"].contains(&name) {
        return Some(Circumstance::new("WhenThereAreErrors".to_owned(), Weight::Cause));
    }
    let is_option = view.configures(at) || (view.test.program.is_used(at) && !english::is_verb(verb));
    let flag = view.places(at).next().and_then(|place| view.literal(place));
    let text = match flag {
        Some(Literal::Boolean(holds)) if is_property || is_option => {
            let name = if is_property { object } else { method.concat() };
            format!("When{name}Is{}", if *holds { "True" } else { "False" })
        }
        _ if is_property => format!("When{}", english::clause(&object, "IsSet")),
        _ if is_option => format!("With{}", method.concat()),
        _ => format!("After{}", method.concat()),
    };
    // That a method finds what was put in is its ordinary case.
    let is_usual = FILLING.contains(&verb)
        && !view.throws()
        && !matches!(view.result(), Some(Expected::Equals(Literal::Boolean(_))));
    // An argument that is left unfilled may get past an exception whose cause lies elsewhere.
    let is_elsewhere = view.throws() && !is_option && view.statement(at).receiver() != view.call().receiver();
    // A property that is only carried over is no condition.
    let carried = flag.filter(|it| is_property && !matches!(it, Literal::Boolean(_))).cloned().map(Expected::Equals);
    if carried.is_some_and(|value| view.test.expected.values().any(|it| *it == value)) {
        return Some(Circumstance::new(text, Weight::Incidental));
    }
    Some(Circumstance::new(text, if is_usual || is_elsewhere { Weight::Matters } else { weight(view, proof) }))
}

/// An argument that is no edge case: a flag, a constant, a number that is too large or on a boundary.
fn value(view: &TestView, proof: &Proof) -> Option<Circumstance> {
    let Cause::Argument { place, instead } = &proof.cause else { return None };
    let (name, weight) = (view.input_name(*place), weight(view, proof));
    if let Some(OpKind::GetStatic(constant)) = view.arg(*place)?.var().map(|var| &view.statement(var).op.kind) {
        let is_enum = view.index.class(&constant.owner).is_some_and(|class| class.flags.is_enum());
        // A constant that is only passed on, such as a currency, is no case of its own.
        let is_a_case =
            (is_enum || place.0 == view.test.focus) && (proof.is_decisive || view.places(place.0).count() == 1);
        let weight = if is_a_case { weight } else { Weight::Incidental };
        let constant = words::upper_camel(&constant.name);
        return Some(when(&name, &format!("Is{constant}"), weight).featuring(&format!("{constant}{name}")));
    }
    let literal = view.literal(*place).filter(|it| values::edge(it).is_none())?;
    let numbers = values::number(literal).zip(instead.as_ref().and_then(values::number));
    let predicate = match (literal, numbers) {
        (_, Some((own, other))) if view.throws() && proof.is_decisive => {
            if own > other { "IsTooLarge" } else { "IsTooSmall" }.to_owned()
        }
        (Literal::String(_), _) if view.throws() && proof.is_decisive => {
            if SEEKING.contains(&&*view.verb(view.test.focus)) { "IsUnknown" } else { "IsInvalid" }.to_owned()
        }
        (Literal::String(_), _) => return None,
        _ => format!("Is{}", values::plain(literal)?),
    };
    let is_on_boundary = numbers.is_some_and(|(own, other)| own > 2.0 && (own - other).abs() <= 1.0);
    let is_a_case = matches!(literal, Literal::Boolean(_) | Literal::Char(_)) || is_on_boundary || view.throws();
    let computes = matches!(view.result(), Some(Expected::Equals(it)) if values::number(it).is_some());
    let weight = match place.0 == view.test.focus {
        false if view.call().receiver() != Some(place.0) && !view.is_given(*place) => Weight::Incidental,
        _ if matches!(literal, Literal::Char(_)) => weight.min(Weight::Special),
        _ if is_a_case => weight,
        true if computes => Weight::Matters,
        _ => Weight::Incidental,
    };
    if view.statement(place.0).op.takes_any_number() {
        return None;
    }
    if let (false, Some(_), true) = (view.throws(), numbers, english::is_plural(&name)) {
        return Some(Circumstance::new(format!("For{}", english::amount(&name, &values::plain(literal)?)), weight));
    }
    Some(when(&name, &predicate, weight))
}
