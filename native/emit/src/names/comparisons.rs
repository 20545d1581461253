//! Says how the two objects are related that a method such as `equals` or `isAfter` compares.

use mockless_java::frameworks::has_word;
use mockless_model::{Arg, Expected, Literal, OpKind, Type};

use super::title::{Circumstance, Weight};
use super::view::{Place, TestView};
use super::{english, values, words};

/// The test itself shows the relation, so it needs no proof.
pub fn of(view: &TestView) -> Option<Circumstance> {
    let (program, method) = (&view.test.program, view.name(view.test.focus));
    let ([_, other], Some(receiver)) = (&view.call().args[..], view.call().receiver()) else { return None };
    let is_verdict = matches!(view.result()?, Expected::Equals(Literal::Boolean(_)));
    let is_order = method.starts_with("compare") && !view.throws();
    if !is_verdict && !is_order {
        return None;
    }
    let is_related = |ty: &Type| {
        let own = program.type_of(receiver).erased();
        !ty.is_class("java/lang/Object")
            && (view.index.is_assignable(&ty.erased(), &own) || view.index.is_assignable(&own, &ty.erased()))
    };
    let objects = english::plural(&view.noun(receiver));
    let is_equals = method == "equals";
    let text = match other.var().filter(|&var| is_related(program.type_of(var))) {
        None if !is_equals => return containment(view, receiver),
        None if *other == Arg::Literal(Literal::Null) => "ForNull".to_owned(),
        None => "ForDifferentType".to_owned(),
        Some(var) if is_one_object(view, receiver, var) => "ForSameInstance".to_owned(),
        Some(_) if is_equals && !view.result()?.is_default() => format!("ForEqual{objects}"),
        Some(var) if is_equals && is_of_other_class(view, receiver, var) => format!("For{}", view.noun(var)),
        Some(var) if is_changed(view, receiver) || is_changed(view, var) => return None,
        Some(_) if view.is_alike(&Arg::Var(receiver), other) => format!("ForEqual{objects}"),
        Some(var) => match &differences(view, receiver, var)[..] {
            [(place, _)] if is_equals => format!("When{}", english::clause(&view.parameter(*place), "Differs")),
            [(one, _), (other, _)] if is_equals => {
                format!("When{}And{}Differ", view.parameter(*one), view.parameter(*other))
            }
            _ if is_equals => format!("ForDifferent{objects}"),
            [first, ..] => return Some(Circumstance::new(contrast(view, *first), Weight::Special)),
            [] => return None,
        },
    };
    Some(Circumstance::new(text, Weight::Cause))
}

/// Says of a range or an area whether the argument lies in it. What holds elements has no inside.
fn containment(view: &TestView, receiver: usize) -> Option<Circumstance> {
    const EXTENTS: &str = "Area Bounds Box Circle Interval Period Polygon Range Rectangle Region Span Window Zone";
    let (focus, kind) = (view.test.focus, words::split(&view.noun(receiver)));
    let extent = kind.iter().rfind(|word| has_word(EXTENTS, word))?;
    let side = if view.result()?.is_default() { "Outside" } else { "Inside" };
    let is_about_place = has_word("contains covers encloses includes", view.name(focus))
        && view.literal((focus, 1)) != Some(&Literal::Null);
    let text = format!("For{}{side}{extent}", view.parameter((focus, 1)));
    is_about_place.then(|| Circumstance::new(text, Weight::Special))
}

fn is_one_object(view: &TestView, one: usize, other: usize) -> bool {
    one == other
        || (matches!(view.statement(one).op.kind, OpKind::GetStatic(_)) && view.statement(one) == view.statement(other))
}

fn is_of_other_class(view: &TestView, one: usize, other: usize) -> bool {
    matches!((&view.statement(one).op.kind, &view.statement(other).op.kind),
        (OpKind::Construct(first), OpKind::Construct(second)) if first.owner != second.owner)
}

fn is_changed(view: &TestView, var: usize) -> bool {
    (0..view.test.focus).any(|at| view.statement(at).receiver() == Some(var) && !view.test.program.is_used(at))
}

/// The parameters of one name in which the calls that make two objects differ.
fn differences(view: &TestView, one: usize, other: usize) -> Vec<(Place, Place)> {
    if view.name(one) != view.name(other) {
        return Vec::new();
    }
    let twin =
        |place: Place| Some((place, view.places(other).find(|&it| view.parameter(it) == view.parameter(place))?));
    let differs = |(a, b): &(Place, Place)| view.arg(*a).zip(view.arg(*b)).is_some_and(|(a, b)| !view.is_alike(a, b));
    view.places(one).filter_map(twin).filter(differs).collect()
}

/// Describes the argument against the receiver: `ForHigherMajor`, `ForFewerCents`, `ForDifferentName`.
fn contrast(view: &TestView, (own, other): (Place, Place)) -> String {
    let name = view.parameter(own);
    let number = |place: Place| values::number(view.literal(place)?);
    let word = match (number(own).zip(number(other)).map(|(own, other)| other > own), english::is_plural(&name)) {
        (None, _) => "Different",
        (Some(true), true) => "More",
        (Some(true), false) => "Higher",
        (Some(false), true) => "Fewer",
        (Some(false), false) => "Lower",
    };
    format!("For{word}{name}")
}
