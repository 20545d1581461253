//! All that the agents know of a JVM: it runs a test, and keeps the score of the tests so far.

use mockless_model::{Actual, SourceTest};

use crate::Coverage;
use crate::context::Method;

pub trait Jvm: Sync {
    /// javac's errors for a source of the test class.
    fn compile(&self, source: &str) -> Result<Vec<Diagnostic>, Halted>;

    /// Compiles one test and runs it alone, under the guard and a time limit. Gives its execution data if it passes.
    fn run(&self, test: &SourceTest) -> Result<Result<Vec<u8>, Fault>, Halted>;

    /// Runs a test up to the statement that starts at `offset`, and says what `expression` gives there.
    fn actual(&self, test: &SourceTest, offset: usize, expression: &str) -> Result<Option<Actual>, Halted>;

    /// Takes, in their order, the tests that add coverage or kill a mutant, and says which those were.
    fn offer(&mut self, tests: &[&Passed]) -> Result<Vec<bool>, Halted>;

    /// Lets the search go on from the tests that were taken, if there is a search. Says how many tests it added.
    fn resume_search(&mut self) -> Result<usize, Halted>;

    /// The coverage of the tests so far, the project's own included.
    fn coverage(&self) -> &Coverage;

    /// The mutants that are worth a test: on lines that are reached, and not killed so far.
    fn survivors(&self) -> Vec<Survivor>;

    fn test_names(&self) -> Vec<String>;

    /// The source of the test so far that gets furthest into a method.
    fn nearest(&self, method: &Method) -> Result<Option<String>, Halted>;
}

/// Our own machinery has broken, and the [`Jvm`] has kept the error. Whatever a test does is a [`Fault`] instead.
#[derive(Debug)]
pub struct Halted;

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
    /// It passes, but not every time or everywhere.
    Unsteady(Diagnostic),
    /// It hung, tripped the guard or left something behind. The text completes "The test".
    Conduct(String),
    /// It breaks a rule for generated tests, and was not run.
    Rule(Vec<Diagnostic>),
}

#[derive(Clone, Debug, Default)]
pub struct Diagnostic {
    /// The lines of the test that are to blame, innermost first.
    pub lines: Vec<u32>,
    pub message: String,
    /// The frames above the test's, and the root cause.
    pub trace: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Survivor {
    /// Tells apart two mutants that make the same change on the same line.
    pub id: usize,
    pub line: u32,
    pub change: String,
}
