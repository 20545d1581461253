//! Makes the model's client from the `llm.*` options.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use mockless_agents::model::{Answer, Question, Silence};
use mockless_agents::{Model, Prompts};
use mockless_llm::{Budget, Client, LlmError, Prices, Prompt};
use mockless_model::ClassName;
use mockless_project::{Engine, EngineError, Event, Events, LlmOptions, Settings};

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

pub fn prompts(llm: &LlmOptions) -> Result<Prompts, EngineError> {
    Prompts::load(llm.prompt_dir.as_deref())
        .map_err(|error| EngineError::Input(format!("{error} Fix it, or leave {{option:llm.promptDir}} unset.")))
}

/// Lets the agents ask the model through a [`Client`], which files the transcripts under `class`.
pub struct ModelFor<'a, 'c> {
    pub client: &'a Client<'c>,
    pub class: &'a ClassName,
}

impl Model for ModelFor<'_, '_> {
    fn ask(&self, question: &Question) -> Result<Answer, Silence> {
        let prompt = Prompt {
            subject: self.class.binary(),
            step: question.step.to_owned(),
            system: question.system.to_owned(),
            text: question.text.to_owned(),
            cache_text: Some(question.gist.to_owned()),
            temperature: question.temperature,
        };
        match self.client.ask(&prompt) {
            Ok(reply) => Ok(Answer {
                text: reply.text,
                is_cut_short: reply.cut_short,
                is_cached: reply.cached,
                input_tokens: reply.usage.input,
                output_tokens: reply.usage.output,
                is_estimate: reply.usage.estimated,
            }),
            Err(LlmError::Overflow(_)) => Err(Silence::TooLong),
            Err(LlmError::Failed(why)) => Err(Silence::Failed(why)),
            Err(LlmError::Stopped(_) | LlmError::Cancelled) => Err(Silence::Ended),
        }
    }
}
