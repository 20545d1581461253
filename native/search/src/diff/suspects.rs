//! Finds the statement at which two runs differ visibly, and keeps the plainest such program of each sort.

use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;
use mockless_model::{OpKind, Program, Snapshot};

use super::outcome::Kind;
use super::versions::{Outcomes, Versions};
use crate::budget::Meter;
use crate::catalog::Catalog;
use crate::compose::Composer;
use crate::edit;
use crate::executor::{Ending, LoaderScope, Observed, Run, Stopped, Trace};
use crate::standing::is_api;
use crate::suite::SuiteBuilder;
use crate::tuning::*;

/// What the hashes of two runs suggest, the most promising first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hint {
    Ending,
    Results,
    State,
    None,
}

impl Hint {
    /// `None` if the runs cannot be compared.
    pub fn of(was: &Run, now: &Run) -> Option<Hint> {
        let is_whole = |run: &Run| {
            matches!(run.ending, Ending::Returned | Ending::Threw { .. } | Ending::Invalid | Ending::OverBudget)
        };
        let (old, new) = (was.trace.as_ref()?, now.trace.as_ref()?);
        let both_loop = was.ending == Ending::OverBudget && now.ending == Ending::OverBudget;
        if !is_whole(was) || !(is_whole(now) || matches!(now.ending, Ending::Unlinkable(_))) || both_loop {
            return None;
        }
        Some(if (was.at, &was.ending) != (now.at, &now.ending) {
            Hint::Ending
        } else if old.results != new.results {
            Hint::Results
        } else if old.state != new.state {
            Hint::State
        } else {
            Hint::None
        })
    }
}

/// A program whose last statement has differing outcomes.
pub(super) struct Suspect {
    pub program: Program,
    pub sort: Sort,
    /// The changes that it runs.
    pub changes: Vec<usize>,
    burden: u32,
    /// Whether it passes `null`.
    pub is_odd: bool,
    rounds: u32,
}

/// Suspects of one sort are likely to show the same difference.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sort {
    pub is_internal: bool,
    pub kind: Kind,
    /// The id of the last call that leads to the subject.
    call: u32,
    /// The changes that it runs, less those that have an example.
    open: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Suspects {
    waiting: BTreeMap<Sort, Suspect>,
    /// How often programs with such a hint and last call have been examined.
    examined: BTreeMap<(Hint, u32), u32>,
    /// How often an example has been tried for a kind and a call.
    tried: BTreeMap<(bool, Kind, u32), u32>,
    /// The kind and the causes of each confirmed example.
    examples: Vec<(Sort, Vec<usize>)>,
    batches: u64,
}

impl Suspects {
    /// Reads the objects of the most promising programs in both versions.
    pub fn examine<'a>(
        &mut self,
        composer: &mut Composer<'a>,
        meter: &mut Meter<'a>,
        versions: &Versions,
        mut hints: Vec<(Hint, Program)>,
    ) -> Result<(), Stopped> {
        let key = |(hint, program): &(Hint, Program)| (*hint, program.statements[program.len() - 1].op.id);
        hints.sort_by_cached_key(|it| {
            let count = self.examined.get(&key(it)).copied().unwrap_or(0);
            ((count + 1).ilog2() + HINT_RANK_WEIGHT * it.0 as u32, edit::size(&it.1))
        });
        hints.truncate(EXAMINED_PER_BATCH);
        hints.iter().for_each(|it| *self.examined.entry(key(it)).or_default() += 1);
        let mut observed: Vec<Observed> = hints.iter().map(|(_, program)| composer.catalog.observed(program)).collect();
        self.batches += 1;
        let hidden =
            composer.chance.among(hints.iter().filter(|(hint, _)| matches!(hint, Hint::State | Hint::Results)));
        if let Some((_, program)) = hidden.filter(|_| self.batches.is_multiple_of(BATCHES_PER_DEEP_READING)) {
            observed.extend(SuiteBuilder::new(composer, meter, &FixedBitSet::new()).with_all_reads(program)?);
        }
        let runs = versions.values(meter, &observed, LoaderScope::Search, MANY_STEPS)?;
        for (observed, (was, now)) in observed.iter().zip(&runs) {
            for candidate in up_to_difference(&composer.catalog, observed, (was, now)) {
                if self.offer(composer, meter, versions, candidate, now)? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Returns false if the program shows no difference by itself, so that a longer one should be tried.
    fn offer(
        &mut self,
        composer: &Composer,
        meter: &mut Meter,
        versions: &Versions,
        (program, kind): (Program, Kind),
        observed_run: &Run,
    ) -> Result<bool, Stopped> {
        let catalog = &composer.catalog;
        let (is_internal, burden) = (!is_public(catalog, &program), composer.burden(&program));
        let call = program.statements[catalog.last_target_call(&program)].op.id;
        let sort = self.sort_of(is_internal, kind, call, observed_run);
        let has_null = (0..program.len()).any(|position| mockless_rules::passes_null(&program, position));
        if self.waiting.get(&sort).is_some_and(|known| (known.is_odd, known.burden) <= (has_null, burden))
            || self.is_worn_out(&sort)
        {
            return Ok(true);
        }
        let Some((outcomes, run)) = versions.difference((catalog, meter), &program, LoaderScope::Search, MOST_STEPS)?
        else {
            return Ok(false);
        };
        let sort = self.sort_of(is_internal, outcomes.kind(&program), call, &run);
        let is_odd = has_null || catalog.passes_hidden_null(&program, &run);
        if self.waiting.get(&sort).is_some_and(|known| (known.is_odd, known.burden) <= (is_odd, burden)) {
            return Ok(true);
        }
        let rounds = self.waiting.get(&sort).map_or(0, |known| known.rounds);
        let changes = run.trace.map(|trace| trace.met().to_vec()).unwrap_or_default();
        self.waiting.insert(sort.clone(), Suspect { program, sort, changes, burden, is_odd, rounds });
        Ok(true)
    }

    fn sort_of(&self, is_internal: bool, kind: Kind, call: u32, run: &Run) -> Sort {
        let changes = run.trace.iter().flat_map(Trace::met);
        let is_open = |change: &&usize| self.examples.iter().all(|(_, causes)| !causes.contains(change));
        Sort { is_internal, kind, call, open: changes.filter(is_open).copied().collect() }
    }

    fn tries(&self, sort: &Sort) -> u32 {
        self.tried.get(&(sort.is_internal, sort.kind, sort.call)).copied().unwrap_or(0)
    }

    fn is_worn_out(&self, sort: &Sort) -> bool {
        self.tries(sort) >= MOST_EXAMPLE_TRIES
    }

    pub fn age(&mut self) {
        self.waiting.values_mut().for_each(|suspect| suspect.rounds += 1);
    }

    /// Takes the suspect that promises most. Each waits for a plainer one of its sort first, an odd one for longer,
    /// and one that uses internals until the end, when it is needed only if no public one has been found.
    pub fn take(&mut self, explained: &BTreeSet<usize>, spent: f64, is_ending: bool) -> Option<Suspect> {
        let is_due = |it: &&Suspect| {
            let is_new = it.changes.is_empty() || it.changes.iter().any(|change| !explained.contains(change));
            let has_waited = it.rounds >= ROUNDS_FOR_PLAINER_SUSPECT << self.tries(&it.sort).min(MOST_EXAMPLE_TRIES);
            let alike = self.examples_like(it);
            let is_needed = if it.sort.is_internal {
                is_ending && is_new && self.examples.iter().all(|(_, causes)| !is_subset(causes, &it.changes))
            } else if it.is_odd {
                is_new && alike.count() == 0 && (is_ending || (has_waited && spent > ODD_SUSPECT_SHARE))
            } else if is_ending {
                alike.count() == 0
            } else {
                let (count, is_repeat) = (alike.clone().count(), alike.clone().any(|sort| sort.call == it.sort.call));
                let is_wanted = is_new || (count < EXAMPLES_OF_A_KIND && !is_repeat);
                is_wanted && has_waited
            };
            is_needed && !self.is_worn_out(&it.sort)
        };
        let rank = |it: &&Suspect| {
            let sort = &it.sort;
            (
                (sort.is_internal, it.is_odd),
                self.examples_like(it).count(),
                self.tries(sort),
                sort.kind != Kind::NewCrash,
                it.burden,
            )
        };
        let sort = self.waiting.values().filter(is_due).min_by_key(rank)?.sort.clone();
        *self.tried.entry((sort.is_internal, sort.kind, sort.call)).or_default() += 1;
        self.waiting.remove(&sort)
    }

    /// The examples of the suspect's kind whose causes it runs too.
    fn examples_like<'s>(&'s self, suspect: &'s Suspect) -> impl Iterator<Item = &'s Sort> + Clone {
        let is_alike = |(sort, causes): &&(Sort, Vec<usize>)| {
            sort.kind == suspect.sort.kind && is_subset(causes, &suspect.changes)
        };
        self.examples.iter().filter(is_alike).map(|(sort, _)| sort)
    }

    pub fn note_example(&mut self, suspect: &Suspect, causes: Vec<usize>) {
        let sort = &suspect.sort;
        if causes.iter().any(|change| self.examples.iter().all(|(_, known)| !known.contains(change))) {
            self.tried.remove(&(sort.is_internal, sort.kind, sort.call));
        }
        self.examples.push((sort.clone(), causes));
    }
}

fn is_subset(part: &[usize], whole: &[usize]) -> bool {
    part.iter().all(|it| whole.contains(it))
}

/// Programs that end in the first statement whose outcome differs, a public one if there is any. The first has only
/// the reads that this statement needs. The second keeps the others too, one of which may have had an effect.
fn up_to_difference(catalog: &Catalog, observed: &Observed, (was, now): (&Run, &Run)) -> Vec<(Program, Kind)> {
    let program = &observed.program;
    let has_failed = |run: &Run, position: usize| run.values.get(position) == Some(&Snapshot::Failed);
    let kind_at = |position: usize| match Outcomes::at(catalog, program, position, (was, now)) {
        Some(outcomes) => Some(outcomes.kind(&edit::prefix(program, position + 1))),
        None => (has_failed(was, position) != has_failed(now, position)).then_some(Kind::Exception),
    };
    let differing = (0..program.len()).filter_map(|position| Some((position, kind_at(position)?)));
    let shortest = |position: usize| {
        let base = edit::first(observed.first_observer.min(position));
        edit::keep(program, edit::with_inputs(program, base | 1 << position))
    };
    let best =
        differing.take(MOST_DIFFERING_READS).min_by_key(|(position, _)| !is_public(catalog, &shortest(*position)));
    let Some((position, kind)) = best else { return Vec::new() };
    let failed = edit::mask((0..position).filter(|&at| has_failed(was, at) || has_failed(now, at)));
    let mut programs = vec![shortest(position)];
    if !edit::has(edit::with_users(program, failed), position) {
        programs.push(edit::remove(&edit::prefix(program, position + 1), failed));
    }
    programs.dedup();
    programs.into_iter().map(|program| (program, kind)).collect()
}

/// Whether code outside the project's packages could run the program.
pub(super) fn is_public(catalog: &Catalog, program: &Program) -> bool {
    (0..program.len()).map(|position| catalog.entry_at(program, position)).all(|entry| match &entry.op.kind {
        OpKind::Block(_) => entry.costs.access < INTERNAL_CALL_COST,
        _ => {
            let is_open = entry.op.member().is_none_or(|member| is_api(catalog.index, &member.owner));
            is_open && catalog.is_public(&entry.op)
        }
    })
}
