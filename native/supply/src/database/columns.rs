//! The columns of the test database, as its trial has listed them.

use mockless_model::{Primitive, Type};

const ROOMY: i64 = 30;

#[derive(Clone, Debug)]
pub(super) struct Column {
    pub table: String,
    pub name: String,
    /// One of the constants of `java.sql.Types`.
    sql_type: i32,
    size: i64,
    flags: String,
    /// The table that it refers to. It is empty if this is no foreign key.
    pub parent: String,
    /// The values in the first rows that the project's scripts have inserted.
    pub samples: Vec<String>,
}

impl Column {
    /// Reads a line that `Columns.java` has written.
    pub fn parse(line: &str) -> Option<Column> {
        let fields: Vec<&str> = line.split('\t').collect();
        let [table, name, sql_type, size, flags, parent, samples @ ..] = &fields[..] else { return None };
        Some(Column {
            table: (*table).to_owned(),
            name: (*name).to_owned(),
            sql_type: sql_type.parse().ok()?,
            size: size.parse().ok()?,
            flags: (*flags).to_owned(),
            parent: (*parent).to_owned(),
            samples: samples.iter().map(|it| (*it).to_owned()).collect(),
        })
    }

    pub fn is_not_null(&self) -> bool {
        self.flags.contains('R')
    }

    pub fn has_default(&self) -> bool {
        self.flags.contains('D')
    }

    pub fn is_generated(&self) -> bool {
        self.flags.contains('G')
    }

    pub fn is_key(&self) -> bool {
        self.flags.contains('K')
    }

    pub fn is_unique(&self) -> bool {
        self.flags.contains('U')
    }

    /// The most characters that it holds, if it holds text and a usual value may be too long for it.
    pub fn length(&self) -> Option<i64> {
        (self.java_type() == Some(Type::string()) && self.size < ROOMY).then_some(self.size)
    }

    /// The type in which a test gives its value. `None` for one that no plain value fits.
    pub fn java_type(&self) -> Option<Type> {
        Some(match self.sql_type {
            1 | 12 | -1 | -9 | -15 | 2005 => Type::string(),
            4 | 5 | -6 => Type::INT,
            -5 => Type::Primitive(Primitive::Long),
            16 | -7 => Type::BOOLEAN,
            6..=8 => Type::Primitive(Primitive::Double),
            2 | 3 => Type::class("java/math/BigDecimal"),
            91 => Type::class("java/time/LocalDate"),
            92 => Type::class("java/time/LocalTime"),
            93 => Type::class("java/time/LocalDateTime"),
            2014 => Type::class("java/time/OffsetDateTime"),
            _ => return None,
        })
    }
}

/// Whether two names are the same but for case, underscores and quotes, as a property's and its column's are.
pub(super) fn is_alike(one: &str, other: &str) -> bool {
    let letters = |name: &str| name.chars().filter(|it| it.is_alphanumeric()).collect::<String>().to_lowercase();
    letters(one) == letters(other)
}
