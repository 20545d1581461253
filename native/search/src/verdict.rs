//! Decides whether a test may expect the way that a program ended.

use mockless_java::exceptions::{CATCH_ALLS, Intent};
use mockless_model::{ClassName, Member, OpKind, Origin, Program};
use mockless_rules::passes_null;

use crate::catalog::Catalog;
use crate::executor::Ending;

impl Catalog<'_> {
    /// Whether the program ran to its end, or the target threw an exception that the project throws or documents.
    pub fn is_expectable(&self, program: &Program, ending: &Ending, at: usize) -> bool {
        let Ending::Threw { class, intent, .. } = ending else { return *ending == Ending::Returned };
        if at >= program.len() {
            return false;
        }
        let entry = self.entry_at(program, at);
        let is_about_null = matches!(intent, Intent::NullArgument(_)) || class.is("java/lang/NullPointerException");
        let is_meant = match intent {
            Intent::Accident => false,
            Intent::Unknown => self.documented(program, at, class).is_some(),
            Intent::Refusal(author) | Intent::NullArgument(author) => match self.origin_of(author) {
                // That another class refuses a null which the target only hands on says nothing of the target.
                Some(Origin::Project) if self.subject.family.contains(author) || !passes_null(program, at) => true,
                Some(Origin::Project | Origin::Dependency) => self.documented(program, at, class).is_some(),
                // A fake or a helper of the test threw it.
                _ => false,
            },
        };
        is_meant
            && !matches!(entry.op.kind, OpKind::Block(_))
            && entry.reaches_target()
            && self.index.is_subclass(class, &ClassName::new("java/lang/Exception"))
            && (!is_about_null || passes_null(program, at))
    }

    /// Whether the project's own code threw the exception.
    pub fn is_own_exception(&self, intent: &Intent) -> bool {
        matches!(intent, Intent::Refusal(it) | Intent::NullArgument(it) if self.origin_of(it) == Some(Origin::Project))
    }

    /// The class by which the Javadoc of the method at `at` names this exception.
    pub fn documented(&self, program: &Program, at: usize, class: &ClassName) -> Option<&ClassName> {
        let called = program.statements[at].op.member()?;
        let is_called = |method: &Member| called.name == method.name && called.descriptor == method.descriptor;
        let named = self.subject.documented.iter().filter(|(method, _)| is_called(method)).map(|(_, named)| named);
        named.filter(|named| !CATCH_ALLS.contains(&named.local())).find(|named| self.index.is_subclass(class, named))
    }

    fn origin_of(&self, class: &ClassName) -> Option<Origin> {
        self.index.class(class).map(|info| info.origin)
    }
}
