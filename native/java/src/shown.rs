//! Describes a value or an exception for a person, as in "was" and "now".

use mockless_model::{ClassName, Expected, Literal, Value};

use crate::syntax::quote;

pub fn shown(expected: &Expected) -> String {
    let values = expected.literals().iter().map(shown_literal).collect::<Vec<_>>().join(", ");
    match expected {
        Expected::Equals(Literal::Bytes(bytes)) => format!("{:?}", Vec::from_iter(bytes.iter().map(|it| *it as i8))),
        Expected::Equals(_) => values,
        Expected::Value(value) => shown_value(value),
        Expected::Sign(sign) => if *sign > 0 { "positive" } else { "negative" }.to_owned(),
        Expected::StartsWith(_) => format!("{values}..."),
        Expected::Contains(_) => format!("...{values}..."),
        Expected::EnumConstant(class, name) => format!("{}.{name}", class.local().replace('$', ".")),
        Expected::InstanceOf(class) => format!("a {}", class.local()),
        Expected::Length(length) => format!("an array of {length}"),
        Expected::NotNull | Expected::Same(_) => "an object".to_owned(),
        Expected::EqualTo(_) => "an equal value".to_owned(),
        Expected::Throws { class, message: None, .. } => format!("throws {}", class.local()),
        Expected::Throws { class, .. } => format!("throws {}: {values}", class.local()),
        Expected::Elements(_) => format!("[{values}]"),
    }
}

fn shown_value(value: &Value) -> String {
    let items: Vec<String> = value.items().unwrap_or_default().iter().map(shown_value).collect();
    match value {
        Value::Literal(literal) => shown_literal(literal),
        Value::Enum(class, name) => format!("{}.{name}", class.local().replace('$', ".")),
        Value::Made(class, _, arguments) => {
            format!("{}({})", class.local(), Vec::from_iter(arguments.iter().map(shown_literal)).join(", "))
        }
        Value::Var(_) | Value::Opaque => "an object".to_owned(),
        Value::Map(_) => format!("{{{}}}", Vec::from_iter(items.chunks(2).map(|entry| entry.join("="))).join(", ")),
        Value::Optional(_) => format!("Optional[{}]", items.concat()),
        Value::Array(_) | Value::List(_) | Value::Set(_) => format!("[{}]", items.join(", ")),
    }
}

fn shown_literal(value: &Literal) -> String {
    match value {
        Literal::Null => "null".to_owned(),
        Literal::Class(ty) => format!("{}.class", ty.class_name().map_or("", ClassName::local)),
        Literal::Float(number) if !number.is_finite() => number.to_string(),
        Literal::Double(number) if !number.is_finite() => number.to_string(),
        Literal::Chars(text) => {
            let chars: Vec<String> = text.units().iter().map(|unit| shown_literal(&Literal::Char(*unit))).collect();
            format!("[{}]", chars.join(", "))
        }
        other => quote(other).unwrap_or_default(),
    }
}
