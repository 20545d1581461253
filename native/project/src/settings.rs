//! The settings of one run, in the form that the work needs. The engine makes them from a plugin's request.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use mockless_model::ClassName;
use mockless_store::Stored;
use serde::{Deserialize, Serialize};

use crate::checkout::Checkout;
use crate::{LlmOptions, ProjectModel};

/// The options of one run, grouped by who needs them; `docs/configuration.md` explains them. All paths are absolute.
#[derive(Clone, Debug)]
pub struct Settings {
    pub project: ProjectModel,
    pub baseline: Baseline,
    pub selectors: Selectors,
    pub limits: Limits,
    pub search: SearchSettings,
    pub guard: GuardSettings,
    pub output: OutputSettings,
    /// The model's options. They are set even for the `search` engine, because the API key must be kept from every JVM.
    pub llm: Option<LlmOptions>,
    /// Whether `refresh` may make tests expect the code's new behaviour.
    pub accept: bool,
    /// The folder that holds `guard.jar` and `fork.jar`.
    pub tools_dir: PathBuf,
    /// The folder for this run's results and logs, such as `target/mocklesstester`.
    pub work_dir: PathBuf,
    /// The folder for what later runs reuse.
    pub state_dir: PathBuf,
    /// The folder in which shards leave their results for `aggregate`.
    pub shard_dir: PathBuf,
    /// The top folder of the build, which is the module's own if it stands alone.
    pub build_root: PathBuf,
    /// A file name that tells the module from the others of its build, wherever that is checked out.
    pub module_id: String,
    /// The files that git ignores. They are found on first use, so that a run walks the checkout only once.
    pub checkout: Arc<OnceLock<Checkout>>,
}

impl Settings {
    pub fn checkout(&self) -> &Checkout {
        self.checkout.get_or_init(|| Checkout::read(&self.project))
    }

    /// Returns `STATE_DIR/folder/MODULE_ID`, where this module keeps one kind of stored state, such as `classes`.
    pub fn module_state(&self, folder: &str) -> PathBuf {
        self.state_dir.join(folder).join(&self.module_id)
    }

    /// Returns the path of a class's stored `T`. A hash names the file, because some file systems cannot tell `Url`
    /// from `URL`, or cannot hold every name.
    pub fn class_state<T: Stored>(&self, folder: &str, class: &ClassName) -> PathBuf {
        self.module_state(folder).join(format!("{:016x}.{}", mockless_store::hash(class), T::KIND))
    }
}

/// What the build learned by running the project's existing tests.
#[derive(Clone, Debug)]
pub struct Baseline {
    /// The file of JaCoCo execution data that says what the tests cover.
    pub exec: Option<PathBuf>,
    /// The tests that failed, as `com.acme.FooTest#method`.
    pub failing_tests: Vec<String>,
    /// The test methods that the build did not run, say because of a tag. They are named like `failing_tests`.
    pub tests_not_run: Vec<String>,
    /// The top-level test classes that the build runs. None if that is not known, and empty if they are to be ignored.
    pub test_classes: Option<Vec<String>>,
    /// The probe counts from `exec`. A class that no test loaded has no entry.
    pub probes: BTreeMap<ClassName, ProbeCount>,
}

/// How many of JaCoCo's probes in a class the existing tests hit, and how many there are.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProbeCount {
    pub covered: usize,
    pub total: usize,
}

/// Which classes a run works on.
#[derive(Clone, Debug, Default)]
pub struct Selectors {
    pub classes: Vec<String>,
    pub exclude: Vec<String>,
    /// A git revision. Only the classes that have changed since then are selected.
    pub since: Option<String>,
    pub shard: Option<Shard>,
}

/// How long a run may take, and how much of the machine it may use. These do not change a class's result.
#[derive(Clone, Debug)]
pub struct Limits {
    /// The seconds of the `maxMinutes` option that are left for this goal. The schedule plans to end within them.
    pub max_seconds: Option<f64>,
    /// The seconds after which `generate` is cut off. With 0 it only stages what earlier runs finished.
    pub stop_seconds: Option<f64>,
    /// How many JVMs may work at once, at least 1.
    pub workers: usize,
}

/// How tests are found.
#[derive(Clone, Debug, Serialize)]
pub struct SearchSettings {
    pub engine: Engine,
    pub seed: i64,
    pub seconds_per_class: f64,
    /// If set, this budget replaces `seconds_per_class` and makes the run repeatable.
    pub executions_per_class: Option<u64>,
    pub fakes: bool,
    /// The classes that always get a fake where they are collaborators, by their simple or full names.
    pub fake_types: Vec<String>,
    pub inject_fields: bool,
    /// The class that new test classes extend, by its full or simple name.
    pub base_class: Option<String>,
    /// The classes whose methods are preferred for making objects.
    pub factory_classes: Vec<String>,
    pub ignore_existing_tests: bool,
    /// The features that `experimental.without` turns off.
    pub without: Vec<Feature>,
}

impl SearchSettings {
    pub fn uses(&self, feature: Feature) -> bool {
        !self.without.contains(&feature)
    }
}

/// What the forked JVMs may do.
#[derive(Clone, Debug, Serialize)]
pub struct GuardSettings {
    pub heap_mb: u32,
    /// The methods that the guard stops, as `com.acme.Mailer#send`.
    pub never_call: Vec<String>,
    /// The project's classes that only have the name of a support class, which the guard watches less closely.
    pub namesakes: Vec<String>,
}

/// Where new tests go, and how they are marked.
#[derive(Clone, Debug, Serialize)]
pub struct OutputSettings {
    pub dir: PathBuf,
    pub test_suffix: String,
    pub tag: Option<String>,
    pub append: bool,
}

/// A part of the product that can be turned off, to measure what it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Feature {
    Usages,
    Symbols,
    Protocols,
    Memory,
    Slices,
    Polish,
    Contracts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    #[default]
    Search,
    Llm,
    Hybrid,
}

/// One machine's part of a run that is split among `count` machines. It is written `number/count`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Shard {
    pub number: usize,
    pub count: usize,
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Shard, String> {
        let parse =
            |(number, count): (&str, &str)| Some(Shard { number: number.parse().ok()?, count: count.parse().ok()? });
        let shard = text.split_once('/').and_then(parse).filter(|shard| (1..=shard.count).contains(&shard.number));
        shard.ok_or_else(|| format!("'{text}' is not i/n with i from 1 to n"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
