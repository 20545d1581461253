//! Calls setters on a new object whose constructor leaves it empty.

use mockless_model::{OpKind, Origin, Program};

use crate::catalog::OpId;
use crate::compose::Composer;
use crate::tuning::*;

impl Composer<'_> {
    /// Configures a fake or builder from the project's tests, or sets most properties of a bean at once.
    pub fn call_setters(&mut self, program: &mut Program, var: usize, depth: u32) {
        let op = program.statements[var].op.clone();
        let Some(class) = op.returns.class_name().and_then(|name| self.catalog.index.class(name)) else { return };
        let is_new = matches!(op.kind, OpKind::Construct(_) | OpKind::CallStatic(_));
        if !is_new || self.catalog.subject.family.contains(&class.name) {
            return;
        }
        let (odds, is_test_helper) = match class.origin {
            Origin::Test => (TEST_HELPER_SETTER_ODDS, true),
            Origin::Project if op.params.is_empty() && self.chance.odds(FILL_BEAN_ODDS) => (BEAN_SETTER_ODDS, false),
            _ => return,
        };
        let calls = self.catalog.calls(self.catalog.type_of(program, var));
        let sets_property = |op: &OpId| {
            let op = &self.catalog.op(*op).op;
            let is_builder = || class.simple_name().ends_with("Builder") && op.returns == op.params[0];
            op.params.len() == 2 && (op.member().is_some_and(|it| it.name.starts_with("set")) || is_builder())
        };
        let setters: Vec<OpId> = if is_test_helper {
            calls.fluent.clone()
        } else {
            calls.actions.iter().map(|(op, _)| *op).filter(sets_property).collect()
        };
        if setters.len() > MOST_BEAN_PROPERTIES && !is_test_helper {
            return;
        }
        for setter in setters {
            if program.len() + ROOM_AFTER_SETTERS < LONGEST_PROGRAM
                && self.chance.odds(odds * self.catalog.op(setter).stats.reliability())
            {
                self.try_call(program, setter, Some(var), depth);
            }
        }
    }
}
