//! What the agents are given for one class.

use mockless_model::{ClassName, Framework};

use crate::Prompts;
use crate::check::Checker;

pub struct Assignment<'a> {
    /// Holds the class, what is known about it, and which kinds of knowledge are switched on.
    pub checker: Checker<'a>,
    pub test_class: &'a ClassName,
    pub settings: &'a Settings,
    pub prompts: &'a Prompts,
    /// Working code that builds the class and its collaborators, the best first.
    pub usages: &'a [Usage],
    /// Whether the run's time is up.
    pub is_late: &'a (dyn Fn() -> bool + Sync),
}

/// Code from the project that builds an object, and is known to work.
pub struct Usage {
    pub builds: ClassName,
    pub code: String,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub framework: Framework,
    pub release: u32,
    pub fakes: bool,
    pub never_call: Vec<String>,
    pub seed: u64,
    pub temperature: f64,
    /// The tokens of the model's window that a prompt may use.
    pub prompt_tokens: usize,
    /// The line coverage, in percent, at which to stop.
    pub target_coverage: f64,
    pub iterations: usize,
    pub repairs: usize,
    /// How many iterations in a row may add nothing.
    pub patience: usize,
    pub paths: usize,
    pub min_plans: usize,
    pub max_plans: usize,
    pub usages: usize,
    /// Methods above this cyclomatic complexity are tested slice by slice. `None` if slicing is off.
    pub slice_complexity: Option<u32>,
    /// Whether to go on to missed branches and surviving mutants once lines are covered.
    pub hunts_mutants: bool,
}
