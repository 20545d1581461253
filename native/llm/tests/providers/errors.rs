use mockless_llm::scripted::Response;
use mockless_llm::{LlmError, Provider, StopCode};

use crate::{Bench, KEY, failure, prompt, recorded, stop};

#[test]
fn overflow_is_known_in_each_servers_words() {
    for response in [
        recorded("llamacpp-context-overflow"),
        recorded("ollama-native-truncate-false"),
        Response::overflow(),
        Response::status(400, r#"{"message":"'max_tokens' is too large. This model's maximum context length is 8"}"#),
        Response::status(400, r#"{"type":"error","error":{"message":"prompt is too long: 9 tokens > 8 maximum"}}"#),
        Response::status(413, "<html>Too large</html>"),
    ] {
        let bench = Bench::new(Provider::OpenAi, [response.clone()]);

        assert!(matches!(bench.ask(), Err(LlmError::Overflow(_))), "{response:?}");
        assert_eq!(bench.server.calls().len(), 1);
    }
}

#[test]
fn any_other_error_shows_the_servers_message_whatever_its_shape() {
    for (status, body) in [
        (400, r#"{"error":{"message":"no good"}}"#),
        (400, r#"{"error":"no good"}"#),
        (400, r#"{"object":"error","message":"no good"}"#),
        (400, r#"[{"error":{"code":400,"message":"no good"}}]"#),
        (422, r#"{"detail":"no good"}"#),
        (400, "no\r\n\u{7}good"),
        (200, r#"{"error":{"message":"no good"}}"#),
        (200, "no good"),
    ] {
        let bench = Bench::new(Provider::OpenAi, [Response::status(status, body)]);

        assert_eq!(failure(bench.ask()), format!("HTTP {status}: no good"));
        assert_eq!(bench.server.calls().len(), 1);
    }
}

#[test]
fn passing_trouble_is_retried_in_sight_of_the_user() {
    for response in [
        recorded("llamacpp-503-loading-chat"),
        Response::status(529, r#"{"error":{"type":"overloaded_error","message":"Overloaded"}}"#),
        Response::status(429, r#"[{"error":{"message":"You exceeded your current quota. Please retry in 2s."}}]"#),
        Response::status(200, r#"{"error":{"code":502,"message":"Provider returned error"}}"#),
        Response::hang_up(),
    ] {
        let bench = Bench::new(Provider::OpenAi, [response.clone(), Response::text("ok")]);

        assert_eq!(bench.ask().unwrap().text, "ok");
        assert!(bench.warnings()[0].contains("Retry 1 of 2"), "{response:?}");
    }
}

#[test]
fn the_wait_is_the_one_that_the_server_asks_for() {
    let limited = || Response::status(429, "slow down");
    let responses = [
        limited().header("retry-after-ms", "200").header("Retry-After", "1"),
        limited().header("Retry-After", "0.1"),
        limited().header("Retry-After", "Wed, 21 Oct 2015 07:28:00 GMT"),
        limited().header("Retry-After", "-5"),
        Response::status(429, r#"[{"error":{"code":429,"details":[{"@type":"Help"},{"retryDelay":"0.3s"}]}}]"#),
        Response::status(503, "busy"),
        Response::text("ok"),
    ];
    let mut bench = Bench::new(Provider::OpenAi, responses);
    bench.settings.retries = 6;
    bench.settings.first_wait = std::time::Duration::from_millis(10);

    bench.ask().unwrap();

    let waits: Vec<_> = bench.warnings().iter().map(|line| line.rsplit(" in ").next().unwrap().to_owned()).collect();
    assert_eq!(waits, ["0.2 s.", "0.1 s.", "0.0 s.", "0.4 s.", "0.3 s.", "0.3 s."]);
}

#[test]
fn retries_are_bounded_and_a_server_that_keeps_failing_is_given_up() {
    let bench = Bench::new(Provider::OpenAi, vec![Response::status(503, "busy"); 20]);
    let client = bench.client();

    assert_eq!([0, 1].map(|_| failure(client.ask(&prompt("a")))), ["HTTP 503: busy"; 2]);
    assert!(stop(client.ask(&prompt("a"))).message.ends_with("in a row. The last: HTTP 503: busy"));
    stop(client.ask(&prompt("a")));
    assert_eq!(bench.server.calls().len(), 9);
}

#[test]
fn json_that_llama_cpp_cannot_read_is_not_sent_again() {
    let bench = Bench::new(Provider::OpenAi, [recorded("llamacpp-malformed-json")]);

    assert!(failure(bench.ask()).contains("parse error at line 1"));
    assert_eq!(bench.server.calls().len(), 1);
}

#[test]
fn spent_quota_a_wrong_key_and_an_unknown_model_end_all_calls() {
    for (response, code, words) in [
        (
            Response::status(429, r#"{"error":{"message":"m","code":"insufficient_quota"}}"#),
            StopCode::Quota,
            "quota is spent",
        ),
        (
            Response::status(400, r#"{"error":{"message":"Your credit balance is too low"}}"#),
            StopCode::Quota,
            "too low",
        ),
        (
            Response::status(429, r#"{"error":{"message":"You have reached your spend limit"}}"#),
            StopCode::Quota,
            "spend limit",
        ),
        (Response::status(402, "pay"), StopCode::Quota, "HTTP 402"),
        (Response::status(429, "tomorrow").header("Retry-After", "86400"), StopCode::Quota, "pause of 86400 s"),
        (recorded("llamacpp-wrong-key"), StopCode::Failed, "Invalid API Key). Check the key"),
        (recorded("ollama-unknown-model"), StopCode::Failed, "model 'nope' not found). Check {option:llm.model}"),
    ] {
        let bench = Bench::new(Provider::OpenAi, [response, Response::text("never asked for")]);
        let client = bench.client();

        let first = stop(client.ask(&prompt("a")));

        assert!(first.code == code && first.message.contains(words), "{first:?}");
        assert_eq!(stop(client.ask(&prompt("b"))).message, first.message);
        assert_eq!(client.totals().stopped.unwrap().code, code);
        assert_eq!(bench.server.calls().len(), 1);
    }
}

#[test]
fn a_content_filter_costs_one_call_and_its_tokens() {
    let on_prompt = r#"{"error":{"message":"The prompt was filtered","code":"content_filter"}}"#;
    let on_reply =
        r#"{"choices":[{"finish_reason":"content_filter"}],"usage":{"prompt_tokens":7,"completion_tokens":3}}"#;
    let responses =
        [Response::status(400, on_prompt), Response::status(200, on_reply), Response::text("ok").usage(5, 1)];
    let bench = Bench::new(Provider::OpenAi, responses);
    let client = bench.client();

    assert_eq!(failure(client.ask(&prompt("a"))), "HTTP 400: The prompt was filtered");
    assert!(failure(client.ask(&prompt("b"))).contains("content filter"));
    assert_eq!(client.ask(&prompt("c")).unwrap().text, "ok");
    let totals = client.totals();
    assert_eq!((totals.calls, totals.failed_calls, totals.input_tokens, totals.output_tokens), (1, 2, 12, 4));
}

#[test]
fn the_key_is_taken_out_of_prompts_replies_and_errors() {
    let echo = format!("{} {KEY}", "x".repeat(485));
    let responses =
        [Response::status(503, echo.clone()), Response::text(format!("a {KEY}")), Response::status(401, echo)];
    let mut bench = Bench::new(Provider::OpenAi, responses);
    bench.settings.cache_dir = Some(bench.dir.path().join("replies"));
    let client = bench.client();

    let outcomes = [client.ask(&prompt(&format!("String key = \"{KEY}\";"))), client.ask(&prompt("b"))];

    assert_eq!(bench.server.calls()[0].last_message(), "String key = \"[key]\";");
    let everything = format!("{outcomes:?} {:?} {:?} {}", bench.warnings(), bench.settings, bench.written());
    assert!(everything.contains("a [key]") && !everything.contains(&KEY[..8]), "{everything}");
}
