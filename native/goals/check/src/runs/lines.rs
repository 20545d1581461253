//! Turns the probes that the tests have hit into lines, as JaCoCo's report counts them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use mockless_jvm::check::CheckJvm;
use mockless_jvm::check::wire::{Lines, Probes};
use mockless_model::ClassName;
use mockless_project::{EngineError, lock};

use super::bench::Bench;
use super::jvms::Jvms;

/// The lines of one class that the tests cover together.
pub struct ClassLines {
    pub class: ClassName,
    pub covered: BTreeSet<u32>,
    pub total: usize,
}

pub fn totals(bench: &Bench, jvms: &Jvms) -> Result<Vec<ClassLines>, EngineError> {
    let hits = hits(bench);
    let probes = hits
        .iter()
        .map(|(class, hits)| Probes { class_name: (*class).to_owned(), hit: hits.keys().copied().collect() });
    let (probes, totals) = (Vec::from_iter(probes), Mutex::new(Vec::new()));
    let count = jvms.count_for(1);
    jvms.run(count, probes.chunks(probes.len().div_ceil(count).max(1)).collect(), |jvm, probes| {
        for (probes, Lines { covered, total }) in probes.iter().zip(ask(jvm, probes)?) {
            lock(&totals).push(ClassLines { class: ClassName::new(&probes.class_name), covered, total });
        }
        Ok(())
    })?;
    let mut totals = std::mem::take(&mut *lock(&totals));
    totals.retain(|class| class.total > 0);
    totals.sort_by(|one, other| one.class.cmp(&other.class));
    Ok(totals)
}

/// Notes for each selected test the lines that are lost without it.
pub fn added_alone(bench: &Bench, jvm: &mut CheckJvm, totals: &[ClassLines]) -> Result<(), EngineError> {
    let hits = hits(bench);
    for total in totals {
        let hits = &hits[total.class.as_str()];
        let mut owners: BTreeSet<usize> = hits.values().flatten().copied().collect();
        owners.retain(|&test| bench.tests[test].is_selected);
        let without = |test: &usize| {
            let hit = hits.iter().filter(|(_, owner)| **owner != Some(*test)).map(|(probe, _)| *probe).collect();
            Probes { class_name: total.class.as_str().to_owned(), hit }
        };
        for (&test, rest) in owners.iter().zip(ask(jvm, &Vec::from_iter(owners.iter().map(without)))?) {
            let lost = &total.covered - &rest.covered;
            if !lost.is_empty() {
                bench.note(test, |later| _ = later.lines_alone.insert(total.class.clone(), lost));
            }
        }
    }
    Ok(())
}

/// For each class, the probes that were hit, each with the test that did so if no other has.
fn hits<'a>(bench: &'a Bench) -> BTreeMap<&'a str, BTreeMap<u32, Option<usize>>> {
    let mut hits: BTreeMap<&str, BTreeMap<u32, Option<usize>>> = BTreeMap::new();
    for (test, alone) in bench.alone.iter().enumerate() {
        for (class, probes) in alone.ran.iter().flat_map(|ran| &ran.probes) {
            let hits = hits.entry(class).or_default();
            probes
                .iter()
                .for_each(|&probe| _ = hits.entry(probe).and_modify(|owner| *owner = None).or_insert(Some(test)));
        }
    }
    hits
}

fn ask(jvm: &mut CheckJvm, probes: &[Probes]) -> Result<Vec<Lines>, EngineError> {
    jvm.lines(probes)?.map_err(|why| {
        EngineError::Jvm(format!("JaCoCo could not count the covered lines: {why}. Build again, and repeat the check."))
    })
}
