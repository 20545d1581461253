use mockless_analysis::{Knowledge, Sources};
use mockless_model::{ClassName, SourceTest, Test, TestBody, TestId, TestOrigin};
use mockless_repair::ResolvedFile;
use mockless_rules::{Violation, violations_in_file};

use crate::shop;

fn violations(name: &str, body: &str) -> Vec<Violation> {
    let source = format!(
        r#"package shop;
        import org.junit.jupiter.api.*;
        class CartTest {{
            private Cart cart;
            @BeforeEach void setUp() {{ cart = newCart("Ada"); }}
            private static Cart newCart(String owner) {{ return new Cart(owner); }}
            private void assertTotal(int total) {{ assertEquals(total, cart.total()); }}
            @Test void {name}() {{ {body} }}
        }}"#
    );
    let knowledge = Knowledge::new(shop().index.clone(), Sources::default());
    let tests = ResolvedFile::with(&knowledge, &ClassName::new("shop/Cart"), &source, violations_in_file);
    tests.ok().expect("the test parses").remove(0).1
}

/// `expected` lists the codes, with a `!` after each that makes the test worthless.
#[track_caller]
fn check(name: &str, body: &str, expected: &str) {
    let shown = |it: &Violation| format!("{}{}", it.rule.code(), if it.is_worthless { "!" } else { "" });
    assert_eq!(violations(name, body).iter().map(shown).collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn a_good_test_breaks_no_rule_in_any_library() {
    check("addRaisesTotal", r#"cart.add("pen", 3); assertEquals(3, cart.total());"#, "");
    check("raisesTheTotal", r#"cart.add("pen", 3); assertTotal(3);"#, "");
    check("addKeepsItem", r#"cart.add("pen", 3); assertThat(cart.items()).containsExactly("pen");"#, "");
    check("labelNamesOwner", r#"assertAll(() -> assertThat(cart.label(), is("Cart of Ada")));"#, "");
}

#[test]
fn a_violation_says_where_what_and_what_next() {
    let shown = violations("limitIsTen", "assertEquals(10, cart.limit());")[0].to_string();

    assert!(shown.starts_with("line 8 [trivial-subject]: The test is about") && shown.ends_with("with logic."));
}

#[test]
fn a_test_in_source_is_judged_by_its_own_method() {
    let source = "package shop; class T { @org.junit.Test void idle() {} @org.junit.Test void other() {} }".to_owned();
    let body = TestBody::Source(SourceTest { name: "idle".to_owned(), source, fakes: 0 });
    let test = Test { id: TestId::new("idle", "", "", &[], &[]), origin: TestOrigin::Model, body };
    let knowledge = Knowledge::new(shop().index.clone(), Sources::default());

    let found = mockless_rules::violations(&knowledge, &ClassName::new("shop/Cart"), &test);

    assert_eq!(Vec::from_iter(found.iter().map(|it| it.rule.code())), ["no-assertion"]);
}

#[test]
fn the_subject_has_logic() {
    check("isWrittenAsJson", r#"assertEquals("{}", mapper.write(new Cart("Bob")));"#, "");
    check("totalIsKept", "cart.withTotal(4); assertEquals(4, cart.total());", "trivial-subject!");
    check("totalGrows", r#"cart.add("pen", 3); assertEquals(3, cart.total());"#, "trivial-subject");
    check("equalsIsFalse", r#"assertFalse(new Money(1, "EUR").equals("x"));"#, "generated-subject!");
    check("doubledIsTwice", "cart.setTotal(4); assertEquals(8, cart.doubled());", "hidden-mutator!");
}

#[test]
fn a_test_asserts_what_the_call_did() {
    check("clearRuns", "cart.clear();", "no-assertion!");
    check("labelIsThere", "assertNotNull(cart.label());", "vague-assertions!");
    check("addKeepsItem", r#"cart.add("pen", 3); assertEquals(1, cart.items().size());"#, "vague-assertions");
    check("clearKeepsOwner", r#"cart.clear(); assertEquals("Ada", cart.owner());"#, "asserts-input!");
    check("clearEmpties", r#"cart.clear(); assertEquals("Ada", cart.owner()); assertTotal(0);"#, "asserts-input");
}

#[test]
fn an_assertion_pins_only_the_projects_facts() {
    check("hashCodeIsSet", "assertEquals(31, cart.hashCode());", "hash-value!");
    check("hashCodeAgrees", r#"assertEquals(newCart("Ada").hashCode(), cart.hashCode());"#, "");
    check("compareToIsBelow", r#"assertEquals(-7, cart.compareTo(new Cart("Bob", 7)));"#, "comparison-size");
    check("getMessageTranslates", r#"assertEquals("Versandt", cart.getMessage("C300"));"#, "");
    check("labelIsLong", "assertEquals(11, cart.label().length());", "text-length!");
    check("jsonIsNode", r#"assertEquals("node", cart.json().toString());"#, "foreign-text!");
    let errors = r#"java.util.List.of("Index 3 out of bounds for length 2")"#;
    check("clearNotes", &format!("cart.clear(); assertEquals({errors}, cart.items());"), "foreign-text!");
    check("jsonIsTicker", "assertInstanceOf(lib.internal.Ticker.class, cart.json());", "foreign-class!");
    check("weightCountsMethods", "assertEquals(90, Cart.weight(String.class));", "jdk-fact!");
    check("weightCountsMethods", "assertEquals(12, Cart.weight(Money.class));", "");
}

#[test]
fn an_exception_and_its_message_are_the_projects() {
    let load = r#"Exception thrown = assertThrows(IllegalStateException.class, () -> cart.load("{", null));"#;
    check("loadFails", &format!(r#"{load} assertTrue(thrown.getMessage().startsWith("Cannot load the cart"));"#), "");
    let whole = r#""Cannot load the cart: Unexpected end-of-input""#;
    check("loadFails", &format!("{load} assertEquals({whole}, thrown.getMessage());"), "foreign-text");
    check("clearFails", "assertThrows(NullPointerException.class, cart::clear);", "set-up-failure!");
    let by_lombok = r#"assertThatThrownBy(() -> cart.use(null)).isInstanceOf(NullPointerException.class)
        .hasMessage("code is marked non-null but is null");"#;
    check("useRefusesNull", by_lombok, "generated-subject! foreign-text");
    check("useRefusesNull", "try { cart.use(null); fail(); } catch (NullPointerException e) {}", "");
    check("clearFails", "assertThrows(java.sql.SQLSyntaxErrorException.class, () -> cart.clear());", "set-up-failure!");
    check("clearFails", "assertThatThrownBy(cart::clear).isInstanceOf(lib.ParseException.class);", "foreign-exception");
}

#[test]
fn values_and_collaborators_are_plausible() {
    check("addCounts", r#"cart.add("\0a\u0007", 3); assertTotal(3);"#, "debris");
    check("addCounts", r#"cart.add("%$a@;~", 3); assertTotal(3);"#, "debris");
    check("doubledIsTwice", r#"cart.add("", 3); assertEquals(6, cart.doubled());"#, "empty-key");
    check(
        "mergeAdds",
        r#"var other = new Cart("Bob", 2); cart.merge(other, other); assertTotal(4);"#,
        "same-object-twice",
    );
    check("sumAdds", "assertEquals(0, Cart.sum(0, 0));", "all-zeros");
    check("useCounts", "cart.use(new lib.internal.Ticker()); assertTotal(1);", "internal-collaborator!");
}

#[test]
fn the_name_and_the_body_have_nothing_needless() {
    check("sumAddsWithOtherValues", "assertEquals(3, Cart.sum(1, 2));", "filler-name");
    check("clearEmpties", "cart.doubled(); cart.clear(); assertTotal(0);", "discarded-call");
    check("clearEmpties", "cart.withTotal(2); cart.withTotal(2); cart.clear(); assertTotal(0);", "repeated-call");
    check("sumAdds", "assertEquals(5, Cart.sum(1, Cart.sum(1, Cart.sum(1, Cart.sum(1, 1)))));", "deep-nesting");
}
