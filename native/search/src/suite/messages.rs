//! Chooses what a test expects of an exception: a class that it can name, and the project's own part of the message.

use mockless_model::{ClassName, Expected, Extent, Program};
use mockless_rules::{Wording, blames_set_up};
use tracing::debug;

use crate::catalog::Catalog;
use crate::executor::Ending;

impl Catalog<'_> {
    /// What to expect of the last statement, which ended so in two runs. `None` if no test may expect it.
    pub(super) fn expected_exception(&self, program: &Program, endings: [&Ending; 2]) -> Option<Expected> {
        let [Ending::Threw { class, intent, message }, Ending::Threw { class: again, message: said_again, .. }] =
            endings
        else {
            return None;
        };
        let at = program.len() - 1;
        if class != again || blames_set_up(self.index, program, at, class, message.as_ref()) {
            debug!(?class, ?message, "refused a draft: its exception varies, or comes of its set-up");
            return None;
        }
        if !self.is_own_exception(intent) {
            // Another library chooses the exact class and the words, so expect only what the project documents.
            return Some(Expected::throws(self.nameable(self.documented(program, at, class)?)?, None));
        }
        let wording = Wording::of_program(self.index, program);
        let own = match (message, said_again) {
            (Some(message), Some(again)) if message == again => wording.of_message(message),
            (Some(message), Some(again)) => wording.of_varying_message(message, again),
            _ => None,
        };
        // The test will not have the classes that we generate for lambdas and helper methods.
        let own = own.filter(|(_, text)| !text.to_string().contains("Mockless"));
        let (extent, message) = own.map_or((Extent::Whole, None), |(extent, text)| (extent, Some(text)));
        Some(Expected::Throws { class: self.nameable(class)?, message, extent })
    }

    pub(crate) fn nameable(&self, class: &ClassName) -> Option<ClassName> {
        let mut lineage = std::iter::once(class.clone()).chain(self.index.supertypes(class));
        lineage.find(|name| self.index.is_accessible(name, self.subject.target.package()))
    }
}
