//! Which model is asked, and within which limits.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::{ApiKey, Usage};

/// OpenAI and Anthropic charge this share of the input price on top for a token that they write to their prompt cache.
const CACHE_WRITE_SURCHARGE: f64 = 0.25;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub provider: Provider,
    pub url: Option<String>,
    pub model: Option<String>,
    /// The shell command that stands for the model, for [`Provider::Command`].
    pub command: Option<String>,
    pub command_dir: PathBuf,
    pub key: Option<ApiKey>,
    /// The header that carries the key, in place of the provider's usual one.
    pub key_header: Option<String>,
    /// Further headers, each as `Name: value`.
    pub headers: Vec<String>,
    pub context_tokens: u32,
    pub output_tokens: u32,
    /// The time limit for one attempt.
    pub timeout: Duration,
    pub retries: u32,
    /// The wait before the first retry. It doubles with each further one, unless the server says how long to wait.
    pub first_wait: Duration,
    pub concurrency: usize,
    /// The time at which running calls are abandoned, and no more are made.
    pub deadline: Option<Instant>,
    pub budget: Budget,
    pub cache_dir: Option<PathBuf>,
    pub transcript_dir: PathBuf,
    /// The file that holds the most that this client may have spent, for the run that takes over if this one is killed.
    pub journal: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    #[default]
    OpenAi,
    Anthropic,
    Ollama,
    Command,
}

/// What a client may spend.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    pub tokens: Option<u64>,
    /// The most money to spend. It needs `prices`.
    pub cost: Option<f64>,
    pub prices: Option<Prices>,
}

/// The prices of a million tokens.
#[derive(Clone, Copy, Debug)]
pub struct Prices {
    pub input: f64,
    pub output: f64,
}

impl Budget {
    pub(crate) fn cost_of(&self, usage: Usage) -> Option<f64> {
        let input = usage.input as f64 + usage.cache_writes as f64 * CACHE_WRITE_SURCHARGE;
        self.prices.map(|prices| (input * prices.input + usage.output as f64 * prices.output) / 1e6)
    }
}
