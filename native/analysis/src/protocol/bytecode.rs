//! Reads a method's effects from its bytecode. That needs no source, so it works for dependencies too.

use std::collections::BTreeSet;
use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_model::{ClassName, Member, MethodCode};

const MAX_METHODS: usize = 200;

/// Whether a method returns a value, writes no field, and calls only queries on other objects.
pub(super) fn is_read_only(index: &ClassIndex, class: &ClassName, method: &Member) -> bool {
    let mut is_read_only = !method.descriptor.ends_with('V');
    visit_bodies(index, class, method, |member, code| {
        let Some(code) = code else {
            is_read_only &= &*member.name == "<init>" || is_query_name(&member.name);
            return;
        };
        let mut outside = code.calls.iter().filter(|call| !index.is_subclass(class, &call.owner));
        is_read_only &= code.writes.is_empty() && outside.all(|call| is_query(index, call));
    });
    is_read_only
}

/// The fields of `class` that a method, or any method that it calls on that class, may write.
pub(super) fn written_fields(index: &ClassIndex, class: &ClassName, method: &Member) -> BTreeSet<Arc<str>> {
    let mut written = BTreeSet::new();
    visit_bodies(index, class, method, |_, code| {
        let writes = code.iter().flat_map(|code| &code.writes);
        written.extend(writes.filter(|field| index.is_subclass(class, &field.owner)).map(|field| field.name.clone()));
    });
    written
}

fn visit_bodies(
    index: &ClassIndex,
    class: &ClassName,
    start: &Member,
    mut visit: impl FnMut(&Member, Option<&MethodCode>),
) {
    let mut seen = BTreeSet::from([start.clone()]);
    let mut pending = vec![start.clone()];
    while let Some(member) = pending.pop() {
        let class_code = index.code(&member.owner);
        let code = class_code.as_ref().and_then(|code| code.method(&member.name, &member.descriptor));
        visit(&member, code);
        for call in code.iter().flat_map(|code| &code.calls).filter(|call| index.is_subclass(class, &call.owner)) {
            // Follow the call both as it is written and as `class` overrides it, because the index does not tell
            // `super.m()` from `this.m()`.
            let on_class = Member { owner: class.clone(), ..call.clone() };
            let targets = std::iter::once(call).chain((&*call.name != "<init>").then_some(&on_class));
            for found in targets.filter_map(|target| index.resolve_method(target)) {
                let callee = found.info.member_of(&found.declarer);
                let is_overridden = found.info.flags.is_abstract()
                    && index.resolve_method(&on_class).is_some_and(|own| !own.info.flags.is_abstract());
                if !is_overridden && seen.len() < MAX_METHODS && seen.insert(callee.clone()) {
                    pending.push(callee);
                }
            }
        }
    }
}

fn is_query(index: &ClassIndex, call: &Member) -> bool {
    let is_static = || index.resolve_method(call).is_some_and(|method| method.info.flags.is_static());
    &*call.name == "<init>"
        || call.owner.as_str().starts_with('[')
        || matches!(call.owner.package(), "java/lang" | "java/math" | "java/time")
        || is_query_name(&call.name)
        || (is_static() && !call.descriptor.ends_with('V'))
}

/// Whether convention says that a method of this name changes nothing.
pub(crate) fn is_query_name(name: &str) -> bool {
    let has_prefix = |prefix: &str| name.strip_prefix(prefix).is_some_and(|rest| !rest.starts_with(char::is_lowercase));
    let prefixes = ["get", "is", "has", "to", "as", "contains", "peek", "size", "length", "equals", "compare", "index"];
    let names = ["hashCode", "iterator", "stream", "keySet", "values", "entrySet", "name", "ordinal", "clone"];
    (prefixes.into_iter().any(has_prefix) || names.contains(&name)) && !has_prefix("getNext") && !has_prefix("getAnd")
}
