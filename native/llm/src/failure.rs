//! Why an attempt gave no answer. Servers share no format for errors, so this goes by status and wording.

use std::time::Duration;

use serde_json::Value;

use crate::{Stop, StopCode, Usage};

const LONGEST_MESSAGE: usize = 500;

const OVERFLOW: [&str; 10] = [
    "exceed_context_size_error",
    "context_length_exceeded",
    "maximum context length",
    "prompt is too long",
    "input is too long",
    "exceeds the context",
    "exceed context limit",
    "longer than the maximum model length",
    "exceeds the maximum number of tokens",
    "request_too_large",
];
/// Phrases that mean a spent quota. Gemini says "exceeded your current quota" of its limit per minute too.
const QUOTA: [&str; 9] = [
    "insufficient_quota",
    "billing_hard_limit",
    "billing_error",
    "credit balance",
    "insufficient credits",
    "spend limit",
    "spend_limit",
    "spending cap",
    "api usage limits",
];
const BAD_KEY: [&str; 2] = ["api key not valid", "api_key_invalid"];

/// The statuses of a gateway that stopped waiting for the model or lost its reply. The model's work is still billed.
const LOST_REPLY: [u64; 5] = [408, 502, 504, 520, 524];

#[derive(Debug)]
pub(crate) enum Failure {
    Overflow(String),
    /// The server refuses the request's JSON. It may accept it without a field that the message names.
    BadRequest(String),
    /// The server will not answer this prompt, though it may answer others.
    Refused(String),
    /// The provider's content filter withheld the answer, whose tokens are still billed.
    Filtered(Usage),
    /// The server has had too many calls or tokens in a short time. `wait` is the pause that it asks for.
    RateLimited {
        message: String,
        wait: Option<Duration>,
    },
    /// The same call may succeed later.
    Transient {
        message: String,
        wait: Option<Duration>,
        /// The model may have done its work, and only the reply been lost.
        may_be_billed: bool,
    },
    Unreachable(String),
    /// No usable reply came, as after a timeout, but the call may be billed. So it is not retried.
    Abandoned(String),
    Fatal(Stop),
}

/// An error as a server sent it.
pub(crate) struct ErrorResponse<'a> {
    pub status: u16,
    pub body: &'a str,
    pub wait: Option<Duration>,
}

impl ErrorResponse<'_> {
    pub fn classify(&self) -> Failure {
        let json: Value = serde_json::from_str(self.body).unwrap_or_default();
        // Gateways send their 200 before the model fails, and put the real status inside.
        let status = match (self.status, json.pointer("/error/code").and_then(Value::as_u64)) {
            (200..300, Some(inner @ 400..600)) => inner,
            (status, _) => status.into(),
        };
        let said = message_in(&json).unwrap_or_else(|| self.body.to_owned());
        let message = format!("HTTP {status}: {}", excerpt(&said));
        let body = self.body.to_ascii_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| body.contains(phrase));
        let wait = self.wait.or_else(|| retry_delay_in(&json));
        let transient = |message| Failure::Transient { message, wait, may_be_billed: LOST_REPLY.contains(&status) };
        match status {
            _ if status == 402 || says(&QUOTA) => Failure::Fatal(Stop {
                code: StopCode::Quota,
                message: format!("The provider's quota is spent ({message}). Raise it, and run again."),
            }),
            429 => Failure::RateLimited { message, wait },
            _ if status == 413 || is_overflow(&body) => Failure::Overflow(message),
            _ if says(&["content_filter", "moderation"]) => Failure::Refused(message),
            _ if matches!(status, 401 | 403) || says(&BAD_KEY) => Failure::fatal(format!(
                "The server refused access ({message}). Check the key that {{option:llm.apiKeyEnv}} or \
                 {{option:llm.serverId}} leads to."
            )),
            407 => Failure::fatal(format!(
                "The proxy refused access ({message}). Check the user name and password in HTTP_PROXY or ALL_PROXY."
            )),
            404 | 405 => Failure::fatal(format!(
                "The server has no such model or path ({message}). Check {{option:llm.model}}, {{option:llm.url}} and \
                 {{option:llm.provider}}."
            )),
            // This is how llama.cpp refuses JSON that it cannot read, which no retry will change.
            500 if says(&["json.exception"]) => Failure::Refused(message),
            408 | 409 | 500 | 502..600 => transient(message),
            200..300 if says(&["overloaded", "rate_limit", "rate limit"]) => transient(message),
            200..300 => Failure::Abandoned(message),
            400 | 422 => Failure::BadRequest(message),
            _ => Failure::Refused(message),
        }
    }
}

impl Failure {
    pub fn fatal(message: String) -> Failure {
        Failure::Fatal(Stop { code: StopCode::Failed, message })
    }
}

pub(crate) fn is_overflow(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    OVERFLOW.iter().any(|phrase| text.contains(phrase))
}

/// Shortens another program's output to one line, without control characters that could act on the user's terminal.
pub(crate) fn excerpt(text: &str) -> String {
    let words: Vec<&str> =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|it| !it.is_empty()).collect();
    let line = words.join(" ");
    match line.char_indices().nth(LONGEST_MESSAGE) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None if line.is_empty() => "no message".to_owned(),
        None => line,
    }
}

/// The wait that Gemini asks for. It sends no `Retry-After`, but a detail such as `"retryDelay": "26s"`.
fn retry_delay_in(json: &Value) -> Option<Duration> {
    let details = json.get(0).unwrap_or(json)["error"]["details"].as_array()?;
    let delay = details.iter().find_map(|detail| detail["retryDelay"].as_str())?;
    Duration::try_from_secs_f64(delay.strip_suffix('s')?.parse().ok()?).ok()
}

fn message_in(json: &Value) -> Option<String> {
    match json {
        Value::String(text) => Some(text.clone()),
        Value::Array(items) => items.iter().find_map(message_in),
        _ => ["error", "message", "detail", "errors"].iter().find_map(|name| message_in(json.get(name)?)),
    }
}
