//! Each class with no tests has a code, a reason and a next step.

use std::sync::LazyLock;

use crate::generated::{Generated, project};

const SAMPLES: &str = r#"package skip;
class Ledger {
    private final Bank bank;
    Ledger(Bank bank) { bank.connect(); this.bank = bank; }
    int doubled() { return 2 * bank.balance(); }
}
interface Bank { void connect(); int balance(); }
class Broken {
    static final int LIMIT = Integer.parseInt("many");
    static boolean allows(int count) { return count < LIMIT; }
}
class Sealed {
    private Sealed() {}
    private static int twice(int value) { return 2 * value; }
}
class Counter {
    private static int count;
    private Counter() {}
    static int next() { return ++count; }
}
class Spinner {
    private Spinner() {}
    static int spin() { int turns = 0; while (turns >= 0) { turns = (turns + 1) % 7; } return turns; }
}
class Maths {
    static int twice(int value) { return 2 * value; }
    static int thrice(int value) { return 3 * value; }
    static int half(int value) { return value / 2; }
}
"#;

static GENERATED: LazyLock<Generated> = LazyLock::new(|| {
    let mut project = project(&[("skip/Samples.java", SAMPLES)]);
    let options = &mut project.request.options;
    options.classes = ["Ledger", "Bank", "Broken", "Sealed", "Counter", "Spinner", "Maths#t*"].map(String::from).into();
    options.exclude = vec!["Maths#thrice".to_owned()];
    options.fakes = false;
    options.executions_per_class = Some(300);
    Generated::from(&project)
});

#[test]
fn without_fakes_a_missing_collaborator_is_named() {
    check_skipped("Ledger", "no-instance", &["skip.Bank", "{option:fakes=false}"]);
}

#[test]
fn an_interface_has_no_code() {
    check_skipped("Bank", "no-code", &[]);
}

#[test]
fn a_failed_static_initialiser_is_quoted() {
    check_skipped("Broken", "init-failed", &["NumberFormatException"]);
}

#[test]
fn a_class_of_private_members_has_no_entry() {
    check_skipped("Sealed", "no-entry", &[]);
}

#[test]
fn a_method_that_never_returns_is_named() {
    check_skipped("Spinner", "runaway", &["spin"]);
}

#[test]
fn a_method_that_changes_static_state_is_named() {
    check_skipped("Counter", "static-state", &["next"]);
}

#[test]
#[ignore = "slow"]
fn a_change_of_static_state_is_laid_to_the_call_that_made_it_and_not_to_one_that_came_after() {
    let getters: String = (0..40).map(|at| format!("public int part{at}() {{ return taken + {at}; }}\n")).collect();
    let source = format!(
        "public class Tap {{
            private static int total;
            private int taken;
            public Tap(boolean metered) {{ if (metered) total += 5; }}
            public static int total() {{ return total; }}
            public void drain() {{ throw new IllegalStateException(); }}
            {getters} }}"
    );

    let generated = Generated::from(&project(&[("Tap.java", &source)]));

    let notes: Vec<_> = generated.notes("Tap").filter(|note| note.contains("static state")).collect();
    assert!(matches!(notes[..], [note] if note.starts_with("A call of Tap#<init> ")), "{notes:#?}");
}

#[test]
fn only_the_selected_methods_are_tested() {
    let source = GENERATED.source("Maths");

    assert!(source.contains("Maths.twice("), "{source}");
    assert!(!source.contains("thrice") && !source.contains("half"), "{source}");
}

#[track_caller]
fn check_skipped(class: &str, code: &str, mentions: &[&str]) {
    let result = &GENERATED.classes[class];
    assert_eq!(result["skipped"]["code"], code, "{result:#}");
    assert!(result["staged"].is_null(), "{result:#}");
    let advice = format!("{} {}", result["skipped"]["reason"], result["skipped"]["nextStep"]);
    assert!(mentions.iter().all(|part| advice.contains(part)), "no {mentions:?} in {advice}");
}
