//! Reads the annotations of Bean Validation.

use mockless_model::{Annotation, Literal};
use mockless_search::endpoints::{InputKind, Rule};

pub fn rules(annotations: &[Annotation], kind: &InputKind) -> Vec<Rule> {
    let mut rules = Vec::new();
    for annotation in annotations.iter().filter(|it| it.name.package().contains("validat")) {
        for rule in of(annotation, if *kind == InputKind::Decimal { 0.01 } else { 1.0 }) {
            if !rules.contains(&rule) {
                rules.push(rule);
            }
        }
    }
    rules
}

/// `step` is the distance from one number to the next.
fn of(annotation: &Annotation, step: f64) -> Vec<Rule> {
    let number = |element: &str| match annotation.literal(element)? {
        Literal::String(text) => text.to_string().parse::<f64>().ok(),
        other => other.bits().map(|(_, number)| number as f64),
    };
    let length = |element: &str| number(element).map(|it| it as usize).filter(|it| (1..i32::MAX as usize).contains(it));
    let gap = if annotation.literal("inclusive") == Some(&Literal::Boolean(false)) { step } else { 0.0 };
    let rules = match annotation.local() {
        "NotNull" => [Some(Rule::NotNull), None],
        "NotEmpty" => [Some(Rule::NotEmpty), None],
        "NotBlank" => [Some(Rule::NotBlank), None],
        "Size" | "Length" => [length("min").map(Rule::Shortest), length("max").map(Rule::Longest)],
        "Range" => [Some(Rule::Least(number("min").unwrap_or(0.0))), number("max").map(Rule::Most)],
        "Min" | "DecimalMin" => [number("value").map(|it| Rule::Least(it + gap)), None],
        "Max" | "DecimalMax" => [number("value").map(|it| Rule::Most(it - gap)), None],
        "Positive" => [Some(Rule::Least(step)), None],
        "PositiveOrZero" => [Some(Rule::Least(0.0)), None],
        "Negative" => [Some(Rule::Most(-step)), None],
        "NegativeOrZero" => [Some(Rule::Most(0.0)), None],
        "Pattern" => [annotation.text("regexp").map(Rule::Pattern), None],
        "Digits" => [length("integer").map(|most| Rule::Pattern(format!("[0-9]{{1,{most}}}(\\.[0-9]+)?"))), None],
        "Email" => [Some(Rule::Email), None],
        "Past" | "PastOrPresent" => [Some(Rule::Past), None],
        "Future" | "FutureOrPresent" => [Some(Rule::Future), None],
        "AssertTrue" => [Some(Rule::Is(true)), None],
        "AssertFalse" => [Some(Rule::Is(false)), None],
        _ => [None, None],
    };
    rules.into_iter().flatten().collect()
}
