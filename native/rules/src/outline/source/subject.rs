//! Finds the call that a test in source is about.

use mockless_model::Origin;

use crate::methods::origin;
use crate::outline::{Action, Claim, Outline, Step, Value};
use crate::triviality;

/// The call that is expected to throw; else the one that the name starts with; else the last one with logic.
/// The steps before `first` are the set-up of the class.
pub(super) fn find(test: &Outline, first: usize) -> Option<usize> {
    let throwing = test.assertions.iter().find(|assertion| matches!(assertion.claim, Claim::Throws(_)));
    if let Some(Value::Of(position)) = throwing.map(|assertion| &assertion.actual) {
        return Some(*position);
    }
    let calls = test.steps.iter().enumerate().filter_map(|(position, step)| Some((position, step.callee()?)));
    let own: Vec<_> = calls.filter(|(_, method)| test.is_own(method)).collect();
    let title = test.name.unwrap_or_default().replace('_', "").to_lowercase();
    let named = own.iter().filter_map(|(position, method)| {
        let word = if &*method.name == "<init>" { "constructor".to_owned() } else { method.name.to_lowercase() };
        let starts = [Some(title.as_str()), title.strip_prefix("test"), title.split_once("when").map(|it| it.1)];
        let rank = starts.iter().position(|start| start.is_some_and(|start| start.starts_with(&word)))?;
        Some((std::cmp::Reverse(rank), word.len(), *position))
    });
    if let Some((.., position)) = named.max() {
        return Some(position);
    }
    // Code that we cannot see, or another library, may run the project's logic, as a serialiser or a validator does.
    let is_plain = |step: &Step| match &step.action {
        Action::Call(method) => matches!(origin(test.index, &method.owner), Some(Origin::Project | Origin::Jdk)),
        action => *action != Action::Other,
    };
    let is_all_seen = test.steps[first..].iter().all(is_plain);
    let in_body = || own.iter().rev().filter(|(position, _)| *position >= first);
    let with_logic = in_body().find(|(_, method)| triviality(test.index, method).is_none());
    with_logic.or(in_body().next().filter(|_| is_all_seen)).map(|(position, _)| *position)
}
