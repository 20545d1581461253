//! Says how a value of a simple type is spelt in a request.

use mockless_index::ClassIndex;
use mockless_model::{Annotation, ClassInfo, ClassName, Literal, MethodCode, Origin, Primitive, Type};
use mockless_search::endpoints::InputKind;

use super::{Project, find, upper_first};

/// The classes of dates and times, by their simple names, and how Jackson and Spring read each by default.
const MOMENTS: [(&str, &str); 10] = [
    ("LocalDate", "yyyy-MM-dd"),
    ("LocalDateTime", "yyyy-MM-dd'T'HH:mm:ss"),
    ("LocalTime", "HH:mm:ss"),
    ("YearMonth", "yyyy-MM"),
    ("Instant", WITH_ZONE),
    ("OffsetDateTime", WITH_ZONE),
    ("ZonedDateTime", WITH_ZONE),
    ("DateTime", WITH_ZONE),
    ("Date", WITH_ZONE),
    ("Timestamp", WITH_ZONE),
];
const WITH_ZONE: &str = "yyyy-MM-dd'T'HH:mm:ssX";
const TEXTS: [(&str, &str); 6] = [
    ("java/util/UUID", "123e4567-e89b-12d3-a456-426614174000"),
    ("java/net/URI", "https://example.com/docs"),
    ("java/net/URL", "https://example.com/docs"),
    ("java/util/Currency", "EUR"),
    ("java/time/Duration", "PT15M"),
    ("java/time/ZoneId", "Europe/Paris"),
];
const MOST_CONSTANTS: usize = 3;
const WORDS_OF_DATES: [&str; 7] = ["date", "day", "deadline", "time", "from", "since", "until"];

/// `None` if a value of this type is not sent as one text, number or flag.
pub fn of(project: &Project, ty: &Type, annotations: &[Annotation], is_json: bool) -> Option<InputKind> {
    match ty.unboxed() {
        Some(Primitive::Boolean) => return Some(InputKind::Flag),
        Some(Primitive::Char) => return Some(InputKind::Choice(vec!["A".to_owned()])),
        Some(Primitive::Float | Primitive::Double) => return Some(InputKind::Decimal),
        Some(_) => return Some(InputKind::Whole),
        None => {}
    }
    let class = project.index.class(ty.class_name()?)?;
    let is_of_time = ["java/", "org/joda/"].iter().any(|prefix| class.name.as_str().starts_with(prefix));
    if let Some((name, usual)) = MOMENTS.iter().find(|(name, _)| is_of_time && class.name.local() == *name) {
        let format = find(annotations, if is_json { "JsonFormat" } else { "DateTimeFormat" });
        let pattern = match format.and_then(|it| it.text("iso")).as_deref() {
            Some("DATE") => "yyyy-MM-dd",
            Some("DATE_TIME") if *name == "Date" => "yyyy-MM-dd'T'HH:mm:ss.SSSX",
            None if !is_json && *name == "Date" => "yyyy/MM/dd",
            _ => usual,
        };
        return Some(InputKind::Moment(format.and_then(|it| it.text("pattern")).unwrap_or(pattern.to_owned())));
    }
    Some(match class.name.as_str() {
        "java/lang/String" | "java/lang/CharSequence" => InputKind::Text,
        "java/math/BigDecimal" => InputKind::Decimal,
        "java/math/BigInteger" => InputKind::Whole,
        name if TEXTS.iter().any(|(known, _)| *known == name) => InputKind::Text,
        _ if class.flags.is_enum() => InputKind::Choice(choices(project.index, &class, is_json)?),
        _ if !is_json && project.formatter_of(&class.name).is_some() => InputKind::Reference(class.name.clone()),
        _ => return None,
    })
}

/// The names of an enum's constants, or the texts that its `@JsonValue` gives in their place.
fn choices(index: &ClassIndex, class: &ClassInfo, is_json: bool) -> Option<Vec<String>> {
    let names: Vec<String> =
        class.fields.iter().filter(|it| it.flags.is_enum()).map(|it| it.name.to_string()).collect();
    let members = class.methods.iter().map(|it| &it.annotations).chain(class.fields.iter().map(|it| &it.annotations));
    let mut values = Vec::new();
    if is_json && members.into_iter().any(|it| find(it, "JsonValue").is_some()) {
        let code = index.code(&class.name)?;
        let texts = code.method("<clinit>", "()V")?.constants.iter().filter_map(Literal::text);
        values.extend(texts.map(|text| text.to_string()).filter(|text| !names.contains(text)));
    }
    Some(if values.is_empty() { names } else { values }).filter(|all| !all.is_empty())
}

/// The first constants of each of the project's enums that has this name, for a text that the code turns into one.
pub fn constants_named(index: &ClassIndex, name: &str) -> Vec<String> {
    let classes = index.named(&upper_first(name)).into_iter().filter_map(|class| index.class(&class));
    let enums = classes.filter(|class| class.origin == Origin::Project && class.flags.is_enum());
    enums
        .filter_map(|class| choices(index, &class, false))
        .flat_map(|all| all.into_iter().take(MOST_CONSTANTS))
        .collect()
}

/// The values that the API's documentation gives, or that the type needs.
pub fn examples(ty: &Type, annotations: &[Annotation]) -> Vec<String> {
    let documented = annotations.iter().filter_map(|it| it.text("example")).filter(|it| !it.is_empty());
    let needed = TEXTS.iter().filter(|(class, _)| ty.is_class(class)).map(|(_, text)| (*text).to_owned());
    needed.chain(documented).collect()
}

/// The pattern with which the code parses a text that is named like a date.
pub fn pattern_for(name: &str, code: &[MethodCode]) -> Option<String> {
    let name = name.to_lowercase();
    let mut texts = code.iter().flat_map(|it| &it.constants).filter_map(Literal::text).map(|text| text.to_string());
    texts.find(|text| text.contains("yy") && text.contains("MM") && WORDS_OF_DATES.iter().any(|it| name.ends_with(it)))
}

/// What an array or a collection holds.
pub fn element_of(index: &ClassIndex, ty: &Type) -> Option<Type> {
    match ty {
        Type::Array(_) if *ty == Type::bytes() => None,
        Type::Array(element) => Some((**element).clone()),
        _ => Some(index.as_super(ty, &ClassName::new("java/util/Collection"))?.arguments().first()?.without_wildcard()),
    }
}

pub fn without_optional(ty: &Type) -> Type {
    match ty.arguments() {
        [content] if ty.is_class("java/util/Optional") => content.without_wildcard(),
        _ => ty.clone(),
    }
}
