use serde_json::{Value, json};

use crate::shop::{self, JUNIT4, JUPITER, MOCKITO, assert_fields};

#[track_caller]
fn check(files: &[&str], expected: Value) {
    let classes = shop::json(files)["classes"].take();
    assert_fields(&classes.as_array().unwrap().last().unwrap()["fixtures"], expected);
}

#[test]
fn inherited_fixtures_run_first_and_an_override_takes_in_what_it_calls() {
    let base = "abstract class Base {
        @BeforeClass public static void boot() {}
        @Before public void open() {
            if (isCold()) new Cart();
        }
        @Before public void log() {}
    }";
    let own = "class T extends Base {
        @Override public void open() {
            super.open();

            // A second one.
            mock(Gateway.class);
        }
        @Test public void t() {}
    }";
    check(
        &[&format!("{JUNIT4} {base}"), &format!("{JUNIT4} {MOCKITO} {own}")],
        json!([
            {"name": "boot", "phase": "setUp", "timing": "class", "isInherited": true, "place": "0.java:2"},
            {"name": "log", "timing": "eachTest", "isInherited": true},
            {"name": "open", "timing": "eachTest", "isInherited": false, "ncloc": 7, "complexity": 2, "objects": 1,
             "mocks": [{"class": "shop.Gateway", "framework": "Mockito", "place": "1.java:6"}]},
        ]),
    );
}

#[test]
fn each_framework_has_its_own_fixtures() {
    let junit3 =
        "class T extends TestCase { protected void tearDown() {} protected void setUp() {} public void test() {} }";
    check(&[junit3], json!([{"name": "setUp", "phase": "setUp"}, {"name": "tearDown", "phase": "tearDown"}]));
    let testng = "import org.testng.annotations.*;
        class T { @BeforeMethod void a() {} @BeforeSuite void b() {} @AfterClass void c() {} @Test void t() {} }";
    check(&[testng], json!([{"timing": "suite"}, {"timing": "eachTest"}, {"timing": "class", "phase": "tearDown"}]));
    let nested = "class T { @BeforeEach void outer() {} void setUp() {}
        @Nested class N { @BeforeEach void inner() {} @Test void t() {} } }";
    check(&[&format!("{JUPITER} {nested}")], json!([{"name": "outer", "isInherited": true}, {"name": "inner"}]));
}

#[test]
fn teardown_shows_what_it_releases_and_asserts() {
    let source = "import java.io.*; import java.sql.*; import java.net.*; import java.nio.file.Files;
        import java.util.concurrent.ExecutorService; import org.openqa.selenium.WebDriver;
        class T {
            Reader in; Connection db; Socket socket; ExecutorService pool; WebDriver driver; Cart cart; @Mock Gateway gateway;
            @AfterEach void release() {
                in.close(); Files.delete(path); socket.close(); db.rollback(); pool.shutdownNow(); driver.quit();
                reset(gateway); cart.clear();
                assertTrue(cart.isEmpty());
            }
            @Test void t() {}
        }";
    let kinds = ["stream", "file", "network", "database", "threads", "browser", "mock", "other"];
    check(&[&format!("{JUPITER} {MOCKITO} {source}")], json!([{"cleanUps": kinds, "assertions": 1}]));
}

#[test]
fn mocks_in_fields_belong_to_the_class() {
    let source = "class T { @Mock Gateway a; @Spy Cart b = new Cart(); Prices c = mock(); @InjectMocks Checkout d;
        @Test void t() { a.charge(); } }";
    let class = &shop::json(&[&format!("{JUPITER} {MOCKITO} {source}")])["classes"][0];
    let mocks = json!([{"class": "shop.Gateway", "isPartial": false}, {"class": "shop.Cart", "isPartial": true}, {"class": "shop.Prices"}]);
    assert_fields(class, json!({"fieldMocks": mocks, "tests": [{"mocks": []}]}));
}
