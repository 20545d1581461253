//! Makes a test replace the platform's line separators with `\n` before it compares a text, so it passes on Windows.

use mockless_model::{Arg, Expected, Literal, Type};

use crate::catalog::Catalog;
use crate::executor::{MOST_STATEMENTS, Observed};

const REPLACE: &str = "(Ljava/lang/CharSequence;Ljava/lang/CharSequence;)Ljava/lang/String;";

impl Catalog<'_> {
    /// Adds `text.replace(System.lineSeparator(), "\n")` for each text that did not come out the same twice.
    pub(super) fn with_plain_line_ends(
        &mut self,
        observed: &Observed,
        expected: &[Option<Expected>],
    ) -> Option<Observed> {
        let focus = self.focus(&observed.program, observed.first_observer);
        let is_unsteady_text = |position: &usize| {
            expected[*position] == Some(Expected::NotNull) && *observed.program.type_of(*position) == Type::string()
        };
        let texts: Vec<usize> = (focus..expected.len()).filter(is_unsteady_text).collect();
        let throws = matches!(expected.last(), Some(Some(Expected::Throws { .. })));
        if texts.is_empty() || throws || expected.len() + 2 * texts.len() > MOST_STATEMENTS {
            return None;
        }
        let separator = self.jdk_method("java/lang/System", "lineSeparator", "()Ljava/lang/String;")?;
        let replace = self.jdk_method("java/lang/String", "replace", REPLACE)?;
        let mut longer = observed.clone();
        for text in texts {
            let line_end = longer.program.push(&self.op(separator).op, Vec::new());
            let args = vec![Arg::Var(text), Arg::Var(line_end), Arg::Literal(Literal::string("\n"))];
            longer.program.push(&self.op(replace).op, args);
        }
        Some(longer)
    }
}
