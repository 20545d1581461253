use std::fs;

use mockless_llm::scripted::Response;
use mockless_llm::{Prompt, Provider};

use crate::{Bench, prompt};

fn caching(replies: &[&str]) -> Bench {
    let mut bench = Bench::new(Provider::OpenAi, replies.iter().map(|&text| Response::text(text).usage(10, 2)));
    bench.settings.cache_dir = Some(bench.dir.path().join("replies"));
    bench
}

#[test]
fn a_rerun_pays_nothing_and_repeats_each_answer_to_a_repeated_prompt() {
    let mut bench = caching(&["one", "two"]);
    let run = |bench: &Bench| {
        let client = bench.client();
        ([0, 1].map(|_| client.ask(&prompt("a")).unwrap().text), client.totals())
    };
    assert_eq!(run(&bench).0, ["one", "two"]);
    bench.settings.budget.tokens = Some(0);

    let (replies, totals) = run(&bench);

    assert_eq!(replies, ["one", "two"]);
    assert_eq!((totals.calls, totals.input_tokens, totals.cached_calls, totals.cached_tokens), (0, 0, 2, 24));
    assert_eq!(bench.server.calls().len(), 2);
}

#[test]
fn another_prompt_temperature_or_model_is_asked_anew() {
    let mut bench = caching(&["1", "2", "3", "4"]);
    bench.ask().unwrap();

    assert_eq!(bench.client().ask(&prompt("Ho")).unwrap().text, "2");
    assert_eq!(bench.client().ask(&Prompt { temperature: 0.0, ..prompt("Hi") }).unwrap().text, "3");
    bench.settings.model = Some("large".to_owned());
    assert_eq!(bench.ask().unwrap().text, "4");
}

#[test]
fn hints_that_the_cache_text_leaves_out_do_not_cost_a_call() {
    let bench = caching(&["1"]);
    let hinted = |text| Prompt { cache_text: Some("Hi".to_owned()), ..prompt(text) };
    bench.client().ask(&hinted("Hi")).unwrap();

    assert!(bench.client().ask(&hinted("Hi, and mind the gap")).unwrap().cached);
}

#[test]
fn a_damaged_entry_is_replaced_and_a_newer_one_is_not() {
    let bench = caching(&["1", "2", "3"]);
    bench.ask().unwrap();
    let entry = fs::read_dir(bench.dir.path().join("replies")).unwrap().next().unwrap().unwrap().path();
    let bytes = fs::read(&entry).unwrap();

    fs::write(&entry, "mocklesstester reply 2\n").unwrap();
    assert_eq!(bench.ask().unwrap().text, "2");
    assert_eq!(fs::read(&entry).unwrap(), b"mocklesstester reply 2\n");
    fs::write(&entry, &bytes[..30]).unwrap();
    assert_eq!(bench.ask().unwrap().text, "3");
    assert!(bench.ask().unwrap().cached);
}

#[test]
fn a_reply_that_cannot_be_stored_is_still_used() {
    let bench = caching(&["paid for"]);
    fs::write(bench.dir.path().join("replies"), "in the way").unwrap();

    assert_eq!(bench.ask().unwrap().text, "paid for");
    assert!(bench.warnings()[0].starts_with("Could not write"));
}

#[test]
fn each_call_is_kept_for_the_user_to_read() {
    let bench = caching(&["<think>hm</think>````\nok"]);
    let client = bench.client();
    client.ask(&prompt("Hi")).unwrap();
    client.ask(&Prompt { subject: "../b$C".to_owned(), ..prompt("Ho") }).unwrap_err();

    let read = |path: &str| fs::read_to_string(bench.dir.path().join("llm").join(path)).unwrap();
    assert_eq!(
        read("a.Cart/001-plan.md"),
        "# a.Cart: plan\n\nTemperature 0.2.\n\n## System\n\n````text\nBe brief.\n````\n\n## User\n\n````text\nHi\n````\n\n\
         ## Reply\n\n`````text\n<think>hm</think>````\nok\n`````\n\n10 tokens in, 2 out.\n"
    );
    assert!(read("_b_C/001-plan.md").contains("## No reply\n\n````text\nHTTP 400: script has run out"));
}
