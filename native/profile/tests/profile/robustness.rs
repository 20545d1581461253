use serde_json::json;

use crate::shop::{self, JUPITER, assert_fields, check};

#[test]
fn a_syntax_error_costs_its_method_and_a_refused_file_only_itself() {
    let broken = format!(
        "{JUPITER} class T {{ @Test void good() {{ helper(); }}\n@Test void bad() {{ int = ; }} void helper() {{ ) }} }}"
    );
    let deep = format!("class U {{ int i = {}1; }}", "(".repeat(2000));
    let expected = json!({
        "classes": [{"tests": [{"name": "good", "isCutShort": true}]}],
        "assertNothing": [],
        "problems": [
            {"path": "0.java", "reason": "the parser cannot read the declaration at line 2"},
            {"path": "1.java", "reason": "it is nested more than 1000 levels deep"},
        ],
    });
    assert_fields(&shop::json(&[&broken, &deep]), expected);
}

#[test]
fn circles_of_helpers_fields_and_classes_end() {
    let members =
        "int x = y, y = x; @Test void t() { a(x); } void a(int i) { b(); } void b() { a(0); assertTrue(true); }";
    check("", members, json!({"helpers": ["a", "b"], "assertions": 1, "isCutShort": false}));
    let classes = format!(
        "{JUPITER} class A extends B {{ @Nested class N extends A {{}} }} class B extends A {{ @Test void t() {{}} }}"
    );
    assert_eq!(shop::of_files(&[&classes]).summary.existing.tests, 4);
}

#[test]
fn helpers_that_multiply_are_cut_short() {
    let helpers: String =
        (0..40).map(|n| format!("void h{n}() {{ {} }}", format!("h{}();", n + 1).repeat(4))).collect();
    check("", &format!("@Test void t() {{ h0(); }} {helpers}"), json!({"isCutShort": true}));
}

#[test]
fn the_deepest_expressions_in_the_longest_chain_of_helpers_fit_the_stack() {
    let helpers: String =
        (0..14).map(|n| format!("Cart h{n}() {{ return h{}(){}; }}", n + 1, ".a()".repeat(980))).collect();
    check("", &format!("@Test void t() {{ h0(); }} {helpers}"), json!({"isCutShort": true}));
}
