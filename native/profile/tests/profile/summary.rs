use serde_json::json;

use crate::shop::{self, JUPITER, assert_fields};

/// Ten hand-written tests with 0 to 9 assertions, and a generated one in the same class.
fn mixed_class() -> String {
    let tests: String =
        (0..10).map(|n| format!("@Test void t{n}() {{ {} }}\n", "assertTrue(cart.pay());".repeat(n))).collect();
    format!(
        "{JUPITER} class T {{ Cart cart; @BeforeEach void open() {{ cart = new Cart(); }}\n{tests}
            @Test void generatedSum() {{ assertEquals(1, Prices.sum()); }} }}"
    )
}

#[test]
fn existing_and_generated_methods_of_one_class_are_summed_up_apart() {
    let profile = shop::json(&[&mixed_class()]);
    let (existing, generated) = (&profile["summary"]["existing"], &profile["summary"]["generated"]);

    assert_eq!(profile["formatVersion"], 1);
    assert_fields(
        existing,
        json!({"tests": 10, "scopes": {"unit": 9, "unknown": 1}, "assertionKinds": {"truthiness": 45}}),
    );
    assert_eq!(existing["measures"]["assertions"], json!({"p25": 2, "p50": 4, "p75": 7, "p90": 8}));
    assert_fields(&existing["features"], json!({"setUp": 10, "noAssertion": 1, "severalSequences": 8, "mocks": 0}));
    assert_fields(&existing["setUp"], json!({"methods": 1, "inherited": 0, "timing": {"eachTest": 1}}));
    assert_fields(generated, json!({"tests": 1, "runners": {"jupiter": 1}, "assertionKinds": {"equality": 1}}));
}

#[test]
fn the_text_puts_them_side_by_side() {
    let text = shop::of_files(&[&mixed_class()]).to_string();
    for line in [
        "Application: Java SE",
        "Frameworks, core: JUnit Jupiter",
        "                                                Existing               Generated",
        "  tests                                               10                       1",
        "  no assertion                                    1  10%                  0   0%",
        "A test with its helpers               P25  P50  P75  P90      P25  P50  P75  P90",
        "  assertions                            2    4    7    8        1    1    1    1",
        "Tests that assert nothing: 1",
        "  shop.T#t0 (0.java:2)",
    ] {
        assert!(text.lines().any(|found| found == line), "no line {line:?} in\n{text}");
    }
}

#[test]
fn a_project_without_tests_is_told_so() {
    let expected = "Test sources: 0 files, 0 lines\nApplication: Java SE\nThere is no test to measure.\n";
    assert_eq!(shop::of_files(&[]).to_string(), expected);
}
