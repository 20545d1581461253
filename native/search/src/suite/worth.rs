//! Leaves out the tests that would look too odd to a maintainer for what they add. Fewer good tests beat more poor ones.

use std::cmp::Reverse;

use mockless_model::{Arg, Expected, OpKind, TestCase};
use tracing::debug;

use super::SuiteBuilder;
use super::natural::Gap;
use super::writing::Written;
use crate::edit;
use crate::tuning::*;

impl SuiteBuilder<'_, '_> {
    /// How much a maintainer would hold against the test, on the scale of `strangeness`. `None` if the project is
    /// better off without it, whatever it covers.
    pub(super) fn oddness(&self, test: &TestCase) -> Option<u32> {
        let catalog = &self.composer.catalog;
        let base = edit::prefix(&test.program, test.focus + 1);
        let mut violations = mockless_rules::violations_of_case(catalog.index, test);
        if crate::tests_accessors(catalog.subject) {
            violations.retain(|it| !it.rule.is_about_subject());
        }
        let is_about_a_helper = matches!(base.statements[test.focus].op.kind, OpKind::Block(_));
        if is_about_a_helper || catalog.is_absurd(&base) || violations.iter().any(|it| it.is_worthless) {
            debug!(program = edit::brief(&test.program), ?violations, "refused a worthless test");
            return None;
        }
        let (for_rows, rows) = (catalog.row_statements(&base), catalog.rows_in(&base).len());
        let calls = base.statements.iter().enumerate().filter(|(at, _)| !edit::has(for_rows, *at));
        let calls = calls.filter(|(_, it)| it.op.member().is_some() && !it.args.is_empty()).count() + rows;
        let length = calls.saturating_sub(MOST_PLAIN_CALLS) + test.expected.len().saturating_sub(MOST_PLAIN_ASSERTIONS);
        // A reader has to follow each cast, and each step from one object to the next, to see what is asserted.
        let reads = test.focus + 1..test.program.len();
        let steps = reads.filter(|position| !test.expected.contains_key(position)).count();
        let length = length + steps.saturating_sub(MOST_PLAIN_READS);
        let is_bare = self.composer.gaps(&base).iter().any(|(_, gap)| matches!(gap, Gap::Arguments));
        // Each further internal member is one more that a refactoring can take away.
        let is_internal = |&position: &usize| catalog.entry_at(&base, position).costs.access >= INTERNAL_CALL_COST;
        let internals = (0..base.len()).filter(is_internal).count().saturating_sub(1);
        Some(
            self.composer.strangeness(&base)
                + catalog.unreality(&base)
                + catalog.clutter(test)
                + FURTHER_INTERNAL_ODDNESS * internals as u32
                + BARE_BEAN_ODDNESS * u32::from(is_bare)
                + VIOLATION_ODDNESS * violations.len() as u32
                + EXTRA_LINE_ODDNESS * length as u32,
        )
    }

    /// Drops each test that only reads back the few arguments of a constructor or factory, if other tests run that too.
    pub(super) fn drop_read_backs(&self, written: &mut Vec<Written>) {
        for position in (0..written.len()).rev() {
            let it = &written[position];
            if reads_arguments_back(&it.test)
                && !crate::tests_accessors(self.composer.catalog.subject)
                && (&it.probes & self.wanted).is_subset(&self.covered_by(written, position))
                && written.len() > 1
            {
                written.remove(position);
            }
        }
    }

    /// Drops odd tests that add little, the oddest first. A class keeps its last test.
    pub(super) fn drop_odd(&mut self, written: &mut Vec<Written>) {
        // Do not hold against a test what even the plainest test on an object needs, such as a long helper.
        let on_objects = written.iter().filter(|it| it.test.program.statements[it.test.focus].op.has_receiver());
        let unavoidable = on_objects.map(|it| it.oddness).min().unwrap_or(0).min(MOST_UNAVOIDABLE_ODDNESS);
        written.iter_mut().for_each(|it| it.excess = it.oddness.saturating_sub(unavoidable));
        for position in 0..written.len() {
            // A test that only kills is one more like the others of its method, and seldom has a name of its own.
            let others = written.iter().filter(|other| other.is_like(&written[position])).count() - 1;
            if written[position].own.is_subset(&self.covered_by(written, position)) {
                written[position].excess += SIMILAR_TEST_ODDNESS * others.min(MOST_SIMILAR_TESTS_COUNTED) as u32;
            }
        }
        written.sort_by_key(|it| Reverse(it.excess));
        let mut position = 0;
        while position < written.len() && written.len() > 1 && written[position].excess > PLAIN_ODDNESS {
            let it = &written[position];
            let probes = (&it.probes & self.wanted).difference_count(&self.covered_by(written, position));
            let kills = it.kills.iter().filter(|&&id| id < self.mutants.len()).count();
            let is_alone = written.iter().filter(|other| other.is_like(it)).count() == 1;
            let allowed = PLAIN_ODDNESS
                + ODDNESS_PER_PROBE * probes as u32
                + ODDNESS_PER_KILL * kills as u32
                + ODDNESS_PER_MISTAKE * (it.kills.len() - kills).min(MOST_MISTAKES_COUNTED) as u32
                + if is_alone { ODDNESS_OF_ONLY_TEST } else { 0 };
            debug!(it.excess, probes, kills, program = edit::brief(&it.test.program), "weighed an odd test");
            if it.excess > allowed {
                written.remove(position);
                self.left_out += 1;
            } else {
                position += 1;
            }
        }
    }
}

fn reads_arguments_back(test: &TestCase) -> bool {
    let call = &test.program.statements[test.focus];
    let is_given = |expected: &Expected| match expected {
        Expected::Equals(read) => call.args.contains(&Arg::Literal(read.clone())),
        Expected::Same(read) => call.args.contains(&Arg::Var(*read)),
        _ => false,
    };
    let makes = match &call.op.kind {
        OpKind::CallStatic(_) => !test.expected.contains_key(&test.focus) && call.op.returns.is_reference(),
        kind => matches!(kind, OpKind::Construct(_)),
    };
    makes && call.args.len() <= MOST_ARGUMENTS_READ_BACK && test.expected.values().all(is_given)
}
