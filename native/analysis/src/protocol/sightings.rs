//! What a search has seen of a class's order of calls, in the form in which it is shared.
//!
//! A search makes thousands of random calls, where the project makes a few that are meant. So all searches together add
//! only one to the count of a pair, and a pair that failed is reported only if the order is the likely cause.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Protocol;

/// One call right after another, or on a new object.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Sighting {
    pub last: String,
    pub next: String,
    pub ending: PairEnding,
}

/// How the second call of a pair ended. Of two endings, the later one in this list holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PairEnding {
    Failed,
    /// It returned, on an object that other code may have changed. That refutes no guard.
    Returned,
    /// It returned, and all calls on the object since its constructor are known.
    Proved,
}

impl Protocol {
    /// Notes calls that returned. `is_whole` says that they are all that was done to the object since its constructor.
    pub fn note_pass(&mut self, calls: &[&str], is_whole: bool) {
        let ending = if is_whole { PairEnding::Proved } else { PairEnding::Returned };
        for (last, next) in self.transitions(is_whole, calls) {
            self.note(last, next, ending);
        }
    }

    /// Notes that the last of all the calls on a new object failed for its state, unless a guard explains that.
    pub fn note_failure(&mut self, calls: &[&str]) {
        if self.first_violation(calls).is_none()
            && let Some((last, next)) = self.last_transition(true, calls)
        {
            self.note(last, next, PairEnding::Failed);
        }
    }

    /// Whether some pair has been blocked because a call failed.
    pub fn has_failures(&self) -> bool {
        self.has_failures
    }

    /// Unblocks the pairs among these calls that had failed, since the calls have now returned. No count changes.
    pub fn lift_failures(&mut self, calls: &[&str], is_whole: bool) {
        let mut has_lifted = false;
        for (last, next) in self.transitions(true, calls) {
            let evidence = self.edges.get_mut(&last).and_then(|edges| edges.get_mut(&next));
            if let Some(evidence) = evidence.filter(|it| it.has_failed && !it.has_passed) {
                (evidence.has_passed, has_lifted) = (true, true);
            }
        }
        if has_lifted {
            self.note_pass(calls, is_whole);
        }
    }

    /// What has been noted, sorted. A class whose methods all only read has no order, and so gives nothing.
    pub fn sightings(&self) -> Vec<Sighting> {
        if self.methods.values().all(|method| method.is_read_only) {
            return Vec::new();
        }
        // A parser that refuses every input of the search throws in any state, so its order of calls is not to blame.
        let can_pass = |next: &str| self.edges.values().any(|edges| edges.get(next).is_some_and(|it| it.has_passed));
        let mut found = Vec::new();
        for (last, edges) in &self.edges {
            for (next, evidence) in edges {
                let Some(ending) = evidence.noted else { continue };
                if ending != PairEnding::Failed || (!evidence.has_passed && can_pass(next)) {
                    found.push(Sighting { last: last.to_string(), next: next.to_string(), ending });
                }
            }
        }
        found
    }

    /// Takes in what searches have seen. Each pair must be listed once.
    pub(super) fn add_sightings(&mut self, sightings: &[Sighting]) {
        for Sighting { last, next, ending } in sightings {
            let evidence = self.edges.entry(last.as_str().into()).or_default().entry(next.as_str().into()).or_default();
            if *ending == PairEnding::Failed {
                // The project's own code makes this pair of calls, which counts for more than a random failure.
                evidence.has_failed |= evidence.count == 0;
                self.has_failures = true;
            } else {
                evidence.count = evidence.count.saturating_add(1);
                evidence.has_passed |= *ending == PairEnding::Proved;
            }
        }
    }

    fn note(&mut self, last: Arc<str>, next: Arc<str>, ending: PairEnding) {
        let noted = &mut self.edges.entry(last).or_default().entry(next).or_default().noted;
        *noted = (*noted).max(Some(ending));
    }
}

/// Sorts the sightings, and keeps for each pair the ending that holds.
pub(super) fn merge(sightings: &mut Vec<Sighting>) {
    sightings.sort_by(|a, b| (&a.last, &a.next, b.ending).cmp(&(&b.last, &b.next, a.ending)));
    sightings.dedup_by(|a, b| a.last == b.last && a.next == b.next);
}
