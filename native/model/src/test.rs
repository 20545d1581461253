use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Evidence, Expected, Program, Restoration, TestId};

/// One test on its way from whatever found it to a test file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub id: TestId,
    pub origin: TestOrigin,
    pub body: TestBody,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TestOrigin {
    Search,
    /// It checks a clause of a contract.
    Contract,
    /// A language model wrote it.
    Model,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TestBody {
    Program(TestCase),
    Source(SourceTest),
}

/// A program with the values to assert for its statements. A getter that is called to check state is a statement too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestCase {
    pub program: Program,
    /// The statement that the test is about. Those before it are set-up; those after it observe.
    pub focus: usize,
    /// What to assert, by the position of the statement. A test has at least one assertion.
    pub expected: BTreeMap<usize, Expected>,
    /// Why the test has its outcome, for its name.
    #[serde(default)]
    pub evidence: Evidence,
    #[serde(default)]
    pub restoration: Restoration,
}

/// A test as Java source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceTest {
    /// The name of the test method.
    pub name: String,
    /// A whole file of the test class, with this test and its helpers as the only members.
    pub source: String,
    /// How many fakes of collaborators it declares.
    pub fakes: usize,
}

impl Test {
    /// A test of a contract's clause. The clause and the outcome identify it, whatever branches it takes.
    pub fn of_contract(case: TestCase) -> Test {
        Test { id: TestId::of_program(&case, &[], &[]), origin: TestOrigin::Contract, body: TestBody::Program(case) }
    }

    pub fn case(&self) -> Option<&TestCase> {
        if let TestBody::Program(case) = &self.body { Some(case) } else { None }
    }

    pub fn source(&self) -> Option<&SourceTest> {
        if let TestBody::Source(source) = &self.body { Some(source) } else { None }
    }
}

impl TestCase {
    pub fn new(program: Program, focus: usize, expected: BTreeMap<usize, Expected>) -> TestCase {
        TestCase { program, focus, expected, evidence: Evidence::default(), restoration: Restoration::default() }
    }

    /// Whether an assertion compares some result with this variable.
    pub fn compares_with(&self, var: usize) -> bool {
        self.expected.values().any(|expected| expected.others().contains(&var))
    }
}
