//! How an ordinary class's tests read, under each JUnit.

use mockless_emit::{EmitError, Refactoring, render, render_with};
use mockless_java::LineEnding;
use mockless_model::{ClassName, Expected, Literal, TestCase};

use crate::args;
use crate::support::{Case, Junit, NULL, Project, equals, throws};

pub const BANK: [&str; 4] = [
    "package bank; public enum Currency { EUR, USD }",
    "package bank; public interface Slow {}",
    "package bank; public final class Money {
        private final long cents;
        private Money(long cents) { this.cents = cents; }
        public static Money of(long cents, Currency currency) { return new Money(cents); }
        public long getCents() { return cents; }
    }",
    r#"package bank; import java.util.*; public class Account {
        private final String owner; private long cents; private boolean closed; private double rate;
        private final List<String> notes = new ArrayList<>();
        public Account(String owner, Money opening) { this.owner = owner; cents = opening.getCents(); }
        public static Builder builder() { return new Builder(); }
        public void withdraw(long amount) {
            if (closed) throw new IllegalStateException("Account is closed");
            if (amount < 0) throw new IllegalArgumentException("amount must not be negative: " + amount);
            cents -= amount;
        }
        public void note(String text) throws java.io.IOException {
            if (text == null) throw new java.io.IOException();
            notes.add(text);
        }
        public void close() { closed = true; }
        public boolean isClosed() { return closed; }
        public String getOwner() { return owner; }
        public Money getBalance() { return Money.of(cents, Currency.EUR); }
        public Currency currency() { return Currency.EUR; }
        public List<String> notes() { return notes; }
        public Integer noteCount() { return notes.size(); }
        public double interest() { return rate * 3; }
        public static class Builder {
            private String owner; private Money opening; private double rate;
            public Builder owner(String owner) { this.owner = owner; return this; }
            public Builder opening(Money opening) { this.opening = opening; return this; }
            public Builder rate(double rate) { this.rate = rate; return this; }
            public Builder percent(int percent) { return rate(percent / 100.0); }
            public Builder copy() { return new Builder(); }
            public Account build() { Account made = new Account(owner, opening); made.rate = rate; return made; }
        }
    }"#,
];

pub fn bank(junit: Junit, release: u32) -> Project {
    Project::new(junit, release, "bank.Account", &BANK)
}

fn money(case: &mut Case, cents: i64) -> usize {
    let currency = case.constant("bank.Currency", "EUR");
    case.call_static("bank.Money", "of", args![cents, currency])
}

/// A test of the account that `rest` is given.
pub fn with_account(project: &Project, rest: impl FnOnce(&mut Case, usize) -> usize) -> TestCase {
    let mut case = project.case();
    let opening = money(&mut case, 10);
    let account = case.construct("bank.Account", "", args!["Ada", opening]);
    let focus = rest(&mut case, account);
    case.about(focus)
}

pub fn account_tests(project: &Project) -> Vec<TestCase> {
    let balance_is = |case: &mut Case, account: usize, cents: i64| {
        let balance = case.call(account, "getBalance", args![]);
        case.call(balance, "getCents", args![]);
        case.expect(equals(cents));
    };
    vec![
        with_account(project, |case, account| {
            let focus = case.call(account, "withdraw", args![-1i64]);
            case.expect(throws("java.lang.IllegalArgumentException", Some("amount must not be negative: -1")));
            balance_is(case, account, 10);
            focus
        }),
        with_account(project, |case, account| {
            case.call(account, "close", args![]);
            let focus = case.call(account, "withdraw", args![1i64]);
            case.expect(throws("java.lang.IllegalStateException", Some("Account is closed")));
            focus
        }),
        with_account(project, |case, account| {
            let focus = case.call(account, "withdraw", args![3i64]);
            balance_is(case, account, 7);
            focus
        }),
        with_account(project, |case, account| {
            case.call(account, "getOwner", args![]);
            case.expect(equals("Ada"));
            case.call(account, "currency", args![]);
            case.expect(Expected::EnumConstant(ClassName::new("bank.Currency"), "EUR".into()));
            account
        }),
        with_account(project, |case, account| {
            let focus = case.call(account, "close", args![]);
            case.call(account, "isClosed", args![]);
            case.expect(equals(true));
            focus
        }),
        with_account(project, |case, account| {
            case.call(account, "noteCount", args![]);
            case.expect(equals(0));
            let focus = case.call(account, "note", args!["paid"]);
            case.call(account, "noteCount", args![]);
            case.expect(equals(1));
            case.call(account, "notes", args![]);
            case.expect(Expected::Elements(vec![Literal::string("paid")]));
            focus
        }),
        with_account(project, |case, account| {
            let focus = case.call(account, "note", args![NULL]);
            case.expect(throws("java.io.IOException", None));
            focus
        }),
        built_account(project),
    ]
}

fn built_account(project: &Project) -> TestCase {
    let mut case = project.case();
    let builder = case.call_static("bank.Account", "builder", args![]);
    case.call(builder, "owner", args!["Augusta Ada King, Countess of Lovelace"]);
    let opening = money(&mut case, 25_000_000);
    case.call(builder, "opening", args![opening]);
    case.call(builder, "percent", args![10]);
    case.call(builder, "copy", args![]);
    let account = case.call(builder, "build", args![]);
    case.call(account, "interest", args![]);
    case.gives(equals(0.1 * 3.0))
}

#[test]
fn jupiter_tests_read_as_arrange_act_assert() {
    let mut project = bank(Junit::Jupiter, 11);
    project.style.tag = Some("generated".to_owned());
    insta::assert_snapshot!(project.check(&account_tests(&project)));
}

#[test]
fn junit_before_4_13_expects_exceptions_with_try_and_catch() {
    let mut project = bank(Junit::FourTwelve, 8);
    project.style.tag = Some("Slow".to_owned());
    insta::assert_snapshot!(project.check(&account_tests(&project)));
}

#[test]
fn junit_4_13_uses_assert_throws_and_needs_a_class_for_a_tag() {
    let mut project = bank(Junit::Four, 8);
    project.style.line_ending = LineEnding::CrLf;
    let source = project.check(&account_tests(&project));
    assert!(source.contains("import static org.junit.Assert.assertThrows;\r\n") && !source.contains("try {"));
    assert_eq!(source.matches('\n').count(), source.matches("\r\n").count());

    project.style.tag = Some("generated".to_owned());
    let refused = render(&project.fixture.index, &project.style, &project.suite(&[]), None);
    assert_eq!(refused.unwrap_err(), EmitError::UnknownCategory("generated".to_owned()));
}

#[test]
fn reported_lines_hold_the_method_and_its_statements() {
    let project = bank(Junit::Jupiter, 11);
    let suite = project.suite(&account_tests(&project));
    let rendered = render_with(&project.fixture.index, &project.style, &suite, None, &|_| Refactoring::Plain).unwrap();
    let line = |number: &u32| rendered.source.lines().nth(*number as usize - 1).unwrap().trim();
    for method in &rendered.methods {
        assert_eq!([line(method.lines.start()), line(method.lines.end())], ["@Test", "}"]);
        assert!(line(&(method.lines.start() + 1)).contains(&method.name));
    }
    let withdrawal = rendered.methods.iter().find(|method| method.test == 2).unwrap();
    let statements: Vec<_> = withdrawal.statement_lines.iter().map(|(lines, at)| (*at, line(lines.start()))).collect();
    assert_eq!(
        statements[1..],
        [(3, "account.withdraw(3L);"), (5, "assertEquals(7L, account.getBalance().getCents());")]
    );
}
