//! Classes and members whose new names are unlike the old.

use std::process::Command;

use super::*;

#[test]
#[ignore = "starts several JVMs"]
fn a_member_is_found_by_how_it_is_used_and_no_assertion_is_dropped() {
    let till = "public class Till {
        public enum Kind { COINS, CARD }
        private final int cents;
        public Till(int cents) { this.cents = cents; }
        public int cents() { return cents; }
        public String label() { return \"a\"; }
        public boolean holdsMoney() { return cents > 0; }
        public Kind kind() { return Kind.COINS; }
        public long first(long n) { return n; }
        public long second(long n) { return n; } }";
    let mut shop = Shop::new(Junit::Jupiter, &[], &[till]);
    let all = [
        (
            "constructorSetsCents",
            "Till till = new Till(2);\n        assertEquals(2, till.cents());\n        assertTrue(till.isFull());",
        ),
        ("isFullReturnsFalse", "assertFalse(new Till(0).isFull());"),
        ("kindIsKnown", "assertEquals(Till.Kind.CASH, new Till(0).kind());"),
        ("echoReturnsOne", "assertEquals(1L, new Till(0).echo(1L));"),
    ];
    shop.generated(JUPITER, &tests(&all));

    shop.refresh(false);

    let expected = ["assertTrue(till.holdsMoney());", "void holdsMoneyReturnsFalse()", "Till.Kind.COINS", ".echo(1L)"];
    assert_has(&shop.text(), &expected);
    // Either of two methods would pass, so neither is known to be its new name.
    assert_eq!(shop.said("toRemove", &["member"]), ["echoReturnsOne"]);
}

#[test]
#[ignore = "starts several JVMs"]
fn a_class_takes_its_test_class_along_and_an_interface_its_fake() {
    let fakes = fakes_of(&["Bank { int rate(); }"]);
    let register =
        "public class Register { public int fee(Lender l) { return l.rate() + 1; } public int size() { return 0; } }";
    let code =
        [register, "public interface Lender { int rate(); }", "public class Bag { public int weight() { return 0; } }"];
    let mut shop = Shop::new(Junit::Jupiter, &[], &code);
    shop.write_fake("FakeBank", &fakes[0]);
    let all = [
        (
            "feeReturnsThree",
            "Till till = new Till();\n        assertEquals(3, till.fee(new FakeBank().rateReturns(2)));",
        ),
        ("sizeReturnsZero", "assertEquals(0, new Till().size());"),
    ];
    shop.generated(JUPITER, &tests(&all));

    shop.refresh(false);

    assert_has(&shop.class("FakeBank").unwrap(), &["class FakeBank implements Lender", "public FakeBank rateReturns("]);
    let text = shop.class("RegisterMocklessTest").unwrap();
    assert_has(&text, &["class RegisterMocklessTest", "Register till = new Register();", "new Register().size()"]);
    assert_eq!(shop.class("TillMocklessTest"), None);
    let parts = authorship::read(&text, "RegisterMocklessTest", &shop.record("RegisterMocklessTest")).unwrap().members;
    assert!(parts.iter().all(|part| part.author == Author::Generator), "{text}");
}

#[test]
#[ignore = "starts several JVMs"]
fn the_history_tells_a_new_name_from_one_that_was_there_before() {
    let class = |name: &str, methods: &[&str]| {
        let methods = methods.iter().map(|name| format!("public boolean {name}() {{ return true; }}"));
        format!("public class {name} {{ {} }}", methods.collect::<String>())
    };
    let code = [
        class("Till", &["isOpen", "holdsMoney"]),
        class("Lid", &["fits"]),
        class("Cover", &["fits"]),
        class("Box", &["isOld"]),
    ];
    let mut shop = Shop::new(Junit::Jupiter, &[], &code.each_ref().map(String::as_str));
    let main = |name: &str| shop.project.dir().join(format!("src/main/java/shop/{name}.java"));
    let new = ["Till", "Cover", "Box"].map(|name| (main(name), fs::read(main(name)).unwrap()));
    fs::write(main("Till"), class("Till", &["isOpen", "isFull"])).unwrap();
    fs::write(main("Box"), class("Box", &["isOld", "isGone"])).unwrap();
    fs::write(main("Cap"), class("Cap", &["fits"])).unwrap();
    fs::remove_file(main("Cover")).unwrap();
    let commit = "git init -q && git add src && git -c user.name=A -c user.email=a@example.invalid commit -qm Old";
    assert!(Command::new("sh").args(["-c", commit]).current_dir(shop.project.dir()).status().unwrap().success());
    fs::remove_file(main("Cap")).unwrap();
    new.into_iter().for_each(|(path, text)| fs::write(path, text).unwrap());
    let all = [
        ("a", "assertTrue(new Till().isFull());"),
        ("b", "assertTrue(new Cap().fits());"),
        ("c", "assertTrue(new Box().isGone());"),
    ];
    shop.generated(JUPITER, &tests(&all));

    shop.refresh(false);

    assert_has(&shop.text(), &["new Till().holdsMoney()", "new Cover().fits()", "new Box().isGone()"]);
    assert_eq!(shop.said("toRemove", &["member"]), ["c"]);
}
