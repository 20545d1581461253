//! Turns a worker's replies into the facts that the search works with.

use mockless_java::exceptions::ThrowFacts;
use mockless_model::ClassName;
use mockless_search::executor::{
    BranchOutcome, Comparison, Dependence, Detail, Ending, Infection, Layout, LoaderScope, Mistake, MistakeKind,
    Mistakes, Mutant, MutantRun, Operands, Place, Run, RunOptions, Trace,
};

use super::Loaded;
use super::codes::{self, OperandKind, Progress};
use super::wire::Reader;

/// The last part of a worker's reply to a batch of programs, which says whether it ran them all.
pub(super) enum Closing {
    /// `polluted` is set if a program changed static state in a way that could not be undone.
    Finished { polluted: bool },
    /// The program after the last result never came back from statement `at`, with this mutant switched on.
    Hung { at: usize, mutant: Option<usize> },
}

impl Reader<'_> {
    pub fn loaded(&mut self) -> Option<Loaded> {
        let methods = self.list(Reader::member)?;
        let probes = self.list(Reader::place)?;
        let branches = self.list(|reader| {
            Some(BranchOutcome { place: reader.place()?, decision: reader.count()?, is_boundary: reader.flag()? })
        })?;
        let baseline = self.probes(probes.len())?;
        let problem = self.string()?;
        let initializer_problem = if problem.is_empty() { None } else { Some(problem) };
        let initializer_hangs = self.code::<Progress>()? == Progress::Hung;
        Some(Loaded { layout: Layout { methods, probes, branches, baseline }, initializer_problem, initializer_hangs })
    }

    pub fn mutants(&mut self) -> Option<(Vec<Mutant>, Vec<String>, Mistakes)> {
        let mutants = self.list(|reader| {
            Some(Mutant { method: reader.member()?, line: reader.count()? as u32, description: reader.string()? })
        })?;
        let notes = self.list(Reader::string)?;
        let mistakes = self.mistakes(mutants.len())?;
        Some((mutants, notes, mistakes))
    }

    fn mistakes(&mut self, mutant_count: usize) -> Option<Mistakes> {
        let mut mistakes = Mistakes::default();
        for mutant in 0..mutant_count {
            if self.flag()? {
                mistakes.negated_guards.push(mutant);
            }
        }
        for id in mutant_count..mutant_count + self.count()? {
            let (method, line) = (self.member()?, self.count()? as u32);
            let kind = match self.code()? {
                codes::MistakeKind::EmptiedBody => MistakeKind::EmptiedBody,
                codes::MistakeKind::ReturnedInput => MistakeKind::ReturnedInput,
                codes::MistakeKind::SwappedArguments => MistakeKind::SwappedArguments,
                codes::MistakeKind::DroppedCall => MistakeKind::DroppedCall,
                codes::MistakeKind::DroppedAssignment => MistakeKind::DroppedAssignment,
                codes::MistakeKind::Sibling => MistakeKind::Sibling,
                codes::MistakeKind::DroppedCondition => MistakeKind::DroppedCondition,
                codes::MistakeKind::EarlyExit => MistakeKind::EarlyExit,
            };
            mistakes.list.push(Mistake { id, kind, method, line });
        }
        Some(mistakes)
    }

    pub(super) fn batch<T>(&mut self, mut result: impl FnMut(&mut Self) -> Option<T>) -> Option<(Vec<T>, Closing)> {
        let mut results = Vec::new();
        loop {
            let closing = match self.code()? {
                Progress::Result => {
                    results.push(result(self)?);
                    continue;
                }
                Progress::Finished => Closing::Finished { polluted: self.flag()? },
                Progress::Hung => Closing::Hung { at: self.u8()?.into(), mutant: usize::try_from(self.i32()?).ok() },
            };
            return Some((results, closing));
        }
    }

    pub fn run(&mut self, probe_count: usize, RunOptions { scope, detail, .. }: RunOptions) -> Option<Run> {
        let (ending, at) = self.ending()?;
        Some(Run {
            ending,
            at,
            present: self.i64()? as u64,
            steps: self.i32()? as u32,
            micros: self.i32()? as u32,
            slowest: (self.u8()?.into(), self.i32()? as u32),
            probes: self.probes(probe_count)?,
            distances: self.list(|reader| Some((reader.count()?, reader.f32()?)))?,
            novelty: self.i32()? as u32,
            reads_clock_or_chance: self.flag()?,
            trace: if self.flag()? { Some(self.trace()?) } else { None },
            crash: self.crash()?,
            comparisons: if detail == Detail::Operands { self.list(Reader::comparison)? } else { Vec::new() },
            values: if detail == Detail::Values { self.list(Reader::snapshot)? } else { Vec::new() },
            dependence: if scope == LoaderScope::Varied { self.dependence()? } else { None },
        })
    }

    fn trace(&mut self) -> Option<Trace> {
        let (results, state) = (self.i64()? as u64, self.i64()? as u64);
        let hits = self.i32()? as u32;
        Some(Trace { results, state, hits, changes: self.list(Reader::count)?, entered: self.list(Reader::count)? })
    }

    /// Gives `Some(None)` if the run read nothing that varies.
    fn dependence(&mut self) -> Option<Option<Dependence>> {
        let (read, decides, moving, sometimes_absent) = (self.string()?, self.flag()?, self.u128()?, self.u128()?);
        Some(if read.is_empty() { None } else { Some(Dependence { read, decides, moving, sometimes_absent }) })
    }

    pub fn mutant_run(&mut self) -> Option<MutantRun> {
        let (ending, at) = self.ending()?;
        let steps = self.i32()? as u32;
        let infected = self.list(|reader| {
            let (mutant, changed, broken) = (reader.count()?, reader.u128()?, reader.u128()?);
            Some(Infection { mutant, changed, broken, crashed: reader.flag()? })
        })?;
        Some(MutantRun { ending, at, steps, infected })
    }

    fn ending(&mut self) -> Option<(Ending, usize)> {
        let (code, at) = (self.code()?, self.u8()?.into());
        let (detail, message, intent) = match code {
            codes::Ending::Returned => Default::default(),
            _ => (self.string()?, self.literal()?.text(), self.throw_facts()?.intent()),
        };
        let ending = match code {
            codes::Ending::Returned => Ending::Returned,
            codes::Ending::Threw => Ending::Threw { class: ClassName::new(&detail), intent, message },
            codes::Ending::Invalid => Ending::Invalid,
            codes::Ending::OverBudget => Ending::OverBudget,
            codes::Ending::Blocked => Ending::Blocked(detail),
            codes::Ending::ChangedStaticState => Ending::ChangedStaticState(detail),
            codes::Ending::Unlinkable => Ending::Unlinkable(detail),
        };
        Some((ending, at))
    }

    fn throw_facts(&mut self) -> Option<ThrowFacts> {
        Some(ThrowFacts {
            by_statement: self.flag()?,
            thrower: self.string()?,
            author: self.string()?,
            is_null_check: self.flag()?,
            is_of_state: self.flag()?,
            classes: self.string()?,
            cause_classes: self.string()?,
        })
    }

    fn place(&mut self) -> Option<Place> {
        Some(Place { method: self.count()?, line: self.count()? as u32 })
    }

    fn comparison(&mut self) -> Option<Comparison> {
        let decision = usize::try_from(self.i32()?).ok();
        let operands = match self.code()? {
            OperandKind::Integers => Operands::Integers(self.i64()?, self.i64()?),
            OperandKind::Reals => {
                Operands::Reals(f64::from_bits(self.i64()? as u64), f64::from_bits(self.i64()? as u64))
            }
            OperandKind::Texts => Operands::Texts(self.text()?, self.text()?),
            OperandKind::Part => Operands::Part { whole: self.text()?, part: self.text()? },
            OperandKind::Pattern => Operands::Pattern { input: self.text()?, regex: self.string()? },
        };
        Some(Comparison { decision, operands })
    }
}
