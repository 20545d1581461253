use mockless_agents::check::Protocols;
use mockless_agents::repair::{pin, repair};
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
    let protocols = Protocols::default();
    let pinned = |assertion: &str, message: &str| {
        pin(&checker(&protocols), &test(assertion), &[7], message)
            .map(|(source, _)| source.lines().nth(6).unwrap().to_owned())
    };
    let colour = |expected: &str| format!("assertEquals({expected}, pen.getColour());");
    let cases = [
        (colour("\"red\""), "expected: <red> but was: <a\"\\u0022\n>", Some(colour(r#""a\"\\u0022\n""#))),
        (
            colour("\"a long red ink\""),
            "expected:<...ng [red] in...> but was:<...ng [blue] in...>",
            Some(colour("\"a long blue ink\"")),
        ),
        (colour("\"red\""), "expected: <red> but was: <null>", Some("assertNull(pen.getColour());".to_owned())),
        (colour("\"red\""), "expected: <red> but was: <cut sho", None),
        (colour("pen.toString()"), "expected: <x> but was: <blue>", None),
        (
            "assertEquals(1, pen.stroke(2));".to_owned(),
            "expected: <1> but was: <3>",
            Some("assertEquals(3L, pen.stroke(2));".to_owned()),
        ),
        (
            "assertEquals(Pen.Tip.BROAD, pen.tip());".to_owned(),
            "expected: <BROAD> but was: <FINE>",
            Some("assertEquals(Tip.FINE, pen.tip());".to_owned()),
        ),
        ("assertTrue(pen.isDry());".to_owned(), "", Some("assertFalse(pen.isDry());".to_owned())),
        ("assertTrue(pen.getColour().equals(\"red\"));".to_owned(), "", None),
    ];
    for (assertion, message, expected) in cases {
        let found = pin(&checker(&protocols), &test(&assertion), &[7], message).map(|(source, _)| source);
        assert_eq!(found.is_some(), expected.is_some(), "{assertion}: {message}");
        assert!(found.iter().zip(&expected).all(|(source, line)| source.contains(line)), "{found:?}");
    }
    let throwing = "assertThrows(IllegalArgumentException.class, () -> pen.write());";
    let other = |thrown| {
        pinned(throwing, &format!("Unexpected exception type thrown, expected: <x> but was: <java.lang.{thrown}>"))
    };
    assert!(other("IllegalStateException").unwrap().contains("IllegalStateException.class"));
    assert_eq!(other("NullPointerException"), None);
}
