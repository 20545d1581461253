//! The texts that the project itself words: its string constants, its bundles, and the names that it declares.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use mockless_model::{Literal, Origin};
use walkdir::WalkDir;

use crate::ClassIndex;

/// A larger `.properties` file is data, and no bundle of messages.
const LARGEST_BUNDLE: u64 = 1 << 20;

pub(crate) struct Texts {
    sorted: Vec<String>,
    before_numbers: BTreeSet<String>,
}

impl ClassIndex {
    /// The project's texts that start with `prefix`. Each is a fixed part of a constant, a format or a message in a
    /// bundle, from its first letter to its last, or else the name of a class or field.
    pub fn project_texts_from(&self, prefix: &str) -> &[String] {
        let texts = &self.texts().sorted;
        let rest = &texts[texts.partition_point(|text| text.as_str() < prefix)..];
        &rest[..rest.partition_point(|text| text.starts_with(prefix))]
    }

    /// Whether one of the project's formats goes on from this text with a number, as with `%d`.
    pub fn leads_to_formatted_number(&self, text: &str) -> bool {
        self.texts().before_numbers.contains(text)
    }

    fn texts(&self) -> &Texts {
        self.tables.texts.get_or_init(|| self.find_texts())
    }

    fn find_texts(&self) -> Texts {
        let mut whole: Vec<String> = self.project_folders().flat_map(bundle_messages).collect();
        for name in self.names(Origin::Project) {
            let (Some(class), Some(code)) = (self.class(&name), self.code(&name)) else { continue };
            let of_fields = class.fields.iter().filter_map(|field| field.constant.as_ref());
            let constants = code.methods.iter().flat_map(|method| &method.constants).chain(of_fields);
            whole.extend(constants.filter_map(Literal::text).map(|text| text.to_string()));
            whole.extend([name.binary(), class.simple_name().to_owned()]);
            whole.extend(class.fields.iter().map(|field| field.name.to_string()));
        }
        let (mut texts, mut before_numbers) = (BTreeSet::new(), BTreeSet::new());
        let trimmed = |part: &str| part.trim_matches(|it: char| !it.is_alphabetic()).to_owned();
        for text in &whole {
            // `MessageFormat` prints two apostrophes as one, and `String.format` two percent signs.
            for spelling in [text.clone(), text.replace("''", "'").replace("%%", "%")] {
                for (part, placeholder) in fixed_parts(&spelling).into_iter().chain([(spelling.as_str(), "")]) {
                    texts.extend(part.lines().map(trimmed));
                    if placeholder.ends_with(['d', 'f']) || placeholder.contains(",number") {
                        before_numbers.extend(part.lines().last().map(trimmed));
                    }
                }
            }
        }
        texts.remove("");
        Texts { sorted: texts.into_iter().collect(), before_numbers }
    }
}

/// The fixed parts of a format, each with the placeholder after it, such as `%s`, `%1$.2f`, `{}`, `{0,number}` and `${name}`.
fn fixed_parts(format: &str) -> Vec<(&str, &str)> {
    let (mut parts, mut rest) = (Vec::new(), format);
    while let Some(start) = rest.find(['%', '{']) {
        let after = &rest[start + 1..];
        let end = if rest[start..].starts_with('%') {
            after
                .find(|it: char| !it.is_ascii_digit() && !"$.,-+#".contains(it))
                .filter(|&at| after.as_bytes()[at].is_ascii())
        } else {
            after
                .find(|it: char| !it.is_ascii_alphanumeric() && !",.#_".contains(it))
                .filter(|&at| after[at..].starts_with('}'))
        };
        let (placeholder, later) = after.split_at(end.map_or(0, |end| end + 1));
        parts.push((&rest[..start], placeholder));
        rest = later;
    }
    parts.push((rest, ""));
    parts
}

/// The values in the `.properties` files below a folder.
fn bundle_messages(folder: &Path) -> Vec<String> {
    let mut messages = Vec::new();
    for entry in WalkDir::new(folder).into_iter().flatten() {
        let is_bundle = entry.path().extension().is_some_and(|it| it == "properties")
            && entry.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_BUNDLE);
        if is_bundle && let Ok(bytes) = fs::read(entry.path()) {
            let text = String::from_utf8_lossy(&bytes);
            let lines = text.lines().map(str::trim).filter(|line| !line.starts_with(['#', '!']));
            // A line without a separator goes on with the value before it. An escape ends a fixed part.
            let values = lines.map(|line| line.split_once(['=', ':']).map_or(line, |(_, value)| value));
            messages.extend(values.flat_map(|value| value.split("\\n")).map(|value| value.replace('\\', "")));
        }
    }
    messages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_is_split_at_each_kind_of_placeholder() {
        assert_eq!(fixed_parts("Only %d of %2$s left"), [("Only ", "d"), (" of ", "2$s"), (" left", "")]);
        assert_eq!(fixed_parts("No {} in {0,number}"), [("No ", "}"), (" in ", "0,number}"), ("", "")]);
        assert_eq!(fixed_parts("Cart{size=%é"), [("Cart", ""), ("size=", ""), ("é", "")]);
    }
}
