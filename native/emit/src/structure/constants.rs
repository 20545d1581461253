//! Writes `Limits.MAX_ITEMS` for 250, where that is what the number means.

use mockless_model::{Arg, Expected, Literal, Op, OpKind, Type};

use super::TestPlan;
use super::pattern::{self, Pattern};
use crate::Constant;
use crate::callee::member_name;
use crate::names::{values, words};
use crate::scope::Scope;

/// A number up to this size is not taken for a constant by its value alone, since it may be equal by chance.
const SMALL: f64 = 16.0;
/// Words of a name that say nothing about what it is for.
const FILLER_WORDS: [&str; 9] = ["Get", "Set", "Is", "To", "Of", "Value", "Default", "Max", "Min"];

pub fn name_arguments(scope: &Scope, plan: &mut TestPlan) {
    if scope.style.constants.is_empty() {
        return;
    }
    let from = plan.case.program.clone();
    let holes = Pattern::of(scope.index, &from, &(0..from.len()).collect()).holes;
    plan.replace_arguments(|place| {
        let Arg::Literal(value) = &from.statements[place.0].args[place.1] else { return None };
        let hole = holes.iter().find(|hole| hole.place == place)?;
        let purpose = &hole.names(scope.index, scope.package, &from)[0];
        // An offset into a sample file can be any number, so it is never taken for a constant by its value alone.
        let constant = meant(scope, value, purpose, !pattern::is_damage(&from, place.0))?;
        Some(Op::new(OpKind::GetStatic(constant.field.clone()), Vec::new(), &hole.ty))
    });
}

/// Replaces expected values by the constants that they stand for. Call it last, as it may add an import.
pub fn name_expected_values(scope: &mut Scope, plan: &mut TestPlan) {
    if !plan.shares() {
        return;
    }
    for (&at, expected) in &plan.case.expected {
        let Expected::Equals(value) = expected else { continue };
        if value.ty().as_ref() != Some(plan.case.program.type_of(at)) {
            continue;
        }
        if let Some(constant) = meant(scope, value, member_name(&plan.case.program, at), true) {
            let name = || format!("{}.{}", scope.class(&constant.field.owner), constant.field.name);
            plan.options.expected.entry(at).or_insert_with(name);
        }
    }
}

/// Finds the constant that a value stands for: the only one of that value whose name shares a word with `purpose`. With
/// `by_value`, the only constant of a rare value will do too.
fn meant<'s>(scope: &Scope<'s>, value: &Literal, purpose: &str, by_value: bool) -> Option<&'s Constant> {
    let is_rare = match value {
        Literal::String(text) => text.units().len() > 2,
        _ => values::number(value).is_some_and(|number| number.abs() > SMALL),
    };
    let is_nameless = !matches!(value, Literal::Boolean(_)) && crate::literal::named_constant(value).is_none();
    let equal: Vec<&Constant> = scope.style.constants.iter().filter(|it| it.value == *value && is_nameless).collect();
    let mut wanted = words::split(purpose);
    wanted.retain(|word| !FILLER_WORDS.contains(&word.as_str()));
    let shared_words = |it: &Constant| words::split(&it.field.name).iter().filter(|word| wanted.contains(word)).count();
    // Only the best matches count: for a parameter `descPad`, `LEFT_PAD` is wrong if there is a `DESC_PAD`.
    let most = scope.style.constants.iter().map(shared_words).max().unwrap_or(0);
    let is_related = |it: &&Constant| most > 0 && shared_words(it) == most;
    let is_plain_value = values::edge(value).is_some() && value.ty() != Some(Type::INT);
    match (equal.iter().copied().filter(is_related).collect::<Vec<_>>().as_slice(), equal.as_slice()) {
        ([only], _) if is_rare || !is_plain_value => Some(only),
        ([], [only]) if is_rare && by_value => Some(only),
        _ => None,
    }
}
