//! Plainer ways to make a program's objects: a constant, say, for a chain of factories.

use mockless_model::{Arg, ClassName, Literal, Op, OpKind, Origin, Program};

use crate::catalog::{Catalog, OpId, Source, TypeId};
use crate::edit;
use crate::executor::MOST_STATEMENTS;

const MOST_MAKERS: usize = 40;

/// In the units of [`edit::size`]: making a subclass where the target itself would do, and what a change must save.
const DETOUR: u32 = 40;
const WORTHWHILE: u32 = 8;

/// About two statements.
const PLAIN_OBJECT: u32 = 70;

impl Catalog<'_> {
    /// The program with `var` made in another way that leaves less to read, the shortest first.
    pub(super) fn remade(&mut self, program: &Program, var: usize) -> Vec<Program> {
        if self.is_from_builder(program, var) {
            return Vec::new();
        }
        let mut uses = program.statements.iter().enumerate();
        let first_use = uses.find_map(|(position, statement)| {
            Some((position, statement.args.iter().position(|arg| *arg == Arg::Var(var))?))
        });
        let Some(first_use) =
            first_use.filter(|_| !program.statements[var].args.is_empty() || self.is_detour(program, var))
        else {
            return Vec::new();
        };
        let target = mockless_model::Type::Class(self.subject.target.clone(), Vec::new());
        let wanted =
            if self.is_detour(program, var) { self.type_id(&target) } else { self.param_at(program, first_use) };
        let mut candidates = Vec::new();
        for op in self.makers(wanted) {
            let (entry, old) = (self.op(op), self.entry_at(program, var));
            let recipe = entry.record.recipes.iter().min_by_key(|(recipe, _)| edit::size(recipe)).cloned();
            // A constructor that takes what a helper takes is the helper with less to read.
            if entry.params == old.params
                && [entry, old].iter().all(|entry| !entry.op.has_receiver() && !entry.op.takes_any_number())
            {
                let mut other = program.clone();
                other.statements[var].op = entry.op.clone();
                candidates.extend(self.retyped(other, var));
            }
            let Some((recipe, result)) = recipe else { continue };
            candidates.extend(self.with_recipe(program, var, &recipe, result));
        }
        let burden = |program: &Program| {
            edit::size(program) + DETOUR * (0..program.len()).filter(|&var| self.is_detour(program, var)).count() as u32
        };
        candidates.retain(|candidate| burden(candidate) + WORTHWHILE < burden(program));
        candidates.sort_by_cached_key(burden);
        candidates
    }

    /// The program with `var` made by one of the builders or factories among the project's tests.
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
            // The search may have ended before it tried the plainest use of a builder.
            if entry.params.is_empty() {
                let mut alone = Program::default();
                let result = alone.push(&entry.op, Vec::new());
                recipes.push((alone, result));
            }
            for (recipe, result) in &entry.record.recipes {
                recipes.extend([without_options(recipe, *result), ((**recipe).clone(), *result)]);
            }
        }
        recipes.sort_by_key(|(recipe, _)| edit::size(recipe));
        recipes.dedup();
        recipes.iter().take(6).filter_map(|(recipe, result)| self.with_recipe(program, var, recipe, *result)).collect()
    }

    /// The program with `var` made as `result` is in the recipe, less what only the old way needed.
    pub(super) fn with_recipe(
        &mut self,
        program: &Program,
        var: usize,
        recipe: &Program,
        result: usize,
    ) -> Option<Program> {
        let inputs = edit::with_inputs(program, 1 << var);
        let mut other = (program.len() + recipe.len() <= MOST_STATEMENTS / 2).then(|| program.clone())?;
        let new = edit::insert(&mut other, 0, |head| edit::append(head, recipe) + result);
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
        let (OpKind::Call(method) | OpKind::CallStatic(method)) = &op.kind else { return false };
        let is_of = |class: &ClassName, origin| self.index.class(class).is_some_and(|class| class.origin == origin);
        // A fake's methods are behaviour, and build nothing.
        let is_fake = || self.index.supertypes(&method.owner).iter().any(|name| is_of(name, Origin::Project));
        is_of(&method.owner, Origin::Test) && !is_fake()
    }

    /// The program with a plain object in the place of a null.
    pub(super) fn without_null(&mut self, program: &Program, place: (usize, usize)) -> Vec<Program> {
        let wanted = self.param_at(program, place);
        if program.statements[place.0].args[place.1] != Arg::Literal(Literal::Null)
            || self.ty(wanted).is_class("java/lang/Object")
        {
            return Vec::new();
        }
        let makers = self.makers(wanted);
        let mut recipes: Vec<_> = makers.iter().flat_map(|op| &self.op(*op).record.recipes).collect();
        recipes.retain(|(recipe, _)| {
            edit::size(recipe) <= PLAIN_OBJECT && edit::literals(recipe).all(|(_, literal)| *literal != Literal::Null)
        });
        recipes.sort_by_key(|(recipe, _)| edit::size(recipe));
        let filled = recipes.into_iter().take(2).map(|(recipe, result)| {
            let mut other = program.clone();
            let new = edit::insert(&mut other, place.0, |head| edit::append(head, recipe) + result);
            other.statements[place.0 + recipe.len()].args[place.1] = Arg::Var(new);
            other
        });
        filled.collect()
    }

    fn makers(&mut self, wanted: TypeId) -> Vec<OpId> {
        let producers = self.producers(wanted);
        let ops =
            producers.iter().filter_map(|producer| if let Source::Op(op) = producer.source { Some(op) } else { None });
        ops.filter(|op| self.op(*op).record.has_worked()).take(MOST_MAKERS).collect()
    }

    fn is_detour(&self, program: &Program, var: usize) -> bool {
        let target = &self.subject.target;
        let is_subclass =
            |class| class != target && self.subject.family.contains(class) && self.index.is_subclass(class, target);
        program.type_of(var).class_name().is_some_and(is_subclass)
            && self.index.class(target).is_some_and(|class| !class.flags.is_abstract() && class.type_params.is_empty())
    }

    /// After `var` has changed its type, finds the calls on it in the new one. Nothing if some use no longer fits.
    fn retyped(&mut self, mut program: Program, var: usize) -> Option<Program> {
        let given = self.type_of(&program, var);
        for position in var + 1..program.len() {
            for slot in 0..program.statements[position].args.len() {
                if program.statements[position].args[slot] != Arg::Var(var)
                    || self.fits(given, self.param_at(&program, (position, slot)))
                {
                    continue;
                }
                let old = program.statements[position].op.clone();
                let OpKind::Call(method) = &old.kind else { return None };
                let alike = self.calls_named(given, &method.name).into_iter().map(|op| &self.op(op).op);
                let twin = alike
                    .into_iter()
                    .find(|op| slot == 0 && op.params[1..] == old.params[1..] && op.returns == old.returns)?;
                program.statements[position].op = twin.clone();
            }
        }
        Some(program)
    }
}

/// A recipe less the calls that give a builder back, such as `withName`.
fn without_options(recipe: &Program, result: usize) -> (Program, usize) {
    let mut bare = edit::keep(recipe, edit::first(result + 1));
    for var in 0..result {
        if let Some(builder) = bare.statements[var].receiver().filter(|it| bare.type_of(*it) == bare.type_of(var)) {
            edit::replace_uses(&mut bare, var, &Arg::Var(builder));
        }
    }
    let needed = edit::with_inputs(&bare, 1 << result);
    (edit::keep(&bare, needed), edit::rank(needed, result))
}
