//! Runs the search on a class that is modelled in Rust, so that its tests start no worker JVM.

mod account;
mod executor;
mod exploring;

use std::sync::LazyLock;

use mockless_index::fixtures::Fixture;
use mockless_model::{Arg, ClassName, Expected, Literal, Program, TestCase};

use crate::Subject;
use crate::catalog::Catalog;
pub(crate) use account::{MUTANTS, PROBES};
pub(crate) use executor::InMemory;

/// The search reads signatures, constants and calls from the class file.
static FIXTURE: LazyLock<Fixture> = LazyLock::new(|| Fixture::compile(&[account::SOURCE]));

pub(crate) fn subject() -> Subject<'static> {
    Subject::new(&FIXTURE.index, &ClassName::new("bank/Account"))
}

/// The position of a probe, decision or mutant in its list.
pub(crate) fn id(names: &[&str], name: &str) -> usize {
    names.iter().position(|known| *known == name).unwrap_or_else(|| panic!("{name} is not among {names:?}"))
}

/// Reads `new("Ada"); v0.deposit(5); fee(3)`, where `v0` is the result of statement 0.
pub(crate) fn parse(catalog: &Catalog, text: &str) -> Program {
    let arg = |text: &str| match text.strip_prefix('v') {
        Some(var) => Arg::Var(var.parse().unwrap()),
        None if text == "null" => Arg::Literal(Literal::Null),
        None => Arg::Literal(text.parse().map_or_else(|_| Literal::string(text.trim_matches('"')), Literal::Int)),
    };
    let mut program = Program::default();
    for statement in text.split("; ") {
        let (callee, args) = statement.strip_suffix(')').and_then(|call| call.split_once('(')).unwrap();
        let (receiver, name) = callee.split_once('.').unwrap_or(("", callee));
        let name = if name == "new" { "<init>" } else { name };
        let mut ops = catalog.entries.iter().map(|op| &catalog.op(*op).op);
        let op = ops.find(|op| op.member().is_some_and(|member| &*member.name == name)).expect(name);
        program.push(op, [receiver, args].into_iter().filter(|text| !text.is_empty()).map(arg).collect());
    }
    program
}

/// The statements as `parse` reads them.
pub(crate) fn print(program: &Program) -> Vec<String> {
    let arg = |arg: &Arg| match arg {
        Arg::Var(var) => format!("v{var}"),
        Arg::Literal(literal) => print_literal(literal),
    };
    let mut lines = Vec::new();
    for statement in &program.statements {
        let mut args: Vec<String> = statement.args.iter().map(arg).collect();
        let receiver = if statement.op.has_receiver() { args.remove(0) + "." } else { String::new() };
        let name = statement.op.member().unwrap().name.replace("<init>", "new");
        lines.push(format!("{receiver}{name}({})", args.join(", ")));
    }
    lines
}

/// The program, with each assertion after its statement.
pub(crate) fn print_test(test: &TestCase) -> String {
    let mut lines = print(&test.program);
    for (&position, expected) in &test.expected {
        lines[position] += &match expected {
            Expected::Equals(value) => format!(" == {}", print_literal(value)),
            Expected::Throws { class, message: Some(message), .. } => format!(" throws {}: {message}", class.local()),
            other => format!(" is {other:?}"),
        };
    }
    lines.join("; ")
}

fn print_literal(literal: &Literal) -> String {
    match literal {
        Literal::Null => "null".to_owned(),
        Literal::Boolean(value) => value.to_string(),
        Literal::Int(value) => value.to_string(),
        Literal::String(text) => format!("\"{text}\""),
        other => format!("{other:?}"),
    }
}
