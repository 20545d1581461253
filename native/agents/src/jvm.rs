//! The interface through which the agents run tests, and learn what the tests so far cover and kill.

use mockless_model::{Actual, SourceTest};

use crate::context::Method;
use crate::{Coverage, MissedWays};

pub trait Jvm: Sync {
    /// Compiles a source of the test class, and returns javac's errors.
    fn compile(&self, source: &str) -> Result<Vec<Diagnostic>, Halted>;

    /// Compiles one test and runs it alone, under the guard and a time limit. Gives its execution data if it passes.
    fn run(&self, test: &SourceTest) -> Result<Result<Vec<u8>, Fault>, Halted>;

    /// Runs a test up to the statement that starts at `offset`, and says what `expression` gives there.
    fn actual(&self, test: &SourceTest, offset: usize, expression: &str) -> Result<Option<Actual>, Halted>;

    /// Keeps each test that adds coverage or kills a mutant, in the given order, and says what became of each.
    fn offer(&mut self, tests: &[&Passed]) -> Result<Vec<Taken>, Halted>;

    /// Resumes the search, if this run has one, from the model's tests that were kept. Returns how many tests it added.
    fn resume_search(&mut self) -> Result<usize, Halted>;

    /// The coverage of the tests so far, the project's own included.
    fn coverage(&self) -> &Coverage;

    /// For the lines with a condition that has gone only some of its ways, the others in words.
    fn missed_ways(&self) -> Result<MissedWays, Halted>;

    /// The mutants that are worth a test: on lines that are reached, and not killed so far.
    fn survivors(&self) -> Vec<Survivor>;

    fn test_names(&self) -> Vec<String>;

    /// Returns the source of the kept test that covers the most lines of a method, as an example for the model.
    fn nearest(&self, method: &Method) -> Result<Option<String>, Halted>;
}

/// Stops the agents when the engine itself fails; the [`Jvm`] keeps the error. A test's failure is a [`Fault`] instead.
#[derive(Debug)]
pub struct Halted;

/// What became of a passing test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Taken {
    Kept,
    NothingNew,
    /// It notices none of the mutants that it meets.
    ChecksNothing,
}

pub struct Passed {
    pub test: SourceTest,
    pub exec: Vec<u8>,
}

/// Why a test cannot be kept as it is.
#[derive(Clone, Debug)]
pub enum Fault {
    Compile(Vec<Diagnostic>),
    Assertion(Diagnostic),
    Exception(Diagnostic),
    /// The test passed at first, but failed when it was repeated under another locale, zone, date and hash order.
    Unsteady(Diagnostic),
    /// The test hung, was stopped by the guard or left something behind. The text is a sentence without its "The test".
    Conduct(String),
    /// The test breaks a rule for generated tests, such as the one against mocks, and was not run.
    Rule(Vec<Diagnostic>),
    /// The test passes, but falls short of one that a maintainer would merge.
    Review(Vec<Diagnostic>),
}

#[derive(Clone, Debug, Default)]
pub struct Diagnostic {
    /// The lines of the test that are to blame, innermost first.
    pub lines: Vec<u32>,
    pub message: String,
    /// The stack frames of the code that the test called, and the exception's root cause.
    pub trace: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Survivor {
    /// Tells apart two mutants that make the same change on the same line.
    pub id: usize,
    pub line: u32,
    pub change: String,
}
