//! The order in which a class's methods may be called, as a Markov chain whose state is the last method called.
//!
//! Counts of consecutive calls give the weights. Guards on fields, and failures at run time, block edges. Since a
//! guard depends on more than the last call, [`Protocol::check`] also follows the guarded fields through a sequence.

mod bytecode;
mod conditions;
mod dot;
mod fields;
mod forks;
mod inference;
mod learnt;
mod repairs;
mod sequences;
mod sightings;
mod summaries;
mod this;
mod walk;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use bytecode::is_query_name;
use fields::{Behaviour, Fields};
pub(crate) use forks::forks;
pub use forks::{Fork, Key};
pub(crate) use inference::infer;
pub use learnt::Protocols;
pub use repairs::Repair;
pub use sightings::{PairEnding, Sighting};
pub(crate) use this::is_on_this;

/// The name of the state that an object is in before any method is called on it.
pub const INIT: &str = "__INIT__";

/// What is known about the order of calls on objects of one class. Methods are identified by name, so overloads count
/// as one. A name that the class does not have is ignored in any sequence of calls.
#[derive(Clone, Debug, Default)]
pub struct Protocol {
    class: Arc<str>,
    methods: Arc<BTreeMap<Arc<str>, Method>>,
    /// The known values of a new object's fields.
    initial: Arc<Fields>,
    edges: BTreeMap<Arc<str>, BTreeMap<Arc<str>, Evidence>>,
    has_failures: bool,
}

#[derive(Clone, Debug, Default)]
struct Method {
    behaviour: Behaviour,
    is_read_only: bool,
    required_before: Vec<Arc<str>>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Evidence {
    count: u32,
    /// Whether a check of the fields makes the second method throw right after the first, whatever came before.
    is_guarded: bool,
    has_failed: bool,
    has_passed: bool,
    /// What the search that holds this protocol has seen of the pair.
    noted: Option<PairEnding>,
}

impl Evidence {
    fn is_blocked(self) -> bool {
        (self.is_guarded || self.has_failed) && !self.has_passed
    }

    /// An edge that nobody has seen is still allowed, so it weighs one.
    fn weight(self) -> f64 {
        if self.is_blocked() { 0.0 } else { f64::from(self.count) + 1.0 }
    }
}

/// Why the last call of a sequence threw: the object's state, or an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    State,
    Argument,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Violation {
    /// The position of the first call that cannot succeed.
    pub position: usize,
    /// The shortest ways to make that call legal, the likeliest first. There are none if nothing helps, as after
    /// `close`; the call must then be removed or moved.
    pub repairs: Vec<Repair>,
}

/// What is known about an object after some calls.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct SequenceState {
    last: Option<Arc<str>>,
    fields: Fields,
}

impl Protocol {
    /// The names of the instance methods whose order is tracked, sorted.
    pub fn methods(&self) -> impl Iterator<Item = &Arc<str>> {
        self.methods.keys()
    }

    /// The probability that `next` is the call after `last`, which is `None` for a new object.
    pub fn probability(&self, last: Option<&str>, next: &str) -> f64 {
        let weight = self.evidence(last, next).weight();
        if weight == 0.0 { 0.0 } else { weight / self.total_weight(last) }
    }

    /// The probability of each call that may follow `last`, likeliest first.
    pub fn successors(&self, last: Option<&str>) -> Vec<(Arc<str>, f64)> {
        let total = self.total_weight(last);
        let open = self.methods.keys().filter(|next| !self.is_blocked(last, next));
        let mut shares: Vec<_> = open.map(|next| (next.clone(), self.evidence(last, next).weight() / total)).collect();
        shares.sort_by(|first, second| second.1.total_cmp(&first.1));
        shares
    }

    /// Those of [`Self::successors`] that have been seen right after `last`, sorted by name.
    pub fn seen_after(&self, last: Option<&str>) -> Vec<(Arc<str>, f64)> {
        let (edges, total) = (self.edges.get(last.unwrap_or(INIT)).into_iter().flatten(), self.total_weight(last));
        let seen = edges.filter(|(_, evidence)| evidence.count > 0 && !evidence.is_blocked());
        seen.map(|(next, evidence)| (next.clone(), evidence.weight() / total)).collect()
    }

    /// How often `next` was seen right after `last`.
    pub fn count(&self, last: Option<&str>, next: &str) -> u32 {
        self.evidence(last, next).count
    }

    /// The methods that get a new object past a guard of `method`, the smallest first. Any one of them will do.
    pub fn required_before(&self, method: &str) -> Vec<Arc<str>> {
        self.methods.get(method).map_or_else(Vec::new, |method| method.required_before.clone())
    }

    /// The methods of [`Self::required_before`], by how likely it is that `last`, the method and `next` follow in turn.
    pub fn openers(&self, last: Option<&str>, next: &str) -> Vec<Arc<str>> {
        let weigh = |first: Arc<str>| (self.probability(last, &first) * self.probability(Some(&first), next), first);
        let mut weighed: Vec<_> = self.required_before(next).into_iter().map(weigh).collect();
        weighed.sort_by(|first, second| second.0.total_cmp(&first.0));
        weighed.into_iter().map(|(_, first)| first).collect()
    }

    /// Whether `next` is known to fail after `last`. A pair that has ever passed is not blocked.
    pub fn is_blocked(&self, last: Option<&str>, next: &str) -> bool {
        self.evidence(last, next).is_blocked()
    }

    /// Whether a method only reads, so that calling it leaves the state where it was.
    pub fn is_read_only(&self, method: &str) -> bool {
        self.methods.get(method).is_some_and(|method| method.is_read_only)
    }

    /// Finds the first of these calls on a new object that is known to throw, and how to prevent that.
    pub fn check(&self, calls: &[&str]) -> Option<Violation> {
        let (position, state) = self.first_violation(calls)?;
        Some(Violation { position, repairs: self.repairs(state, calls[position]) })
    }

    /// Records the calls on one object, all of which returned.
    pub fn reinforce(&mut self, calls: &[&str]) {
        self.observe(true, calls, true);
    }

    /// Records calls on one object, the last of which threw.
    pub fn record_failure(&mut self, calls: &[&str], failure: Failure) {
        // Blame the failure on the call before it only if no known check of the fields explains it.
        if failure == Failure::State && self.first_violation(calls).is_none() {
            self.block_last(true, calls);
        }
    }

    /// Counts each pair of consecutive calls. `is_new` says that they start on a new object, and `has_passed` that they
    /// are known to return.
    fn observe(&mut self, is_new: bool, calls: &[&str], has_passed: bool) {
        for (last, next) in self.transitions(is_new, calls) {
            let evidence = self.edges.entry(last).or_default().entry(next).or_default();
            evidence.count = evidence.count.saturating_add(1);
            evidence.has_passed |= has_passed;
        }
    }

    fn block_last(&mut self, is_new: bool, calls: &[&str]) {
        if let Some((last, next)) = self.last_transition(is_new, calls) {
            self.edges.entry(last).or_default().entry(next).or_default().has_failed = true;
            self.has_failures = true;
        }
    }

    /// The pair that ends with the last call, unless the class has no such method.
    fn last_transition(&self, is_new: bool, calls: &[&str]) -> Option<(Arc<str>, Arc<str>)> {
        self.transitions(is_new, calls).pop().filter(|(_, next)| calls.last() == Some(&&**next))
    }

    fn transitions(&self, is_new: bool, calls: &[&str]) -> Vec<(Arc<str>, Arc<str>)> {
        let mut last: Option<Arc<str>> = is_new.then(|| INIT.into());
        let mut transitions = Vec::new();
        for (name, method) in calls.iter().filter_map(|call| self.methods.get_key_value(*call)) {
            transitions.extend(last.clone().map(|last| (last, name.clone())));
            if !method.is_read_only {
                last = Some(name.clone());
            }
        }
        transitions
    }

    fn total_weight(&self, last: Option<&str>) -> f64 {
        let known = self.edges.get(last.unwrap_or(INIT)).into_iter().flat_map(BTreeMap::values);
        self.methods.len() as f64 + known.map(|evidence| evidence.weight() - 1.0).sum::<f64>()
    }

    fn evidence(&self, last: Option<&str>, next: &str) -> Evidence {
        self.edges.get(last.unwrap_or(INIT)).and_then(|edges| edges.get(next)).copied().unwrap_or_default()
    }

    fn first_violation(&self, calls: &[&str]) -> Option<(usize, SequenceState)> {
        let mut state = SequenceState { last: None, fields: Fields::clone(&self.initial) };
        for (position, call) in calls.iter().enumerate() {
            match self.advance(&state, call) {
                Some(next) => state = next,
                None => return Some((position, state)),
            }
        }
        None
    }

    /// The state after one more call, or `None` if that call is known to throw in this state.
    fn advance(&self, state: &SequenceState, call: &str) -> Option<SequenceState> {
        let Some((name, method)) = self.methods.get_key_value(call) else { return Some(state.clone()) };
        let evidence = self.evidence(state.last.as_deref(), call);
        let is_refuted = evidence.is_guarded && evidence.has_passed;
        let is_stopped = method.behaviour.must_throw(&state.fields);
        if evidence.is_blocked() || (is_stopped && !is_refuted) {
            return None;
        }
        let last = if method.is_read_only { state.last.clone() } else { Some(name.clone()) };
        // Forget the fields if a call passed a guard that should have stopped it, since they were not as assumed.
        let fields = if is_stopped { Fields::default() } else { method.behaviour.after(&state.fields) };
        Some(SequenceState { last, fields })
    }
}
