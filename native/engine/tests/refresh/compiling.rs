//! Tests that no longer compile.

use super::*;

#[test]
fn ours_are_repaired_or_removed_and_a_persons_stay_to_the_byte() {
    let mut shop = Shop::new(
        Junit::Jupiter,
        &[],
        &["public class Till { public int totalCents() { return 7; } public int count(int n) { return n + 1; } }"],
    );
    shop.generated(
        JUPITER,
        "
    @Test
    void totalReturnsSeven() {
        assertEquals(7, new Till().total());
    }

    @Test
    void drawerReturnsOne() {
        assertEquals(1, newTill().drawer(1, 2));
    }

    @Test
    void countReturnsTwo() {
        assertEquals(2, new Till().count(2));
    }

    @Test
    void countReturnsThree() {
        assertEquals(3, new Till().count(3));
    }

    @Test
    void edited() {
        assertEquals(1, new Till().total());
    }

    private static Till newTill() {
        return new Till();
    }",
    );
    shop.edit("assertEquals(1, new Till().total());", "assertEquals( 7, new Till().total());");
    shop.edit("count(3));", "count(3)); // Agreed with finance.");
    shop.edit("\n", "\r\n");

    shop.refresh(true);

    let text = shop.text();
    assert_has(&text, &["void totalCentsReturnsSeven() {\r\n        assertEquals(7, new Till().totalCents());"]);
    assert_has(&text, &["assertEquals(3, new Till().count(2));", "assertEquals( 7, new Till().total());"]);
    assert_has(&text, &["assertEquals(3, new Till().count(3)); // Agreed with finance."]);
    assert_lacks(&text.replace("\r\n", "\r"), &["drawer", "newTill", "\n", "\r\r\r"]);
    assert_eq!(shop.said("changes", &["test", "before", "after"]), ["countReturnsTwo | 2 | 3"]);
    assert_eq!(shop.said("removed", &["member"]), ["drawerReturnsOne"]);
    assert_eq!(shop.said("left", &["member"]), ["edited", "countReturnsThree"]);
}

#[test]
#[ignore = "starts several JVMs"]
fn moved_classes_new_parameters_types_and_exceptions_are_followed_under_werror() {
    let mut shop = Shop::new(
        Junit::Jupiter,
        &[],
        &[
            "package cash; public class Coin { public long value() { return 5; } }",
            "public class Till {
                 final int factor;
                 public Till(String name, int factor) throws java.io.IOException { this.factor = factor; }
                 public long add(cash.Coin coin) { return coin.value() * factor; }
                 public String label(int width, String text) { return text + width; }
             }",
        ],
    );
    shop.project.request.project.compiler_args.extend(["-Xlint:all,-path,-classfile".into(), "-Werror".into()]);
    shop.generated(
        &format!("{JUPITER}\nimport money.Coin;\nimport money.Scale;"),
        "
    private Till till;
    private Scale scale;

    @BeforeEach
    void setUp() {
        till = new Till(\"a\");
        scale = new Scale();
        scale.tare();
    }

    @Test
    void addReturnsFive() {
        int sum = till.add(new Coin());

        assertEquals(5, sum);
        assertEquals(1, till.size());
    }

    @Test
    void labelReturnsText() {
        assertEquals(\"a2\", till.label(\"a\", 2));
    }

    @Test
    void weighs() {
        assertEquals(0, scale.grams());
    }",
    );

    shop.refresh(false);

    let text = shop.text();
    assert_has(
        &text,
        &["import cash.Coin;", "new Till(\"a\", 1);\n        scale = new Scale();", "long sum = till.add"],
    );
    assert_has(
        &text,
        &["import money.Scale;", "private Scale scale;", "assertEquals(1, till.size());", "void weighs()"],
    );
    assert_eq!(shop.said("removed", &["member"]), [""; 0]);
    let mut listed = shop.said("toRemove", &["member"]);
    listed.dedup();
    assert_eq!(listed, ["weighs", "setUp", "addReturnsFive"]);
    assert_lacks(&fs::read_to_string(shop.changes[0].runnable.as_ref().unwrap()).unwrap(), &["scale", "size"]);

    shop.refresh(true);

    let text = shop.text();
    assert_has(&text, &["import cash.Coin;", "setUp() throws Exception {\n        till = new Till(\"a\", 1);\n    }"]);
    assert_has(&text, &["long sum = till.add", "assertEquals(5, sum);\n    }", "till.label(2, \"a\")"]);
    assert_lacks(&text, &["money", "scale"]);
    assert_has(
        &shop.said("removed", &["member", "text"]).join("\n"),
        &["weighs | ", "addReturnsFive | The statement `assertEquals(1"],
    );
    shop.assert_settled();
}

#[test]
#[ignore = "starts several JVMs"]
fn a_guess_that_the_tests_do_not_bear_out_is_dropped_and_an_empty_file_goes() {
    let mut shop = Shop::new(Junit::Jupiter, &[], &["public class Till { public int other() { return 9; } }"]);
    shop.generated(JUPITER, "    @Test\n    void totalReturnsSeven() { assertEquals(7, new Till().total()); }");

    shop.refresh(true);

    assert_eq!(shop.said("removed", &["member"]), ["totalReturnsSeven"]);
    assert!(!shop.project.dir().join(TEST_FILE).exists());
}

#[test]
#[ignore = "starts several JVMs"]
fn hand_written_helpers_are_compiled_from_source_and_a_broken_one_costs_no_test() {
    let mut shop = Shop::new(Junit::Jupiter, &[], &["public class Till { public int total() { return 8; } }"]);
    shop.write(
        "src/test/java/shop/OtherTest.java",
        "package shop; class OtherTest { int broken = new Till().gone(); }",
    );
    shop.write(
        "src/test/java/shop/Tills.java",
        "package shop; class Tills { static Till one() { return new Till(1); } }",
    );
    shop.generated(JUPITER, "    @Test\n    void works() {\n        assertEquals(7, Tills.one().total());\n    }");
    let before = shop.text();

    shop.refresh(true);

    assert_eq!(shop.text(), before);
    assert_has(&shop.said("left", &["text"])[0], &["it needs Tills.java, which does not compile (line 1"]);

    shop.write(
        "src/test/java/shop/Tills.java",
        "package shop; class Tills { static Till one() { return new Till(); } }",
    );
    shop.refresh(true);

    assert_has(&shop.text(), &["assertEquals(8, Tills.one().total());"]);

    shop.edit("format 2", "format 3");
    shop.refresh(true);

    assert_has(&shop.said("left", &["text"])[0], &["a newer MocklessTester wrote it"]);
}

#[test]
#[ignore = "starts several JVMs"]
fn a_fake_follows_its_interface_unless_it_was_edited() {
    let fakes = fakes_of(&["Bank { int rate(); }", "Mint { int stock(); }"]);
    let mut shop = Shop::new(
        Junit::Jupiter,
        &[],
        &[
            "public interface Bank { int rate(); void close(); }",
            "public class Till { public int fee(Bank b) { return b.rate(); } }",
        ],
    );
    shop.write_fake("FakeBank", &fakes[0]);
    shop.write_class("FakeBank", &fakes[0].replace("public int rate()", "public synchronized int rate()"));
    shop.write_fake("FakeMint", &fakes[1]);
    shop.generated(
        JUPITER,
        "    @Test\n    void feeReturnsZero() {\n        assertEquals(0, new Till().fee(new FakeBank()));\n    }",
    );

    shop.refresh(false);

    assert_eq!(shop.class("FakeMint"), Some(fakes[1].clone()));
    assert_has(&shop.said("toRemove", &["text"])[0], &["Its interface is gone"]);
    assert_has(&shop.said("left", &["text"])[0], &["it needs FakeBank.java"]);

    shop.write_fake("FakeBank", &fakes[0]);
    shop.refresh(true);

    assert_eq!(shop.class("FakeMint"), None);
    assert_has(&shop.class("FakeBank").unwrap(), &["void close()"]);
    shop.assert_settled();
}

#[test]
#[ignore = "starts several JVMs"]
fn a_change_of_the_build_costs_no_test_and_a_new_clock_is_fixed() {
    let till = "public class Till {
        public Till(java.time.Clock clock) { clock.instant(); }
        @Deprecated public int total() { return 7; } }";
    let mut shop = Shop::new(Junit::Jupiter, &[], &[till]);
    shop.project.request.project.compiler_args.extend(["-Xlint:deprecation".into(), "-Werror".into()]);
    shop.generated(JUPITER, &tests(&[("totalReturnsSeven", "assertEquals(7, new Till().total());")]));
    let imports = "import static org.assertj.core.api.Assertions.*;\n\nimport org.junit.jupiter.api.Test;";
    let fluent = generated_file("FluentMocklessTest", imports, &tests(&[("a", "assertThat(1).isEqualTo(1);")]));
    shop.write_class("FluentMocklessTest", &fluent);
    let unbuilt = generated_file("SafeMocklessTest", JUPITER, &tests(&[("a", "assertTrue(new Safe().isShut());")]));
    shop.write_class("SafeMocklessTest", &unbuilt);
    shop.write("src/main/java/shop/Safe.java", "package shop; class Safe { boolean isShut() { return true; } }");

    shop.refresh(true);

    assert_has(
        &shop.text(),
        &["new Till(Clock.fixed(Instant.parse(", "    @SuppressWarnings(\"deprecation\")\n    @Test\n"],
    );
    assert_eq!((shop.class("FluentMocklessTest"), shop.class("SafeMocklessTest")), (Some(fluent), Some(unbuilt)));
    assert_has(&shop.said("left", &["text"]).concat(), &["it imports org.assertj", "the build has left no class of"]);
}
