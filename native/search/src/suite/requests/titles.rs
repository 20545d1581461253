//! The words for a test's name: what came of the request, and what was special about it.

use mockless_model::{Datum, status_name};

use super::links;
use super::reply::Verdict;
use super::scenario::{Trial, Value};
use crate::endpoints::{Endpoint, InputKind};
use crate::values::words_of;

/// A longer value is not spelt out in a name.
const LONGEST_NAMED_VALUE: usize = 16;

/// `is_usual` says whether the response is like that to the handler's ordinary request.
pub fn outcome(trial: &Trial, is_usual: bool) -> String {
    let (reply, status) = (&trial.reply, trial.reply.status());
    if trial.verdict == Verdict::Threw {
        return "throws".to_owned();
    }
    if reply.has_field_errors() {
        return "shows error".to_owned();
    }
    if let Some(url) = reply.get("redirect") {
        return page_of(url).map_or("redirects".to_owned(), |page| format!("redirects to {page}"));
    }
    if let Some(view) = reply.get("view").filter(|_| status == 200) {
        return format!("shows {}", view.rsplit('/').next().unwrap_or(view));
    }
    let has_body = reply.facts.iter().any(|fact| fact.key.starts_with("json:"));
    let thing = trial.scenario.endpoint.result.as_ref().filter(|_| has_body && is_usual).map(|class| {
        let mut words = words_of(class.local().rsplit('$').next().unwrap_or_default());
        words.truncate(links::noun_of_class(class).len());
        words.join(" ")
    });
    match (status, thing, reply.get("size:$")) {
        (200, _, Some("0")) => "returns empty list".to_owned(),
        (200, Some(thing), Some(_)) => format!("returns {}", links::plural(&thing)),
        (200, Some(thing), None) => format!("returns {thing}"),
        (201, Some(thing), None) => format!("returns created {thing}"),
        _ => format!("returns {}", status_name(status).map_or(format!("status {status}"), str::to_owned)),
    }
}

/// What a URL leads to: `owner` for `/owners/7`, and `edit page` for `/owners/7/edit`.
fn page_of(url: &str) -> Option<String> {
    let path = url.split(['?', '#']).next()?;
    let segments: Vec<&str> = path.split('/').filter(|it| !it.is_empty()).collect();
    let last = segments.iter().rposition(|it| !it.contains(|letter: char| letter.is_ascii_digit()))?;
    let name = segments[last].split('.').next()?;
    Some(if last + 1 < segments.len() { links::noun(name).join(" ") } else { format!("{name} page") })
}

/// What a name calls an input, such as `first name` or `type name`.
pub fn label(endpoint: &Endpoint, at: usize) -> String {
    let input = &endpoint.inputs[at];
    let own = words_of(&input.property).join(" ");
    match input.parent.map(|parent| (parent, &endpoint.inputs[parent])) {
        Some((parent, outer)) if outer.kind == InputKind::List => links::noun(&label(endpoint, parent)).join(" "),
        Some((parent, outer)) if !["", "body"].contains(&outer.property.as_str()) => {
            format!("{} {own}", label(endpoint, parent))
        }
        _ => own,
    }
}

/// What can be said of an input with this value.
pub fn of_value(value: &Value) -> String {
    match value {
        Value::Plain(Datum::Number(number)) if number == "0" => "is zero".to_owned(),
        Value::Plain(Datum::Number(number)) => format!("is {}", number.replace('-', "minus ").replace('.', " point ")),
        Value::Plain(Datum::Flag(flag)) => format!("is {flag}"),
        Value::Plain(Datum::Text(text)) if text.trim().is_empty() => "is blank".to_owned(),
        Value::Plain(Datum::Text(text))
            if text.len() <= LONGEST_NAMED_VALUE && text.starts_with(|it: char| it.is_ascii_alphanumeric()) =>
        {
            format!("is {text}")
        }
        _ => "has another value".to_owned(),
    }
}
