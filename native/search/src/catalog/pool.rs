//! Lets the searches of a module share recipes: short programs that are known to make an object that is hard to build.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Mutex, MutexGuard, PoisonError};

use mockless_model::{ClassName, Member, Op, OpKind, Origin, Program, Statement, Type};

use super::{Catalog, OpId, Source, jdk};
use crate::tuning::*;

/// The recipes that searches have found so far, by the class of the object that they make.
#[derive(Default)]
pub struct Pool(Mutex<BTreeMap<ClassName, Vec<Recipe>>>);

/// A program whose statement `var` makes an object. Its operations still have the ids of the search that found it.
#[derive(Clone)]
struct Recipe {
    program: Program,
    var: usize,
}

impl Pool {
    fn by_class(&self) -> MutexGuard<'_, BTreeMap<ClassName, Vec<Recipe>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Recipe {
    fn maker(&self) -> &Op {
        &self.program.statements[self.var].op
    }
}

impl Catalog<'_> {
    /// Adds to the pool the shortest recipe for each operation that needs several statements or often fails.
    pub fn add_to_pool(&self) {
        let Some(mut by_class) = self.subject.pool.map(Pool::by_class) else { return };
        // Share no recipe with a helper method or a lambda. A helper is compiled for one test class, and a lambda's
        // type may be invisible to another.
        let is_portable =
            |statement: &Statement| !matches!(statement.op.kind, OpKind::Block(_) | OpKind::Lambda { .. });
        for entry in &self.ops {
            let portable = entry.stats.recipes.iter().filter(|(program, _)| program.statements.iter().all(is_portable));
            let Some((program, var)) = portable.min_by_key(|(program, _)| program.len()) else { continue };
            let Some(class) = entry.op.returns.class_name().and_then(|name| self.index.class(name)) else { continue };
            let is_expensive = program.len() >= SHORTEST_POOLED_RECIPE || entry.stats.often_fails();
            if !is_expensive || class.origin == Origin::Jdk || by_class.len() >= MOST_POOLED_CLASSES {
                continue;
            }
            let recipes = by_class.entry(class.name.clone()).or_default();
            if recipes.iter().all(|known| known.maker().kind != entry.op.kind) {
                recipes.push(Recipe { program: (**program).clone(), var: *var });
                recipes.sort_by_key(|recipe| recipe.program.len());
                recipes.truncate(MOST_POOLED_PER_CLASS);
            }
        }
    }

    /// Copies the pool's recipes for this type into the catalogue, and returns the operation that makes each object.
    pub(super) fn pooled(&mut self, wanted: &Type) -> Vec<Source> {
        let (Some(pool), Some(name)) = (self.subject.pool, wanted.class_name()) else { return Vec::new() };
        if jdk::supplies(self.index, name) {
            return Vec::new();
        }
        let mut recipes: Vec<Recipe> = (pool.by_class().iter())
            .filter(|(class, _)| self.index.is_subclass(class, name))
            .flat_map(|(_, recipes)| recipes)
            .filter(|recipe| self.index.is_assignable(&recipe.maker().returns, wanted))
            .cloned()
            .collect();
        recipes.sort_by_key(|recipe| recipe.program.len());
        let adopted = recipes.into_iter().filter_map(|recipe| self.adopt(recipe));
        adopted.take(MOST_RECIPES_FROM_POOL).map(Source::Op).collect()
    }

    /// Stores a recipe with the operation that makes its object. `None` if a test in this package could not write it.
    fn adopt(&mut self, Recipe { mut program, var }: Recipe) -> Option<OpId> {
        if !program.statements.iter().all(|statement| self.can_use(&statement.op)) {
            return None;
        }
        for statement in &mut program.statements {
            statement.op = self.import_op(&statement.op);
        }
        let op = OpId::of(&program.statements[var].op);
        let recipes = &mut self.stats(op).recipes;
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
