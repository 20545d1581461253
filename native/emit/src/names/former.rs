//! The usual names that earlier releases gave a test. A file of 0.1.0 records a deleted test only by its name and code.

use mockless_model::{Expected, Literal, OpKind, Type};

use super::view::TestView;
use super::{values, words};

/// Each is without the method's name, with which it started.
pub fn endings(view: &TestView) -> Vec<String> {
    let focus = view.test.focus;
    let mut conditions = vec![String::new()];
    for place in view.places(focus) {
        let kinds = view.literal(place).into_iter().flat_map(|it| [values::edge(it), spelled(it)]).flatten();
        conditions.extend(kinds.map(|kind| format!("When{}Is{kind}", view.parameter(place))));
    }
    let last_call = (0..focus).rfind(|&at| matches!(view.statement(at).op.kind, OpKind::Call(_)));
    conditions.extend(last_call.map(|at| format!("After{}", words::upper_camel(view.name(at)))));

    let mut results = Vec::new();
    for (&at, expected) in view.test.expected.range(focus..) {
        match expected {
            Expected::Throws { class, message, .. } => {
                let exception = words::of_type(&Type::Class(class.clone(), Vec::new()));
                results.extend(["Throws".to_owned(), format!("Throws{}", exception.trim_end_matches("Exception"))]);
                let reason = message
                    .iter()
                    .filter_map(|it| it.to_string().split([':', ';', ',', '.', '(']).next().map(words::upper_camel));
                conditions.extend(reason.flat_map(|it| [format!("Because{it}"), format!("BecauseOf{it}")]));
            }
            Expected::Equals(value) if at == focus => {
                let sign = values::number(value).map(|it| if it < 0.0 { "NegativeNumber" } else { "PositiveNumber" });
                let short = spelled(value).filter(|it| words::split(it).len() <= 3 && it.len() <= 16);
                results.push(format!("Returns{}", short.as_deref().or(sign).unwrap_or("Text")));
            }
            Expected::Equals(value) => {
                let owner = view.statement(at).receiver().filter(|&owner| owner > focus);
                let getters = owner.into_iter().chain([at]);
                let property: String = getters.map(|at| words::property_or_name(view.name(at))).collect();
                results.extend(spelled(value).map(|it| format!("Leaves{property}At{it}")));
            }
            _ => {}
        }
    }
    results.iter().flat_map(|result| conditions.iter().map(move |condition| format!("{result}{condition}"))).collect()
}

fn spelled(literal: &Literal) -> Option<String> {
    match literal {
        Literal::Int(value) => Some(words::number((*value).into())),
        Literal::Long(value) => Some(words::number(*value)),
        Literal::Float(_) | Literal::Double(_) => values::plain(literal).filter(|it| !it.contains("Point")),
        other => values::plain(other),
    }
}
