//! The model's API key, in a type that can be neither printed nor serialised.

use std::fmt;

use serde::Deserialize;

const HIDDEN: &str = "[key]";
/// A key shorter than this, such as a local server's `password`, may occur in Java code by chance, and is left there.
const SHORTEST_UNIQUE: usize = 12;

#[derive(Clone, Deserialize)]
#[serde(transparent)]
pub struct ApiKey(String);

impl ApiKey {
    pub fn new(key: impl Into<String>) -> ApiKey {
        ApiKey(key.into())
    }

    /// Whether `text` is the key, or contains it where the key is too long to be there by chance.
    pub fn is_in(&self, text: &str) -> bool {
        let key = self.reveal();
        !key.is_empty() && (text.trim() == key || (key.len() >= SHORTEST_UNIQUE && text.contains(key)))
    }

    /// The key itself. It is trimmed, because one read from a file often ends with a line break.
    pub(crate) fn reveal(&self) -> &str {
        self.0.trim()
    }

    pub(crate) fn hide_in_source(&self, text: &str) -> String {
        if self.reveal().len() >= SHORTEST_UNIQUE { self.hide_in_message(text) } else { text.to_owned() }
    }

    pub(crate) fn hide_in_message(&self, text: &str) -> String {
        if self.reveal().is_empty() { text.to_owned() } else { text.replace(self.reveal(), HIDDEN) }
    }
}

impl fmt::Debug for ApiKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(HIDDEN)
    }
}
