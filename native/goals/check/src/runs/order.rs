//! Runs the tests together in other orders, and finds the test that another one needs or suffers from.

use std::time::{Duration, Instant};

use mockless_jvm::check::CheckJvm;
use mockless_jvm::check::wire::{Ending, Outcome, Run, Scope, Source};
use mockless_project::EngineError;

use super::alone::NotJudged;
use super::bench::Bench;
use super::surroundings;
use crate::problem::Code;

/// A test that fails alone is tried after this many single others, if it passes after no longer series.
const MOST_SINGLES: usize = 20;

/// How long the tests of one class are run in pairs.
const TIME_FOR_PAIRS: Duration = Duration::from_millis(1500);

/// Runs all the tests that pass alone in the order of their source, or in the reverse. The reverse order also has those
/// that fail alone, since a test that needs another often spoils that one when it comes first.
pub fn run_all(bench: &Bench, jvm: &mut CheckJvm, reversed: bool) -> Result<(), EngineError> {
    for in_container in [false, true] {
        let is_of_kind = |&test: &usize| {
            let alone = &bench.alone[test];
            let may_spoil = reversed && !in_container && alone.failure().is_some() && !alone.is_slow();
            (alone.passes() || may_spoil) && alone.is_in_container == in_container
        };
        let mut order: Vec<usize> = (0..bench.tests.len()).filter(is_of_kind).collect();
        if reversed {
            order.reverse();
        } else {
            // A slow test runs in the reverse order only, which is the one that no build has tried.
            order.retain(|&test| !bench.alone[test].is_slow());
        }
        if order.len() < 2 || (in_container && !reversed && has_run_in_one_container(bench)) {
            order.iter().for_each(|&test| bench.note(test, |later| later.orders_passed += 1));
            continue;
        }
        let Some(ran) = bench.run_order(jvm, &order, &afresh(bench, &order))? else { continue };
        let mut polluters = Vec::new();
        for (position, outcome) in ran.outcomes.iter().enumerate() {
            if !bench.alone[order[position]].passes() {
                continue;
            }
            if outcome.ending == Ending::Failed {
                explain_victim(bench, jvm, &order[..=position], outcome, &mut polluters)?;
            } else if outcome.ending == Ending::Passed {
                bench.note(order[position], |later| later.orders_passed += 1);
            }
        }
    }
    Ok(())
}

/// Whether the first runs of the tests with a container were in the order of the source, with no new start between them.
fn has_run_in_one_container(bench: &Bench) -> bool {
    let tests = || bench.tests.iter().zip(&bench.alone).filter(|(_, alone)| alone.is_in_container);
    // The selected tests of a class have run first.
    let mut neighbours = tests().zip(tests().skip(1));
    neighbours.all(|((one, _), (next, _))| one.root != next.root || one.is_selected || !next.is_selected)
        && tests().all(|(test, alone)| test.is_disabled || (alone.passes() && !alone.needed_new_container))
}

/// Runs each test that leaves state behind just before each other one, since in a longer order a third may clean up.
pub fn run_pairs(bench: &Bench, jvm: &mut CheckJvm, class: &[usize]) -> Result<(), EngineError> {
    let passing: Vec<usize> =
        class.iter().copied().filter(|&it| bench.alone[it].passes() && !bench.alone[it].is_slow()).collect();
    let leaves_state = |test: &usize| {
        let ran = bench.alone[*test].ran.as_ref().filter(|_| !bench.alone[*test].is_in_container);
        ran.is_some_and(|ran| ran.left_state.is_some() || !ran.left_settings.is_empty())
    };
    let leavers: Vec<usize> = passing.iter().copied().filter(leaves_state).collect();
    let mut pairs: Vec<[usize; 2]> =
        leavers.iter().flat_map(|&first| passing.iter().map(move |&second| [first, second])).collect();
    pairs.retain(|[first, second]| {
        first != second && (bench.tests[*first].is_selected || bench.tests[*second].is_selected)
    });
    // Tests of the same state tend to stand near each other.
    pairs.sort_by_key(|[first, second]| first.abs_diff(*second));
    let start = Instant::now();
    for pair in pairs.iter().take_while(|_| start.elapsed() < TIME_FOR_PAIRS) {
        if let Some(outcome) = bench.last(jvm, pair, &afresh(bench, pair))?.filter(|it| it.ending == Ending::Failed) {
            explain_victim(bench, jvm, pair, &outcome, &mut Vec::new())?;
        }
    }
    Ok(())
}

/// Looks for what each test that fails alone needs: other answers from what it reads, or another test.
pub fn explain_failures(bench: &Bench, jvm: &mut CheckJvm, class: &[usize]) -> Result<(), EngineError> {
    for &test in class.iter().filter(|&&test| bench.tests[test].is_selected) {
        let Some(failure) = bench.alone[test].failure() else { continue };
        if let Some(needed) = find_needed(bench, jvm, class, test)? {
            let message = format!("It fails alone, and passes after {}.", listed(bench, &needed));
            bench.note(test, |later| later.depends_on = needed.iter().map(|&it| bench.tests[it].name()).collect());
            bench.blame(test, bench.problem(test, Code::DependsOnTest, failure, message));
        } else if !surroundings::explain_failure(bench, jvm, test, failure)? {
            blame_or_excuse(bench, jvm, class, test, failure)?;
        }
    }
    Ok(())
}

/// JaCoCo adds members to a class, which a test that lists them by reflection sees. With no class to mutate, the
/// mutants' loader has none of those.
fn passes_without_probes(bench: &Bench, jvm: &mut CheckJvm, test: usize) -> Result<bool, EngineError> {
    if bench.alone[test].is_in_container || jvm.mutate(&[])?.is_err() {
        return Ok(false);
    }
    bench.ends(jvm, &[test], &Run { scope: Scope::Mutants, ..bench.run_of(&[test]) }, Ending::Passed)
}

fn blame_or_excuse(
    bench: &Bench,
    jvm: &mut CheckJvm,
    class: &[usize],
    test: usize,
    failure: &Outcome,
) -> Result<(), EngineError> {
    let thrown = failure.thrown.as_deref().unwrap_or("an exception");
    let mut reads = bench.alone[test].ran.iter().flat_map(|ran| &ran.reads);
    let was_stopped = |other: &&usize| {
        bench.alone[**other].not_judged.is_some()
            && bench.alone[**other].ran.as_ref().is_some_and(|it| it.blocked.is_some())
    };
    let missed_file = bench.alone[test].ran.as_ref().is_some_and(|ran| ran.missed_file);
    if let Some(&stopped) = class.iter().find(was_stopped).filter(|_| missed_file) {
        let other = bench.tests[stopped].short_name();
        let reason = format!("It fails alone with {thrown}, and may need a file from {other}, which the guard stops.");
        bench.note(test, |later| later.not_judged = Some(NotJudged::because(reason)));
    } else if passes_without_probes(bench, jvm, test)? {
        let reason = "It passes only on classes without JaCoCo's probes, whose added members reflection shows.";
        bench.note(test, |later| later.not_judged = Some(NotJudged::because(reason)));
    } else {
        let mut message = format!("It fails with {thrown}.");
        if let Some(read) = reads.find(|read| read.source == Source::Environment) {
            message += &format!(" It reads {}, and is not given this machine's value.", read.description);
        }
        bench.blame(test, bench.problem(test, Code::Fails, failure, message));
    }
    Ok(())
}

fn find_needed(
    bench: &Bench,
    jvm: &mut CheckJvm,
    class: &[usize],
    test: usize,
) -> Result<Option<Vec<usize>>, EngineError> {
    let can_run = |other: &usize| {
        let alone = &bench.alone[*other];
        *other != test
            && (alone.passes() || alone.failure().is_some())
            && alone.is_in_container == bench.alone[test].is_in_container
    };
    let mut peers: Vec<usize> = class.iter().copied().filter(can_run).collect();
    let (before, after) = peers.split_at(peers.partition_point(|&other| other < test));
    let mut series =
        vec![before.to_vec(), after.to_vec(), peers.clone(), (0..bench.tests.len()).filter(can_run).collect()];
    // A counter in a set-up is right only after a certain number of tests.
    let counts = (2..peers.len().min(MOST_SINGLES * 2)).filter(|_| !bench.alone[test].is_in_container);
    let starts: Vec<Vec<usize>> = counts.map(|count| peers[..count].to_vec()).collect();
    peers.sort_by_key(|other| other.abs_diff(test));
    series.extend(peers.iter().take(MOST_SINGLES).filter(|_| !bench.alone[test].is_in_container).map(|&it| vec![it]));
    series.extend(starts);
    series.retain(|others| !others.is_empty());
    series.dedup();
    for others in series {
        // The outcome must come of the others each time, and not of chance.
        if ends_after(bench, jvm, &others, test, Ending::Passed)? {
            let needed = fewest(bench, jvm, others, test, Ending::Passed)?;
            let is_certain = is_steady(bench, jvm, &needed, test, Ending::Passed, Ending::Failed)?;
            return Ok(is_certain.then_some(needed));
        }
    }
    Ok(None)
}

/// The last test of `order` has failed after the others. `polluters` are those that have failed other tests.
fn explain_victim(
    bench: &Bench,
    jvm: &mut CheckJvm,
    order: &[usize],
    failure: &Outcome,
    polluters: &mut Vec<usize>,
) -> Result<(), EngineError> {
    let Some((&victim, before)) = order.split_last() else { return Ok(()) };
    let mut culprits = None;
    for &known in polluters.iter() {
        if culprits.is_none() && ends_after(bench, jvm, &[known], victim, Ending::Failed)? {
            culprits = Some(vec![known]);
        }
    }
    let culprits = match culprits {
        Some(known) => known,
        None => fewest(bench, jvm, before.to_vec(), victim, Ending::Failed)?,
    };
    if culprits.is_empty() || !is_steady(bench, jvm, &culprits, victim, Ending::Failed, Ending::Passed)? {
        if bench.alone[victim].is_in_container {
            let reason = "It failed when its container was started again, where a database may have kept its rows.";
            bench.note(victim, |later| later.not_judged = Some(NotJudged::because(reason)));
        } else if !bench.deadline.has_passed() {
            bench.blame(victim, bench.problem(victim, Code::Flaky, failure, "It passed, and failed in a later run."));
        }
        return Ok(());
    }
    let message = format!("It passes alone, and fails after {}.", listed(bench, &culprits));
    bench.note(victim, |later| later.polluted_by = culprits.iter().map(|&it| bench.tests[it].name()).collect());
    bench.blame(victim, bench.problem(victim, Code::Polluted, failure, message));
    if let [polluter] = culprits[..] {
        let left = bench.alone[polluter].ran.as_ref().and_then(|ran| ran.left_state.as_ref());
        let written = &bench.tests[polluter].reading.written_by_fixtures;
        let is_of_fixture = left.is_some_and(|it| written.iter().any(|name| it.ends_with(&format!(".{name}"))));
        if is_of_fixture && fails_after_neighbours(bench, jvm, polluter, victim)? {
            return Ok(());
        }
        let how = left.filter(|_| !is_of_fixture).map_or_else(String::new, |change| format!(" It {change}."));
        let message = format!("{} fails after it.{how}", bench.tests[victim].short_name());
        bench.blame(polluter, bench.tests[polluter].problem(Code::Pollutes, message));
        if !polluters.contains(&polluter) {
            polluters.push(polluter);
        }
    }
    Ok(())
}

/// Whether other tests of the polluter's class fail the victim as well, so that the fixture which they share is the cause.
fn fails_after_neighbours(
    bench: &Bench,
    jvm: &mut CheckJvm,
    polluter: usize,
    victim: usize,
) -> Result<bool, EngineError> {
    const MOST_NEIGHBOURS: usize = 3;
    let is_neighbour = |&test: &usize| {
        ![polluter, victim].contains(&test)
            && bench.tests[test].class == bench.tests[polluter].class
            && bench.alone[test].passes()
    };
    for other in (0..bench.tests.len()).filter(is_neighbour).take(MOST_NEIGHBOURS) {
        if !ends_after(bench, jvm, &[other], victim, Ending::Failed)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Halves the series for as long as the test still ends so after one half.
fn fewest(
    bench: &Bench,
    jvm: &mut CheckJvm,
    mut others: Vec<usize>,
    test: usize,
    ending: Ending,
) -> Result<Vec<usize>, EngineError> {
    while others.len() > 1 {
        let (first, second) = others.split_at(others.len() / 2);
        if ends_after(bench, jvm, second, test, ending)? {
            others = second.to_vec();
        } else if ends_after(bench, jvm, first, test, ending)? {
            others = first.to_vec();
        } else {
            break;
        }
    }
    Ok(others)
}

/// Whether the test ends one way after the others and another way alone, often enough to rule out most chance.
fn is_steady(
    bench: &Bench,
    jvm: &mut CheckJvm,
    others: &[usize],
    test: usize,
    after: Ending,
    alone: Ending,
) -> Result<bool, EngineError> {
    let has_reads = bench.alone[test].ran.as_ref().is_some_and(|ran| !ran.reads.is_empty());
    let rounds = match () {
        () if bench.alone[test].is_in_container => 1,
        () if has_reads => 5,
        () => 2,
    };
    for _ in 0..rounds {
        if !ends_after(bench, jvm, &[], test, alone)? || !ends_after(bench, jvm, others, test, after)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn ends_after(
    bench: &Bench,
    jvm: &mut CheckJvm,
    others: &[usize],
    test: usize,
    ending: Ending,
) -> Result<bool, EngineError> {
    let order = [others, &[test]].concat();
    bench.ends(jvm, &order, &afresh(bench, &order), ending)
}

fn afresh<'a>(bench: &'a Bench, tests: &[usize]) -> Run<'a> {
    Run { fresh: true, ..bench.run_of(tests) }
}

fn listed(bench: &Bench, tests: &[usize]) -> String {
    const MOST_NAMED: usize = 3;
    let names: Vec<String> =
        tests.iter().rev().take(MOST_NAMED).rev().map(|&it| bench.tests[it].short_name()).collect();
    match tests.len() - names.len() {
        0 => names.join(" and "),
        rest => format!("{} and {rest} more", names.join(", ")),
    }
}
