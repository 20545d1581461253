//! Runs reads with the call under test and without it.

use mockless_model::{Program, Snapshot, TestCase, Type};

use super::{Reading, part_of};
use crate::edit;
use crate::executor::{Detail, Ending, LoaderScope, MOST_STATEMENTS, Observed, RunOptions, Stopped};
use crate::suite::SuiteBuilder;
use crate::tuning::*;

const VALUES: RunOptions = RunOptions { scope: LoaderScope::Confirm, detail: Detail::Values, steps: CONFIRM_STEPS };

impl SuiteBuilder<'_, '_> {
    /// Learns the values of these reads, or with none those of the program itself. Returns whether all of them ran.
    pub(super) fn run_reads(&mut self, reading: &mut Reading, reads: &[usize]) -> Result<bool, Stopped> {
        // Earlier objects are read again, so that a second way to one of them is recognised.
        let is_object = |&position: &usize| matches!(reading.after[position], Snapshot::Object { same_as: None, .. });
        let earlier = (reading.start..reads.first().copied().unwrap_or(0)).filter(is_object).take(MOST_REPEATED_READS);
        let (_, mut with) = reading.pick(reads.iter().copied().chain(earlier), MOST_STATEMENTS);
        with.sort_unstable();
        let program = part_of(&reading.program, &with);
        let gone = edit::with_users(&program, 1 << reading.focus);
        let without: Vec<usize> = (0..with.len()).filter(|&at| !edit::has(gone, at)).map(|at| with[at]).collect();
        let mut programs = vec![Observed { program, first_observer: reading.end }];
        if !without.is_empty() && (reads.is_empty() || reads.iter().any(|read| without.contains(read))) {
            programs.push(Observed { program: part_of(&reading.program, &without), first_observer: reading.focus });
        }
        let runs = self.meter.run(&programs, VALUES)?;

        if runs.iter().any(|run| run.ending != Ending::Returned) {
            match reads {
                [] => {}
                [culprit] => _ = self.composer.catalog.readers.unusable.insert(reading.op_id(*culprit)),
                _ => {
                    for half in reads.chunks(reads.len().div_ceil(2)) {
                        self.run_reads(reading, half)?;
                    }
                }
            }
            return Ok(false);
        }
        for (is_after, (run, positions)) in [true, false].into_iter().zip(runs.into_iter().zip([&with, &without])) {
            for (value, &position) in run.values.into_iter().zip(positions) {
                if !reads.is_empty() && !reads.contains(&position) {
                    continue;
                }
                let value = value.renumbered(|var| positions[var]);
                if is_after {
                    reading.expected[position] = self.composer.catalog.expectation(&reading.program, position, &value);
                    reading.after[position] = value;
                } else {
                    reading.before[position] = Some(value);
                }
            }
        }
        Ok(true)
    }

    /// Whether the call under test throws, gives a result of its own or changes a value that can be read. It goes by
    /// the getters and the reads that are known so far, so it is cheap enough for each step of shrinking.
    pub(crate) fn may_show_effect(&mut self, program: &Program) -> Result<bool, Stopped> {
        let catalog = &mut self.composer.catalog;
        let call = &program.statements[catalog.focus(program, program.len())].op;
        let is_fluent = call.has_receiver() && call.returns == call.params[0] && !catalog.footprint(call).is_pure;
        if call.returns != Type::Void && !is_fluent {
            return Ok(true);
        }
        let observed = catalog.observed(program);
        let focus = catalog.focus(&observed.program, observed.first_observer);
        let reads = edit::mask(observed.first_observer..observed.program.len());
        Ok(self.changed_by(observed, focus)?.is_none_or(|changed| changed & reads != 0))
    }

    /// How many of the test's assertions would not hold without its call under test.
    pub(in crate::suite) fn asserted_changes(&mut self, test: &TestCase) -> Result<u32, Stopped> {
        let reads = edit::mask(test.expected.range(test.focus + 1..).map(|(position, _)| *position));
        if reads == 0 {
            return Ok(0);
        }
        let observed = Observed { program: test.program.clone(), first_observer: test.focus + 1 };
        Ok(self.changed_by(observed, test.focus)?.map_or(0, |changed| (changed & reads).count_ones()))
    }

    /// The statements that give another value, or none, if the call is left out. `None` if the program does not end well.
    fn changed_by(&mut self, observed: Observed, focus: usize) -> Result<Option<u128>, Stopped> {
        let gone = edit::with_users(&observed.program, 1 << focus);
        let kept: Vec<usize> = (0..observed.program.len()).filter(|&position| !edit::has(gone, position)).collect();
        if kept.is_empty() {
            return Ok(Some(gone));
        }
        let without = Observed { program: part_of(&observed.program, &kept), first_observer: focus };
        let runs = self.meter.run(&[observed, without], VALUES)?;
        if runs.iter().any(|run| run.ending != Ending::Returned) {
            return Ok(None);
        }
        let is_literal = |value: &Snapshot| !matches!(value, Snapshot::Object { .. } | Snapshot::Failed);
        let after = &runs[0].values;
        let mut changed = gone & edit::mask((0..after.len()).filter(|&position| is_literal(&after[position])));
        for (before, &position) in runs[1].values.iter().zip(&kept) {
            changed |= u128::from(before.clone().renumbered(|var| kept[var]) != after[position]) << position;
        }
        Ok(Some(changed))
    }
}
