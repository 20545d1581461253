//! Keeps to one object a program where a test has only one, such as its database or a bean of its application.

use mockless_model::{Arg, BlockKind, OpKind, Program, Statement};

use crate::catalog::{Catalog, OpId, TypeId};
use crate::compose::Composer;
use crate::edit;
use crate::tuning::*;

impl Catalog<'_> {
    /// The operation that gives the test's one object of this type, if it has only one and that can be made.
    pub(crate) fn single_of(&mut self, wanted: TypeId) -> Option<OpId> {
        if self.singles.is_empty() || self.has_provided(wanted) {
            return None;
        }
        let singles = self.singles.clone();
        let is_usable = |catalog: &Self, op: OpId| {
            let lacks_graph = is_bean(&catalog.op(op).op.kind) && catalog.graph_op().is_none();
            !catalog.op(op).stats.is_banned && !catalog.is_graph(op) && !lacks_graph
        };
        if let Some(exact) = singles.iter().find(|op| self.op(**op).returns == wanted && is_usable(self, **op)) {
            return Some(*exact);
        }
        // Many things are a `Serializable` or a `Closeable`.
        if self.is_of_jdk(self.ty(wanted)) && !self.ty(wanted).is_class("javax/sql/DataSource") {
            return None;
        }
        let mut fitting = singles;
        fitting.retain(|op| is_usable(self, *op) && self.fits(self.op(*op).returns, wanted));
        if let [only] = fitting[..] { Some(only) } else { None }
    }

    pub(crate) fn is_graph(&self, op: OpId) -> bool {
        matches!(&self.op(op).op.kind, OpKind::Block(block) if matches!(block.kind, BlockKind::Graph(_)))
    }

    /// The operation that makes all beans, if the subject has them.
    pub(crate) fn graph_op(&self) -> Option<OpId> {
        self.singles.iter().copied().find(|op| self.is_graph(*op) && !self.op(*op).stats.is_banned)
    }

    /// The program with a variable for each fake that the call at `focus` may reach, so that those can be read.
    pub(crate) fn with_fakes_named(&mut self, base: &Program, focus: usize) -> Program {
        let mut program = base.clone();
        let Some(graph) = base.statements.iter().position(is_graph).filter(|graph| *graph < focus) else {
            return program;
        };
        let called = base.statements[focus].op.member().cloned();
        let Some(needs) = called.and_then(|method| self.needs(&method)) else { return program };
        for &(fake, _) in needs.fakes.iter().rev().filter(|(_, is_told)| *is_told || needs.fakes.len() <= FEW_FAKES) {
            let op = self.op(fake).op.clone();
            if base.statements.iter().all(|statement| statement.op.id != op.id) {
                edit::insert(&mut program, graph + 1, |head| head.push(&op, vec![Arg::Var(graph)]));
            }
        }
        program
    }

    /// Whether the class is one of the project's beans, whose methods ask its collaborators and show no state.
    pub(crate) fn is_component(&self, ty: &mockless_model::Type) -> bool {
        let is_it = |block: &&std::sync::Arc<mockless_model::Block>| {
            matches!(block.kind, BlockKind::Bean(_)) && block.returns == *ty
        };
        self.subject.blocks.iter().any(|block| is_it(&block)) && self.origin_of_type(ty) != mockless_model::Origin::Test
    }

    /// How many statements a program may have. Those for single objects are printed in the fixture, so they are extra.
    pub(crate) fn longest_program(&self) -> usize {
        if self.singles.is_empty() { LONGEST_PROGRAM } else { LONGEST_PROGRAM_WITH_FIXTURE }
    }
}

impl Composer<'_> {
    /// The variable of an operation that a program has only once. Its statement is appended if it is missing.
    pub(crate) fn single(&mut self, program: &mut Program, op: OpId) -> Option<usize> {
        if let Some(var) = (0..program.len()).find(|&var| OpId::of(&program.statements[var].op) == op) {
            return Some(var);
        }
        // An argument of the graph may come from a getter of one of its own beans, which would have no end.
        if self.singles_in_making.contains(&op) {
            return None;
        }
        self.singles_in_making.push(op);
        let var = self.append_single(program, op);
        self.singles_in_making.pop();
        var
    }

    fn append_single(&mut self, program: &mut Program, op: OpId) -> Option<usize> {
        let (operation, params) = (self.catalog.op(op).op.clone(), self.catalog.op(op).params.clone());
        let mut args = Vec::new();
        for (position, &ty) in params.iter().enumerate() {
            let maker = if is_bean(&operation.kind) { self.catalog.graph_op() } else { self.catalog.single_of(ty) };
            args.push(match maker.filter(|maker| *maker != op) {
                Some(maker) => Arg::Var(self.single(program, maker)?),
                None if is_bean(&operation.kind) => return None,
                None => self.first_argument(program, op, position)?,
            });
        }
        (program.len() < self.catalog.longest_program()).then(|| program.push(&operation, args))
    }

    /// Whether to build the target anew for once, since only its constructor can give it other settings.
    pub(crate) fn makes_by_hand(&mut self, bean: OpId) -> bool {
        let catalog = &self.catalog;
        let takes_setting = |op: &OpId| {
            let entry = catalog.op(*op);
            matches!(entry.op.kind, OpKind::Construct(_))
                && entry.returns == catalog.op(bean).returns
                && entry.costs.as_maker < ABSURD
                && entry.params.iter().any(|param| catalog.shape(*param).is_some())
        };
        catalog.entries.iter().any(takes_setting) && self.chance.odds(UNWIRED_TARGET_ODDS)
    }

    /// The argument that the operation had when it first worked, so that all tests share their set-up.
    fn first_argument(&mut self, program: &mut Program, op: OpId, position: usize) -> Option<Arg> {
        let entry = self.catalog.op(op);
        if let Some((recipe, var)) = entry.stats.recipes.first() {
            let arg = &recipe.statements[*var].args[position];
            let Some(made) = arg.var() else { return Some(arg.clone()) };
            let needed = edit::recipe(recipe, made, *var);
            return Some(Arg::Var(program.append(&edit::keep(recipe, needed)) + edit::rank(needed, made)));
        }
        if let Some(example) = entry.examples.get(position).and_then(|values| values.first()) {
            return Some(Arg::Literal(example.clone()));
        }
        let need = crate::compose::Need { ty: entry.params[position], taker: Some((op, position)), depth: 2 };
        Some(
            self.path_for_setting(program, need)
                .or_else(|| self.make(program, need))
                .unwrap_or(Arg::Literal(mockless_model::Literal::Null)),
        )
    }
}

/// The program with each object that a test has only once made only once. Joining two programs repeats them.
pub(crate) fn merged(mut program: Program) -> Program {
    while let Some((first, again)) = repeat(&program) {
        edit::replace_uses(&mut program, again, &Arg::Var(first));
        program = edit::remove(&program, 1 << again);
    }
    program
}

/// The positions of two statements that make the same single object.
pub(crate) fn repeat(program: &Program) -> Option<(usize, usize)> {
    let statements = &program.statements;
    let mut singles = (0..program.len()).filter(|&at| statements[at].op.is_single());
    singles.find_map(|again| Some(((0..again).find(|&at| statements[at].op.id == statements[again].op.id)?, again)))
}

pub(crate) fn is_bean(kind: &OpKind) -> bool {
    matches!(kind, OpKind::Block(block) if matches!(block.kind, BlockKind::Bean(_)))
}

/// Whether the statement gives all the beans at once, which only a bean's own statement may use.
pub(crate) fn is_graph(statement: &Statement) -> bool {
    matches!(&statement.op.kind, OpKind::Block(block) if matches!(block.kind, BlockKind::Graph(_)))
}
