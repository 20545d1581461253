//! The JSON protocols of model servers. Each sends as few fields as it can, since some servers refuse unknown ones.

pub(crate) mod anthropic;
pub(crate) mod ollama;
pub(crate) mod openai;

use serde_json::{Value, json};
use ureq::http::Uri;

use crate::{Prompt, Settings};

pub(crate) trait Dialect: Sync {
    /// Returns the path to post to. `base` is the path of the user's URL, without a closing slash.
    fn path(&self, base: &str) -> String;

    fn key_header(&self, _url: &Uri) -> &'static str {
        "authorization"
    }

    fn headers(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    fn body(&self, settings: &Settings, prompt: &Prompt) -> Value;

    /// The changes to `body` that a server of this kind may ask for.
    fn adaptations(&self) -> &'static [Adaptation] {
        &[]
    }

    /// Reads a response. `None` if it is not a reply of this protocol.
    fn read(&self, json: &Value) -> Option<Completion>;
}

pub(crate) struct Completion {
    pub text: String,
    pub cut_short: bool,
    pub filtered: bool,
    pub input: Option<u64>,
    pub output: Option<u64>,
    pub cache_writes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Adaptation {
    NoTemperature,
    MaxCompletionTokens,
    NoSystemRole,
}

impl Adaptation {
    pub fn is_asked_for_by(self, message: &str) -> bool {
        let message = message.to_ascii_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
        match self {
            Adaptation::NoTemperature => says(&["temperature"]),
            // Rename `max_tokens` only if the field itself is refused. If its value is, the user has to lower it.
            Adaptation::MaxCompletionTokens => says(&["max_tokens"]) && !says(&["too large", "at most", "less than"]),
            Adaptation::NoSystemRole => says(&["'system'", "system role", "developer instruction"]),
        }
    }

    pub fn apply(self, body: &mut Value) {
        let Some(fields) = body.as_object_mut() else { return };
        match self {
            Adaptation::NoTemperature => drop(fields.remove("temperature")),
            Adaptation::MaxCompletionTokens => {
                let limit = fields.remove("max_tokens");
                fields.extend(limit.map(|limit| ("max_completion_tokens".to_owned(), limit)));
            }
            Adaptation::NoSystemRole => {
                if let Some(Value::Array(messages)) = fields.get_mut("messages")
                    && messages.len() > 1
                    && messages[0]["role"] == "system"
                {
                    let system = text_of(&messages.remove(0)["content"]);
                    messages[0]["content"] = format!("{system}\n\n{}", text_of(&messages[0]["content"])).into();
                }
            }
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Adaptation::NoTemperature => "The model takes no temperature, so {option:llm.temperature} has no effect.",
            Adaptation::MaxCompletionTokens => "The model refuses max_tokens, so max_completion_tokens is sent.",
            Adaptation::NoSystemRole => "The model takes no system message, so that text opens the first message.",
        }
    }
}

fn messages_with_system(prompt: &Prompt) -> Vec<Value> {
    let system = (!prompt.system.is_empty()).then(|| json!({ "role": "system", "content": prompt.system }));
    system.into_iter().chain([json!({ "role": "user", "content": prompt.text })]).collect()
}

/// The text of a message's content, which is a string, null, or a list of parts. Reasoning parts are left out.
fn text_of(content: &Value) -> String {
    match content {
        Value::Array(parts) => {
            parts.iter().filter(|it| it["type"] == "text").filter_map(|it| it["text"].as_str()).collect()
        }
        _ => content.as_str().unwrap_or_default().to_owned(),
    }
}
