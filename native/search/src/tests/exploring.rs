//! The whole search, from no programs to a suite.

use super::*;
use crate::{Budget, Outcome, Seed};

#[test]
fn every_probe_is_reached_even_behind_a_computed_code() {
    let outcome = search(|_| {}, 1);

    assert_eq!(outcome.reached.count_ones(..), PROBES_WITH_LOGIC);
    assert!(printed(&outcome).contains(&"unlock(48611) == true".to_owned()), "{:#?}", printed(&outcome));
}

#[test]
fn every_mutant_is_killed_by_exactly_one_test() {
    let outcome = search(|_| {}, 2);

    let mut kills = outcome.kills.concat();
    kills.sort_unstable();
    assert_eq!(kills, Vec::from_iter(0..MUTANTS.len()), "{:#?}", printed(&outcome));
}

#[test]
fn the_seed_alone_decides_the_tests() {
    assert_eq!(printed(&search(|_| {}, 3)), printed(&search(|_| {}, 3)));
    assert_ne!(search(|_| {}, 3).corpus, search(|_| {}, 4).corpus);
}

#[test]
fn only_the_selected_methods_get_tests() {
    let mut tests = printed(&search(|subject| subject.only_methods = vec!["unlock".to_owned()], 5));

    tests.sort_by_key(|test| test.ends_with("true"));
    assert!(matches!(&tests[..], [shut, _] if shut.starts_with("unlock(") && shut.ends_with("false")), "{tests:#?}");
    assert_eq!(tests[1], "unlock(48611) == true");
}

#[test]
fn code_that_is_reached_but_shows_nothing_steady_gets_no_test() {
    let outcome = search(|subject| subject.only_methods = vec!["hour".to_owned(), "audit".to_owned()], 6);

    assert_eq!(Vec::from_iter(outcome.reached.ones()), [id(&PROBES, "hour"), id(&PROBES, "audit")]);
    assert_eq!(printed(&outcome), [""; 0]);
}

#[test]
fn the_search_stops_early_once_all_is_covered() {
    let outcome = search(|subject| subject.only_methods = vec!["fee".to_owned()], 7);

    assert_eq!(outcome.tests.len(), 2);
    assert!(outcome.executions < BUDGET / 4, "{} executions", outcome.executions);
}

#[test]
fn stored_programs_reach_everything_again_with_no_budget_to_explore() {
    let mut subject = subject();
    subject.corpus = search(|_| {}, 8).corpus;

    let outcome = run(&subject, 9, 1);

    assert_eq!((outcome.replayed, outcome.reached.count_ones(..)), (subject.corpus.len(), PROBES_WITH_LOGIC));
}

const BUDGET: u64 = 20_000;
/// The constructor, the five accessors and the empty method are no goals.
const PROBES_WITH_LOGIC: usize = PROBES.len() - 7;

fn search(prepare: impl Fn(&mut Subject), seed: u64) -> Outcome {
    let mut subject = subject();
    prepare(&mut subject);
    run(&subject, seed, BUDGET)
}

fn run(subject: &Subject, seed: u64, executions: u64) -> Outcome {
    crate::run(subject, &InMemory::layout(), &mut InMemory::default(), Seed(seed), Budget::Executions(executions))
        .unwrap()
}

fn printed(outcome: &Outcome) -> Vec<String> {
    outcome.tests.iter().map(print_test).collect()
}
