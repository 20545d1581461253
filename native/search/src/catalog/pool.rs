//! Objects that were hard to build, handed on from one class's search to the next.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Mutex, MutexGuard, PoisonError};

use mockless_model::{ClassName, Member, Op, OpKind, Origin, Program, Statement, Type};

use super::{Catalog, OpId, Source};

/// Anything shorter is found again at once, unless its arguments are hard to get right.
const SHORTEST: usize = 3;
const MOST_OF_A_CLASS: usize = 6;
const MOST_CLASSES: usize = 2_000;
const MOST_ADOPTED: usize = 12;

/// Shared by the searches of one module.
#[derive(Default)]
pub struct Pool(Mutex<BTreeMap<ClassName, Vec<Recipe>>>);

/// Its operations have the ids of the catalogue that it came from.
#[derive(Clone)]
struct Recipe {
    program: Program,
    var: usize,
}

impl Pool {
    fn shelves(&self) -> MutexGuard<'_, BTreeMap<ClassName, Vec<Recipe>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Recipe {
    fn maker(&self) -> &Op {
        &self.program.statements[self.var].op
    }
}

impl Catalog<'_> {
    /// Leaves the shortest way found to use each hard operation.
    pub fn stock_pool(&self) {
        let Some(mut shelves) = self.subject.pool.map(Pool::shelves) else { return };
        // A block is compiled for one test class, and a lambda's signature may not be nameable in another.
        let travels = |statement: &Statement| !matches!(statement.op.kind, OpKind::Block(_) | OpKind::Lambda { .. });
        for entry in &self.ops {
            let portable = entry.record.recipes.iter().filter(|(program, _)| program.statements.iter().all(travels));
            let Some((program, var)) = portable.min_by_key(|(program, _)| program.len()) else { continue };
            let Some(class) = entry.op.returns.class_name().and_then(|name| self.index.class(name)) else { continue };
            let is_expensive = program.len() >= SHORTEST || entry.record.often_fails();
            if !is_expensive || class.origin == Origin::Jdk || shelves.len() >= MOST_CLASSES {
                continue;
            }
            let shelf = shelves.entry(class.name.clone()).or_default();
            if shelf.iter().all(|known| known.maker().kind != entry.op.kind) {
                shelf.push(Recipe { program: (**program).clone(), var: *var });
                shelf.sort_by_key(|recipe| recipe.program.len());
                shelf.truncate(MOST_OF_A_CLASS);
            }
        }
    }

    /// The operations that the pool shows how to use, each given its recipe.
    pub(super) fn pooled(&mut self, wanted: &Type) -> Vec<Source> {
        let (Some(pool), Some(name)) = (self.subject.pool, wanted.class_name()) else { return Vec::new() };
        let mut recipes: Vec<Recipe> = (pool.shelves().iter())
            .filter(|(class, _)| self.index.is_subclass(class, name))
            .flat_map(|(_, shelf)| shelf)
            .filter(|recipe| self.index.is_assignable(&recipe.maker().returns, wanted))
            .cloned()
            .collect();
        recipes.sort_by_key(|recipe| recipe.program.len());
        recipes.into_iter().filter_map(|recipe| self.adopt(recipe)).take(MOST_ADOPTED).map(Source::Op).collect()
    }

    /// Nothing if a test in this package could not write it.
    fn adopt(&mut self, Recipe { mut program, var }: Recipe) -> Option<OpId> {
        if !program.statements.iter().all(|statement| self.can_use(&statement.op)) {
            return None;
        }
        for statement in &mut program.statements {
            let method = statement.op.member().and_then(|member| self.index.resolve_method(member));
            let own = self.add_op((*statement.op).clone(), method.as_ref().map(|method| &method.info));
            statement.op = self.op(own).op.clone();
        }
        let op = OpId::of(&program.statements[var].op);
        let recipes = &mut self.record(op).recipes;
        if recipes.is_empty() {
            recipes.push((Rc::new(program), var));
        }
        Some(op)
    }

    pub(super) fn can_use(&self, op: &Op) -> bool {
        op.params.iter().chain(&op.type_args).chain([&op.returns]).all(|ty| self.can_write(ty))
            && op.member().is_none_or(|member| self.can_see(member))
    }

    fn can_see(&self, member: &Member) -> bool {
        let declared = if member.descriptor.starts_with('(') {
            self.index.resolve_method(member).map(|method| (method.info.flags, method.declarer))
        } else {
            let fields = self.index.fields(&Type::Class(member.owner.clone(), Vec::new()));
            let field = fields.into_iter().find(|field| field.info.name == member.name);
            field.map(|field| (field.info.flags, field.declarer))
        };
        self.index.is_accessible(&member.owner, self.package)
            && declared.is_some_and(|(flags, declarer)| flags.is_visible(&declarer, self.package))
    }
}
