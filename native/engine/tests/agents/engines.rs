//! Slices, the hybrid engine, and a model that lets the run down.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use mockless_llm::scripted::{Response, Server};
use mockless_project::{Engine, Feature};
use serde_json::json;

use crate::script::{Run, XML, plans, project, step, test};
use crate::support;

const TARIFF: &str = r#"package rail;
public class Tariff {
    public int fare(int zones, int age, boolean peak) {
        if (zones < 1 || zones > 9) throw new IllegalArgumentException("zones");
        int cents = 100 * zones;
        if (peak && zones > 2) cents += 50;
        if (age < 6 || age > 99) {
            cents = 0;
        } else if (age < 16 || age > 64) {
            cents /= 2;
        }
        if (cents > 700 && !peak) cents = 700;
        return cents;
    }
}"#;

/// No search guesses a digest.
const VAULT: &str = r#"package bank;
public class Vault {
    private final boolean open;
    public Vault(String word) {
        open = java.util.UUID.nameUUIDFromBytes(word.getBytes(java.nio.charset.StandardCharsets.UTF_8))
                .getLeastSignificantBits() == 0xbc9ec758a7a3cd90L;
    }
    public int take(int amount) {
        if (!open) {
            return 0;
        }
        if (amount == 4711) {
            return -1;
        }
        return amount;
    }
    public int fee(String word) {
        return new Vault(new StringBuilder(word).reverse().toString()).open ? 30 * word.length() : 0;
    }
}"#;

fn slicing_model() -> impl Fn(&str) -> Response + Send + Sync {
    |prompt| {
        let fare =
            |name, arguments, cents| test(name, &format!("assertEquals({cents}, new Tariff().fare({arguments}));"));
        Response::text(match step(prompt) {
            "planner" => return plans("fare", &["adult"]),
            "generator" => fare("adultsPayInFull", "1, 30, false", 100),
            "slicer" if !prompt.contains("# Mind the format") => "It has three parts.".to_owned(),
            "slicer" => json!({ "slices": [
                { "description": "base price", "firstLine": 4, "lastLine": 6 },
                { "description": "discounts by age", "firstLine": 7, "lastLine": 11 },
                { "description": "the cap", "firstLine": 12, "lastLine": 13 },
            ] })
            .to_string(),
            "slice-tests" if prompt.contains("# The slice: discounts by age") => {
                fare("infantsRideFree", "1, 3, false", 0) + "\n" + &fare("childrenPayHalf", "0, 10, false", 50)
            }
            "slice-tests" => fare("longTripsAreCapped", "9, 30, false", 700),
            _ => format!("Cause: no zone.\nRemedy: add one.\n{}", fare("childrenPayHalf", "1, 10, false", 50)),
        })
    }
}

#[test]
fn a_complex_method_that_stays_uncovered_is_sliced_and_a_rerun_asks_nothing() {
    let mut project = project("Tariff", &[("rail/Tariff.java", TARIFF)]);
    let model = slicing_model();
    let server = Server::answering(move |call| model(call.last_message()));
    support::model::use_model(&mut project.request, Engine::Llm, &server.url());
    let run = Run::again(&project, &server);

    run.assert_staged(&["adultsPayInFull", "infantsRideFree", "fare(1, 10, false)", "longTripsAreCapped"]);
    assert_eq!(run.story("childrenPayHalf"), json!(["runtime", [], "fixer1"]));
    assert!(run.prompts("slice-fixer")[0].contains("at fare(Tariff.java:4)"));
    let slicings = run.calls.iter().filter(|call| step(call.last_message()) == "slicer");
    assert_eq!(slicings.map(|call| call.body["temperature"].as_f64().unwrap()).collect::<Vec<_>>(), [0.0, 0.3]);
    let llm = &run.class["llm"];
    assert_eq!(json!([llm["slicedMethods"], llm["stoppedBecause"]]), json!([1, "covered"]));
    assert_eq!(llm["complexMethods"][0]["lines"], json!({ "covered": 9, "total": 9 }));

    let rerun = Run::again(project.forget_results(), &server);
    assert_eq!((rerun.calls.len(), &rerun.source), (run.calls.len(), &run.source));
}

#[test]
#[ignore = "slow"]
fn without_slices_patience_ends_the_loop_and_an_overflow_shrinks_the_prompt() {
    let long = TARIFF.replace("public class", &format!("/** {} */ public class", "Prices by zone. ".repeat(600)));
    let mut project = project("Tariff", &[("rail/Tariff.java", &long)]);
    project.request.options.without = vec![Feature::Slices];
    let model = slicing_model();
    let answer = move |prompt: &str| if prompt.len() > 8000 { Response::overflow() } else { model(prompt) };
    let run = Run::of(&mut project, Engine::Llm, |llm| llm.patience = 1, answer);

    assert!(run.prompts("slicer").is_empty());
    assert!(run.prompts("planner")[0].len() > 8000 && run.prompts("planner")[1].contains("return cents;"));
    assert_eq!(run.new_tests(), json!(["adultsPayInFull"]));
    assert_eq!(json!([run.class["llm"]["iterations"], run.class["llm"]["stoppedBecause"]]), json!([2, "patience"]));
}

#[test]
fn the_search_goes_on_from_the_models_set_up_and_mutants_become_targets() {
    let mut project = project("Vault", &[("bank/Vault.java", VAULT)]);
    project.request.options.executions_per_class = Some(12_000);
    let run = Run::of(
        &mut project,
        Engine::Hybrid,
        |llm| llm.iterations = 2,
        move |prompt| match step(prompt) {
            "planner" => plans("take", &[if prompt.contains("- line 18: ") { "fee" } else { "open" }]),
            _ if prompt.contains("case open") => {
                let word = "String word = \"quincec\"";
                let fee = "assertNotEquals(0, vault.fee(new StringBuilder(word).reverse().toString()));";
                Response::text(test(
                    "paysOut",
                    &format!("{word}; Vault vault = new Vault(word); assertEquals(5, vault.take(5)); {fee}"),
                ))
            }
            _ => Response::text(test("chargesByLength", "assertEquals(210, new Vault(\"\").fee(\"cecniuq\"));")),
        },
    );

    let planned = run.prompts("planner");
    assert!(planned[0].contains("# The passing test that comes nearest"), "{}", planned[0]);
    assert!(planned[0].contains("take(int): lines 12-15") && !planned[0].contains("# Target faults"), "{}", planned[0]);
    run.assert_staged(&["paysOut", "take(4711)"]);
    assert!(run.class["llm"]["searchTestsFromModel"].as_u64().unwrap() > 0);
    assert_eq!(run.class["llm"]["linesAfter"]["covered"], run.class["llm"]["linesAfter"]["total"]);
    assert!(planned[1].contains("# Target faults") && planned[1].contains("- line 18: "), "{}", planned[1]);
    assert!(!planned[1].contains("- line 13: "), "the search has killed that one: {}", planned[1]);
    run.assert_staged(&["chargesByLength"]);
}

#[test]
fn a_model_that_fails_leaves_the_searchs_tests() {
    let mut project = project("Vault", &[("bank/Vault.java", VAULT)]);
    let run = Run::of(&mut project, Engine::Hybrid, |_| {}, |_| Response::status(401, r#"{"error": "wrong key"}"#));

    run.assert_staged(&["@Test"]);
    assert_eq!(run.class["llm"]["stoppedBecause"], "model");
    assert!(run.generation["notes"].to_string().contains("wrong key"), "{:#}", run.generation);
}

#[test]
#[ignore = "slow"]
fn after_the_server_has_died_the_next_run_pays_only_for_the_replies_that_are_still_missing() {
    let mut project = project("Tariff", &[("rail/Tariff.java", TARIFF)]);
    let (model, is_dead) = (slicing_model(), Arc::new(AtomicBool::new(true)));
    let has_died = is_dead.clone();
    let server = Server::answering(move |call| match step(call.last_message()) {
        "slicer" if has_died.load(Ordering::SeqCst) => Response::hang_up(),
        _ => model(call.last_message()),
    });
    support::model::use_model(&mut project.request, Engine::Llm, &server.url());
    let cut_short = Run::again(&project, &server);
    cut_short.assert_staged(&["adultsPayInFull"]);

    is_dead.store(false, Ordering::SeqCst);
    let resumed = Run::again(&project, &server);

    resumed.assert_staged(&["adultsPayInFull", "infantsRideFree"]);
    assert_eq!(step(resumed.calls[cut_short.calls.len()].last_message()), "slicer");
    let finished = Run::again(&project, &server);
    assert_eq!((finished.calls.len(), &finished.source), (resumed.calls.len(), &resumed.source));
    assert_eq!((&finished.class["stats"]["reused"], &finished.class["llm"]), (&json!(true), &resumed.class["llm"]));
}

#[test]
fn a_model_that_writes_no_java_gives_a_reason() {
    let run =
        Run::of(&mut project("XmlWriter", &XML), Engine::Llm, |llm| llm.patience = 1, |_| Response::text("Hello!"));

    assert_eq!(run.class["skipped"]["code"], "model-gave-nothing");
    assert!(run.class["notes"].to_string().contains("planner prompt were not usable"), "{:#}", run.class);
}

#[test]
fn on_request_the_model_renames_a_test_of_the_search() {
    let source = "package rail; public class Seats { public static int pairs(int seats) { return seats / 2; } }";
    let rename = |prompt: &str| {
        let name = prompt.split("void ").nth(1).and_then(|rest| rest.split('(').next()).unwrap_or_default();
        Response::text(format!("{name} -> pairsReturnsHalfTheSeats"))
    };

    let run = Run::of(
        &mut project("Seats", &[("rail/Seats.java", source)]),
        Engine::Hybrid,
        |llm| llm.polish_names = true,
        rename,
    );

    run.assert_staged(&["void pairsReturnsHalfTheSeats("]);
    assert_eq!(run.class["llm"]["calls"], 1);
}

const FARES: &str = r#"package rail; public class Fares {
    public static String label(String from, String to) { return join(from, to); }
    private static String join(String first, String second) { return first + " to " + second; }
}"#;

#[test]
fn on_request_the_model_gives_a_test_of_the_search_other_values_and_then_its_name() {
    let answer = |prompt: &str| {
        if prompt.contains("values that you may change") {
            return Response::text(r#"{"tests": [{"test": 1, "values": {"1": "Leeds", "2": "York"}}]}"#);
        }
        let name = prompt.split("void ").nth(1).and_then(|rest| rest.split('(').next()).unwrap_or_default();
        assert!(prompt.contains("Leeds to York"), "{prompt}");
        Response::text(format!("{name} -> labelJoinsBothStations"))
    };
    let both = |llm: &mut mockless_project::LlmOptions| (llm.polish_values, llm.polish_names) = (true, true);

    let run = Run::of(&mut project("Fares", &[("rail/Fares.java", FARES)]), Engine::Hybrid, both, answer);

    run.assert_staged(&["void labelJoinsBothStations(", r#"label("Leeds", "York")"#, r#""Leeds to York""#]);
    assert_eq!(run.class["mutation"]["killed"], run.class["mutation"]["total"]);
}

#[test]
fn the_search_keeps_its_values_if_the_models_would_hide_swapped_arguments() {
    let run = with_values(FARES, r#"{"1": "York", "2": "York"}"#);

    assert!(run.source.contains("label(") && !run.source.contains("York"), "{}", run.source);
    assert!(run.class["notes"].to_string().contains("and 0 took them"), "{:#}", run.class);
}

#[test]
fn the_search_keeps_its_values_if_the_models_take_another_path() {
    let source = r#"package rail; public class Fares {
        public static String kind(int age) { return age == 65 ? "first free year" : "ordinary"; }
    }"#;

    let run = with_values(source, r#"{"1": 4711}"#);

    run.assert_staged(&["kind(65)", "first free year", "kind(4711)"]);
}

/// The model gives these values to every test.
fn with_values(source: &str, values: &str) -> Run {
    let tests = [1, 2].map(|test| format!(r#"{{"test": {test}, "values": {values}}}"#)).join(", ");
    let answer = move |_: &str| Response::text(format!(r#"{{"tests": [{tests}]}}"#));

    let mut project = project("Fares", &[("rail/Fares.java", source)]);
    Run::of(&mut project, Engine::Hybrid, |llm| llm.polish_values = true, answer)
}
