//! The programs that got furthest in a class's last search. The next one starts from them.

use mockless_model::{ClassName, Program};
use serde::{Deserialize, Serialize};

use crate::EngineError;
use crate::request::Request;
use crate::state::{self, Stored};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Corpus(pub Vec<Program>);

impl Stored for Corpus {
    const KIND: &str = "corpus";
    const VERSION: u32 = 1;
}

impl Corpus {
    pub fn load(request: &Request, class: &ClassName, notes: &mut Vec<String>) -> Result<Corpus, EngineError> {
        let stored = state::load(&state::path_of::<Corpus>(request, class), |why| notes.push(why))?;
        // A repeatable run may not depend on what earlier ones found.
        Ok(stored.filter(|_| request.options.executions_per_class.is_none()).unwrap_or_default())
    }

    /// Gives a note if that fails.
    pub fn store(&self, request: &Request, class: &ClassName) -> Option<String> {
        (!self.0.is_empty()).then(|| state::keep(&state::path_of::<Corpus>(request, class), self)).flatten()
    }
}
