//! A member's declared types, as they look from a parameterised or raw type.

use std::sync::Arc;

use mockless_model::{Bindings, ClassInfo, FieldInfo, MethodInfo, Type, TypeParam};

use crate::classfile::signature;
use crate::hierarchy::project;

/// The method with the type variables of its class replaced by `bindings`. `None` means that the class is used as a raw
/// type, so the method is erased.
pub(crate) fn method_as_member(declared: &MethodInfo, declarer: &ClassInfo, bindings: Option<&Bindings>) -> MethodInfo {
    let mut method = declared.clone();
    match bindings {
        _ if method.flags.is_static() => {}
        Some(bindings) if bindings.is_empty() => {}
        Some(bindings) => substitute(&mut method, bindings),
        None => erase(&mut method, declarer),
    }
    method
}

pub(crate) fn field_as_member(declared: &FieldInfo, bindings: Option<&Bindings>) -> FieldInfo {
    let ty = match bindings {
        _ if declared.flags.is_static() => declared.ty.clone(),
        Some(bindings) => project(&declared.ty, bindings),
        None => signature::field(&declared.descriptor).unwrap_or_else(|_| declared.ty.erased()),
    };
    FieldInfo { ty, ..declared.clone() }
}

/// Erases a variable to its first bound. `scopes` declare the variables, innermost first.
pub(crate) fn erasure(ty: &Type, scopes: &[&[TypeParam]]) -> Type {
    if let Type::Array(element) = ty {
        return Type::array(erasure(element, scopes));
    }
    let params = || scopes.iter().copied().flatten();
    let mut current = ty;
    // Take at most one step for each variable, since the bounds in a broken class file may form a cycle.
    for _ in params() {
        let Type::Variable(name) = current else { break };
        let Some(bound) = params().find(|param| param.name == *name).and_then(|param| param.bounds.first()) else {
            break;
        };
        current = bound;
    }
    current.erased()
}

fn substitute(method: &mut MethodInfo, class_bindings: &Bindings) {
    let is_mentioned = |name: &Arc<str>| {
        class_bindings.values().any(|ty| ty.any(&mut |part| matches!(part, Type::Variable(other) if other == name)))
    };
    let mut taken: Vec<Arc<str>> = method.type_params.iter().map(|param| param.name.clone()).collect();
    let mut bindings = class_bindings.clone();
    for param in &mut method.type_params {
        // A method's own `T` hides its class's `T`. It is renamed if a type argument of the class mentions another `T`.
        bindings.remove(&param.name);
        if is_mentioned(&param.name) {
            let mut names = (2..).map(|number| Arc::from(format!("{}{number}", param.name)));
            let fresh = names.find(|name| !is_mentioned(name) && !taken.contains(name)).expect("the names never end");
            taken.push(fresh.clone());
            bindings.insert(std::mem::replace(&mut param.name, fresh.clone()), Type::Variable(fresh));
        }
    }
    let bounds = method.type_params.iter_mut().flat_map(|param| &mut param.bounds);
    for ty in bounds.chain(method.params.iter_mut().map(|param| &mut param.ty)).chain(&mut method.throws) {
        *ty = ty.substitute(&bindings);
    }
    method.returns = project(&method.returns, &bindings);
}

fn erase(method: &mut MethodInfo, declarer: &ClassInfo) {
    let own_params = std::mem::take(&mut method.type_params);
    for thrown in &mut method.throws {
        *thrown = erasure(thrown, &[&own_params, &declarer.type_params]);
    }
    if let Ok(erased) = signature::method(&method.descriptor) {
        method.params.iter_mut().zip(erased.params).for_each(|(param, ty)| param.ty = ty);
        method.returns = erased.returns;
    }
}
