//! What the gate makes of each way in which a test can go wrong. The JVMs are scripted.

use std::fs;
use std::sync::LazyLock;

use mockless_gate::{Change, FailingTest, FailsBy, Verdict};
use mockless_model::{ClassName, SkipCode, TestCase};

use crate::bench::{Bench, assert_noted, int, kept, suite};
use crate::scripted::{Fault, ScriptedJvms};

const MEMBERS: &str = "public int good() { return 1; } public int bad() { return 1; } public int fine() { return 1; }";

static SHARED: LazyLock<Bench> = LazyLock::new(|| Bench::new(MEMBERS));

fn check(bench: &Bench, jvms: &ScriptedJvms, tests: Vec<TestCase>) -> Verdict {
    bench.check_on(jvms, vec![Change::Add(suite("shop/SubjectMocklessTest", tests))]).remove(0)
}

#[track_caller]
fn check_costs_only_itself(jvms: &ScriptedJvms, note: &str) {
    let verdict = check(&SHARED, jvms, SHARED.each_gives_one(&["good", "bad", "fine"]));
    assert_eq!(kept(&verdict), ["fine", "good"]);
    assert_noted(&verdict, &["Dropped the test", note]);
}

fn where_bad(fault: Fault) -> ScriptedJvms {
    ScriptedJvms::default().with(".bad()", fault)
}

#[test]
fn one_bad_test_costs_only_itself() {
    check_costs_only_itself(&ScriptedJvms::default().rejecting(".bad()", "cannot find symbol"), "did not compile");
    check_costs_only_itself(&where_bad(Fault::Throws), "failed when run");
    check_costs_only_itself(&where_bad(Fault::FailsElsewhere), "another order, locale");
    check_costs_only_itself(&where_bad(Fault::FailsUnderJunit), "by the test framework");
    check_costs_only_itself(&where_bad(Fault::TripsTheGuard), "the guard stopped it (a socket)");
    check_costs_only_itself(&where_bad(Fault::Hangs), "did not finish in time");
}

#[test]
fn a_spare_takes_the_place_of_a_dropped_test_and_of_no_other() {
    let with_spare_for = |replaced: usize| {
        let mut suite = suite("shop/SubjectMocklessTest", SHARED.each_gives_one(&["good", "bad", "fine"]));
        let spare = suite.tests.remove(2);
        suite.spares = vec![(suite.tests[replaced].id.clone(), spare)];
        kept(&SHARED.check_on(&where_bad(Fault::Throws), vec![Change::Add(suite)]).remove(0))
    };

    assert_eq!(with_spare_for(1), ["fine", "good"]);
    assert_eq!(with_spare_for(0), ["good"]);
}

#[test]
fn an_assertion_that_fails_elsewhere_costs_only_that_assertion() {
    let test = SHARED.test(&[("good", int(1)), ("bad", int(1)), ("fine", int(1))]);

    let verdict = check(&SHARED, &where_bad(Fault::FailsElsewhere), vec![test]);

    assert_eq!(kept(&verdict), ["good fine"]);
    assert_noted(&verdict, &["Dropped an assertion", "bad()"]);
}

#[test]
fn a_test_that_hangs_is_not_run_again_and_a_class_with_no_other_test_is_skipped() {
    let (mut bench, jvms) = (Bench::new(MEMBERS), where_bad(Fault::Hangs));
    bench.project.request.options.workers = 1;

    let verdict = check(&bench, &jvms, bench.each_gives_one(&["bad"]));

    assert_eq!(jvms.ran.lock().unwrap().len(), 1);
    assert_eq!(verdict.outcome.unwrap_err().code, SkipCode::NoStableTest);
}

#[test]
fn a_formatter_must_keep_the_lines_that_a_file_had() {
    let (bench, jvms) = (Bench::new(MEMBERS), ScriptedJvms::default());
    let (first, bytes) = bench.stage(&check(&bench, &jvms, bench.each_gives_one(&["good"])));
    let text = String::from_utf8(bytes).unwrap();
    fs::create_dir_all(first.edit.file.parent().unwrap()).unwrap();
    fs::write(&first.edit.file, format!("{text}// My   note.\n")).unwrap();

    let (second, _) = bench.stage(&check(&bench, &jvms, bench.each_gives_one(&["fine"])));

    assert!(first.kept_lines.is_empty());
    let kept = second.kept_lines.join("\n");
    assert!(kept.contains(".good()") && kept.ends_with("}\n// My   note."), "{kept}");
}

#[test]
fn a_test_that_is_to_show_a_defect_must_fail_on_its_assertion() {
    let is_accepted = |jvms: ScriptedJvms| {
        let (class, text) = (ClassName::new("T"), "class T {\n    void shows() {\n it.bad();\n    }\n}".to_owned());
        let test = FailingTest {
            class,
            method: "shows".to_owned(),
            text,
            file: "T.java".into(),
            fails_by: FailsBy::Assertion,
        };
        SHARED.check_on(&jvms, vec![Change::Demonstrate(test)])[0].outcome.is_ok()
    };

    assert!(is_accepted(where_bad(Fault::FailsAssertion)));
    assert!(!is_accepted(where_bad(Fault::Throws)) && !is_accepted(ScriptedJvms::default()));
}
