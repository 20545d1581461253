//! Adds one shard's state and figures to those of the whole.

use std::collections::BTreeSet;
use std::path::PathBuf;

use mockless_agents::check::Protocols;
use mockless_agents::memory::Memory;
use mockless_project::{EngineError, Settings, files};
use mockless_results::generation::Generation;
use serde_json::Value;

use super::{MEMORY, Results};
use crate::incremental;

/// Returns notes for the user.
pub(super) fn state(settings: &Settings, results: &Results) -> Result<Vec<String>, EngineError> {
    let state_dir = &settings.state_dir;
    let theirs = tempfile::tempdir_in(&settings.work_dir).map_err(EngineError::io("write in", &settings.work_dir))?;
    results.code.keys().try_for_each(|class| incremental::refuse_newer(settings, class))?;
    let of_classes: BTreeSet<PathBuf> =
        results.code.keys().flat_map(|it| incremental::files_of(settings, it)).collect();
    for (name, bytes) in &results.state {
        let path = state_dir.join(name);
        let is_reply = name.strip_prefix("replies/").is_some_and(|file| !file.contains(['/', '\\']));
        if MEMORY.contains(&name.as_str()) {
            files::write(&theirs.path().join(name), bytes)?;
        } else if of_classes.contains(&path) || (is_reply && !path.exists()) {
            files::write(&path, bytes)?;
        }
    }
    let (memory, protocols) = (Memory::open(state_dir), Protocols::open(state_dir));
    memory.join(theirs.path());
    protocols.join(theirs.path());
    Ok([memory.notes(), protocols.notes()].concat())
}

pub(super) fn figures(whole: &mut Generation, part: Generation) {
    // The report may claim a layer only if all generated code ran under it.
    if whole.guard_layers.is_empty() {
        whole.guard_layers = part.guard_layers;
    } else if !part.guard_layers.is_empty() {
        whole.guard_layers.retain(|layer| part.guard_layers.contains(layer));
    }
    whole.notes.extend(part.notes);
    whole.index_millis = whole.index_millis.max(part.index_millis);
    if let Some(usage) = part.llm {
        add(whole.llm.get_or_insert_default(), usage);
    }
}

/// Sums the numbers of two records of a model's use, and otherwise keeps what is set.
fn add(sum: &mut Value, more: Value) {
    match (&mut *sum, more) {
        (Value::Object(fields), Value::Object(more)) => {
            more.into_iter().for_each(|(name, value)| add(fields.entry(name).or_insert(Value::Null), value));
        }
        (Value::Number(one), Value::Number(other)) => {
            *sum = match one.as_u64().zip(other.as_u64()) {
                Some((one, other)) => one.saturating_add(other).into(),
                None => one.as_f64().zip(other.as_f64()).map(|(one, other)| one + other).into(),
            };
        }
        (Value::Null | Value::Bool(false), more) => *sum = more,
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn tokens_and_costs_add_up_and_one_estimate_makes_the_whole_one() {
        let mut sum = json!({ "name": "m", "calls": 2, "cost": 0.5, "estimated": false, "stopped": null });

        add(&mut sum, json!({ "name": "m", "calls": 3, "cost": 0.25, "estimated": true, "stopped": { "why": "x" } }));

        assert_eq!(sum, json!({ "name": "m", "calls": 5, "cost": 0.75, "estimated": true, "stopped": { "why": "x" } }));
    }
}
