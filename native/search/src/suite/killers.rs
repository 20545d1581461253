//! The search for programs that kill the mutants which the coverage tests leave alive.

use std::rc::Rc;

use mockless_model::Program;

use super::SuiteBuilder;
use super::draft::Draft;
use crate::compose::Composer;
use crate::edit;
use crate::executor::{Ending, MutantRun, Observed, Stopped};
use crate::explore::Archive;
use crate::mutate::Aim;
use crate::tuning::*;

#[derive(Clone, Default)]
pub(super) struct MutantState {
    /// The plainest program so far that kills the mutant.
    pub killer: Option<Rc<Program>>,
    /// Programs to change in search of a kill: those where the mutant alters a value unseen, or that reach its line.
    parents: Vec<Rc<Program>>,
    is_infected: bool,
    tries: u32,
    /// What a reader would hold against `killer`: whether it is odd, and then its burden, with more for a crash.
    cost: (bool, u32),
    /// While `killer` is odd or kills by a crash, the search for a better one goes on until `tries` reaches this.
    last_try: u32,
}

impl MutantState {
    fn is_open(&self) -> bool {
        self.tries < if self.killer.is_some() { self.last_try } else { TRIES_PER_MUTANT }
    }
}

impl SuiteBuilder<'_, '_> {
    /// Finds programs that kill the `live` mutants, as many as it can before `share` of the budget is spent.
    pub(super) fn find_killers(
        &mut self,
        archive: &Archive,
        drafts: &[Draft],
        mut live: Vec<usize>,
        share: f64,
    ) -> Result<Vec<Program>, Stopped> {
        let mut states = vec![MutantState::default(); self.mutant_methods.len()];
        let all = live.clone();
        self.meter.stage_end = Some(share);
        let start = self.meter.elapsed();
        let catalog = &mut self.composer.catalog;
        let stored = catalog.subject.corpus.iter().take(MOST_REPLAYED_KILLERS);
        let stored: Vec<Program> = stored.filter_map(|program| catalog.revive(program)).collect();
        for programs in stored.chunks(CHILDREN) {
            if !live.is_empty() && self.meter.spent() < share {
                self.try_on(programs.to_vec(), &live, &mut states)?;
                live.retain(|&mutant| states[mutant].is_open());
            }
        }
        let mut known = archive.best_programs(self.wanted, true);
        let mut corpus: Vec<_> = archive.corpus.iter().filter(|entry| entry.is_usable).cloned().collect();
        corpus.sort_by_key(|entry| entry.size);
        known.extend(corpus);
        let halfway = (self.meter.spent() + share) / 2.0;
        // A test that is kept anyway, with one other value, makes the plainest killer.
        let quarter = (self.meter.spent() + halfway) / 2.0;
        for draft in drafts.iter().filter(|draft| draft.steps <= SLOW_PROGRAM_STEPS) {
            let reached = self.mutants_in(&draft.own, &live);
            if !reached.is_empty() && self.meter.spent() <= quarter {
                let mut variants = self.plain_variants(draft);
                // One that is no less strange, as -1 for 0, would end the search for a natural killer too soon.
                let strangeness = self.composer.strangeness(&draft.base);
                variants.retain(|it| self.composer.strangeness(it) < strangeness.max(1));
                self.try_on(variants, &reached, &mut states)?;
                live.retain(|&mutant| states[mutant].is_open());
            }
        }
        for chunk in known.chunks(CHILDREN) {
            if self.meter.spent() > halfway || live.is_empty() {
                break;
            }
            self.try_on(chunk.iter().map(|entry| entry.program.clone()).collect(), &live, &mut states)?;
            live.retain(|&mutant| states[mutant].is_open());
        }
        for &mutant in &live {
            let parent = self.nearest_probe(mutant).and_then(|probe| archive.probes[probe].best.as_ref());
            states[mutant].parents.extend(parent.map(|entry| Rc::new(entry.program.clone())));
        }
        let (mut gain, mut unkilled) = (self.meter.gain(start), usize::MAX);
        loop {
            live.retain(|&mutant| {
                let state = &states[mutant];
                state.is_open() && !state.parents.is_empty()
            });
            let now_unkilled = all.iter().filter(|&&mutant| states[mutant].killer.is_none()).count();
            if now_unkilled < unkilled {
                (gain, unkilled) = (self.meter.gain(start), now_unkilled);
            }
            if self.meter.idleness(gain, PATIENCE.min(PATIENCE_PER_MUTANT * live.len() as u64)) >= 1.0 {
                break;
            }
            if self.meter.spent() >= share {
                self.kills_more = live.iter().any(|&mutant| states[mutant].killer.is_none());
                break;
            }
            let chance = &mut self.composer.chance;
            let Some(&mutant) = chance.cheapest(&live, MUTANT_TOURNAMENT_SIZE, |&mutant| states[mutant].tries as f32)
            else {
                break;
            };
            let Some(parent) = chance.pick(&states[mutant].parents).cloned() else { break };
            // Try the nearby mutants too, because much the same programs reach them.
            let middle = live.binary_search(&mutant).unwrap_or(0);
            let reach = NEARBY_MUTANTS / 2;
            let around = &live[middle.saturating_sub(reach)..live.len().min(middle + reach + 1)];
            let aim = Aim { method: self.mutant_methods[mutant], fields: &[] };
            let children = (0..CHILDREN).map(|_| self.composer.mutate(&parent, aim)).collect();
            let steps = self.try_on(children, around, &mut states)?;
            states[mutant].tries += CHILDREN as u32 + steps / STEPS_PER_MUTANT_TRY;
        }
        self.meter.stage_end = None;
        let killed = all.iter().filter(|&&mutant| states[mutant].killer.is_some()).count();
        tracing::debug!(aimed_at = all.len(), killed, "stopped looking for mutant killers");
        let mut seen = rustc_hash::FxHashSet::default();
        let killers = all.iter().filter_map(|&mutant| states[mutant].killer.as_ref());
        Ok(killers.filter(|killer| seen.insert(Rc::as_ptr(killer))).map(|killer| (**killer).clone()).collect())
    }

    /// Makes drafts of the killing programs. One with nothing to assert, like a bare constructor, gets another call.
    pub(super) fn killer_drafts(&mut self, killers: &[Program], live: &[usize]) -> Result<Vec<Draft>, Stopped> {
        let (mut killer_drafts, mut unassertable) = (Vec::new(), Vec::new());
        for (killer, draft) in killers.iter().zip(self.drafts(killers)?) {
            match draft {
                Some(draft) => killer_drafts.push(draft),
                None => unassertable.push(killer),
            }
        }
        let mut missing = live.to_vec();
        for draft in &mut killer_drafts {
            self.run_mutants(draft, live)?;
            draft.remove_killed(&mut missing);
        }
        let deadline = self.meter.spent() + EXTRA_CALLS_SHARE;
        for killer in unassertable {
            for _ in 0..EXTRA_CALL_TRIES {
                if missing.is_empty() || self.meter.is_late(deadline) {
                    return Ok(killer_drafts);
                }
                // Skip a call that is unrelated to the program, because `split` would move it to a test of its own.
                let extended = self.composer.extend(killer, Aim::default());
                let Some(extended) = extended.filter(|it| self.composer.catalog.split(it).is_empty()) else { continue };
                let Some(mut draft) = self.drafts(&[extended])?.pop().flatten() else { continue };
                self.run_mutants(&mut draft, live)?;
                if draft.killed().any(|killed| missing.contains(&killed)) {
                    draft.remove_killed(&mut missing);
                    killer_drafts.push(draft);
                    break;
                }
            }
        }
        Ok(killer_drafts)
    }

    /// Runs the programs against the mutants and notes the results. Returns the steps that the programs took.
    fn try_on(&mut self, programs: Vec<Program>, live: &[usize], states: &mut [MutantState]) -> Result<u32, Stopped> {
        let observed: Vec<Observed> = programs.iter().map(|program| self.composer.catalog.observed(program)).collect();
        let mutant_runs = self.meter.try_mutants(&observed, live, MUTANT_SEARCH_STEPS)?;
        for ((mut program, observed), mutant_run) in programs.into_iter().zip(&observed).zip(&mutant_runs) {
            if !mutant_run.infected.is_empty()
                && self.composer.catalog.is_expectable(&observed.program, &mutant_run.ending, mutant_run.at)
            {
                // Cut off the tail of a program that threw. `at` counts in `observed`, where the buffers of the call
                // under test have statements of their own, just before that call.
                if mutant_run.ending != Ending::Returned {
                    let is_shifted = mutant_run.at >= self.composer.catalog.focus(&program, program.len());
                    let shift = if is_shifted { observed.first_observer - program.len() } else { 0 };
                    program.statements.truncate(mutant_run.at + 1 - shift);
                }
                self.note(&Rc::new(program), mutant_run, states);
            }
        }
        Ok(mutant_runs.iter().map(|mutant_run| mutant_run.steps).sum())
    }

    fn note(&mut self, program: &Rc<Program>, mutant_run: &MutantRun, states: &mut [MutantState]) {
        let (size, focus) = (edit::size(program), self.composer.catalog.focus(program, program.len()));
        let judged = |composer: &Composer, program: Rc<Program>| {
            let is_odd = composer.strangeness(&program) + composer.catalog.unreality(&program) > PLAIN_ODDNESS;
            (is_odd, composer.burden(&program), program)
        };
        let whole = judged(self.composer, program.clone());
        for infection in &mutant_run.infected {
            let state = &mut states[infection.mutant];
            if infection.is_kill() {
                // A test asserts nothing of its set-up, so a kill that shows only there must end the program.
                let first = infection.changed.trailing_zeros() as usize;
                let (is_odd, burden, program) = if !infection.crashed && infection.changed >> focus == 0 {
                    judged(self.composer, Rc::new(edit::prefix(program, first + 1)))
                } else {
                    whole.clone()
                };
                let cost = (is_odd, burden + if infection.crashed { CRASH_BURDEN } else { 0 });
                if state.killer.is_none() {
                    state.last_try = state.tries + TRIES_FOR_PLAINER_KILLER;
                }
                if state.killer.is_none() || cost < state.cost {
                    (state.killer, state.cost) = (Some(program), cost);
                    if !is_odd && !infection.crashed {
                        state.last_try = 0;
                    }
                }
                continue;
            }
            if !std::mem::replace(&mut state.is_infected, true) {
                state.parents.clear();
            }
            let other = self.composer.chance.below(MOST_PARENTS_PER_MUTANT);
            if state.parents.len() < MOST_PARENTS_PER_MUTANT {
                state.parents.push(program.clone());
            } else if size <= edit::size(&state.parents[other]) + NEW_PARENT_EXTRA_SIZE
                && self.composer.chance.odds(REPLACE_PARENT_ODDS)
            {
                state.parents[other] = program.clone();
            }
        }
    }

    /// The first probe on or after the mutant's line, because JaCoCo puts a probe after the code that it counts.
    pub(super) fn nearest_probe(&self, mutant: usize) -> Option<usize> {
        let method = self.mutant_methods[mutant]?;
        let line = self.mistake(mutant).map_or_else(|| self.mutants[mutant].line, |mistake| mistake.line);
        let probes = self.composer.catalog.layout.probes.iter().enumerate();
        let own = probes.filter(|(_, place)| place.method == method);
        own.min_by_key(|(_, place)| (place.line < line, place.line.abs_diff(line))).map(|(probe, _)| probe)
    }
}
