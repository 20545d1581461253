//! What `diff` shows of a change in behaviour.

use std::fs;

use mockless_goal_diff::record::{Kind, Status};

use crate::{classes_of, compare, run, version};

#[test]
fn a_new_crash_comes_first_and_a_refactoring_beside_a_real_change_is_not_blamed() {
    let cart = r#"public class Cart {
        private int cents;
        public void add(int price) { cents += clamped(price); }
        private static int clamped(int price) { return «price < 0 ? 0 : price|Math.max(price, 0)»; }

        public int shipping() { return clamped(cents) >= «5000|4000» ? 0 : 490; }

        public static char initial(String name) { return «name.isEmpty() ? '?' : |»name.charAt(0); }

        private static int unused() { return «1|2»; }
        «|public int total() { return cents + shipping(); }»
    }"#;

    let compared = compare(&[("Cart.java", cart)]);

    let expected = [
        ("clamped", Status::NoDifferenceSeen),
        ("shipping", Status::Differs),
        ("initial", Status::Differs),
        ("unused", Status::NotReached),
        ("total", Status::NotCompared),
    ];
    assert_eq!(compared.statuses(), expected);
    let crash = &compared.record.differences[0];
    assert_eq!((crash.kind, crash.can_be_accepted), (Kind::NewCrash, false));
    assert_eq!((&*crash.expression, &*crash.was), ("Cart.initial(\"\")", "'?'"));
    assert_eq!(crash.now, "throws StringIndexOutOfBoundsException at Cart.java:8");
    let shipping = compared.caused_by("shipping");
    assert_eq!((&*shipping.expression, &*shipping.was, &*shipping.now), ("cart.shipping()", "490", "0"));
    assert!(shipping.can_be_accepted && shipping.example.lines().count() == 2, "{shipping:?}");
    assert!(compared.printed.contains(&"      now: 0".to_owned()), "{:?}", compared.printed);
    let work = &compared.project.request.work_dir;
    assert!(fs::read_to_string(work.join(&shipping.test)).unwrap().contains("assertEquals(0, cart.shipping());"));
    let sarif: serde_json::Value = serde_json::from_slice(&fs::read(work.join("diff/diff.sarif")).unwrap()).unwrap();
    assert_eq!(sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["region"]["startLine"], 8);
}

#[test]
#[ignore = "slow"]
fn a_change_in_an_internal_class_is_followed_to_a_public_caller_through_hidden_state() {
    let counter = "class Counter {
        int count;
        void note(String word) { count += «1|word != null && word.length() > 7 ? 2 : 1»; }
    }";
    let meter = r#"public class Meter {
        private final Counter counter = new Counter();
        public void feed(String word) { counter.note(word); }
        public boolean isAbove(int limit) { return counter.count > limit; }
    }"#;

    let compared = compare(&[("Counter.java", counter), ("Meter.java", meter)]);

    let difference = compared.caused_by("note");
    assert!(difference.is_public && difference.expression.starts_with("meter.isAbove("), "{difference:?}");
    assert_eq!((difference.kind, &*difference.was, &*difference.now), (Kind::State, "false", "true"));
}

#[test]
#[ignore = "slow"]
fn a_statement_that_has_left_its_branch_and_a_shorter_list_show_by_their_content() {
    let words = r#"import java.util.*;
    public class Words {
        public static List<String> kept(String word) {
            List<String> kept = new ArrayList<>();
            if (word.length() > 3) {
                kept.add("long");
                «kept.add(word);|»
            }
            «|else { kept.add("short"); }»
            return kept;
        }
    }"#;

    let compared = compare(&[("Words.java", words)]);

    assert!(compared.statuses().iter().all(|(_, status)| *status == Status::Differs), "{:?}", compared.record);
    assert!(compared.record.differences.iter().all(|it| it.kind == Kind::Result), "{:?}", compared.record);
}

#[test]
#[ignore = "slow"]
fn what_a_collaborator_is_given_is_compared() {
    let mailer = "public interface Mailer { void send(String to, String text); }";
    let greeter = r#"public class Greeter {
        private final Mailer mailer;
        public Greeter(Mailer mailer) { this.mailer = mailer; }
        public void greet(String name) { mailer.send(name, "«Hello|Hi» " + name); }
    }"#;

    let compared = compare(&[("Mailer.java", mailer), ("Greeter.java", greeter)]);

    let difference = compared.caused_by("greet");
    assert_eq!(difference.kind, Kind::Collaborator);
    assert!(difference.was.contains("Hello ") && difference.now.contains("Hi "), "{difference:?}");
}

#[test]
#[ignore = "slow"]
fn the_content_of_a_file_is_compared_and_the_place_of_the_temporary_folder_is_not() {
    let notes = r#"public class Notes {
        public static int lines(java.nio.file.Path file) throws java.io.IOException {
            return java.nio.file.Files.readAllLines(file).size()«| + 1»;
        }
        public static int width(java.nio.file.Path file) { return «file.toString()|String.valueOf(file.toString())».length(); }
    }"#;

    let compared = compare(&[("Notes.java", notes)]);

    assert!(compared.caused_by("lines").expression.contains("Notes.lines("));
    assert!(compared.record.differences.iter().all(|it| it.method == "lines"), "{:#?}", compared.record);
}

#[test]
#[ignore = "slow"]
fn a_loop_that_no_longer_ends_is_a_new_crash() {
    let digits = "public class Digits {
        public static int of(int n) { int count = 0; while (n != 0) { n «>>>=|>>=» 4; count++; } return count; } }";

    let compared = compare(&[("Digits.java", digits)]);

    let difference = compared.caused_by("of");
    assert_eq!((difference.kind, &*difference.was, &*difference.now), (Kind::NewCrash, "8", "does not end"));
    assert!(difference.test_source.contains("assertTimeoutPreemptively"), "{}", difference.test_source);
}

#[test]
#[ignore = "slow"]
fn the_clock_chance_and_the_order_of_identities_are_no_differences() {
    let dice = r#"import java.util.*;
    public class Dice {
        public static int roll() { return «new Random().nextInt(2)|new Random().nextBoolean() ? 1 : 0»; }
        public static long now() { return «System.nanoTime()|Math.max(System.nanoTime(), Long.MIN_VALUE)»; }
        public static String first() {
            Map<Object, String> sides = new «HashMap<>()|HashMap<>(32)»;
            sides.put(new Object(), "heads");
            sides.put(new Object(), "tails");
            return sides.values().iterator().next();
        }
    }"#;

    let compared = compare(&[("Dice.java", dice)]);

    assert_eq!(compared.statuses(), ["roll", "now", "first"].map(|method| (method, Status::NoDifferenceSeen)));
}

#[test]
#[ignore = "slow"]
fn accept_stages_the_tests_of_todays_behaviour_but_none_that_leaves_static_state_changed() {
    let fees = r#"public class Fees {
        private static int last;
        public static int of(int cents) { return cents / «10|20»; }
        public static int charge(int cents) { last = cents; return cents + «1|2»; }
    }"#;
    let (old, mut new) = (version(&[("Fees.java", fees)], 0), version(&[("Fees.java", fees)], 1));
    new.request.options.accept = true;
    let replaced = [(classes_of(&new), classes_of(&old))];

    let compared = run(new, &replaced);

    assert!(compared.caused_by("of").can_be_accepted);
    let staged = fs::read_to_string(compared.project.request.work_dir.join("staged/FeesMocklessTest.java")).unwrap();
    assert!(!compared.caused_by("charge").can_be_accepted);
    assert!(staged.contains("Fees.of(") && !staged.contains("Fees.charge("), "{staged}");
}
