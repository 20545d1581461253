//! What goes into [`crate::render`], and what comes out.

use std::ops::RangeInclusive;
use std::sync::Arc;

use mockless_model::{Block, ClassName, TestCase, WrittenTest};

/// The tests of one class.
#[derive(Clone, Debug)]
pub struct Suite {
    pub target: ClassName,
    pub test_class: ClassName,
    pub tests: Vec<TestCase>,
    /// Wherever tests are counted, these follow `tests`.
    pub written: Vec<WrittenTest>,
}

/// A whole source file. Lines count from 1.
#[derive(Clone, Debug)]
pub struct Rendered {
    pub source: String,
    /// The test methods that this call added, in the order of the file.
    pub methods: Vec<RenderedMethod>,
    /// The helpers and declarations that this call added; a block may have several entries.
    pub helpers: Vec<RenderedHelper>,
}

#[derive(Clone, Debug)]
pub struct RenderedMethod {
    /// An index into [`Suite::tests`].
    pub test: usize,
    pub name: String,
    /// From its first annotation to its closing brace.
    pub lines: RangeInclusive<u32>,
    /// The program's statement behind each Java statement: the one asserted on, or else the outermost one.
    pub statement_lines: Vec<(RangeInclusive<u32>, usize)>,
}

#[derive(Clone, Debug)]
pub struct RenderedHelper {
    /// None for a helper of a written test.
    pub block: Option<Arc<Block>>,
    pub lines: RangeInclusive<u32>,
    /// The indices into [`Suite::tests`] of the tests that need it.
    pub tests: Vec<usize>,
}

/// Why no file can be written. One that exists is to be left as it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EmitError {
    #[error(
        "{0} exists and has no mocklesstester comment, so it counts as hand-written. \
         Rename or delete it, or choose another test suffix."
    )]
    NoMarker(ClassName),
    #[error(
        "{class} was written in format {version}, by a newer MocklessTester. Upgrade the plugin, or delete the file."
    )]
    NewerFormat { class: ClassName, version: u32 },
    #[error("{class} cannot be added to: {problem}. Mend the file, or delete it to have it written again.")]
    Unreadable { class: ClassName, problem: String },
    #[error(
        "JUnit 4 groups tests by category classes, and the tag `{0}` does not name exactly one accessible class. \
         Add an empty public interface to the test sources, and give its full name as the tag."
    )]
    UnknownCategory(String),
}
