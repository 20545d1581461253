//! Checks the selectors and the connection to the model, so that a mistake shows before the existing tests are run.

use mockless_module::{Module, llm_client};
use mockless_project::{Engine, EngineError, Event, Events, files};
use serde_json::json;

/// Checks the selectors and the model, and writes the number of selected classes to `preflight.json`.
pub(crate) fn check(module: &Module, events: Events) -> Result<(), EngineError> {
    let (settings, selection) = (module.settings, module.select()?);
    mockless_module::team::check(settings, &module.index)?;
    let classes = selection.targets.len() + selection.passed_over.len();
    let client = llm_client::open(settings, None, &drop, module.cancel)?.filter(|_| classes > 0);
    if let Some(problem) = client.as_ref().and_then(|client| client.probe().err()) {
        let has_replies = settings.state_dir.join("replies").read_dir().is_ok_and(|mut it| it.next().is_some());
        if settings.search.engine == Engine::Llm && !has_replies {
            return Err(EngineError::Input(problem));
        }
        let message = format!("{problem} The run goes on, and does without the model if that stays so.");
        events(Event::Warning { message });
    }
    files::write(&settings.work_dir.join("preflight.json"), json!({ "classes": classes }).to_string().as_bytes())
}
