//! Turns the text of a setting into a value of the type that a component wants.

use mockless_index::ClassIndex;
use mockless_model::{Literal, Op, OpKind, Origin, Primitive, Type};

use super::expression::{Expression, element};
use crate::properties::{Properties, is_secret, without_server};

const STRING: &str = "(Ljava/lang/String;)";
/// The classes that are made from one text: each with its factory, that factory's parameters, and a usual text.
const FROM_TEXT: [(&str, &str, &str, &str); 12] = [
    ("java/math/BigDecimal", "<init>", STRING, "1.50"),
    ("java/math/BigInteger", "<init>", STRING, "10"),
    ("java/net/URI", "create", STRING, "https://server.invalid"),
    ("java/nio/charset/Charset", "forName", STRING, "UTF-8"),
    ("java/time/ZoneId", "of", STRING, "UTC"),
    ("java/time/LocalTime", "parse", "(Ljava/lang/CharSequence;)", "10:30"),
    ("java/time/LocalDate", "parse", "(Ljava/lang/CharSequence;)", "2020-01-15"),
    ("java/util/Locale", "forLanguageTag", STRING, "en"),
    ("java/util/Currency", "getInstance", STRING, "EUR"),
    ("java/util/regex/Pattern", "compile", STRING, ".*"),
    ("org/springframework/util/unit/DataSize", "parse", "(Ljava/lang/CharSequence;)", "10MB"),
    ("org/springframework/core/io/ClassPathResource", "<init>", STRING, "missing.txt"),
];
const DURATION: &str = "java/time/Duration";
const DURATION_UNITS: [(&str, &str); 6] =
    [("ms", "ofMillis"), ("s", "ofSeconds"), ("m", "ofMinutes"), ("h", "ofHours"), ("d", "ofDays"), ("", "ofMillis")];
const RESOURCE: &str = "org/springframework/core/io/Resource";

/// Whether one text can stand for a value of the type.
pub fn is_value(index: &ClassIndex, ty: &Type) -> bool {
    let is_enum = || ty.class_name().and_then(|name| index.class(name)).is_some_and(|it| it.flags.is_enum());
    ty.unboxed().is_some()
        || ["java/lang/String", DURATION, RESOURCE].iter().any(|class| ty.is_class(class))
        || FROM_TEXT.iter().any(|(class, ..)| ty.is_class(class))
        || is_enum()
        || element(ty).is_some_and(|element| is_value(index, &element))
}

/// The value for a text such as `${shop.fee:2}`. It is made up if the committed settings lack it.
pub fn of_placeholder(index: &ClassIndex, properties: &Properties, text: &str, ty: &Type) -> Option<Expression> {
    // Of Spring's expressions, only the usual `#{'${names}'.split(',')}` is understood.
    let text = text.strip_prefix("#{'").and_then(|rest| rest.split_once("'.split(")).map_or(text, |(inner, _)| inner);
    let key = text.rsplit("${").next().and_then(|rest| rest.split([':', '}']).next()).unwrap_or_default();
    let listed = Some(properties.list(key).join(",")).filter(|it| !it.is_empty() && element(ty).is_some());
    match properties.resolve(text).or(listed) {
        Some(value) if value == "#{null}" && ty.is_reference() => Some(Expression::Literal(Literal::Null)),
        Some(value) if !value.contains("#{") => converted(index, key, &value, ty).or_else(|| made_up(index, key, ty)),
        _ => made_up(index, key, ty),
    }
}

/// A plausible value for the setting with this key.
pub fn made_up(index: &ClassIndex, key: &str, ty: &Type) -> Option<Expression> {
    let ty_of_text = element(ty).unwrap_or_else(|| ty.clone());
    let word = key.rsplit('.').next().unwrap_or_default();
    let ends_in = |endings: &[&str]| endings.iter().any(|it| word.to_lowercase().ends_with(it));
    let class = ty_of_text.class_name().and_then(|name| index.class(name));
    let constant = class.as_ref().and_then(|it| it.fields.iter().find(|field| field.flags.is_enum()));
    let usual = FROM_TEXT.iter().find(|(class, ..)| ty_of_text.is_class(class)).map(|row| row.3);
    let text = match ty_of_text.unboxed() {
        Some(Primitive::Boolean) => "true",
        Some(Primitive::Char) => ",",
        Some(_) => "10",
        None if ty_of_text.is_class(DURATION) => "10m",
        None if ty_of_text != Type::string() => constant.map(|it| &*it.name).or(usual)?,
        None if is_secret(key) => &"madeUp00".repeat(if word.to_lowercase().contains("pass") { 1 } else { 11 }),
        None if ends_in(&["url", "uri", "endpoint"]) => "https://server.invalid",
        None if ends_in(&["mail", "from", "sender"]) => "shop@example.com",
        None => word,
    };
    converted(index, key, text, ty)
}

/// `None` if the text does not suit the type.
pub fn converted(index: &ClassIndex, key: &str, text: &str, ty: &Type) -> Option<Expression> {
    if let Some(element) = element(ty) {
        let parts = text.split(',').map(str::trim).filter(|part| !part.is_empty());
        let elements = parts.map(|part| converted(index, key, part, &element)).collect::<Option<_>>()?;
        return Expression::collection(ty, elements);
    }
    if let Some(primitive) = ty.unboxed() {
        return number(primitive, text.trim()).map(Expression::Literal);
    }
    let text = without_server(key, text);
    if *ty == Type::string() {
        return Some(Expression::text(&text));
    }
    if ty.is_class(DURATION) {
        let (count, unit) = text.split_at(text.find(|it: char| !it.is_ascii_digit()).unwrap_or(text.len()));
        return match DURATION_UNITS.iter().find(|(name, _)| *name == unit) {
            Some((_, factory)) => {
                Expression::of_class(index, DURATION, factory, "(J)", Literal::Long(count.parse().ok()?))
            }
            None if text.starts_with(['P', 'p']) => {
                Expression::of_class(index, DURATION, "parse", "(", Literal::string(&text))
            }
            None => None,
        };
    }
    let class = index.class(ty.class_name()?)?;
    if class.flags.is_enum() {
        let is_it = |name: &str| name.replace('_', "").eq_ignore_ascii_case(&text.replace(['-', '_'], ""));
        let field = class.fields.iter().find(|field| field.flags.is_enum() && is_it(&field.name))?;
        return Some(Expression::Op(
            Op::new(OpKind::GetStatic(field.member_of(&class.name)), Vec::new(), ty),
            Vec::new(),
        ));
    }
    let fits = |made: &str| class.origin != Origin::Project && index.is_assignable(&Type::class(made), ty);
    let (made, factory, params, _) = FROM_TEXT.iter().find(|(made, ..)| fits(made) && is_value(index, ty))?;
    Expression::of_class(index, made, factory, params, Literal::string(text.trim_start_matches("classpath:")))
}

fn number(kind: Primitive, text: &str) -> Option<Literal> {
    Some(match kind {
        Primitive::Boolean => Literal::Boolean(["true", "yes", "on", "1"].contains(&&*text.to_lowercase())),
        Primitive::Char => Literal::Char(text.encode_utf16().next()?),
        Primitive::Byte => Literal::Byte(text.parse().ok()?),
        Primitive::Short => Literal::Short(text.parse().ok()?),
        Primitive::Int => Literal::Int(text.parse().ok()?),
        Primitive::Long => Literal::Long(text.parse().ok()?),
        Primitive::Float => Literal::Float(text.parse().ok()?),
        Primitive::Double => Literal::Double(text.parse().ok()?),
    })
}
