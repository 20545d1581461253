//! Makes up values for inputs: plausible ones, that their constraints allow.

use mockless_model::Datum;

use super::links::noun;
use crate::endpoints::{Input, InputKind, Rule};
use crate::values::{self, kinds, words_of};

/// Dates that stay past, and in the future, for as long as anyone will run the tests.
pub const PAST_DAYS: [[u32; 3]; 3] = [[2021, 6, 14], [2021, 9, 23], [2022, 3, 8]];
pub const FUTURE_DAYS: [[u32; 3]; 2] = [[2999, 6, 14], [2999, 9, 23]];

/// A value for the input, if possible one that is not among the `taken` texts.
pub fn value(input: &Input, taken: &[String]) -> Datum {
    let mut all = candidates(input);
    if all.iter().any(|text| allows(&input.rules, text)) {
        all.retain(|text| allows(&input.rules, text));
    }
    let best = all.iter().find(|text| !taken.contains(text)).or(all.first());
    typed(input, best.map_or("", String::as_str))
}

/// The text as a value of the input's kind.
pub fn typed(input: &Input, text: &str) -> Datum {
    let is_number = text.parse::<f64>().is_ok() && text.chars().all(|it| it.is_ascii_digit() || "-.".contains(it));
    match input.kind {
        InputKind::Whole | InputKind::Decimal if is_number => Datum::Number(text.to_owned()),
        InputKind::Flag => Datum::Flag(text == "true"),
        _ => Datum::text(text),
    }
}

/// The texts to choose from, the most natural first.
pub fn candidates(input: &Input) -> Vec<String> {
    let own = words_of(&input.property);
    let phrases = [[noun(&input.owner), own.clone()].concat(), own[..own.len().saturating_sub(1)].to_vec()];
    let mut all = input.examples.clone();
    all.retain(|text| !text.contains(char::is_control));
    match &input.kind {
        InputKind::Choice(choices) => return choices.clone(),
        InputKind::Flag => return vec!["true".to_owned(), "false".to_owned()],
        InputKind::Moment(pattern) => {
            let days = if input.rules.contains(&Rule::Future) { &FUTURE_DAYS[..] } else { &PAST_DAYS[..] };
            return days.iter().map(|day| moment(pattern, *day)).collect();
        }
        InputKind::Whole | InputKind::Decimal => {
            let is_decimal = input.kind == InputKind::Decimal;
            let named =
                phrases.iter().find_map(|it| kinds::numbers_for(it)).into_iter().chain([kinds::plain_numbers()]);
            all.extend(named.flat_map(|kind| &kind.values).filter(|it| it.contains('.') == is_decimal).cloned());
            let bounds = input.rules.iter().filter_map(|rule| match rule {
                Rule::Least(least) => Some([least + 5.0, *least]),
                Rule::Most(most) => Some([most - 5.0, *most]),
                _ => None,
            });
            all.extend(bounds.flatten().map(number));
        }
        _ => {
            let email = kinds::texts_for(&["email".to_owned()]).filter(|_| input.rules.contains(&Rule::Email));
            let named = email.into_iter().chain(phrases.iter().filter_map(|it| kinds::texts_for(it)));
            all.extend(named.flat_map(|kind| &kind.values).filter(|it| !it.contains('\n')).cloned());
            if all.is_empty() && !own.is_empty() {
                all.extend([format!("sample {}", own.join(" ")), format!("other {}", own.join(" "))]);
            }
            for rule in &input.rules {
                match rule {
                    Rule::Pattern(regex) => all.extend(values::plain_matches(regex)),
                    Rule::Shortest(least) => all.extend(of_length(&input.rules, *least)),
                    _ => {}
                }
            }
            all.extend(kinds::plain_words().iter().cloned());
            let most = input.rules.iter().find_map(|it| if let Rule::Longest(most) = it { Some(*most) } else { None });
            all.extend(most.and_then(|most| of_length(&input.rules, most.min(3))));
        }
    }
    all
}

/// A text of this length that breaks no rule but those on length.
pub fn of_length(rules: &[Rule], length: usize) -> Option<String> {
    let others: Vec<Rule> =
        rules.iter().filter(|it| !matches!(it, Rule::Shortest(_) | Rule::Longest(_))).cloned().collect();
    let mut texts = Vec::from(["a", "A", "1"].map(|letter| letter.repeat(length)));
    texts.extend(length.checked_sub("@example.com".len()).map(|rest| format!("{}@example.com", "a".repeat(rest))));
    texts.extend(length.checked_sub("Aa1!".len()).map(|rest| format!("Aa1!{}", "a".repeat(rest))));
    texts.into_iter().find(|text| allows(&others, text))
}

pub fn allows(rules: &[Rule], text: &str) -> bool {
    let (length, number) = (text.encode_utf16().count(), text.parse::<f64>().ok());
    rules.iter().all(|rule| match rule {
        Rule::NotEmpty => !text.is_empty(),
        Rule::NotBlank => !text.trim().is_empty(),
        Rule::Shortest(least) => length >= *least,
        Rule::Longest(most) => length <= *most,
        Rule::Least(least) => number.is_none_or(|it| it >= *least),
        Rule::Most(most) => number.is_none_or(|it| it <= *most),
        Rule::Pattern(regex) => values::may_match(regex, text),
        Rule::Email => text.contains('@') && !text.starts_with('@'),
        Rule::Is(flag) => text == flag.to_string(),
        Rule::NotNull | Rule::Past | Rule::Future => true,
    })
}

/// Writes a number with no more than two decimals, and none that it does not need.
pub fn number(value: f64) -> String {
    format!("{}", (value * 100.0).round() / 100.0 + 0.0)
}

/// Writes half past ten of a day in a pattern of `DateTimeFormatter`.
pub fn moment(pattern: &str, [year, month, day]: [u32; 3]) -> String {
    let (letters, mut text, mut is_quoted) = (pattern.chars().collect::<Vec<_>>(), String::new(), false);
    for run in letters.chunk_by(|one, next| one == next && *one != '\'') {
        let (width, as_it_is) = (run.len(), run.iter().collect::<String>());
        is_quoted ^= run[0] == '\'';
        text += &match run[0] {
            '\'' => String::new(),
            _ if is_quoted => as_it_is,
            'y' | 'u' | 'Y' => format!("{:02}", if width == 2 { year % 100 } else { year }),
            'M' => format!("{month:0width$}"),
            'd' => format!("{day:0width$}"),
            'H' | 'h' => "10".to_owned(),
            'm' => "30".to_owned(),
            's' | 'S' => "0".repeat(width),
            'X' => "Z".to_owned(),
            'Z' => "+0000".to_owned(),
            'a' => "AM".to_owned(),
            _ => as_it_is,
        };
    }
    text
}

#[cfg(test)]
mod tests {
    use mockless_model::Carrier;

    use super::*;
    use crate::endpoints::Need;

    fn input(name: &str, kind: InputKind, rules: &[Rule]) -> Input {
        Input { rules: rules.to_vec(), ..Input::new(Carrier::Json, name, kind, Need::Usual) }
    }

    #[test]
    fn a_value_suits_its_name_and_its_constraints_and_differs_from_those_in_use() {
        let digits = [Rule::Pattern("\\d{10}".to_owned())];
        let letters = [Rule::Pattern("^[\\p{L}]+$".to_owned())];

        assert_eq!(value(&input("telephone", InputKind::Text, &digits), &[]), Datum::text("2025550143"));
        assert_eq!(value(&input("firstName", InputKind::Text, &letters), &["Ada".to_owned()]), Datum::text("Grace"));
        assert_eq!(value(&input("age", InputKind::Whole, &[Rule::Least(70.0)]), &[]), Datum::Number("75".to_owned()));
    }

    #[test]
    fn a_text_of_some_length_keeps_to_the_other_rules() {
        assert_eq!(of_length(&[Rule::Longest(2), Rule::Pattern("[0-9]*".to_owned())], 3).as_deref(), Some("111"));
        assert_eq!(of_length(&[Rule::Email], 14).as_deref(), Some("aa@example.com"));
    }

    #[test]
    fn a_moment_is_written_in_its_pattern() {
        assert_eq!(moment("dd/MM/yyyy", [2021, 6, 4]), "04/06/2021");
        assert_eq!(moment("yyyy-MM-dd'T'HH:mm:ssX", [2021, 6, 4]), "2021-06-04T10:30:00Z");
    }
}
