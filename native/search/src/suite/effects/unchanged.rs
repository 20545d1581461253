//! Where a call refuses to act, finds the state that it would otherwise have changed.

use std::collections::BTreeMap;

use mockless_model::{Arg, Expected, Literal, OpKind, Origin, Strength, TestCase, Type, Value};

use super::{Change, Reading};
use crate::catalog::{Catalog, OpId};
use crate::executor::{Ending, LoaderScope, Stopped};
use crate::suite::SuiteBuilder;
use crate::tuning::*;

impl Catalog<'_> {
    /// The reads that this call left as they were, though it changes them in other programs or writes their fields.
    pub(in crate::suite) fn spared_state(&self, reading: &Reading) -> Vec<usize> {
        let call = self.entry_at(&reading.program, reading.focus);
        let changed = self.readers.changed.get(&OpId::of(&call.op)).map_or(&[][..], Vec::as_slice);
        let is_kept = |&position: &usize| {
            reading.change(position) == Change::Unchanged
                && reading.is_whole(position)
                && self.is_read_publicly(reading, position)
        };
        let kept: Vec<usize> = (reading.start..reading.program.len()).filter(is_kept).collect();
        let mut spared: Vec<usize> = Vec::new();
        for chain in changed {
            spared.extend(kept.iter().find(|&&position| reading.chain(position) == *chain));
        }
        if changed.is_empty() && call.op.returns == Type::Void {
            let is_written = |&&position: &&usize| {
                let footprint = self.footprint(&reading.program.statements[position].op);
                footprint.shows_field
                    && call.reach.writes.contains(&footprint.reads[0].name)
                    && !reading.expected[position].as_ref().is_some_and(Expected::is_default)
            };
            spared.extend(kept.iter().find(is_written));
        }
        // A setter that is given the value which is there already has not refused anything.
        let is_given = |&position: &usize| {
            let args = &reading.program.statements[reading.focus].args;
            match &reading.expected[position] {
                Some(Expected::Equals(value)) => args.contains(&Arg::Literal(value.clone())),
                Some(Expected::Same(var)) => args.contains(&Arg::Var(*var)),
                _ => false,
            }
        };
        if call.op.returns != Type::BOOLEAN && reading.end > reading.focus && spared.iter().any(is_given) {
            return Vec::new();
        }
        // One default value is enough to show that nothing was set.
        spared.sort_by_key(|&position| reading.expected[position].as_ref().is_some_and(Expected::is_default));
        let telling = spared.iter().filter(|&&at| !reading.expected[at].as_ref().is_some_and(Expected::is_default));
        spared.truncate(telling.count().clamp(1, MOST_UNCHANGED_ASSERTIONS));
        spared
    }

    /// Whether a reader would care that this value was spared. That there is still nothing is news only of a fake.
    pub(super) fn is_worth_keeping(&self, reading: &Reading, position: usize) -> bool {
        let origin = self.origin_of_type(reading.program.type_of(reading.root_of(position)));
        if self.is_bookkeeping(reading, position) {
            return false;
        }
        let is_nothing = |it: &Expected| it.is_default() || matches!(it, Expected::Value(Value::Enum(..)));
        origin == Origin::Test || !reading.expected[position].as_ref().is_some_and(is_nothing)
    }

    /// Whether the way to the value leads through public members alone.
    pub(super) fn is_read_publicly(&self, reading: &Reading, position: usize) -> bool {
        reading.lineage(position).all(|at| at <= reading.focus || self.is_public(&reading.program.statements[at].op))
    }

    /// Whether the call can take more than one way, so that doing nothing may be a decision of its own.
    pub(in crate::suite) fn can_refuse(&self, reading: &Reading) -> bool {
        let methods = &self.entry_at(&reading.program, reading.focus).reach.methods;
        methods.is_empty()
            || self
                .layout
                .branches
                .iter()
                .any(|branch| methods.iter().any(|(method, _)| *method == branch.place.method))
    }

    /// The reads that a mutant may need beside the effects: all other new values, and then the project's unchanged ones.
    pub(in crate::suite) fn further_reads(&self, reading: &Reading) -> Vec<usize> {
        let is_foreign = |position: usize| {
            reading
                .lineage(position)
                .skip(1)
                .any(|at| self.origin_of_type(reading.program.type_of(at)) == Origin::Dependency)
        };
        // A lookup whose answer has not changed, or a value that the set-up passed, says nothing about the call.
        let is_beside_the_point = |position: usize| {
            let statement = &reading.program.statements[position];
            let is_lookup = statement.args.len() > 1
                && statement.op.member().is_some_and(|member| self.origin(&member.owner) != Origin::Jdk);
            let is_input = |value: &Literal| {
                crate::edit::literals(&reading.program).any(|((at, _), passed)| at < reading.focus && passed == value)
            };
            match reading.change(position) {
                Change::Changed => false,
                Change::New => is_lookup,
                Change::Unchanged => {
                    is_lookup
                        || matches!(&reading.expected[position], Some(Expected::Equals(it @ Literal::String(_))) if is_input(it))
                }
            }
        };
        let is_fit = |&position: &usize| {
            let is_length = matches!(reading.expected[position], Some(Expected::Length(_)));
            // A `toString` is asserted in place of an object's properties or not at all.
            (reading.is_whole(position) || is_length)
                && (reading.is_news(position) || !is_foreign(position))
                && self.is_read_publicly(reading, position)
                && !is_beside_the_point(position)
                && !self.is_bookkeeping(reading, position)
                && !reading.lineage(position).any(|at| at > reading.focus && reading.name(at) == "toString")
        };
        let mut reads: Vec<usize> = (reading.focus + 1..reading.program.len()).filter(is_fit).collect();
        reads.retain(|&position| reading.column_getter(position).is_none_or(|getter| &*getter.name != "toString"));
        reads.retain(|&position| !reading.is_hard_to_read(position));
        reads.sort_by_key(|&position| (!reading.is_news(position), reading.column_getter(position).is_none()));
        reads
    }
}

impl SuiteBuilder<'_, '_> {
    /// Makes each test that expects an exception go on to assert that the state which the call changes is as it was.
    pub(in crate::suite) fn assert_spared_state(&mut self, tests: &mut [TestCase]) -> Result<(), Stopped> {
        for test in tests {
            if !self.meter.is_late(SHRINKING_ENDS)
                && let Some(longer) = self.with_spared_state(test)?
            {
                *test = longer;
            }
        }
        Ok(())
    }

    fn with_spared_state(&mut self, test: &TestCase) -> Result<Option<TestCase>, Stopped> {
        let (catalog, focus) = (&self.composer.catalog, test.focus);
        let call = &test.program.statements[focus].op;
        let throws = test.expected.get(&focus).is_some_and(|it| it.strength() == Strength::Exception);
        let changes_state = catalog.is_known_to_change_state(&test.program);
        if !throws || !changes_state || focus + 1 != test.program.len() || matches!(call.kind, OpKind::Construct(_)) {
            return Ok(None);
        }
        // Nobody doubts that a check for null comes before the work.
        if test.program.statements[focus].args.contains(&Arg::Literal(Literal::Null)) {
            return Ok(None);
        }
        let reading = self.read_after_exception(test)?;
        let mut spared = self.composer.catalog.spared_state(&reading);
        let catalog = &self.composer.catalog;
        // What a stream or a library's object holds after a failure is no promise.
        let is_own = |position: usize| {
            let ty = reading.program.type_of(reading.root_of(position));
            catalog.origin_of_type(ty) <= Origin::Test || catalog.is_a(ty, "java/util/Collection")
        };
        spared.retain(|&position| is_own(position) && catalog.is_worth_keeping(&reading, position));
        let (mut observed, picked) = reading.pick(spared.iter().copied(), MOST_OBSERVERS);
        observed.first_observer = focus;
        let run = self.meter.values_of(observed.clone(), LoaderScope::Varied, CONFIRM_STEPS)?;
        if spared.is_empty() || run.ending != Ending::Returned || run.dependence.is_some() {
            return Ok(None);
        }
        let mut expected: BTreeMap<usize, Expected> = test.expected.clone();
        for (position, source) in picked.iter().enumerate().filter(|(_, source)| spared.contains(source)) {
            let again = self.composer.catalog.expectation(&observed.program, position, &run.values[position]);
            let Some(value) = again.filter(|it| Some(it) == reading.expected[*source].as_ref()) else {
                return Ok(None);
            };
            expected.insert(position, value);
        }
        Ok(Some(TestCase { program: observed.program, expected, ..test.clone() }))
    }

    fn read_after_exception(&mut self, test: &TestCase) -> Result<Reading, Stopped> {
        let mut reading = Reading::of_program(test.program.clone(), test.focus);
        reading.roots = self.composer.catalog.roots(&test.program, test.focus);
        // The call counts as a read, since the program goes on when one of those throws.
        reading.end = test.focus;
        self.explore(reading)
    }
}
