//! Some libraries take the project's own object as a plain `Object`, as in `new WebDataBinder(target)`. A number or a
//! text fits there too, but no caller would pass one.

use mockless_model::{Arg, OpKind, Origin, Program, Type};

use super::{Catalog, OpId, TypeId};
use crate::edit;
use crate::tuning::*;

const BEAN_PARAMETERS: [&str; 5] = ["target", "bean", "entity", "rootObject", "pojo"];

impl Catalog<'_> {
    /// Whether this is an `Object` parameter of a dependency's constructor, and its name asks for a bean.
    pub fn takes_bean(&self, (op, arg_index): (OpId, usize)) -> bool {
        let entry = self.op(op);
        let OpKind::Construct(member) = &entry.op.kind else { return false };
        entry.names.get(arg_index).and_then(Option::as_deref).is_some_and(|name| BEAN_PARAMETERS.contains(&name))
            && entry.op.param(arg_index).is_class("java/lang/Object")
            && self.index.class(&member.owner).is_some_and(|class| class.origin == Origin::Dependency)
    }

    /// Whether the type is a class of the project, other than the one under test.
    pub fn is_bean(&self, ty: &Type) -> bool {
        let Some(class) = ty.class_name().and_then(|name| self.index.class(name)) else { return false };
        class.origin == Origin::Project && !class.flags.is_abstract() && !self.subject.family.contains(&class.name)
    }

    /// The first of the project's classes that the target's methods take.
    pub fn usual_bean(&mut self) -> Option<TypeId> {
        let methods = self.entries.iter().map(|op| &self.op(*op).op).filter(|op| op.has_receiver());
        let bean = methods.flat_map(|op| &op.params).find(|param| self.is_bean(param))?.clone();
        Some(self.type_id(&bean))
    }

    /// A copy of the program in which the object in `var` wraps the bean that is passed along with it, so that in
    /// `save(owner, errors)` the errors are those of the owner.
    pub fn with_sibling_bean(&self, program: &Program, mut var: usize) -> Option<Program> {
        let op = OpId::of(&program.statements[var].op);
        let arg_index = (0..program.statements[var].args.len()).find(|&arg_index| self.takes_bean((op, arg_index)))?;
        let user = program.statements.iter().rfind(|statement| statement.args.contains(&Arg::Var(var)))?;
        let mut bean =
            user.vars().take_while(|other| *other != var).filter(|it| self.is_bean(program.type_of(*it))).last()?;
        if program.statements[var].args[arg_index] == Arg::Var(bean) || program.len() >= LONGEST_PROGRAM {
            return None;
        }
        let mut other = program.clone();
        if bean > var {
            // Make the bean first. That is simple only if it needs no other object.
            let maker = program.statements[bean].clone();
            if maker.vars().next().is_some() {
                return None;
            }
            edit::insert(&mut other, 0, |head| head.statements.push(maker));
            edit::replace_uses(&mut other, bean + 1, &Arg::Var(0));
            other = edit::remove(&other, 1 << (bean + 1));
            (bean, var) = (0, var + 1);
        }
        other.statements[var].args[arg_index] = Arg::Var(bean);
        Some(other)
    }
}
