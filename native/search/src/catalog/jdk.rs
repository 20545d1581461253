//! The parts of the JDK that tests may use. Otherwise the search would start threads and open files or windows.

use std::sync::LazyLock;

use mockless_index::ClassIndex;
use mockless_model::{ClassName, Literal, MethodInfo, Type};

/// Methods that change or step through a JDK object in a way that can matter to user code.
pub(super) const ACTIONS: [&str; 24] = [
    "add",
    "put",
    "append",
    "push",
    "offer",
    "set",
    "setProperty",
    "next",
    "hasNext",
    "previous",
    "remove",
    "clear",
    "read",
    "flush",
    "close",
    "flip",
    "nextElement",
    "setIndex",
    "setTime",
    "setTimeZone",
    "appendChild",
    "setAttribute",
    "nextTag",
    "iterator",
];

/// Methods that show the state of a JDK object and leave it alone.
pub(super) const OBSERVERS: [&str; 17] = [
    "size",
    "hasNext",
    "hasMoreElements",
    "isPresent",
    "get",
    "getKey",
    "getValue",
    "getMessage",
    "getTime",
    "getTimeInMillis",
    "getID",
    "getIndex",
    "position",
    "available",
    "toByteArray",
    "getNodeName",
    "pattern",
];

/// JDK types whose `toString` has a specified form that shows the whole value, so a test may assert it.
pub(super) const PRINTABLE: [&str; 16] = [
    "java/io/StringWriter",
    "java/io/CharArrayWriter",
    "java/io/ByteArrayOutputStream",
    "java/lang/CharSequence",
    "java/lang/Appendable",
    "java/lang/Number",
    "java/net/URI",
    "java/net/URL",
    "java/nio/charset/Charset",
    "java/time/temporal/Temporal",
    "java/time/temporal/TemporalAmount",
    "java/util/BitSet",
    "java/util/Currency",
    "java/util/Locale",
    "java/util/UUID",
    "javax/xml/namespace/QName",
];

/// Packages of harmless value classes. One that `jdk.txt` cannot make is made by its own constructors and factories.
const PLAIN_PACKAGES: [&str; 9] = [
    "java/math",
    "java/text",
    "java/time",
    "java/sql",
    "java/beans",
    "java/awt/geom",
    "java/util",
    "java/util/zip",
    "org/xml/sax/helpers",
];

/// A line of `jdk.txt`: a constructor, method or static field that gives an object.
pub(super) struct Row {
    pub weight: f32,
    pub class: ClassName,
    pub name: &'static str,
    /// The simple names of the parameter types, joined by commas. `None` if the row names a static field.
    pub params: Option<&'static str>,
    pub examples: Vec<Literal>,
}

pub(super) static ROWS: LazyLock<Vec<Row>> =
    LazyLock::new(|| include_str!("jdk.txt").lines().filter(|line| !line.starts_with('#')).filter_map(row).collect());

fn row(line: &'static str) -> Option<Row> {
    let mut words = line.split(' ');
    let (weight, class, member) = (words.next()?.parse().ok()?, ClassName::new(words.next()?), words.next()?);
    let (name, params) = member.split_once('(').map_or((member, None), |(name, rest)| (name, rest.strip_suffix(')')));
    let examples = words.skip(1).map(Literal::string).collect();
    Some(Row { weight, class, name: if name == "new" { "<init>" } else { name }, params, examples })
}

impl Row {
    pub fn is(&self, method: &MethodInfo) -> bool {
        let simple = |ty: &Type| ty.erased().to_string().rsplit('.').next().unwrap_or_default().to_owned();
        &*method.name == self.name
            && !method.flags.is_bridge()
            && self.params == Some(&method.params.iter().map(|param| simple(&param.ty)).collect::<Vec<_>>().join(","))
    }

    /// The erased type that the row's constructor, method or field gives. `None` if this JDK lacks the member.
    pub fn result(&self, index: &ClassIndex) -> Option<Type> {
        let class = index.class(&self.class)?;
        match (self.name, self.params) {
            ("<init>", _) => Some(class.generic_type().erased()),
            (_, Some(_)) => class.methods.iter().find(|method| self.is(method)).map(|method| method.returns.erased()),
            (_, None) => class.fields.iter().find(|field| &*field.name == self.name).map(|field| field.ty.erased()),
        }
    }
}

/// All the values that `jdk.txt` gives for text parameters.
pub(crate) fn examples() -> impl Iterator<Item = &'static Literal> {
    ROWS.iter().flat_map(|row| &row.examples)
}

/// Whether `jdk.txt` lists a way to make an object of this class.
pub fn supplies(index: &ClassIndex, class: &ClassName) -> bool {
    let mut results = ROWS.iter().filter_map(|row| row.result(index));
    results.any(|result| result.class_name().is_some_and(|result| index.is_subclass(result, class)))
}

pub(super) fn is_plain(index: &ClassIndex, class: &ClassName) -> bool {
    PLAIN_PACKAGES.contains(&class.package()) || index.is_subclass(class, &ClassName::new("java/lang/Throwable"))
}

#[cfg(test)]
mod tests;
