use serde_json::json;

use crate::shop::{self, JUPITER, MOCKITO, assert_fields, check, check_body};

#[test]
fn helpers_count_once_for_size_and_at_each_call_otherwise() {
    let members = "@Test
        void t() {
            fill(new Cart());
            fill(new Cart());
        }
        private void fill(Cart cart) {
            for (int i = 0; i < 2 && cart != null; i++) cart.add(Item.of(Integer.toString(i).trim()));
            verifySize(cart);
        }
        void verifySize(Cart cart) { assertEquals(2, cart.size()); }";
    let expected = json!({
        "helpers": ["fill", "verifySize"], "ncloc": 9, "complexity": 3, "assertions": 2, "assertionsInHelpers": 2,
        "constructorCalls": 2, "applicationCalls": 6, "libraryCalls": 4, "objects": 4,
        "densityByCalls": 14, "densityByLines": 22,
    });
    check("", members, expected);
}

#[test]
fn helpers_may_be_overrides_overloads_or_in_other_files() {
    let base = "import static shop.Checks.*;
        abstract class Base { abstract Cart cart(); @Test void t() { isEmpty(cart()); new Auditor().audit(); } }";
    let own = "class T extends Base { Cart cart() { return cart(1); } Cart cart(int size) { return new Cart(size); } }";
    let checks = "class Checks { static void isEmpty(Cart cart) { assertTrue(cart.isEmpty()); } }
        class Auditor { void audit() { fail(); } }";
    let files = [base, own, checks].map(|file| format!("{JUPITER} {file}"));
    let expected =
        json!({"helpers": ["cart", "cart", "isEmpty", "audit"], "assertions": 2, "focalClasses": ["shop.Cart"]});
    assert_fields(&shop::json(&files.each_ref().map(String::as_str))["classes"][0]["tests"][0], expected);
}

#[test]
fn calls_are_in_run_time_order() {
    let body = "Cart cart = new Cart(new Item()) {{ Prices.load(); }};
        for (cart.open(); cart.hasNext(); cart.next()) cart.each(Item::price, () -> cart.lock()).sort();
        assertTrue(done); assertFalse(failed);
        cart.close();";
    let calls = [
        "shop.Item#new/0",
        "shop.Cart#new/1",
        "shop.Prices#load/0",
        "shop.Cart#open/0",
        "shop.Cart#hasNext/0",
        "shop.Item#price/0",
        "shop.Cart#lock/0",
        "shop.Cart#each/2",
        "shop.Cart#sort/0",
        "shop.Cart#next/0",
    ];
    check_body("", body, json!({"sequences": [{"calls": calls, "assertions": 2}]}));
}

#[test]
fn repeats_are_matched_with_and_without_order() {
    let members = "Cart cart = new Cart();
        @Test void t() {
            cart.add(1); cart.sort(); assertTrue(a);
            cart.add(2); cart.sort(); assertTrue(b);
            cart.sort(); cart.add(3); assertTrue(c);
            cart.clear(); assertTrue(d);
        }";
    check(
        "",
        members,
        json!({"sequences": [{}, {}, {}, {}], "repeatsInOrder": 1, "repeatsInAnyOrder": 2, "objects": 0}),
    );
}

#[test]
fn mocks_name_their_class_and_framework() {
    let mocks = json!([{"class": "shop.Gateway", "isPartial": false}, {"class": "shop.Cart", "isPartial": true}]);
    check(MOCKITO, "@Test void t(@Mock Gateway gateway) { spy(new Cart()); }", json!({"mocks": mocks}));
    let easy = json!({"mocks": [{"class": "shop.Prices", "framework": "EasyMock"}]});
    check_body("import org.easymock.EasyMock;", "EasyMock.createNiceMock(Prices.class);", easy);
    check_body("", "Prices.mock(Cart.class);", json!({"mocks": []}));
}

#[test]
fn structured_inputs_are_known_by_content_file_name_or_reader() {
    let check_inputs = |body: &str, expected: &[&str]| {
        check_body("import java.util.Properties; import org.jsoup.Jsoup;", body, json!({"inputs": expected}));
    };
    check_inputs(r#"use("[{" + "\"id\": 1}]", "<order><id/></order>");"#, &["json", "xml"]);
    check_inputs(r#"use("SELECT id FROM " + table, "<html></html>");"#, &["html", "sql"]);
    check_inputs(r#"T.class.getResourceAsStream("/prices.yml");"#, &["yaml", "resource"]);
    check_inputs("new Properties().load(in); Jsoup.parse(page);", &["html", "properties"]);
    check_inputs(r#"use("Select one from the list", "{0} of {1}", "a < b", "java.sql");"#, &[]);
    let shared = r#"static final String USED = "a.xml", UNUSED = "a.sql"; @BeforeEach void load() { use("a.json"); }
        @ParameterizedTest @CsvSource("1, 2") void t(int a, int b) { use(USED); }"#;
    check("", shared, json!({"inputs": ["json", "xml", "csv"]}));
}
