//! What the existing tests that use Mockito, Spring or the like did to the mutants.

use std::collections::{BTreeMap, BTreeSet};

use mockless_model::ClassName;

/// What these tests did to the mutants of all targets.
#[derive(Default)]
pub(crate) struct SuiteKills {
    /// For each class, nested ones included, a result for each of its mutants.
    pub by_class: BTreeMap<ClassName, Vec<SuiteResult>>,
    /// Each test that cannot be run against mutants: its class, and its name with the reason.
    pub unusable: Vec<(ClassName, String)>,
    /// The test classes that were not run in full, for lack of time.
    pub unfinished: BTreeSet<ClassName>,
    pub lost_a_jvm: bool,
}

#[derive(Clone, Default)]
pub(crate) struct SuiteResult {
    pub is_reached: bool,
    pub is_killed: bool,
    /// Whether a run against the mutant proved nothing, or it changes only what a container does as it starts.
    pub is_in_doubt: bool,
    /// Whether some test that reaches the mutant has not been run against it.
    pub is_untried: bool,
    /// The first test that passes and infects the mutant.
    pub infected_test: Option<String>,
}

impl SuiteKills {
    /// Returns the results for the mutants of a class and its nested classes, if there are `count` of them.
    pub fn of(&self, classes: &[ClassName], count: usize) -> Option<Vec<SuiteResult>> {
        let results: Vec<_> = classes.iter().filter_map(|class| self.by_class.get(class)).flatten().cloned().collect();
        (results.len() == count).then_some(results)
    }
}
