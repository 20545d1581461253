//! Says what a call did to the rows of the test database.

use mockless_model::{Arg, Change, Expected, Literal, OpKind, TestCase};

use super::{english, words};

const REMOVING: [&str; 4] = ["Delete", "Remove", "Purge", "Clear"];
const ADDING: [&str; 5] = ["Add", "Insert", "Create", "Save", "Register"];

/// `StoresOwner` or `RemovesOwner`, if the test asserts that a table has more or fewer rows. `verb` is the call's.
pub fn of_table(test: &TestCase, verb: &str) -> Option<String> {
    test.expected.range(test.focus + 1..).find_map(|(&at, expected)| {
        let statement = &test.program.statements[at];
        let is_size = statement.op.member().is_some_and(|member| &*member.name == "size");
        let noun = noun_of_rows(test, if is_size { statement.receiver()? } else { at })?;
        let did = match test.evidence.changes.get(&at) {
            Some(Change::Kept) => return None,
            Some(Change::Increased) => "Stores",
            Some(Change::Decreased) => "Removes",
            _ if expected.is_default() || REMOVING.contains(&verb) => "Removes",
            _ if ADDING.contains(&verb) || !matches!(expected, Expected::Elements(_)) => "Stores",
            _ => "Updates",
        };
        Some(format!("{did}{noun}"))
    })
}

/// What one row is called, if the statement reads a table.
fn noun_of_rows(test: &TestCase, read: usize) -> Option<String> {
    let statement = &test.program.statements[read];
    if !matches!(&statement.op.kind, OpKind::Call(method) if method.owner.local().ends_with("TestDatabase")) {
        return None;
    }
    match statement.args.get(1)? {
        Arg::Literal(Literal::Class(entity)) => Some(words::of_type(entity)),
        Arg::Literal(Literal::String(query)) => {
            let table = query.to_string().split(" from ").nth(1)?.split(' ').next()?.to_owned();
            Some(english::singular(&words::upper_camel(&table)))
        }
        _ => None,
    }
}
