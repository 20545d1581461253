//! Tells which texts a person would look something up by.

use std::sync::LazyLock;

use mockless_model::{Arg, Literal};
use regex_lite::Regex;

/// A name before its value, as in JSON, an attribute or a query.
static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"([A-Za-z][\w.-]*)(?:"\s*:|=)"#).expect("the pattern is valid"));

/// The keys that an argument of the test stands for: the names in it if it is a document, and else itself.
pub(super) fn keys_in(arg: &Arg) -> Vec<Arg> {
    let Arg::Literal(Literal::String(text)) = arg else { return vec![arg.clone()] };
    let text = text.to_string();
    let names = NAME.captures_iter(&text).map(|name| Arg::Literal(Literal::string(&name[1])));
    let is_document = text.contains(['"', '\n']) || text.starts_with(['{', '[', '<']);
    (!is_document).then(|| arg.clone()).into_iter().chain(names).collect()
}

/// Whether a constant of the code could be a key, unlike a message or a format.
pub(super) fn is_key(constant: &Literal) -> bool {
    let text = constant.text().map(|text| text.to_string()).unwrap_or_default();
    text.contains(char::is_alphanumeric) && text.chars().all(|next| next.is_alphanumeric() || "-_.:/@$".contains(next))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_document_is_no_key_but_its_names_are() {
        let text = |text: &str| Arg::Literal(Literal::string(text));
        assert_eq!(keys_in(&text(r#"{"name":"Ada","age":3}"#)), [text("name"), text("age")]);
        assert_eq!(keys_in(&text("Annual report")), [text("Annual report")]);
    }

    #[test]
    fn a_message_is_no_key() {
        assert!(is_key(&Literal::string("Content-Type")));
        assert!(!is_key(&Literal::string("No such room: %s")));
    }
}
