//! Says for each method of a class what would keep its lines from being covered. The report sets that against the lines
//! that are still missed in the end.

use std::collections::BTreeMap;

use mockless_model::{Member, Skip, SkipCode};
use mockless_module::targets::Target;
use mockless_results::generation::{ClassResult, Gap};
use mockless_search::Outcome;
use mockless_search::crash_search::FairCrash;
use mockless_search::executor::Layout;

const NOT_REACHED: &str = "not-reached";
const ALWAYS_THROWS: &str = "always-throws";
const ACCESSORS: &str = "bare-accessors";
const NOT_SELECTED: &str = "not-selected";

/// Returns the causes, each with its methods. A method that the search has reached in full has none.
pub(crate) fn of(target: &Target, layout: &Layout, outcome: &Outcome) -> Vec<Gap> {
    let mut probes_by_method: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (probe, place) in layout.probes.iter().enumerate() {
        probes_by_method.entry(place.method).or_default().push(probe);
    }
    let mut gaps: Vec<Gap> = Vec::new();
    for (method, probes) in probes_by_method {
        let method = &layout.methods[method];
        let open: Vec<usize> = probes.into_iter().filter(|&probe| !layout.baseline.contains(probe)).collect();
        if open.is_empty() || &*method.name == "<clinit>" {
            continue;
        }
        let Some(gap) = cause(target, method, &open, outcome) else { continue };
        let name = format!("{}#{}{}", method.owner.binary(), method.name, method.descriptor);
        match gaps.iter_mut().find(|known| known.reason == gap.reason) {
            Some(known) => known.methods.push(name),
            None => gaps.push(Gap { methods: vec![name], ..gap }),
        }
    }
    gaps
}

/// Gives the likeliest cause for a method's probes that the existing tests leave `open`.
fn cause(target: &Target, method: &Member, open: &[usize], outcome: &Outcome) -> Option<Gap> {
    // A lambda such as `lambda$total$3` counts as the method that it is written in.
    let name = method.name.strip_prefix("lambda$").and_then(|rest| rest.split('$').next()).unwrap_or(&method.name);
    let call = format!("{}#{name}", method.owner.local());
    if !open.iter().any(|&probe| outcome.wanted.contains(probe)) {
        return Some(if target.selects(name) {
            let next_step = format!("To test one all the same, name it: {{option:classes={}#getName}}.", target.class);
            gap(ACCESSORS, "they only store or return a value, or a tool wrote them.", &next_step)
        } else {
            gap(NOT_SELECTED, "their methods were not selected.", "Name them in {option:classes}.")
        });
    }
    let obstacles = &outcome.obstacles;
    if let Some(read) = obstacles.reads.get(&call) {
        return Some(Skip::unsteady_read(&call, read).into());
    }
    if open.iter().all(|&probe| outcome.reached.contains(probe)) {
        return None;
    }
    let reached = open.iter().filter(|&&probe| outcome.reached.contains(probe)).count();
    let is_at_fault = |it: &FairCrash| it.fault.class == method.owner && *it.fault.method == *method.name;
    if reached == 0 && outcome.crashes.iter().any(is_at_fault) {
        return Some(Skip::crashes(&call).into());
    }
    let example = |found: &BTreeMap<String, String>| found.get(&call).map(|what| format!("{call}: {what}"));
    let obstacle = (example(&obstacles.blocked).map(|it| Skip::blocked(&it)))
        .or_else(|| example(&obstacles.static_state).map(|it| Skip::static_state(&it)))
        .or_else(|| example(&obstacles.unlinkable).map(|it| Skip::missing_class(&it)))
        .or_else(|| example(&obstacles.runaway).map(|it| Skip::runaway(&it)));
    if let Some(skip) = obstacle {
        return Some(skip.into());
    }
    Some(match obstacles.crashes.get(&call) {
        Some(thrown) if reached == 0 && !outcome.was_short_of_time => gap(
            ALWAYS_THROWS,
            &format!("every call of {call} that was tried failed on the way ({thrown})."),
            "Write one test that sets up what the method needs. The next run builds on that.",
        ),
        _ if outcome.has_more_to_find => gap(
            &SkipCode::OutOfTime.to_string(),
            "its time was up while the search was still finding more.",
            "Run again to go on from here, or allow more time with {option:maxMinutes} and {option:secondsPerClass}.",
        ),
        _ => gap(
            NOT_REACHED,
            "no input or state was found that leads there.",
            "Write one test that gets near them, which the next run builds on, or add a model with \
             {option:engine=hybrid}. They may also be dead code.",
        ),
    })
}

/// Puts what holds back the whole class in the place of the vaguer causes of its methods.
pub(crate) fn blame_limit(result: &mut ClassResult) {
    let says_more = |skip: &&Skip| {
        !matches!(
            skip.code,
            SkipCode::NothingNew | SkipCode::NothingToAssert | SkipCode::AlreadyCovered | SkipCode::BareAccessors
        )
    };
    let Some(skip) = result.limited.as_ref().or(result.skipped.as_ref().filter(says_more)) else { return };
    for vague in result.gaps.iter_mut().filter(|it| it.code == NOT_REACHED || it.code == ALWAYS_THROWS) {
        *vague = Gap { methods: std::mem::take(&mut vague.methods), ..skip.clone().into() };
    }
}

fn gap(code: &str, reason: &str, next_step: &str) -> Gap {
    Gap { code: code.to_owned(), reason: reason.to_owned(), next_step: next_step.to_owned(), methods: Vec::new() }
}
