//! Decides which classes are searched first when the time may not do for all.

use mockless_module::targets::Target;
use mockless_project::{Settings, git};

use crate::incremental::ResultCache;

/// A class that has just changed gains this many times its value as a bonus, which halves every `HALF_LIFE_DAYS`.
const FRESHNESS: f64 = 3.0;
const HALF_LIFE_DAYS: f64 = 14.0;

/// Even a covered class counts as this share uncovered, since it may still have live mutants.
const LEAST_UNCOVERED: f64 = 0.05;

/// Puts the classes with the fewest searches so far first, so that each run goes on where the last one stopped and no
/// hard class keeps the others waiting. Among equals, the most valuable comes first.
pub(crate) fn order(settings: &Settings, cache: &ResultCache, targets: &mut [Target]) {
    if settings.limits.max_seconds.is_none() || targets.len() < 2 {
        return;
    }
    let ages = git::ages(&settings.project);
    targets.sort_by_cached_key(|target| {
        let (turns, uncovered) = cache.turns_and_uncovered_share(&target.class);
        let value = value(target.complexity, uncovered, ages.get(&target.source).copied());
        // Sort by the value's bits, which for positive floats gives their numeric order.
        (turns, std::cmp::Reverse(value.to_bits()))
    });
}

fn value(complexity: u32, uncovered_share: f64, days_since_change: Option<f64>) -> f64 {
    let freshness = days_since_change.map_or(0.0, |days| FRESHNESS * 0.5f64.powf(days / HALF_LIFE_DAYS));
    f64::from(complexity) * uncovered_share.max(LEAST_UNCOVERED) * (1.0 + freshness)
}
