//! The types of `gaps.json`, which `docs/gaps.md` describes. What is empty is left out, to keep the file short.

pub use mockless_agents::measures::Ratio;
pub use mockless_module::source_words::paths::{Path, PathKind};
use serde::{Deserialize, Serialize};

pub const FORMAT: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub format: u32,
    pub status: Status,
    /// The sums over `classes`.
    pub totals: Totals,
    pub gaps: Vec<Gap>,
    /// How many gaps of less value are not listed.
    pub gaps_left_out: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub support: Option<Support>,
    pub classes: Vec<ClassRecord>,
    /// The selected classes that were not measured within the time limit.
    pub no_time: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// All selected classes were measured in full, and have no gap.
    Covered,
    Gaps,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Totals {
    pub lines: Ratio,
    pub branches: Ratio,
    pub mutants: MutantTotals,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct MutantTotals {
    pub killed: usize,
    pub total: usize,
    /// How many cannot be killed, as their source shows.
    #[serde(skip_serializing_if = "is_default")]
    pub equivalent: usize,
    /// How many have not met every test that could kill them.
    #[serde(skip_serializing_if = "is_default")]
    pub untried: usize,
}

/// What is left to test in one method.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Gap {
    /// The binary name of the top-level class.
    pub class: String,
    /// The name and parameter types, after the name of a nested class.
    pub method: String,
    pub file: String,
    pub line: u32,
    /// Whether a line of the method has changed since the revision of the `since` option.
    #[serde(skip_serializing_if = "is_default")]
    pub is_changed: bool,
    /// Whether no test runs any line of the method.
    #[serde(skip_serializing_if = "is_default")]
    pub never_runs: bool,
    pub missed: Missed,
    /// The methods through which a test can reach one that it cannot call.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub called_from: Vec<String>,
    /// The methods of which any one gets a new object past this method's guard.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub call_first: Vec<String>,
    pub paths: Vec<Path>,
    #[serde(skip_serializing_if = "is_default")]
    pub paths_left_out: usize,
    pub mutants: Vec<LiveMutant>,
    #[serde(skip_serializing_if = "is_default")]
    pub mutants_left_out: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<Cause>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nearest: Option<Nearest>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Missed {
    pub lines: usize,
    pub branches: usize,
    /// The live mutants, with those on the missed lines, which are not listed.
    pub mutants: usize,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct LiveMutant {
    pub line: u32,
    pub change: String,
    pub next_step: String,
    /// Whether `generate` has searched for a test that kills it, in this version of the class. It may be equivalent.
    #[serde(skip_serializing_if = "is_default")]
    pub survived_search: bool,
    /// Whether a test that could not be run against mutants might kill it.
    #[serde(skip_serializing_if = "is_default")]
    pub is_unproven: bool,
}

/// Why the search left a gap.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cause {
    pub code: String,
    pub reason: String,
    pub next_step: String,
}

/// The program that gets furthest into a method.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Nearest {
    /// How far it gets, in a sentence.
    pub summary: String,
    /// The existing test's name, and its place as `path:line`. A program of the search has neither.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    /// It is missing if the code is too long, or an earlier gap shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub java: Option<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ClassRecord {
    pub class: String,
    #[serde(flatten)]
    pub totals: Totals,
    /// How many gaps it has, whether or not they are listed.
    pub gaps: usize,
    /// Whether it may have more gaps, since it could not be measured in full. The notes say why.
    #[serde(skip_serializing_if = "is_default")]
    pub is_incomplete: bool,
    /// These two are given only for a class with a listed gap.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub set_up: Vec<SetUp>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub call_order: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// Code that has run, and gave an object.
#[derive(Debug, Serialize, Deserialize)]
pub struct SetUp {
    pub builds: String,
    /// Where the code comes from, in words.
    pub origin: String,
    /// Imports, and members for a test class in the package of the class under test.
    pub java: String,
}

/// The fakes and support classes that the Java names, and that are not in the source tree.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Support {
    pub classes: Vec<String>,
    /// The folder that holds their sources, each below the folders of its package.
    pub folder: String,
    pub copy_to: String,
}

impl std::iter::Sum for Totals {
    fn sum<I: Iterator<Item = Totals>>(all: I) -> Totals {
        all.fold(Totals::default(), |sum, Totals { lines, branches, mutants }| Totals {
            lines: [sum.lines, lines].into_iter().sum(),
            branches: [sum.branches, branches].into_iter().sum(),
            mutants: MutantTotals {
                killed: sum.mutants.killed + mutants.killed,
                total: sum.mutants.total + mutants.total,
                equivalent: sum.mutants.equivalent + mutants.equivalent,
                untried: sum.mutants.untried + mutants.untried,
            },
        })
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
