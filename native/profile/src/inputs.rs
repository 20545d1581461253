//! Structured inputs, known by the text of literals, the names of files and the libraries that read them.

use mockless_java::frameworks::{has_word, is_within};
use mockless_java::syntax::{Kind, Node};
use mockless_model::{ClassName, Literal};
use serde::Serialize;

use crate::names::starts_with_word;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Input {
    Json,
    Xml,
    Html,
    Yaml,
    Csv,
    Sql,
    Properties,
    /// Any resource on the classpath.
    Resource,
}

const EXTENSIONS: [(Input, &str); 7] = [
    (Input::Json, "json jsonl"),
    (Input::Xml, "xml xsd xsl"),
    (Input::Html, "html htm"),
    (Input::Yaml, "yaml yml"),
    (Input::Csv, "csv tsv"),
    (Input::Sql, "sql"),
    (Input::Properties, "properties"),
];
const READERS: [(Input, &str); 6] = [
    (Input::Yaml, "org.yaml com.fasterxml.jackson.dataformat.yaml"),
    (Input::Xml, "javax.xml jakarta.xml org.xml.sax org.dom4j org.jdom2 com.fasterxml.jackson.dataformat.xml"),
    (Input::Csv, "org.apache.commons.csv com.opencsv com.fasterxml.jackson.dataformat.csv"),
    (Input::Json, "com.fasterxml.jackson tools.jackson com.google.gson org.json javax.json jakarta.json"),
    (Input::Html, "org.jsoup"),
    (Input::Properties, "java.util.Properties"),
];
/// The words that start an SQL statement, each with a keyword that must follow somewhere.
const STATEMENTS: [(&str, &str); 5] = [
    ("select", "from"),
    ("insert merge", "into"),
    ("update", "set"),
    ("delete", "from"),
    ("create alter drop", "table"),
];

/// The kind of input in a string literal, or in a concatenation of them.
pub(crate) fn in_text(literal: Node) -> Option<Input> {
    let Literal::String(text) = literal.literal()? else { return None };
    let text = String::from_utf16_lossy(text.units());
    let text = text.trim();
    named_file(text)
        .or_else(|| markup(text))
        .or(is_json(text).then_some(Input::Json))
        .or(is_sql(text).then_some(Input::Sql))
}

pub(crate) fn read_by(owner: Option<&ClassName>, method: &str) -> Option<Input> {
    let owner = owner.map_or("", ClassName::as_str);
    if has_word("getResource getResourceAsStream getSystemResourceAsStream", method)
        || owner.ends_with("/ClassPathResource")
    {
        return Some(Input::Resource);
    }
    if is_within(owner, "java.sql") && starts_with_word(method, "execute prepareStatement") {
        return Some(Input::Sql);
    }
    let readers = if starts_with_word(method, "read parse load fromJson unmarshal") { &READERS[..] } else { &[] };
    readers.iter().find(|(_, packages)| packages.split(' ').any(|it| is_within(owner, it))).map(|&(input, _)| input)
}

/// The kinds of input that a test gets from annotations such as `@CsvSource`.
pub(crate) fn declared(test: Node) -> impl Iterator<Item = Input> {
    test.annotations().flat_map(|(name, annotation)| {
        let (by_name, has_values): (&[Input], _) = match name {
            "CsvSource" => (&[Input::Csv], false),
            "CsvFileSource" => (&[Input::Csv, Input::Resource], false),
            "Sql" => (&[Input::Sql], false),
            _ => (&[], name == "ValueSource"),
        };
        let values = annotation.subtree().filter(move |node| has_values && node.is(Kind::Str));
        by_name.iter().copied().chain(values.filter_map(in_text))
    })
}

fn named_file(text: &str) -> Option<Input> {
    let (stem, extension) = text.rsplit_once('.')?;
    // Do not take a sentence, a URL or a package such as `java.sql` for a file's name.
    let is_file = !(stem.is_empty()
        || stem.contains(char::is_whitespace)
        || stem.contains("://")
        || has_word("java javax org", stem));
    EXTENSIONS.iter().find(|(_, extensions)| is_file && has_word(extensions, extension)).map(|&(input, _)| input)
}

fn markup(text: &str) -> Option<Input> {
    let tag = text.strip_prefix('<')?.split([' ', '>', '/', '\n']).next()?.to_lowercase();
    let is_closed = text.contains("</") || text.contains("/>");
    let is_page = has_word("html !doctype", &tag) && text.to_lowercase().contains("html");
    if is_page || (is_closed && has_word("body div span p table ul form h1", &tag)) {
        Some(Input::Html)
    } else {
        (tag == "?xml" || (is_closed && tag.starts_with(char::is_alphabetic))).then_some(Input::Xml)
    }
}

fn is_json(text: &str) -> bool {
    let object = text.trim_start_matches(|next: char| next == '[' || next.is_whitespace()).strip_prefix('{');
    let key = object.and_then(|object| object.trim_start().strip_prefix(['"', '\'']));
    key.and_then(|key| key.split_once(['"', '\''])).is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
}

/// Whether the text is SQL. Both keywords must be in the same case, which tells a statement from a sentence.
fn is_sql(text: &str) -> bool {
    let mut words = text.split_whitespace();
    let Some(first) = words.next().filter(|first| first.len() <= "select".len()) else { return false };
    let Some((_, follower)) = STATEMENTS.iter().find(|(verbs, _)| has_word(verbs, &first.to_lowercase())) else {
        return false;
    };
    let follower = match first {
        _ if first == first.to_lowercase() => follower.to_lowercase(),
        _ if first == first.to_uppercase() => follower.to_uppercase(),
        _ => return false,
    };
    words.any(|word| word == follower)
}
