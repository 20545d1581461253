//! Tells from names which property of a saved row an input or a value in a response stands for.

use mockless_model::{Carrier, ClassName};

use super::scenario::Key;
use super::worlds::{Offer, World};
use crate::endpoints::{Endpoint, Input, InputKind};
use crate::values::words_of;

/// The last words of the names of values that identify a row.
const KEY_WORDS: [&str; 8] = ["id", "uuid", "code", "unlocode", "slug", "number", "sku", "key"];
/// Words of a class's name that do not say what it stands for.
const FILLERS: [&str; 13] = [
    "dto", "entity", "jpa", "model", "fields", "request", "response", "form", "command", "param", "vo", "data",
    "resource",
];

/// The words of a name that say what it stands for, the last in the singular.
pub fn noun(name: &str) -> Vec<String> {
    let mut words = words_of(name);
    while words.len() > 1 && words.last().is_some_and(|last| FILLERS.contains(&last.as_str())) {
        words.pop();
    }
    if let Some(last) = words.last_mut() {
        *last = singular(last);
    }
    words
}

pub fn noun_of_class(class: &ClassName) -> Vec<String> {
    noun(class.local().rsplit('$').next().unwrap_or_default())
}

fn singular(word: &str) -> String {
    if let Some(stem) = word.strip_suffix("ies") {
        return format!("{stem}y");
    }
    if ["sses", "xes", "ches", "shes"].iter().any(|end| word.ends_with(end)) {
        return word[..word.len() - 2].to_owned();
    }
    let is_singular = ["ss", "us", "is"].iter().any(|end| word.ends_with(end));
    word.strip_suffix('s').filter(|_| !is_singular).unwrap_or(word).to_owned()
}

pub fn plural(word: &str) -> String {
    match word.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ["s", "x", "ch", "sh"].iter().any(|end| word.ends_with(end)) => format!("{word}es"),
        _ => format!("{word}s"),
    }
}

/// How surely a name means this class: 2 if it is the same, 1 if one ends in the other, and else 0.
pub fn likeness(name: &str, class: &ClassName) -> u32 {
    let (name, class) = (noun(name).concat(), noun_of_class(class).concat());
    let overlaps = !name.is_empty() && (class.ends_with(&name) || name.ends_with(&class));
    u32::from(overlaps) + u32::from(name == class)
}

/// Whether the input picks out rows, where any other gives a row its content.
pub fn is_key(endpoint: &Endpoint, input: &Input) -> bool {
    let is_named_so = noun(&input.property).last().is_some_and(|last| KEY_WORDS.contains(&last.as_str()));
    let is_query = input.carrier == Carrier::Parameter && ["GET", "DELETE"].contains(&endpoint.verb.as_str());
    input.carrier == Carrier::Route || is_query || is_named_so || matches!(input.kind, InputKind::Reference(_))
}

/// The property that an input's name calls for. Those in `taken` come last, so that two inputs get two rows.
pub fn link<'w>(world: &'w World, input: &Input, taken: &[Key]) -> Option<&'w Offer> {
    let fitting = world.offers.iter().filter(|offer| fits(input, offer));
    let scored = fitting.filter_map(|offer| Some((affinity(input, offer)?, offer)));
    scored.rev().max_by_key(|(score, offer)| (*score, !taken.contains(&offer.key))).map(|(_, offer)| offer)
}

pub fn fits(input: &Input, offer: &Offer) -> bool {
    match &input.kind {
        InputKind::Whole => offer.is_number,
        InputKind::Text => !offer.is_number || offer.is_id,
        InputKind::Choice(choices) => choices.contains(&offer.sample),
        InputKind::Reference(class) => offer.key.class == *class,
        _ => false,
    }
}

fn affinity(input: &Input, offer: &Offer) -> Option<u32> {
    if matches!(input.kind, InputKind::Reference(_)) {
        return Some(2 * u32::from(offer.property == "name") + u32::from(offer.is_id));
    }
    // Only a key is taken from a row of a class that its name does not mention.
    let score = affinity_of_name(&input.property, &input.owner, offer)?;
    (score > 1 || input.carrier == Carrier::Route || offer.property != "id").then_some(score)
}

/// How well the property suits the value of this name, which is a part of `owner`. `None` if it does not.
pub fn affinity_of_name(name: &str, owner: &str, offer: &Offer) -> Option<u32> {
    let (name, class) = (noun(name).concat(), &offer.key.class);
    match name.strip_suffix(&offer.property) {
        Some("") => Some(1 + 2 * likeness(owner, class)),
        Some(stem) if offer.property == "id" => Some(3 * likeness(stem, class)).filter(|score| *score > 0),
        Some(stem) => Some(1 + 3 * likeness(stem, class)),
        None if offer.is_id && likeness(&name, class) == 2 => Some(3),
        None => (offer.property.ends_with(&name) && likeness(owner, class) > 0).then_some(2),
    }
}
