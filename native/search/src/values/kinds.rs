//! Values that suit a name, such as e-mail addresses for `contactEmail` and small numbers for `quantity`.

use std::sync::LazyLock;

use super::tokens::words_of;

/// A line of `texts.txt` or `numbers.txt`, with those that continue it.
pub(crate) struct Kind {
    /// The last words of the names that take such values.
    names: Vec<Vec<&'static str>>,
    pub values: Vec<String>,
    /// Whether the values are samples of a format that code parses. A class that is named for it takes them too.
    pub is_format: bool,
}

static TEXTS: LazyLock<Vec<Kind>> = LazyLock::new(|| read(include_str!("texts.txt")));
static NUMBERS: LazyLock<Vec<Kind>> = LazyLock::new(|| read(include_str!("numbers.txt")));

fn read(table: &'static str) -> Vec<Kind> {
    let mut kinds: Vec<Kind> = Vec::new();
    for line in table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let mut values = line.trim_start();
        if !line.starts_with(' ')
            && let Some((names, rest)) = line.split_once(": ")
        {
            let words = names.trim_start_matches('*').split(", ").map(|name| name.split(' ').collect());
            kinds.push(Kind { names: words.collect(), values: Vec::new(), is_format: names.starts_with('*') });
            values = rest;
        }
        let unescaped = |value: &str| value.replace('⏎', "\n").replace('␍', "\r").replace('⇥', "\t");
        kinds.last_mut().into_iter().for_each(|kind| kind.values.extend(values.split(" ¦ ").map(unescaped)));
    }
    kinds
}

/// The texts for the longest known ending of these words: "product name" comes before "name".
pub(crate) fn texts_for(words: &[String]) -> Option<&'static Kind> {
    longest_match(&TEXTS, words)
}

pub(crate) fn numbers_for(words: &[String]) -> Option<&'static Kind> {
    longest_match(&NUMBERS, words)
}

fn longest_match(kinds: &'static [Kind], words: &[String]) -> Option<&'static Kind> {
    let is_same = |(known, word): (&&str, &String)| word == known || word.strip_suffix('s') == Some(known);
    (0..words.len()).find_map(|start| {
        let is_ending =
            |name: &Vec<&str>| name.len() == words.len() - start && name.iter().zip(&words[start..]).all(is_same);
        kinds.iter().find(|kind| kind.names.iter().any(is_ending))
    })
}

/// A plausible text for a name. Whole words must match: `urlString` is a URL, but `update` is no date.
pub(crate) fn by_name(name: &str) -> Option<&'static str> {
    let name = ["String", "Str", "Text"].iter().find_map(|kind| name.strip_suffix(kind)).unwrap_or(name);
    texts_for(&words_of(name)).map(|kind| kind.values[0].as_str())
}

/// The formats that one of these words names, as "json" does in `JsonReader`.
pub(crate) fn formats_in(words: &[String]) -> impl Iterator<Item = &'static Kind> {
    formats().filter(|kind| kind.names.iter().any(|name| words.windows(name.len()).any(|run| run == name)))
}

pub(crate) fn formats() -> impl Iterator<Item = &'static Kind> {
    TEXTS.iter().filter(|kind| kind.is_format)
}

/// Everyday words, for a text of which nothing is known.
pub(crate) fn plain_words() -> &'static [String] {
    &TEXTS[0].values
}

/// Small numbers that differ from each other, and from their sums and products.
pub(crate) fn plain_numbers() -> &'static Kind {
    &NUMBERS[0]
}

pub(super) fn all_texts() -> impl Iterator<Item = &'static str> {
    TEXTS.iter().flat_map(|kind| &kind.values).map(String::as_str)
}

pub(super) fn has_number(value: i64) -> bool {
    static ALL: LazyLock<Vec<i64>> =
        LazyLock::new(|| NUMBERS.iter().flat_map(|kind| &kind.values).filter_map(|it| it.parse().ok()).collect());
    ALL.contains(&value)
}
