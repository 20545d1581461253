//! Rebuilds the object under test with another constructor or factory, and keeps the calls on it. So an option that
//! only one constructor sets is tried on an input that already covers much.

use mockless_model::{Arg, OpKind, Program};

use crate::catalog::TypeId;
use crate::compose::Composer;
use crate::edit;

impl Composer<'_> {
    /// Makes an object of the target with another of its constructors or factories, and the same arguments where they
    /// fit. The old object may have come from a subclass, a factory or a helper method.
    pub(crate) fn swap_maker(&mut self, program: &mut Program) -> Option<()> {
        let catalog = &self.catalog;
        let is_made = |&var: &usize| {
            let is_target = |class| catalog.index.is_subclass(class, &catalog.subject.target);
            let kind = &program.statements[var].op.kind;
            matches!(kind, OpKind::Construct(_) | OpKind::CallStatic(_) | OpKind::Block(_))
                && program.is_used(var)
                && program.type_of(var).class_name().is_some_and(is_target)
        };
        let var = self.chance.among((0..program.len()).filter(is_made))?;
        let (old, ty) = (program.statements[var].clone(), catalog.type_of(program, var));
        let mut others = catalog.entries.clone();
        others.retain(|&op| {
            let entry = self.catalog.op(op);
            let returns = entry.returns;
            !entry.op.has_receiver()
                && entry.op != old.op
                && entry.stats.efficiency() * self.catalog.realism(op) > 0.0
                && entry.op.returns.class_name() == Some(&self.catalog.subject.target)
                && self.catalog.fits(ty, returns)
        });
        let op = *self.chance.pick(&others)?;

        let mut swapped = program.clone();
        let new = edit::insert(&mut swapped, var, |head| self.try_call(head, op, None, 1))?;
        let old_var = var + swapped.len() - program.len();
        let mut spare: Vec<usize> = (0..old.args.len()).collect();
        for arg_index in 0..swapped.statements[new].args.len() {
            let wanted = self.catalog.param_at(&swapped, (new, arg_index));
            let is_alike = |&other: &usize| self.catalog.param_at(&swapped, (old_var, other)) == wanted;
            if let Some(at) = spare.iter().position(is_alike) {
                swapped.statements[new].args[arg_index] = old.args[spare.remove(at)].clone();
            }
        }
        self.widen_uses(&mut swapped, old_var, self.catalog.op(op).returns)?;
        edit::replace_uses(&mut swapped, old_var, &Arg::Var(new));
        *program = edit::remove(&swapped, 1 << old_var);
        Some(())
    }

    /// Rebinds the calls on a variable to a wider type. `None` if some statement needs the narrower one.
    fn widen_uses(&mut self, program: &mut Program, var: usize, wider: TypeId) -> Option<()> {
        for position in var + 1..program.len() {
            for arg_index in 0..program.statements[position].args.len() {
                let wanted = self.catalog.param_at(program, (position, arg_index));
                if program.statements[position].args[arg_index] != Arg::Var(var) || self.catalog.fits(wider, wanted) {
                    continue;
                }
                let call = program.statements[position].op.clone();
                if arg_index > 0 || !call.has_receiver() {
                    return None;
                }
                let namesakes = self.catalog.calls_named(wider, &call.member()?.name);
                let mut ops = namesakes.into_iter().map(|op| &self.catalog.op(op).op);
                let same = ops.find(|op| op.params[1..] == call.params[1..] && op.returns == call.returns)?;
                program.statements[position].op = same.clone();
            }
        }
        Some(())
    }
}
