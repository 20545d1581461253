//! A test builds its collaborators from classes that their libraries mean to be used.

use mockless_index::ClassIndex;
use mockless_java::frameworks::has_word;
use mockless_model::ClassName;

use crate::methods::{is_foreign, is_used_by_project};
use crate::outline::Outline;
use crate::{Rule, Violation};

/// The names of the packages in which libraries keep their internals, and their private copies of other libraries.
const HIDDEN_PACKAGES: &str = "internal internals shaded shade shadow repackaged relocated reloc thirdparty vendor";

pub(crate) fn check(test: &Outline) -> Vec<Violation> {
    let hidden =
        test.steps.iter().filter(|step| step.member().is_some_and(|it| is_foreign_internal(test.index, &it.owner)));
    hidden.map(|step| Rule::InternalCollaborator.at(step.place).worthless_if(true)).collect()
}

/// Whether a class is another library's shaded, internal or generated one. One that the project itself uses does not count.
pub fn is_foreign_internal(index: &ClassIndex, class: &ClassName) -> bool {
    let package = class.package();
    let is_hidden = package.starts_with("sun/") || package.split('/').any(|part| has_word(HIDDEN_PACKAGES, part));
    let is_generated = class.local().contains("$$") || class.local().starts_with("AutoValue_");
    (is_hidden || is_generated) && is_foreign(index, class) && !is_used_by_project(index, class)
}
