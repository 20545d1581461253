//! Takes apart a program that tests several things which have nothing to do with each other.

use mockless_model::{OpKind, Program, Type};

use crate::catalog::Catalog;
use crate::edit;

impl Catalog<'_> {
    /// The program without its asides, and each aside on its own. An aside is a call of the target whose result is
    /// not used, and which changes nothing that the last statement depends on. Empty if there is none.
    pub(super) fn split(&self, program: &Program) -> Vec<Program> {
        let last = program.len() - 1;
        let main = self.slice(program, last);
        let is_aside = |position: &usize| {
            !edit::has(main, *position)
                && !program.is_used(*position)
                && self.entry_at(program, *position).reaches_target()
        };
        let mut parts = vec![main];
        for position in (0..last).rev().filter(is_aside) {
            if parts.iter().all(|part| !edit::has(*part, position)) {
                parts.push(self.slice(program, position));
            }
        }
        if parts.len() == 1 { Vec::new() } else { parts.into_iter().map(|part| edit::keep(program, part)).collect() }
    }

    /// A statement, its inputs, and the earlier calls that may have changed one of them.
    pub(super) fn slice(&self, program: &Program, end: usize) -> u128 {
        let mut needed = edit::with_inputs(program, 1 << end);
        for (position, statement) in program.statements[..end].iter().enumerate().rev() {
            let reach = &self.entry_at(program, position).reach;
            let returns = &statement.op.returns;
            let changes = *returns == Type::Void
                || reach.methods.is_empty()
                || (!reach.writes.is_empty() && !returns.is_reference())
                || reach.writes.len() > 1;
            let shared =
                |var: usize| edit::has(needed, var) && !matches!(program.statements[var].op.kind, OpKind::GetStatic(_));
            if (changes && statement.vars().any(shared)) || self.sets_state(statement) {
                needed = edit::with_inputs(program, needed | 1 << position);
            }
        }
        needed
    }
}
