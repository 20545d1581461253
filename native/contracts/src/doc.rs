//! A Javadoc comment as plain text.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

static INLINE_TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{@(\w+)\s*([^{}]*)\}"));
static MARKUP: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)</?(?:[a-z]{2,}|h\d|[abipu])\b[^<>]*>"));

pub(crate) struct Doc {
    pub body: String,
    /// Each block tag, without its `@`, and its text.
    pub tags: Vec<(String, String)>,
}

impl Doc {
    pub fn read(comment: &str) -> Doc {
        let mut sections = vec![String::new()];
        let inside = comment.trim_start_matches("/**").trim_end_matches("*/");
        for line in inside.lines().map(|line| line.trim_start().trim_start_matches('*').trim()) {
            sections.extend(line.starts_with('@').then(String::new));
            sections.last_mut().into_iter().for_each(|section| section.extend([line, " "]));
        }
        let tag = |section: &String| {
            let (name, text) = section[1..].split_once(' ').unwrap_or_default();
            (name.to_owned(), plain(text))
        };
        Doc { body: plain(&sections[0]), tags: sections[1..].iter().map(tag).collect() }
    }

    pub fn tagged<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = &'a str> {
        self.tags.iter().filter(|(name, _)| names.contains(&name.as_str())).map(|(_, text)| text.as_str())
    }

    pub fn text(&self) -> String {
        let tags = self.tags.iter().map(|(name, text)| format!("\n@{name} {text}"));
        [self.body.clone()].into_iter().chain(tags).collect()
    }
}

pub(crate) fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a built-in pattern parses")
}

fn plain(text: &str) -> String {
    // Escape the brackets in an inline tag, so that the `<T>` of `{@code List<T>}` is not removed as HTML.
    let inline = |found: &Captures| match &found[1] {
        "inheritDoc" => "(as inherited)".to_owned(),
        _ => found[2].replace('<', "&lt;"),
    };
    let text = INLINE_TAG.replace_all(text, inline);
    let text = MARKUP.replace_all(&text, |found: &Captures| if found[0].len() > 3 { "" } else { " " });
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&le;", "<="), ("&ge;", ">="), ("&nbsp;", " "), ("&amp;", "&")];
    let text = entities.iter().fold(text.into_owned(), |text, (entity, plain)| text.replace(entity, plain));
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
