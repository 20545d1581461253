//! Makes real objects, to replace a `new` of an abstract type and to pass to a call that a repair adds.

use mockless_java::Import;
use mockless_java::syntax::{Kind, Role};
use mockless_model::{ClassName, Origin, Param, Primitive};

use crate::members::Callable;
use crate::symbols::{Cause, SymbolError};
use crate::{Fix, ResolvedFile, Rule};

/// How deep constructor calls may nest in a made-up argument.
const MAX_DEPTH: usize = 2;
const MOST_SUBTYPES: usize = 40;

/// The usual implementations of the JDK's abstract types, which have too many to choose among by signature.
const USUAL: [(&str, &str); 10] = [
    ("java/util/Collection", "java/util/ArrayList"),
    ("java/util/List", "java/util/ArrayList"),
    ("java/util/Set", "java/util/LinkedHashSet"),
    ("java/util/Map", "java/util/LinkedHashMap"),
    ("java/util/Queue", "java/util/ArrayDeque"),
    ("java/util/Deque", "java/util/ArrayDeque"),
    ("java/io/Writer", "java/io/StringWriter"),
    ("java/io/Reader", "java/io/StringReader"),
    ("java/io/OutputStream", "java/io/ByteArrayOutputStream"),
    ("java/io/InputStream", "java/io/ByteArrayInputStream"),
];

/// Fixed values for the JDK's classes that have no constructor to call, or one that reads the clock or is random.
/// Each `{}` stands for the next of the classes.
const STEADY: [(&str, &[&str]); 16] = [
    (
        "{}.fixed({}.parse(\"2024-01-15T10:00:00Z\"), {}.UTC)",
        &["java/time/Clock", "java/time/Instant", "java/time/ZoneOffset"],
    ),
    ("{}.parse(\"2024-01-15T10:00:00Z\")", &["java/time/Instant"]),
    ("{}.parse(\"2024-01-15T10:00:00Z\")", &["java/time/OffsetDateTime"]),
    ("{}.parse(\"2024-01-15T10:00:00Z\")", &["java/time/ZonedDateTime"]),
    ("{}.of(2024, 1, 15, 10, 0)", &["java/time/LocalDateTime"]),
    ("{}.of(2024, 1, 15)", &["java/time/LocalDate"]),
    ("{}.ofSeconds(30)", &["java/time/Duration"]),
    ("{}.of(\"UTC\")", &["java/time/ZoneId"]),
    ("new {}(1_705_312_800_000L)", &["java/util/Date"]),
    ("new {}(42)", &["java/util/Random"]),
    ("new {}(0, 1)", &["java/util/UUID"]),
    ("{}.ROOT", &["java/util/Locale"]),
    ("{}.empty()", &["java/util/Optional"]),
    ("{}.getInstance(\"EUR\")", &["java/util/Currency"]),
    ("{}.forName(\"UTF-8\")", &["java/nio/charset/Charset"]),
    ("{}.ONE", &["java/math/BigDecimal"]),
];

/// Replaces an abstract type in a `new` by an implementation that takes the same arguments.
pub fn make_concrete(file: &ResolvedFile, error: &SymbolError) -> Option<Fix> {
    let Cause::Abstract(wanted) = &error.cause else { return None };
    let (written, arguments) = (error.node.child(Role::Type)?, file.arguments_of(error.node));
    let takes_them = |class: &ClassName| constructors(file, class).iter().any(|it| file.accepts(it, &arguments));
    let class = implementations(file, wanted).into_iter().find(takes_them)?;
    let description = format!("{} is abstract; used {}.", wanted.local(), class.local());
    let mut edit = Fix::new(Rule::ConcreteType, description, written.range(), "");
    let is_generic = written.is(Kind::GenericType) && !file.index.class(&class)?.type_params.is_empty();
    edit.text = file.spell(&class, &mut edit.imports) + if is_generic { "<>" } else { "" };
    Some(edit)
}

/// Writes an argument list of plain values for these parameters. `None` if one of them cannot be given a value.
pub fn arguments(file: &ResolvedFile, params: &[Param], depth: usize, imports: &mut Vec<Import>) -> Option<String> {
    let mut needed = imports.clone();
    let values: Vec<String> =
        params.iter().map(|param| value(file, param, depth, &mut needed)).collect::<Option<_>>()?;
    needed.sort();
    needed.dedup();
    *imports = needed;
    Some(values.join(", "))
}

fn value(file: &ResolvedFile, param: &Param, depth: usize, imports: &mut Vec<Import>) -> Option<String> {
    if let Some(primitive) = param.ty.unboxed() {
        let text = match primitive {
            Primitive::Boolean => "true",
            Primitive::Byte => "(byte) 1",
            Primitive::Char => "'a'",
            Primitive::Short => "(short) 1",
            Primitive::Int => "1",
            Primitive::Long => "1L",
            Primitive::Float => "1f",
            Primitive::Double => "1.0",
        };
        return Some(text.to_owned());
    }
    let class = param.ty.class_name()?;
    if file.index.is_subclass(&ClassName::new("java/lang/String"), class) {
        return Some(format!("\"{}\"", param.name.as_deref().filter(|name| name.is_ascii()).unwrap_or("name")));
    }
    if let Some((pattern, classes)) = STEADY.iter().find(|(_, classes)| class.is(classes[0])) {
        let fill = |text: String, class: &&str| text.replacen("{}", &file.spell(&ClassName::new(class), imports), 1);
        return Some(classes.iter().fold((*pattern).to_owned(), fill));
    }
    let info =
        file.index.class(class).filter(|_| depth < MAX_DEPTH && file.index.is_accessible(class, &file.package))?;
    if let Some(constant) = info.fields.iter().find(|field| field.flags.is_enum()) {
        return Some(format!("{}.{}", file.spell(class, imports), constant.name));
    }
    implementations(file, class).iter().find_map(|class| {
        let given =
            constructors(file, class).iter().find_map(|it| arguments(file, &it.info.params, depth + 1, imports))?;
        let diamond = if file.index.class(class)?.type_params.is_empty() { "" } else { "<>" };
        Some(format!("new {}{diamond}({given})", file.spell(class, imports)))
    })
}

/// The classes to try for a type: itself if it is concrete, then the project's subclasses, then those of libraries.
fn implementations(file: &ResolvedFile, class: &ClassName) -> Vec<ClassName> {
    if let Some((_, usual)) = USUAL.iter().find(|(of, _)| class.is(of)) {
        return vec![ClassName::new(usual)];
    }
    let is_foreign =
        |class: &ClassName| file.index.class(class).is_none_or(|it| matches!(it.origin, Origin::Jdk | Origin::Test));
    let below = file.index.subtypes(class).into_iter().filter(|subtype| !is_foreign(subtype));
    let candidates = std::iter::once(class.clone()).chain(below);
    candidates.filter(|class| file.is_instantiable(class)).take(MOST_SUBTYPES).collect()
}

/// The constructors that the test may call, those with the fewest parameters first.
fn constructors(file: &ResolvedFile, class: &ClassName) -> Vec<Callable> {
    let mut usable = file.constructors_of(class);
    usable.retain(|constructor| file.sees(constructor));
    usable.sort_by_key(|constructor| constructor.info.params.len());
    usable
}
