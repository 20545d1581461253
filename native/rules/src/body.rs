//! Every line of a test is needed, and can be read at a glance.

use mockless_model::Type;

use crate::outline::{Outline, Step};
use crate::{Rule, Trivial, Violation, is_pure, triviality};

const DEEPEST_NESTING: usize = 3;

pub(crate) fn check(test: &Outline) -> Vec<Violation> {
    let mut found = Vec::new();
    for (position, step) in test.steps.iter().enumerate() {
        if is_repeated(test, position) {
            found.push(Rule::RepeatedCall.at(step.place));
        } else if is_discarded_for_nothing(test, step) {
            found.push(Rule::DiscardedCall.at(step.place));
        }
        if step.nesting > DEEPEST_NESTING {
            found.push(Rule::DeepNesting.at(step.place));
        }
    }
    found
}

fn is_discarded_for_nothing(test: &Outline, step: &Step) -> bool {
    step.is_discarded && step.ty != Some(Type::Void) && step.callee().is_some_and(|method| is_pure(test.index, method))
}

/// Whether the step does just what the one before it did, and a second time can make no difference.
fn is_repeated(test: &Outline, position: usize) -> bool {
    let [.., before, step] = &test.steps[..=position] else { return false };
    let is_same = before.action == step.action && before.values().eq(step.values());
    let is_idempotent = |method| is_pure(test.index, method) || triviality(test.index, method) == Some(Trivial::Setter);
    is_same && before.is_discarded && step.is_discarded && step.callee().is_some_and(is_idempotent)
}
