//! Makes goals of the mutants that the existing tests leave alive, so that they get tests even in covered code.

use fixedbitset::FixedBitSet;

use crate::executor::{Layout, Mutant};
use crate::{Subject, asked_for, wanted};

/// The probes that the search aims at: those still uncovered, and the nearest to each mutant that is still alive.
pub fn goals(subject: &Subject, layout: &Layout) -> FixedBitSet {
    let (asked, mut goals) = (asked_for(subject, layout), wanted(subject, layout));
    for (_, mutant) in subject.survivors.iter().flatten() {
        // Prefer a probe on or after the mutant's line, because JaCoCo puts a probe after the code that it counts.
        let distance = |&probe: &usize| {
            let line = layout.probes[probe].line;
            (line < mutant.line, line.abs_diff(mutant.line))
        };
        let nearest = probes_in_method(mutant, &asked, layout).map(|probe| distance(&probe)).min();
        goals.extend(probes_in_method(mutant, &asked, layout).filter(|probe| Some(distance(probe)) == nearest));
    }
    goals
}

/// The indexes of the live mutants in the selected methods, ascending. `None` if it is not known which are alive.
pub(crate) fn open(subject: &Subject, layout: &Layout) -> Option<Vec<usize>> {
    let asked = asked_for(subject, layout);
    let survivors = subject.survivors.as_ref()?.iter();
    Some(survivors.filter(|(_, it)| probes_in_method(it, &asked, layout).next().is_some()).map(|(id, _)| *id).collect())
}

fn probes_in_method(mutant: &Mutant, asked: &FixedBitSet, layout: &Layout) -> impl Iterator<Item = usize> {
    let method = layout.methods.iter().position(|method| *method == mutant.method);
    asked.ones().filter(move |&probe| Some(layout.probes[probe].method) == method)
}
