use serde_json::{Value, json};

use crate::shop::{self, ASSERTJ, JUNIT4, MOCKITO, assert_fields, check, check_body};

#[track_caller]
fn check_kinds(imports: &str, body: &str, expected: Value) {
    check_body(imports, body, json!({"assertionKinds": expected}));
}

#[test]
fn the_frameworks_own_assertions() {
    for (body, kind) in [
        ("assertFalse(a);", "truthiness"),
        ("assert a;", "truthiness"),
        ("assertNotEquals(1, a, \"why\");", "equality"),
        ("assertEquals(\"why\", a, 2);", "equality"),
        ("assertNotSame(a, b);", "identity"),
        ("Assertions.assertNotNull(a);", "nullness"),
        ("assertEquals(1.0, a, 1e-9);", "tolerance"),
        ("assertArrayEquals(a, b, DELTA);", "tolerance"),
        ("assertThrows(E.class, task);", "throwable"),
        ("try { run(); fail(); } catch (E expected) {}", "throwable"),
        ("assertTimeoutPreemptively(limit, task);", "timeout"),
        ("assertIterableEquals(a, b);", "collection"),
        ("assertLinesMatch(a, b);", "string"),
        ("assertInstanceOf(Cart.class, a);", "property"),
        ("if (a) throw new AssertionError();", "other"),
    ] {
        check_kinds("", body, json!({kind: 1}));
    }
}

#[test]
fn junit_4_also_checks_by_annotation_and_rule() {
    let source = "import org.junit.rules.ExpectedException; class T { @Rule public ExpectedException thrown;
        @Test(expected = E.class, timeout = 10) public void a() {} @Test public void b() { thrown.expect(E.class); } }";
    let expected = json!([{"assertionKinds": {"throwable": 1, "timeout": 1}}, {"assertionKinds": {"throwable": 1}}]);
    assert_fields(&shop::json(&[&format!("{JUNIT4} {source}")])["classes"][0]["tests"], expected);
}

#[test]
fn a_chain_has_a_wrapper_and_its_checks() {
    let body = "assertThat(items).as(\"items\").isNotNull().hasSize(2).extracting(f).contains(1);
        String name = null; assertThat(name).contains(\"a\");
        assertThat(total).isGreaterThan(1).isCloseTo(2, within(1));
        assertThatThrownBy(task).hasMessage(\"no\");";
    let kinds = json!({"wrapper": 4, "nullness": 1, "collection": 2, "string": 1, "comparison": 1, "tolerance": 1, "throwable": 2});
    check_body(
        ASSERTJ,
        body,
        json!({"assertionKinds": kinds, "chains": [3, 2, 2], "assertions": 8, "libraryCalls": 0}),
    );
}

#[test]
fn a_wrapper_alone_asserts_nothing() {
    check_body(
        ASSERTJ,
        "assertThat(new Cart().isEmpty());",
        json!({"assertionKinds": {"wrapper": 1}, "assertions": 0}),
    );
}

#[test]
fn a_matcher_gives_its_kind_and_is_no_call() {
    let body = "assertThat(a, is(1)); assertThat(a, is(not(nullValue()))); assertThat(\"why\", a, hasItem(equalTo(1)));
        assertThat(a, hasProperty(\"b\"));";
    let kinds = json!({"wrapper": 4, "equality": 1, "nullness": 1, "collection": 1, "property": 1});
    check_body("import static org.hamcrest.Matchers.*;", body, json!({"assertionKinds": kinds, "libraryCalls": 0}));
}

#[test]
fn truth_leads_from_one_subject_to_another() {
    let body =
        "assertWithMessage(\"why\").that(a).isWithin(0.1).of(1.0); assertThat(e).hasMessageThat().startsWith(\"a\");";
    check_kinds(
        "import static com.google.common.truth.Truth.*;",
        body,
        json!({"wrapper": 2, "tolerance": 1, "string": 1}),
    );
}

#[test]
fn a_group_holds_its_assertions() {
    let kinds = json!({"grouped": 1, "truthiness": 1, "nullness": 1});
    check_body(
        "",
        "assertAll(() -> assertTrue(a), () -> assertNull(b));",
        json!({"assertionKinds": kinds, "assertions": 2}),
    );
}

#[test]
fn verifying_a_mock_is_an_assertion_and_no_call() {
    let expected = json!({"assertionKinds": {"interaction": 1}, "applicationCalls": 0});
    check(MOCKITO, "@Mock Gateway gateway; @Test void t() { verify(gateway).charge(any()); }", expected);
}

#[test]
fn a_method_of_the_application_is_no_assertion_whatever_its_name() {
    check_body("", "new Cart().verify(); Prices.assertLoaded(); new Gateway().fail();", json!({"assertions": 0}));
}
