use mockless_agents::check::Protocols;
use mockless_agents::repair::{pin, repair, subject_to_pin};
use mockless_model::{Actual, ClassName, Expected, Literal, Snapshot, Text, Type};
use mockless_repair::Rule;

use crate::{checker, test};

#[test]
fn each_rule_leaves_a_test_without_findings() {
    let protocols = Protocols::default();
    let checker = checker(&protocols);
    let cases = [
        ("pen.press((1);", Rule::Brackets, "pen.press((1));"),
        ("List<Pen> all = null;", Rule::Import, "import java.util.List;"),
        ("Schema schema = new Schema(); schema.check();", Rule::Import, "import r.Schema;"),
        ("new Schema(); Schema other = null; other.load();", Rule::Import, "import q.Schema;"),
        ("new p.inks.BlueInk();", Rule::Import, "\nnew BlueInk();"),
        ("String c = pen.getColor();", Rule::NearMiss, "c = pen.getColour();"),
        ("Object tip = pen.getTip();", Rule::NearMiss, "tip = pen.tip();"),
        ("Object tip = Pen.Tip.Broad;", Rule::NearMiss, "Pen.Tip.BROAD"),
        ("new BlueInc();", Rule::NearMiss, "\nnew BlueInk();"),
        ("Ink ink = new Ink();", Rule::ConcreteType, "Ink ink = new BlueInk();"),
        ("pen.write();", Rule::MissingCall, "pen.setLabel(new Label(\"text\"));\npen.write();"),
        ("pen.shake();", Rule::RemovedCall, "BlueInk());\nassertFalse"),
        ("pen.close();", Rule::Throws, "t() throws Exception {"),
    ];
    for (mistake, rule, expected) in cases {
        let repaired = repair(&checker, &test(&format!("{mistake}\nassertFalse(pen.isDry());"))).expect(mistake);
        assert_eq!(repaired.steps[0].rule, rule, "{mistake}");
        assert!(repaired.source.contains(expected), "{}", repaired.source);
        assert_eq!(checker.check(&repaired.source), [], "{}", repaired.source);
    }
}

#[test]
fn a_call_that_an_assertion_or_a_variable_needs_is_left_to_the_model() {
    let protocols = Protocols::default();
    for statement in
        ["assertTrue(pen.shake());", "Pen other = Pen.create();", "assertThrows(Error.class, () -> { pen.shake(); });"]
    {
        assert!(repair(&checker(&protocols), &test(statement)).is_none(), "{statement}");
    }
}

#[test]
fn the_actual_value_is_pinned_as_a_literal_of_its_type() {
    let colour = |expected: &str| format!("assertEquals({expected}, pen.getColour());");
    let text = |text: &str| Snapshot::Literal(Literal::string(text));
    let fine = Snapshot::Content(Expected::EnumConstant(ClassName::new("p/Pen$Tip"), "FINE".into()));

    check_pinned(&colour("\"red\""), text("a\"\\u0022\n"), Some(&colour(r#""a\"\\u0022\n""#)));
    check_pinned(&colour("\"a long red ink\""), text("a long blue ink"), Some(&colour("\"a long blue ink\"")));
    check_pinned(&colour("\"red\""), Snapshot::Literal(Literal::Null), Some("assertNull(pen.getColour());"));
    check_pinned("assertNull(pen.getColour());", text("blue"), Some(&colour("\"blue\"")));
    check_pinned("assertEquals(Pen.Tip.BROAD, pen.tip());", fine, Some("assertEquals(Tip.FINE, pen.tip());"));
    let three = Snapshot::Literal(Literal::Long(3));
    check_pinned("assertEquals(1, pen.stroke(2));", three, Some("assertEquals(3L, pen.stroke(2));"));
    let no = Snapshot::Literal(Literal::Boolean(false));
    check_pinned("assertTrue(pen.isDry());", no, Some("assertFalse(pen.isDry());"));
}

#[test]
fn nothing_is_pinned_that_would_say_less_than_the_model_meant() {
    let long = Snapshot::LongText { length: 900, start: "cut sho".into() };
    let blue = Snapshot::Literal(Literal::string("blue"));

    check_pinned("assertEquals(\"red\", pen.getColour());", long, None);
    check_pinned("assertEquals(pen.toString(), pen.getColour());", blue, None);
    check_pinned("assertTrue(pen.getColour().equals(\"red\"));", Snapshot::Literal(Literal::Boolean(false)), None);
}

#[test]
fn another_exception_is_pinned_unless_it_is_an_accident() {
    let throwing = |class: &str| format!("assertThrows({class}.class, () -> pen.write());");
    let thrown = |class: &str| Snapshot::Content(Expected::throws(ClassName::new(&format!("java/lang/{class}")), None));
    let wrong = throwing("IllegalArgumentException");

    check_pinned(&wrong, thrown("IllegalStateException"), Some(&throwing("IllegalStateException")));
    check_pinned(&wrong, thrown("NullPointerException"), None);
}

#[test]
fn the_jvm_is_asked_for_the_subject_in_front_of_its_statement() {
    let asked = |statement: &str| {
        let source = test(statement);
        subject_to_pin(&source, 7).map(|(offset, expression)| {
            assert!(source[offset..].starts_with(statement));
            expression
        })
    };

    assert_eq!(asked("assertEquals(pen.stroke(2), 1);").unwrap(), "pen.stroke(2)");
    assert_eq!(
        asked("Object thrown = assertThrows(Error.class, pen::write);").unwrap(),
        "((java.lang.AutoCloseable) pen::write).close()"
    );
    assert_eq!(asked("for (int i = 0; i < 2; i++) { assertEquals(1, pen.stroke(i)); }"), None);
}

#[track_caller]
fn check_pinned(assertion: &str, snapshot: Snapshot, expected: Option<&str>) {
    let actual = Actual { snapshot, ty: Type::object(), text: Text::default(), stack: Vec::new() };
    let pinned = pin(&checker(&Protocols::default()), &test(assertion), 7, &actual);
    let line = pinned.as_ref().and_then(|(source, _)| source.lines().find(|line| line.starts_with("assert")));
    assert_eq!(line, expected);
}
