//! What the agents are given for one class.

use mockless_model::{ClassName, Framework, SourceFixture};

use crate::Prompts;
use crate::check::Checker;

pub struct Assignment<'a> {
    /// Holds the class under test, its analysis, and the checks that are switched on.
    pub checker: Checker<'a>,
    pub test_class: &'a ClassName,
    pub settings: &'a Settings,
    pub prompts: &'a Prompts,
    /// Working code that builds the class and its collaborators, the best first.
    pub usages: &'a [Usage],
    /// What the test class can offer a test, such as a database or a temporary folder.
    pub fixtures: &'a [SourceFixture],
    /// The team's class that test classes extend.
    pub base_class: Option<&'a ClassName>,
    /// Whether the project's tests name sample files for the class to read.
    pub has_samples: bool,
    /// Says whether the run's time limit has passed.
    pub is_late: &'a (dyn Fn() -> bool + Sync),
}

/// Code from the project that builds an object, and is known to work.
pub struct Usage {
    pub builds: ClassName,
    pub code: String,
    /// Whether it was cut out of the project's source. If not, it is our own wiring, or makes a row.
    pub is_slice: bool,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub framework: Framework,
    pub release: u32,
    pub fakes: bool,
    /// Whether a test may set the private fields that a container would fill.
    pub inject_fields: bool,
    pub never_call: Vec<String>,
    pub seed: u64,
    pub temperature: f64,
    /// The most tokens in a prompt: the model's context window, less the room for its answer.
    pub prompt_tokens: usize,
    /// The most input and output tokens for one class.
    pub class_tokens: u64,
    /// The line coverage, in percent, at which to stop.
    pub target_coverage: f64,
    pub iterations: usize,
    pub repairs: usize,
    /// The agents give up on a class after this many iterations in a row that add no test.
    pub patience: usize,
    pub paths: usize,
    pub min_plans: usize,
    pub max_plans: usize,
    pub usages: usize,
    /// Methods above this cyclomatic complexity are tested slice by slice. `None` if slicing is off.
    pub slice_complexity: Option<u32>,
    /// Whether the search has had the class first. The model then starts with what the search is worst at, and goes on
    /// to missed branches and surviving mutants once lines are covered.
    pub follows_search: bool,
}
