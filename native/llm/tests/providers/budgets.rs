use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Barrier};
use std::thread;

use mockless_llm::scripted::{Response, Server};
use mockless_llm::{Budget, Client, LlmError, Prices, Provider, Reply, StopCode};

use crate::{Bench, prompt, stop};

fn ask_at_once(client: &Client<'_>, calls: usize) -> Vec<Result<Reply, LlmError>> {
    thread::scope(|scope| {
        let threads: Vec<_> = (0..calls).map(|_| scope.spawn(|| client.ask(&prompt("a")))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn calls_overlap_up_to_the_limit() {
    let (running, most, three) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)), Barrier::new(3));
    let seen = Arc::clone(&most);
    let server = Server::answering(move |_| {
        seen.fetch_max(running.fetch_add(1, SeqCst) + 1, SeqCst);
        three.wait();
        running.fetch_sub(1, SeqCst);
        Response::text("ok")
    });
    let mut bench = Bench::on(Provider::OpenAi, server);
    bench.settings.concurrency = 3;

    assert!(ask_at_once(&bench.client(), 12).iter().all(Result::is_ok));
    assert_eq!(most.load(SeqCst), 3);
}

#[test]
fn calls_in_flight_count_against_the_token_budget() {
    let mut bench = Bench::new(Provider::OpenAi, vec![Response::text("ok").usage(50, 100); 16]);
    bench.settings.concurrency = 16;
    bench.settings.budget.tokens = Some(500);
    let client = bench.client();

    let outcomes = ask_at_once(&client, 16);

    assert_eq!(outcomes.iter().flatten().count(), 3);
    assert_eq!(bench.server.calls().len(), 3);
    assert_eq!((client.totals().input_tokens, client.totals().output_tokens), (150, 300));
    assert!(client.stopped().unwrap().message.contains("{option:llm.tokenBudget}"));
}

#[test]
fn what_a_call_held_and_did_not_use_goes_to_the_next() {
    let mut bench = Bench::new(Provider::OpenAi, vec![Response::text("ok").usage(5, 1); 8]);
    bench.settings.budget.tokens = Some(250);

    assert!(ask_at_once(&bench.client(), 8).iter().all(Result::is_ok));
}

#[test]
fn the_cost_budget_goes_by_both_prices_and_is_on_record() {
    let mut bench = Bench::new(Provider::Anthropic, vec![Response::text("ok").usage(50, 100); 8]);
    bench.settings.budget =
        Budget { tokens: None, cost: Some(1.0), prices: Some(Prices { input: 1000.0, output: 4000.0 }) };
    let client = bench.client();

    assert_eq!(ask_at_once(&client, 8).iter().flatten().count(), 2);
    assert_eq!(client.totals().cost, Some(0.9));
    assert!(client.stopped().unwrap().message.contains("{option:llm.costBudget}"));
    let usage = std::fs::read_to_string(bench.dir.path().join("llm/usage.json")).unwrap();
    assert!(usage.contains(r#""cost": 0.9"#) && usage.contains(r#""outputTokens": 200"#), "{usage}");
}

#[test]
fn a_budget_too_small_for_one_call_sends_nothing() {
    let mut bench = Bench::new(Provider::OpenAi, []);
    bench.settings.budget.tokens = Some(100);

    assert_eq!(stop(bench.ask()).code, StopCode::Budget);
    assert!(bench.server.calls().is_empty());
}

#[test]
fn an_attempt_whose_reply_was_lost_is_paid_for_and_its_retry_needs_room_in_the_budget() {
    for lost in [Response::hang_up(), Response::status(504, "timed out"), Response::status(524, "timed out")] {
        let mut bench = Bench::new(Provider::OpenAi, vec![lost; 5]);
        bench.settings.retries = 4;
        // The worst case of an attempt is 69 tokens in and 100 out.
        bench.settings.budget.tokens = Some(400);
        let client = bench.client();

        assert_eq!(stop(client.ask(&prompt("a"))).code, StopCode::Budget);
        assert_eq!(bench.server.calls().len(), 2);
        assert_eq!((client.totals().input_tokens, client.totals().output_tokens), (138, 200));
    }
}

#[test]
fn an_attempt_that_the_server_turned_away_is_free() {
    let responses = [Response::status(429, "later"), Response::status(503, "busy"), Response::text("ok").usage(5, 1)];
    let bench = Bench::new(Provider::OpenAi, responses);
    let client = bench.client();

    client.ask(&prompt("a")).unwrap();

    assert_eq!((client.totals().input_tokens, client.totals().output_tokens), (5, 1));
}

#[test]
fn tokens_that_the_provider_writes_to_its_cache_cost_a_quarter_more() {
    let reply = r#"{"choices":[{"message":{"content":"ok"}}],
        "usage":{"prompt_tokens":60,"completion_tokens":10,"prompt_tokens_details":{"cache_write_tokens":40}}}"#;
    let mut bench = Bench::new(Provider::OpenAi, [Response::status(200, reply)]);
    bench.settings.budget.prices = Some(Prices { input: 1e6, output: 0.0 });
    let client = bench.client();

    client.ask(&prompt("a")).unwrap();

    assert_eq!(client.totals().cost, Some(70.0));
}

#[test]
fn the_journal_holds_the_worst_case_while_a_call_is_in_flight_and_the_true_count_afterwards() {
    let folder = tempfile::tempdir().unwrap();
    let journal = folder.path().join("spending/run.spending");
    let seen_by_server = journal.clone();
    let output_tokens = |path: &std::path::Path| {
        mockless_store::load::<mockless_llm::Totals>(path, |warning| panic!("{warning}")).unwrap().output_tokens
    };
    let server = Server::answering(move |_| Response::text(output_tokens(&seen_by_server).to_string()).usage(5, 1));
    let mut bench = Bench::on(Provider::OpenAi, server);
    bench.settings.journal = Some(journal.clone());

    let in_flight = bench.client().ask(&prompt("a")).unwrap().text;

    assert_eq!(in_flight, "100");
    assert_eq!(output_tokens(&journal), 1);
}
