//! Remembers how the tests so far make their objects, so that later tests do the same and can share one set-up.

use mockless_model::{Arg, BlockKind, OpKind, Origin, Program};

use crate::catalog::Catalog;
use crate::edit;
use crate::tuning::*;

/// Programs that make one object with their last statement, each with the number of tests that do so.
#[derive(Default)]
pub(crate) struct CommonRecipes(Vec<(Program, usize)>);

impl CommonRecipes {
    pub(super) fn learn(&mut self, catalog: &Catalog, program: &Program) {
        for recipe in (0..program.len()).filter_map(|var| recipe(catalog, program, var)) {
            match self.0.iter_mut().find(|(known, _)| *known == recipe) {
                Some((_, count)) => *count += 1,
                None => self.0.push((recipe, 1)),
            }
        }
        self.0.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    }

    /// Copies of the program that make `var` as the existing test class's set-up does, or as more of the new tests do.
    pub(super) fn applied(&self, catalog: &mut Catalog, program: &Program, var: usize) -> Vec<Program> {
        let Some(own) = recipe(catalog, program, var) else { return Vec::new() };
        let fixtures = fixtures(catalog);
        if fixtures.contains(&own) {
            return Vec::new();
        }
        let is_alike = |other: &&Program| other.type_of(other.len() - 1) == program.type_of(var);
        // Do not use a recipe that the program already has, or two different objects would become equal.
        let is_unused =
            |other: &&Program| (0..program.len()).all(|var| recipe(catalog, program, var).as_ref() != Some(other));
        let commoner = self.0.iter().map(|(recipe, _)| recipe).take_while(|recipe| **recipe != own).filter(|other| {
            // Do not replace a plain `new Foo()` with a call whose values would mean nothing in this test.
            let has_values = |recipe: &Program| edit::literals(recipe).next().is_some();
            edit::size(other) <= edit::size(&own) + SHARED_SETUP_EXTRA_SIZE
                && has_values(other) <= has_values(&own)
                && edit::literals(other).all(|(_, value)| crate::values::is_ordinary(value))
                && catalog.is_from_builder(other, other.len() - 1) >= catalog.is_from_builder(program, var)
        });
        let usual = fixtures.iter().chain(commoner);
        let usual: Vec<Program> =
            usual.filter(is_alike).filter(is_unused).take(MOST_SHARED_SETUPS_TRIED).cloned().collect();
        usual.iter().filter_map(|recipe| catalog.with_recipe(program, var, recipe, recipe.len() - 1)).collect()
    }
}

fn fixtures(catalog: &mut Catalog) -> Vec<Program> {
    let blocks = catalog.subject.blocks.iter().filter(|block| matches!(block.kind, BlockKind::Fixture { .. }));
    let call = |block: &std::sync::Arc<mockless_model::Block>| {
        let args = block.params.iter().map(|param| param.original.clone().map(Arg::Literal)).collect::<Option<_>>()?;
        let (op, mut program) = (catalog.block_op(block), Program::default());
        program.push(&catalog.op(op).op, args);
        Some(program)
    };
    blocks.filter_map(call).collect()
}

/// The statements that make the object in `var`. `None` for a JDK object, or if other statements use its parts too.
fn recipe(catalog: &Catalog, program: &Program, var: usize) -> Option<Program> {
    let class = catalog.index.class(program.type_of(var).class_name()?)?;
    let inputs = edit::with_inputs(program, 1 << var);
    let is_private = |input: usize| {
        input == var || !edit::has(inputs, input) || matches!(program.statements[input].op.kind, OpKind::GetStatic(_))
    };
    let others = program.statements.iter().enumerate().filter(|(position, _)| !edit::has(inputs, *position));
    let is_alone = others.flat_map(|(_, statement)| statement.vars()).all(is_private);
    let is_made = !matches!(program.statements[var].op.kind, OpKind::GetStatic(_) | OpKind::Lambda { .. });
    (class.origin != Origin::Jdk && is_made && is_alone && program.is_used(var)).then(|| edit::keep(program, inputs))
}
