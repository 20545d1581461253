//! The options for a language model.

use std::env;
use std::path::PathBuf;

use mockless_llm::{ApiKey, Provider};
use serde::{Deserialize, Serialize};

/// The `llm.*` options; `docs/configuration.md` gives their meanings. They are serialised only for a class's
/// fingerprint, so `skip_serializing` marks those whose change is no reason to work on a class again.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct LlmOptions {
    pub provider: Provider,
    pub url: Option<String>,
    pub model: Option<String>,
    pub command: Option<String>,
    /// The folder in which `command` runs, which is the root of the build.
    #[serde(skip_serializing)]
    pub command_dir: PathBuf,
    /// The API key that the plugin found. If it is None, the key is read from the variable that `api_key_env` names.
    #[serde(skip_serializing)]
    pub api_key: Option<ApiKey>,
    #[serde(skip_serializing)]
    pub api_key_env: Option<String>,
    #[serde(skip_serializing)]
    pub api_key_header: Option<String>,
    /// Further HTTP headers, each as `Name: value`.
    #[serde(skip_serializing)]
    pub headers: Vec<String>,
    #[serde(skip_serializing)]
    pub timeout_seconds: f64,
    #[serde(skip_serializing)]
    pub retries: u32,
    #[serde(skip_serializing)]
    pub concurrency: usize,
    #[serde(skip_serializing)]
    pub cache: bool,
    #[serde(skip_serializing)]
    pub token_budget: Option<u64>,
    #[serde(skip_serializing)]
    pub cost_budget: Option<f64>,
    #[serde(skip_serializing)]
    pub input_price: Option<f64>,
    #[serde(skip_serializing)]
    pub output_price: Option<f64>,
    /// The tokens that earlier modules of the build have used of `token_budget`. `cost_spent` is the same for money.
    #[serde(skip_serializing)]
    pub tokens_spent: u64,
    #[serde(skip_serializing)]
    pub cost_spent: f64,
    /// The file in which spending is noted, so that a run that takes over from this one keeps within the same budget.
    #[serde(skip_serializing)]
    pub journal: Option<PathBuf>,

    pub temperature: f64,
    pub context_tokens: u32,
    pub output_tokens: u32,
    #[serde(skip_serializing)]
    pub prompt_dir: Option<PathBuf>,
    /// The percentage of lines at which the model stops working on a class.
    pub target_coverage: f64,
    pub tokens_per_class: u64,
    pub iterations: u32,
    pub repairs: u32,
    pub patience: u32,
    pub paths: usize,
    pub min_plans: usize,
    pub max_plans: usize,
    pub usages: usize,
    pub test_seconds: f64,
    pub slice_complexity: u32,
    #[serde(default)]
    pub polish_names: bool,
    #[serde(default)]
    pub polish_values: bool,
}

impl LlmOptions {
    /// Returns the key that the plugin found, or else the value of the variable that `api_key_env` names.
    pub fn key(&self) -> Option<ApiKey> {
        self.api_key.clone().or_else(|| env::var(self.api_key_env.as_ref()?).ok().map(ApiKey::new))
    }
}
