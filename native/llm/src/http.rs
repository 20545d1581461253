//! One attempt at a model behind HTTP.

use std::collections::BTreeSet;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};
use std::{env, io, thread};

use serde_json::Value;
use ureq::http::{HeaderMap, HeaderName, HeaderValue, Response, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::unversioned::resolver::{DefaultResolver, Resolver};
use ureq::unversioned::transport::{Connector, DefaultConnector};
use ureq::{Agent, Timeout};

use crate::dialect::{Adaptation, Dialect};
use crate::failure::{ErrorResponse, Failure, excerpt};
use crate::forward::Forward;
use crate::halt::{Halt, POLL};
use crate::lookup::Lookup;
use crate::{Answer, Prompt, Settings, Usage, lock, proxy, tokens};

/// The time limit for connecting. It is short, because cancelling the run cannot interrupt that phase.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub(crate) struct Http {
    dialect: &'static dyn Dialect,
    agent: Agent,
    /// The address of the server, or of the proxy that forwards to it.
    url: Uri,
    headers: HeaderMap,
    adapted: Mutex<BTreeSet<Adaptation>>,
}

impl Http {
    pub fn new(dialect: &'static dyn Dialect, settings: &Settings, warn: &dyn Fn(String)) -> Result<Http, String> {
        Http::on_network(dialect, settings, warn, |name| env::var(name).ok(), DefaultResolver::default())
    }

    fn on_network(
        dialect: &'static dyn Dialect,
        settings: &Settings,
        warn: &dyn Fn(String),
        variable: impl Fn(&str) -> Option<String>,
        resolver: impl Resolver,
    ) -> Result<Http, String> {
        let url = endpoint(dialect, settings.url.as_deref().unwrap_or_default())
            .ok_or("{option:llm.url} must be an address that starts with http:// or https://.")?;
        if settings.key.is_some() && url.scheme_str() == Some("http") && !proxy::is_loopback(&url) {
            warn("{option:llm.url} is plain HTTP, so the key crosses the network unencrypted.".to_owned());
        }
        #[expect(deprecated, reason = "ring lacks only post-quantum key exchange, and aws-lc is a large C build")]
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = Agent::config_builder()
            .http_status_as_error(false)
            // Follow no redirect, which would take the key and the source to a host that the user never named.
            .max_redirects(0)
            .timeout_resolve(Some(CONNECT_TIMEOUT))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_global(Some(settings.timeout))
            .tls_config(tls.build())
            .user_agent(concat!("mocklesstester/", env!("CARGO_PKG_VERSION")));
        let mut headers = headers(dialect, settings, &url)?;
        let (connector, resolver) = (DefaultConnector::new(), Lookup(resolver));
        let (agent, url) = match proxy::choose(&url, variable)? {
            Some(proxy) if url.scheme_str() == Some("http") => {
                let (forward, url) = Forward::new(&url, &proxy, &mut headers)
                    .ok_or("{option:llm.url} cannot be sent through HTTP_PROXY. Correct it, or add it to NO_PROXY.")?;
                (Agent::with_parts(config.proxy(None).build(), connector.chain(forward), resolver), url)
            }
            tunnel => (Agent::with_parts(config.proxy(tunnel).build(), connector, resolver), url),
        };
        Ok(Http { dialect, agent, url, headers, adapted: Mutex::default() })
    }

    /// Sends the prompt. If the server refuses a field by name, the request is adapted and sent again.
    pub fn attempt(
        &self,
        settings: &Settings,
        prompt: &Prompt,
        halt: Halt<'_>,
        warn: &dyn Fn(String),
    ) -> Result<Answer, Failure> {
        loop {
            let adapted = lock(&self.adapted).clone();
            let mut body = self.dialect.body(settings, prompt);
            adapted.iter().for_each(|adaptation| adaptation.apply(&mut body));
            let response = self.post(&body, halt).map_err(|error| self.broken(&error, settings, halt))?;
            let outcome = self.read(&response, settings, prompt);
            let Err(Failure::BadRequest(message)) = &outcome else { return outcome };
            let mut untried = self.dialect.adaptations().iter().filter(|it| !adapted.contains(it));
            let Some(&adaptation) = untried.find(|it| it.is_asked_for_by(message)) else { return outcome };
            if lock(&self.adapted).insert(adaptation) {
                warn(adaptation.describe().to_owned());
            }
        }
    }

    /// Checks the key and the path at no cost, with a request without a prompt, which a server refuses only after both.
    pub fn probe(&self, settings: &Settings, halt: Halt<'_>) -> Result<(), Failure> {
        let body = serde_json::json!({ "model": settings.model });
        let response = self.post(&body, halt).map_err(|error| self.broken(&error, settings, halt))?;
        if response.status().is_success() {
            return Ok(());
        }
        // Classify every other status, since any may mean a bad key: Gemini refuses one with a 400.
        Err(self.refusal(&response, settings))
    }

    fn post(&self, body: &Value, halt: Halt<'_>) -> Result<Response<Vec<u8>>, ureq::Error> {
        thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                    if halt.is_due() {
                        // Closing the socket also tells a local server to stop working on the prompt.
                        self.agent.clone().shutdown();
                    }
                }
            });
            let _running = running;
            let request =
                self.headers.iter().fold(self.agent.post(&self.url), |it, (name, value)| it.header(name, value));
            let (head, mut body) = request.send(body.to_string())?.into_parts();
            Ok(Response::from_parts(head, body.read_to_vec()?))
        })
    }

    fn refusal(&self, response: &Response<Vec<u8>>, settings: &Settings) -> Failure {
        let status = response.status();
        let header = |name: &str| response.headers().get(name).and_then(|value| value.to_str().ok());
        if status.is_redirection() {
            let target = header("location").and_then(|it| it.split('?').next()).unwrap_or("another address");
            return Failure::fatal(format!(
                "The server redirects to {}, which is not followed. Put the final address into {{option:llm.url}}.",
                excerpt(target)
            ));
        }
        let body = String::from_utf8_lossy(response.body());
        // Hide the key before the message is shortened, which could otherwise leave half of it.
        let body = settings.key.as_ref().map_or_else(|| body.to_string(), |key| key.hide_in_message(&body));
        let wait = asked_wait(header("retry-after-ms"), header("retry-after"));
        ErrorResponse { status: status.as_u16(), body: &body, wait }.classify()
    }

    fn read(&self, response: &Response<Vec<u8>>, settings: &Settings, prompt: &Prompt) -> Result<Answer, Failure> {
        let json: Value = serde_json::from_str(&String::from_utf8_lossy(response.body())).unwrap_or_default();
        let completion = self.dialect.read(&json).filter(|_| response.status().is_success() && json["error"].is_null());
        let Some(completion) = completion else { return Err(self.refusal(response, settings)) };
        let usage = tokens::usage(completion.input, completion.output, prompt, &completion.text);
        let usage = Usage { cache_writes: completion.cache_writes, ..usage };
        if completion.filtered {
            return Err(Failure::Filtered(usage));
        }
        Ok(Answer { text: completion.text, cut_short: completion.cut_short, usage })
    }

    fn broken(&self, error: &ureq::Error, settings: &Settings, halt: Halt<'_>) -> Failure {
        use io::ErrorKind::{ConnectionRefused, HostUnreachable, NetworkUnreachable};
        let host = proxy::host_and_port(&self.url);
        let message = format!("{host}: {}", excerpt(&error.to_string()));
        let in_tls = |cause: &io::Error| cause.get_ref().is_some_and(|inner| inner.is::<rustls::Error>());
        match error {
            _ if halt.is_due() => Failure::Abandoned("The call was given up.".to_owned()),
            ureq::Error::Timeout(Timeout::Resolve | Timeout::Connect)
            | ureq::Error::HostNotFound
            | ureq::Error::ConnectionFailed
            | ureq::Error::ConnectProxyFailed(_) => Failure::Unreachable(message),
            ureq::Error::Timeout(_) => Failure::Abandoned(format!(
                "{host} gave no reply in {} s. Raise {{option:llm.timeoutSeconds}}, or lower {{option:llm.concurrency}}.",
                settings.timeout.as_secs_f64()
            )),
            ureq::Error::BodyExceedsLimit(_) => Failure::Abandoned(message),
            ureq::Error::Io(cause)
                if matches!(cause.kind(), ConnectionRefused | HostUnreachable | NetworkUnreachable) =>
            {
                Failure::Unreachable(message)
            }
            ureq::Error::Io(cause) if !in_tls(cause) => Failure::Transient { message, wait: None, may_be_billed: true },
            ureq::Error::Io(_) | ureq::Error::Rustls(_) | ureq::Error::Tls(_) => Failure::fatal(format!(
                "No secure connection to {message}. If a company's authority signed the certificate, add it to the \
                 system's trust store (on Linux, SSL_CERT_FILE does too); otherwise check {{option:llm.url}}."
            )),
            _ => Failure::fatal(format!("No HTTP reply from {message}. Check {{option:llm.url}}.")),
        }
    }
}

fn endpoint(dialect: &dyn Dialect, url: &str) -> Option<Uri> {
    let base: Uri = url.trim().parse().ok()?;
    let scheme = base.scheme_str().filter(|scheme| matches!(*scheme, "http" | "https"))?;
    let query = base.query().map(|query| format!("?{query}")).unwrap_or_default();
    let path = dialect.path(base.path().trim_end_matches('/'));
    format!("{scheme}://{}{path}{query}", base.authority()?).parse().ok()
}

fn headers(dialect: &dyn Dialect, settings: &Settings, url: &Uri) -> Result<HeaderMap, String> {
    let mut headers = HeaderMap::new();
    let mut set = |name: &str, value: &str| {
        let mut value = HeaderValue::from_str(value.trim()).ok()?;
        value.set_sensitive(true);
        headers.insert(HeaderName::try_from(name.trim()).ok()?, value);
        Some(())
    };
    for (name, value) in [("content-type", "application/json")].iter().chain(dialect.headers()) {
        set(name, value);
    }
    for header in &settings.headers {
        let pair = header.split_once(':').and_then(|(name, value)| set(name, value));
        pair.ok_or("Each of {option:llm.headers} must have the form 'Name: value'.")?;
    }
    if let Some(key) = &settings.key {
        let name = settings.key_header.as_deref().unwrap_or_else(|| dialect.key_header(url));
        let scheme = if name.eq_ignore_ascii_case("authorization") { "Bearer " } else { "" };
        set(name, &format!("{scheme}{}", key.reveal()))
            .ok_or("The key holds a line break or another character that HTTP cannot carry. Copy it again.")?;
    }
    Ok(headers)
}

fn asked_wait(millis: Option<&str>, seconds_or_date: Option<&str>) -> Option<Duration> {
    let number = |text: &str, unit: f64| Duration::try_from_secs_f64(text.trim().parse::<f64>().ok()? * unit).ok();
    if let Some(wait) = millis.and_then(|text| number(text, 0.001)).or_else(|| number(seconds_or_date?, 1.0)) {
        return Some(wait);
    }
    let date = httpdate::parse_http_date(seconds_or_date?).ok()?;
    Some(date.duration_since(SystemTime::now()).unwrap_or_default())
}

#[cfg(test)]
mod tests;
