//! Supertypes, with and without their type arguments.

use mockless_model::{Bindings, ClassInfo, ClassName, Nesting, Type};
use rustc_hash::FxHashSet;

use crate::index::MAX_ENCLOSING;
use crate::{ClassIndex, MAX_TYPE_PARTS};

pub(crate) const OBJECT: &str = "java/lang/Object";

/// The most supertypes listed for one class, so that a generated chain of thousands does not cost quadratic memory.
const MAX_SUPERTYPES: usize = 1024;

impl ClassIndex {
    /// Every class above this one, nearest first and `Object` last. One that is missing from the classpath is named too.
    pub fn supertypes(&self, class: &ClassName) -> Vec<ClassName> {
        self.ancestors(class).to_vec()
    }

    /// Whether `class` is `ancestor`, or extends or implements it.
    pub fn is_subclass(&self, class: &ClassName, ancestor: &ClassName) -> bool {
        class == ancestor || ancestor.is(OBJECT) || self.ancestors(class).contains(ancestor)
    }

    /// Views `ty` as one of its supertypes: `ArrayList<String>` as `Iterable` is `Iterable<String>`. The supertypes of
    /// a raw type are raw. `None` if `ancestor` is not a supertype.
    pub fn as_super(&self, ty: &Type, ancestor: &ClassName) -> Option<Type> {
        match ty {
            Type::Void | Type::Primitive(_) => None,
            _ if ancestor.is(OBJECT) => Some(Type::object()),
            Type::Class(..) => self.climb(ty, ancestor, |info, ty| self.bindings(info, ty)),
            Type::Extends(bound) => self.as_super(bound, ancestor),
            Type::Array(_) if ancestor.is("java/lang/Cloneable") || ancestor.is("java/io/Serializable") => {
                Some(Type::Class(ancestor.clone(), Vec::new()))
            }
            _ => None,
        }
    }

    /// Follows one path of supertypes from `ty` up to `ancestor`, passing the type arguments along. `bind` gives those
    /// of each class on the way. If it returns `None`, the result is raw.
    pub(crate) fn climb(
        &self,
        ty: &Type,
        ancestor: &ClassName,
        bind: impl Fn(&ClassInfo, &Type) -> Option<Bindings>,
    ) -> Option<Type> {
        let mut current = ty.clone();
        // A path meets each ancestor at most once, unless the hierarchy is cyclic.
        for _ in 0..=self.ancestors(ty.class_name()?).len() {
            let name = current.class_name()?;
            if name == ancestor {
                return Some(current);
            }
            let info = self.info(name)?;
            let leads_there = |ty: &&Type| ty.class_name().is_some_and(|name| self.is_subclass(name, ancestor));
            let next = direct_supertypes(info).find(leads_there)?;
            let Some(bindings) = bind(info, &current) else { return Some(Type::Class(ancestor.clone(), Vec::new())) };
            current = project(next, &bindings);
        }
        None
    }

    /// What the type variables of the class `info` stand for in `ty`. `None` if `ty` is a raw type.
    pub(crate) fn bindings(&self, info: &ClassInfo, ty: &Type) -> Option<Bindings> {
        if info.type_params.len() != ty.arguments().len() || self.has_generic_outer(info) {
            return None;
        }
        Some(info.type_params.iter().map(|param| param.name.clone()).zip(ty.arguments().iter().cloned()).collect())
    }

    /// Whether this is an inner class of a generic class. Such a class is always treated as raw (JLS 4.8), because
    /// [`Type`] cannot hold the type arguments of an outer class.
    pub(crate) fn has_generic_outer<'a>(&'a self, mut info: &'a ClassInfo) -> bool {
        for _ in 0..MAX_ENCLOSING {
            let Nesting::Member { outer, .. } = &info.nesting else { break };
            let Some(outer) = self.info(outer).filter(|_| info.is_inner()) else { break };
            if !outer.type_params.is_empty() {
                return true;
            }
            info = outer;
        }
        false
    }

    pub(crate) fn ancestors(&self, class: &ClassName) -> &[ClassName] {
        self.entry(class).map_or(&[], |entry| entry.supertypes.get_or_init(|| self.find_ancestors(class)))
    }

    fn find_ancestors(&self, class: &ClassName) -> Box<[ClassName]> {
        let mut found = vec![class];
        let mut seen = FxHashSet::from_iter([class]);
        let mut next = 0;
        while next < found.len() && found.len() <= MAX_SUPERTYPES {
            let above = self.info(found[next]).into_iter().flat_map(|info| direct_supertypes(info));
            found.extend(above.filter_map(Type::class_name).filter(|name| !name.is(OBJECT) && seen.insert(name)));
            next += 1;
        }
        let object = (!class.is(OBJECT)).then(|| ClassName::new(OBJECT));
        found.into_iter().skip(1).take(MAX_SUPERTYPES).cloned().chain(object).collect()
    }
}

fn direct_supertypes(info: &ClassInfo) -> impl Iterator<Item = &Type> {
    info.superclass.iter().chain(&info.interfaces)
}

/// Applies `bindings` to the type of a field or of a method's result. A wildcard stands for one unknown type, so with
/// `K` as `?`, `Set<Entry<K>>` becomes `Set<? extends Entry<?>>` and not `Set<Entry<?>>` (JLS 4.10.5).
pub(crate) fn project(ty: &Type, bindings: &Bindings) -> Type {
    let projected = project_unlimited(ty, bindings);
    // Erase a type that has grown too large. `class A<T> extends B<Pair<T, T>>` doubles it at each step.
    let mut parts = 0;
    let too_large = projected.any(&mut |_| {
        parts += 1;
        parts > MAX_TYPE_PARTS
    });
    if too_large { projected.erased() } else { projected }
}

fn project_unlimited(ty: &Type, bindings: &Bindings) -> Type {
    let mut is_unknown =
        |part: &Type| matches!(part, Type::Variable(name) if bindings.get(name).is_some_and(Type::is_wildcard));
    let is_variable = |ty: &Type| matches!(ty, Type::Variable(_));
    match ty {
        Type::Class(name, arguments) => {
            let arguments = arguments.iter().map(|argument| match argument {
                _ if is_variable(argument) || !argument.any(&mut is_unknown) => argument.substitute(bindings),
                Type::Extends(bound) | Type::Super(bound) if is_variable(bound) => argument.substitute(bindings),
                Type::Super(_) => Type::Wildcard,
                Type::Extends(bound) => Type::Extends(Box::new(project_unlimited(bound, bindings))),
                exact => Type::Extends(Box::new(project_unlimited(exact, bindings))),
            });
            Type::Class(name.clone(), arguments.collect())
        }
        Type::Array(element) => Type::array(upper_bound(project_unlimited(element, bindings))),
        other => other.substitute(bindings),
    }
}

/// Replaces a wildcard by the type that all its values have: `Number` for `? extends Number`, and else `Object`.
pub(crate) fn upper_bound(ty: Type) -> Type {
    match ty {
        Type::Extends(bound) => *bound,
        Type::Wildcard | Type::Super(_) => Type::object(),
        other => other,
    }
}
