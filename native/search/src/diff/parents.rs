//! The programs that run a changed line, and the changed copies of them that are tried next.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use mockless_model::Program;

use super::Change;
use super::suspects::{Hint, is_public};
use super::versions::Versions;
use crate::compose::Composer;
use crate::executor::{Detail, Ending, Layout, LoaderScope, Run, RunOptions, Stopped};
use crate::explore::{Explorer, KeptProgram};
use crate::tuning::*;
use crate::{Subject, edit, values};

/// Holds a pool for each change of the subject.
pub(super) struct Parents(BTreeMap<usize, Pool>);

#[derive(Default)]
struct Pool {
    /// The layout's methods that have the change's marks, and the decisions on their changed lines.
    methods: Vec<usize>,
    decisions: Vec<usize>,
    reaching: Vec<Rc<KeptProgram>>,
    /// The programs after which something differs, though maybe only inside.
    infected: Vec<Rc<KeptProgram>>,
    /// Such programs that call internal members. They are plainer, and would crowd out the public ones.
    internal: Vec<Rc<KeptProgram>>,
    effort: f32,
}

impl Parents {
    pub fn new(subject: &Subject, layout: &Layout, changes: &[Change], own: &[usize]) -> Parents {
        let pool = |change: &Change| {
            let is_marked = |method: &usize| change.marked.contains(&layout.methods[*method]);
            let is_changed = |line: &u32| subject.changed_lines.iter().any(|lines| lines.contains(line));
            let branches =
                layout.branches.iter().filter(|it| is_marked(&it.place.method) && is_changed(&it.place.line));
            let methods = (0..layout.methods.len()).filter(is_marked).collect();
            Pool { methods, decisions: branches.map(|it| it.decision).collect(), ..Pool::default() }
        };
        Parents(own.iter().map(|&change| (change, pool(&changes[change]))).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.values().all(|pool| pool.reaching.is_empty())
    }

    /// Keeps a program that did something new in either version, and now and then another, so that the pools drift.
    pub fn offer(&mut self, composer: &mut Composer, program: &Program, run: (&Run, f32), hint: Hint, is_novel: bool) {
        let ((run, cost), mut kept) = (run, None);
        if run.ending == Ending::OverBudget {
            return;
        }
        let is_internal = hint != Hint::None && !is_public(&composer.catalog, program);
        for change in run.trace.iter().flat_map(|trace| if hint == Hint::None { &trace.changes } else { trace.met() }) {
            let Some(Pool { reaching, infected, internal, .. }) = self.0.get_mut(change) else { continue };
            let infected = if is_internal { internal } else { infected };
            for (pool, most) in [(reaching, MOST_REACHING_PARENTS), (infected, MOST_INFECTED_PARENTS)] {
                let is_wanted = is_novel || pool.len() < FEWEST_PARENTS || composer.chance.odds(PARENT_DRIFT_ODDS);
                if is_wanted {
                    let size = || edit::size(program) + SIZE_OF_UNREALITY * composer.catalog.unreality(program);
                    let entry = kept.get_or_insert_with(|| Rc::new(KeptProgram::parent(program, size(), run, cost)));
                    pool.push(entry.clone());
                }
                if pool.len() > most {
                    let (one, other) = (composer.chance.below(most), composer.chance.below(most));
                    pool.swap_remove(if wear(&pool[one]) > wear(&pool[other]) { one } else { other });
                }
                if hint == Hint::None {
                    break;
                }
            }
        }
    }

    /// Makes a batch, most of it for the changes that have had little time and are not yet explained.
    pub fn breed(
        &mut self,
        explorer: &mut Explorer,
        versions: &Versions,
        explained: &BTreeSet<usize>,
    ) -> Result<Vec<Program>, Stopped> {
        let mut batch = Vec::new();
        for _ in 0..BATCH / CHILDREN {
            let reached = self.0.iter_mut().filter(|(_, pool)| !pool.reaching.is_empty());
            let Some((change, pool)) = reached.min_by(|one, other| one.1.effort.total_cmp(&other.1.effort)) else {
                break;
            };
            let composer = explorer.tools().0;
            let chance = &mut composer.chance;
            let is_internal =
                !pool.internal.is_empty() && (pool.infected.is_empty() || chance.odds(INTERNAL_PARENT_ODDS));
            let infected = if is_internal { &pool.internal } else { &pool.infected };
            let is_infected = !infected.is_empty() && chance.odds(INFECTED_PARENT_ODDS);
            let among = if is_infected { infected } else { &pool.reaching };
            let Some(parent) = chance.cheapest(among, 2, |it| wear(it)).cloned() else { continue };
            let penalty = if explained.contains(change) { EXPLAINED_CHANGE_PENALTY } else { 1.0 };
            pool.effort += penalty * parent.cost.max(LEAST_CHILD_COST);
            let aim = (chance.pick(&pool.methods).copied(), chance.pick(&pool.decisions).copied());
            if chance.odds(if is_infected { LENGTHEN_INFECTED_ODDS } else { LENGTHEN_PARENT_ODDS }) {
                batch.extend(composer.reentered(&parent.program));
                if is_infected && is_internal {
                    batch.extend(composer.entered_from_outside(&parent.program, aim.0));
                }
                batch.extend((0..CHILDREN).filter_map(|_| lengthened(composer, &parent.program)));
            } else if chance.odds(OLD_COMPARISON_ODDS) {
                add_patched_for_old(composer, versions, &parent.program, &mut batch)?;
            } else {
                explorer.add_children(&parent, aim, &mut batch)?;
            }
        }
        Ok(batch)
    }
}

/// Is high for a program that is long or slow, or that has often been a parent.
fn wear(parent: &KeptProgram) -> f32 {
    (1.0 + parent.picks.get() as f32).sqrt() * (parent.size as f32 + parent.cost)
}

/// The program with further calls on its objects, which may bring out a hidden difference.
fn lengthened(composer: &mut Composer, parent: &Program) -> Option<Program> {
    let mut program = parent.clone();
    for _ in 0..composer.chance.of(FURTHER_CALL_COUNTS) {
        let last = program.len() - 1;
        let objects = (0..program.len()).filter(|&var| program.type_of(var).class_name().is_some());
        let near = objects.clone().filter(|&var| var == last || program.statements[last].vars().any(|it| it == var));
        let var = if composer.chance.odds(LATER_VARIABLE_ODDS) { composer.chance.among(near) } else { None };
        let var = var.or_else(|| composer.chance.among(objects))?;
        composer.act_on(&mut program, var, 1);
    }
    (program.len() > parent.len()).then(|| composer.tidy(program))
}

/// Steers by what the old version compares, since a condition that was taken out leaves no trace in the new one.
fn add_patched_for_old(
    composer: &mut Composer,
    versions: &Versions,
    parent: &Program,
    batch: &mut Vec<Program>,
) -> Result<(), Stopped> {
    let options = RunOptions { scope: LoaderScope::Search, detail: Detail::Operands, steps: MANY_STEPS };
    let comparisons = versions.old().run_one(parent.clone().into(), options)?.comparisons;
    for _ in 0..CHILDREN {
        let Some(comparison) = composer.chance.pick(&comparisons) else { break };
        let mut child = parent.clone();
        if values::patch(&mut child, &comparison.operands, &mut composer.chance) {
            batch.push(child);
        }
    }
    Ok(())
}
