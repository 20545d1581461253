//! The class under test, once in Java and once as what running it does. Each name below starts with its method.

use mockless_java::exceptions::Intent;
use mockless_model::{ClassName, Literal, Text};

use super::executor::{Machine, Object};
use crate::executor::Ending;

pub const SOURCE: &str = r#"package bank;
    public class Account {
        private final String owner;
        private int balance, deposits, limit;
        public Account(String owner) { this.owner = owner; }
        public String getOwner() { return owner; }
        public int getBalance() { return balance; }
        public int getDeposits() { return deposits; }
        public int getLimit() { return limit; }
        public void setLimit(int limit) { this.limit = limit; }
        public void deposit(int amount) {
            if (1 > amount) throw new IllegalArgumentException("too small");
            balance += amount;
            deposits++;
        }
        public boolean withdraw(int amount) {
            if (amount > balance) return false;
            balance -= amount;
            return true;
        }
        public boolean sameOwner(String name) { return name.equals(owner); }
        public static int fee(int amount) { return amount > 20_000 ? 0 : 3; }
        public static boolean unlock(int code) { return code + 1_000 == 49_611; }
        public static int hour() { return java.time.LocalTime.now().getHour(); }
        public static void audit() {}
    }"#;

pub const PROBES: [&str; 18] = [
    "<init>",
    "getOwner",
    "getBalance",
    "getDeposits",
    "getLimit",
    "setLimit",
    "deposit refuses",
    "deposit adds",
    "withdraw refuses",
    "withdraw subtracts",
    "sameOwner agrees",
    "sameOwner differs",
    "fee is waived",
    "fee is due",
    "unlock opens",
    "unlock stays shut",
    "hour",
    "audit",
];

pub const DECISIONS: [&str; 4] = ["deposit", "withdraw", "fee", "unlock"];

pub const MUTANTS: [&str; 4] =
    ["deposit subtracts", "deposit does not count", "withdraw adds", "withdraw refuses the whole balance"];

#[derive(Default)]
pub struct Account {
    owner: Option<Text>,
    balance: i32,
    deposits: i32,
    limit: i32,
}

/// Calls a constructor or static method.
pub fn call_static(machine: &mut Machine, name: &str, arg: Option<Literal>) -> Result<Object, Ending> {
    let result = match (name, arg) {
        ("<init>", owner) => {
            machine.hit(name);
            return Ok(Object::Account(Account { owner: text(owner), ..Account::default() }));
        }
        ("fee", Some(Literal::Int(amount))) => {
            let is_waived = machine.is_greater(name, amount, 20_000);
            machine.hit(if is_waived { "fee is waived" } else { "fee is due" });
            Literal::Int(if is_waived { 0 } else { 3 })
        }
        ("unlock", Some(Literal::Int(code))) => {
            let opens = machine.is_equal(name, code.wrapping_add(1_000), 49_611);
            machine.hit(if opens { "unlock opens" } else { "unlock stays shut" });
            Literal::Boolean(opens)
        }
        ("hour", None) => {
            machine.hit(name);
            Literal::Int(machine.hour())
        }
        ("audit", None) => {
            machine.hit(name);
            return Ok(Object::Void);
        }
        other => panic!("Account has no {other:?}"),
    };
    Ok(Object::Literal(result))
}

impl Account {
    pub fn call(&mut self, machine: &mut Machine, name: &str, arg: Option<Literal>) -> Result<Object, Ending> {
        let (probe, result) = match (name, arg) {
            ("getOwner", None) => (name, Some(self.owner.clone().map_or(Literal::Null, Literal::String))),
            ("getBalance", None) => (name, Some(Literal::Int(self.balance))),
            ("getDeposits", None) => (name, Some(Literal::Int(self.deposits))),
            ("getLimit", None) => (name, Some(Literal::Int(self.limit))),
            ("setLimit", Some(Literal::Int(limit))) => {
                self.limit = limit;
                (name, None)
            }
            ("deposit", Some(Literal::Int(amount))) => {
                if machine.is_greater(name, 1, amount) {
                    machine.hit("deposit refuses");
                    return Err(threw("java/lang/IllegalArgumentException", Some("too small")));
                }
                self.balance = self.balance.wrapping_add(machine.mutate("deposit subtracts", amount, -amount));
                self.deposits += machine.mutate("deposit does not count", 1, 0);
                ("deposit adds", None)
            }
            ("withdraw", Some(Literal::Int(amount))) => {
                let is_too_much = machine.is_greater(name, amount, self.balance);
                if machine.mutate("withdraw refuses the whole balance", is_too_much, amount >= self.balance) {
                    ("withdraw refuses", Some(Literal::Boolean(false)))
                } else {
                    let change = machine.mutate("withdraw adds", amount.wrapping_neg(), amount);
                    self.balance = self.balance.wrapping_add(change);
                    ("withdraw subtracts", Some(Literal::Boolean(true)))
                }
            }
            ("sameOwner", other) => {
                let other = text(other).ok_or_else(|| threw("java/lang/NullPointerException", None))?;
                let agrees = Some(other) == self.owner;
                (if agrees { "sameOwner agrees" } else { "sameOwner differs" }, Some(Literal::Boolean(agrees)))
            }
            other => panic!("Account has no {other:?}"),
        };
        machine.hit(probe);
        Ok(result.map_or(Object::Void, Object::Literal))
    }
}

/// An exception with a message stands for a `throw` statement, and one without for an accident.
fn threw(class: &str, message: Option<&str>) -> Ending {
    let intent = if message.is_some() { Intent::Refusal(ClassName::new("bank/Account")) } else { Intent::Unknown };
    Ending::Threw { class: ClassName::new(class), intent, message: message.map(Text::from) }
}

fn text(arg: Option<Literal>) -> Option<Text> {
    if let Some(Literal::String(text)) = arg { Some(text) } else { None }
}
