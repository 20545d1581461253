//! Takes in programs that an earlier run stored. The project's code may have changed since.

use mockless_model::{Arg, Literal, Op, OpKind, Program, Statement};

use super::Catalog;

impl Catalog<'_> {
    /// Copies a stored program, up to the first statement that would no longer compile. `None` if that is the first.
    pub fn revive(&mut self, stored: &Program) -> Option<Program> {
        let mut program = Program::default();
        for statement in &stored.statements {
            if !self.still_fits(&program, statement) {
                break;
            }
            program.push(&self.import_op(&statement.op), statement.args.clone());
        }
        (!program.is_empty()).then_some(program)
    }

    fn still_fits(&self, earlier: &Program, Statement { op, args }: &Statement) -> bool {
        let arg_fits = |(position, arg): (usize, &Arg)| match arg {
            Arg::Var(var) => self.index.is_assignable(earlier.type_of(*var), op.param(position)),
            Arg::Literal(Literal::Class(ty)) => self.can_write(ty),
            Arg::Literal(_) => true,
        };
        self.can_use(op) && self.is_same_kind(op) && args.iter().enumerate().all(arg_fits)
    }

    fn is_same_kind(&self, op: &Op) -> bool {
        let is_static = |member| self.index.resolve_method(member).map(|method| method.info.flags.is_static());
        match &op.kind {
            OpKind::Block(block) => self.subject.blocks.contains(block),
            OpKind::Lambda { method, .. } => self
                .index
                .functional_method(&op.returns)
                .is_some_and(|now| now.info.name == method.name && now.info.descriptor == method.descriptor),
            OpKind::Construct(member) => self.index.class(&member.owner).is_some_and(|it| !it.flags.is_abstract()),
            OpKind::CallStatic(member) => is_static(member) == Some(true),
            OpKind::Call(member) => is_static(member) == Some(false),
            OpKind::GetStatic(member) | OpKind::GetField(member) | OpKind::SetField(member) => {
                let fields = self.index.fields(&mockless_model::Type::Class(member.owner.clone(), Vec::new()));
                fields.iter().any(|field| {
                    (&field.info.name, &field.info.descriptor) == (&member.name, &member.descriptor)
                        && field.info.flags.is_static() == matches!(op.kind, OpKind::GetStatic(_))
                })
            }
            _ => true,
        }
    }
}
