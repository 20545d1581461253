//! Takes out of a finished test each call of its set-up that makes no difference to what it checks.

use fixedbitset::FixedBitSet;
use mockless_model::{Arg, Expected, Literal, Snapshot, TestCase};

use super::SuiteBuilder;
use super::natural::may_fill;
use crate::edit;
use crate::executor::{Ending, LoaderScope, Run, Stopped};
use crate::tuning::*;

impl SuiteBuilder<'_, '_> {
    /// A call goes if the test still hits these probes, kills these mutants and sees the same values without it. So
    /// code that a test runs, but whose effect it never checks, does not count as tested. A call that only works out
    /// a number for another goes even at the cost of a kill.
    pub(super) fn without_needless_calls(
        &mut self,
        mut test: TestCase,
        probes: &FixedBitSet,
        mutants: &[usize],
    ) -> Result<TestCase, Stopped> {
        let mut before: Option<Run> = None;
        let mut position = test.focus;
        while position > 0 {
            position -= 1;
            if test.compares_with(position) || test.expected.contains_key(&position) {
                continue;
            }
            let is_used = test.program.is_used(position);
            if is_used && !self.composer.catalog.entry_at(&test.program, position).reaches_target() {
                continue;
            }
            let with = match before.take() {
                Some(run) => run,
                None => self.meter.values_of(test.program.clone().into(), LoaderScope::Confirm, CONFIRM_STEPS)?,
            };
            let mut shorter = test.clone();
            let is_option = is_used && leave_out_option(&mut shorter, position);
            if is_used && !is_option && !put_in_result(&mut shorter, position, &with) {
                before = Some(with);
                continue;
            }
            let fills = may_fill(&test.program.statements[position]);
            let burden = |test: &TestCase| {
                let base = edit::prefix(&test.program, test.focus + 1);
                self.composer.strangeness(&base) as usize + if fills { self.composer.gaps(&base).len() } else { 0 }
            };
            let shorter = without(&shorter, position);
            // Keep a call that only makes an input plausible, such as one that fills a map.
            if !is_used && burden(&shorter) > burden(&test) {
                before = Some(with);
                continue;
            }
            let run = self.meter.values_of(shorter.program.clone().into(), LoaderScope::Confirm, CONFIRM_STEPS)?;
            if probes.is_subset(&run.probes)
                && looks_alike(&test, position, &with, &run)
                && ((is_used && !is_option) || self.kills_of(&shorter, mutants)?.len() == mutants.len())
                && self.asserted_changes(&shorter)? >= self.asserted_changes(&test)?
            {
                (test, before) = (shorter, Some(run));
            } else {
                before = Some(with);
            }
        }
        Ok(test)
    }
}

/// Takes a builder's switch out of its chain, if the test expects nothing to be found. That is mostly so with the switch
/// off too. Returns false for any other call or test.
fn leave_out_option(test: &mut TestCase, position: usize) -> bool {
    let (program, call) = (&test.program, &test.program.statements[position]);
    let Some(builder) = call.receiver().filter(|&it| program.type_of(it) == program.type_of(position)) else {
        return false;
    };
    let is_switch = call.args[1..].iter().all(|arg| matches!(arg, Arg::Literal(Literal::Boolean(_))));
    let is_idle = is_switch && test.expected.values().all(Expected::is_default);
    if is_idle {
        edit::replace_uses(&mut test.program, position, &Arg::Var(builder));
    }
    is_idle
}

/// Passes on the number that a call gave in place of the call. Returns false if it gave something else.
fn put_in_result(test: &mut TestCase, position: usize, run: &Run) -> bool {
    let Some(Snapshot::Literal(result)) = run.values.get(position) else { return false };
    let is_plain = result.bits().is_some() && result.ty().as_ref() == Some(test.program.type_of(position));
    if is_plain {
        edit::replace_uses(&mut test.program, position, &Arg::Literal(result.clone()));
    }
    is_plain
}

fn without(test: &TestCase, gone: usize) -> TestCase {
    let moved = |position: usize| position - usize::from(position > gone);
    let expected = test.expected.iter().map(|(&position, it)| (moved(position), it.renumbered(moved))).collect();
    TestCase { program: edit::remove(&test.program, 1 << gone), focus: moved(test.focus), expected, ..test.clone() }
}

/// Whether the test's assertions see the same in both runs, of which the second lacks the statement `gone`.
fn looks_alike(test: &TestCase, gone: usize, with: &Run, without: &Run) -> bool {
    let moved = |position: usize| position - usize::from(position > gone);
    let is_alike = |position: usize| {
        with.values.get(position).map(|it| it.clone().renumbered(moved)).as_ref() == without.values.get(moved(position))
    };
    with.ending == without.ending
        && (with.ending == Ending::Returned || moved(with.at) == without.at)
        && test.expected.keys().all(|&position| is_alike(position))
}
