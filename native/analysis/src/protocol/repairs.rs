//! Finds the calls to insert before one that cannot succeed, and ranks the ways by their probability.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Protocol, SequenceState};

/// The most calls that a repair may insert, and the most states of one length from which the search goes on.
const MOST_CALLS: usize = 4;
const MOST_STATES: usize = 170;
const MOST_REPAIRS: usize = 4;

/// Calls that make a forbidden one legal.
#[derive(Clone, Debug, PartialEq)]
pub struct Repair {
    pub calls: Vec<Arc<str>>,
    /// The probability of the chain's way through these calls, as a share of that of all repairs of this length.
    pub probability: f64,
}

impl Protocol {
    pub(super) fn repairs(&self, from: SequenceState, call: &str) -> Vec<Repair> {
        // This order settles ties: the methods that a guard asks for, and then the smallest.
        let mut candidates = self.required_before(call);
        let mut others: Vec<_> = self.methods.iter().filter(|(_, method)| !method.is_read_only).collect();
        others.retain(|(name, _)| !candidates.contains(name));
        others.sort_by_key(|(_, method)| method.behaviour.size);
        candidates.extend(others.into_iter().map(|(name, _)| name.clone()));

        let mut ways = vec![(from, Repair { calls: Vec::new(), probability: 1.0 })];
        for _ in 0..MOST_CALLS {
            ways = self.extend(&ways, &candidates);
            let ends = ways.iter().filter(|(state, _)| self.advance(state, call).is_some());
            let repairs = ends.map(|(state, way)| Repair {
                calls: way.calls.clone(),
                probability: way.probability * self.probability(state.last.as_deref(), call),
            });
            let mut repairs: Vec<Repair> = repairs.collect();
            if !repairs.is_empty() {
                let total: f64 = repairs.iter().map(|repair| repair.probability).sum();
                repairs.iter_mut().for_each(|repair| repair.probability /= total);
                repairs.sort_by(|first, second| second.probability.total_cmp(&first.probability));
                repairs.truncate(MOST_REPAIRS);
                return repairs;
            }
            // Keep the ways that change a guarded field before those that do not, however unlikely they are.
            let mut kept_with = BTreeMap::new();
            ways.sort_by(|first, second| second.1.probability.total_cmp(&first.1.probability));
            ways.sort_by_cached_key(|(state, _)| {
                *kept_with.entry(state.fields.clone()).and_modify(|count| *count += 1).or_insert(0_usize)
            });
            ways.truncate(MOST_STATES);
        }
        Vec::new()
    }

    /// Makes each way one call longer, and keeps the likeliest way to each state.
    fn extend(&self, ways: &[(SequenceState, Repair)], candidates: &[Arc<str>]) -> Vec<(SequenceState, Repair)> {
        let (mut longer, mut positions) = (Vec::<(SequenceState, Repair)>::new(), BTreeMap::new());
        for (state, way) in ways {
            for candidate in candidates {
                let Some(next) = self.advance(state, candidate) else { continue };
                let probability = way.probability * self.probability(state.last.as_deref(), candidate);
                let way = || Repair { calls: [&way.calls[..], std::slice::from_ref(candidate)].concat(), probability };
                let position = *positions.entry(next.clone()).or_insert(longer.len());
                match longer.get_mut(position) {
                    None => longer.push((next, way())),
                    Some((_, known)) if known.probability < probability => *known = way(),
                    Some(_) => {}
                }
            }
        }
        longer
    }
}
