//! Tells where each outcome of a condition leads: to a `throw`, into a special case, or on as usual.

use std::ops::RangeInclusive;

use mockless_java::syntax::{Kind, Node, Role};

use super::is_connective;

/// How the names of methods start that throw unless their first argument is true.
const CHECKS: [&str; 6] = ["check", "require", "isTrue", "state", "ensure", "verify"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Course {
    /// It leads towards the `throw` on these lines.
    Throws(RangeInclusive<u32>),
    /// It makes a precondition such as `checkArgument` fail.
    FailsCheck,
    /// It leads past a guard that would have thrown, which explains nothing.
    PassesGuard,
    /// It leads past an early return, or says only that nothing is amiss.
    Usual,
    Special,
}

/// Where it leads that the condition has this value. `None` for the condition of a loop.
pub fn of(condition: Node, mut holds: bool) -> Option<Course> {
    let mut whole = condition;
    for outer in condition.ancestors().take_while(|outer| is_connective(*outer)) {
        holds ^= outer.is(Kind::Unary);
        whole = outer;
    }
    let owner = whole.parent()?;
    match owner.kind() {
        Kind::While | Kind::Do | Kind::For => None,
        Kind::If => {
            let then = owner.child(Role::Consequence).and_then(last_statement);
            let leaves = then.is_some_and(|it| it.is(Kind::Return) || it.is(Kind::Throw));
            let next = owner.parent()?.children().skip_while(|it| *it != owner).nth(1).filter(|_| leaves);
            let otherwise = owner.child(Role::Alternative).and_then(last_statement).or(next);
            let (taken, other) = if holds { (then, otherwise) } else { (otherwise, then) };
            Some(match taken.filter(|it| it.is(Kind::Throw)) {
                Some(throw) => Course::Throws(throw.lines()),
                None if other.is_some_and(|it| it.is(Kind::Throw)) => Course::PassesGuard,
                None if !holds && (leaves || owner.child(Role::Alternative).is_none()) => Course::Usual,
                None => Course::Special,
            })
        }
        Kind::Arguments if owner.first() == Some(whole) && CHECKS.iter().any(|it| is_call_of(owner, it)) => {
            Some(if holds { Course::PassesGuard } else { Course::FailsCheck })
        }
        _ => Some(Course::Special),
    }
}

/// Whether the method returns a verdict that this value of the condition settles alone.
pub fn is_the_answer(condition: Node, mut holds: bool) -> bool {
    for outer in condition.ancestors() {
        match outer.operator() {
            _ if !is_connective(outer) => return outer.is(Kind::Return),
            "!" => holds = !holds,
            "&&" if holds => return false,
            "||" if !holds => return false,
            _ => {}
        }
    }
    false
}

fn is_call_of(arguments: Node, prefix: &str) -> bool {
    arguments.parent().is_some_and(|call| call.is(Kind::Call) && call.name().starts_with(prefix))
}

fn last_statement(statement: Node) -> Option<Node> {
    if statement.is(Kind::Block) {
        statement.children().filter(|it| it.kind().is_statement()).last()
    } else {
        Some(statement)
    }
}
