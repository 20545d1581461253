//! Builds a class's [`Protocol`] from the checks with which its methods throw, and from how the project calls it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use mockless_model::{ClassInfo, ClassName, Member, Origin, Primitive, Type};

use super::fields::{Effects, Fields, Value, apply, either};
use super::summaries::{Summaries, UNKNOWN_SIZE};
use super::{INIT, Method, Protocol, bytecode, sequences};
use crate::library::Library;

const MAX_REQUIRED: usize = 6;

pub(crate) fn infer(library: &Library, class: &ClassName) -> Protocol {
    let Some(info) = library.index.class(class) else { return Protocol::default() };
    let mut summaries = Summaries::new(library, class);
    let mut methods = methods(library, &info, &mut summaries);
    let mut initial = initial_fields(library, &info, &mut summaries);

    let guards = methods.values().flat_map(|method| method.behaviour.guards.iter().flatten());
    let atoms = guards.flat_map(|guard| guard.cause.iter().chain(&guard.context));
    let guarded: BTreeSet<Arc<str>> = atoms.filter_map(|atom| atom.field().cloned()).collect();
    initial.retain(|name, _| guarded.contains(name));
    methods.values_mut().for_each(|method| method.behaviour.effects.retain(|name, _| guarded.contains(name)));
    let required: Vec<_> =
        methods.iter().map(|(name, method)| required_before(name, method, &methods, &initial)).collect();
    methods.values_mut().zip(required).for_each(|(method, required)| method.required_before = required);

    let mut protocol = Protocol { class: class.binary().into(), ..Protocol::default() };
    let after_calls = methods.iter().map(|(name, method)| (name.clone(), method.behaviour.after(&Fields::new())));
    for (last, fields) in after_calls.chain([(INIT.into(), initial.clone())]) {
        for (next, _) in methods.iter().filter(|(_, method)| method.behaviour.must_throw(&fields)) {
            protocol.edges.entry(last.clone()).or_default().entry(next.clone()).or_default().is_guarded = true;
        }
    }
    (protocol.methods, protocol.initial) = (Arc::new(methods), Arc::new(initial));
    sequences::learn(library, class, &mut protocol);
    protocol
}

pub(super) fn methods(library: &Library, class: &ClassInfo, summaries: &mut Summaries) -> BTreeMap<Arc<str>, Method> {
    let mut methods: BTreeMap<Arc<str>, Method> = BTreeMap::new();
    for overload in library.index.methods(&class.generic_type()) {
        let flags = overload.info.flags;
        if flags.is_static()
            || !flags.is_visible(&overload.declarer, class.name.package())
            || overload.declarer.is("java/lang/Object")
        {
            continue;
        }
        let member = overload.info.member_of(&overload.declarer);
        let summary = summaries.of(&member);
        let is_read_only = bytecode::is_read_only(&library.index, &class.name, &member);
        let method = methods.entry(member.name.clone()).or_insert_with(|| {
            let mut first = Method { is_read_only, ..Method::default() };
            (first.behaviour.effects, first.behaviour.size) = (summary.effects.clone(), summary.size);
            first
        });
        method.is_read_only &= is_read_only;
        let behaviour = &mut method.behaviour;
        behaviour.effects = either(&behaviour.effects, &summary.effects);
        behaviour.size = behaviour.size.min(summary.size);
        // Keep only the guards that test fields. One that tests a parameter says nothing about the order of calls.
        let on_fields = summary.guards.iter().filter(|guard| guard.cause.iter().all(|atom| atom.field().is_some()));
        let guards = on_fields.cloned().map(|mut guard| {
            guard.is_certain &= guard.context.iter().all(|atom| atom.field().is_some());
            guard.context.retain(|atom| atom.field().is_some());
            guard
        });
        let guards: Vec<_> = guards.collect();
        // Leave out an overload that has no source and delegates to another, since it has that one's guards.
        if !guards.is_empty() || library.member(&member).is_some() || !calls_overload(library, &member) {
            behaviour.guards.push(guards);
        }
    }
    methods
}

fn calls_overload(library: &Library, method: &Member) -> bool {
    let is_namesake = |call: &Member| call.name == method.name && call.owner == method.owner;
    library.index.calls(method).iter().any(|call| is_namesake(call) && call != method)
}

/// The field values on which all the constructors that a test can call agree.
fn initial_fields(library: &Library, class: &ClassInfo, summaries: &mut Summaries) -> Fields {
    let mut defaults = Fields::new();
    let lineage = std::iter::once(class.name.clone()).chain(library.index.supertypes(&class.name));
    for declarer in lineage.filter_map(|name| library.index.class(&name)).filter(|info| info.origin != Origin::Jdk) {
        for field in declarer.fields.iter().filter(|field| !field.flags.is_static()) {
            let value = match field.ty {
                Type::Primitive(Primitive::Float | Primitive::Double) => continue,
                Type::Primitive(_) => Value::Number(0),
                _ => Value::Null,
            };
            defaults.entry(field.name.clone()).or_insert(value);
        }
    }
    let mut constructors: Vec<_> =
        class.methods.iter().filter(|method| method.is_constructor() && !method.flags.is_synthetic()).collect();
    if constructors.iter().any(|constructor| !constructor.flags.is_private()) {
        constructors.retain(|constructor| !constructor.flags.is_private());
    }
    let outcomes = constructors.into_iter().map(|constructor| {
        let summary = match &*constructor.descriptor {
            "()V" => summaries.of_implicit_constructor(&class.name),
            _ => summaries.of(&constructor.member_of(&class.name)),
        };
        apply(&summary.effects, &defaults).into_iter().map(|(name, value)| (name, Some(value))).collect::<Effects>()
    });
    apply(&outcomes.reduce(|first, second| either(&first, &second)).unwrap_or_default(), &Fields::new())
}

/// The methods to call first so that `method` does not throw on a new object. Each changes a field that one of its
/// guards tests. Those that clear the most guards come first.
fn required_before(name: &str, method: &Method, all: &BTreeMap<Arc<str>, Method>, initial: &Fields) -> Vec<Arc<str>> {
    let guards: Vec<_> = method.behaviour.guards.iter().flatten().filter(|guard| guard.applies_in(initial)).collect();
    let mut candidates = Vec::new();
    for (other_name, other) in all.iter().filter(|(other, _)| &***other != name) {
        let after = other.behaviour.after(initial);
        let passed = guards.iter().filter(|guard| !guard.cause.iter().all(|atom| atom.holds_in(&after))).count();
        if passed > 0 {
            let remaining = guards.len() - passed;
            let (size, throws) = (other.behaviour.size, other.behaviour.must_throw(initial));
            candidates.push((remaining, size >= UNKNOWN_SIZE, throws, size, other_name.clone()));
        }
    }
    candidates.sort();
    // Drop a method that the same guard stops, since calling it first would not help.
    let is_stopped_too = |name: &Arc<str>| {
        let other = &all[name].behaviour;
        other.must_throw(initial)
            && other.guards.iter().flatten().any(|own| guards.iter().any(|guard| guard.cause == own.cause))
    };
    candidates.into_iter().map(|(.., name)| name).filter(|name| !is_stopped_too(name)).take(MAX_REQUIRED).collect()
}
