//! Makes the model's client from the `llm.*` options.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use mockless_llm::{Budget, Client, Prices};
use mockless_project::{Engine, EngineError, Event, Events, Settings};

/// Returns a client for the model, or None for the `search` engine. Nothing is sent until the client is asked.
pub fn open<'a>(
    settings: &Settings,
    deadline: Option<Instant>,
    events: Events<'a>,
    cancel: &'a AtomicBool,
) -> Result<Option<Client<'a>>, EngineError> {
    if settings.search.engine == Engine::Search {
        return Ok(None);
    }
    let no_model = "This engine needs a model. Set {option:llm.provider}, or pass {option:engine=search}.";
    let llm = settings.llm.as_ref().ok_or_else(|| EngineError::Input(no_model.to_owned()))?;
    let client = mockless_llm::Settings {
        provider: llm.provider,
        url: llm.url.clone(),
        model: llm.model.clone(),
        command: llm.command.clone(),
        command_dir: llm.command_dir.clone(),
        key: llm.key(),
        key_header: llm.api_key_header.clone(),
        headers: llm.headers.clone(),
        context_tokens: llm.context_tokens,
        output_tokens: llm.output_tokens,
        timeout: Duration::from_secs_f64(llm.timeout_seconds),
        retries: llm.retries,
        first_wait: Duration::from_secs(1),
        concurrency: llm.concurrency,
        deadline,
        budget: Budget {
            tokens: llm.token_budget.map(|most| most.saturating_sub(llm.tokens_spent)),
            cost: llm.cost_budget.map(|most| most - llm.cost_spent),
            prices: llm.input_price.zip(llm.output_price).map(|(input, output)| Prices { input, output }),
        },
        cache_dir: llm.cache.then(|| settings.state_dir.join("replies")),
        transcript_dir: settings.work_dir.join("llm"),
        journal: llm.journal.clone(),
    };
    let warn = move |message| events(Event::Warning { message });
    Client::new(client, cancel, warn).map(Some).map_err(EngineError::Input)
}
