//! What can be known to go wrong before any test is run: the selectors, and the way to the model.

use serde_json::json;

use crate::events::{Event, Events};
use crate::module::Module;
use crate::request::Engine;
use crate::targets::Selection;
use crate::{EngineError, gate, llm_client};

/// Leaves `preflight.json`, which says how many of the module's classes are selected.
pub(crate) fn check(module: &Module, selection: &Selection, events: Events) -> Result<(), EngineError> {
    let request = module.request;
    let classes = selection.targets.len() + selection.passed_over.len();
    let client = llm_client::open(request, None, &drop, module.cancel)?.filter(|_| classes > 0);
    if let Some(problem) = client.as_ref().and_then(|client| client.probe().err()) {
        let has_replies = request.options.state_dir.join("replies").read_dir().is_ok_and(|mut it| it.next().is_some());
        if request.options.engine == Engine::Llm && !has_replies {
            return Err(EngineError::Input(problem));
        }
        let message = format!("{problem} The run goes on, and does without the model if that stays so.");
        events(Event::Warning { message });
    }
    gate::write(&request.work_dir.join("preflight.json"), json!({ "classes": classes }).to_string().as_bytes())
}
