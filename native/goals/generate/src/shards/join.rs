//! Adds one shard's state and figures to those of the whole.

use std::collections::BTreeSet;
use std::path::PathBuf;

use mockless_agents::memory::Memory;
use mockless_analysis::Protocols;
use mockless_project::{EngineError, Settings, files};
use mockless_results::generation::Generation;

use super::ShardResults;
use crate::incremental;

/// Copies a shard's results, corpora and replies into the state folder, merges its memory, and returns warnings.
pub(super) fn state(settings: &Settings, results: &ShardResults) -> Result<Vec<String>, EngineError> {
    let state_dir = &settings.state_dir;
    let (memory, protocols) = (Memory::open(state_dir), Protocols::open(state_dir));
    results.code.keys().try_for_each(|class| incremental::refuse_newer(settings, class))?;
    let of_classes: BTreeSet<PathBuf> =
        results.code.keys().flat_map(|it| incremental::files_of(settings, it)).collect();
    for (name, bytes) in &results.state {
        let path = state_dir.join(name);
        let is_reply = name.strip_prefix("replies/").is_some_and(|file| !file.contains(['/', '\\']));
        if name == Memory::FILE {
            memory.add_file(bytes);
        } else if name == Protocols::FILE {
            protocols.add_file(bytes);
        } else if of_classes.contains(&path) || (is_reply && !path.exists()) {
            files::write(&path, bytes)?;
        }
    }
    memory.save();
    protocols.save();
    Ok([memory.notes(), protocols.notes()].concat())
}

pub(super) fn figures(whole: &mut Generation, part: Generation) {
    // Keep only the guard's layers that all shards had, since the report claims that all generated code ran under them.
    if whole.guard_layers.is_empty() {
        whole.guard_layers = part.guard_layers;
    } else if !part.guard_layers.is_empty() {
        whole.guard_layers.retain(|layer| part.guard_layers.contains(layer));
    }
    whole.notes.extend(part.notes);
    whole.index_millis = whole.index_millis.max(part.index_millis);
    whole.engine = part.engine;
    match (&mut whole.llm, part.llm) {
        (Some(sum), Some(usage)) => sum.add(usage),
        (sum @ None, usage) => *sum = usage,
        (Some(_), None) => {}
    }
}

#[cfg(test)]
mod tests {
    use mockless_llm::{Stop, StopCode, Totals};

    use super::*;

    #[test]
    fn tokens_and_costs_add_up_and_one_estimate_makes_the_whole_one() {
        let first = Totals { name: Some("m".to_owned()), calls: 2, cost: Some(0.5), ..Totals::default() };
        let stopped = Some(Stop { code: StopCode::Budget, message: "x".to_owned() });
        let second = Totals { calls: 3, cost: Some(0.25), estimated: true, stopped, ..first.clone() };
        let mut whole = Generation::default();

        for llm in [Some(first), None, Some(second)] {
            figures(&mut whole, Generation { llm, ..Generation::default() });
        }

        let sum = whole.llm.unwrap();
        assert_eq!((sum.name.as_deref(), sum.calls, sum.cost, sum.estimated), (Some("m"), 5, Some(0.75), true));
        assert_eq!(sum.stopped.unwrap().message, "x");
    }
}
