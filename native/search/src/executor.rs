//! All that the search knows of a JVM: it runs programs and reports facts.

use std::sync::Arc;

use std::time::Duration;

use fixedbitset::FixedBitSet;
use mockless_java::exceptions::Intent;
use mockless_model::{ClassName, Expected, Extent, Member, Op, Program, Snapshot, Text};
use serde::{Deserialize, Serialize};

use crate::crash_search::Crash;

/// The most statements that a program may have, its observers included.
pub const MOST_STATEMENTS: usize = 128;

/// The worker reports this much of a text that is too long to write out.
const START_OF_LONG_TEXT: usize = 60;

/// A JVM that has loaded one class under test, which is called the target.
pub trait Executor {
    /// Runs the programs, and returns one result for each.
    fn run(&mut self, programs: &[Observed], options: RunOptions) -> Result<Vec<Run>, Stopped>;

    /// Has the JVM run these operations around each program from now on, as a test class would around each test.
    fn set_fixture(&mut self, _fixture: &FixtureOps) {}

    /// Limits the time of each later batch. The programs that it leaves end as [`Ending::NotRun`], and the mutants that
    /// it leaves are not killed.
    fn limit_batches(&mut self, _time: Option<Duration>) {}

    /// Tells the JVM that it need not report a distance above `threshold` to this one of [`Layout::branches`].
    fn set_threshold(&mut self, branch: usize, threshold: f32);

    /// How many instructions and branches JaCoCo counts as covered by these probes.
    fn score(&mut self, probes: &FixedBitSet) -> Result<u32, Stopped>;

    /// Lists the target's mutants and prepares them for [`Executor::try_mutants`].
    fn find_mutants(&mut self) -> Result<Vec<Mutant>, Stopped>;

    /// Runs each program again under each of the `live` mutants that would change one of its values or branches.
    fn try_mutants(&mut self, programs: &[Observed], live: &[usize], steps: u32) -> Result<Vec<MutantRun>, Stopped>;

    /// Lists the mistakes that [`Executor::find_mutants`] has prepared beside the mutants.
    fn mistakes(&self) -> Mistakes;

    /// Is like [`Executor::try_mutants`], but a mutant is on only while the statement at `call` runs.
    fn try_in_call(
        &mut self,
        program: &Observed,
        call: usize,
        live: &[usize],
        steps: u32,
    ) -> Result<MutantRun, Stopped>;

    /// Runs a program for its values while one method has the body of the old version. `None` if that cannot be done.
    fn run_reverted(&mut self, _method: &Member, _program: &Observed, _steps: u32) -> Result<Option<Run>, Stopped> {
        Ok(None)
    }
}

/// The executor itself broke, and holds the reason. A failure of user code is reported as an [`Ending`] instead.
#[derive(Debug)]
pub struct Stopped;

/// What runs around the statements of each program. These operations take no arguments, and cover nothing.
#[derive(Clone, Debug, Default)]
pub struct FixtureOps {
    /// These run once in each class loader.
    pub class_set_up: Vec<Arc<Op>>,
    /// The clean-up of a block among these runs after the program.
    pub set_up: Vec<Arc<Op>>,
    pub tear_down: Vec<Arc<Op>>,
    /// Each call of the first operation is taken back by the second, which is given the argument at this position.
    pub removals: Vec<(Arc<Op>, Arc<Op>, usize)>,
}

/// A program that only calls getters from `first_observer` on. If one of those fails, the rest still run.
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
    /// A loader whose static state the search's many programs have not touched.
    Confirm,
    /// A loader whose code sees another date, zone, locale and platform.
    Varied,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Coverage,
    Operands,
    Values,
    /// [`Run::crash`] is filled in full, and a loop that uses up the steps is looked for.
    Crash,
}

/// The methods, coverage probes and branches of the target and its nested classes. Other types hold indexes into these.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub methods: Vec<Member>,
    /// The probes that JaCoCo puts into the code. Only hitting one of these counts as coverage.
    pub probes: Vec<Place>,
    /// Each way that an `if`, loop or `switch` can go. How near a run comes to taking one steers the search.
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
    /// Identifies the `if`, loop or `switch`, by the index of its first entry in [`Layout::branches`].
    pub decision: usize,
    /// Whether this is an extra goal and no real branch: that both sides of a `<` or the like are equal.
    pub is_boundary: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Run {
    pub ending: Ending,
    /// The position of the statement that ended the program early, or the program's length if none did.
    pub at: usize,
    /// One bit for each of the first 64 statements, which is set if it gave something other than null.
    pub present: u64,
    pub steps: u32,
    pub micros: u32,
    /// The statement that took longest, and its microseconds.
    pub slowest: (usize, u32),
    pub probes: FixedBitSet,
    /// Indexes into [`Layout::branches`], each with how far the run was from taking that branch. 0 means that it did.
    pub distances: Vec<(usize, f32)>,
    /// How many things the run did, in the target or its callees, that no earlier run did.
    pub novelty: u32,
    pub reads_clock_or_chance: bool,
    /// It is there only if two versions are compared, and in the new one only if the run met changed code.
    pub trace: Option<Trace>,
    /// Where the program crashed, unless it had passed a literal null by then.
    pub crash: Option<Box<Crash>>,
    pub comparisons: Vec<Comparison>,
    /// The value of each statement before `at`. It is empty unless [`Detail::Values`] was asked for.
    pub values: Vec<Snapshot>,
    /// What the run owes to the clock or the like, if anything. It is reported only in [`LoaderScope::Varied`].
    pub dependence: Option<Dependence>,
}

/// What is compared of a run in two versions, before any of its values are read.
#[derive(Clone, Debug)]
pub struct Trace {
    /// A hash of the plain values that the statements gave.
    pub results: u64,
    /// A hash of the objects' fields too, and of what the changed methods returned to their callers.
    pub state: u64,
    /// How often a changed line was run, or a changed method called.
    pub hits: u32,
    /// The numbers of the changes whose lines were run, and of those whose methods were called. Both are in order.
    pub changes: Vec<usize>,
    pub entered: Vec<usize>,
}

impl Trace {
    /// The changes whose lines were run, or else those that were passed by.
    pub fn met(&self) -> &[usize] {
        if self.changes.is_empty() { &self.entered } else { &self.changes }
    }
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
        intent: Intent,
        message: Option<Text>,
    },
    /// The test itself would have failed, on a null receiver or a cast.
    Invalid,
    OverBudget,
    Blocked(String),
    ChangedStaticState(String),
    Unlinkable(String),
    KilledWorker,
    /// The program calls something that has hung JVMs before, or an earlier one in its batch took the JVM down or
    /// used up its time.
    NotRun,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    /// The [`BranchOutcome::decision`] that used the comparison's result. `None` if that is outside the target.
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

/// What steers and proves tests besides PIT's score. None of it is reported or stored.
#[derive(Clone, Debug, Default)]
pub struct Mistakes {
    /// In the order of their ids, which follow on from those of the mutants.
    pub list: Vec<Mistake>,
    /// The ids of the mutants that negate a condition.
    pub negated_guards: Vec<usize>,
}

/// A change that a person might make by accident, and PIT does not. It is tried as a mutant is, by its id.
#[derive(Clone, Debug)]
pub struct Mistake {
    pub id: usize,
    pub kind: MistakeKind,
    pub method: Member,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MistakeKind {
    EmptiedBody,
    /// A method that works out a new value returns its receiver or argument as it is.
    ReturnedInput,
    SwappedArguments,
    DroppedCall,
    DroppedAssignment,
    /// Another getter, field, parameter or constant of the same type is used, or a method with the opposite name.
    Sibling,
    /// The code always goes one way at a condition.
    DroppedCondition,
    /// A loop ends where it should go on with its next element.
    EarlyExit,
}

#[derive(Clone, Debug, Default)]
pub struct MutantRun {
    /// How the program ended with no mutant.
    pub ending: Ending,
    pub at: usize,
    pub steps: u32,
    pub infected: Vec<Infection>,
}

/// What one mutant did to a run in which it changed a value or a branch.
#[derive(Clone, Copy, Debug)]
pub struct Infection {
    pub mutant: usize,
    /// The statements whose results the mutant changed by more than an assertion tolerates, one bit each.
    pub changed: u128,
    /// The changed statements that gave null, or did not throw the same kind of exception as before.
    pub broken: u128,
    /// Whether the mutant made the program throw or loop, so that the test fails whatever it asserts.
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
            // A change may lie outside the part of a text that is asserted.
            Expected::NotNull
            | Expected::Contains(_)
            | Expected::Throws { message: None, .. }
            | Expected::Throws { extent: Extent::Start | Extent::Part, .. } => self.broken & 1 << position,
            // The worker tolerates a change behind the start only of a text that it has cut itself.
            Expected::StartsWith(start) if start.units().len() != START_OF_LONG_TEXT => self.broken & 1 << position,
            _ => self.changed & 1 << position,
        };
        assertions.map(noticed).fold(0, |all, bit| all | bit)
    }
}
