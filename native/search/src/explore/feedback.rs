//! Learns from each run which operations work, which waste time, and how objects can be made.

use std::collections::BTreeMap;
use std::rc::Rc;

use mockless_model::{Member, OpKind, Origin, Program};

use crate::catalog::OpId;
use crate::compose::Composer;
use crate::edit;
use crate::executor::{Ending, Run};
use crate::tuning::*;

/// Why programs could not be used, for the user to read.
#[derive(Clone, Debug, Default)]
pub struct Obstacles {
    /// What the guard stopped. In each of these maps the key is the method that the test called, as `Class#method`.
    pub blocked: BTreeMap<String, String>,
    pub static_state: BTreeMap<String, String>,
    pub unlinkable: BTreeMap<String, String>,
    /// Methods that had to be stopped by force, or that never came to an end.
    pub runaway: BTreeMap<String, String>,
    /// The reads of the clock, chance or the machine on which a method's decisions or results depend.
    pub reads: BTreeMap<String, String>,
    /// An exception that no test may expect, from each method of the target that had not returned until then.
    pub crashes: BTreeMap<String, String>,
}

impl Composer<'_> {
    pub(crate) fn learn(&mut self, program: &Program, run: &Run, obstacles: &mut Obstacles) {
        if !matches!(run.ending, Ending::Returned | Ending::Threw { .. } | Ending::Invalid) {
            self.blame(program, run, obstacles);
            if run.at >= program.len() {
                return;
            }
        }
        let mut failed = 0u128;
        for (position, statement) in program.statements.iter().enumerate() {
            let stats = self.catalog.stats(OpId::of(&statement.op));
            let lacks_input = statement.vars().any(|var| edit::has(failed, var));
            if position < run.at && (run.present >> position & 1 == 1 || !statement.op.returns.is_reference()) {
                stats.successes += 1.0;
            } else if position <= run.at || lacks_input {
                failed |= u128::from(position >= run.at) << position;
                stats.failures += 1.0;
            }
        }
        self.learn_order(program, run);
    }

    fn blame(&mut self, program: &Program, run: &Run, obstacles: &mut Obstacles) {
        let suspects = self.suspects(program, run);
        let (list, what, waste) = match &run.ending {
            // These two endings are reported by `Explorer::name_culprit`, which finds the exact call.
            Ending::Blocked(_) => (None, "", BLOCKED_WASTE),
            Ending::ChangedStaticState(_) => (None, "", STATIC_STATE_WASTE),
            Ending::Unlinkable(what) => (Some(&mut obstacles.unlinkable), what.as_str(), BLOCKED_WASTE),
            Ending::KilledWorker => (Some(&mut obstacles.runaway), "it hung or crashed its JVM", KILLED_WORKER_WASTE),
            _ if run.micros > INTERRUPTED_MICROS => {
                (Some(&mut obstacles.runaway), "it had to be interrupted", INTERRUPTED_WASTE)
            }
            _ if run.steps >= MANY_STEPS && suspects.iter().all(|op| !self.catalog.op(*op).stats.has_worked()) => {
                (Some(&mut obstacles.runaway), "it used up its steps", OUT_OF_STEPS_WASTE)
            }
            _ => (None, "", OUT_OF_STEPS_WASTE),
        };
        suspects.iter().for_each(|op| self.catalog.stats(*op).waste += waste);
        let ([culprit], Some(list)) = (suspects.as_slice(), list) else { return };
        if run.ending == Ending::KilledWorker {
            self.catalog.stats(*culprit).is_banned = true;
        }
        self.report(*culprit, what, list);
    }

    pub(super) fn note_crash(&self, program: &Program, run: &Run, obstacles: &mut Obstacles) {
        let (Ending::Threw { class, .. }, Some(statement)) = (&run.ending, program.statements.get(run.at)) else {
            return;
        };
        if let Some(member) = statement.op.member()
            && !self.catalog.op(OpId::of(&statement.op)).stats.has_worked()
            && self.catalog.subject.target_classes.contains(&member.owner)
        {
            obstacles.crashes.insert(format!("{}#{}", member.owner.local(), member.name), class.local().to_owned());
        }
    }

    /// The operations to blame for a bad ending: the one that ended the run, or else all that have never worked.
    pub(super) fn suspects(&self, program: &Program, run: &Run) -> Vec<OpId> {
        if let Some(statement) = program.statements.get(run.at) {
            return vec![OpId::of(&statement.op)];
        }
        let calls = program.statements.iter().filter(|statement| statement.op.member().is_some());
        let mut suspects: Vec<OpId> = calls.map(|call| OpId::of(&call.op)).collect();
        suspects.retain(|op| !self.catalog.op(*op).stats.has_worked());
        suspects.dedup();
        suspects
    }

    pub(crate) fn report(&self, culprit: OpId, what: &str, list: &mut BTreeMap<String, String>) {
        // Leave out methods of dependencies. The search strayed into them, and the user can do nothing about it.
        let is_library =
            |member: &Member| self.catalog.index.class(&member.owner).is_some_and(|it| it.origin == Origin::Dependency);
        let Some(member) = self.catalog.op(culprit).op.member() else { return };
        // The same goes for a method that the call graph took for a way to the target, unless there is no other.
        let entry = self.catalog.op(culprit);
        let is_stray = entry.may_reach_target() && !entry.reaches_target() && !self.catalog.entries.is_empty();
        if list.len() < MOST_REPORTED_OBSTACLES && !is_library(member) && !is_stray {
            list.entry(format!("{}#{}", member.owner.local(), member.name)).or_insert_with(|| what.to_owned());
        }
    }

    /// Stores the statements that made each object, for reuse. An operation's first such recipe is always stored, and
    /// later ones mostly if the run did something new, but not if they include the needlessly `slow` statement.
    pub(crate) fn remember_recipes(&mut self, program: &Program, run: &Run, is_novel: bool, slow: Option<usize>) {
        let end = run.at.min(program.len());
        for var in (0..end).filter(|&var| run.present >> var & 1 == 1) {
            let entry = self.catalog.entry_at(program, var);
            let known = entry.stats.recipes.len();
            if entry.params.is_empty() && !is_novel && known > 0
                || self.catalog.shape(entry.returns).is_some()
                || entry.op.kind == OpKind::Cast
            {
                continue;
            }
            if known > 0 && !self.chance.odds(if is_novel { KEEP_NOVEL_RECIPE_ODDS } else { KEEP_RECIPE_ODDS }) {
                continue;
            }
            let until = if known == 0 { var } else { var + self.chance.below(end - var + 1) };
            let recipe = edit::recipe(program, var, until);
            if self.catalog.has_forbidden_step(program, recipe & !(1 << var)) {
                continue;
            }
            let is_needlessly_slow = slow.is_some_and(|slow| edit::has(recipe, slow));
            if known == 0 || recipe.count_ones() <= LONGEST_RECIPE && !is_needlessly_slow {
                let recipes = &mut self.catalog.stats(OpId::of(&program.statements[var].op)).recipes;
                if known >= RECIPES_PER_OP {
                    let (a, b) = (self.chance.below(known), self.chance.below(known));
                    recipes.swap_remove(if recipes[a].0.len() > recipes[b].0.len() { a } else { b });
                }
                recipes.push((Rc::new(edit::keep(program, recipe)), edit::rank(recipe, var)));
            }
        }
    }
}
