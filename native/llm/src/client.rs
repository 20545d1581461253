//! Makes one call to the model: the cache, the budgets, retries and the transcript.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use crate::budget::{Reservation, Spending};
use crate::cache::{self, Cache};
use crate::dialect::anthropic::Anthropic;
use crate::dialect::ollama::Ollama;
use crate::dialect::openai::OpenAi;
use crate::failure::Failure;
use crate::halt::Halt;
use crate::http::Http;
use crate::transcript::{Transcript, TranscriptFile};
use crate::{
    Answer, LlmError, Prompt, Provider, Reply, Settings, Stop, StopCode, Totals, command, lock, reasoning, tokens,
};

const MOST_FAILURES_IN_A_ROW: u32 = 3;
const LONGEST_BACKOFF: Duration = Duration::from_secs(30);
/// Multiplies the wait after a rate limit without a `Retry-After`, so that the retries outlast a limit per minute.
const RATE_LIMIT_PATIENCE: u32 = 5;
/// If a server asks for a longer wait than this, an hourly or daily quota is spent, and the client gives up.
const LONGEST_ASKED_WAIT: Duration = Duration::from_secs(120);

/// How long [`Client::probe`] waits. It exceeds the connect timeout, so a server that takes longer is up, but busy.
const PROBE_TIME: Duration = Duration::from_secs(12);

/// The connection to a model. A run has one, which its threads share.
pub struct Client<'a> {
    settings: Settings,
    /// `None` if the model is a command line.
    http: Option<Http>,
    spending: Spending,
    cache: Option<Cache>,
    transcript: Transcript,
    halt: Halt<'a>,
    warn: Box<dyn Fn(String) + Send + Sync + 'a>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    totals: Totals,
    failures_in_a_row: u32,
    warned_of: BTreeSet<&'static str>,
}

enum Attempt {
    Last(Result<Answer, LlmError>),
    Again { message: String, wait: Duration },
}

impl<'a> Client<'a> {
    /// Checks the settings, and makes no call. The error says which setting is wrong.
    pub fn new(
        settings: Settings,
        cancel: &'a AtomicBool,
        warn: impl Fn(String) + Send + Sync + 'a,
    ) -> Result<Client<'a>, String> {
        if settings.budget.cost.is_some() && settings.budget.prices.is_none() {
            return Err(
                "{option:llm.costBudget} needs {option:llm.inputPrice} and {option:llm.outputPrice}.".to_owned()
            );
        }
        let http = match settings.provider {
            Provider::OpenAi => Some(Http::new(&OpenAi, &settings, &warn)?),
            Provider::Anthropic => Some(Http::new(&Anthropic, &settings, &warn)?),
            Provider::Ollama => Some(Http::new(&Ollama, &settings, &warn)?),
            Provider::Command if settings.command.is_some() => None,
            Provider::Command => return Err("{option:llm.provider=command} needs {option:llm.command}.".to_owned()),
        };
        Ok(Client {
            http,
            spending: Spending::new(settings.budget, settings.concurrency),
            cache: settings.cache_dir.as_deref().map(Cache::open),
            transcript: Transcript::new(&settings.transcript_dir),
            halt: Halt { cancel, deadline: settings.deadline },
            warn: Box::new(warn),
            state: Mutex::default(),
            settings,
        })
    }

    /// Returns the reply, from the cache or the model. Threads beyond the limit on concurrency wait for their turn.
    pub fn ask(&self, prompt: &Prompt) -> Result<Reply, LlmError> {
        if self.halt.is_cancelled() {
            return Err(LlmError::Cancelled);
        }
        let mut prompt = prompt.clone();
        self.hide_key(&mut prompt.system);
        self.hide_key(&mut prompt.text);

        let file = self.cache.as_ref().map(|cache| cache.next_file(&self.settings, &prompt));
        let known = file.as_ref().and_then(|file| cache::load(file, |warning| self.warn_once("cache", &warning)));
        let (answer, cached) = match known {
            Some(answer) => {
                self.stored(self.transcript.page(&prompt).write_reply(&answer, true));
                let totals = &mut lock(&self.state).totals;
                totals.cached_calls += 1;
                totals.cached_tokens = totals.cached_tokens.saturating_add(answer.usage.total());
                (answer, true)
            }
            None => {
                let answer = self.pay_for(&prompt)?;
                // Do not cache the answer to a truncated prompt, or it would outlive the user's fix of the window.
                if self.read_whole_prompt(&prompt, &answer)
                    && let Some(file) = file
                {
                    self.stored(mockless_store::save(&file, &answer));
                }
                (answer, false)
            }
        };
        let text = reasoning::strip(&answer.text).to_owned();
        if text.is_empty() && answer.cut_short {
            self.warn_once(
                "reasoning",
                "The model used all of its output before it began to answer. Raise {option:llm.outputTokens}.",
            );
        }
        Ok(Reply { text, cut_short: answer.cut_short, usage: answer.usage, cached })
    }

    /// Finds out, at no cost in tokens, whether the model is certain not to answer. The error names the next step.
    pub fn probe(&self) -> Result<(), String> {
        if self.settings.budget.tokens == Some(0) {
            return Ok(());
        }
        let halt = Halt { deadline: Instant::now().checked_add(PROBE_TIME), ..self.halt };
        let outcome = match &self.http {
            Some(http) => http.probe(&self.settings, halt),
            None => command::probe(&self.settings),
        };
        match outcome {
            Err(Failure::Unreachable(message)) => Err(unreachable(&message)),
            Err(Failure::Fatal(stop)) => Err(stop.message),
            _ => Ok(()),
        }
    }

    /// Returns why the client has stopped making paid calls, or `None` if it has not.
    pub fn stopped(&self) -> Option<Stop> {
        lock(&self.state).totals.stopped.clone()
    }

    pub fn totals(&self) -> Totals {
        self.totals_of(&lock(&self.state))
    }

    fn totals_of(&self, state: &State) -> Totals {
        let spent = self.spending.spent();
        Totals {
            provider: self.settings.provider,
            name: self.settings.model.clone(),
            input_tokens: spent.input,
            output_tokens: spent.output,
            estimated: spent.estimated || self.settings.provider == Provider::Command,
            cost: self.settings.budget.cost_of(spent),
            ..state.totals.clone()
        }
    }

    fn pay_for(&self, prompt: &Prompt) -> Result<Answer, LlmError> {
        let reservation = self.admit(prompt)?;
        let page = self.transcript.page(prompt);
        self.stored(page.write_prompt());
        let start = Instant::now();
        let (outcome, reservation) = self.with_retries(prompt, reservation);
        let outcome = self.judge(outcome, start.elapsed());
        drop(reservation);
        self.write_journal();
        self.record(&page, &outcome);
        outcome
    }

    fn admit(&self, prompt: &Prompt) -> Result<Reservation<'_>, LlmError> {
        self.check_not_stopped()?;
        let admitted = self.spending.admit(tokens::at_most(prompt, self.settings.output_tokens), self.halt);
        let reservation = admitted.map_err(|stop| self.stop(stop))?.ok_or_else(|| self.halted())?;
        self.check_not_stopped()?;
        self.write_journal();
        Ok(reservation)
    }

    /// Retries until the outcome is final. Each attempt may be billed, so each has a reservation; the last one is
    /// returned.
    fn with_retries<'t>(
        &'t self,
        prompt: &Prompt,
        mut reservation: Reservation<'t>,
    ) -> (Result<Answer, LlmError>, Option<Reservation<'t>>) {
        let mut retry = 0;
        loop {
            let (message, wait) = match self.attempt(prompt, &mut reservation, retry) {
                Attempt::Last(outcome) => return (outcome, Some(reservation)),
                Attempt::Again { message, wait } => (message, wait),
            };
            retry += 1;
            let (most, seconds) = (self.settings.retries, wait.as_secs_f64());
            (self.warn)(format!("The model did not answer ({message}). Retry {retry} of {most} in {seconds:.1} s."));
            // Keep the reservation while waiting, so that no other thread takes its place at an overloaded server.
            self.halt.sleep(wait);
            drop(reservation);
            reservation = match self.admit(prompt) {
                Ok(next) => next,
                Err(error) => return (Err(error), None),
            };
        }
    }

    fn attempt(&self, prompt: &Prompt, reservation: &mut Reservation<'_>, retry: u32) -> Attempt {
        let settings = &self.settings;
        let outcome = match &self.http {
            Some(http) => http.attempt(settings, prompt, self.halt, &self.warn),
            None => command::attempt(settings, prompt, self.halt),
        };
        let failure = match outcome {
            Ok(mut answer) => {
                reservation.paid = answer.usage;
                self.hide_key(&mut answer.text);
                return Attempt::Last(Ok(answer));
            }
            Err(failure) => failure,
        };
        if matches!(failure, Failure::Abandoned(_) | Failure::Transient { may_be_billed: true, .. }) {
            reservation.pay_worst_case();
        }
        let patience = if matches!(failure, Failure::RateLimited { .. }) { RATE_LIMIT_PATIENCE } else { 1 };
        let backoff = settings.first_wait.saturating_mul(patience << retry.min(16)).min(LONGEST_BACKOFF);
        let may_retry = retry < settings.retries;
        Attempt::Last(Err(match failure {
            Failure::Filtered(usage) => {
                reservation.paid = usage;
                LlmError::Failed("The provider's content filter withheld the reply.".to_owned())
            }
            Failure::Abandoned(_) if self.halt.is_due() => self.halted(),
            Failure::Abandoned(message) | Failure::BadRequest(message) | Failure::Refused(message) => {
                LlmError::Failed(message)
            }
            Failure::Overflow(message) => LlmError::Overflow(message),
            Failure::Fatal(stop) => self.stop(stop),
            Failure::Unreachable(message) if may_retry => return Attempt::Again { message, wait: backoff },
            Failure::Unreachable(message) => self.stop(Stop { code: StopCode::Failed, message: unreachable(&message) }),
            Failure::Transient { message, wait, .. } | Failure::RateLimited { message, wait } => match wait {
                Some(wait) if wait > LONGEST_ASKED_WAIT => {
                    let message =
                        format!("The server asks for a pause of {} s ({message}). Run again later.", wait.as_secs());
                    self.stop(Stop { code: StopCode::Quota, message })
                }
                _ if may_retry => return Attempt::Again { message, wait: wait.unwrap_or(backoff) },
                _ => LlmError::Failed(message),
            },
        }))
    }

    /// Stores the most that may have been spent. That is done before each attempt too, in case the run is killed.
    fn write_journal(&self) {
        let Some(path) = &self.settings.journal else { return };
        // Write under the lock, so that an older figure never replaces a newer one.
        let state = lock(&self.state);
        let usage = self.spending.committed();
        let cost = self.settings.budget.cost_of(usage);
        let committed = Totals { input_tokens: usage.input, output_tokens: usage.output, cost, ..Totals::default() };
        let written = mockless_store::save(path, &committed);
        drop(state);
        self.stored(written);
    }

    /// Adds the call to the totals, and stops the client after [`MOST_FAILURES_IN_A_ROW`].
    fn judge(&self, outcome: Result<Answer, LlmError>, time: Duration) -> Result<Answer, LlmError> {
        let mut state = lock(&self.state);
        state.totals.seconds += time.as_secs_f64();
        if outcome.is_ok() {
            state.totals.calls += 1;
            state.failures_in_a_row = 0;
            return outcome;
        }
        state.totals.failed_calls += 1;
        let Err(LlmError::Failed(message)) = &outcome else { return outcome };
        state.failures_in_a_row += 1;
        let is_hopeless = state.failures_in_a_row >= MOST_FAILURES_IN_A_ROW;
        drop(state);
        if is_hopeless {
            let message = format!("{MOST_FAILURES_IN_A_ROW} calls to the model failed in a row. The last: {message}");
            return Err(self.stop(Stop { code: StopCode::Failed, message }));
        }
        (self.warn)(format!("A call to the model failed. {message}"));
        outcome
    }

    fn record(&self, page: &TranscriptFile, outcome: &Result<Answer, LlmError>) {
        self.stored(match outcome {
            Ok(answer) => page.write_reply(answer, false),
            Err(error) => page.write_error(error),
        });
        // Write under the lock, so that older totals never replace newer ones.
        let state = lock(&self.state);
        let written = self.transcript.write_totals(&self.totals_of(&state));
        drop(state);
        self.stored(written);
    }

    fn read_whole_prompt(&self, prompt: &Prompt, answer: &Answer) -> bool {
        let truncated = !answer.usage.estimated && tokens::looks_truncated(prompt, answer.usage.input);
        if truncated {
            let message = format!(
                "The server counted only {} tokens of a longer prompt, so it probably dropped the rest. Widen its \
                 window or lower {{option:llm.contextTokens}}; for Ollama, pass {{option:llm.provider=ollama}}.",
                answer.usage.input
            );
            self.warn_once("truncation", &message);
        }
        !truncated
    }

    fn check_not_stopped(&self) -> Result<(), LlmError> {
        if self.halt.is_due() {
            return Err(self.halted());
        }
        self.stopped().map_or(Ok(()), |stop| Err(LlmError::Stopped(stop)))
    }

    fn halted(&self) -> LlmError {
        if self.halt.is_cancelled() {
            return LlmError::Cancelled;
        }
        let message = "The time ran out before the model was done. Raise {option:maxMinutes}.".to_owned();
        self.stop(Stop { code: StopCode::OutOfTime, message })
    }

    /// Ends paid calls. If they have ended already, the first reason is kept.
    fn stop(&self, stop: Stop) -> LlmError {
        LlmError::Stopped(lock(&self.state).totals.stopped.get_or_insert(stop).clone())
    }

    fn hide_key(&self, text: &mut String) {
        if let Some(key) = &self.settings.key {
            *text = key.hide_in_source(text);
        }
    }

    /// Warns of a failed write and goes on, so that a reply which has been paid for is still used.
    fn stored(&self, result: Result<(), String>) {
        if let Err(error) = result {
            self.warn_once("disk", &error);
        }
    }

    fn warn_once(&self, topic: &'static str, message: &str) {
        let is_first = lock(&self.state).warned_of.insert(topic);
        if is_first {
            (self.warn)(message.to_owned());
        }
    }
}

fn unreachable(host_and_cause: &str) -> String {
    format!("Could not connect to {host_and_cause}. Start the server, or check {{option:llm.url}}.")
}
