//! A test's identity, which comes from what the test does. Its name, its values and line numbers play no part, so a
//! test that a person has deleted is recognised when a later run finds it again with other values.

use std::fmt;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Expected, Literal, Member, OpKind, Request, TestCase};

/// Three hashes, from the most stable to the most precise. They are stored in users' repositories, so what goes into
/// them must not change.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TestId {
    /// The name of the method under test.
    pub method: String,
    /// Hashes that method's signature, the outcome of the call, and the decisions taken in that method itself.
    pub behaviour: u32,
    /// Hashes the decisions taken in the methods that it calls, so an edit to one of those can change it.
    pub path: u16,
    /// Tells apart tests that take the same path, by the mutants that each is there to kill.
    pub variant: u16,
}

/// The way that a test went at one `if`, loop or `switch` of the class under test.
#[derive(Clone, Debug)]
pub struct Decision {
    pub method: Member,
    /// The index of this decision among those of `method` alone, so that edits to other methods do not change it.
    pub position: usize,
    /// How many decisions the method has. Without it, a new `if` would take on the identity of the one that it displaces.
    pub count: usize,
    pub way: usize,
}

impl TestId {
    /// `mutants` describes the mutants that the test was chosen to kill, without their line numbers.
    pub fn new(method: &str, descriptor: &str, outcome: &str, decisions: &[Decision], mutants: &[String]) -> TestId {
        let (mut own, mut others) = (vec![format!("{method}{descriptor} {outcome}")], Vec::new());
        for Decision { method: place, position, count, way } in decisions {
            if *place.name == *method && *place.descriptor == *descriptor {
                own.push(format!("{position}/{count} {way}"));
            } else {
                // javac numbers lambdas throughout a class, as in `lambda$total$3`, so the number is left out.
                let name = place.name.trim_end_matches(|last: char| last.is_ascii_digit());
                others.push(format!("{name}{} {position}/{count} {way}", place.descriptor));
            }
        }
        let (behaviour, path, variant) = (hash(own) as u32, hash(others) as u16, hash(mutants.to_vec()) as u16);
        TestId { method: method.to_owned(), behaviour, path, variant }
    }

    pub fn of_program(case: &TestCase, decisions: &[Decision], mutants: &[String]) -> TestId {
        let outcome = match case.expected.get(&case.focus) {
            Some(Expected::Throws { class, .. }) => class.as_str(),
            Some(Expected::Equals(Literal::Null)) => "null",
            Some(Expected::Equals(Literal::Boolean(true))) => "true",
            Some(Expected::Equals(Literal::Boolean(false))) => "false",
            _ => "returns",
        };
        let op = &case.program.statements[case.focus].op;
        if let Some(Request { handler, outcome, cause, .. }) = op.request() {
            // Requests that Spring refuses take no decision of the handler, so only their causes tell them apart.
            let outcome = cause.as_ref().filter(|it| !it.is_empty()).unwrap_or(outcome);
            return TestId::new(&handler.name, &handler.descriptor, outcome, decisions, mutants);
        }
        let (method, descriptor) = match (&op.kind, op.member()) {
            (_, Some(member)) => (&*member.name, &*member.descriptor),
            (OpKind::Block(block), _) => (block.name.as_str(), ""),
            _ => ("value", ""),
        };
        TestId::new(method, descriptor, outcome, decisions, mutants)
    }

    /// Reads what [`fmt::Display`] writes.
    pub fn parse(text: &str) -> Option<TestId> {
        let [method, behaviour, path, variant] = text.split(':').collect::<Vec<_>>()[..] else { return None };
        Some(TestId {
            method: method.to_owned(),
            behaviour: u32::from_str_radix(behaviour, 16).ok()?,
            path: u16::from_str_radix(path, 16).ok()?,
            variant: u16::from_str_radix(variant, 16).ok()?,
        })
    }
}

impl fmt::Display for TestId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{:08x}:{:04x}:{:04x}", self.method, self.behaviour, self.path, self.variant)
    }
}

fn hash(mut lines: Vec<String>) -> u64 {
    lines.sort();
    xxh3_64(lines.join("\n").as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Arg, ClassName, Op, Program, Type};

    fn method(name: &str) -> Member {
        Member { owner: ClassName::new("Till"), name: name.into(), descriptor: "(I)I".into() }
    }

    /// Of a test that calls `fee(argument)`, and goes these ways at the first decision of these methods.
    fn id(argument: i32, expected: Expected, ways: &[(&str, usize)]) -> TestId {
        let mut program = Program::default();
        let fee = Op::new(OpKind::CallStatic(method("fee")), vec![Type::INT], &Type::INT);
        program.push(&fee, vec![Arg::Literal(Literal::Int(argument))]);
        let decision = |&(name, way): &(&str, usize)| Decision { method: method(name), position: 0, count: 1, way };
        let decisions: Vec<Decision> = ways.iter().map(decision).collect();
        TestId::of_program(&TestCase::new(program, 0, [(0, expected)].into()), &decisions, &[])
    }

    fn int(value: i32) -> Expected {
        Expected::Equals(Literal::Int(value))
    }

    #[test]
    fn values_do_not_count_but_decisions_and_the_outcome_do() {
        let thrown = Expected::throws(ClassName::new("java/lang/Error"), None);
        let first = id(-7, int(0), &[("fee", 0)]);

        assert_eq!(first, id(12, int(250), &[("fee", 0)]));
        assert_ne!(first.behaviour, id(-7, int(0), &[("fee", 1)]).behaviour);
        assert_ne!(first.behaviour, id(-7, thrown, &[("fee", 0)]).behaviour);
    }

    #[test]
    fn a_change_in_another_method_leaves_the_behaviour_as_it_was() {
        let [before, after] = [0, 1].map(|way| id(1, int(2), &[("fee", 0), ("rate", way)]));

        assert_eq!(before.behaviour, after.behaviour);
        assert_ne!(before.path, after.path);
        assert_eq!(id(1, int(2), &[("lambda$fee$0", 1)]), id(1, int(2), &[("lambda$fee$4", 1)]));
    }

    #[test]
    fn an_identity_is_spelt_as_the_records_in_users_repositories_spell_it() {
        let id = id(1, int(2), &[("fee", 0), ("rate", 1)]);

        assert_eq!(id.to_string(), "fee:8bd3731a:df15:94c2");
        assert_eq!(TestId::parse(&id.to_string()), Some(id));
    }
}
