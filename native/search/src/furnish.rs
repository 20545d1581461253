//! Gives a new object its first state, where its constructor gives it none.

use mockless_model::{OpKind, Origin, Program};

use crate::catalog::OpId;
use crate::compose::{Composer, LONGEST_PROGRAM};

/// Filling in takes statements that the rest of the program needs too.
const ROOM: usize = 10;
const MOST_PROPERTIES: usize = 10;

impl Composer<'_> {
    /// Tells a test's fake or builder what to answer, and sets most properties of an entity or a form at once.
    pub fn furnish(&mut self, program: &mut Program, var: usize, depth: u32) {
        let op = program.statements[var].op.clone();
        let Some(class) = op.returns.class_name().and_then(|name| self.catalog.index.class(name)) else { return };
        let is_new = matches!(op.kind, OpKind::Construct(_) | OpKind::CallStatic(_));
        if !is_new || self.catalog.subject.family.contains(&class.name) {
            return;
        }
        let (odds, is_test_helper) = match class.origin {
            Origin::Test => (0.5, true),
            Origin::Project if op.params.is_empty() && self.chance.odds(0.4) => (0.75, false),
            _ => return,
        };
        let calls = self.catalog.calls(self.catalog.type_of(program, var));
        let sets_property = |op: &OpId| {
            let op = &self.catalog.op(*op).op;
            let is_builder = || class.simple_name().ends_with("Builder") && op.returns == op.params[0];
            op.params.len() == 2 && (op.member().is_some_and(|it| it.name.starts_with("set")) || is_builder())
        };
        let setters: Vec<OpId> = match is_test_helper {
            true => calls.fluent.clone(),
            false => calls.actions.iter().map(|(op, _)| *op).filter(sets_property).collect(),
        };
        if setters.len() > MOST_PROPERTIES && !is_test_helper {
            return;
        }
        for setter in setters {
            if program.len() + ROOM < LONGEST_PROGRAM
                && self.chance.odds(odds * self.catalog.op(setter).record.reliability())
            {
                self.try_call(program, setter, Some(var), depth);
            }
        }
    }
}
