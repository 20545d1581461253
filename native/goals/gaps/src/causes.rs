//! Says why the search left a gap, from what the last `generate` stored of the class.

use mockless_model::{ClassName, Member, Skip, SkipCode};
use mockless_module::Module;
use mockless_module::corpus::{FOLDER, own_code};
use mockless_results::generation::{ClassResult, Gap, Survivor, SurvivorStatus};
use mockless_results::last_result::LastResult;
use mockless_search::executor::Mutant;

use crate::record::Cause;

/// It is empty if `generate` has not seen this version of the class.
pub(crate) struct Causes(ClassResult);

impl Causes {
    /// `skip` says why the class cannot be loaded now, which takes the place of what is stored.
    pub fn load(module: &Module, class: &ClassName, skip: Option<&Skip>, notes: &mut Vec<String>) -> Causes {
        if skip.is_some() {
            return Causes(ClassResult { skipped: skip.cloned(), ..ClassResult::default() });
        }
        let path = module.settings.class_state::<LastResult>(FOLDER, class);
        let stored = mockless_store::load::<LastResult>(&path, |warning| notes.push(without_placeholders(&warning)));
        Causes(stored.and_then(|stored| stored.if_current(own_code(&module.index, class))).unwrap_or_default())
    }

    pub fn of(&self, module: &Module, method: &Member) -> Option<Cause> {
        let Causes(result) = self;
        let own = format!("{}#{}{}", method.owner.binary(), method.name, method.descriptor);
        let lambda = format!("{}#lambda${}$", method.owner.binary(), method.name);
        let naming =
            |is_meant: &dyn Fn(&String) -> bool| result.gaps.iter().find(|gap| gap.methods.iter().any(is_meant));
        let of_method = naming(&|name| *name == own).or_else(|| naming(&|name| name.starts_with(&lambda)));
        let is_a_cause = |skip: &&Skip| !matches!(skip.code, SkipCode::AlreadyCovered | SkipCode::BareAccessors);
        let of_class =
            || result.limited.as_ref().or(result.skipped.as_ref()).filter(is_a_cause).cloned().map(Gap::from);
        let Gap { code, reason, next_step, .. } = of_method.cloned().or_else(of_class)?;
        let shown = |text: &str| module.without_own_paths(&without_placeholders(text));
        Some(Cause { code, reason: shown(&reason), next_step: shown(&next_step) })
    }

    /// Whether the mutant was alive after a search that had reached all of its method.
    pub fn has_searched_for(&self, mutant: &Mutant) -> bool {
        let is_it = |it: &Survivor| {
            (it.line, &it.change, it.status) == (mutant.line, &mutant.description, SurvivorStatus::Alive)
                && it.class == mutant.method.owner.binary()
        };
        let Causes(result) = self;
        let name = format!("{}#{}{}", mutant.method.owner.binary(), mutant.method.name, mutant.method.descriptor);
        result.stats.executions > 0
            && result.gaps.iter().all(|gap| !gap.methods.contains(&name))
            && result.mutation.iter().flat_map(|mutation| &mutation.survivors).any(is_it)
    }
}

/// Writes each `{option:NAME}` as `mockless.NAME`. No plugin spells the options in the files that this goal writes.
pub(crate) fn without_placeholders(text: &str) -> String {
    let mut parts = text.split("{option:");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| format!("{text}mockless.{}", part.replacen('}', "", 1)))
}
