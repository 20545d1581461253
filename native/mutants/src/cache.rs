//! What earlier runs learned about a class's mutants. A class has one file of each kind, valid for one state of the
//! project, so the state folder does not grow with edits.

use mockless_model::ClassName;
use mockless_project::Settings;
use mockless_store::{Stored, hash_files, hash_without};
use serde::{Deserialize, Serialize};

use crate::ExistingKills;

pub(crate) const FOLDER: &str = "mutants";

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredKills {
    /// A hash of everything that decides the kills, such as the classpath. The record is used only while it matches.
    pub inputs: u64,
    /// The seconds that the class was allowed. A run that was cut short is repeated if a later one has much more.
    pub seconds: f64,
    pub kills: ExistingKills,
}

impl Stored for StoredKills {
    const KIND: &str = "kills";
    const VERSION: u32 = 2;
}

/// Records that a search found no test for any surviving mutant. Its fields are those of [`StoredKills`].
#[derive(Serialize, Deserialize)]
pub(crate) struct FailedSearch {
    pub inputs: u64,
    pub seconds: f64,
}

impl Stored for FailedSearch {
    const KIND: &str = "failed-search";
    const VERSION: u32 = 1;
}

/// Hashes all that decides whether an existing test passes. Time stamps and the checkout's path do not count.
pub(crate) fn hash_test_inputs(settings: &Settings, test_classes: &[ClassName]) -> u64 {
    let (project, baseline) = (&settings.project, &settings.baseline);
    let tests = (test_classes, &baseline.failing_tests, &baseline.tests_not_run);
    let ours = ["guard.jar", "fork.jar"].map(|jar| settings.tools_dir.join(jar));
    let jdk = project.java_home.join("release");
    let roots = project.test_runtime_classpath.iter().chain(&project.runner_classpath).chain(&ours).chain([&jdk]);
    let files: Vec<u64> = roots.flat_map(|root| hash_files(root)).collect();
    hash_without((&project.java_home, &project.test_jvm, &settings.guard, tests, files), &[&project.base_dir])
}
