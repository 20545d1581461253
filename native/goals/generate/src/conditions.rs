//! Describes, in the words of the source, the branches that only one test takes, to name the test after them.

use mockless_analysis::Knowledge;
use mockless_model::ClassName;
use mockless_search::Outcome;
use mockless_search::executor::{BranchOutcome, Layout};

const MOST_CONDITIONS: usize = 3;

pub(crate) fn attach(knowledge: &Knowledge, class: &ClassName, layout: &Layout, outcome: &mut Outcome) {
    if outcome.tests.is_empty() {
        return;
    }
    let branches = knowledge.branches(class);
    let decision = |branch: usize| {
        let BranchOutcome { place, decision: first, .. } = layout.branches[branch];
        let mut sites: Vec<(usize, &BranchOutcome)> = layout.branches.iter().enumerate().collect();
        sites.retain(|(at, it)| it.decision == *at && it.place.method == place.method);
        let lines: Vec<u32> = sites.iter().map(|(_, it)| it.place.line).collect();
        Some((place.method, branches.decision(&lines, sites.iter().position(|(at, _)| *at == first)?, branch - first)?))
    };
    let region = |probe: usize| Some((layout.probes[probe].method, branches.region(layout.probes[probe].line)?));
    for (test, own) in outcome.tests.iter_mut().zip(&outcome.own_branches) {
        let called = test.program.statements[test.focus].op.member().map(|member| &member.name);
        let decisions = own.branches.iter().rev().filter_map(|&branch| decision(branch));
        let mut found: Vec<(usize, &str)> =
            decisions.chain(own.probes.iter().filter_map(|&probe| region(probe))).collect();
        // Prefer conditions in the method that the test calls, whose names a reader knows, and then positive ones.
        let is_negative = |phrase: &str| phrase.split(' ').any(|word| ["not", "no", "most", "lacks"].contains(&word));
        found.sort_by_key(|(method, phrase)| (Some(&layout.methods[*method].name) != called, is_negative(phrase)));
        found.dedup_by_key(|(_, phrase)| *phrase);
        test.conditions = found.into_iter().take(MOST_CONDITIONS).map(|(_, phrase)| phrase.to_owned()).collect();
    }
}
