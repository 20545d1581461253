//! Keeps a test's name true when the method that it calls, or the result that it asserts, has changed.

use std::ops::Range;

use mockless_java::tokens::{self, TokenKind};
use mockless_model::{Expected, Literal};

use super::{english, values, words};

/// The words that end the result in a name, in any naming style.
const AFTER_A_RESULT: [&str; 9] = ["When", "After", "Before", "Because", "For", "Without", "On", "From", "In"];
/// These verbs state no value, and stay true whatever the call now gives.
const GENERAL_VERBS: [&str; 4] = ["Handle", "Describe", "Vary", "Update"];

#[derive(Clone, Debug)]
pub enum Rewording {
    /// A class or member was renamed.
    Name { old: String, new: String },
    /// An assertion changed. `old` is known if it was a literal or a constant, and `new` is `None` for a void call that
    /// no longer throws. `is_main` says that the test is named for this result, and `getters` are the
    /// calls that the assertion reads it through.
    Result { old: Option<Expected>, new: Option<Expected>, is_main: bool, getters: Vec<String> },
    /// The exception's message changed, which the name may give as the reason.
    Message,
}

/// The new name and source of a test, its display name included. `None` if the name is still true.
pub fn retitled(
    test: &str,
    name: &str,
    changes: &[Rewording],
    is_free: &dyn Fn(&str) -> bool,
) -> Option<(String, String)> {
    let all = tokens::code(test);
    let called: Vec<&str> =
        all.windows(2).filter(|two| two[1].text == "(" && two[0].text != name).map(|two| two[0].text).collect();
    let reword = |text: &str| changes.iter().fold(text.to_owned(), |text, change| reworded(&text, change, &called));
    let true_name = reword(name);
    if true_name == name {
        return None;
    }
    let endings =
        first_argument(&all, &true_name).map(|value| format!("For{value}")).into_iter().chain(words::variants(""));
    let new =
        std::iter::once(true_name.clone()).chain(endings.map(|it| extended(&true_name, &it))).find(|it| is_free(it))?;
    let at = (0..all.len()).find(|&at| all[at].text == name && tokens::text_at(&all, at + 1) == "(")?;
    let mut source = tokens::replace(test, &all, &[at], &new);
    let titles =
        all[..at].windows(3).filter(|three| three[0].text == "DisplayName" && three[2].kind == TokenKind::Quoted);
    if let Some(title) = titles.map(|three| three[2]).next() {
        source.replace_range(title.range(), &reword(title.text));
    }
    Some((new, source))
}

/// Spells the value that the test passes to the method under test, to tell it from a test with the same name.
fn first_argument(test: &[tokens::Token], name: &str) -> Option<String> {
    let is_act = |five: &&[tokens::Token]| {
        [five[0].text, five[2].text] == [".", "("]
            && [")", ","].contains(&five[4].text)
            && name.to_lowercase().replace('_', "").contains(&five[1].text.to_lowercase())
    };
    let argument = test.windows(5).find(is_act)?[3].text;
    match argument.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(text) => values::plain(&Literal::string(text)),
        None => values::plain(&Literal::Long(argument.trim_end_matches('L').parse().ok()?)),
    }
}

fn extended(name: &str, ending: &str) -> String {
    let all = words::split_name(name);
    let Some(last) = all.len().checked_sub(1) else { return format!("{name}{ending}") };
    with_words(name, &all, last..all.len(), &[&all[last..], &words::split_name(ending)].concat())
}

/// `called` names the methods that the test calls, one of which the name may start with.
fn reworded(text: &str, change: &Rewording, called: &[&str]) -> String {
    let all = words::split_name(text);
    let replacement = match change {
        Rewording::Name { old, new } => position(&all, &words::split_name(old)).map(|at| (at, words::split_name(new))),
        Rewording::Message => all.iter().position(|word| word == "Because").map(|at| (at..all.len(), Vec::new())),
        Rewording::Result { old, new, is_main, getters } => result_in(&all, called).and_then(|at| {
            let stated = Stated { words: &all[at.clone()], is_main: *is_main, getters };
            let mut result = stated.after(old.as_ref(), new.as_ref())?;
            if all[at.start].ends_with('s') {
                result[0] = english::with_s(&result[0]);
            }
            // What an old exception's message gave as the reason goes with it.
            let end = if all.get(at.end).is_some_and(|word| word == "Because") { all.len() } else { at.end };
            Some((at.start..end, result))
        }),
    };
    replacement.map_or(text.to_owned(), |(positions, new)| with_words(text, &all, positions, &new))
}

fn position(all: &[String], wanted: &[String]) -> Option<Range<usize>> {
    (0..all.len()).find(|&at| !wanted.is_empty() && all[at..].starts_with(wanted)).map(|at| at..at + wanted.len())
}

/// The words of a name that state the result, from its verb to the start of the condition.
fn result_in(all: &[String], called: &[&str]) -> Option<Range<usize>> {
    let is_verb = |at: &usize| all.get(*at).is_some_and(|word| english::base_form(word).is_some());
    let start = if all.first()? == "Should" {
        Some(1).filter(|&at| all.get(at).is_some_and(|word| english::is_verb(word)))?
    } else {
        let lead = usize::from(all[0] == "Test");
        let methods = called.iter().map(|method| words::split_name(method)).filter(|it| all[lead..].starts_with(it));
        let marked = all.iter().position(|word| word == "Then").map(|at| at + 1).filter(is_verb);
        let plain = all.iter().position(|word| word == "Returns" || word == "Throws");
        marked.or(methods.map(|it| lead + it.len()).filter(is_verb).max()).or(plain).or((1..all.len()).find(is_verb))?
    };
    let end = (start + 1..all.len()).find(|&at| AFTER_A_RESULT.contains(&&*all[at])).unwrap_or(all.len());
    Some(start..end)
}

/// The result that a name states, and what the changed assertion is about.
struct Stated<'a> {
    words: &'a [String],
    is_main: bool,
    getters: &'a [String],
}

impl Stated<'_> {
    /// The words for the new result, with the verb in its base form. `None` if the old ones are still true.
    fn after(&self, old: Option<&Expected>, new: Option<&Expected>) -> Option<Vec<String>> {
        let verb = english::base_form(&self.words[0]).unwrap_or(&self.words[0]);
        let phrase = |text: String| Some(words::split_name(&text));
        let new = match new {
            None => return phrase("Succeed".to_owned()),
            Some(Expected::Throws { .. }) => return phrase("Throw".to_owned()),
            Some(new) => new,
        };
        let value = value_words(new);
        let said = old.into_iter().flat_map(spellings).find_map(|it| position(&self.words[1..], &it));
        let properties = self.getters.iter().map(|getter| words::property_or_name(getter));
        let property = properties.into_iter().find(|it| position(&self.words[1..], &words::split_name(it)).is_some());
        let is_returned = ["Return", "Create"].contains(&verb);
        let holds_parts = self.words.iter().any(|word| word == "With");
        match (said, value, property) {
            (Some(at), Some(value), property) if self.is_main || property.is_some() || verb == "Leave" => {
                Some([&[verb.to_owned()], &self.words[1..at.start + 1], &value[..], &self.words[at.end + 1..]].concat())
            }
            _ if GENERAL_VERBS.contains(&verb) || keeps_direction(verb, old, new) => None,
            (None, _, Some(_)) if is_returned && holds_parts => None,
            (_, Some(value), Some(property)) if !is_returned => {
                let is_number = matches!(new, Expected::Equals(it) if values::number(it).is_some());
                phrase(format!("Leave{property}{}{}", if is_number { "At" } else { "" }, value.concat()))
            }
            (_, None, Some(property)) if !is_returned => phrase(format!("Update{property}")),
            _ if !self.is_main || (is_returned && holds_parts) => None,
            (_, Some(value), _) => phrase(format!("Return{}", value.concat())),
            (None, None, _) if is_returned && self.words.last().is_some_and(|it| it == "Text") => None,
            (_, None, _) => phrase(format!("Return{}", kind(new))),
        }
    }
}

/// Whether a value that the call raised is now higher still, or one that it lowered is lower still.
fn keeps_direction(verb: &str, old: Option<&Expected>, new: &Expected) -> bool {
    let (Some(Expected::Equals(old)), Expected::Equals(new)) = (old, new) else { return false };
    values::number(old).zip(values::number(new)).is_some_and(|(old, new)| match verb {
        "Increase" | "Extend" => new > old,
        "Decrease" | "Shrink" => new < old,
        _ => false,
    })
}

fn kind(expected: &Expected) -> &'static str {
    match expected {
        Expected::Equals(Literal::String(_)) | Expected::StartsWith(_) | Expected::Contains(_) => "Text",
        Expected::Equals(value) if values::number(value).is_some() => "Number",
        Expected::Elements(_) => "Elements",
        _ => "Value",
    }
}

/// The ways in which a name may give a value. Earlier releases spelled out every number.
fn spellings(expected: &Expected) -> Vec<Vec<String>> {
    let whole = match expected {
        Expected::Equals(Literal::Int(value)) => Some(i64::from(*value)),
        Expected::Equals(Literal::Long(value)) => Some(*value),
        _ => None,
    };
    value_words(expected).into_iter().chain(whole.map(|it| words::split(&words::number(it)))).collect()
}

fn value_words(expected: &Expected) -> Option<Vec<String>> {
    match expected {
        Expected::Equals(Literal::Class(_)) => None,
        Expected::Equals(value) => values::plain(value).map(|it| words::split_name(&it)),
        Expected::EnumConstant(_, name) => Some(words::split(name)),
        Expected::Elements(items) if items.is_empty() => Some(words::split("EmptyList")),
        _ => None,
    }
}

/// Replaces the words at `positions`, in the letter case and with the separator that the text has there.
fn with_words(text: &str, all: &[String], positions: Range<usize>, new: &[String]) -> String {
    let lower = text.to_ascii_lowercase();
    let mut from = 0;
    let spans: Vec<Range<usize>> = (all.iter())
        .map(|word| {
            let start = from + lower[from..].find(&word.to_ascii_lowercase()).unwrap_or(0);
            from = start + word.len();
            start..from
        })
        .collect();
    let (start, end) = (spans[positions.start].start, spans[positions.end - 1].end);
    if new.is_empty() {
        return [text[..start].trim_end_matches([' ', '_']), &text[end..]].concat();
    }
    let is_lower = !text.contains(|next: char| next.is_ascii_uppercase());
    let separator = [" ", "_"].into_iter().find(|it| text.contains(it) && (is_lower || *it == " "));
    let written = match separator {
        Some(separator) => new.join(separator).to_ascii_lowercase(),
        None if text[start..].starts_with(char::is_lowercase) => words::lower_camel(&new.concat()),
        None => new.concat(),
    };
    [&text[..start], &written, &text[end..]].concat()
}

#[cfg(test)]
mod tests {
    use mockless_model::ClassName;

    use super::*;

    fn check(name: &str, old: Option<i32>, new: Expected, expected: &str) {
        let change = Rewording::Result { old: old.map(int), new: Some(new), is_main: true, getters: Vec::new() };
        assert_eq!(reworded(name, &change, &["fee"]), expected);
    }

    #[test]
    fn a_name_that_states_an_effect_changes_only_with_that_effect() {
        let after = |name: &str, getter: &str, old: i32, new: i32| {
            let getters = vec![getter.to_owned()];
            let change = Rewording::Result { old: Some(int(old)), new: Some(int(new)), is_main: false, getters };
            reworded(name, &change, &["add"])
        };

        assert_eq!(after("addIncreasesTotal", "getTotal", 250, 300), "addIncreasesTotal");
        assert_eq!(after("addIncreasesTotal", "getTotal", 250, 0), "addLeavesTotalAtZero");
        assert_eq!(after("addIncreasesTotal", "weight", 250, 0), "addIncreasesTotal");
        assert_eq!(after("shouldLeaveTotalUnchangedOnAdd", "total", 0, 40), "shouldLeaveTotalAt40OnAdd");
        assert_eq!(after("addReturnsMoneyWith250Cents", "cents", 250, 300), "addReturnsMoneyWith300Cents");
    }

    fn int(value: i32) -> Expected {
        Expected::Equals(Literal::Int(value))
    }

    #[test]
    fn the_result_changes_and_the_condition_stays_in_every_naming_style() {
        let thrown = Expected::throws(ClassName::new("E"), None);
        check("feeReturnsZeroWhenAgeIsZero", Some(0), int(2), "feeReturnsTwoWhenAgeIsZero");
        check("fee_returns_zero_when_free", Some(0), int(-1), "fee_returns_minus_one_when_free");
        check("givenZero_whenFee_thenReturnsZero", Some(0), int(2), "givenZero_whenFee_thenReturnsTwo");
        check("\"add leaves size at one\"", Some(1), int(2), "\"add leaves size at two\"");
        check("shouldReturnZeroOnFee", Some(0), thrown, "shouldThrowOnFee");
        check("feeThrowsBecauseAgeIsNegative", None, int(0), "feeReturnsZero");
        check("feeReturns250WhenAgeIs250", Some(250), int(30), "feeReturns30WhenAgeIs250");
        check("feeReturnsTwentyWhenFree", Some(20), int(30), "feeReturns30WhenFree");
        check("totalReturnsMoneyWithCents", Some(7), int(8), "totalReturnsMoneyWithCents");
    }

    #[test]
    fn a_true_name_that_is_taken_gets_an_ending() {
        let change = [Rewording::Result { old: Some(int(0)), new: Some(int(2)), is_main: true, getters: Vec::new() }];
        let renamed = |name: &str, call: &str| {
            let test = format!("@Test void {name}() {{ assertEquals(2, till.{call}); }}");
            retitled(&test, name, &change, &|new| !new.to_lowercase().ends_with("two")).unwrap().0
        };

        assert_eq!(renamed("feeReturnsZero", "fee(7)"), "feeReturnsTwoForSeven");
        assert_eq!(renamed("fee_returns_zero", "fee(7)"), "fee_returns_two_for_seven");
        assert_eq!(renamed("feeReturnsZero", "fee(order)"), "feeReturnsTwoInSecondCase");
    }
}
