//! The search for programs that kill the mutants which the coverage tests leave alive.

use std::rc::Rc;

use mockless_model::Program;

use super::Finisher;
use super::draft::Draft;
use crate::edit;
use crate::executor::{Ending, Observed, Stopped, Trial};
use crate::explore::{Archive, MANY_STEPS};
use crate::mutate::Aim;
use crate::verdict::as_run;

const CHILDREN: usize = 8;
const MOST_LEADS: usize = 6;
const BYSTANDERS: usize = 10;
const SEQUELS: usize = 24;

/// After this many tries without a kill, a mutant is probably equivalent.
const GIVE_UP: u32 = 4_000;

#[derive(Clone, Default)]
pub(super) struct Prey {
    /// The shortest program that kills it.
    pub killer: Option<Rc<Program>>,
    /// Programs that infect it, or at least reach its line.
    leads: Vec<Rc<Program>>,
    is_infected: bool,
    tries: u32,
}

impl Finisher<'_, '_> {
    /// Returns a killer for as many of the `live` mutants as it can find one for before `share` of the budget is spent.
    pub(super) fn hunt(
        &mut self,
        archive: &Archive,
        mut live: Vec<usize>,
        share: f64,
    ) -> Result<Vec<Program>, Stopped> {
        let mut prey = vec![Prey::default(); self.mutants.len()];
        let all = live.clone();
        let mut known = archive.champions(self.wanted, true);
        let mut corpus: Vec<_> = archive.corpus.iter().filter(|entry| entry.is_sound).cloned().collect();
        corpus.sort_by_key(|entry| entry.size);
        known.extend(corpus);
        let halfway = (self.meter.spent() + share) / 2.0;
        for chunk in known.chunks(CHILDREN) {
            if self.meter.spent() > halfway || live.is_empty() {
                break;
            }
            self.try_on(chunk.iter().map(|entry| entry.program.clone()).collect(), &live, &mut prey)?;
            live.retain(|&mutant| prey[mutant].killer.is_none());
        }
        for &mutant in &live {
            let lead = self.nearest_probe(mutant).and_then(|probe| archive.probes[probe].best.as_ref());
            prey[mutant].leads.extend(lead.map(|entry| Rc::new(entry.program.clone())));
        }
        while self.meter.spent() < share {
            live.retain(|&mutant| {
                prey[mutant].killer.is_none() && prey[mutant].tries < GIVE_UP && !prey[mutant].leads.is_empty()
            });
            let chance = &mut self.composer.chance;
            let Some(&mutant) = chance.cheapest(&live, 3, |&mutant| prey[mutant].tries as f32) else { break };
            let Some(lead) = chance.pick(&prey[mutant].leads).cloned() else { break };
            // Its neighbours are reached by much the same programs.
            let middle = live.binary_search(&mutant).unwrap_or(0);
            let around =
                live[middle.saturating_sub(BYSTANDERS / 2)..live.len().min(middle + BYSTANDERS / 2 + 1)].to_vec();
            let aim = Aim { method: self.method_of(mutant), fields: &[] };
            let children = (0..CHILDREN).map(|_| self.composer.mutate(&lead, aim)).collect();
            prey[mutant].tries += CHILDREN as u32 + self.try_on(children, &around, &mut prey)? / 2_000;
        }
        let mut seen = rustc_hash::FxHashSet::default();
        let killers = all.iter().filter_map(|&mutant| prey[mutant].killer.as_ref());
        Ok(killers.filter(|killer| seen.insert(Rc::as_ptr(killer))).map(|killer| (**killer).clone()).collect())
    }

    /// The killers as drafts, with their kills. One that shows nothing, such as a bare constructor call, gets a further call.
    pub(super) fn hunters(&mut self, killers: &[Program], live: &[usize]) -> Result<Vec<Draft>, Stopped> {
        let (mut hunters, mut silent) = (Vec::new(), Vec::new());
        for (killer, draft) in killers.iter().zip(self.drafts(killers)?) {
            match draft {
                Some(draft) => hunters.push(draft),
                None => silent.push(killer),
            }
        }
        let mut missing = live.to_vec();
        for draft in &mut hunters {
            self.meet(draft, live)?;
            draft.strike_off(&mut missing);
        }
        let deadline = self.meter.spent() + 0.03;
        for killer in silent {
            for _ in 0..SEQUELS {
                if missing.is_empty() || self.meter.is_late(deadline) {
                    return Ok(hunters);
                }
                // A call that has nothing to do with the killer would be split off again.
                let sequel = self.composer.extend(killer, Aim::default());
                let Some(sequel) = sequel.filter(|it| self.composer.catalog.split(it).is_empty()) else { continue };
                let Some(mut draft) = self.drafts(&[sequel])?.pop().flatten() else { continue };
                self.meet(&mut draft, live)?;
                if draft.killed().any(|killed| missing.contains(&killed)) {
                    draft.strike_off(&mut missing);
                    hunters.push(draft);
                    break;
                }
            }
        }
        Ok(hunters)
    }

    /// Returns the steps that the programs took.
    fn try_on(&mut self, programs: Vec<Program>, live: &[usize], prey: &mut [Prey]) -> Result<u32, Stopped> {
        let observed: Vec<Observed> = programs.iter().map(|program| self.composer.catalog.observed(program)).collect();
        let trials = self.meter.try_mutants(&observed, live, MANY_STEPS / 8)?;
        for ((program, observed), trial) in programs.into_iter().zip(&observed).zip(&trials) {
            if !trial.infected.is_empty()
                && self.composer.catalog.is_expectable(&observed.program, &trial.ending, trial.at)
            {
                // Naming buffers may have put statements in front of the one that threw.
                let shift = observed.first_observer - program.len();
                let program =
                    if trial.ending == Ending::Returned { program } else { as_run(program, trial.at.max(shift)) };
                self.note(&Rc::new(program), trial, prey);
            }
        }
        Ok(trials.iter().map(|trial| trial.steps).sum())
    }

    fn note(&mut self, program: &Rc<Program>, trial: &Trial, prey: &mut [Prey]) {
        let size = edit::size(program);
        for infection in &trial.infected {
            let prey = &mut prey[infection.mutant];
            if infection.is_kill() {
                if prey.killer.as_ref().is_none_or(|killer| size < edit::size(killer)) {
                    prey.killer = Some(program.clone());
                }
                continue;
            }
            if !std::mem::replace(&mut prey.is_infected, true) {
                prey.leads.clear();
            }
            let other = self.composer.chance.below(MOST_LEADS);
            if prey.leads.len() < MOST_LEADS {
                prey.leads.push(program.clone());
            } else if size <= edit::size(&prey.leads[other]) + 30 && self.composer.chance.odds(0.3) {
                prey.leads[other] = program.clone();
            }
        }
    }

    pub(super) fn method_of(&self, mutant: usize) -> Option<usize> {
        self.homes[mutant]
    }

    /// JaCoCo's probe comes after the code that it stands for.
    fn nearest_probe(&self, mutant: usize) -> Option<usize> {
        let (method, line) = (self.method_of(mutant)?, self.mutants[mutant].line);
        let probes = self.composer.catalog.layout.probes.iter().enumerate();
        let own = probes.filter(|(_, place)| place.method == method);
        own.min_by_key(|(_, place)| (place.line < line, place.line.abs_diff(line))).map(|(probe, _)| probe)
    }
}
