//! Asks a language model, within budgets. It is the only HTTP in the engine, and knows nothing of Java or of tests.

mod budget;
mod cache;
mod client;
mod command;
mod dialect;
mod failure;
mod forward;
mod halt;
mod http;
mod key;
mod lookup;
mod proxy;
mod reasoning;
#[cfg(feature = "scripted")]
pub mod scripted;
mod settings;
mod tokens;
mod transcript;

use std::ops::AddAssign;

pub use client::Client;
pub use key::ApiKey;
use serde::{Deserialize, Serialize};
pub use settings::{Budget, Prices, Provider, Settings};

#[derive(Clone, Debug)]
pub struct Prompt {
    /// The class that the prompt is about. It and `step` only name the call's transcript file, and are not sent.
    pub subject: String,
    pub step: String,
    pub system: String,
    pub text: String,
    pub temperature: f64,
    /// If set, it replaces `text` in the cache key. That is for a `text` with hints that differ from run to run.
    pub cache_text: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Reply {
    /// The answer without the model's reasoning. It may be empty.
    pub text: String,
    /// Whether the model ran into a token limit before it had finished.
    pub cut_short: bool,
    pub usage: Usage,
    /// Whether the reply came from the cache. Then nothing was paid, and `usage` is that of the original call.
    pub cached: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub input: u64,
    pub output: u64,
    /// The part of the input that the provider wrote to its own prompt cache, which costs more.
    #[serde(default, rename = "cacheWrites")]
    pub cache_writes: u64,
    /// Whether some of the figures are our estimates, and not a server's counts.
    pub estimated: bool,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum LlmError {
    /// The server finds the prompt too long. A shorter one may do.
    #[error("The prompt is too long for the model: {0}")]
    Overflow(String),
    /// This call failed. Other prompts may still be answered.
    #[error("{0}")]
    Failed(String),
    /// No more calls are paid for. From now on only the cache answers.
    #[error("{0}")]
    Stopped(Stop),
    #[error("The run was cancelled.")]
    Cancelled,
}

/// Why a client makes no more calls.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Stop {
    pub code: StopCode,
    /// The cause and the next step. Options appear as `{option:NAME}`.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StopCode {
    Budget,
    Quota,
    OutOfTime,
    Failed,
}

/// What a client has used, with tokens and cost only for paid calls. Java reads it as `ModelUsage`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Totals {
    pub provider: Provider,
    pub name: Option<String>,
    /// The number of calls that the provider answered.
    pub calls: u64,
    pub cached_calls: u64,
    pub failed_calls: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// The tokens that the cached replies cost when they were first made.
    pub cached_tokens: u64,
    pub estimated: bool,
    pub cost: Option<f64>,
    /// The time of all calls added up, though they may have overlapped.
    pub seconds: f64,
    pub stopped: Option<Stop>,
}

/// A reply as the provider gave it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    text: String,
    cut_short: bool,
    usage: Usage,
}

/// Totals are stored as a journal during a run, so that Java's `Spending` knows what a killed run has spent.
impl mockless_store::Stored for Totals {
    const KIND: &str = "spending";
    const VERSION: u32 = 1;
    const IS_CACHE: bool = false;
}

impl Totals {
    /// Adds what another client of the same model has used, such as that of another shard.
    pub fn add(&mut self, other: Totals) {
        self.calls += other.calls;
        self.cached_calls += other.cached_calls;
        self.failed_calls += other.failed_calls;
        self.input_tokens = self.input_tokens.saturating_add(other.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(other.output_tokens);
        self.cached_tokens = self.cached_tokens.saturating_add(other.cached_tokens);
        self.estimated |= other.estimated;
        self.cost = self.cost.into_iter().chain(other.cost).reduce(|one, other| one + other);
        self.seconds += other.seconds;
        self.stopped = self.stopped.take().or(other.stopped);
    }
}

impl Usage {
    pub fn total(self) -> u64 {
        self.input.saturating_add(self.output)
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Usage) {
        self.input = self.input.saturating_add(other.input);
        self.output = self.output.saturating_add(other.output);
        self.cache_writes = self.cache_writes.saturating_add(other.cache_writes);
        self.estimated = self.estimated || other.estimated;
    }
}

/// Locks even a poisoned mutex. The data behind this crate's locks stays consistent when a thread panics.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
