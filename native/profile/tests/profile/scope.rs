use serde_json::json;

use crate::shop::{MOCKITO, check, check_body};

#[track_caller]
fn check_focus(body: &str, scope: &str, classes: &[&str], methods: &[&str]) {
    let in_shop = |names: &[&str]| names.iter().map(|name| format!("shop.{name}")).collect::<Vec<_>>();
    check_body("", body, json!({"scope": scope, "focalClasses": in_shop(classes), "focalMethods": in_shop(methods)}));
}

#[test]
fn inputs_results_and_expected_values_are_not_focal() {
    let body = "Item item = Item.builder().name(\"pen\").build();
        Cart cart = new Cart(); cart.add(item);
        Receipt receipt = new Checkout(java.util.List.of(cart)).pay();
        assertEquals(Prices.of(2), receipt.total());";
    check_focus(body, "unit", &["Checkout"], &["Checkout#pay"]);
}

#[test]
fn an_input_that_is_checked_makes_an_integration_test() {
    let body = "Cart cart = new Cart(); new Checkout().pay(cart); assertTrue(cart.isEmpty());";
    check_focus(body, "integration", &["Cart", "Checkout"], &["Checkout#pay"]);
}

#[test]
fn a_test_of_a_constructor_has_no_focal_method() {
    check_focus("Item item = new Item(Prices.of(1)); assertEquals(1, item.getPrice());", "unit", &["Item"], &[]);
    check_focus("assertThrows(E.class, () -> new Cart(new Item()));", "unit", &["Cart"], &[]);
}

#[test]
fn a_static_method_is_focal_unless_it_only_makes_the_subject() {
    check_focus("Prices.reload();", "unit", &["Prices"], &["Prices#reload"]);
    check_focus(
        "Item item = Prices.cheapest(); assertNull(item.getName());",
        "unit",
        &["Prices"],
        &["Prices#cheapest"],
    );
    check_focus("Cart cart = Checkout.newCart(); cart.add(1);", "unit", &["Cart"], &["Cart#add"]);
}

#[test]
fn the_subject_may_come_from_set_up_and_mocks_are_never_it() {
    let members = "@Mock Gateway gateway; Checkout checkout;
        @BeforeEach void open() { this.checkout = new Cart().checkout(gateway); }
        @Test void t() { when(gateway.charge()).thenReturn(true); assertTrue(checkout.pay()); }";
    check(MOCKITO, members, json!({"scope": "unit", "focalMethods": ["shop.Checkout#pay"], "libraryCalls": 2}));
}

#[test]
fn without_the_application_a_test_is_of_a_library_or_unknown() {
    check_focus("assertEquals(1, \"a\".length());", "library", &[], &[]);
    check_focus("assertEquals(2, 1 + 1);", "unknown", &[], &[]);
}

#[test]
fn api_and_ui_tests_are_known_by_their_frameworks() {
    let rest = "given().body(new Cart()).when().post(\"/cart\").then().statusCode(200).body(\"id\", is(1));";
    check_body("import static io.restassured.RestAssured.*;", rest, json!({"scope": "api", "assertions": 2}));
    let mvc = "MockMvc mvc; @Test void t() { mvc.perform(get(\"/\")).andExpect(status().isOk()).andExpect(json); }";
    check("import org.springframework.test.web.servlet.MockMvc;", mvc, json!({"scope": "api", "assertions": 2}));
    let browser = "WebDriver driver; @Test void t() { driver.findElement(By.id(\"pay\")).click(); }";
    check("import org.openqa.selenium.*;", browser, json!({"scope": "ui"}));
}
