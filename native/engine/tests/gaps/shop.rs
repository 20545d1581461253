//! What is listed for a project that `generate` has never seen. One run serves all of these tests.

use std::fs;
use std::sync::LazyLock;

use mockless_goal_gaps::record::{Missed, Status};

use crate::support::Project;
use crate::{Listed, builder, list, tested};

const FEES: &str = r#"package shop;
import java.util.List;
import java.util.function.IntUnaryOperator;
public class Fees {
    private static final IntUnaryOperator HALF = n -> {
        return n / 2;
    };
    private int calls;
    public int of(int items, boolean isMember) {
        if (items < 0) {
            throw new IllegalArgumentException("items");
        }
        if (items >= 10 && !isMember) {
            return rebate(items);
        }
        return 25;
    }
    private int rebate(int items) {
        if (items == 12) {
            return 20;
        }
        return items * 2;
    }
    public int weigh(int a, int b, List<String> log) {
        log.clear();
        calls++;
        int sum = a + 1 + b * 3;
        sum += 2;
        return a > b ? -sum : sum;
    }
    public int most(int a, int b) {
        return a > b ? a : b;
    }
    public String label(int kind, int[] sizes) {
        for (int size : sizes) {
            if (size != 0) return "sized";
        }
        switch (kind) {
            case 1:
                calls = 1;
                break;
        }
        return "plain";
    }
    public int checked(int n) {
        if (n < 0) {
            refuse();
        }
        return 1;
    }
    private static void refuse() { throw new IllegalStateException(); }
    public java.util.function.IntPredicate isSmall() {
        return new java.util.function.IntPredicate() {
            public boolean test(int n) {
                return n < 5;
            }
        };
    }
    public int getCalls() { return calls; }
    public enum Kind { SMALL, LARGE }
}"#;

const TILL: &str = "package shop;
public class Till {
    private final Bank bank;
    private String clerk;
    public Till(Bank bank) { this.bank = bank; }
    public void open(String clerk) { this.clerk = clerk.trim(); }
    public String pay(Card card) {
        if (clerk == null) {
            throw new IllegalStateException(\"closed\");
        }
        bank.charge(card.number());
        return clerk + bank.balance(card.number());
    }
}";

const BANK: &str =
    "package shop; public interface Bank { void charge(String card); int balance(String card); boolean isUp(); }";
const CARD: &str = "package shop; public class Card { private final String number;
    public Card(String number) { this.number = number; } public String number() { return number; } }";
const BROKEN: &str = "package shop; public class Broken { static final int SIZE = Integer.parseInt(\"x\");
    public int twice(int n) {
        return 2 * n; } }";

const TESTS: &str = r#"    private Fees fees;
    private int unused;
    @BeforeEach void start() { fees = new Fees(); }
    @Test void few() { assertEquals(25, fees.of(3, false)); }
    @Test void many() { assertEquals(40, fees.of(20, false)); }
    @Test void weighs() { fees.weigh(5, 2, new java.util.ArrayList<>()); fees.weigh(1, 2, new java.util.ArrayList<>()); }
    @Test void most() { assertEquals(2, fees.most(1, 2)); assertEquals(2, fees.most(2, 1)); }
    @Test void labels() {
        assertEquals("sized", fees.label(1, new int[] {1}));
        assertEquals("plain", fees.label(1, new int[0]));
    }
    @Test void sorts() { assertTrue(fees.isSmall().test(1)); assertFalse(fees.isSmall().test(9)); }
    @Test void checks() {
        assertEquals(1, fees.checked(0));
        assertThrows(IllegalStateException.class, () -> fees.checked(-1));
    }"#;

const MAIN: [(&str, &str); 5] = [("Fees", FEES), ("Till", TILL), ("Bank", BANK), ("Card", CARD), ("Broken", BROKEN)];

/// The folder of a project in a static is never deleted, so what the tests need of it is read at once.
struct Shop {
    listed: Listed,
    text: String,
    fake: Option<String>,
    has_same_sources: bool,
}

static SHOP: LazyLock<Shop> = LazyLock::new(|| {
    let mut project = tested(&MAIN, TESTS);
    let sources = |project: &Project| Vec::from_iter(mockless_store::hash_files(&project.dir().join("src")));
    let before = sources(&project);
    let listed = list(&mut project);
    let read = |path: &str| fs::read_to_string(project.request.work_dir.join(path)).ok();
    let (text, fake) = (read("gaps.txt").unwrap(), read("gaps-support/shop/FakeBank.java"));
    Shop { listed, text, fake, has_same_sources: sources(&project) == before }
});

#[test]
fn methods_are_ranked_by_what_they_miss_and_accessors_are_no_gaps() {
    let listed = &SHOP.listed;

    let mut methods = listed.methods();
    assert_eq!(methods[..2], ["weigh(int, int, List<String>)", "pay(Card)"]);
    assert_eq!(listed.gap("pay(Card)").missed, Missed { lines: 4, branches: 2, mutants: 3 });
    methods.sort_unstable();
    let expected = [
        "HALF",
        "IntPredicate.test(int)",
        "label(int, int[])",
        "of(int, boolean)",
        "open(String)",
        "pay(Card)",
        "rebate(int)",
        "twice(int)",
        "weigh(int, int, List<String>)",
    ];
    assert_eq!((listed.record.status, methods), (Status::Gaps, expected.to_vec()));
    assert!(SHOP.has_same_sources);
}

#[test]
fn missed_lines_and_the_very_way_that_is_never_taken_come_with_their_conditions() {
    let listed = &SHOP.listed;

    let of = [
        "11-11: `items < 0` is true (line 10)",
        "13-13: `items < 0` is false (line 10); `items >= 10` is true (line 13); `isMember` is true (line 13)",
    ];
    assert_eq!(listed.paths("of(int, boolean)"), of);
    let gap = listed.gap("of(int, boolean)");
    assert_eq!((gap.file.as_str(), gap.line), ("src/main/java/shop/Fees.java", 9));
    assert_eq!(gap.paths[0].source, "throw new IllegalArgumentException(\"items\");");
    let label = [
        "36-36: `sizes` is not empty (line 35); `size != 0` is false (line 36)",
        "38-38: `kind` matches no case (line 38)",
    ];
    assert_eq!(listed.paths("label(int, int[])"), label);
    // Line 8 is on the way to both.
    assert_eq!(
        listed.paths("pay(Card)"),
        ["9-9: `clerk == null` is true (line 8)", "11-12: `clerk == null` is false (line 8)"]
    );
    assert!(listed.gap("pay(Card)").never_runs && !gap.never_runs);
    assert_eq!(listed.paths("HALF"), ["6-6: the lambda is called (line 5)"]);
}

#[test]
fn live_mutants_are_told_in_source_words_and_an_equivalent_one_is_only_counted() {
    let listed = &SHOP.listed;

    assert_eq!(
        listed.changes("of(int, boolean)"),
        ["`items < 0` became `items <= 0`", "`items >= 10` became `items > 10`"]
    );
    let boundary = &listed.gap("of(int, boolean)").mutants[1];
    assert_eq!(boundary.line, 13);
    assert_eq!(boundary.next_step, "Write a test in which `items` equals `10`, and assert on the outcome.");
    let weigh = listed.gap("weigh(int, int, List<String>)");
    let expected = [
        "`log.clear()` was removed",
        "`calls++` became `calls--`",
        "`a + 1` became `a - 1`",
        "`b * 3` became `b / 3`",
        "`a + 1 + b * 3` became `a + 1 - b * 3`",
        "`sum += 2` became `sum -= 2`",
    ];
    assert_eq!((listed.changes(&weigh.method), weigh.mutants_left_out), (expected.to_vec(), 4));
    assert!(weigh.mutants[0].next_step.contains("shop.ShopTest#weighs"), "{weigh:#?}");
    assert_eq!(listed.changes("IntPredicate.test(int)"), ["`n < 5` became `n <= 5`"]);
    assert_eq!(listed.gap("IntPredicate.test(int)").called_from, ["isSmall()"]);
    assert_eq!(listed.class("shop.Fees").totals.mutants.equivalent, 1);
}

#[test]
fn the_nearest_program_is_the_searchs_if_it_covers_more_and_else_an_existing_test() {
    let listed = &SHOP.listed;

    let rebate = listed.gap("rebate(int)");
    let nearest = rebate.nearest.as_ref().unwrap();
    assert_eq!(rebate.called_from, ["of(int, boolean)"]);
    assert!(nearest.summary.contains("runs the path at line 20"), "{nearest:#?}");
    assert!(nearest.java.as_ref().unwrap().contains(".of(12, false)"), "{nearest:#?}");

    let nearest = listed.gap("weigh(int, int, List<String>)").nearest.as_ref().unwrap();
    let java = nearest.java.as_ref().unwrap();
    assert_eq!(nearest.test.as_deref(), Some("shop.ShopTest#weighs"));
    assert_eq!(nearest.place.as_deref(), Some("src/test/java/shop/ShopTest.java:10"));
    assert!(java.contains("void start()") && !java.contains("unused") && !java.contains("void few()"), "{java}");
}

#[test]
fn the_set_up_and_the_searchs_programs_compile_with_the_support_classes() {
    let (listed, fake) = (&SHOP.listed, SHOP.fake.as_ref().unwrap());

    let set_up = &listed.class("shop.Till").set_up;
    let built: Vec<&str> = set_up.iter().map(|it| it.builds.as_str()).collect();
    assert!(built[0] == "Till" && built.contains(&"Card"), "{set_up:#?}");
    assert_eq!(listed.record.support.as_ref().unwrap().classes, ["shop.FakeBank"]);
    let mut project = builder(&MAIN).test("shop/FakeBank.java", fake);
    for (number, it) in set_up.iter().enumerate() {
        let (imports, members): (Vec<&str>, Vec<&str>) = it.java.lines().partition(|line| line.starts_with("import "));
        let source = format!("package shop; {} class Uses{number} {{ {} }}", imports.concat(), members.join("\n"));
        project = project.test(&format!("shop/Uses{number}.java"), &source);
    }
    let nearest = listed.gap("pay(Card)").nearest.as_ref().unwrap().java.as_ref().unwrap();
    assert!(nearest.contains(".open(") && nearest.contains(".pay("), "{nearest}");
    project.test("shop/Example.java", &format!("package shop; {nearest}")).build();
}

#[test]
fn the_call_order_says_what_must_come_first() {
    assert_eq!(SHOP.listed.gap("pay(Card)").call_first, ["open"]);
    assert_eq!(SHOP.listed.class("shop.Till").call_order[0], "Till: call open before pay.");
}

#[test]
fn a_class_that_cannot_be_loaded_has_its_lines_and_the_reason() {
    let gap = SHOP.listed.gap("twice(int)");

    assert!(SHOP.listed.class("shop.Broken").is_incomplete && !SHOP.listed.class("shop.Fees").is_incomplete);
    assert_eq!((gap.paths[0].first_line, gap.why.as_ref().unwrap().code.as_str()), (3, "init-failed"));
}

#[test]
fn the_text_is_printed_and_has_the_totals() {
    let lines: Vec<&str> = SHOP.text.lines().collect();

    assert_eq!(SHOP.listed.printed[1..], lines);
    assert!(lines.contains(&"     `items < 0` became `items <= 0`, line 10"), "{}", SHOP.text);
    assert!(lines.contains(&"shop.Till: lines 0/6, branches 0/2, mutants killed 0/3"), "{}", SHOP.text);
}
