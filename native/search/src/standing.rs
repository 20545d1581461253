//! What a class is to the project: its public API, its internals, a library that it uses, or a stranger.

use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_model::{ClassInfo, ClassName, Nesting, Origin};

use crate::tuning::*;

const TEST_SUPPORT_PACKAGES: [&str; 4] = ["mock", "test", "testing", "testkit"];

/// Whether the class is meant for users: it and the classes around it are public, and its package is not internal.
pub fn is_api(index: &ClassIndex, name: &ClassName) -> bool {
    let mut current = index.class(name);
    for _ in 0..DEEPEST_NESTED_CLASS {
        let Some(class) = current.filter(|class| class.flags.is_public()) else { break };
        match &class.nesting {
            Nesting::TopLevel => return !has_package(name, &["internal"]),
            Nesting::Member { outer, .. } => current = index.class(outer),
            Nesting::Local { .. } => break,
        }
    }
    false
}

/// Whether a class of a dependency is shaded, internal or generated, and the project itself does not use it.
pub(crate) fn is_private_to_library(index: &ClassIndex, name: &ClassName) -> bool {
    let is_generated =
        name.local().contains("$$") || name.local().starts_with("AutoValue_") || has_package(name, &["generated"]);
    mockless_rules::is_foreign_internal(index, name)
        || ((is_generated || has_package(name, &["impl"])) && !is_used_by_project(index, name))
}

/// Whether a person who needs a `wanted` would think of `class` to implement or supply it. A class of a dependency must
/// be from the library of `wanted`, be test support such as `MockHttpServletRequest`, or be in use in the project.
pub fn is_known_source(index: &ClassIndex, class: &ClassInfo, wanted: &ClassName) -> bool {
    class.origin != Origin::Dependency
        || is_same_library(&class.name, wanted)
        || is_test_support(&class.name)
        || is_used_by_project(index, &class.name)
}

/// Whether the class is of the project, its tests, or a dependency whose packages start as those of the project's class
/// `home` do, which is mostly another of its modules.
pub fn is_own_code(class: &ClassInfo, home: &ClassName) -> bool {
    class.origin < Origin::Dependency
        || (class.origin == Origin::Dependency && home.package().contains('/') && is_same_library(&class.name, home))
}

/// The fake that this run or an earlier one has written for a class. Where there is one, it replaces the real objects.
pub fn fake_of(index: &ClassIndex, class: &ClassName) -> Option<Arc<ClassInfo>> {
    index.class(class).filter(|class| class.origin != Origin::Jdk)?;
    let own = class.local().replace('$', "");
    let is_named = |it: &ClassName| ["Fake", "Stub"].iter().any(|prefix| it.local().strip_prefix(prefix) == Some(&own));
    index.subtypes(class).into_iter().filter(is_named).filter_map(|name| index.class(&name)).find(|it| is_our_fake(it))
}

pub fn is_our_fake(class: &ClassInfo) -> bool {
    class.origin == Origin::Test && class.methods.iter().any(|it| ["failingWith", "idFor"].contains(&&*it.name))
}

/// Whether the class only wraps another object of the type: each of its constructors takes one.
pub fn is_decorator(class: &ClassInfo, wrapped: &ClassName) -> bool {
    let mut constructors = class.methods.iter().filter(|it| it.is_constructor() && !it.flags.is_synthetic()).peekable();
    constructors.peek().is_some()
        && constructors.all(|it| it.params.iter().any(|param| param.ty.class_name() == Some(wrapped)))
}

pub(crate) fn is_test_support(name: &ClassName) -> bool {
    has_package(name, &TEST_SUPPORT_PACKAGES)
}

/// Whether the packages start alike, as `com/acme/json` and `com/acme/json/tree` do.
pub(crate) fn is_same_library(class: &ClassName, wanted: &ClassName) -> bool {
    let mut parts = class.package().split('/');
    wanted.package().split('/').take(PACKAGE_PARTS_OF_LIBRARY).all(|part| parts.next() == Some(part))
}

fn is_used_by_project(index: &ClassIndex, name: &ClassName) -> bool {
    !index.users(name).is_empty()
}

fn has_package(name: &ClassName, among: &[&str]) -> bool {
    name.package().split('/').any(|part| among.contains(&part))
}
