//! What goes into [`crate::render`], and what comes out.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use mockless_java::Record;
use mockless_model::{ClassName, Test, TestId};

/// The tests of one class.
#[derive(Clone, Debug)]
pub struct Suite {
    pub target: ClassName,
    pub test_class: ClassName,
    pub tests: Vec<Test>,
    /// Tests that are not written, each with the identity of the one that it replaces if the gate drops that.
    pub spares: Vec<(TestId, Test)>,
    /// Maps the name that a test would get to a better one that a model has chosen. Both are in plain camel case.
    pub better_names: BTreeMap<String, String>,
}

impl Suite {
    pub fn new(target: &ClassName, test_class: &ClassName, tests: Vec<Test>) -> Suite {
        let (spares, better_names) = Default::default();
        Suite { target: target.clone(), test_class: test_class.clone(), tests, spares, better_names }
    }
}

/// How much a test is refactored. Each level includes those before it, and can fail in ways that only a run shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Refactoring {
    /// The test is a method of its own, statement by statement, with the framework's assertions.
    Plain,
    /// The test uses the project's assertion library and `var`.
    Styled,
    /// The test uses named constants, and shares fixtures, helpers and tables with other tests.
    Shared,
    /// The test closes the resources that it opens.
    Closing,
}

/// A whole source file. Lines count from 1.
#[derive(Clone, Debug)]
pub struct Rendered {
    pub source: String,
    /// The record to keep beside the file, which lists the new members too.
    pub record: Record,
    /// The test methods that were added to the file.
    pub methods: Vec<RenderedMethod>,
    /// The helper methods, fields and other members that were added for those tests.
    pub helpers: Vec<RenderedHelper>,
}

#[derive(Clone, Debug)]
pub struct RenderedMethod {
    /// An index into [`Suite::tests`].
    pub test: usize,
    /// The indices of the tests after the first, if the method is parameterised or lists several examples.
    pub rows: Vec<usize>,
    pub name: String,
    /// How many tests a runner counts for it: one, or one for each row of a table.
    pub cases: usize,
    /// Whether the method, or the fixture that it uses, closes a resource.
    pub closes: bool,
    /// The method's lines, from its first annotation to its closing brace.
    pub lines: RangeInclusive<u32>,
    /// For each Java statement, its lines and the program's statement that it asserts on or runs. This is empty
    /// from [`Refactoring::Shared`] on.
    pub statement_lines: Vec<(RangeInclusive<u32>, usize)>,
}

impl RenderedMethod {
    pub fn tests(&self) -> impl Iterator<Item = usize> + '_ {
        [self.test].into_iter().chain(self.rows.iter().copied())
    }
}

#[derive(Clone, Debug)]
pub struct RenderedHelper {
    pub lines: RangeInclusive<u32>,
    /// The indices into [`Suite::tests`] of the tests that need it.
    pub tests: Vec<usize>,
}

/// Why a suite cannot be written. If its file exists, the caller must leave that as it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EmitError {
    #[error(
        "{0} exists and has no mocklesstester comment, so it counts as hand-written. \
         Rename or delete it, or choose another test suffix."
    )]
    NoMarker(ClassName),
    #[error("{class} cannot be added to: {problem}. Fix the file, or delete it to have it written again.")]
    Unreadable { class: ClassName, problem: String },
    #[error(
        "JUnit 4 groups tests by category classes, and the tag `{0}` does not name exactly one accessible class. \
         Add an empty public interface to the test sources, and give its full name as the tag."
    )]
    UnknownCategory(String),
}
