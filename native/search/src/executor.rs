//! All that the search knows of a JVM: it runs programs and reports facts.

use fixedbitset::FixedBitSet;
use mockless_model::{ClassName, Expected, Member, Program, Snapshot, Text};
use serde::{Deserialize, Serialize};

/// The most statements that a program may have, its observers included.
pub const MOST_STATEMENTS: usize = 128;

/// A JVM that has loaded one target.
pub trait Executor {
    /// One result for each program.
    fn run(&mut self, programs: &[Observed], options: RunOptions) -> Result<Vec<Run>, Stopped>;

    /// From now on, distances to this branch that are above the threshold need not be reported.
    fn set_threshold(&mut self, branch: usize, threshold: f32);

    /// How many instructions and branches JaCoCo counts as covered by these probes.
    fn score(&mut self, probes: &FixedBitSet) -> Result<u32, Stopped>;

    /// Lists the target's mutants and prepares them for [`Executor::try_mutants`].
    fn find_mutants(&mut self) -> Result<Vec<Mutant>, Stopped>;

    /// Runs each program against those of the `live` mutants that it infects. One result for each program.
    fn try_mutants(&mut self, programs: &[Observed], live: &[usize], steps: u32) -> Result<Vec<MutantRun>, Stopped>;
}

/// The executor itself broke, and keeps the reason. A failure of user code is never this, but an [`Ending`].
#[derive(Debug)]
pub struct Stopped;

/// A program whose last statements may be observers: when one of those fails, the rest still run.
#[derive(Clone, Debug)]
pub struct Observed {
    pub program: Program,
    pub first_observer: usize,
}

impl From<Program> for Observed {
    fn from(program: Program) -> Self {
        Observed { first_observer: program.len(), program }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct RunOptions {
    pub scope: LoaderScope,
    pub detail: Detail,
    pub steps: u32,
}

/// A class loader with its own copy of the user's classes, and so with its own static state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoaderScope {
    Search,
    /// Its static state has not been touched by the search's programs.
    Confirm,
    /// Its code sees another date, zone, locale and platform.
    Varied,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Coverage,
    Operands,
    Values,
}

/// Where the goals lie in the target and its nested classes.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub methods: Vec<Member>,
    /// JaCoCo's probes. Only these count as coverage.
    pub probes: Vec<Place>,
    /// The ways that each decision can go. Their distances steer the search.
    pub branches: Vec<BranchOutcome>,
    /// The probes that the existing tests hit.
    pub baseline: FixedBitSet,
}

#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub method: usize,
    pub line: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct BranchOutcome {
    pub place: Place,
    /// The position of the first branch of the same decision.
    pub decision: usize,
    /// Whether it is no real branch, but the case that the two sides of a `<` or the like are equal.
    pub is_boundary: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Run {
    pub ending: Ending,
    /// The statement that ended the program, or its length.
    pub at: usize,
    /// Which of the first 64 statements gave something other than null.
    pub present: u64,
    pub steps: u32,
    pub micros: u32,
    /// The statement that took longest, and its microseconds.
    pub slowest: (usize, u32),
    pub probes: FixedBitSet,
    pub distances: Vec<(usize, f32)>,
    /// How many things it did, in callees too, that no earlier program did.
    pub novelty: u32,
    pub reads_clock_or_chance: bool,
    pub comparisons: Vec<Comparison>,
    /// One for each statement before `at`.
    pub values: Vec<Snapshot>,
    /// Reported only in [`LoaderScope::Varied`].
    pub dependence: Option<Dependence>,
}

/// The parts of a run that depend on the clock, chance, the environment or the machine.
#[derive(Clone, Debug)]
pub struct Dependence {
    /// What was read and where, such as "the clock (LocalDate.now, in Billing.isDue)".
    pub read: String,
    /// Whether another value of the read could make the run take another path.
    pub decides: bool,
    /// The statements whose results depend on the read, one bit each.
    pub moving: u128,
    /// The statements that gave null or failed for some value of the read.
    pub sometimes_absent: u128,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Ending {
    #[default]
    Returned,
    Threw {
        class: ClassName,
        /// Whether it came from a `throw` statement or a precondition helper.
        deliberate: bool,
        message: Option<Text>,
    },
    /// The test itself would have failed, on a null receiver or a cast.
    Invalid,
    OverBudget,
    Blocked(String),
    ChangedStaticState(String),
    Unlinkable(String),
    KilledWorker,
    /// It calls something that has killed workers before, or came after a program that did.
    NotRun,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    /// The decision that used the result, if that decision is in the target.
    pub decision: Option<usize>,
    pub operands: Operands,
}

#[derive(Clone, Debug)]
pub enum Operands {
    Integers(i64, i64),
    Reals(f64, f64),
    Texts(Text, Text),
    Part { whole: Text, part: Text },
    Pattern { input: Text, regex: String },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mutant {
    pub method: Member,
    pub line: u32,
    pub description: String,
}

#[derive(Clone, Debug, Default)]
pub struct MutantRun {
    /// How the program ended with no mutant.
    pub ending: Ending,
    pub at: usize,
    pub steps: u32,
    pub infected: Vec<Infection>,
}

/// A mutant that changed a value or a branch of the run.
#[derive(Clone, Copy, Debug)]
pub struct Infection {
    pub mutant: usize,
    /// The statements whose results it changed by more than their assertions would tolerate, one bit each.
    pub changed: u128,
    /// The changed statements that gave null, or did not throw the same kind of exception as before.
    pub broken: u128,
    /// It made the program throw or loop, so the test fails whatever it asserts.
    pub crashed: bool,
}

impl Infection {
    pub fn is_kill(&self) -> bool {
        self.crashed || self.changed != 0
    }

    /// The statements at which these assertions fail under the mutant.
    pub fn noticed_by<'e>(&self, assertions: impl Iterator<Item = (usize, &'e Expected)>) -> u128 {
        let noticed = |(position, expected): (usize, &Expected)| match expected {
            Expected::EqualTo(_) => 0,
            Expected::NotNull | Expected::Throws { message: None, .. } => self.broken & 1 << position,
            _ => self.changed & 1 << position,
        };
        assertions.map(noticed).fold(0, |all, bit| all | bit)
    }
}
