//! Decides whether a test may expect the way that a program ended.

use mockless_java::exceptions::CATCH_ALLS;
use mockless_model::{ClassName, Member, OpKind, Program};

use crate::catalog::Catalog;
use crate::executor::Ending;

impl Catalog<'_> {
    /// Whether the program ran to its end, or the target threw an exception that it meant to throw.
    pub fn is_expectable(&self, program: &Program, ending: &Ending, at: usize) -> bool {
        let Ending::Threw { class, deliberate, .. } = ending else { return *ending == Ending::Returned };
        if at >= program.len() {
            return false;
        }
        let entry = self.entry_at(program, at);
        let is_a = |ancestor: &ClassName| self.index.is_subclass(class, ancestor);
        let names_it = |named: &ClassName| is_a(named) && !CATCH_ALLS.contains(&named.local());
        let is_called = |method: &Member| {
            entry.op.member().is_some_and(|called| called.name == method.name && called.descriptor == method.descriptor)
        };
        let is_documented = || self.subject.documented.iter().any(|(method, it)| is_called(method) && names_it(it));
        !matches!(entry.op.kind, OpKind::Block(_))
            && entry.reaches_target()
            && is_a(&ClassName::new("java/lang/Exception"))
            && (*deliberate || entry.throws.iter().any(names_it) || is_documented())
    }
}
