//! Runs the candidates for a program's place, the most natural first, and takes the first that still serves.

use std::cmp::Ordering;

use fixedbitset::FixedBitSet;
use mockless_model::{Arg, ClassName, Literal, Program, Snapshot};
use rustc_hash::FxHashSet;

use super::score::is_value;
use crate::budget::Meter;
use crate::executor::{Ending, LoaderScope, Run, Stopped};
use crate::suite::SuiteBuilder;
use crate::suite::shrink::{Job, Judge};
use crate::tuning::*;
use crate::{edit, values};

#[derive(Clone, Copy)]
pub(super) enum Purpose<'j> {
    Job(&'j Job),
    Judged(Judge<'j>),
}

pub(super) struct Trial<'j> {
    pub program: Program,
    pub score: u32,
    /// The programs that were taken, in order. The last is `program`.
    pub steps: Vec<Program>,
    pub runs: usize,
    /// The fewest flaws of a candidate that took the path, and failed only to kill the mutants.
    pub flaws_without_kills: u32,
    purpose: Purpose<'j>,
    /// The exception that the first program threw, if any. Every later one must end in the same way.
    thrown: Option<ClassName>,
    /// Whether the first program's call under test does something that can be seen. Then every later one's must.
    shows_effect: bool,
    /// The probes that `program` hits.
    probes: FixedBitSet,
    refused: FxHashSet<Program>,
    /// The value of [`Meter::gross`] at which a timed trial ends.
    deadline: f64,
}

impl<'j> Trial<'j> {
    pub fn new(
        builder: &mut SuiteBuilder,
        program: &Program,
        purpose: Purpose<'j>,
        deadline: f64,
    ) -> Result<Self, Stopped> {
        let run = match purpose {
            Purpose::Job(_) => builder.meter.coverage_of(program, LoaderScope::Search, MOST_STEPS)?,
            Purpose::Judged(_) => Run::default(),
        };
        Ok(Trial {
            program: program.clone(),
            score: builder.composer.score(program),
            steps: Vec::new(),
            runs: 0,
            flaws_without_kills: u32::MAX,
            purpose,
            thrown: thrown(&run).cloned(),
            shows_effect: matches!(purpose, Purpose::Job(_)) && builder.may_show_effect(program)?,
            probes: run.probes,
            refused: FxHashSet::default(),
            deadline,
        })
    }

    /// Whether no more candidates may run. A few always may, so that no test keeps the search's raw values.
    pub fn is_over(&self, meter: &Meter) -> bool {
        let is_late = meter.is_timed() && meter.gross() > self.deadline;
        let most = match self.purpose {
            Purpose::Judged(_) => MOST_JUDGED_NATURAL_RUNS,
            Purpose::Job(_) if is_late && meter.is_late(SHRINKING_ENDS) => LAST_NATURAL_RUNS,
            Purpose::Job(_) if is_late => FEWEST_NATURAL_RUNS,
            Purpose::Job(_) => MOST_NATURAL_RUNS,
        };
        self.runs >= most
    }
}

impl SuiteBuilder<'_, '_> {
    /// Takes the most natural of the candidates that still serves, if it beats the program. Returns whether one did.
    pub(super) fn take_best(&mut self, trial: &mut Trial, candidates: Vec<Program>) -> Result<bool, Stopped> {
        if trial.is_over(self.meter) {
            return Ok(false);
        }
        let mut seen = FxHashSet::default();
        let new = candidates.iter().filter(|candidate| !trial.refused.contains(*candidate) && seen.insert(*candidate));
        let mut better: Vec<(u32, &Program)> = new.map(|it| (self.composer.score(it), it)).collect();
        better.retain(|(score, _)| *score < trial.score);
        better.sort_by_key(|(score, _)| *score);
        let mut rest = &better[..];
        let mut count = FIRST_NATURAL_BATCH;
        while !rest.is_empty() && !trial.is_over(self.meter) {
            let (batch, later) = rest.split_at(count.min(rest.len()));
            let programs: Vec<Program> = batch.iter().map(|(_, program)| (*program).clone()).collect();
            if let Some(found) = self.first_that_serves(trial, &programs)? {
                (trial.score, trial.program) = (batch[found].0, programs[found].clone());
                trial.steps.push(trial.program.clone());
                return Ok(true);
            }
            trial.refused.extend(programs);
            (rest, count) = (later, (2 * count).min(LARGEST_NATURAL_BATCH));
        }
        Ok(false)
    }

    fn first_that_serves(&mut self, trial: &mut Trial, programs: &[Program]) -> Result<Option<usize>, Stopped> {
        let job = match trial.purpose {
            Purpose::Job(job) => job,
            Purpose::Judged(judge) => {
                for (position, program) in programs.iter().enumerate() {
                    // Equal values stay equal here, because they are often what makes two objects equal.
                    if parted(&trial.program, program).is_none() {
                        trial.runs += 1;
                        if judge(self.composer, self.meter, program)? {
                            return Ok(Some(position));
                        }
                    }
                }
                return Ok(None);
            }
        };
        let runs = self.meter.coverage(programs, LoaderScope::Search, MOST_STEPS)?;
        trial.runs += runs.iter().map(|run| 1 + (run.steps / STEPS_PER_NATURAL_RUN) as usize).sum::<usize>();
        for (position, (program, run)) in programs.iter().zip(runs).enumerate() {
            let is_whole = run.ending == Ending::Returned || run.at + 1 == program.len();
            if !is_whole
                || thrown(&run) != trial.thrown.as_ref()
                || !job.probes.is_subset(&run.probes)
                || !self.composer.catalog.is_expectable(program, &run.ending, run.at)
            {
                continue;
            }
            if let Some(value) = parted(&trial.program, program).cloned() {
                trial.runs += 2;
                let is_text = !values::is_number(&value);
                if !trial.probes.is_subset(&run.probes) || !self.answers_alike(&trial.program, program, is_text)? {
                    continue;
                }
            }
            if trial.shows_effect && !self.may_show_effect(program)? {
                continue;
            }
            trial.runs += job.mutants.len() * (1 + (run.steps / STEPS_PER_NATURAL_RUN) as usize);
            if self.kills_all(program, &job.mutants)? {
                trial.probes = run.probes;
                return Ok(Some(position));
            }
            if run.probes == trial.probes && run.ending == Ending::Returned {
                trial.flaws_without_kills = trial.flaws_without_kills.min(self.composer.flaws(program).total);
            }
            if trial.is_over(self.meter) {
                break;
            }
        }
        Ok(None)
    }

    /// Whether the calls and getters answer in the same way after two equal values were made to differ. If they do
    /// not, the two had to agree, as a key that is put and then got does.
    fn answers_alike(&mut self, old: &Program, new: &Program, is_strict: bool) -> Result<bool, Stopped> {
        let mut answers = Vec::new();
        for program in [old, new] {
            let observed = self.composer.catalog.observed(program);
            let values = self.meter.values_of(observed, LoaderScope::Search, MOST_STEPS)?.values;
            answers.push(values.iter().map(is_something).collect::<Vec<bool>>());
        }
        let changes = answers[0].iter().zip(&answers[1]).map(|(old, new)| new.cmp(old));
        // Two zeros are mostly equal by chance, so with numbers an answer may go from nothing to something.
        Ok(changes.into_iter().all(|change| change == Ordering::Equal || (change == Ordering::Greater && !is_strict)))
    }
}

fn thrown(run: &Run) -> Option<&ClassName> {
    if let Ending::Threw { class, .. } = &run.ending { Some(class) } else { None }
}

/// A value that stands at two places in the old program, which have different values in the new one.
fn parted<'p>(old: &'p Program, new: &Program) -> Option<&'p Literal> {
    let is_same_shape = old.len() == new.len()
        && old.statements.iter().zip(&new.statements).all(|(a, b)| a.op == b.op && a.args.len() == b.args.len());
    if !is_same_shape {
        return None;
    }
    let now = |(position, arg_index): (usize, usize)| -> &Arg { &new.statements[position].args[arg_index] };
    let places: Vec<_> = edit::literals(old).filter(|(_, literal)| is_value(literal)).collect();
    let is_parted = |(place, literal): &&((usize, usize), &Literal)| {
        places.iter().any(|(other, twin)| twin == literal && now(*other) != now(*place))
    };
    places.iter().find(is_parted).map(|(_, literal)| *literal)
}

/// Whether the value is other than null, false, empty, zero or the -1 that stands for "not found".
pub(in crate::suite) fn is_something(value: &Snapshot) -> bool {
    match value {
        Snapshot::Nothing | Snapshot::Failed | Snapshot::Literal(Literal::Null | Literal::Int(-1)) => false,
        Snapshot::Literal(literal) => values::length(literal) != Some(0) && literal.bits().is_none_or(|it| it.1 != 0),
        Snapshot::Content(expected) => !expected.is_default(),
        Snapshot::Array(items) => !items.is_empty(),
        Snapshot::Value(mockless_model::Value::Optional(items) | mockless_model::Value::List(items)) => {
            !items.is_empty()
        }
        _ => true,
    }
}
