//! Finds each method's ordinary case: a call with plausible values that gives or changes something. The search for
//! coverage is content with `times(0)`, which tells a reader nothing of what the method is for.

use mockless_model::{Arg, Expected, Literal, Member, Program, Strength};
use tracing::debug;

use super::SuiteBuilder;
use super::draft::Draft;
use super::natural::Gap;
use super::shrink::Job;
use crate::catalog::OpId;
use crate::executor::{Ending, LoaderScope, Stopped};
use crate::explore::Archive;
use crate::strangeness::is_zero;
use crate::tuning::*;
use crate::{edit, values};

impl SuiteBuilder<'_, '_> {
    /// Adds a draft for each method that no existing test calls, and that has no ordinary case among these.
    pub(super) fn add_ordinary_cases(&mut self, archive: &Archive, drafts: &mut Vec<Draft>) -> Result<(), Stopped> {
        let has_database = self.composer.catalog.database().is_some();
        let deadline = self.meter.spent() + if has_database { ROW_CASES_SHARE } else { ORDINARY_CASES_SHARE };
        for op in self.composer.catalog.entries.clone() {
            let Some(method) = self.untested_method(op) else { continue };
            if self.meter.is_late(deadline) {
                break;
            }
            if !drafts.iter().any(|draft| self.method_of(draft) == Some(&method) && self.is_ordinary(draft)) {
                if !self.composer.catalog.tables_of(&method).is_empty()
                    && let Some(draft) = self.row_case(op)?.filter(|draft| self.is_ordinary(draft))
                {
                    drafts.push(draft);
                    continue;
                }
                let candidates = self.ordinary_candidates(archive, drafts, op);
                let found = self.first_ordinary(candidates, &method)?;
                debug!(method = %method.name, is_found = found.is_some(), "looked for an ordinary case");
                drafts.extend(found);
            }
        }
        Ok(())
    }

    pub(super) fn is_ordinary(&self, draft: &Draft) -> bool {
        let effects = || draft.effects.iter().filter_map(|&position| draft.expected[position].as_ref());
        let says_nothing = |it: &Expected| {
            it.is_default()
                || it
                    .other()
                    .is_some_and(|var| self.composer.is_empty_constant(&draft.observed.program.statements[var]))
        };
        draft.shows_effect()
            && effects().all(|it| it.strength() != Strength::Exception)
            && (!effects().all(|it| says_nothing(it) || lists_questions(it))
                || super::queries::shows_rows(draft)
                    && self.composer.catalog.database().is_some()
                    && draft.base.type_of(draft.base.len() - 1) == &mockless_model::Type::Void)
            && self.has_ordinary_inputs(&draft.base)
    }

    /// The method that the draft tests.
    pub(super) fn method_of<'d>(&self, draft: &'d Draft) -> Option<&'d Member> {
        draft.base.statements[self.composer.catalog.focus(&draft.base, draft.base.len())].op.member()
    }

    /// The operation's method, if it has logic that was asked for, and the existing tests never run it.
    pub(super) fn untested_method(&self, op: OpId) -> Option<Member> {
        let (catalog, layout) = (&self.composer.catalog, self.composer.catalog.layout);
        let called = catalog.op(op).op.member()?;
        let declared = catalog.index.resolve_method(called)?;
        let method = layout.methods.iter().position(|it| *it == declared.info.member_of(&declared.declarer))?;
        let probes = || (0..layout.probes.len()).filter(|&probe| layout.probes[probe].method == method);
        let is_open =
            probes().any(|probe| self.wanted.contains(probe)) && probes().all(|probe| !layout.baseline.contains(probe));
        let is_for_callers = declared.info.flags.is_public() || catalog.op(op).costs.access == 0;
        (is_open && is_for_callers && catalog.op(op).stats.has_worked()).then(|| called.clone())
    }

    fn has_ordinary_inputs(&self, program: &Program) -> bool {
        let focus = &program.statements[self.composer.catalog.focus(program, program.len())];
        let is_blank = |(_, literal): (_, &Literal)| *literal == Literal::Null || values::length(literal) == Some(0);
        !edit::literals(program).any(is_blank)
            && !focus.args.iter().any(|arg| matches!(arg, Arg::Literal(it) if is_zero(it)))
            && !focus.vars().any(|var| self.composer.is_empty_constant(&program.statements[var]))
            && !self.composer.gaps(program).iter().any(|(_, gap)| matches!(gap, Gap::Elements))
            && self.composer.strangeness(program) + self.composer.catalog.unreality(program) <= ORDINARY_ODDNESS
    }

    /// Calls of the operation with plausible values: in programs that the search kept, after the set-up of other
    /// tests, and on new objects. The plainest comes first.
    fn ordinary_candidates(&mut self, archive: &Archive, drafts: &[Draft], op: OpId) -> Vec<Program> {
        let ends_in_it = |program: &&Program| program.statements.last().is_some_and(|last| OpId::of(&last.op) == op);
        let kept = archive.corpus.iter().filter(|entry| entry.is_usable).map(|entry| &entry.program);
        let mut programs: Vec<Program> = kept.filter(ends_in_it).cloned().collect();
        programs.sort_by_key(edit::size);
        programs.truncate(ORDINARY_CANDIDATES_OF_A_KIND);
        programs.extend(drafts.iter().map(|draft| &draft.base).filter(ends_in_it).take(2).cloned());

        let models: Vec<&Draft> = drafts.iter().filter(|draft| self.is_ordinary(draft)).collect();
        let mut starts = vec![Program::default(); ORDINARY_CANDIDATES_OF_A_KIND];
        for _ in 0..ORDINARY_CANDIDATES_OF_A_KIND {
            starts.extend(self.composer.chance.pick(&models).map(|draft| draft.base.clone()));
        }
        for mut program in starts {
            if self.composer.try_call(&mut program, op, None, 0).is_some() {
                let last = program.len() - 1;
                programs.push(edit::keep(&program, self.composer.catalog.slice(&program, last)));
            }
        }
        let suited: Vec<Program> = programs.iter().flat_map(|it| self.composer.with_suited_values(it)).collect();
        programs.extend(suited);
        for position in 0..programs.len() {
            let filled = self.composer.with_gap_filled(&programs[position]);
            programs.extend(filled.into_iter().min_by_key(|it| self.composer.score(it)));
        }
        programs.retain(|program| self.has_ordinary_inputs(program));
        programs.sort_by_cached_key(|program| self.composer.burden(program));
        programs.dedup();
        programs
    }

    fn first_ordinary(&mut self, candidates: Vec<Program>, method: &Member) -> Result<Option<Draft>, Stopped> {
        let runs = self.meter.coverage(&candidates, LoaderScope::Search, FEW_STEPS)?;
        let mut returning: Vec<_> =
            candidates.into_iter().zip(runs).filter(|(_, run)| run.ending == Ending::Returned).collect();
        // Try one program for each path, since a second would most likely give nothing too.
        let mut paths = Vec::new();
        returning.retain(|(_, run)| {
            paths.push(run.probes.clone());
            paths.iter().filter(|path| **path == run.probes).count() <= ORDINARY_DRAFTS_PER_PATH
        });
        for (program, _) in returning.into_iter().take(MOST_ORDINARY_DRAFTS) {
            let Some(draft) = self.drafts(&[program])?.pop().flatten() else { continue };
            if self.method_of(&draft) == Some(method) && self.is_ordinary(&draft) {
                return self.tidied(draft).map(Some);
            }
        }
        Ok(None)
    }

    /// The draft shrunk and with natural values, as far as it stays an ordinary case.
    fn tidied(&mut self, mut draft: Draft) -> Result<Draft, Stopped> {
        let job = Job { probes: draft.own.clone(), mutants: Vec::new() };
        let mut shrunk = draft.clone();
        self.shrink_draft(&mut shrunk, &job)?;
        if self.is_ordinary(&shrunk) && self.method_of(&shrunk) == self.method_of(&draft) {
            draft = shrunk;
        }
        let mut natural = draft.clone();
        self.make_natural(&mut natural, &job, self.composer.catalog.entries.len())?;
        Ok(if self.is_ordinary(&natural) { natural } else { draft })
    }
}

/// Whether this is a fake's list of calls, and those only ask for something.
fn lists_questions(expected: &Expected) -> bool {
    let asks = |call: &mockless_model::Literal| {
        call.text().is_some_and(|it| it.to_string().ends_with(')') && mockless_model::is_question(&it.to_string()))
    };
    matches!(expected, Expected::Elements(calls) if calls.iter().all(asks))
}
