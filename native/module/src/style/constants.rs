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
    let fields = index.fields(&Type::Class(owner.clone(), Vec::new())).into_iter().filter(|field| {
        field.info.flags.is_static()
            && !field.info.deprecated
            && field.info.flags.is_visible(&field.declarer, user.package())
            && index.is_accessible(&field.declarer, user.package())
            && &*field.info.name != "serialVersionUID"
    });
    fields
        .filter_map(|it| {
            Some(Constant {
                field: it.info.member_of(&it.declarer),
                value: it.info.constant.filter(|value| value.ty().as_ref() == Some(&it.info.ty))?,
            })
        })
        .collect()
}
