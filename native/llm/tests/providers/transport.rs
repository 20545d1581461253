use std::net::TcpListener;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use mockless_llm::scripted::{Response, Server};
use mockless_llm::{ApiKey, Client, LlmError, Provider, Settings, StopCode};

use crate::{Bench, failure, prompt, stop, wait_until};

#[test]
fn a_silent_server_times_out_and_the_call_counts_as_paid() {
    let mut bench = Bench::new(Provider::OpenAi, [Response::silence()]);
    bench.settings.timeout = Duration::from_secs(1);
    let client = bench.client();

    assert!(failure(client.ask(&prompt("a"))).contains("no reply in 1 s. Raise {option:llm.timeoutSeconds}"));
    assert_eq!((client.totals().output_tokens, client.totals().estimated), (100, true));
}

#[test]
fn cancelling_ends_calls_that_wait_for_a_reply_a_retry_or_their_turn() {
    let responses = [Response::silence(), Response::status(429, "wait").header("Retry-After", "120")];
    let mut bench = Bench::new(Provider::OpenAi, responses);
    bench.settings.concurrency = 2;
    bench.settings.timeout = Duration::from_secs(86400);
    let client = bench.client();

    let outcomes = thread::scope(|scope| {
        let calls = [0, 1, 2].map(|_| scope.spawn(|| client.ask(&prompt("a"))));
        wait_until(|| bench.warnings().len() == 1);
        bench.cancel.store(true, Ordering::SeqCst);
        calls.map(|call| call.join().unwrap())
    });

    assert!(outcomes.iter().all(|outcome| matches!(outcome, Err(LlmError::Cancelled))), "{outcomes:?}");
    assert_eq!(bench.server.calls().len(), 2);
}

#[test]
fn the_deadline_ends_a_call_in_flight() {
    let mut bench = Bench::new(Provider::OpenAi, [Response::silence()]);
    bench.settings.deadline = Some(Instant::now() + Duration::from_millis(300));

    assert_eq!(stop(bench.ask()).code, StopCode::OutOfTime);
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Server::script([Response::text("ok")]);
    for status in [302, 307] {
        let bench =
            Bench::new(Provider::Anthropic, [Response::status(status, "").header("Location", &elsewhere.url())]);

        assert!(stop(bench.ask()).message.contains(&format!("redirects to {}", elsewhere.url())));
    }
    assert!(elsewhere.calls().is_empty());
}

#[test]
fn a_server_that_is_not_running_is_named() {
    let mut bench = Bench::new(Provider::Ollama, []);
    // A connection keeps the port ours after its listener has gone.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let _ends = (std::net::TcpStream::connect(address).unwrap(), listener.accept().unwrap());
    drop(listener);
    bench.settings.url = Some(format!("http://{address}"));

    assert!(stop(bench.ask()).message.starts_with(&format!("Could not connect to {address}")));
    assert_eq!(bench.warnings().len(), 2);
}

#[test]
fn settings_that_cannot_work_are_refused_before_any_call() {
    let bench = Bench::new(Provider::OpenAi, []);
    let error = |change: fn(&mut Settings)| {
        let mut settings = bench.settings.clone();
        change(&mut settings);
        Client::new(settings, &bench.cancel, drop).err().unwrap()
    };

    assert!(error(|it| it.url = Some("localhost:8080".to_owned())).contains("llm.url"));
    assert!(error(|it| it.headers = vec!["no colon".to_owned()]).contains("llm.headers"));
    assert!(error(|it| it.key = Some(ApiKey::new("a\nb"))).contains("line break"));
    assert!(error(|it| it.budget.cost = Some(1.0)).contains("llm.inputPrice"));
    assert!(error(|it| it.provider = Provider::Command).contains("llm.command"));
}
