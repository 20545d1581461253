//! Cuts a trace into call-assertion sequences: a run of calls, and the assertions that follow it.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::trace::{Step, Trace};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Sequence {
    /// Each call with its number of arguments, such as `com.acme.Cart#add/1`.
    pub calls: Vec<String>,
    pub assertions: u32,
}

/// The sequences of a trace. Calls after the last assertion belong to none.
pub(crate) fn of(trace: &Trace) -> Vec<Sequence> {
    let mut sequences: Vec<Sequence> = Vec::new();
    let mut calls = Vec::new();
    for step in &trace.steps {
        match (step, sequences.last_mut()) {
            (Step::Call(call), _) => {
                let class = call.class.as_ref().map_or_else(|| "?".to_owned(), |class| class.binary());
                calls.push(format!("{class}#{}/{}", call.name, call.arguments));
            }
            (Step::Assertion, Some(last)) if calls.is_empty() => last.assertions += 1,
            (Step::Assertion, _) => sequences.push(Sequence { calls: std::mem::take(&mut calls), assertions: 1 }),
        }
    }
    sequences
}

/// How many sequences make the same calls as an earlier one, in the same order.
pub(crate) fn repeats_in_order(sequences: &[Sequence]) -> u32 {
    let distinct: BTreeSet<&[String]> = sequences.iter().map(|sequence| &sequence.calls[..]).collect();
    (sequences.len() - distinct.len()) as u32
}

/// How many sequences make the same set of calls as an earlier one.
pub(crate) fn repeats_in_any_order(sequences: &[Sequence]) -> u32 {
    let distinct: BTreeSet<BTreeSet<&String>> = sequences.iter().map(|it| it.calls.iter().collect()).collect();
    (sequences.len() - distinct.len()) as u32
}
