//! Chat completions, as OpenAI, Azure, vLLM, llama.cpp, OpenRouter and Gemini serve them.

use serde_json::{Value, json};
use ureq::http::Uri;

use super::{Adaptation, Completion, Dialect, messages_with_system, text_of};
use crate::{Prompt, Settings};

pub(crate) struct OpenAi;

impl Dialect for OpenAi {
    fn path(&self, base: &str) -> String {
        let base = if base.is_empty() { "/v1" } else { base.trim_end_matches("/chat/completions") };
        format!("{base}/chat/completions")
    }

    fn key_header(&self, url: &Uri) -> &'static str {
        let is_azure = url.host().is_some_and(|host| host.ends_with(".azure.com"))
            || url.query().is_some_and(|query| query.contains("api-version="));
        if is_azure { "api-key" } else { "authorization" }
    }

    /// Sends `max_tokens`, not `max_completion_tokens`. A server that wants the newer name says so, but one that wants
    /// the older ignores the newer and sets no limit.
    fn body(&self, settings: &Settings, prompt: &Prompt) -> Value {
        json!({
            "model": settings.model,
            "messages": messages_with_system(prompt),
            "temperature": prompt.temperature,
            "max_tokens": settings.output_tokens,
        })
    }

    fn adaptations(&self) -> &'static [Adaptation] {
        &[Adaptation::MaxCompletionTokens, Adaptation::NoTemperature, Adaptation::NoSystemRole]
    }

    fn read(&self, json: &Value) -> Option<Completion> {
        let choice = json["choices"].get(0).filter(|choice| choice["error"].is_null())?;
        let count = |name: &str| json["usage"][name].as_u64();
        // Gemini's reasoning is paid for, but shows only in the total.
        let beyond_prompt =
            count("total_tokens").zip(count("prompt_tokens")).map(|(all, input)| all.saturating_sub(input));
        Some(Completion {
            text: text_of(&choice["message"]["content"]),
            cut_short: choice["finish_reason"] == "length",
            filtered: choice["finish_reason"] == "content_filter",
            input: count("prompt_tokens"),
            output: count("completion_tokens").max(beyond_prompt),
            cache_writes: json["usage"]["prompt_tokens_details"]["cache_write_tokens"].as_u64().unwrap_or(0),
        })
    }
}
