use mockless_agents::check::{Level, Protocols};

use crate::{checker, test};

const ASSERTION: &str = "assertEquals(\"blue\", pen.getColour());";

#[test]
fn each_mistake_is_found_at_its_level_and_line() {
    let protocols = Protocols::default();
    let cases = [
        ("Pen.create();", Level::Symbol, "new Pen(Ink)"),
        ("new Ink();", Level::Symbol, "BlueInk"),
        ("pen.press(\"hard\");", Level::Symbol, "press(int pressure)"),
        ("pen.width(1);", Level::Symbol, "not accessible"),
        ("int p = pen.pressure;", Level::Symbol, "not accessible"),
        ("pen.write();", Level::Protocol, "setLabel(Label)"),
        ("Ink ink = mock(Ink.class);", Level::Rule, "mocks"),
        ("Pen.class.getDeclaredField(\"ink\").setAccessible(true);", Level::Rule, "reflect"),
        ("assertThrows(NullPointerException.class, () -> pen.isDry());", Level::Rule, "neither throws"),
    ];
    for (mistake, level, words) in cases {
        let findings = checker(&protocols).check(&test(&format!("{mistake}\n{ASSERTION}")));
        let [only] = &findings[..] else { panic!("{mistake}: {findings:#?}") };
        assert_eq!((only.level, only.line), (level, 7), "{mistake}");
        assert!(only.to_string().contains(words), "{only}");
    }
}

#[test]
fn a_test_that_a_maintainer_would_reject_is_worthless() {
    let protocols = Protocols::default();
    let worthless = |statement: &str| checker(&protocols).worthless(&test(statement));

    assert_eq!(worthless(ASSERTION), []);
    assert!(worthless("assertFalse(pen.isDry());")[0].problem.contains("plain accessor"));
    assert!(worthless("assertNotNull(pen.getColour());")[0].remedy.contains("content"));
}

#[test]
fn valid_java_has_no_findings() {
    let statements = "var all = new java.util.ArrayList<Pen>(); all.add(pen); all.forEach(Pen::isDry);
        Ink red = new Ink() { public String colour() { return toString(); } };
        for (Pen.Tip tip : Pen.Tip.values()) { switch (tip) { case FINE: all.get(0).press('a'); } }
        assertThrows(IllegalStateException.class, () -> new Pen(red).write());";
    assert_eq!(checker(&Protocols::default()).check(&test(statements)), []);
}

#[test]
fn a_repair_may_change_a_value_but_not_delete_or_weaken_an_assertion() {
    let protocols = Protocols::default();
    let before = test(&format!("assertFalse(pen.isDry());\n{ASSERTION}"));
    let levels = |last: &str| {
        let findings = checker(&protocols).check_repair(&before, &test(&format!("assertFalse(pen.isDry());\n{last}")));
        findings.iter().map(|finding| finding.level).collect::<Vec<_>>()
    };
    assert_eq!(levels("assertEquals(\"red\", pen.getColour());"), []);
    assert_eq!(levels(""), [Level::Assertion]);
    assert_eq!(levels("assertNotNull(pen.getColour());"), [Level::Assertion]);
    assert_eq!(levels(&format!("try {{ {ASSERTION} }} catch (Throwable t) {{}}")), [Level::Assertion]);
    assert_eq!(levels(&format!("// Mended.\n{ASSERTION}")), [Level::Iteration]);
}

#[test]
fn a_failure_of_state_blocks_a_call_in_later_runs_and_one_of_an_argument_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let source = test(&format!("pen.press(1);\npen.press(2);\n{ASSERTION}"));
    let findings_after = |exception| {
        let protocols = Protocols::open(folder.path());
        checker(&protocols).failed(&source, exception, &[8]);
        protocols.save();
        checker(&Protocols::open(folder.path())).check(&source).len()
    };
    assert_eq!(findings_after("java.lang.IllegalArgumentException: 2"), 0);
    assert_eq!(findings_after("java.lang.IllegalStateException: pressed"), 1);
}

#[test]
fn a_call_counts_as_the_targets_only_if_its_receiver_can_be_one() {
    let protocols = Protocols::default();
    let calls = |statement: &str, method: &str| checker(&protocols).may_call(&test(statement), method);

    assert!(calls("pen.equals(pen);", "equals"));
    assert!(calls("Object any = pen; any.equals(pen);", "equals"));
    assert!(calls("java.util.function.Predicate<Pen> same = pen::equals;", "equals"));
    assert!(calls("new Pen(null);", "<init>"));
    assert!(!calls("pen.getColour().equals(\"pen.equals(pen)\");", "equals"));
}

#[test]
fn reflection_may_set_only_a_field_that_a_container_would_inject() {
    let protocols = Protocols::default();
    let rules_broken = |field: &str| {
        let helper = "}\nstatic void setField(Object bean, String name, Object value) throws Exception {
            bean.getClass().getDeclaredField(name).setAccessible(true);";
        let source = test(&format!("setField(new Desk(), \"{field}\", pen);\n{ASSERTION}\n{helper}"));
        let findings = checker(&protocols).check(&source);
        (findings.iter().filter(|it| it.level == Level::Rule).count(), checker(&protocols).injections(&source))
    };

    assert_eq!(rules_broken("pen"), (0, vec![7]));
    assert_eq!(rules_broken("label"), (1, vec![]));
}
