//! Finds plainer ways to make a program's objects, such as a constant in the place of a chain of factories.

use mockless_model::{Arg, BlockKind, ClassName, Literal, Op, OpKind, Origin, Program};

use crate::catalog::{Catalog, OpId, Source, TypeId};
use crate::edit;
use crate::executor::MOST_STATEMENTS;
use crate::tuning::*;

impl Catalog<'_> {
    /// Copies of the program that make `var` in a more usual way, or in one that leaves less to read, the best first.
    pub(super) fn remade(&mut self, program: &Program, var: usize) -> Vec<Program> {
        let op = &program.statements[var].op;
        if op.is_single() || crate::rows::is_database_call(op) || crate::rows::is_row_helper(op) {
            return Vec::new();
        }
        let is_subclass = self.is_needless_subclass(program, var);
        let old = OpId::of(&program.statements[var].op);
        let is_kept = match &program.statements[var].op.kind {
            OpKind::GetStatic(_) => self.op(old).costs.access + self.op(old).costs.as_maker == 0,
            OpKind::Block(block) => matches!(block.kind, BlockKind::Fixture { .. } | BlockKind::Inherited { .. }),
            _ => self.is_from_builder(program, var),
        };
        let uses = program.statements.iter().enumerate().filter_map(|(position, statement)| {
            Some((position, statement.args.iter().position(|arg| *arg == Arg::Var(var))?))
        });
        // Go by the parameter that takes the object, if any does. Its setters would tie it to the class that it has now.
        let is_receiver = |&(position, _): &(usize, usize)| program.statements[position].receiver() == Some(var);
        let first_use = uses.min_by_key(is_receiver);
        let Some(first_use) = first_use.filter(|_| !is_kept || is_subclass) else { return Vec::new() };
        let target = mockless_model::Type::Class(self.subject.target.clone(), Vec::new());
        let wanted = if is_subclass { self.type_id(&target) } else { self.param_at(program, first_use) };
        let mut ways = self.makers(wanted);
        if first_use.1 == 0 && matches!(program.statements[var].op.kind, OpKind::Cast | OpKind::Block(_)) {
            ways.extend(self.makers_of_interfaces(wanted));
        }
        let size = |catalog: &Self, program: &Program, way: OpId| {
            let subclasses = (0..program.len()).filter(|&var| catalog.is_needless_subclass(program, var)).count();
            let rank = ways.iter().position(|other| *other == way).unwrap_or(ways.len()) as u32;
            let unusual = if rank == 0 { 0 } else { OTHER_WAY_EXTRA_SIZE + rank };
            catalog.clumsiness(program) + SUBCLASS_EXTRA_SIZE * subclasses as u32 + unusual
        };
        let mut candidates = Vec::new();
        for &op in &ways {
            let (entry, old) = (self.op(op), self.op(old));
            let mut recipes = entry.stats.recipes.clone();
            recipes.sort_by_cached_key(|(recipe, _)| self.clumsiness(recipe));
            recipes.dedup();
            recipes.truncate(if op == ways[0] { RECIPES_OF_PLAINEST_WAY } else { 1 });
            // Try a constructor or factory with the same parameters directly, since it needs no helper method.
            if entry.params == old.params
                && [entry, old].iter().all(|entry| !entry.op.has_receiver() && !entry.op.takes_any_number())
            {
                let mut other = program.clone();
                other.statements[var].op = entry.op.clone();
                candidates.extend(self.retyped(other, var).map(|other| (size(self, &other, op), other)));
            }
            for (recipe, result) in recipes {
                let other = self.with_recipe(program, var, &recipe, result);
                candidates.extend(other.map(|other| (size(self, &other, op), other)));
            }
        }
        let most = size(self, program, old);
        candidates.retain(|(size, _)| size + LEAST_SAVED_SIZE < most);
        candidates.sort_by_key(|(size, _)| *size);
        candidates.into_iter().map(|(_, candidate)| candidate).collect()
    }

    /// Copies of the program that make `var` with a builder or factory from the project's test sources.
    pub(super) fn made_by_builders(&mut self, program: &Program, var: usize) -> Vec<Program> {
        if !program.is_used(var) || self.is_from_builder(program, var) || self.entry_at(program, var).op.has_receiver()
        {
            return Vec::new();
        }
        let mut recipes = Vec::new();
        for producer in self.producers(self.type_of(program, var)).iter() {
            let Source::Op(op) = producer.source else { continue };
            let entry = self.op(op);
            if !self.is_builder(&entry.op) {
                continue;
            }
            // Try the builder with no options too, because the search may have ended before it did.
            if entry.params.is_empty() {
                let mut alone = Program::default();
                let result = alone.push(&entry.op, Vec::new());
                recipes.push((alone, result));
            }
            for (recipe, result) in &entry.stats.recipes {
                recipes.extend([without_options(recipe, *result), ((**recipe).clone(), *result)]);
            }
        }
        recipes.sort_by_key(|(recipe, result)| (!self.is_provided(&recipe.statements[*result].op), edit::size(recipe)));
        recipes.dedup();
        recipes.truncate(MOST_BUILDER_RECIPES);
        recipes.iter().filter_map(|(recipe, result)| self.with_recipe(program, var, recipe, *result)).collect()
    }

    /// Makes `var` the way that `recipe` makes its variable `result`, and drops what only the old way needed.
    pub(super) fn with_recipe(
        &mut self,
        program: &Program,
        var: usize,
        recipe: &Program,
        result: usize,
    ) -> Option<Program> {
        let inputs = edit::with_inputs(program, 1 << var);
        if program.len() + recipe.len() > MOST_STATEMENTS / 2
            || program.statements[var].op.is_single()
            || self.table_of_type(program.type_of(var)).is_some()
        {
            return None;
        }
        let mut other = program.clone();
        let new = edit::insert(&mut other, 0, |head| head.append(recipe) + result);
        edit::replace_uses(&mut other, var + recipe.len(), &Arg::Var(new));
        for old in (0..=var).rev().filter(|&old| edit::has(inputs, old)).map(|old| old + recipe.len()) {
            if !other.is_used(old) {
                other = edit::remove(&other, 1 << old);
            }
        }
        self.retyped(other, new)
    }

    pub(super) fn is_from_builder(&self, program: &Program, var: usize) -> bool {
        self.is_builder(&program.statements[var].op)
    }

    fn is_builder(&self, op: &Op) -> bool {
        if self.is_provided(op) {
            return true;
        }
        let (OpKind::Call(method) | OpKind::CallStatic(method)) = &op.kind else { return false };
        let is_of = |class: &ClassName, origin| self.index.class(class).is_some_and(|class| class.origin == origin);
        // A test class that implements a type of the project is a fake, and its methods are no builders.
        let is_fake = || self.index.supertypes(&method.owner).iter().any(|name| is_of(name, Origin::Project));
        is_of(&method.owner, Origin::Test) && !is_fake()
    }

    /// Copies of the program with a simple object for the null at `place`, which is a statement and an argument.
    pub(super) fn without_null(&mut self, program: &Program, place: (usize, usize)) -> Vec<Program> {
        let wanted = self.param_at(program, place);
        if program.statements[place.0].args[place.1] != Arg::Literal(Literal::Null)
            || self.ty(wanted).is_class("java/lang/Object")
        {
            return Vec::new();
        }
        let makers = self.makers(wanted);
        let mut recipes: Vec<_> = makers.iter().flat_map(|op| &self.op(*op).stats.recipes).collect();
        recipes.retain(|(recipe, _)| {
            edit::size(recipe) <= PLAIN_OBJECT_SIZE
                && program.len() + recipe.len() <= LONGEST_PROGRAM
                && edit::literals(recipe).all(|(_, literal)| *literal != Literal::Null)
        });
        recipes.sort_by_key(|(recipe, _)| self.clumsiness(recipe));
        let filled = recipes.into_iter().take(2).map(|(recipe, result)| {
            let mut other = program.clone();
            let new = edit::insert(&mut other, place.0, |head| head.append(recipe) + result);
            other.statements[place.0 + recipe.len()].args[place.1] = Arg::Var(new);
            other
        });
        filled.collect()
    }

    /// The operations that have made a value of the type, the plainest first.
    fn makers(&mut self, wanted: TypeId) -> Vec<OpId> {
        let producers = self.producers(wanted);
        let ops =
            producers.iter().filter_map(|producer| if let Source::Op(op) = producer.source { Some(op) } else { None });
        ops.filter(|op| self.op(*op).stats.has_worked()).take(MOST_MAKERS).collect()
    }

    /// The factories that give an object of the type as one of its interfaces, with which a test needs no cast.
    fn makers_of_interfaces(&mut self, ty: TypeId) -> Vec<OpId> {
        let Some(class) = self.ty(ty).class_name().and_then(|name| self.index.class(name)) else { return Vec::new() };
        let mut makers = Vec::new();
        for interface in class.interfaces.iter().filter(|interface| self.can_write(interface)).collect::<Vec<_>>() {
            let wider = self.type_id(interface);
            let found = self.makers(wider);
            makers
                .extend(found.into_iter().filter(|op| self.op(*op).returns == wider && self.op(*op).reaches_target()));
        }
        makers
    }

    /// Whether the variable is of a subclass of the target, though the target itself could be instantiated.
    fn is_needless_subclass(&self, program: &Program, var: usize) -> bool {
        let target = &self.subject.target;
        let is_subclass =
            |class| class != target && self.subject.family.contains(class) && self.index.is_subclass(class, target);
        program.type_of(var).class_name().is_some_and(is_subclass)
            && self.index.class(target).is_some_and(|class| !class.flags.is_abstract() && class.type_params.is_empty())
    }

    /// Rebinds the calls on `var` after its type has changed. `None` if some use no longer fits.
    fn retyped(&mut self, mut program: Program, var: usize) -> Option<Program> {
        let given = self.type_of(&program, var);
        for position in var + 1..program.len() {
            for arg_index in 0..program.statements[position].args.len() {
                if program.statements[position].args[arg_index] != Arg::Var(var)
                    || self.fits(given, self.param_at(&program, (position, arg_index)))
                {
                    continue;
                }
                let old = program.statements[position].op.clone();
                let OpKind::Call(method) = &old.kind else { return None };
                let mut alike = self.calls_named(given, &method.name).into_iter().map(|op| &self.op(op).op);
                let twin = alike
                    .find(|op| arg_index == 0 && op.params[1..] == old.params[1..] && op.returns == old.returns)?;
                program.statements[position].op = twin.clone();
            }
        }
        Some(program)
    }
}

/// The recipe without the calls that return the builder itself, such as `withName`.
fn without_options(recipe: &Program, result: usize) -> (Program, usize) {
    let mut bare = edit::prefix(recipe, result + 1);
    for var in 0..result {
        if let Some(builder) = bare.statements[var].receiver().filter(|it| bare.type_of(*it) == bare.type_of(var)) {
            edit::replace_uses(&mut bare, var, &Arg::Var(builder));
        }
    }
    let needed = edit::with_inputs(&bare, 1 << result);
    (edit::keep(&bare, needed), edit::rank(needed, result))
}
