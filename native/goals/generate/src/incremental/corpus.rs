//! The programs that got furthest in a class's last search. The next one starts from them.

use mockless_model::{ClassName, Program};
use mockless_project::state::{self, Stored};
use mockless_project::{EngineError, Settings};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Corpus(pub Vec<Program>);

impl Stored for Corpus {
    const KIND: &str = "corpus";
    const VERSION: u32 = 1;
}

impl Corpus {
    pub fn load(settings: &Settings, class: &ClassName, notes: &mut Vec<String>) -> Result<Corpus, EngineError> {
        let stored = state::load(&state::path_of::<Corpus>(settings, class), |why| notes.push(why))?;
        // A repeatable run may not depend on what earlier ones found.
        Ok(stored.filter(|_| settings.search.executions_per_class.is_none()).unwrap_or_default())
    }

    /// Gives a note if that fails.
    pub fn store(&self, settings: &Settings, class: &ClassName) -> Option<String> {
        (!self.0.is_empty()).then(|| state::keep(&state::path_of::<Corpus>(settings, class), self)).flatten()
    }
}
