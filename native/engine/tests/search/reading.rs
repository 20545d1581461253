//! How the tests read when the search, the emitter and the gate have all had their say.

use std::fs;
use std::sync::LazyLock;

use crate::generated::{Generated, junit_jars};
use crate::support::Project;

const ACCOUNT: &str = r#"package bank;
public class Account {
    public static final int MAX_TRANSFER = 7500;
    private int balance;
    private boolean frozen;

    public void deposit(int amount) {
        if (amount > MAX_TRANSFER) {
            throw new IllegalArgumentException();
        }
        balance += amount;
    }
    public boolean withdraw(int amount) {
        if (frozen) {
            throw new IllegalStateException();
        }
        if (amount <= 0 || amount > balance) {
            return false;
        }
        balance -= amount;
        return true;
    }
    public void freeze() { frozen = true; }
    public int getBalance() { return balance; }
    public static String greeting(String email) { return email.isEmpty() ? "Hello" : "Hello " + email; }
}"#;

const ORDER: &str = "package bank; public class Order {
    final int cents; final boolean gift;
    public Order(int cents, boolean gift) { this.cents = cents; this.gift = gift; } }";
const ORDERS: &str = "package bank; public class Orders {
    private boolean gift;
    public static Orders anOrder() { return new Orders(); }
    public Orders asGift() { gift = true; return this; }
    public Order build() { return new Order(100, gift); } }";
const POSTAGE: &str = "package bank; public class Postage { public static String of(Order order) { return order.gift ? \"free\" : \"paid\"; } }";
const LEDGER: &str = r#"package bank; import java.nio.file.*; public class Ledger {
    public static int count(Path file) throws java.io.IOException { return Files.readAllLines(file).size(); }
    public static void save(Path file, boolean open) throws java.io.IOException { Files.writeString(file, open ? "open" : "shut"); } }"#;
const DOOR: &str = r#"package bank; public class Door implements AutoCloseable {
    private boolean held = true;
    public static int width(int leaves) { return 80 * leaves; }
    public boolean isHeld() { return held; }
    public String knock(int times) { return times > 2 ? "loud" : "soft"; }
    public String hold(boolean firmly) { held = firmly; return firmly ? "held" : "ajar"; }
    public void close() { if (held) throw new IllegalStateException(); } }"#;

static GENERATED: LazyLock<Generated> = LazyLock::new(|| {
    let main = [("Account", ACCOUNT), ("Order", ORDER), ("Postage", POSTAGE), ("Ledger", LEDGER), ("Door", DOOR)];
    let builder = Project::builder().jars(junit_jars()).test("bank/Orders.java", ORDERS);
    let builder =
        main.iter().fold(builder, |builder, (name, source)| builder.main(&format!("bank/{name}.java"), source));
    Generated::from(&builder.build())
});

#[track_caller]
fn check(class: &str, parts: &[&str]) {
    let source = GENERATED.source(class);
    parts.iter().for_each(|part| assert!(source.contains(part), "no `{part}` in {source}"));
}

#[test]
fn names_come_from_branches_and_values_from_constants_and_parameter_names() {
    check("Account", &["depositThrowsWhenAmountExceedsMaxTransfer", "withdrawThrowsAfterFreeze"]);
    check("Account", &["@BeforeEach", "deposit(Account.MAX_TRANSFER)", "\"ada@example.com\""]);
}

#[test]
fn the_projects_own_test_builder_is_used() {
    check("Postage", &["Orders.anOrder().asGift().build()"]);
    assert!(!GENERATED.source("Postage").contains("new Order("), "{}", GENERATED.source("Postage"));
}

#[test]
fn files_are_written_and_read_in_a_temporary_folder() {
    check("Ledger", &["@TempDir", "Ledger.count(", "\"open\", contentOf(", "\"shut\", contentOf("]);
}

#[test]
fn a_test_whose_resource_refuses_to_close_is_kept() {
    check("Door", &["\"held\"", "\"ajar\"", "try (Door door"]);
    assert_eq!(GENERATED.notes("Door").filter(|note| note.contains("Dropped")).count(), 0);
}

fn appended_to(set_up: &str) -> Generated {
    let test = format!(
        "package bank;\n\nimport org.junit.jupiter.api.*;\n\nclass AccountTest {{\n    private Account funded;\n\n    \
         @BeforeEach\n    void open() throws Exception {{\n        funded = new Account();\n        funded.deposit(40);\n{set_up}    }}\n}}\n"
    );
    let builder = Project::builder().jars(junit_jars()).main("bank/Account.java", ACCOUNT);
    let mut project = builder.test("bank/AccountTest.java", &test).build();
    project.request.options.append = true;
    let generated = Generated::from(&project);
    assert_eq!(fs::read_to_string(project.dir().join("src/test/java/bank/AccountTest.java")).unwrap(), test);
    generated
}

#[test]
fn appended_tests_use_the_fixture_of_the_hand_written_class() {
    let generated = appended_to("");

    assert_eq!(generated.classes["Account"]["staged"]["testClass"], "bank.AccountTest");
    assert!(generated.source("Account").contains("funded.withdraw("), "{}", generated.source("Account"));
}

#[test]
fn tests_that_cannot_run_beside_its_set_up_get_a_class_of_their_own() {
    let generated = appended_to("        System.setProperty(\"bank.open\", \"yes\");\n");

    assert_eq!(generated.classes["Account"]["staged"]["testClass"], "bank.AccountMocklessTest");
    assert!(generated.notes("Account").next().unwrap().starts_with("The tests were not appended to AccountTest"));
}
