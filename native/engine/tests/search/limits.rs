//! What ends a class's turn or the run, and what the next run makes of that.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use mockless_project::Event;
use serde_json::json;

use crate::generated::{Generated, project};

#[test]
fn an_initialiser_that_hangs_is_named_and_tried_again_and_the_next_class_gets_its_tests() {
    let source = "class Stuck {
            static { for (long turns = 0; turns >= 0; ) { turns = (turns + 1) % 7; } }
            static int sign(int n) { return n < 0 ? -1 : 1; }
        }
        class Twice { static int of(int n) { return 2 * n; } }";
    let mut project = project(&[("Stuck.java", source)]);
    (project.request.options.executions_per_class, project.request.options.seconds_per_class) = (Some(100), 3.0);

    let first = Generated::from(&project);

    let stuck = &first.classes["Stuck"];
    assert_eq!(stuck["skipped"]["reason"], "its static initialiser hangs: it was still at Stuck.java:2 after 3 s.");
    assert_eq!(stuck["unmetMutants"], 3);
    assert!(first.source("Twice").contains("Twice.of("));
    assert_eq!(Generated::from(&project).classes["Stuck"]["skipped"]["code"], "init-failed");
}

#[test]
#[ignore = "slow"]
fn a_turn_that_outlasts_the_run_is_cut_off_and_a_run_with_no_time_searches_nothing() {
    let source = "class Stuck {
            static { for (long turns = 0; turns >= 0; ) { turns = (turns + 1) % 7; } }
            static int sign(int n) { return n < 0 ? -1 : 1; }
        }";
    let mut project = project(&[("Stuck.java", source)]);
    project.request.options.seconds_per_class = 1000.0;
    let mut skip_within = |seconds: f64| {
        (project.request.options.max_seconds, project.request.options.stop_seconds) = (Some(seconds), Some(seconds));
        let skip = Generated::from(&project).classes["Stuck"]["skipped"].clone();
        json!([skip["code"], skip["reason"]])
    };

    assert_eq!(skip_within(0.0), json!(["out-of-time", "the run's time was up before its turn."]));
    assert_eq!(skip_within(10.0), json!(["out-of-time", "the run's time was up during its turn."]));
}

#[test]
#[ignore = "slow"]
fn a_class_whose_every_call_is_slow_stays_near_its_time() {
    let source = "public class Hasher {
            public int hash(String text, int rounds) throws InterruptedException {
                Thread.sleep(45);
                if (text.length() > rounds) { return rounds * 31 + 7; }
                return text.isEmpty() ? rounds - 1 : text.charAt(0) + rounds;
            }
        }";
    let mut project = project(&[("Hasher.java", source)]);
    (project.request.options.executions_per_class, project.request.options.seconds_per_class) = (None, 4.0);

    let generated = Generated::from(&project);

    let seconds = generated.classes["Hasher"]["stats"]["seconds"].as_f64().unwrap();
    assert!(seconds < 25.0, "{seconds}");
    assert!(generated.source("Hasher").contains(".hash("));
}

#[test]
#[ignore = "slow"]
fn a_class_with_more_to_find_goes_on_from_its_first_turn_and_a_finished_one_gets_no_second() {
    let method = |n| format!("public int m{n}(String s) {{ return (s + s).hashCode() == {n}4711 ? 1 : 0; }}\n");
    let hard = format!("public class Hard {{\n{}}}", (1..=40).map(method).collect::<String>());
    let easy = "public class Twice { public static int of(int n) { return 2 * n; } }";
    let mut project = project(&[("Hard.java", &hard), ("Twice.java", easy)]);
    let options = &mut project.request.options;
    (options.executions_per_class, options.seconds_per_class, options.max_seconds) = (None, 18.0, Some(35.0));
    let started = Mutex::new(Vec::new());
    let events = |event| {
        if let Event::ClassStarted { class } = event {
            started.lock().unwrap().push(class);
        }
    };

    mockless_engine::run(&project.request, &events, &AtomicBool::new(false)).unwrap();

    assert_eq!(*started.lock().unwrap(), ["Hard", "Twice", "Hard"]);
    let hard = &Generated::from(&project).classes["Hard"];
    assert_ne!(hard["stats"]["corpus"], 0);
}

#[test]
fn each_method_that_keeps_lines_uncovered_has_its_cause() {
    let source = "public class Till {
            private int total;
            public int getTotal() { return total; }
            public int add(int cents) { return total += cents; }
            public int close() { System.exit(total); return total + 1; }
            public int rate() { Object rates = null; return rates.hashCode() + total; }
            public int refund(int index) { int[] none = {}; return none[index] + total; }
            public int open(String key) { if ((key + key).hashCode() * 31 == 4711) { return total++; } return 1; }
        }";
    let mut project = project(&[("Till.java", source)]);
    project.request.options.executions_per_class = Some(600);

    let gaps = &Generated::from(&project).classes["Till"]["gaps"];

    let cause_of = |method: &str| {
        let mut gaps = gaps.as_array().unwrap().iter();
        gaps.find(|gap| gap["methods"].to_string().contains(method)).map(|gap| gap["code"].clone())
    };
    assert_eq!(
        json!(["#getTotal(", "#add(", "#close(", "#rate(", "#refund(", "#open("].map(cause_of)),
        json!(["bare-accessors", null, "blocked", "breaks-contract", "always-throws", "not-reached"]),
        "{gaps:#}"
    );
}
