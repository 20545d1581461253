//! Finds which of the changes that an example runs cause its difference, by taking each back in turn.

use mockless_model::{Member, Program};

use super::Change;
use super::outcome::Outcome;
use crate::budget::Meter;
use crate::catalog::Catalog;
use crate::edit;
use crate::executor::{LoaderScope, Run, Stopped};
use crate::tuning::*;

/// A change is cleared if the outcome stays as it is now when its method gets its old body back. A new method has no
/// such body: it is a cause if taking back a cause keeps it from running.
pub(super) fn of(
    catalog: &Catalog,
    meter: &mut Meter,
    changes: &[Change],
    program: &Program,
    now: &Outcome,
) -> Result<Vec<usize>, Stopped> {
    let Some(trace) = meter.coverage_of(program, LoaderScope::Confirm, MOST_STEPS)?.trace else {
        return Ok(Vec::new());
    };
    let has_run_lines =
        |change: &usize| trace.changes.iter().any(|it| changes[*it].revertible == changes[*change].revertible);
    let mut ran: Vec<usize> = trace.entered.iter().copied().filter(|change| !has_run_lines(change)).collect();
    ran.extend(&trace.changes);
    ran.sort_unstable();
    let mut methods: Vec<&Member> = ran.iter().filter_map(|&change| changes[change].revertible.as_ref()).collect();
    methods.dedup();
    if ran.len() < 2 || methods.is_empty() || methods.len() > MOST_REVERTED_METHODS {
        return Ok(trace.met().to_vec());
    }
    let (mut causes, mut unclear) = (Vec::new(), Vec::new());
    for method in methods {
        let run = meter.executor.run_reverted(method, &program.clone().into(), MOST_STEPS)?;
        let outcome = run.as_ref().and_then(|run| Outcome::of(catalog, program, program.len() - 1, run));
        let own = ran.iter().filter(|&&change| changes[change].revertible.as_ref() == Some(method));
        match (run, outcome) {
            (_, Some(outcome)) if outcome == *now => {}
            (Some(run), Some(outcome)) if !matches!(outcome, Outcome::Broke(_)) => {
                let is_lost = |it: &&usize| changes[**it].revertible.is_none() && !changes_in(&run).contains(it);
                causes.extend(own.chain(ran.iter().filter(is_lost)));
            }
            // The old body does not fit the rest of the new class.
            _ => unclear.extend(own),
        }
    }
    if causes.is_empty() {
        causes = unclear;
        causes.extend(ran.iter().filter(|&&change| changes[change].revertible.is_none()));
    }
    causes.sort_unstable();
    causes.dedup();
    Ok(if causes.is_empty() { trace.met().to_vec() } else { causes })
}

/// The position of the last statement that meets changed code, or else of the last statement.
pub(super) fn last_changed_call(meter: &mut Meter, program: &Program) -> Result<usize, Stopped> {
    let prefixes: Vec<Program> = (1..=program.len()).map(|length| edit::prefix(program, length)).collect();
    let runs = meter.coverage(&prefixes, LoaderScope::Search, MANY_STEPS)?;
    let hits: Vec<u32> = runs.iter().map(|run| run.trace.as_ref().map_or(0, |trace| trace.hits)).collect();
    let has_more = |&position: &usize| hits[position] > position.checked_sub(1).map_or(0, |before| hits[before]);
    Ok((0..hits.len()).rfind(has_more).unwrap_or(program.len() - 1))
}

fn changes_in(run: &Run) -> &[usize] {
    run.trace.as_ref().map_or(&[], |trace| &trace.changes)
}
