use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Arg, Block, Member, Op, OpKind, Program, Type};

/// The objects that a test class prepares for its tests, and how it cleans up after them.
#[derive(Clone, Debug, Default)]
pub struct Fixture {
    pub scope: FixtureScope,
    pub fields: Vec<FixtureField>,
    pub set_up: Program,
    /// The names of those statements of `set_up` that give no field, where a name has been chosen.
    pub locals: Vec<(usize, String)>,
    /// The clean-up. Its statements read `fields` through [`OpKind::Name`].
    pub tear_down: Program,
}

/// How often a fixture is set up and torn down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FixtureScope {
    /// Around each test.
    #[default]
    Test,
    /// Once, around all tests of the class.
    Class,
}

#[derive(Clone, Debug)]
pub struct FixtureField {
    pub name: String,
    pub value: FieldValue,
}

#[derive(Clone, Debug)]
pub enum FieldValue {
    /// The field holds the result of the statement at this position in [`Fixture::set_up`].
    SetUp(usize),
    /// A folder that the test framework creates and deletes.
    TempFolder,
}

/// A fixture as Java source, for tests that a model writes: the field, set-up and tear-down of one thing.
#[derive(Clone, Debug, Default)]
pub struct SourceFixture {
    /// The qualified names of the classes that the members use.
    pub imports: Vec<String>,
    /// The members, indented for a class body.
    pub members: String,
    /// The field that a test reads, such as `database`. `None` if the fixture only restores state.
    pub field: Option<String>,
}

/// What a fixture must do to take back a test's changes to static state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Restoration {
    /// Blocks with a clean-up, which no statement calls. One whose clean-up has no field has no body either.
    pub blocks: Vec<Arc<Block>>,
    pub removals: Vec<Removal>,
}

/// A static method that registers something, and the one that takes it out again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Removal {
    pub adds: Member,
    pub removes: Member,
    /// The position of that argument of `adds` which is the only argument of `removes`.
    pub argument: usize,
}

impl Fixture {
    /// Makes the tear-down start by closing this field, so that what was opened last is closed first.
    pub fn close_first(&mut self, field: &str, ty: &Type) {
        let Some(owner) = ty.class_name().cloned() else { return };
        let close = OpKind::Call(Member { owner, name: "close".into(), descriptor: "()V".into() });
        let mut program = Program::default();
        let resource = program.push(&Op::named(field, ty), Vec::new());
        program.push(&Op::new(close, vec![ty.clone()], &Type::Void), vec![Arg::Var(resource)]);
        program.append(&self.tear_down);
        self.tear_down = program;
    }
}
