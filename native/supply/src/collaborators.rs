//! Finds the classes that it takes to build and call the class under test, and those of them that nothing implements.

use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_model::{Bindings, ClassInfo, Origin, Type};
use mockless_search::{Subject, is_decorator, is_known_source, is_offered, jdk_supplies};

use crate::components::{INJECTIONS, annotated_methods, injected_fields, is_factory};

const MOST_UNIMPLEMENTED_TYPES: usize = 16;
const MOST_COLLABORATORS: usize = 80;
const IMPLEMENTATIONS_FOLLOWED: usize = 2;

pub struct Collaborator {
    pub ty: Type,
    pub class: Arc<ClassInfo>,
    /// Whether another object receives it through a constructor or by injection, and so keeps it.
    pub is_kept: bool,
}

/// The target first, then the types in its signatures and those that it takes to build them, nearest first.
pub fn collaborators(subject: &Subject) -> Vec<Collaborator> {
    let index = subject.index;
    let Some(target) = index.class(&subject.target) else { return Vec::new() };
    let mut found =
        vec![Collaborator { ty: with_strings(&target.generic_type(), &target), class: target, is_kept: false }];
    let mut next = 0;
    while next < found.len().min(MOST_COLLABORATORS) {
        let class = found[next].class.clone();
        next += 1;
        if class.origin == Origin::Jdk {
            continue;
        }
        let is_target = class.name == subject.target;
        let takers = class.methods.iter().filter(|it| (is_target || it.is_constructor()) && !it.flags.is_private());
        let mut taken: Vec<(Type, bool)> =
            takers.flat_map(|method| method.params.iter().map(|it| (it.ty.clone(), method.is_constructor()))).collect();
        taken.extend(injected_types(index, &class).into_iter().map(|ty| (ty, true)));
        if class.flags.is_interface() && class.origin == Origin::Project && !is_target {
            let own = index.subtypes(&class.name).into_iter().filter_map(|name| index.class(&name));
            let own = own.filter(|it| it.origin == Origin::Project && is_makeable(subject, it));
            taken.extend(own.take(IMPLEMENTATIONS_FOLLOWED).map(|it| (it.generic_type(), false)));
        }
        for (ty, is_kept) in taken {
            let ty = with_strings(&ty, &class);
            let Some(class) = ty.class_name().and_then(|name| index.class(name)) else { continue };
            match found.iter_mut().find(|known| known.ty == ty) {
                Some(known) => known.is_kept |= is_kept,
                None if !ty.has_variables() => found.push(Collaborator { ty, class, is_kept }),
                None => {}
            }
        }
    }
    found.truncate(MOST_COLLABORATORS);
    found
}

/// The abstract collaborators, the target included, that no class implements and for which a lambda will not do.
pub fn unimplemented_types(subject: &Subject) -> Vec<Type> {
    let is_missing = |it: &Collaborator| {
        it.class.flags.is_abstract()
            && !it.class.flags.is_enum()
            && subject.index.is_accessible(&it.class.name, subject.target.package())
            && !is_implemented(subject, it)
    };
    collaborators(subject).into_iter().filter(is_missing).map(|it| it.ty).take(MOST_UNIMPLEMENTED_TYPES).collect()
}

fn is_makeable(subject: &Subject, class: &ClassInfo) -> bool {
    class.origin != Origin::Jdk
        && is_offered(subject.index, &class.name)
        && subject.index.is_accessible(&class.name, subject.target.package())
        && !class.flags.is_abstract()
}

fn is_implemented(subject: &Subject, Collaborator { ty, class, is_kept }: &Collaborator) -> bool {
    let index = subject.index;
    if class.origin == Origin::Jdk {
        let plain = class.name.package().starts_with("java/lang") || jdk_supplies(index, &class.name);
        if plain || index.functional_method(ty).is_some() {
            return true;
        }
    }
    // A `@Bean` method may return a lambda, for which no class exists.
    let is_bean = |member: &mockless_model::Member| {
        let owner = index.class(&member.owner).filter(|owner| owner.origin == Origin::Project);
        owner.is_some_and(|owner| owner.method(&member.name, &member.descriptor).is_some_and(is_factory))
    };
    if class.origin == Origin::Project
        && class.name != subject.target
        && index.suppliers(&class.name).iter().any(is_bean)
    {
        return true;
    }
    let subtypes = index.subtypes(&class.name);
    let classes = || subtypes.iter().filter_map(|name| index.class(name));
    let is_meant = |it: &ClassInfo| is_known_source(index, it, &class.name) && !is_decorator(it, &class.name);
    let real = classes().any(|subtype| is_makeable(subject, &subtype) && is_meant(&subtype));
    // A method that returns the type is not enough, since it may only return its argument. A concrete class must exist.
    let handed_out = || {
        let exists = classes().any(|subtype| !subtype.flags.is_abstract() && subtype.origin != Origin::Test);
        let hands_it_out = |owner: Arc<ClassInfo>| is_offered(index, &owner.name) && is_meant(&owner);
        exists && index.suppliers(&class.name).iter().filter_map(|it| index.class(&it.owner)).any(hands_it_out)
    };
    // An injected one-method interface gets a fake and not a lambda, because a fake can fail and records its calls.
    let is_gateway = *is_kept && !class.annotations.iter().any(|name| name.is("java/lang/FunctionalInterface"));
    real || (class.name != subject.target && (handed_out() || (!is_gateway && index.functional_method(ty).is_some())))
}

/// Fills in type variables as the search does: `String` for an unbounded one, and the bound for any other.
fn with_strings(ty: &Type, class: &ClassInfo) -> Type {
    let choose = |bound: &Type| {
        if bound.is_class("java/lang/Object") || bound.has_variables() { Type::string() } else { bound.clone() }
    };
    let bindings: Bindings =
        class.type_params.iter().map(|param| (param.name.clone(), choose(&param.bounds[0]))).collect();

    match ty.substitute(&bindings) {
        Type::Class(name, arguments) => Type::Class(name, arguments.iter().map(Type::without_wildcard).collect()),
        other => other,
    }
}

fn injected_types(index: &ClassIndex, class: &ClassInfo) -> Vec<Type> {
    let fields = injected_fields(index, class).into_iter().map(|(_, field)| field.ty);
    let setters = annotated_methods(index, class, &INJECTIONS).into_iter().flat_map(|(_, method)| method.params);
    fields.chain(setters.map(|param| param.ty)).collect()
}
