//! Turns a worker's replies into the facts that the search works with.

use mockless_search::executor::{
    BranchOutcome, Comparison, Dependence, Detail, Ending, Infection, Layout, LoaderScope, Mutant, MutantRun, Operands,
    Place, Run, RunOptions,
};

use super::Loaded;
use super::wire::Reader;

/// How a batch's reply ended.
pub(super) enum Closing {
    Finished {
        polluted: bool,
    },
    /// The program after the last result never came back.
    Hung {
        at: usize,
        mutant: Option<usize>,
    },
}

impl Reader<'_> {
    pub fn loaded(&mut self) -> Option<Loaded> {
        let methods = self.list(Reader::member)?;
        let probes = self.list(Reader::place)?;
        let branches = self.list(|reader| {
            Some(BranchOutcome { place: reader.place()?, decision: reader.count()?, is_boundary: reader.u8()? == 1 })
        })?;
        let baseline = self.probes(probes.len())?;
        let problem = Some(self.string()?).filter(|problem| !problem.is_empty());
        let initializer_hangs = self.u8()? != 0;
        Some(Loaded {
            layout: Layout { methods, probes, branches, baseline },
            initializer_problem: problem,
            initializer_hangs,
        })
    }

    pub fn mutants(&mut self) -> Option<(Vec<Mutant>, Vec<String>)> {
        let mutants = self.list(|reader| {
            Some(Mutant { method: reader.member()?, line: reader.count()? as u32, description: reader.string()? })
        })?;
        Some((mutants, self.list(Reader::string)?))
    }

    pub fn batch<T>(&mut self, mut result: impl FnMut(&mut Self) -> Option<T>) -> Option<(Vec<T>, Closing)> {
        let mut results = Vec::new();
        loop {
            match self.u8()? {
                1 => results.push(result(self)?),
                0 => return Some((results, Closing::Finished { polluted: self.u8()? == 1 })),
                _ => {
                    return Some((
                        results,
                        Closing::Hung { at: self.u8()?.into(), mutant: usize::try_from(self.i32()?).ok() },
                    ));
                }
            }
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
            reads_clock_or_chance: self.u8()? == 1,
            comparisons: if detail == Detail::Operands { self.list(Reader::comparison)? } else { Vec::new() },
            values: if detail == Detail::Values { self.list(Reader::value)? } else { Vec::new() },
            dependence: if scope == LoaderScope::Varied {
                Some(self.dependence()?).filter(|it| !it.read.is_empty())
            } else {
                None
            },
        })
    }

    fn dependence(&mut self) -> Option<Dependence> {
        let (read, decides) = (self.string()?, self.u8()? == 1);
        Some(Dependence { read, decides, moving: self.u128()?, sometimes_absent: self.u128()? })
    }

    pub fn trial(&mut self) -> Option<MutantRun> {
        let (ending, at) = self.ending()?;
        let steps = self.i32()? as u32;
        let infected = self.list(|reader| {
            let (mutant, changed, broken) = (reader.count()?, reader.u128()?, reader.u128()?);
            Some(Infection { mutant, changed, broken, crashed: reader.u8()? == 1 })
        })?;
        Some(MutantRun { ending, at, steps, infected })
    }

    fn ending(&mut self) -> Option<(Ending, usize)> {
        let (code, at) = (self.u8()?, self.u8()?.into());
        if code == 0 {
            return Some((Ending::Returned, at));
        }
        let (detail, flags) = (self.string()?, self.u8()?);
        let message = if flags & 2 != 0 { Some(self.text()?) } else { None };
        let ending = match code {
            1 => Ending::Threw { class: mockless_model::ClassName::new(&detail), deliberate: flags & 1 != 0, message },
            2 => Ending::Invalid,
            3 => Ending::OverBudget,
            4 => Ending::Blocked(detail),
            5 => Ending::ChangedStaticState(detail),
            _ => Ending::Unlinkable(detail),
        };
        Some((ending, at))
    }

    fn place(&mut self) -> Option<Place> {
        Some(Place { method: self.count()?, line: self.count()? as u32 })
    }

    fn comparison(&mut self) -> Option<Comparison> {
        let decision = usize::try_from(self.i32()?).ok();
        let operands = match self.u8()? {
            0 => Operands::Integers(self.i64()?, self.i64()?),
            1 => Operands::Reals(f64::from_bits(self.i64()? as u64), f64::from_bits(self.i64()? as u64)),
            2 => Operands::Texts(self.text()?, self.text()?),
            3 => Operands::Part { whole: self.text()?, part: self.text()? },
            _ => Operands::Pattern { input: self.text()?, regex: self.string()? },
        };
        Some(Comparison { decision, operands })
    }
}
