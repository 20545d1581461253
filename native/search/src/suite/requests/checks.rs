//! Chooses what to expect of a response: the project's own facts, and no id, time or text of a library.

use mockless_index::ClassIndex;
use mockless_model::{Check, Claim, Datum, Extent, Literal, ResponsePart, Text};
use mockless_rules::Wording;

use super::links;
use super::ordinary::spelling;
use super::reply::{Fact, Verdict};
use super::scenario::{Key, SEPARATOR, Trial, spelt};
use crate::edit;
use crate::tuning::*;
use crate::values::words_of;

/// The headers that Spring adds by itself.
const COMMON_HEADERS: [&str; 7] =
    ["Accept-Ranges", "Content-Language", "Content-Length", "Content-Type", "Date", "Set-Cookie", "Vary"];

/// A check, with what the worker needs in order to try it.
#[derive(Clone)]
pub struct Planned {
    pub check: Check,
    /// The key of the fact that it is about.
    pub fact: String,
    /// What each [`Datum::Argument`] in it stands for.
    pub keys: Vec<Key>,
    /// Whether the test has it only if a mutant needs it.
    pub is_spare: bool,
}

impl Planned {
    pub fn question(&self) -> String {
        let (claim, expected) = match &self.check.claim {
            Claim::Is(Datum::Number(number)) => ("is", number.trim_end_matches('L').to_owned()),
            Claim::Is(value) => ("is", spelt(value)),
            Claim::HasSize(size) => ("is", size.to_string()),
            Claim::StartsWith(start) => ("starts", start.clone()),
            Claim::Contains(part) => ("contains", part.clone()),
            Claim::Fits(pattern) => ("fits", pattern.clone()),
            Claim::Exists => ("exists", String::new()),
        };
        [&self.fact, claim, &expected].join(SEPARATOR)
    }
}

pub struct Chooser<'t, 'a> {
    trial: &'t Trial<'a>,
    wording: Wording<'t>,
    /// The values that the request or its set-up spell out.
    given: Vec<String>,
    sent_keys: Vec<Key>,
}

impl<'t, 'a> Chooser<'t, 'a> {
    pub fn new(index: &'t ClassIndex, trial: &'t Trial<'a>) -> Self {
        let (items, sent_keys) = trial.scenario.items().unwrap_or_default();
        let mut given: Vec<String> =
            items.iter().flat_map(|(.., value)| value.leaves()).filter_map(Datum::plain).collect();
        given.extend(edit::literals(&trial.scenario.world.program).filter_map(|(_, literal)| spelling(literal)));
        let literals: Vec<Literal> = given.iter().map(|text| Literal::string(text)).collect();
        Chooser { trial, wording: Wording::new(index, &literals), given, sent_keys }
    }

    /// The checks in the order in which a test has them. With `is_brief`, the values of the body are left out.
    pub fn checks(&self, is_brief: bool) -> Vec<Planned> {
        let (reply, controller) = (&self.trial.reply, self.trial.scenario.controller);
        let mut all: Vec<(u32, Planned)> = reply.facts.iter().filter_map(|fact| self.planned(fact)).collect();
        all.retain(|(_, it)| match it.check.part {
            ResponsePart::Json(ref path) if !controller.has_json_path || !controller.has_hamcrest => {
                let is_single = |at: usize| reply.get(&format!("size:{}", &path[..at])) == Some("1");
                controller.has_json_assert
                    && matches!(it.check.claim, Claim::Is(_) | Claim::HasSize(0))
                    && !path.contains('\'')
                    && path.match_indices('[').all(|(at, _)| is_single(at))
            }
            ResponsePart::Status | ResponsePart::Redirect | ResponsePart::FieldError { .. } => true,
            _ => controller.has_hamcrest,
        });
        // The most telling values are expected, and no more of one object or list of the model than a few.
        let mut order: Vec<usize> = (0..all.len()).collect();
        order.sort_by_key(|&at| all[at].0);
        let most = if is_brief { 0 } else { MOST_CHECKS_OF_CONTENT };
        let mut chosen: Vec<usize> = Vec::new();
        for at in order.into_iter().filter(|&at| all[at].0 > 0).collect::<Vec<_>>() {
            let attribute = |at: usize| {
                if let ResponsePart::Model { name, .. } = &all[at].1.check.part { Some(name) } else { None }
            };
            let siblings =
                chosen.iter().filter(|&&other| attribute(at).is_some() && attribute(other) == attribute(at)).count();
            let is_repeat = chosen.iter().any(|&other| all[other].1.check == all[at].1.check);
            let is_implied = all[at].1.check.claim == Claim::Exists && siblings > 0;
            if chosen.len() < most
                && siblings < MOST_CHECKS_OF_ATTRIBUTE
                && !all[at].1.is_spare
                && !is_repeat
                && !is_implied
            {
                chosen.push(at);
            } else {
                all[at].1.is_spare = true;
            }
        }
        all.into_iter().map(|(_, planned)| planned).collect()
    }

    /// A check of the fact, and its rank: 0 if every test has it, and else the lower the more it tells.
    fn planned(&self, fact: &Fact) -> Option<(u32, Planned)> {
        let (group, name) = fact.key.split_once(':').unwrap_or((&fact.key, ""));
        let (reply, mut keys) = (&self.trial.reply, Vec::new());
        let has_content = reply.status() != 204 && reply.get("redirect").is_none();
        let (rank, part, claim) = match group {
            "status" => (0, ResponsePart::Status, Some(Claim::Is(Datum::Number(fact.value.clone())))),
            "redirect" => (0, ResponsePart::Redirect, Some(self.of_url(&fact.value, true, &mut keys))),
            "view" if has_content => (0, ResponsePart::View, Some(Claim::Is(Datum::text(&fact.value)))),
            "error" if has_content => {
                let (object, field) = name.split_once('|').map(|(it, field)| (it.to_owned(), field.to_owned()))?;
                let claim = if fact.kind == 's' { Claim::Is(Datum::text(&fact.value)) } else { Claim::Exists };
                (0, ResponsePart::FieldError { object, field }, Some(claim))
            }
            "header" if name == "Location" && reply.get("redirect") == Some(&fact.value) => return None,
            "header" if name == "Location" => {
                (0, ResponsePart::Header(name.to_owned()), Some(self.of_url(&fact.value, false, &mut keys)))
            }
            "header" if !COMMON_HEADERS.contains(&name) => {
                (1, ResponsePart::Header(name.to_owned()), self.of_value(fact, name, "", &mut keys))
            }
            "cookie" => (1, ResponsePart::Cookie(name.to_owned()), self.of_value(fact, name, "", &mut keys)),
            "flash" => (0, ResponsePart::Flash(name.to_owned()), self.of_value(fact, name, "", &mut keys)),
            "session" if !name.contains('.') => {
                (1, ResponsePart::Session(name.to_owned()), self.of_value(fact, name, "", &mut keys))
            }
            "body" if has_content => (0, ResponsePart::Body, Some(self.of_value(fact, "", "", &mut keys)?)),
            "size" if has_content => {
                let rank = if name == "$" {
                    0
                } else if fact.value == "0" {
                    UNTELLING_RANK
                } else {
                    self.rank(fact, name)
                };
                (rank, ResponsePart::Json(name.to_owned()), Some(Claim::HasSize(fact.value.parse().ok()?)))
            }
            "json" if has_content => {
                let mut names = name.rsplit(['.', '[', ']']).filter(|it| it.starts_with(char::is_alphabetic));
                let (own, outer) = (names.next().unwrap_or_default(), names.next().unwrap_or_default());
                (self.rank(fact, name), ResponsePart::Json(name.to_owned()), self.of_value(fact, own, outer, &mut keys))
            }
            "model" if has_content => {
                let parts: Vec<&str> = name.split('|').collect();
                let (name, of_item, property) = (parts[0], parts.get(1) == Some(&"item"), parts.get(2).copied());
                let claim = match parts.get(1) {
                    Some(&"size") => Some(Claim::HasSize(fact.value.parse().ok()?)),
                    Some(_) => Some(
                        self.of_value(fact, property.unwrap_or(name), name, &mut keys)
                            .filter(|it| *it != Claim::Exists)?,
                    ),
                    None => self.of_value(fact, name, "", &mut keys).or(Some(Claim::Exists)),
                };
                let rank = match (property, &claim) {
                    _ if reply.has_field_errors() => UNTELLING_RANK,
                    (None, Some(Claim::Exists)) => 5,
                    (None, _) if !of_item => 1,
                    _ if self.given.contains(&fact.value) && fact.kind == 's' => {
                        // A name tells a reader best which object this is.
                        2 + u32::from(!property.is_none_or(|it| it.to_lowercase().ends_with("name")))
                    }
                    _ if keys.is_empty() => UNTELLING_RANK,
                    _ => 4,
                };
                (
                    rank,
                    ResponsePart::Model { name: name.to_owned(), of_item, property: property.map(str::to_owned) },
                    claim,
                )
            }
            _ => return None,
        };
        let is_spare = rank >= UNTELLING_RANK || claim.is_none();
        let check = Check { part, claim: claim.unwrap_or(Claim::Exists) };
        Some((rank.max(u32::from(is_spare)), Planned { check, fact: fact.key.clone(), keys, is_spare }))
    }

    /// A value near the top of the body tells most, and one that the test has given.
    fn rank(&self, fact: &Fact, path: &str) -> u32 {
        let depth = path.matches('.').count() as u32;
        let is_default = ["", "0", "0.0", "false"].contains(&fact.value.as_str());
        match self.given.contains(&fact.value) {
            _ if depth == 1
                && fact.value == self.trial.reply.status().to_string()
                && self.trial.reply.status() >= 400 =>
            {
                UNTELLING_RANK
            }
            true => depth.max(1),
            false if is_default && depth > 1 => UNTELLING_RANK,
            false => depth + 1 + 2 * u32::from(is_default),
        }
    }

    /// What may be claimed of a value that has this name in `outer`. `None` if nothing but that it is there.
    fn of_value(&self, fact: &Fact, name: &str, outer: &str, keys: &mut Vec<Key>) -> Option<Claim> {
        // A password in a response is mostly a leak, which no test should make a requirement.
        if words_of(name).last().is_some_and(|last| ["password", "passwd", "pwd", "secret"].contains(&last.as_str())) {
            return None;
        }
        let is_id = words_of(name).last().is_some_and(|last| ["id", "ids", "uuid"].contains(&last.as_str()));
        if let Some(key) = self.id_named(name, outer, &fact.value).filter(|_| is_id) {
            keys.push(key.clone());
            return Some(Claim::Is(Datum::Argument(0)));
        }
        if is_id && !(fact.kind == 's' && self.given.contains(&fact.value)) {
            return (outer.is_empty() && self.trial.verdict == Verdict::Success).then_some(Claim::Exists);
        }
        match fact.kind {
            'n' => Some(Claim::Is(Datum::Number(fact.value.clone()))),
            'l' => Some(Claim::Is(Datum::Number(format!("{}L", fact.value)))),
            'b' => Some(Claim::Is(Datum::Flag(fact.value == "true"))),
            's' => self.of_text(&fact.value, self.trial.verdict != Verdict::Success),
            _ => None,
        }
    }

    /// The row whose id a value is.
    fn id_named(&self, name: &str, outer: &str, value: &str) -> Option<&Key> {
        let scenario = &self.trial.scenario;
        let subject = scenario.endpoint.result.as_ref().map_or("", |class| class.local());
        let owners = if outer.is_empty() { [subject, ""] } else { [outer, subject] };
        let equal = self.trial.ids.iter().filter(|(_, id)| id == value).map(|(key, _)| key);
        // A new row may get the same number as a row of another class has, so the names have to agree too.
        let score = |key: &Key| {
            let offer = scenario.world.offer(key)?;
            let is_wrapper = ["data", "content", "items", "list", "result"].contains(&outer);
            let best = links::affinity_of_name(name, owners[usize::from(is_wrapper)], offer)?;
            (best > 1 || value.len() > LONGEST_COUNTED_ID).then_some(best)
        };
        equal.filter_map(|key| Some((score(key)?, key))).max_by_key(|(score, _)| *score).map(|(_, key)| key)
    }

    /// The part of a text that is the project's. A message about an error is that only word for word.
    pub fn of_text(&self, text: &str, is_message: bool) -> Option<Claim> {
        if self.given.iter().any(|it| it == text) {
            return Some(Claim::Is(Datum::text(text)));
        }
        let mut words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
        let has_id = words
            .any(|word| self.trial.ids.iter().any(|(_, id)| id == word) && !self.given.iter().any(|it| it == word));
        let whole = Text::from(text);
        let (extent, part) = match (has_id, is_message) {
            _ if text.contains(char::is_control) || (is_message && text.contains('/')) && !text.contains(' ') => {
                return None;
            }
            (true, _) => self.wording.of_varying_message(&whole, &whole)?,
            (false, true) => self.wording.of_message(&whole)?,
            (false, false) => self.wording.of_result(&whole)?,
        };
        Some(match extent {
            Extent::Whole => Claim::Is(Datum::Text(part.to_string())),
            Extent::Start => Claim::StartsWith(part.to_string()),
            Extent::Part => Claim::Contains(part.to_string()),
        })
    }

    /// A URL, with the getter of a row in the place of its id. An id that the request has made is left open.
    fn of_url(&self, url: &str, has_patterns: bool, keys: &mut Vec<Key>) -> Claim {
        let (mut parts, mut before, mut pattern, mut is_open) = (vec![Datum::text("")], "", String::new(), false);
        for piece in url.split_inclusive(['/', '?', '=', '&']) {
            let word = piece.trim_end_matches(['/', '?', '=', '&']);
            let equal = self.trial.ids.iter().filter(|(_, id)| id == word).map(|(key, _)| key);
            let is_sent = |key: &Key| self.sent_keys.contains(key) && self.trial.reply.status() != 201;
            let scored = equal.map(|key| (links::likeness(before, &key.class) * 2 + u32::from(is_sent(key)), key));
            let key = scored
                .filter(|(score, _)| *score > 0 || word.len() > LONGEST_COUNTED_ID)
                .max_by_key(|(score, _)| *score);
            let looks_made = word.chars().all(|it| it.is_ascii_hexdigit() || it == '-')
                && word.contains(|it: char| it.is_ascii_digit());
            let is_id =
                key.is_some() || (looks_made && (before.ends_with('s') || !self.given.iter().any(|it| it == word)));
            is_open |= is_id && key.is_none();
            pattern += &if is_id { piece.replacen(word, "*", 1) } else { piece.to_owned() };
            if let Some((_, key)) = key {
                parts.extend([Datum::Argument(keys.len()), Datum::text("")]);
                keys.push(key.clone());
            }
            if let Some(Datum::Text(last)) = parts.last_mut() {
                *last += if key.is_some() { &piece[word.len()..] } else { piece };
            }
            before = word;
        }
        if is_open {
            keys.clear();
            let start = pattern.split('*').next().unwrap_or_default().to_owned();
            return if has_patterns { Claim::Fits(pattern) } else { Claim::StartsWith(start) };
        }
        parts.retain(|part| *part != Datum::text(""));
        Claim::Is(if let [only] = &parts[..] { only.clone() } else { Datum::Joined(parts) })
    }
}
