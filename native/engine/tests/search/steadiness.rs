//! No test depends on the clock, chance, the environment, the machine, or a file that another checkout lacks.
//! Each method of the sample refuses a negative argument before it reads anything, and that branch keeps its test.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use crate::generated::{Generated, junit_jars};
use crate::support::Project;

const SECRET: &str = "made-up-8c1f27";

static GENERATED: LazyLock<Generated> = LazyLock::new(|| {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../it/projects/ambient");
    let mut builder = Project::builder().jars(junit_jars());
    for file in fs::read_dir(sample.join("src/main/java/ambient")).unwrap().map(Result::unwrap) {
        let source = fs::read_to_string(file.path()).unwrap();
        builder = builder.main(&format!("ambient/{}", file.file_name().display()), &source);
    }
    let private =
        format!("package ambient; class Private {{ static String key(int n) {{ return \"{SECRET}\" + n; }} }}");
    let mut project = builder.main("ambient/Private.java", &private).build();
    fs::write(project.dir().join("src/main/java/ambient/.gitignore"), "Private.java").unwrap();
    fs::copy(sample.join(".gitignore"), project.dir().join(".gitignore")).unwrap();
    fs::create_dir_all(project.dir().join("src/main/resources")).unwrap();
    for name in [".env", "src/main/resources/local.properties", "target/classes/local.properties"] {
        fs::write(project.dir().join(name), format!("password={SECRET}")).unwrap();
    }
    project.request.options.executions_per_class = Some(300);
    Generated::from(&project)
});

/// The class has a test of its refusal and no other of its method, and the report names the read.
#[track_caller]
fn check_only_refusal(read: &str, classes: &[(&str, &str)]) {
    for (class, method) in classes {
        let source = GENERATED.source(class);
        let mut calls = source.lines().filter(|line| line.contains(&format!(".{method}(")));
        assert!(source.contains("IllegalArgumentException"), "{source}");
        assert!(calls.all(|line| line.contains("(-")), "{source}");
        assert!(GENERATED.notes(class).any(|note| note.contains(read)), "{:#}", GENERATED.classes[*class]);
    }
}

#[track_caller]
fn check_has(class: &str, text: &str) {
    assert!(GENERATED.source(class).contains(text), "{}", GENERATED.source(class));
}

#[track_caller]
fn check_lacks(class: &str, text: &str) {
    assert!(!GENERATED.source(class).contains(text), "{}", GENERATED.source(class));
}

#[test]
#[ignore = "slow"]
fn no_test_depends_on_the_clock() {
    let classes = [
        ("Payday", "pay"),
        ("Weekend", "rate"),
        ("Backup", "isDue"),
        ("Holidays", "isOpen"),
        ("Anniversary", "discount"),
        ("Licence", "allows"),
        ("Age", "years"),
        ("Season", "price"),
        ("Throttle", "admits"),
        ("Stopwatch", "millisToSum"),
    ];
    check_only_refusal("the clock", &classes);
}

#[test]
#[ignore = "slow"]
fn a_read_in_a_getter_is_not_blamed_on_the_call_before_it() {
    assert!(GENERATED.notes("Payday").any(|note| note.starts_with("Part of Payday#isToday")));
    assert!(GENERATED.notes("Payday").all(|note| !note.contains("<init>")), "{:#}", GENERATED.classes["Payday"]);
}

#[test]
#[ignore = "slow"]
fn no_test_depends_on_chance() {
    let classes = [
        ("Audit", "isChosen"),
        ("Canary", "route"),
        ("Voucher", "codeLength"),
        ("Dice", "isJackpot"),
        ("Lottery", "wins"),
    ];
    check_only_refusal("chance", &classes);
}

#[test]
#[ignore = "slow"]
fn no_test_depends_on_the_environment_or_the_machine() {
    check_only_refusal("the environment", &[("Flags", "limit"), ("Pipeline", "retries"), ("Admin", "allows")]);
    let classes = [
        ("Cores", "runsInParallel"),
        ("Memory", "fits"),
        ("Runtimes", "scheduler"),
        ("Workspace", "depth"),
        ("Profile", "isSuperuser"),
    ];
    check_only_refusal("the machine", &classes);
}

#[test]
#[ignore = "slow"]
fn no_test_depends_on_a_file_that_another_checkout_lacks_and_none_is_read() {
    check_only_refusal("git ignores", &[("DotEnv", "token"), ("Mail", "password"), ("Overrides", "timeout")]);
    check_only_refusal("outside the checkout", &[("Container", "workers"), ("Keys", "key")]);
    assert_eq!(GENERATED.classes["Private"]["skipped"]["code"], "ignored-source");
    assert!(!format!("{:?}{:?}", GENERATED.classes, GENERATED.sources).contains(SECRET));
}

#[test]
#[ignore = "slow"]
fn a_read_that_decides_nothing_costs_no_test() {
    check_has("Launch", "\"open\"");
    for class in ["Receipt", "Deck", "Orders"] {
        let source = GENERATED.source(class);
        assert!(source.lines().any(|line| line.contains("assertEquals(") && !line.contains("getMessage")), "{source}");
    }
}

#[test]
#[ignore = "slow"]
fn facts_of_the_jdk_and_the_platform_are_not_asserted() {
    check_has("Letter", r#".replace(System.lineSeparator(), "\n")"#);
    assert!(GENERATED.source("Members").lines().all(|line| !line.contains(".methods(") || line.contains("(-")));
    check_lacks("Times", "12:00");
    check_lacks("Times", "234");
}

#[test]
#[ignore = "slow"]
fn a_thread_local_is_static_state() {
    check_only_refusal("thread-local ambient.Tenant.CURRENT", &[("Tenant", "enter")]);
    check_lacks("Tenant", ".visit(");
    check_has("Schema", "\"null/0.t");
}
