//! Plain values as Java expressions, for the arguments in a recipe.

use std::collections::BTreeSet;

use mockless_index::ClassIndex;
use mockless_java::frameworks::has_word;
use mockless_model::{ClassName, Type};

/// Each row has the JDK types that one expression serves, that expression, and the classes that it names.
const OF_JDK: [(&str, &str, &str); 16] = [
    ("java/lang/Object", "new Object()", ""),
    ("java/lang/Iterable java/util/Collection java/util/List", "new ArrayList<>()", "java/util/ArrayList"),
    ("java/util/Set", "new LinkedHashSet<>()", "java/util/LinkedHashSet"),
    ("java/util/Map", "new LinkedHashMap<>()", "java/util/LinkedHashMap"),
    ("java/util/Optional", "Optional.empty()", "java/util/Optional"),
    ("java/util/Random", "new Random(42)", "java/util/Random"),
    ("java/util/Date", "new Date(1_700_000_000_000L)", "java/util/Date"),
    ("java/util/Locale", "Locale.US", "java/util/Locale"),
    ("java/util/UUID", "new UUID(1, 2)", "java/util/UUID"),
    ("java/math/BigDecimal", "new BigDecimal(\"2.50\")", "java/math/BigDecimal"),
    ("java/math/BigInteger", "BigInteger.TEN", "java/math/BigInteger"),
    ("java/time/Duration", "Duration.ofMinutes(5)", "java/time/Duration"),
    ("java/time/Instant", "Instant.parse(\"2020-03-04T10:15:30Z\")", "java/time/Instant"),
    ("java/time/LocalDate", "LocalDate.of(2020, 3, 4)", "java/time/LocalDate"),
    ("java/time/LocalDateTime", "LocalDateTime.of(2020, 3, 4, 10, 15)", "java/time/LocalDateTime"),
    (
        "java/time/Clock",
        "Clock.fixed(Instant.parse(\"2020-03-04T10:15:30Z\"), ZoneOffset.UTC)",
        "java/time/Clock java/time/Instant java/time/ZoneOffset",
    ),
];

#[derive(Default)]
pub(crate) struct Values {
    /// The classes that the expressions so far have named.
    pub classes: BTreeSet<ClassName>,
}

impl Values {
    /// A value of this type for the parameter with this name, or `None` if the type has to be built.
    pub fn of(&mut self, index: &ClassIndex, ty: &Type, name: Option<&str>) -> Option<String> {
        if let Some(primitive) = ty.unboxed() {
            let literal = match primitive.keyword() {
                "boolean" => "true",
                "char" => "'a'",
                "byte" => "(byte) 2",
                "short" => "(short) 2",
                "long" => "2L",
                "float" => "2.5f",
                "double" => "2.5",
                _ => "2",
            };
            return Some(literal.to_owned());
        }
        match ty {
            Type::Class(class, _) if class.is("java/lang/String") || class.is("java/lang/CharSequence") => {
                Some(format!("\"{}\"", name.unwrap_or("text")))
            }
            Type::Class(class, _) => self.of_jdk(class).or_else(|| self.constant(index, class)),
            Type::Array(element) => match &**element {
                Type::Primitive(primitive) => Some(format!("new {}[] {{}}", primitive.keyword())),
                Type::Class(class, _) => {
                    self.classes.insert(class.clone());
                    Some(format!("new {}[] {{}}", class.local().replace('$', ".")))
                }
                _ => None,
            },
            _ => None,
        }
    }

    pub fn of_jdk(&mut self, class: &ClassName) -> Option<String> {
        let (_, code, classes) = OF_JDK.iter().find(|(types, ..)| has_word(types, class.as_str()))?;
        self.classes.extend(classes.split_whitespace().map(ClassName::new));
        Some((*code).to_owned())
    }

    fn constant(&mut self, index: &ClassIndex, class: &ClassName) -> Option<String> {
        let info = index.class(class).filter(|info| info.flags.is_enum())?;
        let first = info.fields.iter().find(|field| field.flags.is_enum())?;
        self.classes.insert(class.clone());
        Some(format!("{}.{}", class.local().replace('$', "."), first.name))
    }
}
