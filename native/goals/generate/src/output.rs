//! Writes the results of `generate` and of `aggregate` to the work folder.

use mockless_project::{EngineError, Settings, files};
use mockless_results::generation::Generation;

use crate::incremental::Finished;

/// Stages the classes' changes, and writes the findings and `generation.json` with their results.
pub(crate) fn conclude(
    settings: &Settings,
    mut generation: Generation,
    classes: Vec<Finished>,
) -> Result<(), EngineError> {
    let accepted: Vec<_> = classes.iter().filter_map(|finished| finished.change.as_ref()).collect();
    mockless_gate::stage(settings, &settings.work_dir, &accepted)?;
    generation.classes = classes.into_iter().map(|finished| finished.result).collect();
    mockless_findings::publish(settings, &mut generation.classes)?;
    files::write_json(&settings.work_dir.join("generation.json"), &generation)
}
