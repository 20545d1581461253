//! The abstract types that a target needs and that nothing real implements.

use mockless_model::{Bindings, ClassInfo, Origin, Type};

use crate::Subject;
use crate::catalog::{is_offered, jdk_supplies};

const MOST_NEEDS: usize = 8;
const MOST_CLASSES: usize = 60;

/// The target itself if it is abstract, then the types in its signatures and in its collaborators' constructors.
/// A functional interface is not among them, since a lambda will do.
pub fn unimplemented_types(subject: &Subject) -> Vec<Type> {
    let (index, package) = (subject.index, subject.target.package());
    let Some(target) = index.class(&subject.target) else { return Vec::new() };
    let mut queue = vec![with_strings(&target.generic_type(), &target)];
    let mut needs = Vec::new();
    let mut next = 0;
    while let Some(ty) = queue.get(next).filter(|_| next < MOST_CLASSES && needs.len() < MOST_NEEDS).cloned() {
        next += 1;
        let Some(class) = ty.class_name().and_then(|name| index.class(name)) else { continue };
        let is_target = class.name == subject.target;
        if class.flags.is_abstract()
            && !class.flags.is_enum()
            && index.is_accessible(&class.name, package)
            && !is_implemented(subject, &class, &ty)
        {
            needs.push(ty);
        }
        let takers = class.methods.iter().filter(|method| {
            class.origin != Origin::Jdk && (is_target || method.is_constructor()) && !method.flags.is_private()
        });
        for param in takers.flat_map(|method| &method.params) {
            let ty = with_strings(&param.ty, &class);
            if ty.class_name().is_some() && !ty.has_variables() && !queue.contains(&ty) {
                queue.push(ty);
            }
        }
    }
    needs
}

fn is_implemented(subject: &Subject, class: &ClassInfo, ty: &Type) -> bool {
    let (index, package) = (subject.index, subject.target.package());
    if class.origin == Origin::Jdk {
        let plain = class.name.package().starts_with("java/lang") || jdk_supplies(index, &class.name);
        if plain || index.functional_method(ty).is_some() {
            return true;
        }
    }
    let is_makeable = |subtype: &ClassInfo| {
        subtype.origin != Origin::Jdk
            && is_offered(index, &subtype.name)
            && index.is_accessible(&subtype.name, package)
            && !subtype.flags.is_abstract()
    };
    let subtypes = index.subtypes(&class.name);
    let real = subtypes.iter().filter_map(|name| index.class(name)).any(|subtype| is_makeable(&subtype));
    // A getter that hands back what it was given proves nothing; there has to be a class behind it.
    let handed_out = || {
        let exists = subtypes
            .iter()
            .filter_map(|name| index.class(name))
            .any(|subtype| !subtype.flags.is_abstract() && subtype.origin != Origin::Test);
        exists && index.suppliers(&class.name).iter().any(|supplier| is_offered(index, &supplier.owner))
    };
    real || (class.name != subject.target && (handed_out() || index.functional_method(ty).is_some()))
}

/// The search prefers `String` for an open variable and the bound for a bounded one, so the same is chosen here.
fn with_strings(ty: &Type, class: &ClassInfo) -> Type {
    let choose = |bound: &Type| {
        if bound.is_class("java/lang/Object") || bound.has_variables() { Type::string() } else { bound.clone() }
    };
    let bindings: Bindings =
        class.type_params.iter().map(|param| (param.name.clone(), choose(&param.bounds[0]))).collect();
    let exact = |argument: &Type| match argument {
        Type::Extends(bound) | Type::Super(bound) => (**bound).clone(),
        Type::Wildcard => Type::object(),
        exact => exact.clone(),
    };
    match ty.substitute(&bindings) {
        Type::Class(name, arguments) => Type::Class(name, arguments.iter().map(exact).collect()),
        other => other,
    }
}
