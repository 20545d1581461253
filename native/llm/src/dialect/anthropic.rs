//! Anthropic's Messages API.

use serde_json::{Value, json};
use ureq::http::Uri;

use super::{Adaptation, Completion, Dialect, text_of};
use crate::{Prompt, Settings};

pub(crate) struct Anthropic;

impl Dialect for Anthropic {
    fn path(&self, base: &str) -> String {
        format!("{}/v1/messages", base.trim_end_matches("/messages").trim_end_matches("/v1"))
    }

    fn key_header(&self, _url: &Uri) -> &'static str {
        "x-api-key"
    }

    fn headers(&self) -> &'static [(&'static str, &'static str)] {
        &[("anthropic-version", "2023-06-01")]
    }

    fn body(&self, settings: &Settings, prompt: &Prompt) -> Value {
        let mut body = json!({
            "model": settings.model,
            "messages": [{ "role": "user", "content": prompt.text }],
            // Anthropic's temperature goes up to 1, and that of the others up to 2.
            "temperature": prompt.temperature.min(1.0),
            "max_tokens": settings.output_tokens,
        });
        if !prompt.system.is_empty() {
            body["system"] = json!(prompt.system);
        }
        body
    }

    fn adaptations(&self) -> &'static [Adaptation] {
        &[Adaptation::NoTemperature]
    }

    fn read(&self, json: &Value) -> Option<Completion> {
        let count = |name: &str| json["usage"][name].as_u64();
        let inputs = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"];
        Some(Completion {
            text: text_of(json.get("content")?),
            cut_short: matches!(json["stop_reason"].as_str(), Some("max_tokens" | "model_context_window_exceeded")),
            filtered: json["stop_reason"] == "refusal",
            input: inputs.into_iter().filter_map(count).reduce(u64::saturating_add),
            output: count("output_tokens"),
            cache_writes: count("cache_creation_input_tokens").unwrap_or(0),
        })
    }
}
