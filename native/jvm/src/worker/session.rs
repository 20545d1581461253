//! Implements the search's [`Executor`] for one target in one worker, and replaces the JVM when user code takes it down.

pub mod test_methods;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use fixedbitset::FixedBitSet;
use mockless_model::{Block, ClassName, Member, Op, OpKind, Skip};
use mockless_search::executor::{
    Detail, Ending, Executor, FixtureOps, Infection, Layout, LoaderScope, Mistakes, Mutant, MutantRun, Observed, Run,
    RunOptions, Stopped,
};

use super::codes::{self, Command, Scope};
use super::replies::Closing;
use super::wire::{Frame, Reader};
use super::{CALL_TIMEOUT, Failure, Worker};
use crate::CompiledBlock;

/// The search of a class is stopped once it has lost this many JVMs with no program to blame.
const MOST_DEATHS: u32 = 12;

/// An operation that has hung this many JVMs is not run again.
const MOST_HANGS_PER_OPERATION: u32 = 2;

/// A static initialiser may take this share of a class's time, within these bounds. It runs again in each loader.
const INITIALIZER_SHARE: f64 = 0.5;
const INITIALIZER_SECONDS: (f64, f64) = (3.0, 600.0);

/// When programs leave static state changed, the loaders that run most programs are replaced only once in this many
/// batches, because the JIT has to compile a new loader's classes all over again.
const BATCHES_PER_RENEWAL: u32 = 200;

pub struct Session<'w, 'a> {
    worker: &'w mut Worker<'a>,
    target_classes: Vec<ClassName>,
    blocks: Vec<(Arc<Block>, CompiledBlock)>,
    sent_blocks: bool,
    fixture: FixtureOps,
    sent_fixture: bool,
    probe_count: usize,
    is_loaded: bool,
    mutants: Option<Vec<Mutant>>,
    mistakes: Mistakes,
    /// The ids of the operations that this JVM has been sent.
    defined: FixedBitSet,
    /// The calls of [`Executor::set_threshold`] since the last batch, which are sent along with the next one.
    new_thresholds: Vec<(usize, f32)>,
    /// How often each operation, by id, has hung a JVM.
    hangs: BTreeMap<u32, u32>,
    hanging_mutants: BTreeSet<usize>,
    /// How often the JVM was lost without its watchdog thread having named the program at fault.
    deaths: u32,
    since_renewal: u32,
    /// See [`Executor::limit_batches`].
    batch_time: Option<Duration>,
    /// JaCoCo's execution data of further tests, which count as existing ones. Set it before [`Session::load`].
    pub covered: Vec<u8>,
    pub notes: Vec<String>,
    /// Why the search was stopped.
    pub failure: Option<Failure>,
}

pub struct Loaded {
    pub layout: Layout,
    pub initializer_problem: Option<String>,
    /// The static initialiser did not end, so the JVM has been killed.
    pub initializer_hangs: bool,
}

impl Loaded {
    /// Why the class cannot be tested, if its static initialiser did not get through.
    pub fn skip(&self) -> Option<Skip> {
        let problem = self.initializer_problem.as_ref()?;
        Some(if self.initializer_hangs { Skip::initializer_hangs(problem) } else { Skip::initializer_failed(problem) })
    }
}

impl<'w, 'a> Session<'w, 'a> {
    pub fn new(worker: &'w mut Worker<'a>, target_classes: Vec<ClassName>) -> Self {
        Session {
            worker,
            target_classes,
            blocks: Vec::new(),
            sent_blocks: false,
            fixture: FixtureOps::default(),
            sent_fixture: false,
            probe_count: 0,
            is_loaded: false,
            mutants: None,
            mistakes: Mistakes::default(),
            defined: FixedBitSet::new(),
            new_thresholds: Vec::new(),
            hangs: BTreeMap::new(),
            hanging_mutants: BTreeSet::new(),
            deaths: 0,
            since_renewal: 0,
            batch_time: None,
            covered: Vec::new(),
            notes: Vec::new(),
            failure: None,
        }
    }

    pub fn load(&mut self) -> Result<Loaded, Failure> {
        self.worker.start()?;
        (self.sent_blocks, self.sent_fixture) = (false, false);
        let mut frame = Frame::new(Command::Load);
        let (least, most) = INITIALIZER_SECONDS;
        let seconds = (self.worker.settings.search.seconds_per_class * INITIALIZER_SHARE).clamp(least, most);
        let time_limit = Duration::from_secs_f64(seconds);
        frame.texts(self.target_classes.iter().map(ClassName::as_str));
        frame.count(time_limit.as_millis() as usize).bytes(&self.covered);
        let mut loaded = self.worker.call_within(CALL_TIMEOUT + time_limit, &frame, |reader| reader.loaded())?;
        if loaded.initializer_hangs {
            self.restart();
            let place = loaded.initializer_problem.unwrap_or_default();
            loaded.initializer_problem = Some(format!("it was still at {place} after {seconds:.0} s"));
            return Ok(loaded);
        }
        if self.mutants.is_some() {
            self.worker.call(&Frame::new(Command::FindMutants), |_| Some(()))?;
        }
        self.probe_count = loaded.layout.probes.len();
        self.defined.clear();
        self.is_loaded = true;
        Ok(loaded)
    }

    /// Returns for each of [`Layout::branches`] whether the baseline takes it, or nothing if the worker is lost.
    pub fn branches_taken(&mut self, layout: &Layout) -> Vec<bool> {
        let probes =
            self.call(|_| Frame::new(Command::BranchProbes), |reader| reader.list(|it| it.list(Reader::count)));
        let probes = probes.ok().flatten().unwrap_or_default();
        probes.iter().map(|probes| probes.iter().any(|&probe| layout.baseline.contains(probe))).collect()
    }

    /// The flag that is set when this session's work has to end.
    pub fn cancel(&self) -> &'a AtomicBool {
        self.worker.cancel
    }

    pub fn add_blocks(&mut self, blocks: Vec<(Arc<Block>, CompiledBlock)>) {
        self.blocks = blocks;
        self.sent_blocks = false;
    }

    /// Starts the test database for the search, and returns how long that took. A failure shows in the programs later.
    pub fn warm_up_database(&mut self, class: &ClassName, calls: &[super::DatabaseCall]) -> Duration {
        let start = std::time::Instant::now();
        if self.make_ready().and_then(|()| self.worker.start_database(class, calls, false)).is_err() {
            self.restart();
        }
        start.elapsed()
    }

    fn make_ready(&mut self) -> Result<(), Failure> {
        if !self.is_loaded {
            self.load()?;
        }
        if !std::mem::replace(&mut self.sent_blocks, true) {
            let mut frame = Frame::new(Command::AddClasses);
            frame.class_files(self.blocks.iter().flat_map(|(_, compiled)| &compiled.files));
            self.worker.call(&frame, |_| Some(()))?;
        }
        if !std::mem::replace(&mut self.sent_fixture, true) {
            let frame = self.fixture_frame();
            self.worker.call(&frame, |_| Some(()))?;
        }
        Ok(())
    }

    fn fixture_frame(&mut self) -> Frame {
        let FixtureOps { class_set_up, set_up, tear_down, removals } = self.fixture.clone();
        let lists = [class_set_up, set_up, tear_down];
        let ops = lists.iter().flatten().chain(removals.iter().flat_map(|(adds, removes, _)| [adds, removes]));
        let mut frame = self.frame_with(Command::SetFixture, ops);
        for ops in &lists {
            ops.iter().fold(frame.count(ops.len()), |frame, op| frame.count(op.id as usize));
        }
        frame.count(removals.len());
        for (adds, removes, argument) in &removals {
            frame.count(adds.id as usize).count(removes.id as usize).count(*argument);
        }
        frame
    }

    /// Sends one command. It gives `None` if the JVM was lost on the way, and then the next call starts a new one.
    fn call<T>(
        &mut self,
        write: impl FnOnce(&mut Self) -> Frame,
        read: impl FnOnce(&mut Reader) -> Option<T>,
    ) -> Result<Option<T>, Stopped> {
        let answer = self.make_ready().and_then(|()| {
            let frame = write(self);
            self.worker.call(&frame, read)
        });
        match answer {
            Ok(answer) => Ok(Some(answer)),
            Err(Failure::Lost(problem) | Failure::Refused(problem)) if self.deaths < MOST_DEATHS => {
                self.deaths += 1;
                let why: Vec<&str> = problem.lines().take(3).map(str::trim).collect();
                self.notes.push(format!("A worker had to be replaced: {}", why.join(" ")));
                self.restart();
                Ok(None)
            }
            Err(failure) => {
                self.failure = Some(failure);
                Err(Stopped)
            }
        }
    }

    fn restart(&mut self) {
        self.worker.kill();
        self.is_loaded = false;
    }

    /// Starts a frame with the operations that these programs use and the worker has not yet seen.
    fn frame(&mut self, command: Command, programs: &[&Observed]) -> Frame {
        let statements = programs.iter().flat_map(|observed| &observed.program.statements);
        self.frame_with(command, statements.map(|statement| &statement.op))
    }

    fn frame_with<'o>(&mut self, command: Command, ops: impl Iterator<Item = &'o Arc<Op>>) -> Frame {
        let mut fresh = Vec::new();
        for op in ops {
            if !self.defined.contains(op.id as usize) {
                self.defined.grow_and_insert(op.id as usize);
                fresh.push(op);
            }
        }
        let mut frame = Frame::new(command);
        frame.count(fresh.len());
        for op in fresh {
            let compiled = self.blocks.iter().find(|(block, _)| matches!(&op.kind, OpKind::Block(own) if own == block));
            frame.op(op, compiled.map(|(_, compiled)| &compiled.class));
        }
        frame
    }

    /// Runs a batch. A program that was not run, because it is known to hang or one before it hung, gets `None`.
    fn batch<T>(
        &mut self,
        programs: &[Observed],
        scope: Scope,
        head: impl FnOnce(&mut Self, &[&Observed]) -> Frame,
        mut read: impl FnMut(&mut Reader) -> Option<T>,
        hung: impl FnOnce(usize, Option<usize>) -> T,
    ) -> Result<Vec<Option<T>>, Stopped> {
        let is_safe = |observed: &Observed| {
            let mut hangs = observed.program.statements.iter().filter_map(|statement| self.hangs.get(&statement.op.id));
            hangs.all(|count| *count < MOST_HANGS_PER_OPERATION)
        };
        let safe: Vec<usize> = (0..programs.len()).filter(|&position| is_safe(&programs[position])).collect();
        let sent: Vec<&Observed> = safe.iter().map(|&position| &programs[position]).collect();
        let write = |session: &mut Self| {
            let mut frame = head(session, &sent);
            frame.count(session.batch_time.unwrap_or(Duration::MAX).as_millis().min(i32::MAX as u128) as usize);
            sent.iter().fold(frame.count(sent.len()), |frame, observed| frame.program(observed));
            frame
        };
        let (mut results, closing) = match self.call(write, |reader| reader.batch(&mut read))? {
            Some((results, closing)) => (results, Some(closing)),
            None => (Vec::new(), None),
        };
        self.since_renewal += 1;
        match closing {
            Some(Closing::Finished { polluted: true })
                if matches!(scope, Scope::Confirm | Scope::Varied) || self.since_renewal > BATCHES_PER_RENEWAL =>
            {
                self.since_renewal = 0;
                let mut frame = Frame::new(Command::Discard);
                frame.code(scope);
                self.call(|_| frame, |_| Some(()))?;
            }
            Some(Closing::Hung { at, mutant }) => {
                let culprit = sent.get(results.len()).and_then(|observed| observed.program.statements.get(at));
                if let Some(mutant) = mutant {
                    self.hanging_mutants.insert(mutant);
                } else if let Some(statement) = culprit {
                    *self.hangs.entry(statement.op.id).or_default() += 1;
                }
                results.push(hung(at, mutant));
                self.restart();
            }
            _ => {}
        }
        let mut all: Vec<Option<T>> = programs.iter().map(|_| None).collect();
        safe.into_iter().zip(results).for_each(|(position, result)| all[position] = Some(result));
        Ok(all)
    }

    fn run_in(&mut self, scope: Scope, programs: &[Observed], options: RunOptions) -> Result<Vec<Run>, Stopped> {
        let detail = match options.detail {
            Detail::Coverage => codes::Detail::Coverage,
            Detail::Operands => codes::Detail::Operands,
            Detail::Values => codes::Detail::Values,
            Detail::Crash => codes::Detail::Crash,
        };
        let head = |session: &mut Self, sent: &[&Observed]| {
            let mut frame = session.frame(Command::Run, sent);
            frame.count(session.new_thresholds.len());
            for (branch, threshold) in session.new_thresholds.drain(..) {
                frame.count(branch).raw(&threshold.to_be_bytes());
            }
            frame.code(scope).code(detail).count(options.steps as usize);
            frame
        };
        let (probe_count, deaths) = (self.probe_count, self.deaths);
        let empty = |ending, at| Run { ending, at, probes: FixedBitSet::with_capacity(probe_count), ..Run::default() };
        let hung = |at, _| empty(Ending::KilledWorker, at);
        let runs = self.batch(programs, scope, head, |reader| reader.run(probe_count, options), hung)?;
        let mut runs: Vec<Run> = runs.into_iter().map(|run| run.unwrap_or_else(|| empty(Ending::NotRun, 0))).collect();
        if self.deaths == deaths {
            return Ok(runs);
        }
        if let [only] = programs {
            return Ok(vec![empty(Ending::KilledWorker, only.program.len())]);
        }
        // The JVM died without naming a program, so the programs are run one at a time to find the one that killed it.
        for (run, program) in runs.iter_mut().zip(programs) {
            *run = self.run_in(scope, std::slice::from_ref(program), options)?.pop().ok_or(Stopped)?;
            if run.ending == Ending::KilledWorker {
                break;
            }
        }
        Ok(runs)
    }

    fn run_mutants(
        &mut self,
        programs: &[Observed],
        only_at: Option<usize>,
        live: &[usize],
        steps: u32,
    ) -> Result<Vec<MutantRun>, Stopped> {
        let head = |session: &mut Self, sent: &[&Observed]| {
            let mut frame = session.frame(Command::TryMutants, sent);
            let live: Vec<usize> =
                live.iter().copied().filter(|mutant| !session.hanging_mutants.contains(mutant)).collect();
            live.iter().fold(frame.count(live.len()), |frame, mutant| frame.count(*mutant)).count(steps as usize);
            frame.optional_index(only_at);
            frame
        };
        // A mutant that hangs the JVM counts as killed, as it would be by a test's time limit.
        let hung = |at, mutant: Option<usize>| match mutant {
            Some(mutant) => MutantRun {
                infected: vec![Infection { mutant, changed: 0, broken: 0, crashed: true }],
                ..MutantRun::default()
            },
            None => MutantRun { ending: Ending::KilledWorker, at, ..MutantRun::default() },
        };
        let runs = self.batch(programs, Scope::Mutants, head, |reader| reader.mutant_run(), hung)?;
        let not_run = || MutantRun { ending: Ending::NotRun, ..MutantRun::default() };
        Ok(runs.into_iter().map(|run| run.unwrap_or_else(not_run)).collect())
    }
}

impl Executor for Session<'_, '_> {
    fn run(&mut self, programs: &[Observed], options: RunOptions) -> Result<Vec<Run>, Stopped> {
        let scope = match options.scope {
            LoaderScope::Search => Scope::Search,
            LoaderScope::Confirm => Scope::Confirm,
            LoaderScope::Varied => Scope::Varied,
        };
        self.run_in(scope, programs, options)
    }

    fn run_reverted(&mut self, method: &Member, program: &Observed, steps: u32) -> Result<Option<Run>, Stopped> {
        let Some(frame) = self.worker.marks.as_ref().and_then(|marks| marks.revert_frame(method)) else {
            return Ok(None);
        };
        if self.call(|_| frame, |_| Some(()))?.is_none() {
            return Ok(None);
        }
        let options = RunOptions { scope: LoaderScope::Confirm, detail: Detail::Values, steps };
        Ok(self.run_in(Scope::Reverted, std::slice::from_ref(program), options)?.pop())
    }

    fn set_fixture(&mut self, fixture: &FixtureOps) {
        (self.fixture, self.sent_fixture) = (fixture.clone(), false);
    }

    fn limit_batches(&mut self, time: Option<Duration>) {
        self.batch_time = time;
    }

    fn set_threshold(&mut self, branch: usize, threshold: f32) {
        self.new_thresholds.push((branch, threshold));
    }

    fn score(&mut self, probes: &FixedBitSet) -> Result<u32, Stopped> {
        loop {
            let write = |session: &mut Self| {
                let mut frame = Frame::new(Command::Score);
                frame.probes(probes, session.probe_count);
                frame
            };
            if let Some(score) = self.call(write, |reader| reader.count())? {
                return Ok(score as u32);
            }
        }
    }

    fn find_mutants(&mut self) -> Result<Vec<Mutant>, Stopped> {
        if let Some(mutants) = &self.mutants {
            return Ok(mutants.clone());
        }
        let Some((mutants, notes, mistakes)) =
            self.call(|_| Frame::new(Command::FindMutants), |reader| reader.mutants())?
        else {
            self.notes.push("Its mutants could not be built, so assertions were chosen without them.".to_owned());
            return Ok(Vec::new());
        };
        self.mutants = Some(mutants.clone());
        self.mistakes = mistakes;
        self.notes.extend(notes);
        Ok(mutants)
    }

    fn try_mutants(&mut self, programs: &[Observed], live: &[usize], steps: u32) -> Result<Vec<MutantRun>, Stopped> {
        self.run_mutants(programs, None, live, steps)
    }

    fn mistakes(&self) -> Mistakes {
        self.mistakes.clone()
    }

    fn try_in_call(
        &mut self,
        program: &Observed,
        call: usize,
        live: &[usize],
        steps: u32,
    ) -> Result<MutantRun, Stopped> {
        self.run_mutants(std::slice::from_ref(program), Some(call), live, steps)?.pop().ok_or(Stopped)
    }
}
