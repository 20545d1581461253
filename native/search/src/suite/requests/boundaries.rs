//! The values on either side of each constraint's boundary.

use mockless_model::{Carrier, Datum};

use super::scenario::Value;
use super::usual;
use crate::endpoints::{Input, InputKind, Rule};
use crate::tuning::*;

/// A value for an input, or none, and what can then be said of the input, such as `is blank`.
pub type Case = (Option<Value>, String);

/// For each rule, the nearest value that breaks it and, as far as possible, no other. `usual` is a value that is allowed.
pub fn violations(input: &Input, usual: &str) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    for case in input.rules.iter().filter_map(|rule| violation(input, rule, usual)) {
        if cases.iter().all(|(value, _)| *value != case.0) {
            cases.push(case);
        }
    }
    cases
}

fn violation(input: &Input, rule: &Rule, usual: &str) -> Option<Case> {
    let case = |text: &str, words: &str| Some((Some(Value::Plain(usual::typed(input, text))), words.to_owned()));
    let step = if input.kind == InputKind::Decimal { 0.01 } else { 1.0 };
    match (rule, &input.kind) {
        (Rule::NotNull, _) => Some((None, "is missing".to_owned())),
        (Rule::NotEmpty | Rule::Shortest(1), InputKind::List) if input.carrier == Carrier::Json => {
            Some((Some(Value::Plain(Datum::List(Vec::new()))), "is empty".to_owned()))
        }
        _ if input.has_parts() => None,
        (Rule::NotEmpty | Rule::Shortest(1), _) => case("", "is empty"),
        (Rule::NotBlank, _) => case(" ", "is blank"),
        (Rule::Shortest(least), _) => case(&usual::of_length(&input.rules, least - 1)?, "is too short"),
        (Rule::Longest(most), _) if *most < LONGEST_BOUNDARY_TEXT => {
            case(&usual::of_length(&input.rules, most + 1)?, "is too long")
        }
        (Rule::Least(least), _) => case(&usual::number(least - step), &beyond(least - step, "is too small")),
        (Rule::Most(most), _) => case(&usual::number(most + step), &beyond(most + step, "is too large")),
        (Rule::Email, _) => case(&usual.replace('@', "."), "is malformed"),
        (Rule::Pattern(_), InputKind::Text) => {
            let others: Vec<Rule> = input.rules.iter().filter(|it| *it != rule).cloned().collect();
            let mut shorter = usual.to_owned();
            let last = shorter.pop()?;
            let near = [
                shorter.clone(),
                format!("{usual}{last}"),
                format!("{shorter}x"),
                format!("{usual}7"),
                format!("{usual}!"),
            ];
            let is_apt =
                |text: &&String| !usual::allows(std::slice::from_ref(rule), text) && usual::allows(&others, text);
            case(near.iter().find(is_apt)?, "is malformed")
        }
        (Rule::Past, InputKind::Moment(pattern)) => {
            case(&usual::moment(pattern, usual::FUTURE_DAYS[0]), "is in the future")
        }
        (Rule::Future, InputKind::Moment(pattern)) => {
            case(&usual::moment(pattern, usual::PAST_DAYS[0]), "is in the past")
        }
        (Rule::Is(flag), _) => case(&(!flag).to_string(), &format!("is {}", !flag)),
        _ => None,
    }
}

fn beyond(value: f64, otherwise: &str) -> String {
    match usual::number(value).as_str() {
        "0" => "is zero",
        "-1" | "-0.01" => "is negative",
        _ => otherwise,
    }
    .to_owned()
}

/// The last value that the input's upper or lower bound allows.
pub fn limit(input: &Input, is_upper: bool) -> Option<Case> {
    let (text, words) = input.rules.iter().filter(|_| !input.has_parts()).find_map(|rule| match (rule, is_upper) {
        (Rule::Longest(most), true) if *most < LONGEST_BOUNDARY_TEXT => {
            Some((usual::of_length(&input.rules, *most)?, "has maximum length"))
        }
        (Rule::Shortest(least), false) => Some((usual::of_length(&input.rules, *least)?, "has minimum length")),
        (Rule::Most(most), true) => Some((usual::number(*most), "is at its maximum")),
        (Rule::Least(least), false) => Some((usual::number(*least), "is at its minimum")),
        _ => None,
    })?;
    Some((Some(Value::Plain(usual::typed(input, &text))), words.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::endpoints::Need;

    fn check(kind: InputKind, rules: &[Rule], usual: &str, expected: &[&str]) {
        let input = Input { rules: rules.to_vec(), ..Input::new(Carrier::Json, "it", kind, Need::Usual) };
        let all =
            violations(&input, usual).into_iter().chain([true, false].into_iter().filter_map(|it| limit(&input, it)));
        let told = all.map(|(value, words)| match value {
            Some(Value::Plain(datum)) => format!("{} {words}", datum.json(&mut |_| None)),
            _ => words,
        });
        assert_eq!(told.collect::<Vec<_>>(), expected);
    }

    #[test]
    fn each_bound_of_a_text_is_met_from_both_sides() {
        check(
            InputKind::Text,
            &[Rule::NotNull, Rule::Shortest(2), Rule::Longest(4)],
            "Ada",
            &[
                "is missing",
                "\"a\" is too short",
                "\"aaaaa\" is too long",
                "\"aaaa\" has maximum length",
                "\"aa\" has minimum length",
            ],
        );
    }

    #[test]
    fn each_bound_of_a_number_is_met_from_both_sides() {
        check(
            InputKind::Decimal,
            &[Rule::Least(0.01), Rule::Most(99.5)],
            "12.5",
            &["0 is zero", "99.51 is too large", "99.5 is at its maximum", "0.01 is at its minimum"],
        );
    }

    #[test]
    fn a_malformed_text_is_a_good_one_with_one_thing_wrong() {
        check(InputKind::Text, &[Rule::Pattern("\\d{4}".to_owned())], "1234", &["\"123\" is malformed"]);
    }
}
