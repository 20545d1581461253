//! The named constants that a test of a class could use in place of their values.

use std::collections::BTreeSet;

use mockless_emit::Constant;
use mockless_index::ClassIndex;
use mockless_java::tokens;
use mockless_model::{ClassName, Origin, Type};

/// Returns the class's own constants, and those that its source names as `Other.NAME`. The latter are read from the
/// source, because javac inlines their values.
pub(super) fn of(index: &ClassIndex, class: &ClassName, source: &str) -> Vec<Constant> {
    let words = tokens::texts(source);
    let is_named = |three: &&[&str]| {
        three[0].starts_with(char::is_uppercase) && three[1] == "." && !three[2].contains(char::is_lowercase)
    };
    let named: BTreeSet<(&str, &str)> = words.windows(3).filter(is_named).map(|three| (three[0], three[2])).collect();
    let is_in_scope =
        |other: &ClassName| other.package() == class.package() || source.contains(&other.package().replace('/', "."));
    let mut constants = of_class(index, class, class);
    constants.retain(|it| index.class(&it.field.owner).is_some_and(|owner| owner.origin != Origin::Jdk));
    for (owner, name) in named {
        let owners = index.named(owner).into_iter().filter(is_in_scope);
        let found = owners.flat_map(|owner| of_class(index, &owner, class)).find(|it| &*it.field.name == name);
        constants.extend(found.filter(|new| constants.iter().all(|known| known.field != new.field)));
    }
    constants
}

fn of_class(index: &ClassIndex, owner: &ClassName, user: &ClassName) -> Vec<Constant> {
    let mut constants = Vec::new();
    for field in index.fields(&Type::Class(owner.clone(), Vec::new())) {
        let info = field.info;
        let is_usable = info.flags.is_static()
            && !info.deprecated
            && info.flags.is_visible(&field.declarer, user.package())
            && index.is_accessible(&field.declarer, user.package())
            && &*info.name != "serialVersionUID";
        if is_usable && let Some(value) = info.constant.clone().filter(|value| value.ty().as_ref() == Some(&info.ty)) {
            constants.push(Constant { field: info.member_of(&field.declarer), value });
        }
    }
    constants
}
