//! The client against scripted servers on loopback. `recorded.json` holds replies of a real llama.cpp and Ollama.

mod budgets;
mod cache;
#[cfg(unix)]
mod command;
mod dialects;
mod errors;
mod probe;
mod transport;

use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use mockless_llm::scripted::{Response, Server};
use mockless_llm::{ApiKey, Client, LlmError, Prompt, Provider, Reply, Settings, Stop};
use serde_json::Value;
use tempfile::TempDir;

const KEY: &str = "made-up-key-0123456789";

struct Bench {
    settings: Settings,
    server: Server,
    dir: TempDir,
    cancel: AtomicBool,
    warnings: Mutex<Vec<String>>,
}

impl Bench {
    fn new(provider: Provider, responses: impl IntoIterator<Item = Response>) -> Bench {
        Bench::on(provider, Server::script(responses))
    }

    fn on(provider: Provider, server: Server) -> Bench {
        let dir = tempfile::tempdir().unwrap();
        let settings = Settings {
            provider,
            url: Some(server.url()),
            model: Some("smol".to_owned()),
            command_dir: dir.path().to_owned(),
            key: Some(ApiKey::new(KEY)),
            context_tokens: 8192,
            output_tokens: 100,
            timeout: Duration::from_secs(300),
            retries: 2,
            concurrency: 4,
            transcript_dir: dir.path().join("llm"),
            ..Settings::default()
        };
        Bench { settings, server, dir, cancel: AtomicBool::new(false), warnings: Mutex::default() }
    }

    fn client(&self) -> Client<'_> {
        Client::new(self.settings.clone(), &self.cancel, |line| self.warnings.lock().unwrap().push(line)).unwrap()
    }

    /// Asks once, as a run of its own.
    fn ask(&self) -> Result<Reply, LlmError> {
        self.client().ask(&prompt("Hi"))
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.lock().unwrap().clone()
    }

    /// Every file that was written, as one text.
    fn written(&self) -> String {
        fn below(path: &Path) -> String {
            match fs::read_dir(path) {
                Ok(entries) => entries.map(|entry| below(&entry.unwrap().path())).collect(),
                Err(_) if path.extension().unwrap() == "reply" => {
                    let bytes = fs::read(path).unwrap();
                    let zipped = bytes.splitn(2, |byte| *byte == b'\n').nth(1).unwrap();
                    std::io::read_to_string(flate2::read::GzDecoder::new(zipped)).unwrap()
                }
                Err(_) => fs::read_to_string(path).unwrap(),
            }
        }
        below(self.dir.path())
    }
}

fn prompt(text: &str) -> Prompt {
    let (subject, step, system) = ("a.Cart".to_owned(), "plan".to_owned(), "Be brief.".to_owned());
    Prompt { subject, step, system, text: text.to_owned(), temperature: 0.2, cache_text: None }
}

fn recorded(name: &str) -> Response {
    let all: Value = serde_json::from_str(include_str!("recorded.json")).unwrap();
    Response::status(all[name]["status"].as_u64().unwrap() as u16, all[name]["body"].to_string())
}

#[track_caller]
fn stop(outcome: Result<Reply, LlmError>) -> Stop {
    match outcome {
        Err(LlmError::Stopped(stop)) => stop,
        other => panic!("not stopped: {other:?}"),
    }
}

#[track_caller]
fn failure(outcome: Result<Reply, LlmError>) -> String {
    match outcome {
        Err(LlmError::Failed(message)) => message,
        other => panic!("not failed: {other:?}"),
    }
}

fn wait_until(condition: impl Fn() -> bool) {
    let met = (0..30_000).any(|_| {
        std::thread::sleep(Duration::from_millis(4));
        condition()
    });
    assert!(met, "it never happened");
}
