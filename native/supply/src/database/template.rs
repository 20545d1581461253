//! Fills in `TestDatabase.txt`, which has `{{name}}` for a value, and lines `//if part`, `//else` and `//end`.

use std::collections::{BTreeMap, BTreeSet};

use mockless_model::Code;

const TEMPLATE: &str = include_str!("TestDatabase.txt");

#[derive(Clone, Default, PartialEq)]
pub(super) struct Template {
    parts: BTreeSet<&'static str>,
    values: BTreeMap<&'static str, String>,
}

impl Template {
    pub fn code(&self, name: &str) -> Code {
        let (mut text, mut open) = (String::new(), Vec::new());
        for line in TEMPLATE.lines() {
            if let Some(part) = line.strip_prefix("//if ") {
                open.push(self.parts.contains(part));
            } else if line == "//else" {
                let was_taken = open.pop().unwrap_or_default();
                open.push(!was_taken);
            } else if line == "//end" {
                open.pop();
            } else if open.iter().all(|is_taken| *is_taken) {
                let mut filled = line.replace("{{name}}", name);
                for (key, value) in &self.values {
                    filled = filled.replace(&format!("{{{{{key}}}}}"), value);
                }
                if !filled.is_empty() || line.is_empty() {
                    text = text + &filled + "\n";
                }
            }
        }
        Code::template(&text)
    }

    pub fn include(&mut self, part: &'static str, is_wanted: bool) {
        if is_wanted {
            self.parts.insert(part);
        }
    }

    pub fn set(&mut self, key: &'static str, java: impl Into<String>) {
        self.values.insert(key, java.into());
    }

    /// Sets a value to statements of a method's body.
    pub fn set_statements(&mut self, key: &'static str, statements: impl IntoIterator<Item = String>) {
        self.set(key, statements.into_iter().map(|it| format!("        {it}")).collect::<Vec<_>>().join("\n"));
    }
}

/// A Java string of the project's text. The signs that mean something to a template are escaped too.
pub(super) fn quoted(text: &str) -> String {
    let escaped = |next: char| match next {
        '"' | '\\' => format!("\\{next}"),
        '#' | '{' | '\0'..' ' => format!("\\{:03o}", u32::from(next)),
        _ => next.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

pub(super) fn all_quoted(texts: &[String]) -> String {
    texts.iter().map(|text| quoted(text)).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_projects_text_stays_text() {
        assert_eq!(quoted("a\"); #b# {{name}}\n\\u0022"), r#""a\"); \043b\043 \173\173name}}\012\\u0022""#);
    }
}
