//! Adds the words of the source to what the search has proved of each test: its conditions, and its method's Javadoc.

use std::collections::BTreeSet;

use mockless_analysis::{Branches, Course, Knowledge, Way};
use mockless_model::{ClassName, Expected, TestCase};
use mockless_search::executor::{BranchOutcome, Layout};
use mockless_search::{Outcome, TakenPath};

const MOST_CONDITIONS: usize = 3;

pub(crate) fn attach(knowledge: &Knowledge, class: &ClassName, layout: &Layout, outcome: &mut Outcome) {
    if outcome.tests.is_empty() {
        return;
    }
    attach_own_helpers(layout, outcome);
    let branches = knowledge.branches(class);
    let spares = outcome.spares.iter_mut().map(|(spare, path)| (&mut spare.test, &*path));
    for (test, path) in outcome.tests.iter_mut().zip(&outcome.paths).chain(spares) {
        let op = &test.program.statements[test.focus].op;
        let Some(called) = op.member().or(op.request().map(|it| &it.handler)).cloned() else { continue };
        let method = knowledge.index().resolve_method(&called).map(|found| found.info);
        let parameters: Vec<_> = method.iter().flat_map(|it| &it.params).filter_map(|it| it.name.clone()).collect();
        let is_called = |method: usize| {
            layout.methods[method].name == called.name && layout.methods[method].descriptor == called.descriptor
        };
        let mut ways = deciding_ways(&branches, layout, test, path);
        // A reader of the test knows only the parameters of the method that it calls.
        ways.retain(|(method, way)| {
            is_called(*method) || way.parameters.iter().all(|name| parameters.iter().any(|known| **known == **name))
        });
        // Prefer the called method's conditions, and of those the last, which the earlier ones only lead to.
        ways.reverse();
        ways.sort_by_key(|(method, _)| !is_called(*method));
        let words = |is_usual: bool| {
            let those = ways.iter().filter(|(_, way)| (way.course == Course::Usual) == is_usual);
            those.take(MOST_CONDITIONS).map(|(_, way)| way.words.clone()).collect()
        };
        // The test of a constraint has its condition already, which is in no source.
        if test.evidence.conditions.is_empty() {
            (test.evidence.conditions, test.evidence.usual_conditions) = (words(false), words(true));
        }
        test.evidence.summary = knowledge.summary(&called);
    }
}

/// Notes the methods that set each test apart from the others of the same call. Their names say what its input is.
fn attach_own_helpers(layout: &Layout, outcome: &mut Outcome) {
    let methods = |path: &TakenPath| path.probes.ones().map(|probe| layout.probes[probe].method).collect();
    let entered: Vec<BTreeSet<usize>> = outcome.paths.iter().map(methods).collect();
    let calls: Vec<_> = outcome.tests.iter().map(|test| test.program.statements[test.focus].op.clone()).collect();
    for (at, test) in outcome.tests.iter_mut().enumerate() {
        let siblings: Vec<usize> = (0..calls.len()).filter(|&other| other != at && calls[other] == calls[at]).collect();
        let sharers = |method: &usize| siblings.iter().filter(|&&other| entered[other].contains(method)).count();
        let mut own: Vec<usize> = entered[at].iter().copied().filter(|it| 2 * sharers(it) < siblings.len()).collect();
        own.sort_by_key(sharers);
        test.evidence.own_helpers = own.into_iter().map(|method| layout.methods[method].name.to_string()).collect();
    }
}

/// The guard of the `throw` that the test reaches, or else the conditions that settle what it asserts. Each comes with
/// the index of its method.
fn deciding_ways<'b>(
    branches: &'b Branches,
    layout: &Layout,
    test: &TestCase,
    path: &TakenPath,
) -> Vec<(usize, &'b Way)> {
    let way = |&branch: &usize| {
        let BranchOutcome { place, decision: first, .. } = layout.branches[branch];
        let mut sites: Vec<(usize, &BranchOutcome)> = layout.branches.iter().enumerate().collect();
        sites.retain(|(at, it)| it.decision == *at && it.place.method == place.method);
        let lines: Vec<u32> = sites.iter().map(|(_, it)| it.place.line).collect();
        Some((place.method, branches.decision(&lines, sites.iter().position(|(at, _)| *at == first)?, branch - first)?))
    };
    if !matches!(test.expected.get(&test.focus), Some(Expected::Throws { .. })) {
        let mut deciding = path.deciding.clone();
        deciding.sort_unstable();
        return deciding
            .iter()
            .filter_map(way)
            .filter(|(_, way)| matches!(way.course, Course::Usual | Course::Special))
            .collect();
    }
    let reaches_throw = |(_, way): &(usize, &Way)| match &way.course {
        Course::Throws(lines) => path.probes.ones().any(|probe| lines.contains(&layout.probes[probe].line)),
        course => *course == Course::FailsCheck,
    };
    path.branches.iter().filter_map(way).filter(reaches_throw).collect()
}
