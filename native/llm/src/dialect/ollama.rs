//! Ollama's own API. Its OpenAI-style `/v1` takes no context size, and silently cuts a long prompt.

use serde_json::{Value, json};

use super::{Completion, Dialect, messages_with_system, text_of};
use crate::{Prompt, Settings};

pub(crate) struct Ollama;

impl Dialect for Ollama {
    fn path(&self, base: &str) -> String {
        let root = ["/api/chat", "/api", "/v1/chat/completions", "/v1"].iter().find_map(|end| base.strip_suffix(end));
        format!("{}/api/chat", root.unwrap_or(base))
    }

    fn body(&self, settings: &Settings, prompt: &Prompt) -> Value {
        json!({
            "model": settings.model,
            "messages": messages_with_system(prompt),
            "stream": false,
            "truncate": false,
            "shift": false,
            "options": {
                "num_ctx": settings.context_tokens,
                "num_predict": settings.output_tokens,
                "temperature": prompt.temperature,
            },
        })
    }

    fn read(&self, json: &Value) -> Option<Completion> {
        Some(Completion {
            text: text_of(&json.get("message").filter(|message| message.is_object())?["content"]),
            cut_short: json["done_reason"] == "length" || json["done"] == false,
            filtered: false,
            input: json["prompt_eval_count"].as_u64(),
            output: json["eval_count"].as_u64(),
            cache_writes: 0,
        })
    }
}
