//! What a person wrote stays, and so does whatever it needs, even with `accept`.

use super::*;

const SET_UP: &str = "\n    private TYPE it;\n\n    @BeforeEach\n    void setUp() {\n        it = new TYPE();\n    }\n";

/// The tests of a class that has no method `half`, if it exists at all.
pub fn outdated(subject: &str) -> String {
    let members = SET_UP.replace("TYPE", subject) + &tests(&[("halfReturnsOne", "assertEquals(1, it.half(2));")]);
    generated_file(&format!("{subject}MocklessTest"), JUPITER, &members)
}

pub fn with_last_member(file: &str, member: &str) -> String {
    format!("{}\n{member}\n}}\n", file.trim_end().trim_end_matches('}'))
}

#[test]
#[ignore = "starts several JVMs"]
fn a_file_that_loses_its_last_test_stays_if_a_person_added_to_it_or_names_it() {
    let mut shop = Shop::new(Junit::Jupiter, &[], &["public class Till {}"]);
    let added = [
        ("Doc", outdated("Doc").replace("public class", "/** Agreed with finance. */\npublic class"), "with finance"),
        ("Note", with_last_member(&outdated("Note"), "    // void odd() {}"), "// void odd() {}"),
        ("Two", outdated("Two") + "class HalvesTest { @Test void mine() {} }\n", "void mine()"),
        ("Top", format!("// Ask Ada first.\n{}", outdated("Top")), "Ask Ada"),
        ("Base", outdated("Base"), "class BaseMocklessTest"),
        ("Listed", outdated("Listed"), "class ListedMocklessTest"),
    ];
    added.iter().for_each(|(name, text, _)| shop.write_class(&format!("{name}MocklessTest"), text));
    shop.write_class("MoreTest", "package shop; class MoreTest extends BaseMocklessTest {}");
    shop.write("src/test/resources/testng.xml", "<class name=\"shop.ListedMocklessTest\"/>");
    shop.write("src/main/java/shop/package-info.java", "// Copyright 2024 Acme\npackage shop;");
    shop.write_class("PlainMocklessTest", &format!("// Copyright 2026 Acme\n{}", outdated("Plain")));

    shop.refresh(false);

    assert_eq!(shop.said("toRemove", &["member"]).iter().filter(|it| *it == "halfReturnsOne").count(), 7);
    assert!(shop.records.iter().all(|record| record["action"] == "keep"), "{:#?}", shop.records);

    shop.refresh(true);

    for (name, _, theirs) in &added {
        let text = shop.class(&format!("{name}MocklessTest")).unwrap();
        assert_has(&text, &[theirs]);
        assert_lacks(&text, &["halfReturnsOne", "setUp"]);
    }
    assert_eq!(shop.class("PlainMocklessTest"), None);
    assert_has(&shop.said("left", &["text"]).concat(), &["MoreTest.java names it", "a person wrote its line 1."]);
}

#[test]
#[ignore = "starts several JVMs"]
fn a_persons_tests_keep_their_set_up_and_are_listed_when_they_fail() {
    let mut shop = Shop::new(
        Junit::Jupiter,
        &[],
        &["public class Till { public String name() { return \"b\"; } }", "public class Fee {}"],
    );
    let nested = "    @Nested class Mine { @Test void works() { assertNotNull(it); } }";
    shop.write_class("FeeMocklessTest", &with_last_member(&outdated("Fee"), nested));
    let names = [("nameReturnsA", "assertEquals(\"a\", it.name());"), ("called", "assertEquals(\"c\", it.name());")];
    shop.generated(JUPITER, &(SET_UP.replace("TYPE", "Till") + &tests(&names)));
    shop.edit("nameReturnsA", "renamed");
    shop.write(TEST_FILE, &with_last_member(&shop.text(), "    @Test void mine() { called(); }"));
    let before = shop.text();

    shop.refresh(true);

    let fee = shop.class("FeeMocklessTest").unwrap();
    assert_has(&fee, &[&SET_UP.replace("TYPE", "Fee"), nested]);
    assert_lacks(&fee, &["half"]);
    assert_eq!(shop.text(), before);
    assert_eq!(shop.said("left", &["member"]), ["renamed", "called", "mine"]);
}

#[test]
#[ignore = "starts several JVMs"]
fn a_fake_gets_new_members_and_keeps_what_stands_around_them() {
    let fakes = fakes_of(&["Bank { int rate(); }", "Mint { int stock(); }", "Vault { int gold(); int silver(); }"]);
    let code = ["public interface Bank { int rate(); void close(); }", "public interface Vault { int gold(); }"];
    let mut shop = Shop::new(Junit::Jupiter, &[], &code);
    let theirs = [
        "See ticket 12. */\n@SuppressWarnings(\"mine\")",
        "class Banks { Bank dear = new FakeBank().rateReturns(9); }",
    ];
    shop.write_fake("FakeBank", &(fakes[0].replace("calls. */", &format!("calls. {}", theirs[0])) + theirs[1]));
    let mint = fakes[1].replace("public final class", "@Deprecated\npublic final class");
    shop.write_fake("FakeMint", &mint);
    shop.write_fake("FakeVault", &fakes[2]);
    shop.generated(JUPITER, "");
    shop.write(TEST_FILE, &with_last_member(&shop.text(), "    Object mine = new FakeVault().silverReturns(1);"));

    shop.refresh(true);

    let bank = shop.class("FakeBank").unwrap();
    assert_has(&bank, &[theirs[0], theirs[1], "void close()"]);
    assert_eq!(shop.record("FakeBank").kind, FileKind::Fake, "{bank}");
    assert_eq!((shop.class("FakeMint"), shop.class("FakeVault")), (Some(mint), Some(fakes[2].clone())));
    assert_has(&shop.said("left", &["text"]).concat(), &["a person wrote its line", "uses its silverReturns"]);
}
