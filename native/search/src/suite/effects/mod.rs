//! Finds out what a call did. It reads the result and all the objects that the call can reach, with the call and
//! without it, and goes by their values at run time: first a list's size, then its elements, then their getters.

mod clutter;
mod columns;
mod confirm;
mod describe;
mod keys;
mod memory;
mod next_reads;
mod objects;
mod runs;
mod texts;
mod unchanged;

use std::ops::Range;

pub(super) use confirm::Findings;
use mockless_model::{Arg, Expected, Program, Snapshot, Statement};

use super::SuiteBuilder;
use crate::catalog::OpId;
use crate::executor::{Observed, Stopped};
use crate::tuning::*;

/// A program, followed by every read that has been tried on it. It may be too long to run, so parts are picked from it.
#[derive(Clone)]
pub(super) struct Reading {
    pub program: Program,
    pub focus: usize,
    /// The position of the first statement that was added to the program.
    pub end: usize,
    /// The position of the first read. A `flush` may stand between `end` and it.
    start: usize,
    /// The variables from before the call that it can reach, the nearest first.
    roots: Vec<usize>,
    /// For each way to read ambient state, its statements. The first starts from no variable.
    of_state: Vec<Range<usize>>,
    after: Vec<Snapshot>,
    /// What each statement gives if the call is left out. `None` if it then cannot run.
    before: Vec<Option<Snapshot>>,
    /// What could be asserted of each statement.
    pub expected: Vec<Option<Expected>>,
}

/// How the value of a read compares with the one that it has without the call under test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    /// There was nothing to read before, as with the result or an element that was added.
    New,
    Changed,
    Unchanged,
}

impl SuiteBuilder<'_, '_> {
    /// Reads what the call under test did, in a program that runs to its end.
    pub(super) fn read_effects(&mut self, base: &Program) -> Result<Reading, Stopped> {
        let catalog = &mut self.composer.catalog;
        // Put the buffers of the call under test in variables, so that what it writes into them can be read.
        let focus = catalog.focus(base, base.len());
        let base = catalog.with_buffers_named(base, |position| position == focus);
        let base = catalog.with_fakes_named(&base, catalog.focus(&base, base.len()));
        let focus = catalog.focus(&base, base.len());
        let roots = catalog.roots(&base, focus);
        let plain = self.explore(Reading::new(base.clone(), focus, base.len(), roots.clone()))?;

        // A writer may hold back its output. If so, the call shows in another object only after a `flush`.
        let catalog = &mut self.composer.catalog;
        let flush_of = |var: usize| Some((var, catalog.calls(catalog.type_of(&base, var)).flush?));
        let Some((writer, flush)) = base.statements[focus].vars().find_map(flush_of) else { return Ok(plain) };
        let mut flushed = base.clone();
        flushed.push(&catalog.op(flush).op, vec![Arg::Var(writer)]);
        let flushed = self.explore(Reading::new(flushed, focus, base.len(), roots))?;
        let output = |reading: &Reading| -> Vec<Option<Expected>> {
            let effects = self.composer.catalog.describe(reading).into_iter();
            let elsewhere = effects.filter(|&position| ![writer, focus].contains(&reading.root_of(position)));
            elsewhere.map(|position| reading.expected[position].clone()).collect()
        };
        let written = output(&flushed);
        Ok(if written.is_empty() || written == output(&plain) { plain } else { flushed })
    }

    /// Adds reads in rounds. Each round reads further into the values that the last one gave.
    fn explore(&mut self, mut reading: Reading) -> Result<Reading, Stopped> {
        let catalog = &self.composer.catalog;
        let is_literal = |var: usize| catalog.is_plain(reading.program.type_of(var));
        let of_state = catalog.reads_of_state(&reading.program, reading.focus);
        if (reading.roots.is_empty() && of_state.is_empty() && (reading.focus..reading.end).all(is_literal))
            || !self.run_reads(&mut reading, &[])?
        {
            return Ok(reading);
        }
        let mut latest: Vec<usize> = (reading.focus..reading.end).chain(reading.roots.iter().copied()).collect();
        for read in of_state {
            let first = reading.program.len();
            for Statement { op, args } in read.statements {
                reading
                    .push(Statement { op, args: args.iter().map(|arg| arg.renumbered(|var| var + first)).collect() });
            }
            let positions = first..reading.program.len();
            self.run_reads(&mut reading, &Vec::from_iter(positions.clone()))?;
            latest.push(positions.end - 1);
            reading.of_state.push(positions);
        }
        for _ in 0..MOST_READING_ROUNDS {
            let first = reading.program.len();
            for position in latest {
                for (op, args) in self.composer.catalog.next_reads(&reading, position) {
                    let catalog = &self.composer.catalog;
                    let is_usable = !catalog.readers.unusable.contains(&op)
                        && catalog.op(op).stats.efficiency() > LEAST_OBSERVER_EFFICIENCY;
                    if is_usable && reading.program.len() < reading.start + MOST_READS {
                        reading.push(Statement { op: catalog.op(op).op.clone(), args });
                    }
                }
            }
            latest = (first..reading.program.len()).collect();
            for batch in latest.chunks(READS_PER_RUN) {
                self.run_reads(&mut reading, batch)?;
            }
        }
        Ok(reading)
    }
}

impl Reading {
    fn new(program: Program, focus: usize, end: usize, roots: Vec<usize>) -> Reading {
        let start = program.len();
        let (after, before, expected) = (vec![Snapshot::Failed; start], vec![None; start], vec![None; start]);
        Reading { program, focus, end, start, roots, of_state: Vec::new(), after, before, expected }
    }

    /// A reading of nothing but the program's own statements.
    pub fn of_program(program: Program, focus: usize) -> Reading {
        let end = program.len();
        Reading::new(program, focus, end, Vec::new())
    }

    fn push(&mut self, statement: Statement) {
        self.program.statements.push(statement);
        self.after.push(Snapshot::Failed);
        self.before.push(None);
        self.expected.push(None);
    }

    /// Adds a statement that only puts a value in another form, and so has changed if that value has.
    pub fn push_derived(&mut self, statement: Statement) {
        let source = statement.vars().next();
        self.push(statement);
        if let Some(source) = source {
            let last = self.program.len() - 1;
            (self.after[last], self.before[last]) = (self.after[source].clone(), self.before[source].clone());
        }
    }

    pub fn change(&self, position: usize) -> Change {
        match &self.before[position] {
            None | Some(Snapshot::Failed) => Change::New,
            Some(before) if *before == self.after[position] => Change::Unchanged,
            Some(_) => Change::Changed,
        }
    }

    /// The statement whose value this one reads. The call under test and its set-up read none.
    fn parent(&self, position: usize) -> Option<usize> {
        if position <= self.focus { None } else { self.program.statements[position].args.first()?.var() }
    }

    fn children(&self, parent: usize) -> impl Iterator<Item = usize> + '_ {
        (parent.max(self.focus) + 1..self.program.len()).filter(move |&position| self.parent(position) == Some(parent))
    }

    /// The statement, the one that it reads, and so on back to the result or to a variable of the set-up.
    fn lineage(&self, position: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(position), |&child| self.parent(child))
    }

    /// The operations of the reads in the statement's lineage.
    fn chain(&self, position: usize) -> Vec<OpId> {
        self.lineage(position).filter(|&at| at > self.focus).map(|at| self.op_id(at)).collect()
    }

    pub fn root_of(&self, position: usize) -> usize {
        self.lineage(position).last().unwrap_or(position)
    }

    fn name(&self, position: usize) -> &str {
        self.program.statements[position].op.member().map_or("", |member| &member.name)
    }

    fn op_id(&self, position: usize) -> OpId {
        OpId::of(&self.program.statements[position].op)
    }

    /// The program with as many of the `wanted` reads as fit, and the position here of each of its statements. The
    /// reads of one object stand together, as a person would write them.
    pub fn pick(&self, wanted: impl IntoIterator<Item = usize>, most: usize) -> (Observed, Vec<usize>) {
        let room = most.min(crate::executor::MOST_STATEMENTS.saturating_sub(self.start + ROOM_FOR_LINE_ENDS));
        let mut reads: Vec<usize> = Vec::new();
        for position in wanted {
            let mut missing = with_needs(&self.program, self.start, position);
            missing.retain(|needed| !reads.contains(needed));
            if reads.len() + missing.len() <= room {
                reads.extend(missing);
            }
        }
        reads.sort_by_cached_key(|&position| {
            let mut path: Vec<usize> = self.lineage(position).collect();
            let root = path.pop();
            path.reverse();
            (root.and_then(|root| self.roots.iter().position(|other| *other == root)), root, path)
        });
        let picked: Vec<usize> = (0..self.start).chain(reads).collect();
        (Observed { program: part_of(&self.program, &picked), first_observer: self.end }, picked)
    }
}

/// A read, and the statements from `start` on that must run before it: what it reads, and an iterator's earlier steps.
pub(super) fn with_needs(program: &Program, start: usize, read: usize) -> Vec<usize> {
    let is_named = |position: usize, names: &[&str]| {
        program.statements[position].op.member().is_some_and(|member| names.contains(&&*member.name))
    };
    let mut needed = vec![read];
    let mut next = 0;
    while let Some(&position) = needed.get(next) {
        next += 1;
        let statement = &program.statements[position];
        let mut more: Vec<usize> = statement.vars().collect();
        if is_named(position, &["next", "hasNext"]) {
            let is_step = |&at: &usize| is_named(at, &["next"]) && program.statements[at].args == statement.args;
            more.extend((start..position).filter(is_step));
        }
        for other in more {
            if other >= start && !needed.contains(&other) {
                needed.push(other);
            }
        }
    }
    needed.retain(|&position| position >= start);
    needed
}

/// These statements, in this order. They must include all that they use.
fn part_of(program: &Program, positions: &[usize]) -> Program {
    let moved = |var: usize| positions.iter().position(|other| *other == var).unwrap_or(var);
    let mut part = Program::default();
    for statement in positions.iter().map(|&position| &program.statements[position]) {
        part.push(&statement.op, statement.args.iter().map(|arg| arg.renumbered(moved)).collect());
    }
    part
}
