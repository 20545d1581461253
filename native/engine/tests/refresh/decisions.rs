//! What `refresh` decides, given what the compiler and the tests say. The JVMs are scripted.

use super::keeping::{outdated, with_last_member};
use super::scripted::Fault;
use super::*;

fn shop(sources: &[&str], script: ScriptedJvms) -> Shop {
    Shop { script: Some(script), ..Shop::new(Junit::Jupiter, &[], sources) }
}

/// A compiler that no longer finds this method of `Till`.
fn without(method: &str) -> ScriptedJvms {
    let message = format!("cannot find symbol; symbol: method {method}(int); location: class shop.Till");
    ScriptedJvms::default().rejecting(&format!(".{method}("), &message)
}

/// A `Till` whose method `times` has become `multiply`, and tests that still call the former.
fn with_renamed_method(script: ScriptedJvms, more_tests: &str) -> Shop {
    let shop = shop(&["public class Till { public int multiply(int n) { return 2 * n; } }"], script);
    shop.generated(JUPITER, &(tests(&[("timesReturnsFour", "assertEquals(4, new Till().times(2));")]) + more_tests));
    shop
}

#[test]
fn nothing_is_removed_without_accept() {
    let mut shop = shop(&["public class Till {}"], without("half"));
    shop.write(TEST_FILE, &outdated("Till"));

    shop.refresh(false);

    assert_eq!(shop.text(), outdated("Till"));
    assert_eq!(shop.said("toRemove", &["member"]), ["halfReturnsOne"]);

    shop.refresh(true);

    assert_eq!(shop.class("TillMocklessTest"), None);
    assert_eq!(shop.said("removed", &["member"]), ["halfReturnsOne"]);
}

#[test]
fn a_persons_code_stays_with_its_set_up_and_is_kept_from_the_formatter() {
    let mut shop = shop(&["public class Till {}"], without("half"));
    let mine = "    @Test   void mine() { assertNotNull(it); }";
    shop.write(TEST_FILE, &with_last_member(&outdated("Till"), mine));

    shop.refresh(true);

    assert_has(&shop.text(), &[mine, "it = new Till();"]);
    assert_lacks(&shop.text(), &["half"]);
    assert_eq!(shop.changes[0].kept_lines, [mine]);
}

#[test]
fn a_test_that_a_person_edited_is_listed_and_never_removed() {
    let mut shop = shop(&["public class Till {}"], without("half"));
    let edited = outdated("Till").replace("half(2)", "half(3)");
    shop.write(TEST_FILE, &edited);

    shop.refresh(true);

    assert_eq!(shop.text(), edited);
    assert_eq!(shop.said("left", &["member"]), ["halfReturnsOne"]);
}

#[test]
fn a_renamed_method_is_followed_only_if_its_tests_then_pass() {
    let mut shop = with_renamed_method(without("times").with(".multiply(", Fault::FailsAssertion), "");
    shop.refresh(false);
    assert_lacks(&shop.text(), &["multiply"]);

    shop.script = Some(without("times"));
    shop.refresh(false);

    assert_has(&shop.text(), &["void multiplyReturnsFour()", "new Till().multiply(2)"]);
    assert_eq!(shop.changes[0].tests, ["multiplyReturnsFour"]);
    shop.assert_settled();
}

#[test]
fn a_test_class_moves_with_its_renamed_class() {
    let script = ScriptedJvms::default()
        .rejecting("Till()", "cannot find symbol; symbol: class Till; location: class shop.TillMocklessTest");
    let mut shop = shop(&["public class Register { public int size() { return 0; } }"], script);
    shop.generated(JUPITER, &tests(&[("sizeReturnsZero", "assertEquals(0, new Till().size());")]));

    shop.refresh(false);

    assert_eq!(shop.class("TillMocklessTest"), None);
    assert_has(&shop.class("RegisterMocklessTest").unwrap(), &["class RegisterMocklessTest", "new Register().size()"]);
}

#[test]
fn a_test_that_trips_the_guard_stays_in_the_file_but_is_kept_from_the_builds_runner() {
    let script = without("times").with("connect()", Fault::TripsTheGuard);
    let mut shop = with_renamed_method(script, &tests(&[("connects", "connect();")]));

    shop.refresh(false);

    assert_has(&shop.text(), &["multiply(2)", "connect();"]);
    let runnable = fs::read_to_string(shop.changes[0].runnable.as_ref().unwrap()).unwrap();
    assert_has(&runnable, &["multiply(2)"]);
    assert_lacks(&runnable, &["connect"]);
}

#[test]
fn a_file_is_left_alone_if_its_tests_could_not_all_be_tried_under_the_guard() {
    let script = without("times").with("connect()", Fault::TripsTheGuard);
    let mut shop = with_renamed_method(script, &tests(&[("connects", "connect();")]));
    shop.write(TEST_FILE, &with_last_member(&shop.text(), "    @BeforeEach void mine() {}"));
    let before = shop.text();

    shop.refresh(false);

    assert_eq!(shop.text(), before);
    assert_has(&shop.said("left", &["text"]).concat(), &["could not be tried under the guard. The new text is"]);
}
