//! Says why a search found no tests for a class, or none for a part of it.

use std::collections::BTreeMap;

use mockless_model::{ClassName, Skip};
use mockless_search::crash_search::FairCrash;
use mockless_search::{Obstacles, Outcome};

/// Gives the likeliest cause. The checks run from the most certain cause to the least.
pub(crate) fn why_no_tests(class: &ClassName, outcome: &Outcome, allows_fakes: bool, has_baseline: bool) -> Skip {
    let Obstacles { blocked, static_state, unlinkable, runaway, reads, .. } = &outcome.obstacles;
    let example = |obstacles: &BTreeMap<String, String>| {
        obstacles.first_key_value().map(|(method, what)| format!("{method}: {what}"))
    };
    if outcome.wanted.is_clear() && outcome.has_uncovered_accessors {
        Skip::only_accessors_left(class)
    } else if outcome.wanted.is_clear() {
        Skip::already_covered()
    } else if outcome.was_short_of_time {
        Skip::search_not_started()
    } else if let Some((method, read)) = reads.first_key_value() {
        Skip::unsteady_read(method, read)
    } else if has_baseline && outcome.reached.is_clear() {
        Skip::nothing_new()
    } else if !outcome.has_entries {
        Skip::no_entry()
    } else if outcome.unmakeable.iter().any(|ty| ty.class_name() == Some(class)) {
        Skip::no_constructor()
    } else if let Some(ty) = outcome.unmakeable.first() {
        Skip::no_argument(ty, allows_fakes)
    } else if let Some(example) = example(blocked) {
        Skip::blocked(&example)
    } else if let Some(example) = example(static_state) {
        Skip::static_state(&example)
    } else if let Some(example) = example(unlinkable) {
        Skip::missing_class(&example)
    } else if let Some(FairCrash { fault, .. }) = outcome.crashes.first() {
        Skip::crashes(&format!("{}#{}", fault.class.local(), fault.method))
    } else if let Some(example) = example(runaway) {
        Skip::runaway(&example)
    } else if outcome.reached.is_clear() {
        Skip::every_call_failed()
    } else if outcome.left_out > 0 && !has_baseline {
        Skip::no_good_test()
    } else {
        Skip::nothing_to_assert(has_baseline)
    }
}

/// Returns a note for each method that the search could not test in full, which names the obstacle.
pub(crate) fn notes(obstacles: &Obstacles) -> Vec<String> {
    let kinds = [
        (&obstacles.blocked, "was blocked by the guard"),
        (&obstacles.static_state, "changes static state"),
        (&obstacles.unlinkable, "needs a class that could not be loaded"),
        (&obstacles.runaway, "had to be stopped"),
    ];
    let mut notes = Vec::new();
    for (methods, verb) in kinds {
        notes.extend(methods.iter().map(|(method, what)| format!("A call of {method} {verb} ({what}).")));
    }
    for (method, read) in &obstacles.reads {
        notes.push(format!("Part of {method} has no test: it depends on {read}."));
    }
    notes
}
