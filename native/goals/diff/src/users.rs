//! Finds the methods through which a change can show that lies in no line of theirs: in a static initialiser, an
//! annotation, a resource or a dependency.

use std::collections::{BTreeSet, VecDeque};

use mockless_index::ClassIndex;
use mockless_model::{ClassName, Literal, Member, MethodCode, Origin};

/// A call into libraries is followed through this many methods. If it goes on further, it is taken to meet a change.
const MOST_LIBRARY_METHODS: usize = 500;

/// The methods of the class, and those of the project that read its static fields.
pub(crate) fn of_class(index: &ClassIndex, class: &ClassName) -> Vec<Member> {
    let is_static = |field: &Member| {
        let declarer = index.class(&field.owner).filter(|_| field.owner == *class);
        declarer.is_some_and(|it| it.fields.iter().any(|own| own.name == field.name && own.flags.is_static()))
    };
    let mut methods = methods_of(index, class);
    for user in
        index.users(class).iter().filter(|user| *user != class && origin_of(index, user) == Some(Origin::Project))
    {
        methods.extend(methods_of(index, user).into_iter().filter(|method| method.reads.iter().any(is_static)));
    }
    methods.into_iter().map(|method| method.member).filter(|method| &*method.name != "<clinit>").collect()
}

/// Whether the method is the static initialiser, or one of its class that the initialiser leads to and tests cannot call.
pub(crate) fn only_initializes(index: &ClassIndex, method: &Member) -> bool {
    let is_public = index.resolve_method(method).is_some_and(|found| found.info.flags.is_public());
    let mut reached = vec![Member { name: "<clinit>".into(), descriptor: "()V".into(), ..method.clone() }];
    let mut next = 0;
    while let Some(caller) = reached.get(next).filter(|_| !is_public) {
        let mut calls = index.calls(caller);
        calls.retain(|call| call.owner == method.owner && !reached.contains(call));
        reached.extend(calls);
        next += 1;
    }
    reached.contains(method)
}

/// Whether a program could get anything from the method, unlike from the constructor of a class of constants.
pub(crate) fn is_callable(index: &ClassIndex, method: &Member) -> bool {
    let has_state = || index.class(&method.owner).is_some_and(|it| it.fields.iter().any(|it| !it.flags.is_static()));
    let has_code = || index.calls(method).len() > 1 || method.descriptor.len() > "()V".len();
    match &*method.name {
        "<clinit>" => false,
        "<init>" => has_state() || has_code(),
        _ => true,
    }
}

/// The classes with a text that ends in the resource's file name, with or without its extension.
pub(crate) fn of_resource(
    index: &ClassIndex,
    classes: impl Iterator<Item = ClassName>,
    resource: &str,
) -> Vec<ClassName> {
    let file = resource.rsplit('/').next().unwrap_or(resource);
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let names_it = |text: String| text.ends_with(file) || text.rsplit(['/', '.']).next() == Some(stem);
    let has_name =
        |method: &MethodCode| method.constants.iter().filter_map(Literal::text).any(|it| names_it(it.to_string()));
    classes.filter(|class| methods_of(index, class).iter().any(has_name)).collect()
}

/// The methods whose calls into libraries may lead to one of the `changed` classes.
pub(crate) fn of_libraries(
    index: &ClassIndex,
    classes: impl Iterator<Item = ClassName>,
    changed: &BTreeSet<ClassName>,
) -> Vec<MethodCode> {
    if changed.is_empty() {
        return Vec::new();
    }
    // A virtual call may end up in any subclass of the class that it names.
    let supertypes = changed.iter().flat_map(|class| index.supertypes(class));
    let mut named: BTreeSet<ClassName> =
        supertypes.filter(|it| origin_of(index, it) == Some(Origin::Dependency)).collect();
    named.extend(changed.iter().cloned());
    let mut harmless = BTreeSet::new();
    let methods = classes.flat_map(|class| methods_of(index, &class)).filter(|it| &*it.member.name != "<clinit>");
    methods.filter(|method| leads_to(index, method, &named, &mut harmless)).collect()
}

/// `harmless` holds the library methods that are known to lead to none of the `named` classes.
fn leads_to(
    index: &ClassIndex,
    method: &MethodCode,
    named: &BTreeSet<ClassName>,
    harmless: &mut BTreeSet<Member>,
) -> bool {
    let mut pending: VecDeque<Member> = method.calls.iter().chain(&method.reads).cloned().collect();
    let mut seen = BTreeSet::new();
    while let Some(used) = pending.pop_front() {
        let declarer = index.resolve_method(&used).map_or_else(|| used.owner.clone(), |found| found.declarer);
        if named.contains(&declarer) || seen.len() > MOST_LIBRARY_METHODS {
            return true;
        }
        let used = Member { owner: declarer, ..used };
        if origin_of(index, &used.owner) == Some(Origin::Dependency)
            && !harmless.contains(&used)
            && seen.insert(used.clone())
        {
            pending.extend(index.calls(&used));
        }
    }
    harmless.extend(seen);
    false
}

fn methods_of(index: &ClassIndex, class: &ClassName) -> Vec<MethodCode> {
    index.code(class).map(|code| code.methods.clone()).unwrap_or_default()
}

fn origin_of(index: &ClassIndex, class: &ClassName) -> Option<Origin> {
    index.class(class).map(|class| class.origin)
}
