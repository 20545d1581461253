//! Tests that compile, and now fail.

use super::{JUPITER, Junit, Shop, assert_has};

const TILL: &str = r#"public class Till {
    public enum Kind { CASH, CARD }
    public int fee(int age) { if (age == 9) throw new IllegalStateException("nine"); return age > 1 ? age * 2 : age; }
    public String name() { return "b \"é\"\n"; }
    public boolean isOpen() { return false; }
    public Integer boxed() { return 4; }
    public double rate() { return 0.1 + 0.2; }
    public Kind kind() { return Kind.CARD; }
    public java.util.List<String> notes() { return java.util.Arrays.asList("x", "y"); }
    public int[] slots() { return new int[] {1, 2}; }
    public String nothing() { return null; }
    public int open() { return 3; }
    public void close() { throw new UnsupportedOperationException("no"); }
    public long now() { return System.nanoTime(); }
    public int crash() { return nothing().length(); }
    public int pay(String card) { return java.util.Objects.requireNonNull(card, "card").length(); }
    public int refund(String card) { if (card == null) throw new NullPointerException("no card"); return 1; }
    public int scan(String code) {
        try { return Integer.parseInt(code); }
        catch (NumberFormatException e) { throw new IllegalStateException("Not a bar code: " + e.getMessage(), e); }
    }
    public int split(int ways) { return 10 / ways; }
    public int wipe() { return new java.io.File("src/main/java/shop/Till.java").delete() ? 1 : 0; }
}"#;

/// Each test is a name and its statements.
fn members(tests: &[(&str, &str)]) -> String {
    let test = |(name, body): &(&str, &str)| {
        format!("\n    @Test\n    public void {name}() {{\n        Till till = new Till();\n        {body}\n    }}\n")
    };
    tests.iter().map(test).collect()
}

fn check(junit: Junit, libraries: &[&str], imports: &str, members: &str, expected: &[&str]) -> Vec<String> {
    let mut shop = Shop::new(junit, libraries, &[TILL]);
    shop.generated(imports, members);
    let before = shop.text();

    shop.refresh(false);

    assert_eq!(shop.text(), before);
    let changes = shop.said("changes", &["test", "before", "after", "canBeUpdated"]);

    shop.refresh(true);

    assert_has(&shop.text(), expected);
    assert!(shop.project.dir().join("src/main/java/shop/Till.java").exists());
    shop.assert_settled();
    changes
}

#[test]
#[ignore = "starts several JVMs"]
fn of_a_new_message_only_the_projects_part_is_asserted() {
    let body = r#"Exception thrown = assertThrows(IllegalStateException.class, () -> till.scan("pen"));
        assertTrue(thrown.getMessage().contains("Bad code"));"#;
    let expected = [r#"assertTrue(thrown.getMessage().startsWith("Not a bar code"));"#];

    check(Junit::Jupiter, &[], JUPITER, &members(&[("scanThrows", body)]), &expected);
}

#[test]
#[ignore = "starts several JVMs"]
fn each_kind_of_value_is_shown_and_only_accept_updates_it() {
    let tests = members(&[
        (
            "a",
            "assertEquals(\"a\", till.name());\n        assertTrue(till.isOpen());\n        assertEquals(0.5, till.rate(), 1e-9);",
        ),
        ("b", "assertAll(() -> assertEquals(1, till.fee(1)), () -> assertNull(till.boxed()));"),
        (
            "c",
            "assertArrayEquals(new int[] {1}, till.slots());\n        assertEquals(java.util.List.of(), till.notes());",
        ),
        ("crashReturnsOne", "assertEquals(1, till.crash());"),
        ("feeReturnsNineWhenOld", "int fee = till.fee(9);\n\n        assertEquals(9, fee);"),
        ("kindReturnsCash", "assertEquals(Till.Kind.CASH, till.kind());"),
        ("nothingReturnsText", "assertEquals(\"a\", till.nothing());"),
        ("nowReturnsOne", "assertEquals(1L, till.now());"),
        ("openThrows", "assertThrows(IllegalStateException.class, till::open);"),
        ("payReturnsZero", "assertEquals(0, till.pay(null));"),
        ("refundReturnsZero", "assertEquals(0, till.refund(null));"),
        ("splitReturnsZero", "assertEquals(0, till.split(0));"),
        ("wipeReturnsZero", "assertEquals(0, till.wipe());"),
    ]);
    let expected = [
        "assertEquals(\"b \\\"é\\\"\\n\", till.name());\n        assertFalse(till.isOpen());\n        assertEquals(0.3, till.rate(), 1e-9);",
        "assertEquals(1, till.fee(1));\n        assertEquals(4, till.boxed());",
        "assertArrayEquals(new int[] {1, 2}, till.slots());\n        assertEquals(List.of(\"x\", \"y\"), till.notes());",
        "void feeThrowsWhenOld() {",
        "() -> till.fee(9));\n\n        assertEquals(\"nine\", thrown.getMessage());\n    }",
        "void kindReturnsCard() {",
        "assertThrows(NullPointerException.class, () -> till.pay(null));",
        "assertThrows(NullPointerException.class, () -> till.refund(null));",
        "void nothingReturnsNull() {",
        "void openReturnsThree() {\n        Till till = new Till();\n        assertEquals(3, till.open());",
    ];

    let changes = check(Junit::Jupiter, &[], JUPITER, &tests, &expected).join("\n");

    assert_has(
        &changes,
        &["a | true | false | true", "b | null | 4 | true", "kindReturnsCash | Till.Kind.CASH | Till.Kind.CARD"],
    );
    assert_has(
        &changes,
        &["openThrows | throws IllegalStateException | 3 | true", "crashReturnsOne | 1 | throws NullPointer"],
    );
    assert_has(&changes, &["wipeReturnsZero | passes | is stopped by the guard"]);
    let removed: Vec<&str> = changes.lines().filter(|it| it.ends_with("| false")).map(|it| &it[..3]).collect();
    assert_eq!(removed, ["cra", "now", "spl", "wip"]);
}

#[test]
#[ignore = "starts several JVMs"]
fn a_table_gets_new_cells_and_loses_a_row_that_now_throws() {
    let imports = format!(
        "{JUPITER}\nimport java.util.stream.Stream;\nimport org.junit.jupiter.params.*;\nimport org.junit.jupiter.params.provider.*;"
    );
    let tests = r#"
    @ParameterizedTest
    @CsvSource({"1, 1", "9, 9", "2, 2", "3, 3"})
    void inCsv(int age, int expected) {
        assertEquals(expected, new Till().fee(age));
    }

    @ParameterizedTest
    @MethodSource("rows")
    void inMethod(int age, int expected) {
        assertEquals(expected, new Till().fee(age));
    }

    private static Stream<Arguments> rows() {
        return Stream.of(
                Arguments.of(1, 1),
                Arguments.of(5, 5));
    }"#;

    let changes = check(
        Junit::Jupiter,
        &[],
        &imports,
        tests,
        &[r#"{"1, 1", "2, 4", "3, 6"}"#, "(1, 1),\n                Arguments.of(5, 10));"],
    );

    assert_eq!(changes[..2], ["inCsv | 9 | throws IllegalStateException: \"nine\" | false", "inCsv | 2 | 4 | true"]);
}

#[test]
#[ignore = "starts several JVMs"]
fn assertj_chains_keep_their_words() {
    let imports = "import static org.assertj.core.api.Assertions.*;\n\nimport org.junit.jupiter.api.Test;";
    let tests = members(&[
        (
            "a",
            "assertThat(till)\n            .returns(3, Till::open)\n            .returns(Till.Kind.CASH, Till::kind);",
        ),
        ("b", "assertThatThrownBy(till::close).isInstanceOf(IllegalStateException.class).hasMessage(\"old\");"),
        ("c", "assertThat(till.notes()).isEmpty();"),
    ]);
    let expected = [
        "assertThat(till.kind()).isEqualTo(Till.Kind.CARD);",
        ".isInstanceOf(UnsupportedOperationException.class)",
        ".hasMessage(\"no\");",
        ".containsExactly(\"x\", \"y\");",
    ];

    check(
        Junit::Jupiter,
        &["org.assertj:assertj-core:3.27.3", "net.bytebuddy:byte-buddy:1.15.11"],
        imports,
        &tests,
        &expected,
    );
}

#[test]
#[ignore = "starts several JVMs"]
fn old_junit_4_keeps_its_try_and_catch() {
    let catching = "try {\n            till.close();\n            fail(\"Expected\");\n        } catch (IllegalStateException expected) {\n            // This is the expected outcome.\n        }";
    let tests = members(&[("a", "assertEquals(Integer.valueOf(1), till.boxed());"), ("b", catching)]);
    let expected =
        ["assertEquals(Integer.valueOf(4), till.boxed());", "} catch (UnsupportedOperationException expected) {"];

    check(Junit::FourTwelve, &[], "import static org.junit.Assert.*;\n\nimport org.junit.Test;", &tests, &expected);
}

#[test]
#[ignore = "starts several JVMs"]
fn testng_has_the_actual_value_first() {
    let table = "
    @Test(dataProvider = \"rows\")
    public void b(int age, int expected) {
        assertEquals(new Till().fee(age), expected);
    }

    @DataProvider
    public static Object[][] rows() {
        return new Object[][] {{1, 1}, {2, 2}};
    }";
    let tests = members(&[("a", "assertEquals(till.open(), 1);")]) + table;
    let imports = "import static org.testng.Assert.*;\n\nimport org.testng.annotations.*;";

    check(Junit::TestNg, &[], imports, &tests, &["assertEquals(till.open(), 3);", "{{1, 1}, {2, 4}}"]);
}
