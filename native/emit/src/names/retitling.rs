//! Keeps a test's name true when the method that it calls, or the result that it asserts, has changed.

use std::ops::Range;

use mockless_java::tokens::{self, TokenKind};
use mockless_model::{Expected, Literal};

use super::{values, words};

const RESULT_VERBS: [&str; 4] = ["Returns", "Return", "Throws", "Throw"];
const EFFECT_VERBS: [&str; 9] =
    ["Leave", "Yield", "Set", "Store", "Keep", "Change", "Increase", "Decrease", "Initialize"];
const BEFORE_A_VALUE: [&str; 4] = ["Returns", "Return", "At", "To"];
const AFTER_A_RESULT: [&str; 6] = ["When", "After", "For", "On", "With", "Given"];

#[derive(Clone, Debug)]
pub enum Rewording {
    /// A class or member was renamed.
    Name { old: String, new: String },
    /// An assertion changed. `old` is known if it was a literal or a constant, and `new` is `None` for a void call that
    /// no longer throws. `is_main` says that the test is named for this result.
    Result { old: Option<Expected>, new: Option<Expected>, is_main: bool },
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
    let reword = |text: &str| changes.iter().fold(text.to_owned(), |text, change| reworded(&text, change));
    let true_name = reword(name);
    if true_name == name {
        return None;
    }
    let all = tokens::code(test);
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
    let all = words::split(name);
    let Some(last) = all.len().checked_sub(1) else { return format!("{name}{ending}") };
    with_words(name, &all, last..all.len(), &[&all[last..], &words::split(ending)].concat())
}

fn reworded(text: &str, change: &Rewording) -> String {
    let all = words::split(text);
    let find = |wanted: &[String]| {
        (0..all.len()).filter(|&at| !wanted.is_empty() && all[at..].starts_with(wanted)).collect::<Vec<_>>()
    };
    let clause_end =
        |from: usize| (from..all.len()).find(|&at| AFTER_A_RESULT.contains(&&*all[at])).unwrap_or(all.len());
    let replacement = match change {
        Rewording::Name { old, new } => {
            let old = words::split(old);
            find(&old).first().map(|&at| (at..at + old.len(), words::split(new)))
        }
        Rewording::Message => find(&["Because".to_owned()]).first().map(|&at| (at..all.len(), Vec::new())),
        Rewording::Result { old, new, is_main } => {
            let said = old.as_ref().and_then(value_words).unwrap_or_default();
            let named = find(&said).into_iter().find(|&at| at > 0 && BEFORE_A_VALUE.contains(&&*all[at - 1]));
            let value = new.as_ref().and_then(value_words).unwrap_or_else(|| words::split("ExpectedValue"));
            let throws = matches!(new, Some(Expected::Throws { .. }));
            let verb = all.iter().position(|word| *is_main && RESULT_VERBS.contains(&&**word));
            let is_effect = |word: &String| word.strip_suffix('s').is_some_and(|stem| EFFECT_VERBS.contains(&stem));
            let effect = (1..all.len()).find(|&at| throws && is_effect(&all[at]));
            match (named, verb.or(effect)) {
                (Some(at), _) if !throws => Some((at..at + said.len(), value)),
                (_, Some(at)) => {
                    let end = if all[at..].iter().any(|word| word == "Because") { all.len() } else { clause_end(at) };
                    let is_about_a_part = all.get(end).is_some_and(|word| word == "With") && all[at].starts_with('R');
                    let verb = |stem: &str| format!("{stem}{}", if all[at].ends_with('s') { "s" } else { "" });
                    match new {
                        _ if throws => {
                            Some((at..if is_about_a_part { clause_end(end + 1) } else { end }, vec![verb("Throw")]))
                        }
                        _ if is_about_a_part => None,
                        None => Some((at..end, vec![verb("Succeed")])),
                        _ => Some((at..end, [vec![verb("Return")], value].concat())),
                    }
                }
                _ => None,
            }
        }
    };
    replacement.map_or(text.to_owned(), |(positions, new)| with_words(text, &all, positions, &new))
}

fn value_words(expected: &Expected) -> Option<Vec<String>> {
    match expected {
        Expected::Equals(Literal::Class(_)) => None,
        Expected::Equals(value) => values::plain(value).map(|it| words::split(&it)),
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
        let change = Rewording::Result { old: old.map(int), new: Some(new), is_main: true };
        assert_eq!(reworded(name, &change), expected);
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
        check("totalReturnsMoneyWithCents", Some(7), int(8), "totalReturnsMoneyWithCents");
    }

    #[test]
    fn a_true_name_that_is_taken_gets_an_ending() {
        let change = [Rewording::Result { old: Some(int(0)), new: Some(int(2)), is_main: true }];
        let renamed = |name: &str, call: &str| {
            let test = format!("@Test void {name}() {{ assertEquals(2, till.{call}); }}");
            retitled(&test, name, &change, &|new| !new.to_lowercase().ends_with("two")).unwrap().0
        };

        assert_eq!(renamed("feeReturnsZero", "fee(7)"), "feeReturnsTwoForSeven");
        assert_eq!(renamed("fee_returns_zero", "fee(7)"), "fee_returns_two_for_seven");
        assert_eq!(renamed("feeReturnsZero", "fee(order)"), "feeReturnsTwoWithOtherValues");
    }
}
